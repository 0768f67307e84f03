//! `save`: a report as a file, in the format of its extension.

use std::io::{self, ErrorKind};
use std::path::Path;

use super::desk::Reporting;
use super::show::{of_report, remark_on_age};
use crate::answer::{FileFormat, Profile};
use crate::diagnostic::{Fault, Result, printable};
use crate::io::Output;
use crate::value::Value;

pub fn save(solving: &mut Reporting, file: Value, value: Value) -> Result<()> {
    let Value::Text(path) = file else {
        let fault = solving.mismatch("`save`", "the file's name first", file);
        return Err(fault.hint("write `save(\"file.csv\", report)`"));
    };
    let path = solving.heap.string(path);
    let Some(report) = solving.desk.report(value) else {
        let hint = match solving.as_position(value)? {
            Some(_) => {
                format!("save its move graph, `draw({})`, or a `table` of its values", solving.brief(value))
            }
            None => "make a report of it, as in `table(x for x in xs)`".to_owned(),
        };
        return Err(Fault::new("the second argument of `save` is no report").hint(hint));
    };
    remark_on_age(solving, value)?;
    let format = format(&path, report.profile())?;
    let contents = of_report(solving, &*report, value, format)?.file(format)?;
    if solving.desk.io.borrow().is_dry {
        let identity = solving.desk.io.borrow().files.identity(&path);
        solving.desk.shelf.borrow_mut().pretend_saved(identity, contents);
        return solving.desk.say(Output::Remark(format!("not saved: {}", printable(&path))));
    }
    solving.desk.io.borrow().files.write(&path, &contents).map_err(|error| unwritten(&path, &error))?;
    solving.desk.shelf.borrow_mut().note_saved(&solving.desk.io.borrow().files.identity(&path));
    solving.desk.say(Output::Remark(format!("saved {}", printable(&path))))
}

fn format(path: &str, profile: Profile) -> Result<FileFormat> {
    let extension = Path::new(path).extension().unwrap_or_default().to_string_lossy();
    let is_meant =
        |format: &FileFormat| format.extension().is_some_and(|own| own.eq_ignore_ascii_case(&extension));
    if let Some(format) = profile.files().into_iter().find(is_meant) {
        return Ok(format);
    }
    let formats: Vec<_> = profile.files().into_iter().filter_map(FileFormat::extension).collect();
    let message = match &*extension {
        "" => format!("\"{path}\" has no extension to say which format it is"),
        _ => format!("`{}` cannot be saved with the extension .{extension}", profile.kind),
    };
    let other = match &*extension {
        "svg" | "png" | "tikz" if !formats.contains(&"svg") => "; `plot` and `draw` make pictures",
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
