//! Reading the sources that the user names.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::LazyLock;

use kalmar::{Diagnostic, Disk, Source};

/// All of a run's sessions share it, so that none writes over a source of another.
pub static DISK: LazyLock<Disk> = LazyLock::new(Disk::default);

/// Reads and decodes a file; `-` is standard input.
pub fn read(path: &Path) -> Result<Source, Diagnostic> {
    bytes(path).and_then(|(name, bytes)| Source::decode(&name, &bytes))
}

/// The name under which the file is shown, and what it holds.
pub fn bytes(path: &Path) -> Result<(String, Vec<u8>), Diagnostic> {
    let (name, bytes) = match path.to_str() {
        Some("-") => ("standard input".to_owned(), DISK.take_source("/dev/stdin".as_ref(), io::stdin())),
        _ => (path.display().to_string(), DISK.read_source(path)),
    };
    let bytes = bytes.map_err(|error| unreadable(path, &name, &error))?;
    Ok((name, bytes))
}

fn unreadable(path: &Path, name: &str, error: &io::Error) -> Diagnostic {
    let hint = match error.kind() {
        ErrorKind::NotFound if Path::new(&format!("{name}.kal")).is_file() => {
            Some(format!("did you mean {name}.kal?"))
        }
        ErrorKind::NotFound if path.extension().is_none() && name.contains(['(', '+', '*']) => {
            Some(format!("to run it as source, write `kalmar -e '{name}'`"))
        }
        ErrorKind::IsADirectory => Some("name the files in it".to_owned()),
        _ => None,
    };
    Diagnostic::error(format!("cannot read {name}: {error}"), hint.as_deref())
}

/// A word as a shell must be given it, for a hint.
pub fn quoted(word: &str) -> String {
    match word.chars().all(|letter| letter.is_alphanumeric() || "._-/~".contains(letter)) {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
