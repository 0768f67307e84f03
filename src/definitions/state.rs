//! The definitions as they stand at one moment.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::diagnostic::{Fault, Sources};
use crate::ir::{
    Clause, Entry, Expr, ExprKind, FunctionId, Global, GlobalId, Meaning, Name, Program, Statement,
};
use crate::limits::Limits;
use crate::lower::{Loader, Scope};
use crate::value::Value;

pub struct Definitions {
    pub sources: Sources,
    pub scope: Scope,
    pub program: Program,
    /// The names of the user's own, which printing must not use for anything else.
    pub taken: FxHashMap<Name, GlobalId>,
    pub(super) constants: FxHashMap<GlobalId, Value>,
    /// For each constant, how many its `let` has set, unless that read `_` or was overruled; and what it read.
    pub lets: FxHashMap<GlobalId, (Option<usize>, Readings)>,
    /// The names that hold only in the entry at hand.
    pub lent: Vec<(Name, GlobalId)>,
    /// Globals that were lent, and that nothing reads any more.
    pub spare: Vec<GlobalId>,
}

/// What a global stands for at some moment.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Sense {
    /// Never an alias.
    pub meaning: Meaning,
    /// That of a constant whose `let` has run. For `read`, the edition of the files, after the first.
    pub value: Option<Value>,
}

impl Sense {
    pub fn is_unset(self) -> bool {
        self.meaning == Meaning::Constant && self.value.is_none()
    }
}

/// The globals that a statement read, with what they stood for.
pub type Readings = Arc<[(GlobalId, Sense)]>;

impl Definitions {
    /// The built-ins and the prelude, whose `let`s are still to run.
    pub fn with_prelude(prelude: &str) -> Result<(Self, Entry), Vec<Fault>> {
        let (sources, mut program) = (Sources::with_prelude(prelude), Program::default());
        let (scope, entry) = Scope::with_prelude(&mut program, &sources)?;
        let (taken, constants, lets, lent, spare) = Default::default();
        Ok((Self { sources, scope, program, taken, constants, lets, lent, spare }, entry))
    }

    /// Checks an entry and adds its definitions. After a fault, they must be [undone](Self::undo).
    pub fn lower(
        &mut self,
        name: &str,
        text: &str,
        limits: &mut Limits,
        loader: Loader,
    ) -> Result<Entry, Vec<Fault>> {
        let source = self.sources.add(name, text).map_err(|fault| vec![fault])?;
        let entry = self.scope.lending(&self.lent, |scope| {
            scope.lower(source, &mut self.program, &mut self.sources, limits, loader)
        })?;
        self.note_names();
        Ok(entry)
    }

    /// Adds functions that see none of the user's names, and that no name leads to. Returns the one called `main`.
    pub fn lower_apart(&mut self, text: &str, main: &str, limits: &mut Limits) -> Option<GlobalId> {
        let (source, mut scope) = (self.sources.add(&format!("<{main}>"), text).ok()?, self.scope.apart());
        let mut program = self.program.clone();
        let no_files = |_: &str, _: &str| Err(Fault::new("it may use no files"));
        scope.lower(source, &mut program, &mut self.sources, limits, &no_files).ok()?;
        let global = scope.lookup(main, &program)?.global;
        // They stay, since a number is never given out twice, but as if replaced, so that no entry succeeds them.
        let home =
            program.add_global(Global { name: main.into(), meaning: Meaning::Constant, is_gone: true });
        for id in self.program.functions.len()..program.functions.len() {
            program.supersede(Meaning::Function(FunctionId(id)), home);
        }
        self.program = program;
        Some(global)
    }

    /// A copy without the sources, which only ever grow.
    pub fn snapshot(&self) -> Self {
        let (scope, program) = (self.scope.clone(), self.program.clone());
        Self {
            sources: Sources::default(),
            scope,
            program,
            taken: self.taken.clone(),
            constants: self.constants.clone(),
            lets: self.lets.clone(),
            lent: self.lent.clone(),
            spare: self.spare.clone(),
        }
    }

