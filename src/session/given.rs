//! Values that a caller gives to one entry.

use indexmap::IndexMap;

use super::{Purpose, Session, Tally};
use crate::answer::{Answer, Seal};
use crate::diagnostic::{Cause, Diagnostic, Fault, Result, composed};
use crate::eval::Evaluator;
use crate::ir::{Builtin, Global, GlobalId, Meaning, Name};
use crate::limits::with_stack;
use crate::syntax::excerpt;
use crate::theory::exact::Rational;
use crate::theory::exact::whole::Whole;
use crate::value::{OLD, Value};

/// A value for [`Session::run_with`] and [`Session::eval_with`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Given {
    /// A whole number that fits in 64 bits.
    Number(i64),
    /// Any whole number, as its bytes in two's complement, the lowest first.
    BigNumber(Vec<u8>),
    /// A numerator and a denominator, each as in [`Self::BigNumber`].
    Fraction(Vec<u8>, Vec<u8>),
    /// `inf`.
    Infinity,
    /// `true` or `false`.
    Truth(bool),
    /// A text, which may hold any character.
    Text(String),
    /// A list.
    List(Vec<Given>),
    /// A list of numbers that takes no room.
    Range {
        /// Its first item.
        first: i64,
        /// What is added to give the next.
        step: i64,
        /// How many items it has.
        count: i64,
    },
    /// A set. Its items may come in any order, and more than once.
    Set(Vec<Given>),
    /// A map. Its keys may come in any order, but only once.
    Map(Vec<(Given, Given)>),
    /// The built-in function of this name, even if the user has defined that name anew.
    Builtin(String),
    /// A position, board, ruleset or function from an [`Answer`]: its source, and its [`Answer::seal`].
    /// Any session takes it in which that source has just the same rules, and any other refuses it.
    Sealed(String, Seal),
}

type Unsealed<'a> = IndexMap<(&'a str, Seal), Value>;

/// The built-ins that the source of a value may name.
const SPELLING: [&str; 7] = ["board", "chr", "compound", "empty", "miny", "position", "tiny"];

impl Session {
    /// [`Self::run`], with names for values. They hold in this source only, and hide the session's own there. What the
    /// source defines keeps the values that it reads, and what was defined earlier does not see them.
    pub fn run_with(
        &mut self,
        name: &str,
        source: &str,
        values: &[(String, Given)],
    ) -> Result<(), Diagnostic> {
        self.enter_with(name, source, values, &mut Tally::default())
    }

    /// [`Self::eval`] for a program that works with the result, with values as in [`Self::run_with`].
    ///
    /// The answer is whole in any format: a report has all its data and its document, and the reports within a value are
    /// opened. A position is not solved, and is [`Data::Position`](crate::Data::Position) even by itself.
    ///
    /// ```
    /// use kalmar::{Data, Given, Session};
    ///
    /// let mut session = Session::builder().build();
    /// let answer = session.eval_with("kayles(n)", &[("n".into(), Given::Number(5))])?;
    /// let Data::Position(source) = answer.data() else { panic!() };
    /// let position = Given::Sealed(source.into(), answer.seal(source).unwrap());
    /// assert_eq!(session.eval_with("grundy(g)", &[("g".into(), position)])?.data(), Data::Number(4));
    /// # Ok::<(), kalmar::Diagnostic>(())
    /// ```
    pub fn eval_with(&mut self, source: &str, values: &[(String, Given)]) -> Result<Answer, Diagnostic> {
        let mut tally = Tally::new(Purpose::Whole);
        self.enter_with("input", source, values, &mut tally)?;
        Ok(tally.last_result)
    }

    fn enter_with(
        &mut self,
        name: &str,
        text: &str,
        given: &[(String, Given)],
        tally: &mut Tally,
    ) -> Result<(), Diagnostic> {
        self.evaluator.limits.start();
        let values = self.take(given).map_err(|fault| self.diagnostic([fault]))?;
        let definitions = &mut self.evaluator.definitions;
        let mut lent = vec![];
        for (name, value) in values {
            let own = Global { name: name.clone(), meaning: Meaning::Constant, is_gone: false };
            let global =
                definitions.spare.pop().unwrap_or_else(|| definitions.program.add_global(own.clone()));
            definitions.program.globals[global.0] = own;
            definitions.set_constant(global, value);
            lent.push((name, global));
        }
        let (globals, readers) = (Vec::from_iter(lent.iter().map(|own| own.1)), self.readers());
        let result = self.enter_lending(lent, name, text, tally);
        if self.readers() == readers {
            self.evaluator.definitions.release(globals);
        }
        result
    }

    /// How many things there are that go on reading globals after their entry.
    fn readers(&self) -> [usize; 3] {
        let program = &self.evaluator.definitions.program;
        [program.games.len(), program.functions.len(), self.desk.reports.borrow().len()]
    }

    fn enter_lending(
        &mut self,
        lent: Vec<(Name, GlobalId)>,
        name: &str,
        text: &str,
        tally: &mut Tally,
    ) -> Result<(), Diagnostic> {
        self.evaluator.definitions.lent = lent;
        let result = self.enter_for(&[], name, text, tally);
        self.evaluator.definitions.lent.clear();
        result
    }

    /// The kept values. Of two with one name, the last counts.
    fn take(&mut self, given: &[(String, Given)]) -> Result<IndexMap<Name, Value>> {
        let unsealed = self.unseal(given)?;
        let ev = &mut self.evaluator;
        let extent = ev.heap.extent();
        let values: Result<_> = (given.iter())
            .map(|(name, given)| {
                let value = kept(ev, given, &unsealed)
                    .map_err(|fault| fault.note(format!("in the value of `{name}`")));
                Ok((composed(name).into(), value?))
            })
            .collect();
        ev.tidy();
        values.inspect_err(|_| ev.heap.roll_back(extent))
    }

