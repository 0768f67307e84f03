//! `diff`: where two variants part, and which rule is the cause.

mod beyond;
mod cases;
mod cause;
mod claim;
mod data;
mod example;
pub mod files;
mod matcher;
mod members;
mod moves;
mod pictures;
mod proof;
mod range;
mod small;
mod text;
mod values;

use std::sync::OnceLock;

use self::cases::{Case, Cases, Extent, no_binding, size};
use self::claim::Claim;
use self::members::Members;
use self::moves::Moves;
use self::proof::{Difference, Proof};
use self::range::{Unranged, grown, small_part, smallest};
use self::values::Values;
use crate::diagnostic::{Fault, Result, SourceId};
use crate::eval::{Request, Survey, Sweep};
use crate::solve::Solving;
use crate::theory::Play;
use crate::value::{Sort, Value};

pub struct Diff {
    cases: Cases,
    /// The two sides, if they were given as values.
    given: Option<[Value; 2]>,
    /// The numbers of the rows, the smallest binding first.
    by_size: Vec<usize>,
    /// For each row, whether its values differ, or its positions' options.
    differs: Vec<bool>,
    /// Unless plain values are compared.
    games: Option<(Moves, Values)>,
    /// Once it has been sought; `None` if the range leaves nothing to prove.
    proof: OnceLock<Option<Proof>>,
}

pub fn diff(solving: &mut Solving, request: Request) -> Result<Diff> {
    let mut given = None;
    let cases = match request {
        Request::Survey(survey) => surveyed(solving, &survey)?,
        Request::Sweep(sweep) if solving.is_endless(&sweep) => return endless(solving, &sweep),
        Request::Sweep(sweep) => solving.survey(&sweep).and_then(|survey| surveyed(solving, &survey))?,
        Request::Arguments(arguments) => {
            let sides = [0, 1].map(|side| arguments.get(side).copied().flatten().unwrap_or(Value::EMPTY));
            let names = sides.map(|side| solving.brief(side));
            given = Some(sides);
            let cases = match sides {
                [Value::Ruleset(a), Value::Ruleset(b)] => smallest(solving, [a, b], |calls, clauses| {
                    format!("give the positions: `diff({}, {} for {clauses})`", calls[0], calls[1])
                })?
                .map_err(|Unranged { why, hint }| Fault::new(why).hint(hint))?,
                _ if let Some(cases) = small_members(solving, sides)? => cases,
                _ => Cases::new(names, vec![], vec![Case { binding: vec![], sides: sides.map(Some) }]),
            };
            Cases { play: solving.play(arguments[2]), ..cases }
        }
    };
    Ok(Diff { given, ..Diff::new(solving, cases)? })
}

/// If the sides are families, or functions that make games.
fn small_members(solving: &mut Solving, makers: [Value; 2]) -> Result<Option<Cases>> {
    let members = Members { makers, mentioned: vec![], span: SourceId::PRELUDE.span(0..0) };
    members
        .cases(solving, &mut |solving, rulesets, share| Ok(small_part(solving, rulesets, share, true)?.ok()))
}

/// The proof cannot wait: the call's names may mean something else by then.
fn endless(solving: &mut Solving, sweep: &Sweep) -> Result<Diff> {
    let first = |solving: &mut Solving, count| {
        let survey = solving.survey(&solving.cut_short(sweep, count))?;
        surveyed(solving, &survey).map(Ok)
    };
    let cases = grown(solving, first)?.map_err(|Unranged { why, hint }| Fault::new(why).hint(hint))?;
    let diff = Diff::new(
        solving,
        Cases { extent: Extent::Endless(Claim::of_sweep(solving, sweep).into()), ..cases },
    )?;
    diff.prove(solving)?;
    Ok(diff)
}

fn surveyed(solving: &mut Solving, survey: &Survey) -> Result<Cases> {
    solving.limits.reserve(survey.rows().len() as u64, 200, "the cases of this diff")?;
    let count = survey.variables.len();
    let row = |row: &[Value]| Case {
        binding: row[..count].to_vec(),
        sides: [0, 1].map(|side| Some(row[count + side])),
    };
    let names = [0, 1].map(|side| solving.definitions.sources.one_line(survey.columns[side]));
    let play = play(solving, survey)?;
    Ok(Cases { play, ..Cases::new(names, survey.variables.clone(), survey.rows().map(row).collect()) })
}

/// The third expression, if there is one. It reads no variable of the clauses.
fn play(solving: &Solving, survey: &Survey) -> Result<Play> {
    let given = survey.rows().next().and_then(|row| row.get(survey.variables.len() + 2));
    let Some(&first) = given else { return Ok(Play::Normal) };
    let named = if let Value::Text(word) = first { Play::named(&solving.heap.string(word)) } else { None };
    named.ok_or_else(|| {
        Fault::new("the third argument of `diff` must be `normal` or `misere`")
            .at(survey.columns[2])
            .hint("write `diff(kayles(n), nim(n), misere for n in 0..20)`")
    })
}

