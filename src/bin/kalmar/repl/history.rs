//! Entries kept between runs. The file has one JSON text a line, and is only added to or replaced whole.

use std::env;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::{files, terminal};

/// How many entries are kept.
pub const LENGTH: usize = 1000;

/// Without a path once it has failed, so that this is said only once.
pub struct History(Option<PathBuf>);

impl History {
    /// The history, and its entries so far.
    pub fn open() -> (Self, Vec<String>) {
        let path = match env::var_os("KALMAR_HISTORY") {
            Some(path) => (!path.is_empty()).then(|| path.into()),
            None => env::home_dir().map(|home| home.join(".kalmar_history")),
        };
        let mut history = Self(path);
        let entries = history.attempt(read).unwrap_or_default();
        (history, entries)
    }

    pub fn add(&mut self, entry: &str) {
        self.attempt(|path| {
            let mut options = File::options();
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
            options.append(true).create(true).open(path)?.write_all(line(entry).as_bytes())
        });
    }

    fn attempt<T>(&mut self, work: impl FnOnce(&Path) -> io::Result<T>) -> Option<T> {
        let path = self.0.take()?;
        let result = work(&path);
        match &result {
            Ok(_) => self.0 = Some(path),
            Err(error) => {
                terminal::remark(&format!("note: the history cannot be kept in {}: {error}", path.display()))
            }
        }
        result.ok()
    }
}

fn read(path: &Path) -> io::Result<Vec<String>> {
    let bytes = match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => fs::read(path)?,
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
        _ => vec![],
    };
    let lines = bytes.split(|&byte| byte == b'\n').filter(|line| !line.is_empty());
    let lines: Vec<Option<String>> = lines.map(|line| serde_json::from_slice(line).ok()).collect();
    let latest: Vec<_> = lines[lines.len().saturating_sub(LENGTH)..].iter().flatten().cloned().collect();
    // Another program's file is never cut.
    if lines.iter().flatten().count() > 2 * LENGTH {
        _ = files::DISK.replace(path, latest.iter().map(|entry| line(entry)).collect::<String>().as_bytes());
    }
    Ok(latest)
}

/// The line break comes first, so that a line that a full disk cut short spoils no other.
fn line(entry: &str) -> String {
    format!("\n{}", serde_json::Value::from(entry))
}
