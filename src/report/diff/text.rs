//! A diff in words: the verdict, the range, the counts and the cause.

use super::Diff;
use super::cases::{defaults, listed};
use super::cause::Parting;
use super::proof::{Difference, Proof};
use super::small::described;
use super::values::{Pairs, Values};
use crate::diagnostic::{Result, Span, counted, printable};
use crate::render::diff::{SIDES, tag};
use crate::render::document::Block;
use crate::render::sheet::{Cell, Sheet};
use crate::render::styled::Flow;
use crate::render::words::clipped;
use crate::report::infinity;
use crate::report::shorthand::{CUT, Shorthand};
use crate::solve::Solving;
use crate::theory::Play;
use crate::value::Value;

/// How many `move` lines the cause shows for a side, and how many options for a line.
const MOST: usize = 4;

impl Diff {
    /// `lead` stands before the verdict.
    pub fn words(&self, solving: &mut Solving, lead: &str) -> Result<Vec<Block>> {
        self.solve(solving)?;
        let (proof, names) = (self.prove(solving)?, self.names(solving));
        let side = |side: usize| Block::words(tag(side), [clipped(&names[side], 75)]);
        let warning = proof.and_then(Proof::warning).map(|own| format!(" {own}")).unwrap_or_default();
        let verdict = Block::heading(&format!("{lead}{}{warning}", self.verdict()));
        let mut parts = vec![vec![verdict, side(0), side(1), Block::prose("", &self.scope(solving))]];
        let sentence = proof.and_then(Proof::sentence).map(|own| Block::prose("", &own));
        match self.beyond() {
            Some(own) => {
                parts.push([self.far(solving, own, sentence.is_none())?, Vec::from_iter(sentence)].concat())
            }
            None => parts[0].extend(sentence),
        }
        parts.extend(self.counts(solving));
        let cause = self.games.as_ref().and_then(|(moves, _)| moves.cause.as_ref());
        if let Some(cause) = cause {
            let shorthand = Shorthand::of(solving, cause.sides.into_iter().flatten())?;
            let lines = shorthand.apply(solving, |solving| {
                [vec![Block::heading(&self.cause_title(solving, cause))], self.parting(solving, cause)]
                    .concat()
            });
            parts.push([lines, shorthand.legend(solving, CUT)?].concat());
        }
        parts.extend(self.picture(solving));
        Ok(parts.join(&Block::Gap))
    }

    /// The difference past the range, with the rules that part there.
    fn far(&self, solving: &mut Solving, difference: &Difference, is_smallest: bool) -> Result<Vec<Block>> {
        let which = if is_smallest { "The smallest" } else { "One" };
        let title = format!("{which} such difference, at {}", self.bound(solving, &difference.binding));
        let positions = difference.sides.into_iter().flatten().flatten().filter(|_| self.games.is_some());
        let shorthand = Shorthand::of(solving, positions)?;
        let lines = shorthand.apply(solving, |solving| {
            let parting = difference.parting.iter().flat_map(|own| self.parting(solving, own));
            difference.lines(solving, self.games.is_some()).into_iter().chain(parting).collect()
        });
        Ok([vec![Block::heading(&title)], lines, shorthand.legend(solving, CUT)?].concat())
    }

    pub(super) fn verdict(&self) -> String {
        let Some((moves, values)) = &self.games else {
            return if self.found_any() { "The values differ." } else { "The same values." }.to_owned();
        };
        let titles = |wanted: &dyn Fn(&Pairs) -> bool| {
            listed(
                values
                    .series()
                    .iter()
                    .filter(|series| wanted(series))
                    .map(|series| series.title.to_owned())
                    .collect(),
            )
        };
        if values.any_differ() {
            return format!("The values differ: {}.", titles(&|series| series.differing().next().is_some()));
        }
        let opening = match &moves.cause {
            None => return "The same moves.".to_owned(),
            Some(_) if values.shared.is_empty() => return "No position in common.".to_owned(),
            Some(Parting { sides: [None, _] | [_, None], .. }) => "Other positions",
            Some(_) if self.differs.contains(&true) => "Other moves",
            Some(_) => "Other moves later in play",
        };
        match (titles(&|series| values.is_complete(series)), titles(&|series| !values.is_complete(series))) {
            (_, partial) if partial.is_empty() => format!("{opening}, but the same values."),
            (whole, _) if whole.is_empty() => {
                format!("{opening}; the values take too long to compare in full.")
            }
            (whole, partial) => {
                format!("{opening}, but the same values: {whole}; {partial} as far as compared.")
            }
        }
    }

