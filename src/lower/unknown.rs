//! Names and forms that mean nothing here, and what was likely meant.

use super::code::{FAULTY, Translator};
use super::names::Namespace;
use crate::diagnostic::{Fault, Sources, Span, nearest};
use crate::ir::{Builtin, Class, ExprKind, Kind, Meaning, Name, Program, Signature, Takes};
use crate::syntax::habits::{self, Glossary, Usage};
use crate::syntax::tree::{self, Tree, Word};
use crate::theory::{Compound, Play};

/// No more faults than this are shown, and finding an offer for each takes time.
const MAX_OFFERS: usize = 40;

/// Those of boards and reports.
pub(super) fn built_in_fields() -> impl Iterator<Item = &'static str> {
    let of_reports = Builtin::ALL.iter().flat_map(|builtin| match builtin.class() {
        Class::Report(kind) => kind.fields(),
        _ => &[],
    });
    ["width", "height"].into_iter().chain(of_reports.copied())
}

/// The faults of the syntax, each in terms of the habit behind it if there is one.
pub(super) fn syntax_faults(
    tree: &mut Tree,
    names: &mut Namespace,
    program: &Program,
    sources: &Sources,
) -> Vec<Fault> {
    let mut faults = std::mem::take(&mut tree.faults);
    // From the last, so that the indices of the others hold.
    for (indices, statement) in tree.unread.drain(..).take(MAX_OFFERS).rev() {
        let (text, glossary) =
            (sources.text(statement.source), glossary([], names.visible(), names, program));
        let place = faults[indices.start].place();
        if let Some((fault, _)) = place.and_then(|place| habits::explain(text, statement, place, &glossary)) {
            faults.splice(indices, [fault]);
            names.explained.push(statement);
        }
    }
    faults
}

fn glossary<'a>(
    locals: impl IntoIterator<Item = &'a str>,
    globals: impl IntoIterator<Item = &'a str>,
    names: &'a Namespace,
    program: &Program,
) -> Glossary<'a> {
    let mut glossary = Glossary::new();
    for name in locals {
        glossary.add(name, false);
        glossary.hidden.extend(names.library.items.contains_key(name).then_some(name));
    }
    for name in globals {
        let meaning = names.item(name).and_then(|item| Some(program.resolve(item.described()?.global).1));
        if names.users(name).is_some() && names.library.items.contains_key(name) {
            glossary.hidden.insert(name);
        } else if let Some(Meaning::Builtin(builtin)) = meaning.filter(|_| !glossary.hidden.contains(name)) {
            glossary.usages.insert(name, usage(builtin));
        }
        // The library's constants are rulesets, such as `kayles`.
        glossary.add(name, meaning.is_some_and(is_callable) || names.users(name).is_none());
    }
    glossary.fields =
        names.fields.keys().map(|field| &**field).chain(built_in_fields().map(|own| own as &str)).collect();
    glossary
}

fn usage(builtin: Builtin) -> Usage {
    let parameters = &builtin.signature().parameters;
    let (fewest, most) = match builtin.takes() {
        Takes::Parameters => (parameters.iter().filter(|p| p.default.is_none()).count(), parameters.len()),
        _ => (usize::from(builtin != Builtin::Print), usize::MAX),
    };
    Usage {
        spelling: builtin.usage(),
        parameters: parameters.iter().map(|p| &*p.name).collect(),
        fewest,
        most,
    }
}

fn is_callable(meaning: Meaning) -> bool {
    matches!(meaning, Meaning::Builtin(_) | Meaning::Function(_) | Meaning::Game(_))
}

/// The operands of a chain of `or`s.
fn alternatives(expr: &tree::Expr) -> Vec<&tree::Expr> {
    let tree::ExprKind::Binary(tree::Operator::Or, left, right) = &expr.ungrouped().kind else {
        return vec![expr];
    };
    let mut all = alternatives(left);
    all.extend(alternatives(right));
    all
}

