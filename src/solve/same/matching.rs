//! Whether two positions have the same options, up to the `same` lines and ended pieces.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::account::BUDGET;
use crate::diagnostic::Result;
use crate::eval::Movers;
use crate::limits::with_stack;
use crate::solve::Solving;
use crate::value::{Copies, Value};

/// One side of a line.
#[derive(Default)]
pub struct Side {
    /// Each option, with its normal form.
    pub options: Vec<(Value, Value)>,
    forms: FxHashSet<Value>,
    /// Whether it has no other options. A part is enough to show that the other side lacks one.
    pub is_whole: bool,
}

/// An option for which the other side has no match.
pub struct Unmatched {
    pub option: Value,
    /// Whether the lines join it to more positions than were looked at.
    pub is_open: bool,
}

impl Solving<'_> {
    pub(super) fn side(&mut self, position: Value, movers: Movers) -> Result<Side> {
        let mut side = Side::default();
        let listed = self.within(BUDGET / 4, |solving| {
            // A normal form may ask this while the position's rules are running.
            solving.has_ended(position)?;
            let add = |solving: &mut Solving, option| {
                let (option, form) = (solving.heap.keep(option)?, solving.normal_form(option)?);
                side.options.push((option, form));
                side.forms.insert(form);
                solving.limits.tick(8).map(|()| true)
            };
            with_stack(|| solving.each_option_of(position, movers, add)).map(Some)
        })?;
        Ok(Side { is_whole: listed.known().is_some(), ..side })
    }

    /// The first option of `own` that `other` lacks.
    pub(super) fn unmatched(&mut self, own: &Side, other: &Side) -> Result<Option<Unmatched>> {
        self.limits.tick(own.options.len() as u64)?;
        let mut matched = FxHashSet::default();
        for &(option, form) in
            own.options.iter().filter(|(_, form)| other.is_whole && !other.forms.contains(form))
        {
            if matched.insert(form) {
                match self.within(BUDGET, |solving| solving.is_joined(own, form, other).map(Some))?.known() {
                    Some(true) => {}
                    found => return Ok(Some(Unmatched { option, is_open: found.is_none() })),
                }
            }
        }
        Ok(None)
    }

    /// Follows all lines from the options of `own` with this form, and from those of `other`, until they meet.
    fn is_joined(&mut self, own: &Side, form: Value, other: &Side) -> Result<bool> {
        self.limits.tick((own.options.len() + 4 * other.options.len()) as u64)?;
        let alike = own.options.iter().filter(|option| option.1 == form).map(|option| option.0);
        let mut reached: [IndexSet<Value, FxBuildHasher>; 2] =
            [alike.collect(), other.options.iter().map(|option| option.0).collect()];
        let (mut forms, mut next) = ([FxHashSet::from_iter([form]), other.forms.clone()], 0);
        while !other.options.is_empty() && reached.iter().any(|positions| next < positions.len()) {
            for side in 0..2 {
                let Some(&position) = reached[side].get_index(next) else { continue };
                for joined in self.joined(position)? {
                    let form = self.normal_form(joined)?;
                    if forms[1 - side].contains(&form) {
                        return Ok(true);
                    }
                    reached[side].insert(joined);
                    forms[side].insert(form);
                }
            }
            next += 1;
        }
        Ok(false)
    }

    /// What one line makes of the position, or of one of its pieces.
    fn joined(&mut self, position: Value) -> Result<Vec<Value>> {
        let mut all = vec![];
        if let Value::Compound(compound) = position {
            let parts: Vec<_> = self.heap.copies(compound).collect();
            for (index, copies) in parts.iter().enumerate() {
                for piece in with_stack(|| self.joined(copies.piece))? {
                    self.limits.tick(8 * parts.len() as u64)?;
                    let mut parts = parts.clone();
                    parts[index].count -= 1;
                    parts.push(Copies::one(piece));
                    all.push(self.heap.compound_of(compound.kind(), &parts)?);
                }
            }
        } else {
            let node = self.heap.node(position)?;
            all.extend(self.targets(node)?.into_iter().map(|(_, target)| target));
        }
        all.into_iter().map(|position| self.live_part(position)).collect()
    }
}
