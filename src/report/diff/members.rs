//! The cases of two families, or of two functions that make games: the small members, and those that are mentioned.

use indexmap::IndexSet;

use super::cases::{Case, Cases, call, finishes, listed};
use super::range::{Ladder, list_moves, survivors};
use super::small::{Stock, is_collection, is_number_like, product, values};
use crate::diagnostic::{Cause, Result, Span};
use crate::ir::{Items, Kind, Name, Signature};
use crate::render::words::clipped;
use crate::solve::Solving;
use crate::value::{RulesetId, Sort, Value};

/// The small members are as many as these two allow.
const TOP: i64 = 8;
const MOST_SMALL: usize = 32;
const MOST_EDITED: usize = 4;
/// What a parameter without a kind may hold, and how many such guesses are tried for all parameters together.
const GUESSES: [Kind; 4] = [Kind::Nat, Kind::List(Items::Nat), Kind::Set(Items::Nat), Kind::Text];
const MOST_GUESSES: usize = 16;
/// For making one member.
const BUDGET: u64 = 2_000_000;

/// Gives the cases of two rulesets, with one part in so many of the usual range and budget.
pub type Positions<'a> = &'a mut dyn FnMut(&mut Solving, [RulesetId; 2], usize) -> Result<Option<Cases>>;

pub struct Members {
    pub makers: [Value; 2],
    /// The arguments of those that are compared however large they are.
    pub mentioned: Vec<Vec<Value>>,
    pub span: Span,
}

/// That of a family's rules, or of a function.
fn signature(solving: &Solving, maker: Value) -> Option<Signature> {
    match maker {
        Value::Family(id) => solving.definitions.program.games[id.0].rules.clone(),
        Value::Function(id) => Some(solving.definitions.program.functions[id.0].signature.clone()),
        _ => None,
    }
}

/// The lists of parameters of the two makers, which are matched by place.
type Names = [Vec<Name>; 2];

impl Members {
    /// `None` if the two have other parameters, or make no games of any arguments that were tried.
    pub fn cases(&self, solving: &mut Solving, positions: Positions) -> Result<Option<Cases>> {
        let [Some(old), Some(new)] = self.makers.map(|maker| signature(solving, maker)) else {
            return Ok(None);
        };
        if self
            .mentioned
            .iter()
            .map(Vec::len)
            .chain([new.parameters.len()])
            .any(|own| own != old.parameters.len())
        {
            return Ok(None);
        }
        let names = [&old, &new].map(|own| own.parameters.iter().map(|p| p.name.clone()).collect());
        let stock = Stock::of(solving, self.makers)?;
        for kinds in self.guesses(&old) {
            let small = self.small(solving, &kinds, &stock)?;
            let all: IndexSet<_> = self.mentioned.iter().cloned().chain(small).collect();
            let cases = match self.product_sort(solving, &names, &all)? {
                Some(Sort::Ruleset) => self.of_rulesets(solving, &names, &all, positions)?,
                Some(Sort::Position) => self.of_positions(solving, &names, &kinds, &stock)?,
                _ => None,
            };
            if let Some(mut cases) = cases {
                cases.names = self.makers.map(|maker| solving.brief(maker));
                cases.members = Some(self.words(solving));
                return Ok(Some(cases));
            }
        }
        Ok(None)
    }

    fn words(&self, solving: &Solving) -> String {
        let name = solving.brief(self.makers[0]);
        let call = |arguments: &Vec<Value>| {
            let arguments: Vec<_> = arguments.iter().map(|&own| clipped(&solving.brief(own), 24)).collect();
            format!("{name}({})", arguments.join(", "))
        };
        let (shown, rest) = self.mentioned.split_at(self.mentioned.len().min(4));
        let rest = (!rest.is_empty()).then(|| format!("{} more", rest.len()));
        match listed(shown.iter().map(call).chain(rest).collect()) {
            calls if calls.is_empty() => "These are the small members.".to_owned(),
            calls => format!("These are the small members, and those that are mentioned: {calls}."),
        }
    }

    /// The kinds to try for the parameters, the likeliest first. A mention shows the kind of one that has none.
    fn guesses(&self, signature: &Signature) -> Vec<Vec<Kind>> {
        let choices = signature.parameters.iter().enumerate().map(|(place, parameter)| {
            match (&parameter.kind, self.mentioned.first().map(|own| own[place].sort())) {
                (Kind::Any, None) => GUESSES.to_vec(),
                (Kind::Any, Some(sort)) => vec![match sort {
                    Sort::Number => Kind::Nat,
                    Sort::Truth => Kind::Bool,
                    Sort::List => Kind::List(Items::Nat),
                    Sort::Set => Kind::Set(Items::Nat),
                    Sort::Text => Kind::Text,
                    Sort::Board => Kind::Board,
                    _ => Kind::Any,
                }],
                (kind, _) => vec![kind.clone()],
            }
        });
        let choices: Vec<_> = choices.collect();
        product(&choices, MOST_GUESSES)
            .unwrap_or_else(|| vec![choices.iter().map(|own| own[0].clone()).collect()])
    }

