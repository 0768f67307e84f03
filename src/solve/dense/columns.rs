//! Compiles planned lines, for one layout of the table, to instructions of the column machine.
//!
//! Each register has bounds that follow from the box. They prove that nothing overflows, and
//! settle many tests beforehand. Each instruction runs at the outermost level that its operands allow.

use rustc_hash::FxHashMap;

use super::lanes::{Instruction, Level, Place, Register};
use super::table::{ENDED, Layout, NO_MOVE, TROUBLE, View};
use crate::ir::{Binary, Builtin};
use crate::solve::shape::{Line, Method, Op, Planned, Rules, Step, Term};

pub struct Columns {
    pub levels: Vec<Level>,
    pub registers: usize,
    /// For each position: 1 if it is one, 0 if not, and -1 if that needs a closer look.
    pub is_position: Register,
    pub lines: Vec<Outputs>,
}

/// Where a line leaves its moves.
pub struct Outputs {
    pub method: Method,
    /// The levels of its loops, outermost first. That of a run is not among them.
    pub path: Vec<usize>,
    /// For each piece its place; in a run, its first place and the stride.
    pub pieces: Vec<[Register; 2]>,
    /// The length of a run, or -1 if it needs a closer look.
    pub count: Register,
}

#[derive(Clone, Copy)]
struct Known {
    level: usize,
    least: i64,
    greatest: i64,
}

struct Compiler<'a> {
    rules: &'a Rules,
    layout: &'a Layout,
    levels: Vec<Level>,
    known: Vec<Known>,
    made: FxHashMap<(usize, Instruction), Register>,
    variables: Vec<Register>,
}

impl Columns {
    /// `None` if some number might not fit in a lane.
    pub fn new(rules: &Rules, plan: &[Planned], layout: &Layout) -> Option<Self> {
        let levels = vec![Level { parent: 0, count: 0, instructions: vec![] }];
        let mut compiler =
            Compiler { rules, layout, levels, known: vec![], made: FxHashMap::default(), variables: vec![] };
        for axis in 0..layout.arity {
            let least = layout.least[axis];
            let input =
                compiler.emit(0, Instruction::Input(axis), least, least + layout.sizes[axis] as i64 - 1)?;
            compiler.variables.push(input);
        }
        let is_position =
            compiler.term(&Term::choose(rules.domain.safety(), rules.domain.clone(), Term::Number(-1)))?;
        let lines = plan.iter().map(|planned| compiler.line(planned)).collect::<Option<_>>()?;
        let mut columns =
            Self { levels: compiler.levels, registers: compiler.known.len(), is_position, lines };
        columns.prune();
        Some(columns)
    }

    /// Drops the instructions whose results were settled without them.
    fn prune(&mut self) {
        let mut is_read = vec![false; self.registers];
        let outputs = self.lines.iter().flat_map(|line| line.pieces.iter().flatten().chain([&line.count]));
        outputs
            .chain(self.levels.iter().map(|level| &level.count))
            .chain([&self.is_position])
            .for_each(|&register| is_read[register] = true);
        for level in self.levels.iter_mut().rev() {
            for (register, instruction) in level.instructions.iter().rev() {
                if is_read[*register] {
                    operands(&mut instruction.clone())
                        .into_iter()
                        .for_each(|operand| is_read[*operand] = true);
                }
            }
            level.instructions.retain(|(register, _)| is_read[*register]);
        }
    }
}

fn operands(instruction: &mut Instruction) -> Vec<&mut Register> {
    use Instruction::*;
    match instruction {
        Input(_) | Constant(_) => vec![],
        Spread(a) | Count(a) | Scale(a, ..) | ShiftRight(a, _) | Mask(a, _) | Item(_, a) => vec![a],
        AddScaled(a, _, b) | Apply(_, a, b) | Defined(_, a, b) => vec![a, b],
        Place(place) => vec![&mut place.so_far, &mut place.number],
        Choose(a, b, c) => vec![a, b, c],
    }
}

/// How a lane stands after the steps so far.
struct Standing {
    /// No error has been met.
    is_safe: Term,
    /// All tests hold.
    is_live: Term,
}

impl Standing {
    fn need(&mut self, term: &Term) {
        self.is_safe =
            self.is_safe.clone().and(Term::choose(self.is_live.clone(), term.safety(), Term::TRUE));
    }

    fn choose(&self, unsafely: i32, dead: i32, live: Term) -> Term {
        let safely = Term::choose(self.is_live.clone(), live, Term::Number(dead.into()));
        Term::choose(self.is_safe.clone(), safely, Term::Number(unsafely.into()))
    }
}

