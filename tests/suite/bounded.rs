//! Runs any program under limits, on both engines. The fuzz targets use this file too.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use kalmar::{Builder, Cause, Engine, Format, Output, Session};

/// A clock that moves on a millisecond each time it is read, so that every run stops at the same place.
pub fn counting_clock() -> impl Fn() -> Duration + Send + Sync {
    let readings = AtomicU64::new(0);
    move || Duration::from_millis(readings.fetch_add(1, Relaxed))
}

/// A session that does about 100,000 steps of work for each entry.
pub fn limited() -> Builder {
    Session::builder().clock(counting_clock()).timeout(Duration::from_millis(25)).max_memory(1 << 30)
}

/// One engine's session, and what it has printed.
pub struct Run {
    session: Session,
    printed: Arc<Mutex<Vec<String>>>,
}

impl Run {
    pub fn new(engine: Engine, format: Format) -> Self {
        let printed = Arc::new(Mutex::new(vec![]));
        let sink = printed.clone();
        let builder = limited().engine(engine).format(format).output(move |output| {
            match output {
                Output::Result(text) => sink.lock().unwrap().push(text),
                Output::Failure(diagnostic) => sink.lock().unwrap().push(diagnostic.to_string()),
                _ => {}
            }
            Ok(())
        });
        Self { session: builder.build(), printed }
    }

    /// What the entry prints, and why it stopped, if it did.
    pub fn enter(&mut self, source: &str) -> (Vec<String>, Option<Cause>) {
        let stop = self.session.run("input", source).err();
        assert!(stop.as_ref().is_none_or(|diagnostic| !diagnostic.to_string().is_empty()));
        (std::mem::take(&mut self.printed.lock().unwrap()), stop.map(|diagnostic| diagnostic.cause()))
    }
}

/// Panics if the engines print different things, as far as both come. Returns how many were compared.
pub fn assert_agree(entries: &[&str]) -> usize {
    // These say how a value was found, or leave out what takes too long.
    let may_differ = |entry: &str| ["explain", "period", "diff"].iter().any(|word| entry.contains(word));
    let mut auto = Run::new(Engine::Auto, Format::Json);
    let mut plain = None;
    let mut compared = 0;
    for entry in entries {
        let (fast, _) = auto.enter(entry);
        if entries.len() == 1 && (fast.is_empty() || may_differ(entry)) {
            break;
        }
        let (slow, _) = plain.get_or_insert_with(|| Run::new(Engine::Plain, Format::Json)).enter(entry);
        for (fast, slow) in fast.iter().zip(&slow).filter(|_| !may_differ(entry)) {
            if !fast.contains("null") && !slow.contains("null") {
                assert_eq!(fast, slow, "the engines part at `{entry}` of\n{}", entries.join("\n"));
                compared += 1;
            }
        }
    }
    compared
}
