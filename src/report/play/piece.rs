//! A position as data, for a program that draws it.

use super::strategy::prospect;
use crate::answer::Answer;
use crate::diagnostic::{Cause, Fault, Reason, Result};
use crate::eval::Movers;
use crate::ir::Name;
use crate::limits::with_stack;
use crate::report::desk::Reporting;
use crate::report::movers::is_stuck;
use crate::report::naming::name;
use crate::report::pictures::shown;
use crate::report::shorthand::Shorthand;
use crate::report::show::of_detail;
use crate::solve::Solving;
use crate::theory::values::Outcome;
use crate::theory::{Play, Player};
use crate::value::Value;

/// A position is laid out up to so many pieces, and so many compounds deep.
const MOST_PIECES: usize = 5000;
const DEEPEST: usize = 32;
/// Of one piece's moves, no more are tried, whether they lead to a position or not.
pub const MOST_TRIED: usize = 200_000;
/// The part of a bare position's budget that goes to each value.
const SHARE: u64 = 4;

/// A position of a [`Match`](crate::Match), or a part of one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Piece {
    /// Source that gives it.
    pub source: String,
    /// For reading: it is cut short, and a long rule argument goes by its name.
    pub label: String,
    /// If it is a compound, its kind, such as `selective`.
    pub compound: Option<&'static str>,
    /// A compound's components. Over 100 equal ones come as one of them, and then [the rest](Self::is_rest).
    pub parts: Vec<Piece>,
    /// Whether it stands for further copies of the part before it. No move is made in it.
    pub is_rest: bool,
    /// Whether the player to move has no move in it.
    pub has_ended: bool,
    /// Whether its rules, or those of a component, have a `left move` or a `right move`.
    pub is_partizan: bool,
    /// Its ruleset, cut short if that is long. A compound and `empty` have none.
    pub ruleset: Option<String>,
    /// Its position parameters, with their values.
    pub arguments: Vec<(String, Answer)>,
    /// Its picture, unless that is large or slow.
    pub drawing: Option<Drawing>,
}

/// What a `show` line gives, or a position's one board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Drawing {
    /// The rows of a board.
    Board(Vec<String>),
    /// A text, which may have several lines.
    Text(String),
}

/// The first moves of one piece, in the order of the rules.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Choices {
    /// Two moves to one option are both here.
    pub moves: Vec<Choice>,
    /// Whether there may be more.
    pub is_cut: bool,
}

/// A move in one piece.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Choice {
    /// Its variables as `play` shows them, such as `x = 4`.
    pub name: String,
    /// The variables of its line's clauses, with their values.
    pub variables: Vec<(String, Answer)>,
    /// What the piece becomes.
    pub to: Piece,
}

/// A position's values in the play of its match. One that takes long, or does not exist, is left out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Values {
    /// Who wins, with the present player to move.
    pub outcome: Option<Outcome>,
    /// The Grundy value, as source.
    pub grundy: Option<String>,
    /// The Kalmár–Steinhaus value, as source.
    pub ks: Option<String>,
    /// Those of a partizan position, which has no Grundy or Kalmár–Steinhaus value.
    pub partizan: Option<PartizanValues>,
}

/// The [`Values`] of a partizan position. Misère play has only the outcome.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PartizanValues {
    /// `L`, `R`, `N` or `P`.
    pub outcome: Option<&'static str>,
    /// The canonical form, as source that is cut short.
    pub value: Option<String>,
    /// As source.
    pub temperature: Option<String>,
}

pub fn piece(solving: &mut Reporting, position: Value, mover: Player, names: &Shorthand) -> Result<Piece> {
    laid_out(solving, position, mover, names, false, 0, &mut 0)
}

