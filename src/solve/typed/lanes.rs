//! A comprehension with one loop, over words alone, is computed for many items at once. So is the test of any loop.
//!
//! Both sides of each `if` are computed. So a failure here proves nothing, and the loop is then run item by item.

use multiversion::multiversion;

use super::store::{LANES, Store, Word, len};
use super::term::{Loop, Op, Range, Register, Term};
use crate::ir::{Binary, Builtin, Comparison};

const MOST_STEPS: usize = 32;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Lanes([Word; LANES]);

#[derive(Default)]
pub struct Vectors {
    /// Those of each step.
    lanes: [Lanes; MOST_STEPS],
    /// The loop, by its address and range, whose fixed steps they hold. Entering any other loop must clear this.
    pub holder: Option<(usize, Word, usize)>,
}

/// Steps that put a register in all lanes, and then others, each with its number.
#[derive(Default)]
struct Program {
    scalars: Vec<(u8, Register)>,
    steps: Vec<(u8, Step)>,
}

pub struct VectorLoop {
    /// All its steps, and those that change from one turn of the loop around it to the next.
    whole: Program,
    changing: Program,
    /// The steps that give the item, and the test of the `if` clauses.
    item: u8,
    test: Option<u8>,
}

/// Finds the turns of a loop at which a test holds.
pub struct Sieve {
    program: Program,
    test: u8,
}

/// An operand is the number of an earlier step.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    /// The loop's own variable.
    Index,
    /// The items of the array in a register, so far after those indices.
    Items(Register, Word),
    Register(Register),
    Add(u8, u8),
    Subtract(u8, u8),
    Min(u8, u8),
    Max(u8, u8),
    Less(u8, u8),
    AtMost(u8, u8),
    Equal(u8, u8),
    Xor(u8, u8),
    /// The second if the first holds, else 0.
    When(u8, u8),
    /// 1 if the first holds, else the second.
    Unless(u8, u8),
    If(u8, u8, u8),
    /// It fails unless this holds.
    Need(u8),
    /// Any other operation, lane by lane.
    Other(Op, u8, u8),
}

struct Builder<'a> {
    /// Gives the register of a constant.
    constant: &'a mut dyn FnMut(Word) -> Register,
    steps: Vec<Step>,
    /// The registers that the loop sets, each with its step.
    bound: Vec<(Register, u8)>,
    index: Register,
    test: Option<u8>,
}

impl VectorLoop {
    /// For a loop whose body pushes at most one item. `is_fixed` says which registers the loop around it leaves alone.
    pub fn new(
        each: &Loop,
        constant: &mut dyn FnMut(Word) -> Register,
        is_fixed: impl Fn(Register) -> bool,
    ) -> Option<Self> {
        let mut builder = Builder::new(each, constant)?;
        let item = builder.pushed(&each.body)?;
        let (mut whole, mut changing, mut changes) = (Program::default(), Program::default(), vec![]);
        for (number, step) in (0..).zip(builder.steps) {
            let any = |operands: &[u8]| operands.iter().any(|&operand| changes[usize::from(operand)]);
            use Step::*;
            let is_changing = match step {
                Index => false,
                Items(register, _) | Register(register) => !is_fixed(register),
                Need(a) => any(&[a]),
                Add(a, b)
                | Subtract(a, b)
                | Min(a, b)
                | Max(a, b)
                | Less(a, b)
                | AtMost(a, b)
                | Equal(a, b)
                | Xor(a, b)
                | When(a, b)
                | Unless(a, b)
                | Other(_, a, b) => any(&[a, b]),
                If(a, b, c) => any(&[a, b, c]),
            };
            changes.push(is_changing);
            whole.push(number, step);
            if is_changing {
                changing.push(number, step);
            }
        }
        Some(Self { whole, changing, item, test: builder.test })
    }
}

