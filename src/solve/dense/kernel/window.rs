//! Steps: the amounts that a line takes from a heap do not depend on the heap, so each is worked
//! out once, and every heap reads its options through the same list.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::Reading;
use crate::solve::dense::table::{Cell, VOID};
use crate::solve::shape::Amounts;

/// No more bindings are worked out at one go.
const MOST_AT_ONCE: usize = 1 << 22;
/// So many heaps in a row read their long steps together.
const TOGETHER: usize = 32;

pub struct Window {
    amounts: Amounts,
    /// How many bindings of the loop have been worked out.
    bindings: usize,
    /// For those that are moves: the binding's number, and its amount.
    numbers: Vec<u32>,
    taken: Vec<u32>,
    is_ascending: bool,
    ahead: Ahead,
}

/// What the long steps reach from some heaps in a row. Those cells lie side by side, and repeat few values.
#[derive(Default)]
struct Ahead {
    heaps: Range<usize>,
    /// Among the amounts that are taken.
    steps: Range<usize>,
    /// The code of a cell, and whether each heap reaches one like it.
    reached: Vec<(u32, [bool; TOGETHER])>,
}

impl Window {
    pub fn new(amounts: Amounts) -> Self {
        Self {
            amounts,
            bindings: 0,
            numbers: vec![],
            taken: vec![],
            is_ascending: true,
            ahead: Ahead::default(),
        }
    }

    /// Takes in the moves of the first `count` bindings. `earlier` are the cells of the smaller heaps.
    #[inline(always)]
    pub fn read<C: Cell>(
        &mut self,
        earlier: &[C],
        count: usize,
        ceiling: u32,
        reading: &mut Reading,
        effort: &mut usize,
    ) -> Option<()> {
        if count > self.bindings {
            self.extend(count, effort)?;
        }
        let all = if count == self.bindings {
            self.taken.len()
        } else {
            self.numbers.partition_point(|&number| (number as usize) < count)
        };
        let (mut taken, heap) = (&self.taken[..all], earlier.len());
        *effort += all;
        if !self.is_ascending {
            return reading.read(
                taken.iter().filter_map(|&amount| earlier.get(heap.wrapping_sub(amount as usize)).copied()),
            );
        }
        if taken.last().is_some_and(|&amount| amount as usize > heap) {
            taken = &taken[..taken.partition_point(|&amount| amount as usize <= heap)];
        }
        let option = |&amount: &u32| earlier[heap.wrapping_sub(amount as usize)];
        if !self.ahead.heaps.contains(&heap) && taken.len() >= ceiling as usize / 2 {
            self.ahead = Ahead::new(earlier, taken, ceiling);
        }
        let Ahead { heaps, steps, reached } = &self.ahead;
        if heaps.contains(&heap) && steps.end <= taken.len() {
            let (lane, short) = ((heap - heaps.start) % TOGETHER, &taken[..steps.start]);
            reading.read(
                reached.iter().map(|(code, lanes)| C::cut(select_unpredictable(lanes[lane], *code, VOID))),
            )?;
            reading.read(short.iter().map(option))?;
            taken = &taken[steps.end..];
        }
        reading.read(taken.iter().map(option))
    }

    /// `None` at an error, or at an amount that does not make the heap smaller.
    #[cold]
    fn extend(&mut self, count: usize, effort: &mut usize) -> Option<()> {
        while self.bindings < count.min(self.bindings + MOST_AT_ONCE) && *effort < 32 * MOST_AT_ONCE {
            let variables = [0, self.amounts.first.checked_add(self.bindings as i64)?];
            if self.amounts.test.at(&variables)? != 0 {
                let amount = self
                    .amounts
                    .amount
                    .at(&variables)
                    .filter(|&amount| amount > 0)?
                    .try_into()
                    .unwrap_or(u32::MAX);
                self.is_ascending &= self.taken.last().is_none_or(|&last| last <= amount);
                self.numbers.push(self.bindings as u32);
                self.taken.push(amount);
            }
            self.bindings += 1;
            *effort += 32;
        }
        (self.bindings == count).then_some(())
    }
}

impl Ahead {
    /// For the next heaps after `earlier`. The amounts ascend, and none is more than the first heap.
    #[inline(never)]
    fn new<C: Cell>(earlier: &[C], taken: &[u32], ceiling: u32) -> Self {
        let (heap, short) = (earlier.len(), taken.partition_point(|&amount| (amount as usize) < TOGETHER));
        // The low bits tell the codes apart: that of the ceiling is set just where there is a value.
        let mask = 2 * ceiling as usize - 1;
        let mut marks = vec![[false; TOGETHER]; mask + 1];
        let marks = &mut marks[..=mask];
        for &amount in &taken[short..] {
            for (lane, &cell) in earlier[heap - amount as usize..][..TOGETHER].iter().enumerate() {
                marks[cell.into() as usize & mask][lane] = true;
            }
        }
        let code = |low: u32| if low < ceiling { low } else { low | !(mask as u32) };
        let reached = (0..).zip(&*marks).filter(|(_, lanes)| **lanes != [false; TOGETHER]);
        let reached = reached.map(|(low, lanes)| (code(low), *lanes)).collect();
        Self { heaps: heap..heap + TOGETHER, steps: short..taken.len(), reached }
    }
}
