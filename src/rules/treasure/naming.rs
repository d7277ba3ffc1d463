//! What an item's name says that it does: `healing potion`, `scroll of sleep and web`, `sword (+3 vs undead)`.

use std::ops::Range;

use crate::dice::{Formula, NoScope};
use crate::rules::book::catalogue::is_same_noun;
use crate::rules::book::items::{Form, ItemRule};
use crate::rules::book::rulebook::Figures;
use crate::text::{Name, fold, number};

/// Words that tell nothing of what an item does.
const IDLE: &str = "a an the of and with from against magic magical vial flask bottle phial pair bunch small long \
                    short broad twohanded ft feet foot";
const FORMS: [(&str, Form); 6] = [
    ("potion elixir draught philtre philter", Form::Potion),
    ("scroll", Form::Scroll),
    ("wand staff rod", Form::Wand),
    ("ring", Form::Ring),
    (
        "boots helm cloak amulet gauntlets gloves girdle belt medallion scarab robe bracers necklace",
        Form::Worn,
    ),
    ("armour shield", Form::Arms),
];
const COUNTED_IN: &str = "charge dose use";
const AGAINST: &str = "vs versus against";
const SAID_OF_A_SCROLL: &str = "spell magic user mu cleric clerical arcane containing";

fn is_among(word: &str, known: &str) -> bool {
    known.split_whitespace().any(|it| is_same_noun(it, word))
}

fn words(text: &str) -> Vec<String> {
    text.to_lowercase()
        .replace("two-handed", "twohanded")
        .split(|c: char| !c.is_alphanumeric())
        .filter(|it| !it.is_empty())
        .map(fold)
        .collect()
}

pub fn form_named(name: &str) -> Option<Form> {
    words(name)
        .iter()
        .find_map(|word| FORMS.iter().find(|(nouns, _)| is_among(word, nouns)).map(|(_, form)| *form))
}

/// The `7` of `(7 charges)`, and where it stands.
fn count_in(name: &str) -> Option<(i64, Range<usize>)> {
    name.match_indices(|c: char| c.is_ascii_digit()).find_map(|(start, _)| {
        let end = name[start..].find(|c: char| !c.is_ascii_digit()).map(|length| start + length)?;
        let is_counted = name[end..].starts_with(' ') && is_among(words(&name[end..]).first()?, COUNTED_IN);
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

/// Whether two names have the same words, in any order and any number.
fn are_alike(ours: &[String], theirs: &str) -> bool {
    let theirs = words(theirs);
    let covers = |some: &[String], others: &[String]| {
        others.iter().all(|word| some.iter().any(|it| is_same_noun(it, word)) || is_among(word, IDLE))
    };
    // `magic` is idle in a `magic wand of cold`, and not in `protection from magic`.
    let has_all = theirs.iter().all(|word| word != "magic" || ours.contains(word));
    theirs.iter().any(|word| ours.iter().any(|it| is_same_noun(it, word)))
        && covers(&theirs, ours)
        && has_all
        && covers(ours, &theirs)
}

fn listed<'a>(name: &str, book: &'a Figures) -> Option<&'a ItemRule> {
    let ours = words(name);
    // Most names are of nothing that is listed, and this finds that out quickly.
    let stems: Vec<String> =
        ours.iter().filter(|it| !is_among(it, IDLE)).map(|it| it.chars().take(3).collect()).collect();
    let fits = |known: &Name| {
        stems.iter().all(|stem| known.key().contains(stem)) && are_alike(&ours, known.as_typed())
    };
    let answers = |(known, rule): &(&Name, &ItemRule)| rule.aliases.iter().chain([*known]).any(fits);
    book.items.iter().find(answers).map(|(_, rule)| rule)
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
                words(kind).into_iter().filter(|it| !is_among(it, "creature monster all the")).collect();
            Some(kept.join(" ").replace("users", "user").replace("casters", "caster"))
                .filter(|it| !it.is_empty())
        };
        let kinds: Vec<_> = kinds.split(',').filter_map(plain).collect();
        (words(against).iter().any(|it| is_among(it, AGAINST)) && !kinds.is_empty()).then_some(())?;
        Some((format!("{:+} vs {}", number(bonus)?, kinds.join("/")), &name[..at]))
    })
}

