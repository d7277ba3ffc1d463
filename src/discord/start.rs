//! Starting and stopping the bot.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio_util::task::AbortOnDropHandle;

use super::bot::Bot;
use super::delivery::alarms;
use super::error::StartError;
use super::gateway::connection::Gateway;
use super::gateway::framework::Framework;
use super::gateway::health;
use super::gateway::info::GatewayInfo;
use super::gateway::removals::Presence;
use super::gateway::shards::Shards;
use super::http::application::{Application, ENDPOINT_IS_SET};
use super::http::client::{Http, SendError};
use super::http::registration;
use super::http::retry::back_off;
use super::interaction::events;
use super::interaction::incoming::DEFER_AFTER;
use super::{commands, permissions};
use crate::dice::DiceSource;
use crate::session::run::Games;
use crate::store::{Folder, FolderError, Store};
use crate::wall_clock::WallClock;

/// How long a stop waits for the commands in hand. What is unsent then stays in the outbox.
const GRACE: Duration = Duration::from_secs(20);
/// Tries at each question that a start needs answered. After that, whoever started it should hear why not.
const TRIES: usize = 3;

pub struct Setup {
    pub token: String,
    pub api_url: Option<String>,
    pub data_dir: PathBuf,
    /// `None` runs as many as Discord recommends.
    pub shards: Option<Shards>,
    pub health: Option<SocketAddr>,
    pub dice: DiceSource,
    pub clock: WallClock,
    /// Time for a first response beyond Discord's own, which only the local table can grant.
    pub leeway: Duration,
}

pub struct Running {
    bot: Arc<Bot>,
    gateway: Arc<Gateway>,
    shards: JoinSet<Result<(), StartError>>,
    registration: JoinSet<Result<(), StartError>>,
    background: Vec<AbortOnDropHandle<()>>,
}

pub(super) fn failed_to(what: &'static str) -> impl Fn(SendError) -> StartError {
    move |error| match error {
        SendError::Refused { status: 401, .. } => StartError::TokenRefused,
        other => StartError::Discord(what, other.to_string()),
    }
}

pub(super) fn http_for(token: &str, api_url: Option<&str>) -> Result<Http, StartError> {
    if !token.trim().chars().all(|c| c.is_ascii_graphic() || c == ' ') {
        return Err(StartError::TokenRefused);
    }
    Http::new(token, api_url).map_err(|error| StartError::Discord("set up HTTP", error.to_string()))
}

