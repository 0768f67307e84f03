//! The formatter, for a text with its own line ends.

use crate::diagnostic::{Diagnostic, Sources};
use crate::syntax;

/// The text with the usual indentation and spacing. Its comments, its line breaks, the kind of its line ends and
/// its meaning stay. It fails if the text has a mistake of syntax, whose locations have `name` as their source.
///
/// ```
/// let text = "game take(n){\nmove self(n-k) for k in [1,3] # a note\n}";
/// let usual = "game take(n) {\n  move self(n - k) for k in [1, 3]  # a note\n}\n";
/// assert_eq!(kalmar::format("take.kal", text)?, usual);
/// # Ok::<(), kalmar::Diagnostic>(())
/// ```
pub fn format(name: &str, text: &str) -> Result<String, Diagnostic> {
    let mut sources = Sources::default();
    let source = sources.add(name, text).map_err(|fault| Diagnostic::new([fault], &sources))?;
    let new = syntax::formatted(sources.text(source), source)
        .map_err(|faults| Diagnostic::new(faults, &sources))?;
    let mark = if text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    Ok(mark.to_owned() + &new.replace('\n', sources.line_end(source)))
}
