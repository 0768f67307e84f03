//! Couples over keys. A position gets a number when they first meet it.

use super::kept::Finding;
use super::machine::runs;
use super::search::{Search, note, run_at};
use super::store::{Fail, Run};
use super::table::Entry;
use crate::diagnostic::Result;
use crate::eval::Movers;
use crate::solve::couples::{Known, Listing, Part, Parts};
use crate::solve::encoded::Encoded;
use crate::solve::measure::Measure;
use crate::solve::parts::GRUNDY;
use crate::theory::Compound;
use crate::theory::values::{Nimber, Outcome};

/// Takes a part by its value, or else by its number.
type Visit<'a> = &'a mut dyn FnMut(Result<u64, Part>);

impl Search<'_> {
    /// The Grundy value or the outcome in normal play, unless couples give up.
    #[cold]
    pub fn by_couples(&mut self, key: &[u64], measure: Measure) -> Run<Option<Encoded>> {
        let (mut parts, mut heap) = (vec![], 0);
        self.each_part(key, &mut |part| match part {
            Ok(value) => heap ^= value,
            Err(part) => parts.push(part),
        })?;
        let mut choice = std::mem::take(&mut self.findings.choice);
        let value = match measure {
            GRUNDY => (parts.iter())
                .try_fold(Some(heap), |sum, &part| match sum {
                    Some(sum) => Ok(choice.value(self, part)?.map(|value| sum ^ value)),
                    None => Ok(None),
                })
                .map(|sum| sum.map(|sum| Nimber(sum).into())),
            _ => choice
                .is_zero(self, &parts, heap)
                .map(|is_zero| is_zero.map(|is_zero| Outcome::good_if(is_zero).into())),
        };
        self.findings.choice = choice;
        self.machine.obey(value)
    }

    fn each_part(&mut self, key: &[u64], visit: Visit) -> Run<()> {
        match self.findings.tables[GRUNDY].get(key) {
            Some(Entry::Value(value)) => visit(Ok(Nimber::from(value).0)),
            Some(Entry::Part(part)) => visit(Err(part)),
            Some(Entry::Open | Entry::Failed) => return Err(Fail),
            _ if self.machine.is_foreign(key) => visit(Ok(Nimber::from(self.take_foreign(key, GRUNDY)?).0)),
            None if self.machine.same_lines(key) > 0 => {
                return self.with_same(key, GRUNDY, |search, option| search.each_part_of(option, visit));
            }
            None | Some(Entry::Unknown) => {
                let part = self.findings.add_part(key, 0, &mut self.machine.solving.limits);
                visit(Err(self.machine.obey(part)?.ok_or(Fail)?));
            }
        }
        Ok(())
    }

    fn each_part_of(&mut self, option: &[u64], visit: Visit) -> Run<()> {
        if self.compound.is_some_and(|kind| kind != Compound::Disjunctive) {
            return Err(Fail);
        }
        runs(option).try_for_each(|key| self.each_part(key, visit))
    }

    fn list_parts(&mut self, part: Part, listing: &mut Listing) -> Run<()> {
        let key = run_at(&self.findings.part_keys, self.findings.parts[part as usize].key);
        self.machine.list(key, Movers::Impartial, usize::MAX)?;
        let options = std::mem::take(&mut self.machine.options);
        self.machine.tick(2 * options.len() as u64)?;
        self.findings.tables[GRUNDY].warm(&options);
        for option in runs(&options) {
            if !self.is_position(option, GRUNDY)? {
                continue;
            }
            self.each_part_of(option, &mut |part| match part {
                Ok(value) => listing.add_value(value),
                Err(part) => listing.add(part),
            })?;
            if !listing.end_option() {
                break;
            }
        }
        self.machine.options = options;
        Ok(())
    }
}

impl Parts for Search<'_> {
    fn list(&mut self, part: Part, listing: &mut Listing) -> Result<bool> {
        let solving = &mut self.machine.solving;
        solving.solver.solved += 1;
        solving.evaluator.limits.advance("positions", solving.solver.solved, None);
        let listed = self.list_parts(part, listing);
        self.machine.fault.take().map_or(Ok(listed.is_ok()), Err)
    }

    fn size(&mut self, part: Part) -> u64 {
        let (record, keys) = (&mut self.findings.parts[part as usize], &self.findings.part_keys);
        *record.size.get_or_insert_with(|| self.machine.size(run_at(keys, record.key)))
    }

    fn known(&mut self, part: Part) -> Known {
        let record = &self.findings.parts[part as usize];
        match self.findings.tables[GRUNDY].get(run_at(&self.findings.part_keys, record.key)) {
            Some(Entry::Value(value)) => Known::Value(Nimber::from(value).0),
            _ => Known::Not(record.excluded),
        }
    }

    fn learn(&mut self, part: Part, known: Known) {
        let record = &mut self.findings.parts[part as usize];
        let key = run_at(&self.findings.part_keys, record.key);
        let finding = match known {
            Known::Not(excluded) => {
                record.excluded = excluded;
                Finding::Excluded(excluded)
            }
            Known::Value(value) => {
                self.findings.tables[GRUNDY].set(key, Entry::Value(Nimber(value).into()));
                self.findings.solved += 1;
                Finding::Value(GRUNDY, Nimber(value).into())
            }
        };
        note(&mut self.findings.journal, &self.machine, key, finding);
    }
}
