//! The key of a ruleset: a hash of its rules of play, with all that they read.
//!
//! Games, functions and variables are numbered as they are met, and a constant or a file is taken by its value.
//! A name gets in only where the rules could tell it from another. Every word and text that is hashed here is part of
//! the stored format.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cache::{Key, KeyMaker};
use crate::diagnostic::Cause;
use crate::ir::{Argument, Builtin, Class, Clause, Definition, Expr, ExprKind, Function, Game, Items, Kind};
use crate::ir::{Meaning, Name, Pattern, QuestionKind, Rule, Signature, Slot};
use crate::limits::with_stack;
use crate::solve::Solving;
use crate::solve::attempt::{Attempt, refuse, unfit};
use crate::value::{Ruleset, RulesetId, Site, Value};

const UNKNOWN_FILE: &str = "reads a file whose name is known only in play";

#[derive(Clone, Copy)]
pub struct Fingerprint {
    pub key: Key,
    /// Whether any game that the rules reach has a `same` line.
    pub has_same: bool,
    /// Whether they ask for values, or reach another ruleset, so that even a table may take a value from a search.
    pub may_search: bool,
}

/// What becomes of the value of an expression.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Anything: it may be sorted, for one.
    Value,
    /// It is only played, as a target is.
    Played,
    /// It is called, for a result that is only played or not.
    Called { is_played: bool },
}

struct Walk<'a, 'b> {
    solving: &'a mut Solving<'b>,
    key: KeyMaker,
    /// In the order in which they were met, from the ruleset's own game on.
    definitions: IndexSet<Meaning>,
    /// The number of each value with parts, since one may be shared many times over.
    values: FxHashMap<Value, usize>,
    /// The variables of the definition at hand, and that itself if it is a game.
    slots: IndexSet<Slot>,
    game: Option<Arc<Game>>,
    /// While that is the ruleset's own: its frame, with the rule arguments.
    frame: Vec<Value>,
    /// The names of fields and arguments whose place is known only when the code runs.
    spoken: FxHashSet<Name>,
    /// Whether a game or position is ever more than played, and the functions that are more than called.
    has_game_as_value: bool,
    function_values: IndexSet<usize>,
    asks: bool,
    /// Whether the name of a file comes from the rule arguments, and whether other arguments may be given.
    reads_by_arguments: bool,
    has_relatives: bool,
}

/// `variant` is what a table has folded into the rules of its positions' arguments.
pub fn fingerprint(solving: &mut Solving, ruleset: RulesetId, variant: &[Value]) -> Attempt<Fingerprint> {
    let Ruleset { game, arguments, .. } = solving.heap.ruleset(ruleset).clone();
    let mut frame: Vec<_> =
        [Value::Ruleset(ruleset)].into_iter().chain(solving.heap.iter(arguments)).collect();
    frame.resize(game.frame, Value::Nothing);
    let mut walk = Walk {
        solving,
        key: KeyMaker::new("ruleset"),
        definitions: IndexSet::new(),
        values: FxHashMap::default(),
        slots: IndexSet::new(),
        game: None,
        frame,
        spoken: FxHashSet::default(),
        has_game_as_value: false,
        function_values: IndexSet::new(),
        asks: false,
        reads_by_arguments: false,
        has_relatives: false,
    };
    walk.ruleset(ruleset)?;
    variant.iter().try_for_each(|&value| walk.value(value, Role::Value))?;
    let mut definitions = vec![];
    while let Some(&meaning) = walk.definitions.get_index(definitions.len()) {
        let Some(definition) = walk.solving.definitions.program.definition(meaning) else { break };
        match &definition {
            Definition::Game(game) => walk.game(game)?,
            Definition::Function(function) => walk.function(function)?,
        }
        walk.frame.clear();
        definitions.push(definition);
    }
    walk.finish(&definitions)
}

