//! The answers to the requests about one buffer.

use std::collections::HashMap;
use std::path::PathBuf;

use kalmar::{Analysis, Highlight, NameKind, Offer, Source, TokenKind};
use lsp_server::ErrorCode;
use lsp_types::{
    CodeActionParams, CompletionItem, CompletionItemKind, CompletionItemTextEdit, Documentation,
    InlayHintParams, MarkupContent, MarkupKind, Position, ReferenceParams, RenameParams, SymbolKind,
    TextEdit, Uri,
};
use serde_json::{Value, from_value, json};

use super::problems::Finding;
use super::values::Note;
use super::wire::Refusal;
use super::workspace::{Buffer, Workspace};

const TOKEN_TYPES: [&str; 10] = [
    "keyword",
    "number",
    "string",
    "comment",
    "operator",
    "class",
    "function",
    "parameter",
    "variable",
    "namespace",
];
const TOKEN_MODIFIERS: [&str; 3] = ["declaration", "defaultLibrary", "readonly"];

pub type Answer = Result<Value, Refusal>;

/// A request, with all that is known of its buffer.
pub struct Asked<'a> {
    pub params: Value,
    pub buffer: &'a Buffer,
    pub analysis: Analysis<'a>,
    pub findings: &'a [Finding],
    pub notes: &'a [Note],
    pub workspace: &'a Workspace,
    pub folders: &'a [PathBuf],
}

pub fn capabilities() -> Value {
    let legend = json!({ "tokenTypes": TOKEN_TYPES, "tokenModifiers": TOKEN_MODIFIERS });
    json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": { "openClose": true, "change": 2, "save": { "includeText": false } },
        "hoverProvider": true,
        "completionProvider": { "triggerCharacters": ["."] },
        "signatureHelpProvider": { "triggerCharacters": ["(", ",", ";"] },
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": { "prepareProvider": true },
        "documentSymbolProvider": true,
        "semanticTokensProvider": { "legend": legend, "full": true },
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        "inlayHintProvider": true,
        "documentFormattingProvider": true,
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
    })
}

pub fn answerer(method: &str) -> Option<fn(Asked) -> Answer> {
    Some(match method.strip_prefix("textDocument/")? {
        "hover" => hover,
        "completion" => completion,
        "signatureHelp" => signature,
        "definition" => definition,
        "references" => references,
        "documentHighlight" => occurrences,
        "prepareRename" => renamable,
        "rename" => rename,
        "documentSymbol" => outline,
        "semanticTokens/full" => tokens,
        "codeAction" => fixes,
        "inlayHint" => hints,
        "formatting" => formatting,
        _ => return None,
    })
}

impl Asked<'_> {
    fn offset(&self) -> Result<usize, Refusal> {
        Ok(self.buffer.text.offset(from_value(self.params["position"].clone())?))
    }

    /// The texts that may use a definition. A file outside the editor's folders has its neighbours.
    fn others(&self) -> Vec<Source> {
        let own = super::workspace::path_of(&self.buffer.uri);
        let outside = own.filter(|own| !self.folders.iter().any(|folder| own.starts_with(folder)));
        self.workspace.sources(self.folders, outside.as_deref().and_then(|own| own.parent()))
    }

    /// A refusal of the library's, with the file and the line that it is about.
    fn refusal(&self, refusal: &kalmar::Diagnostic) -> Refusal {
        let label = refusal.problems()[0].spans.first();
        let place =
            label.and_then(|own| Some((&own.location.source, self.workspace.locator()(&own.location)?)));
        let place = place.map(|(name, own)| format!(" ({name}:{})", own.range.start.line + 1));
        Refusal(ErrorCode::RequestFailed, refusal.message().to_owned() + &place.unwrap_or_default())
    }
}

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

/// A block of code, which nothing in it can end.
fn fenced(language: &str, code: &str) -> String {
    let fence = "`".repeat(code.split(|own| own != '`').map(str::len).fold(2, usize::max) + 1);
    format!("{fence}{language}\n{code}\n{fence}")
}

/// Help as Markdown. What stands in backticks is code, and the rest stays text.
fn prose(help: &str) -> String {
    let parts: Vec<_> = help.split('`').collect();
    let escaped = |own: char| "\\*_[]<>#&~|".contains(own).then_some('\\').into_iter().chain([own]);
    let part = |(index, part): (usize, &&str)| match (index % 2 == 1, index + 1 < parts.len()) {
        (true, true) if !part.is_empty() && !part.contains('\n') => format!("`{part}`"),
        (is_open, is_closed) => {
            let [open, close] = [is_open, is_open && is_closed].map(|own| if own { "\\`" } else { "" });
            format!("{open}{}{close}", part.chars().flat_map(escaped).collect::<String>())
        }
    };
    parts.iter().enumerate().map(part).collect()
}

