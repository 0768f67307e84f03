//! Files as git has them, through the `git` command.

use std::io::{self, ErrorKind, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::{fs, thread};

use kalmar::Files;

use crate::files::DISK;

/// The index, where a tree is wanted.
pub const INDEX: &str = ":0";
pub const WORKING_TREE: &str = "the working tree";
/// No source or data file may be larger.
const MAX_BYTES: u64 = 256 << 20;

#[derive(Clone)]
pub struct Repository {
    /// The top of the working tree.
    root: PathBuf,
}

/// What a path is in a tree.
#[derive(PartialEq)]
pub enum Entry {
    Blob {
        id: String,
        size: u64,
    },
    /// A link that leads out of the repository, to this path from its top.
    Outside(PathBuf),
    Missing,
}

/// The files of a commit or of the index.
#[derive(Clone)]
pub struct Tree {
    pub repository: Repository,
    /// An object's id, or [`INDEX`].
    pub id: String,
    /// What messages call it.
    pub name: String,
    /// The other places that may have been meant, with `None` for the working tree. A file is read only if they all
    /// agree on it.
    pub rivals: Vec<Option<Tree>>,
}

/// Finds the tree when a file of it is first wanted. With none, the files are those on disk.
pub type Origin = LazyLock<Option<Tree>, Box<dyn FnOnce() -> Option<Tree> + Send>>;

/// The disk, and some trees. A name that starts with a tree's prefix goes on with a path in that tree, and so do the
/// names of the files that it uses or reads.
pub struct Trees(pub Vec<(String, Origin)>);

impl Repository {
    /// The one in whose top folder git starts a diff driver.
    pub fn here() -> Self {
        Self { root: ".".into() }
    }

    /// The one that holds a file, and the file's path from its top.
    pub fn holding(file: &Path) -> io::Result<(Self, PathBuf)> {
        let folder = file.parent().filter(|own| *own != Path::new("")).unwrap_or(Path::new("."));
        let mut command =
            Self { root: folder.into() }.git(&["rev-parse", "--show-toplevel", "--show-prefix"]);
        // In a hook, this alone would make the folder pass for the top.
        if std::env::var_os("GIT_WORK_TREE").is_none() {
            command.env_remove("GIT_DIR");
        }
        let answer = text(output(&mut command, "")?);
        let (root, prefix) = answer.split_once('\n').unwrap_or((&answer, ""));
        Ok((Self { root: root.into() }, Path::new(prefix).join(file.file_name().unwrap_or_default())))
    }

    fn git(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.root).arg("--literal-pathspecs").args(arguments);
        command
    }

    /// Whatever the revision looks like, git takes it for no option.
    pub fn tree(&self, revision: &str) -> Option<Tree> {
        let verified = |name: &str| {
            let id =
                output(&mut self.git(&["rev-parse", "--verify", "--quiet", "--end-of-options", name]), "");
            id.ok().map(text).filter(|id| is_id(id))
        };
        let id = verified(&format!("{}^{{tree}}", verified(revision)?))?;
        Some(Tree { repository: self.clone(), id, name: revision.to_owned(), rivals: vec![] })
    }

    /// The commits that change a file, the newest first.
    pub fn commits(&self, path: &str) -> Vec<String> {
        let listed = output(&mut self.git(&["rev-list", "--all", "--full-history", "--", path]), "");
        text(listed.unwrap_or_default()).lines().map(str::to_owned).collect()
    }

    /// What a path from the top is in each of these trees or commits.
    pub fn entries(&self, trees: &[String], path: &str) -> io::Result<Vec<Entry>> {
        if path.contains(['\n', '\r', '\0']) {
            return Err(io::Error::other("git cannot be asked for a name with a line break"));
        }
        let questions: String = trees.iter().map(|tree| format!("{tree}:{path}\n")).collect();
        let answer =
            text(output(&mut self.git(&["cat-file", "--batch-check", "--follow-symlinks"]), &questions)?);
        let mut lines = answer.lines();
        let mut entry = || match lines.next()?.split(' ').collect::<Vec<_>>()[..] {
            [id, "blob", size] if is_id(id) => {
                Some(Entry::Blob { id: id.to_owned(), size: size.parse().ok()? })
            }
            ["symlink", _] => Some(Entry::Outside(lines.next()?.into())),
            ["dangling" | "loop" | "notdir", _] => lines.next().and(None),
            _ => None,
        };
        Ok(trees.iter().map(|_| entry().unwrap_or(Entry::Missing)).collect())
    }
}

