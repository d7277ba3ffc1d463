//! Every limit on what people type, upload and keep. Those of dice notation are in `dice`.

use crate::refusal::Mistake;

/// The range that a quantity may take.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    what: &'static str,
    pub least: i64,
    pub most: i64,
}

#[derive(Debug, thiserror::Error)]
#[error("{} can be from {} to {}, not {actual}.", .limit.what, .limit.least, .limit.most)]
pub struct OutOfRange {
    limit: Limit,
    actual: i64,
}

impl Mistake for OutOfRange {}

impl Limit {
    pub const fn new(what: &'static str, least: i64, most: i64) -> Self {
        Self { what, least, most }
    }

    pub fn check(self, actual: impl TryInto<i64>) -> Result<i64, OutOfRange> {
        let actual = actual.try_into().unwrap_or(i64::MAX);
        if (self.least..=self.most).contains(&actual) {
            Ok(actual)
        } else {
            Err(OutOfRange { limit: self, actual })
        }
    }

    pub fn check_given(self, actual: Option<i64>) -> Result<Option<i64>, OutOfRange> {
        actual.map(|actual| self.check(actual)).transpose()
    }

    pub fn clamp(self, value: i64) -> i64 {
        value.clamp(self.least, self.most)
    }
}

pub const CAMPAIGNS: Limit = Limit::new("The number of campaigns in a server", 0, 50);
pub const CHANNELS: Limit = Limit::new("The number of channels in a campaign", 1, 50);
pub const GMS: Limit = Limit::new("The number of GMs in a campaign", 1, 10);
pub const CREATURES: Limit = Limit::new("The number of characters and foes in a campaign", 0, 1_000);
/// Counted apart, so that a full campaign does not betray them.
pub const HIDDEN_FOES: Limit = Limit::new("The number of hidden foes in a campaign", 0, 1_000);
pub const BAND: Limit = Limit::new("The number of foes added at once", 1, 100);
pub const AT_ONCE: Limit = Limit::new("The number of characters and foes in one command", 1, 100);
pub const FOE_ATTACKS: Limit = Limit::new("The number of a foe's attacks", 1, 12);
pub const POWERS: Limit = Limit::new("The length of a monster's or an item's powers", 0, 3_000);
pub const CHARGES: Limit = Limit::new("The number of an item's charges", 0, 1_000);
pub const SCROLL_SPELLS: Limit = Limit::new("The number of an item's random spells", 0, 20);
pub const HELD_POWERS: Limit = Limit::new("The number of a monster's or an item's powers and spells", 0, 60);
pub const ITEMS: Limit = Limit::new("The number of items on a sheet", 0, 200);
pub const SPELLS: Limit = Limit::new("The number of spells in a book", 0, 200);
pub const MACROS: Limit = Limit::new("The number of macros for one character or user", 0, 100);
/// Secret ones are counted apart, so that a refusal does not betray them.
pub const EFFECTS: Limit = Limit::new("The number of effects on one creature", 0, 20);
pub const SCENES: Limit = Limit::new("The number of scenes in a campaign", 1, 25);
pub const TURNS: Limit = Limit::new("The number of turns at once", 1, 144);
pub const DURATION: Limit = Limit::new("The number of rounds, turns, hours or days in a duration", 1, 10_000);
pub const HAUL: Limit = Limit::new("The number of lines in a haul", 0, 500);
pub const BESTIARY: Limit = Limit::new("The number of monsters that a campaign keeps", 0, 500);
pub const TABLES: Limit = Limit::new("The number of tables in a campaign", 0, 100);
pub const TABLE_ENTRIES: Limit = Limit::new("The number of entries in a table", 1, 1_000);
pub const TABLE_TEXT: Limit = Limit::new("The size in bytes of all a campaign's tables", 0, 1 << 20);
pub const STASHES: Limit = Limit::new("The number of stashes in a scene", 0, 25);
pub const WANDERING_CHECKS: Limit = Limit::new("The number of wandering checks in a day or a night", 0, 12);
pub const CHANCE_IN_SIX: Limit = Limit::new("A chance in 6", 0, 6);
pub const JOURNEY: Limit = Limit::new("The number of days travelled at once", 1, 30);
pub const DUNGEON_LEVEL: Limit = Limit::new("A dungeon level", 1, 50);
pub const OPEN_REQUESTS: Limit = Limit::new("The number of open requests", 0, 10);
pub const ASKED: Limit = Limit::new("The number of characters in a request", 1, 25);
/// Past this, the oldest leaves the screen and stays in the log.
pub const SECRET_ROLLS: Limit = Limit::new("The number of secret rolls on the screen", 0, 200);
pub const UNDO_AT_ONCE: Limit = Limit::new("The number of changes undone at once", 1, 200);
pub const UPLOAD: Limit = Limit::new("A file's size in bytes", 1, 8 << 20);
/// The largest that is ever fetched, since a bought module is full of pictures.
pub const MODULE_FILE: Limit = Limit::new("A module's size in bytes", 1, 32 << 20);
pub const RULE_SET_FILE: Limit = Limit::new("A rule-set file's size in bytes", 1, 1 << 20);
pub const CLASSES: Limit = Limit::new("The number of classes", 1, 100);

