//! Move graphs.

mod dot;
mod layout;
mod picture;
mod terminal;
#[cfg(test)]
mod tests;

pub use dot::{dot, quoted};
pub use layout::Arrangement;
pub use picture::scene;
pub use terminal::terminal;

use super::colour::{BLUE, Colour, GREEN, GREY, ORANGE, PALE, PLAYERS, Paint, VERMILION, WHITE};
use super::diagram::Strip;
use super::styled::Flow;
use crate::theory::Player;

const LEGEND: [&str; 2] =
    ["P: good, the player who just moved wins. γ: Grundy value.", "Bold arrows are winning moves."];
const PARTIZAN_LEGEND: [&str; 2] = [
    "L, R: Left or Right wins. N, P: the next or the previous player does.",
    "Blue arrows are Left's, red ones Right's, and green ones either's. Bold ones win.",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MoveGraph {
    pub title: String,
    /// The first is where play starts, and leads to all the others.
    pub nodes: Vec<Vertex>,
    /// What the names in the labels stand for, and how the graph was cut.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vertex {
    pub position: String,
    /// The position as it is drawn, which may be shorter.
    pub label: String,
    /// It stands in place of the label, where there is room.
    pub picture: Option<Strip>,
    /// `P`, `N`, `D`, `L` or `R`, or `?` if it is left out.
    pub outcome: char,
    /// A number, or ∞ with its exits.
    pub grundy: Option<String>,
    pub ks: Option<i64>,
    /// In a partizan game, its canonical form.
    pub value: Option<String>,
    pub options: Vec<usize>,
    /// In a partizan game, which of the options are Left's, and which Right's.
    pub sides: Option<[Vec<usize>; 2]>,
    /// How many more options it has, which the graph leaves out.
    pub hidden: usize,
}

/// How a move is drawn.
#[derive(Clone, Copy)]
pub struct Arrow {
    pub colour: Colour,
    /// For some player who has the move.
    pub wins: bool,
}

impl Vertex {
    /// Whether a player who moves here wins.
    fn is_good_for(&self, player: Player) -> bool {
        self.outcome == 'P' || player.title().starts_with(self.outcome)
    }
}

impl MoveGraph {
    /// Each move, from one node to another.
    pub fn moves(&self) -> impl Iterator<Item = (usize, usize, Arrow)> {
        let moves = self
            .nodes
            .iter()
            .enumerate()
            .flat_map(|(from, node)| node.options.iter().map(move |&to| (from, to)));
        moves.map(|(from, to)| (from, to, self.arrow(from, to)))
    }

    fn arrow(&self, from: usize, to: usize) -> Arrow {
        let sides = self.nodes[from].sides.as_ref();
        let has = Player::BOTH.map(|player| sides.is_none_or(|sides| sides[player as usize].contains(&to)));
        let wins = Player::BOTH.into_iter().any(|own| has[own as usize] && self.nodes[to].is_good_for(own));
        let colour = match (sides, has) {
            (None, _) if wins => VERMILION,
            (None, _) => GREY,
            (_, [true, true]) => GREEN,
            (_, [_, is_rights]) => PLAYERS[usize::from(is_rights)],
        };
        Arrow { colour, wins }
    }

    fn is_partizan(&self) -> bool {
        self.nodes.iter().any(|node| node.sides.is_some())
    }

    fn legend(&self) -> [&'static str; 2] {
        if self.is_partizan() { PARTIZAN_LEGEND } else { LEGEND }
    }
}

fn note_lines(graph: &MoveGraph) -> Vec<String> {
    let notes = graph.notes.iter().map(|note| Flow::prose("", note).painted(Paint::PLAIN));
    notes.flat_map(|note| note.lines().map(str::to_owned).collect::<Vec<_>>()).collect()
}

/// The outcome, and the values that the node has.
fn values(node: &Vertex) -> String {
    let known = [("γ", node.grundy.clone()), ("KS", node.ks.map(|ks| ks.to_string()))].into_iter();
    let start = node.value.iter().fold(node.outcome.to_string(), |outcome, value| outcome + ": " + value);
    known.fold(start, |text, (name, value)| match value {
        Some(value) => format!("{text} {name}={value}"),
        None => text,
    })
}

/// Its [`values`], and how many of its moves are left out.
fn caption(node: &Vertex) -> String {
    if node.hidden == 0 { values(node) } else { format!("{} (+{})", values(node), node.hidden) }
}

fn fill(node: &Vertex) -> Colour {
    match node.outcome {
        'L' => WHITE.mixed(PLAYERS[0], 0.2),
        'R' => WHITE.mixed(PLAYERS[1], 0.2),
        'P' if node.sides.is_some() => PALE,
        'P' => BLUE,
        'D' => WHITE.mixed(ORANGE, 0.5),
        _ => WHITE,
    }
}
