//! Names and forms that mean nothing here, and what was likely meant.

use super::code::{Code, FAULTY};
use crate::diagnostic::{Fault, Span, nearest};
use crate::ir::{ExprKind, Meaning};
use crate::syntax::tree;

/// Nobody reads more faults than this, and finding an offer for each takes time.
const MAX_OFFERS: usize = 100;

impl Code<'_, '_> {
    pub fn unknown(&mut self, name: &str, span: Span) -> ExprKind {
        if self.is_excused(name) {
            return FAULTY;
        }
        let fault = Fault::new(format!("unknown name `{name}`")).at(span).label("not defined");
        if self.faults.len() > MAX_OFFERS {
            return self.refuse(fault);
        }
        let hint = match nearest(name, self.locals().chain(self.names.visible())) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("define it first, as in `let {name} = ...`"),
        };
        self.refuse(fault.hint(hint))
    }

    /// Whether a statement or file with a fault of its own may be what defines the name.
    pub fn is_excused(&self, name: &str) -> bool {
        self.names.excuses_all || self.names.excused.contains(name)
    }

    pub fn foreign_index(&self, of: &tree::Expr, index: &tree::Expr, span: Span) -> Option<Fault> {
        let (Meaning::Builtin(_) | Meaning::Function(_) | Meaning::Game(_)) = self.meaning(of)? else {
            return None;
        };
        let fault = Fault::new("a call takes round brackets").at(span).label("square brackets take an index");
        Some(fault.hint(format!("write `{}({})`", self.quote(of.span), self.quote(index.span))))
    }
}
