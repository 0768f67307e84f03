//! Reports, and how any result is shown.

mod json;
mod show;
mod summary;
mod table;

pub use show::show;

use crate::diagnostic::{Fault, Result};
use crate::eval::Request;
use crate::io::Output;
use crate::ir::Builtin;
use crate::solve::Solver;
use crate::value::Value;

/// Serves a call of a built-in that makes a report or output.
pub fn serve(solver: &mut Solver, builtin: Builtin, request: Request) -> Result<Value> {
    match (builtin, request) {
        (Builtin::Print, Request::Arguments(values)) => {
            let line = show::line(solver, &values.into_iter().flatten().collect::<Vec<_>>())?;
            solver.say(Output::Result(line)).map(|()| Solver::NOTHING)
        }
        (Builtin::Print, Request::Survey(_)) => Ok(Solver::NOTHING),
        (Builtin::Table, Request::Survey(survey)) => table::table(solver, survey),
        _ => Err(Fault::new(format!("`{}` cannot be called in this way", builtin.name()))
            .hint(format!("write `{}`", builtin.usage()))),
    }
}
