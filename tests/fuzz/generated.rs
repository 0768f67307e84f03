//! Well-formed programs with random rules, which changing bytes at random would seldom reach.
#![no_main]

use kalmar_fuzz::bounded::assert_agree;
use kalmar_fuzz::programs::Choices;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let entries = Choices::new(bytes).program();
    if std::env::var_os("SHOW_PROGRAM").is_some() {
        println!("{}", entries.join("\n"));
    }
    assert_agree(&entries.iter().map(String::as_str).collect::<Vec<_>>());
});
