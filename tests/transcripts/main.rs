//! Each file in a feature's folder is both a script and the exact replies to it, and is a test of its own:
//! `cargo test --test transcripts health::c5` plays some.
//!
//! Lines with a prompt, such as `gm> /next`, are played; lines that start with `#` are comments. Every die
//! must be scripted, and every scripted face used. `UPDATE=1` rewrites the replies, to be read as a diff.
//! `UPDATE=dice` also scripts, with the faces that came up, any dice that were not. A test whose file is
//! rewritten fails, and where `CI` is set nothing is rewritten.

mod playback;

use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Trial};

use crate::playback::{compare, play};

fn typed(line: &str) -> Option<&str> {
    let (user, typed) = line.split_once("> ")?;
    (!user.is_empty() && user.chars().all(char::is_alphanumeric)).then_some(typed)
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

fn inside(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn main() {
    let mut trials = Vec::new();
    let folders = inside(Path::new("tests/transcripts")).into_iter();
    // The examples' scripts are in the manual, and the other test binary plays them.
    for folder in folders.filter(|it| it.is_dir() && !it.ends_with("examples")) {
        for path in inside(&folder).into_iter().filter(|it| it.extension().is_some_and(|it| it == "txt")) {
            let [feature, name] =
                [&folder, &path].map(|it| it.file_stem().unwrap().to_string_lossy().into_owned());
            trials.push(Trial::test(format!("{feature}::{name}"), move || {
                tokio::runtime::Runtime::new()?
                    .block_on(check(path))
                    .map_or(Ok(()), |problem| Err(problem.into()))
            }));
        }
    }
    assert!(!trials.is_empty());
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
