//! `hireling doctor`: checks the set-up, changes nothing, and says how to fix what it finds.

use super::Finished;
use super::config::{Config, NO_TOKEN};
use crate::discord;
use crate::store::{self, Folder};

/// Deadlines and the log's times go by this machine's clock. An interaction's age goes by Discord's.
const SECONDS_ADRIFT: i64 = 2;

#[derive(Default)]
struct Findings {
    problems: usize,
}

impl Findings {
    fn report(&mut self, what: &str, finding: Result<String, String>) {
        self.problems += usize::from(finding.is_err());
        match finding {
            Ok(well) => println!("ok       {what}: {well}"),
            Err(problem) => println!("PROBLEM  {what}: {problem}"),
        }
    }
}

pub async fn doctor(config: Config) -> Finished {
    let mut findings = Findings::default();
    check_discord(&config, &mut findings).await;
    check_data(&config, &mut findings).await;
    match findings.problems {
        0 => Ok(()),
        problems => Err(format!("Problems found: {problems}.").into()),
    }
}

async fn check_discord(config: &Config, findings: &mut Findings) {
    let identity = match &config.token {
        Some(token) => {
            discord::identify(token, config.api_url.as_deref()).await.map_err(|error| error.to_string())
        }
        None => Err(NO_TOKEN.to_owned()),
    };
    let behind = identity.as_ref().ok().and_then(|identity| identity.milliseconds_behind);
    findings.report(
        "token",
        identity.map(|identity| format!("it belongs to application {}", identity.application)),
    );
    match behind.map(|behind| behind.abs() / 1000) {
        None => println!("skipped  clock: Discord gave no time to compare it with"),
        Some(..=SECONDS_ADRIFT) => findings.report("clock", Ok("it agrees with Discord's".to_owned())),
        Some(drift) => findings.report(
            "clock",
            Err(format!("it is {drift} s from Discord's. Turn on time synchronisation (NTP).")),
        ),
    }
}

async fn check_data(config: &Config, findings: &mut Findings) {
    let (folder, shown) = (Folder(config.data_dir.clone()), config.data_dir.display());
    let unusable = |cause| {
        format!("cannot use {shown}: {cause}. Check HIRELING_DATA_DIR, its permissions and its free space.")
    };
    let absolute = std::path::absolute(&folder.0).unwrap_or_else(|_| folder.0.clone());
    let nearest = absolute.ancestors().find(|path| path.exists()).unwrap_or(&absolute);
    let written =
        tempfile::tempfile_in(nearest).and_then(|mut file| std::io::Write::write_all(&mut file, &[0; 4096]));
    if nearest != absolute {
        return findings.report(
            "data folder",
            written.map(|()| format!("{shown} will be made at the first start")).map_err(unusable),
        );
    }
    let guilds = match folder.guilds() {
        Ok(guilds) => guilds,
        Err(cause) => return findings.report("data folder", Err(unusable(cause))),
    };
    findings.report("data folder", written.map(|()| format!("{shown} is writable")).map_err(unusable));
    let mut sound = 0;
    for guild in &guilds {
        let path = folder.database(*guild);
        let misplaced = config.shards.filter(|shards| !shards.own(*guild));
        let problem = match (store::examine(&path).await, misplaced) {
            (Err(error), _) => format!("{error}. To fix it, {}.", error.remedy()),
            (Ok(()), Some(shards)) => format!(
                "it belongs to shard {}, outside {shards}. Move it to that shard's data folder.",
                shards.of(*guild)
            ),
            (Ok(()), None) => {
                sound += 1;
                continue;
            }
        };
        findings.report(&path.display().to_string(), Err(problem));
    }
    if sound > 0 || guilds.is_empty() {
        findings.report("databases", Ok(format!("{sound} of {} are sound", guilds.len())));
    }
}
