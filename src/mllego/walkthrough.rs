//! A winning line beside its proof: which rule each move stands for.

use rustc_hash::FxHashMap;

use super::bricks::Bricks;
use super::derivation::{Inference, derive, one_sided};
use super::formula::{Operator, Scribe, Sequent, Signs};
use super::rules::BrickMove;
use super::solution::{Solution, decide};
use crate::diagnostic::Result;
use crate::limits::Limits;

const SYMBOLS: Signs =
    Signs {
        turnstile: "⊢", tensor: "⊗", par: "⅋", implies: "⊸", one: "1", bot: "⊥", not: ["¬", ""]
    };

/// A solution, with the proof that [`Puzzle::solve`](super::Puzzle::solve) would write, as data.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Walkthrough {
    /// The verdict, with the moves or the reason.
    pub solution: Solution,
    /// Each comes before those of its premises, from the left. There are none if the puzzle cannot be won.
    pub rules: Vec<ProofRule>,
}

/// One inference of a proof.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProofRule {
    /// The sequent under the bar, in Unicode, such as `a, a ⊸ b ⊢ b`.
    pub conclusion: String,
    /// Such as `ax`, `⊗` or `⊸L`.
    pub name: String,
    /// How many sequents stand on the bar: none, one or two.
    pub premises: usize,
    /// The moves that it stands for, as indices of [`Solution::moves`].
    ///
    /// An axiom and a negation have none. A split into many takes several rules. No rule stands for a
    /// break at a comma of the end sequent, or for a split with one inner model.
    pub moves: Vec<usize>,
}

impl Walkthrough {
    pub(super) fn new(bricks: &Bricks, limits: &mut Limits) -> Result<Self> {
        let (solution, win) = decide(bricks, false, limits)?;
        let mut rules = vec![];
        let Some(mut win) = win else { return Ok(Self { solution, rules }) };
        let is_two_sided = bricks.written.is_two_sided();
        let sequent = if is_two_sided { &bricks.written } else { &one_sided(bricks, &mut win) };
        let scribe = Scribe { sequent, signs: &SYMBOLS, names: bricks.names.iter().cloned().collect() };
        let turns: FxHashMap<_, _> = solution.moves.iter().map(without_deal).zip(0..).collect();
        derive(sequent, &win, limits, |inference, limits| {
            let conclusion = scribe.sequent(inference.conclusion);
            limits.tick(conclusion.len() as u64)?;
            let name = inference.principal.map_or("ax".to_owned(), |own| {
                let kind = sequent.formulas[own.formula].kind;
                let sign = if kind == Operator::Not { SYMBOLS.not[0] } else { SYMBOLS.of(kind) };
                let side = if own.is_left { "L" } else { "R" };
                sign.to_owned() + if is_two_sided { side } else { "" }
            });
            let moves =
                moves_of(&inference, sequent).into_iter().filter_map(|step| turns.get(&step).copied());
            rules.push(ProofRule { conclusion, name, premises: inference.premises, moves: moves.collect() });
            Ok(())
        })?;
        Ok(Self { solution, rules })
    }
}

fn without_deal(step: &BrickMove) -> BrickMove {
    match step {
        BrickMove::Split(piece, _) => BrickMove::Split(*piece, vec![]),
        other => other.clone(),
    }
}

/// What the inference does to the bricks, but for the deal of a split.
fn moves_of(inference: &Inference, sequent: &Sequent) -> Vec<BrickMove> {
    let Some(principal) = inference.principal else { return vec![] };
    let formula = &sequent.formulas[principal.formula];
    match (inference.premises, &formula.operands[..]) {
        (1, []) => vec![BrickMove::Remove(formula.piece)],
        // Pieces are numbered downwards, so a seam lies under the piece before each later operand.
        (1, [_, later @ ..]) => {
            later.iter().map(|&operand| BrickMove::Break(sequent.formulas[operand].piece - 1)).collect()
        }
        _ => vec![BrickMove::Split(formula.piece, vec![])],
    }
}
