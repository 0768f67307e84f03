//! The values and verdicts of a saved file, computed on threads of their own.
//!
//! One thread gives each statement a short turn. If that was too short for any, another runs the file again
//! with the whole time. So a slow statement holds up neither the later ones nor another file's quick ones.

use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use kalmar::{Cause, Ending, Interrupt, Session, Verdict, analyse};
use lsp_types::{DiagnosticSeverity, Uri};

use super::labels::Shown;
use super::problems::{self, Finding};
use super::settings::Settings;
use super::workspace::{Buffer, Workspace};

const SHORT_TURN: Duration = Duration::from_millis(200);
/// How often the editor is told of new values.
const PACE: Duration = Duration::from_millis(100);

const OUT_OF_TIME: &str = "? not computed within the file's time";

/// What is known of one statement.
#[derive(Clone)]
pub struct Note {
    pub bytes: Range<usize>,
    /// What stands beside it, if anything, and all that it has shown.
    pub label: String,
    pub detail: String,
    pub finding: Option<Finding>,
    /// Whether it waits for its long turn.
    is_waiting: bool,
}

/// The work on one version of a buffer. To drop it is to cancel it.
pub struct Run(Arc<Job>);

struct Job {
    buffer: Buffer,
    workspace: Workspace,
    settings: Settings,
    /// One for each statement so far.
    notes: Mutex<Vec<Note>>,
    is_cancelled: AtomicBool,
    interrupt: Mutex<Interrupt>,
    /// When the editor was last told, and whether there is news since.
    told: Mutex<(Instant, bool)>,
    tell: Box<dyn Fn(Uri) + Send + Sync>,
}

/// The queue of the short turns.
pub struct Workers(Sender<Arc<Job>>);

impl Workers {
    pub fn new() -> Self {
        let slow = worker(|job| {
            job.turn(job.settings.timeout, true);
            job.give_up(OUT_OF_TIME);
        });
        Self(worker(move |job| {
            job.turn(SHORT_TURN.min(job.settings.timeout), false);
            if lock(&job.notes).iter().any(|note| note.is_waiting) {
                _ = slow.send(job.clone());
            }
        }))
    }

    /// `tell` is called whenever there are new notes.
    pub fn start(
        &self,
        buffer: Buffer,
        workspace: Workspace,
        settings: Settings,
        tell: impl Fn(Uri) + Send + Sync + 'static,
    ) -> Run {
        let (notes, is_cancelled, interrupt) = Default::default();
        let (told, tell) = (Mutex::new((Instant::now(), false)), Box::new(tell));
        let job = Arc::new(Job { buffer, workspace, settings, notes, is_cancelled, interrupt, told, tell });
        _ = self.0.send(job.clone());
        Run(job)
    }
}

fn worker(work: impl Fn(&Arc<Job>) + Send + 'static) -> Sender<Arc<Job>> {
    let (sender, jobs) = mpsc::channel::<Arc<Job>>();
    // The deepest program is dropped outside of any run.
    _ = thread::Builder::new().stack_size(Session::STACK_BYTES).spawn(move || {
        for job in jobs.into_iter().filter(|job| !job.is_cancelled.load(Relaxed)) {
            if panic::catch_unwind(AssertUnwindSafe(|| work(&job))).is_err() {
                job.give_up("? not computed, by a fault of Kalmar's");
            }
            job.tell_news(Duration::ZERO);
        }
    });
    sender
}

impl Run {
    pub fn notes(&self) -> Vec<Note> {
        lock(&self.0.notes).iter().filter(|note| !note.label.is_empty()).cloned().collect()
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.0.is_cancelled.store(true, Relaxed);
        lock(&self.0.interrupt).raise();
    }
}

