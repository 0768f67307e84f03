//! MLL-EGO. Each request carries the puzzle and the moves so far, so the worker holds nothing.

use kalmar::mllego::{
    BrickMove, DrawnModel, DrawnPiece, LEVELS, Mould, Notation, Outlook, Playthrough, Puzzle, Share,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::door::{Failure, Reply};
use crate::setup::{Limits, Workspace, builder};

/// A larger puzzle is solved, but not laid out on the page.
const MOST_PIECES: usize = 1000;

#[derive(Deserialize)]
#[serde(tag = "method", rename_all = "lowercase")]
pub enum Request {
    Levels,
    Position(Game),
    Outlook(Game),
    Solve(Game),
    Export {
        #[serde(flatten)]
        game: Game,
        format: Format,
    },
}

#[derive(Deserialize)]
pub struct Game {
    text: String,
    #[serde(default)]
    moves: Vec<Move>,
    #[serde(default, rename = "isOneSided")]
    is_one_sided: bool,
    limits: Limits,
}

/// As in the JSON of `kalmar mllego solve`.
#[derive(Serialize, Deserialize)]
#[serde(tag = "move", rename_all = "lowercase")]
enum Move {
    Break { piece: usize },
    Remove { piece: usize },
    Split { piece: usize, with: Vec<Dealt> },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Dealt {
    Rest,
    #[serde(untagged)]
    These(Vec<usize>),
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Moves,
    Json,
    Proof,
    Latex,
    Bricks,
    NetSvg,
    NetTikz,
}

pub fn answer(request: Request) -> Reply {
    match request {
        Request::Levels => {
            Ok(LEVELS.map(|own| json!({ "title": own.title, "model": own.model, "text": own.text })).into())
        }
        Request::Position(game) => position(game),
        Request::Outlook(game) => outlook(game.replay(game.read()?)?),
        Request::Solve(game) => solve(&game.read()?),
        Request::Export { game, format } => export(&game.read()?, format),
    }
}

impl Game {
    fn read(&self) -> Result<Puzzle, Failure> {
        let kit = builder(&Workspace::default(), self.limits).mllego().in_one_run();
        let puzzle = Puzzle::read(&kit, "puzzle", &self.text)
            .map_err(|mistake| Failure::placed(&mistake, &|_| Some(self.text.clone())))?;
        Ok(if self.is_one_sided { puzzle.one_sided() } else { puzzle })
    }

    fn replay(&self, puzzle: Puzzle) -> Result<Playthrough, Failure> {
        let mut game = Playthrough::new(puzzle);
        game.play_line(self.moves.iter().map(BrickMove::from).collect())?;
        Ok(game)
    }
}

fn position(request: Game) -> Reply {
    let puzzle = request.read()?;
    let pieces = puzzle.pieces();
    if pieces > MOST_PIECES {
        let refusal =
            format!("This puzzle has {pieces} pieces, and the page lays out {MOST_PIECES} at most.");
        return Ok(json!({ "packages": [], "moves": [], "isWon": false, "refusal": refusal }));
    }
    let game = request.replay(puzzle)?;
    let packages = game.draw()?.into_iter().map(|package| {
        json!({ "isPair": package.is_pair, "models": Value::from_iter(package.models.iter().map(model)) })
    });
    let moves = Vec::from_iter(game.moves().iter().map(Move::from));
    Ok(json!({ "packages": Value::from_iter(packages), "moves": moves, "isWon": game.is_won() }))
}

fn model(DrawnModel { text, svg, width, height, pieces, inner, .. }: &DrawnModel) -> Value {
    let pieces = pieces.iter().map(|DrawnPiece { piece, front, .. }| {
        let mould = match piece.mould {
            Mould::Block => "block",
            Mould::Holed => "block with holes",
            Mould::Plate => "plate",
        };
        json!({ "number": piece.number, "mould": mould, "colour": piece.colour, "front": front })
    });
    let (pieces, inner) =
        (Value::from_iter(pieces), inner.as_ref().map(|own| Value::from_iter(own.iter().map(model))));
    json!({ "text": text, "svg": svg, "width": width, "height": height, "pieces": pieces, "inner": inner })
}

fn outlook(mut game: Playthrough) -> Reply {
    Ok(match game.outlook()? {
        Outlook::Won => json!({ "kind": "won" }),
        Outlook::Winnable(hint) => {
            json!({ "kind": "winnable", "move": Move::from(&hint), "words": game.describe(&hint)? })
        }
        Outlook::Lost(reason) => json!({ "kind": "lost", "reason": reason }),
    })
}

fn solve(puzzle: &Puzzle) -> Reply {
    if puzzle.pieces() > MOST_PIECES {
        return Ok(json!({ "reason": puzzle.solve(None)?.reason, "steps": [], "rules": [] }));
    }
    let walkthrough = puzzle.walkthrough()?;
    let solution = walkthrough.solution;
    let steps = solution.moves.iter().zip(&solution.described);
    let steps = steps.map(|(step, words)| json!({ "move": Move::from(step), "words": words }));
    let rules = walkthrough.rules.iter().map(|rule| {
        json!({ "conclusion": rule.conclusion, "name": rule.name, "premises": rule.premises, "steps": rule.moves })
    });
    Ok(
        json!({ "reason": solution.reason, "steps": Value::from_iter(steps), "rules": Value::from_iter(rules) }),
    )
}

fn export(puzzle: &Puzzle, format: Format) -> Reply {
    let text = match format {
        Format::Moves => puzzle.solve(None)?.to_string(),
        Format::Json => puzzle.solve(None)?.json(),
        Format::Proof => puzzle.solve(Some(Notation::Text))?.to_string(),
        Format::Latex => puzzle.solve(Some(Notation::Latex))?.to_string(),
        Format::Bricks => puzzle.svg()?,
        Format::NetSvg => puzzle.net()?.svg(),
        Format::NetTikz => puzzle.net()?.tikz()?,
    };
    Ok(format!("{}\n", text.trim_end()).into())
}

impl From<&Move> for BrickMove {
    fn from(step: &Move) -> Self {
        let share = |dealt: &Dealt| match dealt {
            Dealt::Rest => Share::Rest,
            Dealt::These(models) => Share::These(models.clone()),
        };
        match step {
            Move::Break { piece } => Self::Break(*piece),
            Move::Remove { piece } => Self::Remove(*piece),
            Move::Split { piece, with } => Self::Split(*piece, with.iter().map(share).collect()),
        }
    }
}

impl From<&BrickMove> for Move {
    fn from(step: &BrickMove) -> Self {
        let dealt = |share: &Share| match share {
            Share::Rest => Dealt::Rest,
            Share::These(models) => Dealt::These(models.clone()),
        };
        match step {
            BrickMove::Break(piece) => Self::Break { piece: *piece },
            BrickMove::Remove(piece) => Self::Remove { piece: *piece },
            BrickMove::Split(piece, shares) => {
                Self::Split { piece: *piece, with: shares.iter().map(dealt).collect() }
            }
        }
    }
}
