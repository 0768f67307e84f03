//! The inner loops: from the cells of a position's options to its value.

pub mod ray;
pub mod sparse;
pub mod split;

use super::table::{Cell, SOLVED, VOID};
use crate::solve::Measure;
use crate::theory::Play;

/// The Grundy values of a position's options.
#[derive(Default)]
pub struct Seen {
    /// A value is there if its place holds the stamp. The last place takes the cells that hold no value.
    stamps: Vec<u32>,
    stamp: u32,
}

impl Seen {
    /// Starts afresh, for values below `ceiling`.
    #[inline(always)]
    pub fn clear(&mut self, ceiling: u32) {
        if self.stamps.len() != ceiling as usize + 1 || self.stamp == u32::MAX {
            *self = Self { stamps: vec![0; ceiling as usize + 1], stamp: 0 };
        }
        self.stamp += 1;
    }

    #[inline(always)]
    pub fn extend(&mut self, values: impl Iterator<Item = u32>) {
        let (stamp, stamps) = (self.stamp, &mut self.stamps[..]);
        let Some(last) = stamps.len().checked_sub(1) else { return };
        values.for_each(|value| stamps[(value as usize).min(last)] = stamp);
    }

    #[inline(always)]
    pub fn contains(&self, value: u32) -> bool {
        value < self.stamps.len() as u32 - 1 && self.stamps[value as usize] == self.stamp
    }
}

/// Orders the options of a position so that the one that is chosen has the least key.
#[derive(Clone, Copy)]
pub struct Ranking {
    /// That of the good values.
    parity: u32,
    /// Turns the order among the good ones round, and that among the others.
    twist: u32,
}

/// Above every key.
pub const NO_OPTION: u64 = u64::MAX;

impl Ranking {
    /// `None` for Grundy values, which need all the options.
    pub fn of(measure: Measure) -> Option<Self> {
        match measure {
            Measure::Outcome(_) => Some(Self { parity: 0, twist: 0 }),
            Measure::Ks(play) => Some(Self { parity: (play == Play::Misere).into(), twist: 0 }),
            Measure::Suspense(play) => {
                Some(Self { parity: (play == Play::Misere).into(), twist: u32::MAX >> 1 })
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub fn key(self, value: u32) -> u32 {
        value ^ ((value ^ self.parity) & 1).wrapping_neg() ^ self.twist
    }

    #[inline(always)]
    pub fn value(self, key: u32) -> u32 {
        key ^ self.twist ^ (key >> 31).wrapping_neg()
    }
}

/// What has been read for one position.
pub struct Reading<'a> {
    pub seen: &'a mut Seen,
    pub ranking: Option<Ranking>,
    pub best: u64,
    pub has_move: bool,
}

impl Reading<'_> {
    /// Takes in each cell as an option. `None` if one is not ready.
    #[inline(always)]
    pub fn read<C: Cell>(&mut self, cells: impl Iterator<Item = C>) -> Option<()> {
        let (mut least, mut all) = (u32::MAX, 0);
        let cells = cells.inspect(|&cell| (least, all) = (least.min(cell.into()), all | cell.into()));
        match self.ranking {
            None => self.seen.extend(cells.map(C::value)),
            Some(ranking) => {
                let key =
                    |cell: C| if cell.into() < SOLVED { NO_OPTION } else { ranking.key(cell.value()).into() };
                self.best = cells.map(key).fold(self.best, u64::min);
            }
        }
        self.has_move |= all >= SOLVED;
        (least >= VOID).then_some(())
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
