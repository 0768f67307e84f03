//! A puzzle as a front end holds it.

use super::bricks::Bricks;
use super::convert::convert;
use super::draw::{Screen, net, svg};
use super::formula::Sequent;
use super::kit::Kit;
use super::net::NetLayout;
use super::parse::parse;
use super::proof::Notation;
use super::solution::{Solution, solve};
use super::walkthrough::Walkthrough;
use crate::diagnostic::{Diagnostic, Result, Sources};
use crate::render::{self, tikz::tikz};

/// A start model, with the text that it was read from.
#[derive(Clone)]
pub struct Puzzle {
    pub(super) kit: Kit,
    pub(super) bricks: Bricks,
    sources: Sources,
}

/// The formulas of a one-sided sequent as trees, with the axiom links of a proof between their leaves.
pub struct ProofNet(NetLayout);

impl Puzzle {
    /// Reads a model, a sequent or an LLTP problem. `name` is shown in diagnostics.
    pub fn read(kit: &Kit, name: &str, text: &str) -> Result<Self, Diagnostic> {
        let mut sources = Sources::default();
        match sources.add(name, text).and_then(|source| parse(&sources, source, &mut kit.limits())) {
            Ok(bricks) => Ok(Self { kit: kit.clone(), bricks, sources }),
            Err(fault) => Err(Diagnostic::new([fault], &sources)),
        }
    }

    /// Decides whether the puzzle can be won. With a notation, a win comes with a sequent proof.
    pub fn solve(&self, proof: Option<Notation>) -> Result<Solution, Diagnostic> {
        self.diagnosed(solve(&self.bricks, proof, &mut self.kit.limits()))
    }

    /// Decides whether the puzzle can be won. A win comes with its proof as data, tied to the moves.
    pub fn walkthrough(&self) -> Result<Walkthrough, Diagnostic> {
        self.diagnosed(Walkthrough::new(&self.bricks, &mut self.kit.limits()))
    }

    /// How many pieces it has.
    pub fn pieces(&self) -> usize {
        self.bricks.count()
    }

    /// The same puzzle, with a one-sided proof even if it was written as a two-sided sequent.
    pub fn one_sided(mut self) -> Self {
        self.bricks.written = Sequent::default();
        self
    }

    /// Solves the puzzle, and gives the proof net of the win. It fails, with the reason, if there is none.
    pub fn net(&self) -> Result<ProofNet, Diagnostic> {
        self.diagnosed(NetLayout::new(&self.bricks, &mut self.kit.limits()).map(ProofNet))
    }

    /// A sequent or a problem as a model. A model as a one-sided sequent, if it has just one reading.
    pub fn convert(&self) -> Result<String, Diagnostic> {
        self.diagnosed(convert(&self.bricks))
    }

    /// The bricks in characters.
    pub fn sketch(&self, screen: Screen) -> Result<String, Diagnostic> {
        self.diagnosed(screen.draw(&self.bricks, &[self.bricks.start], &mut self.kit.limits()))
    }

    /// The bricks as an SVG document.
    pub fn svg(&self) -> Result<String, Diagnostic> {
        self.diagnosed(svg(&self.bricks, &mut self.kit.limits()))
    }

    fn diagnosed<T>(&self, result: Result<T>) -> Result<T, Diagnostic> {
        result.map_err(|fault| Diagnostic::new([fault], &self.sources))
    }
}

impl ProofNet {
    /// The net in characters.
    pub fn sketch(&self, screen: Screen) -> Result<String, Diagnostic> {
        net::sketch(&self.0, screen).map_err(|fault| Diagnostic::new([fault], &Sources::default()))
    }

    /// The net as an SVG document.
    pub fn svg(&self) -> String {
        render::svg::svg(&net::scene(&self.0))
    }

    /// The net as a `tikzpicture`.
    pub fn tikz(&self) -> Result<String, Diagnostic> {
        tikz(&net::scene(&self.0)).map_err(|fault| Diagnostic::new([fault], &Sources::default()))
    }
}
