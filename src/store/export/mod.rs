//! The export.

mod history;
mod limits;
mod read;
mod shape;
mod write;

pub use self::limits::LONGEST_ENTRY;
pub use self::read::{read, unpack};
pub use self::write::{Export, Packed};
