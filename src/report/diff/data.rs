//! A diff as data: its fields, its JSON and its files.

use super::Diff;
use super::cause::{Parting, Surplus};
use super::proof::Proof;
use crate::answer::{Profile, SHEETS};
use crate::diagnostic::{Result, Span};
use crate::render::diff::SIDES;
use crate::render::document::Block;
use crate::render::sheet::{Cell, Sheet};
use crate::report::desk::{Report, Reporting};
use crate::report::detail::{Detail, Members};
use crate::report::infinity;
use crate::report::reading::Reading;
use crate::solve::Solving;
use crate::theory::Play;
use crate::value::Value;

pub const FIELDS: &[&str] = &["differences", "same", "outcome", "grundy", "ks", "proved", "beyond"];
const OF_PARTIZAN: [&str; 6] = ["differences", "same", "outcome", "value", "proved", "beyond"];
const OF_PARTIZAN_MISERE: [&str; 5] = ["differences", "same", "outcome", "proved", "beyond"];
const OF_VALUES: [&str; 4] = ["differences", "same", "proved", "beyond"];

impl Report for Diff {
    fn profile(&self) -> Profile {
        Profile {
            kind: "diff",
            fields: match self.cases.play {
                _ if self.games.is_none() => &OF_VALUES,
                _ if !self.is_partizan() => FIELDS,
                Play::Normal => &OF_PARTIZAN,
                Play::Misere => &OF_PARTIZAN_MISERE,
            },
            formats: &SHEETS,
        }
    }

    fn field(&self, name: &str, solving: &mut Solving) -> Result<Option<Value>> {
        let mut rows: Vec<_> = match (name, &self.games) {
            ("same", _) => return Ok(Some((!self.differs.contains(&true)).into())),
            ("proved", _) => return Ok(Some(self.prove(solving)?.is_some_and(Proof::is_proved).into())),
            ("beyond", _) => {
                self.prove(solving)?;
                let binding = self.beyond().map(|own| solving.heap.list(&own.binding)).transpose()?;
                return solving.heap.list(binding.as_slice()).map(Some);
            }
            ("differences", _) => self.differing().collect(),
            (_, None) => vec![],
            (_, Some((_, values))) => values.differing(solving, &self.cases.rows, name)?,
        };
        rows.sort_unstable();
        let bindings = rows.into_iter().map(|row| solving.heap.list(&self.cases.rows[row].binding));
        let bindings = bindings.collect::<Result<Vec<_>>>()?;
        solving.heap.list(&bindings).map(Some)
    }

    /// A value that was not compared in full is computed only if it is asked for by name.
    fn member(&self, name: &str, solving: &mut Solving) -> Result<Detail> {
        self.solve(solving)?;
        let is_left_out = self.games.as_ref().is_some_and(|(_, values)| {
            match values.series().iter().find(|series| series.field == name) {
                Some(series) => !values.is_complete(series),
                None => !values.series().is_empty() && !OF_VALUES.contains(&name),
            }
        });
        if is_left_out { Ok(Detail::Absent) } else { self.field(name, solving).map(Detail::from) }
    }

    fn details(&self, solving: &mut Solving) -> Result<Members> {
        self.solve(solving)?;
        let mut details = vec![
            ("verdict", self.verdict().into()),
            ("sides", self.names(solving).into_iter().collect()),
            ("variables", self.cases.variables.iter().map(|name| &**name).collect()),
            ("range", self.range(solving).into()),
            ("compared", self.cases.rows.len().into()),
            ("undecided", self.prove(solving)?.and_then(|proof| proof.doubt.clone()).into()),
        ];
        let Some((moves, values)) = &self.games else { return Ok(details) };
        let partial = values.series().iter().filter(|series| !values.is_complete(series)).map(|series| {
            let found = series.differing().map(|place| self.binding_detail(values.shared[place])).collect();
            (series.field, Detail::record([("compared", series.pairs.len().into()), ("differences", found)]))
        });
        let cause = moves.cause.as_ref().map(|cause| self.cause_detail(solving, cause));
        let play = if self.cases.play == Play::Misere { "misere" } else { "normal" };
        details
            .extend([("play", play.into()), ("left_out", self.cases.left_out.iter().sum::<usize>().into())]);
        details.extend([("partial", Detail::Record(partial.collect())), ("cause", cause.into())]);
        Ok(details)
    }

