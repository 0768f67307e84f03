//! What the benchmark runs. Most rows are one line of one of the tables here.

use std::fs;
use std::io::{self, Write};

/// A full size, and the one for `--small`.
type Sizes = [u64; 2];
type Sides = [u64; 2];

/// `NAME.kal` against the baseline's workload of that name, and so `NAME-respelled.kal` and the like,
/// which give the same rules in other words.
const WORKLOADS: [(&str, Sizes); 10] = [
    ("wythoff", [1200, 60]),
    ("lego", [1500, 60]),
    ("grundys", [131_072, 500]),
    ("officers", [131_072, 500]),
    ("squares", [2_000_000, 3000]),
    ("cold", [1 << 24, 3000]),
    ("euclid", [8000, 100]),
    ("fibonacci", [2000, 50]),
    ("node_kayles", [9, 3]),
    ("chomp", [11, 5]),
];

/// `NAME.kal` on a board of this width and height, against this game of the expert's program.
const BOARDS: [(&str, &str, Sides); 7] = [
    ("cram", "cram", [5, 7]),
    ("cram", "cram", [5, 8]),
    ("cram", "cram", [4, 9]),
    ("grid", "node_kayles", [6, 9]),
    ("grid", "node_kayles", [7, 8]),
    ("grid", "node_kayles", [3, 24]),
    ("queens", "queens", [11, 11]),
];
const SMALL_BOARD: Sides = [4, 4];

/// Workloads up to heap 2^20, against the baseline at its own size, each with its answer.
const FAR: [(&str, &str); 2] = [("grundys", "67475396"), ("officers", "119235370")];

/// Workloads against themselves at a tenth of the size.
const GROWTH: [&str; 5] = ["wythoff", "lego", "grundys", "squares", "euclid"];

/// Programs without a baseline of their own, each in full and small, with its published answer.
const OTHERS: [(&str, [(&str, &str); 2]); 10] = [
    // Dawson's chess, whose values have period 34 (Guy and Smith, 1956).
    ("path", [("grundy(node_kayles(path_graph(1000)))", "4"), ("grundy(node_kayles(path_graph(20)))", "0")]),
    // As a separate program has found them, by the mex of every part.
    ("ladder", [("grundy(node_kayles(ladder(300)))", "7"), ("grundy(node_kayles(ladder(20)))", "2")]),
    // Sibert and Conway (1992): these are the only rows that are good in misère play.
    (
        "misere-kayles",
        [
            ("[n for n in 0..40 if good(kayles(n), misere)]", "[1, 4, 9, 12, 20]"),
            ("[n for n in 0..15 if good(kayles(n), misere)]", "[1, 4, 9, 12]"),
        ],
    ),
    // As a separate program has found them, by Conway's rule.
    (
        "misere-form",
        [
            ("len(positions(value(kayles(58), misere)))", "38765"),
            ("len(positions(value(kayles(20), misere)))", "136"),
        ],
    ),
    // Plambeck and Siegel (2008).
    ("quotient-kayles", [("quotient(kayles).order", "40"), ("quotient(kayles, limit = 8).order", "12")]),
    (
        "quotient-dawson",
        [
            ("quotient(dawsons_kayles, limit = 33).order", "638"),
            ("quotient(dawsons_kayles, limit = 24).order", "24"),
        ],
    ),
    // Gangolli and Plambeck (1989) and Flammenkamp (2002), as listed in Tomek Czajka's tables of octal games.
    ("period-0.376", [("proof(\"0.376\", 5_000_000)", "[true, 4, 2268248]"), KAYLES]),
    ("period-0.354", [("proof(\"0.354\", 21_000_000)", "[true, 1180, 10061916]"), KAYLES]),
    // Giving up on 20,000 values without a pattern, in one variable and in two.
    (
        "guess-none",
        [
            ("guess(noise(n) for n in 1..20_000).found", "false"),
            ("guess(noise(n) for n in 1..50).found", "false"),
        ],
    ),
    (
        "guess-none-grid",
        [
            ("guess(noise(200 * a + b) for a in 1..125, b in 1..160).found", "false"),
            ("guess(noise(200 * a + b) for a in 1..7, b in 1..7).found", "false"),
        ],
    ),
];
const KAYLES: (&str, &str) = ("proof(\"0.77\", 1000)", "[true, 12, 71]");
const HELPERS: &str = "
fn proof(code, top) { let p = period(octal(code), limit = top); (p.proved, p.period, p.preperiod) }
fn noise(n) = (n * 7919 % 1_000_003) ** 3 % 1_000_003 % 4
fn ladder(n) = graph(n, [(x, x + k) for k in [1, 3], x in 0..<n - k])";

