//! The formatter. It changes only the white space within lines and at their starts, and runs of empty lines.

mod indent;
mod lines;
mod roles;
#[cfg(test)]
mod tests;

use super::statements::parse;
use crate::diagnostic::{Fault, SourceId};

/// The text in its usual layout, or what keeps it from being read.
pub fn formatted(text: &str, source: SourceId) -> Result<String, Vec<Fault>> {
    let faults = parse(text, source).faults;
    if !faults.is_empty() {
        return Err(faults);
    }
    let parts = roles::parts(text, source);
    let new = lines::laid_out(text, &parts);
    // White space can end a statement, so the result is read again before anyone's file is replaced by it.
    if parse(&new, source).faults.is_empty() && roles::parts(&new, source) == parts {
        return Ok(new);
    }
    let fault = Fault::new("the usual layout would change how this text is read").at(source.span(0..0));
    Err(vec![fault.hint("put each statement on a line of its own")])
}
