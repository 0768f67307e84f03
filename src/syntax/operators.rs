//! Precedence, and the mixtures of operators that are refused as ambiguous.

use pest::iterators::Pairs;

use super::expressions::{Builder, Pair, too_long};
use super::tree::{Expr, ExprKind, Operator};
use super::{MAX_DEPTH, Rule};
use crate::diagnostic::{Fault, Result, Span};

/// From loosest to tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Loosest,
    Or,
    And,
    Not,
    Compare,
    As,
    Select,
    Conjoin,
    Range,
    BitOr,
    Xor,
    BitAnd,
    Shift,
    Add,
    Multiply,
    Negate,
    Power,
}

fn infix(pair: &Pair) -> (Operator, Level) {
    use Operator::*;
    match pair.as_str() {
        "or" => (Or, Level::Or),
        "and" => (And, Level::And),
        "==" => (Equal, Level::Compare),
        "!=" | "≠" => (NotEqual, Level::Compare),
        "<" => (Less, Level::Compare),
        "<=" | "≤" => (AtMost, Level::Compare),
        ">" => (Greater, Level::Compare),
        ">=" | "≥" => (AtLeast, Level::Compare),
        "in" | "∈" => (In, Level::Compare),
        "as" => (As, Level::As),
        "v" | "∨" => (Select, Level::Select),
        "^" | "∧" => (Conjoin, Level::Conjoin),
        ".." => (Through, Level::Range),
        "..<" => (Until, Level::Range),
        "by" => (By, Level::Range),
        "|" => (BitOr, Level::BitOr),
        "xor" | "⊕" => (Xor, Level::Xor),
        "&" => (BitAnd, Level::BitAnd),
        "<<" => (ShiftLeft, Level::Shift),
        ">>" => (ShiftRight, Level::Shift),
        "+" => (Add, Level::Add),
        "++" => (Join, Level::Add),
        "-" | "−" => (Subtract, Level::Add),
        "⊞" => (KsSum, Level::Add),
        "*" | "×" => (Multiply, Level::Multiply),
        "/" => (Divide, Level::Multiply),
        "//" => (FloorDivide, Level::Multiply),
        "%" => (Remainder, Level::Multiply),
        "**" => (Power, Level::Power),
        _ => (NotIn, Level::Compare),
    }
}

