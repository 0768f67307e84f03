//! An analysed text, with its tokens, problems and names.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use crate::definitions::Definitions;
use crate::diagnostic::{Fault, Location, Problem, SourceId, Sources, Span, beside, composed};
use crate::io::Files;
use crate::ir::{Class, Game, Meaning, Program};
use crate::limits::Limits;
use crate::lower::{About, File, Inspection, Mention, NameKind, Referent, Scope};
use crate::session::{Session, Source, read};
use crate::syntax::{self, BODY_WORDS, RESERVED, TokenKind};
use crate::theory::{Compound, Play};
use crate::value::Value;

/// Nobody reads more.
const MAX_PROBLEMS: usize = 100;
/// So many keys of one constant are offered, since they are copied for each entry at a prompt.
const MAX_KEYS: usize = 2000;

/// Looks at a text as it would be read in a [`Context`]. It survives any mistake, runs nothing, and
/// changes nothing. `name` is the source of its locations, and the path from which its `use`s start.
///
/// ```
/// use kalmar::{Context, NameKind, analyse};
///
/// let context = Context::default();
/// let analysis = analyse("take.kal", "fn twice(n) = 2 * n\ntwice(twcie(1))", &context);
/// assert_eq!(analysis.problems()[0].message, "unknown name `twcie`");
///
/// let twice = &analysis.names()[0];
/// assert_eq!((twice.kind, &twice.uses[..]), (NameKind::Function, &[20..25][..]));
/// assert!(analyse("input", "game g(n) {", &context).is_unfinished());
/// ```
pub fn analyse<'a>(name: &str, text: &str, context: &'a Context) -> Analysis<'a> {
    let mut sources = context.sources.clone();
    let source = sources.add(name, text);
    let (given, sources) = (Source::new(name, text), sources.into());
    let (edited, asked_for, code, inspection) = Default::default();
    Analysis { context, given, edited, asked_for, sources, source, code, inspection }
}

/// The names and files that an analysed text may use. The default has the built-in names, and no files.
pub struct Context {
    pub(super) program: Program,
    pub(super) scope: Scope,
    sources: Sources,
    /// Each `m.key` that a constant has.
    keys: Vec<String>,
    pub(super) files: Option<Box<dyn Files>>,
}

impl Default for Context {
    fn default() -> Self {
        Session::builder().build().context()
    }
}

impl Context {
    /// The files that `use` reads. Without any, each `use` is a problem.
    #[must_use]
    pub fn files(self, files: impl Files + 'static) -> Self {
        Self { files: Some(Box::new(files)), ..self }
    }

    pub(super) fn identity(&self, name: &str) -> String {
        self.files.as_ref().map_or_else(|| name.to_owned(), |files| files.identity(name))
    }
}

impl Session {
    /// The [context](Self::context) that would follow if these texts ran in turn, but for the keys of their constants.
    /// Nothing is run, and a text with a mistake defines nothing.
    pub fn context_after(mut self, texts: &[Source]) -> Context {
        for Source { name, text } in texts {
            let before = self.evaluator.definitions.snapshot();
            if self.lower(name, text).is_err() {
                self.evaluator.definitions.undo(before);
            }
        }
        let Definitions { scope, program, .. } = &mut self.evaluator.definitions;
        scope.last_result(program);
        self.context()
    }

    /// A copy of the names that are defined now, to [`analyse`] the next entry in. It has no files.
    pub fn context(&self) -> Context {
        let Definitions { program, scope, sources, .. } = &self.evaluator.definitions;
        Context {
            program: program.clone(),
            scope: scope.clone(),
            sources: sources.clone(),
            keys: self.keys(),
            files: None,
        }
    }

