//! A move graph in characters: the positions, numbered layer by layer, each with the numbers of its options.

use unicode_width::UnicodeWidthStr;

use super::MoveGraph;
use super::{layout, values};
use crate::render::colour::{BLUE, Paint, VERMILION};
use crate::render::words::{COLUMNS, clipped, flowed, padded, paragraph};

const POSITION_WIDTH: usize = 36;

pub fn terminal(graph: &MoveGraph, paint: Paint) -> String {
    let layers = layout::layers(graph);
    let mut order: Vec<_> = (0..graph.nodes.len()).collect();
    order.sort_by_key(|&node| layers[node]);
    let mut numbers = vec![0; order.len()];
    (1..).zip(&order).for_each(|(number, &node)| numbers[node] = number);
    let widest = |width: fn(&_) -> usize| graph.nodes.iter().map(width).max().unwrap_or(0);
    let position_width = widest(|node| node.label.width()).min(POSITION_WIDTH);
    let (values_width, digits) = (widest(|node| values(node).width()), order.len().to_string().len());

    let mut lines = vec![paint.bold(&clipped(&graph.title, COLUMNS))];
    for layer in order.chunk_by(|&a, &b| layers[a] == layers[b]) {
        for (place, &index) in layer.iter().enumerate() {
            let node = &graph.nodes[index];
            let brace =
                ['─', '└', '┌', '│'][usize::from(place > 0) + 2 * usize::from(place + 1 < layer.len())];
            let mark = if node.outcome == 'P' { paint.ink("●", BLUE) } else { "○".to_owned() };
            let head = format!("{brace} {:digits$} {mark} ", numbers[index]);
            let mut lead =
                format!("{head}{}", padded(&clipped(&node.label, COLUMNS - digits - 5), position_width));
            if node.label.width() > position_width {
                let brace = if place + 1 < layer.len() { "│" } else { "" };
                lines.push(std::mem::replace(&mut lead, padded(brace, digits + 5 + position_width)));
            }
            let mut options = node.options.clone();
            options.sort_by_key(|&option| numbers[option]);
            let option = |&option: &usize| match graph.nodes[option].outcome {
                'P' => paint.ink(&format!("{}*", numbers[option]), VERMILION),
                _ => numbers[option].to_string(),
            };
            let more = (node.hidden > 0).then(|| format!("(+{})", node.hidden));
            let arrow = if options.is_empty() && more.is_none() { "" } else { "→ " };
            let lead = format!("{lead}  {}  {arrow}", padded(&values(node), values_width));
            lines.push(flowed(&lead, options.iter().map(option).chain(more)));
        }
    }
    lines.push("● good position   → its options   * winning move   γ Grundy value".to_owned());
    lines.extend(graph.note.as_deref().map(paragraph));
    lines.join("\n")
}
