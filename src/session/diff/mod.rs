//! `kalmar diff`: the games of two files, side by side in one solver.

mod cases;
mod entry;

use indexmap::IndexSet;

use self::entry::{Change, Entry};
use super::{Session, Tally};
use crate::diagnostic::{Cause, Diagnostic, Fault, Result, Sources};
use crate::io::{Format, Output};
use crate::ir::{Action, Game, Meaning, Signature};
use crate::limits::with_stack;
use crate::lower::{About, Scope};
use crate::report::{self, diff::Diff};
use crate::value::{Sort, Value};

/// Several faults, as lowering gives them.
type Faulty<T> = Result<T, Vec<Fault>>;

struct Comparison<'a> {
    session: &'a mut Session,
    files: [&'a str; 2],
    scopes: [Scope; 2],
    clauses: Option<&'a str>,
    /// Whether the user has said which games to compare.
    is_chosen: bool,
    /// Whether the clauses have served for any game.
    has_used_clauses: bool,
    /// The families of which a member has been compared.
    covered: IndexSet<String>,
}

#[doc(hidden)]
impl Session {
    /// Shows how the games of two files differ, and says whether they do. A file is a name and a text.
    pub fn diff(
        &mut self,
        files: [(&str, &str); 2],
        games: &[String],
        clauses: Option<&str>,
    ) -> Result<bool, Diagnostic> {
        let empty = self.scope.clone();
        let result = with_stack(|| {
            let scopes = [self.definitions(&empty, files[0])?, self.definitions(&empty, files[1])?];
            let clauses = clauses.map(|text| text.trim().strip_prefix("for ").unwrap_or(text));
            let (files, is_chosen) = (files.map(|(name, _)| name), !games.is_empty());
            let covered = IndexSet::new();
            Comparison { session: self, files, scopes, clauses, is_chosen, has_used_clauses: false, covered }
                .run(games)
        });
        self.scope = empty;
        result.map_err(|faults| self.diagnostic(faults))
    }

    /// Runs only the `let`s of a file.
    fn definitions(&mut self, empty: &Scope, (name, text): (&str, &str)) -> Faulty<Scope> {
        self.scope = empty.clone();
        let entry = self.lower(name, text)?;
        for statement in
            entry.statements.iter().filter(|statement| matches!(statement.action, Action::Let { .. }))
        {
            self.execute(statement, &mut Tally::default()).map_err(|fault| vec![fault])?;
        }
        Ok(self.scope.clone())
    }
}

