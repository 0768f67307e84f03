//! Steps: the amounts that a line takes from a heap do not depend on the heap, so each is worked
//! out once, and every heap reads its options through the same list.

use super::Reading;
use crate::solve::dense::table::Cell;
use crate::solve::shape::Amounts;

/// No more bindings are worked out at one go.
const MOST_AT_ONCE: usize = 1 << 22;

pub struct Window {
    amounts: Amounts,
    /// How many bindings of the loop have been worked out.
    bindings: usize,
    /// For those that are moves: the binding's number, and its amount.
    numbers: Vec<u32>,
    taken: Vec<u32>,
    is_ascending: bool,
}

impl Window {
    pub fn new(amounts: Amounts) -> Self {
        Self { amounts, bindings: 0, numbers: vec![], taken: vec![], is_ascending: true }
    }

    /// Takes in the moves of the first `count` bindings. `earlier` are the cells of the smaller heaps.
    #[inline(always)]
    pub fn read<C: Cell>(
        &mut self,
        earlier: &[C],
        count: usize,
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
        reading.read(taken.iter().map(|&amount| earlier[heap.wrapping_sub(amount as usize)]))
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