impl Builder<'_> {
    pub fn expression(&mut self, pair: Pair) -> Result<Expr> {
        self.tighter_than(Level::Loosest, &mut pair.into_inner())
    }

    /// An operand and all that operators tighter than `floor` join to it.
    fn tighter_than(&mut self, floor: Level, parts: &mut Pairs<Rule>) -> Result<Expr> {
        let mut left = self.operand(parts)?;
        while let Some((operator, level, place)) = self.next_operator(parts, |level| level > floor) {
            // `**` groups to the right.
            let right = *self.awaited(level.min(Level::Negate), parts, left.span)?;
            left = match level {
                Level::Compare => self.chain(left, vec![(operator, right)], parts)?,
                Level::Range => self.range(left, operator, right)?,
                _ => self.binary(left, operator, place, right)?,
            };
        }
        Ok(left)
    }

    fn next_operator(
        &self,
        parts: &mut Pairs<Rule>,
        wanted: impl Fn(Level) -> bool,
    ) -> Option<(Operator, Level, Span)> {
        let (operator, level) = infix(&parts.peek()?);
        wanted(level).then(|| parts.next()).flatten().map(|pair| (operator, level, self.span(&pair)))
    }

    fn operand(&mut self, parts: &mut Pairs<Rule>) -> Result<Expr> {
        let first = parts.next().expect("an operand follows each operator");
        let start = self.span(&first);
        let (end, kind) = match first.as_rule() {
            Rule::minus => {
                let of = self.awaited(Level::Negate, parts, start)?;
                (of.span, ExprKind::Negate(of))
            }
            Rule::NOT => {
                let of = self.awaited(Level::Not, parts, start)?;
                (of.span, ExprKind::Not(of))
            }
            Rule::conditional => {
                let mut inner = first.into_inner();
                let test = self.last_expression(inner.by_ref().take(2))?.into();
                let then = self.last_expression(inner.take(2))?.into();
                let otherwise = self.awaited(Level::Loosest, parts, start)?;
                (otherwise.span, ExprKind::If { test, then, otherwise })
            }
            _ => return self.with_postfixes(first, parts),
        };
        self.node(kind, start.to(end))
    }

    /// The operand on the right of an operator. A long chain is refused on the way down.
    fn awaited(&mut self, floor: Level, parts: &mut Pairs<Rule>, by: Span) -> Result<Box<Expr>> {
        self.waiting += 1;
        if self.waiting > MAX_DEPTH {
            return Err(too_long(by));
        }
        let operand = self.tighter_than(floor, parts)?;
        self.waiting -= 1;
        Ok(operand.into())
    }

    fn with_postfixes(&mut self, primary: Pair, parts: &mut Pairs<Rule>) -> Result<Expr> {
        let mut expr = self.primary(primary)?;
        let is_postfix = |part: &Pair| matches!(part.as_rule(), Rule::call | Rule::index | Rule::field);
        while let Some(part) = parts.peek().filter(is_postfix) {
            parts.next();
            expr = self.postfix(expr, part)?;
        }
        Ok(expr)
    }

    fn binary(&mut self, left: Expr, operator: Operator, place: Span, right: Expr) -> Result<Expr> {
        let span = left.span.to(right.span);
        let fault = match operator {
            Operator::As => self.bare_as(&left, place, &right),
            Operator::BitOr if self.in_set => Some(self.bar_in_set(span, place)),
            Operator::Add | Operator::Subtract | Operator::KsSum => {
                self.mixed_sum(&left, operator, place, &right)
            }
            _ => None,
        };
        self.faults.extend(fault);
        self.node(ExprKind::Binary(operator, left.into(), right.into()), span)
    }

    fn range(&mut self, left: Expr, operator: Operator, right: Expr) -> Result<Expr> {
        let span = left.span.to(right.span);
        let kind = match (operator, left.kind) {
            (Operator::By, ExprKind::Range { from, to, inclusive, step: None }) => {
                ExprKind::Range { from, to, inclusive, step: Some(right.into()) }
            }
            (_, kind) => {
                if operator == Operator::By || matches!(kind, ExprKind::Range { .. }) {
                    let fault = Fault::new("a range has two ends, and then at most one step").at(span);
                    self.faults.push(
                        fault.label("not a range").hint("write `first..last` or `first..last by step`"),
                    );
                }
                let (from, inclusive) = (Expr { kind, ..left }.into(), operator == Operator::Through);
                ExprKind::Range { from, to: right.into(), inclusive, step: None }
            }
        };
        self.node(kind, span)
    }

    fn chain(
        &mut self,
        first: Expr,
        mut rest: Vec<(Operator, Expr)>,
        parts: &mut Pairs<Rule>,
    ) -> Result<Expr> {
        while let Some((operator, ..)) = self.next_operator(parts, |level| level == Level::Compare) {
            rest.push((operator, *self.awaited(Level::Compare, parts, first.span)?));
        }
        let span = first.span.to(rest[rest.len() - 1].1.span);
        let fault = rest.windows(2).find_map(|pair| self.bad_link(&pair[0], pair[1].0, span));
        self.faults.extend(fault);
        self.node(ExprKind::Compare(first.into(), rest), span)
    }

    /// What is wrong with an operand that two comparisons share.
    fn bad_link(&self, (before, middle): &(Operator, Expr), after: Operator, chain: Span) -> Option<Fault> {
        use Operator::*;
        if let ExprKind::Binary(operator @ (BitOr | BitAnd), a, b) = &middle.kind {
            let (sign, word) = if *operator == BitOr { ("|", "or") } else { ("&", "and") };
            let (head, tail) = (self.quote(chain.to(a.span)), self.quote(b.span.to(chain)));
            let hint = format!("write `{head} {word} {tail}`; for the bits, `({})`", self.quote(middle.span));
            let fault = Fault::new(format!("`{sign}` joins bits or sets; tests are joined with `{word}`"));
            return Some(fault.at(middle.span).label("this would be computed first").hint(hint));
        }
        let message = match (before, after) {
            (Less | AtMost, Less | AtMost) | (Greater | AtLeast, Greater | AtLeast) | (Equal, Equal) => {
                return None;
            }
            (Less | AtMost | Greater | AtLeast, Less | AtMost | Greater | AtLeast) => {
                "comparisons chain in one direction only"
            }
            _ => "these comparisons do not chain",
        };
        let (head, tail) = (self.quote(chain.to(middle.span)), self.quote(middle.span.to(chain)));
        let rest = self.quote(Span { start: middle.span.end, ..chain });
        let hint = format!("write `{head} and {tail}`, or with brackets `({head}) {rest}`");
        Some(Fault::new(message).at(middle.span).label("stands in two comparisons").hint(hint))
    }

    fn bare_as(&self, game: &Expr, place: Span, compound: &Expr) -> Option<Fault> {
        let (mut last, mut name) = (game, compound);
        while let ExprKind::Binary(operator, _, right) = &last.kind
            && *operator != Operator::As
        {
            last = right;
        }
        while let ExprKind::Binary(_, left, _) = &name.kind {
            name = left;
        }
        let head = self.quote(Span { end: last.span.start, ..game.span });
        let tail = self.quote(Span { start: name.span.end, ..compound.span });
        if head.is_empty() && tail.is_empty() {
            return None;
        }
        let (last, name) = (self.quote(last.span), self.quote(name.span));
        let part = format!("{head} ({last} as {name}) {tail}");
        let whole = format!("{head} {last} {tail}");
        let hint = format!("write `{}` or `({}) as {name}`", part.trim(), whole.trim());
        let fault = Fault::new("`as` needs brackets beside a tighter operator").at(place);
        Some(fault.label("of one component, or of the whole?").hint(hint))
    }

    fn mixed_sum(&self, left: &Expr, operator: Operator, place: Span, right: &Expr) -> Option<Fault> {
        use Operator::*;
        let ExprKind::Binary(before @ (Add | Subtract | KsSum), _, middle) = &left.kind else { return None };
        ((*before == KsSum) != (operator == KsSum)).then(|| {
            let head = self.quote(Span { end: middle.span.start, ..left.span });
            let (first, second) = (self.quote(left.span), self.quote(middle.span.to(right.span)));
            let hint =
                format!("write `({first}) {}` or `{head} ({second})`", self.quote(place.to(right.span)));
            Fault::new("`⊞` needs brackets beside `+` or `-`")
                .at(place)
                .label("which comes first?")
                .hint(hint)
        })
    }

    fn bar_in_set(&self, union: Span, place: Span) -> Fault {
        let fault = Fault::new("a `|` directly inside a set's braces is ambiguous").at(place);
        fault.label("kept for partizan games").hint(format!(
            "for bits or a union, add brackets: `({})`; to build a set, use `for`: `{{x for x in xs if test}}`",
            self.quote(union)
        ))
    }
}
