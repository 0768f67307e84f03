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
}

/// One word wide, so that a `Result` of a value stays in registers.
#[derive(Clone, Debug)]
pub struct Fault(pub(super) Box<Details>);

#[derive(Clone, Debug)]
pub(super) struct Details {
    pub cause: Cause,
    pub message: String,
    pub place: Option<Span>,
    pub label: Option<String>,
    pub others: Vec<(Span, String)>,
    pub notes: Vec<String>,
    pub hint: Option<String>,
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
            message,
            place: None,
            label: None,
            others: vec![],
            notes: vec![],
            hint: None,
        }))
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

    pub fn wants_notes(&self) -> bool {
        self.0.notes.len() < MAX_NOTES
    }

    pub fn cause(&self) -> Cause {
        self.0.cause
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn place(&self) -> Option<Span> {
        self.0.place
    }
}
