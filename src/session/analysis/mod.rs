//! What an editor wants to know of a text: all that shows without running it.

mod calls;
mod completion;
mod cursor;
mod rename;
mod text;

pub use self::calls::Call;
pub use self::completion::{Completion, Offer};
pub use self::cursor::{Help, Highlight, Symbol};
pub use self::text::{Analysis, Context, Identifier, Token, analyse};
