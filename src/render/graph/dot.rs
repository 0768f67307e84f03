//! A move graph for Graphviz.

use super::MoveGraph;
use super::{LEGEND, caption, fill, layout};
use crate::diagnostic::printable;
use crate::render::colour::{GREY, VERMILION};

pub fn dot(graph: &MoveGraph) -> String {
    let legend = [graph.title.as_str(), LEGEND, "Bold arrows are winning moves."]
        .into_iter()
        .chain(graph.note.as_deref());
    let mut lines = vec![
        format!("graph [label={}, labelloc=t, fontname=monospace];", quoted(legend)),
        "node [shape=box, style=\"rounded,filled\", fontname=monospace];".to_owned(),
        format!("edge [color=\"{GREY}\"];"),
    ];
    for (index, node) in graph.nodes.iter().enumerate() {
        let (label, fill) = (quoted([node.label.as_str(), &caption(node)]), fill(node));
        lines.push(format!(
            "n{index} [label={label}, fillcolor=\"{fill}\", fontcolor=\"{}\"];",
            fill.contrast()
        ));
    }
    let layers = layout::layers(graph);
    for (from, to, wins) in graph.moves() {
        let bold = wins.then(|| format!("color=\"{VERMILION}\", penwidth=2.5"));
        let back = (layers[to] <= layers[from]).then(|| "constraint=false, style=dashed".to_owned());
        let style = bold.into_iter().chain(back).collect::<Vec<_>>().join(", ");
        lines.push(if style.is_empty() {
            format!("n{from} -> n{to};")
        } else {
            format!("n{from} -> n{to} [{style}];")
        });
    }
    format!("digraph moves {{\n  {}\n}}\n", lines.join("\n  "))
}

/// Graphviz reads both backslashes and entities in a label.
fn quoted<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    let escaped = |line| {
        printable(line).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\n")
    };
    format!("\"{}\"", lines.into_iter().map(escaped).collect::<Vec<_>>().join("\\n"))
}
