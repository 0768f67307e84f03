//! A move graph for Graphviz.

use super::{Arrow, MoveGraph, caption, fill, layout, note_lines};
use crate::diagnostic::printable;
use crate::render::colour::{GREY, Paint};
use crate::render::styled::Styled;

pub fn dot(graph: &MoveGraph) -> String {
    let notes = note_lines(graph);
    let legend =
        [graph.title.as_str()].into_iter().chain(graph.legend()).chain(notes.iter().map(String::as_str));
    let mut lines = vec![
        format!("graph [label={}, labelloc=t, fontname=monospace];", quoted(legend)),
        "node [shape=box, style=\"rounded,filled\", fontname=monospace];".to_owned(),
        format!("edge [color=\"{GREY}\"];"),
    ];
    for (index, node) in graph.nodes.iter().enumerate() {
        let fill = fill(node);
        let label = match &node.picture {
            None => quoted([node.label.as_str(), &caption(node)]),
            Some(picture) => {
                // Lines that end in `\l` are set flush left, which keeps the columns in line.
                let row = |line: Styled| escaped(&line.trimmed().painted(Paint::PLAIN)) + "\\l";
                let rows: String = picture.lines().into_iter().map(row).collect();
                format!("\"{rows}{}\", tooltip={}", escaped(&caption(node)), quoted([node.position.as_str()]))
            }
        };
        lines.push(format!(
            "n{index} [label={label}, fillcolor=\"{fill}\", fontcolor=\"{}\"];",
            fill.contrast()
        ));
    }
    let layers = layout::layers(graph);
    for (from, to, Arrow { colour, wins }) in graph.moves() {
        let bold = wins.then(|| "penwidth=2.5".to_owned());
        let colour = (colour != GREY).then(|| format!("color=\"{colour}\""));
        let back = (layers[to] <= layers[from]).then(|| "constraint=false, style=dashed".to_owned());
        let style = colour.into_iter().chain(bold).chain(back).collect::<Vec<_>>().join(", ");
        lines.push(if style.is_empty() {
            format!("n{from} -> n{to};")
        } else {
            format!("n{from} -> n{to} [{style}];")
        });
    }
    format!("digraph moves {{\n  {}\n}}\n", lines.join("\n  "))
}

/// Lines as one label.
pub fn quoted<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    format!("\"{}\"", lines.into_iter().map(escaped).collect::<Vec<_>>().join("\\n"))
}

/// Graphviz reads both backslashes and entities in a label.
fn escaped(line: &str) -> String {
    printable(line).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\n")
}
