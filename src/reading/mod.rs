//! What people type and paste, read into plain values. It knows no rule set and throws no dice.

pub mod adventure;
pub mod amounts;
pub mod printed;
