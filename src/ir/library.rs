//! Every function that is written in Rust, declared once.
//!
//! A line gives the variant, its [`Class`](super::Class), in brackets what it [`Takes`](super::Takes) if that is not
//! just its parameters, its signature and its help. The code of an `arithmetic`, a `function` or an
//! `enumeration` is the Rust function of that name under `eval/builtins`, and has those types.
//! The default `none` makes a parameter an `Option`.

/// Hands the declarations to another macro.
macro_rules! with_builtins {
    ($reader:ident) => {
        $reader! {
            "Values of a position" {
                Outcome = question outcome(g: Position, play: Play = normal) -> Text,
                    "\"P\" if the player who just moved wins, \"N\" if the player to move wins, \"D\" for endless play; \"L\" or \"R\" if that player wins whoever starts.";
                Good = question good(g: Position, play: Play = normal) -> Truth,
                    "Whether the player who just moved wins.";
                Grundy = question grundy(g: Position, play: Play = normal) -> Any,
                    "The Grundy value: the mex of the options' values. An ended game has 0, in misère play 1. With cycles it may be `inf`.";
                Exits = question exits(g: Position) -> Any, "The set of the finite Grundy values of the options.";
                Ks = question ks(g: Position, play: Play = normal) -> Any,
                    "The Kalmár–Steinhaus value: how long play lasts if the winner hurries and the loser delays. `inf` for a draw.";
                Remoteness = question remoteness(g: Position, play: Play = normal) -> Any, "Another name for `ks`.";
                Suspense = question suspense(g: Position, play: Play = normal) -> Int,
                    "How long play lasts if the winner delays and the loser hurries.";
                Winning = question winning(g: Position, player: Turn = none, play: Play = normal) -> List,
                    "The options that are good; in a partizan game, those of a player after which the opponent loses.";
                Best = question best(g: Position, player: Turn = none, play: Play = normal) -> Position,
                    "An option that wins fastest, else one that draws, else one that loses slowest. In a partizan game, the first that no other beats in value for the player, and that wins if any does.";
                Line = question line(g: Position, play: Play = normal) -> List,
                    "The position, and then each best move to the end.";
                Genus = question genus(g: Position) -> List,
                    "Conway's genus: the Grundy value, then the misère Grundy values with 0, 1, 2... copies of `nim(2)` added, until the last two repeat for ever.";
                Simplest = question value(g: Position, play: Play = normal) -> Any,
                    "The canonical form, which for an impartial game is a nimber. In misère play, the simplest position that can stand for g in any sum.";
                IsTame = question is_tame(g: Position) -> Truth,
                    "Whether the misère form of g, and all that play can reach from it, look like positions of nim.";
                Birthday = question birthday(g: Position) -> Whole,
                    "The most moves that can follow one another; of a value, the day on which it is born.";
                Options = question options(g: Position, player: Player = none) -> List,
                    "The positions one move away, in the order of the rules; for a compound, sorted. Of a value, the player's canonical options.";
                Moves = question moves(g: Position, player: Player = none) -> List,
                    "A map for each move: the variables of its `move` line, the `piece` in which it is made, and the `option` that it leaves.";
                WinningMoves = question winning_moves(g: Position, player: Turn = none, play: Play = normal) -> List,
                    "The `moves` whose option is good.";
                Positions = question positions(g: Position) -> List,
                    "Every position that play can reach, `g` included, sorted.";
                Ended = question ended(g: Position) -> Truth, "Whether there is no move.";
                Pieces = function pieces(g: Position) -> List, "A compound's components, sorted; otherwise `[g]`.";
                Compound = function compound(rule: Rule, games: Any) -> Position,
                    "The games played together: disjunctive, diminished, conjunctive, continued, selective or shortened.";
            }
            "Partizan values" {
                Form = function form(lefts: Any, rights: Any) -> Short,
                    "The value with these options for Left and for Right, which are values or positions.";
                Star = function star(n: Whole) -> Short, "The nimber n, which for a numeral is also written `*2`.";
                Pm = function pm(x: Short) -> Short, "The switch `±x`, from which Left moves to x and Right to -x.";
                Tiny = function tiny(x: Short) -> Short,
                    "Tiny-x: Left moves to 0, and Right threatens to move on to -x.";
                Miny = function miny(x: Short) -> Short, "The negative of `tiny(x)`.";
                Played = function position(x: Short) -> Position, "A position that plays as the canonical form does.";
                Confused = function confused(g: Short, h: Short) -> Truth, "Whether neither value is at most the other.";
                Incentives = function incentives(g: Short, player: Player = none) -> List,
                    "What the player gains by each move, as far as no other gains more; sorted.";
                LeftStop = function left_stop(g: Short) -> Number, "The first number that best play reaches if Left starts.";
                RightStop = function right_stop(g: Short) -> Number, "The first number that best play reaches if Right starts.";
                Mean = function mean(g: Short) -> Number, "What each copy is worth in a sum of many.";
                Temperature = function temperature(g: Short) -> Number,
                    "The tax on each move at which the game freezes. A number with the denominator d has -1/d.";
                Cool = function cool(g: Short, t: Number) -> Short, "The value with a tax of t on each move.";
                Heat = function heat(g: Short, t: Number) -> Short, "The value with a bonus of t for each move, until it is a number.";
                Reduced = function reduced(g: Short) -> Short,
                    "The reduced canonical form: the simplest value that differs from g by an infinitesimal.";
                AtomicWeight = function atomic_weight(g: Short) -> Short, "About how many ups an all-small value is worth.";
                IsNumber = function is_number(g: Short) -> Truth, "Whether the value is a number.";
                IsNimber = function is_nimber(g: Short) -> Truth, "Whether the value is 0, `*`, `*2`...";
                IsInfinitesimal = function is_infinitesimal(g: Short) -> Truth, "Whether both stops are 0.";
                IsAllSmall = function is_all_small(g: Short) -> Truth,
                    "Whether, all through the canonical form, both players can move or neither can.";
                OrdinalSum = function ordinal_sum(g: Any, h: Short) -> Short,
                    "The value of g : h, in which a move in g removes h. It goes by g's own options.";
            }
            "Numbers" {
                Abs = arithmetic abs(n: Number) -> Number, "The number without its sign.";
                Floor = arithmetic floor(x: Number) -> Whole, "The number rounded down.";
                Ceil = arithmetic ceil(x: Number) -> Whole, "The number rounded up.";
                Numerator = function numerator(x: Number) -> Whole, "What stands above the line in lowest terms, with the sign.";
                Denominator = function denominator(x: Number) -> Whole, "What stands below the line in lowest terms: 1 for a whole number.";
                Even = arithmetic even(n: Whole) -> Truth, "Whether 2 divides the number.";
                Odd = arithmetic odd(n: Whole) -> Truth, "Whether 2 does not divide the number.";
                Isqrt = arithmetic isqrt(n: Whole) -> Whole, "The square root, rounded down.";
                Popcount = arithmetic popcount(n: Whole) -> Int, "The number of ones in binary.";
                IsSquare = arithmetic is_square(n: Whole) -> Truth, "Whether the number is 0, 1, 4, 9...";
                IsPrime = arithmetic is_prime(n: Whole) -> Truth, "Whether the number is a prime.";
                Primes = function primes(limit: Int) -> List, "The primes up to and including the limit.";
                Divisors = function divisors(n: Whole) -> List, "The positive divisors, ascending.";
                Fibonacci = arithmetic fibonacci(n: Whole) -> Whole, "0, 1, 1, 2, 3, 5... for n from 0.";
                Factorial = arithmetic factorial(n: Whole) -> Whole, "The product of the numbers from 1 to n.";
                Pow = function pow(a: Whole, b: Whole, m: Whole) -> Whole, "`a ** b % m`, however large the power would be.";
                Binomial = arithmetic binomial(n: Whole, k: Whole) -> Whole, "The number of ways to choose k of n things.";
                Ilog = arithmetic ilog(n: Whole, base: Whole) -> Int, "The logarithm, rounded down.";
                Valuation = arithmetic valuation(n: Whole, base: Whole) -> Int, "How often the base divides the number.";
                Digits = function digits(n: Whole, base: Whole = 10) -> List, "The digits, most significant first.";
                ContinuedFraction = function continued_fraction(a: Whole, b: Whole) -> List,
                    "The partial quotients of a / b.";
                KsSum = arithmetic ks_sum(a: Whole, b: Whole) -> Whole,
                    "`a ⊞ b`: the sum, less 1 if both are odd. It gives the KS value of a selective compound.";
                NimProduct = arithmetic nim_product(a: Whole, b: Whole) -> Whole,
                    "The product in Conway's field of nimbers.";
                Number = function number(text: Text) -> Number, "The whole number or fraction that a text spells in decimal.";
                Text = function text(number: Any) -> Text, "The number in decimal, as a text; or a form as CGSuite writes it.";
            }
            "Over many values" {
                Min = fold[Several] min(items: Any, key: Any = none) -> Any,
                    "The least of several values of one kind; with `key = f`, the first whose `f` is least.";
                Max = fold[Several] max(items: Any, key: Any = none) -> Any,
                    "The greatest of several values of one kind; with `key = f`, the first whose `f` is greatest.";
                Sum = fold[Several] sum(items: Any) -> Any,
                    "The sum of numbers or values, or the disjunctive compound of positions.";
                Product = fold[Several] product(items: Any) -> Number, "The product of numbers.";
                Gcd = fold[Several] gcd(items: Any) -> Whole, "The greatest common divisor.";
                Lcm = fold[Several] lcm(items: Any) -> Whole, "The least common multiple.";
                Mex = fold[Several] mex(items: Any) -> Int, "The least number from 0 up that is not among them.";
                NimSum = fold[Several] nim_sum(items: Any) -> Whole, "The xor of numbers.";
                All = fold all(items: Any) -> Truth, "Whether every one is true. It stops at the first that is not.";
                Any = fold any(items: Any) -> Truth, "Whether one is true. It stops at the first that is.";
                Count = fold count(items: Any) -> Int, "How many are true.";
                First = fold first(items: Any) -> Any, "The first item. No later one is computed.";
                Last = fold last(items: Any) -> Any, "The last item.";
                Sort = fold sort(items: Any, key: Any = none) -> List,
                    "The items as a list, ascending; with `key = f`, by their `f`, and ties in their order.";
                Set = fold set(items: Any) -> Any, "The items as a set.";
                List = fold list(items: Any) -> List, "The items as a list.";
                LeastEvenGreatestOdd = fold least_even_greatest_odd(items: Any) -> Any,
                    "The least even number, or if there is none the greatest odd one.";
            }
            "Lists and texts" {
                Len = function len(xs: Any) -> Int, "The number of items, keys or characters.";
                Reverse = function reverse(xs: Any) -> Any, "The list or text backwards.";
                Enumerate = function enumerate(xs: Any) -> List, "Each item in a pair after its index, from 0.";
                Zip = function zip(xs: Any, ys: Any) -> List, "The items of two lists of one length, in pairs.";
                Put = function put(xs: Any, i: Any, x: Any) -> Any,
                    "The list or text with x in place of the item at index i, the map with x as the value of the key i, or the board with the letter x in the cell or cells i.";
                Without = function without(xs: Any, i: Any) -> Any,
                    "The list or text without the item at index i, or the map without the key i.";
                Index = function index(xs: Any, item: Any) -> Int,
                    "Where the item first stands in a list, or where a part first starts in a text.";
                StartsWith = function starts_with(xs: Any, start: Any) -> Truth,
                    "Whether the list or text starts with that one.";
                EndsWith = function ends_with(xs: Any, end: Any) -> Truth, "Whether the list or text ends with that one.";
                Split = function split(xs: Any, separator: Any) -> List,
                    "The text cut at each such part, or the list at each such item. Empty parts stay.";
                Join = function join(texts: Any, separator: Text = "") -> Text,
                    "The texts as one, with the separator between each two.";
                Replace = function replace(text: Any, old: Any, new: Any) -> Any,
                    "The text with each old part, from the left, changed to the new; or the board with each old letter.";
                Ord = function ord(letter: Text) -> Int, "The letter's number in Unicode.";
                Chr = function chr(number: Int) -> Text, "The letter with this number in Unicode.";
                Subsets = enumeration subsets(xs: Any, size: Size = none) -> List,
                    "Every choice of items, or of exactly so many, each as a list in their order.";
                Tuples = enumeration tuples(xs: Any, size: Size) -> List,
                    "Every list of so many of the items, repeats allowed.";
                Partitions = enumeration partitions(n: Int, parts: Size = none) -> List,
                    "Every ascending list of positive numbers with sum n, or those of exactly so many parts.";
                Compositions = enumeration compositions(n: Int, parts: Size = none) -> List,
                    "Every list of positive numbers with sum n, or those of exactly so many parts.";
                Multisets = enumeration multisets(xs: Any, size: Size) -> List,
                    "Every choice of so many of the items, repeats allowed, each as a list in their order.";
                Permutations = enumeration permutations(xs: Any) -> List, "The items in every order, each as a list.";
                Rotations = enumeration rotations(xs: Any) -> List,
                    "The list or text as it reads around a ring, from each of its places.";
            }
            "Maps" {
                Keys = function keys(m: Map) -> List, "The keys, ascending.";
                Values = function values(m: Map) -> List, "The values, in the order of their keys.";
                Items = function items(m: Map) -> List, "Each key in a pair with its value.";
                Get = function get(m: Map, key: Any, default: Any) -> Any,
                    "The key's value, or the default if the map has no such key.";
                Tally = fold tally(items: Any) -> Map, "The map from each item to how often it comes.";
                Group = fold group(pairs: Any) -> Map,
                    "From pairs of a key and a value, the map from each key to the list of its values.";
            }
            "Boards" {
                Board = function board(width: Any, height: Any = none, letter: Any = none) -> Any,
                    "A rectangle of one letter, \".\" unless given; or from its rows, as `board(\"x.o|..#\")` or `board([\"x.o\", \"..#\"])`. `b[x, y]` reads a cell, and \"#\" is a wall.";
                Rows = function rows(b: Board) -> List, "Each row as a text, from the top.";
                Cells = function cells(b: Board, letter: Any = none) -> List,
                    "The pairs `(x, y)` that are no wall, or that hold this letter, row by row.";
                Neighbours = function neighbours(b: Board, cell: Cell, diagonal: Truth = false) -> List,
                    "The cells that share a side with this one, or also a corner, and are no wall; row by row.";
                Ray = function ray(b: Board, cell: Any, step: Any) -> List,
                    "The cells that steps of `(dx, dy)` reach from this one before a wall, nearest first.";
                Trim = function trim(b: Board) -> Any, "The board without the rows and columns at its rim that are all wall.";
                Regions = function regions(b: Board, diagonal: Truth = false) -> List,
                    "Each connected part as a trimmed board of its own, in the order of their first cells.";
                Mirror = function mirror(b: Board) -> Any, "The board with left and right exchanged.";
                Flip = function flip(b: Board) -> Any, "The board with top and bottom exchanged.";
                Transpose = function transpose(b: Board) -> Any, "The board with its rows as columns.";
                Symmetries = function symmetries(b: Board) -> List,
                    "The eight turned and reflected images of the board, itself first. Equal ones stay.";
            }
            "Graphs" {
                Graph = function graph(n: Any = none, edges: Any = none) -> List,
                    "The graph on the vertices `0..<n` with these pairs as edges: a list of neighbour sets. In `graph(edges)` the ends are any values, which are numbered in sorted order.";
                Graph6 = function graph6(net: Any) -> Any,
                    "A graph as a text in graph6, or the graph of a text in graph6 or sparse6.";
                Edges = function edges(net: Graph) -> List, "The edges as sorted pairs, each with its lesser end first.";
                WithoutEdge = function without_edge(net: Graph, a: Any, b: Any) -> List,
                    "The graph without its edge between a and b.";
                Induced = function induced(net: Graph, vertices: Any) -> List,
                    "The graph on just these vertices, which are numbered anew in ascending order.";
                ConnectedParts = function connected_parts(net: Graph) -> List,
                    "Each connected part as a graph of its own, by least vertex.";
                Components = function components(graph: Any, vertices: Any) -> List,
                    "The connected parts of the graph within these vertices, as a list of sets.";
                Complement = function complement(net: Graph) -> List, "The graph with just the edges that this one lacks.";
                LineGraph = function line_graph(net: Graph) -> List,
                    "A vertex for each of the `edges`, joined to those with which it shares an end.";
                BoxProduct = function box_product(a: Graph, b: Graph) -> List,
                    "The Cartesian product, in which the pair (i, j) is the vertex `i + j * len(a)`.";
                Canonical = function canonical(net: Graph, colours: Any = none) -> List,
                    "The one graph that stands for all that are isomorphic to this. With a colour for each vertex, a pair of that graph and its colours.";
                Graphs = enumeration graphs(n: Size) -> List, "Every graph on n vertices, up to isomorphism. n is at most 9.";
                Trees = enumeration trees(n: Size) -> List, "Every tree on n vertices, up to isomorphism. n is at most 20.";
            }
            "Files" {
                Read = reading read(file: Text, header: Any = none, columns: Any = none) -> Any,
                    "The rows of a CSV, TSV or plain text file, without its header, the value of a JSON file, or the graphs of a .g6 or .s6 file. `header` is true or false, and `columns` a list of headings.";
                ReadLines = reading read_lines(file: Text) -> List, "Each line of a file as a text.";
            }
            "Reports and output" {
                Table = report[Columns] table() -> Any,
                    "A row for each binding, or for two variables a grid. `name = EXPR` names a column. Its field is `rows`.";
                Plot = report[Columns] plot() -> Any,
                    "A scatter plot of one or more series over one variable, or a heat map over two. `name = EXPR` names a series.";
                Diff = report[ColumnsOrParameters(2)] diff(a: Any, b: Any, play: Play = normal) -> Any,
                    "Where two values or positions, under clauses, or two rulesets or families part, and which rule is the cause.";
                Period = report[ColumnsOrParameters(1)] period(ruleset: Any, limit: Any = none, play: Play = normal) -> Any,
                    "The period of a heap game's Grundy values, of its outcomes with `period(g, misere)`, or of an expression under clauses, whose range may end in `inf`: proved, or marked as a conjecture.";
                Guess = report[Column] guess() -> Any,
                    "A formula, fitted on part of the values and tested on the rest: proved for all sizes, or marked as a conjecture.";
                Prove = report prove(ruleset: Any, play: Play = normal) -> Any,
                    "The good positions of a ruleset for all sizes, as an automaton that is proved right, or what stood in the way.";
                Quotient = report quotient(game: Any, limit: Any = none) -> Any,
                    "The misère quotient of a heap game, for heaps up to `limit` or for all, or that of a position or a list of them.";
                Explain = report explain(g: Position, play: Play = normal) -> Any,
                    "The working behind a position's values.";
                Draw = report draw(g: Any, play: Play = normal) -> Any,
                    "A position's move graph, with values on the nodes; or a picture of a graph or a board.";
                Thermograph = report thermograph(v: Any) -> Any,
                    "Both walls of the thermograph of a value or a position.";
                Figure = report figure(report: Any, title: Text = none, x: Text = none, y: Text = none, per_row: Int = none, downward: Truth = none) -> Any,
                    "The report with a title, labels for its axes, a sequence folded into rows of `per_row` values, or a grid that runs down.";
                Mllego = report mllego(text: Text) -> Any, "Solves an MLL-EGO puzzle, given as a model or a sequent.";
                Save = report save(file: Text, report: Any) -> Any,
                    "Writes a report in the format of the file's extension.";
                Play = report play(g: Position, player: Turn = none, play: Play = normal) -> Any,
                    "Starts a match against a perfect opponent. In a partizan game you are the player given, or else Left.";
                Print = report[Columns] print() -> Any,
                    "Prints the values on a line, texts without their quotes; with clauses, a line for each binding.";
                Error = function error(text: Any) -> Any, "Stops with this message.";
            }
        }
    };
}
pub(crate) use with_builtins;
