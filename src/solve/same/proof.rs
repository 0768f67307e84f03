//! Proves the `same` lines of a game on one board, for all boards of a size and all that they lead to.
//!
//! A target may move the cells, and merge letters that no move tells apart, if it has the same moves, cell for cell. It
//! may then be trimmed or split, if each move lies in one part, and each rectangle has the same moves as a board alone.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::survey::{Alphabet, Claim, Size, Survey};
use crate::solve::Solving;
use crate::solve::attempt::{Attempt, Refusal, refuse};
use crate::value::{Heap, RulesetId, Slice, WALL};

/// The work of finding one move among those of another size.
const COMPARISON: u64 = 8;

#[derive(Default)]
pub struct Proof {
    alphabet: Alphabet,
    surveys: FxHashMap<Size, Survey>,
    /// The lines hold on these, and lead to no others.
    pub sizes: FxHashSet<Size>,
    /// The work that it has taken.
    pub work: u64,
    /// After one, it is not extended again.
    pub refusal: Option<Refusal>,
}

impl Proof {
    pub fn covers(&self, heap: &Heap, board: Slice) -> bool {
        let (width, height, letters) = heap.board_parts(board);
        self.sizes.contains(&[width, height]) && letters.iter().all(|letter| self.alphabet.contains(letter))
    }

    /// Makes it cover the board.
    pub fn extend(&mut self, solving: &mut Solving, ruleset: RulesetId, board: Slice) -> Attempt<()> {
        let ((width, height, letters), known) = (solving.heap.board_parts(board), self.alphabet.len());
        self.alphabet.extend([WALL].iter().chain(letters));
        if self.alphabet.len() > known {
            (self.surveys, self.sizes) = Default::default();
        }
        let (sizes, mut cropped) =
            (self.survey_from(solving, ruleset, [width, height])?, FxHashSet::default());
        for survey in sizes.iter().map(|size| &self.surveys[size]) {
            for claim in &survey.claims {
                solving.limits.tick(COMPARISON * survey.moves.len() as u64)?;
                if !self.holds(claim, survey) {
                    return refuse(claim.line, "gives boards whose moves are not just these, cell for cell");
                }
                for part in parts(claim).filter(|&part| cropped.insert(part)) {
                    solving.limits.tick(4 * COMPARISON * self.surveys[&part].moves.len() as u64)?;
                    if !self.keeps_moves_when_cropped(part) {
                        return refuse(claim.line, "takes apart a board whose moves depend on its edges");
                    }
                }
            }
        }
        self.sizes.extend(sizes);
        Ok(())
    }

    /// Surveys this size and all that the lines lead to, and gives those for which there is no proof yet.
    fn survey_from(
        &mut self,
        solving: &mut Solving,
        ruleset: RulesetId,
        first: Size,
    ) -> Attempt<IndexSet<Size>> {
        let (mut sizes, mut done) = (IndexSet::from([first]), 0);
        while let Some(&size) = sizes.get_index(done) {
            let known = self.alphabet.len();
            let survey = Survey::of(solving, ruleset, &mut self.alphabet, size);
            if self.alphabet.len() > known {
                (self.surveys, self.sizes) = Default::default();
                return survey.and_then(|_| self.survey_from(solving, ruleset, first));
            }
            let survey = survey?;
            let next = survey.claims.iter().flat_map(|claim| parts(claim).chain([claim.size]));
            sizes.extend(next.filter(|size| !self.sizes.contains(size)));
            self.surveys.insert(size, survey);
            done += 1;
        }
        Ok(sizes)
    }

    fn holds(&self, Claim { size, sources, renamed, split, .. }: &Claim, own: &Survey) -> bool {
        let other = &self.surveys[size];
        // Merged letters must stay merged, or the options of the two sides would drift apart.
        renamed.iter().all(|&letter| renamed[letter] == letter)
            && own.moves.iter().all(|pattern| pattern.is_blind_to(renamed))
            && other.has_moves_of(own, |cell| Some(sources[cell]))
            && split.is_none_or(|split| {
                other.moves.iter().all(|pattern| pattern.survives(split, own.dropped, size[0]))
            })
    }

    /// Whether the board without any one edge has just the moves that do not touch that edge.
    fn keeps_moves_when_cropped(&self, [width, height]: Size) -> bool {
        let crops = [[0, 0, 1, 0], [1, 0, 1, 0], [0, 0, 0, 1], [0, 1, 0, 1]];
        width == 0
            || crops.into_iter().all(|[left, top, columns, rows]| {
                let [wide, high] = [width - columns, height - rows];
                let place = |cell: usize| {
                    let (x, y) = ((cell % width).checked_sub(left)?, (cell / width).checked_sub(top)?);
                    (x < wide && y < high).then_some(x + y * wide)
                };
                let cropped = if wide * high == 0 { [0, 0] } else { [wide, high] };
                self.surveys[&[width, height]].has_moves_of(&self.surveys[&cropped], place)
            })
    }
}

/// The sizes of the parts that it may give.
fn parts(&Claim { size: [width, height], split, .. }: &Claim) -> impl Iterator<Item = Size> {
    let rectangles = (1..=width).flat_map(move |wide| (1..=height).map(move |high| [wide, high]));
    split.map(|_| rectangles.chain([[0, 0]])).into_iter().flatten()
}
