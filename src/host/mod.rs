//! The command line, and what whoever hosts the bot does with it.

mod backup;
mod config;
mod doctor;
mod logging;
mod serve;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, Subcommand};

use self::config::Config;
use crate::session::adventure::pdf;

type Finished = Result<(), Box<dyn Error>>;

const ENVIRONMENT: &str = "With no command, Hireling serves if DISCORD_TOKEN is set, and plays otherwise.

Settings, from the environment or a .env file:
  DISCORD_TOKEN      The bot's token
  HIRELING_DATA_DIR  Where the databases live [default: data]
  HIRELING_SHARDS    The shards of this process, like 0-3/8 [default: all]
  HIRELING_HEALTH    A port on loopback, or an address, for GET /health
  DISCORD_API_URL    A rate-limit proxy or a stand-in for Discord
  RUST_LOG           error, warn, info, debug or trace [default: info]";

#[derive(Parser)]
#[command(version, about, after_help = ENVIRONMENT)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Run the Discord bot
    Serve,
    /// Play at a table in the terminal, with no Discord account
    Play {
        /// A file of lines to play at an empty table
        script: Option<PathBuf>,
    },
    /// Check the token, the application's settings, the clock, the data, and if asked a channel
    Doctor(doctor::Options),
    /// Copy every database into a folder, even while the bot runs
    Backup { dir: PathBuf },
    #[command(name = pdf::COMMAND, hide = true)]
    PdfText,
}

/// A burst of commands starts dozens of spare threads, and each holds megabytes of the allocator's until it ends.
const SPARE_THREAD_LIFE: Duration = Duration::from_millis(5);

/// Runs the program, with the process's arguments and environment.
pub fn run() -> ExitCode {
    let command = Arguments::parse().command;
    let run = || -> Finished {
        if matches!(command, Some(Command::PdfText)) {
            return Ok(pdf::serve()?);
        }
        let config = Config::load()?;
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .thread_keep_alive(SPARE_THREAD_LIFE)
            .enable_all()
            .build()?;
        runtime.block_on(dispatch(command, config))
    };
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("{cause}");
            ExitCode::FAILURE
        }
    }
}

async fn dispatch(command: Option<Command>, config: Config) -> Finished {
    let command = command.unwrap_or_else(|| {
        if config.token.is_some() {
            return Command::Serve;
        }
        println!(
            "No DISCORD_TOKEN is set, so this is the local table. To connect to Discord, put a token in .env."
        );
        Command::Play { script: None }
    });
    logging::start(if matches!(command, Command::Serve) {
        tracing::Level::INFO
    } else {
        tracing::Level::ERROR
    });
    match command {
        Command::Serve => serve::serve(config).await,
        Command::Play { script } => Ok(crate::local::play(script, config.data_dir).await?),
        Command::Doctor(options) => doctor::doctor(config, options).await,
        Command::PdfText => unreachable!("it runs before any setting is read"),
        Command::Backup { dir } => backup::backup(config, dir).await,
    }
}
