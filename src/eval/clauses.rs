//! `for`, `if` and `with`; and ranges.

use std::sync::Arc;

use super::code::{Code, Compiler, Role, Test};
use super::preview::{Preview, Probe};
use super::{Host, Machine};
use crate::diagnostic::{Cause, Fault, Result, Span, counted};
use crate::ir::{Builtin, Clause, Expr, ExprKind, Name, Pattern, Slot};
use crate::limits::is_out_of_budget;
use crate::value::{Cursor, Value};

pub struct Clauses<H: Host> {
    steps: Vec<Step<H>>,
    is_users: bool,
    probes: Option<Arc<[Probe<H>]>>,
}

enum Step<H: Host> {
    For(Pattern, Source<H>),
    /// `for (i, x) in enumerate(xs)`, without making the pairs.
    Numbered([Pattern; 2], Source<H>),
    If(Test<H>),
    With(Pattern, Code<H>),
}

/// What a `for` walks over.
pub enum Source<H: Host> {
    Range(Box<Range<H>>),
    Items(Code<H>, Span),
}

pub struct Range<H: Host> {
    from: Code<H>,
    to: Code<H>,
    step: Code<H>,
    inclusive: bool,
    may_be_endless: bool,
    span: Span,
}

impl<H: Host> Compiler<'_, H> {
    /// Only a caller that may stop early can afford a range up to `inf`.
    pub fn clauses<'c>(
        &mut self,
        clauses: impl IntoIterator<Item = &'c Clause>,
        stops_early: bool,
    ) -> Result<Clauses<H>> {
        let mut clauses = clauses.into_iter().peekable();
        let is_users = clauses.peek().is_some_and(|clause| !clause.expr().span.in_prelude());
        Ok(Clauses {
            steps: clauses.map(|clause| self.step(clause, stops_early)).collect::<Result<_>>()?,
            is_users,
            probes: None,
        })
    }

    fn step(&mut self, clause: &Clause, stops_early: bool) -> Result<Step<H>> {
        Ok(match clause {
            Clause::If(test) => Step::If(self.test(test, "`if`")?),
            Clause::With(pattern, value) => Step::With(pattern.clone(), self.expr(value)?),
            Clause::For(pattern, items) => {
                if let (Pattern::List(pair, _), ExprKind::Call { callee, arguments }) = (pattern, &items.kind)
                    && let ([index, item], [only]) = (&pair[..], &arguments[..])
                    && self.machine.program.builtin(callee) == Some(Builtin::Enumerate)
                    && only.name.is_none()
                {
                    return Ok(Step::Numbered(
                        [index.clone(), item.clone()],
                        self.source(&only.value, false)?,
                    ));
                }
                Step::For(pattern.clone(), self.source(items, stops_early)?)
            }
        })
    }

    pub fn source(&mut self, expr: &Expr, may_be_endless: bool) -> Result<Source<H>> {
        let ExprKind::Range { from, to, inclusive, step } = &expr.kind else {
            return Ok(Source::Items(self.expr(expr)?, expr.span));
        };
        let (from, to) = (self.expr(from)?, self.expr(to)?);
        let step = step.as_ref().map_or(Ok(Code::Constant(Value::Int(1))), |step| self.expr(step))?;
        Ok(Source::Range(Box::new(Range {
            from,
            to,
            step,
            inclusive: *inclusive,
            may_be_endless,
            span: expr.span,
        })))
    }

    pub fn range(&mut self, expr: &Expr) -> Result<Code<H>> {
        let (source, span) = (self.source(expr, false)?, expr.span);
        Ok(Code::run(move |m| match source.open(m, "a range")? {
            Cursor::Steps { next, step, left } if left <= i64::MAX as u64 => {
                m.heap.range(next, step, left as i64)
            }
            _ => Err(Fault::new("overflow: the length of this range does not fit in 64 bits").at(span)),
        }))
    }

    pub fn comprehension(
        &mut self,
        item: &Expr,
        clauses: &[Clause],
        role: Role,
        span: Span,
    ) -> Result<Code<H>> {
        let short = self.short_list(item, clauses);
        let (item, clauses) = (self.in_role(item, role)?, self.sweep(clauses, &[item])?);
        Ok(Code::run(move |m| {
            if let Some(list) = short.as_ref().and_then(|short| short.make(m)) {
                return Ok(list);
            }
            let (start, floor) = (m.stack.len(), m.heap.floor());
            let collect = &mut |m: &mut Machine<H>| {
                let item = item.get(m)?;
                m.heap.retain(item);
                m.stack.push(item);
                Ok(true)
            };
            clauses.each(m, collect).map_err(|fault| fault.at(span))?;
            m.heap.set_floor(floor);
            m.pop_list(start).map_err(|fault| fault.at(span))
        }))
    }
}

