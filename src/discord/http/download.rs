//! Fetching the files that users attach.

use reqwest::Url;

use super::client::Http;
use super::error::SendError;
use crate::limits;

const DISCORD_FILES: [&str; 2] = ["cdn.discordapp.com", "media.discordapp.net"];

#[derive(Debug, PartialEq)]
enum Source {
    /// A stand-in serves its own files.
    Api,
    /// A rate-limit proxy does not, so these are allowed beside one.
    Discord,
}

fn source(url: &Url, base: Option<&str>) -> Option<Source> {
    if base.is_some_and(|base| Url::parse(base).is_ok_and(|base| base.origin() == url.origin())) {
        return Some(Source::Api);
    }
    let is_discords = url.host_str().is_some_and(|host| DISCORD_FILES.contains(&host));
    (is_discords && url.scheme() == "https" && url.port().is_none()).then_some(Source::Discord)
}

impl Http {
    pub async fn download(&self, url: &str) -> Result<Vec<u8>, SendError> {
        let client = match Url::parse(url).ok().and_then(|url| source(&url, self.base.as_deref())) {
            Some(Source::Api) => &self.client,
            Some(Source::Discord) => &self.file_client,
            None => return Err(SendError::Unavailable("the file is on an unknown host".to_owned())),
        };
        let _in_flight = self.others.acquire().await;
        let mut response = client.get(url).send().await?;
        if !response.status().is_success() {
            return Err(SendError::Refused { status: response.status().as_u16(), code: 0 });
        }
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await? {
            bytes.extend(chunk);
            limits::MODULE_FILE
                .check(bytes.len())
                .map_err(|error| SendError::Unavailable(error.to_string()))?;
        }
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_come_from_discord_with_or_without_a_proxy_and_otherwise_only_from_the_api() {
        let proxy = Some("http://127.0.0.1:3000");
        for (url, base, expected) in [
            ("https://cdn.discordapp.com/a.json?ex=1", None, Some(Source::Discord)),
            ("https://cdn.discordapp.com/a.json?ex=1", proxy, Some(Source::Discord)),
            ("http://127.0.0.1:3000/a.json", proxy, Some(Source::Api)),
            ("http://127.0.0.1:3000/a.json", None, None),
            ("http://127.0.0.1:3001/a.json", proxy, None),
            ("http://cdn.discordapp.com/a.json", None, None),
        ] {
            assert_eq!(source(&url.parse().unwrap(), base), expected, "{url}");
        }
    }
}
