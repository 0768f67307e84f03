//! Why a statement does not parse, in the user's terms.

use pest::error::{Error, InputLocation};

use super::Rule;
use super::layout::Chunk;
use crate::diagnostic::{Fault, SourceId};

pub(super) fn explain(error: &Error<Rule>, chunk: &Chunk, _text: &str, source: SourceId) -> Fault {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let at = chunk.tokens[0].start() + at;
    match chunk.tokens.iter().find(|token| token.end() > at) {
        Some(token) => {
            Fault::new(format!("`{}` cannot stand here", token.text)).at(source.span(token.bytes()))
        }
        None => Fault::new("the statement ends too early").at(source.span(at..at)),
    }
}
