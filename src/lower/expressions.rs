//! Expressions other than calls.

use super::code::{FAULTY, Translator};
use super::names::Item;
use super::unknown::built_in_fields;
use crate::diagnostic::{Fault, Span, nearest};
use crate::ir::{Argument, Binary, Builtin, Comparison, Expr, ExprKind, Kind, Meaning, Name};
use crate::limits::Limits;
use crate::syntax::tree::{self, Bracket, ExprKind as Written, Operator, Word};
use crate::theory::{Compound, Play, exact};

impl Translator<'_, '_> {
    pub fn expr(&mut self, expr: &tree::Expr) -> Expr {
        let span = expr.span;
        let kind = match &expr.kind {
            Written::Number(digits) => self.number(digits, span),
            Written::Inf => ExprKind::Inf,
            Written::Bool(truth) => ExprKind::Bool(*truth),
            Written::Text(text) => ExprKind::Text(text.clone()),
            Written::Name(name) => self.name(name, span),
            Written::Ruleset => self.ruleset(span),
            Written::Group(inner) => self.expr(inner).kind,
            Written::Items(bracket, items, clauses) => self.items(*bracket, items, clauses, span),
            Written::Map(items, clauses) => self.map(items, clauses, span),
            Written::Form(sides) => {
                let sides =
                    sides.iter().map(|side| ExprKind::List(side.iter().map(|o| self.expr(o)).collect()));
                let sides = sides.collect();
                self.notation(Builtin::Form, sides, span)
            }
            Written::Nimber(digits) => {
                let number = self.number(digits, span);
                self.notation(Builtin::Star, vec![number], span)
            }
            // Up is tiny-0.
            Written::Up => self.notation(Builtin::Tiny, vec![ExprKind::Number(0)], span),
            Written::Down => self.notation(Builtin::Miny, vec![ExprKind::Number(0)], span),
            Written::Switch(of) => {
                let of = self.expr(of).kind;
                self.notation(Builtin::Pm, vec![of], span)
            }
            Written::Negate(of) => match &of.kind {
                Written::Number(digits) => self.number(&format!("-{digits}"), span),
                _ => ExprKind::Negate(self.boxed(of)),
            },
            Written::Not(of) => ExprKind::Not(self.boxed(of)),
            Written::Binary(operator, left, right) => self.binary(*operator, left, right),
            Written::Compare(first, rest) => self.compare(first, rest),
            Written::Range { from, to, inclusive, step } => {
                let (from, to, step) = (self.boxed(from), self.boxed(to), self.optional(step));
                if step.is_none() && self.runs_backward(&from, &to) {
                    self.refuse_backward_range(&from, &to, *inclusive, span);
                }
                ExprKind::Range { from, to, inclusive: *inclusive, step }
            }
            Written::If { test, then, otherwise } => ExprKind::If {
                test: self.boxed(test),
                then: self.boxed(then),
                otherwise: self.boxed(otherwise),
            },
            Written::Call { callee, arguments, clauses } => self.call(callee, arguments, clauses, span),
            Written::Index(of, _) | Written::Slice { of, .. } if self.is_foreign_index(of, span) => FAULTY,
            Written::Index(of, index) => self.index(of, index),
            Written::Slice { of, from, to, inclusive } => ExprKind::Slice {
                of: self.boxed(of),
                from: self.optional(from),
                to: self.optional(to),
                inclusive: *inclusive,
            },
            Written::Field(of, name) => self.field(of, name),
        };
        Expr { kind, span }
    }

    pub fn boxed(&mut self, expr: &tree::Expr) -> Box<Expr> {
        Box::new(self.expr(expr))
    }

    /// The call that a sign stands for, whatever the user has defined.
    fn notation(&self, builtin: Builtin, arguments: Vec<ExprKind>, span: Span) -> ExprKind {
        let own = self.names.library.items[builtin.name()].described().expect("a built-in has a global");
        let argument = |kind| Argument { name: None, value: Expr { kind, span }, span };
        ExprKind::Call {
            callee: Expr { kind: ExprKind::Global(own.global), span }.into(),
            arguments: arguments.into_iter().map(argument).collect(),
        }
    }

    fn optional(&mut self, expr: &Option<Box<tree::Expr>>) -> Option<Box<Expr>> {
        expr.as_ref().map(|expr| self.boxed(expr))
    }