async fn with_retries<T, F>(what: &'static str, ask: impl Fn() -> F) -> Result<T, StartError>
where
    F: Future<Output = Result<T, SendError>>,
{
    for _ in 1..TRIES {
        match ask().await {
            Err(error @ (SendError::Limited(_) | SendError::Unavailable(_))) => {
                if matches!(error, SendError::Limited(_)) {
                    tracing::warn!("cannot {what} yet: {error}");
                }
                let wait = back_off(&error, 0).unwrap_or_default();
                tokio::time::sleep(Duration::from_secs(wait.unsigned_abs())).await;
            }
            settled => return settled.map_err(failed_to(what)),
        }
    }
    ask().await.map_err(failed_to(what))
}

/// The gateway connects, and the commands are registered, in the background.
pub async fn start(setup: Setup) -> Result<Running, StartError> {
    let store = Store::new(Folder(setup.data_dir.clone()))?;
    let health = match setup.health {
        Some(address) => {
            Some(TcpListener::bind(address).await.map_err(|cause| StartError::Health(address, cause))?)
        }
        None => None,
    };
    let http = http_for(&setup.token, setup.api_url.as_deref())?;
    let Application { id: application, problems, .. } =
        with_retries("check the token", || Application::ask(&http)).await?;
    if problems.contains(&ENDPOINT_IS_SET) {
        return Err(StartError::EndpointIsSet);
    }
    problems.iter().for_each(|problem| tracing::warn!("{problem}"));
    let info = with_retries("find the gateway", || GatewayInfo::ask(&http)).await?;
    let shards = setup.shards.unwrap_or(Shards::all(info.shards.unwrap_or(1)));
    info.require_sessions(shards.count())?;
    let marked = store
        .folder
        .marked_removed()
        .map_err(|cause| FolderError::Unusable { path: setup.data_dir, cause })?;
    let bot = Arc::new(Bot {
        http,
        games: Arc::new(Games::new(store.clone(), setup.dice, application)),
        store,
        shards,
        clock: setup.clock,
        patience: DEFER_AFTER + setup.leeway,
        crowd: Default::default(),
        courier: Default::default(),
        alarms: Default::default(),
        presence: Presence::new(marked),
        stopping: false.into(),
        jobs: Default::default(),
        seen: Default::default(),
    });
    let commands = commands::all();
    let tree = commands::tree(&commands);
    let options = poise::FrameworkOptions {
        commands,
        on_error: |error| Box::pin(events::on_error(error)),
        manual_cooldowns: true,
        ..Default::default()
    };
    let framework = Framework::new(bot.clone(), &setup.token, options).await;
    let framework = Arc::new(
        framework.map_err(|error| StartError::Discord("open a port on 127.0.0.1", error.to_string()))?,
    );
    let listener = Box::new(move |shard, name: &str, data: &_| events::hear(&framework, shard, name, data));
    let gateway = Arc::new(Gateway::new(bot.clone(), &setup.token, &info, listener));

    bot.spawn(alarms::sweep(bot.clone()));
    let mut background = vec![tokio::spawn(watch_alarms(bot.clone()))];
    background
        .extend(health.map(|listener| tokio::spawn(health::serve(listener, bot.clone(), gateway.clone()))));
    Ok(Running {
        shards: (shards.first..=shards.last).map(|number| gateway.clone().keep(number)).collect(),
        registration: JoinSet::from_iter([register(bot.clone(), tree)]),
        background: background.into_iter().map(AbortOnDropHandle::new).collect(),
        gateway,
        bot,
    })
}

async fn register(bot: Arc<Bot>, tree: serde_json::Value) -> Result<(), StartError> {
    registration::register(&bot.http, bot.games.application, tree)
        .await
        .map_err(failed_to("register the commands"))
}

async fn watch_alarms(bot: Arc<Bot>) {
    loop {
        tokio::time::sleep(alarms::TICK).await;
        alarms::start_due(&bot);
        // The allocator gives freed memory back only when it is next busy, or is asked to.
        mimalloc::collect(false);
    }
}

impl Running {
    #[cfg(test)]
    pub(super) fn bot(&self) -> &Arc<Bot> {
        &self.bot
    }

    pub fn invite_link(&self) -> String {
        let (id, permissions) = (self.bot.games.application, permissions::all_needed().bits());
        format!(
            "https://discord.com/oauth2/authorize?client_id={id}&scope=bot+applications.commands&permissions={permissions}"
        )
    }

    /// Waits until nothing is in hand, and nothing that is due remains to be sent.
    pub async fn idle(&self) {
        self.bot.jobs_done().await;
        alarms::start_due(&self.bot);
        self.bot.jobs_done().await;
    }

    /// Resolves only if Discord refuses the commands or the gateway for good, or reconnecting would cost
    /// the token.
    pub async fn failure(&mut self) -> StartError {
        loop {
            let ended = tokio::select! {
                Some(ended) = self.shards.join_next() => ended,
                Some(ended) = self.registration.join_next() => ended,
                else => return StartError::Discord("stay connected", "the gateway closed".to_owned()),
            };
            match ended {
                Ok(Ok(())) => {}
                Ok(Err(error)) => return error,
                Err(_) => return StartError::Discord("stay connected", "a task panicked".to_owned()),
            }
        }
    }

    /// Finishes the commands in hand, and closes every file.
    pub async fn stop(mut self) {
        self.bot.stopping.store(true, Ordering::SeqCst);
        drop((self.background, self.registration));
        self.gateway.leaving.cancel();
        let disconnect = async { while self.shards.join_next().await.is_some() {} };
        let (_, finished) = tokio::join!(disconnect, tokio::time::timeout(GRACE, self.bot.jobs_done()));
        if finished.is_err() {
            tracing::warn!("stopping with work in hand; unsent messages will go at the next start");
        }
        self.bot.store.shut().await;
    }
}
