//! Any bytes, as an MLL-EGO puzzle: parsed, converted, drawn and solved.
#![no_main]

use std::sync::Arc;
use std::time::Duration;

use kalmar::Diagnostic;
use kalmar::internal::mllego::{self, Bricks, Notation, Screen};
use kalmar::internal::{Fault, Limits, Sources, decode};
use kalmar_fuzz::bounded::counting_clock;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut sources = Sources::default();
    if let Err(fault) = try_all(bytes, &mut sources) {
        let shown = Diagnostic::new([fault], &sources).to_string();
        assert!(!shown.contains("this is a bug"), "{shown}");
    }
});

fn try_all(bytes: &[u8], sources: &mut Sources) -> Result<(), Fault> {
    let limits = &mut Limits::default();
    (limits.clock, limits.timeout) = (Arc::new(counting_clock()), Some(Duration::from_millis(50)));
    let bricks = read(&decode("input", bytes)?, sources, limits)?;
    mllego::svg(&bricks, limits)?;
    mllego::sketch(&bricks, Screen { columns: Some(40), colour: true }, limits)?;
    let notation = if bytes.len() % 2 == 0 { Notation::Text } else { Notation::Latex };
    let solution = mllego::solve(&bricks, Some(notation), limits)?;
    assert_eq!(solution.json()["winnable"], solution.winnable);
    let other_form = mllego::convert(&bricks)?;
    let again = read(&other_form, sources, &mut Limits::default()).expect("what `convert` writes reads back");
    assert_eq!(mllego::solve(&again, None, limits)?.winnable, solution.winnable, "{other_form}");
    Ok(())
}

fn read(text: &str, sources: &mut Sources, limits: &mut Limits) -> Result<Bricks, Fault> {
    let source = sources.add("input", text)?;
    mllego::parse(sources, source, limits)
}
