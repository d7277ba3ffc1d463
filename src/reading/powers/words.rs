//! What the words of a rider say: how long it lasts, its save, and whether all of it is understood.

use super::Vocabulary;
use crate::limits;
use crate::markdown::clip;
use crate::reading::amounts::{leading_amount, leading_number};
pub use crate::reading::token::is_among;
use crate::text::number;

const SIGNS: [char; 4] = ['+', '-', '–', '−'];
pub const SAVES: &str = "save saves saving sv dc";
pub const DEADLY: &str = "kill kills killed killing die dies death dead deadly fatal lethal slain slays";
pub const DENIALS: &str = "no non not never without isn't isn’t doesn't doesn’t cannot can't";
const UNITS: &str =
    "round rounds rnd rnds rds minute minutes min mins turn turns hour hours hrs day days week weeks";
/// Words that add nothing to a rider, its save and its duration.
const PLAIN: &str = "a an the and or of on in at to for vs versus against by is are be with if it its after within plus \
    must may make makes fail fails failed failing negates throw throws roll allowed bonus penalty no not elves \
    hit hits successful successfully bite bites sting stings touch claw claws attack attacks target victim victims \
    cause causes causing inflict inflicts become becomes fall falls turned instant instantly weak strong special each per \
    energy life experience level levels permanently lose loses double sickens ray spell spells magic \
    gaze anyone who meets meeting those turn turns";

/// Lower-case words.
pub struct Words<'a>(pub Vec<&'a str>);

/// Whether a word of some lower-case text starts with this.
pub fn mentions(text: &str, start: &str) -> bool {
    text.match_indices(start).any(|(at, _)| !text[..at].ends_with(char::is_alphabetic))
}

/// A step that shows the GM these words.
pub fn for_the_gm(words: &str) -> String {
    format!("gm \"{}\"", clip(words, 300).replace(['"', '“', '”'], "'"))
}

impl<'a> Words<'a> {
    pub fn of(text: &'a str) -> Self {
        let words = text.split([' ', ',', '(', ')', ':', ';', '/']).map(|it| it.trim_end_matches(['.', '!']));
        Self(words.filter(|it| !it.is_empty()).collect())
    }

    pub fn has(&self, known: &str) -> bool {
        self.0.iter().any(|word| is_among(word, known))
    }

    pub fn has_only(&self, known: &str) -> bool {
        self.0.iter().all(|word| is_among(word, known))
    }

    /// Whether it has one of these words, and if so whether none of them is denied.
    fn affirms(&self, known: &str) -> Option<bool> {
        let places: Vec<_> = (0..self.0.len()).filter(|at| is_among(self.0[*at], known)).collect();
        let is_denied = |at: &usize| self.0[..*at].last().is_some_and(|word| is_among(word, DENIALS));
        (!places.is_empty()).then(|| !places.iter().any(is_denied))
    }

    /// A `save vs death` only names the save.
    pub fn is_deadly(&self) -> bool {
        let names_a_save = |at: usize| at > 0 && is_among(self.0[at - 1], "vs versus against");
        self.affirms(DEADLY) == Some(true)
            && (0..self.0.len()).any(|at| is_among(self.0[at], DEADLY) && !names_a_save(at))
    }

    pub fn allows_a_save(&self) -> Option<bool> {
        self.affirms(SAVES)
    }

