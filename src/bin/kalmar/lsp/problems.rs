//! The library's problems as the editor's diagnostics.

use std::ops::Range;
use std::path::Path;

use kalmar::{Analysis, Label, Problem};
use lsp_types::{Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, Message, TextEdit};

use super::workspace::{Buffer, Workspace};

/// A diagnostic of one buffer, and the edit that mends it.
pub type Finding = (Diagnostic, Option<TextEdit>);

pub fn all(analysis: &Analysis, buffer: &Buffer, workspace: &Workspace) -> Vec<Finding> {
    let mut locate = workspace.locator();
    let finding = |problem: &Problem| {
        let place = problem.spans.first().and_then(|own| place_of(&own.location, analysis, buffer));
        finding(problem, place.unwrap_or_default(), buffer, &mut locate)
    };
    analysis.problems().iter().map(finding).collect()
}

/// What stands in a used file is shown at the `use`.
pub fn place_of(location: &kalmar::Location, analysis: &Analysis, buffer: &Buffer) -> Option<Range<usize>> {
    if location.source == buffer.name {
        Some(location.bytes.clone())
    } else {
        analysis.use_of(&location.source)
    }
}

/// A problem at its own place if that is `within` these bytes, and else at them, with a link to its place.
pub fn finding(
    problem: &Problem,
    within: Range<usize>,
    buffer: &Buffer,
    locate: &mut impl FnMut(&kalmar::Location) -> Option<Location>,
) -> Finding {
    let first = problem.spans.first().map(|label| &label.location);
    let is_here = |own: &&kalmar::Location| own.source == buffer.name;
    let own =
        first.filter(is_here).filter(|own| within.start <= own.bytes.start && own.bytes.end <= within.end);
    let mut lines = vec![problem.message.clone()];
    if let Some((location, found)) =
        first.filter(|own| !is_here(own)).and_then(|own| Some((own, locate(own)?)))
    {
        let file = Path::new(&location.source).file_name().unwrap_or_default().display();
        lines[0] = format!("{file}:{}: {}", found.range.start.line + 1, problem.message);
    }
    lines
        .extend(problem.notes.iter().cloned().chain(problem.hint.iter().map(|hint| format!("help: {hint}"))));
    let related = |Label { location, text, .. }: &Label| {
        let message = text.as_ref().unwrap_or(&problem.message).clone();
        Some(DiagnosticRelatedInformation { location: locate(location)?, message })
    };
    let related: Vec<_> = problem.spans.iter().skip(own.is_some().into()).filter_map(related).collect();
    let range = buffer.text.range(own.map_or(&within, |own| &own.bytes));
    let diagnostic = Diagnostic {
        related_information: Some(related).filter(|all| !all.is_empty()),
        ..diagnostic(range, DiagnosticSeverity::Error, lines.join("\n"))
    };
    let fix = problem.fix.as_ref().filter(|fix| is_here(&&fix.location));
    let edit = fix.map(|fix| TextEdit {
        range: buffer.text.range(&fix.location.bytes),
        new_text: fix.replacement.clone(),
    });
    (diagnostic, edit)
}

pub fn diagnostic(range: lsp_types::Range, severity: DiagnosticSeverity, message: String) -> Diagnostic {
    let (severity, source, message) = (Some(severity), Some("kalmar".into()), Message::String(message));
    Diagnostic { range, severity, source, message, ..Diagnostic::default() }
}
