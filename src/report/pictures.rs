//! Positions and moves as pictures, while they are small.

use super::ways::Way;
use crate::diagnostic::{Cause, Result};
use crate::render::diagram::{Diagram, Strip, gallery, mark_change};
use crate::render::document::Block;
use crate::render::words::clipped;
use crate::solve::{Figure, Solving};
use crate::value::{Printer, RulesetId, Value};

/// For the `show` lines of one position.
const WORK: u64 = 400_000;
/// No piece with more letters, and no position with more pieces and signs, could fit.
const MOST_LETTERS: usize = 4000;
const MOST_PARTS: usize = 160;
/// Of one position or move.
const MOST_LINES: usize = 50;
/// The width of the source that stands for a piece without a picture.
const SOURCE: usize = 30;

/// A piece that moves, and what it becomes.
pub type Shift = [Value; 2];

#[derive(Clone, Default)]
struct Pictured {
    strip: Strip,
    /// For each diagram of the strip the piece, unless it is a sign or its move has been marked.
    pieces: Vec<Option<Value>>,
}

pub fn shifts(way: &Way) -> Vec<Shift> {
    way.iter().filter_map(|step| Some([step.0, step.1.target.clone().ok()?])).collect()
}

/// Whether some piece has one. The position must be kept, here and below.
pub fn has_picture(solving: &Solving, position: Value) -> bool {
    let is_pictured =
        |piece| solving.heap.parts(piece).is_some_and(|(id, _)| solving.heap.ruleset(id).game.has_picture());
    leaves(solving, position).into_iter().any(is_pictured)
}

/// `None` if it has no picture, or a large one.
pub fn strip(solving: &mut Solving, position: Value) -> Result<Option<Strip>> {
    if !has_picture(solving, position) {
        return Ok(None);
    }
    Ok(pictured(solving, position)?.map(|pictured| pictured.strip))
}

pub fn of_position(solving: &mut Solving, position: Value) -> Result<Option<Block>> {
    let room = [solving.reports.columns(), MOST_LINES];
    let Some(strip) = strip(solving, position)? else { return Ok(None) };
    Ok(strip.set(room).map(|lines| Block::strip(strip, lines, solving.brief(position))))
}

/// The position beside its option.
pub fn of_move(solving: &mut Solving, [from, to]: [Value; 2], shifts: &[Shift]) -> Result<Option<Block>> {
    if !has_picture(solving, from) {
        return Ok(None);
    }
    let Some((mut before, mut after)) = pictured(solving, from)?.zip(pictured(solving, to)?) else {
        return Ok(None);
    };
    let whole = [[from, to]];
    for &shift in if let Value::Atom(_) = from { &whole } else { shifts } {
        mark(solving, &mut before, &mut after, shift);
    }
    let lines = before.strip.set_before(&after.strip, [solving.reports.columns(), MOST_LINES]);
    let title = || format!("{} → {}", solving.brief(from), solving.brief(to));
    Ok(lines.map(|lines| Block::strip(before.strip.before(&after.strip), lines, title())))
}

/// As many of the positions as fit in so many lines, each under its caption, and how many those are.
/// If they are the options of a piece, what each changes is marked.
pub fn of_several(
    solving: &mut Solving,
    from: Option<Value>,
    items: impl IntoIterator<Item = (String, Value)>,
    most_lines: usize,
) -> Result<Option<(Block, usize)>> {
    let (items, mut frames) = (Vec::from_iter(items), vec![]);
    if !items.iter().any(|&(_, position)| has_picture(solving, position)) {
        return Ok(None);
    }
    let before = from.map(|from| pictured(solving, from)).transpose()?.flatten();
    for (caption, position) in items {
        let Some(mut after) = pictured(solving, position)? else { break };
        if let Some((mut before, from)) = before.clone().zip(from) {
            mark(solving, &mut before, &mut after, [from, position]);
        }
        frames.push((caption, after.strip));
    }
    Ok(gallery(&frames, [solving.reports.columns(), most_lines])
        .map(|(lines, count)| (Block::Verbatim(lines), count)))
}

/// What to write over an option: the name of the move, or else the option without the name of this ruleset.
pub fn caption(solving: &Solving, name: &str, option: Value, own: Option<RulesetId>) -> String {
    let unnamed = |out: &mut Printer| {
        out.unnamed = own;
        out.option(option)
    };
    if name.is_empty() { solving.print_briefly(unnamed).text } else { name.to_owned() }
}