/// What one action may spend. A step is about one rule applied to one creature.
pub const ACTION_STEPS: i64 = 100_000;
pub const ACTION_DICE: i64 = 1_000_000;
/// In bytes, over all that it logs.
pub const ACTION_TEXT: i64 = 16_000_000;
/// In bytes. The log keeps only the start and the end of a longer entry.
pub const ENTRY_TEXT: usize = 256 << 10;

pub const NAME: Limit = Limit::new("A name's length", 1, 50);
pub const TEXT: Limit = Limit::new("A text's length", 1, 500);
pub const MACRO_TEXT: Limit = Limit::new("A macro's length", 1, 500);
pub const POST: Limit = Limit::new("A post's length", 1, 4_000);
pub const ROLLS_IN_A_POST: Limit = Limit::new("The number of rolls in a post", 0, 20);
pub const WHISPER: Limit = Limit::new("A whisper's length", 1, 2_000);
pub const NOTE: Limit = Limit::new("A note's length", 1, 1_000);
pub const NOTES: Limit = Limit::new("The number of notes in a campaign", 0, 200);
/// In bytes, once decoded: enough for a photograph of 50 million pixels.
pub const PICTURE_DECODED: u64 = 160 << 20;
/// As it is kept, once scaled.
pub const PORTRAIT: Limit = Limit::new("A portrait's size in bytes", 1, 1 << 20);
/// For characters, and as much again for everyone else. Both must fit in an export.
pub const PORTRAITS: Limit = Limit::new("The size in bytes of a campaign's portraits", 0, 2 << 20);

pub const SCORE: Limit = Limit::new("An ability score", 3, 18);
pub const LEVEL: Limit = Limit::new("A level", 1, 50);
pub const DRAINED: Limit = Limit::new("The number of levels drained", 1, LEVEL.most);
pub const HIT_DICE: Limit = Limit::new("A foe's hit dice", 0, 100);
pub const HIT_POINTS: Limit = Limit::new("Hit points", -1_000_000, 1_000_000);
pub const MAX_HIT_POINTS: Limit = Limit::new("Maximum hit points", 1, 1_000_000);
pub const AMOUNT: Limit = Limit::new("Damage or healing", -100_000, 100_000);
pub const ARMOUR_CLASS: Limit = Limit::new("Armour class", -30, 49);
pub const SAVE: Limit = Limit::new("A saving throw", 1, 30);
pub const MORALE: Limit = Limit::new("Morale", 2, 12);
pub const SANITY: Limit = Limit::new("Sanity", 0, 100);
pub const COUNTDOWN: Limit = Limit::new("A countdown", 1, 10);
pub const MODIFIER: Limit = Limit::new("A modifier", -100, 100);
pub const ENCHANTMENT: Limit = Limit::new("An enchantment", -10, 10);
pub const COVER: Limit = Limit::new("The number of creatures in the way", 0, 1_000);
pub const COUNT: Limit = Limit::new("A count", 1, 1_000);
pub const GOLD: Limit = Limit::new("The number of coins of one kind", 0, 1_000_000_000);
pub const EXPERIENCE: Limit = Limit::new("Experience", 0, 1_000_000_000);
pub const AWARD: Limit = Limit::new("An award of experience", 1, 100_000_000);
pub const SPELL_LEVEL: Limit = Limit::new("A spell's level", 1, 9);
pub const HOURS: Limit = Limit::new("Hours of rest", 0, 24);
pub const DAYS: Limit = Limit::new("Days of rest", 1, 365);
pub const FEET: Limit = Limit::new("A distance in feet", 1, 10_000);
pub const ABSENCE: Limit = Limit::new("An absence in days", 0, 3_650);
pub const PACE: Limit = Limit::new("A pace in minutes", 10, 30 * 24 * 60);
/// For counters in an imported file, which play only ever adds one to.
pub const TALLY: Limit = Limit::new("A running count", 0, 1_000_000_000);
