//! What a result shows, before it is laid out.

use std::sync::Arc;

use super::automaton::{self, Machine};
use super::colour::Paint;
use super::diagram::Strip;
use super::graph::{self, MoveGraph};
use super::network;
use super::plot::{self, Plot};
use super::scene::Scene;
use super::sheet::Sheet;
use super::styled::{Flow, Styled};
use super::table::{Grid, long};
use super::thermograph::{self, Thermograph};
use super::words::{COLUMNS, clipped};
use super::{
    png::png,
    svg::{headed, svg},
    tikz::tikz,
};
use crate::diagnostic::Result;
use crate::theory::graph::Graph;

/// An answer as styled text, tables and pictures.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Document {
    /// What the text format shows, from the top down.
    pub body: Vec<Block>,
    /// What only files show: all the rows of a report, a conjecture's source, or the picture of a puzzle or an automaton.
    pub appendix: Option<Block>,
}

/// A part of a [`Document`]. It starts on a new line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Block {
    /// Words in bold.
    Heading(Flow),
    /// Ordinary words.
    Paragraph(Flow),
    /// A line of the rules. Its lead stands before every line.
    Quote(Flow),
    /// Text for a font of fixed width, whose spaces and line breaks count.
    Verbatim(Styled),
    /// Rows under a heading.
    Table(Sheet),
    /// In an appendix: the rows for programs, and the tables that take their place on paper.
    Tables(Sheet, Vec<Sheet>),
    /// One value over two variables.
    Grid(Grid),
    /// A plot, a graph, a move graph, a thermograph, a board, an automaton or bricks.
    Picture(Picture),
    /// A position or a move on boards: in letters, and as a picture.
    Boards(Styled, Picture),
    /// An empty line.
    Gap,
    /// A space: the block after it goes on in the line of the block before.
    Joint,
}

/// Something to look at, which can be drawn in several formats.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture(Arc<Artwork>);

#[derive(Debug, PartialEq, Eq)]
pub enum Artwork {
    Plot(Plot),
    Graph(MoveGraph),
    /// With its title.
    Network(Arc<Graph>, String),
    Automaton(Machine),
    Thermograph(Thermograph),
    /// A position by itself, with its title.
    Position(Strip, String),
    /// The same, with the title in sight.
    Headed(Strip, String),
    Svg(String),
}

impl Picture {
    /// The picture as an SVG file.
    pub fn svg(&self) -> String {
        match &*self.0 {
            Artwork::Svg(svg) => svg.clone(),
            _ => self.scene().as_ref().map(svg).unwrap_or_default(),
        }
    }

    pub(crate) fn is_position(&self) -> bool {
        matches!(*self.0, Artwork::Position(..) | Artwork::Headed(..))
    }

    pub(crate) fn tikz(&self) -> Option<Result<String>> {
        self.scene().as_ref().map(tikz)
    }

    fn scene(&self) -> Option<Scene> {
        Some(match &*self.0 {
            Artwork::Plot(plot) => plot::scene(plot),
            Artwork::Graph(graph) => graph::scene(graph),
            Artwork::Network(graph, title) => network::scene(graph, title),
            Artwork::Automaton(machine) => automaton::scene(machine),
            Artwork::Thermograph(graph) => thermograph::scene(graph),
            Artwork::Position(strip, title) => strip.scene(title),
            Artwork::Headed(strip, title) => strip.headed_scene(title),
            Artwork::Svg(_) => return None,
        })
    }

    pub(crate) fn titled(&self, title: &str) -> Self {
        let title = title.to_owned();
        Self(Arc::new(match &*self.0 {
            Artwork::Plot(plot) => Artwork::Plot(Plot { title, ..plot.clone() }),
            Artwork::Graph(graph) => Artwork::Graph(MoveGraph { title, ..graph.clone() }),
            Artwork::Network(graph, _) => Artwork::Network(graph.clone(), title),
            Artwork::Automaton(machine) => Artwork::Automaton(Machine { title, ..machine.clone() }),
            Artwork::Thermograph(graph) => Artwork::Thermograph(Thermograph { title, ..graph.clone() }),
            Artwork::Position(strip, _) | Artwork::Headed(strip, _) => Artwork::Headed(strip.clone(), title),
            Artwork::Svg(picture) => Artwork::Svg(headed(picture, &title)),
        }))
    }

