//! The scripts in `docs/examples`, against the replies recorded in `tests/transcripts/examples`.

use std::path::Path;
use std::process::Command;

use hireling::testing::local::Table;

use crate::playback::{compare, play};

const FOLDER: &str = "docs/examples";
const EXAMPLES: [&str; 10] = [
    "adventure.txt",
    "dungeon.txt",
    "classic.txt",
    "dragon.txt",
    "hyborian.txt",
    "by-post.txt",
    "first-hoard-classic.txt",
    "first-hoard-hyborian.txt",
    "delve.txt",
    "taps.txt",
];
/// What no refusal has: a public message, a form, a DM, a file, or the words of a private success.
const SUCCESSES: [&str; 9] = [
    "[only gm] S",
    "[all] ",
    "] (form) ",
    "[DM to ",
    "  file: ",
    "new portrait",
    "Saved for",
    "Kept as note",
    "orders, which",
];

fn script(name: &str) -> String {
    std::fs::read_to_string(Path::new(FOLDER).join(name)).unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn each_example_plays_as_recorded() {
    for name in EXAMPLES {
        let played = play(Path::new(FOLDER), script(name).lines()).await;
        let checked = played.and_then(|it| compare(&Path::new("tests/transcripts/examples").join(name), &it));
        checked.unwrap_or_else(|problem| panic!("{name}: {problem}"));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn no_line_of_an_example_is_refused() {
    for name in EXAMPLES {
        let mut table = Table::new().await.unwrap();
        table.base_dir = FOLDER.into();
        for line in script(name).lines().filter(|line| !line.is_empty()) {
            let replies = table.line(line).await.unwrap().to_string();
            let worked = replies.is_empty()
                || replies.contains("(edited)")
                || SUCCESSES.iter().any(|sign| replies.contains(sign))
                || line == "/play"
                || line == "press Play";
            let worked = worked && !replies.contains("out of date");
            assert!(worked, "{name}: {line}\n{replies}");
        }
        table.close().await.unwrap();
    }
}

#[test]
fn the_program_runs_each_example_to_its_end() {
    for name in EXAMPLES {
        let mut program = Command::new(env!("CARGO_BIN_EXE_hireling"));
        let output = program.arg("play").arg(Path::new(FOLDER).join(name)).output().unwrap();
        assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
        let last = script(name).lines().next_back().unwrap().to_owned();
        assert!(String::from_utf8_lossy(&output.stdout).contains(&format!("> {last}\n")), "{name}");
    }
}

#[test]
fn the_examples_name_all_22_rules_between_them() {
    let scripts = EXAMPLES.map(script).concat();
    for rule in (1..=11).flat_map(|number| [format!("C{number}"), format!("H{number}")]) {
        assert!(scripts.contains(&format!("# {rule}, ")), "{rule}");
    }
}

#[test]
fn the_evening_of_taps_types_only_play_and_names() {
    let script = script("taps.txt");
    let typed: Vec<_> = script.lines().filter(|line| line.starts_with('/') && *line != "/play").collect();
    assert_eq!(typed, ["/campaign create The Mill classic"]);
}

#[test]
fn the_gm_types_nothing_but_play_after_importing_the_adventure() {
    let script = script("adventure.txt");
    let (_, evening) = script.split_once("/adventure import").unwrap();
    assert!(
        evening.lines().all(|line| line == "/play" || !line.starts_with('/') && !line.starts_with("answer"))
    );
}
