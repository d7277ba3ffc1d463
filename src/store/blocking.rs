//! Long work that never yields, done where it holds up no other task.

use tokio::runtime::{Handle, RuntimeFlavor};

/// If the work `is_long`, another thread first takes over this one's tasks and timers. That costs about as
/// much as a small command does.
pub fn off_the_runtime<T>(is_long: bool, work: impl FnOnce() -> T) -> T {
    if is_long && Handle::current().runtime_flavor() == RuntimeFlavor::MultiThread {
        tokio::task::block_in_place(work)
    } else {
        work()
    }
}
