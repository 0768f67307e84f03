//! What an editor asks about a text. Nothing is run.

use std::cell::RefCell;
use std::ops::Range;

use kalmar::{Analysis, Context, Highlight, NameKind, Offer, Session, Source, analyse};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::door::{Failure, Reply, offset, problem, range, units};
use crate::setup::Workspace;

/// Names and texts.
type Entries = Vec<(String, String)>;

#[derive(Deserialize)]
pub struct Request {
    name: String,
    source: String,
    files: Workspace,
    /// For an entry at a prompt, those whose definitions it continues from.
    #[serde(default)]
    after: Entries,
    #[serde(default)]
    at: usize,
    method: Question,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Question {
    Inspect,
    Help,
    Complete,
    Signature,
    Format,
}

thread_local! {
    /// The last context and the texts that it follows, since a new one reads the whole prelude.
    static CONTEXT: RefCell<Option<(Entries, Context)>> = RefCell::default();
}

pub fn answer(Request { name, source, files, after, at, method }: Request) -> Reply {
    let kept = CONTEXT.take().filter(|(earlier, _)| *earlier == after);
    let context =
        kept.map_or_else(|| context_after(&after, &files), |(_, context)| context).files(files.clone());
    let (analysis, at) = (analyse(&name, &source, &context), offset(&source, at));
    let texts = &|own: &str| if own == name { Some(source.clone()) } else { files.text(own) };
    let reply = match method {
        Question::Inspect => Ok(json!({
            "tokens": tokens(&analysis, &source),
            "problems": problems(&analysis, &name, &source, texts),
            "isUnfinished": analysis.is_unfinished(),
        })),
        Question::Help => Ok(json!(analysis.help(at).map(|help| json!({
            "range": range(&source, &help.bytes),
            "kind": name_kind(help.kind),
            "head": help.head,
            "text": help.text,
            "example": help.example,
        })))),
        Question::Complete => {
            let found = analysis.offers(at);
            let offer = |Offer { word, kind, head, help, .. }| json!({ "word": word, "kind": kind.map(name_kind), "head": head, "help": help });
            let offers = Value::from_iter(found.offers.into_iter().map(offer));
            Ok(json!({ "range": range(&source, &found.bytes), "offers": offers }))
        }
        Question::Signature => Ok(json!(analysis.call(at).map(|call| {
            let parameters = Value::from_iter(call.parameters.iter().map(|own| range(&call.head, own)));
            json!({ "head": call.head, "parameters": parameters, "active": call.active, "help": call.help })
        }))),
        Question::Format => {
            kalmar::format(&name, &source).map(Value::from).map_err(|own| Failure::placed(&own, texts))
        }
    };
    drop(analysis);
    CONTEXT.set(Some((after, context)));
    reply
}

fn context_after(texts: &[(String, String)], files: &Workspace) -> Context {
    let texts: Vec<_> = texts.iter().map(|(name, text)| Source::new(name, text)).collect();
    Session::builder().files(files.clone()).build().context_after(&texts)
}

fn name_kind(kind: NameKind) -> String {
    format!("{kind:?}").to_lowercase()
}

fn tokens(analysis: &Analysis, source: &str) -> Value {
    let (mut byte, mut unit) = (0, 0);
    let token = |Highlight { token, name, is_definition, is_built_in, .. }| {
        let Range { start, end } = token.bytes;
        let from = unit + units(&source[byte..start]);
        (byte, unit) = (end, from + units(&source[start..end]));
        let kind = name.map_or_else(|| format!("{:?}", token.kind).to_lowercase(), name_kind);
        json!({ "from": from, "to": unit, "kind": kind, "isDefinition": is_definition, "isBuiltIn": is_built_in })
    };
    analysis.highlights().into_iter().map(token).collect()
}

/// Each has the `range` to underline, which for a problem in another file is the path in the `use`.
fn problems(analysis: &Analysis, name: &str, source: &str, texts: crate::door::Texts) -> Value {
    let placed = |own: kalmar::Problem| {
        let bytes = own.spans.first().and_then(|label| match &label.location {
            here if here.source == name && here.age == 0 => Some(here.bytes.clone()),
            elsewhere => analysis.use_of(&elsewhere.source),
        });
        let mut problem = problem(&own, texts);
        problem["range"] = range(source, &bytes.unwrap_or_default());
        problem
    };
    analysis.problems().into_iter().map(placed).collect()
}
