//! The built-in levels. Each teaches one idea.

pub struct Level {
    pub title: &'static str,
    pub model: &'static str,
    pub lesson: &'static str,
}

pub const LEVELS: [Level; 13] = [
    Level {
        title: "A pair",
        model: "red / ~red",
        lesson: "You win when every package is two loose blocks of one colour, one with holes and one without. \
                 `break 1` parts the model under piece 1.",
    },
    Level {
        title: "Blanks",
        model: "blue / _ / ~blue",
        lesson: "A blank piece may be thrown away once it is loose. Break it free, then type `remove 2`.",
    },
    Level {
        title: "A splitter",
        model: "[red / ~red, blue / ~blue]",
        lesson: "A model that starts and ends with plates of one colour is a splitter. `split 1` discards the \
                 plates, and gives each model between them a package of its own.",
    },
    Level {
        title: "Dealing",
        model: "~red / [red, blue] / ~blue",
        lesson: "When you split, every other model of the package must join one of the new packages. Break \
                 the splitter free, type `split 2`, and answer the question.",
    },
    Level {
        title: "Three ways",
        model: "~green / ~red / [red, green, yellow] / ~yellow",
        lesson: "A splitter makes a package for each inner model. You can give the whole deal at once, from \
                 left to right: `split 3: 2, 1, rest`.",
    },
    Level {
        title: "Whole models travel",
        model: "~red / [red, ~green] / [green, ~blue] / blue",
        lesson: "A splitter can be dealt like any other model, and split later. In logic this level says: \
                 from red, red -o green and green -o blue follows blue.",
    },
    Level {
        title: "Which one first?",
        model: "[red, blue] / [~red / ~blue, ~green] / green",
        lesson: "Both partners of one splitter's blocks may lie in one other splitter. Then only one order \
                 works. If you go wrong, type `undo`.",
    },
    Level {
        title: "The empty splitter",
        model: "[[], red] / ~red",
        lesson: "Two plates with nothing between them make no package at all. They can be split only when \
                 they are alone, so deal them nothing: `split 1: -, rest`.",
    },
    Level {
        title: "Blanks need company",
        model: "[_, _] / red / ~red / []",
        lesson: "A blank that is all its package holds cannot be removed. Give each one something that wins.",
    },
    Level {
        title: "Plates are pieces too",
        model: "=grey / red / =grey / =grey / ~red / =grey / =_",
        lesson: "Any two plates of one colour make a splitter, and a plate left without a partner stays for \
                 ever. Choose your seams with care.",
    },
    Level {
        title: "Hidden splitters",
        model: "grey[grey[_]] / [_, _]",
        lesson: "Plates can pair in more than one way, and the way they were written down does not count.",
    },
    Level {
        title: "Look-alikes",
        model: "[red, ~red / blue] / [~blue, ~red] / [red, red] / ~red",
        lesson: "With several blocks of one colour, a block has a choice of partners. Each package must hold \
                 as many blocks of a colour with holes as without.",
    },
    Level {
        title: "Everything at once",
        model: "[[red, green] / ~green, ~blue / [_, blue]] / green / [[] / ~red, yellow] / [~yellow, _] / ~green",
        lesson: "Count before you split: a package needs one more ending (a pair or an empty splitter) than \
                 it has gaps between models that stand side by side.",
    },
];
