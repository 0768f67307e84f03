//! Precedence, and the mixtures of operators that are refused as ambiguous.

use pest::iterators::Pairs;

use super::expressions::{Parsed, TreeBuilder, Within, too_long};
use super::tree::{Binary, Comparison, Expr, ExprKind, Operator};
use super::{MAX_DEPTH, Rule};
use crate::diagnostic::{Fault, Result, Span};

/// From loosest to tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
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

fn infix(pair: &Parsed) -> (Operator, Precedence) {
    use {Binary::*, Comparison::*, Operator::*};
    match pair.as_str() {
        "or" => (Or, Precedence::Or),
        "and" => (And, Precedence::And),
        "==" => (Compare(Equal), Precedence::Compare),
        "!=" | "≠" => (Compare(NotEqual), Precedence::Compare),
        "<" => (Compare(Less), Precedence::Compare),
        "<=" | "≤" => (Compare(AtMost), Precedence::Compare),
        ">" => (Compare(Greater), Precedence::Compare),
        ">=" | "≥" => (Compare(AtLeast), Precedence::Compare),
        "in" | "∈" => (Compare(In), Precedence::Compare),
        "as" => (As, Precedence::As),
        "v" | "∨" => (Strict(Select), Precedence::Select),
        "^" | "∧" => (Strict(Conjoin), Precedence::Conjoin),
        ".." => (Through, Precedence::Range),
        "..<" => (Until, Precedence::Range),
        "by" => (By, Precedence::Range),
        "|" => (Strict(BitOr), Precedence::BitOr),
        "xor" | "⊕" => (Strict(Xor), Precedence::Xor),
        "&" => (Strict(BitAnd), Precedence::BitAnd),
        "<<" => (Strict(ShiftLeft), Precedence::Shift),
        ">>" => (Strict(ShiftRight), Precedence::Shift),
        "+" => (Strict(Add), Precedence::Add),
        "++" => (Strict(Join), Precedence::Add),
        "-" | "−" => (Strict(Subtract), Precedence::Add),
        "⊞" => (Strict(KsSum), Precedence::Add),
        "*" | "×" => (Strict(Multiply), Precedence::Multiply),
        "/" => (Strict(Divide), Precedence::Multiply),
        "//" => (Strict(FloorDivide), Precedence::Multiply),
        "%" => (Strict(Remainder), Precedence::Multiply),
        "**" => (Strict(Power), Precedence::Power),
        _ => (Compare(NotIn), Precedence::Compare),
    }
}

