//! Reports, and how any result is shown.

pub mod diff;
mod draw;
mod explain;
mod guess;
mod json;
mod mllego;
mod period;
mod play;
mod plot;
mod save;
mod series;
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
        (Builtin::Plot, Request::Survey(survey)) => plot::plot(solver, survey),
        (Builtin::Guess, Request::Survey(survey)) => guess::guess(solver, survey),
        (Builtin::Period, Request::Survey(survey)) => period::of_expression(solver, survey),
        (Builtin::Period, Request::Arguments(given)) if let [Some(game), limit] = given[..] => {
            period::of_ruleset(solver, game, limit)
        }
        (Builtin::Draw, Request::Arguments(given)) if let [Some(position), play] = given[..] => {
            draw::draw(solver, position, solver.play(play))
        }
        (Builtin::Save, Request::Arguments(given)) if let [Some(file), Some(report)] = given[..] => {
            save::save(solver, file, report)
        }
        (Builtin::Mllego, Request::Arguments(given)) if let [Some(text)] = given[..] => {
            mllego::mllego(solver, text)
        }
        (Builtin::Diff, request) => diff::diff(solver, request),
        (Builtin::Explain, Request::Arguments(arguments)) => explain::explain(solver, &arguments),
        (Builtin::Play, Request::Arguments(arguments)) => play::play(solver, &arguments),
        _ => Err(Fault::new(format!("`{}` cannot be called in this way", builtin.name()))
            .hint(format!("write `{}`", builtin.usage()))),
    }
}