impl Comparison<'_> {
    /// A game that cannot be compared does not keep the others from it.
    fn run(mut self, chosen: &[String]) -> Faulty<bool> {
        let names = if self.is_chosen { chosen.to_vec() } else { self.games()? };
        let (mut differs, mut faults, mut shown) = (false, vec![], 0);
        for name in &names {
            let change = match self.compare(name) {
                Ok(Some(change)) => change,
                Ok(None) => continue,
                Err(new) if new.iter().all(|fault| fault.cause() == Cause::Error) => {
                    faults.extend(
                        new.into_iter()
                            .filter(|fault| faults.iter().all(|old: &Fault| old.message() != fault.message()))
                            .collect::<Vec<_>>(),
                    );
                    continue;
                }
                Err(new) => return Err(new),
            };
            let entry = Entry { name: name.clone(), files: self.files.map(str::to_owned), change };
            differs |= entry.differs();
            self.show(entry, shown > 0).map_err(|fault| vec![fault])?;
            shown += 1;
        }
        if faults.is_empty() && self.clauses.is_some() && !self.has_used_clauses && !differs {
            faults.push(
                Fault::new("the variables of --for are the parameters of no game of these files")
                    .hint("name them as the game's head does: `--for 'n in 0..999'` for `game g(n)`"),
            );
        }
        if faults.is_empty() { Ok(differs) } else { Err(faults) }
    }

    fn show(&mut self, entry: Entry, follows: bool) -> Result<()> {
        let solver = &mut self.session.solver;
        let report = solver.add_report(entry);
        let text = report::show(solver, report)?.unwrap_or_default();
        let gap = if follows && solver.io.format != Format::Json { "\n" } else { "" };
        solver.say(Output::Result(format!("{gap}{text}")))?;
        solver.tidy();
        Ok(())
    }

    /// The names of the games, rulesets and positions that either file defines; the families last.
    fn games(&self) -> Faulty<Vec<String>> {
        let program = &self.session.solver.program;
        let mut all: Vec<_> = self.scopes.iter().flat_map(|scope| scope.names(program)).collect();
        all.retain(|about| about.is_users && self.is_game(about));
        all.sort_by_key(|about| self.game(about).is_some_and(|game| game.rules.is_some()));
        let names: IndexSet<_> = all.iter().map(|about| about.name.to_string()).collect();
        if names.is_empty() {
            let fault = Fault::new(format!("neither {} nor {} defines a game", self.files[0], self.files[1]));
            return Err(vec![fault.hint("define one with `game`, or name what to compare: `kalmar diff OLD NEW 'f(n)' --for 'n in 0..99'`")]);
        }
        Ok(names.into_iter().collect())
    }

    fn is_game(&self, about: &About) -> bool {
        let sort = self.session.solver.constant(about.global).map(Value::sort);
        self.game(about).is_some() || matches!(sort, Some(Sort::Ruleset | Sort::Position))
    }

    fn game(&self, about: &About) -> Option<&Game> {
        if let Meaning::Game(id) = about.meaning {
            Some(&self.session.solver.program.games[id.0])
        } else {
            None
        }
    }

    /// `None` for a family that has been compared through a member.
    fn compare(&mut self, name: &str) -> Faulty<Option<Change>> {
        let solver = &self.session.solver;
        let abouts = [0, 1].map(|side| {
            let about = self.scopes[side].lookup(name, &solver.program);
            about.filter(|about| self.is_chosen || about.is_users && self.is_game(about))
        });
        let (mut heads, mut is_changed) = (None, false);
        match &abouts {
            [Some(_), None] => return Ok(Some(Change::Removed)),
            [None, Some(_)] => return Ok(Some(Change::Added)),
            [Some(old), Some(new)] if let (Some(a), Some(b)) = (self.game(old), self.game(new)) => {
                let outline = |game: &Game, with_names| {
                    let outline = |signature| outline(signature, &solver.sources, with_names);
                    (game.rules.as_ref().map(outline), outline(&game.position))
                };
                is_changed = outline(a, false) != outline(b, false);
                heads = (outline(a, true) != outline(b, true)).then(|| [old.head.clone(), new.head.clone()]);
            }
            _ => {}
        }
        let diff = match self.solved(name) {
            Ok(diff) => Some(diff),
            Err(faults) if faults.iter().any(|fault| fault.cause() != Cause::Error) => return Err(faults),
            Err(_) if is_changed && !self.is_chosen => None,
            Err(_) if self.covered.contains(name) && !self.is_chosen && self.is_family(&abouts) => {
                return Ok(None);
            }
            Err(faults) => return Err(faults),
        };
        Ok(Some(Change::Kept { heads, is_changed, diff: diff.map(Box::new) }))
    }

    fn solved(&mut self, name: &str) -> Faulty<Diff> {
        let cases = self.cases(name)?;
        let solver = &mut self.session.solver;
        Diff::new(solver, cases)
            .and_then(|diff| diff.solve(solver).map(|()| diff))
            .map_err(|fault| vec![fault])
    }

    fn is_family(&self, abouts: &[Option<About>; 2]) -> bool {
        abouts.iter().flatten().all(|about| self.game(about).is_some_and(|game| game.rules.is_some()))
    }
}

/// What a caller depends on, whatever the spacing.
fn outline(signature: &Signature, sources: &Sources, with_names: bool) -> String {
    let parameters = signature.parameters.iter().map(|parameter| {
        let default =
            parameter.default.as_ref().map(|default| sources.one_line(default.span).replace(' ', ""));
        (with_names.then_some(&parameter.name), &parameter.kind, default)
    });
    format!("{:?} {:?}", parameters.collect::<Vec<_>>(), signature.semicolon)
}
