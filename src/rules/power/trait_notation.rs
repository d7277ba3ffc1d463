//! Traits in words. The same tables write them and read them back.

use std::fmt;

use super::split::{self, after, before, names, unreadable};
use crate::dice::NoScope;
use crate::limits;
use crate::refusal::Refusable;
use crate::rules::amount::parse_amount;
use crate::rules::book::conditions::{Bonus, Traits};
use crate::rules::book::figures::Within;
use crate::text::{Name, Text, keyword, list, number};

type Field<T> = (&'static str, fn(&mut Traits) -> &mut T);

/// `±` stands for a number with its sign, and `#` for one without.
const NUMBERS: [Field<Bonus>; 16] = [
    ("carries # more items", |it| &mut it.carries),
    ("AC # better in melee", |it| &mut it.melee_ac),
    ("± to hit", |it| &mut it.attack),
    ("± damage", |it| &mut it.damage),
    ("± to saves", |it| &mut it.save),
    ("± morale", |it| &mut it.morale),
    ("± to magic saves", |it| &mut it.magic_save),
    ("± initiative", |it| &mut it.initiative),
    ("± to hit in daylight", |it| &mut it.in_daylight),
    ("± levels", |it| &mut it.levels),
    ("attacks as # HD", |it| &mut it.attacks_as),
    ("absorbs #", |it| &mut it.absorbs),
    ("# hp an attack", |it| &mut it.hp_per_attack),
    ("regenerates #", |it| &mut it.regenerates),
    ("after # rounds", |it| &mut it.regenerates_after),
    ("surprises on #", |it| &mut it.surprises),
];

const FLAGS: [Field<bool>; 30] = [
    ("undoes armour", |it| &mut it.undoes_armour),
    ("cannot use wands", |it| &mut it.bars_wands),
    ("proof against plain missiles", |it| &mut it.stops_missiles),
    ("strikes as magic", |it| &mut it.enchanted),
    ("cannot act", |it| &mut it.cannot_act),
    ("helpless", |it| &mut it.helpless),
    ("cannot attack", |it| &mut it.cannot_attack),
    ("cannot cast", |it| &mut it.cannot_cast),
    ("attacks twice", |it| &mut it.hasted),
    ("half the attacks", |it| &mut it.slowed),
    ("double damage", |it| &mut it.doubles_damage),
    ("no spell heals", |it| &mut it.bars_healing),
    ("heals slowly", |it| &mut it.slow_healing),
    ("gives light", |it| &mut it.light),
    ("sees in the dark", |it| &mut it.sees_in_the_dark),
    ("sees invisible", |it| &mut it.sees_invisible),
    ("unseen", |it| &mut it.unseen),
    ("alert", |it| &mut it.alert),
    ("half pace", |it| &mut it.half_pace),
    ("tireless", |it| &mut it.tireless),
    ("changes side", |it| &mut it.changes_side),
    ("suspended", |it| &mut it.suspended),
    ("stacks", |it| &mut it.stacks),
    ("while dead", |it| &mut it.while_dead),
    ("can be shed", |it| &mut it.can_be_shed),
    ("spares undead", |it| &mut it.spares_undead),
    ("for the fight", |it| &mut it.ends_with_fight),
    ("until hurt", |it| &mut it.ends_when_hurt),
    ("until they attack", |it| &mut it.ends_on_attacking),
    ("then death", |it| &mut it.kills),
];

const LISTS: [Field<Vec<Name>>; 11] = [
    ("is", |it| &mut it.kinds),
    ("deals", |it| &mut it.deals),
    ("hurt only by", |it| &mut it.hurt_only_by),
    ("immune to", |it| &mut it.immune),
    ("half damage from", |it| &mut it.halves),
    ("always saves vs", |it| &mut it.always_saves),
    ("wards off", |it| &mut it.wards_off),
    ("seared by", |it| &mut it.seared_by),
    ("ended by", |it| &mut it.ended_by),
    ("turns back", |it| &mut it.turns_back),
    ("cancels", |it| &mut it.cancels),
];

const KINDS: [Field<Option<Name>>; 2] =
    [("resists", |it| &mut it.resists), ("weak to", |it| &mut it.weak_to)];

const STEPS: [Field<Option<Text>>; 4] = [
    ("each round", |it| &mut it.each_round),
    ("each turn", |it| &mut it.each_turn),
    ("each morning", |it| &mut it.each_morning),
    ("then", |it| &mut it.then),
];

/// Kinds of creature that need no `is`.
const BARE_KINDS: [&str; 2] = ["undead", "large"];

fn bonus(text: &str) -> Option<Bonus> {
    limits::MODIFIER.check(number(text)?).ok().map(Within)
}

/// The number that makes the text fit a template of [`NUMBERS`].
fn fitted(text: &str, template: &str) -> Option<Bonus> {
    let (start, end) = template.split_once(['±', '#'])?;
    let rest = if start.is_empty() { text } else { after(text, start.trim())? };
    bonus(if end.is_empty() { rest } else { before(rest, end.trim())? })
}

impl Traits {
    /// Adds a comma list of traits. A part that is no trait goes on with the list before it, as in
    /// `immune to sleep, charm`.
    pub fn add_written(&mut self, text: &str) -> Refusable<()> {
        let mut open_list: Option<fn(&mut Self) -> &mut Vec<Name>> = None;
        for part in split::all(text, ",") {
            let start = |words: &str| after(part, words).or_else(|| after(part, words.strip_suffix(" to")?));
            if self.add_one(part)? {
                open_list = None;
                continue;
            }
            let started = LISTS.iter().find_map(|(words, field)| Some((*field, start(words)?)));
            let goes_on =
                open_list.filter(|_| part.split(' ').count() <= 2 && !part.contains(char::is_numeric));
            let (field, rest) =
                started.or(goes_on.map(|it| (it, part))).ok_or_else(|| unreadable(part, "a trait"))?;
            field(self).extend(names(rest)?);
            open_list = Some(field);
        }
        Ok(())
    }

    /// Returns whether the words were one trait, other than a list.
    fn add_one(&mut self, text: &str) -> Refusable<bool> {
        let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
        let armour = fitted(text, "AC # better").or_else(|| Some(Within(-fitted(text, "AC # worse")?.0)));
        if let Some((_, field)) = FLAGS.iter().find(|(words, _)| text.eq_ignore_ascii_case(words)) {
            *field(self) = true;
        } else if let Some((field, value)) =
            NUMBERS.iter().find_map(|(it, field)| Some((field, fitted(text, it)?)))
        {
            *field(self) = value;
        } else if let Some((field, kind)) =
            KINDS.iter().find_map(|(it, field)| Some((field, after(text, it)?)))
        {
            *field(self) = Some(Name::new(&kind.to_lowercase())?);
        } else if let Some((field, steps)) =
            STEPS.iter().find_map(|(it, field)| Some((field, after(text, it)?)))
        {
            *field(self) = Some(Text::new(steps)?);
        } else if let Some(armour) = armour {
            self.ac = armour;
        } else if BARE_KINDS.iter().any(|it| text.eq_ignore_ascii_case(it)) {
            self.kinds.extend(names(text)?);
        } else if let Some(feet) = after(text, "moves").and_then(number).filter(|it| (1..=1_000).contains(it))
        {
            self.moves = Within(feet);
        } else if let Some((ability, change)) = keyword(rest).zip(bonus(first)) {
            self.scores.insert(ability, change);
        } else if let Some(least) =
            after(text, "AC at least").and_then(number).filter(|it| (0..=49).contains(it))
        {
            self.ac_at_least = Some([Within(least); 2]);
        } else if let Some((kinds, bonus)) = after(rest, "to saves vs").zip(bonus(first)) {
            for kind in names(kinds)? {
                self.saves.insert(
                    keyword(kind.as_typed()).ok_or_else(|| unreadable(kind.as_typed(), "a kind of save"))?,
                    bonus,
                );
            }
        } else if let Some((kinds, bonus)) = after(rest, "to hit vs").zip(bonus(first)) {
            self.against.extend(names(kinds)?.into_iter().map(|kind| (kind, bonus)));
        } else if let Some((kinds, bonus)) = after(rest, "vs").zip(bonus(first)) {
            self.bane.extend(names(kinds)?.into_iter().map(|kind| (kind, bonus)));
        } else if let Some(dice) = first.strip_prefix('+').filter(|_| rest.eq_ignore_ascii_case("damage")) {
            self.extra_damage = Some(parse_amount(dice, &NoScope)?);
        } else {
            return Ok(false);
        }
        Ok(true)
    }
}

/// Without markup. What only a spell's row can give is written, and not read back.
impl fmt::Display for Traits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (own, mut parts) = (&mut self.clone(), Vec::new());
        for (template, field) in NUMBERS {
            let value = field(own).0;
            parts.extend(
                (value != 0)
                    .then(|| template.replace('±', &format!("{value:+}")).replace('#', &value.to_string())),
            );
        }
        let (ac, images, strength) = (self.ac.0, self.images.0, self.strength.0);
        parts.extend(
            (ac != 0).then(|| format!("AC {} {}", ac.abs(), if ac > 0 { "better" } else { "worse" })),
        );
        parts.extend(
            self.extra_damage.iter().map(|dice| format!("+{} damage", dice.to_string().replace(' ', ""))),
        );
        parts.extend((strength > 0).then(|| format!("+{strength} STR")));
        parts.extend(
            self.scores.iter().map(|(it, by)| format!("{:+} {}", by.0, it.to_string().to_uppercase())),
        );
        parts.extend(
            self.against.iter().map(|(kind, by)| format!("{:+} to hit vs {}", by.0, kind.as_typed())),
        );
        parts.extend(self.saves.iter().map(|(kind, by)| format!("{:+} to saves vs {kind}", by.0)));
        parts.extend(self.bane.iter().map(|(kind, by)| format!("{:+} vs {}", by.0, kind.as_typed())));
        parts.extend((images > 0).then(|| format!("{images} image{}", if images == 1 { "" } else { "s" })));
        parts.extend((self.moves.0 > 0).then(|| format!("moves {}", self.moves.0)));
        for (words, field) in KINDS {
            parts.extend(field(own).iter().map(|kind| format!("{words} {}", kind.as_typed())));
        }
        for (words, field) in LISTS {
            let names: Vec<_> = field(own).iter().map(Name::as_typed).collect();
            parts.extend((!names.is_empty()).then(|| format!("{words} {}", names.join("/"))));
        }
        let most: Vec<_> = self.wards_at_most.iter().map(|it| it.0.to_string()).collect();
        parts.extend((!most.is_empty()).then(|| format!("at most {}", most.join("/"))));
        parts.extend(self.ac_at_least.map(|_| "warded".to_owned()));
        for (words, field) in STEPS {
            parts.extend(field(own).iter().map(|steps| format!("{words} {}", steps.as_typed())));
        }
        parts.extend(FLAGS.iter().filter(|(_, field)| *field(own)).map(|(words, _)| (*words).to_owned()));
        f.write_str(&list(parts))
    }
}
