//! Why the bot cannot start, or cannot go on.

use std::net::SocketAddr;

use super::http::application::ENDPOINT_IS_SET;
use crate::store::FolderError;

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error(
        "Discord refused the token. Copy a new one from the Bot page of the developer portal into DISCORD_TOKEN."
    )]
    TokenRefused,
    #[error("{ENDPOINT_IS_SET}")]
    EndpointIsSet,
    #[error("Cannot {0}: {1}.")]
    Discord(&'static str, String),
    #[error(
        "Hireling has connected so often today that Discord would soon reset its token. Find what restarts it, check HIRELING_SHARDS, and start it in {0} minutes."
    )]
    OutOfSessions(u64),
    #[error("Discord closed the gateway for good (code {0}), as {1}.")]
    Closed(u16, &'static str),
    #[error(transparent)]
    Folder(#[from] FolderError),
    #[error("The health endpoint cannot listen on {0}: {1}. Check HIRELING_HEALTH.")]
    Health(SocketAddr, std::io::Error),
}
