//! Reading sources, and writing files so that a failure loses nothing.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use kalmar::Files;
use kalmar::internal::{Fault, MAX_SOURCE_BYTES, decode};

/// A text to run, and the name under which diagnostics show it.
pub struct Source {
    pub name: String,
    pub text: String,
}

/// Reads and decodes a file; `-` is standard input.
pub fn read(path: &Path) -> Result<Source, Fault> {
    let (name, bytes) = match path.to_str() {
        Some("-") => ("standard input".to_owned(), read_bounded(io::stdin())),
        _ => (path.display().to_string(), File::open(path).and_then(read_bounded)),
    };
    let bytes = bytes.map_err(|error| unreadable(path, &name, &error))?;
    Ok(Source { text: decode(&name, &bytes)?, name })
}

/// One byte more than a source may have is enough to refuse it, even if it never ends.
fn read_bounded(from: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = vec![];
    from.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
}

fn unreadable(path: &Path, name: &str, error: &io::Error) -> Fault {
    let fault = Fault::new(format!("cannot read {name}: {error}"));
    match error.kind() {
        ErrorKind::NotFound if Path::new(&format!("{name}.kal")).is_file() => {
            fault.hint(format!("did you mean {name}.kal?"))
        }
        ErrorKind::NotFound if path.extension().is_none() && name.contains(['(', '+', '*']) => {
            fault.hint(format!("to run it as source, write `kalmar -e '{name}'`"))
        }
        ErrorKind::IsADirectory => fault.hint("name the files in it"),
        _ => fault,
    }
}

/// Writes beside the file and then renames, so that a failure leaves the old file whole.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    // A link stays a link: the file that it leads to is replaced.
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let old = fs::metadata(path).ok();
    match &old {
        Some(old) if !old.is_file() => return fs::write(path, contents),
        Some(old) if old.permissions().readonly() => {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        _ => {}
    }
    let mut builder = tempfile::Builder::new();
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut temporary = builder.prefix(".kalmar-").make_in(folder, |path| File::create_new(path))?;
    let file = temporary.as_file_mut();
    if let Some(old) = old {
        file.set_permissions(old.permissions())?;
    }
    file.write_all(contents)?;
    file.sync_all()?;
    temporary.persist(path).map(drop).map_err(|failure| failure.error)
}

/// The real files.
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        File::open(path).and_then(read_bounded)
    }

    fn write(&self, path: &str, contents: &[u8]) -> io::Result<()> {
        replace(Path::new(path), contents)
    }

    fn identity(&self, path: &str) -> String {
        fs::canonicalize(path).map_or_else(|_| path.to_owned(), |path| path.display().to_string())
    }
}
