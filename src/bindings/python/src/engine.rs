//! A session that works on a thread of its own, while the caller's thread serves Python: signals, output and input.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{io, panic, thread};

use kalmar::{Builder, Diagnostic, Disk, Given, Output, Session, Source, machine};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::answer::Answer;
use crate::errors::{after_failures, exception};
use crate::gauge::Gauge;
use crate::{inward, outward};

/// How long a signal may wait.
const PATIENCE: Duration = Duration::from_millis(20);
/// How far the session's output may run ahead of Python.
const BACKLOG: usize = 64;
/// The failed checks that an exception spells out. Its message counts them all.
const MOST_FAILURES: usize = 100;

enum Event {
    Said(Box<Output>),
    Asked(String, Sender<Option<String>>),
    Ended,
}

/// The way to the caller of the running call.
#[derive(Clone, Default)]
struct Line(Arc<Mutex<Option<SyncSender<Event>>>>);

impl Line {
    fn connect(&self, sender: Option<SyncSender<Event>>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = sender;
    }

    fn send(&self, event: Event) -> Option<()> {
        self.0.lock().ok()?.as_ref()?.send(event).ok()
    }
}

/// It ends the call when it is dropped, also by a panic.
struct Call<'a>(&'a Line);

impl Drop for Call<'_> {
    fn drop(&mut self) {
        self.0.send(Event::Ended);
        self.0.connect(None);
    }
}

/// Its callers take turns by a lock of Python's, which they can wait for without the GIL.
#[pyclass(frozen, module = "kalmar._native")]
pub struct Engine {
    /// Boxed, since it needs more alignment than Python gives its objects.
    session: Box<Mutex<Session>>,
    line: Line,
    disk: Disk,
    gauge: Arc<Gauge>,
    max_memory: u64,
}

#[pymethods]
impl Engine {
    #[new]
    fn new(
        py: Python<'_>,
        timeout: Option<f64>,
        max_memory: Option<&str>,
        threads: Option<NonZero<usize>>,
    ) -> PyResult<Self> {
        let (is_given, max_memory) = (max_memory.is_some(), memory_limit(max_memory)?);
        let (line, disk, gauge) = (Line::default(), Disk::default(), Arc::new(Gauge::default()));
        let (said, asked, read) = (line.clone(), line.clone(), gauge.clone());
        let builder = Session::builder()
            .files(disk.clone())
            .threads(machine::threads(threads))
            .max_memory(max_memory)
            .memory_gauge(move || if is_given { read.own() } else { read.own_and_half_of_the_rest() })
            .output(move |output| {
                said.send(Event::Said(output.into())).ok_or(io::ErrorKind::BrokenPipe.into())
            })
            .input(move |prompt| {
                let (reply, replies) = mpsc::channel();
                asked.send(Event::Asked(prompt.to_owned(), reply))?;
                replies.recv().ok()?
            });
        let timeout = timeout.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let session = py.detach(|| timeout.into_iter().fold(builder, Builder::timeout).build());
        Ok(Self { session: Box::new(Mutex::new(session)), line, disk, gauge, max_memory })
    }

    fn run(
        &self,
        name: &str,
        source: &str,
        values: &Bound<'_, PyDict>,
        host: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        self.call(values, host, |session, values| session.run_with(name, source, values))
    }

    fn load(&self, path: PathBuf, values: &Bound<'_, PyDict>, host: &Bound<'_, PyAny>) -> PyResult<()> {
        let name = path.display().to_string();
        let unread = |error| Diagnostic::error(format!("cannot read {name}: {error}"), None);
        let source =
            host.py().detach(|| Source::decode(&name, &self.disk.read_source(&path).map_err(unread)?));
        self.run(&name, &source.map_err(|diagnostic| exception(host.py(), &diagnostic))?.text, values, host)
    }

    fn eval<'py>(
        &self,
        source: &str,
        values: &Bound<'py, PyDict>,
        host: &Bound<'py, PyAny>,
        owner: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let answer = self.call(values, host, |session, values| session.eval_with(source, values))?;
        let value = outward::value(&answer, owner);
        // Python's copy is not the session's, and the answer's memory is given back by the session.
        self.gauge.resume();
        let value = value?;
        if let kalmar::Data::Record(_) = answer.data() {
            value.setattr("_view", Answer(answer))?;
        } else {
            drop(answer);
        }
        self.gauge.pause();
        Ok(value)
    }

    fn files(&self) -> Vec<PathBuf> {
        self.disk.files_read()
    }
}

impl Engine {
    fn call<T: Send>(
        &self,
        values: &Bound<'_, PyDict>,
        host: &Bound<'_, PyAny>,
        work: impl FnOnce(&mut Session, &[(String, Given)]) -> Result<T, Diagnostic> + Send,
    ) -> PyResult<T> {
        let (py, values) = (host.py(), inward::named(values, self.max_memory)?);
        let session = &mut *self.session()?;
        let (interrupt, (sender, mut events)) = (session.interrupt(), mpsc::sync_channel(BACKLOG));
        self.line.connect(Some(sender));
        self.gauge.resume();
        let (mut failures, mut stop) = (vec![], None);
        let result = thread::scope(|scope| {
            let worker =
                thread::Builder::new().stack_size(Session::STACK_BYTES).spawn_scoped(scope, || {
                    let _call = Call(&self.line);
                    work(session, &values)
                })?;
            loop {
                let event = wait(py, &mut events);
                if matches!(event, Ok(Event::Ended) | Err(RecvTimeoutError::Disconnected)) {
                    break;
                }
                if stop.is_none() {
                    let served = event.map_or(Ok(()), |event| serve(host, event, &mut failures));
                    stop = served.and_then(|()| py.check_signals()).err();
                }
                // Again and again, since a run forgets an interrupt from before its start.
                stop.iter().for_each(|_| interrupt.raise());
            }
            io::Result::Ok(py.detach(|| worker.join()).unwrap_or_else(|cause| panic::resume_unwind(cause)))
        });
        self.gauge.pause();
        stop.map_or(Ok(()), Err)?;
        result?.map_err(|diagnostic| after_failures(py, &failures, &diagnostic))
    }

    fn session(&self) -> PyResult<MutexGuard<'_, Session>> {
        let lost =
            "this session is of no more use: it was at work when the process was forked, or it has crashed";
        self.session.try_lock().map_err(|_| PyRuntimeError::new_err(lost))
    }
}

fn wait(py: Python<'_>, events: &mut Receiver<Event>) -> Result<Event, RecvTimeoutError> {
    // Only a unique reference to a receiver may cross to code without the GIL.
    py.detach(move || { events }.recv_timeout(PATIENCE))
}

fn serve(host: &Bound<'_, PyAny>, event: Event, failures: &mut Vec<Diagnostic>) -> PyResult<()> {
    match event {
        Event::Said(output) => match *output {
            Output::Result(answer) => _ = host.call_method1("show", (Answer(answer),))?,
            Output::Remark(remark) => _ = host.call_method1("remark", (remark,))?,
            Output::Failure(failure) if failures.len() < MOST_FAILURES => failures.push(failure),
            _ => {}
        },
        Event::Asked(prompt, reply) => _ = reply.send(host.call_method1("ask", (prompt,))?.extract()?),
        Event::Ended => {}
    }
    Ok(())
}

/// The bytes that a size such as `2G` stands for, or else the default limit.
#[pyfunction]
pub fn memory_limit(size: Option<&str>) -> PyResult<u64> {
    let bytes = size.map_or_else(|| Ok(machine::default_memory()), machine::parse_size);
    bytes.map_err(|hint| PyValueError::new_err(format!("max_memory: {hint}")))
}
