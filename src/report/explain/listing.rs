//! Options or components, with their values.

use unicode_width::UnicodeWidthStr;

use super::notation::{key, title};
use crate::diagnostic::Result;
use crate::render::abridge::told_apart;
use crate::render::document::Block;
use crate::render::sheet::{Cell, Sheet};
use crate::report::detail::Detail;
use crate::report::infinity;
use crate::report::pictures::{caption, of_several};
use crate::report::reading::{INFINITE, Reading};
use crate::solve::{Exits, Figure, Measure, Solving};
use crate::theory::Player;
use crate::value::Value;

/// How wide a move's name may be.
const NAME: usize = 30;
/// In a narrow terminal a position is folded, rather than cut to less than this.
const POSITION: usize = 24;
const PICTURE_LINES: usize = 36;

#[derive(Clone, Copy)]
pub enum Listed {
    Options,
    OptionsOf(Player),
    Components,
}

impl Listed {
    fn heading(self) -> &'static str {
        match self {
            Self::Options => "option",
            Self::OptionsOf(player) => ["Left's option", "Right's option"][player as usize],
            Self::Components => "component",
        }
    }

    /// In JSON, those of the count and of the list.
    pub fn keys(self) -> [&'static str; 2] {
        match self {
            Self::Options => ["count", "options"],
            Self::OptionsOf(Player::Left) => ["left_count", "left_options"],
            Self::OptionsOf(Player::Right) => ["right_count", "right_options"],
            Self::Components => ["count", "components"],
        }
    }
}

#[derive(Clone)]
pub struct Listing {
    pub what: Listed,
    pub measures: Vec<Measure>,
    pub rows: Vec<Valued>,
    pub total: usize,
}

#[derive(Clone)]
pub struct Valued {
    /// That of the move which leads there, or empty.
    pub name: String,
    pub position: Value,
    /// One for each measure.
    pub figures: Vec<Figure<Reading>>,
    /// Those of an infinite Grundy value.
    pub exits: Option<Exits>,
    pub remark: &'static str,
}

impl Listing {
    pub fn blocks(&self, solving: &mut Solving) -> Result<Vec<Block>> {
        let titles = self.measures.iter().map(|&measure| title(measure));
        let remarks = self.rows.iter().map(|row| row.remark.len()).max().unwrap_or(0);
        let names = self.rows.iter().map(|row| row.name.width()).max().unwrap_or(0).min(NAME);
        let columns: Vec<_> = (names > 0)
            .then_some("move")
            .into_iter()
            .chain([self.what.heading()])
            .chain(titles)
            .chain((remarks > 0).then_some(""))
            .collect();
        let cells = |row: &Valued| {
            Vec::from_iter(row.figures.iter().map(|&figure| match figure {
                Figure::Known(value) => value.cell(solving, row.exits.as_ref()),
                Figure::Absent => "none".into(),
                Figure::LeftOut => Cell::LeftOut,
            }))
        };
        let cells: Vec<_> = self.rows.iter().map(cells).collect();
        let width = |(column, &measure): (usize, &Measure)| {
            let widths = cells.iter().map(|row| row[column].spelled(str::to_owned).width());
            2 + widths.fold(title(measure).chars().count().max("none".len()), usize::max)
        };
        let taken = self.measures.iter().enumerate().map(width).sum::<usize>()
            + if names > 0 { 2 + names } else { 0 };
        let room =
            solving.reports.columns().saturating_sub(taken + if remarks > 0 { 2 + remarks } else { 0 });
        let spelled = |row: &Valued| Ok(solving.print(|out| out.option(row.position))?.text);
        let positions =
            told_apart(&self.rows.iter().map(spelled).collect::<Result<Vec<_>>>()?, room.max(POSITION));
        let moves = told_apart(&self.rows.iter().map(|row| row.name.clone()).collect::<Vec<_>>(), NAME);
        let row = |(((row, figures), name), position): (((&Valued, Vec<Cell>), String), String)| {
            (names > 0)
                .then(|| name.into())
                .into_iter()
                .chain([position.into()])
                .chain(figures)
                .chain((remarks > 0).then(|| Cell::from(row.remark)))
                .collect()
        };
        let sheet = Sheet {
            columns: columns.into_iter().map(Cell::from).collect(),
            rows: self.rows.iter().zip(cells).zip(moves).zip(positions).map(row).collect(),
        };
        let rest = self.total - self.rows.len();
        Ok([Block::Table(sheet)]
            .into_iter()
            .chain((rest > 0).then(|| Block::line(format!("and {rest} more"))))
            .collect())
    }

    /// The listed options of this position, if all of them fit. Its components are in its own picture.
    pub fn pictures(&self, solving: &mut Solving, position: Value) -> Result<Option<Block>> {
        let Some((own, _)) = solving.heap.parts(position) else { return Ok(None) };
        let item = |row: &Valued| {
            let caption = caption(solving, &row.name, row.position, Some(own));
            (if row.remark.is_empty() { caption } else { format!("{caption} {}", row.remark) }, row.position)
        };
        let items: Vec<_> = self.rows.iter().map(item).collect();
        let gallery = of_several(solving, Some(position), items, PICTURE_LINES)?;
        Ok(gallery.filter(|&(_, count)| count == self.rows.len()).map(|(pictures, _)| pictures))
    }

    pub fn detail(&self, solving: &mut Solving) -> Result<Detail> {
        let row = |Valued { position, figures, exits, .. }: &Valued| {
            let is_infinite = figures.contains(&Figure::Known(INFINITE));
            let exits = is_infinite.then(|| infinity::detail(solving, exits.as_ref())).transpose()?;
            let named = self
                .measures
                .iter()
                .zip(figures)
                .map(|(&measure, figure)| (key(measure, &self.measures), figure.known().into()));
            let members = [("position", (*position).into())].into_iter().chain(named);
            Ok(Detail::Record(members.chain(exits.map(|exits| ("exits", exits))).collect()))
        };
        self.rows.iter().map(row).collect()
    }
}
