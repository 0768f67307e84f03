//! What a statement has shown, in few words for its line and in more for a hover.

use std::fmt::{self, Display, Write};

use kalmar::{Cause, Ending, Output, Verdict, printable};

/// In characters.
const LABEL: usize = 100;
/// In bytes.
const DETAIL: usize = 4000;

/// The start of a statement's output.
#[derive(Default)]
pub struct Shown {
    brief: Clipped,
    whole: Clipped,
}

/// It refuses more text once it is full, so that a huge value is never written out.
#[derive(Default)]
struct Clipped {
    text: String,
    is_full: bool,
}

impl Write for Clipped {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        let room = more.floor_char_boundary(DETAIL.saturating_sub(self.text.len()));
        if !self.is_full {
            self.is_full = room < more.len();
            self.text.extend([&more[..room], if self.is_full { "…" } else { "" }]);
        }
        if self.is_full { Err(fmt::Error) } else { Ok(()) }
    }
}

impl Clipped {
    fn add(&mut self, separator: &str, more: impl Display) {
        if !self.is_full {
            _ = write!(self, "{}{more}", if self.text.is_empty() { "" } else { separator });
        }
    }
}

impl Shown {
    pub fn add(&mut self, output: &Output) {
        let mut text = Clipped::default();
        match output {
            _ if self.whole.is_full => return,
            Output::Result(answer) => text.add("", answer),
            Output::Remark(remark) => text.add("", remark),
            _ => return,
        }
        self.whole.add("\n", &text.text);
        // The rest of a summary or a report is a picture or a table.
        let (head, rest) = text.text.trim().split_once("\n\n").unwrap_or((text.text.trim(), ""));
        let is_summary = matches!(output, Output::Result(own) if ["best", "best_left"].iter().any(|name| own.data().field(name).is_some()) && head.contains('\n'));
        let lines = head.lines().skip(is_summary.into()).take(if is_summary { usize::MAX } else { 1 });
        let words = |line: &str| match is_summary {
            true => line.split(": ").next().unwrap_or(line).split_whitespace().collect::<Vec<_>>().join(" "),
            false => line.trim().to_owned(),
        };
        let more = if !is_summary && (head.contains('\n') || !rest.is_empty()) { " …" } else { "" };
        // A line that is indented further goes on from the one before.
        let joined = lines.fold(String::new(), |text, line| match text.strip_suffix('\\') {
            _ if text.is_empty() => words(line),
            Some(start) => start.to_owned() + &words(line),
            None => text + if line.starts_with("   ") { " " } else { ", " } + &words(line),
        });
        self.brief.add("; ", joined + more);
    }

    /// The label and the detail. A statement that has run and shown nothing has an empty label.
    pub fn words(self, ending: &Ending) -> (String, String) {
        let label = match ending {
            Ending::Checked(Verdict::Passed(1)) => "✓ ok".to_owned(),
            Ending::Checked(Verdict::Passed(cases)) => format!("✓ ok, {cases} cases"),
            Ending::Checked(Verdict::Proved) => "✓ proved".to_owned(),
            Ending::Checked(_) => "✗ failed".to_owned(),
            Ending::Stopped(stop) if stop.cause() == Cause::Error => "✗ error".to_owned(),
            Ending::Stopped(stop) => format!("? {}", stop.message()),
            Ending::Skipped => "? needs a value that was not computed".to_owned(),
            _ if self.brief.text.is_empty() => String::new(),
            _ => format!("⇒ {}", self.brief.text),
        };
        let cut = label.char_indices().nth(LABEL).map(|(at, _)| label[..at].to_owned() + "…");
        (printable(&cut.unwrap_or(label)), printable(self.whole.text.trim_matches('\n')))
    }
}
