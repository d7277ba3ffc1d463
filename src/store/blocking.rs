//! Work that never yields, done where it holds up no other task.

use tokio::runtime::{Handle, RuntimeFlavor};

/// This thread stops being one of the runtime's: another takes over the gateway, the timers and the other
/// tasks. Unlike sending the work to a thread, that adds no wait before it or after it.
pub fn off_the_runtime<T>(work: impl FnOnce() -> T) -> T {
    match Handle::current().runtime_flavor() {
        RuntimeFlavor::MultiThread => tokio::task::block_in_place(work),
        _ => work(),
    }
}

/// For work whose size is known beforehand.
pub fn off_the_runtime_if<T>(is_long: bool, work: impl FnOnce() -> T) -> T {
    if is_long { off_the_runtime(work) } else { work() }
}
