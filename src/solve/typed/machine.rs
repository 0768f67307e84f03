//! Runs typed code on a key, and gives the keys of its options.

use std::sync::Arc;

use super::lanes::Vectors;
use super::store::{Fail, KeyReader, Run, Store, Word, need, unpair};
use super::term::Register;
use super::types::Type;
use crate::diagnostic::{Cause, Fault, Result};
use crate::eval::Movers;
use crate::ir::{Game, Items, Kind};
use crate::solve::encoded::Encoded;
use crate::solve::{Measure, Solving};
use crate::theory::Player;
use crate::value::{RulesetId, Value};

/// The options of one position take at most so many words.
const MOST_OPTION_WORDS: usize = 1 << 22;
/// A call that takes more work leaves its position to the general search, which need not store an enumeration.
const MOST_FOR_CALL: u64 = 1 << 20;
/// So much work is counted before the limits hear of it.
const UNTOLD: u64 = 1 << 9;

pub enum Code {
    /// Constants have registers too.
    Register(Register),
    Run(Box<dyn Fn(&mut Machine) -> Run + Send + Sync>),
}

/// Code that reads a position's arguments from the registers from `first` on.
pub struct Routine {
    pub first: Register,
    pub code: Code,
}

/// The rules of one ruleset.
pub struct Rules {
    pub ruleset: RulesetId,
    pub game: Arc<Game>,
    pub types: Vec<Type>,
    /// Whether the solver is asked for its values.
    pub is_foreign: bool,
    pub moves: Routine,
    /// Those of each player, if they differ.
    pub turns: Option<[Routine; 2]>,
    /// The `where` tests, if there are any.
    pub domain: Option<Routine>,
    /// Whether they ask for an order, so that a move that fails them may have two readings.
    pub is_ordered: bool,
    /// Each `same` line, those that spell a compound first, and how many those are.
    pub same: Vec<Routine>,
    pub splitting_lines: usize,
}

/// What lasts from one run to the next.
#[derive(Default)]
pub struct Memory {
    pub store: Store,
    pub registers: Vec<Word>,
}

pub struct Machine<'a> {
    pub solving: Solving<'a>,
    pub rulesets: &'a [Rules],
    pub store: &'a mut Store,
    pub registers: &'a mut [Word],
    pub vectors: &'a mut Vectors,
    /// Each option after its length. It is the keys of its pieces, each after its length.
    pub options: Vec<u64>,
    /// How many more are wanted.
    wanted: usize,
    /// Whether a piece of the option that is being made is no position.
    is_missed: bool,
    /// The ruleset whose options are being made, and the register of its first argument.
    running: (usize, Register),
    /// The limit that made the code fail, if one did.
    pub fault: Option<Fault>,
    /// Whether a proof of the `same` lines covers all that it will meet, so that neither they nor `where` need a test.
    pub is_proved: bool,
}

/// The runs of words that each follow their length.
#[inline(always)]
pub fn runs(mut words: &[u64]) -> impl Iterator<Item = &[u64]> {
    std::iter::from_fn(move || {
        let (&length, rest) = words.split_first()?;
        let run;
        (run, words) = rest.split_at(length as usize);
        Some(run)
    })
}

impl Code {
    #[inline(always)]
    pub fn run(&self, machine: &mut Machine) -> Run {
        match self {
            Self::Register(register) => Ok(machine.registers[*register]),
            Self::Run(run) => run(machine),
        }
    }
}

impl<'a> Machine<'a> {
    pub fn new(
        solving: Solving<'a>,
        rulesets: &'a [Rules],
        memory: &'a mut Memory,
        vectors: &'a mut Vectors,
    ) -> Self {
        let (Memory { store, registers }, (options, wanted, is_missed, running, fault, is_proved)) =
            (memory, Default::default());
        Self {
            solving,
            rulesets,
            store,
            registers,
            vectors,
            options,
            wanted,
            is_missed,
            running,
            fault,
            is_proved,
        }
    }

    /// Puts so many options of a position in [`Self::options`], and says whether those are all. Their `where` tests
    /// are left to [`Self::admits`], since most options are known positions. The empty key is the game that has ended.
    pub fn list(&mut self, key: &[u64], movers: Movers, wanted: usize) -> Run<bool> {
        self.options.clear();
        self.add_options(key, movers, wanted)
    }

    /// All of Left's options, an option of no length, and all of Right's.
    pub fn list_turns(&mut self, key: &[u64]) -> Run<()> {
        self.list(key, Movers::Only(Player::Left), usize::MAX)?;
        self.options.push(0);
        self.add_options(key, Movers::Only(Player::Right), usize::MAX).map(drop)
    }