impl TreeBuilder<'_> {
    pub fn expression(&mut self, pair: Parsed) -> Result<Expr> {
        self.up_to_bar(&mut pair.into_inner())
    }

    /// All of the parts, or in a form those before the next `|`.
    pub fn up_to_bar(&mut self, parts: &mut Pairs<Rule>) -> Result<Expr> {
        self.tighter_than(Precedence::Loosest, parts)
    }

    /// An operand and all that operators tighter than `floor` join to it.
    fn tighter_than(&mut self, floor: Precedence, parts: &mut Pairs<Rule>) -> Result<Expr> {
        let mut left = self.operand(parts)?;
        while let Some((operator, level, place)) = self.next_operator(parts, |level| level > floor) {
            // `**` groups to the right.
            let right = *self.awaited(level.min(Precedence::Negate), parts, left.span)?;
            left = match operator {
                Operator::Compare(comparison) => self.chain(left, vec![(comparison, right)], parts)?,
                Operator::Through | Operator::Until | Operator::By => self.range(left, operator, right)?,
                _ => self.binary(left, operator, place, right)?,
            };
        }
        Ok(left)
    }

    fn next_operator(
        &self,
        parts: &mut Pairs<Rule>,
        wanted: impl Fn(Precedence) -> bool,
    ) -> Option<(Operator, Precedence, Span)> {
        let (operator, level) =
            infix(&parts.peek().filter(|sign| self.within != Within::Form || sign.as_str() != "|")?);
        wanted(level).then(|| parts.next()).flatten().map(|pair| (operator, level, self.span(&pair)))
    }

    fn operand(&mut self, parts: &mut Pairs<Rule>) -> Result<Expr> {
        let first = parts.next().expect("an operand follows each operator");
        let start = self.span(&first);
        let (end, kind) = match first.as_rule() {
            Rule::minus => {
                let of = self.awaited(Precedence::Negate, parts, start)?;
                (of.span, ExprKind::Negate(of))
            }
            Rule::plus_minus => {
                let of = self.awaited(Precedence::Add, parts, start)?;
                (of.span, ExprKind::Switch(of))
            }
            Rule::NOT => {
                let of = self.awaited(Precedence::Not, parts, start)?;
                (of.span, ExprKind::Not(of))
            }
            Rule::conditional => {
                let (mut inner, outer) = (first.into_inner(), self.within);
                // No form is cut in two before the `else`.
                self.within = if outer == Within::Form { Within::Set } else { outer };
                let test = self.last_expression(inner.by_ref().take(2))?.into();
                let then = self.last_expression(inner.take(2))?.into();
                self.within = outer;
                let otherwise = self.awaited(Precedence::Loosest, parts, start)?;
                (otherwise.span, ExprKind::If { test, then, otherwise })
            }
            _ => return self.with_postfixes(first, parts),
        };
        self.node(kind, start.to(end))
    }

    /// The operand on the right of an operator. A long chain is refused on the way down.
    fn awaited(&mut self, floor: Precedence, parts: &mut Pairs<Rule>, by: Span) -> Result<Box<Expr>> {
        self.waiting += 1;
        if self.waiting > MAX_DEPTH {
            return Err(too_long(by));
        }
        let operand = self.tighter_than(floor, parts)?;
        self.waiting -= 1;
        Ok(operand.into())
    }

    fn with_postfixes(&mut self, primary: Parsed, parts: &mut Pairs<Rule>) -> Result<Expr> {
        let mut expr = self.primary(primary)?;
        let is_postfix = |part: &Parsed| matches!(part.as_rule(), Rule::call | Rule::index | Rule::field);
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
            Operator::Strict(Binary::BitOr) if self.within == Within::Set => {
                Some(self.bar_in_set(span, place))
            }
            Operator::Strict(Binary::Multiply) if self.within == Within::Form => {
                self.refuse_numeral_times_numeral(&left, place, &right).map(|()| None)?
            }
            Operator::Strict(sum @ (Binary::Add | Binary::Subtract | Binary::KsSum)) => {
                self.mixed_sum(&left, sum, place, &right)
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
        mut rest: Vec<(Comparison, Expr)>,
        parts: &mut Pairs<Rule>,
    ) -> Result<Expr> {
        let compares = |level| level == Precedence::Compare;
        while let Some((Operator::Compare(comparison), ..)) = self.next_operator(parts, compares) {
            rest.push((comparison, *self.awaited(Precedence::Compare, parts, first.span)?));
        }
        let span = first.span.to(rest[rest.len() - 1].1.span);
        let fault = rest.windows(2).find_map(|pair| self.bad_link(&pair[0], pair[1].0, span));
        self.faults.extend(fault);
        self.node(ExprKind::Compare(first.into(), rest), span)
    }

    /// What is wrong with an operand that two comparisons share.
    fn bad_link(&self, (before, middle): &(Comparison, Expr), after: Comparison, all: Span) -> Option<Fault> {
        use {Binary::*, Comparison::*};
        if let ExprKind::Binary(Operator::Strict(operator @ (BitOr | BitAnd)), a, b) = &middle.kind {
            let (sign, word) = if *operator == BitOr { ("|", "or") } else { ("&", "and") };
            let (head, tail) = (self.quote(all.to(a.span)), self.quote(b.span.to(all)));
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
        let (head, tail) = (self.quote(all.to(middle.span)), self.quote(middle.span.to(all)));
        let rest = self.quote(Span { start: middle.span.end, ..all });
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

    fn mixed_sum(&self, left: &Expr, operator: Binary, place: Span, right: &Expr) -> Option<Fault> {
        use {Binary::*, Operator::Strict};
        let ExprKind::Binary(Strict(before @ (Add | Subtract | KsSum)), _, middle) = &left.kind else {
            return None;
        };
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
        fault.label("a union, or the bar of a form?").hint(format!(
            "for bits or a union, add brackets: `({})`; a form has no clauses, but `form(lefts, rights)` takes two lists",
            self.quote(union)
        ))
    }
}
