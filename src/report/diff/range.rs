//! The smallest cases, for a diff that was given no range, or an endless one.

use rustc_hash::FxHashSet;

use super::cases::{Case, Cases, Extent, finishes, listed, position_with};
use super::claim::{Claim, local};
use super::example::clauses;
use super::small::{Item, Stock, is_collection, is_number_like, product, values};
use crate::diagnostic::{Cause, Fault, Result, Span};
use crate::eval::Movers;
use crate::ir::{Items, Kind, Parameter, Signature};
use crate::report::movers::movers;
use crate::solve::Solving;
use crate::value::{RulesetId, Sort, Value};

/// The range ends at the last of these that is within both bounds below.
const TOPS: [i64; 24] =
    [0, 1, 2, 3, 4, 6, 8, 10, 12, 16, 20, 24, 32, 40, 50, 64, 100, 200, 300, 600, 1000, 2000, 5000, 10000];
const MOST_BINDINGS: usize = 101 * 101;
/// For listing the moves. The solver's work does not count, so the range is the same under every engine.
const BUDGET: u64 = 6_000_000;

/// Why there are no cases to compare, until the user says more.
pub struct Unranged {
    pub why: String,
    pub hint: String,
}

pub type Ranged<T> = Result<T, Unranged>;

/// `ask` words a hint from a call of each ruleset and clauses for their variables.
pub fn smallest(
    solving: &mut Solving,
    rulesets: [RulesetId; 2],
    ask: impl Fn([String; 2], String) -> String,
) -> Result<Ranged<Cases>> {
    let games = rulesets.map(|id| solving.heap.ruleset(id).game.clone());
    let [first, second] = [0, 1].map(|side| varied(&games[side].position));
    let hint = |solving: &mut Solving| {
        let call = |id: RulesetId, parameters: &[&Parameter]| {
            let name = solving.print_briefly(|out| out.ruleset(id)).text;
            let mark =
                solving.heap.ruleset(id).mark.map_or(String::new(), |kind| format!(" as {}", kind.name()));
            format!("{name}({}){mark}", parameters.iter().map(|p| &*p.name).collect::<Vec<_>>().join(", "))
        };
        let calls = [call(rulesets[0], &first), call(rulesets[1], &second)];
        let clauses = clauses(solving, rulesets, &[&first[..], &second[..]].concat());
        ask(calls, clauses)
    };
    match small_part(solving, rulesets, 1, false) {
        Ok(Ok(cases)) => Ok(Ok(Cases { extent: Extent::Rulesets(rulesets), ..cases })),
        Ok(Err(why)) => Ok(Err(Unranged { why, hint: hint(solving) })),
        Err(fault) => {
            let hint = hint(solving);
            Err(fault.note(format!("no range was given, so the smallest positions were tried; {hint}")))
        }
    }
}

/// With one part in `share` of the range and the budget; or else why there are no cases. `is_guess` says that the
/// rulesets may be such as their family was never meant for.
pub fn small_part(
    solving: &mut Solving,
    rulesets: [RulesetId; 2],
    share: usize,
    is_guess: bool,
) -> Result<Result<Cases, String>> {
    let names = rulesets.map(|id| solving.brief(Value::Ruleset(id)));
    let games = rulesets.map(|id| solving.heap.ruleset(id).game.clone());
    let [first, second] = [0, 1].map(|side| varied(&games[side].position));
    let kinds: Vec<_> = first.iter().map(|p| p.kind.clone()).collect();
    if !kinds.iter().eq(second.iter().map(|p| &p.kind)) {
        let [a, b] = [0, 1].map(|side| games[side].position.usage(&names[side]));
        return Ok(Err(format!("{a} and {b} cannot be compared: their parameters differ in number or kind")));
    }
    let uncounted = format!("the positions of {} cannot be counted up", names[0]);
    if let Some(p) = first.iter().find(|p| !is_number_like(&p.kind) && !is_collection(&p.kind)) {
        return Ok(Err(format!("{uncounted}: `{}` is no number, list, set, text or board", p.name)));
    }
    let variables = [&first, &second].map(|side| side.iter().map(|p| p.name.clone()).collect::<Vec<_>>());
    let all = games[0].position.parameters.iter().map(|parameter| parameter.name.clone());
    let mut cases = Cases {
        fixed: all.filter(|name| !variables[0].contains(name)).collect(),
        tests: rulesets.map(|id| tests(solving, id)),
        counted: first.iter().filter(|p| is_collection(&p.kind)).map(|p| p.name.clone()).collect(),
        ..Cases::new(names, variables[0].clone(), vec![])
    };
    let (mut stock, is_guess) =
        (Stock::of(solving, rulesets.map(Value::Ruleset))?, is_guess || cases.is_guess());
    let is_open = kinds.iter().any(|kind| matches!(kind, Kind::List(Items::Any) | Kind::Set(Items::Any)));
    let (mut has_failed, mut one_sided) = (false, None);
    for &item in &Item::ALL[..if is_open { Item::ALL.len() } else { 1 }] {
        (stock.item, cases.rows, cases.left_out) = (item, vec![], [0; 2]);
        let ladder = Ladder { kinds: &kinds, stock: &stock, share, is_guess };
        let climbed = ladder.climb(solving, &mut cases, |solving, side, binding| {
            position_with(solving, rulesets[side], &variables[side], binding)
        });
        match climbed {
            // Both sides have failed at smaller ones, so the items may be of the wrong kind.
            Err(fault) if fault.cause() == Cause::Error && cases.left_out[1] > 0 => {
                one_sided.get_or_insert(fault);
            }
            Err(fault) => return Err(one_sided.filter(|_| fault.cause() == Cause::Error).unwrap_or(fault)),
            Ok(()) if cases.rows.len() >= cases.left_out[1].max(1) => {
                cases.sort(solving);
                return Ok(Ok(cases));
            }
            Ok(()) => {}
        }
        has_failed |= cases.left_out[1] > 0;
    }
    one_sided.map_or(Ok(()), Err)?;
    Ok(Err(match has_failed {
        true => format!("{uncounted}: the rules fail at most small ones"),
        false => format!("no position of {} was found that is small enough to compare", cases.names[0]),
    }))
}

