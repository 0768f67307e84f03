//! Operands, brackets, patterns and clauses, from pest's pairs.

use super::tree::{Argument, Bracket, Clause, ClauseKind, Expr, ExprKind, Pattern, Word, depth_under};
use super::{MAX_DEPTH, Rule, excerpt, tokens};
use crate::diagnostic::{Fault, Result, SourceId, Span, composed};

pub(super) type Parsed<'i> = pest::iterators::Pair<'i, Rule>;

/// Builds the tree of one statement. Only a tree that is too deep stops it; other faults pile up.
pub(super) struct TreeBuilder<'a> {
    text: &'a str,
    source: SourceId,
    /// Where the statement starts, since pest counts from there.
    offset: usize,
    pub faults: Vec<Fault>,
    pub within: Within,
    /// How many operands wait for the one being built.
    pub waiting: usize,
}

/// What the innermost bracket holds, which gives a `|` its meaning.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Within {
    #[default]
    Other,
    Set,
    Form,
}

impl<'a> TreeBuilder<'a> {
    pub fn new(text: &'a str, source: SourceId, offset: usize) -> Self {
        Self { text, source, offset, faults: vec![], within: Within::Other, waiting: 0 }
    }

    pub fn primary(&mut self, pair: Parsed) -> Result<Expr> {
        let span = self.span(&pair);
        let kind = match (pair.as_rule(), pair.as_str()) {
            (Rule::number, digits) => ExprKind::Number(digits.replace('_', "").into()),
            (Rule::name, name) => ExprKind::Name(composed(name).into()),
            (Rule::text, _) => ExprKind::Text(self.text(&pair).text),
            (Rule::round, _) => self.items(Bracket::Round, pair)?,
            (Rule::square, _) => self.items(Bracket::Square, pair)?,
            (Rule::curly, _) if is_form(&pair) => self.form(pair)?,
            (Rule::nimber, "*") => ExprKind::Nimber("1".into()),
            (Rule::nimber, nimber) => ExprKind::Nimber(nimber.replace(['*', '_'], "").into()),
            (_, "↑") => ExprKind::Up,
            (_, "↓") => ExprKind::Down,
            (Rule::curly, _) => self.items(Bracket::Curly, pair)?,
            (_, "true") => ExprKind::Bool(true),
            (_, "false") => ExprKind::Bool(false),
            (_, "self") => ExprKind::Ruleset,
            _ => ExprKind::Inf,
        };
        self.node(kind, span)
    }

    /// A call, an index or a field of `of`.
    pub fn postfix(&mut self, of: Expr, pair: Parsed) -> Result<Expr> {
        let span = of.span.to(self.span(&pair));
        let outer = std::mem::take(&mut self.within);
        let kind = match pair.as_rule() {
            Rule::call => self.call(of, pair)?,
            Rule::index => self.index(of, pair)?,
            _ => {
                ExprKind::Field(of.into(), self.word(&pair.into_inner().next().expect("a field has a name")))
            }
        };
        self.within = outer;
        self.node(kind, span)
    }

