//! A move graph as a scene.

use unicode_width::UnicodeWidthStr;

use super::layout::{Arrangement, layers};
use super::{Arrow, MoveGraph, Vertex, caption, fill, note_lines};
use crate::render::colour::INK;
use crate::render::layout::MAX_TITLE;
use crate::render::scene::{Anchor, Area, LETTER, Pen, Primitive, Scene, Step};
use crate::render::words::clipped;

const MARGIN: f64 = 20.0;
const LINE: f64 = 18.0;
const NODE_HEIGHT: f64 = 40.0;
const PADDING: f64 = 8.0;
/// The height of the values, at the foot of a node.
const CAPTION: f64 = 24.0;
const NODE_GAP: f64 = 28.0;
const LAYER_GAP: f64 = 48.0;
const LABEL_WIDTH: usize = 100;

pub fn scene(graph: &MoveGraph) -> Scene {
    let labels: Vec<_> =
        graph.nodes.iter().map(|node| [clipped(&node.label, LABEL_WIDTH), caption(node)]).collect();
    let size = |(node, [label, caption]): (&Vertex, &[String; 2])| {
        let [width, height] =
            node.picture.as_ref().map_or([label.width() as f64 * LETTER, NODE_HEIGHT], |picture| {
                let [width, height] = picture.extent();
                [width, height + PADDING + CAPTION]
            });
        (width.max(caption.width() as f64 * LETTER) + 2.0 * PADDING + NODE_GAP, height)
    };
    let (widths, heights): (Vec<_>, Vec<_>) = graph.nodes.iter().zip(&labels).map(size).unzip();
    let layout = Arrangement::new(&layers(graph), &widths, graph.moves().map(|(from, to, _)| (from, to)));
    let mut layers = vec![NODE_HEIGHT; layout.depth()];
    for (station, height) in layout.stations.iter().zip(heights) {
        layers[station.layer] = layers[station.layer].max(height);
    }
    let title = clipped(&graph.title, MAX_TITLE);
    let mut legend = Vec::from(graph.legend().map(str::to_owned));
    if layout.routes.iter().any(|route| goes_back(&layout, route)) {
        legend[1] += " Dashed ones close a cycle.";
    }
    legend.extend(note_lines(graph));
    let longest = legend.iter().chain([&title]).map(|line| line.width()).max().unwrap_or(0);
    let width = layout.width().max(longest as f64 * LETTER) + 2.0 * MARGIN;

    let areas = layout.stations.iter().enumerate().map(|(index, station)| {
        let own = if index < graph.nodes.len() { station.width - NODE_GAP } else { 0.0 };
        let left = (width - layout.width() - own) / 2.0 + station.centre;
        let above: f64 = layers[..station.layer].iter().map(|height| height + LAYER_GAP).sum();
        Area::new(left, 2.0 * MARGIN + 4.0 + above, own, layers[station.layer])
    });
    let areas: Vec<_> = areas.collect();
    let bottom = areas.iter().map(|area| area.bottom()).fold(0.0, f64::max) + MARGIN;

    let height = bottom + LINE * legend.len() as f64 + MARGIN / 2.0;
    let mut scene = Scene { width, height, title: title.clone(), shapes: vec![] };
    scene.text([MARGIN, MARGIN], Anchor::Start, title, INK);
    let mut arrows: Vec<_> =
        graph.moves().zip(&layout.routes).map(|((_, _, own), route)| (own, route)).collect();
    arrows.sort_by_key(|(own, _)| own.wins);
    scene.shapes.extend(
        arrows.into_iter().flat_map(|(own, route)| arrow(&areas, route, own, goes_back(&layout, route))),
    );
    for ((node, [position, caption]), &area) in graph.nodes.iter().zip(&labels).zip(&areas) {
        let (fill, middle) = (fill(node), area.left + area.width / 2.0);
        let line =
            |down, words| Primitive::text([middle, area.top + down], Anchor::Middle, words, fill.contrast());
        let mut shapes = vec![Primitive::Frame { area, corner: 6.0, fill, pen: Some(Pen::solid(INK, 1.0)) }];
        shapes.extend(match &node.picture {
            None => vec![line(area.height / 2.0 - 8.0, position)],
            Some(picture) => {
                picture.shapes([middle - picture.extent()[0] / 2.0, area.top + PADDING], fill.contrast())
            }
        });
        shapes.push(line(area.height - CAPTION / 2.0, caption));
        scene.shapes.push(Primitive::Group(node.position.clone(), shapes));
    }
    for (row, line) in legend.into_iter().enumerate() {
        scene.text([MARGIN, bottom + LINE * (row as f64 + 0.5)], Anchor::Start, line, INK);
    }
    scene
}

fn goes_back(layout: &Arrangement, route: &[usize]) -> bool {
    layout.stations[route[1]].layer <= layout.stations[route[0]].layer
}

fn arrow(areas: &[Area], route: &[usize], Arrow { colour, wins }: Arrow, goes_back: bool) -> [Primitive; 2] {
    let (width, head) = if wins { (2.2, 12.0) } else { (1.0, 9.0) };
    Primitive::arrow(path(areas, route, goes_back), Pen { colour, width, is_dashed: goes_back }, head)
}

/// Straight through each layer, and curved between them.
fn path(areas: &[Area], route: &[usize], goes_back: bool) -> Vec<Step> {
    if route[0] == route[1] {
        let (x, y) = (areas[route[0]].right(), areas[route[0]].top + 10.0);
        return vec![
            Step::Jump([x, y]),
            Step::Curve([[x + 24.0, y - 10.0], [x + 24.0, y + 30.0], [x + 2.0, y + 20.0]]),
        ];
    }
    // Arrows meet a node towards the side that they come from, and those that go back a little beside.
    let port = |area: Area, other: Area| {
        let (middle, reach) = (area.left + area.width / 2.0, 0.38 * area.width);
        let towards = other.left + other.width / 2.0 - middle;
        middle + reach * (towards / 160.0).tanh() + if goes_back { 0.1 * area.width } else { 0.0 }
    };
    let mut path = vec![];
    for (step, pair) in route.windows(2).enumerate() {
        let (from, to) = (areas[pair[0]], areas[pair[1]]);
        let (y0, y1) = if goes_back { (from.top, to.bottom() + 2.0) } else { (from.bottom(), to.top - 2.0) };
        let (x0, x1, half) = (port(from, to), port(to, from), (y0 + y1) / 2.0);
        // A curve that ends at a node need not turn upright, which would crowd the arrowheads.
        let lean = |area: Area, x: f64, other: f64| if area.width > 0.0 { x + (other - x) * 0.15 } else { x };
        path.push(if step == 0 { Step::Jump([x0, y0]) } else { Step::Straight([x0, y0]) });
        path.push(Step::Curve([[lean(from, x0, x1), half], [lean(to, x1, x0), half], [x1, y1]]));
    }
    path
}
