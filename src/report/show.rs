//! A result as an answer.

use super::board;
use super::desk::{Report, Reporting};
use super::detail::Detail;
use super::record::Inner;
use super::summary::summary;
use crate::answer::{Answer, Facet, FileFormat, Format, Tape, Topic};
use crate::diagnostic::{Cause, Reason, Result, printable};
use crate::io::Output;
use crate::render::document::Block;
use crate::solve::Solving;
use crate::value::Value;

/// The work that may go to each facet of a report that the session's format does not show.
const SPARE: u64 = 100_000;

/// What a bare expression shows, if anything. The value must be kept.
pub fn show(solving: &mut Reporting, value: Value) -> Result<Option<Answer>> {
    let format = solving.desk.io.borrow().format;
    if let Some(position) = solving.as_position(value)? {
        let summary = summary(solving, position)?;
        return shown_report(solving, &*summary, position).map(Some);
    }
    match solving.desk.report(value) {
        None if value == Value::Nothing => Ok(None),
        None => {
            let mut answer = of_detail(solving, value.into(), 2)?;
            if let (Value::Board(board), Format::Text) = (value, format)
                && !solving.heap.board_parts(board).2.is_empty()
            {
                let source = Block::Verbatim(printable(&answer.data().to_string()).into());
                answer.document.body = vec![source, Block::Verbatim(board::rows(solving, board)?)];
                if board.len() as u64 <= SPARE / 16 {
                    answer.document.appendix = Some(board::picture(solving, board)?);
                }
            }
            Ok(Some(answer))
        }
        Some(report) => {
            if format == Format::Csv {
                remark_on_age(solving, value)?;
            }
            shown_report(solving, &*report, value).map(Some)
        }
    }
}

/// All that a value has, for a program. A position is not solved.
pub fn whole(solving: &mut Reporting, value: Value) -> Result<Option<Answer>> {
    solving.desk.sealer.borrow_mut().forget();
    let Some(report) = solving.desk.report(value) else {
        let mut answer = blank(solving);
        solving.record(value, Inner::Sealed, &mut answer.tape)?;
        return Ok((value != Value::Nothing).then_some(answer));
    };
    let mut answer = of_report(solving, &*report, value, FileFormat::Text)?;
    solving.record_report(&*report, value, true, Inner::Sealed, &mut answer.tape)?;
    answer.left_out.clear();
    match report.appendix(solving) {
        Ok(appendix) => answer.document.appendix = appendix,
        // A picture that is too large to make is no reason to lose the report.
        Err(fault) if fault.cause() == Cause::Limit => {
            solving.limits.poll()?;
            answer.left_out.push(Facet::Appendix);
        }
        Err(fault) => return Err(fault),
    }
    Ok(Some(answer))
}

/// What `print` prints.
pub fn line(solving: &mut Reporting, values: &[Value]) -> Result<Answer> {
    let detail = if let [only] = *values { only.into() } else { values.iter().copied().collect() };
    let topic = Topic::Line { is_single: values.len() == 1 };
    let mut answer = Answer { topic, ..of_detail(solving, detail, 0)? };
    if answer.format == Format::Text && values.iter().any(|value| matches!(value, Value::Report(_))) {
        for &value in values {
            answer.document.body.extend(match solving.desk.report(value) {
                Some(report) => solving.body(&*report, value)?,
                None => {
                    let text = solving.unquoted(value)?;
                    vec![Block::Verbatim(if answer.paint.colour { printable(&text) } else { text }.into())]
                }
            });
            answer.document.body.push(Block::Joint);
        }
        answer.document.body.pop();
    }
    Ok(answer)
}

/// Data with no document of its own. CSV shows the reports that lie within at most `depth` lists.
pub fn of_detail(solving: &mut Reporting, detail: Detail, depth: u8) -> Result<Answer> {
    let mut answer = blank(solving);
    let inner = match answer.format {
        Format::Text => Inner::Nothing,
        Format::Json => Inner::Data,
        Format::Csv => Inner::Text(depth),
    };
    solving.record_detail(detail, inner, &mut answer.tape)?;
    Ok(answer)
}

fn blank(solving: &Reporting) -> Answer {
    let io = solving.desk.io.borrow();
    Answer { format: io.format, paint: io.paint(), ..Answer::default() }
}

/// Marks an old report beside a format that has no room for the mark.
pub fn remark_on_age(solving: &Reporting, report: Value) -> Result<()> {
    solving.age(report).map_or(Ok(()), |age| solving.desk.say(Output::Remark(age)))
}

/// The report that is this value, with just the facets that a format is written from.
pub fn of_report(
    solving: &mut Reporting,
    report: &dyn Report,
    value: Value,
    format: FileFormat,
) -> Result<Answer> {
    let (profile, is_old) = (report.profile(), solving.age(value).is_some());
    let layout = report.as_figure().map(|(_, layout)| Box::new(layout.clone()));
    let mut answer = Answer { topic: Topic::Report { profile, is_old }, layout, ..blank(solving) };
    let inner = if format == FileFormat::Json { Inner::Data } else { Inner::Nothing };
    for facet in [Facet::Body, Facet::Data, Facet::Appendix] {
        match facet {
            _ if !profile.needs(format).contains(&facet) => answer.left_out.push(facet),
            Facet::Body => answer.document.body = solving.body(report, value)?,
            Facet::Data => solving.record_report(report, value, true, inner, &mut answer.tape)?,
            Facet::Appendix => answer.document.appendix = report.appendix(solving)?,
        }
    }
    let own = report.causes().into_iter().filter(|span| !span.in_prelude());
    answer.causes = own.map(|span| solving.definitions.sources.locate(span)).collect();
    Ok(answer)
}

/// With what the session's format shows, and whatever else is small.
fn shown_report(solving: &mut Reporting, report: &dyn Report, value: Value) -> Result<Answer> {
    let format = solving.desk.io.borrow().format;
    let mut answer = of_report(solving, report, value, format.into())?;
    let data = |solving: &mut Reporting, has_details| {
        let mut tape = Tape::default();
        solving.record_report(report, value, has_details, Inner::Nothing, &mut tape).map(|()| tape)
    };
    for facet in std::mem::take(&mut answer.left_out) {
        let Answer { document, tape, .. } = &mut answer;
        let made = match facet {
            Facet::Body => {
                spare(solving, |solving| solving.body(report, value))?.map(|body| document.body = body)
            }
            Facet::Data => spare(solving, |solving| data(solving, true))?.map(|whole| *tape = whole),
            Facet::Appendix => spare(solving, |solving| report.appendix(solving))?
                .map(|appendix| document.appendix = appendix),
        };
        if made.is_none() && facet == Facet::Data && !report.profile().fields.is_empty() {
            *tape = spare(solving, |solving| data(solving, false))?.unwrap_or_default();
        }
        answer.left_out.extend(made.is_none().then_some(facet));
    }
    Ok(answer)
}

/// What `make` makes, unless that takes much work or more memory than there is.
fn spare<T>(solving: &mut Reporting, make: impl FnOnce(&mut Reporting) -> Result<T>) -> Result<Option<T>> {
    let desk = solving.desk;
    let work = |solving: &mut Solving| {
        let made = make(&mut Reporting { solving: solving.again(), desk })?;
        // A report leaves out the figures that pass a budget, and would not tell that it was this one.
        solving.limits.foresee(0).map(|()| Some(made))
    };
    match solving.within(SPARE, work) {
        Err(fault) if fault.is(Reason::Memory) => Ok(None),
        figure => Ok(figure?.known()),
    }
}
