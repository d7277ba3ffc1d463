//! Saving throws: one number, five, or a class and a level.

use crate::reading::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Save {
    Single(i64),
    /// Death, wands, paralysis, breath and spells.
    Five([i64; 5]),
    /// A normal human's level is 0.
    As {
        class: SaveClass,
        level: i64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SaveClass {
    NormalHuman,
    Fighter,
    Cleric,
    MagicUser,
    Thief,
    Dwarf,
    Elf,
    Halfling,
}

const CLASSES: &[(&str, SaveClass)] = &[
    ("f ftr fighter fighting-man warrior ranger paladin barbarian", SaveClass::Fighter),
    ("c p cl clr cleric priest druid", SaveClass::Cleric),
    ("m mu m-u magic-user mage wizard illusionist", SaveClass::MagicUser),
    ("t th thf thief assassin", SaveClass::Thief),
    ("d dw dwarf", SaveClass::Dwarf),
    ("e elf", SaveClass::Elf),
    ("h halfling", SaveClass::Halfling),
];

/// The save that the tokens start with, and the rest.
pub fn leading<'t, 'a>(tokens: &'t [Token<'a>]) -> Leading<'t, 'a, Save> {
    let tokens = tokens.skip("as");
    five(tokens).or_else(|| class_and_level(tokens)).or_else(|| {
        Some((
            Save::Single(limits::SAVE.check(tokens.number(0)?).ok()?),
            tokens.past(1 + usize::from(tokens.is(1, "+"))),
        ))
    })
}

/// The tokenizer takes the `D12` of `D12 W13` for a die.
fn lettered_d(token: &Token) -> Option<i64> {
    token.text.strip_prefix(['d', 'D'])?.parse().ok()
}

fn five<'t, 'a>(mut rest: &'t [Token<'a>]) -> Leading<'t, 'a, Save> {
    let mut targets = [0; 5];
    for target in &mut targets {
        let is_gap = |token: &&Token| {
            token.is(", / : d w p b s r h death doom wands wand ray paralysis hold breath blast spells spell")
                || token.is_break()
        };
        rest = rest.past(rest.iter().take(4).take_while(is_gap).count());
        let first = rest.first()?;
        *target = limits::SAVE.check(first.number().or_else(|| lettered_d(first))?).ok()?;
        rest = rest.past(1);
    }
    Some((Save::Five(targets), rest))
}

/// The class and level after a name, as in `Guard (Ftr2)`. `C4` and `D6` are more often a room and a die.
pub fn class_among(heading: &[Token]) -> Option<Save> {
    (1..heading.len()).rev().find_map(|at| class_at(heading, at))
}

/// The class and level at an index of a heading. A word must be set off from the name, so `Elf 2` stays a name.
pub fn class_at(heading: &[Token], at: usize) -> Option<Save> {
    let is_alone = heading.is(at - 1, "( [") && heading.is(at + 2, ") ]");
    let is_short = heading.is_glued(at + 1) && heading[at].is_word() && !heading[at].glued;
    let is_set_off =
        is_alone || is_short || heading.is(at - 1, "( [ , : lawful neutral chaotic human male female");
    let is_unclear =
        heading[at].is_dice() || heading.is(at, "0 normal") || heading.is(at, "c d e h m p t") && !is_alone;
    Some(
        class_and_level(heading[at..].skip("a an").skip("level lvl"))
            .filter(|_| is_set_off && !is_unclear)?
            .0,
    )
}

/// `F2`, `Fighter: 2`, `2nd level fighter` or `NM`.
pub fn class_and_level<'t, 'a>(tokens: &'t [Token<'a>]) -> Leading<'t, 'a, Save> {
    let class = |at| CLASSES.iter().find(|(names, _)| tokens.is(at, names)).map(|(_, class)| *class);
    let past =
        |from: usize, gap| from + tokens.past(from).iter().take(3).take_while(|token| token.is(gap)).count();
    let (class, level, length) = if tokens.is(0, "nm nh normal") {
        (SaveClass::NormalHuman, 0, past(1, "man human"))
    } else if let Some(level) = lettered_d(tokens.first()?) {
        (SaveClass::Dwarf, level, 1)
    } else if let Some(level) = tokens.number(0) {
        let at = past(1, "st nd rd th level lvl - st-level nd-level rd-level th-level");
        match class(at).filter(|_| at > 1 || tokens[1].text.len() > 2) {
            Some(class) => (class, level, at + 1),
            None => {
                (SaveClass::NormalHuman, tokens.number(0).filter(|level| *level == 0)?, past(at, "human man"))
            }
        }
    } else {
        let at = past(1, ": - l level lvl user");
        (class(0).or(tokens.is(0, "magic").then_some(SaveClass::MagicUser))?, tokens.number(at)?, at + 1)
    };
    let class = if level == 0 { SaveClass::NormalHuman } else { class };
    (level <= limits::HIT_DICE.most).then_some((Save::As { class, level }, tokens.past(length)))
}
