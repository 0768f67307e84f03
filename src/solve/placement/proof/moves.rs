//! The moves of a placement game: what bars each, and what each changes.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::layout::{Holding, Layout};
use crate::ir::{Definition, Rule};
use crate::solve::Solving;
use crate::solve::attempt::{Attempt, unfit};
use crate::solve::unknowns::{Diagram, Reader, Split, States, Unknown, barred_at};
use crate::theory::Player;
use crate::value::{RulesetId, Value};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Placing {
    /// In a partizan game, a move that is open to both players is one for each.
    pub player: Option<Player>,
    /// The states of cells in which it is no move, by cell.
    pub barred: Vec<(usize, States)>,
    /// Each cell that it changes, with the state that follows on its first.
    pub changes: Vec<(usize, usize)>,
}

/// What one run of the rules has found.
#[derive(Default)]
pub struct Placings {
    pub moves: IndexSet<Placing, FxBuildHasher>,
    pub splits: IndexSet<Split, FxBuildHasher>,
    /// The most cells in a part that a split leaves out.
    pub dropped: usize,

    /// The parameter, item and state of each change that the layout has no state for.
    pub lacking: Vec<(usize, Value, Value)>,
    /// For each cell that a move changes: its state before and after, and the state that follows on its first.
    later_changes: IndexSet<[usize; 4], FxBuildHasher>,
}

/// For each state of each cell, the moves that it bars, ascending.
pub type Bars = Vec<Vec<Vec<u32>>>;

impl Placings {
    pub fn of(solving: &mut Solving, ruleset: RulesetId, layout: &Layout) -> Attempt<Self> {
        let game = solving.heap.ruleset(ruleset).game.clone();
        let (reader, mut placings) = (&mut Reader::new(solving, ruleset, layout.len())?, Self::default());
        reader.solving.hold(Definition::Game(game.clone()));
        reader.spend(8 * layout.len())?;
        let (contents, arguments) = layout.unknowns(&mut reader.diagrams);
        reader.enter(&arguments);
        reader.granted = reader.conditions()?.into_iter().filter(|&test| test != Diagram::FALSE).collect();
        for rule in game.rules_of_play() {
            match rule {
                Rule::Let(pattern, value) => {
                    reader.read(value).and_then(|value| reader.bind(pattern, value))?
                }
                Rule::Move { player, target, clauses, span } => {
                    let players = match player {
                        None if game.is_partizan() => &Player::BOTH.map(Some)[..],
                        _ => &[*player],
                    };
                    let mut add = |reader: &mut Reader| {
                        let (arguments, test) =
                            reader.target(target).map_err(|obstacle| obstacle.at(target.span))?;
                        reader
                            .given(test, |reader| {
                                placings.add(reader, players, layout, &contents, &arguments)
                            })
                            .map(drop)
                    };
                    reader.each_binding(clauses, &mut add).map_err(|obstacle| obstacle.at(*span))?
                }
                Rule::Same { .. } | Rule::Show(..) => {}
            }
        }
        Ok(Self { dropped: reader.most_dropped(), ..placings })
    }

    /// The move to these arguments, wherever the reader reaches.
    fn add(
        &mut self,
        reader: &mut Reader,
        players: &[Option<Player>],
        layout: &Layout,
        contents: &[Diagram],
        arguments: &[Unknown],
    ) -> Attempt<()> {
        let is_open_at_start = |bars: &Vec<(usize, States)>| bars.iter().all(|bar| bar.1 & 1 == 0);
        let Some(barred) = reader.diagrams.bars(reader.reach).filter(is_open_at_start) else {
            return unfit("needs an earlier move, or is barred only by several together");
        };
        let mut changes = vec![];
        for (cell, after) in self.changed_cells(reader, layout, contents, arguments)? {
            let (spot, mut first) = (&layout.cells[cell], None);
            let barred = |cell| barred_at(&barred, cell);
            for before in (0..spot.states.len()).filter(|state| barred(cell) >> state & 1 == 0) {
                let values = reader
                    .diagrams
                    .values(after, |other| if other == cell { !(1 << before) } else { barred(other) });
                let [value] = values[..] else { return unfit("changes cells that depend on the position") };
                let Some(after) = spot.states.iter().position(|&state| state == value) else {
                    self.lacking.push((spot.parameter, spot.item, value));
                    break;
                };
                self.later_changes.insert([cell, before, after, *first.get_or_insert(after)]);
            }
            changes.extend(first.filter(|&state| state != 0).map(|state| (cell, state)));
        }
        reader.spend(16 + 8 * (barred.len() + changes.len()))?;
        self.moves.extend(players.iter().map(|&player| Placing {
            player,
            barred: barred.clone(),
            changes: changes.clone(),
        }));
        Ok(())
    }

    /// The cells that may not stay as they are, and what each then holds.
    fn changed_cells(
        &mut self,
        reader: &mut Reader,
        layout: &Layout,
        contents: &[Diagram],
        arguments: &[Unknown],
    ) -> Attempt<Vec<(usize, Diagram)>> {
        let mut after = Vec::with_capacity(layout.len());
        for (parameter, (&holding, mut argument)) in layout.holdings.iter().zip(arguments).enumerate() {
            if let Unknown::Part(part) = argument {
                self.splits.insert(part.split);
                argument = &part.whole;
            }
            match holding {
                Holding::Constant(value) if argument.known() == Some(value) => {}
                Holding::Board { width, height }
                    if let Some(board) = reader.letters(argument)?
                        && (board.width, board.height) == (width, height) =>
                {
                    after.extend(&board.letters)
                }
                Holding::Set => {
                    let (members, span) = (reader.members(argument)?, layout.span(parameter));
                    after.resize(span.end, Diagram::FALSE);
                    let mut cell = span.start;
                    for &(item, test) in members.iter() {
                        let is_before =
                            |cell: &usize| reader.solving.heap.order(layout.cells[*cell].item, item).is_lt();
                        cell += (cell..span.end).take_while(is_before).count();
                        if cell < span.end && layout.cells[cell].item == item {
                            after[cell] = test;
                        } else if reader.diagrams.and(reader.reach, test)? != Diagram::FALSE {
                            self.lacking.push((parameter, item, Value::True));
                        }
                    }
                }
                _ => return unfit("changes more than the cells of sets and boards"),
            }
        }
        reader.spend(layout.len() / 4)?;
        Ok(after.into_iter().enumerate().filter(|&(cell, after)| after != contents[cell]).collect())
    }

    /// Refuses unless a change bars the same moves whenever it is made, and lifts no bar.
    pub fn bars(&self, solving: &mut Solving, layout: &Layout) -> Attempt<Bars> {
        let mut bars: Bars = layout.cells.iter().map(|cell| vec![vec![]; cell.states.len()]).collect();
        for (number, placing) in (0..).zip(&self.moves) {
            for &(cell, states) in &placing.barred {
                crate::value::ones(states).for_each(|state| bars[cell][state].push(number));
            }
        }
        for &[cell, before, after, first] in &self.later_changes {
            let mut both = [&bars[cell][before][..], &bars[cell][first]].concat();
            solving.limits.tick(both.len() as u64)?;
            both.sort_unstable();
            both.dedup();
            if both != bars[cell][after] {
                return unfit("a cell can change twice");
            }
        }
        Ok(bars)
    }

    /// Whether some move changes a cell that is in this state.
    pub fn leaves(&self, is_state: impl Fn(usize, usize) -> bool) -> bool {
        self.later_changes.iter().any(|&[cell, before, after, _]| before != after && is_state(cell, before))
    }
}
