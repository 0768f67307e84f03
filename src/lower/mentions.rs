//! Where a source names what, for a front end. Nothing is noted unless one asks.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Fault, SourceId, Span};
use crate::ir::{Meaning, Name};
use crate::syntax::tree::Word;

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NameKind {
    /// A `game`.
    Game,
    /// A `fn`, or a built-in function.
    Function,
    /// A top-level `let`.
    Constant,
    /// A parameter of a game or function.
    Parameter,
    /// A clause variable, or a `let` in a body.
    Variable,
    /// The name after `use ... as`.
    File,
    /// Nothing defines it.
    Unknown,
}

impl NameKind {
    pub(super) fn of(meaning: Meaning) -> Self {
        match meaning {
            Meaning::Game(_) => Self::Game,
            Meaning::Function(_) | Meaning::Builtin(_) => Self::Function,
            Meaning::Constant | Meaning::Empty | Meaning::Alias(_) => Self::Constant,
        }
    }
}

/// All that can be said of a source without running it.
#[derive(Default)]
pub struct Inspection {
    pub faults: Vec<Fault>,
    /// In the order of the text.
    pub mentions: Vec<Mention>,
    /// The top-level names, with each `file.member`.
    pub visible: Vec<(String, Referent)>,
    /// The top-level statements in order, each with whether it has a fault.
    pub statements: Vec<(Span, bool)>,
    pub uses: Vec<Use>,
}

/// A `use` of the inspected source itself.
pub struct Use {
    pub path: Word,
    /// The newest source, once this file and all that it uses have been read.
    pub last: SourceId,
}

pub struct Mention {
    pub span: Span,
    pub name: Name,
    pub referent: Referent,
    /// The top-level statement that it is in.
    pub statement: Option<Span>,
}

impl Mention {
    /// The name in its definition.
    pub fn place(&self) -> Option<Span> {
        match self.referent {
            Referent::Global { place, .. } => place,
            Referent::Itself(_) => Some(self.span),
            Referent::Place(place) => Some(place),
            Referent::Unknown => None,
        }
    }
}

/// The definition that a name leads to.
#[derive(Clone)]
pub enum Referent {
    /// A top-level one, whose name stands at `place` unless it is built in.
    Global {
        place: Option<Span>,
        /// The whole definition.
        whole: Option<Span>,
        kind: NameKind,
        head: Arc<str>,
        help: Arc<str>,
    },
    /// The mention itself, which is no top-level definition, or one that could not be read.
    Itself(NameKind),
    /// The name at this place.
    Place(Span),
    Unknown,
}

impl Referent {
    /// A bare place is a parameter's, since only a parameter is named from outside the text that defines it.
    pub fn kind(&self) -> NameKind {
        match *self {
            Self::Global { kind, .. } | Self::Itself(kind) => kind,
            Self::Place(_) => NameKind::Parameter,
            Self::Unknown => NameKind::Unknown,
        }
    }
}

#[derive(Default)]
pub(super) struct Mentions {
    source: Option<SourceId>,
    /// By their starts.
    noted: BTreeMap<u32, Mention>,
    /// The top-level statement being lowered.
    pub statement: Option<Span>,
    pub statements: Vec<(Span, bool)>,
    pub uses: Vec<Use>,
}

impl Mentions {
    pub fn of(source: SourceId) -> Self {
        Self { source: Some(source), ..Self::default() }
    }

    pub fn are_wanted(&self) -> bool {
        self.source.is_some()
    }

    /// What is noted first for a place stands.
    pub fn add(&mut self, span: Span, name: &str, referent: Referent) {
        if self.source == Some(span.source) && name != "_" {
            let mention = Mention { span, name: name.into(), referent, statement: self.statement };
            self.noted.entry(span.start).or_insert(mention);
        }
    }

    pub fn define(&mut self, span: Span, name: &str, kind: NameKind) {
        self.add(span, name, Referent::Itself(kind));
    }

    /// Leads each unknown name to the used file or the unread definition that has it, if there is one.
    pub fn finish(self, faults: Vec<Fault>, visible: Vec<(String, Referent)>) -> Inspection {
        use NameKind::{Constant, File, Function, Game};
        let mut mentions: Vec<_> = self.noted.into_values().collect();
        let late = mentions.iter().filter(|mention| {
            matches!(mention.referent, Referent::Itself(File | Game | Function | Constant))
        });
        let late: FxHashMap<_, _> = late.map(|mention| (mention.name.clone(), mention.span)).collect();
        for mention in &mut mentions {
            if let (Referent::Unknown, Some(&place)) = (&mention.referent, late.get(&mention.name)) {
                mention.referent = Referent::Place(place);
            }
        }
        Inspection { faults, mentions, visible, statements: self.statements, uses: self.uses }
    }
}
