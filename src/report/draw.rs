//! `draw`: the move graph near a position.

use indexmap::IndexSet;
use serde_json::json;

use super::save::written;
use crate::diagnostic::{Cause, Fault, Result, counted};
use crate::eval::Report;
use crate::render::colour::Paint;
use crate::render::graph::{self, MoveGraph, Node};
use crate::render::sheet::{Cell, Sheet};
use crate::solve::{Figure, Measure, Solver, Tables, letter};
use crate::theory::Play;
use crate::value::Value;

/// A larger graph cannot be read.
const MAX_POSITIONS: usize = 60;
const MAX_MOVES: usize = 250;
const LONG_LABEL: usize = 30;
/// The parts of a budget that listing the moves may take: of the start, and of each other position.
const SHARES: [u64; 2] = [1, 32];

pub fn draw(solver: &mut Solver, start: Value, play: Play) -> Result<Value> {
    let start = solver.position(start).and_then(|start| solver.heap.keep(start))?;
    let (mut positions, mut nodes) = nearest(solver, start, play)?;
    cut(&mut nodes);
    positions.truncate(nodes.len());
    shorten(solver, &positions, &mut nodes)?;
    // Each value that passes the budget shrinks it, so that a hopeless game costs little.
    let mut shares = [1, 1];
    for (node, &position) in nodes.iter_mut().zip(&positions).rev() {
        let figures = [(&mut node.grundy, Measure::Grundy(play)), (&mut node.ks, Measure::Ks(play))];
        for ((figure, measure), share) in figures.into_iter().zip(&mut shares) {
            let value =
                solver.within_share(*share, |solver| Ok(solver.finite_value(position, measure)?.ok()))?;
            *share = if value == Figure::LeftOut { (*share * 4).min(1 << 10) } else { *share };
            *figure = value.known().and_then(|value| measure.number(value).int());
        }
    }
    let note = nodes.iter().any(|node| node.hidden > 0).then(|| {
        format!(
            "Cut to the nearest {}, since a drawing holds at most {MAX_POSITIONS} positions and {MAX_MOVES} \
             moves. (+k) counts the moves that are left out.",
            counted(nodes.len(), "position")
        )
    });
    let title = nodes[0].position.clone() + if play == Play::Misere { " in misère play" } else { "" };
    Ok(solver.add_report(MoveGraph { title, nodes, note }))
}

/// Breadth first, and a winning move before the others, so that a cut keeps it. It stops at a position
/// whose moves take too long to list, so the nodes may have options that are no nodes.
fn nearest(solver: &mut Solver, start: Value, play: Play) -> Result<(IndexSet<Value>, Vec<Node>)> {
    let (mut positions, mut nodes) = (IndexSet::from([start]), vec![]);
    while let Some(&position) = positions.get_index(nodes.len()) {
        let share = SHARES[nodes.len().min(1)];
        let Some(all) = solver.within_share(share, |solver| solver.options(position).map(Some))?.known()
        else {
            break;
        };
        let outcome = solver.value(position, Measure::Outcome(play))?;
        let winning = solver.good_options(position, play, 1)?;
        for &option in winning.iter().chain(&all) {
            if positions.len() < MAX_POSITIONS {
                positions.insert(solver.heap.keep(option)?);
            }
        }
        let options: Vec<_> = all.iter().filter_map(|option| positions.get_index_of(option)).collect();
        let source = solver.source(position)?;
        nodes.push(Node {
            label: source.clone(),
            position: source,
            outcome: letter(outcome).chars().next().unwrap_or_default(),
            grundy: None,
            ks: None,
            hidden: all.len() - options.len(),
            options,
        });
    }
    if nodes.is_empty() {
        let fault =
            Fault::caused(Cause::Limit, format!("{} has too many moves to draw", solver.brief(start)));
        return Err(fault.hint("draw a smaller case; a position by itself shows its values"));
    }
    Ok((positions, nodes))
}

/// Drops the farthest positions until few enough moves are left.
fn cut(nodes: &mut Vec<Node>) {
    loop {
        let count = nodes.len();
        for node in nodes.iter_mut() {
            node.hidden += node.options.extract_if(.., |option| *option >= count).count();
        }
        if nodes.iter().map(|node| node.options.len()).sum::<usize>() <= MAX_MOVES {
            return;
        }
        nodes.pop();
    }
}

/// Where labels are long and all pieces have one ruleset, its name is left to the title.
fn shorten(solver: &mut Solver, positions: &IndexSet<Value>, nodes: &mut [Node]) -> Result<()> {
    let pieces = positions.iter().flat_map(|&position| solver.heap.pieces(position));
    let mut rulesets =
        pieces.filter(|&piece| piece != Value::EMPTY).map(|piece| Some(solver.heap.parts(piece)?.0));
    let shared = rulesets.next().flatten().filter(|&first| rulesets.all(|other| other == Some(first)));
    if let Some(ruleset) = shared.filter(|_| nodes.iter().any(|node| node.label.len() > LONG_LABEL)) {
        let name = solver.source(Value::Ruleset(ruleset))? + "(";
        for node in nodes {
            node.label = node.label.replace(&name, "(");
        }
    }
    Ok(())
}

impl Report<Tables> for MoveGraph {
    fn kind(&self) -> &'static str {
        "draw"
    }

    fn text(&self, solver: &mut Solver) -> Result<String> {
        Ok(graph::terminal(self, Paint(solver.io.colour)))
    }

    fn details(&self, _: &mut Solver) -> Result<Vec<(&'static str, serde_json::Value)>> {
        let positions = self.nodes.iter().map(|Node { position, outcome, grundy, ks, options, hidden, .. }| {
            let ks = if *outcome == 'D' { json!("inf") } else { json!(ks) };
            json!({"position": position, "outcome": outcome, "grundy": grundy, "ks": ks, "options": options, "left_out": hidden})
        });
        Ok(vec![("positions", positions.collect()), ("cut", self.note.is_some().into())])
    }

    fn formats(&self) -> &'static [&'static str] {
        &["svg", "dot", "csv", "tsv", "md", "tex"]
    }

    fn file(&self, format: &str, _: &mut Solver) -> Result<Vec<u8>> {
        match format {
            "svg" => Ok(graph::svg(self).into_bytes()),
            "dot" => Ok(graph::dot(self).into_bytes()),
            _ => written(&sheet(self), format),
        }
    }
}

fn sheet(graph: &MoveGraph) -> Sheet {
    let figure = |figure: Option<i64>| figure.map_or("".into(), Cell::Number);
    let row = |(index, node): (i64, &Node)| {
        let options: Vec<_> = node.options.iter().map(usize::to_string).collect();
        vec![
            index.into(),
            node.position.as_str().into(),
            node.outcome.to_string().into(),
            figure(node.grundy),
            if node.outcome == 'D' { "inf".into() } else { figure(node.ks) },
            options.join(" ").into(),
            Cell::Number(node.hidden as i64),
        ]
    };
    let columns = ["index", "position", "outcome", "grundy", "ks", "options", "left_out"].map(Cell::from);
    Sheet { columns: columns.into(), rows: (0..).zip(&graph.nodes).map(row).collect() }
}
