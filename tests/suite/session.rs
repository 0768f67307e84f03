//! The library, as a program that embeds it sees it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use kalmar::{Cause, Format, Session};

#[test]
fn eval_gives_the_last_value_in_the_format() {
    let mut session = Session::builder().format(Format::Json).build();
    session.set("n", "3").unwrap();
    assert_eq!(session.eval("let n = 1; n; {n, inf}").unwrap(), r#"[3,"inf"]"#);
    assert_eq!(session.eval("let m = n").unwrap(), "");
}

#[test]
fn a_let_that_does_not_run_takes_nothing_away() {
    let mut session = Session::builder().build();
    session.eval("fn f() = 1; let old = 2").unwrap();
    session.eval("let ran = 3; let f = 1 // 0; let (old, abs, new) = (0, 0, 0); fn g() = abs").unwrap_err();
    assert_eq!(session.eval("(f(), old, ran, abs(-4), g())").unwrap(), "[1, 2, 3, 4, abs]");
    assert_eq!(session.source_of("old").unwrap(), "let old = 2");
    assert!(session.eval("new").unwrap_err().message().contains("unknown name"));
}

#[test]
fn a_session_has_no_files_unless_it_is_given_some() {
    let refusal = Session::builder().build().eval("use \"Cargo.toml\"").unwrap_err();
    assert!(refusal.message().contains("given no files"), "{refusal}");
}

#[test]
fn another_thread_interrupts_and_nothing_is_lost() {
    let (started, has_started) = mpsc::channel();
    let mut session = Session::builder().progress(move |_| _ = started.send(())).build();
    let interrupt = session.interrupt();
    let worker = thread::spawn(move || {
        let stop = session.eval("let kept = 7; first(n for n in 1..inf if n < 0)").unwrap_err();
        (stop.cause(), session.eval("count(n > kept for n in 1..10000)").unwrap())
    });
    has_started.recv().unwrap();
    interrupt.raise();
    assert_eq!(worker.join().unwrap(), (Cause::Interrupted, "9993".into()));
}

#[test]
fn entries_share_the_timeout_only_in_one_run() {
    static SECONDS: AtomicU64 = AtomicU64::new(0);
    let builder = Session::builder().clock(|| Duration::from_secs(SECONDS.load(Relaxed)));
    let mut session = builder.timeout(Duration::from_secs(5)).build();
    for (is_one_run, cause) in [(false, None), (true, Some(Cause::Limit))] {
        session.set_one_run(is_one_run);
        SECONDS.fetch_add(10, Relaxed);
        assert_eq!(session.eval("count(odd(n) for n in 1..100000)").err().map(|stop| stop.cause()), cause);
    }
}