/// The kept board or text of a piece, unless it is large or slow.
pub fn shown(solving: &mut Solving, piece: Value) -> Result<Option<Value>> {
    if !has_picture(solving, piece) {
        return Ok(None);
    }
    let is_large =
        |own: &Value| matches!(own, Value::Board(run) | Value::Text(run) if run.len() > MOST_LETTERS);
    let picture = solving.within(WORK, |solving| solving.lend(|ev, oracle| ev.picture(oracle, piece)))?;
    Ok(picture.known().filter(|own| !is_large(own)))
}

/// `None` if it is large. A picture is an aside, so one that reaches a limit is just that.
fn pictured(solving: &mut Solving, position: Value) -> Result<Option<Pictured>> {
    let mut pictured = Pictured::default();
    match solving.within(WORK, |solving| pictured.add(solving, position, false)) {
        Ok(figure) => Ok((figure == Figure::Known(())).then_some(pictured)),
        Err(fault) if fault.cause() == Cause::Limit => Ok(None),
        Err(fault) => Err(fault),
    }
}

impl Pictured {
    /// The pieces stand as they do in the position's source.
    fn add(&mut self, solving: &mut Solving, position: Value, is_inner: bool) -> Result<Option<()>> {
        if self.pieces.len() > MOST_PARTS || position.is_counted() {
            return Ok(None);
        }
        let Value::Compound(compound) = position else {
            let diagram = match solving.lend(|ev, oracle| ev.picture(oracle, position))? {
                Some(Value::Board(run) | Value::Text(run)) if run.len() > MOST_LETTERS => return Ok(None),
                Some(Value::Board(board)) => Diagram::board(&solving.heap.row_strings(board)),
                Some(Value::Text(text)) => Diagram::text(&solving.heap.string(text)),
                _ => Diagram::word(&clipped(&solving.print_briefly(|out| out.option(position)).text, SOURCE)),
            };
            self.sign("-", solving.heap.is_negated(position) && !diagram.is_word());
            self.strip.0.push(diagram);
            self.pieces.push(Some(position));
            return Ok(Some(()));
        };
        let mut pieces = solving.heap.sorted_items(compound);
        pieces.sort_by_key(|&piece| piece == Value::EMPTY);
        self.sign("(", is_inner);
        for (index, piece) in pieces.into_iter().enumerate() {
            self.sign(compound.kind().operator().unwrap_or(","), index > 0);
            let Some(()) = self.add(solving, piece, true)? else { return Ok(None) };
        }
        self.sign(")", is_inner);
        Ok(Some(()))
    }

    fn sign(&mut self, sign: &str, is_wanted: bool) {
        if is_wanted {
            self.strip.0.push(Diagram::word(sign));
            self.pieces.push(None);
        }
    }

    /// The diagram of one copy of each of these pieces. No copy is given twice.
    fn claim(&mut self, mut wanted: Vec<Value>) -> Option<Vec<&mut Diagram>> {
        let mut claimed = vec![];
        for (piece, diagram) in self.pieces.iter_mut().zip(&mut self.strip.0) {
            if let Some(place) = wanted.iter().position(|&own| Some(own) == *piece) {
                wanted.swap_remove(place);
                *piece = None;
                claimed.push(diagram);
            }
        }
        wanted.is_empty().then_some(claimed)
    }
}

fn mark(solving: &Solving, before: &mut Pictured, after: &mut Pictured, [piece, target]: Shift) {
    if let (Some(mut old), Some(mut new)) = (before.claim(vec![piece]), after.claim(leaves(solving, target)))
    {
        mark_change(old[0], &mut new);
    }
}

/// The pieces at any depth, without `empty`; of a very large compound, only some.
fn leaves(solving: &Solving, position: Value) -> Vec<Value> {
    let (mut open, mut leaves) = (vec![position], vec![]);
    for _ in 0..4 * MOST_PARTS {
        match open.pop() {
            Some(Value::Compound(pieces)) => open.extend(solving.heap.items(pieces).iter().take(MOST_PARTS)),
            Some(piece @ Value::Atom(_)) if piece != Value::EMPTY => leaves.push(piece),
            Some(_) => {}
            None => break,
        }
    }
    leaves
}
