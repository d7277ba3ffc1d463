//! What an item's name says: `healing potion`, `scroll of sleep and web`, `sword (+3 vs undead)`.

use std::ops::Range;

use super::prelude::*;
use crate::text::{Name, is_same_noun, keywords, number};

keywords! {
    /// How an item is used.
    #[derive(Default)]
    pub enum Form { Potion, Scroll, Wand, Ring, Worn, Arms, Flask, #[default] Other }
}

/// Words that tell nothing of what an item does.
const IDLE: &str = "a an the of and with from against magic magical vial flask bottle phial pair bunch small long \
                    short broad twohanded ft feet foot";
const FORMS: [(&str, Form); 6] = [
    ("potion elixir draught philtre philter", Form::Potion),
    ("scroll", Form::Scroll),
    ("wand staff staves rod", Form::Wand),
    ("ring", Form::Ring),
    (
        "boots helm cloak amulet gauntlets gloves girdle belt medallion scarab robe bracers necklace",
        Form::Worn,
    ),
    ("armour shield", Form::Arms),
];
/// What an unidentified thing may be called. A rarer noun would give it away.
const LOOKS: &str = "potion scroll map ring wand staff rod boots helm bag amulet cloak rope gauntlets";
const COUNTED_IN: &str = "charge dose use";
const AGAINST: &str = "vs versus against";
const SAID_OF_A_SCROLL: &str = "spell magic user mu cleric clerical arcane containing";
const MOST_WORDS_OF_A_SPELL: usize = 5;

pub struct ItemName {
    /// The ways to take what is left of it, the likeliest first.
    pub wordings: Vec<Wording>,
    pub form: Option<Form>,
    pub charges: Option<Formula>,
    pub is_cursed: bool,
    /// A bonus against some kinds of foe, as a trait in notation.
    pub bane: Option<String>,
}

/// Folded words.
pub struct Wording(Vec<String>);

impl ItemName {
    pub fn read(name: &str) -> Self {
        let uncounted = without_charges(name);
        let (bane, own) = bane_in(&uncounted).map_or((None, &*uncounted), |(bane, rest)| (Some(bane), rest));
        // A second of one name has a number, and a bracket may hold the true name of a thing that looks like another.
        let unnumbered =
            own.rsplit_once(' ').filter(|(_, last)| number(last).is_some()).map(|(rest, _)| rest);
        let bracket = own.split_once('(').map(|(_, rest)| rest).filter(|it| form_named(it).is_some());
        let uncursed = own.to_lowercase().replace("cursed", "");
        let wordings = unnumbered.into_iter().chain([own, &uncursed]).chain(bracket);
        Self {
            wordings: wordings.map(|it| Wording(words(it))).collect(),
            form: form_named(own),
            charges: charges_in(name),
            is_cursed: words(&uncounted).iter().any(|it| it == "cursed"),
            bane,
        }
    }
}

impl Wording {
    /// A test of whether a name has the same words, in any order and any number.
    pub fn is_like(&self) -> impl Fn(&Name) -> bool {
        // Most names are of nothing that is listed, and these find that out quickly.
        let telling = self.0.iter().filter(|it| !is_noun_among(it, IDLE));
        let stems: Vec<String> = telling.map(|it| it.chars().take(3).collect()).collect();
        move |known| stems.iter().all(|stem| known.key().contains(stem)) && self.has_the_words_of(known)
    }

    fn has_the_words_of(&self, known: &Name) -> bool {
        let (ours, theirs) = (&self.0, &words(known.as_typed()));
        let has = |all: &[String], word: &str| all.iter().any(|it| is_same_noun(it, word));
        let covers = |some: &[String], others: &[String]| {
            others.iter().all(|it| has(some, it) || is_noun_among(it, IDLE))
        };
        // `magic` is idle in a `magic wand of cold`, and not in `protection from magic`.
        let lacks_magic = has(theirs, "magic") && !has(ours, "magic");
        theirs.iter().any(|word| has(ours, word))
            && covers(theirs, ours)
            && covers(ours, theirs)
            && !lacks_magic
    }

    pub fn form(&self) -> Option<Form> {
        self.0.iter().find_map(|word| form_of(word))
    }

    /// As against a staff or a rod.
    pub fn is_a_wand(&self) -> bool {
        self.0.iter().any(|it| is_noun_among(it, "wand"))
    }

    /// Each spell that it lists, if it has nothing else. `spell` finds one by its folded name.
    pub fn spells(&self, spell: impl Fn(&str) -> Option<Name>) -> Option<Vec<Name>> {
        let (mut rest, mut spells) = (&self.0[..], Vec::new());
        while let Some(first) = rest.first() {
            let mut lengths = (1..=rest.len().min(MOST_WORDS_OF_A_SPELL)).rev();
            let found = lengths.find_map(|length| Some((spell(&rest[..length].concat())?, length)));
            let says_nothing = form_of(first).is_some()
                || number(first).is_some()
                || [IDLE, SAID_OF_A_SCROLL].iter().any(|known| is_noun_among(first, known));
            let length = found.as_ref().map(|(_, length)| *length).or(says_nothing.then_some(1))?;
            spells.extend(found.map(|(name, _)| name));
            rest = &rest[length..];
        }
        Some(spells).filter(|it| !it.is_empty())
    }
}

fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace("two-handed", "twohanded");
    text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).map(fold).collect()
}

fn form_of(word: &str) -> Option<Form> {
    FORMS.iter().find(|(nouns, _)| nouns.split(' ').any(|it| is_same_noun(it, word))).map(|(_, form)| *form)
}

pub fn form_named(name: &str) -> Option<Form> {
    Wording(words(name)).form()
}