fn documentation(help: &str) -> Option<Documentation> {
    (!help.is_empty()).then(|| Documentation::MarkupContent(markdown(prose(help))))
}

fn hover(asked: Asked) -> Answer {
    let (at, mut parts) = (asked.offset()?, vec![]);
    let help = asked.analysis.help(at);
    if let Some(help) = &help {
        parts.push(fenced("kalmar", &help.head));
        parts.extend(match help.kind {
            NameKind::Parameter => Some("A parameter.".to_owned()),
            NameKind::Variable => Some("A variable.".to_owned()),
            _ => Some(prose(&help.text)).filter(|text| !text.is_empty()),
        });
        parts.extend(help.example.map(|example| fenced("kalmar", example)));
    }
    let note = asked
        .notes
        .iter()
        .find(|note| (note.bytes.start..=note.bytes.end).contains(&at) && !note.detail.is_empty());
    parts.extend(note.map(|note| format!("This statement shows:\n{}", fenced("text", &note.detail))));
    let bytes = help.map(|help| help.bytes).or(note.map(|note| note.bytes.clone()));
    let hover =
        |bytes| json!({ "contents": markdown(parts.join("\n\n")), "range": asked.buffer.text.range(&bytes) });
    Ok(bytes.map_or(Value::Null, hover))
}

fn completion(asked: Asked) -> Answer {
    let found = asked.analysis.offers(asked.offset()?);
    let range = asked.buffer.text.range(&found.bytes);
    let item = |(index, Offer { word, kind, head, help, .. }): (usize, Offer)| CompletionItem {
        kind: Some(match kind {
            Some(NameKind::Game) => CompletionItemKind::Class,
            Some(NameKind::Function) => CompletionItemKind::Function,
            Some(NameKind::Constant) => CompletionItemKind::Constant,
            Some(NameKind::File) => CompletionItemKind::Module,
            Some(_) => CompletionItemKind::Variable,
            None if head.is_empty() => CompletionItemKind::Keyword,
            None => CompletionItemKind::EnumMember,
        }),
        detail: Some(head).filter(|head| !head.is_empty()),
        documentation: documentation(&help),
        sort_text: Some(format!("{index:07}")),
        text_edit: Some(CompletionItemTextEdit::TextEdit(TextEdit { range, new_text: word.clone() })),
        label: word,
        ..CompletionItem::default()
    };
    Ok(json!(found.offers.into_iter().enumerate().map(item).collect::<Vec<_>>()))
}

fn signature(asked: Asked) -> Answer {
    let Some(call) = asked.analysis.call(asked.offset()?) else { return Ok(Value::Null) };
    let column = |at: usize| call.head[..at].encode_utf16().count();
    let parameters =
        call.parameters.iter().map(|own| json!({ "label": [column(own.start), column(own.end)] }));
    let parameters: Vec<_> = parameters.collect();
    // Without an index, an editor marks the first parameter.
    let active = call.active.unwrap_or(parameters.len());
    let signature =
        json!({ "label": call.head, "documentation": markdown(prose(&call.help)), "parameters": parameters });
    Ok(json!({ "signatures": [signature], "activeSignature": 0, "activeParameter": active }))
}

fn definition(asked: Asked) -> Answer {
    Ok(json!(asked.analysis.definition(asked.offset()?).and_then(|own| asked.workspace.locator()(&own))))
}

fn references(asked: Asked) -> Answer {
    let (at, mut locate) = (asked.offset()?, asked.workspace.locator());
    let ReferenceParams { context, .. } = from_value(asked.params.clone())?;
    let left_out =
        asked.analysis.definition(at).filter(|_| !context.include_declaration).and_then(|own| locate(&own));
    let places = asked.analysis.references(at, &asked.others());
    Ok(json!(
        places.iter().filter_map(locate).filter(|own| Some(own) != left_out.as_ref()).collect::<Vec<_>>()
    ))
}

fn occurrences(asked: Asked) -> Answer {
    let places = asked.analysis.references(asked.offset()?, &[]).into_iter();
    let here = places.filter(|own| own.source == asked.buffer.name);
    Ok(here.map(|own| json!({ "range": asked.buffer.text.range(&own.bytes) })).collect())
}

fn renamable(asked: Asked) -> Answer {
    let bytes = asked.analysis.renamable(asked.offset()?).map_err(|refusal| asked.refusal(&refusal))?;
    Ok(json!(asked.buffer.text.range(&bytes)))
}

fn rename(asked: Asked) -> Answer {
    let RenameParams { new_name, .. } = from_value(asked.params.clone())?;
    let edits = asked.analysis.rename(asked.offset()?, &new_name, &asked.others());
    let (mut changes, mut locate) = (HashMap::<Uri, Vec<_>>::new(), asked.workspace.locator());
    for edit in edits.map_err(|refusal| asked.refusal(&refusal))? {
        let gone = || Refusal(ErrorCode::RequestFailed, format!("cannot read {}", edit.location.source));
        let place = locate(&edit.location).ok_or_else(gone)?;
        changes
            .entry(place.uri)
            .or_default()
            .push(TextEdit { range: place.range, new_text: edit.replacement });
    }
    Ok(json!({ "changes": changes }))
}