impl Sieve {
    /// For the turns at which the test after the steps of the loop's body is this truth value. Lane by lane it would be
    /// slower than the loop.
    pub fn new(
        each: &Loop,
        test: &Term,
        truth: bool,
        constant: &mut dyn FnMut(Word) -> Register,
    ) -> Option<Self> {
        let (mut builder, mut program) = (Builder::new(each, constant)?, Program::default());
        let mut test = builder.bind(each.body.opened().0).and_then(|()| builder.value(test))?;
        if !truth {
            test = builder.value(&Term::TRUE).and_then(|one| builder.add(Step::Xor(test, one)))?;
        }
        (0..).zip(&builder.steps).for_each(|(number, &step)| program.push(number, step));
        builder.steps.iter().all(|step| !matches!(step, Step::Other(..))).then_some(Self { program, test })
    }
}

impl Program {
    fn push(&mut self, number: u8, step: Step) {
        match step {
            Step::Register(register) => self.scalars.push((number, register)),
            _ => self.steps.push((number, step)),
        }
    }
}

impl<'a> Builder<'a> {
    fn new(each: &Loop, constant: &'a mut dyn FnMut(Word) -> Register) -> Option<Self> {
        let Range { step: Term::Word(1), .. } = each.range else { return None };
        Some(Self { constant, steps: vec![], bound: vec![], index: each.register, test: None })
    }

    /// How much the term is more than the loop's variable, if that is a constant.
    fn offset(&self, term: &Term) -> Option<Word> {
        match term {
            &Term::Register(register) => (register == self.index).then_some(0),
            Term::Op(Op::Binary(operator @ (Binary::Add | Binary::Subtract)), operands)
                if let [Term::Register(register), Term::Word(amount)] = **operands =>
            {
                operator.on_numbers(0, amount).filter(|_| register == self.index)
            }
            _ => None,
        }
    }

    fn add(&mut self, step: Step) -> Option<u8> {
        let place = self.steps.iter().position(|&known| known == step).unwrap_or_else(|| {
            self.steps.push(step);
            self.steps.len() - 1
        });
        (place < MOST_STEPS).then_some(place as u8)
    }

    fn bind(&mut self, steps: &[(Register, Term)]) -> Option<()> {
        steps
            .iter()
            .try_for_each(|(register, term)| self.value(term).map(|step| self.bound.push((*register, step))))
    }

    fn step_of(&self, register: Register) -> Option<u8> {
        self.bound.iter().rfind(|(own, _)| *own == register).map(|&(_, step)| step)
    }

    fn pushed(&mut self, body: &Term) -> Option<u8> {
        match body {
            Term::Push(item) => self.value(item),
            Term::Block(steps, rest) => self.bind(steps).and_then(|()| self.pushed(rest)),
            Term::If(parts) if let [test, rest, Term::Word(1)] = &**parts => {
                let test = self.value(test)?;
                self.test =
                    Some(self.test.map_or(Some(test), |earlier| self.add(Step::When(earlier, test)))?);
                self.pushed(rest)
            }
            _ => None,
        }
    }