impl Walk<'_, '_> {
    /// Adds what the rules can tell of names, and of the order in which they were defined.
    fn finish(mut self, definitions: &[Definition]) -> Attempt<Fingerprint> {
        if self.reads_by_arguments && self.has_relatives {
            return unfit("its rules read a file whose name is known only in play");
        }
        let mut games = vec![];
        for (definition, meaning) in definitions.iter().zip(&self.definitions) {
            let signatures = match definition {
                Definition::Game(game) => game.rules.iter().chain([&game.position]).collect(),
                Definition::Function(function) => vec![&function.signature],
            };
            for parameter in signatures.into_iter().flat_map(|signature| &signature.parameters) {
                self.key.text(if self.spoken.contains(&parameter.name) { &parameter.name } else { "" });
            }
            if let (Definition::Game(game), Meaning::Game(id)) = (definition, meaning) {
                games.push((id.0, game));
            }
        }
        let names = |game: &Game| Vec::from_iter(game.position.parameters.iter().map(|own| own.name.clone()));
        for &(id, game) in &games {
            // A `where` has two readings in moves to a game whose parameters have the same names, too.
            for (_, other) in games.iter().filter(|_| !game.tests.is_empty()) {
                self.key.word((names(game) == names(other)).into());
            }
            // Positions are sorted by name, and some members of a built-in family have names of their own.
            if self.has_game_as_value && (games.len() > 1 || self.has_relatives) {
                let rank = games.iter().filter(|other| other.0 < id).count();
                self.key.text(&game.name).count(rank).word(game.origin.span.in_prelude().into());
            }
        }
        for id in &self.function_values {
            self.key.count(self.function_values.iter().filter(|other| *other < id).count());
        }
        Ok(Fingerprint {
            key: self.key.finish(),
            has_same: games
                .iter()
                .any(|(_, game)| game.body.iter().any(|rule| matches!(rule, Rule::Same { .. }))),
            may_search: self.asks || self.has_relatives || games.len() > 1,
        })
    }

    fn game(&mut self, game: &Arc<Game>) -> Attempt<()> {
        self.slots = (0..game.first_position_slot() + game.position.parameters.len()).collect();
        self.game = Some(game.clone());
        self.key.text("game");
        self.all(game.rules.as_slice(), Self::signature)?;
        self.signature(&game.position)?;
        self.all(&game.tests, Self::operand)?;
        self.all(&game.rules_of_play(), |walk, rule| match rule {
            Rule::Let(pattern, value) => walk.binding("let", pattern, value),
            Rule::Move { player, target, clauses, .. } => {
                walk.key.text(player.map_or("move", |player| player.name()));
                walk.all(clauses, Self::clause).and_then(|()| walk.expr(target, Role::Played))
            }
            Rule::Same { .. } | Rule::Show(_) => Ok(()),
        })
    }

    fn function(&mut self, function: &Function) -> Attempt<()> {
        (self.slots, self.game) = ((0..function.signature.parameters.len()).collect(), None);
        self.key.text("fn");
        self.signature(&function.signature)?;
        self.all(&function.lets, |walk, (pattern, value)| walk.binding("let", pattern, value))?;
        self.operand(&function.result)
    }

    fn signature(&mut self, signature: &Signature) -> Attempt<()> {
        self.key.count(signature.semicolon.map_or(0, |place| place + 1));
        self.all(&signature.parameters, |walk, parameter| {
            walk.kind(&parameter.kind);
            walk.all(parameter.default.as_slice(), Self::operand)
        })
    }

    fn kind(&mut self, kind: &Kind) {
        let of = |items: &Items| match items {
            Items::Any => "any",
            Items::Nat => "nat",
            Items::Int => "int",
        };
        match kind {
            Kind::Any => self.key.text("any"),
            Kind::Nat => self.key.text("nat"),
            Kind::Int => self.key.text("int"),
            Kind::Bool => self.key.text("bool"),
            Kind::Text => self.key.text("text"),
            Kind::List(items) => self.key.text("list").text(of(items)),
            Kind::Set(items) => self.key.text("set").text(of(items)),
            Kind::Map => self.key.text("map"),
            Kind::Value => self.key.text("value"),
            Kind::Board => self.key.text("board"),
            Kind::Game => self.key.text("game"),
            Kind::Choice(words) => {
                words.iter().fold(self.key.text("choice").count(words.len()), |key, word| key.text(word))
            }
            Kind::Bound => self.key.text("bound"),
        };
    }

    fn all<T>(&mut self, items: &[T], mut each: impl FnMut(&mut Self, &T) -> Attempt<()>) -> Attempt<()> {
        self.key.count(items.len());
        items.iter().try_for_each(|item| each(self, item))
    }