impl Job {
    fn turn(self: &Arc<Self>, timeout: Duration, is_last: bool) {
        let (Self { buffer, workspace, settings, .. }, start) = (&**self, Instant::now());
        let (job, shown) = (self.clone(), Arc::new(Mutex::new(Shown::default())));
        let is_over =
            move |job: &Self| job.is_cancelled.load(Relaxed) || start.elapsed() > job.settings.file_timeout;
        let files = workspace.within(Path::new(&buffer.name).parent().unwrap_or(Path::new("")));
        let sink = shown.clone();
        let builder =
            Session::builder().dry_run().files(files).timeout(timeout).max_memory(settings.max_memory);
        let builder = builder.output(move |output| {
            lock(&sink).add(&output);
            Ok(())
        });
        // A statement forgets an interrupt that came just before it began, so that is raised again.
        let builder = builder.progress(move |_| match is_over(&job) {
            true => lock(&job.interrupt).raise(),
            false => job.tell_news(PACE),
        });
        let mut session = builder.build();
        *lock(&self.interrupt) = session.interrupt();
        let (text, context) = (buffer.text.string(), session.context().files(workspace.clone()));
        let (analysis, mut locate) = (analyse(&buffer.name, &text, &context), workspace.locator());
        let mut steps = match session.steps(&buffer.name, &text) {
            Ok(steps) => steps,
            // To read a long file may take more than a short turn.
            Err(stop) if stop.cause() == Cause::Limit && !is_last => {
                return self.turn(settings.timeout, true);
            }
            Err(stop) => {
                let finding = Some(problems::finding(&stop.problems()[0], 0..0, buffer, &mut locate));
                let (label, detail) = Shown::default().words(&Ending::Stopped(stop));
                return self.note(0, Note { bytes: 0..0, label, detail, finding, is_waiting: false });
            }
        };
        // After the last of the slow statements, a second turn has nothing new to find.
        let last = lock(&self.notes).iter().rposition(|note| note.is_waiting);
        for index in 0..=last.unwrap_or(usize::MAX) {
            let Some(location) = steps.upcoming() else { break };
            let bytes = problems::place_of(&location, &analysis, buffer).unwrap_or_default();
            let ending = (!is_over(self)).then(|| steps.next()).flatten().map(|step| step.ending);
            let is_interrupt =
                |own: &Ending| matches!(own, Ending::Stopped(stop) if stop.cause() == Cause::Interrupted);
            let Some(ending) = ending.filter(|own| !is_interrupt(own)) else {
                if last.is_none() {
                    let (label, detail) = (OUT_OF_TIME.into(), String::new());
                    self.note(index, Note { bytes, label, detail, finding: None, is_waiting: false });
                }
                break;
            };
            let (mut label, detail) = std::mem::take(&mut *lock(&shown)).words(&ending);
            let (stop, is_waiting) = match &ending {
                Ending::Stopped(stop) if stop.cause() == Cause::Limit && !is_last => (None, true),
                Ending::Stopped(stop) | Ending::Checked(Verdict::Failed(stop)) => (Some(stop), false),
                Ending::Skipped => (None, !is_last && lock(&self.notes).iter().any(|note| note.is_waiting)),
                _ => (None, false),
            };
            let finding = stop.map(|stop| {
                let mut finding = problems::finding(&stop.problems()[0], bytes.clone(), buffer, &mut locate);
                if stop.cause() == Cause::Limit {
                    finding.0.severity = Some(DiagnosticSeverity::Warning);
                }
                finding
            });
            if is_waiting {
                label = "…".into();
            }
            self.note(index, Note { bytes, label, detail, finding, is_waiting });
        }
    }

    fn note(&self, index: usize, note: Note) {
        let mut notes = lock(&self.notes);
        match notes.get_mut(index) {
            Some(old) => *old = note,
            None => notes.push(note),
        }
        drop(notes);
        lock(&self.told).1 = true;
        self.tell_news(PACE);
    }

    fn give_up(&self, label: &str) {
        for note in lock(&self.notes).iter_mut().filter(|note| note.is_waiting) {
            (note.label, note.is_waiting) = (label.into(), false);
            lock(&self.told).1 = true;
        }
    }

    fn tell_news(&self, pause: Duration) {
        let mut told = lock(&self.told);
        if told.1 && told.0.elapsed() >= pause {
            *told = (Instant::now(), false);
            (self.tell)(self.buffer.uri.clone());
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
