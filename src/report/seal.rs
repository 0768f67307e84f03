//! What the names in a value's source stand for, as one number.

use std::hash::{BuildHasher, RandomState};

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::answer::Seal;
use crate::diagnostic::Result;
use crate::eval::Evaluator;
use crate::ir::Meaning;
use crate::value::{Printed, Printer, Value};

pub struct Sealer {
    /// It tells this session from others, for what only it can compare: files and reports.
    session: u64,
    /// Many positions have the same games.
    known: FxHashMap<Vec<Meaning>, [u8; 32]>,
}

impl Default for Sealer {
    fn default() -> Self {
        Self { session: RandomState::new().hash_one(0), known: FxHashMap::default() }
    }
}

impl Sealer {
    /// Must be called when a statement may have run since the last seal.
    pub fn forget(&mut self) {
        self.known.clear();
    }

    /// A hash of the value and its rules. The value counts too, since `let kayles = octal("0.07")` changes no rule.
    pub fn seal(&mut self, ev: &mut Evaluator, value: Value) -> Result<Seal> {
        let hash = blake3::keyed_hash(&self.rules(ev, value)?, self.spelt(ev, value)?.as_bytes());
        Ok(Seal(u128::from_le_bytes(hash.as_bytes().as_chunks().0[0])))
    }

    /// A hash of the text of each game and function that the value reaches, and of all that these read.
    fn rules(&mut self, ev: &mut Evaluator, value: Value) -> Result<[u8; 32]> {
        let roots: Vec<_> = ev.heap.all_within([value]).filter_map(meaning).collect();
        if let Some(&hash) = self.known.get(&roots) {
            return Ok(hash);
        }
        let (mut hasher, mut reached) = (blake3::Hasher::new(), IndexSet::<_>::from_iter(roots.clone()));
        let mut add =
            |text: &str| _ = hasher.update(&(text.len() as u64).to_le_bytes()).update(text.as_bytes());
        let mut done = 0;
        while let Some(definition) =
            reached.get_index(done).and_then(|&own| ev.definitions.program.definition(own))
        {
            done += 1;
            add(ev.definitions.sources.snippet(definition.origin().span));
            for global in definition.reads() {
                ev.limits.tick(1)?;
                let sense = ev.definitions.sense(global);
                let mut parts = vec![];
                match (sense.meaning, sense.value) {
                    (Meaning::Game(_) | Meaning::Function(_), _) => parts.push(sense.meaning),
                    (Meaning::Builtin(builtin), _) if ev.definitions.program.reads_files(global) => add(
                        &format!("{} {} {}", builtin.name(), self.session, ev.definitions.edition(global)),
                    ),
                    (Meaning::Builtin(builtin), _) => add(builtin.name()),
                    (Meaning::Empty, _) => add("empty"),
                    (_, None) => add(""),
                    (_, Some(constant)) => {
                        add(&self.spelt(ev, constant)?);
                        for part in ev.heap.all_within([constant]) {
                            parts.extend(meaning(part));
                            if let Value::Report(number) = part {
                                add(&format!("{} {number}", self.session));
                            }
                        }
                    }
                }
                add(&format!(
                    "{:?}",
                    Vec::from_iter(parts.into_iter().map(|part| reached.insert_full(part).0))
                ));
            }
        }
        Ok(*self.known.entry(roots).or_insert(hasher.finalize().into()))
    }

    /// Its source as it would be if the user had taken no names. Forms that are cut short are told apart by their numbers.
    fn spelt(&self, ev: &mut Evaluator, value: Value) -> Result<String> {
        let taken = FxHashMap::default();
        let printer =
            Printer::new(&ev.heap, &ev.definitions.program, &taken, &[], &mut ev.limits, usize::MAX);
        let Printed { mut text, is_cut, .. } = printer.print(|out| out.value(value))?;
        if is_cut {
            let forms = ev.heap.all_within([value]).filter(|part| matches!(part, Value::Form(_)));
            text += &format!("{} {:?}", self.session, Vec::from_iter(forms));
        }
        Ok(text)
    }
}

fn meaning(value: Value) -> Option<Meaning> {
    match value {
        Value::Family(game) => Some(Meaning::Game(game)),
        Value::Function(function) => Some(Meaning::Function(function)),
        _ => None,
    }
}
