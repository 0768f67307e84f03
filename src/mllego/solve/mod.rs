//! Decides whether a package can be won.
//!
//! Breaking a stack and removing a blank lose nothing, so the only choices are the reading and the splits.
//! Counting comes first, then the links that are forced (`net`), and last a search (`search`).

mod cover;
mod forms;
mod memo;
mod net;
mod plan;
mod search;
mod shares;

use std::collections::BTreeMap;

use super::bricks::{Bricks, Colour, Layer, Model, Shape};
use super::plates::{Pairing, Plates, stacks};
use super::reading::{Kind, NodeId, Reading};
use super::reason::Reason;
use super::rules::{Move, Share};
use crate::diagnostic::Result;
use crate::limits::{Limits, with_stack};

pub type Verdict = Result<Win, Reason>;

/// A provable reading, and its splits in an order in which they can be played.
pub struct Win {
    pub reading: Reading,
    pub deals: Vec<Deal>,
}

/// A split, made when all the stacks of its package are broken and its loose blanks are gone.
pub struct Deal {
    pub splitter: NodeId,
    pub shares: Vec<Share>,
}

pub fn solve(bricks: &Bricks, package: &[Model], limits: &mut Limits) -> Result<Verdict> {
    limits.reserve(size(bricks, package) as u64, 200, "the puzzle's formulas")?;
    let counts = Plates::of(bricks, package).and_then(|plates| Ok((plates, count(bricks, package)?)));
    let (plates, (packages, pairs)) = match counts {
        Ok(counts) => counts,
        Err(reason) => return Ok(Err(reason)),
    };
    let least: usize = plates.iter().map(|plates| *plates.ones().start()).sum();
    let most: usize = plates.iter().map(|plates| *plates.ones().end()).sum();
    let endings = packages.clamp(pairs + least, pairs + most);
    if endings != packages {
        return Ok(Err(Reason::Count { packages, endings }));
    }
    let mut pairing = Pairing::default();
    let (fixed, mut free): (Vec<_>, Vec<_>) =
        plates.into_iter().partition(|plates| plates.ones().count() == 1);
    fixed.iter().for_each(|plates| plates.pair_nearest(&mut pairing));
    if free.is_empty() {
        return prove(Reading::new(bricks, package, &pairing), limits);
    }
    let mut readings = Readings { bricks, package, pairing, limits };
    let extra = packages - pairs - least;
    Ok(readings.try_each(&mut free, extra, most - least)?.ok_or(Reason::EveryReading))
}

fn size(bricks: &Bricks, package: &[Model]) -> usize {
    stacks(bricks, package).iter().map(|stack| stack.height()).sum()
}

/// The packages that the splits end with, and the pairs of blocks.
fn count(bricks: &Bricks, package: &[Model]) -> Result<(usize, usize), Reason> {
    let mut packages = 1;
    let mut blocks = BTreeMap::<usize, (usize, usize)>::new();
    for layer in stacks(bricks, package).into_iter().flat_map(|stack| bricks.layers(stack)) {
        match layer {
            Layer::Row(row) => packages += row.len() - 1,
            Layer::Piece(number) => match (bricks.piece(*number).shape, bricks.piece(*number).colour) {
                (Shape::Block, Colour::Named(name)) => blocks.entry(name).or_default().0 += 1,
                (Shape::Holed, Colour::Named(name)) => blocks.entry(name).or_default().1 += 1,
                _ => {}
            },
        }
    }
    match blocks.iter().find(|(_, (plain, holed))| plain != holed) {
        Some((&name, &(plain, holed))) => {
            Err(Reason::Unbalanced { colour: Colour::Named(name), plain, holed })
        }
        None => Ok((packages, blocks.values().map(|(plain, _)| plain).sum())),
    }
}

/// Tries the readings that have the right number of ones.
struct Readings<'a> {
    bricks: &'a Bricks,
    package: &'a [Model],
    pairing: Pairing,
    limits: &'a mut Limits,
}

impl Readings<'_> {
    /// The stacks must make `extra` ones more than their least, and have `room` for that many at most.
    fn try_each(&mut self, stacks: &mut [Plates], extra: usize, room: usize) -> Result<Option<Win>> {
        let Some((stack, others)) = stacks.split_first_mut() else {
            return Ok(prove(Reading::new(self.bricks, self.package, &self.pairing), self.limits)?.ok());
        };
        let (least, most) = stack.ones().into_inner();
        let room = room - (most - least);
        for here in extra.saturating_sub(room)..=extra.min(most - least) {
            if stack.pair(least + here, &mut self.pairing, self.limits)?
                && let Some(win) = with_stack(|| self.try_each(others, extra - here, room))?
            {
                return Ok(Some(win));
            }
        }
        Ok(None)
    }
}

/// Decides a reading whose counts are right.
fn prove(reading: Reading, limits: &mut Limits) -> Result<Verdict> {
    let deals = match net::test(&reading, limits)? {
        net::Finding::Cycle(colours) => Err(Reason::Cycle(colours)),
        net::Finding::Proof(deals) => Ok(deals),
        net::Finding::Open => search::run(&reading, limits)?.ok_or(Reason::EverySplit),
    };
    Ok(deals.map(|deals| Win { reading, deals }))
}

impl Win {
    /// Every move: the splits, with the breaks and removals between them.
    pub fn moves(&self) -> Vec<Move> {
        let mut moves = vec![];
        self.loosen(&self.reading.roots, &mut moves);
        for deal in &self.deals {
            let splitter = &self.reading[deal.splitter];
            moves.push(Move::Split(splitter.first, deal.shares.clone()));
            self.loosen(&splitter.children, &mut moves);
        }
        moves
    }

    fn loosen(&self, models: &[NodeId], moves: &mut Vec<Move>) {
        for &model in models {
            let items: Vec<_> =
                self.reading.items(model).into_iter().map(|item| &self.reading[item]).collect();
            moves.extend(items[..items.len() - 1].iter().map(|item| Move::Break(item.last)));
            moves.extend(
                items.iter().filter(|item| item.kind == Kind::Bot).map(|item| Move::Remove(item.first)),
            );
        }
    }
}
