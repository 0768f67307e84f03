//! A move graph in characters: the positions, numbered layer by layer, each with the numbers of its options.

use unicode_width::UnicodeWidthStr;

use super::{MoveGraph, Vertex, layout, values};
use crate::render::colour::{BLUE, PLAYERS, Paint, VERMILION};
use crate::render::diagram::{Diagram, Strip, gallery};
use crate::render::layout::MAX_TITLE;
use crate::render::styled::{Flow, Styled};
use crate::render::words::{clipped, padded};
use crate::theory::Player;

const POSITION_WIDTH: usize = 36;
/// The pictures of all the positions are shown if they fit in so many lines.
const PICTURE_LINES: usize = 100;

pub fn terminal(graph: &MoveGraph, paint: Paint) -> String {
    let layers = layout::layers(graph);
    let mut order: Vec<_> = (0..graph.nodes.len()).collect();
    order.sort_by_key(|&node| layers[node]);
    let mut numbers = vec![0; order.len()];
    (1..).zip(&order).for_each(|(number, &node)| numbers[node] = number);
    let widest = |width: fn(&_) -> usize| graph.nodes.iter().map(width).max().unwrap_or(0);
    let (values_width, digits) = (widest(|node| values(node).width()), order.len().to_string().len());
    let room = paint.columns.saturating_sub(digits + values_width + 23);
    let position_width = widest(|node| node.label.width()).min(POSITION_WIDTH).min(room);

    let mut lines = vec![paint.bold(&Flow::wrapped(&clipped(&graph.title, MAX_TITLE), paint))];
    for layer in order.chunk_by(|&a, &b| layers[a] == layers[b]) {
        for (place, &index) in layer.iter().enumerate() {
            let node = &graph.nodes[index];
            let brace =
                ['─', '└', '┌', '│'][usize::from(place > 0) + 2 * usize::from(place + 1 < layer.len())];
            let mark = if node.outcome == 'P' { Styled::ink("●", BLUE) } else { "○".into() };
            let head = Styled::from(format!("{brace} {:digits$} ", numbers[index])).then(mark).then(" ");
            let mut lead =
                head.then(padded(&clipped(&node.label, paint.columns - digits - 5), position_width));
            if node.label.width() > position_width {
                lines.push(lead.painted(paint));
                lead = padded(if place + 1 < layer.len() { "│" } else { "" }, digits + 5 + position_width)
                    .into();
            }
            let options = options(graph, node, &numbers);
            let more = (node.hidden > 0).then(|| format!("(+{})", node.hidden).into());
            let arrow = if options.is_empty() && more.is_none() { "" } else { "→ " };
            let lead = lead.then(format!("  {}  {arrow}", padded(&values(node), values_width)));
            lines.push(Flow::new(lead, options.into_iter().chain(more)).painted(paint));
        }
    }
    let keys = match graph.is_partizan() {
        true => ["● good position  ", "outcome: value  ", "→ Left's options | Right's  ", "* winning move"],
        false => ["● good position  ", "→ its options  ", "* winning move  ", "γ Grundy value"],
    };
    lines.push(Flow::new("", keys).painted(paint));
    lines.extend(graph.notes.iter().map(|note| Flow::wrapped(note, paint)));
    let frame = |&index: &usize| {
        let node = &graph.nodes[index];
        let picture = node
            .picture
            .clone()
            .unwrap_or_else(|| Strip(vec![Diagram::word(&clipped(&node.label, POSITION_WIDTH))]));
        (format!("{} {}", numbers[index], if node.outcome == 'P' { "●" } else { "○" }), picture)
    };
    let pictures = gallery(&order.iter().map(frame).collect::<Vec<_>>(), [paint.columns, PICTURE_LINES]);
    if let Some((pictures, _)) = pictures.filter(|&(_, count)| count == order.len()) {
        lines.extend([String::new(), pictures.painted(paint)]);
    }
    lines.join("\n")
}

/// By their numbers. In a partizan game, a bar stands between Left's and Right's.
fn options(graph: &MoveGraph, node: &Vertex, numbers: &[usize]) -> Vec<Styled> {
    let listed = |options: &[usize], player: Option<Player>| {
        let mut options = options.to_vec();
        options.sort_by_key(|&option| numbers[option]);
        let word = |option: usize| {
            let wins = graph.nodes[option].is_good_for(player.unwrap_or(Player::Left));
            let word = format!("{}{}", numbers[option], if wins { "*" } else { "" });
            match player {
                Some(player) => Styled::ink(word, PLAYERS[player as usize]),
                None if wins => Styled::ink(word, VERMILION),
                None => word.into(),
            }
        };
        Vec::from_iter(options.into_iter().map(word))
    };
    match &node.sides {
        Some(sides) if !node.options.is_empty() => {
            Player::BOTH.map(|own| listed(&sides[own as usize], Some(own))).join(&Styled::from("|"))
        }
        _ => listed(&node.options, None),
    }
}
