//! An error on its way up, before it is joined with the sources it points into.

use super::Span;

pub type Result<T, E = Fault> = std::result::Result<T, E>;

/// Why a run stopped, or a check failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// A `check` did not hold. Later statements still run.
    Check,
    /// The input is wrong.
    Error,
    /// The input may be right, but needs more time, memory or depth than it may have.
    Limit,
    /// The user stopped it.
    Interrupted,
    /// A name given to [`Session::set`](crate::Session::set) is no `let` of the program, so nothing was run.
    Setting,
}

/// The faults that code on the way up treats apart. A message cannot tell: `error(..)` may say anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// A number does not fit in the 64 bits that a table or a count has for it.
    Overflow,
    /// The memory limit was reached, or would be.
    Memory,
    /// A recursion is too deep.
    Depth,
    /// A budget of work is spent. Whoever began the budget catches this.
    Budget,
    /// It is time to try another way. Whoever set the alarm catches this.
    Alarm,
    /// What is only for impartial games has met a partizan one. It alone is no limit.
    Partizan,
}

/// One word wide, so that a `Result` of a value stays in registers.
#[derive(Clone, Debug)]
pub struct Fault(pub(super) Box<Details>);

#[derive(Clone, Debug)]
pub(super) struct Details {
    pub cause: Cause,
    pub reason: Option<Reason>,
    pub message: String,
    pub place: Option<Span>,
    pub label: Option<String>,
    pub others: Vec<(Span, String)>,
    pub notes: Vec<String>,
    pub hint: Option<String>,
    pub fix: Option<(Span, String)>,
}

/// Deep recursion would otherwise leave a note for every level.
const MAX_NOTES: usize = 4;

impl Fault {
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self::caused(Cause::Error, message)
    }

    #[cold]
    pub fn caused(cause: Cause, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details {
            cause,
            reason: None,
            message,
            place: None,
            label: None,
            others: vec![],
            notes: vec![],
            hint: None,
            fix: None,
        }))
    }

    #[cold]
    pub fn because(reason: Reason, message: impl Into<String>) -> Self {
        let mut fault =
            Self::caused(if reason == Reason::Partizan { Cause::Error } else { Cause::Limit }, message);
        fault.0.reason = Some(reason);
        fault
    }

    /// Places the fault, unless it has a place in the user's code already. So each level on the
    /// way up may offer its span, and the innermost one outside the prelude stays.
    #[cold]
    pub fn at(mut self, span: Span) -> Self {
        match self.0.place {
            None => self.0.place = Some(span),
            Some(place) if place.in_prelude() && !span.in_prelude() => {
                (self.0.place, self.0.label) = (Some(span), None);
            }
            Some(_) => {}
        }
        self
    }

    /// The words under the place.
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.0.label = Some(label.into());
        self
    }

    /// A second place that bears on the fault.
    pub fn also(mut self, span: Span, label: impl Into<String>) -> Self {
        self.0.others.push((span, label.into()));
        self
    }

    /// What was going on: the position being solved, the clause variables.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        if self.wants_notes() {
            self.0.notes.push(note.into());
        }
        self
    }

    /// What to write instead.
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    /// What to try before the hint that it has.
    pub fn first_hint(self, hint: String) -> Self {
        let all = match &self.0.hint {
            Some(old) if old.contains(&hint) => return self,
            Some(old) => format!("{hint}. Otherwise: {old}"),
            None => hint,
        };
        self.hint(all)
    }

    /// The hint as an edit, where it is one sure replacement.
    pub fn fix(mut self, span: Span, replacement: Option<impl Into<String>>) -> Self {
        self.0.fix = replacement.map(|replacement| (span, replacement.into()));
        self
    }

    pub fn wants_notes(&self) -> bool {
        self.0.notes.len() < MAX_NOTES
    }

    pub fn cause(&self) -> Cause {
        self.0.cause
    }

    pub fn is(&self, reason: Reason) -> bool {
        self.0.reason == Some(reason)
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn place(&self) -> Option<Span> {
        self.0.place
    }
}
