//! A runtime that outlives a spinning task.
//!
//! Once its socket has ended, serenity's shard runner loops without yielding: until its next heartbeat is
//! due, or for ever if it is then told to stop.

use std::io;
use std::time::Duration;

const NUDGE_EVERY: Duration = Duration::from_millis(250);

pub fn block_on<T>(work: impl Future<Output = T>) -> io::Result<T> {
    let workers = std::thread::available_parallelism().map_or(1, usize::from).max(2);
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(workers).enable_all().build()?;
    let handle = runtime.handle().clone();
    // A spinning worker may be the one that watched timers and sockets. Any other that wakes takes that over.
    std::thread::Builder::new().spawn(move || {
        loop {
            std::thread::sleep(NUDGE_EVERY);
            handle.spawn(async {});
        }
    })?;
    let finished = runtime.block_on(work);
    // Dropping it would wait for the spinning task.
    runtime.shutdown_background();
    Ok(finished)
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn timers_run_and_the_runtime_ends_while_a_task_never_yields() {
        let ((_hold, held), (report, ended)) = (mpsc::channel::<()>(), mpsc::channel());
        let pause = |millis| tokio::time::sleep(Duration::from_millis(millis));
        std::thread::spawn(move || {
            let work = async {
                // Woken by a timer, it blocks the very worker that was watching them.
                tokio::spawn(async move {
                    pause(50).await;
                    held.recv().ok();
                });
                pause(200).await;
            };
            report.send(block_on(work).is_ok())
        });
        assert_eq!(ended.recv_timeout(Duration::from_secs(60)), Ok(true));
    }
}