    fn value(&mut self, term: &Term) -> Option<u8> {
        let step = match term {
            &Term::Word(word) => Step::Register((self.constant)(word)),
            &Term::Register(register) if register == self.index => Step::Index,
            &Term::Register(register) if let Some(step) = self.step_of(register) => return Some(step),
            &Term::Register(register) => Step::Register(register),
            Term::Block(steps, rest) => return self.bind(steps).and_then(|()| self.value(rest)),
            Term::If(parts) => match &**parts {
                [test, Term::Word(1), Term::Fail] => Step::Need(self.value(test)?),
                [test, then, Term::Word(0)] => Step::When(self.value(test)?, self.value(then)?),
                [test, Term::Word(1), otherwise] => Step::Unless(self.value(test)?, self.value(otherwise)?),
                [test, then, otherwise] => {
                    Step::If(self.value(test)?, self.value(then)?, self.value(otherwise)?)
                }
            },
            Term::Op(Op::Item, operands)
                if let [Term::Register(array), ref index] = **operands
                    && let Some(offset) = self.offset(index)
                    && self.step_of(array).is_none() =>
            {
                Step::Items(array, offset)
            }
            Term::Op(op, operands) => match (*op, self.value(&operands[0])?, self.value(&operands[1])?) {
                (Op::Binary(Binary::Add), a, b) => Step::Add(a, b),
                (Op::Binary(Binary::Subtract), a, b) => Step::Subtract(a, b),
                (Op::Binary(Binary::Xor), a, b) => Step::Xor(a, b),
                (Op::Builtin(Builtin::Min), a, b) => Step::Min(a, b),
                (Op::Builtin(Builtin::Max), a, b) => Step::Max(a, b),
                (Op::Compare(Comparison::Less), a, b) | (Op::Compare(Comparison::Greater), b, a) => {
                    Step::Less(a, b)
                }
                (Op::Compare(Comparison::AtMost), a, b) | (Op::Compare(Comparison::AtLeast), b, a) => {
                    Step::AtMost(a, b)
                }
                (Op::Compare(Comparison::Equal), a, b) => Step::Equal(a, b),
                (Op::Compare(Comparison::NotEqual), a, b) => {
                    Step::Xor(self.add(Step::Equal(a, b))?, self.value(&Term::TRUE)?)
                }
                // These make arrays, where the loop's own is being written.
                (Op::Single | Op::Sets(_) | Op::Join, ..) => return None,
                (op, a, b) => Step::Other(op, a, b),
            },
            _ => return None,
        };
        self.add(step)
    }
}

/// The array that the loop collects, for `count` values of its variable from `first` on.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn collect(
    vector: &VectorLoop,
    store: &mut Store,
    registers: &[Word],
    vectors: &mut Vectors,
    first: Word,
    count: usize,
) -> Option<Word> {
    store.make_room(count).ok()?;
    let own = Some((std::ptr::from_ref(vector).addr(), first, count));
    let program = if vectors.holder.take() == own { &vector.changing } else { &vector.whole };
    let mut pass = Pass { store, registers, vectors: &mut vectors.lanes, first, count, written: 0 };
    while pass.count > LANES {
        pass.run::<LANES>(vector, program)?;
    }
    match pass.count {
        0 => {}
        1..=4 => pass.run::<4>(vector, program)?,
        5..=8 => pass.run::<8>(vector, program)?,
        9..=12 => pass.run::<12>(vector, program)?,
        _ => pass.run::<LANES>(vector, program)?,
    }
    let array = pass.store.claim(pass.written);
    vectors.holder = own.filter(|_| count <= LANES);
    Some(array)
}

/// A bit for each of up to [`LANES`] turns from `first` on at which the test holds, and perhaps for turns after them.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn sift(
    sieve: &Sieve,
    store: &mut Store,
    registers: &[Word],
    vectors: &mut Vectors,
    first: Word,
    count: usize,
) -> Option<u32> {
    vectors.holder = None;
    let mut pass = Pass { store, registers, vectors: &mut vectors.lanes, first, count, written: 0 };
    pass.compute::<LANES>(&sieve.program)?;
    let tests = (0..).zip(&pass.vectors[usize::from(sieve.test) % MOST_STEPS].0);
    Some(tests.fold(0, |bits, (lane, &holds)| bits | holds << lane) as u32)
}

struct Pass<'a> {
    store: &'a mut Store,
    registers: &'a [Word],
    vectors: &'a mut [Lanes; MOST_STEPS],
    /// What is left of the loop.
    first: Word,
    count: usize,
    written: usize,
}

