//! Games, functions, and the statements that run.

use std::sync::Arc;

use super::code::{FAULTY, Translator};
use super::mentions::NameKind;
use super::{LAST_RESULT, Scope};
use crate::diagnostic::{Fault, SourceId, Span, nearest};
use crate::ir::{
    Action, Expr, Function, FunctionId, Game, GameId, Items, Kind, Meaning, Origin, Parameter, Pattern,
    Program, Rule, Signature, Slot, Statement,
};
use crate::syntax;
use crate::syntax::tree::{self, DefinitionNode, StatementKind, Word};

const KINDS: [(&str, Kind); 14] = [
    ("nat", Kind::Nat),
    ("int", Kind::Int),
    ("bool", Kind::Bool),
    ("text", Kind::Text),
    ("list", Kind::List(Items::Any)),
    ("list(nat)", Kind::List(Items::Nat)),
    ("list(int)", Kind::List(Items::Int)),
    ("set", Kind::Set(Items::Any)),
    ("set(nat)", Kind::Set(Items::Nat)),
    ("set(int)", Kind::Set(Items::Int)),
    ("map", Kind::Map),
    ("board", Kind::Board),
    ("game", Kind::Game),
    ("value", Kind::Value),
];

/// Adds a game or function with its signature alone, so that calls of it can be checked.
pub(super) fn declare(
    statement: &tree::Statement,
    definition: &DefinitionNode,
    prefix: &str,
    origin: Origin,
    program: &mut Program,
) -> Meaning {
    let (name, span) = (format!("{prefix}{}", definition.name.text).into(), statement.span);
    if let StatementKind::Game(_) = statement.kind {
        let rules = definition.rules.as_ref().map(|rules| outline(rules, false));
        let position = outline(&definition.parameters, true);
        program.games.push(Arc::new(Game {
            name,
            origin,
            rules,
            position,
            tests: vec![],
            body: vec![],
            frame: 0,
        }));
        return Meaning::Game(GameId(program.games.len() - 1));
    }
    let (signature, result) = (outline(&definition.parameters, false), Expr { kind: FAULTY, span });
    program.functions.push(Arc::new(Function { name, origin, signature, lets: vec![], result, frame: 0 }));
    Meaning::Function(FunctionId(program.functions.len() - 1))
}

/// The signature, with a placeholder for each default.
fn outline(parameters: &tree::Parameters, is_position: bool) -> Signature {
    let outline = |parameter: &tree::Parameter| {
        let kind = match &parameter.marks[..] {
            [] if parameter.is_bound => Kind::Bound,
            [] if is_position => Kind::Nat,
            [] => Kind::Any,
            [mark] => {
                KINDS.into_iter().find(|(name, _)| **name == *mark.text).map_or(Kind::Any, |(_, kind)| kind)
            }
            choices => Kind::Choice(choices.iter().map(|choice| choice.text.clone()).collect()),
        };
        let default = parameter.default.as_ref().map(|default| Expr { kind: FAULTY, span: default.span });
        Parameter { name: parameter.name.text.clone(), kind, default }
    };
    Signature {
        parameters: parameters.list.iter().map(outline).collect(),
        semicolon: parameters.semicolon,
        is_position,
    }
}

impl Translator<'_, '_> {
    pub fn game(&mut self, definition: &DefinitionNode, id: GameId) {
        self.own(&definition.name, Meaning::Game(id));
        let first = self.program.games[id.0].first_position_slot();
        self.frame.resize(first + definition.parameters.list.len(), Kind::Any);
        let rules = definition.rules.as_ref().map(|rules| self.signature(rules, Game::SELF + 1, false));
        let position = self.signature(&definition.parameters, first, true);
        let tests = definition.tests.iter().map(|test| self.expr(test)).collect();
        self.ruleset = Some(id);
        let body = definition.body.iter().filter_map(|statement| self.rule(statement)).collect();
        self.refuse_several_pictures(&definition.body);
        let (name, origin) = (self.program.games[id.0].name.clone(), self.program.games[id.0].origin);
        self.program.games[id.0] =
            Arc::new(Game { name, origin, rules, position, tests, body, frame: self.frame.len() });
    }

