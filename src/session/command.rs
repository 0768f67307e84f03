//! What the command line needs of a session. None of it is a promise.

use super::{Session, Tally};
use crate::diagnostic::{Diagnostic, Fault, Sources, nearest, printable};
use crate::syntax::{self, tree::StatementKind};

#[doc(hidden)]
impl Session {
    /// Makes the entries from now on share one timeout, or gives each its own again.
    pub fn set_one_run(&mut self, is_one_run: bool) {
        self.is_one_run = is_one_run;
        self.solver.limits.start();
    }

    /// The method of each `move` line, for the rulesets that have been asked about.
    pub fn plan(&mut self) -> String {
        printable(&self.solver.plan())
    }

    /// Shows the same for the rulesets in an expression, without solving it.
    pub fn show_plan(&mut self, expression: &str) -> Result<(), Diagnostic> {
        self.enter("input", expression, &mut Tally { is_plan: true, ..Tally::default() })
    }

    /// Refuses a setting that no top-level `let` of these texts would take, before any of them runs.
    pub fn check_settings(&self, texts: &[&str]) -> Result<(), Diagnostic> {
        let mut unused = self.scope.unused_settings();
        let (mut sources, mut lets) = (Sources::default(), vec![]);
        for text in texts {
            if unused.is_empty() {
                break;
            }
            // A text that cannot be read may hold the `let`, and says what is wrong when it is run.
            let Ok(source) = sources.add("", text) else { return Ok(()) };
            let tree = syntax::parse(sources.text(source), source);
            if !tree.faults.is_empty() {
                return Ok(());
            }
            for statement in &tree.statements {
                if let StatementKind::Let(pattern, _) = &statement.kind {
                    lets.extend(pattern.names().into_iter().map(|name| name.text.clone()));
                }
            }
            unused.retain(|name| !lets.iter().any(|known| **known == **name));
        }
        let refuse = |name: &String| {
            let fault =
                Fault::new(format!("`--set {name}` replaces nothing: there is no top-level `let {name}`"));
            fault.hint(match nearest(name, lets.iter().map(|name| &**name)) {
                Some(near) => format!("did you mean `--set {near}=...`?"),
                None => format!(
                    "write `let {name} = ...` in the program itself, with the value to use by default"
                ),
            })
        };
        if unused.is_empty() { Ok(()) } else { Err(self.diagnostic(unused.iter().map(refuse))) }
    }
}