/// The bindings of some parameters, in ever larger rungs.
pub struct Ladder<'a> {
    pub kinds: &'a [Kind],
    pub stock: &'a Stock,
    /// It takes one part in so many of the range and the budget.
    pub share: usize,
    /// Whether a binding at which both sides fail is left out, as one that the rules were not meant for.
    pub is_guess: bool,
}

impl Ladder<'_> {
    /// Adds the rows of each rung that is within the bounds. `position` makes one side of a binding.
    pub fn climb(
        &self,
        solving: &mut Solving,
        cases: &mut Cases,
        position: impl Fn(&mut Solving, usize, &[Value]) -> Result<Option<Value>>,
    ) -> Result<()> {
        let mut tried = FxHashSet::default();
        let climb = |solving: &mut Solving| {
            for top in TOPS {
                let Some(bindings) = self.bindings(solving, top)? else { break };
                let (mut rung, mut failures) = (vec![], 0);
                for binding in bindings.into_iter().filter(|binding| tried.insert(binding.clone())) {
                    let side = |solving: &mut Solving, side| {
                        let made = position(solving, side, &binding)?;
                        made.map(|own| list_moves(solving, own).map(|()| own)).transpose()
                    };
                    let sides = match self.is_guess {
                        true => survivors(solving, side)?,
                        false => Some([side(solving, 0)?, side(solving, 1)?]),
                    };
                    failures += usize::from(sides.is_none());
                    rung.extend(
                        sides.filter(|&sides| sides != [None; 2]).map(|sides| Case { binding, sides }),
                    );
                }
                cases.rows.append(&mut rung);
                cases.left_out[1] += failures;
                // A failure costs little of the budget, and more rungs would not make up for these.
                if cases.left_out[1] > 100 + 4 * cases.rows.len() {
                    break;
                }
            }
            Ok(())
        };
        finishes(solving, BUDGET / self.share as u64, climb).map(drop)
    }

    /// `None` if there are too many.
    fn bindings(&self, solving: &mut Solving, top: i64) -> Result<Option<Vec<Vec<Value>>>> {
        let most = MOST_BINDINGS / self.share;
        let lists = self.kinds.iter().map(|kind| values(solving, kind, self.stock, top, most));
        Ok(lists.collect::<Result<Option<Vec<_>>>>()?.and_then(|lists| product(&lists, most)))
    }
}

/// What each side gives, unless both are errors. An error on one side alone stays one.
pub fn survivors<T>(
    solving: &mut Solving,
    side: impl Fn(&mut Solving, usize) -> Result<T>,
) -> Result<Option<[T; 2]>> {
    let mut attempt = |own| match solving.guarded(|solving| side(solving, own)) {
        Err(fault) if fault.cause() != Cause::Error => Err(fault),
        result => Ok(result),
    };
    match (attempt(0)?, attempt(1)?) {
        (Err(_), Err(_)) => Ok(None),
        (a, b) => Ok(Some([a?, b?])),
    }
}

