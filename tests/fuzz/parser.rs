//! Any bytes, as a Kalmar source: decoded, parsed and checked, but never run.
#![no_main]

use std::sync::Mutex;

use kalmar::Session;
use kalmar::internal::decode;

/// A session keeps every source, so it is replaced after this many.
const ENTRIES: usize = 1000;

static SESSION: Mutex<(Option<Session>, usize)> = Mutex::new((None, 0));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = decode("input", bytes) else { return };
    let (session, entries) = &mut *SESSION.lock().unwrap();
    *entries += 1;
    session.take_if(|_| *entries % ENTRIES == 0);
    let session = session.get_or_insert_with(|| Session::builder().build());
    // One mistake keeps the whole entry from running.
    let shown = session.run("input", &format!("move 0;\n{text}")).unwrap_err().to_string();
    assert!(
        !shown.contains(|letter: char| letter.is_control() && !matches!(letter, '\n' | '\t')),
        "{shown:?}"
    );
});
