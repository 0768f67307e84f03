//! Diagnostics as the exceptions of `kalmar._errors`.

use kalmar::{Cause, Diagnostic, Label, Problem};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

pub fn exception(py: Python<'_>, diagnostic: &Diagnostic) -> PyErr {
    after_failures(py, &[], diagnostic)
}

/// The exception for a run in which these checks had failed before it ended.
pub fn after_failures(py: Python<'_>, failures: &[Diagnostic], end: &Diagnostic) -> PyErr {
    let class = match end.cause() {
        Cause::Interrupted => return PyKeyboardInterrupt::new_err(()),
        Cause::Check => "CheckError",
        Cause::Limit => "LimitError",
        _ => "Error",
    };
    let text = Vec::from_iter(failures.iter().chain([end]).map(Diagnostic::to_string)).join("\n\n");
    // The last word on failed checks only counts them.
    let own = (end.cause() != Cause::Check).then_some(end);
    let problems = own.into_iter().chain(failures).flat_map(Diagnostic::problems);
    let made = || {
        let errors = py.import("kalmar._errors")?;
        let problems = problems.map(|own| problem(&errors, own)).collect::<PyResult<Vec<_>>>()?;
        errors.call_method1(class, (reworded(&text), end.message(), PyTuple::new(py, problems)?))
    };
    made().map_or_else(|error| error, PyErr::from_value)
}

/// A value that has no counterpart on the other side.
pub fn refusal(py: Python<'_>, class: &str, message: &str, hint: &str) -> PyErr {
    let diagnostic = Diagnostic::error(message, Some(hint));
    let made = || {
        let errors = py.import("kalmar._errors")?;
        let problem = problem(&errors, &diagnostic.problems()[0])?;
        errors.call_method1(class, (diagnostic.to_string(), diagnostic.message(), (problem,)))
    };
    made().map_or_else(|error| error, PyErr::from_value)
}

/// With the names that the limits have in Python.
fn reworded(text: &str) -> String {
    text.replace("raise --timeout", "raise `timeout`").replace("raise --max-memory", "raise `max_memory`")
}

fn problem<'py>(errors: &Bound<'py, PyModule>, problem: &Problem) -> PyResult<Bound<'py, PyAny>> {
    let place = |Label { location, start: [line, column], text, .. }: &Label| {
        errors.call_method1(
            "Place",
            (&location.source, line, column, location.bytes.start, location.bytes.end, text),
        )
    };
    let places = problem.spans.iter().map(place).collect::<PyResult<Vec<_>>>()?;
    let fix = problem.fix.as_ref().map(|fix| {
        let location = &fix.location;
        errors.call_method1(
            "Fix",
            (&location.source, location.bytes.start, location.bytes.end, &fix.replacement),
        )
    });
    let (places, notes) = (PyTuple::new(errors.py(), places)?, PyTuple::new(errors.py(), &problem.notes)?);
    let hint = problem.hint.as_deref().map(reworded);
    errors.call_method1("Problem", (&problem.message, places, notes, hint, fix.transpose()?))
}
