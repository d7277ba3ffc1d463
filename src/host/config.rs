//! Settings from the environment and `.env`.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use crate::discord::{BadShards, Shards};

pub const NO_TOKEN: &str =
    "DISCORD_TOKEN is not set. Put the bot's token in .env, or try it without Discord: hireling play";

#[derive(Debug, thiserror::Error)]
pub enum BadConfig {
    #[error("Cannot read .env: {0}")]
    Unreadable(std::io::Error),
    /// dotenvy's own message quotes the line, which may hold the token.
    #[error("A line of .env is not NAME=value. Put quotes around a value that has spaces.")]
    Malformed,
    #[error(transparent)]
    Shards(#[from] BadShards),
    #[error("HIRELING_HEALTH is a port, like 8080, or an address, like 0.0.0.0:8080. It is `{0}`.")]
    Health(String),
    #[error("DISCORD_API_URL must start with http:// or https://.")]
    ApiUrl,
}

pub struct Config {
    pub token: Option<String>,
    pub api_url: Option<String>,
    pub data_dir: PathBuf,
    pub shards: Option<Shards>,
    pub health: Option<SocketAddr>,
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

impl Config {
    pub fn load() -> Result<Self, BadConfig> {
        match dotenvy::from_path(".env") {
            Err(dotenvy::Error::Io(cause)) if cause.kind() != std::io::ErrorKind::NotFound => {
                return Err(BadConfig::Unreadable(cause));
            }
            Ok(()) | Err(dotenvy::Error::Io(_)) => {}
            Err(_) => return Err(BadConfig::Malformed),
        }
        let address = |typed: String| {
            let on_loopback = typed.parse().map(|port: u16| (Ipv4Addr::LOCALHOST, port).into());
            on_loopback.or_else(|_| typed.parse()).map_err(|_| BadConfig::Health(typed))
        };
        let api_url = variable("DISCORD_API_URL");
        if api_url
            .as_ref()
            .is_some_and(|url| !reqwest::Url::parse(url).is_ok_and(|url| url.scheme().starts_with("http")))
        {
            return Err(BadConfig::ApiUrl);
        }
        Ok(Self {
            token: variable("DISCORD_TOKEN"),
            api_url,
            data_dir: variable("HIRELING_DATA_DIR").unwrap_or_else(|| "data".to_owned()).into(),
            shards: variable("HIRELING_SHARDS").map(|typed| typed.parse()).transpose()?,
            health: variable("HIRELING_HEALTH").map(address).transpose()?,
        })
    }
}