    fn rule(&mut self, statement: &tree::Statement) -> Option<Rule> {
        self.statement = statement.span;
        match &statement.kind {
            StatementKind::Let(pattern, value) => {
                let (pattern, value) = self.binding(pattern, value);
                Some(Rule::Let(pattern, value))
            }
            &StatementKind::Move(player, ref target, ref clauses) => {
                self.refuse_several_targets(target, statement.span);
                let (clauses, target) = self.under(clauses, |code| code.expr(target));
                Some(Rule::Move { player, target, clauses, span: statement.span })
            }
            StatementKind::Same(target, clauses) => {
                let (clauses, target) = self.under(clauses, |code| code.expr(target));
                Some(Rule::Same { target, clauses, span: statement.span })
            }
            StatementKind::Picture(picture) => Some(Rule::Show(self.expr(picture))),
            _ => self
                .misplaced(statement, "a game's body holds only `let`, `move`, `same` and `show` statements"),
        }
    }

    fn refuse_several_pictures(&mut self, body: &[tree::Statement]) {
        let mut pictures =
            body.iter().filter(|statement| matches!(statement.kind, StatementKind::Picture(_)));
        let (Some(first), Some(second)) = (pictures.next(), pictures.next()) else { return };
        let fault = Fault::new("a game has at most one `show`").at(second.span).label("the second");
        let hint = "join the two, or choose between them with `show if TEST then A else B`";
        self.faults.push(fault.also(first.span, "the first").hint(hint));
    }

    pub fn function(&mut self, definition: &DefinitionNode, id: FunctionId) {
        let span = self.statement;
        self.own(&definition.name, Meaning::Function(id));
        self.frame.resize(definition.parameters.list.len(), Kind::Any);
        let signature = self.signature(&definition.parameters, 0, false);
        let (mut lets, mut result) = (vec![], Expr { kind: FAULTY, span });
        for (index, statement) in definition.body.iter().enumerate() {
            self.statement = statement.span;
            match &statement.kind {
                StatementKind::Let(pattern, value) => lets.push(self.binding(pattern, value)),
                StatementKind::Show(value) if index + 1 == definition.body.len() => result = self.expr(value),
                _ => {
                    _ = self
                        .misplaced::<()>(statement, "a function's body holds `let`s and then one expression")
                }
            }
        }
        if definition.body.iter().all(|statement| matches!(statement.kind, StatementKind::Let(..))) {
            let fault = Fault::new(format!("the function `{}` has no result", definition.name.text));
            let fault = fault.at(definition.name.span).label("its body ends without an expression");
            self.faults.push(
                fault.hint("end the body with the value to give, as in `{ let half = n // 2; half + 1 }`"),
            );
        }
        let (name, origin) = (self.program.functions[id.0].name.clone(), self.program.functions[id.0].origin);
        self.program.functions[id.0] =
            Arc::new(Function { name, origin, signature, lets, result, frame: self.frame.len() });
    }

    fn own(&mut self, name: &Word, meaning: Meaning) {
        if &*name.text == LAST_RESULT {
            let fault = Fault::new("`_` cannot be defined").at(name.span).label("stands for the last result");
            self.faults.push(fault.hint("choose another name"));
        }
        self.owner = Some((name.text.clone(), meaning));
    }

    /// Binds the parameters to the slots from `first`, which are set aside: a default may need others.
    fn signature(&mut self, parameters: &tree::Parameters, first: Slot, is_position: bool) -> Signature {
        let mut signature = outline(parameters, is_position);
        for ((written, parameter), slot) in parameters.list.iter().zip(&mut signature.parameters).zip(first..)
        {
            self.check_marks(written, &parameter.kind);
            parameter.default =
                written.default.as_ref().map(|default| self.value_for(&parameter.kind, default));
            self.frame[slot] = parameter.kind.clone();
            self.bind_to(slot, &written.name, 0, NameKind::Parameter);
        }
        signature
    }

    fn check_marks(&mut self, parameter: &tree::Parameter, kind: &Kind) {
        let ([mark], Kind::Any) = (&parameter.marks[..], kind) else { return };
        let usual = match &*mark.text.to_lowercase() {
            "str" | "string" | "char" => Some("text"),
            "integer" | "number" | "long" | "i32" | "i64" | "z" | "ℤ" => Some("int"),
            "natural" | "unsigned" | "uint" | "usize" | "u32" | "u64" | "n" | "ℕ" => Some("nat"),
            "boolean" => Some("bool"),
            "tuple" | "array" | "vec" | "vector" | "pair" | "graph" => Some("list"),
            "dict" | "dictionary" | "hashmap" | "association" => Some("map"),
            "position" => Some("game"),
            other => nearest(other, KINDS.map(|(name, _)| name)),
        };
        let hint = match usual {
            Some(kind) => format!("write `{}: {kind}`", parameter.name.text),
            None => "the kinds are nat, int, bool, text, list, set, map and game, and list or set with (nat) or (int); \
                     a choice is written `a | b`"
                .to_owned(),
        };
        let fault = Fault::new(format!("unknown kind `{}`", mark.text)).at(mark.span);
        self.faults.push(fault.label("not a kind of parameter").hint(hint).fix(mark.span, usual));
    }

