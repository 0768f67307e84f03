//! A diff at a glance: two sequences for one variable, a map for two, and otherwise a list.

use rustc_hash::FxHashMap;

use super::Diff;
use super::values::Pairs;
use crate::render::diff::{Juxtaposed, MAP, Mark, SIDES, map, sequences};
use crate::render::document::Block;
use crate::render::sheet::{Cell, Sheet};
use crate::render::words::clipped;
use crate::report::reading::GOOD;
use crate::solve::Solving;
use crate::value::Value;

/// How many terms of a sequence stand before its first difference, and how many might fit in all.
const LEAD: usize = 8;
const TERMS: usize = 120;
/// The widest value that a sequence shows, and the length of the list that takes its place.
const TERM_WIDTH: usize = 12;
const LISTED: usize = 8;

/// What is pictured: plain values, or one value of the positions.
struct Pictured<'a> {
    diff: &'a Diff,
    /// The rows at which it is known, the smallest first.
    rows: &'a [usize],
    series: Option<&'a Pairs>,
}

impl Diff {
    pub(super) fn picture(&self, solving: &Solving) -> Option<Vec<Block>> {
        let variables = self.cases.variables.len();
        let subject = match &self.games {
            _ if variables == 0 => return None,
            None => Pictured { diff: self, rows: &self.by_size, series: None },
            Some((_, values)) => {
                let order = if variables == 1 { [1, 0, 2] } else { [0, 1, 2] };
                let mut choices = order.into_iter().filter_map(|index| values.series().get(index));
                let first = choices.clone().next().filter(|_| self.found_any());
                let series = choices.find(|series| series.differing().next().is_some()).or(first)?;
                Pictured { diff: self, rows: &values.shared[..series.pairs.len()], series: Some(series) }
            }
        };
        let first = (0..subject.rows.len()).find(|&place| subject.differs(place));
        match variables {
            1 if self.cases.counted.is_empty() => subject.sequences(solving),
            2 => subject.map(solving, first?),
            _ => None,
        }
        .or_else(|| first.map(|_| subject.list(solving)))
    }
}

impl Pictured<'_> {
    fn title(&self) -> String {
        match self.series {
            None => "Values".to_owned(),
            Some(series) => {
                let noun = series.noun();
                format!("{}{}s", noun[..1].to_uppercase(), &noun[1..])
            }
        }
    }

    fn binding(&self, place: usize) -> &[Value] {
        &self.diff.cases.rows[self.rows[place]].binding
    }

    fn differs(&self, place: usize) -> bool {
        self.series.map_or(self.diff.differs[self.rows[place]], |series| series.differs(place))
    }

    fn cells(&self, solving: &Solving, place: usize) -> [Cell; 2] {
        let sides = self.diff.cases.rows[self.rows[place]].sides;
        let plain = || sides.map(|side| side.map_or("".into(), |value| brief(solving, value)));
        self.series.map_or_else(plain, |series| series.cells(solving, place))
    }

    fn sequences(&self, solving: &Solving) -> Option<Vec<Block>> {
        let mut places: Vec<_> = (0..self.rows.len()).collect();
        places.sort_by(|&a, &b| solving.heap.order(self.binding(a)[0], self.binding(b)[0]));
        let first = places.iter().position(|&place| self.differs(place));
        let start = first.map_or(0, |first| if first < 2 * LEAD { 0 } else { first - LEAD });
        let term = |&place: &usize| {
            let [a, b] = self.cells(solving, place).map(|cell| cell.spelled(str::to_owned));
            Juxtaposed { cells: [solving.brief(self.binding(place)[0]), a, b], differs: self.differs(place) }
        };
        let terms: Vec<_> = places[start..].iter().take(TERMS).map(term).collect();
        let fits = !terms.is_empty()
            && terms.iter().flat_map(|term| &term.cells).all(|cell| cell.chars().count() <= TERM_WIDTH);

        let more = [start > 0, start + terms.len() < places.len()];
        fits.then(|| {
            sequences(&self.title(), &self.diff.cases.variables[0], &terms, more, solving.reports.columns())
        })
    }

    fn map(&self, solving: &Solving, first: usize) -> Option<Vec<Block>> {
        let mut is_cut = false;
        let axes = [0, 1].map(|variable| {
            let all = self.diff.axis(solving, variable);
            let place = all.iter().position(|&value| value == self.binding(first)[variable]).unwrap_or(0);
            let start = if place < MAP[variable] { 0 } else { (place - 4).min(all.len() - MAP[variable]) };
            is_cut |= all.len() > MAP[variable];
            all.into_iter().skip(start).take(MAP[variable]).collect::<Vec<_>>()
        });
        let labels =
            [0, 1].map(|variable| axes[variable].iter().map(|value| value.int()).collect::<Option<Vec<_>>>());
        let [Some(across), Some(up)] = labels else { return None };
        // Only some columns have a label, so the others must follow from those.
        if across.windows(3).any(|own| own[1].abs_diff(own[0]) != own[2].abs_diff(own[1])) {
            return None;
        }
        let marks: FxHashMap<_, _> = (0..self.rows.len())
            .filter_map(|place| {
                Some(([self.binding(place)[0].int()?, self.binding(place)[1].int()?], self.mark(place)))
            })
            .collect();
        let title = format!("{}{}", self.title(), if is_cut { ", near the smallest difference" } else { "" });
        let names = [0, 1].map(|variable| &*self.diff.cases.variables[variable]);
        Some(map(
            &title,
            names,
            [&across, &up],
            |at| marks.get(&at).copied(),
            self.outcomes().is_some(),
            solving.reports.columns(),
        ))
    }

    /// If it is impartial outcomes that are pictured, of which the good ones say all.
    fn outcomes(&self) -> Option<&Pairs> {
        self.series.filter(|series| series.is_outcome() && !self.diff.is_partizan())
    }

    fn mark(&self, place: usize) -> Mark {
        let outcomes = self.outcomes().map(|series| series.pairs[place]);
        match outcomes.map(|pair| pair.map(|outcome| outcome == Some(GOOD))) {
            Some([true, true]) => Mark::BothGood,
            Some([true, false]) => Mark::GoodInA,
            Some([false, true]) => Mark::GoodInB,
            _ if self.differs(place) => Mark::Differs,
            _ => Mark::Same,
        }
    }

    fn list(&self, solving: &Solving) -> Vec<Block> {
        let variables = &self.diff.cases.variables;
        let width = (72 / (variables.len() + 2)).max(4);
        let differing = (0..self.rows.len()).filter(|&place| self.differs(place));
        let row = |place| {
            let cells = self
                .binding(place)
                .iter()
                .map(|&value| brief(solving, value))
                .chain(self.cells(solving, place));
            cells
                .map(|cell| if let Cell::Text(text) = cell { clipped(&text, width).into() } else { cell })
                .collect()
        };
        let columns = variables.iter().map(|name| &**name).chain(SIDES).map(Cell::from).collect();
        let table = Block::Table(Sheet { columns, rows: differing.clone().take(LISTED).map(row).collect() });
        let rest = differing.count().saturating_sub(LISTED);
        let rest = (rest > 0).then(|| Block::line(format!("and {rest} more")));
        [Block::title(&format!("{} that differ", self.title())), table].into_iter().chain(rest).collect()
    }
}

fn brief(solving: &Solving, value: Value) -> Cell {
    value.int().map_or_else(|| solving.brief(value).into(), Cell::Number)
}
