//! What the benchmark runs. Most rows are one line of one of the tables here.

use std::fs;

/// A full size, and the one for `--small`.
type Sizes = [u64; 2];

/// `NAME.kal` against the baseline's workload of that name, with the greatest ratio of time. The same holds
/// for `NAME-respelled.kal` and the like, which give the same rules in other words.
const WORKLOADS: [(&str, Sizes, f64); 9] = [
    ("wythoff", [1200, 60], 0.05),
    ("lego", [1500, 60], 0.15),
    ("grundys", [131_072, 500], 0.35),
    ("officers", [131_072, 500], 0.35),
    ("squares", [2_000_000, 3000], 1.5),
    ("euclid", [8000, 100], 2.0),
    ("fibonacci", [2000, 50], 2.0),
    ("node_kayles", [9, 3], 2.5),
    ("chomp", [11, 5], 3.0),
];

/// Workloads up to heap 2^20, against the baseline at its own size: the answer, and the greatest ratio.
const FAR: [(&str, &str, f64); 2] = [("grundys", "67475396", 2.0), ("officers", "119235370", 3.0)];

/// Workloads against themselves at a tenth of the size.
const GROWTH: [&str; 5] = ["wythoff", "lego", "grundys", "squares", "euclid"];

/// Programs without a baseline of their own, each in full and small, with its published answer.
const OTHERS: [(&str, [(&str, &str); 2]); 4] = [
    // Piotr Beling's table of Cram, after Martin Schneider (2009).
    ("cram", [("grundy(cram(5, 5))", "0"), ("grundy(cram(4, 4))", "0")]),
    // Sibert and Conway (1992): these are the only rows that are good in misère play.
    (
        "misere-kayles",
        [
            ("[n for n in 0..40 if good(kayles(n), misere)]", "[1, 4, 9, 12, 20]"),
            ("[n for n in 0..15 if good(kayles(n), misere)]", "[1, 4, 9, 12]"),
        ],
    ),
    // Gangolli and Plambeck (1989) and Flammenkamp (2002), as listed in Tomek Czajka's tables of octal games.
    ("period-0.376", [("proof(\"0.376\", 5_000_000)", "[true, 4, 2268248]"), KAYLES]),
    ("period-0.354", [("proof(\"0.354\", 21_000_000)", "[true, 1180, 10061916]"), KAYLES]),
];
const KAYLES: (&str, &str) = ("proof(\"0.77\", 1000)", "[true, 12, 71]");
const PROOF: &str =
    "fn proof(code, top) { let p = period(octal(code), limit = top); (p.proved, p.period, p.preperiod) }";

/// Files on two threads, against themselves on one.
const THREADED: [(&str, Sizes); 3] = [("lego", [1500, 100]), ("cuts", [1200, 100]), ("sweep", [20_000, 100])];

pub struct Row {
    pub name: String,
    pub job: Job,
    pub against: Job,
    pub answer: Answer,
    pub most_time: Option<f64>,
    pub bounds_memory: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Job {
    Baseline(&'static str, u64),
    Kalmar { label: String, arguments: Vec<String>, threads: usize },
}

pub enum Answer {
    Is(&'static str),
    Of(Job),
}

pub fn rows(is_small: bool) -> Vec<Row> {
    let pick = usize::from(is_small);
    let size = |workload| WORKLOADS.iter().find(|row| row.0 == workload).expect("a workload").1[pick];
    let baseline = |workload| Job::Baseline(workload, size(workload));
    let mut rows = vec![];
    for (workload, _, most) in WORKLOADS {
        for name in stems("", "kal").into_iter().filter(|name| name.split('-').next() == Some(workload)) {
            let job = file(&name, size(workload), 1);
            rows.push(row(name, job, baseline(workload), Answer::Of(baseline(workload))).within(most));
        }
    }
    for (workload, answer, most) in FAR.into_iter().filter(|_| !is_small) {
        let job = file(workload, 1 << 20, 1);
        rows.push(row(format!("far-{workload}"), job, baseline(workload), Answer::Is(answer)).within(most));
    }
    for workload in GROWTH {
        let [job, tenth] = [1, 10].map(|part| file(workload, size(workload) / part, 1));
        rows.push(row(format!("growth-{workload}"), job, tenth, Answer::Of(baseline(workload))));
    }
    for (name, sizes) in THREADED {
        let [job, alone] = [2, 1].map(|threads| file(name, sizes[pick], threads));
        rows.push(row(format!("threads-{name}"), job, alone.clone(), Answer::Of(alone)));
    }
    for name in stems("mllego", "txt") {
        let job = kalmar(&["mllego", "solve", "--file", &format!("mllego/{name}.txt")]);
        let answer = Answer::Is(if name.ends_with("-yes") { "winnable" } else { "not winnable" });
        rows.push(Row {
            most_time: Some(1.0),
            ..row(format!("mllego-{name}"), job, baseline("squares"), answer)
        });
    }
    for (name, programs) in OTHERS {
        let (source, answer) = programs[pick];
        rows.push(row(
            name.into(),
            kalmar(&["-e", PROOF, "-e", source]),
            baseline("squares"),
            Answer::Is(answer),
        ));
    }
    // At small sizes, the time is that of starting a process.
    rows.into_iter().map(|row| Row { most_time: row.most_time.filter(|_| !is_small), ..row }).collect()
}

fn row(name: String, job: Job, against: Job, answer: Answer) -> Row {
    Row { name, job, against, answer, most_time: None, bounds_memory: false }
}

impl Row {
    fn within(self, most_time: f64) -> Self {
        Self { most_time: Some(most_time), bounds_memory: true, ..self }
    }
}

impl Job {
    pub fn label(&self) -> String {
        match self {
            Self::Baseline(workload, size) => format!("C {workload} {size}"),
            Self::Kalmar { label, .. } => label.clone(),
        }
    }
}

fn file(name: &str, size: u64, threads: usize) -> Job {
    let arguments = vec![format!("{name}.kal"), format!("--set=N={size}")];
    Job::Kalmar { label: format!("{name}.kal {size}"), arguments, threads }
}

fn kalmar(arguments: &[&str]) -> Job {
    Job::Kalmar {
        label: "kalmar".into(),
        arguments: arguments.iter().map(|&word| word.into()).collect(),
        threads: 1,
    }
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