    /// A plot or a thermograph as a PNG file.
    pub fn png(&self) -> Option<Vec<u8>> {
        matches!(*self.0, Artwork::Plot(_) | Artwork::Thermograph(_)).then(|| self.scene())?.as_ref().map(png)
    }

    /// A graph, a move graph or an automaton for Graphviz.
    pub fn dot(&self) -> Option<String> {
        match &*self.0 {
            Artwork::Graph(graph) => Some(graph::dot(graph)),
            Artwork::Network(graph, title) => Some(network::dot(graph, title)),
            Artwork::Automaton(machine) => Some(automaton::dot(machine)),
            _ => None,
        }
    }

    /// An automaton for the prover Walnut.
    pub fn walnut(&self) -> Option<String> {
        if let Artwork::Automaton(machine) = &*self.0 { Some(automaton::walnut(machine)) } else { None }
    }
}

impl Block {
    /// A heading that is cut if it is long.
    pub(crate) fn title(text: &str) -> Self {
        Self::Heading(Flow::new("", [clipped(text, COLUMNS)]))
    }

    pub(crate) fn heading(text: &str) -> Self {
        Self::Heading(Flow::prose("", text))
    }

    pub(crate) fn prose(lead: impl Into<Styled>, text: &str) -> Self {
        Self::Paragraph(Flow::prose(lead, text))
    }

    pub(crate) fn words(lead: impl Into<Styled>, words: impl IntoIterator<Item = impl Into<Styled>>) -> Self {
        Self::Paragraph(Flow::new(lead, words))
    }

    /// A paragraph that is broken only if it must be.
    pub(crate) fn line(text: impl Into<String>) -> Self {
        Self::words("", [text])
    }

    /// The strip, which is set in these lines.
    pub(crate) fn strip(strip: Strip, lines: Styled, title: String) -> Self {
        if !strip.has_board() {
            return Self::Verbatim(lines);
        }
        Self::Boards(lines, Picture(Arc::new(Artwork::Position(strip, title))))
    }

    pub(crate) fn picture(motif: Artwork) -> Self {
        Self::Picture(Picture(Arc::new(motif)))
    }
}

/// The blocks under a title, which also takes the place of a picture's own.
pub fn titled(blocks: Vec<Block>, title: Option<&str>) -> Vec<Block> {
    let Some(title) = title else { return blocks };
    let heading = (!matches!(blocks[..], [Block::Picture(_)])).then(|| Block::heading(title));
    let retitled = |block| match block {
        Block::Picture(picture) => Block::Picture(picture.titled(title)),
        other => other,
    };
    heading.into_iter().chain(blocks.into_iter().map(retitled)).collect()
}

/// The lead of a line of a report.
pub fn label(name: &str) -> String {
    format!("  {name:<11} ")
}

/// The blocks, set for a terminal.
pub fn painted(blocks: &[Block], paint: Paint) -> String {
    let mut text = String::new();
    for (index, block) in blocks.iter().enumerate() {
        if index > 0 && ![&blocks[index - 1], block].contains(&&Block::Joint) {
            text.push('\n');
        }
        text += &match block {
            Block::Heading(flow) => paint.bold(&flow.painted(paint)),
            Block::Paragraph(flow) => flow.painted(paint),
            Block::Quote(flow) => flow.behind(&flow.lead.painted(paint), paint),
            Block::Verbatim(styled) | Block::Boards(styled, _) => styled.painted(paint),
            Block::Table(sheet) | Block::Tables(sheet, _) => long(sheet, paint),
            Block::Grid(grid) => grid.painted(paint),
            Block::Picture(picture) => match &*picture.0 {
                Artwork::Plot(plot) => plot::terminal(plot, paint),
                Artwork::Graph(graph) => graph::terminal(graph, paint),
                Artwork::Network(graph, title) => network::terminal(graph, title, paint),
                Artwork::Automaton(machine) => automaton::terminal(machine, paint),
                Artwork::Thermograph(graph) => thermograph::terminal(graph, paint),
                Artwork::Position(..) | Artwork::Headed(..) | Artwork::Svg(_) => String::new(),
            },
            Block::Gap => String::new(),
            Block::Joint => " ".to_owned(),
        };
    }
    text
}
