//! What people type and paste, read into plain values. It knows no rule set and throws no dice.
//!
//! Every reader takes its text through `clean`, and then splits it with `token`.

pub mod adventure;
pub mod amounts;
mod clean;
pub mod items;
pub mod map;
pub mod powers;
mod prelude;
pub mod printed;
mod token;