/// Partizan positions, each in full and small, with the outcome and the birthday of its canonical form, as a separate
/// program has found them.
const PARTIZAN: [(&str, [(&str, &str); 2]); 8] = [
    ("domineering-5x5", [("dominoes(board(5, 5))", "P 0"), ("dominoes(board(3, 3))", "N 2")]),
    ("domineering-16x2", [("domineering(board(16, 2))", "R 16"), ("domineering(board(6, 2))", "N 6")]),
    ("snort", [("snort(grid_graph(4, 4))", "P 0"), ("snort(grid_graph(3, 2))", "N 6")]),
    ("col", [("col(grid_graph(4, 4))", "P 0"), ("col(grid_graph(3, 3))", "P 0")]),
    ("toads", [(r#"toads_and_frogs("ttttt....fffff")"#, "N 1"), (r#"toads_and_frogs("tt...ff")"#, "N 1")]),
    (
        "clobber-7x2",
        [(r#"clobber(board(["xoxoxox", "oxoxoxo"]))"#, "N 12"), (r#"clobber(board("xox|oxo"))"#, "P 0")],
    ),
    ("clobber-row", [(r#"clobber(board("xo" * 13))"#, "N 13"), (r#"clobber(board("xo" * 4))"#, "N 5")]),
    (
        "subtraction",
        [
            ("partizan_subtraction({1, 3}, {2, 3})(100)", "L 67"),
            ("partizan_subtraction({1, 3}, {2, 3})(10)", "L 7"),
        ],
    ),
];
const UPRIGHT_AND_FLAT: &str = r##"
game dominoes(b: board) {
  left move self(put(b, [(x, y), (x, y + 1)], "#")) for (x, y) in cells(b) if b[x, y + 1] == "."
  right move self(put(b, [(x, y), (x + 1, y)], "#")) for (x, y) in cells(b) if b[x + 1, y] == "."
}"##;

/// Files of `tests/conformance/proofs`, which end well only if their checks are proved.
const THEOREMS: [&str; 7] =
    ["lego_s", "lego_norms", "lego_sm_as_m", "lego_s_h2", "lego_m_h2", "wythoff", "fibonacci_nim"];

/// The lines of a b-file of the squares, in full and small, with the sum of n² - n, which is N(N - 1)(N - 2) / 3.
const B_FILE: [(u64, &str); 2] = [(1_000_000, "333332333334000000"), (1000, "332334000")];

/// Files without a baseline of their own, each in full and small, with the answer as found in another way.
const FILES: [(&str, [(u64, &str); 2]); 6] = [
    ("half", [(4_000_000, "2666666669612"), (300, "15021")]),
    ("half_heap", [(99_999_999, "195312"), (9, "2")]),
    ("root_heap", [(100_000_000, "[root(99993616)]"), (50, "[root(48)]")]),
    ("three_piles", [(1000, "167542057"), (100, "173895")]),
    ("lego_outcomes", [(300, "23960"), (30, "340")]),
    ("word_chain", [(200_000, r#"{"D": 111005, "N": 80934, "P": 8061}"#), (3000, r#"{"N": 5, "P": 2995}"#)]),
];

/// Files on two threads, against themselves on one.
const THREADED: [(&str, Sizes); 3] =
    [("officers", [1 << 20, 500]), ("cuts", [1200, 100]), ("sweep", [20_000, 100])];
const THREADED_CRAM: Sides = [5, 8];

/// Officers with a cache, against itself without.
const CACHED_OFFICERS: Sizes = [1 << 20, 500];

/// The file that is typed in, against one of a tenth of its lines.
const TYPED_LINES: [usize; 2] = [2000, 100];

pub struct Row {
    pub name: String,
    pub job: Job,
    pub against: Job,
    pub answer: Answer,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Job {
    /// `PROGRAM.c`, with its arguments.
    C(&'static str, Vec<String>),
    Kalmar {
        label: String,
        arguments: Vec<String>,
        threads: usize,
        cache: Option<Cache>,
    },
    /// Keystrokes in `kalmar lsp`: in a new line, or in the name of a function that is called all over the file.
    Typing {
        lines: usize,
        renames: bool,
    },
}

/// The folder that a job gets with `--cache`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cache {
    Empty,
    /// The same job has run in it before.
    Filled,
}

pub enum Answer {
    Is(&'static str),
    Of(Job),
}

pub fn rows(is_small: bool) -> Vec<Row> {
    let pick = usize::from(is_small);
    let size = |workload| WORKLOADS.iter().find(|row| row.0 == workload).expect("a workload").1[pick];
    let baseline =
        |workload: &'static str| Job::C("baseline", vec![workload.into(), size(workload).to_string()]);
    let mut rows = vec![];
    for (workload, _) in WORKLOADS {
        for name in spellings(workload) {
            let job = file(&name, size(workload), 1);
            rows.push(row(name, job, baseline(workload), Answer::Of(baseline(workload))));
        }
    }
    for (index, (workload, game, sides)) in BOARDS.into_iter().enumerate() {
        // The other spellings run on the first board alone.
        let is_first = index == 0 || BOARDS[index - 1].0 != workload;
        let [width, height] = if is_small { SMALL_BOARD } else { sides };
        let expert = Job::C("expert", vec![game.into(), width.to_string(), height.to_string()]);
        for name in spellings(workload).into_iter().filter(|name| is_first || name == workload && !is_small) {
            let job = board(&name, [width, height], 1);
            rows.push(row(
                format!("{name}-{width}x{height}"),
                job,
                expert.clone(),
                Answer::Of(expert.clone()),
            ));
        }
    }
    for (workload, answer) in FAR.into_iter().filter(|_| !is_small) {
        let job = file(workload, 1 << 20, 1);
        rows.push(row(format!("far-{workload}"), job, baseline(workload), Answer::Is(answer)));
    }
    for workload in GROWTH {
        let [job, tenth] = [1, 10].map(|part| file(workload, size(workload) / part, 1));
        rows.push(row(format!("growth-{workload}"), job, tenth, Answer::Of(baseline(workload))));
    }
    for (name, sizes) in THREADED {
        let [job, alone] = [2, 1].map(|threads| file(name, sizes[pick], threads));
        rows.push(row(format!("threads-{name}"), job, alone.clone(), Answer::Of(alone)));
    }
    let sides = if is_small { SMALL_BOARD } else { THREADED_CRAM };
    let [job, alone] = [2, 1].map(|threads| board("cram", sides, threads));
    rows.push(row("threads-cram".into(), job, alone.clone(), Answer::Of(alone)));
    for name in stems("mllego", "txt") {
        let job = kalmar(&["mllego", "solve", "--file", &format!("mllego/{name}.txt")]);
        let answer = Answer::Is(if name.ends_with("-yes") { "winnable" } else { "not winnable" });
        rows.push(row(format!("mllego-{name}"), job, baseline("squares"), answer));
    }
    for (name, cache) in [("cache-write", Cache::Empty), ("cache-read", Cache::Filled)] {
        let without = file("officers", CACHED_OFFICERS[pick], 1);
        let mut job = without.clone();
        if let Job::Kalmar { cache: own, .. } = &mut job {
            *own = Some(cache);
        }
        rows.push(row(name.into(), job, without.clone(), Answer::Of(without)));
    }
    for (name, cases) in FILES {
        let (size, answer) = cases[pick];
        rows.push(row(name.into(), file(name, size, 1), baseline("squares"), Answer::Is(answer)));
    }
    for (name, programs) in OTHERS {
        let (source, answer) = programs[pick];
        rows.push(row(
            name.into(),
            kalmar(&["-e", HELPERS, "-e", source]),
            baseline("squares"),
            Answer::Is(answer),
        ));
    }
    for (name, cases) in PARTIZAN {
        let (position, answer) = cases[pick];
        let source = format!("let x = value({position}); print(outcome(x), birthday(x))");
        let job = kalmar(&["-e", UPRIGHT_AND_FLAT, "-e", &source]);
        rows.push(row(format!("partizan-{name}"), job, baseline("squares"), Answer::Is(answer)));
    }
    for name in THEOREMS {
        let job = kalmar(&[&format!("../conformance/proofs/{name}.kal")]);
        rows.push(row(format!("theorem-{name}"), job, baseline("squares"), Answer::Is("")));
    }
    for (name, renames) in [("keystroke", false), ("keystroke-rename", true)] {
        let [job, tenth] = [1, 10].map(|part| Job::Typing { lines: TYPED_LINES[pick] / part, renames });
        rows.push(row(name.into(), job, tenth, Answer::Is("unknown name")));
    }
    let (lines, answer) = B_FILE[pick];
    let path = format!("{}/b{lines}.txt", env!("CARGO_TARGET_TMPDIR"));
    write_b_file(&path, lines).expect("the b-file is written");
    let job = kalmar(&["-e", &format!("sum(value - n for (n, value) in read(\"{path}\"))")]);
    rows.push(row("b-file".into(), job, baseline("squares"), Answer::Is(answer)));
    rows
}

/// The squares. The text is not held, since a job's peak memory starts from the runner's.
fn write_b_file(path: &str, lines: u64) -> io::Result<()> {
    let mut file = io::BufWriter::new(fs::File::create(path)?);
    (0..lines).try_for_each(|n| writeln!(file, "{n} {}", n * n))?;
    file.flush()
}

fn row(name: String, job: Job, against: Job, answer: Answer) -> Row {
    Row { name, job, against, answer }
}

impl Job {
    pub fn label(&self) -> String {
        match self {
            Self::C(_, arguments) => format!("C {}", arguments.join(" ")),
            Self::Kalmar { label, .. } => label.clone(),
            Self::Typing { lines, .. } => format!("{lines} lines"),
        }
    }
}

fn file(name: &str, size: u64, threads: usize) -> Job {
    let arguments = vec![format!("{name}.kal"), format!("--set=N={size}")];
    Job::Kalmar { label: format!("{name}.kal {size}"), arguments, threads, cache: None }
}

fn board(name: &str, [width, height]: Sides, threads: usize) -> Job {
    let arguments = vec![format!("{name}.kal"), format!("--set=W={width}"), format!("--set=H={height}")];
    Job::Kalmar { label: format!("{name}.kal {width} {height}"), arguments, threads, cache: None }
}

fn kalmar(arguments: &[&str]) -> Job {
    Job::Kalmar {
        label: "kalmar".into(),
        arguments: arguments.iter().map(|&word| word.into()).collect(),
        threads: 1,
        cache: None,
    }
}

fn spellings(workload: &str) -> Vec<String> {
    stems("", "kal").into_iter().filter(|name| name.split('-').next() == Some(workload)).collect()
}

/// The names of a folder's files with this extension, without it.
fn stems(folder: &str, extension: &str) -> Vec<String> {
    let entries = fs::read_dir(format!("{}/{folder}", crate::FOLDER)).expect("the benchmark's folder");
    let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let mut stems: Vec<_> =
        names.filter_map(|name| Some(name.strip_suffix(&format!(".{extension}"))?.to_owned())).collect();
    stems.sort();
    stems
}