pub fn list_moves(solving: &mut Solving, position: Value) -> Result<()> {
    movers(solving, &[position]).iter().try_for_each(|&player| {
        solving.each_option_of(position, Movers::Only(player), |solving, _| {
            solving.limits.tick(4).map(|()| true)
        })
    })
}

/// That the rulesets agree at every binding of the parameters that [`smallest`] counts up.
pub fn all_positions(solving: &Solving, rulesets: [RulesetId; 2]) -> Claim {
    let games = rulesets.map(|id| &solving.heap.ruleset(id).game);
    let (mut claim, first) =
        (Claim::new(solving, &[], vec![], games[0].origin.span), varied(&games[0].position));
    let slots: Vec<_> = first.iter().filter_map(|parameter| claim.vary(parameter)).collect();
    claim.obstacle =
        (slots.len() < first.len()).then(|| match first.iter().any(|p| is_collection(&p.kind)) {
            true => "only positions that are numbers have proofs",
            false => "a parameter may be `inf`",
        });
    claim.range = match listed(first.iter().map(|parameter| parameter.name.to_string()).collect()) {
        names if names.is_empty() => "the one position".to_owned(),
        names => format!("all {names}"),
    };
    for (id, game) in rulesets.into_iter().zip(games) {
        let names = varied(&game.position).into_iter().map(|parameter| parameter.name.clone());
        let ruleset = local(claim.slot(Value::Ruleset(id)), game.origin.span);
        let side = claim.position(solving, ruleset, &[id], &names.zip(slots.iter().copied()).collect());
        claim.sides.push(side);
    }
    claim
}

/// The most cases that are within the bounds. `first` gives those of so many items of each endless range.
pub fn grown(
    solving: &mut Solving,
    mut first: impl FnMut(&mut Solving, i64) -> Result<Ranged<Cases>>,
) -> Result<Ranged<Cases>> {
    let (mut most, mut listed) = (None, FxHashSet::default());
    let has_rows = |cases: &Ranged<Cases>| cases.as_ref().is_ok_and(|cases| !cases.rows.is_empty());
    let climb = |solving: &mut Solving| {
        for top in TOPS {
            let cases = first(solving, top + 1)?;
            let rows = cases.as_ref().map_or(&[][..], |cases| &cases.rows);
            if rows.len() > MOST_BINDINGS && most.as_ref().is_some_and(has_rows) {
                break;
            }
            let sides = rows.iter().flat_map(|row| row.sides).flatten();
            for position in sides.filter(|&side| side.sort() == Sort::Position && listed.insert(side)) {
                list_moves(solving, position)?;
            }
            most = Some(cases);
        }
        Ok(())
    };
    finishes(solving, BUDGET, climb)?;
    most.filter(|cases| cases.is_err() || has_rows(cases)).ok_or_else(|| {
        Fault::new("the endless range has no first cases that are small enough to compare")
            .hint("start it lower, or give it a finite end")
    })
}

/// The place of a ruleset's `where` tests.
pub fn tests(solving: &Solving, ruleset: RulesetId) -> Option<Span> {
    let tests = &solving.heap.ruleset(ruleset).game.tests;
    Some(tests.first()?.span.to(tests.last()?.span))
}

/// A default is kept after the `;`, and where it is no number or the like, unless just one position would be left.
fn varied(signature: &Signature) -> Vec<&Parameter> {
    let open = signature.semicolon.unwrap_or(usize::MAX);
    let those = |is_counted: fn(&Kind) -> bool| {
        let varies =
            |(index, p): &(usize, &Parameter)| p.default.is_none() || *index < open && is_counted(&p.kind);
        signature.parameters.iter().enumerate().filter(varies).map(|own| own.1).collect::<Vec<_>>()
    };
    Some(those(is_number_like)).filter(|own| !own.is_empty()).unwrap_or_else(|| those(is_collection))
}

/// Whether [`smallest`] counts up lists, sets, texts or boards.
pub fn has_collections(solving: &Solving, ruleset: RulesetId) -> bool {
    varied(&solving.heap.ruleset(ruleset).game.position).iter().any(|p| is_collection(&p.kind))
}

/// Whether there is no row at which the rules of both sides fail.
pub fn works(solving: &mut Solving, cases: &Cases) -> Result<bool> {
    for sides in cases.rows.iter().filter_map(Case::both) {
        if survivors(solving, |solving, side| list_moves(solving, sides[side]))?.is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}