impl Diff {
    pub fn new(solving: &mut Solving, mut cases: Cases) -> Result<Self> {
        if cases.rows.is_empty() {
            return Err(no_binding());
        }
        let is_game = |side: &Value| matches!(side.sort(), Sort::Position | Sort::Ruleset | Sort::Family);
        if !cases.rows.iter().any(|row| row.sides.iter().flatten().any(is_game)) {
            if cases.play == Play::Misere {
                return Err(Fault::new("only positions and rulesets are compared in misère play")
                    .hint("leave out `misere` here, and ask for it in the values: `grundy(g, misere)`"));
            }
            let differs = cases.rows.iter().map(|row| values_differ(solving, row)).collect::<Result<_>>()?;
            return Self::of_values(solving, cases, differs);
        }
        for side in cases.rows.iter_mut().flat_map(|row| &mut row.sides).flatten() {
            *side = position(solving, *side)?;
        }
        let by_size = by_size(solving, &cases.rows)?;
        let started = solving.limits.work();
        let (differs, moves) = Moves::compare(solving, &cases.rows, &by_size)?;
        let effort = solving.limits.work() - started;
        let values = Values::new(&cases, &by_size, &moves, effort);
        Ok(Self {
            cases,
            by_size,
            differs,
            given: None,
            games: Some((moves, values)),
            proof: OnceLock::new(),
        })
    }

    fn of_values(solving: &mut Solving, cases: Cases, differs: Vec<bool>) -> Result<Self> {
        let by_size = by_size(solving, &cases.rows)?;
        Ok(Self { cases, by_size, differs, given: None, games: None, proof: OnceLock::new() })
    }

    /// Compares the values, within their budgets.
    pub fn solve(&self, solving: &mut Solving) -> Result<()> {
        self.games.as_ref().map_or(Ok(()), |(_, values)| values.solve(solving, &self.cases.rows))
    }

    /// Solves it, and looks past the range, unless that has refuted what there is to prove.
    pub fn prove(&self, solving: &mut Solving) -> Result<Option<&Proof>> {
        if self.proof.get().is_none() && !matches!(self.cases.extent, Extent::Finite) {
            self.solve(solving)?;
            let is_refuted = match &self.games {
                None => self.found_any(),
                Some((_, values)) if self.is_partizan() && values.any_differ() => true,
                Some((_, values)) => values.shared.len() < self.cases.rows.len() || values.good_ones_differ(),
            };
            let proof = if is_refuted {
                None
            } else {
                Proof::seek(solving, &self.cases, self.games.as_ref().map(|(moves, _)| moves))?
            };
            self.proof.get_or_init(|| proof);
        }
        Ok(self.proof.get().and_then(Option::as_ref))
    }

    /// Once a proof has been sought: the difference past the range.
    pub fn beyond(&self) -> Option<&Difference> {
        self.proof.get()?.as_ref()?.difference.as_ref()
    }

    /// Once it is solved: whether any difference was found, also one that play reaches only outside the range.
    pub fn found_any(&self) -> bool {
        self.differs.contains(&true)
            || self.games.as_ref().is_some_and(|(moves, values)| moves.cause.is_some() || values.any_differ())
    }

    fn is_partizan(&self) -> bool {
        self.games.as_ref().is_some_and(|(moves, _)| moves.is_partizan)
    }

    fn names(&self, solving: &Solving) -> [String; 2] {
        self.given.map_or_else(|| self.cases.names.clone(), |sides| sides.map(|side| solving.brief(side)))
    }

    /// The rows that differ, the smallest first.
    fn differing(&self) -> impl Iterator<Item = usize> + '_ {
        self.by_size.iter().copied().filter(|&row| self.differs[row])
    }
}

fn position(solving: &mut Solving, side: Value) -> Result<Value> {
    if let Some(position) = solving.as_position(side)? {
        return Ok(position);
    }
    match side {
        Value::Family(id) => {
            let game = &solving.definitions.program.games[id.0];
            let usage = game.rules.as_ref().map(|rules| rules.usage(&game.name)).unwrap_or_default();
            Err(Fault::new(format!("`{}` is a family of rulesets, so it cannot be compared", game.name))
                .hint(format!("choose one of the family, by giving its rules: {usage}")))
        }
        Value::Ruleset(id) => {
            let (name, position) = (solving.brief(side), &solving.heap.ruleset(id).game.position);
            Err(Fault::new(format!(
                "the ruleset {name} is compared only with a ruleset, and without clauses"
            ))
            .hint(format!("or give its position: {}", position.usage(&name))))
        }
        Value::Int(0) => Ok(Value::EMPTY),
        _ => Err(Fault::new(format!("a game cannot be compared with {}", side.sort().name()))
            .label(format!("got {}", solving.brief(side)))
            .hint("compare two positions, or ask for a value: `diff(grundy(nim(n)), n for n in 0..9)`")),
    }
}

fn values_differ(solving: &mut Solving, row: &Case) -> Result<bool> {
    solving.limits.tick(1)?;
    let Some([a, b]) = row.both() else { return Ok(true) };
    let kind = |side: Value| if side.sort() == Sort::Form { Sort::Number } else { side.sort() };
    if kind(a) != kind(b) || a.sort() == Sort::Report {
        return Err(Fault::new(format!("{} cannot be compared with {}", a.sort().name(), b.sort().name()))
            .label(format!("got {} and {}", solving.brief(a), solving.brief(b)))
            .hint("give two values of one kind, such as `good(g)` and `grundy(h) == 0`"));
    }
    Ok(a != b)
}

fn by_size(solving: &mut Solving, rows: &[Case]) -> Result<Vec<usize>> {
    solving.limits.tick(8 * rows.len() as u64)?;
    let mut order: Vec<_> = (0..rows.len()).collect();
    order.sort_by_cached_key(|&row| size(&solving.heap, &rows[row].binding));
    Ok(order)
}
