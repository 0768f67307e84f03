//! Says in words which method each `move` line gets, and what keeps it from a faster one.

use super::dense::{State, Tabled};
use super::shape::{Method, Theorem};
use super::{Engine, Measure, Solver};
use crate::diagnostic::{Result, Span};
use crate::ir::Rule;
use crate::theory::{Compound, Play};
use crate::value::{RulesetId, Value};

/// Of a family with many members, only the first are shown.
const MOST_SHOWN: usize = 12;

impl Solver {
    /// The plan of each ruleset that has been asked about.
    pub fn plan(&mut self) -> String {
        if self.host.engine == Engine::Plain {
            return "the plain engine searches every game by the definitions alone".to_owned();
        }
        let is_read = |(number, state): (usize, &State)| {
            matches!(state, State::Read(_) | State::Refused(_)).then_some(RulesetId(number))
        };
        let rulesets: Vec<_> = self.host.dense.states.iter().enumerate().filter_map(is_read).collect();
        let mut parts: Vec<_> =
            rulesets.iter().take(MOST_SHOWN).map(|&ruleset| self.describe(ruleset)).collect();
        match rulesets.len() {
            0 => parts.push("no value of a position has been asked for".to_owned()),
            count if count > MOST_SHOWN => parts.push(format!("and {} more rulesets", count - MOST_SHOWN)),
            _ => {}
        }
        parts.join("\n")
    }

    /// The plan of a ruleset, or of those in a position.
    pub fn plan_for(&mut self, game: Value) -> Result<String> {
        let (mut rulesets, mut positions) = (indexmap::IndexSet::new(), vec![]);
        match game {
            Value::Ruleset(ruleset) => drop(rulesets.insert(ruleset)),
            _ => positions.push(self.position(game)?),
        }
        while let Some(position) = positions.pop() {
            self.limits.tick(1)?;
            match position {
                Value::Compound(_) => positions.extend(self.heap.pieces(position).into_iter().rev()),
                atom => rulesets.extend(self.heap.parts(atom).map(|(ruleset, _)| ruleset)),
            }
        }
        if self.host.engine == Engine::Plain || rulesets.is_empty() {
            return Ok(self.plan());
        }
        let parts = rulesets.into_iter().map(|ruleset| self.shape(ruleset).map(|_| self.describe(ruleset)));
        Ok(parts.collect::<Result<Vec<_>>>()?.join("\n"))
    }

    fn describe(&self, ruleset: RulesetId) -> String {
        let state = &self.host.dense.states[ruleset.0];
        let mut lines = vec![self.brief(Value::Ruleset(ruleset))];
        for rule in &self.heap.ruleset(ruleset).game.body {
            let Rule::Move { span, .. } = rule else { continue };
            lines.push(format!("  {}", self.quote(*span)));
            match state {
                State::Read(tabled) => {
                    lines.extend(methods(tabled, *span).into_iter().map(|method| format!("    {method}")))
                }
                _ => lines.push("    scalar: one move at a time".to_owned()),
            }
        }
        match state {
            State::Read(tabled) => {
                lines.extend(remarks(tabled).into_iter().map(|remark| format!("  {remark}")))
            }
            State::Refused(refusal) => lines.push(match refusal.span {
                Some(span) => format!("  no table: `{}` {}", self.quote(span), refusal.reason),
                None => format!("  no table: {}", refusal.reason),
            }),
            _ => {}
        }
        lines.join("\n")
    }
}

fn methods(tabled: &Tabled, span: Span) -> Vec<String> {
    let planned = tabled.shape.plan.iter().filter(|planned| planned.line.span == span);
    let methods: indexmap::IndexSet<_> = planned
        .map(|planned| match (planned.method, planned.line.kind) {
            (Method::Steps | Method::Window, _) => "steps kernel: a window over the last values".to_owned(),
            (Method::Ray, _) => "ray kernel: a running summary for each line of the table".to_owned(),
            (Method::Split(_), Some(Compound::Disjunctive)) => {
                "split kernel: sparse space where a mask helps, else a vectorised search".to_owned()
            }
            (Method::Split(_), _) => "split kernel: a vectorised reduction".to_owned(),
            (Method::Scan(reason), _) => format!("scan of evenly spaced cells; no kernel, as {reason}"),
            (Method::Columns(reason), _) => format!("columns of moves; no kernel, as {reason}"),
        })
        .collect();
    if methods.is_empty() {
        vec!["never a move in this ruleset".to_owned()]
    } else {
        methods.into_iter().collect()
    }
}

fn remarks(tabled: &Tabled) -> Vec<String> {
    let mut remarks = vec![];
    let names = [
        (Measure::Outcome as fn(_) -> _, "outcomes"),
        (Measure::Grundy, "Grundy values"),
        (Measure::Ks, "KS values"),
        (Measure::Suspense, "suspense"),
    ];
    let lawless: Vec<_> = names
        .iter()
        .filter(|(measure, _)| tabled.shape.serving(measure(Play::Normal)).is_none())
        .map(|(_, name)| *name)
        .collect();
    if !lawless.is_empty() {
        remarks.push(format!("no table for {}: its compounds have no law for them", lawless.join(" or ")));
    }
    match tabled.shape.theorem() {
        Some(Theorem::Nim) => {
            remarks.push("any heap is answered at once: it moves to just the smaller ones".to_owned())
        }
        Some(Theorem::Recurrence(recurrence)) => {
            remarks.push(format!("a period can be proved by {}", recurrence.name()))
        }
        None => {}
    }
    for stock in tabled.tables.iter().flatten() {
        let (sweep, measure) = (&stock.sweep, stock.sweep.measure);
        let play = if measure.index() % 2 == 1 { "misère " } else { "" };
        let mut remark = format!("{play}{}: ", names[measure.index() / 2].1);
        remark += &match sweep.done {
            0 => "by search, since the game reaches too little of a table".to_owned(),
            done => format!("a table of {done} positions"),
        };
        remark += if sweep.is_sparse() { ", in sparse space" } else { "" };
        remark += if sweep.done > 0 && !sweep.has_columns() {
            ", one move at a time, as its numbers may pass 32 bits"
        } else {
            ""
        };
        if sweep.failed > 0 {
            remark += &format!(", {} of them left to the search", sweep.failed);
        }
        if let Some(proof) = &stock.period.proof {
            remark += &format!(", with period {} from heap {}", proof.period, proof.preperiod);
        }
        remarks.push(remark);
    }
    remarks
}