    /// All the targets of any lines.
    pub fn list_targets(&mut self, lines: &Routine, key: &[u64]) -> Run<()> {
        self.options.clear();
        self.add_targets(lines, key, usize::MAX).map(drop)
    }

    #[inline]
    fn add_options(&mut self, key: &[u64], movers: Movers, wanted: usize) -> Run<bool> {
        if key.is_empty() {
            return Ok(true);
        }
        let rules = self.rules(key);
        match (&rules.turns, movers) {
            (None, _) | (_, Movers::Both) => self.add_targets(&rules.moves, key, wanted),
            (Some(turns), Movers::Only(player)) => self.add_targets(&turns[player as usize], key, wanted),
            (Some(_), Movers::Impartial) => Err(Fail),
        }
    }

    fn add_targets(&mut self, lines: &Routine, key: &[u64], wanted: usize) -> Run<bool> {
        (self.wanted, self.running) = (wanted, (KeyReader::new(key).1, lines.first));
        self.call(lines, key)
    }

    #[inline]
    pub fn rules(&self, key: &[u64]) -> &'a Rules {
        &self.rulesets[KeyReader::new(key).1]
    }

    #[inline]
    pub fn has_tests(&self, key: &[u64]) -> bool {
        !self.is_proved && self.rules(key).domain.is_some()
    }

    #[inline]
    pub fn same_lines(&self, key: &[u64]) -> usize {
        if key.is_empty() { 0 } else { self.rules(key).same.len() }
    }

    #[inline]
    pub fn is_foreign(&self, key: &[u64]) -> bool {
        self.rules(key).is_foreign
    }

    /// Asks the solver for a position's value. An error is left to the general search, unless it is a false `same` line
    /// on which that may have relied.
    pub fn foreign_value(&mut self, key: &[u64], measure: Measure) -> Run<Encoded> {
        let height = self.solving.height();
        let value = self.position(key).and_then(|position| self.solving.settle(position, measure));
        self.solving.unwind(height);
        match value {
            Err(fault) if fault.cause() == Cause::Error && !self.solving.solver.same.has_misled => Err(Fail),
            value => self.obey(value)?.or(Err(Fail)),
        }
    }

    /// Whether the key passes the `where` tests.
    #[inline]
    pub fn admits(&mut self, key: &[u64]) -> Run<bool> {
        let rules = self.rules(key);
        let Some(domain) = rules.domain.as_ref().filter(|_| !key.is_empty()) else { return Ok(true) };
        let holds = self.call(domain, key)?;
        if !holds && rules.is_ordered {
            let is_doubtful = self.ask(|machine| {
                let arguments = machine.arguments(key)?;
                machine.solving.lend(|ev, oracle| ev.breaks_order(oracle, rules.ruleset, &arguments))
            })?;
            need(!is_doubtful)?;
        }
        Ok(holds)
    }

    #[inline]
    fn call(&mut self, routine: &Routine, key: &[u64]) -> Run<bool> {
        let (top, height, (mut reader, ruleset)) =
            (self.store.top, self.store.stack.len(), KeyReader::new(key));
        let mut types = self.rulesets[ruleset].types.iter().zip(&mut self.registers[routine.first..]);
        let read =
            types.try_for_each(|(ty, register)| reader.value(self.store, ty).map(|word| *register = word));
        let result = read.and_then(|()| routine.code.run(self));
        self.store.top = top;
        self.store.stack.truncate(height);
        self.tick(4)?;
        Ok(result? != 0)
    }

    #[inline(always)]
    pub fn tick(&mut self, work: u64) -> Run<()> {
        self.store.work += work;
        if self.store.work < UNTOLD { Ok(()) } else { self.tell_work() }
    }

    /// The units of work so far.
    pub fn work(&self) -> u64 {
        self.solving.limits.work() + self.store.work
    }

    #[cold]
    pub fn tell_work(&mut self) -> Run<()> {
        let told = self.solving.limits.tick(std::mem::take(&mut self.store.work));
        self.obey(told)
    }

    /// Fails if a limit has been reached, and keeps its fault.
    pub fn obey<T>(&mut self, result: Result<T>) -> Run<T> {
        result.map_err(|fault| {
            self.fault.get_or_insert(fault);
            Fail
        })
    }

    /// Lets the evaluator do a little work, in which output is an error. Of the limits that may stop it, only those
    /// of the whole run still hold after.
    pub fn ask<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Run<T> {
        let (height, outer) = (self.solving.height(), self.solving.limits.begin_budget(MOST_FOR_CALL));
        let preview = self.solving.begin_quiet();
        let result = work(self);
        self.solving.end_quiet(preview);
        self.solving.limits.end_budget(outer);
        self.solving.unwind(height);
        result.or_else(|fault| {
            if fault.cause() != Cause::Error {
                let polled = self.solving.limits.poll();
                self.obey(polled)?;
            }
            Err(Fail)
        })
    }

    /// The arguments that a key stands for. They may be temporaries.
    fn arguments(&mut self, key: &[u64]) -> Result<Vec<Value>> {
        let (top, (mut reader, ruleset)) = (self.store.top, KeyReader::new(key));
        let argument = |ty| {
            let word =
                reader.value(self.store, ty).map_err(|Fail| Fault::new("there is no room for a position"))?;
            self.store.unload(&mut self.solving.heap, word, ty)
        };
        let arguments = self.rulesets[ruleset].types.iter().map(argument).collect();
        self.store.top = top;
        arguments
    }

    /// A guess at how hard the key's position is to solve.
    pub fn size(&mut self, key: &[u64]) -> u64 {
        let mark = self.solving.heap.mark();
        let arguments = if key.is_empty() { vec![] } else { self.arguments(key).unwrap_or_default() };
        let size = arguments
            .iter()
            .map(|&argument| self.solving.heap.size_of(argument))
            .fold(0, u64::saturating_add);
        self.solving.heap.release(mark);
        size
    }

    /// The position that a key stands for.
    pub fn position(&mut self, key: &[u64]) -> Result<Value> {
        if key.is_empty() {
            return Ok(Value::EMPTY);
        }
        let (ruleset, arguments) = (self.rules(key).ruleset, self.arguments(key)?);
        self.solving.heap.atom(ruleset, &arguments)
    }

    /// Makes an option of the pieces that the code gives, and says whether more are wanted.
    #[inline(always)]
    pub fn offer(&mut self, pieces: impl FnOnce(&mut Self) -> Run) -> Run {
        let start = self.options.len();
        self.options.push(0);
        self.is_missed = false;
        pieces(self)?;
        if self.is_missed {
            // The tests of the other pieces may still be errors.
            let others = self.options.split_off(start);
            return runs(&others[1..]).try_for_each(|key| self.admits(key).map(drop)).map(|()| 1);
        }
        if self.options.len() == start + 1 {
            self.options.push(0);
        }
        self.options[start] = (self.options.len() - start - 1) as u64;
        self.count_option(start)
    }

    /// The same for a position whose key is one word.
    #[inline(always)]
    pub fn offer_word(&mut self, key: u64) -> Run {
        let start = self.options.len();
        self.options.extend([2, 1, key]);
        self.count_option(start)
    }

    #[inline(always)]
    fn count_option(&mut self, start: usize) -> Run {
        self.wanted -= 1;
        need(start < MOST_OPTION_WORDS).map(|()| (self.wanted > 0).into())
    }

    /// Takes back the last piece, which starts here, if a number below 0 makes it no position. It fails
    /// if that can be read in two ways.
    #[cold]
    pub fn check_signs(&mut self, start: usize, is_component: bool) -> Run<()> {
        let (key, top) = (self.options[start + 1..].to_vec(), self.store.top);
        let (mut reader, ruleset) = KeyReader::new(&key);
        let Rules { game, types, .. } = &self.rulesets[ruleset];
        let mut is_doubtful = None;
        for (index, (parameter, ty)) in game.position.parameters.iter().zip(types).enumerate() {
            let word = reader.value(self.store, ty)?;
            match parameter.kind {
                _ if !self.is_negative(word, ty) => {}
                Kind::Nat | Kind::List(Items::Nat) | Kind::Set(Items::Nat) => {
                    is_doubtful = Some(is_component && parameter.kind == Kind::Nat);
                    break;
                }
                Kind::List(Items::Any) | Kind::Set(Items::Any)
                    if self.running.0 != ruleset
                        || !self.is_negative(self.registers[self.running.1 + index], ty) =>
                {
                    is_doubtful = Some(true)
                }
                _ => {}
            }
        }
        self.store.top = top;
        if let Some(is_doubtful) = is_doubtful {
            need(!is_doubtful || !self.admits(&key)?)?;
            self.options.truncate(start);
            self.is_missed = true;
        }
        Ok(())
    }

    /// Whether it is a number below 0, or a list or set of numbers that has one.
    fn is_negative(&self, word: Word, ty: &Type) -> bool {
        match ty {
            Type::Number => word < 0,
            Type::Pair => unpair(word).iter().any(|&number| number < 0),
            Type::List(item) if item.is_number() => self.store.items(word).iter().any(|&number| number < 0),
            _ => ty.is_bits() && self.store.has_negative(word),
        }
    }
}
