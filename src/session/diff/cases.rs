//! The positions at which a game of two files is compared.

use super::{Comparison, Faulty};
use crate::diagnostic::{Fault, Result};
use crate::ir::{Action, Clause, Expr, ExprKind, Kind, Name, Parameter, Pattern, Signature, Statement};
use crate::report::diff::{Cases, Row, clause, position_with, smallest, tests};
use crate::value::Value;

/// What one file makes of a game under the clauses.
struct Column {
    /// Those of `for`, and then those of `with`.
    variables: Vec<Name>,
    of_for: usize,
    /// Whether the game's expression reads any of them.
    is_varied: bool,
    /// The variables' values, and last the game's.
    rows: Vec<Vec<Value>>,
}

fn one(fault: Fault) -> Vec<Fault> {
    vec![fault]
}

impl Comparison<'_> {
    pub(super) fn cases(&mut self, game: &str) -> Faulty<Cases> {
        let surveyed = self.clauses.map(|clauses| self.surveyed(game, clauses)).transpose()?.flatten();
        self.has_used_clauses |= surveyed.is_some();
        let mut cases = match surveyed {
            Some(cases) => cases,
            None => self.unbounded(game)?,
        };
        for (name, file) in cases.names.iter_mut().zip(self.files) {
            *name = if name == game { file.to_owned() } else { format!("{file}: {name}") };
        }
        let heap = &self.session.solver.heap;
        let first = cases.rows.iter().find_map(|row| heap.parts(row.sides[0]?));
        self.covered.extend(first.map(|(ruleset, _)| heap.ruleset(ruleset).game.name.to_string()));
        Ok(cases)
    }

    fn unbounded(&mut self, game: &str) -> Faulty<Cases> {
        let mut sides = [Value::EMPTY; 2];
        for (side, value) in sides.iter_mut().enumerate() {
            let (expr, frame) = self.expression(side, game)?;
            *value = self.session.solver.evaluate(&expr, &frame).map_err(one)?;
        }
        let command = format!("kalmar diff {} {}", self.files[0], self.files[1]);
        let solver = &mut self.session.solver;
        match sides {
            [Value::Ruleset(a), Value::Ruleset(b)] => {
                let ask = |_, clauses| format!("give the positions: `{command} '{game}' --for '{clauses}'`");
                smallest(solver, [a, b], ask).map_err(one)
            }
            [Value::Family(id), _] | [_, Value::Family(id)] => {
                let parameters = solver.program.games[id.0].rules.iter().flat_map(|rules| &rules.parameters);
                let example = |parameter: &Parameter| match &parameter.kind {
                    Kind::Choice(words) => Some(words[0].to_string()),
                    _ => parameter.default.is_none().then(|| parameter.name.to_uppercase()),
                };
                let arguments = parameters.filter_map(example).collect::<Vec<_>>().join(", ");
                Err(one(Fault::new(format!("`{game}` is a family of rulesets, so it needs its rules to be compared"))
                    .hint(format!("choose one of the family: `{command} '{game}({arguments})'`; or give its rule parameters a range with --for"))))
            }
            _ => Ok(Cases::new(
                sides.map(|side| solver.brief(side)),
                vec![],
                vec![Row { binding: vec![], sides: sides.map(Some) }],
            )),
        }
    }

    /// `None` if the clauses have nothing to do with a game that the user has not named.
    fn surveyed(&mut self, game: &str, clauses: &str) -> Faulty<Option<Cases>> {
        let columns = [self.column(0, game, clauses)?, self.column(1, game, clauses)?];
        let Column { variables, of_for, rows, .. } = &columns[0];
        if !rows.iter().map(|row| &row[..*of_for]).eq(columns[1].rows.iter().map(|row| &row[..*of_for])) {
            return Err(one(Fault::new("--for gives other bindings in one file than in the other")
                .hint("write numbers in place of the files' constants")));
        }
        let solver = &mut self.session.solver;
        let rulesets =
            columns.each_ref().map(|column| match column.rows.first().and_then(|row| row.last()) {
                Some(&Value::Ruleset(id)) => Some(id),
                _ => None,
            });
        let games = rulesets.map(|id| id.map(|id| solver.heap.ruleset(id).game.clone()));
        let signatures = games.each_ref().map(|game| game.as_ref().map(|game| &game.position));
        let names = [0, 1].map(|side| renamed(variables, signatures[side], signatures[1 - side]));
        let parameters = signatures[0].map_or(&[][..], |signature| &signature.parameters);
        if !rows.is_empty() && !columns[0].is_varied && !parameters.iter().any(|p| names[0].contains(&p.name))
        {
            if !self.is_chosen {
                return Ok(None);
            }
            let offer = parameters.iter().map(clause).collect::<Vec<_>>().join(", ");
            let hint = if offer.is_empty() {
                format!("write its arguments, as in `'{game}({})'`", variables.join(", "))
            } else {
                format!("write `--for '{offer}'`")
            };
            return Err(one(
                Fault::new(format!("no variable of --for is a parameter of `{game}`")).hint(hint)
            ));
        }
        let mut cases = Cases::new([game.to_owned(), game.to_owned()], variables[..*of_for].to_vec(), vec![]);
        cases.tests = rulesets.map(|id| tests(solver, id?));
        cases.fixed =
            parameters.iter().map(|p| p.name.clone()).filter(|name| !names[0].contains(name)).collect();
        for (index, row) in rows.iter().enumerate() {
            let mut side = |side: usize| match columns[side].rows[index].split_last() {
                Some((&Value::Ruleset(id), values)) => position_with(solver, id, &names[side], values),
                other => Ok(other.map(|(&value, _)| value)),
            };
            let sides = [side(0).map_err(one)?, side(1).map_err(one)?];
            cases.rows.extend((sides != [None; 2]).then(|| Row { binding: row[..*of_for].to_vec(), sides }));
        }
        if cases.rows.is_empty() && !rows.is_empty() {
            let fault = Fault::new(format!("--for gives no position of `{game}`, in either file"));
            return Err(one(fault.hint("choose a range in which its `where` holds")));
        }
        Ok(Some(cases))
    }

    fn column(&mut self, side: usize, game: &str, clauses: &str) -> Faulty<Column> {
        let (Expr { kind, span }, frame) = self.expression(side, &format!("[{game} for {clauses}]"))?;
        let ExprKind::Comprehension { item, clauses: lowered } = kind else {
            return Err(one(Fault::new("--for takes clauses")
                .at(span)
                .hint("write `--for 'a in 1..20, b in 1..20'`")));
        };
        let bound = |is_for: bool| {
            let wanted = lowered.iter().filter(move |clause| matches!(clause, Clause::For(..)) == is_for);
            wanted.filter_map(Clause::pattern).flat_map(Pattern::variables)
        };
        let (slots, variables): (Vec<_>, Vec<_>) = bound(true).chain(bound(false)).unzip();
        let (of_for, is_varied) = (bound(true).count(), !item.free_slots().is_empty());
        let cells = slots.into_iter().map(|slot| Expr { kind: ExprKind::Local(slot), span }).chain([*item]);
        let item = Box::new(Expr { kind: ExprKind::List(cells.collect()), span });
        let rows = self
            .rows(&Expr { kind: ExprKind::Comprehension { item, clauses: lowered }, span }, &frame)
            .map_err(one)?;
        // The clauses may run through a family too.
        if let Some(&Value::Family(id)) = rows.first().and_then(|row| row.last()) {
            let family = self.session.solver.program.games[id.0].clone();
            let parameters = family.rules.iter().flat_map(|rules| &rules.parameters);
            let (given, others): (Vec<_>, Vec<_>) = parameters.partition(|p| variables.contains(&p.name));
            if given.is_empty() || others.iter().any(|p| p.default.is_none()) {
                self.unbounded(game)?;
            }
            let arguments: Vec<_> = given.iter().map(|p| format!("{0} = {0}", p.name)).collect();
            return self.column(side, &format!("{game}({})", arguments.join(", ")), clauses);
        }
        Ok(Column { variables, of_for, is_varied, rows })
    }

    fn rows(&mut self, list: &Expr, frame: &[Value]) -> Result<Vec<Vec<Value>>> {
        let solver = &mut self.session.solver;
        let list = solver.evaluate(list, frame)?;
        solver.limits.reserve(solver.heap.len(list).unwrap_or(0), 300, "the cases of this diff")?;
        Ok(solver.heap.iter(list).map(|row| solver.heap.iter(row).collect()).collect())
    }

    /// An expression from the command line, in the scope of one file, and a frame for it.
    fn expression(&mut self, side: usize, text: &str) -> Faulty<(Expr, Vec<Value>)> {
        self.session.scope = self.scopes[side].clone();
        let mut statements =
            self.session.lower(&format!("command line, for {}", self.files[side]), text)?.statements;
        match (statements.pop(), statements.is_empty()) {
            (Some(Statement { action: Action::Show(expr), frame, .. }), true) => {
                Ok((expr, vec![Value::Inf; frame]))
            }
            _ => Err(one(Fault::new(format!("`{text}` is no game"))
                .hint("give a game's name, or an expression such as `'lego(s)'`"))),
        }
    }
}

/// The variables as one side's parameters: a parameter that the other file names otherwise goes by its place.
fn renamed(variables: &[Name], own: Option<&Signature>, other: Option<&Signature>) -> Vec<Name> {
    let Some((own, other)) = own.zip(other).filter(|(a, b)| a.parameters.len() == b.parameters.len()) else {
        return variables.to_vec();
    };
    let place =
        |signature: &Signature, name: &Name| signature.parameters.iter().position(|p| p.name == *name);
    let rename = |name: &Name| match (place(own, name), place(other, name)) {
        (None, Some(place)) => own.parameters[place].name.clone(),
        _ => name.clone(),
    };
    variables.iter().map(rename).collect()
}
