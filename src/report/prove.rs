//! `prove`: the good positions of a ruleset, as an automaton that is proved to be right.

use super::desk::{Report, Reporting};
use super::detail::{Detail, Members};
use crate::answer::{FileFormat::*, Profile};
use crate::diagnostic::{Fault, Result, counted, printable};
use crate::ir::ReportKind;
use crate::render::automaton::{Machine, numeration};
use crate::render::document::{Artwork, Block, label};
use crate::solve::{Solved, Solving, Track, Unsolved, Verdict};
use crate::theory::Play;
use crate::value::{RulesetId, Value};

struct Proved {
    ruleset: Value,
    play: Play,
    verdict: Verdict,
}

pub fn prove(solving: &mut Solving, given: Value, play: Play) -> Result<impl Report + use<>> {
    let id = ruleset(solving, given)?;
    Ok(Proved { ruleset: given, play, verdict: solving.prove_ruleset(id, play)? })
}

fn ruleset(solving: &Solving, given: Value) -> Result<RulesetId> {
    let hint = match given {
        Value::Ruleset(id) if solving.heap.ruleset(id).game.is_partizan() => {
            let fault = Fault::new(format!(
                "`prove` is for impartial games, and {} is partizan",
                solving.brief(given)
            ));
            return Err(
                fault.hint("look for a pattern in its `outcome` or `value` with `table`, `plot` or `period`")
            );
        }
        Value::Ruleset(id) => return Ok(id),
        Value::Family(id) => {
            let game = &solving.definitions.program.games[id.0];
            let rules = game.rules.as_ref().map(|rules| rules.usage(&solving.brief(given)));
            format!("give its rules: `prove({})`", rules.unwrap_or_default().trim_matches('`'))
        }
        _ if let Some((id, _)) = solving.heap.parts(given) => {
            format!("a proof is for all positions: write `prove({})`", solving.brief(Value::Ruleset(id)))
        }
        Value::True | Value::False => "to prove a claim, write `check CLAIM for n in 0..inf`".to_owned(),
        Value::Function(_) => {
            "if it gives a ruleset, call it; for a claim, write `check CLAIM for n in 0..inf`".to_owned()
        }
        _ => "give one game without its position, as in `prove(wythoff)`".to_owned(),
    };
    Err(solving.mismatch("`prove`", "a ruleset", given).hint(hint))
}

impl Report for Proved {
    fn profile(&self) -> Profile {
        Profile { kind: "prove", fields: ReportKind::Prove.fields(), formats: &[Svg, Dot, Tikz, Walnut] }
    }

    fn field(&self, name: &str, solving: &mut Solving) -> Result<Option<Value>> {
        Ok(match (name, self.solved()) {
            ("proved", solved) => Some(solved.is_some().into()),
            ("grundy", solved) => Some(solved.is_some_and(|own| own.grundy.is_ok()).into()),
            (_, None) => None,
            ("states", Some(solved)) => Some(Value::Int(self.machine(solving, solved).states() as i64)),
            (_, Some(solved)) => Some(solving.heap.text(&solved.automaton.numeration().to_string())?),
        })
    }

    fn details(&self, solving: &mut Solving) -> Result<Members> {
        let held = self.verdict.held.iter();
        let held =
            held.map(|(name, value)| Detail::record([("name", (**name).into()), ("value", (*value).into())]));
        let unsolved = self.verdict.result.as_ref().err();
        Ok(vec![
            ("ruleset", self.ruleset.into()),
            ("misere", (self.play == Play::Misere).into()),
            ("held", held.collect()),
            ("reason", unsolved.map(|own| &own.reason[..]).into()),
            ("termination", self.solved().map(|own| &own.ending[..]).into()),
            ("automaton", self.solved().map(|own| self.automaton(solving, own)).transpose()?.into()),
        ])
    }

