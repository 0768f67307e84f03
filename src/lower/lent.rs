//! Names that hold for one entry only.

use std::sync::Arc;

use super::names::{Described, Item};
use super::{LAST_RESULT, Scope};
use crate::diagnostic::{Fault, Result};
use crate::ir::{GlobalId, Name};
use crate::syntax::{self, TokenKind};

impl Scope {
    /// Lowers an entry in which these names, which all differ, read these globals. Earlier code does not see them.
    pub fn lending<T>(
        &mut self,
        lent: &[(Name, GlobalId)],
        lower: impl FnOnce(&mut Self) -> Result<T, Vec<Fault>>,
    ) -> Result<T, Vec<Fault>> {
        if let Some((name, _)) = lent.iter().find(|(name, _)| !is_name(name)) {
            let fault = Fault::new(format!("`{name}` cannot be the name of a value"));
            return Err(vec![fault.hint("a name is one word, and neither a keyword nor `_`")]);
        }
        let mut hidden = vec![];
        for &(ref name, global) in lent {
            let head = format!("let {name}").into();
            let own = Arc::new(Described { global, help: "".into(), span: None, name: None, head });
            let item = self.names.items.insert(name.clone(), Item::Own(own.clone()));
            hidden.push((name, own, item, self.names.globals.insert(name.clone(), global)));
        }
        let mut result = lower(self);
        for (name, own, item, global) in hidden.into_iter().rev() {
            let now = match item {
                Some(item) => self.names.items.insert(name.clone(), item),
                None => self.names.items.shift_remove(name),
            };
            match global {
                Some(global) => self.names.globals.insert(name.clone(), global),
                None => self.names.globals.remove(name),
            };
            let now = now.as_ref().and_then(Item::described);
            if !now.is_some_and(|now| Arc::ptr_eq(now, &own)) {
                let fault = Fault::new(format!(
                    "`{name}` is given as a value, and the source defines it too"
                ))
                .hint(format!("give the value another name; to keep it, write `let {name} = that_name`"));
                result = Err(vec![now.and_then(|now| now.name).into_iter().fold(fault, Fault::at)]);
            }
        }
        result
    }
}

fn is_name(text: &str) -> bool {
    text != LAST_RESULT && syntax::tokens(text).next() == Some((0..text.len(), TokenKind::Name))
}
