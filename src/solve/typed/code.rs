//! From terms to closures.

use rustc_hash::FxHashMap;

use super::lanes::{self, Sieve, VectorLoop};
use super::machine::{Code, Machine};
use super::store::{Fail, KeyWriter, LANES, MOST_ITEMS, Run, Word, array, len, short_key};
use super::term::{Loop, Op, Piece, Register, Symbol, Term, Typed, UNUSED};
use super::types::Type;
use crate::ir::{Binary, Builtin, Comparison, Name};
use crate::value::Value;

/// A loop with fewer turns left tests them one by one.
const WORTH_SIFTING: usize = 6;

pub struct Coder {
    /// Those of the variables, and then those of the constants.
    pub registers: Vec<Word>,
    constants: FxHashMap<Word, Register>,
    variables: usize,
    /// The register of the innermost loop whose body is being coded.
    enclosing: Register,
    /// How many loops have become vector code.
    pub vector_loops: usize,
}

fn closure(run: impl Fn(&mut Machine) -> Run + Send + Sync + 'static) -> Code {
    Code::Run(Box::new(run))
}

impl Coder {
    pub fn new(variables: usize) -> Self {
        Self {
            registers: vec![0; variables],
            constants: FxHashMap::default(),
            variables,
            enclosing: UNUSED,
            vector_loops: 0,
        }
    }

    pub fn code(&mut self, term: &Term) -> Code {
        match term {
            &Term::Word(word) => Code::Register(self.constant(word)),
            &Term::Register(register) => Code::Register(register),
            Term::Fail => closure(|_| Err(Fail)),
            Term::Op(op, operands) => operation(*op, self.code(&operands[0]), self.code(&operands[1])),
            Term::Apply(operation, operands) => {
                let operation = operation.clone();
                let [a, b, c] = [0, 1, 2].map(|index| self.code(operands.get(index).unwrap_or(&Term::FALSE)));
                closure(move |machine| {
                    let words = [a.run(machine)?, b.run(machine)?, c.run(machine)?];
                    operation(machine.store, words)
                })
            }
            Term::If(parts) => {
                let [test, then, otherwise] = parts.each_ref().map(|part| self.code(part));
                closure(
                    move |machine| {
                        if test.run(machine)? != 0 { then.run(machine) } else { otherwise.run(machine) }
                    },
                )
            }
            Term::All(terms) if let [only] = &terms[..] => self.code(only),
            Term::All(terms) => {
                let codes = self.codes(terms);
                closure(move |machine| {
                    for code in &codes {
                        if code.run(machine)? == 0 {
                            return Ok(0);
                        }
                    }
                    Ok(1)
                })
            }
            Term::Block(steps, rest) if let Term::Collect(pushing) = &**rest => self.collect(steps, pushing),
            Term::Block(steps, rest) => {
                let (steps, rest) = (self.steps(steps), self.code(rest));
                after(steps, move |machine| rest.run(machine))
            }
            Term::Each(each) => self.each(each),
            Term::Array(items) => {
                let items = self.codes(items);
                closure(move |machine| {
                    let start = machine.store.stack.len();
                    for item in &items {
                        let item = item.run(machine)?;
                        machine.store.push(item)?;
                    }
                    machine.store.pop_array(start)
                })
            }
            Term::Collect(pushing) => self.collect(&[], pushing),
            Term::Push(item) => {
                let item = self.code(item);
                closure(move |machine| {
                    item.run(machine).and_then(|item| machine.store.push(item)).map(|()| 1)
                })
            }
            Term::Call(callee, arguments, ty) => self.call(*callee, arguments, ty.clone()),
            Term::Offer(pieces) => self.offer(pieces),
            Term::Piece(piece) => {
                let piece = self.piece(piece);
                closure(move |machine| piece.give(machine))
            }
        }
    }

    fn constant(&mut self, word: Word) -> Register {
        *self.constants.entry(word).or_insert_with(|| {
            self.registers.push(word);
            self.registers.len() - 1
        })
    }

    fn codes(&mut self, terms: &[Term]) -> Vec<Code> {
        terms.iter().map(|term| self.code(term)).collect()
    }

    fn steps(&mut self, steps: &[(Register, Term)]) -> Vec<(Register, Code)> {
        steps.iter().map(|(register, term)| (*register, self.code(term))).collect()
    }