    fn number(&mut self, digits: &str, span: Span) -> ExprKind {
        match digits.parse().map_err(|_| exact::parse(digits, &mut Limits::none())) {
            Ok(number) => ExprKind::Number(number),
            Err(Ok(number)) => number.map_or(FAULTY, |number| ExprKind::Big(number.numerator.into())),
            Err(Err(fault)) => self.refuse(fault.at(span)),
        }
    }

    fn items(
        &mut self,
        bracket: Bracket,
        items: &[tree::Expr],
        clauses: &[tree::Clause],
        span: Span,
    ) -> ExprKind {
        let is_range = |item: &&tree::Expr| matches!(item.kind, Written::Range { .. });
        let list = match (items, items.iter().find(is_range)) {
            ([item], _) if !clauses.is_empty() => self.comprehension(item, clauses),
            ([first, .., last], _) if !clauses.is_empty() => {
                self.several_before_clauses(first.span.to(last.span))
            }
            ([range], Some(_)) if bracket != Bracket::Round => self.expr(range).kind,
            (_, Some(range)) => {
                let range_text = self.quote(range.span);
                let join = if bracket == Bracket::Curly {
                    format!("{{{range_text}}} | {{...}}")
                } else {
                    format!("[{range_text}] ++ [...]")
                };
                let fault = Fault::new("a range cannot stand among other items").at(range.span);
                let hint = format!(
                    "for its numbers, write `{join}`; for one item that is a list, `[{range_text}]`; a step is written `1..9 by 2`"
                );
                self.refuse(fault.label("its numbers, or one item?").hint(hint))
            }
            (_, None) => ExprKind::List(items.iter().map(|item| self.expr(item)).collect()),
        };
        if bracket == Bracket::Curly { ExprKind::Set(Box::new(Expr { kind: list, span })) } else { list }
    }

    fn map(&mut self, items: &[tree::Expr], clauses: &[tree::Clause], span: Span) -> ExprKind {
        let list = |code: &mut Self| ExprKind::List(items.iter().map(|item| code.expr(item)).collect());
        let kind = match items {
            _ if clauses.is_empty() => list(self),
            [key, value] => {
                let (clauses, kind) = self.under(clauses, list);
                ExprKind::Comprehension { item: Expr { kind, span: key.span.to(value.span) }.into(), clauses }
            }
            _ => {
                let fault = Fault::new("only one key and its value stand before the clauses").at(span);
                let hint = "write `{KEY: VALUE for x in xs}`, and add another key with `put(m, key, value)`";
                return self.refuse(fault.label("has more than one").hint(hint));
            }
        };
        ExprKind::Map(Expr { kind, span }.into())
    }

    pub fn comprehension(&mut self, item: &tree::Expr, clauses: &[tree::Clause]) -> ExprKind {
        let (clauses, item) = self.under(clauses, |code| code.boxed(item));
        ExprKind::Comprehension { item, clauses }
    }

    pub fn several_before_clauses(&mut self, span: Span) -> ExprKind {
        let fault =
            Fault::new("only one expression stands before the clauses").at(span).label("more than one");
        let hint = format!(
            "to make one of them, add brackets: `({})`; or put `[...]` around the last and its clauses",
            self.quote(span)
        );
        self.refuse(fault.hint(hint))
    }

    fn binary(&mut self, operator: Operator, left: &tree::Expr, right: &tree::Expr) -> ExprKind {
        match operator {
            Operator::And | Operator::Or => self.logical(operator, left, right),
            Operator::As => {
                ExprKind::As { game: self.boxed(left), compound: self.compound(left, right).into() }
            }
            Operator::Strict(binary) => {
                if binary == Binary::Conjoin {
                    self.refuse_tex_power(left, right);
                }
                ExprKind::Binary(binary, self.boxed(left), self.boxed(right))
            }
            _ => unreachable!("comparisons and ranges have nodes of their own"),
        }
    }

