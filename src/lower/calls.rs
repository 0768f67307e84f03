//! Calls: arguments against the signature of a known callee, bare choice words, and bounds.

use std::sync::Arc;

use super::code::{FAULTY, Translator};
use crate::diagnostic::{Fault, Span, counted, nearest};
use crate::ir::Parameter;
use crate::ir::{
    Argument, Binary, Builtin, Class, Clause, Comparison, Expr, ExprKind, Function, Game, Kind, Meaning,
    Name, Pattern, Signature, Takes,
};
use crate::syntax::tree::{self, ExprKind as Written, Operator};
use crate::theory::Play;
use crate::theory::Player;

/// What a call is known to call.
enum KnownCallee {
    Builtin(Builtin),
    Function(Arc<Function>),
    Family(Arc<Game>),
    Ruleset(Arc<Game>),
}

impl KnownCallee {
    fn signature(&self) -> &Signature {
        match self {
            Self::Builtin(builtin) => builtin.signature(),
            Self::Function(function) => &function.signature,
            Self::Family(game) => game.rules.as_ref().unwrap_or(&game.position),
            Self::Ruleset(game) => &game.position,
        }
    }

    fn definition(&self) -> Option<Span> {
        match self {
            Self::Builtin(_) => None,
            Self::Function(function) => Some(function.origin.span),
            Self::Family(game) | Self::Ruleset(game) => Some(game.origin.span),
        }
    }
}

