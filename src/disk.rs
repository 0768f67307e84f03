//! The real files, written so that a failure loses nothing.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexSet;

use crate::diagnostic::MAX_SOURCE_BYTES;
use crate::io::Files;

/// The machine's files. A write is whole or not at all, and never replaces a source that has been read.
///
/// Clones share their record of what has been read.
#[derive(Clone, Debug, Default)]
pub struct Disk(Arc<Mutex<Record>>);

#[derive(Debug, Default)]
struct Record {
    sources: IndexSet<PathBuf>,
    all: IndexSet<PathBuf>,
}

impl Disk {
    /// The bytes of a source, for [`Source::decode`](crate::Source::decode).
    pub fn read_source(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.take_source(path, File::open(path)?)
    }

    /// The same from a stream that is open already, such as standard input, for which `path` stands.
    pub fn take_source(&self, path: &Path, from: impl Read) -> io::Result<Vec<u8>> {
        let mut bytes = vec![];
        // One byte more than a source may have is enough to refuse it, even if it never ends.
        from.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        let (path, mut record) = (std::path::absolute(path)?, self.record());
        record.sources.insert(path.clone());
        record.all.insert(path);
        Ok(bytes)
    }

    /// Whether this file has been read as a source, by whatever path.
    pub fn is_source(&self, file: &Path) -> bool {
        // To compare a named pipe would be to open it, and to wait.
        let is_same = |own: &PathBuf| own.is_file() && same_file::is_same_file(own, file).unwrap_or(false);
        self.record().sources.iter().any(is_same)
    }

    /// The absolute paths of all the sources and data files that have been read, in order.
    pub fn files_read(&self) -> Vec<PathBuf> {
        self.record().all.iter().cloned().collect()
    }

    /// Writes beside the file and then renames, so that a failure leaves the old file whole.
    pub fn replace(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        let old = fs::metadata(path).ok();
        match &old {
            Some(old) if !old.is_file() => return fs::write(path, contents),
            Some(_) if self.is_source(path) => return Err(io::Error::other("it is a source of this run")),
            Some(old) if old.permissions().readonly() => {
                return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
            }
            _ => {}
        }
        let path = &behind_links(path)?;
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

    fn record(&self) -> MutexGuard<'_, Record> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The file that a path leads to, which need not exist yet. A link stays a link when that is replaced.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    match (fs::canonicalize(path), fs::read_link(path)) {
        (Err(error), Ok(target)) if error.kind() == ErrorKind::NotFound => {
            behind_links(&path.with_file_name("").join(target))
        }
        (Err(_), Err(_)) => Ok(path.to_owned()),
        (real, _) => real,
    }
}

impl Files for Disk {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.read_source(Path::new(path))
    }

    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        let file = File::open(path)?;
        self.record().all.insert(std::path::absolute(path)?);
        Ok(Box::new(file))
    }

    fn write(&self, path: &str, contents: &[u8]) -> io::Result<()> {
        self.replace(Path::new(path), contents)
    }

    fn identity(&self, path: &str) -> String {
        fs::canonicalize(path).map_or_else(|_| path.to_owned(), |path| path.display().to_string())
    }
}