    /// `and` or `or`. An equality beside it learns what to offer if it compares truth values.
    fn logical(&mut self, operator: Operator, left: &tree::Expr, right: &tree::Expr) -> ExprKind {
        let (mut a, mut b) = (self.boxed(left), self.boxed(right));
        let word = if operator == Operator::And { "and" } else { "or" };
        if let (Some((_, last)), ExprKind::Compare { ambiguous, .. }) = (equality(left), &mut a.kind) {
            let (head, tail) =
                (self.quote(Span { end: last.start, ..left.span }), self.quote(last.to(right.span)));
            let (test, other) = (self.quote(left.span), self.quote(right.span));
            *ambiguous = Some(format!("add brackets: `{head} ({tail})` or `({test}) {word} {other}`").into());
        }
        if let (Some((first, _)), ExprKind::Compare { ambiguous, .. }) = (equality(right), &mut b.kind) {
            let (head, tail) =
                (self.quote(left.span.to(first)), self.quote(Span { start: first.end, ..right.span }));
            let (test, other) = (self.quote(right.span), self.quote(left.span));
            *ambiguous = Some(format!("add brackets: `({head}) {tail}` or `{other} {word} ({test})`").into());
        }
        if operator == Operator::And { ExprKind::And(a, b) } else { ExprKind::Or(a, b) }
    }

    /// What follows `as`.
    fn compound(&mut self, game: &tree::Expr, compound: &tree::Expr) -> Expr {
        let fault = || {
            Fault::new("after `as` stands a compound's name, or a variable that holds one")
                .at(compound.span)
                .label("neither")
        };
        let fault = match &compound.kind {
            // That the brackets are missing has been said.
            Written::Binary(..) => return Expr { kind: FAULTY, span: compound.span },
            Written::Name(name) if Play::NAMES.contains(&&**name) && !self.is_variable(name) => {
                fault().hint(format!(
                    "`{name}` is an argument of the question: `outcome({}, {name})`",
                    self.quote(game.span)
                ))
            }
            Written::Name(_) | Written::Text(_) | Written::Field(..) => {
                return self.value_for(&Kind::Choice(Compound::NAMES.map(Name::from).into()), compound);
            }
            Written::Call { callee, .. }
                if callee.name().is_some_and(|name| Compound::named(name).is_some()) =>
            {
                let arguments = self.quote(Span { start: callee.span.end, ..compound.span });
                let new = format!("({}){arguments}", self.quote(game.span.to(callee.span)));
                self.rewrite(fault(), game.span.to(compound.span), new)
            }
            _ => fault().hint(format!(
                "give it a name first, as in `let rule = {}`, and write `as rule`",
                self.quote(compound.span)
            )),
        };
        Expr { kind: self.refuse(fault), span: compound.span }
    }

    fn compare(&mut self, first: &tree::Expr, rest: &[(Comparison, tree::Expr)]) -> ExprKind {
        let mut first = self.boxed(first);
        let mut rest: Vec<_> = rest.iter().map(|(comparison, next)| (*comparison, self.expr(next))).collect();
        let mut left = &mut *first;
        for (comparison, right) in &mut rest {
            match (*comparison, &right.kind) {
                (Comparison::Equal | Comparison::NotEqual, _) => {
                    self.check_text(left, right);
                    self.check_text(right, left);
                }
                (Comparison::In | Comparison::NotIn, ExprKind::List(_) | ExprKind::Set(_)) => {
                    let list = if let ExprKind::Set(list) = &right.kind { list } else { &*right };
                    if let ExprKind::List(items) = &list.kind {
                        items.iter().for_each(|item| self.check_text(left, item));
                    }
                }
                _ => {}
            }
            left = right;
        }
        ExprKind::Compare { first, rest, ambiguous: None }
    }

    /// Refuses to compare an outcome or a choice with a text that it can never be.
    fn check_text(&mut self, value: &mut Expr, other: &Expr) {
        let ExprKind::Text(text) = &other.kind else { return };
        let Some((what, texts)) = self.possible_texts(value).filter(|(_, texts)| !texts.contains(text))
        else {
            return;
        };
        let all = texts.iter().map(|text| format!("\"{text}\"")).collect::<Vec<_>>().join(", ");
        let near = nearest(text, texts.iter().map(|text| &**text));
        let hint = match near {
            Some(near) => format!("did you mean \"{near}\"? It is one of {all}"),
            None => format!("it is one of {all}"),
        };
        let fault = Fault::new(format!("{what} can never be \"{text}\"")).at(other.span);
        let fault = fault.label("never equal").hint(hint);
        self.refuse_unless_key(
            &mut value.kind,
            fault.fix(other.span, near.map(|near| format!("\"{near}\""))),
        );
    }

