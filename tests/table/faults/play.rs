//! A small campaign, and ways to see what became of it that hold whether or not a reply was deferred.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use hireling::testing::local::{
    Action, Audience, Discord, GM, HOME, Message, Pending, Progress, Seat, Table, server_id,
};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, SqliteConnection};

pub const PATIENCE: Duration = Duration::from_secs(60);
/// A roll whose total is always [`SECRET`].
pub const SECRET_ROLL: &str = "/secret 1d1+738291 reason:ambush";
pub const SECRET: &str = "**738292**";

pub fn seat(user: &str, place: &str) -> Seat {
    Seat::new(user, place.parse().unwrap())
}

pub fn gm_of(server: &str) -> Seat {
    seat(GM, &format!("{server}:table"))
}

pub fn command(discord: &Discord, line: &str) -> Action {
    Action::Run(discord.parse(line).unwrap())
}

pub fn send(discord: &Discord, server: &str, line: &str) -> Pending {
    discord.send(&gm_of(server), command(discord, line))
}

pub fn reply(outcome: &Progress) -> String {
    outcome.response.message().map(|message| message.content.clone()).unwrap_or_default()
}

/// The reply to a command of a server's GM.
pub async fn say(discord: &Discord, server: &str, line: &str) -> String {
    reply(&send(discord, server, line).answered().await)
}

/// Starts a campaign in which ana plays Gorm, and waits for the GM's welcome.
pub async fn begin(discord: &Discord, server: &str, hit_points: u32) {
    let before = discord.history_len();
    say(discord, server, "/campaign create Barrow classic").await;
    let welcome = discord.wait_for(before, PATIENCE, |message| message.content.contains("you are its GM"));
    assert!(welcome.await.is_some());
    let line = format!("/char create Gorm fighter scores:10 10 10 10 10 10 hp:{hit_points} player:ana");
    assert!(say(discord, server, &line).await.contains("joins"));
}

/// A table at which Gorm has 20 hit points.
pub async fn table() -> Table {
    with_gorm(Table::new().await.unwrap()).await
}

/// The same, held to Discord's 3 s, for the tests of that deadline. A stalled machine could miss it.
pub async fn strict_table() -> Table {
    with_gorm(Table::strict().await.unwrap()).await
}

async fn with_gorm(mut table: Table) -> Table {
    begin(table.discord(), HOME, 20).await;
    table.settle().await;
    table
}

/// The transcript of some lines.
pub async fn play(table: &mut Table, lines: &[&str]) -> String {
    let mut transcript = String::new();
    for line in lines {
        transcript += &table.line(line).await.unwrap().to_string();
    }
    transcript
}

/// Checks that the bot broke none of Discord's rules, and showed the secret to no player.
pub async fn finish(mut table: Table) {
    table.settle().await;
    assert_eq!(table.discord().faults(), []);
    assert_secret_kept(table.discord());
    table.close().await.unwrap();
}

pub fn assert_secret_kept(discord: &Discord) {
    for message in discord.history(0).iter().filter(|message| message.audience.includes("ana")) {
        let shown = format!("{} {}", message.content, message.exposes.as_deref().unwrap_or_default());
        let tells = [SECRET, "||738292", "+738291", "ambush", "countdown:"].map(|tell| shown.contains(tell));
        assert!(!tells.contains(&true), "{shown}");
    }
}

pub async fn hit_points(discord: &Discord, server: &str) -> i64 {
    let shown = say(discord, server, "/hp show who:Gorm").await;
    let number = shown.split_once(": ").and_then(|(_, rest)| rest.split_once('/')?.0.parse().ok());
    number.unwrap_or_else(|| panic!("no hit points in {shown:?}"))
}

/// The whole log, as the GM downloads it.
pub async fn log(discord: &Discord, server: &str) -> String {
    let outcome = send(discord, server, "/log download:true").answered().await;
    let file = outcome.response.message().and_then(|message| message.files.first());
    String::from_utf8(file.unwrap_or_else(|| panic!("no log in {outcome:?}")).bytes.to_vec()).unwrap()
}

pub fn dm(user: &str) -> Audience {
    Audience::Dm(user.to_owned())
}

pub fn only(user: &str) -> Audience {
    Audience::Only(user.to_owned())
}

/// The messages, not counting edits, that showed an audience some words.
pub fn said(discord: &Discord, audience: &Audience, words: &str) -> Vec<Message> {
    let fits = |it: &Message| it.edits == 0 && it.audience == *audience && it.content.contains(words);
    discord.history(0).into_iter().filter(fits).collect()
}

pub async fn hear(discord: &Discord, audience: &Audience, words: &str) -> Message {
    let heard = discord.wait_for(0, PATIENCE, |it| it.audience == *audience && it.content.contains(words));
    heard.await.unwrap_or_else(|| panic!("{audience} never heard {words:?}"))
}

pub async fn until(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !holds().await {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

pub fn database(folder: &Path, server: &str) -> PathBuf {
    folder.join(format!("{}.db", server_id(server)))
}

async fn connect(path: &Path) -> SqliteConnection {
    SqliteConnectOptions::new().filename(path).busy_timeout(PATIENCE).connect().await.unwrap()
}

/// Holds a database's write lock, as another program might, until the connection is closed.
pub async fn lock(path: &Path) -> SqliteConnection {
    let mut connection = connect(path).await;
    sqlx::raw_sql("BEGIN IMMEDIATE").execute(&mut connection).await.unwrap();
    connection
}

/// Returns the number of rows changed.
pub async fn alter(path: &Path, sql: &'static str) -> u64 {
    let mut connection = connect(path).await;
    let changed = sqlx::raw_sql(sql).execute(&mut connection).await.unwrap().rows_affected();
    connection.close().await.unwrap();
    changed
}

/// The one number that a query gives.
pub async fn figure(path: &Path, sql: &'static str) -> i64 {
    let mut connection = connect(path).await;
    let figure = sqlx::query_scalar(sql).fetch_one(&mut connection).await.unwrap();
    connection.close().await.unwrap();
    figure
}

/// Ways to spoil a closed database, and what the bot should say of each.
pub const AILMENTS: [(&str, &str); 6] = [
    ("frozen", "read-only"),
    ("scrawled", "damaged"),
    ("torn", "damaged"),
    ("future", "newer Hireling"),
    ("emptied", "damaged"),
    ("foreign", "damaged"),
];

pub fn spoil(path: &Path, ailment: &str) {
    let mut bytes = std::fs::read(path).unwrap();
    match ailment {
        // Permissions do not bind root. SQLite will not write a file whose write version is above 2.
        "frozen" => bytes[18] = 3,
        "scrawled" => bytes[..100].fill(b'x'),
        "torn" => bytes[4096..].fill(0xff),
        "emptied" => bytes.clear(),
        // `user_version`, which is the schema's number.
        "foreign" => bytes[63] = 0,
        _ => bytes[63] = 99,
    }
    std::fs::write(path, bytes).unwrap();
}
