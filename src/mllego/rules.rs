//! The three moves. A player's moves and the solver's both go through [`Position::play`].

use std::collections::BTreeMap;

use super::bricks::{Bricks, Colour, Layer, Model, Number, Shape};
use crate::diagnostic::{Fault, Result, counted};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Move {
    /// Break the seam under this piece.
    Break(Number),
    Remove(Number),
    /// Activate the splitter with this top plate, with a share for each inner model.
    Split(Number, Vec<Share>),
}

/// The models that join one inner model of a splitter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Share {
    These(Vec<Number>),
    Rest,
}

/// Models by their first piece.
pub type Package = BTreeMap<Number, Model>;

#[derive(Clone, Debug)]
pub struct Position<'a> {
    pub bricks: &'a Bricks,
    /// A package that has vanished stays here, empty.
    packages: Vec<Package>,
    /// Each model in play and its package, by its top layer.
    homes: BTreeMap<usize, (Model, usize)>,
}

impl<'a> Position<'a> {
    pub fn start(bricks: &'a Bricks) -> Self {
        let mut position = Self { bricks, packages: vec![Package::new()], homes: BTreeMap::new() };
        position.put(bricks.start, 0);
        position
    }

    /// Makes the move, or says why it is not legal and changes nothing.
    pub fn play(&mut self, step: &Move) -> Result<()> {
        match step {
            Move::Break(piece) => self.break_under(*piece),
            Move::Remove(piece) => self.remove(*piece),
            Move::Split(piece, shares) => self.split(*piece, shares),
        }
    }

    pub fn is_won(&self) -> bool {
        self.packages().all(|package| self.is_pair(package))
    }

    /// Whether the package is two loose blocks of one colour, one with holes and one without.
    pub fn is_pair(&self, package: &Package) -> bool {
        let loose = |model: &Model| self.bricks.piece_at(model.top).filter(|_| model.height() == 1);
        let mut pieces = package.values().map(loose);
        let (Some(Some(a)), Some(Some(b)), None) = (pieces.next(), pieces.next(), pieces.next()) else {
            return false;
        };
        a.colour == b.colour
            && matches!((a.shape, b.shape), (Shape::Block, Shape::Holed) | (Shape::Holed, Shape::Block))
    }

    fn break_under(&mut self, piece: Number) -> Result<()> {
        let (model, package) = self.find(piece)?;
        let seam = self.bricks.piece(piece).layer + 1;
        if seam == model.end {
            return Err(Fault::new(format!("there is nothing under piece {piece}")));
        }
        if self.bricks.piece_at(seam).is_none() {
            return Err(Fault::new(format!("plate {piece} lies on a row, and cannot be broken off it")));
        }
        self.put(Model { end: seam, ..model }, package);
        self.put(Model { top: seam, ..model }, package);
        Ok(())
    }

    fn remove(&mut self, piece: Number) -> Result<()> {
        let (model, package) = self.find(piece)?;
        let obstacle = if self.bricks.piece(piece).colour != Colour::Blank {
            "is not blank"
        } else if model.height() > 1 {
            "is not loose: break it off first"
        } else if self.packages[package].len() == 1 {
            "is all that its package holds"
        } else {
            self.take(model, package);
            return Ok(());
        };
        Err(Fault::new(format!("piece {piece} {obstacle}")))
    }

    fn split(&mut self, piece: Number, shares: &[Share]) -> Result<()> {
        let inner = self.inner_models(piece)?;
        let (splitter, package) = self.find(piece)?;
        self.check_deal(piece, inner.len(), shares, &self.packages[package])?;
        self.take(splitter, package);
        for (model, share) in inner.into_iter().zip(shares) {
            let Share::These(names) = share else {
                self.put(model, package);
                continue;
            };
            let new = self.packages.len();
            self.packages.push(Package::new());
            self.put(model, new);
            for name in names {
                let dealt = self.packages[package][name];
                self.take(dealt, package);
                self.put(dealt, new);
            }
        }
        Ok(())
    }

    /// The models that the splitter with this top plate would free.
    pub fn inner_models(&self, piece: Number) -> Result<Vec<Model>> {
        let (model, _) = self.find(piece)?;
        let top = self.bricks.piece(piece);
        let bottom = self.bricks.piece_at(model.end - 1).filter(|_| model.height() > 1);
        let obstacle = if top.shape != Shape::Plate {
            "it is not a plate"
        } else if top.layer != model.top {
            "something lies on it, so break that off first"
        } else if !bottom.is_some_and(|bottom| bottom.shape == Shape::Plate && bottom.colour == top.colour) {
            "its model does not end in a second plate of its colour"
        } else {
            let between = Model { top: model.top + 1, end: model.end - 1 };
            return Ok(match self.bricks.layers(between) {
                [] => vec![],
                [Layer::Row(row)] => row.clone(),
                _ => vec![between],
            });
        };
        Err(Fault::new(format!("piece {piece} is not the top of a splitter: {obstacle}")))
    }

    /// Each other model of the package must go to exactly one inner model.
    fn check_deal(&self, piece: Number, inner: usize, shares: &[Share], package: &Package) -> Result<()> {
        let mut dealt = vec![];
        for share in shares {
            if let Share::These(names) = share {
                dealt.extend(names);
            }
        }
        dealt.sort_unstable();
        let rests = shares.iter().filter(|&share| *share == Share::Rest).count();
        let left_out = || package.keys().find(|&name| *name != piece && dealt.binary_search(&name).is_err());
        let obstacle = if shares.len() != inner {
            format!("splitter {piece} needs {}, not {}", counted(inner, "share"), shares.len())
        } else if rests > 1 {
            "only one share can be the rest".to_owned()
        } else if let Some(name) = dealt.iter().find(|&&name| *name == piece || !package.contains_key(name)) {
            format!("{name} is not the first piece of another model in that package")
        } else if let Some(twice) = dealt.windows(2).find(|pair| pair[0] == pair[1]) {
            format!("model {} is dealt twice", twice[0])
        } else if inner == 0 && package.len() > 1 {
            format!("splitter {piece} is empty, so it must be alone in its package")
        } else if let Some(name) = (rests == 0).then(left_out).flatten() {
            format!("model {name} must join one of the inner models")
        } else {
            return Ok(());
        };
        Err(Fault::new(obstacle))
    }

    pub fn packages(&self) -> impl Iterator<Item = &Package> {
        self.packages.iter().filter(|package| !package.is_empty())
    }

    /// The model of which the piece is a whole layer, and the package that holds it.
    pub fn holder(&self, piece: Number) -> Result<(Model, &Package)> {
        self.find(piece).map(|(model, package)| (model, &self.packages[package]))
    }

    fn find(&self, piece: Number) -> Result<(Model, usize)> {
        if !(1..=self.bricks.count()).contains(&piece) {
            return Err(Fault::new(format!("there is no piece {piece}")));
        }
        let layer = self.bricks.piece(piece).layer;
        let home = self.homes.range(..=layer).next_back().filter(|(_, (model, _))| layer < model.end);
        let missing =
            || Fault::new(format!("piece {piece} is out of reach: it is inside a row, or discarded"));
        home.map(|(_, &home)| home).ok_or_else(missing)
    }

    fn put(&mut self, model: Model, package: usize) {
        self.packages[package].insert(self.bricks.first(model), model);
        self.homes.insert(model.top, (model, package));
    }

    fn take(&mut self, model: Model, package: usize) {
        self.packages[package].remove(&self.bricks.first(model));
        self.homes.remove(&model.top);
    }
}
