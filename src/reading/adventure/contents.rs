//! The treasure and the traps in a room's text.

use super::model::{Trap, Treasure};
use super::words::{Word, chance_in_six, has, is_among, sentences, words};
use crate::markdown::clip;
use crate::reading::amounts::{DEALINGS, Good, Thing, treasure_line};

/// Without one of these, or a `+`, a sentence is not worth reading as treasure.
const VALUABLE: &str = "gp sp cp ep pp g.p gold silver copper electrum platinum coins worth potion potions scroll scrolls wand staff rod ring magic magical";
const ITEMS: &str = "potion scroll wand staff rod ring amulet cloak boot gauntlet helm circlet bag horn rope mask spellbook sword longsword shortsword dagger axe mace hammer warhammer spear bow longbow crossbow arrow bolt sling flail club shield armor armour mail chainmail plate leather";

const HIDING: &str = "hidden hiding hides conceals concealed secret buried loose search searching searched";
const SMALL: &str = "chest box coffer casket lock lid needle drawer";
const LONGEST_TREASURE: usize = 1_500;
pub const LONGEST_TRAP: usize = 500;
pub const MOST_OF_EACH: usize = 10;

fn goods_in(sentence: &str, words: &[Word]) -> Vec<Good> {
    let is_coins = |it: &Word| it.is_figure() && it.lower.ends_with('p');
    let is_likely = has(words, VALUABLE) || sentence.contains('+') || words.iter().any(is_coins);
    let hoard = (is_likely && !has(words, DEALINGS)).then(|| treasure_line(sentence).ok()).flatten();
    let mut goods = hoard.map(|it| it.goods).unwrap_or_default();
    goods.retain(|it| !matches!(it, Good::Thing(thing) if thing.worth.is_none() && !is_an_item(thing)));
    goods
}

/// Prose calls much magical that cannot be carried off.
fn is_an_item(thing: &Thing) -> bool {
    let own = words(&thing.name);
    let noun = own.iter().position(|it| is_among(it.lower.trim_end_matches('s'), ITEMS));
    let is_named = |at: usize| {
        own.get(at + 1).is_none_or(|it| it.is("of") || !it.gap.is_empty()) && !has(&own[..at], "in on with")
    };
    noun.is_some_and(|at| at < 4 && (thing.bonus.is_some() || is_named(at)))
}

/// The goods alone, if that reads the same as the sentence that they came from.
fn in_brief(goods: &[Good]) -> Option<String> {
    let each = goods.iter().map(|good| match good {
        Good::Coins(coin, amount) => format!("{amount} {coin}"),
        Good::Thing(thing) => {
            let count = thing.count.as_ref().map(|it| format!("{it} ")).unwrap_or_default();
            let bonus = thing.bonus.map(|it| format!(" {it:+}")).unwrap_or_default();
            let worth = thing.worth.as_ref().map(|it| {
                format!(" (worth {} {}{})", it.amount, it.coin, if it.is_each { " each" } else { "" })
            });
            format!("{count}{}{bonus}{}", thing.name, worth.unwrap_or_default())
        }
    });
    Some(each.collect::<Vec<_>>().join("; ")).filter(|it| treasure_line(it).is_ok_and(|it| it.goods == goods))
}

/// What lies in the open is one lot, and what is hidden another.
pub fn treasure(text: &str) -> Vec<Treasure> {
    let mut lots: Vec<Treasure> = Vec::new();
    for paragraph in text.lines() {
        let mut was_hiding = false;
        for sentence in sentences(paragraph) {
            let words = words(sentence);
            let goods = goods_in(sentence, &words);
            let is_hiding = has(&words, HIDING) && !has(&words, "door doors trap needle");
            let hidden = is_hiding || was_hiding && has(&words[..words.len().min(2)], "it inside within");
            was_hiding = is_hiding;
            if goods.is_empty() {
                continue;
            }
            let text = in_brief(&goods)
                .unwrap_or_else(|| sentence.trim_start_matches("• ").trim_end_matches('.').to_owned());
            match lots
                .iter_mut()
                .find(|it| it.hidden == hidden && it.text.len() + text.len() < LONGEST_TREASURE)
            {
                Some(lot) => lot.text = format!("{}. {text}", lot.text),
                None => lots.push(Treasure { text, hidden }),
            }
            if lots.len() == MOST_OF_EACH {
                return lots;
            }
        }
    }
    lots
}