fn outline(Asked { analysis, buffer, .. }: Asked) -> Answer {
    let symbols = analysis.outline().into_iter().map(|symbol| {
        let kind = match symbol.kind {
            NameKind::Game => SymbolKind::Class,
            NameKind::Function => SymbolKind::Function,
            NameKind::File => SymbolKind::Module,
            _ => SymbolKind::Constant,
        };
        let [whole, name] = [symbol.statement, symbol.bytes].map(|bytes| buffer.text.range(&bytes));
        json!({ "name": symbol.name, "detail": symbol.head, "kind": kind, "range": whole, "selectionRange": name })
    });
    Ok(symbols.collect())
}

fn tokens(Asked { analysis, buffer, .. }: Asked) -> Answer {
    let (mut data, mut last) = (vec![], Position::default());
    for Highlight { token, name, is_definition, is_built_in, .. } in analysis.highlights() {
        let class = match (token.kind, name) {
            (TokenKind::Keyword, _) => "keyword",
            (TokenKind::Number, _) => "number",
            (TokenKind::Text, _) => "string",
            (TokenKind::Comment, _) => "comment",
            (TokenKind::Operator, _) => "operator",
            (_, Some(NameKind::Game)) => "class",
            (_, Some(NameKind::Function)) => "function",
            (_, Some(NameKind::Parameter)) => "parameter",
            (_, Some(NameKind::Variable | NameKind::Constant)) => "variable",
            (_, Some(NameKind::File)) => "namespace",
            _ => continue,
        };
        let class = TOKEN_TYPES.iter().take_while(|&&own| own != class).count() as u32;
        let modifiers = [is_definition, is_built_in, name == Some(NameKind::Constant)];
        let modifiers = modifiers.into_iter().rfold(0, |bits, own| 2 * bits + u32::from(own));
        let lsp_types::Range { start, end } = buffer.text.range(&token.bytes);
        let column = start.character - if start.line == last.line { last.character } else { 0 };
        data.extend([start.line - last.line, column, end.character - start.character, class, modifiers]);
        last = start;
    }
    Ok(json!({ "data": data }))
}

fn fixes(Asked { params, buffer, findings, notes, .. }: Asked) -> Answer {
    let CodeActionParams { range, .. } = from_value(params.clone())?;
    let is_wanted =
        params["context"]["only"].as_array().is_none_or(|kinds| kinds.contains(&json!("quickfix")));
    let lines = |own: lsp_types::Range| own.start.line <= range.end.line && range.start.line <= own.end.line;
    let all = findings.iter().chain(notes.iter().flat_map(|note| &note.finding));
    let actions = all.filter(|own| is_wanted && lines(own.0.range)).filter_map(|(diagnostic, edit)| {
        let words: Vec<_> = edit.as_ref()?.new_text.split_whitespace().collect();
        let title = if words.is_empty() { "Remove it".to_owned() } else { format!("Write `{}`", words.join(" ")) };
        let edit = json!({ "changes": { &buffer.uri.0: [edit] } });
        Some(json!({ "title": title, "kind": "quickfix", "diagnostics": [diagnostic], "isPreferred": true, "edit": edit }))
    });
    Ok(actions.collect())
}

fn hints(Asked { params, buffer, notes, .. }: Asked) -> Answer {
    let InlayHintParams { range, .. } = from_value(params)?;
    let bytes = buffer.text.offset(range.start)..=buffer.text.offset(range.end);
    let hints = notes.iter().filter(|note| bytes.contains(&note.bytes.end)).map(|note| {
        let position = buffer.text.position(note.bytes.end);
        let mut hint = json!({ "position": position, "label": note.label, "paddingLeft": true });
        if !note.detail.is_empty() {
            hint["tooltip"] = json!(markdown(fenced("text", &note.detail)));
        }
        hint
    });
    Ok(hints.collect())
}

/// An edit for each line that changes, so that the cursor and the marks on the others stay.
fn formatting(Asked { buffer, .. }: Asked) -> Answer {
    let old = buffer.text.string();
    let Ok(new) = kalmar::format(&buffer.name, &old) else { return Ok(json!([])) };
    let [before, after] = [&old, &new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let pairs = if before.len() == after.len() {
        before.into_iter().zip(after).collect()
    } else {
        vec![(&*old, &*new)]
    };
    let (mut edits, mut start) = (vec![], 0);
    for (old, new) in pairs {
        let range = buffer.text.range(&(start..start + old.len()));
        edits.extend((old != new).then(|| TextEdit { range, new_text: new.into() }));
        start += old.len();
    }
    Ok(json!(edits))
}
