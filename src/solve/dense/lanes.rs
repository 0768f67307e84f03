//! The column machine: each instruction runs over all the lanes of a batch.
//!
//! The lanes of level 0 are positions. A loop makes a new level, with a lane for each binding.
//! Every instruction gives some result for any operands, and none overflows on a lane that matters.

use multiversion::multiversion;

use super::table::ENDED;
use crate::solve::shape::Op;

pub type Register = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Instruction {
    /// Filled from outside.
    Input(usize),
    Constant(i32),
    /// From the level above: each lane's value for all its bindings.
    Spread(Register),
    /// The same, rising by one from each binding to the next.
    Count(Register),
    /// `a * factor + constant`.
    Scale(Register, i32, i32),
    /// `a * factor + b`.
    AddScaled(Register, i32, Register),
    ShiftRight(Register, u32),
    Mask(Register, i32),
    Apply(Op, Register, Register),
    Defined(Op, Register, Register),
    Choose(Register, Register, Register),
    Item(std::sync::Arc<[i32]>, Register),
    Place(Place),
}

/// Adds one axis to a place in the table, unless that is `NO_MOVE` or `TROUBLE` already.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub so_far: Register,
    pub number: Register,
    pub least: i32,
    pub size: i32,
    pub stride: i32,
    /// What it becomes for a number outside the box.
    pub below: i32,
    pub above: i32,
}

pub struct Level {
    pub parent: usize,
    /// For each lane of the parent, how many it has here.
    pub count: Register,
    pub instructions: Vec<(Register, Instruction)>,
}

/// The registers and lanes of the last batch.
#[derive(Default)]
pub struct Lanes {
    pub registers: Vec<Vec<i32>>,
    /// For each level, where the lanes of each of its parent's start; and then their number.
    pub starts: Vec<Vec<u32>>,
}

