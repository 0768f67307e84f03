//! Values as the tables of the search keep them: one word for each position.

use crate::theory::forms::Form;
use crate::theory::partizan::Short;
use crate::theory::values::{Foreclosed, Length, Nimber, Outcome, Tameness};
use crate::value::Node;

/// A value in 63 bits. Only its measure says which type it has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Encoded(u64);

/// A cycle that keeps a position from having a value. One that a message may name has a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle(pub Option<u32>);

pub type Settled = Result<Encoded, Cycle>;

/// The place of a genus among all that have been met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GenusId(pub usize);

/// Defines how a type is packed into a word, and read back.
macro_rules! packing {
    ($type:ty, |$value:ident| $pack:expr, |$bits:ident| $unpack:expr) => {
        impl From<$type> for Encoded {
            #[inline(always)]
            fn from($value: $type) -> Self {
                Self($pack)
            }
        }

        impl From<Encoded> for $type {
            #[inline(always)]
            fn from(Encoded($bits): Encoded) -> Self {
                $unpack
            }
        }
    };
}

packing!(Nimber, |nimber| nimber.0, |bits| Nimber(bits));
packing!(Length, |length| length.0, |bits| Length(bits));
packing!(Node, |node| node.0 as u64, |bits| Node(bits as usize));
packing!(Form, |form| form.0.into(), |bits| Form(bits as u32));
packing!(Short, |short| short.0.into(), |bits| Short(bits as u32));
packing!(GenusId, |genus| genus.0 as u64, |bits| GenusId(bits as usize));
packing!(bool, |truth| truth.into(), |bits| bits != 0);
packing!(Outcome, |outcome| outcome as u64, |bits| match bits {
    0 => Outcome::Good,
    1 => Outcome::Bad,
    _ => Outcome::Draw,
});
packing!(
    Foreclosed,
    |value| match value {
        Foreclosed::HasEnded => 0,
        Foreclosed::CanEnd => 1,
        Foreclosed::GoesOn(nimber) => 2 + nimber.0,
    },
    |bits| match bits {
        0 => Foreclosed::HasEnded,
        1 => Foreclosed::CanEnd,
        _ => Foreclosed::GoesOn(Nimber(bits - 2)),
    }
);
packing!(
    Tameness,
    |value| match value {
        Tameness::Firm(nimber) => nimber.0 << 1,
        Tameness::Fickle(nimber) => nimber.0 << 1 | 1,
        Tameness::Wild => WILD,
    },
    |bits| match bits {
        WILD => Tameness::Wild,
        _ if bits & 1 == 1 => Tameness::Fickle(Nimber(bits >> 1)),
        _ => Tameness::Firm(Nimber(bits >> 1)),
    }
);

const WILD: u64 = (1 << 63) - 1;

impl Encoded {
    /// Among the values of a position's options, it parts Left's from Right's.
    pub const BAR: Self = Self(1 << 32);

    /// The largest Grundy value that fits beside a tameness.
    pub const MOST_TAME: Nimber = Nimber(WILD >> 1);

    /// The number in a cell of a dense table. Its kernels take a good outcome as 0, and a bad one as 1.
    #[inline(always)]
    pub fn of_cell(value: u32) -> Self {
        Self(value.into())
    }

    /// The number for a cell of a dense table, if it is below `limit`.
    #[inline(always)]
    pub fn cell(self, limit: u32) -> Option<u32> {
        (self.0 < limit.into()).then_some(self.0 as u32)
    }
}

/// What is known of one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Knowledge {
    Unknown,
    /// The search of this depth has it at this place of its path.
    Open {
        search: u32,
        place: u32,
    },
    Settled(Settled),
}

/// The words from each of these up stand for cycles, and for open positions.
const CYCLIC: u64 = 1 << 63;
const OPEN: u64 = 3 << 62;
const UNKNOWN: u64 = u64::MAX;

/// What is known of each node, for one measure.
#[derive(Default)]
pub struct NodeTable(Vec<u64>);

impl NodeTable {
    #[inline(always)]
    pub fn value(&self, node: Node) -> Option<Encoded> {
        self.0.get(node.0).copied().filter(|&bits| bits < CYCLIC).map(Encoded)
    }

    #[inline]
    pub fn get(&self, node: Node) -> Knowledge {
        match self.0.get(node.0).copied().unwrap_or(UNKNOWN) {
            UNKNOWN => Knowledge::Unknown,
            bits @ OPEN.. => Knowledge::Open { search: ((bits - OPEN) >> 32) as u32, place: bits as u32 },
            bits @ CYCLIC.. => Knowledge::Settled(Err(Cycle((bits as u32).checked_sub(1)))),
            bits => Knowledge::Settled(Ok(Encoded(bits))),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, node: Node, knowledge: Knowledge) {
        if node.0 >= self.0.len() {
            self.0.resize(node.0 + 256, UNKNOWN);
        }
        self.0[node.0] = match knowledge {
            Knowledge::Unknown => UNKNOWN,
            Knowledge::Open { search, place } => OPEN + (u64::from(search) << 32) + u64::from(place),
            Knowledge::Settled(Err(Cycle(number))) => {
                CYCLIC + number.map_or(0, |number| u64::from(number) + 1)
            }
            Knowledge::Settled(Ok(Encoded(bits))) => bits,
        };
    }

    #[inline]
    pub fn insert(&mut self, node: Node, value: impl Into<Encoded>) {
        self.set(node, Knowledge::Settled(Ok(value.into())));
    }

    pub fn truncate(&mut self, nodes: usize) {
        self.0.truncate(nodes);
        self.0.shrink_to_fit();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_gives_back_what_it_is_told() {
        let words = [Length::ENDLESS.into(), Tameness::Firm(Encoded::MOST_TAME).into(), Encoded::default()];
        let cycles = [Cycle(None), Cycle(Some(0)), Cycle(Some(u32::MAX - 1))];
        let marks = [Knowledge::Open { search: 1 << 20, place: u32::MAX }, Knowledge::Unknown];
        let mut table = NodeTable::default();
        for knowledge in words.map(Ok).into_iter().chain(cycles.map(Err)).map(Knowledge::Settled).chain(marks)
        {
            table.set(Node(7), knowledge);
            assert_eq!([table.get(Node(7)), table.get(Node(8))], [knowledge, Knowledge::Unknown]);
            assert_eq!(table.value(Node(7)).is_some(), matches!(knowledge, Knowledge::Settled(Ok(_))));
        }
    }
}
