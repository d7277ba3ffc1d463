//! `hireling serve`.

use std::io::Write;
use std::sync::Arc;

use super::Finished;
use super::config::{Config, NO_TOKEN};
use crate::dice::FairDice;
use crate::discord::{self, Setup};
use crate::wall_clock::WallClock;

pub async fn serve(config: Config) -> Finished {
    let Config { token, api_url, data_dir, shards, health } = config;
    let token = token.ok_or(NO_TOKEN)?;
    super::logging::log_panics_without_secrets();
    let mut stop = std::pin::pin!(stop_signal()?);
    let setup = Setup {
        token,
        api_url,
        data_dir,
        shards,
        health,
        dice: Arc::new(|| Box::new(FairDice)),
        clock: WallClock::default(),
        leeway: std::time::Duration::ZERO,
    };
    let mut running = tokio::select! {
        () = &mut stop => return Ok(()),
        started = discord::start(setup) => started?,
    };
    writeln!(std::io::stdout(), "Invite Hireling to a server: {}", running.invite_link()).ok();
    let failure = tokio::select! {
        () = stop => None,
        failure = running.failure() => Some(failure),
    };
    tracing::info!("finishing the commands in hand");
    running.stop().await;
    failure.map_or(Ok(()), |failure| Err(failure.into()))
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { tokio::signal::ctrl_c().await.unwrap_or_default() })
}
