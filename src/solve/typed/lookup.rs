//! The way in: from a position to its ruleset's code, which is compiled for the types that have been asked about.

use super::code::Coder;
use super::kept;
use super::machine::{Machine, Memory, Routine, Rules};
use super::read::{Body, Member, Read, read};
use super::search::{Findings, Search, law};
use super::store::{KeyWriter, MOST_KEY_WORDS, Run};
use super::types::Type;
use crate::cache::Journal;
use crate::diagnostic::{Result, counted};
use crate::solve::attempt::Refusal;
use crate::solve::encoded::Encoded;
use crate::solve::shape::on_budget;
use crate::solve::{Measure, Solving};
use crate::theory::{Compound, Play};
use crate::value::{Heap, RulesetId, Value};

/// So often a ruleset is compiled anew for a position of other types.
const MOST_COMPILATIONS: u32 = 16;
/// Where so many more positions have been left to the general search than solved, as in a game full of cycles,
const MOST_IN_VAIN: u64 = 1 << 10;
/// only one question in so many is tried.
const SELDOM: u64 = 64;
const UNTYPED: &str =
    "the position is too large, or holds more than small numbers, truth values, texts and boards";

#[derive(Default)]
pub struct TypedRules {
    /// By the ruleset's number.
    states: Vec<State>,
}

#[derive(Default)]
enum State {
    #[default]
    Unread,
    /// Its constants may ask for values while they are read, and the tests of its `same` lines while it is searched.
    Busy,
    /// No position so far has had types.
    Untyped,
    Refused(Refusal),
    Compiled(Box<Compiled>),
}

struct Compiled {
    /// The one that was asked about, and then those that its moves lead to.
    rulesets: Vec<Rules>,
    compound: Option<Compound>,
    memory: Memory,
    findings: Findings,
    compilations: u32,
    vector_loops: usize,
    /// Whether a measure was asked for which its compounds have no law, or a position that does not fit.
    lacks_law: bool,
    misfits: u64,
    /// How many questions have come while most were in vain.
    doubted: u64,
}

impl TypedRules {
    pub fn retain(&mut self, is_kept: impl Fn(RulesetId) -> bool) {
        let states = self.states.iter_mut().enumerate();
        states
            .filter(|&(ruleset, _)| !is_kept(RulesetId(ruleset)))
            .for_each(|(_, state)| *state = State::Unread);
    }

    pub fn hand_over(&mut self) {
        for state in &mut self.states {
            if let State::Compiled(compiled) = state {
                compiled.findings.journal.iter_mut().for_each(Journal::hand_over);
            }
        }
    }

    pub fn serves(&self, ruleset: RulesetId) -> bool {
        self.compiled(ruleset).is_some()
    }

    pub fn listed_by_couples(&self, ruleset: RulesetId) -> u64 {
        self.compiled(ruleset).map_or(0, |compiled| compiled.findings.choice.listed)
    }

    fn compiled(&self, ruleset: RulesetId) -> Option<&Compiled> {
        if let State::Compiled(compiled) = self.states.get(ruleset.0)? { Some(compiled) } else { None }
    }

    fn replace(&mut self, ruleset: RulesetId, state: State) -> State {
        self.states.resize_with(self.states.len().max(ruleset.0 + 1), State::default);
        std::mem::replace(&mut self.states[ruleset.0], state)
    }
}

