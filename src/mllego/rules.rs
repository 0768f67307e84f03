//! The three moves. A player's moves and the solver's both go through [`Position::play`].

use std::collections::BTreeMap;

use super::bricks::{Bricks, Dye, Layer, Model, Mould, Number};
use crate::diagnostic::{Fault, Result, counted};

/// A move. Pieces go by their numbers: from 1, in the order in which the start model is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum BrickMove {
    /// Break the seam under this piece.
    Break(Number),
    /// Throw away this loose blank piece.
    Remove(Number),
    /// Activate the splitter with this top plate, with a share for each inner model from the left.
    Split(Number, Vec<Share>),
}

/// The models that join one inner model of a splitter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Share {
    /// The models with these first pieces.
    These(Vec<Number>),
    /// The models that no other share names. A split has one such share at most.
    Rest,
}

impl Share {
    /// The models that it names. The rest names none.
    pub(super) fn names(&self) -> &[Number] {
        if let Self::These(names) = self { names } else { &[] }
    }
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
    pub fn play(&mut self, step: &BrickMove) -> Result<()> {
        match step {
            BrickMove::Break(piece) => {
                let (model, package) = self.find(*piece)?;
                let seam = self.seam(*piece, model)?;
                self.put(Model { end: seam, ..model }, package);
                self.put(Model { top: seam, ..model }, package);
            }
            BrickMove::Remove(piece) => {
                let (model, package) = self.find(*piece)?;
                self.check_removal(*piece, model, &self.packages[package])?;
                self.take(model, package);
            }
            BrickMove::Split(piece, shares) => self.split(*piece, shares)?,
        }
        Ok(())
    }

    /// The legal move of each kind at this piece. A split deals everything to its first inner model.
    pub fn moves_at(&self, piece: Number) -> Vec<BrickMove> {
        let Ok((model, package)) = self.holder(piece) else { return vec![] };
        let split = self.inner_models(piece).and_then(|inner| {
            let share = |at| if at == 0 { Share::Rest } else { Share::These(vec![]) };
            let shares: Vec<_> = (0..inner.len()).map(share).collect();
            self.check_deal(piece, inner.len(), &shares, package).map(|()| BrickMove::Split(piece, shares))
        });
        let part = self.seam(piece, model).map(|_| BrickMove::Break(piece));
        let remove = self.check_removal(piece, model, package).map(|()| BrickMove::Remove(piece));
        [part, remove, split].into_iter().flatten().collect()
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
            && matches!((a.shape, b.shape), (Mould::Block, Mould::Holed) | (Mould::Holed, Mould::Block))
    }

    /// The layer under the piece, if its model can be broken there.
    fn seam(&self, piece: Number, model: Model) -> Result<usize> {
        let seam = self.bricks.piece(piece).layer + 1;
        if seam == model.end {
            return Err(Fault::new(format!("there is nothing under piece {piece}")));
        }
        if self.bricks.piece_at(seam).is_none() {
            return Err(Fault::new(format!("plate {piece} lies on a row, and cannot be broken off it")));
        }
        Ok(seam)
    }

    fn check_removal(&self, piece: Number, model: Model, package: &Package) -> Result<()> {
        let obstacle = if self.bricks.piece(piece).colour != Dye::Blank {
            "is not blank"
        } else if model.height() > 1 {
            "is not loose: break it off first"
        } else if package.len() == 1 {
            "is all that its package holds"
        } else {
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
        let obstacle = if top.shape != Mould::Plate {
            "it is not a plate"
        } else if top.layer != model.top {
            "something lies on it, so break that off first"
        } else if !bottom.is_some_and(|bottom| bottom.shape == Mould::Plate && bottom.colour == top.colour) {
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
        let mut dealt: Vec<_> = shares.iter().flat_map(Share::names).collect();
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