    /// Goes back to a snapshot. The sources stay, since diagnostics point into them.
    pub fn undo(&mut self, before: Self) {
        *self = Self { sources: std::mem::take(&mut self.sources), ..before };
    }

    /// Takes away what the entries of these names defined, and says whether there was anything.
    pub fn retract(&mut self, entries: &[String]) -> bool {
        let is_gone = |source| entries.iter().any(|name| name == self.sources.name(source));
        let gone = self.scope.retract(is_gone, &mut self.program);
        gone.iter().for_each(|global| _ = self.constants.remove(global));
        !gone.is_empty()
    }

    pub fn note_names(&mut self) {
        let names = self.scope.names(&self.program).into_iter();
        self.taken = names.filter(|about| about.is_users).map(|about| (about.name, about.global)).collect();
    }

    pub fn constant(&self, global: GlobalId) -> Option<Value> {
        self.constants.get(&global).copied()
    }

    /// Whether it is a `for` over a range that ends in `inf`, written out or as the name of a `let`.
    pub fn is_endless(&self, clause: &Clause) -> bool {
        let Clause::For(_, Expr { kind: ExprKind::Range { to, .. }, .. }) = clause else { return false };
        match to.kind {
            ExprKind::Global(global) => self.constant(self.program.resolve(global).0) == Some(Value::Inf),
            _ => matches!(to.kind, ExprKind::Inf),
        }
    }

    pub fn set_constant(&mut self, global: GlobalId, kept: Value) {
        self.constants.insert(global, kept);
    }

    /// Lets later entries have these lent globals, so that a loop of entries adds none.
    pub fn release(&mut self, globals: Vec<GlobalId>) {
        globals.iter().for_each(|global| _ = self.constants.remove(global));
        self.spare.extend(globals);
    }

    pub fn sense(&self, global: GlobalId) -> Sense {
        let (global, meaning) = self.program.resolve(global);
        let has_value = meaning == Meaning::Constant || self.program.reads_files(global);
        Sense { meaning, value: self.constant(global).filter(|_| has_value) }
    }

    /// The edition of the files that are read through this global.
    pub fn edition(&self, read: GlobalId) -> i64 {
        self.sense(read).value.and_then(Value::int).unwrap_or(0)
    }

    /// The globals that stand for something else than they did, with what that was.
    pub(super) fn changes(&self, before: &Self) -> Vec<(GlobalId, Sense)> {
        let senses =
            (0..before.program.globals.len()).map(GlobalId).map(|global| (global, before.sense(global)));
        senses.filter(|&(global, sense)| self.sense(global) != sense).collect()
    }

    pub fn readings(&mut self, statement: &Statement) -> Readings {
        let last = self.scope.last_result(&mut self.program);
        let read: IndexSet<_> = statement.reads().into_iter().filter(|&global| global != last).collect();
        read.into_iter()
            .map(|global| (global, self.sense(global)))
            .filter(|(_, sense)| !sense.is_unset())
            .collect()
    }

    /// Notes what a statement has read, if it is a `let` that has run.
    pub fn note_let(&mut self, statement: &Statement, readings: &Readings) {
        let last = self.scope.last_result(&mut self.program);
        let is_set = |global: GlobalId| {
            self.scope.settings().any(|own| *own.0 == *self.program.globals[global.0].name)
        };
        let is_repeatable = !statement.reads().contains(&last) && !statement.exports().any(is_set);
        let count = is_repeatable.then(|| statement.exports().count());
        self.lets.extend(statement.exports().map(|global| (global, (count, readings.clone()))));
    }

    /// The names among these that mean something else by now.
    pub fn changed_since(&self, readings: &Readings) -> Vec<Name> {
        let changed = readings.iter().filter(|&&(global, sense)| self.sense(global) != sense);
        changed.map(|(global, _)| self.program.globals[global.0].name.clone()).collect()
    }
}