    /// What can stand after a dot, of the constants, of `_`, and of what the maps among those hold.
    fn keys(&self) -> Vec<String> {
        let (definitions, heap) = (&self.evaluator.definitions, &self.evaluator.heap);
        let is_name = |word: &str| syntax::tokens(word).eq([(0..word.len(), TokenKind::Name)]);
        let constants =
            definitions.scope.names(&definitions.program).into_iter().map(|own| (own.name, own.global));
        let mut keys = vec![];
        for (name, global) in constants.chain(definitions.scope.last_result_so_far()) {
            let mut open =
                VecDeque::from_iter(definitions.constant(global).map(|value| (name.to_string(), value)));
            let mut room = MAX_KEYS;
            while let Some((path, value)) = open.pop_front() {
                keys.extend(self.fields(value).into_iter().map(|field| format!("{path}.{field}")));
                let Value::Map(map) = value else { continue };
                for (key, value) in heap.pairs(map).take(room) {
                    room -= 1;
                    let Value::Text(key) = key else { continue };
                    let Some(key) = Some(heap.string(key)).filter(|key| is_name(key)) else { continue };
                    keys.push(format!("{path}.{key}"));
                    open.push_back((format!("{path}.{key}"), value));
                }
            }
        }
        keys
    }

    fn fields(&self, value: Value) -> Vec<String> {
        let heap = &self.evaluator.heap;
        let fixed = match (value, heap.parts(value)) {
            (Value::Ruleset(ruleset), _) | (_, Some((ruleset, _))) => {
                return parameters(&heap.ruleset(ruleset).game);
            }
            (Value::Report(index), _) => self.desk.reports.borrow()[index].0.profile().fields,
            (Value::Board(_), _) => &["width", "height"],
            _ => &[],
        };
        fixed.iter().map(|&field| field.to_owned()).collect()
    }
}

fn parameters(game: &Game) -> Vec<String> {
    game.rules
        .iter()
        .chain([&game.position])
        .flat_map(|own| &own.parameters)
        .map(|own| own.name.to_string())
        .collect()
}

/// What [`analyse`] finds. All offsets count the bytes of the text as it was given.
///
/// [`Self::tokens`] and [`Self::is_unfinished`] take one pass over the text. The rest is worked out
/// when it is first asked for.
pub struct Analysis<'a> {
    pub(super) context: &'a Context,
    pub(super) given: Source,
    /// Texts that stand in for files, by their identities.
    pub(super) edited: Option<&'a FxHashMap<String, String>>,
    asked_for: RefCell<IndexSet<String>>,
    /// The inspection adds the used files.
    pub(super) sources: RefCell<Sources>,
    pub(super) source: Result<SourceId, Fault>,
    code: OnceCell<Vec<Token>>,
    inspection: OnceCell<Inspection>,
}

/// A word, sign, number, text or comment.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token {
    /// Where it stands.
    pub bytes: Range<usize>,
    /// What it is.
    pub kind: TokenKind,
}

/// One thing that a text names, with its definition and its uses.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Identifier {
    /// In Unicode's composed form, in which names are compared.
    pub name: String,
    /// What it stands for.
    pub kind: NameKind,
    /// The name in its definition. A built-in or unknown name has none.
    pub definition: Option<Location>,
    /// Whether the definition is in this text, and not in a used file or an earlier entry.
    pub is_defined_here: bool,
    /// Each other place in this text where it stands, in order.
    pub uses: Vec<Range<usize>>,
    /// For a top-level definition, how it starts: `game nim(n)`. It is empty otherwise.
    pub head: String,
    /// The `##` lines above its definition.
    pub help: String,
}

