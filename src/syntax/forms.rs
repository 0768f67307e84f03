//! The braces of a partizan value, `{1, * | -1}`.

use super::expressions::{Parsed, TreeBuilder, Within};
use super::tree::{Expr, ExprKind, Operator};
use super::{MAX_NESTING, Rule};
use crate::diagnostic::{Fault, Result, Span};

/// The sides between the bars, and how many bars stand after each but the last.
struct Slashed {
    sides: Vec<Vec<Expr>>,
    bars: Vec<usize>,
}

impl Slashed {
    fn bar(&mut self) {
        match self.bars.last_mut() {
            Some(count) if self.sides.last().is_some_and(Vec::is_empty) => *count += 1,
            _ => {
                self.bars.push(1);
                self.sides.push(vec![]);
            }
        }
    }
}

impl TreeBuilder<'_> {
    pub fn form(&mut self, braces: Parsed) -> Result<ExprKind> {
        let (span, outer) = (self.span(&braces), std::mem::replace(&mut self.within, Within::Form));
        let mut form = Slashed { sides: vec![vec![]], bars: vec![] };
        for part in braces.into_inner() {
            match part.as_rule() {
                Rule::bar => form.bar(),
                Rule::comma => {}
                // The grammar has read a bar between two options as an operator.
                Rule::expression => {
                    let mut parts = part.into_inner();
                    loop {
                        let option = self.up_to_bar(&mut parts)?;
                        self.faults.extend(self.test_as_option(&option));
                        form.sides[form.bars.len()].push(option);
                        if parts.next().is_none() {
                            break;
                        }
                        form.bar();
                    }
                }
                _ => {
                    let fault = Fault::new("a form has options, and no clauses or keys").at(self.span(&part));
                    let hint = "write `form([f(x) for x in xs], [g(y) for y in ys])`";
                    return Err(fault.label("not an option").hint(hint));
                }
            }
        }
        self.within = outer;
        if form.bars == [1] {
            let rights = form.sides.remove(1);
            return Ok(ExprKind::Form([form.sides.remove(0), rights]));
        }
        let offer = (form.bars.len() < MAX_NESTING).then(|| self.nested(&form.sides, &form.bars)).flatten();
        let hint = match &offer {
            Some(offer) => format!("write `{offer}`"),
            None => "give each inner form braces of its own, as in `{{2 | 1} | 0}`".to_owned(),
        };
        let is_whole = self.quote(span).split_whitespace().eq(self.snippet(span).split_whitespace());
        let fault = Fault::new("a form has one `|` to a pair of braces").at(span).label("has more");
        Err(fault.hint(hint).fix(span, offer.filter(|_| is_whole)))
    }

    /// The textbook's slashes as braces, if each level has one longest run of bars.
    fn nested(&self, sides: &[Vec<Expr>], bars: &[usize]) -> Option<String> {
        let Some(longest) = bars.iter().max() else {
            return Some(
                sides[0].iter().map(|option| self.quote(option.span)).collect::<Vec<_>>().join(", "),
            );
        };
        let at =
            bars.iter().position(|count| count == longest).filter(|at| !bars[at + 1..].contains(longest))?;
        let (lefts, rights) =
            (self.nested(&sides[..=at], &bars[..at])?, self.nested(&sides[at + 1..], &bars[at + 1..])?);
        Some(format!("{{{}}}", format!("{lefts} | {rights}").trim()))
    }

    /// `{x | x in xs}` is how mathematics writes a set.
    fn test_as_option(&self, option: &Expr) -> Option<Fault> {
        use ExprKind::*;
        matches!(option.kind, Compare(..) | Not(_) | Binary(Operator::And | Operator::Or, ..)).then(|| {
            let fault =
                Fault::new("the options of a form are values or positions, not tests").at(option.span);
            fault.label("a test").hint("to build a set, use `for`: `{x for x in xs if test}`")
        })
    }

    /// `1*2`, which the textbook reads as `1 + *2`.
    pub fn refuse_numeral_times_numeral(&self, left: &Expr, sign: Span, right: &Expr) -> Result<()> {
        let is_tight = left.span.end == sign.start && sign.end == right.span.start;
        if !is_tight || self.snippet(sign) != "*" || !matches!(right.kind, ExprKind::Number(_)) {
            return Ok(());
        }
        let mut last = left;
        while let ExprKind::Binary(_, _, inner) | ExprKind::Negate(inner) | ExprKind::Switch(inner) =
            &last.kind
        {
            last = inner;
        }
        if !matches!(last.kind, ExprKind::Number(_)) {
            return Ok(());
        }
        let (a, b) = (self.quote(left.span), self.quote(right.span));
        let fault = Fault::new(format!("`{a}*{b}` is ambiguous in a form")).at(left.span.to(right.span));
        let hint = format!("for a number and a nimber write `{a} + *{b}`, and for a product `{a} * {b}`");
        Err(fault.label("a sum, or a product?").hint(hint))
    }
}
