//! A placement game as the kernel sees it: moves that kill moves.

use super::layout::{Holding, Layout};
use super::moves::{Bars, Placings};
use super::splits::Splitting;
use crate::solve::Solving;
use crate::solve::attempt::{Attempt, unfit};
use crate::solve::unknowns::Split;
use crate::theory::Player;
use crate::value::{Heap, RulesetId, Value};

/// Each run of the rules may find new states for the cells, and the next then has those too.
const MOST_RUNS: usize = 6;

pub struct Model {
    pub layout: Layout,
    /// For each move those that it kills, ascending, itself among them.
    pub kills: Vec<Vec<u32>>,
    /// Whose each move is, if the game is partizan.
    pub players: Vec<Player>,
    bars: Bars,
    /// The wall, if a board is known to play the same wherever it stands.
    wall: Option<Value>,
}

impl Model {
    /// For all positions that differ from the start in the changes that moves make.
    pub fn prove(solving: &mut Solving, ruleset: RulesetId, mut layout: Layout) -> Attempt<Self> {
        let wall = solving.heap.text("#")?;
        let gone = if layout.only_board().is_some() { solving.heap.keep(wall)? } else { Value::False };
        for _ in 0..MOST_RUNS {
            let mut placings = Placings::of(solving, ruleset, &layout)?;
            if !placings.splits.is_empty() {
                let is_set = |split: &Split| matches!(split, Split::Components(_) | Split::Among(_));
                let varying =
                    layout.holdings.iter().filter(|holding| !matches!(holding, Holding::Constant(_)));
                if varying.count() != 1
                    || placings.splits.iter().any(|split| is_set(split) != (gone == Value::False))
                {
                    return unfit("it splits one parameter of several");
                }
                let staying = layout.cells.iter().filter(|cell| !cell.states.contains(&gone));
                placings.lacking.extend(staying.map(|cell| (cell.parameter, cell.item, gone)));
            }
            if placings.lacking.is_empty() {
                return Self::of(solving, ruleset, layout, &placings, gone);
            }
            for (parameter, item, state) in placings.lacking {
                solving.limits.tick(8 + layout.len() as u64 / 64)?;
                // That is a rule with two readings, or no move.
                if state == Value::True && solving.heap.clamped(item).is_some_and(|number| number < 0) {
                    return unfit("a move puts a negative number into a set");
                }
                layout.allow(&solving.heap, parameter, item, state);
            }
            if layout.cells.iter().any(|cell| cell.states.len() > 64) {
                break;
            }
        }
        unfit("its cells keep changing")
    }

    fn of(
        solving: &mut Solving,
        ruleset: RulesetId,
        layout: Layout,
        placings: &Placings,
        gone: Value,
    ) -> Attempt<Self> {
        let (bars, mut kills) = (placings.bars(solving, &layout)?, vec![]);
        for (number, placing) in (0..).zip(&placings.moves) {
            let mut killed: Vec<_> =
                placing.changes.iter().flat_map(|&(cell, state)| &bars[cell][state]).copied().collect();
            solving.limits.tick(killed.len() as u64)?;
            killed.sort_unstable();
            killed.dedup();
            if killed.binary_search(&number).is_err() {
                return unfit("a move can be made again");
            }
            kills.push(killed);
        }
        if !placings.splits.is_empty() {
            Splitting::new(&layout, placings, gone).check(solving, ruleset, &bars)?;
        }
        let wall = (!placings.splits.is_empty() && gone != Value::False).then_some(gone);
        let players = placings.moves.iter().filter_map(|placing| placing.player).collect();
        Ok(Self { layout, kills, players, bars, wall })
    }

    /// The moves that are alive in a position, if the proof covers it.
    pub fn live_moves(&self, heap: &Heap, position: &Layout) -> Option<Vec<u32>> {
        let states = self
            .layout
            .states(heap, position)
            .or_else(|| self.layout.shifted_states(position, self.wall?))?;
        let mut is_live = vec![true; self.kills.len()];
        for &dead in self.bars.iter().zip(states).flat_map(|(bars, state)| &bars[state]) {
            is_live[dead as usize] = false;
        }
        Some((0..).zip(is_live).filter_map(|(number, is_live)| is_live.then_some(number)).collect())
    }
}