impl Analysis<'_> {
    /// Everything but white space, in order.
    pub fn tokens(&self) -> Vec<Token> {
        let (Ok(source), sources) = (&self.source, self.sources.borrow()) else { return vec![] };
        let token = |(bytes, kind)| Token { bytes: sources.given_bytes(source.span(bytes)), kind };
        syntax::tokens(sources.text(*source)).map(token).collect()
    }

    /// Whether the text ends in an open bracket, an operator, a keyword or the head of a definition, so that a
    /// prompt should wait.
    pub fn is_unfinished(&self) -> bool {
        self.source.as_ref().is_ok_and(|&source| syntax::is_incomplete(self.sources.borrow().text(source)))
    }

    /// What would keep the text from running, here and in the files that it uses: at most the first hundred.
    pub fn problems(&self) -> Vec<Problem> {
        let faults = self.inspection().faults.iter().take(MAX_PROBLEMS);
        faults.map(|fault| Problem::new(fault, &self.sources.borrow())).collect()
    }

    /// What the text defines or uses, in the order of first mention. Kinds and choices are no names,
    /// and a field is one only where its game is written before the dot. Those of a statement with a mistake are a best guess.
    pub fn names(&self) -> Vec<Identifier> {
        let (mentions, sources) = (&self.inspection().mentions, self.sources.borrow());
        let mut names = IndexMap::new();
        for mention @ Mention { span, name, referent, .. } in mentions {
            let place = mention.place();
            let identifier = names.entry((name, place)).or_insert_with(|| Identifier {
                name: name.to_string(),
                kind: referent.kind(),
                definition: place.filter(|place| !place.in_prelude()).map(|place| sources.locate(place)),
                is_defined_here: place.is_some_and(|place| place.source == span.source),
                uses: vec![],
                head: String::new(),
                help: String::new(),
            });
            match referent {
                Referent::Global { kind, head, help, .. } if identifier.head.is_empty() => {
                    (identifier.kind, identifier.head, identifier.help) =
                        (*kind, head.to_string(), help.to_string());
                }
                Referent::Itself(kind) => identifier.kind = *kind,
                _ => {}
            }
            identifier.uses.extend((place != Some(*span)).then(|| sources.given_bytes(*span)));
        }
        names.into_values().collect()
    }

    /// The names and keywords that start with `prefix`, in order, for a cursor at the offset `at`.
    /// They include each `file.member`, the parameters and variables of the statement there, and after a dot
    /// the fields of a constant of the context, of `_`, or of a call of a game or a report.
    pub fn completions(&self, prefix: &str, at: usize) -> Vec<String> {
        let (Inspection { mentions, visible, .. }, sources) = (self.inspection(), self.sources.borrow());
        let called = self.fields_of_call(at.saturating_sub(prefix.len()));
        let is_at = |span: Span| {
            let bytes = sources.given_bytes(span);
            (bytes.start..=bytes.end).contains(&at)
        };
        let open = self.statement_at(at).map(|(statement, _)| statement);
        let own = mentions.iter().filter(|mention| match mention.referent {
            Referent::Itself(NameKind::Parameter | NameKind::Variable) => {
                open.is_some() && mention.statement == open
            }
            Referent::Itself(kind) => kind != NameKind::File,
            _ => false,
        });
        // A name that is being defined does not complete itself.
        let own = own.filter(|mention| !is_at(mention.span)).map(|mention| &*mention.name);
        let words = RESERVED.into_iter().chain(BODY_WORDS).chain(Compound::NAMES).chain(Play::NAMES);
        let (all, prefix) =
            (visible.iter().map(|(name, _)| &**name).chain(own).chain(words), composed(prefix));
        let keys =
            self.context.keys.iter().map(String::as_str).filter(|key| key.rfind('.') == prefix.rfind('.'));
        let keys = keys.chain(called.iter().map(String::as_str));
        let mut found: Vec<_> =
            all.chain(keys).filter(|name| name.starts_with(&*prefix)).map(str::to_owned).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The files that the text uses, itself or through others, whether they could be read or not. When one of
    /// them changes, the analysis may too.
    pub fn used_files(&self) -> Vec<String> {
        self.inspection();
        self.asked_for.borrow().iter().cloned().collect()
    }

    /// The path in the `use` through which the text first reaches the file of this name. It is where an editor
    /// shows a problem of that file.
    pub fn use_of(&self, file: &str) -> Option<Range<usize>> {
        let (uses, sources) = (&self.inspection().uses, self.sources.borrow());
        let used = sources.find_after(*self.source.as_ref().ok()?, file)?;
        uses.iter().find(|own| own.last >= used).map(|own| self.bytes(own.path.span))
    }

    pub(super) fn bytes(&self, span: Span) -> Range<usize> {
        self.sources.borrow().given_bytes(span)
    }

    /// The tokens without the comments.
    pub(super) fn code(&self) -> &[Token] {
        self.code
            .get_or_init(|| self.tokens().into_iter().filter(|own| own.kind != TokenKind::Comment).collect())
    }

    /// The spelling of the token with this index in [`Self::code`]. It is empty past either end.
    pub(super) fn word(&self, index: usize) -> &str {
        self.code().get(index).map_or("", |token| &self.given.text[token.bytes.clone()])
    }

    /// The mention that the offset is in, or at the end of.
    pub(super) fn mention_at(&self, at: usize) -> Option<&Mention> {
        let mentions = &self.inspection().mentions;
        let before = &mentions[..mentions.partition_point(|own| self.bytes(own.span).start <= at)];
        before.last().filter(|own| at <= self.bytes(own.span).end)
    }

    /// The top-level statement at the offset, and whether it has a fault. If so, it may be unfinished, and
    /// goes on past its last word.
    pub(super) fn statement_at(&self, at: usize) -> Option<(Span, bool)> {
        let statements = &self.inspection().statements;
        let before = &statements[..statements.partition_point(|own| self.bytes(own.0).start <= at)];
        before.last().copied().filter(|&(span, is_faulty)| is_faulty || at <= self.bytes(span).end)
    }

    /// Each `.field` of what the call that ends at this offset gives.
    fn fields_of_call(&self, end: usize) -> Vec<String> {
        let (Context { program, scope, .. }, sources) = (self.context, self.sources.borrow());
        let Ok(source) = self.source else { return vec![] };
        let (text, mut depth) = (sources.text(source), 0);
        let tokens =
            syntax::tokens(text).filter(|own| sources.given_bytes(source.span(own.0.clone())).end <= end);
        let words: Vec<_> = tokens.map(|own| &text[own.0]).collect();
        let callee = words.into_iter().rev().find(|&word| {
            let was_inside = depth > 0;
            depth += i32::from(word == ")") - i32::from(word == "(");
            !was_inside && word != ")"
        });
        let fields = match callee.and_then(|name| scope.lookup(name, program)) {
            Some(About { meaning: Meaning::Game(id), .. }) => parameters(&program.games[id.0]),
            Some(About { meaning: Meaning::Builtin(builtin), .. })
                if let Class::Report(kind) = builtin.class() =>
            {
                kind.fields().iter().map(|&field| field.to_owned()).collect()
            }
            _ => vec![],
        };
        fields.into_iter().map(|field| format!(".{field}")).collect()
    }

    pub(super) fn inspection(&self) -> &Inspection {
        let Context { program, scope, files, .. } = self.context;
        let loader = |using: &str, path: &str| {
            let name = beside(using, path);
            self.asked_for.borrow_mut().insert(name.clone());
            match (self.edited.and_then(|all| all.get_key_value(&self.context.identity(&name))), files) {
                (Some((identity, text)), _) => {
                    Ok(File { name, identity: identity.clone(), bytes: text.clone().into() })
                }
                (None, Some(files)) => read(&**files, using, path),
                (None, None) => {
                    Err(Fault::new(format!("cannot read {path}: this context was given no files")))
                }
            }
        };
        self.inspection.get_or_init(|| match &self.source {
            Ok(source) => scope.inspect(
                *source,
                &mut program.clone(),
                &mut self.sources.borrow_mut(),
                &mut Limits::none(),
                &loader,
            ),
            Err(fault) => Inspection { faults: vec![fault.clone()], ..Inspection::default() },
        })
    }
}