impl<H: Host> Clauses<H> {
    /// Calls `visit` under each binding for as long as it returns true, and says whether it always did.
    /// What it leaves in scratch space is released after each, unless it is retained.
    #[inline]
    pub fn each(
        &self,
        m: &mut Machine<H>,
        visit: &mut impl FnMut(&mut Machine<H>) -> Result<bool>,
    ) -> Result<bool> {
        self.each_of(&self.steps, m, visit)
    }

    #[inline]
    fn each_of(
        &self,
        steps: &[Step<H>],
        m: &mut Machine<H>,
        visit: &mut impl FnMut(&mut Machine<H>) -> Result<bool>,
    ) -> Result<bool> {
        let is_outermost = self.probes.as_ref().is_some_and(|probes| m.expect(probes));
        let result = follow(steps, m, visit).map_err(|fault| m.blame(fault, self.is_users));
        if is_outermost {
            m.preview = Preview::None;
        }
        result
    }

    /// The variable of the last clause, if that runs over a range.
    pub fn last_counter(&self) -> Option<Slot> {
        if let Step::For(Pattern::Name(slot, _), Source::Range(_)) = self.steps.last()? {
            Some(*slot)
        } else {
            None
        }
    }

    /// Like [`Self::each`] if there is a [`Self::last_counter`], but `visit` is told its step and how many
    /// bindings follow in which only it changes, and says how many of them it has dealt with too.
    pub fn each_run(
        &self,
        m: &mut Machine<H>,
        visit: &mut impl FnMut(&mut Machine<H>, i64, u64) -> Result<u64>,
    ) -> Result<()> {
        let Some((last @ Step::For(pattern, Source::Range(range)), outer)) = self.steps.split_last() else {
            return Ok(());
        };
        let run = &mut |m: &mut Machine<H>| {
            let (Cursor::Steps { mut next, step, mut left }, mark) = (range.open(m)?, m.heap.mark()) else {
                return Ok(true);
            };
            while left > 0 {
                m.bind(pattern, Value::Int(next))?;
                let done = 1 + visit(m, step, left - 1).inspect_err(|_| last.own_up(m))?;
                (next, left) = (next.wrapping_add(step.wrapping_mul(done as i64)), left - done);
                m.heap.release(mark);
                m.limits.tick(1 + done / 8)?;
            }
            Ok(true)
        };
        self.each_of(outer, m, run).map(drop)
    }

    pub fn with_probes(self, probes: Vec<Probe<H>>) -> Self {
        Self { probes: (!probes.is_empty()).then(|| probes.into()), ..self }
    }

    /// Calls `visit` under the bindings in which each `for` is at its first or last item, with the number of all bindings.
    pub fn each_end(
        &self,
        m: &mut Machine<H>,
        visit: &mut dyn FnMut(&mut Machine<H>, u64) -> Result<()>,
    ) -> Result<()> {
        follow_ends(&self.steps, m, 1, visit)
    }

    /// The variables of the `for` clauses, and with `all` those of `with` too.
    pub fn variables(&self, all: bool) -> Vec<(Slot, Name)> {
        let patterns =
            self.steps.iter().filter(|step| all || !matches!(step, Step::With(..))).flat_map(Step::patterns);
        patterns.flat_map(Pattern::variables).collect()
    }
}

#[inline(always)]
fn follow<H: Host>(
    steps: &[Step<H>],
    m: &mut Machine<H>,
    visit: &mut impl FnMut(&mut Machine<H>) -> Result<bool>,
) -> Result<bool> {
    match steps.split_first() {
        None => visit(m),
        Some((step, rest)) => step.take(rest, m, visit),
    }
}

