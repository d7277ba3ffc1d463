//! The labels of a stat line's fields.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::reading::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    Name,
    Armour,
    HitDice,
    Level,
    HitPoints,
    Attacks,
    Damage,
    Weapon,
    /// A label of attacks or damage that comes again.
    MoreAttacks,
    /// The action dice of Dungeon Crawl Classics, one for each attack.
    Actions,
    Morale,
    Save,
    /// A class and level such as `F5`, or what comes between the name and the first label.
    Unlabelled,
    Xp,
    /// `CL/XP 3/60`
    ChallengeAndXp,
    Treasure,
    Move,
    /// Kept for the GM to read.
    Special,
    /// Of no use at the table.
    Other,
}

const APPEARING: &str =
    "noenc noencountered numberencountered noappearing numberappearing noapp #app #appearing #enc #e";
const MAY_BE_APPEARING: &str = "na no number encountered appearing qty quantity";

/// Whether a label is that of the number appearing.
pub fn is_appearing(key: &str) -> bool {
    is_among(key, APPEARING) || is_among(key, MAY_BE_APPEARING)
}

/// For each field, labels that are nothing else, and then labels that are ordinary words as well.
/// They are written in lower case, with no spaces or full stops.
#[rustfmt::skip]
const LABELS: &[(Field, &str, &str)] = &[
    (Field::Name, "", "name title monster creature"),
    (Field::Armour, "ac aac dac armorclass armourclass ascendingac descendingac", "armor armour ad av def defense defence"),
    (Field::HitDice, "hd hitdice hitdie", ""),
    (Field::Level, "", "level lvl lv"),
    (Field::HitPoints, "hp hps hp's hitpoints hitpoint htk maxhp hpmax averagehp avghp hpavg hpaverage hptypical", "hits health"),
    (Field::Attacks,
        "#at #att #atk #atks #attacks #attack #ofattacks noofattacks noattacks noatt numberofattacks att atts atk atks \
         attk atx attacks/round attack/damage attacks/damage attack(s) attackforms #a attackrate \
         numberattacks numattacks",
        "attack attacks at"),
    (Field::Damage, "dmg/att dam/att dmg/attack dmg/attacks dam/attack damage/attack damage/attacks damageperattack dg", "d da dm dam dmg damage damages"),
    (Field::Weapon, "", "weapon weapons melee missile ranged"),
    (Field::Actions, "actiondice", "act"),
    (Field::Morale, "ml mor mrl mrle morl", "morale moral mo m"),
    (Field::Save, "sv svs sav saveas savesas savingthrow savingthrows", "save saves st"),
    (Field::Xp, "xp xpv xpvalue exp experiencepoints", "experience"),
    (Field::ChallengeAndXp, "cl/xp hde/xp challengelevel/xp challenge/xp level/xp level/xpvalue lvl/xp", ""),
    (Field::Treasure, "tt ttype treasuretype treasureclass hoardclass hc", "treasure hoard tc"),
    (Field::Move, "mv mov moverate movementrate", "move movement speed spd"),
    (Field::Special,
        "specialattacks specialattack specialdefenses specialdefences specialabilities specialqualities \
         spattacks spdefenses",
        "special spec sa sd sp sq notes abilities traits"),
    (Field::Other, APPEARING, MAY_BE_APPEARING),
    (Field::Other,
        "thac0 thaco %inlair \
         attackbonus tohit bhb bab magicresistance psionicability climate/terrain activitycycle activetime \
         attack/defensemodes challengelevel attackac0 tohitac0 hpformula",
        "al align alignment ab sz size int intelligence mr init initiative frequency organization diet climate \
         terrain habitat cl hde crit dx fa page source"),
];

static BY_KEY: LazyLock<HashMap<&str, Label>> = LazyLock::new(|| {
    let lists =
        LABELS.iter().flat_map(|&(field, sure, ordinary)| [(field, sure, false), (field, ordinary, true)]);
    let labels = lists.flat_map(|(field, keys, is_ordinary_word)| {
        keys.split_whitespace().map(move |key| (key, Label { field, key, is_ordinary_word, length: 0 }))
    });
    labels.collect()
});

/// The most tokens in a label.
const LONGEST: usize = 6;

#[derive(Clone, Copy)]
pub struct Label {
    pub field: Field,
    /// As the table has it.
    pub key: &'static str,
    pub is_ordinary_word: bool,
    pub length: usize,
}

/// The longest label that the tokens start with.
pub fn leading(tokens: &[Token]) -> Option<Label> {
    if !tokens.has(0, |first| first.is_word() || first.is("# %")) {
        return None;
    }
    let mut key = String::new();
    let mut found = None;
    let words = tokens.iter().zip(1..=LONGEST).take_while(|(token, _)| !token.is("-"));
    for (token, length) in words.filter(|(token, _)| !token.is(". \n")) {
        key += &token.text.to_ascii_lowercase().replace('-', "").replace('\\', "/");
        found = BY_KEY.get(key.as_str()).map(|label| Label { length, ..*label }).or(found);
    }
    found.map(|label| Label { length: label.length + explanation_length(tokens.past(label.length)), ..label })
}

/// Puts back the line breaks that a web page lost before its labels: `Fen ImpHit Dice: 2`.
pub fn with_breaks_before_labels(text: &str) -> String {
    let starts_label = |rest: &str| {
        let words = tokens(&rest[..rest.floor_char_boundary(40)]);
        leading(&words).is_some_and(|label| label.key.len() > 1 && words.is(label.length, ":"))
    };
    let mut parted = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        // `armorClass:` is one label.
        let is_whole = || starts_label(&text[text[..at].trim_end_matches(char::is_alphabetic).len()..]);
        if c.is_uppercase()
            && parted.ends_with(char::is_lowercase)
            && starts_label(&text[at..])
            && !is_whole()
        {
            parted.push('\n');
        }
        parted.push(c);
    }
    parted
}

/// The length of words that only explain a label: `Hit Dice (HD):`, `Attacks per round:` or `Morale score:`.
fn explanation_length(after: &[Token]) -> usize {
    let length = match after {
        [open, word, close, ..] if open.opens() && word.is_word() && close.closes() => 3,
        [per, word, ..] if per.is("per") && word.is_word() => 2,
        [word, ..] if word.is("score rating value level dealt") => 1,
        _ => 0,
    };
    if after.is(length, ": |") { length } else { 0 }
}

impl Field {
    /// Whether its number may come before its label, as in `3 HD`.
    pub fn may_follow_value(self) -> bool {
        matches!(
            self,
            Self::HitDice | Self::HitPoints | Self::Armour | Self::Xp | Self::Morale | Self::Attacks
        )
    }

    /// Whether its value is words, which may look like labels.
    pub fn is_wordy(self) -> bool {
        matches!(self, Self::Attacks | Self::Damage | Self::Weapon | Self::Special)
    }

    pub fn may_repeat(self) -> bool {
        matches!(self, Self::Special | Self::Other | Self::Move)
    }
}
