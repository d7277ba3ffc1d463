//! Playing a script with scripted dice, and comparing the replies with a file.

use std::path::Path;
use std::sync::{Arc, Mutex};

use hireling::testing::local::Table;

/// Plays lines at an empty table, and returns the transcript.
pub async fn play<'a>(base_dir: &Path, lines: impl Iterator<Item = &'a str>) -> Result<String, String> {
    let mut table = Table::new().await.map_err(|error| error.to_string())?;
    table.base_dir = base_dir.to_owned();
    let mut transcript = String::new();
    let (fills_in, thrown) = (update().is_some_and(|it| it == "dice"), Arc::new(Mutex::new(String::new())));
    let faces = thrown.clone();
    table.dice().set_policy(move |sides| {
        let face = rand::random_range(1..=sides);
        *faces.lock().unwrap() += &format!(" {face}");
        face
    });
    for line in lines {
        if line.is_empty() || line.starts_with('#') {
            transcript += &format!("{line}\n");
            continue;
        }
        let prompt = format!("{}> {line}\n", table.seat.user);
        let turn = table.line(line).await.map_err(|error| format!("{transcript}{prompt}{error}"))?;
        if fills_in && !table.dice().take_unscripted().is_empty() {
            transcript +=
                &format!("{}> dice{}\n", table.seat.user, std::mem::take(&mut *thrown.lock().unwrap()));
        }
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

/// Compares a text with the file that records it. With `UPDATE`, a file that differs is rewritten, and the
/// test still fails: only a file that was right before the run can pass.
pub fn compare(path: &Path, actual: &str) -> Result<(), String> {
    let expected = std::fs::read_to_string(path).map_err(|error| error.to_string());
    let compared = expected.and_then(|expected| first_difference(&expected, actual));
    if compared.is_err() && update().is_some() {
        std::fs::write(path, actual).map_err(|error| error.to_string())?;
        return Err("Rewritten. Read the diff, and run the test again.".to_owned());
    }
    compared
}

/// CI ignores it, or a second run there would pass on what the first had written.
fn update() -> Option<String> {
    std::env::var("UPDATE").ok().filter(|_| std::env::var_os("CI").is_none())
}

fn first_difference(expected: &str, actual: &str) -> Result<(), String> {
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
