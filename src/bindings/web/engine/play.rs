//! Positions, their moves and the perfect opponent. The page holds the match, and sends positions as source.

use std::cell::RefCell;

use kalmar::{Answer, Choice, Data, Drawing, Match, Outcome, Piece, Play, Player, Session, Shift};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::door::{Failure, Reply};
use crate::setup::{Limits, Workspace, builder};

/// A longer list is neither heaps nor cells to point at.
const LONGEST_LIST: usize = 64;
/// JavaScript holds whole numbers exactly up to here.
const EXACT: u64 = 1 << 53;

#[derive(Deserialize)]
#[serde(tag = "method", rename_all = "camelCase")]
pub enum Request {
    /// Begins a new session with the definitions of these sources, each a name and a text.
    Start {
        files: Workspace,
        limits: Limits,
        sources: Vec<(String, String)>,
    },
    Look(Case),
    Moves {
        case: Case,
        most: usize,
    },
    Advice(Case),
    Values(Case),
}

/// A position, after a turn if there is one.
#[derive(Deserialize)]
pub struct Case {
    position: String,
    misere: bool,
    #[serde(default)]
    mover: Side,
    turn: Option<Vec<Act>>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Side {
    #[default]
    Left,
    Right,
}

#[derive(Deserialize)]
struct Act {
    path: Vec<usize>,
    to: String,
}

thread_local! {
    static SESSION: RefCell<Option<Session>> = RefCell::default();
}

pub fn answer(request: Request) -> Reply {
    match request {
        Request::Start { files, limits, sources } => {
            SESSION.take();
            let mut session = builder(&files, limits).build();
            for (name, text) in sources {
                define(&mut session, &name, &text)?;
            }
            SESSION.set(Some(session));
            Ok(Value::Null)
        }
        Request::Look(case) => case.ask(|game| Ok(piece(&game.piece()?))),
        Request::Moves { case, most } => case.ask(|game| {
            let choices = game.choices(most)?;
            let choice = |Choice { name, variables, to, .. }: &Choice| {
                json!({ "name": name, "variables": named(variables), "to": piece(to) })
            };
            Ok(json!({ "moves": Value::from_iter(choices.moves.iter().map(choice)), "isCut": choices.is_cut }))
        }),
        Request::Advice(case) => case.ask(|game| {
            let turn = game.advice()?.into_iter().map(|Shift { path, to }| json!({ "path": path, "to": to }));
            Ok(json!({ "turn": Value::from_iter(turn), "outcome": letter(game.outcome()?) }))
        }),
        Request::Values(case) => case.ask(|game| {
            let values = game.values()?;
            let partizan = values.partizan.map(|own| {
                json!({ "outcome": own.outcome, "value": own.value, "temperature": own.temperature })
            });
            let outcome = values.outcome.map(letter);
            Ok(json!({ "outcome": outcome, "grundy": values.grundy, "ks": values.ks, "partizan": partizan }))
        }),
    }
}

/// Runs only the `let`s. One that fails matters only if the game needs it, and is reported then.
fn define(session: &mut Session, name: &str, text: &str) -> Result<(), Failure> {
    let mut steps = session.steps(name, text)?;
    while steps.upcoming().is_some() {
        if steps.is_at_let() {
            steps.next();
        } else {
            steps.pass_over();
        }
    }
    Ok(())
}

impl Case {
    fn ask(self, question: impl FnOnce(&mut Match) -> Reply) -> Reply {
        let play = if self.misere { Play::Misere } else { Play::Normal };
        let mover = match self.mover {
            Side::Left => Player::Left,
            Side::Right => Player::Right,
        };
        let shifts = |turn: Vec<Act>| turn.into_iter().map(|Act { path, to }| Shift { path, to }).collect();
        let moves = Vec::from_iter(self.turn.map(shifts));
        SESSION.with_borrow_mut(|session| {
            let session = session.as_mut().ok_or_else(|| Failure::error("no session has been started"))?;
            question(&mut session.resume_as(&self.position, play, mover, &moves)?)
        })
    }
}

fn piece(own: &Piece) -> Value {
    let (board, text) = match &own.drawing {
        Some(Drawing::Board(rows)) => (Some(rows), None),
        Some(Drawing::Text(text)) => (None, Some(text)),
        None => (None, None),
    };
    json!({
        "source": own.source, "label": own.label, "compound": own.compound,
        "parts": Value::from_iter(own.parts.iter().map(piece)), "isRest": own.is_rest, "hasEnded": own.has_ended,
        "isPartizan": own.is_partizan, "ruleset": own.ruleset, "arguments": named(&own.arguments), "board": board, "text": text,
    })
}

fn named(values: &[(String, Answer)]) -> Value {
    values.iter().map(|(name, value)| json!([name, numbers(value.data(), 2)])).collect()
}

/// Numbers and short lists of them. A huge number is a text, and all else is null.
fn numbers(data: Data, depth: usize) -> Value {
    match data {
        Data::Number(number) if number.unsigned_abs() < EXACT => number.into(),
        Data::Number(_) | Data::BigNumber(_) => data.to_string().into(),
        Data::List(items) if depth > 0 && items.clone().nth(LONGEST_LIST).is_none() => {
            items.map(|item| numbers(item, depth - 1)).collect()
        }
        _ => Value::Null,
    }
}

fn letter(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Good => "P",
        Outcome::Bad => "N",
        Outcome::Draw => "D",
    }
}