    /// Reads the sources of all the sealed values as one list, and compares their seals.
    fn unseal<'a>(&mut self, given: &'a [(String, Given)]) -> Result<Unsealed<'a>> {
        let (mut open, mut sealed) = (Vec::from_iter(given.iter().map(|own| &own.1)), Unsealed::new());
        while let Some(given) = open.pop() {
            match given {
                Given::Sealed(source, _) if source.contains(OLD) => return Err(other_rules(source)),
                Given::Sealed(source, seal) => _ = sealed.insert((source, *seal), Value::Nothing),
                Given::List(items) | Given::Set(items) => open.extend(items),
                Given::Map(pairs) => open.extend(pairs.iter().flat_map(|(key, value)| [key, value])),
                _ => {}
            }
        }
        let sources = Vec::from_iter(sealed.keys().map(|own| own.0));
        if sources.is_empty() {
            return Ok(sealed);
        }
        let mut tally = Tally::new(Purpose::Keep);
        let text = format!("[{}]", sources.join(", "));
        self.enter_lending(self.hidden_spelling(), "given value", &text, &mut tally).map_err(|refusal| {
            let place =
                refusal.problems()[0].spans.first().filter(|own| own.location.source == "given value");
            let (place, mut end) = (place.map_or(0, |own| own.location.bytes.start), 0);
            let blamed = sources.iter().find(|source| {
                end += source.len() + 2;
                place < end
            });
            match refusal.cause() {
                Cause::Error => other_rules(blamed.unwrap_or(&sources[0])).note(refusal.message()),
                cause => Fault::caused(cause, refusal.message()),
            }
        })?;
        let (ev, sealer) = (&mut self.evaluator, self.desk.sealer.get_mut());
        sealer.forget();
        for (index, (&(source, seal), value)) in (0..).zip(&mut sealed) {
            *value = tally
                .opening
                .and_then(|list| ev.heap.item(list, index))
                .ok_or_else(|| other_rules(source))?;
            if with_stack(|| sealer.seal(ev, *value))? != seal {
                return Err(other_rules(source));
            }
        }
        Ok(sealed)
    }

    /// Those of [`SPELLING`] that the user has defined as something else than a game, with what they were.
    fn hidden_spelling(&self) -> Vec<(Name, GlobalId)> {
        let (scope, program) = (&self.evaluator.definitions.scope, &self.evaluator.definitions.program);
        let is_hidden = |name: &&str| {
            scope
                .lookup(name, program)
                .is_none_or(|own| own.is_users && !matches!(own.meaning, Meaning::Game(_)))
        };
        let built_in =
            SPELLING.into_iter().filter(is_hidden).filter_map(|name| scope.apart().lookup(name, program));
        built_in.map(|about| (about.name, about.global)).collect()
    }
}

fn other_rules(source: &str) -> Fault {
    Fault::new(format!("`{}` was made under rules that this session does not have now", excerpt(source)))
        .hint("make it anew under the present rules, or pass in its parameters")
}

fn kept(ev: &mut Evaluator, given: &Given, unsealed: &Unsealed) -> Result<Value> {
    ev.limits.tick(1)?;
    let all = |ev: &mut Evaluator, items: &[Given]| {
        ev.limits.reserve(items.len() as u64, 3 * size_of::<Value>(), "this value")?;
        with_stack(|| items.iter().map(|item| kept(ev, item, unsealed)).collect::<Result<Vec<_>>>())
    };
    let mark = ev.heap.mark();
    let value = match given {
        Given::Number(number) => Value::Int(*number),
        Given::BigNumber(bytes) => ev.heap.whole(&Whole::from_le_bytes(bytes))?,
        Given::Fraction(above, below) => {
            let [above, below] = [above, below].map(|bytes| Rational::from(Whole::from_le_bytes(bytes)));
            let below = below.inverse().ok_or_else(|| Fault::new("a fraction has the denominator 0"))?;
            ev.heap.rational(&above.times(&below, &mut ev.limits)?)?
        }
        Given::Infinity => Value::Inf,
        Given::Truth(truth) => Value::from(*truth),
        Given::Text(text) => {
            ev.limits.reserve(text.len() as u64, 2 * size_of::<Value>(), "this text")?;
            ev.heap.text(text)?
        }
        Given::List(items) => all(ev, items).and_then(|items| ev.heap.list(&items))?,
        Given::Set(items) => all(ev, items).and_then(|items| ev.heap.set(&items))?,
        &Given::Range { first, step, count } => {
            let span = step.checked_mul(count.max(1) - 1).filter(|_| step != 0);
            span.and_then(|span| span.checked_add(first)).ok_or_else(|| {
                Fault::new("a range needs a step other than 0, and must stay within 64 bits")
            })?;
            ev.heap.range(first, step, count)?
        }
        Given::Map(pairs) => {
            let pair = |(key, value): &(_, _)| Ok((kept(ev, key, unsealed)?, kept(ev, value, unsealed)?));
            let map = with_stack(|| pairs.iter().map(pair).collect::<Result<_>>())?;
            let map = ev.heap.map(map)?;
            if ev.heap.len(map) != Some(pairs.len() as u64) {
                return Err(Fault::new("two keys of a map are the same value"));
            }
            map
        }
        Given::Builtin(name) => {
            let builtin = Builtin::ALL.iter().find(|builtin| builtin.name() == name);
            Value::Builtin(*builtin.ok_or_else(|| Fault::new(format!("there is no built-in `{name}`")))?)
        }
        Given::Sealed(source, seal) => unsealed[&(&**source, *seal)],
    };
    let value = ev.heap.keep(value)?;
    ev.heap.release(mark);
    Ok(value)
}
