//! Any text, run as a program under limits. The two engines must agree.
#![no_main]

use kalmar::{Engine, Format};
use kalmar_fuzz::bounded::{Run, assert_agree};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = String::from_utf8_lossy(bytes);
    match bytes.len() % 4 {
        0 => _ = Run::new(Engine::Auto, Format::Text).enter(&source),
        1 => _ = Run::new(Engine::Auto, Format::Csv).enter(&source),
        _ => _ = assert_agree(&[&source]),
    }
});