    fn each(&mut self, each: &Loop) -> Code {
        let &Loop { register, ref range, ref body, frees } = each;
        let [first, count, step] = [&range.first, &range.count, &range.step].map(|term| self.code(term));
        let (steps, body) = body.opened();
        // A turn has an effect only if it passes its `if`, or else if it ends the loop.
        let (test, body, (telling, truth)) = match body {
            Term::If(parts) if let [test, rest, Term::Word(1)] = &**parts => (test, rest, (test, true)),
            _ => (&Term::TRUE, body, (body, false)),
        };
        let sieve = Sieve::new(each, telling, truth, &mut |word| self.constant(word));
        self.vector_loops += usize::from(sieve.is_some());
        let outer = std::mem::replace(&mut self.enclosing, register);
        let (steps, test, body) = (self.steps(steps), self.code(test), self.code(body));
        self.enclosing = outer;
        closure(move |machine| {
            let (mut next, mut left, step) = (first.run(machine)?, count.run(machine)?, step.run(machine)?);
            let top = machine.store.top;
            machine.vectors.holder = None;
            while left > 0 {
                let count = left.min(LANES as Word) as usize;
                machine.tick(count as u64)?;
                let sifted = sieve.as_ref().filter(|_| count >= WORTH_SIFTING).and_then(|sieve| {
                    lanes::sift(sieve, machine.store, machine.registers, machine.vectors, next, count)
                });
                let mut turns = sifted.unwrap_or(u32::MAX) & ((1 << count) - 1);
                while turns != 0 {
                    machine.registers[register] =
                        next.wrapping_add(step.wrapping_mul(turns.trailing_zeros().into()));
                    take_steps(machine, &steps)?;
                    if (sifted.is_some() || test.run(machine)? != 0) && body.run(machine)? == 0 {
                        return Ok(0);
                    }
                    if frees {
                        machine.store.top = top;
                    }
                    turns &= turns - 1;
                }
                (next, left) = (next.wrapping_add(step.wrapping_mul(LANES as Word)), left - LANES as Word);
            }
            Ok(1)
        })
    }

    fn collect(&mut self, steps: &[(Register, Term)], pushing: &Term) -> Code {
        let (steps, code) = (self.steps(steps), self.code(pushing));
        let by_items = move |machine: &mut Machine| {
            let start = machine.store.stack.len();
            code.run(machine)?;
            machine.store.pop_array(start)
        };
        let Term::Each(each) = pushing else { return after(steps, by_items) };
        let changing = self.enclosing..self.variables;
        let is_fixed = |register| !changing.contains(&register);
        let Some(vector) = VectorLoop::new(each, &mut |word| self.constant(word), is_fixed) else {
            return after(steps, by_items);
        };
        // Most counts are an array's length, which is not worth a call.
        let (count, is_length) = match &each.range.count {
            Term::Op(Op::Len, operands) => (self.code(&operands[0]), true),
            count => (self.code(count), false),
        };
        let first = self.code(&each.range.first);
        self.vector_loops += 1;
        after(steps, move |machine| {
            let (first, count) = (first.run(machine)?, count.run(machine)?);
            let count = if is_length { len(count) } else { count.clamp(0, MOST_ITEMS as Word + 1) as usize };
            lanes::collect(&vector, machine.store, machine.registers, machine.vectors, first, count)
                .map_or_else(|| by_items(machine), Ok)
        })
    }

    fn call(&mut self, callee: Value, arguments: &[(Name, Symbol)], ty: Type) -> Code {
        let (mut known, mut varying) = (vec![], vec![]);
        for (name, symbol) in arguments {
            match symbol {
                Symbol::Known(value) => known.push((name.clone(), *value)),
                Symbol::Varying(typed) => {
                    varying.push((name.clone(), self.code(&typed.term), typed.ty.clone()))
                }
            }
        }
        closure(move |machine| {
            let words = varying.iter().map(|(_, code, _)| code.run(machine)).collect::<Run<Vec<_>>>()?;
            machine.ask(|machine| {
                let mut given = known.clone();
                for ((name, _, ty), word) in varying.iter().zip(words) {
                    given.push((name.clone(), machine.store.unload(&mut machine.solving.heap, word, ty)?));
                }
                let value = machine.solving.lend(|ev, oracle| ev.call_with(oracle, callee, given))?;
                Ok(machine.store.load(&machine.solving.heap, value, &ty))
            })?
        })
    }

    fn offer(&mut self, pieces: &Term) -> Code {
        let (steps, rest) = pieces.opened();
        let Term::Piece(piece) = rest else {
            let pieces = self.code(pieces);
            return closure(move |machine| machine.offer(|machine| pieces.run(machine)));
        };
        let code = self.piece(piece);
        let offer = move |machine: &mut Machine| machine.offer(|machine| code.give(machine));
        match (piece.ruleset, &piece.arguments[..]) {
            (Some(0), &[Typed { term: Term::Register(list), ref ty }]) if *ty == Type::Number.list() => {
                self.offer_list(steps, list, closure(offer))
            }
            _ => after(self.steps(steps), offer),
        }
    }