impl Solving<'_> {
    /// The value of a position, if typed rules are the way to it. They take the rulesets that have no dense table.
    #[inline]
    pub(in crate::solve) fn typed_entry(
        &mut self,
        ruleset: RulesetId,
        arguments: Value,
        measure: Measure,
    ) -> Result<Option<Encoded>> {
        if matches!(self.solver.typed.states.get(ruleset.0), Some(State::Busy | State::Refused(_)))
            || !self.is_left_to_typed(ruleset, arguments)
            || self.solver.same.has_misled
        {
            return Ok(None);
        }
        let (mut state, mut given) = (self.solver.typed.replace(ruleset, State::Busy), vec![]);
        self.heap.unpack(ruleset, arguments, &mut given);
        let value = self.typed_value(&mut state, ruleset, &given, measure);
        self.solver.typed.replace(ruleset, state);
        value
    }

    fn typed_value(
        &mut self,
        state: &mut State,
        ruleset: RulesetId,
        arguments: &[Value],
        measure: Measure,
    ) -> Result<Option<Encoded>> {
        if let State::Compiled(compiled) = state
            && !(compiled.serves(measure) && compiled.is_worth_trying())
        {
            return Ok(None);
        }
        let Some(types) = types_of(&self.heap, arguments) else {
            match state {
                State::Compiled(compiled) => compiled.misfits += 1,
                _ => *state = State::Untyped,
            }
            return Ok(None);
        };
        self.compile_for(state, ruleset, types)?;
        let State::Compiled(compiled) = state else { return Ok(None) };
        for rules in compiled.rulesets.iter().filter(|rules| !rules.same.is_empty()) {
            if !self.may_use_same(rules.ruleset)? {
                return Ok(None);
            }
        }
        if !compiled.serves(measure) {
            return Ok(None);
        }
        let top = compiled.memory.store.top;
        let key = compiled.key(&self.heap, arguments);
        (compiled.memory.store.top, compiled.memory.store.stack) = (top, vec![]);
        let Ok(key) = key else {
            compiled.misfits += 1;
            return self.limits.tick(std::mem::take(&mut compiled.memory.store.work)).map(|()| None);
        };
        let (Compiled { rulesets, compound, memory, findings, .. }, mut vectors) =
            (&mut **compiled, Default::default());
        let is_of_heaps = self.are_heaps(arguments);
        let is_proved = self.solver.same.is_proved(&self.heap, ruleset, arguments);
        let mut machine = Machine::new(self.again(), rulesets, memory, &mut vectors);
        machine.is_proved = is_proved;
        Search::new(machine, findings, *compound).answer(&key[1..], measure, is_of_heaps)
    }

    /// Compiles the rules, unless the code that there is takes arguments of these types.
    fn compile_for(&mut self, state: &mut State, ruleset: RulesetId, mut types: Vec<Type>) -> Result<()> {
        let mut compilations = 1;
        if let State::Compiled(old) = state {
            let known = &old.rulesets[0].types;
            types = known.iter().zip(&types).map(|(a, b)| a.join(b)).collect::<Option<_>>().unwrap_or(types);
            if types == *known || old.compilations == MOST_COMPILATIONS {
                return Ok(());
            }
            compilations += old.compilations;
        }
        let members = vec![Member { ruleset, types, leads_on: false, is_foreign: false }];
        let mut compiled = on_budget(self, ruleset, 0, |solving, _| {
            read(solving, members).map(|read| Compiled::new(solving, read, compilations))
        })?;
        if let Ok(Compiled { rulesets, findings, .. }) = &mut compiled {
            findings.journal = kept::journal(self, rulesets)?;
        }
        *state = compiled.map_or_else(State::Refused, |compiled| State::Compiled(Box::new(compiled)));
        Ok(())
    }

    /// What the plan says of a ruleset.
    pub(in crate::solve) fn typed_remark(&self, ruleset: RulesetId) -> Option<String> {
        let compiled = match self.solver.typed.states.get(ruleset.0)? {
            State::Unread | State::Busy => return None,
            State::Untyped => return Some(format!("no typed rules: {UNTYPED}")),
            State::Refused(refusal) => return Some(format!("no typed rules: {}", self.explained(*refusal))),
            State::Compiled(compiled) => compiled,
        };
        let Compiled { rulesets, findings, vector_loops, lacks_law, misfits, doubted, .. } = &**compiled;
        let remarks = [
            Some(format!("typed rules: {} solved", counted(findings.solved, "position"))),
            (rulesets.len() > 1).then(|| format!("in {} rulesets", rulesets.len())),
            (*vector_loops > 0).then(|| format!("with {}", counted(*vector_loops as u64, "vector loop"))),
            (findings.failed + misfits > 0)
                .then(|| format!("{} left to the general search", findings.failed + misfits)),
            (*doubted > 0).then(|| "and after that seldom tried".to_owned()),
            lacks_law.then(|| "but no values for which its compounds have no law".to_owned()),
        ];
        Some(remarks.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

/// `None` if an argument has no type, or too many items for a key.
fn types_of(heap: &Heap, arguments: &[Value]) -> Option<Vec<Type>> {
    let mut room = 2 * 64 * MOST_KEY_WORDS as u64;
    arguments.iter().map(|&argument| Type::of(heap, argument, &mut room)).collect()
}

impl Compiled {
    fn new(solving: &Solving, Read { bodies, compound, store, registers }: Read, compilations: u32) -> Self {
        let mut coder = Coder::new(registers);
        let mut routine = |(first, term)| Routine { first, code: coder.code(&term) };
        let rules = |Body { member, game, moves, turns, domain, same, splitting_lines }: Body| Rules {
            ruleset: member.ruleset,
            is_foreign: member.is_foreign,
            types: member.types,
            moves: routine(moves),
            turns: turns.map(|turns| turns.map(&mut routine)),
            domain: domain.map(&mut routine),
            is_ordered: !game.conditions(&solving.definitions.program).is_empty(),
            same: same.into_iter().map(&mut routine).collect(),
            splitting_lines,
            game,
        };
        let (rulesets, (findings, lacks_law, misfits)) =
            (bodies.into_iter().map(rules).collect(), Default::default());
        let Coder { registers, vector_loops, .. } = coder;
        Self {
            rulesets,
            compound,
            memory: Memory { store, registers },
            findings,
            compilations,
            vector_loops,
            lacks_law,
            misfits,
            doubted: 0,
        }
    }

    fn serves(&mut self, measure: Measure) -> bool {
        let has_law = self.compound.is_none_or(|kind| match measure {
            Measure::Canonical | Measure::Wins(_, Play::Normal) => kind == Compound::Disjunctive,
            _ => law(kind, measure).is_some(),
        });
        self.lacks_law |= !has_law;
        has_law
    }

    fn is_worth_trying(&mut self) -> bool {
        if self.findings.failed + self.misfits <= self.findings.solved + MOST_IN_VAIN {
            return true;
        }
        self.doubted += 1;
        self.doubted.is_multiple_of(SELDOM)
    }

    /// After its length.
    fn key(&mut self, heap: &Heap, arguments: &[Value]) -> Run<Vec<u64>> {
        let (store, mut words) = (&mut self.memory.store, vec![]);
        let mut key = KeyWriter::new(&mut words, 0);
        for (&argument, ty) in arguments.iter().zip(&self.rulesets[0].types) {
            let word = store.load(heap, argument, ty)?;
            key.value(&mut words, store, word, ty)?;
        }
        key.finish(&mut words).map(|()| words)
    }
}