    fn body(&self, solving: &mut Reporting) -> Result<Vec<Block>> {
        let line = |name, text: &str| Block::prose(label(name), text);
        let mut blocks = vec![Block::heading(&self.title(solving))];
        match &self.verdict.result {
            Ok(solved) => {
                let machine = self.machine(solving, solved);
                let (states, grundy) = (counted(machine.states(), "state"), solved.grundy.as_ref());
                blocks.extend([
                    line("proved", &format!("for all positions, by an automaton of {states}")),
                    line("numeration", &numeration(solved.automaton.numeration())),
                    line("termination", &solved.ending),
                    line(
                        "Grundy",
                        &grundy.map_or_else(|why| format!("not proved: {why}"), |()| "proved too".to_owned()),
                    ),
                    Block::Gap,
                    Block::picture(Artwork::Automaton(machine)),
                ]);
            }
            Err(Unsolved { reason, span, reach }) => {
                blocks.push(line("not proved", reason));
                let sources = &solving.definitions.sources;
                blocks.extend(span.filter(|own| !own.in_prelude()).map(|span| {
                    line("at", &format!("{}:{}", printable(sources.name(span.source)), sources.line(span)))
                }));
                blocks.extend(reach.as_ref().map(|reach| {
                    let sizes = "the sizes of the numbers add up to less than";
                    line(
                        "note",
                        &format!("the best automaton is known to be right only where {sizes} {reach}"),
                    )
                }));
            }
        }
        Ok(blocks)
    }

    fn appendix(&self, solving: &mut Reporting) -> Result<Option<Block>> {
        let Some(solved) = self.solved() else { return Ok(None) };
        let machine = self.machine(solving, solved);
        afford(solving, &machine, 4)?;
        Ok(Some(Block::picture(Artwork::Automaton(machine))))
    }
}

impl Proved {
    fn solved(&self) -> Option<&Solved> {
        self.verdict.result.as_ref().ok()
    }

    fn title(&self, solving: &Solving) -> String {
        let held =
            self.verdict.held.iter().map(|(name, value)| format!("{name} = {}", solving.brief(*value)));
        let held = held.collect::<Vec<_>>().join(", ");
        format!(
            "Good positions of {}{}{}{held}",
            solving.brief(self.ruleset),
            if self.play == Play::Misere { " in misère play" } else { "" },
            if held.is_empty() { "" } else { ", with " },
        )
    }

    fn machine(&self, solving: &Solving, Solved { automaton, tracks, .. }: &Solved) -> Machine {
        let code = |Track { name, values }: &Track| {
            let each =
                values.iter().enumerate().map(|(code, &own)| format!("{code} for {}", solving.brief(own)));
            (!values.is_empty()).then(|| format!("`{name}` is {}.", each.collect::<Vec<_>>().join(", ")))
        };
        Machine {
            title: self.title(solving),
            tracks: tracks.iter().map(|own| own.name.clone()).collect(),
            notes: tracks.iter().filter_map(code).collect(),
            automaton: automaton.clone(),
        }
    }

    fn automaton(&self, solving: &mut Solving, solved: &Solved) -> Result<Detail> {
        let machine = &self.machine(solving, solved);
        afford(solving, machine, 2 * size_of::<Detail>())?;
        let track = |Track { name, values }: &Track| {
            let values = (!values.is_empty()).then(|| Detail::from_iter(values.iter().copied()));
            Detail::record([("name", name[..].into()), ("values", values.into())])
        };
        let transitions = |from: usize| {
            machine.transitions(from).map(move |(digits, to)| {
                Detail::List(vec![from.into(), digits.into_iter().map(usize::from).collect(), to.into()])
            })
        };
        Ok(Detail::record([
            ("tracks", solved.tracks.iter().map(track).collect()),
            ("accepting", (0..machine.states()).filter(|&state| machine.accepts(state)).collect()),
            ("transitions", (0..machine.states()).flat_map(transitions).collect()),
        ]))
    }
}

/// Pays for writing every transition out, with so many bytes for each of its numbers.
fn afford(solving: &mut Solving, machine: &Machine, size: usize) -> Result<()> {
    let numbers = (machine.states() * machine.letters() * (machine.tracks.len() + 2)) as u64;
    solving.limits.reserve(numbers, size, "the transitions of an automaton")?;
    solving.limits.tick(numbers)
}
