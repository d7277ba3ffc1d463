//! What nearly every reader uses.

pub use super::clean::{for_display, normal_line, normal_lines, plain};
pub use super::token::{Kind, Leading, Token, Tokens, digits, is_among, is_noun_among, starts_with, tokens};
pub use crate::dice::{DiceError, Formula, NoScope};
pub(crate) use crate::limits::{self, Limit, OutOfRange};
pub use crate::markdown::clip;
pub use crate::refusal::Mistake;
pub use crate::text::{fold, quote};
