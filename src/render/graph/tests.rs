use proptest::prelude::*;

use super::layout::{Arrangement, layers};
use super::*;
use crate::render::colour::{Paint, VERMILION};
use crate::render::svg::svg;

/// The nodes without options are the good ones.
fn graph(options: Vec<Vec<usize>>) -> MoveGraph {
    let node = |(index, options): (usize, Vec<usize>)| {
        let outcome = if options.is_empty() { 'P' } else { 'N' };
        let label = format!("g({index})");
        Vertex {
            position: label.clone(),
            label,
            picture: None,
            outcome,
            grundy: None,
            ks: None,
            value: None,
            options,
            sides: None,
            hidden: 0,
        }
    };
    MoveGraph { title: "g".into(), nodes: options.into_iter().enumerate().map(node).collect(), notes: vec![] }
}

#[test]
fn good_positions_and_winning_moves_are_marked() {
    let graph = graph(vec![vec![1, 2], vec![], vec![1, 0]]);
    let text = terminal(&graph, Paint::PLAIN);
    assert!(text.contains("1 ○ g(0)  N  → 2 3*\n─ 2 ○ g(2)  N  → 1 3*\n─ 3 ● g(1)  P\n"), "{text}");
    assert_eq!(svg(&scene(&graph)).matches(&format!("stroke=\"{VERMILION}\"")).count(), 2);
    assert!(dot(&graph).contains("n2 -> n0 [constraint=false, style=dashed];"));
}

#[test]
fn text_is_no_markup() {
    let mut graph = graph(vec![vec![]]);
    graph.nodes[0].label = r#"g("\N<&lt;")"#.into();
    assert!(dot(&graph).contains(r#"label="g(\"\\N<&amp;lt;\")\nP""#));
    assert!(svg(&scene(&graph)).contains(r">g(&quot;\N&lt;&amp;lt;&quot;)<"));
}

proptest! {
    #[test]
    fn moves_lead_down_and_nodes_do_not_overlap(
        parents in prop::collection::vec(any::<[prop::sample::Index; 2]>(), 0..20),
    ) {
        let mut options = vec![vec![]; parents.len() + 1];
        for (node, parents) in (1..).zip(&parents) {
            parents.iter().for_each(|parent| options[parent.index(node)].push(node));
        }
        let graph = graph(options);
        let layers = layers(&graph);
        prop_assert!(graph.moves().all(|(from, to, _)| layers[from] < layers[to]));
        let links = graph.moves().map(|(from, to, _)| (from, to));
        let stations = Arrangement::new(&layers, &vec![50.0; layers.len()], links).stations;
        for (index, one) in stations.iter().enumerate() {
            for other in stations[..index].iter().filter(|other| other.layer == one.layer) {
                prop_assert!((one.centre - other.centre).abs() > (one.width + other.width) / 2.0 - 0.01);
            }
        }
    }
}
