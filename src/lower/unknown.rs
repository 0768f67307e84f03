//! Names and forms that mean nothing here, and what was likely meant.

use super::code::{Code, FAULTY};
use super::names::Namespace;
use crate::diagnostic::{Fault, Sources, Span, nearest};
use crate::ir::{Builtin, ExprKind, Kind, Meaning, Program};
use crate::syntax::habits::{self, Glossary};
use crate::syntax::tree::{self, Tree, Word};

/// No more faults than this are shown, and finding an offer for each takes time.
const MAX_OFFERS: usize = 40;

pub(super) const REPORT_FIELDS: [&str; 14] = [
    "rows",
    "differences",
    "same",
    "outcome",
    "grundy",
    "ks",
    "found",
    "proved",
    "period",
    "preperiod",
    "saltus",
    "source",
    "winnable",
    "moves",
];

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
        let (text, glossary) = (sources.text(statement.source), glossary([], names, program));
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
    names: &'a Namespace,
    program: &Program,
) -> Glossary<'a> {
    let mut glossary = Glossary::default();
    locals.into_iter().for_each(|name| glossary.add(name, false));
    for name in names.visible() {
        let meaning = names.item(name).and_then(|item| Some(program.resolve(item.described()?.global).1));
        // The library's constants are rulesets, such as `kayles`.
        glossary.add(name, meaning.is_some_and(is_callable) || names.users(name).is_none());
    }
    glossary.fields = names.fields.keys().map(|field| &**field).chain(REPORT_FIELDS).collect();
    glossary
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

impl Code<'_, '_> {
    pub fn unknown(&mut self, name: &str, span: Span) -> ExprKind {
        if self.is_excused(name) || self.is_habit(span) {
            return FAULTY;
        }
        let fault = Fault::new(format!("unknown name `{name}`")).at(span).label("not defined");
        if self.faults.len() > MAX_OFFERS {
            return self.refuse(fault);
        }
        let words = ["true", "false", "inf", "self"];
        let after = self.sources.text(span.source)[span.end as usize..].chars().next();
        // Any two letters are near some built-in's name.
        let globals =
            self.names.visible().filter(|other| name.len() > 2 || self.names.users(other).is_some());
        let near = || nearest(name, self.locals().chain(globals).chain(words));
        let hint = match self.as_bare_word(name).or_else(|| Some(format!("did you mean `{}`?", near()?))) {
            Some(hint) => hint,
            None if after == Some('(') => {
                format!("define it with `fn {name}(...) = ...` or `game {name}(...) {{ ... }}`")
            }
            None => format!(
                "give it a value with `let {name} = ...`, or with a clause such as `for {name} in 1..9`"
            ),
        };
        self.refuse(fault.hint(hint))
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
            Kind::Bound if *parameter.name == *name => Some(format!("{name} = ...")),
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
        if self
            .names
            .explained
            .iter()
            .any(|known| known.source == place.source && known.bytes().contains(&place.bytes().start))
        {
            return true;
        }
        self.names.offers += 1;
        if self.names.offers > MAX_OFFERS || place.source != self.statement.source {
            return false;
        }
        let (text, glossary) =
            (self.sources.text(place.source), glossary(self.locals(), self.names, self.program));
        let Some((fault, covered)) = habits::explain(text, self.statement, place, &glossary) else {
            return false;
        };
        // Under a word of another language, the arguments may have mistakes of their own.
        let binds_names = fault.place() == Some(covered) || self.sources.snippet(covered).contains('{');
        self.names.explained.extend(binds_names.then_some(covered));
        self.faults.push(fault);
        true
    }

    /// Refuses `grundy[g]`.
    pub fn is_foreign_index(&mut self, of: &tree::Expr, span: Span) -> bool {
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
        use tree::Operator::{Add, Multiply, Subtract};
        let slot = callee.name().and_then(|name| self.local(name));
        let is_number = match callee.ungrouped().kind {
            tree::ExprKind::Number(_) | tree::ExprKind::Binary(Add | Subtract | Multiply, ..) => true,
            _ => slot.is_some_and(|slot| matches!(self.frame[slot], Kind::Nat | Kind::Int)),
        };
        if is_number {
            let (factor, rest) =
                (self.quote(callee.span), self.quote(Span { start: callee.span.end, ..span }));
            let fault =
                Fault::new("a product needs `*`: only a function or a game is called").at(callee.span);
            self.faults.push(fault.label("cannot be called").hint(format!("write `{factor} * {rest}`")));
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
        let hint = match moves.iter().map(spell).collect::<Vec<_>>().join("; ") {
            lines if lines.is_empty() => {
                "a game without moves needs no `move`; `move 0` ends the game".to_owned()
            }
            lines => format!("write `{lines}`"),
        };
        let fault =
            Fault::new("a `move` leads to one position: each needs a `move` of its own").at(target.span);
        self.faults.push(fault.label("not one position").hint(hint));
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
            self.faults.push(fault.hint(format!("write `{} ** {inside}`", self.quote(base.span))));
        }
    }

    /// Refuses `xs.length` and `g.Options()`. In a definition, a plain field may belong to a later game.
    pub fn check_method(&mut self, name: &Word) {
        let is_called = self.sources.text(name.span.source)[name.span.end as usize..].starts_with('(');
        let is_field = !self.is_run_at_once() && !name.text.starts_with(char::is_uppercase)
            || REPORT_FIELDS.contains(&&*name.text);
        if self.names.fields.contains_key(&name.text) || is_field && !is_called || self.is_habit(name.span) {
            return;
        }
        if is_called && self.is_run_at_once() {
            let fault =
                Fault::new("there are no methods: a function stands before its arguments").at(name.span);
            self.faults.push(fault.label("no game has this parameter").hint("write `f(x, y)` for `x.f(y)`"));
        }
    }
}
