//! `save`: a report as a file, in the format of its extension.

use std::io::{self, ErrorKind};
use std::path::Path;

use super::json::json;
use super::show::{as_position, fields};
use crate::diagnostic::{Fault, Result, printable};
use crate::eval::Report;
use crate::io::Output;
use crate::render::sheet::Sheet;
use crate::solve::{Solver, Tables};
use crate::value::Value;

/// In these, a report with no rows of its own is the one row of its fields.
const SHEETS: [&str; 4] = ["csv", "tsv", "md", "tex"];

pub fn save(solver: &mut Solver, file: Value, value: Value) -> Result<Value> {
    let Value::Text(path) = file else {
        let fault = solver.mismatch("`save`", "the file's name first", file);
        return Err(fault.hint("write `save(\"file.csv\", report)`"));
    };
    let path = solver.heap.string(path);
    let Some(report) = solver.report(value) else {
        let hint = match as_position(solver, value)? {
            Some(_) => {
                format!("save its move graph, `draw({})`, or a `table` of its values", solver.brief(value))
            }
            None => "make a report of it, as in `table(x for x in xs)`".to_owned(),
        };
        return Err(Fault::new("the second argument of `save` is no report").hint(hint));
    };
    let contents = match format(&path, &*report)? {
        "json" => (json(solver, value)? + "\n").into_bytes(),
        format if report.formats().contains(&format) => report.file(format, solver)?,
        format => written(&fields(solver, &*report)?, format)?,
    };
    solver.io.files.write(&path, &contents).map_err(|error| unwritten(&path, &error))?;
    solver.say(Output::Remark(format!("saved {}", printable(&path))))?;
    Ok(Solver::NOTHING)
}

/// The sheet in one of [`SHEETS`], or else as a b-file.
pub fn written(sheet: &Sheet, format: &str) -> Result<Vec<u8>> {
    let text = match format {
        "csv" => sheet.csv(),
        "tsv" => sheet.tsv(),
        "md" => sheet.markdown(),
        "tex" => sheet.tex(),
        _ => sheet.b_file().ok_or_else(|| {
            Fault::new("a b-file holds one number for each index, and the index counts up by one")
                .hint("save a table such as `table(grundy(kayles(n)) for n in 0..99)`, or use `.csv`")
        })?,
    };
    Ok(text.into_bytes())
}

fn format(path: &str, report: &dyn Report<Tables>) -> Result<&'static str> {
    let mut formats = report.formats().to_vec();
    formats.extend(
        SHEETS.iter().filter(|sheet| !report.fields().is_empty() && !report.formats().contains(sheet)),
    );
    formats.push("json");
    let extension = Path::new(path).extension().unwrap_or_default().to_string_lossy();
    if let Some(format) = formats.iter().find(|format| format.eq_ignore_ascii_case(&extension)) {
        return Ok(format);
    }
    let message = match &*extension {
        "" => format!("\"{path}\" has no extension to say which format it is"),
        _ => format!("`{}` cannot be saved with the extension .{extension}", report.kind()),
    };
    let other = match &*extension {
        "svg" | "png" if !formats.contains(&"svg") => "; `plot` and `draw` make pictures",
        "dot" => "; `draw` makes a graph",
        _ => "",
    };
    Err(Fault::new(message).hint(format!("end the name in one of .{}{other}", formats.join(" ."))))
}

fn unwritten(path: &str, error: &io::Error) -> Fault {
    let fault = |cause: &str| Fault::new(format!("cannot save {path}: {cause}"));
    let folder = Path::new(path).parent().unwrap_or(Path::new("")).display().to_string();
    let name = Path::new(path).file_name().unwrap_or_default().display();
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory if !folder.is_empty() => {
            let hint = match folder.starts_with('~') {
                true => "only a shell knows `~`: write the path in full".to_owned(),
                false => format!("make the folder first, or write just \"{name}\""),
            };
            fault(&format!("the folder \"{folder}\" does not exist")).hint(hint)
        }
        ErrorKind::Unsupported => fault(&error.to_string()),
        _ => fault(&error.to_string()).hint("a file that was there is unchanged; try another name or folder"),
    }
}