fn follow_ends<H: Host>(
    steps: &[Step<H>],
    m: &mut Machine<H>,
    weight: u64,
    visit: &mut dyn FnMut(&mut Machine<H>, u64) -> Result<()>,
) -> Result<()> {
    m.limits.tick(1)?;
    match steps.split_first() {
        None => visit(m, weight),
        Some((Step::For(pattern, Source::Range(range)), rest)) => {
            let Cursor::Steps { next, step, left: count @ 1.. } = range.open(m)? else { return Ok(()) };
            [0, count - 1].into_iter().take(count.min(2) as usize).try_for_each(|index| {
                m.bind(pattern, Value::Int(next.wrapping_add(step.wrapping_mul(index as i64))))?;
                follow_ends(rest, m, weight.saturating_mul(count), visit)
            })
        }
        Some((step, rest)) => {
            let go_on: &mut dyn FnMut(&mut Machine<H>) -> Result<bool> =
                &mut |m| follow_ends(rest, m, weight, visit).map(|()| true);
            step.take(&[], m, &mut { go_on }).map(drop)
        }
    }
}

impl<H: Host> Step<H> {
    fn take(
        &self,
        rest: &[Self],
        m: &mut Machine<H>,
        visit: &mut impl FnMut(&mut Machine<H>) -> Result<bool>,
    ) -> Result<bool> {
        let mut go_on = |m: &mut Machine<H>| follow(rest, m, visit).inspect_err(|_| self.own_up(m));
        match self {
            Self::If(test) => Ok(!test.holds(m)? || go_on(m)?),
            Self::With(pattern, value) => {
                let value = value.get(m)?;
                m.bind(pattern, value)?;
                go_on(m)
            }
            Self::For(pattern, source) => source.each(m, "`for`", |m, item| {
                m.bind(pattern, item)?;
                go_on(m)
            }),
            Self::Numbered([first, second], source) => {
                let mut index = -1;
                source.each(m, "`enumerate`", |m, item| {
                    index += 1;
                    m.bind(first, Value::Int(index))?;
                    m.bind(second, item)?;
                    go_on(m)
                })
            }
        }
    }

    fn patterns(&self) -> &[Pattern] {
        match self {
            Self::For(pattern, _) | Self::With(pattern, _) => std::slice::from_ref(pattern),
            Self::Numbered(patterns, _) => patterns,
            Self::If(_) => &[],
        }
    }

    #[cold]
    fn own_up(&self, m: &mut Machine<H>) {
        for (slot, name) in self.patterns().iter().flat_map(Pattern::variables).rev() {
            m.blamed.push((name, m.slot(slot)));
        }
    }
}

impl<H: Host> Source<H> {
    #[inline(always)]
    pub fn each(
        &self,
        m: &mut Machine<H>,
        what: &str,
        visit: impl FnMut(&mut Machine<H>, Value) -> Result<bool>,
    ) -> Result<bool> {
        let cursor = self.open(m, what)?;
        m.walk(cursor, visit)
    }

    #[inline]
    fn open(&self, m: &mut Machine<H>, what: &str) -> Result<Cursor> {
        match self {
            Self::Range(range) => range.open(m),
            Self::Items(code, span) => {
                let items = code.get(m)?;
                m.heap.cursor(items).ok_or_else(|| m.no_collection(what, items, &m.quote(*span)).at(*span))
            }
        }
    }
}

impl<H: Host> Range<H> {
    #[inline]
    fn open(&self, m: &mut Machine<H>) -> Result<Cursor> {
        let (next, last, step, inclusive) = match [self.from.get(m)?, self.to.get(m)?, self.step.get(m)?] {
            [Value::Int(from), Value::Int(to), Value::Int(step)] if step != 0 => {
                (from, to, step, self.inclusive)
            }
            [Value::Int(from), Value::Inf, Value::Int(step @ 1..)] if self.may_be_endless => {
                return Ok(Cursor::Endless { next: Some(from), step });
            }
            parts => return Err(range_fault(m, parts).at(self.span)),
        };
        let distance =
            (i128::from(last) - i128::from(next)) * i128::from(step.signum()) - i128::from(!inclusive);
        let left = match u64::try_from(distance) {
            Ok(distance) if step == 1 => distance.saturating_add(1),
            Ok(distance) => (distance / step.unsigned_abs()).saturating_add(1),
            Err(_) => 0,
        };
        Ok(Cursor::Steps { next, step, left })
    }
}

