//! Checks a finished reading against its text, and doubts whatever was left out or could mean something else.

use super::armour::ArmourBasis;
use super::fields::{Fields, Found};
use super::labels::Field;
use super::line::{StatDoubt, StatLine};
use super::phrases;
use super::save::{self, Save};
use crate::reading::amounts::range_as_dice;
use crate::reading::prelude::*;
use crate::reading::printed::attacks::{AttackDoubt, has_dice, is_attack, is_effect, is_weapon};
use crate::reading::printed::hit_dice::Size;
use crate::reading::printed::hit_points;

/// Labels of a bonus to hit, which damage may follow.
const TO_HIT: [&str; 7] = ["thac0", "thaco", "attackbonus", "tohit", "ab", "bab", "bhb"];

/// Dice and ranges that are printed among the attacks must be in an attack, a doubt or the notes.
pub fn lost_dice(fields: &Fields, line: &StatLine, notes: &str) -> Option<StatDoubt> {
    let attacks = line.attacks.iter().map(ToString::to_string);
    let shown: String = attacks.chain(line.doubts.iter().map(ToString::to_string)).collect();
    let shown = (shown + notes).to_lowercase().replace([' ', '\\'], "");
    let is_shown = |text: &str| shown.contains(&text.to_lowercase().replace(' ', ""));
    let is_near = |found: &&Found| {
        matches!(found.field, Field::Attacks | Field::Damage | Field::Weapon | Field::MoreAttacks)
            || TO_HIT.contains(&found.key)
    };
    let lost = |rest: &[Token]| {
        if rest[0].is_dice() {
            return (!is_shown(rest[0].text)).then(|| rest[0].text.to_owned());
        }
        let range = rest.get(..3).filter(|range| range.is(1, "- to") && has_dice(rest.head(4)))?;
        let dice = range_as_dice(range.number(0)?, range.number(2)?)?.to_string();
        (!is_shown(&range.written()) && !is_shown(dice.split(' ').next()?)).then(|| range.written())
    };
    // In `1d4 bites` the dice are a count, which has its own doubt.
    let is_counted =
        line.doubts.iter().any(|doubt| matches!(doubt, StatDoubt::Attack(AttackDoubt::Count(_))));
    let near = fields.found.iter().filter(is_near);
    let mut values =
        near.map(|found| found.value.past(usize::from(is_counted && found.field == Field::Attacks)));
    let printed = values.find_map(|value| (0..value.len()).find_map(|at| lost(&value[at..])))?;
    Some(StatDoubt::Unread { what: "the damage of any attack", printed })
}

/// Numbers alone in brackets that can only be hit points: `HD 2 (9)`, or one for each in `3 imps (5, 2, 4)`.
pub fn unlabelled_points(fields: &Fields, line: &StatLine, band: Option<i64>) -> Option<(Vec<i64>, String)> {
    let listed = |tokens: &[Token]| {
        let (inner, _) = tokens.bracket()?;
        let (points, rest) = hit_points::leading(inner, band).ok()?;
        (rest.is_empty() && !points.is_empty()).then(|| (points, inner.written()))
    };
    let after_hit_dice = || {
        let value = &fields.get(Field::HitDice)?.value;
        let Size::Whole { dice, plus } = line.hit_dice.as_ref()?.size else { return None };
        // A number near to the hit dice is more likely what they count as.
        let likely = 2 * dice + plus..=8 * dice + plus;
        let open = value
            .iter()
            .take(6)
            .take_while(|token| !token.is_word() && !token.is(", ;"))
            .position(Token::opens)?;
        listed(&value[open..]).filter(|(points, _)| points.iter().any(|it| likely.contains(it)))
    };
    let is_for_each =
        |(points, _): &(Vec<i64>, String)| points.len() > 1 && Some(points.len() as i64) == band;
    let after_name =
        || (1..fields.heading.len()).filter_map(|at| listed(&fields.heading[at..])).find(is_for_each);
    after_hit_dice().or_else(after_name)
}

