//! The left wall of a thermograph, or its scaffold. A right wall is the mirror of the negative's left wall.

use super::dyadic::Dyadic;

/// From the temperature t up to the next piece, a wall stands at x, or falls from there as fast as t rises.
#[derive(Clone, Debug)]
pub struct Piece {
    pub t: Dyadic,
    pub x: Dyadic,
    falls: bool,
}

impl Piece {
    /// The same line, from a higher temperature on.
    fn from(&self, t: &Dyadic) -> Self {
        let x = if self.falls { &self.x - &(t - &self.t) } else { self.x.clone() };
        Self { t: t.clone(), x, falls: self.falls }
    }
}

/// The first piece starts at t = 0, and each other at a bend.
#[derive(Clone, Debug)]
pub struct Wall(pub Vec<Piece>);

impl Wall {
    pub fn mast(x: Dyadic) -> Self {
        Self(vec![Piece { t: Dyadic::ZERO, x, falls: false }])
    }

    pub fn top(&self) -> &Piece {
        &self.0[self.0.len() - 1]
    }

    /// What Left gets by a move to an option, less the tax t, if this is the left wall of the option's negative.
    pub fn taxed(&self) -> Self {
        let turn =
            |piece: &Piece| Piece { t: piece.t.clone(), x: -&(&piece.x + &piece.t), falls: !piece.falls };
        Self(self.0.iter().map(turn).collect())
    }

    /// The greater of the two at each temperature.
    pub fn max(&self, other: &Self) -> Self {
        let mut wall = Self(Vec::new());
        for ([a, b], end) in self.beside(other) {
            let (high, low) = if (&a.x, !a.falls) >= (&b.x, !b.falls) { (a, b) } else { (b, a) };
            let crossing = &high.t + &(&high.x - &low.x);
            let is_overtaken = high.falls && !low.falls && end.is_none_or(|end| crossing < *end);
            wall.push(high);
            if is_overtaken {
                wall.push(low.from(&crossing));
            }
        }
        wall
    }

    /// The left walls of a game and of its negative, from their scaffolds: a mast rises from where those first meet.
    pub fn raise(scaffolds: [Self; 2]) -> [Self; 2] {
        let meeting = scaffolds[0].beside(&scaffolds[1]).find_map(|([a, b], end)| {
            let gap = &a.x + &b.x;
            let t = &a.t + &if a.falls && b.falls { gap.half() } else { gap.clone() };
            let meets = gap.is_zero() || (a.falls || b.falls) && end.is_none_or(|end| t <= *end);
            meets.then(|| [a.from(&t), b.from(&t)])
        });
        let feet = meeting.expect("both scaffolds fall in the end");
        let mut walls = scaffolds;
        for (wall, foot) in walls.iter_mut().zip(feet) {
            wall.0.retain(|piece| piece.t < foot.t);
            wall.push(Piece { falls: false, ..foot });
        }
        walls
    }

    fn push(&mut self, piece: Piece) {
        if self.0.last().is_none_or(|last| last.falls != piece.falls) {
            self.0.push(piece);
        }
    }

    /// The stretches in which neither wall bends: both pieces from the start of each, and its end.
    fn beside<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = ([Piece; 2], Option<&'a Dyadic>)> {
        let (mut rests, mut start) = ([&self.0[..], &other.0[..]], Some(&self.0[0].t));
        std::iter::from_fn(move || {
            let t = start?;
            let pieces = rests.map(|rest| rest[0].from(t));
            start = rests.iter().filter_map(|rest| rest.get(1)).map(|piece| &piece.t).min();
            rests = rests.map(|rest| {
                if rest.get(1).is_some_and(|next| Some(&next.t) == start) { &rest[1..] } else { rest }
            });
            Some((pieces, start))
        })
    }
}
