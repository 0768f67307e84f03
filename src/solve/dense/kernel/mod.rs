//! The inner loops: from the cells of a position's options to its value.

pub mod bits;
pub mod ray;
pub mod seek;
pub mod slide;
pub mod sparse;
pub mod split;
pub mod sums;
mod tally;
#[cfg(test)]
mod tests;
pub mod union;
pub mod window;

use super::table::TableCell;
use crate::solve::Measure;
use crate::theory::Play;

/// The Grundy values of a position's options.
#[derive(Default)]
pub struct Seen {
    /// A value is there if its place holds the stamp. There are twice as many places as values, so
    /// that the cells without a value wrap round to the last.
    stamps: Vec<u32>,
    stamp: u32,
}

impl Seen {
    /// Starts afresh, for values below `ceiling`, which is a power of two.
    #[inline(always)]
    pub fn clear(&mut self, ceiling: u32) {
        if self.stamps.len() != 2 * ceiling as usize || self.stamp == u32::MAX {
            *self = Self { stamps: vec![0; 2 * ceiling as usize], stamp: 0 };
        }
        self.stamp += 1;
    }

    #[inline(always)]
    pub fn extend(&mut self, values: impl Iterator<Item = u32>) {
        let (stamp, stamps) = (self.stamp, &mut self.stamps[..]);
        let Some(mask) = stamps.len().checked_sub(1) else { return };
        for value in values {
            stamps[value as usize & mask] = stamp;
        }
    }

    /// The least value from `from` on that is not there.
    #[inline(always)]
    pub fn next_missing(&self, from: u32) -> u32 {
        from + self.stamps[from as usize..].iter().take_while(|&&stamp| stamp == self.stamp).count() as u32
    }

    /// Whether a cell that is unknown, or has failed, was among them.
    #[inline(always)]
    pub fn has_gap(&self) -> bool {
        matches!(self.stamps[..], [.., failed, unknown] if failed == self.stamp || unknown == self.stamp)
    }
}

/// Orders the options of a position so that the one that is chosen has the least key.
#[derive(Clone, Copy)]
pub struct Ranking {
    /// The parity of the good values.
    parity: u32,
    /// Xored into a key. For suspense it turns the order among the good ones round, and that among the others.
    reversal: u32,
}

/// Above every key.
pub const NO_OPTION: u64 = u64::MAX;

impl Ranking {
    pub const NORMAL_KS: Self = Self { parity: 0, reversal: 0 };

    /// `None` for Grundy values, which need all the options.
    #[inline(always)]
    pub fn of(measure: Measure) -> Option<Self> {
        match measure {
            Measure::Outcome(_) => Some(Self { parity: 0, reversal: 0 }),
            Measure::Ks(play) => Some(Self { parity: (play == Play::Misere).into(), reversal: 0 }),
            Measure::Suspense(play) => {
                Some(Self { parity: (play == Play::Misere).into(), reversal: u32::MAX >> 1 })
            }
            Measure::Grundy(_) | Measure::Foreclosed(_) | Measure::Tameness => None,
            Measure::Canonical | Measure::Wins(..) => None,
            Measure::Finite | Measure::Form | Measure::MisereForm | Measure::Genus | Measure::Birthday => {
                None
            }
        }
    }

    #[inline(always)]
    pub fn key(self, value: u32) -> u32 {
        value ^ ((value ^ self.parity) & 1).wrapping_neg() ^ self.reversal
    }

    #[inline(always)]
    pub fn value(self, key: u32) -> u32 {
        key ^ self.reversal ^ (key >> 31).wrapping_neg()
    }
}

/// What has been read for one position.
pub struct Gathered<'a> {
    pub seen: &'a mut Seen,
    pub ranking: Option<Ranking>,
    pub best: u64,
    pub has_move: bool,
}

impl Gathered<'_> {
    /// Takes in each cell as an option. `None` if one is not ready.
    #[inline(always)]
    pub fn read<C: TableCell>(&mut self, cells: impl Iterator<Item = C> + Clone) -> Option<()> {
        self.has_move = self.has_move || cells.clone().any(|cell| cell.has_value());
        let Some(ranking) = self.ranking else {
            self.seen.extend(cells.map(C::value));
            return (!self.seen.has_gap()).then_some(());
        };
        let mut least = C::holding(0);
        for cell in cells {
            least = least.min(cell);
            let key = if cell.has_value() { ranking.key(cell.value()).into() } else { NO_OPTION };
            self.best = self.best.min(key);
        }
        least.is_ready().then_some(())
    }

    #[inline(always)]
    pub fn add(&mut self, value: u32) {
        self.has_move = true;
        match self.ranking {
            None => self.seen.extend([value].into_iter()),
            Some(ranking) => self.best = self.best.min(ranking.key(value).into()),
        }
    }
}
