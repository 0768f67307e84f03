//! The working from a position's options: the mex, and the least-even step.

use indexmap::IndexSet;

use super::notation::{bare, cut, distinct, operator, spelled, symbol};
use super::{LISTED, Step, Teacher};
use crate::diagnostic::{Result, counted};
use crate::solve::{Figure, GOOD, Measure};
use crate::theory::Play;
use crate::theory::values::{ENDLESS, preference};
use crate::value::Value;

/// More terms than this never fit in an equation.
const TERMS: usize = 20;

impl Teacher<'_> {
    pub(super) fn options(&mut self, position: Value) -> Result<()> {
        let Some(moves) = self.solver.within_share(8, |solver| solver.moves(position).map(Some))?.known()
        else {
            let grundy = self.value(position, Measure::Grundy(self.play))?.known();
            let grundy = grundy.map_or(String::new(), |value| format!(" Its Grundy value is {value}."));
            self.say(format!("It has too many options to list.{grundy}"));
            return Ok(());
        };
        let (mut options, mut missed) = (IndexSet::new(), IndexSet::new());
        for target in moves.into_iter().map(|tried| tried.target) {
            self.solver.limits.tick(4)?;
            match target {
                Ok(option) => options.insert(option),
                Err(call) => missed.insert(call),
            };
        }
        let (options, play) = (Vec::from_iter(options), self.play);
        let mut measures = vec![Measure::Grundy(play), Measure::Ks(play)];
        let deciding = options.iter().find_map(|option| match option {
            Value::Compound(pieces) => Measure::deciding(pieces.kind(), play),
            _ => None,
        });
        if let Some(first @ (Measure::Ks(_) | Measure::Suspense(_))) = deciding {
            measures.retain(|&measure| measure != first);
            measures.insert(0, first);
        }
        if !options.is_empty() {
            self.list_options(&options, &[&[Measure::Outcome(play)], &measures[..]].concat())?;
        }
        if !missed.is_empty() {
            let count = counted(missed.len(), "target");
            self.say(format!(
                "The rules also try {count} outside the game, which gives no move: {}",
                cut(missed, ", ")
            ));
        }
        if options.is_empty() {
            let grundy = if play == Play::Normal { "γ = 0 and ks = 0" } else { "γ′ = 1 and ks′ = 0" };
            self.say(format!("There is no option, so {grundy}."));
            return Ok(());
        }
        measures.into_iter().try_for_each(|measure| self.working(position, &options, measure))
    }

    /// The first few, and a good one if there is any.
    fn list_options(&mut self, options: &[Value], measures: &[Measure]) -> Result<()> {
        let outcomes = self.values(options, Measure::Outcome(self.play))?.unwrap_or_default();
        let mut listed: Vec<_> = (0..options.len().min(LISTED)).collect();
        if let Some(good @ LISTED..) = outcomes.iter().position(|&outcome| outcome == GOOD) {
            listed[LISTED - 1] = good;
        }
        let row =
            |index: usize| (options[index], if outcomes.get(index) == Some(&GOOD) { "wins" } else { "" });
        self.list("option", &listed.into_iter().map(row).collect::<Vec<_>>(), options.len(), measures)
    }

    fn working(&mut self, position: Value, options: &[Value], measure: Measure) -> Result<()> {
        let name = match measure {
            Measure::Grundy(_) => "Grundy value",
            Measure::Ks(_) => "KS value",
            _ => "suspense",
        };
        let (value, values) = match self.value(position, measure)? {
            Figure::Known(value) => (value, self.values(options, measure)?),
            Figure::Absent => {
                let cycle = self.solver.finite_value(position, measure)?.err().unwrap_or_default();
                self.say(format!("There is no {name}, since play can go round {cycle}."));
                return Ok(());
            }
            Figure::LeftOut => {
                self.say(format!("The {name} is left out, as it takes long."));
                return Ok(());
            }
        };
        let own = self.solver.heap.parts(position).map(|(ruleset, _)| ruleset);
        let left = format!("{}({})", symbol(measure), bare(self.solver, position, own));
        let left = if left.chars().count() > 18 { symbol(measure).to_owned() } else { left };
        let (mut rights, mut signs) = (vec![], IndexSet::new());
        let Some(values) = values else {
            self.say(format!("The {name}, without the working, which takes long:"));
            self.steps.push(Step::Equation(left, vec![spelled(measure, value)]));
            return Ok(());
        };
        let (mut named, mut filled) = (vec![], vec![]);
        for (&option, &whole) in options.iter().zip(&values).take(TERMS) {
            let sign =
                if let Value::Compound(pieces) = option { operator(measure, pieces.kind()) } else { None };
            let parts = sign.map_or(vec![option], |_| self.solver.heap.pieces(option));
            let (sign, parts, numbers) = match self.values(&parts, measure)?.zip(sign) {
                Some((numbers, sign)) => (sign, parts, numbers),
                None => ("", vec![option], vec![whole]),
            };
            signs.insert(sign);
            named.push(cut(
                parts.iter().map(|&part| format!("{}({})", symbol(measure), bare(self.solver, part, own))),
                sign,
            ));
            filled.push(cut(numbers.into_iter().map(|number| spelled(measure, number)), sign));
        }
        let (step, definition) = definition(measure);
        let (named, filled) = (cut(named, ", "), cut(filled, ", "));
        let is_cut = filled.ends_with("...") || options.len() > TERMS;
        rights.extend([named, filled].map(|list| format!("{step}({list})")));
        // Where terms are left out, the reader could not check the last step without this one.
        rights.extend(is_cut.then(|| format!("{step}({})", self.telling(measure, &values))));
        let last = rights.len() - 1;
        rights[last] += &format!(" = {}", spelled(measure, value));
        let signs: String = signs.into_iter().map(sign_meaning).collect();
        self.say(format!("The {name}, where {definition}{signs}:"));
        self.steps.push(Step::Equation(left, rights));
        Ok(())
    }

    /// The different values, and the one that decides if the list is cut before it.
    fn telling(&self, measure: Measure, values: &[u64]) -> String {
        let text = distinct(measure, values);
        let decides = values.iter().copied().min_by_key(|&value| preference(value, self.play));
        match decides
            .filter(|&value| matches!(measure, Measure::Ks(_)) && text.ends_with("...") && value != ENDLESS)
        {
            Some(value) if !text.split(", ").any(|item| item == value.to_string()) => {
                format!("{text}, {value}, ...")
            }
            _ => text,
        }
    }
}

fn definition(measure: Measure) -> (&'static str, &'static str) {
    match measure {
        Measure::Ks(Play::Normal) => ("1 + lego", "lego is \"least even, greatest odd\""),
        Measure::Ks(Play::Misere) => ("1 + loge", "loge is \"least odd, greatest even\""),
        Measure::Suspense(Play::Normal) => ("1 + gelo", "gelo is \"greatest even, least odd\""),
        Measure::Suspense(Play::Misere) => ("1 + gole", "gole is \"greatest odd, least even\""),
        _ => ("mex", "mex is the least number missing"),
    }
}

fn sign_meaning(sign: &str) -> &'static str {
    match sign.trim() {
        "⊕" => " and ⊕ is xor",
        "∧" => " and ∧ is min",
        "∨" => " and ∨ is max",
        "⊞" => " and ⊞ is the sum, less 1 if both are odd",
        _ => "",
    }
}
