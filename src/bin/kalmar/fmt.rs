//! `kalmar fmt`.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::ValueHint;
use kalmar::{Diagnostic, Disk, Source};
use walkdir::{DirEntry, WalkDir};

use crate::{files, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// Files, or folders for the .kal files in them; `-` goes from standard input to standard output
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// Write nothing, name the files that would change, and end with 1 if there are any
    #[arg(long)]
    check: bool,
}

/// Returns the exit status. A file that fails does not keep the others from their turn.
pub fn run(Args { mut paths, check }: Args) -> u8 {
    if paths.is_empty() && io::stdin().is_terminal() {
        let hint = "name files or folders: `kalmar fmt .` takes all .kal files here and below";
        return terminal::status(Err(Diagnostic::error("there is nothing to format", Some(hint))));
    }
    paths.extend(paths.is_empty().then(|| "-".into()));
    let status = |path: Result<PathBuf, _>| match path.and_then(|path| format(&path, check)) {
        Ok(differs) => (differs && check).into(),
        Err(diagnostic) => terminal::status(Err(diagnostic)),
    };
    paths.into_iter().flat_map(sources).map(status).max().unwrap_or(0)
}

/// The path itself, or the sources in a folder but for hidden ones.
fn sources(path: PathBuf) -> Vec<Result<PathBuf, Diagnostic>> {
    if !path.is_dir() {
        return vec![Ok(path)];
    }
    let is_shown =
        |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let is_source = |entry: &DirEntry| {
        entry.file_type().is_file()
            && entry.path().extension().is_some_and(|own| own.eq_ignore_ascii_case("kal"))
    };
    let entries = WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_shown);
    entries
        .filter(|entry| entry.as_ref().map_or(true, is_source))
        .map(|entry| {
            entry.map(DirEntry::into_path).map_err(|error| Diagnostic::error(error.to_string(), None))
        })
        .collect()
}

/// Says whether the usual layout differs from the file's.
fn format(path: &Path, check: bool) -> Result<bool, Diagnostic> {
    let (name, bytes) = files::bytes(path)?;
    let old = Source::decode(&name, &bytes)?.text;
    let new = kalmar::format(&name, &old)?;
    let differs = new != old;
    let is_piped = path == Path::new("-");
    if check && differs {
        terminal::print(&name).map_err(terminal::unwritten)?;
    } else if differs && old.as_bytes() != bytes {
        let message = format!("{name} is not UTF-8, so writing it would change more than its layout");
        return Err(Diagnostic::error(message, Some("save the file as UTF-8")));
    } else if is_piped && !check {
        let written = io::stdout().write_all(if differs { new.as_bytes() } else { &bytes });
        terminal::unless_closed(written).map_err(terminal::unwritten)?;
    } else if differs {
        // The shared disk refuses to write over what it has read.
        let written = Disk::default().replace(path, new.as_bytes());
        written.map_err(|error| Diagnostic::error(format!("cannot write {name}: {error}"), None))?;
    }
    Ok(differs)
}
