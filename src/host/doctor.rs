//! `hireling doctor`: checks the set-up, and says how to fix what it finds. It changes no game.

use super::Finished;
use super::config::{Config, NO_TOKEN};
use crate::discord::{Checkup, Finding};
use crate::ids::ChannelId;
use crate::store::{self, Folder};

/// Deadlines and the log's times go by this machine's clock. An interaction's age goes by Discord's.
const SECONDS_ADRIFT: i64 = 2;

#[derive(clap::Args)]
pub struct Options {
    /// Also send, edit and delete one of each kind of message in this channel: its id, or a link to it
    #[arg(long, value_name = "ID", value_parser = channel_id)]
    channel: Option<ChannelId>,
    /// Leave those messages there, and say what to look for
    #[arg(long, requires = "channel")]
    keep: bool,
}

/// Takes an id, a mention, or what Copy Link gives for a channel or for a message in it.
fn channel_id(typed: &str) -> Result<ChannelId, &'static str> {
    let id = match typed.trim().split_once("/channels/") {
        Some((_, path)) => path.split('/').nth(1).unwrap_or_default(),
        None => typed.trim().trim_start_matches("<#").trim_end_matches('>'),
    };
    let cure =
        "give the channel's id, not its name: in Discord, choose Copy Link on the channel, and paste that";
    id.parse().ok().filter(|id| *id > 0).map(ChannelId).ok_or(cure)
}

#[derive(Default)]
struct Findings {
    problems: usize,
}

impl Findings {
    fn print(&mut self, what: &str, finding: Finding) {
        self.problems += usize::from(matches!(finding, Finding::Problem(_)));
        match finding {
            Finding::Fine(words) => println!("ok       {what}: {words}"),
            Finding::Problem(words) => println!("PROBLEM  {what}: {words}"),
            Finding::Skipped(words) => println!("skipped  {what}: {words}"),
            Finding::Look(words) => println!("look     {what}: {words}"),
        }
    }

    fn report(&mut self, what: &str, finding: Result<String, String>) {
        self.print(what, finding.map_or_else(Finding::Problem, Finding::Fine));
    }
}

pub async fn doctor(config: Config, options: Options) -> Finished {
    let mut findings = Findings::default();
    let checkup = match &config.token {
        Some(token) => Checkup::begin(token, config.api_url.as_deref()).await.map_err(|it| it.to_string()),
        None => Err(NO_TOKEN.to_owned()),
    };
    check_application(checkup.as_ref(), &mut findings);
    check_data(&config, &mut findings).await;
    match (options.channel, checkup) {
        (Some(channel), Ok(checkup)) => {
            checkup
                .try_channel(channel, options.keep, &mut |what, finding| findings.print(what, finding))
                .await;
        }
        (Some(_), Err(_)) => findings.print("channel", Finding::Skipped("it needs the token".to_owned())),
        (None, _) => {}
    }
    match findings.problems {
        0 => Ok(()),
        problems => Err(format!("Problems found: {problems}.").into()),
    }
}

fn check_application(checkup: Result<&Checkup, &String>, findings: &mut Findings) {
    let owner = checkup.map(|it| format!("it belongs to application {}", it.application.id));
    findings.report("token", owner.map_err(String::clone));
    match checkup.map(|it| &it.application.problems[..]) {
        Ok([]) => findings.report("settings", Ok("those in the developer portal are right".to_owned())),
        Ok(problems) => problems.iter().for_each(|it| findings.report("settings", Err((*it).to_owned()))),
        Err(_) => {}
    }
    let clock = match checkup.ok().and_then(Checkup::milliseconds_behind).map(|behind| behind.abs() / 1000) {
        None => Finding::Skipped("Discord gave no time to compare it with".to_owned()),
        Some(..=SECONDS_ADRIFT) => Finding::Fine("it agrees with Discord's".to_owned()),
        Some(drift) => {
            Finding::Problem(format!("it is {drift} s from Discord's. Turn on time synchronisation (NTP)."))
        }
    };
    findings.print("clock", clock);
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