    fn items(&mut self, bracket: Bracket, pair: Parsed) -> Result<ExprKind> {
        let is_map = pair.clone().into_inner().take(2).any(|part| part.as_rule() == Rule::colon);
        let within = if bracket == Bracket::Curly && !is_map { Within::Set } else { Within::Other };
        let outer = std::mem::replace(&mut self.within, within);
        let (mut items, mut clauses, mut has_comma) = (vec![], vec![], false);
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::expression => items.push(self.expression(part)?),
                Rule::comma => has_comma = true,
                _ => clauses.extend(self.clause(part)?),
            }
        }
        self.within = outer;
        let is_group = bracket == Bracket::Round && items.len() == 1 && clauses.is_empty() && !has_comma;
        Ok(if is_group {
            ExprKind::Group(items.remove(0).into())
        } else if is_map {
            ExprKind::Map(items, clauses)
        } else {
            ExprKind::Items(bracket, items, clauses)
        })
    }

    fn call(&mut self, callee: Expr, pair: Parsed) -> Result<ExprKind> {
        let (mut arguments, mut clauses) = (vec![], vec![]);
        for part in pair.into_inner() {
            if part.as_rule() == Rule::argument {
                let parts = part.into_inner();
                let name =
                    parts.peek().filter(|first| first.as_rule() == Rule::name).map(|name| self.word(&name));
                arguments.push(Argument { name, value: self.last_expression(parts)? });
            } else {
                clauses.extend(self.clause(part)?);
            }
        }
        Ok(ExprKind::Call { callee: callee.into(), arguments, clauses })
    }

    fn index(&mut self, of: Expr, pair: Parsed) -> Result<ExprKind> {
        let (of, span) = (Box::new(of), self.span(&pair));
        let (mut from, mut to, mut dots, mut dots_span) = (None, None, None, span);
        for part in pair.into_inner().filter(|part| part.as_rule() != Rule::comma) {
            match (part.as_rule(), dots) {
                (Rule::dots, _) => (dots, dots_span) = (Some(part.as_str()), self.span(&part)),
                (_, None) if let Some(x) = from.take() => {
                    let (x, y): (Box<Expr>, _) = (x, self.expression(part)?);
                    let span = x.span.to(y.span);
                    let cell = self.node(ExprKind::Items(Bracket::Round, vec![*x, y], vec![]), span)?;
                    return Ok(ExprKind::Index(of, cell.into()));
                }
                (_, None) => from = Some(Box::new(self.expression(part)?)),
                (_, Some(_)) => to = Some(Box::new(self.expression(part)?)),
            }
        }
        let index = match (dots, from) {
            (None, Some(index)) => index,
            (dots, from) => {
                if dots == Some("..<") && to.is_none() {
                    let offer = excerpt(self.snippet(of.span.to(span))).replace("..<]", "..]");
                    let fault = Fault::new("`..<` needs an end").at(span).label("this slice has none");
                    let fault = fault.hint(format!("for all the rest, write `{offer}`"));
                    self.faults.push(fault.fix(dots_span, Some("..")));
                }
                return Ok(ExprKind::Slice { of, from, inclusive: dots == Some("..") && to.is_some(), to });
            }
        };
        if let ExprKind::Range { step: Some(_), .. } = index.kind {
            let hint = format!("write `[{}[i] for i in {}]`", self.quote(of.span), self.quote(index.span));
            let list = self.snippet(of.span);
            let new = tokens::code(list)
                .all(|token| token.text != "i")
                .then(|| format!("[{list}[i] for i in {}]", self.snippet(index.span)));
            let fault = Fault::new("a slice has no step").at(index.span).label("has a step");
            self.faults.push(fault.hint(hint).fix(of.span.to(span), new));
        }
        Ok(match index.kind {
            ExprKind::Range { from, to, inclusive, .. } => {
                ExprKind::Slice { of, from: Some(from), to: Some(to), inclusive }
            }
            _ => ExprKind::Index(of, index),
        })
    }

    /// The clauses among `parts`, which follow `item`.
    pub fn clauses<'i>(
        &mut self,
        parts: impl Iterator<Item = Parsed<'i>>,
        item: &Expr,
    ) -> Result<Vec<Clause>> {
        let clauses: Vec<_> =
            parts.filter_map(|part| self.clause(part).transpose()).collect::<Result<_>>()?;
        if depth_under(&clauses, item.depth) > MAX_DEPTH { Err(too_long(item.span)) } else { Ok(clauses) }
    }

    fn clause(&mut self, pair: Parsed) -> Result<Option<Clause>> {
        let (rule, start) = (pair.as_rule(), self.span(&pair));
        let mut parts = pair.into_inner();
        let kind = match (rule, parts.next()) {
            (Rule::each, Some(pattern)) => ClauseKind::For(self.pattern(pattern)),
            (Rule::given, Some(pattern)) => ClauseKind::With(self.pattern(pattern)),
            (Rule::filter, _) => ClauseKind::If,
            _ => return Ok(None),
        };
        let expr = self.last_expression(parts)?;
        Ok(Some(Clause { kind, span: start.to(expr.span), expr }))
    }

    pub fn pattern(&self, pair: Parsed) -> Pattern {
        if pair.as_rule() == Rule::name {
            return Pattern::Name(self.word(&pair));
        }
        let (span, parts) = (self.span(&pair), pair.into_inner());
        let is_group = parts.len() == 2;
        let parts = parts.filter(|part| matches!(part.as_rule(), Rule::name | Rule::patterns));
        let mut items: Vec<_> = parts.map(|part| self.pattern(part)).collect();
        if is_group { items.remove(0) } else { Pattern::List(items, span) }
    }

    pub fn last_expression<'i>(&mut self, parts: impl Iterator<Item = Parsed<'i>>) -> Result<Expr> {
        self.expression(parts.last().expect("the grammar ends this with an expression"))
    }

    pub fn node(&self, kind: ExprKind, span: Span) -> Result<Expr> {
        let expr = Expr::new(kind, span);
        if expr.depth > MAX_DEPTH { Err(too_long(span)) } else { Ok(expr) }
    }

    pub fn word(&self, pair: &Parsed) -> Word {
        Word { text: composed(pair.as_str()).into(), span: self.span(pair) }
    }

    /// A text without its quotes.
    pub fn text(&self, pair: &Parsed) -> Word {
        let mut letters = pair.as_str().chars();
        letters.next();
        letters.next_back();
        Word { text: letters.as_str().into(), span: self.span(pair) }
    }

    pub fn span(&self, pair: &Parsed) -> Span {
        let span = pair.as_span();
        self.source.span(self.offset + span.start()..self.offset + span.end())
    }

    pub fn snippet(&self, span: Span) -> &'a str {
        &self.text[span.bytes()]
    }

    pub fn quote(&self, span: Span) -> String {
        excerpt(self.snippet(span))
    }
}

/// Whether these braces hold a form. In a map, or before clauses, a `|` between two operands is a union.
fn is_form(braces: &Parsed) -> bool {
    let parts = || braces.clone().into_inner();
    let is_item = |part: Parsed| matches!(part.as_rule(), Rule::expression | Rule::comma);
    let has_bar = |part: Parsed| part.into_inner().any(|sign| sign.as_str() == "|");
    parts().any(|part| part.as_rule() == Rule::bar) || parts().all(is_item) && parts().any(has_bar)
}

pub(super) fn too_long(span: Span) -> Fault {
    let message = format!("this expression is too long: the limit is a chain of {MAX_DEPTH} operations");
    let fault = Fault::new(message).at(Span { end: span.start, ..span }).label("starts here");
    fault.hint("put the terms in a list, as in `sum([a, b, c])`, or give parts of it names with `let`")
}