impl Translator<'_, '_> {
    pub fn unknown(&mut self, name: &str, span: Span) -> ExprKind {
        if self.is_excused(name) || self.is_habit(span) {
            return FAULTY;
        }
        let fault = Fault::new(format!("unknown name `{name}`")).at(span).label("not defined");
        if self.faults.len() > MAX_OFFERS {
            return self.refuse(fault);
        }
        if !self.names.alike.contains_key(name) {
            let alike = self.names.visible().filter(|&other| nearest(name, [other]).is_some());
            self.names.alike.insert(name.into(), alike.map(Name::from).collect());
        }
        let after = &self.sources.text(span.source)[span.end as usize..];
        let bare = self.as_bare_word(name);
        let near = bare.is_none().then(|| self.misspelled(name, after)).flatten();
        let fault = fault.fix(span, near);
        let hint = match bare.or_else(|| Some(format!("did you mean `{}`?", near?))) {
            Some(hint) => hint,
            None if name.bytes().all(|letter| letter == b'v') => {
                "CGSuite's `v` is written `↓` or `down`; a variable needs a `let` or a clause".to_owned()
            }
            None if after.starts_with(':') => {
                format!("for a key that is a text, write `\"{name}\"`; a name needs a `let` or a clause")
            }
            None if after.starts_with('(') => {
                format!("define it with `fn {name}(...) = ...` or `game {name}(...) {{ ... }}`")
            }
            None => format!(
                "give it a value with `let {name} = ...`, or with a clause such as `for {name} in 1..9`"
            ),
        };
        self.refuse(fault.hint(hint))
    }

    /// The name that was likely meant, of those that could stand before `after`.
    fn misspelled(&self, name: &str, after: &str) -> Option<&str> {
        let alike = || self.names.alike[name].iter().map(|other| &**other);
        let glossary = glossary(self.locals(), alike(), self.names, self.program);
        let globals = alike().filter(|&other| {
            // Any two letters are near some built-in's name.
            (name.len() > 2 || self.names.users(other).is_some())
                && !(self.is_run_at_once() && self.names.pending.contains_key(other))
        });
        let literals = ["true", "false", "inf"].into_iter().filter(|_| !after.starts_with('('));
        let known = self.locals().chain(globals).chain(literals).chain(self.ruleset.map(|_| "self"));
        nearest(name, known.filter(|&other| nearest(name, [other]).is_some() && glossary.fits(other, after)))
    }

    /// Refuses `ended(g, misere)`: a word on how a game is played, for a callee that takes none.
    /// The signature is that of a built-in or a ruleset; a function may take the word as a text.
    pub fn stray_word(
        &self,
        callee: &tree::Expr,
        signature: Option<&Signature>,
        arguments: &[tree::Argument],
        clauses: &[tree::Clause],
    ) -> Option<Fault> {
        // The library's constants are rulesets of one heap.
        let is_heap_game = || {
            self.meaning(callee) == Some(Meaning::Constant)
                && callee.name().is_some_and(|name| self.names.users(name).is_none())
        };
        let parameters =
            signature.map(|own| &own.parameters[..]).or_else(|| is_heap_game().then_some(&[]))?;
        let takes = |word: &str| {
            parameters.iter().any(|parameter| match &parameter.kind {
                Kind::Choice(words) => words.iter().any(|own| **own == *word),
                kind => *kind == Kind::Text,
            })
        };
        let bound = || clauses.iter().filter_map(tree::Clause::pattern).flat_map(tree::Pattern::names);
        let (word, span) = arguments.iter().find_map(|tree::Argument { value, .. }| {
            let word = value
                .name()
                .filter(|word| Play::NAMES.iter().chain(&Compound::NAMES).any(|w| ***word == **w))?;
            let is_defined =
                self.local(word).is_some() || self.names.item(word).is_some() || self.is_excused(word);
            (!is_defined && !takes(word) && bound().all(|name| name.text != *word))
                .then_some((word, value.span))
        })?;
        let callee = self.quote(callee.span);
        let hint = match Play::named(word) {
            Some(_) => {
                format!("it goes where a value is asked for, as in `grundy(g, {word})` or `good(g, {word})`")
            }
            None => format!("a compound is made with `compound({word}, [g, h])`, or `g as {word}`"),
        };
        let fault = Fault::new(format!("`{callee}` takes no `{word}`")).at(span);
        Some(fault.label("means nothing here").hint(hint))
    }

