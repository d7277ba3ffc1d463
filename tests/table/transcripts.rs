//! Each file in `tests/transcripts` is both a script and the exact replies to it.
//!
//! Lines with a prompt, such as `gm> /next`, are played; lines that start with `#` are comments. Every die
//! must be scripted, and every scripted face used. `UPDATE=1` rewrites the replies, to be read as a diff,
//! and `ONLY=c5` plays just the files with that in their names.

use std::path::{Path, PathBuf};

use futures_util::StreamExt;
use hireling::testing::local::Table;

fn typed(line: &str) -> Option<&str> {
    let (user, typed) = line.split_once("> ")?;
    (!user.is_empty() && user.chars().all(char::is_alphanumeric)).then_some(typed)
}

/// Plays lines at an empty table, and returns the transcript.
pub async fn play<'a>(base_dir: &Path, lines: impl Iterator<Item = &'a str>) -> Result<String, String> {
    let mut table = Table::new().await.map_err(|error| error.to_string())?;
    table.base_dir = base_dir.to_owned();
    let mut transcript = String::new();
    for line in lines {
        if line.is_empty() || line.starts_with('#') {
            transcript += &format!("{line}\n");
            continue;
        }
        let prompt = format!("{}> {line}\n", table.seat.user);
        let turn = table.line(line).await.map_err(|error| format!("{transcript}{prompt}{error}"))?;
        transcript += &format!("{prompt}{turn}");
        let (unscripted, leftover) = (table.dice().take_unscripted(), table.dice().leftover());
        if !unscripted.is_empty() {
            return Err(format!("{transcript}These dice were not scripted: {unscripted:?}"));
        }
        if !leftover.is_empty() && !turn.messages.is_empty() {
            return Err(format!("{transcript}These faces were not used: {leftover:?}"));
        }
    }
    let (faults, leftover) = (table.discord().faults(), table.dice().leftover());
    table.close().await.map_err(|error| error.to_string())?;
    if faults.is_empty() && leftover.is_empty() {
        Ok(transcript)
    } else {
        Err(format!("Faults: {faults:?}. Faces not used: {leftover:?}"))
    }
}

/// Compares a text with the file that records it.
pub fn compare(path: &Path, actual: &str) -> Result<(), String> {
    if std::env::var_os("UPDATE").is_some() {
        return std::fs::write(path, actual).map_err(|error| error.to_string());
    }
    let expected = std::fs::read_to_string(path).map_err(|error| error.to_string())?;
    let (mut expected, mut actual) = (expected.lines(), actual.lines());
    for number in 1.. {
        match (expected.next(), actual.next()) {
            (None, None) => break,
            (expected, actual) if expected == actual => {}
            (expected, actual) => {
                return Err(format!("line {number}\nexpected: {expected:?}\n  actual: {actual:?}"));
            }
        }
    }
    Ok(())
}

async fn check(path: PathBuf) -> Option<String> {
    let recorded = std::fs::read_to_string(&path).unwrap();
    // A reply may hold an empty line too, but then it goes on, indented.
    let is_comment =
        |line: &str, next: &str| line.starts_with('#') || (line.is_empty() && !next.starts_with(' '));
    let with_next = recorded.lines().zip(recorded.lines().skip(1).chain([""]));
    let lines =
        with_next.filter_map(|(line, next)| if is_comment(line, next) { Some(line) } else { typed(line) });
    let played = play(path.parent().unwrap(), lines).await;
    let problem = played.and_then(|actual| compare(&path, &actual)).err()?;
    let ending: Vec<_> = problem.lines().rev().take(12).collect();
    Some(format!("{}:\n{}", path.display(), ending.into_iter().rev().collect::<Vec<_>>().join("\n")))
}

#[tokio::test(flavor = "multi_thread")]
async fn every_transcript_plays_as_recorded() {
    let only = std::env::var("ONLY").unwrap_or_default();
    let files = std::fs::read_dir("tests/transcripts").unwrap().map(|entry| entry.unwrap().path());
    let is_wanted = |path: &PathBuf| {
        path.extension().is_some_and(|it| it == "txt")
            && path.file_name().unwrap().to_string_lossy().contains(&only)
    };
    let paths: Vec<_> = files.filter(is_wanted).collect();
    assert!(!paths.is_empty());
    let checked: Vec<_> = futures_util::stream::iter(paths).map(check).buffered(4).collect().await;
    let problems: Vec<_> = checked.into_iter().flatten().collect();
    assert!(problems.is_empty(), "{}", problems.join("\n\n"));
}
