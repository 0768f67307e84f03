//! What a declaration in [`library`](super::library) says of a built-in.

use std::sync::LazyLock;

use super::library::with_builtins;

/// What a built-in may be given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    /// The parameters of its signature.
    Parameters,
    /// Several arguments, one list or set, or clauses.
    Several,
    /// Any number of expressions, and clauses, under which it sees each binding.
    Columns,
    /// Clauses after exactly so many expressions, or else the parameters of its signature.
    ColumnsOrParameters(usize),
    /// Clauses after exactly one expression.
    Column,
}

/// Who runs a built-in. Each matches on its own kinds, so that one without code does not compile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// A function from one or two numbers to a number or a truth value, with a short way that tables can use too.
    Arithmetic,
    Function,
    /// It gives many lists, which a `for` takes one at a time.
    Enumeration,
    Fold(FoldKind),
    Question(QuestionKind),
    /// It reads a file.
    Reading,
    /// It makes a report, or output.
    Report(ReportKind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum FoldKind {
    Min, Max, Sum, Product, Gcd, Lcm, Mex, NimSum, All, Any, Count, First, Last, Sort, Set, List, LeastEvenGreatestOdd,
    Tally, Group,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum QuestionKind {
    Outcome, Good, Grundy, Ks, Remoteness, Suspense, Winning, Best, Line, Genus, Options, Positions, Ended,
    Moves, WinningMoves, Exits, Simplest, Birthday, IsTame,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum ReportKind {
    Table, Plot, Diff, Period, Guess, Prove, Quotient, Explain, Draw, Thermograph, Figure, Mllego, Save, Play, Print,
}

impl ReportKind {
    /// All that may follow a dot.
    pub const fn fields(self) -> &'static [&'static str] {
        match self {
            Self::Table => &["rows"],
            Self::Diff => &["differences", "same", "outcome", "grundy", "ks", "value", "proved", "beyond"],
            Self::Period => &["found", "proved", "period", "preperiod", "saltus"],
            Self::Guess => &["found", "source", "proved"],
            Self::Prove => &["proved", "grundy", "states", "base"],
            Self::Quotient => &[
                "order",
                "elements",
                "good",
                "relations",
                "pretend",
                "heaps",
                "complete",
                "period",
                "preperiod",
            ],
            Self::Thermograph => &["walls", "mean", "temperature"],
            Self::Mllego => &["winnable", "moves"],
            _ => &[],
        }
    }
}

/// The type of a built-in's parameter or result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Any,
    /// A whole number within 64 bits.
    Int,
    Whole,
    /// A whole number or a fraction.
    Number,
    /// A number of items.
    Size,
    Truth,
    Text,
    List,
    Map,
    /// A list of neighbour sets, without loops.
    Graph,
    Board,
    /// A pair of whole numbers.
    Cell,
    Position,
    /// The value of a partizan game. As an argument, a position counts as its value.
    Short,
    Play,
    Player,
    /// A player, or in its place the play.
    Turn,
    /// A kind of compound.
    Rule,
}

struct Declared {
    topic: &'static str,
    class: Class,
    takes: Takes,
    name: &'static str,
    parameters: &'static [(&'static str, Type, Option<&'static str>)],
    result: Type,
    help: &'static str,
}

macro_rules! declare {
    (@class arithmetic $builtin:ident) => { Class::Arithmetic };
    (@class function $builtin:ident) => { Class::Function };
    (@class enumeration $builtin:ident) => { Class::Enumeration };
    (@class reading $builtin:ident) => { Class::Reading };
    (@class fold $builtin:ident) => { Class::Fold(FoldKind::$builtin) };
    (@class question $builtin:ident) => { Class::Question(QuestionKind::$builtin) };
    (@class report $builtin:ident) => { Class::Report(ReportKind::$builtin) };
    (@first $first:expr $(, $rest:expr)?) => { $first };
    ($($topic:literal { $(
        $builtin:ident = $class:ident $([$takes:expr])? $name:ident($($parameter:ident: $type:ident $(= $default:tt)?),*)
            -> $result:ident, $help:literal;
    )* })*) => {
        /// As wide as a number, so that every kind of value has a payload of the same shape.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(u64)]
        pub enum Builtin { $($($builtin,)*)* }

        impl Builtin {
            pub const ALL: &[Self] = &[$($(Self::$builtin,)*)*];
        }

        const DECLARATIONS: &[Declared] = &[$($(Declared {
            topic: $topic,
            class: declare!(@class $class $builtin),
            takes: { use Takes::*; declare!(@first $($takes,)? Parameters) },
            name: stringify!($name),
            parameters: &[$((stringify!($parameter), Type::$type, declare!(@first $(Some(stringify!($default)),)? None))),*],
            result: Type::$result,
            help: $help,
        },)*)*];
    };
}

with_builtins!(declare);

impl Builtin {
    pub fn topic(self) -> &'static str {
        DECLARATIONS[self as usize].topic
    }

    #[inline]
    pub fn class(self) -> Class {
        DECLARATIONS[self as usize].class
    }

    pub fn takes(self) -> Takes {
        DECLARATIONS[self as usize].takes
    }

    pub fn name(self) -> &'static str {
        DECLARATIONS[self as usize].name
    }

    pub fn result(self) -> Type {
        DECLARATIONS[self as usize].result
    }

    pub fn help(self) -> &'static str {
        DECLARATIONS[self as usize].help
    }

    /// Such as `digits(n, base = 10)`.
    pub fn usage(self) -> &'static str {
        static ALL: LazyLock<Vec<String>> =
            LazyLock::new(|| DECLARATIONS.iter().map(Declared::usage).collect());
        &ALL[self as usize]
    }

    /// Each with its type, and the source of its default.
    pub fn parameters(self) -> &'static [(&'static str, Type, Option<&'static str>)] {
        DECLARATIONS[self as usize].parameters
    }
}

impl Declared {
    fn usage(&self) -> String {
        let spelled = self.parameters.iter().map(|&(name, _, default)| match default {
            None => name.to_owned(),
            Some("none") => format!("[{name}]"),
            Some(default) => format!("{name} = {default}"),
        });
        match self.takes {
            Takes::Columns => format!("{}(EXPR, ... CLAUSES)", self.name),
            Takes::Column => format!("{}(EXPR CLAUSES)", self.name),
            _ => format!("{}({})", self.name, spelled.collect::<Vec<_>>().join(", ")),
        }
    }
}