/// Each spell that the name lists, if it has nothing else.
fn spells_in(name: &str, book: &Figures) -> Option<Vec<Name>> {
    let mut rest = &words(name)[..];
    let mut spells = Vec::new();
    while let [first, later @ ..] = rest {
        let whole = |length: usize| {
            let key = rest[..length].concat();
            let mut known = book.spells.on_list(None);
            known.find(|(name, it)| it.aliases.iter().chain([name]).any(|it| is_same_noun(it.key(), &key)))
        };
        match (1..=rest.len().min(5)).rev().find_map(|length| Some((whole(length)?.0, length))) {
            Some((spell, length)) => (spells, rest) = ([spells, vec![spell]].concat(), &rest[length..]),
            None if form_named(first).is_some()
                || number(first).is_some()
                || is_among(first, IDLE)
                || is_among(first, SAID_OF_A_SCROLL) =>
            {
                rest = later
            }
            None => return None,
        }
    }
    Some(spells).filter(|it| !it.is_empty())
}

/// A scroll, a wand or a potion that is named for spells casts them.
fn of_spells(name: &str, book: &Figures) -> Option<ItemRule> {
    let (form, spells) = (form_named(name)?, spells_in(name, book)?);
    let each = |text: &dyn Fn(&str) -> String, joint| {
        spells.iter().map(|it| text(it.as_typed())).collect::<Vec<_>>().join(joint)
    };
    let at_will = each(&|spell| format!("{spell}: cast {spell}"), "; ");
    match form {
        Form::Scroll => Some(ItemRule {
            form,
            does: format!("casts {}", each(&str::to_owned, ", ")),
            ..ItemRule::default()
        }),
        Form::Potion => Some(ItemRule { form, does: at_will, ..ItemRule::default() }),
        Form::Wand => {
            let like = listed("wand of cold", book).filter(|_| words(name).iter().any(|it| it == "wand"))?;
            Some(ItemRule {
                form,
                does: at_will,
                charges: like.charges.clone(),
                users: like.users.clone(),
                ..ItemRule::default()
            })
        }
        _ => None,
    }
}

/// `kind` is `armour`, `shield` or `weapon`, for a thing that is one.
pub fn item_rule(name: &str, bonus: i64, kind: Option<&str>, book: &Figures) -> Option<ItemRule> {
    let (own, charges) = (without_charges(name), charges_in(name));
    let is_cursed = words(&own).iter().any(|it| it == "cursed");
    let (bane, own) = bane_in(&own).map_or((None, &own[..]), |(bane, rest)| (Some(bane), rest));
    // A second of one name has a number, and a bracket may hold the true name of a thing that looks like another.
    let unnumbered =
        own.rsplit_once(' ').filter(|(_, last)| number(last).is_some()).map_or(own, |(rest, _)| rest);
    let bracket = own.split_once('(').map(|(_, rest)| rest).filter(|it| form_named(it).is_some());
    let names = [unnumbered, own, &own.to_lowercase().replace("cursed", ""), bracket.unwrap_or(own)];
    let by_bonus = kind
        .filter(|_| is_cursed && bonus < 0)
        .and_then(|kind| book.items.get(&format!("cursed {kind} {bonus}")));
    let found = by_bonus.map(|(_, rule)| rule).cloned().or_else(|| {
        names.iter().find_map(|name| listed(name, book).cloned().or_else(|| of_spells(name, book)))
    });
    let form = if kind.is_some() { Some(Form::Arms) } else { form_named(own) };
    let unlisted =
        || Some(ItemRule { form: form.filter(|_| is_cursed || bane.is_some())?, ..ItemRule::default() });
    let mut rule = found.or_else(unlisted)?;
    rule.cursed |= is_cursed && rule.form != Form::Scroll;
    rule.charges = charges.or(rule.charges);
    rule.does =
        [rule.does].into_iter().chain(bane).filter(|it| !it.is_empty()).collect::<Vec<_>>().join("; ");
    Some(rule)
}
