//! Moves in words.

use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use super::movers::movers;
use super::naming::is_plain;
use super::pictures::{Shift, of_move, shifts};
use super::ways::{surplus, way_name, way_to};
use crate::diagnostic::Result;
use crate::render::abridge::told_apart;
use crate::render::document::Block;
use crate::solve::Solving;
use crate::theory::{Compound, Player};
use crate::value::{Copies, Value};

/// A move, by the least part that says what it changes: `nim(7) → nim(6)`.
#[derive(Clone)]
pub struct Change {
    /// Empty if the positions make the move plain.
    name: String,
    pub words: Vec<String>,
    /// The place of the arrow among them.
    arrow: usize,
    /// The two positions, and the parts of them that the words give.
    ends: [[Value; 2]; 2],
    shifts: Vec<Shift>,
    /// The width of the terminal.
    columns: usize,
}

impl Change {
    /// A move of whoever has it.
    pub fn new(solving: &mut Solving, from: Value, to: Value) -> Result<Self> {
        Self::by(solving, from, to, movers(solving, &[from]))
    }

    /// A move of the first of these who has it.
    pub fn by(solving: &mut Solving, from: Value, to: Value, players: &[Player]) -> Result<Self> {
        let mut way = vec![];
        for &player in players {
            if way.is_empty() {
                way = way_to(solving, from, to, player)?;
            }
        }
        let is_plain = way.iter().all(|step| is_plain(&solving.heap, step.0, &step.1));
        let name = if is_plain { String::new() } else { way_name(solving, &way) };
        let whole = [from, to];
        let [from, to] = changed_part(solving, from, to)?;
        let (ends, shifts) = ([whole, [solving.heap.keep(from)?, solving.heap.keep(to)?]], shifts(&way));
        let (from, to) =
            (solving.print(|out| out.option(from))?.words(), solving.print(|out| out.option(to))?.words());
        let (arrow, columns) = (from.len(), solving.reports.columns());
        Ok(Self { name, arrow, words: [from, vec!["→".to_owned()], to].concat(), ends, shifts, columns })
    }

    /// The whole position before and after, or if that is too large, the part that changes.
    pub fn picture(&self, solving: &mut Solving) -> Result<Option<Block>> {
        match of_move(solving, self.ends[0], &self.shifts)? {
            None if self.ends[0] != self.ends[1] => self.picture_of_part(solving),
            picture => Ok(picture),
        }
    }

    pub fn picture_of_part(&self, solving: &mut Solving) -> Result<Option<Block>> {
        of_move(solving, self.ends[1], &self.shifts)
    }

    pub fn at_width(self, columns: usize) -> Self {
        Self { columns, ..self }
    }

    /// Each side is cut to about this width, but keeps what the move changes.
    pub fn abridged(self, width: usize) -> Self {
        let sides = [&self.words[..self.arrow], &self.words[self.arrow + 1..]].map(|side| side.join(" "));
        if sides.iter().all(|side| side.width() <= width) {
            return self;
        }
        let sides = told_apart(&sides, width);
        let [from, to] = [0, 1].map(|side| sides[side].split(' ').map(String::from).collect::<Vec<_>>());
        Self { arrow: from.len(), words: [from, vec!["→".to_owned()], to].concat(), ..self }
    }

    /// If it is too long for a line, the name has one to itself.
    pub fn after(&self, lead: &str) -> Vec<Block> {
        if self.name.is_empty() {
            return self.positions(lead);
        }
        let name = format!("{}:", self.name);
        match self.overflows(lead.width() + self.name_width()) {
            true => [vec![Block::prose(lead, &name)], self.positions(&" ".repeat(lead.width()))].concat(),
            false => vec![Block::words(lead, [&name].into_iter().chain(&self.words))],
        }
    }

    /// If they are too long for a line, the arrow starts the next, just left of the indent.
    fn positions(&self, lead: &str) -> Vec<Block> {
        let indent = lead.width();
        match self.words.split_at_checked(self.arrow) {
            Some((from, [_, to @ ..])) if !to.is_empty() && self.overflows(indent) => {
                vec![Block::words(lead, from), Block::words(format!("{:>indent$}", "→ "), to)]
            }
            _ => vec![Block::words(lead, &self.words)],
        }
    }

    /// After some words, or if that is too long for a line, under them.
    pub fn introduced(&self, words: &str) -> Vec<Block> {
        match self.overflows(words.width() + 1 + self.name_width()) {
            true if self.name.is_empty() => [vec![Block::line(words)], self.positions("    ")].concat(),
            true => {
                [vec![Block::prose(format!("{words} "), &format!("{}:", self.name))], self.positions("    ")]
                    .concat()
            }
            false => self.after(&format!("{words} ")),
        }
    }

    /// With the colon and the space after it.
    fn name_width(&self) -> usize {
        if self.name.is_empty() { 0 } else { self.name.width() + 2 }
    }

    fn overflows(&self, indent: usize) -> bool {
        indent + self.words.join(" ").width() > self.columns
    }
}

/// How a compound is played, to follow "In this compound".
pub fn rule(kind: Compound) -> String {
    let components = match kind {
        Compound::Disjunctive | Compound::Diminished => "one component",
        Compound::Conjunctive => "every component",
        Compound::Continued => "every component that has not ended",
        Compound::Selective | Compound::Shortened => "one or more components",
    };
    format!(
        "a move is made in {components}, until {} ended",
        if kind.is_short() { "any has" } else { "all have" }
    )
}

/// The least part of a position that says what a move changes, and what it becomes.
pub fn changed_part(solving: &mut Solving, mut from: Value, mut to: Value) -> Result<[Value; 2]> {
    let holders = holders(solving, from)?;
    while let (Value::Compound(old), Value::Compound(new)) = (from, to)
        && old.kind() == new.kind()
    {
        solving.limits.tick((old.len() + new.len()) as u64)?;
        let [before, after] = [old, new].map(|pieces| solving.heap.copies(pieces).collect::<Vec<_>>());
        let (taken, left) = (surplus(&before, &after), surplus(&after, &before));
        let is_elsewhere = taken.iter().any(|copies| holders.get(&copies.piece) > Some(&1));
        let part = solving.heap.compound_of(old.kind(), &taken)?;
        if taken.is_empty() || left.is_empty() || solving.heap.same(part, from) || is_elsewhere {
            break;
        }
        (from, to) = (part, solving.heap.compound_of(old.kind(), &left)?);
    }
    Ok([from, to])
}

/// For each piece at any depth, how many different compounds hold it.
fn holders(solving: &mut Solving, position: Value) -> Result<FxHashMap<Value, usize>> {
    let (mut holders, mut open) = (FxHashMap::default(), vec![position]);
    while let Some(position) = open.pop() {
        let Value::Compound(pieces) = position else { continue };
        solving.limits.tick(pieces.len() as u64)?;
        for Copies { piece, .. } in solving.heap.copies(pieces) {
            let count = holders.entry(piece).or_insert(0);
            open.extend((*count == 0).then_some(piece));
            *count += 1;
        }
    }
    Ok(holders)
}
