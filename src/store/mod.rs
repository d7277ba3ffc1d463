//! One SQLite file a server, of which a bounded set is open, each with its state in memory.

mod backup;
mod batch;
mod blocking;
mod commit;
mod contents;
mod error;
pub mod export;
mod file;
mod folder;
mod forget;
mod lease;
mod log;
mod open;
mod pool;
mod rows;
mod turns;
mod upgrade;
mod upgrade_undo;
mod version_3;

pub use self::backup::{CopyError, copy, examine};
pub use self::blocking::off_the_runtime;
pub use self::commit::{Commit, NewEntry, Receipt, Reworded};
pub use self::error::StoreError;
pub use self::folder::{Folder, FolderError, create_private};
pub use self::lease::Lease;
pub use self::log::Window;
pub use self::pool::{InHand, Store};
pub use self::turns::{Turn, Turns};