impl Compiler<'_> {
    fn line(&mut self, Planned { line, method, .. }: &Planned) -> Option<Outputs> {
        self.variables.truncate(self.layout.arity);
        let mut standing = Standing { is_safe: Term::TRUE, is_live: self.rules.domain.clone() };
        let (mut path, mut run) = (vec![], None);
        for (index, step) in line.steps.iter().enumerate() {
            let (Step::If(term) | Step::Need(term) | Step::For(term, _)) = step;
            standing.need(term);
            match step {
                Step::If(test) => standing.is_live = standing.is_live.and(test.clone()),
                Step::Need(_) => {}
                Step::For(from, to) => {
                    standing.need(to);
                    if *method == Method::Window || method.is_run() && index + 1 == line.steps.len() {
                        run = Some((from, to));
                        break;
                    }
                    // A lane that has met an error gets one binding, to pass that on.
                    let count = standing.choose(1, 0, to.clone() - from.clone() + 1);
                    path.push(self.open_loop(path.last().copied().unwrap_or(0), &count, from, to)?);
                    standing.is_live = Term::TRUE;
                }
            }
        }
        let level = path.last().copied().unwrap_or(0);
        let (mut pieces, count) = match run {
            Some((from, to)) if *method == Method::Window => {
                let (view, count) = (
                    &self.layout.views[0],
                    Term::apply(Op::MAX, to.clone() - from.clone() + 1, Term::Number(0)),
                );
                let base = self.constant(view.base as i64)?;
                (
                    vec![[self.place(line, view, base, &[Term::Variable(0)])?; 2]],
                    self.term(&standing.choose(-1, 0, count))?,
                )
            }
            Some((from, to)) => self.run(line, *method, standing, from, to)?,
            None => (self.single(line, standing)?, self.constant(0)?),
        };
        for register in pieces.iter_mut().flat_map(|piece| &mut piece[..1 + usize::from(run.is_some())]) {
            *register = self.lift(*register, level)?;
        }
        Some(Outputs {
            method: *method,
            path,
            pieces,
            count: if run.is_some() { self.lift(count, level)? } else { count },
        })
    }

    fn open_loop(&mut self, parent: usize, count: &Term, from: &Term, to: &Term) -> Option<usize> {
        let (count, from, to) = (self.term(count)?, self.term(from)?, self.term(to)?);
        let (count, from) = (self.lift(count, parent)?, self.lift(from, parent)?);
        self.levels.push(Level { parent, count, instructions: vec![] });
        let (level, least) = (self.levels.len() - 1, self.known[from].least);
        let variable =
            self.emit(level, Instruction::Count(from), least, self.known[to].greatest.max(least))?;
        self.variables.push(variable);
        Some(level)
    }

    fn single(&mut self, line: &Line, mut standing: Standing) -> Option<Vec<[Register; 2]>> {
        line.arguments().for_each(|argument| standing.need(argument));
        let view = &self.layout.views[0];
        let place = |arguments: &Option<Vec<Term>>| {
            let base = if arguments.is_some() { view.base as i64 } else { ENDED.into() };
            let start = self.term(&standing.choose(TROUBLE, NO_MOVE, Term::Number(base)))?;
            self.place(line, view, start, arguments.as_deref().unwrap_or_default()).map(|place| [place; 2])
        };
        line.pieces.iter().map(place).collect()
    }

    fn run(
        &mut self,
        line: &Line,
        method: Method,
        mut standing: Standing,
        from: &Term,
        to: &Term,
    ) -> Option<(Vec<[Register; 2]>, Register)> {
        let layout = self.layout;
        let view =
            layout.views.iter().find(|view| method == Method::Split(view.axis)).unwrap_or(&layout.views[0]);
        let (variable, length) = (self.variables.len(), to.clone() - from.clone());
        standing.is_live = standing.is_live.and(length.clone().non_negative());
        let (mut pieces, mut lowest) = (vec![], self.constant(ENDED.into())?);
        for arguments in &line.pieces {
            let Some(arguments) = arguments else {
                pieces.push([self.constant(ENDED.into())?, self.constant(0)?]);
                continue;
            };
            let mut ends = [0; 2];
            for (end, at) in ends.iter_mut().zip([from, to]) {
                let arguments: Vec<_> =
                    arguments.iter().map(|argument| argument.with(variable, at)).collect();
                arguments.iter().for_each(|argument| standing.need(argument));
                let base = self.constant(view.base as i64)?;
                *end = self.place(line, view, base, &arguments)?;
                lowest = self.apply(Op::MIN, lowest, *end)?;
            }
            let slopes = arguments
                .iter()
                .zip(view.strides)
                .map(|(argument, stride)| Some((argument.linear_in(variable)?.0, stride as i64)));
            let stride = Term::sum(0, slopes.collect::<Option<Vec<_>>>()?);
            // A ray is read from its lower end.
            pieces.push(match stride.number() {
                Some(stride @ ..0) if method == Method::Ray => [ends[1], self.constant(-stride)?],
                _ => [ends[0], self.term(&stride)?],
            });
        }
        // Both ends lie in the box, and so does all between them.
        let margin = self.add(Instruction::Scale(lowest, 1, -ENDED), -ENDED as i64, 0)?;
        let is_inside = self.apply(Op::NonNegative, margin, margin)?;
        self.variables.push(is_inside);
        let count = self.term(&standing.choose(
            -1,
            0,
            Term::choose(Term::Variable(variable), length + 1, Term::Number(-1)),
        ))?;
        Some((pieces, count))
    }

    fn place(
        &mut self,
        line: &Line,
        view: &View,
        mut so_far: Register,
        arguments: &[Term],
    ) -> Option<Register> {
        for (index, (argument, axis)) in arguments.iter().zip(&self.rules.axes).enumerate() {
            let (least, size) = (axis.least as i32, self.layout.sizes[index] as i32);
            // A negative piece may be an error.
            let below = if line.kind.is_some() && axis.is_nat { TROUBLE } else { NO_MOVE };
            let above = if axis.least + i64::from(size) > axis.greatest { NO_MOVE } else { TROUBLE };
            let place = Place {
                so_far,
                number: self.term(argument)?,
                least,
                size,
                stride: view.strides[index] as i32,
                below,
                above,
            };
            so_far = self.add(Instruction::Place(place), 0, self.layout.places as i64)?;
        }
        Some(so_far)
    }

    fn term(&mut self, term: &Term) -> Option<Register> {
        match term {
            Term::Number(number) => self.constant(*number),
            Term::Fail => self.constant(0),
            Term::Variable(index) => Some(self.variables[*index]),
            Term::Sum(constant, parts) => {
                let mut parts = parts
                    .iter()
                    .map(|(part, factor)| Some((self.term(part)?, *factor)))
                    .collect::<Option<Vec<_>>>()?;
                parts.sort_by_key(|&(part, _)| self.known[part].level);
                self.sum(*constant, &parts)
            }
            Term::Apply(op, operands) => {
                let (a, b) = (self.term(&operands[0])?, self.term(&operands[1])?);
                self.apply(*op, a, b)
            }
            Term::Defined(op, operands) => {
                let (a, b) = (self.term(&operands[0])?, self.term(&operands[1])?);
                self.add(Instruction::Defined(*op, a, b), 0, 1)
            }
            Term::If(parts) => {
                let test = self.term(&parts[0])?;
                if let Some(truth) = self.number(test) {
                    return self.term(&parts[if truth != 0 { 1 } else { 2 }]);
                }
                let (then, otherwise) = (self.term(&parts[1])?, self.term(&parts[2])?);
                let (a, b) = (self.known[then], self.known[otherwise]);
                self.add(
                    Instruction::Choose(test, then, otherwise),
                    a.least.min(b.least),
                    a.greatest.max(b.greatest),
                )
            }
            Term::Item(list, index) => {
                let (index, items) = (self.term(index)?, list.iter().map(|&item| item as i32).collect());
                self.add(
                    Instruction::Item(items, index),
                    list.iter().fold(0, |a, &b| b.min(a)),
                    list.iter().fold(0, |a, &b| b.max(a)),
                )
            }
        }
    }

    fn sum(&mut self, constant: i64, parts: &[(Register, i64)]) -> Option<Register> {
        let (mut total, mut least, mut greatest) = (None, constant, constant);
        let constant = i32::try_from(constant).ok()?;
        for &(part, factor) in parts {
            let factor = i32::try_from(factor).ok()?;
            let ends = [self.known[part].least, self.known[part].greatest].map(|end| end * i64::from(factor));
            (least, greatest) = (least + ends[0].min(ends[1]), greatest + ends[0].max(ends[1]));
            total = Some(match total {
                None if (factor, constant) == (1, 0) => part,
                None => self.add(Instruction::Scale(part, factor, constant), least, greatest)?,
                Some(total) => self.add(Instruction::AddScaled(part, factor, total), least, greatest)?,
            });
        }
        total
    }

    fn apply(&mut self, op: Op, a: Register, b: Register) -> Option<Register> {
        let (first, second) = (self.known[a], self.known[b]);
        let (least, greatest) = bounds(op, first, second)?;
        let power = self.number(b).filter(|divisor| *divisor > 0 && divisor.count_ones() == 1);
        let instruction = match (op, power) {
            (Op::MIN | Op::MAX, _) if first.greatest <= second.least => {
                return Some(if op == Op::MIN { a } else { b });
            }
            (Op::MIN | Op::MAX, _) if second.greatest <= first.least => {
                return Some(if op == Op::MIN { b } else { a });
            }
            (Op::OVER, Some(divisor)) => Instruction::ShiftRight(a, divisor.ilog2()),
            (Op::MODULO, Some(divisor)) => Instruction::Mask(a, divisor as i32 - 1),
            (Op::NonNegative | Op::Zero | Op::Builtin(Builtin::Isqrt), _) => Instruction::Apply(op, a, a),
            _ => Instruction::Apply(op, a, b),
        };
        self.add(instruction, least, greatest)
    }

    fn number(&self, register: Register) -> Option<i64> {
        let Known { least, greatest, .. } = self.known[register];
        (least == greatest).then_some(least)
    }

    fn constant(&mut self, number: i64) -> Option<Register> {
        self.emit(0, Instruction::Constant(number as i32), number, number)
    }

    /// Emits the instruction at the level of its innermost operand.
    fn add(&mut self, mut instruction: Instruction, least: i64, greatest: i64) -> Option<Register> {
        if least == greatest {
            return self.constant(least);
        }
        let mut operands = operands(&mut instruction);
        let level = operands.iter().map(|operand| self.known[**operand].level).max().unwrap_or(0);
        for operand in &mut operands {
            **operand = self.lift(**operand, level)?;
        }
        self.emit(level, instruction, least, greatest)
    }

    /// The same values at a level further in.
    fn lift(&mut self, register: Register, level: usize) -> Option<Register> {
        let Known { level: own, least, greatest } = self.known[register];
        let instruction = match self.number(register) {
            _ if own == level => return Some(register),
            Some(number) => Instruction::Constant(number as i32),
            None => Instruction::Spread(self.lift(register, self.levels[level].parent)?),
        };
        self.emit(level, instruction, least, greatest)
    }

    fn emit(
        &mut self,
        level: usize,
        instruction: Instruction,
        least: i64,
        greatest: i64,
    ) -> Option<Register> {
        if least <= i32::MIN.into() || greatest > i32::MAX.into() {
            return None;
        }
        Some(*self.made.entry((level, instruction.clone())).or_insert_with(|| {
            self.levels[level].instructions.push((self.known.len(), instruction));
            self.known.push(Known { level, least, greatest });
            self.known.len() - 1
        }))
    }
}