fn laid_out(
    solving: &mut Reporting,
    position: Value,
    mover: Player,
    names: &Shorthand,
    is_rest: bool,
    depth: usize,
    count: &mut usize,
) -> Result<Piece> {
    *count += 1;
    if *count > MOST_PIECES || depth > DEEPEST {
        return Err(Fault::caused(Cause::Limit, "this position has too many pieces to lay out")
            .hint(format!("the most is {MOST_PIECES}, in compounds {DEEPEST} deep")));
    }
    let mut piece = Piece {
        source: solving.source(position)?,
        label: names
            .apply(&mut solving.solving, |solving| solving.print_briefly(|out| out.option(position)).text),
        compound: None,
        parts: vec![],
        is_rest,
        has_ended: is_stuck(solving, position, mover)?,
        is_partizan: solving.heap.is_partizan(position),
        ruleset: None,
        arguments: vec![],
        drawing: None,
    };
    if let (Value::Compound(pieces), false) = (position, is_rest) {
        piece.compound = Some(pieces.kind().name());
        for part in solving.heap.summands(position)? {
            let is_rest = position.is_counted() && part.is_sum();
            piece
                .parts
                .push(with_stack(|| laid_out(solving, part, mover, names, is_rest, depth + 1, count))?);
        }
    } else if let Some((id, arguments)) = solving.heap.parts(position) {
        let names = solving.heap.ruleset(id).game.position.parameters.iter().map(|own| own.name.clone());
        let arguments: Vec<_> = names.zip(arguments).collect();
        piece.arguments = answers(solving, &arguments)?;
        piece.ruleset = Some(solving.brief(Value::Ruleset(id)));
        piece.drawing = match shown(solving, position)? {
            Some(Value::Board(board)) => Some(Drawing::Board(solving.heap.row_strings(board))),
            Some(Value::Text(text)) => Some(Drawing::Text(solving.heap.string(text))),
            _ => None,
        };
    }
    Ok(piece)
}

pub fn answers(solving: &mut Reporting, values: &[(Name, Value)]) -> Result<Vec<(String, Answer)>> {
    values
        .iter()
        .map(|(name, value)| Ok((name.to_string(), of_detail(solving, (*value).into(), 0)?)))
        .collect()
}

pub fn choices(
    solving: &mut Reporting,
    position: Value,
    mover: Player,
    names: &Shorthand,
    most: usize,
) -> Result<Choices> {
    if let Value::Compound(_) = position {
        return Err(
            Fault::new("a compound has no moves of its own").hint("ask for those of one of its parts")
        );
    }
    let (mut found, mut tries) = (vec![], 0);
    solving.each_tried_by(position, Movers::Only(mover), None, |tried| {
        tries += 1;
        found.extend(tried.target.ok().map(|to| (tried.variables, to)));
        found.len() <= most && tries < MOST_TRIED
    })?;
    let is_cut = found.len() > most || tries >= MOST_TRIED;
    let choice = |(variables, to): (Vec<_>, Value)| {
        let name = name(solving, &variables);
        Ok(Choice {
            name,
            variables: answers(solving, &variables)?,
            to: piece(solving, to, mover.other(), names)?,
        })
    };
    Ok(Choices { moves: found.into_iter().take(most).map(choice).collect::<Result<_>>()?, is_cut })
}

pub fn values(solving: &mut Solving, position: Value, mover: Player, play: Play) -> Result<Values> {
    let outcome =
        solving.within_share(SHARE, |solving| prospect(solving, position, mover, play).map(Some))?.known();
    let impartial = |solving: &mut Solving| {
        let grundy =
            aside(solving, |solving| solving.any_grundy(position, play).and_then(|own| solving.source(own)))?;
        let ks =
            aside(solving, |solving| solving.ks(position, play).and_then(|own| solving.source(own.into())))?;
        Ok(Values { outcome, grundy, ks, partizan: None })
    };
    solving.either(position, impartial, |solving| {
        Ok(Values { outcome, grundy: None, ks: None, partizan: Some(partizan(solving, position, play)?) })
    })
}

fn partizan(solving: &mut Solving, position: Value, play: Play) -> Result<PartizanValues> {
    let short = if play == Play::Normal { aside(solving, |solving| solving.short(position))? } else { None };
    let outcome = aside(solving, |solving| solving.winner(position, play))?.map(|winner| winner.letter());
    let Some(short) = short else { return Ok(PartizanValues { outcome, value: None, temperature: None }) };
    let value = solving.heap.short_value(short).map(|value| solving.brief(value))?;
    let temperature = aside(solving, |solving| {
        let ev = &mut **solving;
        Ok(ev.heap.shorts.temperature(short, &mut ev.limits)?.to_string())
    })?;
    Ok(PartizanValues { outcome, value: Some(value), temperature })
}

/// A value that need not exist, as a misère Grundy value does not on a cycle.
fn aside<T>(solving: &mut Solving, work: impl FnOnce(&mut Solving) -> Result<T>) -> Result<Option<T>> {
    match solving.within_share(SHARE, |solving| work(solving).map(Some)) {
        Err(fault) if fault.cause() == Cause::Error && !fault.is(Reason::Partizan) => Ok(None),
        figure => Ok(figure?.known()),
    }
}