pub fn names_a_trap(words: &[Word]) -> bool {
    words.iter().enumerate().any(|(at, word)| {
        let is_denied = has(&words[at.saturating_sub(2)..at], "no not nor isn't isn’t");
        let is_other = words.get(at + 1).is_some_and(|it| {
            it.gap.is_empty()
                && (it.is("in inside here within by under beneath") && word.is("trapped")
                    || it.is("door doors") && word.is("trap"))
        });
        word.is("trap trapped booby-trapped tripwire deadfall") && !is_denied && !is_other
    })
}

fn asks_a_save(words: &[Word]) -> bool {
    words.windows(2).any(|it| it[0].is("save saves throw") && it[1].is("vs v versus against or to"))
}

fn has_dice(words: &[Word]) -> bool {
    words.iter().any(|it| {
        it.lower.split_once('d').is_some_and(|(count, sides)| {
            count.chars().all(|c| c.is_ascii_digit()) && sides.starts_with(|c: char| c.is_ascii_digit())
        })
    })
}

/// One in a paragraph at most. In a room with no foes, any saving throw is taken for a trap's.
pub fn traps(name: &str, text: &str, has_foes: bool) -> Vec<Trap> {
    let is_a_trap_room = names_a_trap(&words(name));
    let in_paragraph = |paragraph| {
        let sentences = sentences(paragraph);
        let each: Vec<_> = sentences.iter().map(|it| words(it)).collect();
        let hurts = |it: &Vec<Word>| asks_a_save(it) || has_dice(it) && has(it, "damage dmg pit pits fall");
        let is_hazard = |it: &Vec<Word>| {
            hurts(it) && (is_a_trap_room || has(it, "pit pits needle") || !has_foes && asks_a_save(it))
        };
        let named = each.iter().position(|it| names_a_trap(it));
        let from = named.into_iter().chain(each.iter().position(is_hazard)).min()?;
        let to = each[from..].iter().take(4).position(hurts).map(|it| from + it);
        let text = clip(sentences[from..=to.unwrap_or(from)].join(" ").as_str(), LONGEST_TRAP);
        let words = words(&text);
        let (chance, is_small) = (chance_in_six(&words), has(&words, SMALL) && !has(&words, "pit floor"));
        let chance =
            chance.filter(|_| !has(&words, "notice spot find detect")).unwrap_or(Trap::default().chance);
        Some((to.is_some(), Trap { text, chance, is_small, ..Trap::default() }))
    };
    // `Trap:` may be a title, with the trap below it. One in a table of doors is its door's.
    let lines: Vec<_> =
        text.lines().filter(|it| !(it.starts_with('|') && has(&words(it), "door portcullis"))).collect();
    let paragraphs: Vec<_> = lines
        .chunk_by(|title, _| title.len() < 40 && names_a_trap(&words(title)))
        .map(|it| it.join(" ").replace("• ", ""))
        .collect();
    let mut found: Vec<_> =
        paragraphs.iter().map(String::as_str).filter_map(in_paragraph).take(MOST_OF_EACH).collect();
    // A bare mention is of the trap that is spelt out, if any is.
    let is_spelt_out = found.iter().any(|(hurts, _)| *hurts);
    found.retain(|(hurts, _)| *hurts || !is_spelt_out);
    found.into_iter().map(|(_, trap)| trap).take(if is_spelt_out { MOST_OF_EACH } else { 1 }).collect()
}

/// A trap's dice are its damage, where they stand alone: `spiked pits (2d6)`.
pub fn with_damage_named(trap: &str) -> String {
    let words = words(trap);
    let stands_alone =
        |at: &usize| has_dice(&words[*at..=*at]) && words.get(at + 1).is_none_or(|it| !it.gap.is_empty());
    match (0..words.len()).find(stands_alone).filter(|_| !has(&words, "damage dmg")) {
        Some(at) => format!("{} damage{}", &trap[..words[at].end()], &trap[words[at].end()..]),
        None => trap.to_owned(),
    }
}

/// Whether a trap catches everyone there, and not only whoever set it off.
pub fn fills_a_room(trap: &str) -> bool {
    let words = words(trap);
    has(&words, "gas mist vapour vapor fumes everyone")
        || has(&words, "fills floods filling flooding") && has(&words, "room chamber")
}
