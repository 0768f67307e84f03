//! The files as the editor has them: its buffers, and behind those the disk, which is never written.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use kalmar::{Files, Source};
use lsp_types::{Location, Uri};
use url::Url;
use walkdir::{DirEntry, WalkDir};

use super::text::Text;

#[derive(Clone)]
pub struct Buffer {
    pub uri: Uri,
    /// As a source: its path, or the URI of a buffer that has no file.
    pub name: String,
    pub identity: String,
    pub text: Text,
    pub version: i32,
}

/// Its copies share the buffers.
#[derive(Clone, Default)]
pub struct Workspace {
    buffers: Arc<Mutex<HashMap<Uri, Buffer>>>,
    /// Where a relative path starts.
    folder: PathBuf,
}

pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    Url::parse(&uri.0).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
}

impl Workspace {
    /// The same files, with relative paths that start from this folder.
    pub fn within(&self, folder: &Path) -> Self {
        Self { buffers: self.buffers.clone(), folder: self.folder.join(folder) }
    }

    pub fn buffers(&self) -> MutexGuard<'_, HashMap<Uri, Buffer>> {
        self.buffers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn buffer(&self, uri: &Uri) -> Option<Buffer> {
        self.buffers().get(uri).cloned()
    }

    pub fn add(&self, uri: Uri, text: &str, version: i32) {
        // With a slash, the name would seem to have a folder.
        let name = path_of(&uri).map_or_else(|| uri.0.replace('/', "%2F"), |path| path.display().to_string());
        let (identity, text) = (self.identity(&name), Text::new(text));
        self.buffers().insert(uri.clone(), Buffer { uri, name, identity, text, version });
    }

    fn buffer_of(&self, name: &str) -> Option<Buffer> {
        let (identity, buffers) = (self.identity(name), self.buffers());
        buffers.values().filter(|own| own.identity == identity).max_by_key(|own| own.name == name).cloned()
    }

    /// The buffer of the source with this name, or else one that holds the file.
    pub fn view(&self, name: &str) -> Option<Buffer> {
        self.buffer_of(name).or_else(|| {
            let (text, identity) = (Text::new(&self.source(name)?.text), self.identity(name));
            // Parsing drops each `..`, which beside a link leads to another file.
            let short = Url::parse(Url::from_file_path(self.folder.join(name)).ok()?.as_str()).ok()?;
            let is_same = self.identity(&short.to_file_path().ok()?.to_string_lossy()) == identity;
            let url = if is_same { short } else { Url::from_file_path(&identity).ok()? };
            Some(Buffer { uri: Uri(url.into()), name: name.into(), identity, text, version: 0 })
        })
    }

    /// Translates the library's locations, and reads each file only once.
    pub fn locator(&self) -> impl FnMut(&kalmar::Location) -> Option<Location> {
        let mut known = HashMap::new();
        move |location| {
            let view = known.entry(location.source.clone()).or_insert_with(|| self.view(&location.source));
            view.as_ref().map(|own| Location { uri: own.uri.clone(), range: own.text.range(&location.bytes) })
        }
    }

    /// The buffers, and then the `.kal` files under these folders, but for hidden ones, and those right in the folder `near`.
    pub fn sources(&self, folders: &[PathBuf], near: Option<&Path>) -> Vec<Source> {
        let mut names: Vec<_> = self.buffers().values().map(|own| own.name.clone()).collect();
        names.sort();
        let is_shown =
            |own: &DirEntry| own.depth() == 0 || !own.file_name().to_string_lossy().starts_with('.');
        let walks = folders.iter().map(WalkDir::new).chain(near.map(|own| WalkDir::new(own).max_depth(1)));
        let entries = walks.flat_map(|walk| walk.sort_by_file_name().into_iter().filter_entry(is_shown));
        let paths = entries.flatten().map(DirEntry::into_path);
        let paths = paths.filter(|path| path.extension().is_some_and(|own| own == "kal"));
        names.extend(paths.map(|path| path.display().to_string()));
        names.iter().filter_map(|name| self.source(name)).collect()
    }

    fn source(&self, name: &str) -> Option<Source> {
        Source::decode(name, &self.read(name).ok()?).ok()
    }

    /// To open a pipe or to read a terminal would be to wait, and standard input is the editor's.
    fn plain_file(&self, name: &str) -> io::Result<File> {
        let path = self.folder.join(name);
        match fs::metadata(&path)?.is_file() {
            true => File::open(path),
            false => Err(io::Error::other("in an editor, only plain files are read")),
        }
    }
}

impl Files for Workspace {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        if let Some(buffer) = self.buffer_of(path) {
            return Ok(buffer.text.string().into());
        }
        let mut bytes = vec![];
        self.plain_file(path)?.take(Source::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        // An editor that opens the file does not count its byte-order mark.
        Ok(Source::decode(path, &bytes).map_or(bytes, |own| own.text.trim_start_matches('\u{feff}').into()))
    }

    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        Ok(match self.buffer_of(path) {
            Some(buffer) => Box::new(io::Cursor::new(buffer.text.string())),
            None => Box::new(self.plain_file(path)?),
        })
    }

    fn write(&self, _: &str, _: &[u8]) -> io::Result<()> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "in an editor, nothing is saved"))
    }

    /// A buffer's file need not exist yet, and has the same identity once it does.
    fn identity(&self, path: &str) -> String {
        let path = std::path::absolute(self.folder.join(path)).unwrap_or_else(|_| path.into());
        let real = |head: &Path| {
            let rest = path.strip_prefix(head).ok()?;
            Some(fs::canonicalize(head).ok()?.components().chain(rest.components()).collect::<PathBuf>())
        };
        path.ancestors().find_map(real).as_ref().unwrap_or(&path).display().to_string()
    }
}