impl Lanes {
    /// Returns the number of all lanes, or `None` if there would be more than `most`.
    pub fn run(
        &mut self,
        levels: &[Level],
        registers: usize,
        positions: usize,
        input: impl Fn(usize, &mut [i32]),
        most: usize,
    ) -> Option<usize> {
        self.registers.resize_with(self.registers.len().max(registers), Vec::new);
        self.starts.resize_with(self.starts.len().max(levels.len()), Vec::new);
        let mut total = 0;
        for (index, level) in levels.iter().enumerate() {
            let (starts, mut width) = (&mut self.starts[index], 0);
            starts.clear();
            starts.push(0);
            match index {
                0 => width = positions,
                _ => starts.extend(self.registers[level.count].iter().map(|&count| {
                    width += count.max(0) as usize;
                    width as u32
                })),
            }
            total += width;
            if total > most {
                return None;
            }
            for (register, instruction) in &level.instructions {
                let mut out = std::mem::take(&mut self.registers[*register]);
                out.resize(width, 0);
                match instruction {
                    Instruction::Input(axis) => input(*axis, &mut out),
                    _ => execute(instruction, &self.registers, &self.starts[index], &mut out),
                }
                self.registers[*register] = out;
            }
        }
        Some(total)
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl+avx512dq", "x86_64+avx2"))]
fn execute(instruction: &Instruction, registers: &[Vec<i32>], starts: &[u32], out: &mut [i32]) {
    use crate::ir::{Binary, Builtin};
    match *instruction {
        Instruction::Input(_) => {}
        Instruction::Constant(number) => out.fill(number),
        Instruction::Spread(parent) => spread(out, starts, &registers[parent], 0),
        Instruction::Count(parent) => spread(out, starts, &registers[parent], 1),
        Instruction::Scale(a, factor, constant) => {
            map(out, &registers[a], |a| a.wrapping_mul(factor).wrapping_add(constant))
        }
        Instruction::AddScaled(a, factor, b) => {
            zip(out, &registers[a], &registers[b], |a, b| a.wrapping_mul(factor).wrapping_add(b))
        }
        Instruction::ShiftRight(a, by) => map(out, &registers[a], |a| a >> (by & 31)),
        Instruction::Mask(a, mask) => map(out, &registers[a], |a| a & mask),
        Instruction::Apply(op, a, b) => {
            let (a, b) = (&registers[a][..], &registers[b][..]);
            match op {
                Op::NonNegative => map(out, a, |a| (a >= 0).into()),
                Op::Zero => map(out, a, |a| (a == 0).into()),
                Op::MIN => zip(out, a, b, i32::min),
                Op::MAX => zip(out, a, b, i32::max),
                Op::TIMES => zip(out, a, b, i32::wrapping_mul),
                Op::OVER => zip(out, a, b, floor_divide),
                Op::MODULO => zip(out, a, b, |a, b| a.wrapping_sub(floor_divide(a, b).wrapping_mul(b))),
                Op::Binary(Binary::BitAnd) => zip(out, a, b, |a, b| a & b),
                Op::Binary(Binary::BitOr) => zip(out, a, b, |a, b| a | b),
                Op::Binary(Binary::Xor) => zip(out, a, b, |a, b| a ^ b),
                Op::Builtin(Builtin::Isqrt) => map(out, a, |a| whole(f64::from(a).sqrt().floor())),
                _ => zip(out, a, b, |a, b| op.apply(a.into(), b.into()).unwrap_or(0) as i32),
            }
        }
        Instruction::Defined(op, a, b) => {
            zip(out, &registers[a], &registers[b], |a, b| op.apply(a.into(), b.into()).is_some().into())
        }
        Instruction::Choose(test, then, otherwise) => {
            for (((out, &test), &then), &otherwise) in
                out.iter_mut().zip(&registers[test]).zip(&registers[then]).zip(&registers[otherwise])
            {
                // As an `if`, this becomes a slow read through a choice of pointers.
                *out = otherwise ^ (then ^ otherwise) & -i32::from(test != 0);
            }
        }
        Instruction::Item(ref list, index) => {
            map(out, &registers[index], |index| list.get(index as usize).copied().unwrap_or(0))
        }
        Instruction::Place(Place { so_far, number, least, size, stride, below, above }) => {
            zip(out, &registers[so_far], &registers[number], |so_far, number| {
                let offset = number.wrapping_sub(least);
                let outside = if number < least { below } else { above };
                let is_inside = number >= least && (offset as u32) < size as u32;
                let place =
                    if is_inside { so_far.wrapping_add(offset.wrapping_mul(stride)) } else { outside };
                if so_far < ENDED { so_far } else { place }
            });
        }
    }
}

/// Gives the bindings of each parent its number, rising by `step` from one to the next.
#[inline(always)]
fn spread(out: &mut [i32], starts: &[u32], parents: &[i32], step: i32) {
    for (parent, &first) in parents.iter().enumerate() {
        for (index, out) in out[starts[parent] as usize..starts[parent + 1] as usize].iter_mut().enumerate() {
            *out = first.wrapping_add(index as i32 * step);
        }
    }
}

#[inline(always)]
fn map(out: &mut [i32], a: &[i32], op: impl Fn(i32) -> i32) {
    for (out, &a) in out.iter_mut().zip(a) {
        *out = op(a);
    }
}

#[inline(always)]
fn zip(out: &mut [i32], a: &[i32], b: &[i32], op: impl Fn(i32, i32) -> i32) {
    for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
        *out = op(a, b);
    }
}

/// Exact, since a quotient of 32-bit numbers is never within rounding of a whole number that it is not.
#[inline(always)]
fn floor_divide(a: i32, b: i32) -> i32 {
    whole((f64::from(a) / f64::from(b)).floor())
}

/// Adding 2^52 + 2^51 leaves a whole number in the low bits. Unlike `as`, this is done for many lanes at once.
#[inline(always)]
fn whole(number: f64) -> i32 {
    (number + (3u64 << 51) as f64).to_bits() as i32
}