    /// What to write for a choice or a bound, where the callee is not known.
    fn as_bare_word(&self, name: &str) -> Option<String> {
        // Elsewhere, a single letter is far more likely a variable.
        if name.len() == 1 && !self.is_indirect {
            return None;
        }
        let games = self.program.games.iter().flat_map(|game| game.rules.iter().chain([&game.position]));
        let functions = self.program.functions.iter().map(|function| &function.signature);
        let builtins = Builtin::ALL.iter().map(|builtin| builtin.signature());
        let mut parameters = games.chain(functions).chain(builtins).flat_map(|list| &list.parameters);
        let spelling = parameters.find_map(|parameter| match &parameter.kind {
            Kind::Choice(words) if words.iter().any(|word| **word == *name) => Some(format!("\"{name}\"")),
            Kind::Bound if *parameter.name == *name && self.is_indirect => Some(format!("{name} = ...")),
            _ => None,
        })?;
        Some(format!(
            "define it with `let` or a clause. If you mean a choice or a bound, write `{spelling}`: \
             the bare word works only in a call that names its callee"
        ))
    }

    /// Whether a statement or file with a fault of its own may be what defines the name.
    pub fn is_excused(&self, name: &str) -> bool {
        self.names.excuses_all || self.names.excused.contains(name)
    }

    /// Whether another language's habit accounts for this place. If so, it has been reported.
    pub fn is_habit(&mut self, place: Span) -> bool {
        let covers =
            |known: &Span| known.source == place.source && known.bytes().contains(&place.bytes().start);
        if self.names.explained.iter().any(covers) {
            return true;
        }
        let Some((fault, covered)) = self.habit(place) else { return false };
        // Under a word of another language, the arguments may have mistakes of their own.
        let binds_names = fault.place() == Some(covered) || self.sources.snippet(covered).contains('{');
        self.names.explained.extend(binds_names.then_some(covered));
        self.faults.push(fault);
        true
    }

    /// The habit at this place, and all that it accounts for.
    fn habit(&mut self, place: Span) -> Option<(Fault, Span)> {
        self.names.offers += 1;
        if self.names.offers > MAX_OFFERS || place.source != self.statement.source {
            return None;
        }
        let glossary = glossary(self.locals(), self.names.visible(), self.names, self.program);
        habits::explain(self.sources.text(place.source), self.statement, place, &glossary)
    }

    /// Refuses `grundy[g]`, and `Select[xs, f]` as a whole.
    pub fn is_foreign_index(&mut self, of: &tree::Expr, span: Span) -> bool {
        if of.name().is_some_and(|name| {
            self.local(name).is_none()
                && self.names.item(name).is_none()
                && !self.is_excused(name)
                && !self.names.pending.contains_key(name)
        }) && self.is_habit(of.span)
        {
            return true;
        }

        let is_call = self.meaning(of).is_some_and(is_callable) || matches!(of.kind, tree::ExprKind::Ruleset);
        if is_call && !self.is_habit(of.span) {
            let fault =
                Fault::new("a call takes round brackets").at(span).label("square brackets take an index");
            self.faults.push(fault.hint(format!("write `{}(...)`", self.quote(of.span))));
        }
        is_call
    }

    /// Refuses `2(n + 1)`, `(a + b)(a - b)`, and `n(n + 1)` for a number `n`.
    pub fn is_foreign_product(&mut self, callee: &tree::Expr, span: Span) -> bool {
        use tree::{Binary::*, Operator::Strict};
        let slot = callee.name().and_then(|name| self.local(name));
        let is_number = match callee.ungrouped().kind {
            tree::ExprKind::Number(_) | tree::ExprKind::Binary(Strict(Add | Subtract | Multiply), ..) => true,
            _ => slot.is_some_and(|slot| matches!(self.frame[slot], Kind::Nat | Kind::Int)),
        };
        if is_number {
            let (factor, rest) =
                (self.quote(callee.span), self.quote(Span { start: callee.span.end, ..span }));
            let fault =
                Fault::new("a product needs `*`: only a function or a game is called").at(callee.span);
            let fault = self.rewrite(fault, span, format!("{factor} * {rest}"));
            self.faults.push(fault.label("cannot be called"));
        }
        is_number
    }