    /// The save that `vs poison` or `save against breath` names.
    pub fn save_kind(&self) -> Option<&'static str> {
        const KINDS: [(&str, &str); 9] = [
            ("poison", "poison"),
            ("death", "death"),
            ("wand", "wands"),
            ("paraly", "paralysis"),
            ("petrif", "petrify"),
            ("stone", "petrify"),
            ("breath", "breath"),
            ("spell", "spells"),
            ("magic", "spells"),
        ];
        let at = self.0.iter().position(|word| is_among(word, "vs versus against"))?;
        let named =
            |word: &&str| KINDS.iter().find(|(start, _)| word.starts_with(start)).map(|(_, kind)| *kind);
        self.0[at + 1..].iter().take(3).find_map(named)
    }

    /// Nothing in it is left for the GM.
    pub fn is_plain(&self, known: &Vocabulary) -> bool {
        let is_denied = |at: usize| {
            let next = self.0.get(at + 1).copied().unwrap_or_default();
            is_among(self.0[at], DENIALS) && !is_among(next, SAVES) && next != "elves"
        };
        let is_known = |(at, word): (usize, &&str)| {
            [PLAIN, SAVES, DEADLY, UNITS].iter().any(|known| is_among(word, known))
                || known.riders.iter().any(|rider| word.starts_with(&rider.word))
                || !word.contains(char::is_alphanumeric)
                || word.starts_with(SIGNS) && number(word).is_some() && self.has(SAVES)
                || self.duration_at(at).is_some()
                || self.counts_levels(at)
        };
        self.0.iter().enumerate().all(is_known) && !(0..self.0.len()).any(is_denied)
    }

    pub fn duration_at(&self, at: usize) -> Option<String> {
        let [count, unit, ..] = self.0[at..] else { return None };
        let count = match count {
            "an" => "1".to_owned(),
            _ if count.starts_with('#') => count.to_owned(),
            _ => {
                let (dice, _) = leading_amount(count).filter(|(_, rest)| rest.is_empty())?;
                limits::DURATION.check(dice.range().1).ok().map(|_| dice.to_string().replace(' ', ""))?
            }
        };
        is_among(unit, UNITS).then(|| format!("{count} {unit}"))
    }

    /// A number in `drain 2` or `two experience levels`.
    fn counts_levels(&self, at: usize) -> bool {
        let is_last = at + 1 == self.0.len() && at > 0 && self.0[at - 1].starts_with("drain");
        let is_of_levels = self.0[at + 1..].iter().take(3).any(|word| word.starts_with("level"));
        leading_amount(self.0[at]).is_some() && (is_last || is_of_levels)
    }

    /// The first length of time: `2d4 turns` in `paralysis for 2d4 turns`.
    pub fn duration(&self) -> Option<String> {
        (0..self.0.len()).find_map(|at| self.duration_at(at))
    }

    /// `drain 2`, `loses two levels`, `double energy drain`. `None` for dice, or for too many.
    pub fn levels(&self) -> Option<i64> {
        let Some(at) = (0..self.0.len()).find(|at| self.counts_levels(*at)) else {
            return Some(if self.has("double") { 2 } else { 1 });
        };
        let (levels, _) = leading_number(self.0[at]).filter(|(_, rest)| rest.is_empty())?;
        limits::DRAINED.check(levels).ok()
    }

    /// `save +2`, `saving throw vs poison at -2`, `+2 to the save`.
    pub fn save_modifier(&self) -> i64 {
        let Some(at) = self.0.iter().position(|word| is_among(word, SAVES)) else { return 0 };
        let before = self.0[..at].iter().rev().find(|word| !is_among(word, "to on the bonus penalty for"));
        // What follows `or` is the price of failing.
        let after = self.0[at + 1..].iter().take(6).take_while(|it| **it != "or");
        let mut signed = after.chain(before).filter(|it| it.starts_with(SIGNS));
        limits::MODIFIER.clamp(signed.find_map(|it| number(it)).unwrap_or(0))
    }

    /// The first dice that count neither time nor uses, with the kind of harm that the words name.
    pub fn damage(&self) -> Option<String> {
        let dice = |at: usize| {
            let (dice, _) =
                leading_amount(self.0[at]).filter(|(dice, rest)| rest.is_empty() && dice.has_dice())?;
            let is_an_amount = self.duration_at(at).is_none() && limits::AMOUNT.check(dice.range().1).is_ok();
            is_an_amount.then(|| dice.to_string().replace(' ', ""))
        };
        Some((0..self.0.len()).find_map(dice)? + &self.kind_of_harm())
    }

    /// With a space before it, or empty.
    pub fn kind_of_harm(&self) -> String {
        const KINDS: [(&str, &str); 6] = [
            ("fire", "fire fiery flame flames flaming"),
            ("cold", "cold frost ice icy freezing"),
            ("lightning", "lightning electricity electric electrical"),
            ("acid", "acid acidic"),
            ("gas", "gas chlorine"),
            ("steam", "steam"),
        ];
        KINDS
            .iter()
            .find(|(_, words)| self.has(words))
            .map(|(kind, _)| format!(" {kind}"))
            .unwrap_or_default()
    }
}
