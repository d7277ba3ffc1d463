//! The release binary in a process of its own, against the embedded Discord. It reads `/proc`, so it needs Linux.

use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use hireling::testing::local::{Action, Discord, GM, Message, Progress, Seat, server_id};
use tempfile::TempDir;
use tokio::process::{Child, Command};

pub const ROLL: &str = "/roll 1d20+5";
pub const HIRELING: &str = env!("CARGO_BIN_EXE_hireling");

pub struct Rig {
    pub discord: Discord,
    /// Dropped before `folder`, so that it is not left running without its files.
    bot: Child,
    pub folder: TempDir,
}

pub fn seat(user: &str, server: usize) -> Seat {
    Seat::new(user, format!("s{server}:table").parse().unwrap())
}

fn spawn(binary: &str, discord: &Discord, folder: &TempDir) -> Child {
    Command::new("sh")
        .args(["-c", "ulimit -n 1024 && exec \"$0\" serve", binary])
        .current_dir(folder)
        .env_clear()
        .envs([
            ("DISCORD_TOKEN", discord.token()),
            ("DISCORD_API_URL", discord.url()),
            ("HIRELING_DATA_DIR", "data".to_owned()),
            ("RUST_LOG", "warn".to_owned()),
        ])
        .stdout(Stdio::null())
        .kill_on_drop(true)
        .spawn()
        .unwrap()
}

impl Rig {
    pub async fn new() -> Self {
        Self::of(HIRELING).await
    }

    pub async fn of(binary: &str) -> Self {
        // Beside the build, since the system's temporary folder may be in memory and never sync.
        let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let discord = Discord::start().await.unwrap();
        std::fs::create_dir(folder.path().join("data")).unwrap();
        let bot = spawn(binary, &discord, &folder);
        assert!(discord.ready().await);
        Self { discord, bot, folder }
    }

    pub async fn kill(&mut self) {
        self.bot.kill().await.unwrap();
        self.discord.end_sessions();
    }

    /// Has it close its files.
    pub async fn stop(&mut self) {
        let stop = format!("kill {}", self.bot.id().unwrap());
        Command::new("sh").args(["-c", &stop]).status().await.unwrap();
        assert!(self.bot.wait().await.unwrap().success());
        self.discord.end_sessions();
    }

    pub fn file(&self, server: usize, extension: &str) -> PathBuf {
        self.folder.path().join(format!("data/{}.{extension}", server_id(&format!("s{server}"))))
    }

    pub async fn start(&mut self) {
        self.bot = spawn(HIRELING, &self.discord, &self.folder);
        assert!(self.discord.ready().await);
    }

    pub fn command(&self, line: &str) -> Action {
        Action::Run(self.discord.parse(line).unwrap())
    }

    pub async fn run(&self, seat: &Seat, line: &str) -> Progress {
        self.discord.act(seat, self.command(line)).await
    }

    /// Runs a command that must be logged. Returns its entry's number.
    pub async fn play(&self, seat: &Seat, line: &str) -> u64 {
        entry_number(&self.run(seat, line).await)
    }

    /// Runs a command that must not be refused, and whose result is posted apart from its reply.
    pub async fn require(&self, seat: &Seat, line: &str) {
        let (before, outcome) = (self.discord.history_len(), self.run(seat, line).await);
        let is_logged = |message: &Message| {
            message.content.starts_with(['#', 'S']) && message.content[1..].starts_with(char::is_numeric)
        };
        let logged = self.discord.wait_for(before, Duration::from_secs(10), is_logged).await;
        assert!(logged.is_some(), "{line}: {outcome:?}");
    }

    pub async fn found_campaigns(&self, servers: usize) {
        use futures_util::StreamExt;
        let found =
            async |server| assert_eq!(self.play(&seat(GM, server), "/campaign create Load classic").await, 1);
        futures_util::stream::iter(0..servers).for_each_concurrent(8, found).await;
    }

    /// A figure from the process's status file.
    pub fn status(&self, key: &str) -> f64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.bot.id().unwrap())).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(':')).unwrap();
        line.split_whitespace().next().unwrap().parse().unwrap()
    }

    /// The processor time that it has used, in milliseconds.
    pub fn cpu_ms(&self) -> f64 {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.bot.id().unwrap())).unwrap();
        let ticks = stat.rsplit(')').next().unwrap().split_whitespace().skip(11).take(2);
        ticks.map(|ticks| ticks.parse::<f64>().unwrap() * 10.0).sum()
    }

    pub fn resident_mib(&self) -> f64 {
        self.status("VmRSS") / 1024.0
    }

    pub fn peak_mib(&self) -> f64 {
        self.status("VmHWM") / 1024.0
    }

    pub fn require_no_faults(&self) {
        assert!(self.discord.faults().is_empty(), "{:?}", self.discord.faults().first());
    }
}

pub fn entry_number(outcome: &Progress) -> u64 {
    let text = &outcome.response.message().expect("an answer").content;
    let number = text.strip_prefix('#').and_then(|text| text.split(' ').next()?.parse().ok());
    number.unwrap_or_else(|| panic!("not a logged reply: {text}"))
}

/// In milliseconds.
pub fn quantile(times: &mut [Duration], share: f64) -> f64 {
    times.sort();
    times[((times.len() - 1) as f64 * share) as usize].as_secs_f64() * 1000.0
}
