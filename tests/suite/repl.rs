//! The prompt, on a pseudo-terminal.
#![cfg(unix)]

use std::fs;
use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::Child;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use pty_process::Size;
use pty_process::blocking::{Command, Pty, open};
use regex_lite::Regex;
use tempfile::{TempDir, tempdir};

use crate::common::{KALMAR, heed_ctrl_c, kalmar_in, kill};

const ENDLESS: &str = "first(n for n in 1..inf if n < 0)";
/// The line editor switches bracketed paste on when it starts to read an entry, and off when it has one.
const READING: &str = "\x1b[?2004h";
const HAS_READ: &str = "\x1b[?2004l";
/// Far longer than any load on the machine explains. It only turns a hang into a message.
const HUNG: Duration = Duration::from_secs(300);

pub struct Terminal {
    child: Child,
    pub keyboard: Arc<Pty>,
    screen: Receiver<Vec<u8>>,
    unread: Vec<u8>,
}

impl Terminal {
    fn open(home: &TempDir, arguments: &[&str], variables: &[(&str, &str)]) -> Self {
        Self::run(KALMAR, home, arguments, variables)
    }

    fn run(program: &str, home: &TempDir, arguments: &[&str], variables: &[(&str, &str)]) -> Self {
        heed_ctrl_c();
        let (pty, end) = open().unwrap();
        pty.resize(Size::new(40, 120)).unwrap();
        let command =
            Command::new(program).args(arguments).current_dir(home).env_clear().env("HOME", home.path());
        let child = command.env("TERM", "xterm").envs(variables.iter().copied()).spawn(end).unwrap();
        let (keyboard, (sender, screen)) = (Arc::new(pty), mpsc::channel());
        let pty = keyboard.clone();
        thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(length @ 1..) = (&*pty).read(&mut bytes) {
                _ = sender.send(bytes[..length].to_vec());
            }
        });
        Self { child, keyboard, screen, unread: vec![] }
    }

    pub fn at_prompt(home: &TempDir, arguments: &[&str]) -> Self {
        let mut terminal = Self::open(home, arguments, &[]);
        terminal.until(READING);
        terminal
    }

    fn press(&mut self, keys: &str) {
        (&*self.keyboard).write_all(keys.as_bytes()).unwrap();
    }

    /// All that shows before these words, with its escape sequences.
    #[track_caller]
    fn until(&mut self, words: &str) -> String {
        loop {
            if let Some(at) = self.unread.windows(words.len()).position(|window| window == words.as_bytes()) {
                let shown: Vec<_> = self.unread.drain(..at + words.len()).take(at).collect();
                return String::from_utf8_lossy(&shown).into_owned();
            }
            assert!(self.read(), "no {words:?} in {:?}", String::from_utf8_lossy(&self.unread));
        }
    }

    /// Waits for more to show, and says whether any did before the terminal was closed.
    #[track_caller]
    fn read(&mut self) -> bool {
        match self.screen.recv_timeout(HUNG) {
            Ok(bytes) => self.unread.extend(bytes),
            Err(RecvTimeoutError::Disconnected) => return false,
            Err(RecvTimeoutError::Timeout) => {
                panic!("it hangs after {:?}", String::from_utf8_lossy(&self.unread))
            }
        }
        true
    }

    /// All that shows until the terminal is closed.
    fn rest(&mut self) -> String {
        while self.read() {}
        String::from_utf8_lossy(&std::mem::take(&mut self.unread)).into_owned()
    }

    fn is_raw(&self) -> bool {
        let modes = rustix::termios::tcgetattr(&*self.keyboard).unwrap().local_modes;
        !modes.contains(rustix::termios::LocalModes::ECHO)
    }

    /// The plain text that shows before the next prompt.
    #[track_caller]
    fn answer(&mut self) -> String {
        let escapes = Regex::new("\x1b\\[[0-9;?]*[a-zA-Z]|\r").unwrap();
        escapes.replace_all(&self.until(READING), "").trim().to_owned()
    }

    #[track_caller]
    pub fn enter(&mut self, keys: &str) -> String {
        self.press(&format!("{keys}\r"));
        self.until(HAS_READ);
        self.answer()
    }

    #[track_caller]
    fn expect(&mut self, keys: &str, words: &str) {
        let answer = self.enter(keys);
        assert!(answer.contains(words), "{keys} shows:\n{answer}");
    }

    fn leave(mut self, keys: &str) {
        self.press(keys);
        assert_eq!(self.child.wait().unwrap().code(), Some(0));
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn an_entry_goes_on_until_it_is_finished() {
    let home = tempdir().unwrap();
    let mut terminal = Terminal::at_prompt(&home, &[]);
    assert_eq!(terminal.enter("## Take two.\rgame two(n) {\r\r  move self(n - 2)\r}"), "");
    assert_eq!(terminal.enter("grundy(two(2)) +\r10"), "11");
    assert_eq!(terminal.enter("_ * 2"), "22");
    terminal.expect("check n < 3\x1b\r  for n in 0..2", "3 cases");
    terminal.expect("\x1b[200~fn f(n) = if n > 0\n  then 1\n  else 2\nf(0)\x1b[201~", "2");
    terminal.expect("[1,\r\r", "never closed");
    assert_eq!(terminal.enter(":help two"), "game two(n)\n  Take two.");
    terminal.leave("\x04");
}

#[test]
fn commands_tell_of_names() {
    let home = tempdir().unwrap();
    let mut terminal = Terminal::at_prompt(&home, &["-i", "-e", "fn double(n) = 2 * n; let N = double(4)"]);
    assert_eq!(terminal.enter(":list"), "fn double(n)\nlet N = 8");
    assert_eq!(terminal.enter(":show double"), "fn double(n) = 2 * n");
    terminal.expect(":list all", "wythoff");
    terminal.expect(":help", ":reload");
    terminal.expect(":h mex", "among them.\n\n  mex(0, 1, 3)  # 2");
    terminal.expect(":help move", "its positions and its moves");
    terminal.expect(":help left", "one player's moves");
    terminal.expect(":help grundi", "did you mean `grundy`?");
    terminal.expect(":show octal", "fn code_digit(");
    terminal.expect(":show mex", "no Kalmar source");
    terminal.expect(":show", "`:show NAME`");
    terminal.expect(":lsit", "did you mean `:list`?");
    terminal.expect(":time N +\r1", "9\ntime: ");
    terminal.expect(":plan", "no value");
    terminal.expect(":plan wythoff(3, 4) + nim(2)", "ray");
    terminal.expect(":time", "now timed");
    terminal.expect("N", "8\ntime: ");
    terminal.leave(":quit\r");
}

#[test]
fn tab_completes_names_commands_and_paths() {
    let home = tempdir().unwrap();
    fs::write(home.path().join("my rules.kal"), "let seventeen = 17").unwrap();
    let mut terminal = Terminal::at_prompt(&home, &[]);
    terminal.expect(":loa\t my\t", "loaded my rules.kal");
    assert_eq!(terminal.enter("len(1..sev\t) + popc\t(3)"), "19");
    assert_eq!(terminal.enter("use \"my rules.kal\" as old; outcome(nim(1), norm\t)"), "\"N\"");
    assert_eq!(terminal.enter("old.s\t"), "17");
}

#[test]
fn tab_completes_fields() {
    let home = tempdir().unwrap();
    let mut terminal = Terminal::at_prompt(&home, &[]);
    terminal.enter("let (p, m) = (period(kayles), {\"guest\": fibonacci_nim(5, 3)}); prove(wythoff)");
    assert_eq!(terminal.enter("[_.st\t, p.prep\t, m.g\t.mo\t]"), "[8, 71, 3]");
    assert_eq!(terminal.enter("[period(octal(\"0.07\")).pe\t, lego(s)(2, 3).la\t]"), "[34, 1]");
}

#[test]
fn diff_shows_the_last_change() {
    let home = tempdir().unwrap();
    let rules =
        "let top = 3\ngame take(n) { move self(n - k) for k in 1..top }\ngame other(n) { move 0 if n > 0 }";
    fs::write(home.path().join("rules.kal"), rules).unwrap();
    let mut terminal = Terminal::at_prompt(&home, &["-i", "rules.kal"]);
    terminal.expect(":diff", "no definition has been changed");
    fs::write(home.path().join("rules.kal"), rules.replace('3', "4")).unwrap();
    terminal.enter(":reload");
    terminal.enter("fn unrelated(n) = n");
    let shown = terminal.enter(":diff");
    assert!(shown.contains("take: The values differ") && shown.contains("n = 4"), "{shown}");
    assert!(["other", "unrelated", "top: "].iter().all(|word| !shown.contains(word)), "{shown}");
    terminal.expect(":diff take for n in 0..<top - top + 4", "The same moves");
    terminal.enter("game take(n) { move self(n - k) for k in [4, 3, 2, 1] }");
    terminal.expect(":diff", "the good positions are the same");
    terminal
        .enter("game wythoff(a, b) { move self(a - k, b) for k in 1..a; move self(a, b - k) for k in 1..b }");
    terminal.expect(":diff", "a = 1, b = 1");
    assert_eq!(terminal.enter("grundy(take(9))"), "4");
}

#[test]
fn save_writes_what_runs_and_asks_before_it_overwrites() {
    let home = tempdir().unwrap();
    fs::create_dir(home.path().join("out")).unwrap();
    fs::write(home.path().join("lib.kal"), "fn twice(n) = 2 * n").unwrap();
    let mut terminal = Terminal::at_prompt(&home, &[]);
    for entry in [
        "use \"lib.kal\"; use \"lib.kal\" as lib",
        "let top = 2; let (a, b) = (top + 1, top + 2); let c = twice(a)",
        "## Take some.\rgame take(n) where n <= most { move self(n - k) for k in 1..top }; let most = 9",
        "let before = take(5); fn held() = before; let old = grundy(held()); let last = lib.twice(21); last",
        "let (kept, b) = (_ + 1, 0)",
        "let top = 3; let most = 9; let p = take(most); let most2 = most",
        "let most = most2",
    ] {
        terminal.enter(entry);
    }
    let all = "[top, a, b, c, kept, grundy(p), most, most2, last, old]";
    let values = terminal.enter(all);
    terminal.expect(":save out/all.kal", "`before` will have the present rules");
    let saved = fs::read_to_string(home.path().join("out/all.kal")).unwrap();
    assert!(saved.contains("## Take some.\ngame take") && saved.contains("let c = twice(a)"), "{saved}");
    let ran = kalmar_in(home.path(), &["out/all.kal", "-e", all], b"");
    assert_eq!(ran.out.trim(), values, "{saved}\n{ran:?}");

    fs::write(home.path().join("notes.kal"), "mine").unwrap();
    for (answer, is_kept) in [("", true), ("no", true), ("Y", false)] {
        terminal.enter(":save notes.kal");
        terminal.enter(answer);
        assert_eq!(fs::read_to_string(home.path().join("notes.kal")).unwrap() == "mine", is_kept);
    }
    terminal.expect(":save lib.kal", "is a source of this session");
    terminal.expect(":save none/all.kal", "cannot write");
}

#[test]
fn edit_enters_a_draft_or_loads_the_file_again() {
    let home = tempdir().unwrap();
    let script = |text: &str| fs::write(home.path().join("script"), text).unwrap();
    fs::write(home.path().join("my $rules.kal"), "fn f(n) = n + 1").unwrap();
    let editor = "f() { sed -f script \"$1\" > edited && cat edited > \"$1\"; }; f";
    let mut terminal = Terminal::open(&home, &[], &[("EDITOR", editor), ("PATH", env!("PATH"))]);
    terminal.until(READING);
    terminal.enter("fn g(n) = n + 1");
    script("s/1/oops/");
    terminal.expect(":edit g", "opens your text again");
    script("s/oops/2/");
    terminal.enter(":edit");
    terminal.expect(":edit g", "nothing was changed");
    script("s/1/3/");
    terminal.enter(":load my $rules.kal");
    terminal.expect(":edit f", "loaded my $rules.kal");
    assert_eq!(terminal.enter("[f(0), g(0)]"), "[3, 2]");
    script("s/k in 0/k in 1/");
    terminal.enter(":edit nim");
    assert_eq!(terminal.enter("grundy(nim(3))"), "2");
    script("no such command");
    terminal.expect(":edit g", "nothing was entered");
    terminal.expect(":edit mex", "no Kalmar source");
}

#[test]
fn colour_is_used_unless_it_is_refused() {
    let (home, colour) = (tempdir().unwrap(), Regex::new("\x1b\\[[0-9;]*m").unwrap());
    for no_color in ["", "1"] {
        let mut terminal = Terminal::open(&home, &[], &[("NO_COLOR", no_color)]);
        let mut shown = terminal.until(READING);
        for entry in ["let x = y\r", "plot(a * b for a in 0..3, b in 0..3)\r", ":show nim\r"] {
            terminal.press(entry);
            shown += &terminal.until(READING);
        }
        assert_eq!(colour.is_match(&shown), no_color.is_empty(), "{shown:?}");
        assert_eq!(shown.contains("\x1b[35mlet\x1b[0m"), no_color.is_empty(), "{shown:?}");
    }
}

#[test]
fn ctrl_c_stops_only_the_entry() {
    let home = tempdir().unwrap();
    let mut terminal = Terminal::at_prompt(&home, &[]);
    terminal.press(&format!("let a = 1; let b = {ENDLESS}\r"));
    terminal.until(HAS_READ);
    // The progress bar shows the seconds so far.
    terminal.until(" s");
    // It leaves the cursor at the start of its line, so that the echo of Ctrl-C stays on that line.
    terminal.until(" \r\r");
    terminal.press("\x03");
    assert!(terminal.answer().contains("interrupted"));
    terminal.press("(unfinished\r\x03");
    terminal.answer();
    assert_eq!(terminal.enter("a"), "1");
    terminal.leave("quit\r");
}

#[test]
fn ctrl_c_ends_a_match_and_a_script_with_it() {
    let home = tempdir().unwrap();
    let mut terminal = Terminal::at_prompt(&home, &[]);
    terminal.enter("play(nim(2))");
    terminal.press("\x03");
    terminal.answer();
    assert_eq!(terminal.enter("1"), "1");

    let mut terminal = Terminal::at_prompt(&home, &["-e", "play(nim(2))"]);
    terminal.press("\x03");
    assert_eq!(terminal.child.wait().unwrap().signal(), Some(2));

    let script = "for n in 1 2; do \"$0\" -e 'play(nim(2))'; done";
    let mut terminal = Terminal::run("sh", &home, &["-c", script, KALMAR], &[]);
    terminal.until(READING);
    terminal.press("\x03");
    let shown = terminal.rest();
    assert!(!shown.contains(READING), "{shown:?}");
}

#[test]
fn lines_that_are_typed_ahead_are_all_taken() {
    let home = tempdir().unwrap();
    let mut terminal = Terminal::at_prompt(&home, &[]);
    terminal.press("100 + 11\r200 + 22\rplay(nim(2))\rnim(0)\r300 + 33\r");
    for answer in ["111", "222", "ou win", "333"] {
        terminal.until(answer);
    }
}

#[test]
fn the_terminal_is_restored_however_the_process_ends() {
    let home = tempdir().unwrap();
    for (arguments, name, number) in [(&[][..], "TERM", 15), (&["-e", "play(nim(2))"], "INT", 2)] {
        let mut terminal = Terminal::at_prompt(&home, arguments);
        assert!(terminal.is_raw());
        kill(name, &terminal.child);
        terminal.until(HAS_READ);
        assert!(!terminal.is_raw());
        assert_eq!(terminal.child.wait().unwrap().signal(), Some(number));
    }
    let mut terminal = Terminal::open(&home, &["--timeout", "0.5", "-e", "play(nim(2))"], &[]);
    terminal.until("time limit");
    assert!(!terminal.is_raw());
    assert_eq!(terminal.child.wait().unwrap().code(), Some(3));
}

#[test]
fn no_control_character_of_the_user_reaches_the_terminal() {
    const RAW: &str = "\x1b[7m\x1b]0;\x07\u{9b}";
    let assert_tame = |shown: &str| {
        let is_raw =
            |line: &&str| ["\x1b[7m", "\x1b]", "\x07", "\u{9b}"].iter().any(|raw| line.contains(raw));
        assert_eq!(shown.lines().filter(is_raw).collect::<Vec<_>>(), [""; 0]);
    };
    let home = tempdir().unwrap();
    let rules = |step| {
        format!(
            "## {RAW}\ngame g(w: text)(n) {{ move self(n - {step}) if w != \"{RAW}!\"; move self(0) + self(0) if n == 2 }}
let w = \"{RAW}\"; let h = g(w)\n"
        )
    };
    let uses = "print(w); w; [w]; h; h(3); h(2) + h(3); print(h(3), table(w, n for n in 1..2))
        explain(h(3)); explain(h(1) v h(2)); draw(h(2)); period(h); diff(h, g(w ++ w)); diff(h(2), h(3)); check w == \"$\"
        table(\"$\" for a in [w], b in [w]); plot(\"$\" for a in 0..1, b in 0..1); plot(len(\"$\") for a in 0..1)
        guess(n + len(\"$\") for n in 0..99); period(len(\"$\") for n in 0..99); diff(\"$\", \"\" for x in [w])
        save(w ++ \".csv\", table(n for n in 1..2)); check w != w; play(h(3)); play(h(2) + h(3)); error(w)";
    let (old, new) = (format!("old{RAW}.kal"), format!("new{RAW}.kal"));
    fs::write(home.path().join(&old), rules(1) + &uses.replace('$', RAW).replace("  ", "")).unwrap();
    fs::write(home.path().join(&new), rules(2)).unwrap();
    let (option, chosen) = (format!("--{RAW}"), format!("g(\"{RAW}\")"));
    for no_color in ["", "1"] {
        for format in ["text", "json", "csv"] {
            let mut terminal =
                Terminal::open(&home, &[&old, "--plan", "--format", format], &[("NO_COLOR", no_color)]);
            let mut shown = terminal.until(READING);
            terminal.press("hint\r1\rquit\rhint\r1\rquit\r");
            shown += &terminal.rest();
            assert!(shown.contains("␛[7m") && shown.contains("error(w)"), "{shown}");
            assert_tame(&shown);
        }
        for arguments in [&["diff", &old, &new][..], &["diff", &old, &new, &chosen], &[&option], &[RAW]] {
            assert_tame(&Terminal::open(&home, arguments, &[("NO_COLOR", no_color)]).rest());
        }
        let mut terminal = Terminal::open(&home, &["-i", &new], &[("NO_COLOR", no_color)]);
        terminal.until(READING);
        terminal.press(":list\r:show g\r:help g\r:plan h\r:r\r\x1b[200~\"\x07\u{9b}\"\x1b[201~\r:quit\r");
        assert_tame(&terminal.rest());
    }
}

/// A slow machine can only make an entry last longer. The last entries are too short to look at the clock.
#[test]
fn each_entry_has_the_whole_timeout() {
    let home = tempdir().unwrap();
    let mut terminal = Terminal::at_prompt(&home, &["--timeout", "0.5", "--max-memory", "200M"]);
    for _ in 0..3 {
        let start = Instant::now();
        terminal.expect(&format!("let a = 1; {ENDLESS}"), "time limit");
        assert!(start.elapsed() >= Duration::from_millis(500));
    }
    terminal.expect("[0] * 10 ** 9", "memory limit");
    assert_eq!(terminal.enter("a"), "1");
}

#[test]
fn a_let_that_keeps_old_rules_is_named() {
    let home = tempdir().unwrap();
    let mut terminal = Terminal::at_prompt(&home, &[]);
    terminal
        .enter("game g(n) { move self(n - 1) }; let (deep, rules, other) = ([{g(1) + nim(1)}], g, nim(1))");
    let notes = terminal.enter("game g(n) { move self(n - 2) }");
    assert_eq!(notes.lines().count(), 2, "{notes}");
    assert!(notes.contains("`deep` keeps the old rules of `g`") && notes.contains("`rules`"), "{notes}");
    assert_eq!(terminal.enter("(grundy(rules(1)), grundy(g(1)))"), "[1, 0]");
}

#[test]
fn reload_serves_nothing_stale() {
    let home = tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(home.path().join(name), text).unwrap();
    write("step.kal", "let step = 1");
    write("g.kal", "use \"step.kal\"; game g(n) { move self(n - step) }; fn gone() = 5; fn abs(n) = 0");
    let mut terminal = Terminal::at_prompt(&home, &["-i", "g.kal"]);
    terminal.enter("fn mine() = (grundy(g(1)), abs(-3)); fn orphan() = gone(); let held = g(1)");
    assert_eq!(terminal.enter("(mine(), orphan())"), "[[1, 0], 5]");

    write("step.kal", "let step = 2");
    write("g.kal", "use \"step.kal\"; game g(n) { move self(n - step) }; gone()");
    terminal.expect(":reload", "the earlier definitions stay");
    assert_eq!(terminal.enter("(mine(), orphan())"), "[[1, 0], 5]");

    write("g.kal", "use \"step.kal\"; game g(n) { move self(n - step) }");
    terminal.expect(":reload", "`held` keeps the old rules");
    assert_eq!(terminal.enter("mine()"), "[0, 3]");
    terminal.expect("gone()", "unknown name");
    terminal.expect("orphan()", "`gone` is no longer defined");

    write("g.kal", "let other = 1");
    terminal.expect(":load ./g.kal", "loaded g.kal");
    terminal.expect("step", "unknown name");
    terminal.expect(":load missing.kal", "cannot read");
}

#[test]
fn history_is_kept_between_runs() {
    let home = tempdir().unwrap();
    let mut terminal = Terminal::at_prompt(&home, &[]);
    terminal.enter("6 *\r7");
    drop(terminal);
    assert_eq!(Terminal::at_prompt(&home, &[]).enter("\x1b[A"), "42");
}

#[test]
fn a_history_that_cannot_be_written_is_said_once() {
    let home = tempdir().unwrap();
    let mut terminal = Terminal::open(&home, &[], &[("KALMAR_HISTORY", "no/such/folder")]);
    terminal.until(READING);
    terminal.expect("1 + 1", "the history cannot be kept");
    assert_eq!(terminal.enter("\x1b[A + 1"), "3");
}