/// Bounds on the result, where the operation is no error.
fn bounds(op: Op, a: Known, b: Known) -> Option<(i64, i64)> {
    let size = |known: Known| known.least.abs().max(known.greatest.abs());
    let corners = |a: [i64; 2], b: [i64; 2]| {
        let results = [(a[0], b[0]), (a[0], b[1]), (a[1], b[0]), (a[1], b[1])].map(|(a, b)| op.apply(a, b));
        results.into_iter().try_fold((i64::MAX, i64::MIN), |(least, greatest), result| {
            Some((least.min(result?), greatest.max(result?)))
        })
    };
    let (first, second) = ([a.least, a.greatest], [b.least, b.greatest]);
    let from_zero = |ends: [i64; 2]| ends.map(|end| end.max(0));
    let ones = ((size(a) | size(b)) as u64 + 1).next_power_of_two() as i64 - 1;
    Some(match op {
        Op::NonNegative | Op::MIN | Op::MAX | Op::TIMES => corners(first, second)?,
        Op::Zero => ((first == [0, 0]).into(), (a.least <= 0 && a.greatest >= 0).into()),
        Op::OVER if b.least > 0 => corners(first, second)?,
        Op::OVER | Op::Binary(Binary::Divide) => {
            (if a.least.min(b.least) >= 0 { 0 } else { -size(a) }, size(a))
        }
        Op::MODULO => (b.least.min(0), (b.greatest - 1).max(0)),
        Op::Binary(Binary::BitAnd | Binary::BitOr | Binary::Xor) => {
            (if a.least.min(b.least) >= 0 { 0 } else { !ones }, ones)
        }
        Op::Binary(Binary::ShiftLeft | Binary::ShiftRight) => corners(first, from_zero(second))?,
        Op::Binary(Binary::Power) => {
            let most = op.apply(size(a).max(1), b.greatest.max(0))?;
            (if a.least >= 0 { 0 } else { -most }, most)
        }
        Op::Binary(Binary::KsSum) | Op::Builtin(Builtin::KsSum) => {
            (a.least + b.least - 1, a.greatest + b.greatest)
        }
        Op::Builtin(Builtin::Isqrt | Builtin::Fibonacci) => corners(from_zero(first), second)?,
        Op::Builtin(Builtin::IsPrime | Builtin::IsSquare) => (0, 1),
        Op::Builtin(Builtin::Popcount | Builtin::Ilog | Builtin::Valuation) => {
            (0, size(a).max(1).ilog2() as i64 + 1)
        }
        Op::Builtin(Builtin::Gcd) => (0, size(a).max(size(b))),
        Op::Builtin(Builtin::Lcm) => (0, size(a) * size(b)),
        _ => return None,
    })
}
