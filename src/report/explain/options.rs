//! The working from a position's options: the mex, and the least-even step.

use indexmap::{IndexMap, IndexSet};

use super::listing::Listed;
use super::notation::{bare, cut, distinct, fitting, operator, short, symbol};
use super::teacher::{LISTED, NORMAL, Teacher, Working};
use crate::diagnostic::{Result, counted};
use crate::eval::Move;
use crate::report::naming::{is_plain, name};
use crate::solve::{Figure, Measure, Measured, Solving};
use crate::theory::Play;
use crate::theory::values::{Length, Nimber, Outcome};
use crate::value::Value;

/// More terms than this never fit in an equation.
const TERMS: usize = 20;
const GOOD: Measured = Measured::Outcome(Outcome::Good);

impl Teacher<'_, '_> {
    pub(super) fn options(&mut self, position: Value) -> Result<()> {
        let all = |solving: &mut Solving| {
            solving.foresee_options(position).and_then(|()| solving.moves(position)).map(Some)
        };
        let Some(moves) = self.solving.within_share(8, all)?.known() else {
            let grundy = match self.value(position, Measure::Grundy(self.play))?.known() {
                Some(value) => Some(self.spelt(position, value)?),
                None => self.giant(position)?,
            };
            let grundy = grundy.map_or(String::new(), |value| format!(" Its Grundy value is {value}."));
            self.say(format!("It has too many options to list.{grundy}"));
            return Ok(());
        };
        let (mut options, mut missed) = (IndexMap::new(), IndexSet::new());
        for tried in moves {
            self.solving.limits.tick(4)?;
            match tried.target {
                Ok(option) => drop(options.entry(option).or_insert(tried)),
                Err(call) => drop(missed.insert(call)),
            }
        }
        let ((options, moves), play): ((Vec<_>, Vec<_>), _) = (options.into_iter().unzip(), self.play);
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
            self.list_options(
                position,
                &options,
                &moves,
                &[&[Measure::Outcome(play)], &measures[..]].concat(),
            )?;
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
    fn list_options(
        &mut self,
        position: Value,
        options: &[Value],
        moves: &[Move],
        measures: &[Measure],
    ) -> Result<()> {
        let outcomes = self.values(options, Measure::Outcome(self.play))?.unwrap_or_default();
        let mut listed: Vec<_> = (0..options.len().min(LISTED)).collect();
        if let Some(good @ LISTED..) = outcomes.iter().position(|&outcome| outcome == GOOD) {
            listed[LISTED - 1] = good;
        }
        let is_named = !listed.iter().all(|&index| is_plain(&self.solving.heap, position, &moves[index]));
        let row = |index: usize| {
            let name = if is_named { name(self.solving, &moves[index].variables) } else { String::new() };
            (name, options[index], if outcomes.get(index) == Some(&GOOD) { "wins" } else { "" })
        };
        let rows = listed.into_iter().map(row).collect();
        self.list(Listed::Options, rows, options.len(), measures)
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
                let cycle = self.solving.finite_value(position, measure)?.err().unwrap_or_default();
                self.say(format!("There is no {name}, since play can go round {cycle}."));
                return Ok(());
            }
            Figure::LeftOut => {
                self.say(format!("The {name} is left out, as it takes long."));
                return Ok(());
            }
        };
        let own = self.solving.heap.parts(position).map(|(ruleset, _)| ruleset);
        let left = format!("{}({})", symbol(measure), bare(self.solving, position, own));
        let left = if left.chars().count() > 18 { symbol(measure).to_owned() } else { left };
        let (mut rights, mut signs) = (vec![], IndexSet::new());
        let Some(values) = values else {
            self.say(format!("The {name}, without the working, which takes long:"));
            let value = self.spelt(position, value)?;
            self.steps.push(Working::Equation(left, vec![value]));
            return Ok(());
        };
        if measure == NORMAL && self.show_cycle(position)? && value == Measured::Infinite {
            return self.infinite(position, options, &values, left);
        }
        let (mut named, mut filled, mut ends_cut) = (vec![], vec![], false);
        for (&option, &whole) in options.iter().zip(&values).take(TERMS) {
            let sign =
                if let Value::Compound(pieces) = option { operator(measure, pieces.kind()) } else { None };
            let parts = if sign.is_some() { self.solving.heap.summands(option)? } else { vec![option] };
            let (sign, parts, numbers) = match self.values(&parts, measure)?.zip(sign) {
                Some((numbers, sign)) => (sign, parts, numbers),
                None => ("", vec![option], vec![whole]),
            };
            signs.insert(sign);
            named.push(cut(
                parts.iter().map(|&part| format!("{}({})", symbol(measure), bare(self.solving, part, own))),
                sign,
            ));
            let numbers = self.all_spelt(&parts, &numbers)?;
            ends_cut = fitting(numbers.clone(), sign).1;
            filled.push(cut(numbers, sign));
        }
        let (step, definition) = definition(measure);
        let is_cut = ends_cut || fitting(filled.clone(), ", ").1 || options.len() > TERMS;
        let (named, filled) = (cut(named, ", "), cut(filled, ", "));
        rights.extend([named, filled].map(|list| format!("{step}({list})")));
        // Where terms are left out, the reader could not check the last step without this one.
        rights.extend(is_cut.then(|| format!("{step}({})", self.telling(measure, &values))));
        let last = rights.len() - 1;
        rights[last] += &format!(" = {value}");
        let signs: String = signs.into_iter().map(sign_meaning).collect();
        self.say(format!("The {name}, where {definition}{signs}:"));
        self.steps.push(Working::Equation(left, rights));
        if values.contains(&Measured::Infinite) {
            self.say(format!(
                "In ∞(K), the exits K are the finite values among that option's own options. Each such K has \
                 {value}, so a move there can be undone, and the mex stands."
            ));
        }
        Ok(())
    }

    /// Why the mex is not the value.
    fn infinite(
        &mut self,
        position: Value,
        options: &[Value],
        values: &[Measured],
        left: String,
    ) -> Result<()> {
        let finite = values
            .iter()
            .filter_map(|value| if let Measured::Nimber(own) = *value { Some(own) } else { None });
        let (mex, mut escape) = (Nimber::mex(finite), None);
        for (&option, &value) in options.iter().zip(values) {
            if self.exits(option, value)?.is_some_and(|exits| !exits.contains(&mex.0.into())) {
                escape = Some(option);
                break;
            }
        }
        let escape = escape.map_or("an option".to_owned(), |option| short(self.solving, option, 60));
        self.say(format!(
            "The Grundy value is ∞(K), where the exits K are the finite values of the options. Their mex {mex} is not \
             the value, since {escape} has the value ∞ and no option of value {mex}, by which to undo a move to it:"
        ));
        let value = self.spelt(position, Measured::Infinite)?;
        self.steps.push(Working::Equation(left, vec![value]));
        Ok(())
    }

    /// The different values, and the one that decides if the list is cut before it.
    fn telling(&self, measure: Measure, values: &[Measured]) -> String {
        let (runs, texts): (Vec<_>, Vec<_>) = distinct(values).into_iter().unzip();
        let ((shown, is_cut), text) = (fitting(texts.clone(), ", "), cut(texts, ", "));
        let is_named = |value| {
            runs[..shown.len()].iter().any(|run| run.len() < 3 && run.contains(&Measured::Length(value)))
        };
        let decides = values
            .iter()
            .filter_map(|&value| if let Measured::Length(length) = value { Some(length) } else { None })
            .min_by_key(|length| length.haste(self.play));
        match decides.filter(|&value| matches!(measure, Measure::Ks(_)) && is_cut && value != Length::ENDLESS)
        {
            Some(Length(value)) if !is_named(Length(value)) => {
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
