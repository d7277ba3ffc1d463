mod formulas;
mod macros;
mod notation;
mod odds;
mod properties;
mod refusals;
mod replies;
mod statistics;

use std::collections::VecDeque;

use super::{Line, Rolled, Roller, Scope};

/// Each die that must be asked for, as its sides and the faces that it shows in turn.
type Faces<'a> = &'a [(u32, &'a [u32])];

/// Dice that fail the test if the wrong size is thrown, or a face is missing or left over.
struct Script(VecDeque<(u32, u32)>);

impl Script {
    fn play<T>(faces: Faces, run: impl FnOnce(&mut dyn Roller) -> T) -> T {
        let throws = faces.iter().flat_map(|&(sides, faces)| faces.iter().map(move |&face| (sides, face)));
        let mut script = Self(throws.collect());
        let result = run(&mut script);
        assert!(script.0.is_empty(), "faces left over: {:?}", script.0);
        result
    }
}

impl Roller for Script {
    fn roll(&mut self, sides: u32) -> u32 {
        let (expected, face) = self.0.pop_front().expect("a die too many");
        assert_eq!(sides, expected, "the wrong size of die");
        face
    }
}

/// Dice that follow a rule.
struct Loaded<F>(F);

impl<F: FnMut(u32) -> u32> Roller for Loaded<F> {
    fn roll(&mut self, sides: u32) -> u32 {
        self.0(sides)
    }
}

/// A third-level character with STR +2 and DEX -1, and these macros.
struct Sheet<'a>(&'a [(&'a str, &'a str)]);

const SHEET: Sheet = Sheet(&[
    ("sneak", "2d6 sneak attack"),
    ("sneak-attack", "1d20+dex+4"),
    ("bless", "+1d4"),
    ("sword", "1d8+str"),
    ("backstab", "sword*2"),
    ("stats", "2#3d6 scores"),
    ("listen", "1:6"),
    ("volley", "1d20 hit; 1d6 damage"),
    ("меч", "1d8"),
    ("broken", "1d0"),
    ("ping", "pong+1"),
    ("pong", "ping"),
]);

impl Scope for Sheet<'_> {
    fn value(&self, name: &str) -> Option<i64> {
        Some(match name {
            "str" => 2,
            "dex" => -1,
            "level" => 3,
            "int" | "wis" | "con" | "cha" => 0,
            _ => panic!("{name} is not a sheet value"),
        })
    }

    fn saved_roll(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(saved, _)| *saved == name).map(|&(_, text)| text)
    }
}

fn line(text: &str) -> Line {
    Line::parse(text, &SHEET).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn roll(text: &str, faces: Faces) -> Rolled {
    Script::play(faces, |dice| line(text).roll(dice).unwrap())
}

#[track_caller]
fn replies(texts: &[&str], faces: Faces, expected: &str) {
    for text in texts {
        assert_eq!(roll(text, faces).render(1_500), expected, "{text}");
    }
}

#[track_caller]
fn reads_as(texts: &[&str], canonical: &str) {
    for text in texts {
        assert_eq!(line(text).to_string(), canonical, "{text}");
    }
    assert_eq!(line(canonical), line(texts[0]));
}

#[track_caller]
fn refuses(texts: &[&str], hint: &str) {
    for text in texts {
        match Line::parse(text, &SHEET) {
            Ok(line) => panic!("{text} was read as {line}"),
            Err(error) => assert!(error.to_string().contains(hint), "{text}: {error}"),
        }
    }
}