/// Whether both armour and hit dice come twice: under labels of their own, or side by side as in a bestiary.
pub fn has_second_monster(fields: &Fields, words: &[Token]) -> bool {
    let has_second = |(field, label)| {
        let side_by_side = |found: &Found| {
            found.value.head(12).windows(2).any(|pair| {
                pair[1].number().is_some()
                    && pair[1].depth == found.depth
                    && !pair[1].glued
                    && (pair[0].is("| * \n")
                        || pair[0].is_figures()
                        || pair[0].closes()
                        || pair[0].is("point"))
            })
        };
        let labels = words
            .windows(2)
            .filter(|pair| pair[0].text == label && (pair[1].is_figures() || pair[1].is("½")));
        fields.get(field).is_some_and(side_by_side) || labels.count() > 1
    };
    fields.has_more_monsters || [(Field::Armour, "AC"), (Field::HitDice, "HD")].into_iter().all(has_second)
}

/// A doubt for a lone armour class that another game would mean differently, unless the line shows its game.
pub fn unsure_armour(fields: &Fields, line: &StatLine, words: &[Token]) -> Option<StatDoubt> {
    let class = line.armour_class.as_ref()?;
    // Games that give morale as a modifier, or attacks as a throw, count armour up from 0.
    let counts_from_zero = words.has_any("acks")
        || words.windows(2).any(|it| it.is(0, "attack") && it.is(1, "throw"))
        || fields
            .get(Field::Morale)
            .is_some_and(|it| it.value.is(0, "+ - 0") && it.value.head(2).iter().any(Token::is_figures));
    let counts_from_ten = matches!(line.save, Some(Save::Single(_) | Save::Five(_)))
        || fields
            .found
            .iter()
            .any(|it| is_among(it.key, "aac ascendingac act actiondice init cl/xp hde/xp lv"));
    match class.basis {
        _ if line.doubts.contains(&StatDoubt::Armour(class.clone())) => None,
        ArmourBasis::Descending if counts_from_zero => Some(StatDoubt::Armour(class.clone())),
        ArmourBasis::Ascending if !counts_from_ten && !class.printed.starts_with('[') => {
            Some(StatDoubt::ArmourFromTen(class.ascending))
        }
        _ => None,
    }
}

/// Doubts for notes that may be figures: one more plain attack, or a value under a label that was not read.
pub fn kept_as_notes(leftovers: &[(&Found, Vec<Token>)], line: &StatLine) -> Vec<StatDoubt> {
    const SCORES: &str =
        "str dex con int wis wil cha strength dexterity constitution intelligence wisdom charisma";
    let is_an_attack = |phrase: &[Token]| {
        let is_plain = !phrase.has_any("breath gaze spell magic") && !phrase.iter().any(is_effect);
        line.attacks.is_some() && is_plain && is_attack(phrase) && phrase.iter().any(is_weapon)
    };
    let lacks =
        [("AC", line.armour_class.is_none()), ("HD", line.hit_dice.is_none()), ("ML", line.morale.is_none())];
    let is_a_field = |phrase: &[Token]| {
        let label = phrase.iter().take(3).take_while(|word| word.is_capital() && word.text.len() > 1).count();
        let is_a_figure =
            label > 0 && matches!(phrase.past(label).skip(": ="), [value] if value.number().is_some());
        let is_unknown = is_a_figure && !phrase.is(0, SCORES) && save::class_and_level(phrase).is_none();
        lacks
            .iter()
            .any(|(label, is_lacking)| *is_lacking && (is_unknown || phrase.has(0, |it| it.text == *label)))
            || is_unknown && line.hit_points.is_empty()
    };
    let doubt = |what, test: &dyn Fn(&[Token]) -> bool| {
        leftovers.iter().find_map(|(found, rest)| {
            let (_, from) = phrases::find(rest, found.depth, test)?;
            Some(StatDoubt::KeptAsNote { what, printed: phrases::one(from, found.depth).0.written() })
        })
    };
    doubt("an attack", &is_an_attack).into_iter().chain(doubt("one of its figures", &is_a_field)).collect()
}

/// `#AT 3 1d8/1d8` gives a number of attacks, and damage for another number.
pub fn miscounted_attacks(fields: &Fields, line: &StatLine) -> Option<StatDoubt> {
    let value = &fields.get(Field::Attacks).filter(|it| it.key == "#at")?.value;
    let stated = value.number(0).filter(|_| value.has(1, Token::is_dice) && value.is(2, "/"))?;
    let made = line.attacks.as_ref()?.each.len() as i64;
    let doubt = StatDoubt::Attack(AttackDoubt::Count(made));
    (made != stated && !line.doubts.contains(&doubt)).then_some(doubt)
}
