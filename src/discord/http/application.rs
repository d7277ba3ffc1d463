//! The application's settings in the developer portal.

use reqwest::Method;

use super::client::{Call, Http, SendError};
use super::message::id_of;

pub const ENDPOINT_IS_SET: &str = "The application has an Interactions Endpoint URL, so Discord sends every command there and none to Hireling. Empty that field, on the General Information page of the developer portal.";
const CODE_GRANT_IS_ON: &str = "Requires OAuth2 Code Grant is on, so the invite link cannot work. Turn it off, on the Bot page of the developer portal.";
const GUILD_INSTALL_IS_OFF: &str = "Guild Install is off, so Hireling cannot join a server. Turn it on, on the Installation page of the developer portal.";

pub struct Application {
    pub id: i64,
    /// The id of its bot user, which differs only for very old applications.
    pub user: i64,
    /// Each setting that stops Hireling from working, and how to change it.
    pub problems: Vec<&'static str>,
}

impl Application {
    pub async fn ask(http: &Http) -> Result<Self, SendError> {
        let sent = http.call(&Call::new(Method::GET, "/oauth2/applications/@me", None)).await?;
        let id = id_of(&sent).filter(|id| *id > 0);
        let id = id.ok_or_else(|| SendError::Unavailable("the answer is not Discord's".to_owned()))?;
        let installs = sent["integration_types_config"].as_object();
        let checks = [
            (sent["interactions_endpoint_url"].as_str().is_some_and(|url| !url.is_empty()), ENDPOINT_IS_SET),
            (sent["bot_require_code_grant"] == true, CODE_GRANT_IS_ON),
            (installs.is_some_and(|it| !it.is_empty() && !it.contains_key("0")), GUILD_INSTALL_IS_OFF),
        ];
        let problems = checks.into_iter().filter_map(|(fails, problem)| fails.then_some(problem)).collect();
        Ok(Self { id, user: id_of(&sent["bot"]).unwrap_or(id), problems })
    }
}