    fn body(&self, solving: &mut Reporting) -> Result<Vec<Block>> {
        self.words(solving, "")
    }

    fn appendix(&self, solving: &mut Reporting) -> Result<Option<Block>> {
        Ok(Some(Block::Table(self.sheet(solving)?)))
    }

    fn causes(&self) -> Vec<Span> {
        let near = self.games.as_ref().and_then(|(moves, _)| moves.cause.as_ref());
        let partings = near.into_iter().chain(self.beyond().and_then(|own| own.parting.as_ref()));
        partings.flat_map(|parting| &parting.only).flatten().filter_map(|surplus| surplus.line).collect()
    }
}

impl Diff {
    fn binding_detail(&self, row: usize) -> Detail {
        self.cases.rows[row].binding.iter().copied().collect()
    }

    fn cause_detail(&self, solving: &Solving, cause: &Parting) -> Detail {
        let sources = &solving.definitions.sources;
        let origin = |Surplus { player, line, options }: &Surplus| {
            let members = [
                ("options", options.iter().copied().collect()),
                ("rule", line.map(|line| sources.one_line(line)).into()),
                ("file", line.map(|line| sources.name(line.source)).into()),
                ("line", line.map(|line| sources.line(line)).into()),
            ];
            Detail::Record(
                player.map(|own| ("player", own.name().into())).into_iter().chain(members).collect(),
            )
        };
        let sides = cause.sides.iter().zip(&cause.only).map(|(&position, only)| {
            Detail::record([("position", position.into()), ("only", only.iter().map(origin).collect())])
        });
        Detail::record([
            ("at", cause.row.map(|row| self.binding_detail(row)).into()),
            ("sides", sides.collect()),
        ])
    }

    /// A row wherever anything differs. A value that was left out is an empty cell.
    pub fn sheet(&self, solving: &mut Reporting) -> Result<Sheet> {
        self.solve(solving)?;
        solving.limits.reserve(self.cases.rows.len() as u64, 400, "the rows of this diff")?;
        let mut columns: Vec<Cell> = self.cases.variables.iter().map(|name| Cell::from(&**name)).collect();
        let (mut places, mut all) = (vec![usize::MAX; self.cases.rows.len()], &[][..]);
        match &self.games {
            None => columns.extend(SIDES.map(Cell::from)),
            Some((_, values)) => {
                all = values.series();
                values.shared.iter().enumerate().for_each(|(place, &row)| places[row] = place);
                columns.push("moves".into());
                columns.extend(
                    all.iter().flat_map(|series| SIDES.map(|side| format!("{} {side}", series.field).into())),
                );
            }
        }
        let with_exits = all.iter().find(|series| !series.exits.is_empty());
        columns.extend(with_exits.iter().flat_map(|_| SIDES.map(|side| format!("exits {side}").into())));
        let mut rows = vec![];
        for ((row, &differs), place) in self.cases.rows.iter().zip(&self.differs).zip(places) {
            solving.limits.tick(4)?;
            if !differs && !all.iter().any(|series| series.differs(place)) {
                continue;
            }
            let plain = row.sides.iter().flatten().filter(|_| self.games.is_none());
            let mut cells = row
                .binding
                .iter()
                .chain(plain)
                .map(|&value| solving.cell(value))
                .collect::<Result<Vec<_>>>()?;
            cells.extend(self.games.is_some().then(|| {
                Cell::from(match row.sides {
                    [_, None] => "only in A",
                    [None, _] => "only in B",
                    _ if differs => "differ",
                    _ => "same",
                })
            }));
            for series in all {
                cells.extend(match series.pairs.get(place) {
                    Some(&[Some(Reading::Value(a)), Some(Reading::Value(b))]) => {
                        [solving.cell(a)?, solving.cell(b)?]
                    }
                    Some(_) => series.cells(solving, place),
                    None => ["", ""].map(Cell::from),
                });
            }
            cells.extend(
                with_exits
                    .iter()
                    .flat_map(|own| [0, 1].map(|side| infinity::spaced(own.exits_at(place, side)))),
            );
            rows.push(cells);
        }
        Ok(Sheet { columns, rows })
    }
}