#[cold]
fn range_fault<H: Host>(m: &Machine<H>, parts: [Value; 3]) -> Fault {
    match parts.into_iter().find(|part| !matches!(part, Value::Int(_) | Value::Inf)) {
        Some(other) => m.mismatch("a range", "numbers", other),
        None if parts[2] == Value::Int(0) => {
            Fault::new("a range cannot have a step of 0").hint("write `by 1`, or `by -1` to count down")
        }
        None => Fault::new("an infinite range serves only `first`, `any` and `all`, counting up to `inf`")
            .label("this never ends")
            .hint("give it a finite end; for a bound that may be `inf`, write `1..min(bound, n)`"),
    }
}

impl<H: Host> Machine<H> {
    /// Calls `visit` with each item for as long as it returns true.
    #[inline(always)]
    pub(super) fn walk(
        &mut self,
        mut cursor: Cursor,
        mut visit: impl FnMut(&mut Self, Value) -> Result<bool>,
    ) -> Result<bool> {
        let mark = self.heap.mark();
        while let Some(mut item) = self.heap.next(&mut cursor) {
            self.limits.tick(1)?;
            if let Cursor::Letters { .. } = cursor {
                item = self.heap.letters(&[item])?;
            }
            if !visit(self, item)? {
                return Ok(false);
            }
            self.heap.release(mark);
        }
        match cursor {
            Cursor::Endless { .. } => {
                Err(Fault::new("overflow: the search has passed the largest 64-bit number"))
            }
            _ => Ok(true),
        }
    }

    #[inline(always)]
    pub(super) fn bind(&mut self, pattern: &Pattern, value: Value) -> Result<()> {
        match pattern {
            Pattern::Name(slot, _) => {
                self.set_slot(*slot, value);
                Ok(())
            }
            Pattern::List(patterns, span) => {
                self.bind_items(patterns, value).map_err(|fault| fault.at(*span))
            }
        }
    }

    fn bind_items(&mut self, patterns: &[Pattern], list: Value) -> Result<()> {
        let is_list = matches!(list, Value::List(_) | Value::Packed(_) | Value::Range(_));
        if !is_list || self.heap.len(list) != Some(patterns.len() as u64) {
            let message = format!("this pattern needs a list of {}", counted(patterns.len(), "item"));
            return Err(Fault::new(message).label(format!("got {}", self.brief(list))));
        }
        for (index, pattern) in patterns.iter().enumerate() {
            self.bind(pattern, self.heap.item(list, index as u64).unwrap_or(list))?;
        }
        Ok(())
    }

    #[cold]
    pub(super) fn no_collection(&self, what: &str, given: Value, source: &str) -> Fault {
        let fault = self.mismatch(what, "a list, a set or a text", given);
        match given {
            Value::Int(_) => fault.hint(format!("for the numbers below it, write `0..<{source}`")),
            Value::Atom(_) | Value::Compound(_) => {
                fault.hint(format!("write `options({source})` or `pieces({source})`"))
            }
            _ => fault,
        }
    }

    /// Notes the clause variables under which the fault arose.
    #[cold]
    fn blame(&mut self, fault: Fault, is_users: bool) -> Fault {
        let variables = std::mem::take(&mut self.blamed);
        let is_told = is_users
            && fault.wants_notes()
            && fault.cause() != Cause::Interrupted
            && !is_out_of_budget(&fault);
        if !is_told || variables.is_empty() {
            return fault;
        }
        fault.note(format!("with {}", self.bindings(variables.into_iter().rev())))
    }

    /// `a = 1, b = 2`.
    pub(super) fn bindings(&self, variables: impl Iterator<Item = (Name, Value)>) -> String {
        let shown = variables
            .filter(|(name, _)| &**name != "_")
            .map(|(name, value)| format!("{name} = {}", self.brief(value)));
        shown.collect::<Vec<_>>().join(", ")
    }
}
