//! The functions that are written in Rust: their names, parameters and help.

use std::sync::LazyLock;

use super::{Expr, ExprKind, Kind, Parameter, Signature};
use crate::diagnostic::SourceId;
use crate::theory::{Compound, Play};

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

macro_rules! builtins {
    ($($topic:literal { $($builtin:ident $takes:expr, $usage:literal, $help:literal;)* })*) => {
        /// As wide as a number, so that every kind of value has a payload of the same shape.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(u64)]
        pub enum Builtin { $($($builtin,)*)* }

        impl Builtin {
            pub const ALL: &[Self] = &[$($(Self::$builtin,)*)*];
        }

        const TABLE: &[(&str, Takes, &str, &str)] = &[$($(($topic, $takes, $usage, $help),)*)*];
    };
}

use Takes::{Column, Columns, ColumnsOrParameters, Parameters, Several};

builtins! {
    "Values of a position" {
        Outcome Parameters, "outcome(g, play = normal)", "\"P\" if the player who just moved wins, \"N\" if the player to move wins, \"D\" for endless play.";
        Good Parameters, "good(g, play = normal)", "Whether the player who just moved wins.";
        Grundy Parameters, "grundy(g, play = normal)", "The Grundy value: the mex of the options' values. An ended game has 0, in misère play 1.";
        Ks Parameters, "ks(g, play = normal)", "The Kalmár–Steinhaus value: how long play lasts if the winner hurries and the loser delays. `inf` for a draw.";
        Remoteness Parameters, "remoteness(g, play = normal)", "Another name for `ks`.";
        Suspense Parameters, "suspense(g, play = normal)", "How long play lasts if the winner delays and the loser hurries.";
        Winning Parameters, "winning(g, play = normal)", "The options that are good.";
        Best Parameters, "best(g, play = normal)", "An option that wins fastest, else one that draws, else one that loses slowest.";
        Line Parameters, "line(g, play = normal)", "The position, and then each best move to the end.";
        Genus Parameters, "genus(g)", "Conway's genus: the Grundy value, then the misère Grundy values with 0, 1, 2... copies of `nim(2)` added, until the last two repeat for ever.";
        Options Parameters, "options(g)", "The positions one move away, in the order of the rules; for a compound, sorted.";
        Positions Parameters, "positions(g)", "Every position that play can reach, `g` included, sorted.";
        Ended Parameters, "ended(g)", "Whether there is no move.";
        Pieces Parameters, "pieces(g)", "A compound's components, sorted; otherwise `[g]`.";
        Compound Parameters, "compound(rule, games)", "The games played together: disjunctive, diminished, conjunctive, continued, selective or shortened.";
    }
    "Numbers" {
        Abs Parameters, "abs(n)", "The number without its sign.";
        Even Parameters, "even(n)", "Whether 2 divides the number.";
        Odd Parameters, "odd(n)", "Whether 2 does not divide the number.";
        Isqrt Parameters, "isqrt(n)", "The square root, rounded down.";
        Popcount Parameters, "popcount(n)", "The number of ones in binary.";
        IsSquare Parameters, "is_square(n)", "Whether the number is 0, 1, 4, 9...";
        IsPrime Parameters, "is_prime(n)", "Whether the number is a prime.";
        Primes Parameters, "primes(limit)", "The primes up to and including the limit.";
        Divisors Parameters, "divisors(n)", "The positive divisors, ascending.";
        Fibonacci Parameters, "fibonacci(n)", "0, 1, 1, 2, 3, 5... for n from 0.";
        Binomial Parameters, "binomial(n, k)", "The number of ways to choose k of n things.";
        Ilog Parameters, "ilog(n, base)", "The logarithm, rounded down.";
        Valuation Parameters, "valuation(n, base)", "How often the base divides the number.";
        Digits Parameters, "digits(n, base = 10)", "The digits, most significant first.";
        ContinuedFraction Parameters, "continued_fraction(a, b)", "The partial quotients of a / b.";
        KsSum Parameters, "ks_sum(a, b)", "`a ⊞ b`: the sum, less 1 if both are odd. It gives the KS value of a selective compound.";
        NimProduct Parameters, "nim_product(a, b)", "The product in Conway's field of nimbers.";
        Number Parameters, "number(text)", "The number that a text spells in decimal.";
        Text Parameters, "text(number)", "The number in decimal, as a text.";
    }
    "Over many values" {
        Min Several, "min(items)", "The least of several numbers, texts or lists.";
        Max Several, "max(items)", "The greatest of several numbers, texts or lists.";
        Sum Several, "sum(items)", "The sum of numbers, or the disjunctive compound of positions.";
        Product Several, "product(items)", "The product of numbers.";
        Gcd Several, "gcd(items)", "The greatest common divisor.";
        Lcm Several, "lcm(items)", "The least common multiple.";
        Mex Several, "mex(items)", "The least number from 0 up that is not among them.";
        NimSum Several, "nim_sum(items)", "The xor of numbers.";
        All Parameters, "all(items)", "Whether every one is true. It stops at the first that is not.";
        Any Parameters, "any(items)", "Whether one is true. It stops at the first that is.";
        Count Parameters, "count(items)", "How many are true.";
        First Parameters, "first(items)", "The first item. No later one is computed.";
        Last Parameters, "last(items)", "The last item.";
        Sort Parameters, "sort(items)", "The items as a list, ascending.";
        Set Parameters, "set(items)", "The items as a set.";
        List Parameters, "list(items)", "The items as a list.";
        LeastEvenGreatestOdd Parameters, "least_even_greatest_odd(items)", "The least even number, or if there is none the greatest odd one.";
    }
    "Lists and texts" {
        Len Parameters, "len(xs)", "The number of items, or of characters.";
        Reverse Parameters, "reverse(xs)", "The list or text backwards.";
        Enumerate Parameters, "enumerate(xs)", "Each item in a pair after its index, from 0.";
        Zip Parameters, "zip(xs, ys)", "The items of two lists of one length, in pairs.";
        Put Parameters, "put(xs, i, x)", "The list or text with x in place of the item at index i.";
        Without Parameters, "without(xs, i)", "The list or text without the item at index i.";
        Subsets Parameters, "subsets(xs, [size])", "Every choice of items, or of exactly so many, each as a list in their order.";
        Tuples Parameters, "tuples(xs, size)", "Every list of so many of the items, repeats allowed.";
        Partitions Parameters, "partitions(n, [parts])", "Every ascending list of positive numbers with sum n, or those of exactly so many parts.";
    }
    "Graphs" {
        Graph Parameters, "graph(n, edges)", "The graph on the vertices `0..<n` with these pairs as edges: a list of neighbour sets.";
        Components Parameters, "components(graph, vertices)", "The connected parts of the graph within these vertices, as a list of sets.";
    }
    "Reports and output" {
        Table Columns, "table(EXPR, ... CLAUSES)", "A row for each binding, or for two variables a grid. Its field is `rows`.";
        Plot Column, "plot(EXPR CLAUSES)", "A scatter plot over one variable, or a heat map over two.";
        Diff ColumnsOrParameters(2), "diff(a, b)", "Where two values or positions, under clauses, or two rulesets part, and which rule is the cause.";
        Period ColumnsOrParameters(1), "period(ruleset, [limit])", "The period of a heap game's Grundy values, or of an expression under clauses: proved, or marked as a conjecture.";
        Guess Column, "guess(EXPR CLAUSES)", "A conjectured formula, fitted on part of the values and tested on the rest.";
        Explain Parameters, "explain(g, play = normal)", "The working behind a position's values.";
        Draw Parameters, "draw(g, play = normal)", "The move graph, with values on the nodes.";
        Mllego Parameters, "mllego(text)", "Solves an MLL-EGO puzzle, given as a model or a sequent.";
        Save Parameters, "save(file, report)", "Writes a report in the format of the file's extension.";
        Play Parameters, "play(g, play = normal)", "Starts a match against a perfect opponent.";
        Print Columns, "print(EXPR, ... CLAUSES)", "Prints the values on a line, texts without their quotes; with clauses, a line for each binding.";
        Error Parameters, "error(text)", "Stops with this message.";
    }
}