    /// Refuses `move {a, b}`, `move [a, b]` and `move a or b`.
    pub fn refuse_several_targets(&mut self, target: &tree::Expr, line: Span) {
        let clauses = self.quote(Span { start: target.span.end, ..line });
        let moves: Vec<_> = match &target.ungrouped().kind {
            tree::ExprKind::Items(tree::Bracket::Round, ..) => return,
            tree::ExprKind::Items(_, items, own) => {
                let own = own
                    .last()
                    .zip(items.last())
                    .map(|(clause, item)| Span { start: item.span.end, ..clause.span });
                let own = own.map(|span| self.quote(span)).unwrap_or_default();
                items.iter().map(|item| [self.quote(item.span), clauses.clone(), own.clone()]).collect()
            }
            tree::ExprKind::Binary(tree::Operator::Or, ..) => alternatives(target)
                .iter()
                .map(|item| [self.quote(item.span), clauses.clone(), String::new()])
                .collect(),
            _ => return,
        };
        let spell = |parts: &[String; 3]| format!("move {}", parts.join(" ").trim_end().replace("  ", " "));
        let fault =
            Fault::new("a `move` leads to one position: each needs a `move` of its own").at(target.span);
        let fault = match moves.iter().map(spell).collect::<Vec<_>>().join("; ") {
            lines if lines.is_empty() => {
                fault.hint("a game without moves needs no `move`; `move 0` ends the game")
            }
            lines => self.rewrite(fault, line, lines),
        };
        self.faults.push(fault.label("not one position"));
    }

    /// Refuses `2^{3}`, which is a power in TeX.
    pub fn refuse_tex_power(&mut self, base: &tree::Expr, exponent: &tree::Expr) {
        let is_set = |expr: &tree::Expr| matches!(expr.kind, tree::ExprKind::Items(tree::Bracket::Curly, ..));
        if let tree::ExprKind::Items(tree::Bracket::Curly, items, clauses) = &exponent.kind
            && let ([only], [], false) = (&items[..], &clauses[..], is_set(base))
            && base.span.end + 1 == exponent.span.start
        {
            let (inside, is_plain) = (self.quote(only.span), only.depth <= 1);
            let inside = if is_plain { inside } else { format!("({inside})") };
            let place = Span { start: base.span.end, ..exponent.span };
            let fault = Fault::new("a power is written with `**`").at(place).label("braces make a set");
            let new = format!("{} ** {inside}", self.quote(base.span));
            self.faults.push(self.rewrite(fault, base.span.to(exponent.span), new));
        }
    }

    /// The fault of `xs.length` or `g.Options()`, if it has not been reported. In a definition, a plain field
    /// may belong to a later game.
    pub fn foreign_method(&mut self, name: &Word, may_be_key: bool) -> Option<Fault> {
        let is_called = self.sources.text(name.span.source)[name.span.end as usize..].starts_with('(');
        let is_field = !self.is_run_at_once() && !name.text.starts_with(char::is_uppercase)
            || built_in_fields().any(|own| *own == *name.text);
        if self.names.fields.contains_key(&name.text) || is_field && !is_called {
            return None;
        }
        if may_be_key && let Some((fault, _)) = self.habit(name.span) {
            return Some(fault);
        }
        let is_told = !may_be_key && self.is_habit(name.span);
        (is_called && self.is_run_at_once() && !is_told).then(|| {
            let fault = Fault::new("there are no methods: a function stands before its arguments");
            fault.at(name.span).label("no game has this parameter").hint("write `f(x, y)` for `x.f(y)`")
        })
    }
}