    /// A top-level `let`, and one more for each of its names that has a setting.
    pub fn constant(&mut self, written: &tree::Pattern, value: &tree::Expr, scope: &Scope) -> Vec<Statement> {
        let is_used_file = self.names.is_used_file;
        let setting = |name: &str| scope.settings.get(name).filter(|_| !is_used_file).map(|s| s.expression);
        let (pattern, value) = self.scoped(|code| code.binding(written, value));
        let is_kept = |name: &str| setting(name).is_none();
        let mut statements = vec![];
        if !matches!(&pattern, Pattern::Name(_, name) if !is_kept(name)) {
            statements.push(self.export(pattern, value, is_kept));
        }
        for name in written.names() {
            if let Some(value) = setting(&name.text).map(|source| self.setting(name, source)) {
                let slot = self.scoped(|code| code.bind(name, Kind::Any, code.frame.len()));
                statements.push(self.export(Pattern::Name(slot, name.text.clone()), value, |_| true));
            }
        }
        statements
    }

    fn export(&mut self, pattern: Pattern, value: Expr, is_wanted: impl Fn(&str) -> bool) -> Statement {
        let mut exports = vec![];
        for (slot, name) in pattern.variables() {
            if &*name != LAST_RESULT && is_wanted(&name) {
                self.names.pending.remove(&name);
                let global = self.names.global(&name, Meaning::Constant, self.program);
                if let Kind::Choice(texts) = &self.frame[slot] {
                    self.names.texts.insert(global, texts.clone());
                }
                exports.push((slot, global));
            }
        }
        self.run(Action::Let { pattern, value, exports })
    }

    fn setting(&mut self, name: &Word, source: SourceId) -> Expr {
        let text = self.sources.text(source);
        let not_one = Fault::new(format!("the value for `{}` must be one expression", name.text));
        match syntax::parse_expression(text, source, not_one.hint(format!("write `--set {}=100`", name.text)))
        {
            Ok(value) => self.expr(&value),
            Err(faults) => {
                self.faults.extend(faults);
                Expr { kind: FAULTY, span: source.span(0..text.len()) }
            }
        }
    }

    /// A `check` or a bare expression.
    pub fn action(&mut self, statement: &tree::Statement) -> Option<Statement> {
        let action = match &statement.kind {
            StatementKind::Show(expr) => Action::Show(self.expr(expr)),
            StatementKind::Check(test, clauses) => {
                let (clauses, test) = self.under(clauses, |code| code.expr(test));
                Action::Check { test, clauses }
            }
            StatementKind::Move(..) => {
                return self.misplaced(statement, "`move` stands only in the body of a game");
            }
            _ => return None,
        };
        Some(self.run(action))
    }

    fn run(&self, action: Action) -> Statement {
        Statement { action, frame: self.frame.len(), span: self.statement }
    }

    fn misplaced<T>(&mut self, statement: &tree::Statement, message: &str) -> Option<T> {
        let written = self.quote(statement.span);
        let lacks_move = matches!(statement.kind, StatementKind::Show(_)) && self.ruleset.is_some();
        let hint = match &statement.kind {
            StatementKind::Broken => return None,
            _ if lacks_move => format!("write `move {written}`"),
            StatementKind::Show(_) => format!("give it a name: `let part = {written}`"),
            StatementKind::Move(..) if self.owner.is_some() => "write `game` in place of `fn`".into(),
            StatementKind::Move(..) => format!("write `game heap(n) {{ {written} }}`"),
            _ => "move it to the top level of the file".into(),
        };
        let mut place = statement.span;
        if let StatementKind::Game(inner) | StatementKind::Function(inner) = &statement.kind {
            self.names.excused.insert(inner.name.text.clone());
            place = place.to(inner.name.span);
        }
        let fault = Fault::new(message).at(place).label("cannot stand here").hint(hint);
        self.faults.push(fault.fix(Span { end: place.start, ..place }, lacks_move.then_some("move ")));
        None
    }
}
