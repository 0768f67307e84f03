//! The built-in levels. Each teaches one idea.

/// A puzzle that teaches one idea.
#[derive(Clone, Copy, Debug)]
pub struct Lesson {
    /// Its name, such as `A pair`.
    pub title: &'static str,
    /// The puzzle, as [`Puzzle::read`](super::Puzzle::read) takes it.
    pub model: &'static str,
    /// The idea, in words that suit any way of playing.
    pub text: &'static str,
    /// What a player who types is told as well.
    pub(super) typing: &'static str,
}

/// The built-in levels, from the easiest.
pub const LEVELS: [Lesson; 13] = [
    Lesson {
        title: "A pair",
        model: "red / ~red",
        text: "You win when every package is two loose blocks of one colour, one with holes and one \
               without.",
        typing: "`break 1` parts the model under piece 1.",
    },
    Lesson {
        title: "Blanks",
        model: "blue / _ / ~blue",
        text: "A blank piece may be thrown away once it is loose.",
        typing: "Break it free, then type `remove 2`.",
    },
    Lesson {
        title: "A splitter",
        model: "[red / ~red, blue / ~blue]",
        text: "A model that starts and ends with plates of one colour is a splitter. A split discards the \
               plates, and gives each model between them a package of its own.",
        typing: "Type `split 1`.",
    },
    Lesson {
        title: "Dealing",
        model: "~red / [red, blue] / ~blue",
        text: "When you split, every other model of the package must join one of the new packages.",
        typing: "Break the splitter free, type `split 2`, and answer the question.",
    },
    Lesson {
        title: "Three ways",
        model: "~green / ~red / [red, green, yellow] / ~yellow",
        text: "A splitter makes a package for each inner model.",
        typing: "You can give the whole deal at once, from left to right: `split 3: 2, 1, rest`.",
    },
    Lesson {
        title: "Whole models travel",
        model: "~red / [red, ~green] / [green, ~blue] / blue",
        text: "A splitter can be dealt like any other model, and split later. In logic this level says: \
               from red, red -o green and green -o blue follows blue.",
        typing: "",
    },
    Lesson {
        title: "Which one first?",
        model: "[red, blue] / [~red / ~blue, ~green] / green",
        text: "Both partners of one splitter's blocks may lie in one other splitter. Then only one order \
               works.",
        typing: "If you go wrong, type `undo`.",
    },
    Lesson {
        title: "The empty splitter",
        model: "[[], red] / ~red",
        text: "Two plates with nothing between them make no package at all. They can be split only when \
               they are alone, so deal them nothing.",
        typing: "Type `split 1: -, rest`.",
    },
    Lesson {
        title: "Blanks need company",
        model: "[_, _] / red / ~red / []",
        text: "A blank that is all its package holds cannot be removed. Give each one something that wins.",
        typing: "",
    },
    Lesson {
        title: "Plates are pieces too",
        model: "=grey / red / =grey / =grey / ~red / =grey / =_",
        text: "Any two plates of one colour make a splitter, and a plate left without a partner stays for \
               ever. Choose your seams with care.",
        typing: "",
    },
    Lesson {
        title: "Hidden splitters",
        model: "grey[grey[_]] / [_, _]",
        text: "Plates can pair in more than one way, and the way they were written down does not count.",
        typing: "",
    },
    Lesson {
        title: "Look-alikes",
        model: "[red, ~red / blue] / [~blue, ~red] / [red, red] / ~red",
        text: "With several blocks of one colour, a block has a choice of partners. Each package must hold \
               as many blocks of a colour with holes as without.",
        typing: "",
    },
    Lesson {
        title: "Everything at once",
        model: "[[red, green] / ~green, ~blue / [_, blue]] / green / [[] / ~red, yellow] / [~yellow, _] / ~green",
        text: "Count before you split: a package needs one more ending (a pair or an empty splitter) than \
               it has gaps between models that stand side by side.",
        typing: "",
    },
];
