//! Which cases have other moves, in the range and beyond it.

use super::cases::{Case, finishes, size};
use super::cause::Parting;
use super::matcher::Matcher;
use crate::diagnostic::Result;
use crate::solve::Solving;
use crate::value::Value;

/// For following play out of the range.
const BUDGET: u64 = 4_000_000;

pub struct Moves {
    /// How many positions outside the range were compared, since play reaches them.
    pub beyond: usize,
    /// Whether that is all of them.
    pub is_closed: bool,
    pub cause: Option<Parting>,
    /// Whether a position that was compared is.
    pub is_partizan: bool,
}

impl Moves {
    /// Also says for each row whether it differs.
    pub fn compare(solving: &mut Solving, rows: &[Case], by_size: &[usize]) -> Result<(Vec<bool>, Self)> {
        let mut matcher = Matcher::new(solving, rows)?;
        loop {
            matcher.pairs = rows.iter().filter_map(Case::both).map(|pair| (pair, None)).collect();
            let (in_range, mut differs) = (matcher.pairs.len(), vec![]);
            for row in rows {
                solving.limits.advance("positions", differs.len() as u64, Some(rows.len() as u64));
                differs.push(row.both().map_or(Ok(true), |pair| matcher.differ(solving, pair))?);
            }
            // A compound has no `move` line of its own, so its components are the better cause.
            let mut differing = by_size.iter().copied().filter(|&row| differs[row]);
            let has_rules =
                |&row: &usize| rows[row].sides.iter().flatten().any(|side| matches!(side, Value::Atom(_)));
            let (first, first_with_rules) = (differing.clone().next(), differing.find(has_rules));
            let is_closed =
                finishes(solving, BUDGET, |solving| matcher.follow(solving, first_with_rules.is_none()))?;
            if matcher.tell_apart(solving)? {
                continue;
            }
            let outside = || {
                matcher.pairs.iter().skip(in_range).filter_map(|(pair, differs)| Some((*pair, (*differs)?)))
            };
            let beyond = outside().count();
            let reached = outside()
                .filter(|&(_, differs)| differs)
                .map(|(pair, _)| pair)
                .min_by_key(|pair| size(&solving.heap, pair));
            let place = match (first_with_rules, reached, first) {
                (None, Some(pair), _) => Some((None, pair.map(Some))),
                (Some(row), ..) | (_, _, Some(row)) => Some((Some(row), rows[row].sides)),
                _ => None,
            };
            let cause =
                place.map(|(row, sides)| Parting::new(solving, &mut matcher, row, sides)).transpose()?;
            return Ok((differs, Self { beyond, is_closed, cause, is_partizan: matcher.has_met_partizan }));
        }
    }
}
