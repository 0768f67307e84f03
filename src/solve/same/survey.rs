//! One run of the rules and the `same` lines, on a board whose cells may each hold any letter of an alphabet.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::patterns::{Pattern, Use};
use crate::diagnostic::Span;
use crate::ir::{Definition, Rule};
use crate::solve::Solving;
use crate::solve::attempt::{Attempt, unfit};
use crate::solve::unknowns::{Diagram, Letters, MAY_FAIL, Reader, Split, States, Unknown, barred_at};
use crate::theory::Player;
use crate::value::{RulesetId, Value};

/// Code points, the wall first.
pub type Alphabet = IndexSet<Value, FxBuildHasher>;
/// A width and a height.
pub type Size = [usize; 2];

#[derive(Default)]
pub struct Survey {
    pub moves: FxHashSet<Pattern>,
    pub claims: Vec<Claim>,
    /// The most cells in a part that a line leaves out.
    pub dropped: usize,
}

/// A target of a line.
pub struct Claim {
    pub line: Span,
    pub size: Size,
    /// For each of its cells, the one whose letter it has.
    pub sources: Vec<usize>,
    /// For each letter, the one that takes its place.
    pub renamed: Vec<usize>,
    pub split: Option<Split>,
}

struct Surveyor<'a> {
    alphabet: &'a mut Alphabet,
    board: Letters,
    survey: Survey,
}

impl Survey {
    /// The letters that moves and lines write join the alphabet. The survey holds only if none was new.
    pub fn of(
        solving: &mut Solving,
        ruleset: RulesetId,
        alphabet: &mut Alphabet,
        size: Size,
    ) -> Attempt<Self> {
        let (game, [width, height]) = (solving.heap.ruleset(ruleset).game.clone(), size);
        let reader = &mut Reader::new(solving, ruleset, width * height)?;
        if alphabet.len() > States::BITS as usize {
            return unfit("its boards have too many letters");
        }
        reader.solving.hold(Definition::Game(game.clone()));
        reader.spend(4 * alphabet.len() * width * height)?;
        let leaves = alphabet.iter().map(|&letter| reader.leaf_of(letter)).collect::<Attempt<Vec<_>>>()?;
        let letters = (0..width * height).map(|cell| reader.diagrams.fork(cell, leaves.clone())).collect();
        let board = Letters { width, height, letters };
        reader.enter(&[Unknown::Board(board.clone().into())]);
        if reader.conditions()?.iter().any(|&test| test != Diagram::TRUE) {
            return unfit("its `where` asks for more than the letters of a board");
        }
        reader.heeds_where = false;
        let (count, mut surveyor) = (alphabet.len(), Surveyor { alphabet, board, survey: Self::default() });
        surveyor.read(reader, &game.rules_of_play())?;
        if surveyor.alphabet.len() == count {
            surveyor.read(reader, &game.rules_for(|rule| matches!(rule, Rule::Same { .. })))?;
        }
        Ok(Self { dropped: reader.most_dropped(), ..surveyor.survey })
    }

    /// Whether its moves are those of the other when each cell is put in this place, but for any whose cell has none.
    pub fn has_moves_of(&self, other: &Self, place: impl Fn(usize) -> Option<usize>) -> bool {
        FxHashSet::from_iter(self.moves.iter().filter_map(|pattern| pattern.moved(&place))) == other.moves
    }
}

