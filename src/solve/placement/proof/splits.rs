//! A split in the rules is part of the game. These tests show that it changes nothing.

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{Holding, Layout, Spot};
use super::moves::{Bars, Placing, Placings};
use crate::solve::Solving;
use crate::solve::attempt::{Attempt, unfit};
use crate::solve::unknowns::{Split, States, are_connected};
use crate::value::{Heap, RulesetId, Value};

const PARTS_CONFLICT: &str = "its split can part two moves that conflict, or drop a move";

/// The moves of a game that splits its position.
pub struct Splitting<'a> {
    layout: &'a Layout,
    placings: &'a Placings,
    /// What a cell holds in the parts that it is not in.
    gone: Value,
    /// For each move, the cells without which it is none.
    needs: Vec<Vec<usize>>,
}

impl<'a> Splitting<'a> {
    pub fn new(layout: &'a Layout, placings: &'a Placings, gone: Value) -> Self {
        let needed = |&(cell, states): &(usize, States)| {
            let gone = layout.cells[cell].states.iter().position(|&state| state == gone);
            gone.filter(|gone| states >> gone & 1 == 1).map(|_| cell)
        };
        let needs = placings.moves.iter().map(|placing| placing.barred.iter().filter_map(needed).collect());
        Self { layout, placings, gone, needs: needs.collect() }
    }

    pub fn check(&self, solving: &mut Solving, ruleset: RulesetId, bars: &Bars) -> Attempt<()> {
        if self.placings.leaves(|cell, state| self.layout.cells[cell].states[state] == self.gone) {
            return unfit("it splits a position to which cells can be added");
        }
        for &split in &self.placings.splits {
            match split {
                Split::Trim => {}
                _ if self.needs.iter().any(|needs| needs.len() <= self.placings.dropped) => {
                    return unfit(PARTS_CONFLICT);
                }
                Split::Among(pieces) => self.keeps_moves_whole(solving, pieces)?,
                _ => self.keeps_conflicts(solving, split, bars)?,
            }
        }

        self.layout
            .only_board()
            .map_or(Ok(()), |(parameter, size)| self.plays_alike_anywhere(solving, ruleset, parameter, size))
    }

    /// Each move that outlives the split must have all its cells in one piece.
    fn keeps_moves_whole(&self, solving: &mut Solving, pieces: Value) -> Attempt<()> {
        let (heap, mut piece_of) = (&solving.evaluator.heap, vec![None; self.layout.len()]);
        for (number, piece) in heap.iter(pieces).enumerate() {
            let mut cells = self.layout.cells.iter().zip(&mut piece_of).peekable();
            for item in heap.iter(piece) {
                while cells.next_if(|(cell, _)| heap.order(cell.item, item).is_lt()).is_some() {}
                if let Some((_, own)) = cells.next_if(|(cell, _)| cell.item == item) {
                    *own = Some(number);
                }
            }
        }
        for (placing, needs) in self.placings.moves.iter().zip(&self.needs) {
            solving.limits.tick(1 + (placing.barred.len() + placing.changes.len()) as u64 / 4)?;
            let mut cells =
                placing.barred.iter().map(|bar| bar.0).chain(placing.changes.iter().map(|change| change.0));
            if needs.iter().all(|&cell| piece_of[cell].is_some())
                && cells.any(|cell| ![None, piece_of[needs[0]]].contains(&piece_of[cell]))
            {
                return unfit(PARTS_CONFLICT);
            }
        }
        Ok(())
    }

    /// While a move is alive, it must lie in one part with each cell that can bar it, and with each move that kills it.
    fn keeps_conflicts(&self, solving: &mut Solving, split: Split, bars: &Bars) -> Attempt<()> {
        let needs = &self.needs;
        for (placing, own) in self.placings.moves.iter().zip(needs) {
            let barring = placing.barred.iter().map(|&(cell, _)| (cell, &[][..]));
            let killed = placing
                .changes
                .iter()
                .flat_map(|&(cell, state)| bars[cell][state].iter().map(move |&other| (cell, other)));
            for (cell, others) in
                barring.chain(killed.map(|(cell, other)| (cell, &needs[other as usize][..])))
            {
                let cells = [&own[..], others, &[cell]].concat();
                solving.limits.tick(cells.len().pow(2) as u64)?;
                if !self.are_together(&solving.heap, split, cells) {
                    return unfit(PARTS_CONFLICT);
                }
            }
        }
        Ok(())
    }

    fn are_together(&self, heap: &Heap, split: Split, cells: Vec<usize>) -> bool {
        let Split::Components(graph) = split else {
            return split.keeps_together(cells, self.layout.only_board().map_or(1, |(_, [width, _])| width));
        };
        are_connected(cells, |a, b| {
            let around = self.layout.cells[a].item.int().and_then(|vertex| heap.item(graph, vertex as u64));
            around.is_some_and(|around| heap.set_contains(around, self.layout.cells[b].item))
        })
    }

    /// A region is trimmed, so the rules meet each rectangle of the board as a board of its own. There they must give
    /// the same moves as in its place.
    fn plays_alike_anywhere(
        &self,
        solving: &mut Solving,
        ruleset: RulesetId,
        parameter: usize,
        [width, height]: [usize; 2],
    ) -> Attempt<()> {
        let (mut known, needs) = (FxHashMap::default(), &self.needs);
        let stretches =
            |length| (0..length).flat_map(move |start| (start + 1..=length).map(move |end| start..end));
        for (columns, rows) in stretches(width)
            .flat_map(|columns| stretches(height).map(move |rows| (columns.clone(), rows)))
            .chain([(0..0, 0..0)])
        {
            let place = |cell: usize| {
                let (x, y) = (cell % width, cell / width);
                (columns.contains(&x) && rows.contains(&y))
                    .then(|| x - columns.start + (y - rows.start) * columns.len())
            };
            solving.limits.tick((self.layout.len() + 4 * needs.len()) as u64)?;
            let spot = |(cell, spot): (usize, &Spot)| {
                Some(Spot { item: Value::Int(place(cell)? as i64), ..spot.clone() })
            };
            let mut layout = Layout {
                holdings: self.layout.holdings.clone(),
                cells: self.layout.cells.iter().enumerate().filter_map(spot).collect(),
            };
            layout.holdings[parameter] = Holding::Board { width: columns.len(), height: rows.len() };
            if !known.contains_key(&layout) {
                let own = Placings::of(solving, ruleset, &layout)?;
                let is_alike = own.lacking.is_empty()
                    && own.splits.iter().all(|split| self.placings.splits.contains(split))
                    && !own.leaves(|cell, state| layout.cells[cell].states[state] == self.gone);
                own.bars(solving, &layout)?;
                known.insert(layout.clone(), is_alike.then(|| FxHashSet::from_iter(own.moves)));
            }
            let within = |(placing, needs): (&Placing, &Vec<usize>)| {
                needs.iter().all(|&cell| place(cell).is_some()).then(|| Placing {
                    player: placing.player,
                    barred: placing
                        .barred
                        .iter()
                        .filter_map(|&(cell, states)| Some((place(cell)?, states)))
                        .collect(),
                    changes: placing
                        .changes
                        .iter()
                        .filter_map(|&(cell, state)| Some((place(cell)?, state)))
                        .collect(),
                })
            };
            if known[&layout] != Some(self.placings.moves.iter().zip(needs).filter_map(within).collect()) {
                return unfit("its moves depend on where a region lies");
            }
        }
        Ok(())
    }
}
