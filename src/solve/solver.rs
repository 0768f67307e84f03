//! All that is known of the values of positions.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Engine;
use super::cache::Cache;
use super::cycles::{Inquiries, SmithTable};
use super::dense::Dense;
use super::encoded::{Encoded, GenusId, NodeTable};
use super::measure::{Measure, PerMeasure};
use super::parts::Couples;
use super::placement::Placements;
use super::proof::{Proofs, Races};
use super::quotient::Quotients;
use super::same::Sameness;
use super::shape::Planner;
use super::trail::Trail;
use super::typed::TypedRules;
use crate::cache::Outbox;
use crate::eval::Evaluator;
use crate::ir::Program;
use crate::limits::Limits;
use crate::theory::forms::{Form, Forms};
use crate::theory::partizan::Short;
use crate::theory::values::Genus;
use crate::value::{Heap, Node, RulesetId, Value};

#[derive(Default)]
pub struct Solver {
    pub engine: Engine,
    /// How many threads may work at once; 0 counts as 1.
    pub threads: usize,
    pub cache: Cache,
    pub(super) tables: PerMeasure<NodeTable>,
    /// Whether each position has no move.
    pub(super) ended: NodeTable,
    pub(super) genera: IndexSet<Genus>,
    pub(super) forms: FormStore,
    /// The cycles that were met, unless the heap may have freed their positions.
    pub(super) cycles: Vec<Option<Trail>>,
    pub(super) smith: SmithTable,
    pub(super) inquiries: Inquiries,
    /// The positions whose rules are running.
    pub(super) expanding: FxHashSet<Node>,
    /// How many searches are running, one inside another.
    pub(super) searches: u32,
    pub(super) solved: u64,
    /// Room for the options of one canonical form.
    pub(super) options: Vec<Short>,
    /// The rulesets without a line for one player whose positions have yet turned out to have no Grundy value.
    pub(super) mixed: FxHashSet<RulesetId>,
    /// The work that has gone into seeking the cycles of each ruleset in partizan games.
    pub(super) cycle_work: FxHashMap<RulesetId, u64>,
    /// Whether rules are being read for a faster method.
    pub(super) is_attempting: bool,
    /// Whether a look-up must start no search, since that might never end.
    pub(super) is_glancing: bool,

    pub(super) planner: Planner,
    pub(super) dense: Dense,
    pub(super) placements: Placements,
    pub(super) typed: TypedRules,
    pub(super) couples: Couples,
    pub(super) same: Sameness,
    pub(super) proofs: Proofs,
    pub(super) races: Races,
    pub(super) quotients: Quotients,
}

/// The misère forms, and those that have been made into bare trees, or into positions of `nim` and `tree`.
#[derive(Default)]
pub(super) struct FormStore {
    pub forms: Forms,
    pub trees: FxHashMap<Form, Node>,
    pub positions: FxHashMap<Form, Value>,
}

impl Solver {
    pub fn new(engine: Engine, threads: usize, outbox: Option<Arc<Outbox>>) -> Self {
        Self {
            engine,
            threads,
            cache: Cache::new(outbox.filter(|_| engine == Engine::Auto)),
            dense: Dense::new(threads),
            ..Self::default()
        }
    }

    /// Writes all that the cache still lacks.
    pub fn flush_cache(&mut self, limits: &Limits) {
        let Some(outbox) = &self.cache.outbox else { return };
        self.dense.hand_over(limits);
        self.placements.hand_over();
        self.typed.hand_over();
        outbox.flush();
    }

    /// What a statement has earned towards tables ends with it.
    pub fn next_statement(&mut self) {
        self.dense.next_statement();
        self.races.next_statement();
        self.inquiries.next_statement();
    }

    /// Frees the tables of games replaced since `before`. No value is wrong, since a game's number keeps its rules.
    pub fn forget_replaced(&mut self, ev: &Evaluator, before: &Program) {
        let is_kept =
            |ruleset| ev.is_present(ruleset, &ev.definitions.program) || !ev.is_present(ruleset, before);
        self.dense.retain(is_kept);
        self.placements.retain(is_kept);
        self.typed.retain(is_kept);
    }

    /// Drops what refers to the nodes and rulesets that the heap has just freed.
    pub fn shed(&mut self, heap: &Heap) {
        self.tables.0.iter_mut().chain([&mut self.ended]).for_each(|table| table.truncate(heap.node_count()));
        // Their values are nodes, or lead to some.
        self.forms = FormStore::default();
        self.tables[Measure::Form].truncate(0);
        self.tables[Measure::MisereForm].truncate(0);
        self.tables[Measure::Canonical].truncate(0);
        (self.mixed, self.cycle_work) = Default::default();
        self.cycles.fill_with(|| None);
        self.smith.truncate(heap.node_count());
        (self.couples, self.inquiries, self.quotients) = Default::default();
        self.same.shed(heap);
        self.cache.shed();
        (self.planner, self.placements, self.typed, self.proofs, self.races) = Default::default();
        self.dense = Dense::new(self.threads);
    }

    /// After a statement in which a `same` line failed, drops all that may rest on it.
    pub fn forget_misled(&mut self, ev: &mut Evaluator) {
        if self.same.has_misled {
            self.forget_values();
            self.shed(&ev.heap);
            ev.forget_results();
            self.same.is_relied_on = false;
        }
    }

    /// Empties the tables of the search.
    pub(super) fn forget_values(&mut self) {
        (self.tables, self.smith, self.ended, self.couples.excluded) = Default::default();
    }

    pub(super) fn keep_genus(&mut self, genus: Genus) -> Encoded {
        GenusId(self.genera.insert_full(genus).0).into()
    }

    pub(super) fn genus(&self, value: Encoded) -> &Genus {
        &self.genera[GenusId::from(value).0]
    }
}