impl Surveyor<'_> {
    fn read(&mut self, reader: &mut Reader, rules: &[&Rule]) -> Attempt<()> {
        for &rule in rules {
            match rule {
                Rule::Let(pattern, value) => {
                    reader.read(value).and_then(|value| reader.bind(pattern, value))?
                }
                Rule::Move { target, clauses, span, .. } | Rule::Same { target, clauses, span } => {
                    let mut add = |reader: &mut Reader| {
                        let (arguments, _) = reader.target(target)?;
                        match rule {
                            Rule::Move { player, .. } => self.add_moves(reader, *player, &arguments[0]),
                            _ => self.add_claim(reader, *span, &arguments[0]),
                        }
                    };
                    reader.each_binding(clauses, &mut add).map_err(|obstacle| obstacle.at(*span))?
                }
                Rule::Show(_) => {}
            }
        }
        Ok(())
    }

    fn letter(&mut self, reader: &Reader, text: Value) -> Attempt<usize> {
        let Value::Text(text) = text else { return unfit(MAY_FAIL) };
        Ok(self.alphabet.insert_full(reader.solving.heap.items(text)[0]).0)
    }

    fn add_moves(&mut self, reader: &mut Reader, player: Option<Player>, target: &Unknown) -> Attempt<()> {
        let is_as_large =
            |after: &Letters| (after.width, after.height) == (self.board.width, self.board.height);
        let Some(after) = reader.letters(target)?.filter(|after| is_as_large(after)) else {
            return unfit("changes more than the letters of the board");
        };
        let cells = after.letters.iter().copied().enumerate();
        let changed: Vec<_> = cells.filter(|&(cell, letter)| letter != self.board.letters[cell]).collect();
        reader.spend(after.letters.len() / 4)?;
        let mut reaches = vec![reader.reach];
        // What a move writes may depend on what it overwrites, so each such case is a move of its own.
        for &(cell, _) in &changed {
            let mut cases = vec![];
            for reach in reaches {
                cases.extend(reader.diagrams.by_value(reach, self.board.letters[cell])?);
                reader.spend(1)?;
            }
            reaches = cases;
        }
        reaches.into_iter().try_for_each(|reach| self.add_move(reader, player, reach, &changed))
    }

    fn add_move(
        &mut self,
        reader: &mut Reader,
        player: Option<Player>,
        reach: Diagram,
        changed: &[(usize, Diagram)],
    ) -> Attempt<()> {
        let Some(bars) = reader.diagrams.bars(reach) else {
            return unfit("asks about several cells together");
        };
        let barred = |cell| barred_at(&bars, cell);
        let mut cells =
            Vec::from_iter(bars.iter().map(|&(cell, barred)| Use { cell, barred, written: None }));
        for &(cell, after) in changed {
            let ([text], Ok(place)) = (
                &reader.diagrams.values(after, barred)[..],
                cells.binary_search_by_key(&cell, |own| own.cell),
            ) else {
                return unfit("writes a letter that depends on other cells");
            };
            cells[place].written = Some(self.letter(reader, *text)?);
        }
        reader.spend(16 + 8 * cells.len())?;
        self.survey.moves.insert(Pattern { player, cells });
        Ok(())
    }

    fn add_claim(&mut self, reader: &mut Reader, line: Span, target: &Unknown) -> Attempt<()> {
        const OTHER: &str = "does more than to move cells, merge letters and take a board apart";
        let (whole, split) = match target {
            Unknown::Part(part) => (&part.whole, Some(part.split)),
            whole => (whole, None),
        };
        let Some(board) = reader.letters(whole)? else { return unfit(OTHER) };
        reader.spend(4 * board.letters.len())?;
        let cells = board.letters.iter().map(|&letter| reader.diagrams.of_one_cell(letter));
        let Some(cells) = cells.collect::<Option<Vec<_>>>() else { return unfit(OTHER) };
        let sources = Vec::from_iter(cells.iter().map(|cell| cell.0));
        let texts = cells.first().map_or(&[][..], |cell| &cell.1);
        if sources.len() != self.board.letters.len()
            || FxHashSet::from_iter(&sources).len() != sources.len()
            || cells.iter().any(|cell| cell.1 != texts)
        {
            return unfit(OTHER);
        }
        let renamed = texts.iter().map(|&text| self.letter(reader, text)).collect::<Attempt<_>>()?;
        self.survey.claims.push(Claim { line, size: [board.width, board.height], sources, renamed, split });
        Ok(())
    }
}