/// The word for what an unidentified magic item looks like, if it is no standard item.
pub fn looks_of(name: &str) -> Option<&'static str> {
    LOOKS.split(' ').find(|noun| name.split(' ').any(|word| is_noun_among(word, noun)))
}

pub fn is_silver(name: &str) -> bool {
    name.to_lowercase().contains("silver")
}

/// The `7` of `(7 charges)`, and where it stands.
fn count_in(name: &str) -> Option<(i64, Range<usize>)> {
    name.match_indices(|c: char| c.is_ascii_digit()).find_map(|(start, _)| {
        let end = name[start..].find(|c: char| !c.is_ascii_digit()).map(|length| start + length)?;
        let is_counted =
            name[end..].starts_with(' ') && is_noun_among(words(&name[end..]).first()?, COUNTED_IN);
        Some((number(&name[start..end]).filter(|_| is_counted)?, start..end))
    })
}

pub fn charges_in(name: &str) -> Option<Formula> {
    Formula::parse(&count_in(name)?.0.to_string(), &NoScope).ok()
}

/// The name with another number of charges in it, if it has one.
pub fn recounted(name: &str, left: i64) -> Option<String> {
    let (_, at) = count_in(name)?;
    let rest = name[at.end..].trim_start();
    let (noun, rest) = rest.split_at(rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len()));
    let plural = if left == 1 { "" } else { "s" };
    Some(format!("{}{left} {}{plural}{rest}", &name[..at.start], noun.trim_end_matches(['s', 'S'])))
}

pub fn without_charges(name: &str) -> String {
    let Some((_, at)) = count_in(name) else { return name.to_owned() };
    let before = name[..at.start].trim_end().trim_end_matches("with").trim_end_matches([' ', ',']);
    let after = name[at.end..].find(')').map_or("", |close| &name[at.end + close..]);
    match before.strip_suffix('(') {
        Some(before) => format!("{}{}", before.trim_end(), after.trim_start_matches(')')),
        None => format!("{before}{after}"),
    }
}

/// `+3 vs orcs, goblins, and kobolds`, as a trait, and the name without it.
fn bane_in(name: &str) -> Option<(String, &str)> {
    name.match_indices('+').find_map(|(at, _)| {
        let (bonus, rest) = name[at..].split_once(' ')?;
        let (against, kinds) = rest.split_once(' ')?;
        let kinds =
            kinds.split(')').next()?.replace(" and ", ",").replace(" or ", ",").replace(['&', '/'], ",");
        let plain = |kind: &str| {
            let kept: Vec<_> =
                words(kind).into_iter().filter(|it| !is_noun_among(it, "creature monster all the")).collect();
            Some(kept.join(" ").replace("users", "user").replace("casters", "caster"))
                .filter(|it| !it.is_empty())
        };
        let kinds: Vec<_> = kinds.split(',').filter_map(plain).collect();
        (words(against).iter().any(|it| is_noun_among(it, AGAINST)) && !kinds.is_empty()).then_some(())?;
        Some((format!("{:+} vs {}", number(bonus)?, kinds.join("/")), &name[..at]))
    })
}

/// A `silver dagger` and a `dagger of venom` are daggers. A `gold chain` and a `chain (10 ft)` are no armour.
pub fn standard_kind(
    name: &str,
    standard: impl Fn(&str) -> Option<Name>,
    is_armour: impl Fn(&Name) -> bool,
) -> Option<Name> {
    let name = name.strip_prefix("suit of ").unwrap_or(name);
    let (own, quality) = name.split_once('(').unwrap_or((name, ""));
    let is_a_trinket = quality.starts_with(|c: char| c.is_ascii_digit())
        || quality.starts_with("gold")
        || quality.starts_with("silver");
    let words: Vec<_> = own
        .split_whitespace()
        .take_while(|word| !["of", "named", "called"].contains(&&*fold(word)))
        .collect();
    (0..words.len()).find_map(|from| {
        let ending = words[from..].join(" ");
        let kind = standard(&ending)?;
        let is_only_a_material = fold(&ending).trim_end_matches('s') == kind.key() && is_armour(&kind);
        (from == 0 && !is_a_trinket || !is_only_a_material).then_some(kind)
    })
}

/// The last few words of a name, longest first: `mule 2`, `mule (Bess)` and `Bess the mule` all end in `mule`.
pub fn endings(name: &str) -> impl Iterator<Item = String> {
    let own = name.split('(').next().unwrap_or_default().split_whitespace();
    let words: Vec<_> = own.filter(|it| !it.ends_with(|c: char| c.is_ascii_digit())).collect();
    (words.len().saturating_sub(3)..words.len()).map(move |from| words[from..].join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_like_another_with_the_same_telling_words() {
        let is_like = |typed, known| {
            ItemName::read(typed).wordings.iter().any(|it| it.is_like()(&Name::new(known).unwrap()))
        };
        assert!(is_like("Healing Potions", "potion of healing"));
        assert!(is_like("magic wand of cold 2", "wand of cold"));
        assert!(is_like("old stick (wand of cold, 3 charges)", "wand of cold"));
        assert!(!is_like("potion of extra healing", "potion of healing"));
        assert!(!is_like("scroll of protection", "scroll of protection from magic"));
    }

    #[test]
    fn charges_a_curse_and_a_bane_are_read_apart_from_the_name() {
        let name = ItemName::read("cursed dagger (+3 vs orcs, goblins, and spell users)");
        assert_eq!((name.is_cursed, name.bane.as_deref()), (true, Some("+3 vs orcs/goblins/spell user")));
        assert_eq!(ItemName::read("wand of fear (7 charges)").charges.unwrap().range(), (7, 7));
        assert_eq!(recounted("wand of fear (7 charges)", 1).unwrap(), "wand of fear (1 charge)");
    }
}