impl Builtin {
    pub fn topic(self) -> &'static str {
        TABLE[self as usize].0
    }

    pub fn takes(self) -> Takes {
        TABLE[self as usize].1
    }

    pub fn usage(self) -> &'static str {
        TABLE[self as usize].2
    }

    pub fn help(self) -> &'static str {
        TABLE[self as usize].3
    }

    pub fn name(self) -> &'static str {
        self.usage().split('(').next().unwrap_or_default()
    }

    /// The parameters that its usage spells. The default of an optional one is only a placeholder:
    /// the built-in itself knows what to do without the argument.
    pub fn signature(self) -> &'static Signature {
        static ALL: LazyLock<Vec<Signature>> =
            LazyLock::new(|| Builtin::ALL.iter().map(|b| signature(b.usage())).collect());
        &ALL[self as usize]
    }
}

fn signature(usage: &str) -> Signature {
    let list = usage.split(['(', ')']).nth(1).unwrap_or_default();
    Signature { parameters: list.split(", ").map(parameter).collect(), ..Signature::default() }
}

fn parameter(spelling: &str) -> Parameter {
    let name = spelling.trim_matches(['[', ']']).split(' ').next().unwrap_or_default();
    let choice = |words: &[&str]| Kind::Choice(words.iter().map(|&word| word.into()).collect());
    let kind = match name {
        "play" => choice(&Play::NAMES),
        "rule" => choice(&Compound::NAMES),
        _ => Kind::Any,
    };
    let placeholder = Expr { kind: ExprKind::Inf, span: SourceId::PRELUDE.span(0..0) };
    Parameter { name: name.into(), kind, default: spelling.contains(['=', '[']).then_some(placeholder) }
}
