//! Tests that cross the modules: text in, verdict out.

mod input;
mod oracles;
mod playthrough;
mod proofs;
mod sequents;
mod walkthrough;

use super::{Bricks, Kit, Solution, parse, solve};
use crate::Session;
use crate::diagnostic::{Result, Sources};
pub use crate::dice::Dice;

/// It has no limits.
pub fn kit() -> Kit {
    Session::builder().mllego()
}

fn read(text: &str) -> Result<Bricks> {
    let mut sources = Sources::default();
    let source = sources.add("test", text)?;
    parse(&sources, source, &mut kit().limits())
}

pub fn bricks(text: &str) -> Bricks {
    read(text).unwrap_or_else(|fault| panic!("{text}: {}", fault.message()))
}

/// This fails if a winning line does not replay.
fn solved(text: &str) -> Solution {
    solve(&bricks(text), None, &mut kit().limits())
        .unwrap_or_else(|fault| panic!("{text}: {}", fault.message()))
}

impl Dice {
    fn take<T>(&mut self, from: &mut Vec<T>) -> T {
        from.swap_remove(self.below(from.len()))
    }
}

#[test]
fn every_conformance_row_gets_its_verdict() {
    for row in include_str!("../../../tests/conformance/mllego.tsv").lines().skip(1) {
        let [input, expected, why] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let text = read(input).map_or("error".to_owned(), |_| solved(input).to_string());
        assert_eq!(text.lines().next(), Some(expected), "{input}: {why}");
    }
}

/// Work is counted, not timed, so this notices when a method stops applying.
#[test]
fn the_benchmark_inputs_are_decided_with_little_work() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bench/mllego")).unwrap();
    let paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    assert_eq!(paths.len(), 14);
    for path in paths {
        let mut limits = kit().limits();
        limits.begin_budget(20_000_000);
        let solution = solve(&bricks(&std::fs::read_to_string(&path).unwrap()), None, &mut limits);
        let expected = path.to_string_lossy().ends_with("-yes.txt");
        assert_eq!(solution.map(|solution| solution.winnable).ok(), Some(expected), "{path:?}");
    }
}
