//! Calls: arguments against the signature of a known callee, bare choice words, and bounds.

use std::sync::Arc;

use super::code::{Code, FAULTY};
use crate::diagnostic::{Fault, Span, counted, nearest};
use crate::ir::{Argument, Builtin, Expr, ExprKind, Function, Game, Kind, Meaning, Name, Signature, Takes};
use crate::syntax::tree::{self, ExprKind as Written, Operator};

/// What a call is known to call.
enum Callee {
    Builtin(Builtin),
    Function(Arc<Function>),
    Family(Arc<Game>),
    Ruleset(Arc<Game>),
}

impl Callee {
    fn signature(&self) -> &Signature {
        match self {
            Self::Builtin(builtin) => builtin.signature(),
            Self::Function(function) => &function.signature,
            Self::Family(game) => game.rules.as_ref().unwrap_or(&game.position),
            Self::Ruleset(game) => &game.position,
        }
    }
}

impl Code<'_, '_> {
    pub fn call(
        &mut self,
        callee: &tree::Expr,
        arguments: &[tree::Argument],
        clauses: &[tree::Clause],
        span: Span,
    ) -> ExprKind {
        if self.is_foreign_product(callee, span) {
            return FAULTY;
        }
        let known = self.callee(callee);
        let builtin = if let Some(Callee::Builtin(builtin)) = known { Some(builtin) } else { None };
        let takes = builtin.map_or(Takes::Parameters, Builtin::takes);
        if let Some(fault) = builtin.and_then(|builtin| self.check_shape(builtin, arguments, clauses, span)) {
            return if self.is_habit(callee.span) { FAULTY } else { self.refuse(fault) };
        }
        let (plain, listed) = match (builtin, arguments) {
            _ if clauses.is_empty() => (arguments, None),
            (Some(builtin), _) if !matches!(takes, Takes::Parameters | Takes::Several) => {
                let (clauses, columns) =
                    self.under(clauses, |code| arguments.iter().map(|a| code.expr(&a.value)).collect());
                return ExprKind::Survey { builtin, columns, clauses };
            }
            (_, [plain @ .., last]) if plain.is_empty() || builtin == Some(Builtin::Compound) => {
                (plain, Some(last))
            }
            _ => {
                return self
                    .several_before_clauses(arguments[0].span().to(arguments[arguments.len() - 1].span()));
            }
        };
        let (lowered_callee, faults) = (self.boxed(callee), self.faults.len());
        let signature = known
            .as_ref()
            .filter(|_| !matches!(takes, Takes::Several | Takes::Columns))
            .map(Callee::signature);
        let outer = std::mem::replace(&mut self.is_indirect, known.is_none());
        let mut lowered: Vec<_> =
            plain.iter().enumerate().map(|(place, a)| self.argument(signature, place, a)).collect();
        self.is_indirect = outer;
        if let (Some(item), Some(last)) = (listed, clauses.last()) {
            let value =
                Expr { kind: self.comprehension(&item.value, clauses), span: item.value.span.to(last.span) };
            let name = item.name.as_ref().map(|name| name.text.clone());
            lowered.push(Argument { name, span: item.span().to(value.span), value });
        }
        if let Some(Err(fault)) =
            signature.map(|signature| signature.bind(&self.quote(callee.ungrouped().span), &lowered))
        {
            let fault = if fault.place().is_none() { fault.at(span).label("in this call") } else { fault };
            self.faults.insert(faults, fault);
        }
        ExprKind::Call { callee: lowered_callee, arguments: lowered }
    }

    fn callee(&self, expr: &tree::Expr) -> Option<Callee> {
        let game = |id: crate::ir::GameId| self.program.games[id.0].clone();
        match &expr.ungrouped().kind {
            Written::Ruleset => self.ruleset.map(|id| Callee::Ruleset(game(id))),
            Written::Binary(Operator::As, of, _) => {
                self.callee(of).filter(|of| matches!(of, Callee::Ruleset(_)))
            }
            Written::Call { callee, .. } => match self.meaning(callee.ungrouped())? {
                Meaning::Game(id) if game(id).rules.is_some() => Some(Callee::Ruleset(game(id))),
                _ => None,
            },
            _ => match self.meaning(expr.ungrouped())? {
                Meaning::Builtin(builtin) => Some(Callee::Builtin(builtin)),
                Meaning::Function(id) => Some(Callee::Function(self.program.functions[id.0].clone())),
                Meaning::Game(id) if game(id).rules.is_some() => Some(Callee::Family(game(id))),
                Meaning::Game(id) => Some(Callee::Ruleset(game(id))),
                _ => None,
            },
        }
    }

    /// Checks a call of a built-in that takes something other than the parameters of a signature.
    fn check_shape(
        &self,
        builtin: Builtin,
        arguments: &[tree::Argument],
        clauses: &[tree::Clause],
        span: Span,
    ) -> Option<Fault> {
        let name = builtin.name();
        let columns = match builtin.takes() {
            Takes::Parameters => return None,
            Takes::ColumnsOrParameters(_) if clauses.is_empty() => return None,
            Takes::ColumnsOrParameters(columns) => Some(columns),
            Takes::Column => Some(1),
            Takes::Several | Takes::Columns => None,
        };
        let example = match builtin.takes() {
            Takes::Several => format!("write `{name}(a, b)`, `{name}(xs)` or `{name}(f(x) for x in xs)`"),
            _ if builtin == Builtin::Print => "write `print(a, b)`".to_owned(),
            _ if columns == Some(2) => format!("write `{name}(kayles(n), nim(n) for n in 0..20)`"),
            _ => format!("write, for example, `{name}(grundy(kayles(n)) for n in 0..100)`"),
        };
        let fault = if let Some(named) = arguments.iter().find_map(|argument| argument.name.as_ref()) {
            Fault::new(format!("`{name}` has no parameter `{}`", named.text))
                .at(named.span)
                .label("takes no name")
        } else if arguments.is_empty() && builtin != Builtin::Print {
            Fault::new(format!("`{name}` needs an argument")).label("has none")
        } else if clauses.is_empty() && builtin.takes() != Takes::Several && builtin != Builtin::Print {
            Fault::new(format!("`{name}` needs clauses that say over what it runs")).label("has no `for`")
        } else {
            let columns = counted(columns.filter(|&columns| columns != arguments.len())?, "expression");
            Fault::new(format!("`{name}` takes {columns} before its clauses, not {}", arguments.len()))
                .label("in this call")
        };
        Some(fault.at(span).hint(example))
    }