    fn clause(&mut self, clause: &Clause) -> Attempt<()> {
        match clause {
            Clause::For(pattern, items) => self.binding("for", pattern, items),
            Clause::With(pattern, value) => self.binding("with", pattern, value),
            Clause::If(test) => self.form("if", [test], Role::Value),
        }
    }

    fn binding(&mut self, word: &str, pattern: &Pattern, value: &Expr) -> Attempt<()> {
        self.form(word, [value], Role::Value).and_then(|()| self.pattern(pattern))
    }

    fn pattern(&mut self, pattern: &Pattern) -> Attempt<()> {
        match pattern {
            Pattern::Name(slot, _) => self.variable(*slot),
            Pattern::List(items, _) => {
                self.key.text("list");
                self.all(items, Self::pattern)?
            }
        }
        Ok(())
    }

    fn variable(&mut self, slot: Slot) {
        self.key.text("variable").count(self.slots.insert_full(slot).0);
    }

    fn operand(&mut self, expr: &Expr) -> Attempt<()> {
        self.expr(expr, Role::Value)
    }

    /// A word, and then some expressions.
    fn form<'e>(&mut self, word: &str, parts: impl IntoIterator<Item = &'e Expr>, role: Role) -> Attempt<()> {
        self.key.text(word);
        self.all(&Vec::from_iter(parts), |walk, part| walk.expr(part, role))
    }

    fn expr(&mut self, expr: &Expr, role: Role) -> Attempt<()> {
        self.solving.limits.tick(1)?;
        with_stack(|| self.parts(expr, role)).map_err(|obstacle| obstacle.at(expr.span))
    }

    fn parts(&mut self, expr: &Expr, role: Role) -> Attempt<()> {
        use ExprKind::*;
        let handed_on = if role == Role::Played { role } else { Role::Value };
        match &expr.kind {
            Number(number) => self.value(Value::Int(*number), role),
            Inf => self.value(Value::Inf, role),
            Bool(truth) => self.value((*truth).into(), role),
            Big(_) | Text(_) => {
                let value = self.solving.evaluate(expr, &[])?;
                self.value(value, role)
            }
            Local(slot) => {
                self.has_game_as_value |= self.game.is_some() && *slot == Game::SELF && !role.is_played();
                self.variable(*slot);
                Ok(())
            }
            Global(_) => match self.global(expr) {
                Some(value) => self.value(value, role),
                None => unfit("has no value yet"),
            },
            List(items) => self.form("[]", items, handed_on),
            Set(list) => self.form("{}", [&**list], Role::Value),
            Map(list) => self.form("{:}", [&**list], Role::Value),
            Comprehension { item, clauses } => {
                self.key.text("[for]");
                self.all(clauses, Self::clause).and_then(|()| self.expr(item, handed_on))
            }
            Range { from, to, inclusive, step } => {
                let parts = [&**from, to].into_iter().chain(step.as_deref());
                self.form(if *inclusive { ".." } else { "..<" }, parts, Role::Value)
            }
            Negate(of) => self.form("negate", [&**of], Role::Value),
            Not(of) => self.form("not", [&**of], Role::Value),
            And(a, b) => self.form("and", [&**a, b], Role::Value),
            Or(a, b) => self.form("or", [&**a, b], Role::Value),
            Binary(operator, a, b) => self.form(operator.symbol(), [&**a, b], handed_on),
            Compare { first, rest, ambiguous } => {
                self.form(
                    if ambiguous.is_some() { "bare compare" } else { "compare" },
                    [&**first],
                    Role::Value,
                )?;
                self.all(rest, |walk, (comparison, next)| walk.form(comparison.symbol(), [next], Role::Value))
            }
            If { test, then, otherwise } => {
                self.form("if", [&**test], Role::Value)?;
                self.form("then", [&**then, otherwise], handed_on)
            }
            As { game, compound } => self.form("as", [&**game, compound], handed_on),
            Index { of, index } => self.form("index", [&**of, index], Role::Value),
            Slice { of, from, to, inclusive } => {
                self.form("slice", [&**of], Role::Value)?;
                self.form("from", from.as_deref(), Role::Value)?;
                self.form(if *inclusive { ".." } else { "..<" }, to.as_deref(), Role::Value)
            }
            Field { of, name, mistake } => {
                self.spoken.insert(name.clone());
                self.key.text("field").text(name).word(mistake.is_some().into());
                self.operand(of)
            }
            Call { callee, arguments } => self.call(expr, callee, arguments, role),
            Survey { .. } => unfit("makes a report"),
        }
    }

    /// What a global's name stands for. Any game is taken as a family.
    fn global(&self, expr: &Expr) -> Option<Value> {
        let ExprKind::Global(global) = expr.kind else { return None };
        let sense = self.solving.definitions.sense(global);
        match sense.meaning {
            Meaning::Builtin(builtin) => Some(Value::Builtin(builtin)),
            Meaning::Function(id) => Some(Value::Function(id)),
            Meaning::Game(id) => Some(Value::Family(id)),
            Meaning::Empty => Some(Value::EMPTY),
            Meaning::Constant | Meaning::Alias(_) => sense.value,
        }
    }

    fn call(&mut self, call: &Expr, callee: &Expr, arguments: &[Argument], role: Role) -> Attempt<()> {
        use QuestionKind::*;
        let builtin = self.solving.definitions.program.builtin(callee);
        let given = match builtin.map(Builtin::class) {
            Some(Class::Reading) => return self.file(call),
            Some(Class::Question(Outcome | Good | Grundy | Ks | Remoteness | Suspense | Ended)) => {
                Role::Played
            }
            _ if matches!(builtin, Some(Builtin::Sum | Builtin::Compound)) && role == Role::Played => role,
            _ => Role::Value,
        };
        self.form("call", [callee], Role::Called { is_played: role.is_played() })?;
        self.all(arguments, |walk, Argument { name, value, .. }| {
            let signature = walk.signature_of(callee);
            match name {
                None => walk.key.text("next"),
                Some(name) if builtin.is_some() => walk.key.text("name").text(name),
                Some(name) => {
                    match signature.and_then(|own| own.parameters.iter().position(|p| p.name == *name)) {
                        Some(place) => walk.key.text("place").count(place),
                        None => {
                            walk.spoken.insert(name.clone());
                            walk.key.text("name").text(name)
                        }
                    }
                }
            };
            walk.expr(value, given)
        })
    }

    /// That of a callee that is known without running anything.
    fn signature_of(&self, callee: &Expr) -> Option<&Signature> {
        let program = &self.solving.definitions.program;
        match (&callee.kind, self.global(callee)) {
            (ExprKind::Local(Game::SELF), _) => Some(&self.game.as_ref()?.position),
            (ExprKind::Call { callee, .. }, _) if let Some(Value::Family(id)) = self.global(callee) => {
                Some(&program.games[id.0].position)
            }
            (_, Some(Value::Function(id))) => Some(&program.functions[id.0].signature),
            (_, Some(Value::Ruleset(id))) => Some(&self.solving.heap.ruleset(id).game.position),
            (_, Some(Value::Family(id))) => {
                program.games[id.0].rules.as_ref().or(Some(&program.games[id.0].position))
            }
            _ => None,
        }
    }

    /// A call of `read`, by what it gives.
    fn file(&mut self, call: &Expr) -> Attempt<()> {
        let (slots, own) = (call.free_slots(), self.game.clone().filter(|_| !self.frame.is_empty()));
        let is_given =
            |slot: &Slot| own.as_ref().is_some_and(|game| (1..game.first_position_slot()).contains(slot));
        if !slots.iter().all(is_given) {
            return refuse(call.span, UNKNOWN_FILE);
        }
        self.reads_by_arguments |= !slots.is_empty();
        let mut frame = self.frame.clone();
        call.any(&mut |expr| {
            if let ExprKind::Comprehension { clauses, .. } = &expr.kind {
                let bound = clauses.iter().filter_map(Clause::pattern).flat_map(Pattern::variables);
                bound.for_each(|(slot, _)| frame.resize(frame.len().max(slot + 1), Value::Nothing));
            }
            false
        });
        match self.solving.evaluate(call, &frame) {
            Err(fault) if fault.cause() == Cause::Error => unfit("is an error"),
            value => self.value(value?, Role::Value),
        }
    }

    fn mention(&mut self, meaning: Meaning) {
        let (number, is_new) = self.definitions.insert_full(meaning);
        let is_family = || matches!(meaning, Meaning::Game(id) if self.solving.definitions.program.games[id.0].rules.is_some());
        self.has_relatives |= number == 0 && !is_new && is_family();
        self.key.text("definition").count(number);
    }

    fn ruleset(&mut self, ruleset: RulesetId) -> Attempt<()> {
        let &Ruleset { id, arguments, mark, is_negated, .. } = self.solving.heap.ruleset(ruleset);
        self.key
            .text(if is_negated { "negated ruleset" } else { "ruleset" })
            .text(mark.map_or("", |mark| mark.name()));
        self.mention(Meaning::Game(id));
        self.value(arguments, Role::Value)
    }

    /// It is kept.
    fn value(&mut self, value: Value, role: Role) -> Attempt<()> {
        self.solving.limits.tick(1)?;
        let is_game =
            matches!(value, Value::Family(_) | Value::Ruleset(_) | Value::Atom(_) | Value::Compound(_));
        self.has_game_as_value |= is_game && value != Value::EMPTY && !role.is_played();
        match value {
            Value::Int(number) => _ = self.key.text("#").word(number as u64),
            Value::Inf => _ = self.key.text("inf"),
            Value::False => _ = self.key.text("false"),
            Value::True => _ = self.key.text("true"),
            Value::EMPTY => _ = self.key.text("empty"),
            Value::Family(id) => self.mention(Meaning::Game(id)),
            Value::Function(id) => {
                self.function_values.extend((!matches!(role, Role::Called { .. })).then_some(id.0));
                self.mention(Meaning::Function(id))
            }
            Value::Builtin(builtin) => return self.builtin(builtin),
            Value::Report(_) | Value::Nothing => return unfit("holds a report"),
            _ if let Some(&number) = self.values.get(&value) => _ = self.key.text("again").count(number),
            _ => {
                self.values.insert(value, self.values.len());
                return with_stack(|| self.contents(value));
            }
        }
        Ok(())
    }

    fn builtin(&mut self, builtin: Builtin) -> Attempt<()> {
        match builtin.class() {
            Class::Report(_) => return unfit("makes a report"),
            Class::Reading => return unfit(UNKNOWN_FILE),
            Class::Question(QuestionKind::Moves | QuestionKind::WinningMoves) => {
                return unfit("tells the names of variables");
            }
            Class::Question(_) => self.asks = true,
            // It may be given positions, and then asks for their values.
            Class::Function if builtin.topic() == Builtin::Form.topic() => self.asks = true,
            Class::Arithmetic | Class::Function | Class::Enumeration | Class::Fold(_) => {}
        }
        self.key.text("built-in").text(builtin.name());
        Ok(())
    }

    fn contents(&mut self, value: Value) -> Attempt<()> {
        if let Value::Form(_) = value {
            let source = self.solving.print(|out| out.value(value))?;
            self.key.text("form").text(&source.text);
            return if source.is_cut { unfit("holds a huge form") } else { Ok(()) };
        }
        let heap = &self.solving.heap;
        let (word, items) = match value {
            Value::Big(parts) => ("big", heap.items(parts).to_vec()),
            Value::Fraction(parts) => ("fraction", heap.items(parts).to_vec()),
            Value::Text(letters) => ("text", heap.items(letters).to_vec()),
            Value::Range(parts) => ("range", heap.items(parts).to_vec()),
            Value::Map(pairs) => ("map", heap.items(pairs).to_vec()),
            Value::Board(parts) => ("board", heap.items(parts).to_vec()),
            Value::List(_) | Value::Packed(_) => ("list", heap.iter(value).collect()),
            Value::Set(_) | Value::Bits(_) => ("set", heap.iter(value).collect()),
            Value::Compound(pieces) => (pieces.kind().name(), heap.sorted_items(pieces)),
            Value::Ruleset(ruleset) => return self.ruleset(ruleset),
            Value::Atom(node) if let Site::Rules(ruleset, arguments) = heap.site(node) => {
                ("position", vec![Value::Ruleset(ruleset), arguments])
            }
            _ => return unfit("holds a bare game tree"),
        };
        self.key.text(word);
        self.all(&items, |walk, &item| walk.value(item, Role::Value))
    }
}

impl Role {
    fn is_played(self) -> bool {
        matches!(self, Self::Played | Self::Called { is_played: true })
    }
}