    /// A parameter that cannot be counted up takes the values that are mentioned. A number that only one side has is
    /// tried too, and the next: `min(k, 30)` parts from `k` at no small member.
    fn small(&self, solving: &mut Solving, kinds: &[Kind], stock: &Stock) -> Result<Vec<Vec<Value>>> {
        let mut found = vec![];
        for top in 0..=TOP {
            let mut lists = vec![];
            for (place, kind) in kinds.iter().enumerate() {
                lists.push(match is_number_like(kind) || is_collection(kind) {
                    true => values(solving, kind, stock, top, MOST_SMALL)?,
                    false => Some(self.mentioned.iter().map(|own| own[place]).collect()),
                });
            }
            // Members with no number above 1 would say too little.
            let most = if top <= 2 { 8 * MOST_SMALL } else { MOST_SMALL };
            let lists: Option<Vec<_>> = lists.into_iter().collect();
            let Some(more) = lists.and_then(|lists| product(&lists, most)) else { break };
            found = more;
        }
        let largest = found.last().cloned().unwrap_or_default();
        let edited = stock.edited.iter().filter(|&&own| own > 1).take(MOST_EDITED);
        for number in edited.flat_map(|&own| [own, own.saturating_add(1)]) {
            for place in (0..largest.len())
                .filter(|&place| matches!(kinds[place], Kind::Nat | Kind::Int | Kind::Bound))
            {
                found.push([&largest[..place], &[Value::Int(number)], &largest[place + 1..]].concat());
            }
        }
        Ok(found)
    }

    fn make(&self, solving: &mut Solving, names: &Names, side: usize, arguments: &[Value]) -> Result<Value> {
        call(solving, self.makers[side], names[side].clone(), arguments.to_vec(), self.span)
    }

    /// Whether both make rulesets, or positions, by the first member that they can make.
    fn product_sort(
        &self,
        solving: &mut Solving,
        names: &Names,
        members: &IndexSet<Vec<Value>>,
    ) -> Result<Option<Sort>> {
        for arguments in members {
            let make = |solving: &mut Solving| {
                Ok(Some([self.make(solving, names, 0, arguments)?, self.make(solving, names, 1, arguments)?]))
            };
            match solving.within(BUDGET / 8, make).map(|made| made.known()) {
                Err(fault) if fault.cause() != Cause::Error => return Err(fault),
                // The number 0 may be the game that has ended.
                Ok(Some([a, b])) if a != Value::Int(0) && b != Value::Int(0) => {
                    return Ok((a.sort() == b.sort()).then(|| a.sort()));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    fn of_rulesets(
        &self,
        solving: &mut Solving,
        names: &Names,
        members: &IndexSet<Vec<Value>>,
        positions: Positions,
    ) -> Result<Option<Cases>> {
        let (mut whole, mut compared, mut has_mention): (Option<Cases>, _, _) = (None, 0, false);
        let mut left_out = 0;
        for (place, arguments) in members.iter().enumerate() {
            let make = |solving: &mut Solving| {
                survivors(solving, |solving, side| self.make(solving, names, side, arguments))
            };
            let is_mentioned = place < self.mentioned.len();
            let share = if is_mentioned { self.mentioned.len() } else { members.len() }.div_ceil(2);
            let cases = match solving.within(BUDGET, make)?.known() {
                Some([Value::Ruleset(a), Value::Ruleset(b)]) => positions(solving, [a, b], share)?,
                _ => None,
            };
            let fits = |own: &Cases| whole.as_ref().is_none_or(|whole| whole.variables == own.variables);
            let Some(mut cases) = cases.filter(fits) else {
                left_out += 1;
                continue;
            };
            cases.rows.iter_mut().for_each(|row| _ = row.binding.splice(..0, arguments.iter().copied()));
            (compared, has_mention) = (compared + 1, has_mention || is_mentioned);
            match &mut whole {
                Some(whole) => {
                    whole.rows.append(&mut cases.rows);
                    whole.left_out[1] += cases.left_out[1];
                }
                None => whole = Some(cases),
            }
        }
        Ok(whole.filter(|_| has_mention || 2 * compared >= left_out).map(|own| {
            let variables = [&names[0][..], &own.variables].concat();
            let Cases { fixed, tests, counted, .. } = own;
            let mut cases = Cases { fixed, tests, counted, ..Cases::new(own.names, variables, own.rows) };
            cases.left_out = [left_out, own.left_out[1]];
            cases.sort(solving);
            cases
        }))
    }

    fn of_positions(
        &self,
        solving: &mut Solving,
        names: &Names,
        kinds: &[Kind],
        stock: &Stock,
    ) -> Result<Option<Cases>> {
        let make = |solving: &mut Solving, side: usize, arguments: &[Value]| {
            let made = self.make(solving, names, side, arguments)?;
            solving.position(made).map(Some)
        };
        let mut cases = Cases::new(Default::default(), names[0].clone(), vec![]);
        if kinds.iter().all(|kind| is_number_like(kind) || is_collection(kind)) {
            Ladder { kinds, stock, share: 2, is_guess: true }.climb(solving, &mut cases, make)?;
        }
        let is_mostly_wrong = cases.left_out[1] > cases.rows.len();
        let mut has_mention = false;
        for arguments in &self.mentioned {
            let add = |solving: &mut Solving| {
                if cases.rows.iter().all(|row| row.binding != *arguments) {
                    let sides = survivors(solving, |solving, side| {
                        let position = make(solving, side, arguments)?;
                        position.map(|own| list_moves(solving, own).map(|()| own)).transpose()
                    })?;
                    cases.rows.extend(sides.map(|sides| Case { binding: arguments.clone(), sides }));
                }
                Ok(())
            };
            finishes(solving, BUDGET, add)?;
            let is_compared = cases.rows.iter().any(|row| row.binding == *arguments);
            cases.left_out[0] += usize::from(!is_compared);
            has_mention |= is_compared;
        }
        cases.sort(solving);
        Ok((has_mention || !is_mostly_wrong && !cases.rows.is_empty()).then_some(cases))
    }
}
