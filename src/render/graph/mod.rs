//! Move graphs.

mod dot;
mod layout;
mod picture;
mod terminal;
#[cfg(test)]
mod tests;

pub use dot::dot;
pub use picture::svg;
pub use terminal::terminal;

use super::colour::{BLUE, Colour, ORANGE, WHITE};

const LEGEND: &str = "P: good, the player who just moved wins. γ: Grundy value.";

#[derive(Debug)]
pub struct MoveGraph {
    pub title: String,
    /// The first is where play starts, and leads to all the others.
    pub nodes: Vec<Node>,
    /// Says how the graph was cut, if it was.
    pub note: Option<String>,
}

#[derive(Debug)]
pub struct Node {
    pub position: String,
    /// The position as it is drawn, which may be shorter.
    pub label: String,
    /// `P`, `N` or `D`.
    pub outcome: char,
    pub grundy: Option<i64>,
    pub ks: Option<i64>,
    pub options: Vec<usize>,
    /// How many more options it has, which the graph leaves out.
    pub hidden: usize,
}

impl MoveGraph {
    /// Each move, and whether it wins.
    pub fn moves(&self) -> impl Iterator<Item = (usize, usize, bool)> {
        let moves = self
            .nodes
            .iter()
            .enumerate()
            .flat_map(|(from, node)| node.options.iter().map(move |&to| (from, to)));
        moves.map(|(from, to)| (from, to, self.nodes[to].outcome == 'P'))
    }
}

/// The outcome, and the values that the node has.
fn values(node: &Node) -> String {
    let known = [("γ", node.grundy), ("KS", node.ks)].into_iter();
    known.fold(node.outcome.into(), |text, (name, value)| match value {
        Some(value) => format!("{text} {name}={value}"),
        None => text,
    })
}

/// The same, and how many of its moves are left out.
fn caption(node: &Node) -> String {
    if node.hidden == 0 { values(node) } else { format!("{} (+{})", values(node), node.hidden) }
}

fn fill(node: &Node) -> Colour {
    match node.outcome {
        'P' => BLUE,
        'D' => WHITE.mixed(ORANGE, 0.5),
        _ => WHITE,
    }
}
