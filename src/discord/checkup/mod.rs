//! What `hireling doctor` asks of Discord.

mod channel;
mod finding;
mod samples;

pub use self::finding::Finding;
use super::error::StartError;
use super::http::application::Application;
use super::http::client::Http;
use super::start::{failed_to, http_for};
use crate::ids::ChannelId;

pub struct Checkup {
    http: Http,
    pub application: Application,
}

impl Checkup {
    pub async fn begin(token: &str, api_url: Option<&str>) -> Result<Self, StartError> {
        let http = http_for(token, api_url)?;
        let application = Application::ask(&http).await.map_err(failed_to("check the token"))?;
        Ok(Self { http, application })
    }

    /// How far this machine's clock is behind Discord's.
    pub fn milliseconds_behind(&self) -> Option<i64> {
        self.http.milliseconds_behind()
    }

    /// Checks the bot's permissions in a channel, and tries each kind of message there.
    pub async fn try_channel(&self, id: ChannelId, keep: bool, report: &mut dyn FnMut(&str, Finding)) {
        if let Some(target) = channel::inspect(&self.http, &self.application, id, report).await {
            samples::Samples { http: &self.http, target, keep, report }.try_each().await;
        }
    }
}