    /// Offers a list of numbers by a key of one word, if it has one. Two halves are then never joined.
    fn offer_list(&mut self, steps: &[(Register, Term)], list: Register, otherwise: Code) -> Code {
        let (steps, (last_steps, made)) = match steps {
            [steps @ .., (register, made)] if *register == list => (steps, made.opened()),
            _ => (steps, (&[][..], &Term::Register(list))),
        };
        let steps = self.steps(&[steps, last_steps].concat());
        let [front, back] = match made {
            Term::Op(Op::Join, halves) => halves.each_ref().map(|half| self.code(half)),
            whole => [self.code(whole), self.code(&Term::Word(array(0, 0)))],
        };
        after(steps, move |machine| {
            let (front, back) = (front.run(machine)?, back.run(machine)?);
            if let Some(key) = short_key(machine.store.items(front), machine.store.items(back)) {
                return machine.offer_word(key);
            }
            machine.registers[list] = if len(back) == 0 { front } else { machine.store.join(front, back)? };
            otherwise.run(machine)
        })
    }

    fn piece(&mut self, &Piece { ruleset, ref arguments, is_component }: &Piece) -> PieceCode {
        let arguments = arguments.iter().map(|typed| (self.code(&typed.term), typed.ty.clone())).collect();
        PieceCode { ruleset, arguments, is_component }
    }
}

/// A [`Piece`], with the code of its arguments.
struct PieceCode {
    ruleset: Option<usize>,
    arguments: Vec<(Code, Type)>,
    is_component: bool,
}

impl PieceCode {
    /// Adds its key to the option that is being made.
    #[inline(always)]
    fn give(&self, machine: &mut Machine) -> Run {
        let Some(ruleset) = self.ruleset else {
            machine.options.push(0);
            return Ok(1);
        };
        let start = machine.options.len();
        let mut key = KeyWriter::new(&mut machine.options, ruleset);
        for (code, ty) in &self.arguments {
            let word = code.run(machine)?;
            key.value(&mut machine.options, machine.store, word, ty)?;
        }
        key.finish(&mut machine.options)?;
        if key.is_signed {
            machine.check_signs(start, self.is_component)?;
        }
        Ok(1)
    }
}

fn after(steps: Vec<(Register, Code)>, run: impl Fn(&mut Machine) -> Run + Send + Sync + 'static) -> Code {
    closure(move |machine| {
        take_steps(machine, &steps)?;
        run(machine)
    })
}

#[inline(always)]
fn take_steps(machine: &mut Machine, steps: &[(Register, Code)]) -> Run<()> {
    for (register, code) in steps {
        machine.registers[*register] = code.run(machine)?;
    }
    Ok(())
}

/// Each of the common operations gets a closure of its own, so that none has to look at which it is, or at
/// whether its operands are in registers.
fn operation(op: Op, a: Code, b: Code) -> Code {
    macro_rules! closures {
        ($($own:expr),*) => {
            match op {
                $(_ if op == $own => match (&a, &b) {
                    (&Code::Register(a), &Code::Register(b)) => {
                        closure(move |machine| $own.apply(machine.store, machine.registers[a], machine.registers[b]))
                    }
                    (_, &Code::Register(b)) => closure(move |machine| {
                        let a = a.run(machine)?;
                        $own.apply(machine.store, a, machine.registers[b])
                    }),
                    _ => closure(move |machine| {
                        let (a, b) = (a.run(machine)?, b.run(machine)?);
                        $own.apply(machine.store, a, b)
                    }),
                },)*
                _ => closure(move |machine| {
                    let (a, b) = (a.run(machine)?, b.run(machine)?);
                    op.apply(machine.store, a, b)
                }),
            }
        };
    }
    use {Binary::*, Comparison::*};
    closures! {
        Op::Binary(Add), Op::Binary(Subtract), Op::Binary(Multiply), Op::Binary(Xor), Op::Binary(BitAnd),
        Op::Builtin(Builtin::Min), Op::Builtin(Builtin::Max),
        Op::Compare(Equal), Op::Compare(NotEqual), Op::Compare(Less), Op::Compare(AtMost), Op::Compare(Greater),
        Op::Compare(AtLeast),
        Op::Pair, Op::X, Op::Y, Op::Len, Op::Item, Op::Before, Op::From, Op::Join, Op::Letter, Op::Has, Op::Single,
        Op::Sets(Subtract), Op::Sets(BitOr), Op::Sets(BitAnd), Op::Sets(Xor)
    }
}