    /// Whether it is a field of what may turn out to be a map.
    pub fn may_be_key(&self, expr: &ExprKind) -> bool {
        use ExprKind::*;
        let Field { of, .. } = expr else { return false };
        match &of.kind {
            Local(slot) => matches!(self.frame[*slot], Kind::Any | Kind::Map),
            Call { callee, .. } => {
                !matches!(callee.kind, Global(global) if matches!(self.program.resolve(global).1, Meaning::Game(_)))
            }
            other => matches!(other, Map(_) | Global(_) | Index { .. } | Field { .. } | If { .. }),
        }
    }

    /// A map may have any key, with any value. So where there may be one, the fault waits for the run.
    fn refuse_unless_key(&mut self, expr: &mut ExprKind, fault: Fault) {
        match (self.may_be_key(expr), expr) {
            (true, ExprKind::Field { mistake, .. }) => _ = mistake.get_or_insert(fault),
            _ => self.faults.push(fault),
        }
    }

    /// For an outcome or a choice, what to call it and the texts that it can be.
    pub fn possible_texts(&self, expr: &Expr) -> Option<(String, Vec<Name>)> {
        match &expr.kind {
            ExprKind::Local(slot) => match &self.frame[*slot] {
                Kind::Choice(texts) => Some((format!("`{}`", self.quote(expr.span)), texts.clone())),
                _ => None,
            },
            ExprKind::Field { name, .. }
                if self.is_run_at_once() && built_in_fields().all(|own| *own != **name) =>
            {
                Some((format!("`{name}`"), self.names.fields.get(name)?.clone()?))
            }
            ExprKind::Global(global) if self.is_run_at_once() => {
                Some((format!("`{}`", self.quote(expr.span)), self.names.texts.get(global)?.clone()))
            }
            ExprKind::Call { callee, .. } => {
                let ExprKind::Global(global) = callee.kind else { return None };
                let is_outcome = self.program.resolve(global).1 == Meaning::Builtin(Builtin::Outcome);
                is_outcome.then(|| ("an outcome".into(), ["P", "N", "D", "L", "R"].map(Name::from).into()))
            }
            _ => None,
        }
    }

    fn index(&mut self, of: &tree::Expr, index: &tree::Expr) -> ExprKind {
        if matches!(index.kind, Written::Items(Bracket::Square, ..)) && self.is_habit(index.span) {
            return FAULTY;
        }
        ExprKind::Index { of: self.boxed(of), index: self.boxed(index) }
    }

    fn field(&mut self, of: &tree::Expr, name: &Word) -> ExprKind {
        let Some((file, members)) = self.file(of) else {
            self.mention_field(of, name);
            let is_unread = of.name().is_some_and(|file| {
                self.is_excused(file) || matches!(self.names.item(file), Some(Item::Unread))
            });
            let (faults, of) = (self.faults.len(), self.boxed(of));
            let mut field = ExprKind::Field { of, name: name.text.clone(), mistake: None };
            if self.faults.len() == faults
                && !is_unread
                && let Some(fault) = self.foreign_method(name, self.may_be_key(&field))
            {
                self.refuse_unless_key(&mut field, fault);
            }
            return field;
        };
        self.mention(file, of.span);
        if let Some(member) = members.get(&name.text) {
            self.names.mentions.add(name.span, &name.text, member.referent(self.program));
            let whole = format!("{file}.{}", name.text).into();
            return ExprKind::Global(self.names.global(&whole, Meaning::Alias(member.global), self.program));
        }
        let near = nearest(&name.text, members.keys().map(|member| &**member));
        let hint = match near {
            Some(near) => format!("did you mean `{file}.{near}`?"),
            None if members.is_empty() => "that file defines nothing".to_owned(),
            None => {
                format!("it defines {}", members.keys().take(12).map(|m| &**m).collect::<Vec<_>>().join(", "))
            }
        };
        let fault = Fault::new(format!("unknown name `{}` in the file `{file}`", name.text)).at(name.span);
        self.refuse(fault.label("not defined there").hint(hint).fix(name.span, near))
    }
}

/// The first and last operands of an `==` or `!=` without brackets.
fn equality(expr: &tree::Expr) -> Option<(Span, Span)> {
    let Written::Compare(first, rest) = &expr.kind else { return None };
    let (operator, last) = rest.last()?;
    matches!(operator, Comparison::Equal | Comparison::NotEqual).then_some((first.span, last.span))
}
