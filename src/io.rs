//! What a session is given to reach the outside: its output, files, and a player's answers.

use std::io;

use crate::answer::{Answer, Format};
use crate::diagnostic::Diagnostic;
use crate::render::colour::Paint;
use crate::theory::{Play, Player};

/// Something that a running program has to say. None ends in a line break.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Output {
    /// A value, a report or a printed line. It displays in the session's format.
    Result(Answer),
    /// A line about the run: a check that passed, a file that was saved.
    Remark(String),
    /// A check that failed. The run goes on.
    Failure(Diagnostic),
}

/// The files that `use` and `read` read, and that `save` writes.
pub trait Files: Send {
    /// The whole of a file.
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;

    /// A data file, for `read`, which stops at its limits before it has taken the whole.
    fn open(&self, path: &str) -> io::Result<Box<dyn io::Read + '_>> {
        Ok(Box::new(io::Cursor::new(self.read(path)?)))
    }

    /// Replaces the file, or on failure leaves it as it was.
    fn write(&self, path: &str, contents: &[u8]) -> io::Result<()>;

    /// A name that is the same for every path to one file.
    fn identity(&self, path: &str) -> String {
        path.to_owned()
    }
}

/// An error stops the run.
pub type Show = Box<dyn FnMut(Output) -> io::Result<()> + Send>;
/// Shows a prompt and reads a line; `None` when there is no more input.
pub type Ask = Box<dyn FnMut(&str) -> Option<String> + Send>;
/// Is given the source of a position to play, and the side to play it on.
pub type Invite = Box<dyn FnMut(&str, Play, Player) + Send>;

pub struct Io {
    pub format: Format,
    pub colour: bool,
    pub width: Box<dyn Fn() -> Option<usize> + Send>,
    pub show: Show,
    pub ask: Option<Ask>,
    pub invite: Option<Invite>,
    pub files: Box<dyn Files>,
    /// Whether `save` and `play` are left undone.
    pub is_dry: bool,
}

impl Io {
    /// As the terminal is now. What a program reads never depends on its width.
    pub fn paint(&self) -> Paint {
        let width = (self.width)().filter(|&columns| columns > 0 && self.format == Format::Text);
        Paint { colour: self.colour, columns: width.map_or(Paint::PLAIN.columns, |own| own.clamp(20, 1000)) }
    }
}

impl Default for Io {
    fn default() -> Self {
        Self {
            format: Format::Text,
            colour: false,
            width: Box::new(|| None),
            show: Box::new(|_| Ok(())),
            ask: None,
            invite: None,
            files: Box::new(NoFiles),
            is_dry: false,
        }
    }
}

struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &str) -> io::Result<Vec<u8>> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "this session was given no files"))
    }

    fn write(&self, path: &str, _: &[u8]) -> io::Result<()> {
        self.read(path).map(drop)
    }
}