    /// What was compared, and so all that is claimed.
    fn scope(&self, solving: &Solving) -> String {
        let count = counted(self.cases.rows.len(), if self.games.is_some() { "position" } else { "case" });
        let count = count
            + if self.games.is_some() && self.cases.play == Play::Misere { " in misère play" } else { "" };
        let text = match self.range(solving) {
            range if range.is_empty() => format!("Compared {count}"),
            range => format!("Compared {count}, {range}"),
        } + &defaults(", and", self.cases.fixed.iter());
        let text = match &self.games {
            Some((moves, _)) if moves.cause.is_none() && moves.beyond > 0 => {
                let which = if moves.is_closed { "the" } else { "the nearest" };
                text + &format!(", and {which} {} more that play reaches from there.", moves.beyond)
            }
            _ => text + ".",
        };
        let left_out = self.cases.left_out.into_iter().zip(["member", "position"]).filter(|own| own.0 > 0);
        let left_out = listed(left_out.map(|(count, noun)| counted(count, noun)).collect());
        let left_out = (!left_out.is_empty()).then(|| {
            format!("Left out {left_out}, where the rules fail on both sides or give nothing small.")
        });
        [Some(text), self.cases.members.clone(), left_out].into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    pub(super) fn range(&self, solving: &Solving) -> String {
        let (mut clauses, mut cells) = (vec![], 1usize);
        for (variable, name) in self.cases.variables.iter().enumerate() {
            let values = self.axis(solving, variable);
            let (first, last) = (values[0], values[values.len() - 1]);
            let shown = |value| clipped(&solving.brief(value), 24);
            cells = cells.saturating_mul(values.len());
            clauses.push(match (first.int(), last.int()) {
                _ if self.cases.counted.contains(name)
                    && let Some(words) = described(solving, name, &values) =>
                {
                    words
                }
                _ if first == last => format!("{name} = {}", shown(first)),
                (Some(low), Some(high)) if high.abs_diff(low) == values.len() as u64 - 1 => {
                    format!("{name} in {low}..{high}")
                }
                _ if values.len() <= 4 => {
                    format!("{name} in [{}]", values.into_iter().map(shown).collect::<Vec<_>>().join(", "))
                }
                _ => format!("{} values of {name} from {} to {}", values.len(), shown(first), shown(last)),
            });
        }
        let is_whole = cells <= self.cases.rows.len();
        format!("{}{}", if is_whole { "" } else { "within " }, clauses.join(", "))
    }

    /// The values of a variable, in order.
    pub(super) fn axis(&self, solving: &Solving, variable: usize) -> Vec<Value> {
        let mut values: Vec<_> = self.cases.rows.iter().map(|row| row.binding[variable]).collect();
        solving.heap.sort(&mut values);
        values.dedup();
        values
    }

    fn binding(&self, solving: &Solving, row: usize) -> String {
        self.bound(solving, &self.cases.rows[row].binding)
    }

    fn bound(&self, solving: &Solving, binding: &[Value]) -> String {
        let pairs = self.cases.variables.iter().zip(binding);
        pairs
            .map(|(name, &value)| format!("{name} = {}", solving.brief(value)))
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn counts(&self, solving: &Solving) -> Option<Vec<Block>> {
        let has_variables = !self.cases.variables.is_empty();
        let width = if self.is_partizan() { 24 } else { 12 };
        let line = |title: &str, count: usize, of: usize, smallest: Option<(usize, [String; 2])>| {
            let (place, sides) =
                smallest.map_or(Default::default(), |(row, sides)| (self.binding(solving, row), sides));
            let count = match (count, of) {
                (_, 0) => "left out".to_owned(),
                _ if !has_variables => if count == 0 { "no" } else { "yes" }.to_owned(),
                _ => format!("{count} of {of}"),
            };
            let cells =
                [title.to_owned(), count].into_iter().chain(has_variables.then(|| clipped(&place, 24)));
            cells.chain(sides.map(|side| clipped(&side, width))).map(Cell::Text).collect::<Vec<_>>()
        };
        let (count, total, first) =
            (self.differing().count(), self.cases.rows.len(), self.differing().next());
        let mut notes = vec![];
        let rows = match &self.games {
            None => {
                let sides = self.cases.rows[first?].both()?.map(|side| solving.brief(side));
                vec![line("value", count, total, Some((first?, sides)))]
            }
            Some((moves, _)) if moves.cause.is_none() && !self.found_any() => return None,
            Some((_, values)) => {
                let mut rows = vec![line("moves", count, total, first.map(|row| (row, Default::default())))];
                for series in values.series().iter().filter(|_| !values.shared.is_empty()) {
                    let smallest = series.differing().next().map(|place| {
                        (
                            values.shared[place],
                            series.cells(solving, place).map(|cell| cell.spelled(str::to_owned)),
                        )
                    });
                    rows.push(line(series.title, series.differing().count(), series.pairs.len(), smallest));
                    notes.extend(self.caveat(solving, values, series));
                }
                let lone = total - values.shared.len();
                notes.extend((lone > 0).then(|| format!("Only one side has {lone} of the positions.")));
                rows
            }
        };
        let headings = ["", "differ"].into_iter().chain(has_variables.then_some("smallest")).chain(SIDES);
        let table = Block::Table(Sheet { columns: headings.map(Cell::from).collect(), rows });
        Some([table].into_iter().chain(notes.iter().map(|note| Block::prose("", note))).collect())
    }

    fn caveat(&self, solving: &Solving, values: &Values, series: &Pairs) -> Option<String> {
        let Pairs { title, field, pairs, .. } = series;
        if !values.is_complete(series) {
            let extent = match pairs.len().checked_sub(1) {
                None => "left out".to_owned(),
                Some(last) => {
                    format!("only up to {}", self.binding(solving, values.shared[last]))
                }
            };
            return Some(format!("{title}: {extent}, as it takes long. `.{field}` has no budget."));
        }
        if !series.exits.is_empty() {
            return Some(infinity::LEGEND.to_owned());
        }
        let cyclic = pairs.iter().filter(|pair| pair.contains(&None)).count();
        let article = if series.is_outcome() { "an" } else { "a" };
        (cyclic > 0).then(|| {
            format!("A cycle leaves {} without {article} {}.", counted(cyclic, "position"), series.noun())
        })
    }

    fn cause_title(&self, solving: &Solving, cause: &Parting) -> String {
        match (cause.row, cause.sides) {
            (Some(row), _) if !self.cases.variables.is_empty() => {
                format!("The cause, at {}", self.binding(solving, row))
            }
            (None, [Some(a), _]) => format!("The cause, at {}, which play reaches", option(solving, a)),
            _ => "The cause".to_owned(),
        }
    }

    fn parting(&self, solving: &Solving, cause: &Parting) -> Vec<Block> {
        let spelled = cause.sides.map(|side| side.map(|position| option(solving, position)));
        let mut lines = vec![];
        for side in 0..2 {
            let say = |text: String| Block::prose(tag(side), &text);
            let Some(position) = &spelled[side] else {
                lines.push(say("has no such position".to_owned()));
                lines.extend(
                    self.cases.tests[side].into_iter().flat_map(|tests| quoted(solving, "where ", tests)),
                );
                continue;
            };
            let origins = &cause.only[side];
            if origins.is_empty() {
                lines.push(say(match spelled[1 - side] {
                    Some(_) => format!("{position} has no move that {} lacks", SIDES[1 - side]),
                    None => format!("has the position {position}"),
                }));
            }
            for origins in origins.chunk_by(|a, b| a.player == b.player) {
                let moves = counted(origins.iter().map(|origin| origin.options.len()).sum::<usize>(), "move");
                let moves = origins[0]
                    .player
                    .map_or(moves.clone(), |player| format!("{moves} for {}", player.title()));
                for (index, origin) in origins.iter().take(MOST).enumerate() {
                    lines.push(if index == 0 {
                        say(format!("{position} has {moves} that {} lacks, to", SIDES[1 - side]))
                    } else {
                        Block::prose("     ", "and to")
                    });
                    for &target in origin.options.iter().take(MOST) {
                        lines.push(Block::prose("       ", &option(solving, target)));
                    }
                    lines.extend((origin.options.len() > MOST).then(|| {
                        Block::prose("       ", &format!("and {} more", origin.options.len() - MOST))
                    }));
                    lines.extend(origin.line.into_iter().flat_map(|line| quoted(solving, "", line)));
                }
                lines.extend(
                    (origins.len() > MOST)
                        .then(|| say(format!("and so by {} more", counted(origins.len() - MOST, "line")))),
                );
            }
        }
        lines
    }
}

fn option(solving: &Solving, position: Value) -> String {
    solving.print_briefly(|out| out.option(position)).text
}

/// A line of the rules, under its place.
fn quoted(solving: &Solving, keyword: &str, span: Span) -> [Block; 2] {
    let sources = &solving.definitions.sources;
    let source = format!("{keyword}{}", clipped(&sources.one_line(span), 280));
    let place = match span.in_prelude() {
        true => "the built-in rule".to_owned(),
        false => {
            format!("{}:{}", printable(sources.name(span.source)), sources.line(span))
        }
    };
    [Block::words("     ", [format!("by {place}")]), Block::Quote(Flow::prose("     │ ", &source))]
}
