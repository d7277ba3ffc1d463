//! The program's log, on standard error.

use tracing::Level;
use tracing_subscriber::filter::{Targets, filter_fn};
use tracing_subscriber::prelude::*;

const OWN: &str = env!("CARGO_CRATE_NAME");

/// Libraries trace tokens and message bodies, so no `RUST_LOG` lets their events through.
pub fn start(usual: Level) {
    let asked = std::env::var("RUST_LOG")
        .ok()
        .filter(|typed| !typed.is_empty())
        .and_then(|typed| typed.parse::<Targets>().ok());
    let own_only = filter_fn(|event| event.target().split("::").next() == Some(OWN));
    let layer = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false);
    tracing_subscriber::registry()
        .with(own_only)
        .with(asked.unwrap_or_else(|| Targets::new().with_default(usual)))
        .with(layer)
        .init();
}

/// Logs where a panic happened. A message put together at run time may quote a secret, so it is left out.
pub fn log_panics_without_secrets() {
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.payload().downcast_ref::<&'static str>().copied().unwrap_or("(withheld)");
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        tracing::error!("panicked at {place}: {message}");
    }));
}
