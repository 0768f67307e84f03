//! The built-ins that make reports or output, or read files.

use super::desk::{Desk, Reporting};
use super::{
    board, diff, draw, explain, figure, guess, mllego, period, play, plot, prove, quotient, save, show,
    sketch, table, thermograph,
};
use crate::diagnostic::{Fault, Result};
use crate::eval::{Evaluator, FileRequest, Request, no_field};
use crate::io::Output;
use crate::ir::ReportKind;
use crate::solve::{Reports, Solving};
use crate::theory::Player;
use crate::value::Value;

impl Reports for Desk {
    fn request(&self, solving: Solving, kind: ReportKind, request: Request) -> Result<Value> {
        use ReportKind::*;
        use Request::{Arguments, Survey, Sweep};
        let solving = &mut Reporting { solving, desk: self };
        let first = |given: &[Option<Value>]| given[0].expect("a call has been matched to the signature");
        let mode = |solving: &Solving, given: &[Option<Value>]| solving.play(given[1]);
        Ok(match (kind, request) {
            (Table, Survey(survey)) => self.add(table::table(solving, survey)?),
            (Plot, Survey(survey)) => self.add(plot::plot(solving, survey)?),
            (Guess, Sweep(sweep)) => self.add(guess::guess(solving, &sweep)?),
            (Period, Sweep(sweep)) => self.add(period::of_expression(solving, &sweep)?),
            (Period, Arguments(given)) => self.add(period::of_ruleset(solving, &given)?),
            (Figure, Arguments(given)) => figure::figure(solving, &given)?,
            (Mllego, Arguments(given)) => self.add(mllego::mllego(solving, first(&given))?),
            (Thermograph, Arguments(given)) => self.add(thermograph::thermograph(solving, first(&given))?),
            (Diff, request) => self.add(diff::diff(solving, request)?),
            (Draw, Arguments(given)) if sketch::is_graph(solving, first(&given)) => {
                self.add(sketch::sketch(solving, first(&given), given[1])?)
            }
            (Draw, Arguments(given)) if let [Some(Value::Board(shown)), None] = given[..] => {
                self.add(board::draw(solving, shown)?)
            }
            (Draw, Arguments(given)) => {
                let mode = mode(solving, &given);
                self.add(draw::draw(solving, first(&given), mode)?)
            }
            (Explain, Arguments(given)) => {
                let mode = mode(solving, &given);
                self.add(explain::explain(solving, first(&given), mode)?)
            }
            (Prove, Arguments(given)) => {
                let mode = mode(solving, &given);
                self.add(prove::prove(solving, first(&given), mode)?)
            }
            (Quotient, Arguments(given)) => self.add(quotient::quotient(solving, first(&given), given[1])?),
            (Play, _) if self.io.borrow().is_dry => {
                self.say(Output::Remark("not played".into())).map(|()| Value::Nothing)?
            }
            (Play, Arguments(given)) => {
                let (player, mode) = solving.turn(given[1], given[2])?;
                play::play(solving, first(&given), player.unwrap_or(Player::Left), mode)
                    .map(|()| Value::Nothing)?
            }
            (Save, Arguments(given)) => {
                save::save(solving, first(&given), first(&given[1..])).map(|()| Value::Nothing)?
            }
            (Print, Survey(_)) => Value::Nothing,
            (Print, Arguments(values)) => {
                let line = show::line(solving, &values.into_iter().flatten().collect::<Vec<_>>())?;
                self.say(Output::Result(line)).map(|()| Value::Nothing)?
            }
            (Table | Plot | Guess, Arguments(_)) | (_, Survey(_) | Sweep(_)) => {
                unreachable!("a built-in is called only as its declaration allows")
            }
        })
    }

    fn read(&self, ev: &mut Evaluator, request: FileRequest) -> Result<Value> {
        self.shelf.borrow_mut().read(ev, &*self.io.borrow().files, request)
    }

    fn columns(&self) -> usize {
        self.io.borrow().paint().columns
    }

    fn have_one_content(&self, ev: &Evaluator, names: [String; 2]) -> bool {
        self.shelf.borrow_mut().have_one_content(&*self.io.borrow().files, names, &mut ev.limits.clone())
    }

    fn field(&self, mut solving: Solving, report: usize, name: &str) -> Result<Value> {
        let report = self.reports.borrow()[report].0.clone();
        let profile = report.profile();
        if !profile.fields.contains(&name) {
            return Err(no_field(&format!("a `{}` report has no field", profile.kind), name, profile.fields));
        }
        report.field(name, &mut solving)?.ok_or_else(|| {
            let success = profile.fields[0];
            Fault::new(format!("nothing was {success}, so there is no `{name}`"))
                .hint(format!("test the field `{success}` first"))
        })
    }
}