impl Translator<'_, '_> {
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
        let builtin = if let Some(KnownCallee::Builtin(builtin)) = known { Some(builtin) } else { None };
        let takes = builtin.map_or(Takes::Parameters, Builtin::takes);
        let (arguments, play) = match arguments {
            [_, _, last]
                if builtin == Some(Builtin::Diff) && !clauses.is_empty() && self.names_play(last) =>
            {
                (&arguments[..2], Some(last))
            }
            _ => (arguments, None),
        };
        if let Some(fault) = builtin.and_then(|builtin| self.check_shape(builtin, arguments, clauses, span)) {
            return if self.is_habit(callee.span) { FAULTY } else { self.refuse(fault) };
        }
        let signature = match &known {
            Some(known @ (KnownCallee::Builtin(_) | KnownCallee::Ruleset(_))) => Some(known.signature()),
            _ => None,
        };
        if let Some(fault) = self.stray_word(callee, signature, arguments, clauses) {
            return self.refuse(fault);
        }
        let (plain, listed) = match (builtin, arguments) {
            _ if clauses.is_empty() => (arguments, None),
            (Some(builtin), _)
                if let (Class::Report(kind), false) = (builtin.class(), takes == Takes::Parameters) =>
            {
                let (clauses, mut columns): (_, Vec<_>) =
                    self.under(clauses, |code| arguments.iter().map(|a| code.expr(&a.value)).collect());
                columns.extend(play.map(|play| self.argument(signature, 2, play).value));
                let names = arguments.iter().map(|a| a.name.as_ref().map(|name| name.text.clone())).collect();
                return match repeated_name(arguments, &clauses) {
                    Some(fault) => self.refuse(fault),
                    None => ExprKind::Survey { kind, columns, names, clauses },
                };
            }
            (_, [plain @ .., last]) if plain.is_empty() || builtin == Some(Builtin::Compound) => {
                (plain, Some(last))
            }
            _ => {
                let all = arguments[0].span().to(arguments[arguments.len() - 1].span());
                return self.several_before_clauses(all);
            }
        };
        let (lowered_callee, faults) = (self.boxed(callee), self.faults.len());
        let signature = known
            .as_ref()
            .filter(|_| !matches!(takes, Takes::Several | Takes::Columns))
            .map(KnownCallee::signature);
        let outer = std::mem::replace(&mut self.is_indirect, known.is_none());
        let lower = |(place, argument): (usize, &tree::Argument)| match (builtin, place) {
            // The play may stand in the place of the limit.
            (Some(Builtin::Period), 1) if self.is_play(argument) => {
                Argument { name: Some("play".into()), ..self.argument(signature, 2, argument) }
            }
            _ => self.argument(signature, place, argument),
        };
        let mut lowered: Vec<_> = plain.iter().enumerate().map(lower).collect();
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
            if matches!(builtin, Some(Builtin::Pow | Builtin::Complement)) && self.is_habit(callee.span) {
                return FAULTY;
            }
            let fault = if fault.place().is_none() { fault.at(span).label("in this call") } else { fault };
            self.faults.insert(faults, respelled(fault, arguments, signature));
        }
        if self.names.mentions.are_wanted()
            && let Some(definition) = known.as_ref().and_then(KnownCallee::definition)
        {
            for (written, lowered) in plain.iter().zip(&lowered) {
                let Some(name) = &lowered.name else { continue };
                // A bound is named by the left side of its `<=`.
                let place = match (&written.name, &written.value.kind) {
                    (Some(word), _) => word.span,
                    (None, Written::Compare(first, _)) => first.span,
                    _ => continue,
                };
                self.mention_parameter(name, place, definition);
            }
        }
        ExprKind::Call { callee: lowered_callee, arguments: lowered }
    }

    /// Notes a field as a parameter, where what stands before the dot is written as a position or a ruleset.
    pub fn mention_field(&mut self, of: &tree::Expr, field: &tree::Word) {
        let known = match &of.ungrouped().kind {
            _ if !self.names.mentions.are_wanted() => None,
            Written::Call { callee, .. } => self.callee(callee),
            _ => self.callee(of),
        };
        if let Some(KnownCallee::Family(game) | KnownCallee::Ruleset(game)) = known {
            self.mention_parameter(&field.text, field.span, game.origin.span);
        }
    }

    /// Whether it may stand for a kind of play, which a variable can hold too.
    fn names_play(&self, argument: &tree::Argument) -> bool {
        match &argument.name {
            Some(name) => &*name.text == "play",
            None => matches!(argument.value.kind, Written::Name(_) | Written::Text(_)),
        }
    }

    /// Whether it is the word for a kind of play, without a name.
    fn is_play(&self, argument: &tree::Argument) -> bool {
        argument.name.is_none()
            && match &argument.value.kind {
                Written::Name(word) => Play::named(word).is_some() && !self.is_variable(word),
                Written::Text(word) => Play::named(word).is_some(),
                _ => false,
            }
    }

    fn callee(&self, expr: &tree::Expr) -> Option<KnownCallee> {
        let game = |id: crate::ir::GameId| self.program.games[id.0].clone();
        match &expr.ungrouped().kind {
            Written::Ruleset => self.ruleset.map(|id| KnownCallee::Ruleset(game(id))),
            Written::Binary(Operator::As, of, _) => {
                self.callee(of).filter(|of| matches!(of, KnownCallee::Ruleset(_)))
            }
            Written::Call { callee, .. } => match self.meaning(callee.ungrouped())? {
                Meaning::Game(id) if game(id).rules.is_some() => Some(KnownCallee::Ruleset(game(id))),
                _ => None,
            },
            _ => match self.meaning(expr.ungrouped())? {
                Meaning::Builtin(builtin) => Some(KnownCallee::Builtin(builtin)),
                Meaning::Function(id) => Some(KnownCallee::Function(self.program.functions[id.0].clone())),
                Meaning::Game(id) if game(id).rules.is_some() => Some(KnownCallee::Family(game(id))),
                Meaning::Game(id) => Some(KnownCallee::Ruleset(game(id))),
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
            Takes::Parameters if builtin == Builtin::Prove && !clauses.is_empty() => {
                let fault =
                    Fault::new("`prove` takes a ruleset, and no clauses").at(span).label("in this call");
                return Some(fault.hint("to prove a claim, write `check CLAIM for n in 0..inf`"));
            }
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
        let has_key = matches!(builtin, Builtin::Min | Builtin::Max);
        let has_headings = matches!(builtin, Builtin::Table | Builtin::Plot);
        let mut names =
            arguments.iter().filter_map(|argument| argument.name.as_ref()).filter(|_| !has_headings);
        let fault = if let Some(named) = names.find(|name| !has_key || &*name.text != "key") {
            Fault::new(format!("`{name}` has no parameter `{}`", named.text))
                .at(named.span)
                .label("takes no name")
        } else if arguments.iter().all(|argument| argument.name.is_some() && !has_headings)
            && builtin != Builtin::Print
        {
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
            if bound.is_some() && *operator == Comparison::AtMost {
                return Argument { name: Some(name.clone()), value: self.expr(value), span };
            }
            if let Some(bound) = bound.filter(|_| !self.is_variable(name)).or(in_its_place) {
                let kind = self.refuse(self.wrong_bound(&bound.name, name, *operator, value, span));
                return Argument { name: Some(bound.name.clone()), value: Expr { kind, span }, span };
            }
        }
        // Users often have variables called `left` and `right`, so as a built-in's player those win.
        let is_hidden = parameter.is_some_and(Parameter::is_player)
            && argument
                .value
                .name()
                .is_some_and(|name| Player::named(name).is_some() && self.is_variable(name));
        let kind = parameter.filter(|_| !is_hidden).map_or(&Kind::Any, |parameter| &parameter.kind);
        let value = self.value_for(kind, &argument.value);
        Argument { name: argument.name.as_ref().map(|name| name.text.clone()), value, span }
    }

    fn wrong_bound(
        &self,
        bound: &str,
        name: &str,
        operator: Comparison,
        value: &tree::Expr,
        span: Span,
    ) -> Fault {
        let most = match (operator, &value.kind) {
            (Comparison::Less, Written::Number(digits)) if let Ok(number @ 1u64..) = digits.parse() => {
                (number - 1).to_string()
            }
            (Comparison::Less, _) => format!("{} - 1", self.quote(value.span)),
            _ => self.quote(value.span),
        };
        let fault = match bound == name {
            true => Fault::new(format!("the bound `{bound}` is passed with `<=`")),
            false => Fault::new(format!("the bound here is called `{bound}`, not `{name}`")),
        };
        self.rewrite(fault.at(span).label("a test, not a bound"), span, format!("{bound}<={most}"))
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
        // A bare word would be ambiguous beside a variable of that name.
        let is_text = |near: &str| {
            choices().any(|choice| choice == near)
                && (self.is_variable(near) || self.sources.snippet(span).starts_with('"'))
        };
        let new = near.map(|near| if is_text(near) { format!("\"{near}\"") } else { near.to_owned() });
        Fault::new(format!("unknown choice `{text}`"))
            .at(span)
            .label("not one of the choices")
            .hint(hint)
            .fix(span, new)
    }
}

/// The fault of a column that is called as an earlier one is, or as a variable, which has a column too.
fn repeated_name(arguments: &[tree::Argument], clauses: &[Clause]) -> Option<Fault> {
    let loops = clauses.iter().filter(|clause| matches!(clause, Clause::For(..)));
    let mut taken: Vec<Name> =
        loops.filter_map(Clause::pattern).flat_map(Pattern::variables).map(|(_, name)| name).collect();
    for name in arguments.iter().filter_map(|argument| argument.name.as_ref()) {
        if taken.contains(&name.text) {
            let fault = Fault::new(format!("two columns are called `{}`", name.text)).at(name.span);
            return Some(
                fault.label("the second").hint("give it a name that no other column or variable has"),
            );
        }
        taken.push(name.text.clone());
    }
    None
}

/// The fault of a call, with a fix if it is about an argument whose name is near that of a free parameter.
fn respelled(fault: Fault, arguments: &[tree::Argument], signature: Option<&Signature>) -> Fault {
    let argument = arguments
        .iter()
        .find(|argument| fault.place().is_some_and(|place| place.start == argument.span().start));
    let (Some(name), Some(signature)) = (argument.and_then(|argument| argument.name.as_ref()), signature)
    else {
        return fault;
    };
    let near = nearest(&name.text, signature.parameters.iter().map(|parameter| &*parameter.name));
    let is_given = |near: &str| {
        let names = arguments
            .iter()
            .zip(&signature.parameters)
            .map(|(argument, parameter)| argument.name.as_ref().map_or(&parameter.name, |name| &name.text));
        names.chain([&name.text]).any(|given| **given == *near)
    };
    fault.fix(name.span, near.filter(|near| !is_given(near)))
}

/// The names of `s` or `s/m`.
fn bare_words(expr: &tree::Expr) -> Option<Vec<&str>> {
    match &expr.kind {
        Written::Name(name) => Some(vec![name]),
        Written::Binary(Operator::Strict(Binary::Divide), left, right) => {
            let (mut words, last) = (bare_words(left)?, right.name()?);
            words.push(last);
            Some(words)
        }
        _ => None,
    }
}
