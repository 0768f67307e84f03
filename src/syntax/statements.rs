//! A source's statements, from what pest finds in each.

use pest::Parser;

use super::expressions::{Parsed, TreeBuilder};
use super::layout::{self, Chunk};
use super::tokens::{self, Lexeme};
use super::tree::{DefinitionNode, Expr, Parameter, Parameters, Statement, StatementKind, Tree, Word};
use super::{KalmarGrammar, MAX_PARAMETERS, MAX_TOKENS, Rule, commas, mistakes};
use crate::diagnostic::{Fault, Result, SourceId, check_decoded, composed};
use crate::limits::{Limits, with_stack};
use crate::theory::Player;

/// Nobody reads more faults than this, and finding an offer for each takes time.
const MAX_FAULTS: usize = 100;
/// The memory that a token takes while its statement is parsed, and the work that it is.
const BYTES_PER_TOKEN: usize = 160;
const WORK_PER_TOKEN: u64 = 16;

/// Reads all that can be read of a source, and says what is wrong with the rest.
pub fn parse(text: &str, source: SourceId) -> Tree {
    let only = |fault| Tree { faults: vec![fault], ..Tree::default() };
    parse_within(text, source, &mut Limits::none()).unwrap_or_else(only)
}

/// Reads a source that is one expression. If it is other statements, the fault is `not_one`.
pub fn parse_expression(text: &str, source: SourceId, not_one: Fault) -> Result<Expr, Vec<Fault>> {
    let mut tree = parse(text, source);
    match tree.statements.pop().map(|statement| statement.kind) {
        _ if !tree.faults.is_empty() => Err(tree.faults),
        Some(StatementKind::Show(expr)) if tree.statements.is_empty() => Ok(expr),
        _ => Err(vec![not_one.at(source.span(0..text.len())).label("not one")]),
    }
}

/// Parses a source, unless a limit is reached first.
pub fn parse_within(text: &str, source: SourceId, limits: &mut Limits) -> Result<Tree> {
    with_stack(|| {
        let mut tokens = vec![];
        for token in tokens::code(text).take(MAX_TOKENS + 1) {
            limits.tick(1).map_err(|fault| fault.at(source.span(token.bytes())))?;
            if let Err(fault) = check_decoded(token.text, source.span(token.bytes())) {
                return Ok(Tree { faults: vec![fault], ..Tree::default() });
            }
            tokens.push(token);
        }
        if let Some(extra) = tokens.get(MAX_TOKENS) {
            let fault =
                Fault::new(format!("this source is too long: the limit is {MAX_TOKENS} words and signs"));
            let fault = fault
                .at(source.span(extra.bytes()))
                .label("one too many")
                .hint("split it into several files");
            return Ok(Tree { faults: vec![fault], ..Tree::default() });
        }
        let mut reader = StatementReader { text, source, limits, tree: Tree::default() };
        reader.tree.statements = reader.block(layout::cut(&tokens, text, source))?;
        Ok(reader.tree)
    })
}

struct StatementReader<'a> {
    text: &'a str,
    source: SourceId,
    limits: &'a mut Limits,
    tree: Tree,
}

impl StatementReader<'_> {
    fn block(&mut self, chunks: Vec<Chunk>) -> Result<Vec<Statement>> {
        let mut statements: Vec<Statement> = vec![];
        let mut broken = None;
        for mut chunk in chunks {
            let span = self.source.span(chunk.tokens[0].start()..chunk.end);
            if self.tree.faults.len() >= MAX_FAULTS || broken.is_some_and(|first| belongs_to(&chunk, first)) {
                self.excuse(&chunk);
                continue;
            }
            let body = self.block(std::mem::take(&mut chunk.body))?;
            let (count, first) = (chunk.tokens.len() as u64, self.source.span(chunk.tokens[0].bytes()));
            let room = self.limits.reserve(count, BYTES_PER_TOKEN, "reading this statement");
            room.map_err(|fault| fault.at(first))?;
            let kind = self.statement(&chunk, body);
            self.limits.tick(WORK_PER_TOKEN * count).map_err(|fault| fault.at(first))?;
            let kind = kind.unwrap_or_else(|fault| {
                self.tree.faults.push(fault);
                self.excuse(&chunk);
                StatementKind::Broken
            });
            broken = matches!(kind, StatementKind::Broken).then_some(chunk.tokens[0]);
            statements.push(Statement { kind, span });
        }
        Ok(statements)
    }

    fn statement(&mut self, chunk: &Chunk, body: Vec<Statement>) -> Result<StatementKind> {
        if let Some(fault) = &chunk.fault {
            return Err(fault.clone());
        }
        commas::check_thousands(chunk.tokens, self.source)?;
        let offset = chunk.tokens[0].start();
        let text = &self.text[offset..chunk.tokens[chunk.tokens.len() - 1].end()];
        let (known, span) = (self.tree.faults.len(), self.source.span(offset..offset + text.len()));
        let mut pairs = KalmarGrammar::parse(chunk.rule(), text).map_err(|error| {
            self.tree.unread.push((known..known + 1, span));
            mistakes::explain(&error, chunk, self.text, self.source)
        })?;
        let mut builder = TreeBuilder::new(self.text, self.source, offset);
        let kind = builder.statement(pairs.next().expect("the grammar gives a statement"), body)?;
        self.tree.unread.extend(builder.faults.first().map(|_| (known..known + builder.faults.len(), span)));
        self.tree.faults.append(&mut builder.faults);
        Ok(kind)
    }

    fn excuse(&mut self, chunk: &Chunk) {
        let names = chunk.tokens.iter().filter(|token| token.is_name());
        self.tree.excused.extend(names.map(|token| composed(token.text).into()));
    }
}

