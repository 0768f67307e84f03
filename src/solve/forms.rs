//! Misère forms as values of the search, as bare trees, and as positions that a user can write.

use rustc_hash::FxHashMap;

use super::measure::Measure;
use super::solver::FormStore;
use super::{Engine, Solving};
use crate::diagnostic::Result;
use crate::theory::Play;
use crate::theory::conway::notation;
use crate::theory::exact::Whole;
use crate::theory::forms::Form;
use crate::theory::values::Tameness;
use crate::value::{Node, Ruleset, RulesetId, Site, Value};

const NIM: &str = "nim";
const TREE: &str = "tree";
/// From this size on, a theorem is sought before the forms of all smaller heaps.
const LARGE_HEAP: i64 = 100;

impl Solving<'_> {
    /// The value, or in misère play the simplest position, that can stand for this one in any sum.
    pub(super) fn canonical(&mut self, position: Value, play: Play) -> Result<Value> {
        if play == Play::Normal {
            return self.short(position).and_then(|value| self.heap.short_value(value));
        }
        let (nim, tree) = (self.library_ruleset(NIM)?, self.library_ruleset(TREE)?);
        if self.solver.engine == Engine::Auto
            && let Some(size) = self.nim_size(position, LARGE_HEAP)?
        {
            return self.heap.whole(&size).and_then(|size| self.heap.atom(nim, &[size]));
        }
        let form = self.value(position, Measure::MisereForm)?.into();
        self.write_form(form, nim, tree)
    }

    fn write_form(&mut self, form: Form, nim: RulesetId, tree: RulesetId) -> Result<Value> {
        let (FormStore { forms, positions, .. }, heap) = (&mut self.solver.forms, &mut self.evaluator.heap);
        let mut new =
            forms.followers(form, |own| positions.contains_key(&own), &mut self.evaluator.limits)?;
        new.sort_by_key(|&own| forms.birthday(own));
        // To compare two trees takes long. So all are ranked together, before each day that has enough options to pay.
        let (mut written, mut ranks) = (vec![], FxHashMap::default());
        for day in new.chunk_by(|&a, &b| forms.birthday(a) == forms.birthday(b)) {
            if 4 * day.iter().map(|&own| forms.options(own).len()).sum::<usize>() > written.len() {
                written.sort_by(|a: &(Value, Form), b| heap.order(a.0, b.0));
                ranks.extend(written.iter().enumerate().map(|(rank, own)| (own.1, rank)));
            }
            for &own in day {
                let mark = heap.mark();
                let position = match forms.heap(own) {
                    Some(size) => heap.atom(nim, &[Value::Int(size as i64)])?,
                    None => {
                        let ranked = |option| (ranks.get(option).copied(), positions[option]);
                        let mut options: Vec<_> = forms.options(own).iter().map(ranked).collect();
                        options.sort_unstable_by(|a, b| match a.0.zip(b.0) {
                            Some((a, b)) => a.cmp(&b),
                            None => heap.order(a.1, b.1),
                        });
                        let options = heap.ascending_set(&Vec::from_iter(options.iter().map(|own| own.1)))?;
                        heap.atom(tree, &[options])?
                    }
                };
                heap.release(mark);
                heap.poll()?;
                positions.insert(own, position);
                written.push((position, own));
            }
        }
        Ok(positions[&form])
    }

    /// The form as a game tree that the search can play in.
    pub(super) fn bare_tree(&mut self, form: Form) -> Result<Node> {
        if let Some(&tree) = self.solver.forms.trees.get(&form) {
            return Ok(tree);
        }
        let (FormStore { forms, trees, .. }, heap) = (&mut self.solver.forms, &mut self.evaluator.heap);
        for own in forms.followers(form, |own| trees.contains_key(&own), &mut self.evaluator.limits)? {
            let mut options: Vec<_> = forms.options(own).iter().map(|option| trees[option]).collect();
            options.sort_unstable();
            let tree = heap.tree(options)?;
            self.solver.tables[Measure::MisereForm].insert(tree, own);
            trees.insert(own, tree);
        }
        Ok(trees[&form])
    }

    /// The form of `total` and so many copies of `piece`.
    pub(super) fn add_copies(&mut self, mut total: Form, mut piece: Form, mut count: Whole) -> Result<Form> {
        let (forms, limits) = (&mut self.solver.forms.forms, &mut self.evaluator.limits);
        while piece != Form::ZERO {
            if &count % 2u8 == 1 {
                total = forms.sum(total, piece, limits)?;
            }
            count >>= 1;
            piece = if count.is_zero() { Form::ZERO } else { forms.sum(piece, piece, limits)? };
        }
        Ok(total)
    }

    pub(super) fn is_tame(&mut self, position: Value) -> Result<bool> {
        // Simplifying can only take wild positions away.
        let is_tame = |value| Tameness::from(value) != Tameness::Wild;
        if self.giant_grundy(position, Play::Misere)?.is_some()
            || self.finite_encoded(position, Measure::Tameness)?.is_ok_and(is_tame)
        {
            return Ok(true);
        }
        let form = self.value(position, Measure::MisereForm)?.into();
        let tree = self.bare_tree(form)?;
        self.value(Value::Atom(tree), Measure::Tameness).map(is_tame)
    }

    /// Whether it is a position of the built-in `tree`.
    pub fn is_tree(&self, position: Value) -> bool {
        let Value::Atom(node) = position else { return false };
        let Site::Rules(ruleset, _) = self.heap.site(node) else { return false };
        let Ruleset { game, mark, .. } = self.heap.ruleset(ruleset);
        mark.is_none() && game.is_built_in(TREE)
    }

    /// Conway's notation for its misère form, or if that is long, the size of the form. `None` with a cycle.
    pub fn form_in_short(&mut self, position: Value) -> Result<Option<String>> {
        let Ok(form) = self.finite_encoded(position, Measure::MisereForm)? else { return Ok(None) };
        let (forms, limits) = (&mut self.solver.forms.forms, &mut self.evaluator.limits);
        notation(forms, form.into(), limits).map(Some)
    }
}
