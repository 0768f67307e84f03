//! A position as pictures, for a game by pointing.

use super::bricks::{Bricks, Model};
use super::draw::{Palette, Portrait, portrait};
use super::kit::unplaced;
use super::playthrough::{Piece, Playthrough};
use super::rules::Package;
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::Limits;

/// A package, with a picture of each model.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DrawnPackage {
    /// Whether it is won.
    pub is_pair: bool,
    /// In the order of their first pieces.
    pub models: Vec<DrawnModel>,
}

/// A picture of a model. A piece keeps its colour through the game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DrawnModel {
    /// The model as it is written, cut short to fit in a sentence.
    pub text: String,
    /// An `svg` element with a clear ground.
    pub svg: String,
    /// In pixels.
    pub width: usize,
    /// In pixels.
    pub height: usize,
    /// In the order of their numbers. The model goes by the number of the first.
    pub pieces: Vec<DrawnPiece>,
    /// If it is a splitter that lies in a package, the models that a split would free, from the left.
    pub inner: Option<Vec<DrawnModel>>,
}

/// A piece, and where its front is in the picture of its model.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DrawnPiece {
    /// Its number, shape and colour.
    pub piece: Piece,
    /// Left, top, width and height, in pixels.
    pub front: [usize; 4],
}

impl Playthrough {
    /// The packages as pictures, in the order of [`Self::packages`].
    pub fn draw(&self) -> Result<Vec<DrawnPackage>, Diagnostic> {
        let (position, bricks) = (self.position(), &self.bricks);
        let (palette, mut limits) = (Palette::new(bricks), self.kit.limits());
        let mut draw = |model| DrawnModel::new(bricks, model, &palette, &mut limits);
        let package = |package: &Package| {
            let mut models = vec![];
            for (&first, &model) in package {
                let inner = position.inner_models(first).ok();
                let inner = inner.map(|inner| inner.into_iter().map(&mut draw).collect()).transpose()?;
                models.push(DrawnModel { inner, ..draw(model)? });
            }
            Ok(DrawnPackage { is_pair: position.is_pair(package), models })
        };
        position.packages().map(package).collect::<Result<_>>().map_err(unplaced)
    }
}

impl DrawnModel {
    fn new(bricks: &Bricks, model: Model, palette: &Palette, limits: &mut Limits) -> Result<Self> {
        let Portrait { width, height, body, fronts } = portrait(bricks, model, palette, limits)?;
        let svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\">{body}</svg>"
        );
        let pieces = fronts.into_iter().map(|(number, area)| DrawnPiece {
            piece: Piece::new(bricks, number),
            front: [area.x, area.y, area.width, area.height],
        });
        Ok(Self { text: bricks.brief(model), svg, width, height, pieces: pieces.collect(), inner: None })
    }
}