impl Pass<'_> {
    /// Takes the steps for the next `N` turns of the loop.
    #[inline(always)]
    fn compute<const N: usize>(&mut self, program: &Program) -> Option<()> {
        let (first, count) = (self.first, self.count.min(N));
        for &(number, register) in &program.scalars {
            self.vectors[usize::from(number) % MOST_STEPS].0[..N].fill(self.registers[register]);
        }
        for (number, step) in &program.steps {
            let at = |operand: u8| &self.vectors[usize::from(operand) % MOST_STEPS].0;
            let words: [Word; N] = match *step {
                Step::Index => each(|lane| first.wrapping_add(lane as Word)),
                Step::Items(register, offset) => {
                    let (array, from) =
                        (self.registers[register], usize::try_from(first.checked_add(offset)?).ok()?);
                    let items =
                        (from.checked_add(count)? <= len(array)).then(|| self.store.ahead(array, from))?;
                    each(|lane| items[lane])
                }
                Step::Register(_) => continue,
                Step::Add(a, b) => small(at(a), at(b), Word::wrapping_add)?,
                Step::Subtract(a, b) => small(at(a), at(b), Word::wrapping_sub)?,
                Step::Min(a, b) => both(at(a), at(b), Word::min),
                Step::Max(a, b) => both(at(a), at(b), Word::max),
                Step::Less(a, b) => both(at(a), at(b), |a, b| (a < b).into()),
                Step::AtMost(a, b) => both(at(a), at(b), |a, b| (a <= b).into()),
                Step::Equal(a, b) => both(at(a), at(b), |a, b| (a == b).into()),
                Step::Xor(a, b) => both(at(a), at(b), |a, b| a ^ b),
                Step::When(test, a) => both(at(test), at(a), |test, a| a & test.wrapping_neg()),
                Step::Unless(test, a) => both(at(test), at(a), |test, a| test | a & test.wrapping_sub(1)),
                Step::If(test, a, b) => {
                    let (test, a, b) = (at(test), at(a), at(b));
                    each(|lane| b[lane] ^ (a[lane] ^ b[lane]) & test[lane].wrapping_neg())
                }
                Step::Need(test) => at(test)[..count].iter().all(|&holds| holds != 0).then_some([1; N])?,
                Step::Other(op, a, b) => lane_by_lane(op, self.store, &at(a)[..count], at(b))?,
            };
            self.vectors[usize::from(*number) % MOST_STEPS].0[..N].copy_from_slice(&words);
        }
        Some(())
    }

    /// Takes up to `N` turns of the loop.
    #[inline(always)]
    fn run<const N: usize>(&mut self, vector: &VectorLoop, program: &Program) -> Option<()> {
        self.compute::<N>(program)?;
        let (first, count) = (self.first, self.count.min(N));
        let at = |operand: u8| &self.vectors[usize::from(operand) % MOST_STEPS].0;
        let (items, out) = (at(vector.item), &mut self.store.words[self.store.top + self.written..][..LANES]);
        out[..N].copy_from_slice(&items[..N]);
        let mut kept = count;
        if let Some(test) = vector.test
            && at(test)[..N].iter().fold(1, |all, holds| all & holds) == 0
        {
            kept = 0;
            for (&item, &holds) in items.iter().zip(at(test)).take(count) {
                out[kept % LANES] = item;
                kept += holds as usize;
            }
        }
        (self.first, self.count) = (first.wrapping_add(count as Word), self.count - count);
        self.written += kept;
        Some(())
    }
}

#[inline(always)]
fn each<const N: usize>(word: impl Fn(usize) -> Word) -> [Word; N] {
    let mut words = [0; N];
    for (lane, own) in words.iter_mut().enumerate() {
        *own = word(lane);
    }
    words
}

#[inline(always)]
fn both<const N: usize>(a: &[Word; LANES], b: &[Word; LANES], op: impl Fn(Word, Word) -> Word) -> [Word; N] {
    each(|lane| op(a[lane], b[lane]))
}

/// A sum or difference of numbers within 63 bits, which cannot overflow.
#[inline(always)]
fn small<const N: usize>(
    a: &[Word; LANES],
    b: &[Word; LANES],
    op: impl Fn(Word, Word) -> Word,
) -> Option<[Word; N]> {
    let large: [Word; N] = both(a, b, |a, b| a ^ a << 1 | b ^ b << 1);
    (large.iter().fold(0, |all, own| all | own) >= 0).then(|| both(a, b, op))
}

#[inline(never)]
fn lane_by_lane<const N: usize>(op: Op, store: &mut Store, a: &[Word], b: &[Word]) -> Option<[Word; N]> {
    let mut words = [0; N];
    for ((word, &a), &b) in words.iter_mut().zip(a).zip(b) {
        *word = op.apply(store, a, b).ok()?;
    }
    Some(words)
}