    fn argument(
        &mut self,
        signature: Option<&Signature>,
        place: usize,
        argument: &tree::Argument,
    ) -> Argument {
        let (span, parameters) =
            (argument.span(), signature.map_or(&[][..], |signature| &signature.parameters));
        let named = |name: &Name| parameters.iter().find(|parameter| parameter.name == *name);
        let parameter = argument.name.as_ref().map_or(parameters.get(place), |name| named(&name.text));
        if let (None, Written::Compare(first, rest)) = (&argument.name, &argument.value.kind)
            && let (Some(name), [(operator, value)]) = (first.name(), &rest[..])
        {
            let bound = named(name).filter(|parameter| parameter.kind == Kind::Bound);
            let in_its_place = parameter.filter(|parameter| parameter.kind == Kind::Bound);
            if bound.is_some() && *operator == Operator::AtMost {
                return Argument { name: Some(name.clone()), value: self.expr(value), span };
            }
            if let Some(bound) = bound.filter(|_| !self.is_variable(name)).or(in_its_place) {
                let kind = self.refuse(self.wrong_bound(&bound.name, name, *operator, value, span));
                return Argument { name: Some(bound.name.clone()), value: Expr { kind, span }, span };
            }
        }
        let value =
            self.value_for(parameter.map_or(&Kind::Any, |parameter| &parameter.kind), &argument.value);
        Argument { name: argument.name.as_ref().map(|name| name.text.clone()), value, span }
    }

    fn wrong_bound(
        &self,
        bound: &str,
        name: &str,
        operator: Operator,
        value: &tree::Expr,
        span: Span,
    ) -> Fault {
        let most = match (operator, &value.kind) {
            (Operator::Less, Written::Number(number @ 1..)) => (number - 1).to_string(),
            (Operator::Less, _) => format!("{} - 1", self.quote(value.span)),
            _ => self.quote(value.span),
        };
        let fault = match bound == name {
            true => Fault::new(format!("the bound `{bound}` is passed with `<=`")),
            false => Fault::new(format!("the bound here is called `{bound}`, not `{name}`")),
        };
        fault.at(span).label("a test, not a bound").hint(format!("write `{bound}<={most}`"))
    }

    /// An argument or default for a parameter of this kind: for a choice, a bare word is its text.
    pub fn value_for(&mut self, kind: &Kind, value: &tree::Expr) -> Expr {
        let (Kind::Choice(choices), span) = (kind, value.span) else { return self.expr(value) };
        let words = bare_words(value);
        let all_variables =
            words.as_ref().is_some_and(|words| words.iter().all(|word| self.is_variable(word)));
        let is_constant = self.meaning(value) == Some(Meaning::Constant);
        let text: Name = match (&value.kind, &words) {
            (_, Some(words)) => words.join("/").into(),
            (Written::Text(text), _) => text.clone(),
            (Written::Number(_) | Written::Bool(_), _) => self.quote(span).into(),
            _ => return self.expr(value),
        };
        let kind = match choices.contains(&text) {
            true if all_variables => {
                let fault =
                    Fault::new(format!("`{text}` is ambiguous: it is both a choice and a variable")).at(span);
                let hint =
                    format!("for the choice, write \"{text}\"; for the variable, give it another name");
                self.refuse(fault.label("the word, or the variable's value?").hint(hint))
            }
            true => ExprKind::Text(text),
            false if all_variables || is_constant || self.is_excused(&text) => return self.expr(value),
            false => self.refuse(self.no_choice(&text, choices, span)),
        };
        Expr { kind, span }
    }

    fn no_choice(&self, text: &str, choices: &[Name], span: Span) -> Fault {
        let reversed = text.rsplit('/').collect::<Vec<_>>().join("/");
        let choices = || choices.iter().map(|choice| &**choice);
        let all = choices().filter(|&choice| choice != "misère" || !choices().any(|c| c == "misere"));
        let all = all.collect::<Vec<_>>().join(", ");
        let near = choices()
            .find(|&choice| choice == reversed)
            .or_else(|| nearest(text, choices().chain(self.locals())));
        let hint = match near {
            Some(near) => format!("did you mean `{near}`? The choices are {all}"),
            None => format!("the choices are {all}"),
        };
        Fault::new(format!("unknown choice `{text}`")).at(span).label("not one of the choices").hint(hint)
    }
}

/// The names of `s` or `s/m`.
fn bare_words(expr: &tree::Expr) -> Option<Vec<&str>> {
    match &expr.kind {
        Written::Name(name) => Some(vec![name]),
        Written::Binary(Operator::Divide, left, right) => {
            let (mut words, last) = (bare_words(left)?, right.name()?);
            words.push(last);
            Some(words)
        }
        _ => None,
    }
}