/// Whether the chunk is more of the statement that starts with `first` and could not be read, such as
/// the rest of another language's block. Its faults would only repeat that one.
fn belongs_to(chunk: &Chunk, first: Lexeme) -> bool {
    let token = chunk.tokens[0];
    token.starts_line && token.indent > first.indent
        || matches!(token.text, "end" | "fi" | "od" | "done" | "|")
}

impl TreeBuilder<'_> {
    fn statement(&mut self, pair: Parsed, body: Vec<Statement>) -> Result<StatementKind> {
        let rule = pair.as_rule();
        if rule == Rule::expression {
            return Ok(StatementKind::Show(self.expression(pair)?));
        }
        let player = Player::BOTH.into_iter().find(|player| pair.as_str().starts_with(player.name()));
        let mut parts = pair.into_inner().skip(1);
        let first = parts.next().expect("something follows the keyword");
        Ok(match rule {
            Rule::game => StatementKind::Game(self.definition(first, parts, body, false)?),
            Rule::function => StatementKind::Function(self.definition(first, parts, body, true)?),
            Rule::constant => StatementKind::Let(self.pattern(first), self.last_expression(parts)?),
            Rule::import => StatementKind::Use {
                path: self.text(&first),
                name: parts.last().map(|name| self.word(&name)),
            },
            Rule::show_rule => StatementKind::Picture(self.expression(first)?),
            _ => {
                let expr = self.expression(first)?;
                let clauses = self.clauses(parts, &expr)?;
                match rule {
                    Rule::check => StatementKind::Check(expr, clauses),
                    Rule::same_rule => StatementKind::Same(expr, clauses),
                    _ => StatementKind::Move(player, expr, clauses),
                }
            }
        })
    }

    fn definition<'i>(
        &mut self,
        name: Parsed,
        parts: impl Iterator<Item = Parsed<'i>>,
        mut body: Vec<Statement>,
        is_function: bool,
    ) -> Result<Box<DefinitionNode>> {
        let (mut lists, mut tests) = (vec![], vec![]);
        for part in parts {
            match part.as_rule() {
                Rule::parameters => lists.push(self.parameters(part)?),
                Rule::expression if is_function => {
                    let result = self.expression(part)?;
                    body.push(Statement { span: result.span, kind: StatementKind::Show(result) });
                }
                Rule::expression => tests.push(self.expression(part)?),
                _ => {}
            }
        }
        let parameters = lists.pop().expect("a definition has parameters");
        let definition =
            DefinitionNode { name: self.word(&name), rules: lists.pop(), parameters, tests, body };
        self.check_bounds(&definition)?;
        Ok(definition.into())
    }

    fn parameters(&mut self, pair: Parsed) -> Result<Parameters> {
        let mut parameters = Parameters { list: vec![], semicolon: None, span: self.span(&pair) };
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::parameter => parameters.list.push(self.parameter(part)?),
                Rule::semicolon => parameters.semicolon = Some(parameters.list.len()),
                _ => {}
            }
        }
        if let Some(extra) = parameters.list.get(MAX_PARAMETERS) {
            let fault = Fault::new(format!("there are too many parameters: the limit is {MAX_PARAMETERS}"));
            return Err(fault.at(extra.name.span).label("one too many").hint("pass them as one list"));
        }
        Ok(parameters)
    }

    fn parameter(&mut self, pair: Parsed) -> Result<Parameter> {
        let mut parts = pair.into_inner();
        let name = self.word(&parts.next().expect("a parameter has a name"));
        let mut parameter = Parameter { name, marks: vec![], is_bound: false, default: None };
        for part in parts {
            match part.as_rule() {
                Rule::at_most => parameter.is_bound = true,
                Rule::kind => parameter.marks = part.into_inner().map(|mark| self.mark(mark)).collect(),
                Rule::expression => parameter.default = Some(self.expression(part)?),
                _ => {}
            }
        }
        Ok(parameter)
    }

    /// A kind such as `list(nat)`, or a choice such as `s/m`, without any spaces.
    fn mark(&self, pair: Parsed) -> Word {
        let names: Vec<_> = pair.clone().into_inner().collect();
        let Some(last) = names.last() else { return self.word(&pair) };
        if let (Rule::collection, [outer, inner]) = (pair.as_rule(), &names[..]) {
            return Word {
                text: format!("{}({})", outer.as_str(), inner.as_str()).into(),
                span: self.span(&pair),
            };
        }
        let text = names.iter().map(Parsed::as_str).collect::<Vec<_>>().join("/");
        Word { text: composed(&text).into(), span: self.span(&pair).to(self.span(last)) }
    }
}

/// The `##` lines right above the statement that starts at `start`.
pub fn help_above(text: &str, start: usize) -> String {
    let before = text[..start].trim_end_matches(|c: char| c != '\n' && c.is_whitespace());
    let above = before.strip_suffix('\n').unwrap_or_default().rsplit('\n').map(str::trim);
    let comments = above.take_while(|line| line.starts_with('#')).filter_map(|line| line.strip_prefix("##"));
    let mut lines: Vec<_> = comments.map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
    lines.reverse();
    lines.join("\n")
}