impl Tree {
    /// What lies outside the repository has no history, and is read from disk.
    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = self.own(path)?;
        for rival in &self.rivals {
            let other = match rival {
                Some(tree) => tree.own(path),
                None => on_disk(&self.repository.root.join(path)),
            };
            if other.ok().as_ref() != Some(&bytes) {
                let other = rival.as_ref().map_or(WORKING_TREE, |tree| &tree.name);
                return Err(io::Error::other(format!(
                    "it differs between {} and {other}, and git does not say which is meant; use `kalmar diff --rev`",
                    self.name
                )));
            }
        }
        Ok(bytes)
    }

    fn own(&self, path: &Path) -> io::Result<Vec<u8>> {
        let (repository, path) = (&self.repository, normal(path));
        if !matches!(path.components().next(), Some(Component::Normal(_))) {
            return on_disk(&repository.root.join(path));
        }
        let path = path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        match repository.entries(std::slice::from_ref(&self.id), &path)?.remove(0) {
            Entry::Blob { size, .. } if size > MAX_BYTES => Err(ErrorKind::FileTooLarge.into()),
            // The filters make it what a checkout would write.
            Entry::Blob { id, .. } => {
                output(&mut repository.git(&["cat-file", "--filters", &format!("--path={path}"), &id]), "")
            }
            Entry::Outside(target) => on_disk(&repository.root.join(target)),
            Entry::Missing => {
                Err(io::Error::new(ErrorKind::NotFound, format!("{} has no such file", self.name)))
            }
        }
    }
}

impl Trees {
    /// The tree of a name, if it has one, and its path there or on disk.
    fn locate<'a>(&self, name: &'a str) -> (Option<&Tree>, &'a str) {
        let found = self.0.iter().find_map(|(prefix, tree)| Some((tree, name.strip_prefix(prefix)?)));
        found.map_or((None, name), |(tree, path)| (tree.as_ref(), path))
    }

    /// Both versions of the rules ask for an absolute path by one name, so it must stand for one content.
    fn check_absolute(&self, name: &str) -> io::Result<()> {
        let Some(file) = Path::new(name).is_absolute().then(|| fs::canonicalize(name).ok()).flatten() else {
            return Ok(());
        };
        for tree in self.0.iter().filter_map(|(_, tree)| tree.as_ref()) {
            if let Ok(path) = file.strip_prefix(fs::canonicalize(&tree.repository.root)?)
                && tree.own(path).is_ok_and(|old| on_disk(&file).is_ok_and(|new| new != old))
            {
                return Err(io::Error::other(format!(
                    "it has changed since {}, and only a relative path can name an old version",
                    tree.name
                )));
            }
        }
        Ok(())
    }
}

impl Files for Trees {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        match self.locate(name) {
            (Some(tree), path) => tree.read(Path::new(path)),
            (None, path) => self.check_absolute(path).and_then(|()| DISK.read(path)),
        }
    }

    fn open(&self, name: &str) -> io::Result<Box<dyn Read + '_>> {
        match self.locate(name) {
            (Some(_), _) => Ok(Box::new(io::Cursor::new(self.read(name)?))),
            (None, path) => self.check_absolute(path).and_then(|()| DISK.open(path)),
        }
    }

    /// To look at another's branch must not change a file.
    fn write(&self, _: &str, _: &[u8]) -> io::Result<()> {
        Err(io::Error::new(ErrorKind::PermissionDenied, "a diff under git saves nothing"))
    }

    fn identity(&self, name: &str) -> String {
        match self.locate(name) {
            (Some(tree), path) => format!("{}:{}", tree.id, normal(Path::new(path)).display()),
            (None, path) => DISK.identity(path),
        }
    }
}

/// Whether it is the name of an object.
pub fn is_id(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// Without `.`, and with `..` only at its start.
fn normal(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components().filter(|&part| part != Component::CurDir) {
        match part {
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            _ => normal.push(part),
        }
    }
    normal
}

fn on_disk(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = vec![];
    fs::File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes).map(|_| bytes)
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8_lossy(&bytes).trim_end_matches('\n').to_owned()
}

/// An error has git's own words.
fn output(command: &mut Command, input: &str) -> io::Result<Vec<u8>> {
    let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = started.map_err(|error| io::Error::other(format!("cannot run `git`: {error}")))?;
    let pipe = child.stdin.take();
    let output = thread::scope(|scope| {
        thread::Builder::new()
            .spawn_scoped(scope, || pipe.map(|mut pipe| pipe.write_all(input.as_bytes())))?;
        child.wait_with_output()
    })?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(io::Error::other(text(output.stderr).trim_start_matches("fatal: ").to_owned())),
    }
}
