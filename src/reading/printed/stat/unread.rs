//! Finds what was printed but is not in the reading, whatever the shape of the line.

use super::armour::ArmourBasis;
use super::fields::{Fields, Found};
use super::labels::Field;
use super::line::{StatDoubt, StatLine};
use super::phrases;
use super::save::{self, Save};
use crate::reading::amounts::range_as_dice;
use crate::reading::printed::attacks::{AttackDoubt, has_dice, is_attack, is_effect, is_weapon};
use crate::reading::printed::hit_dice::Size;
use crate::reading::printed::hit_points;
use crate::reading::token::{Token, Tokens, is_among};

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

/// A doubt for each of the main labels that is printed, but before nothing that could be its value.
pub fn missed(fields: &Fields, words: &[Token]) -> Vec<StatDoubt> {
    let main = [
        (Field::Armour, "AC", "armour class"),
        (Field::HitDice, "HD", "hit dice"),
        (Field::Morale, "ML", "morale"),
    ];
    let unfound = main.into_iter().filter(|(field, ..)| fields.get(*field).is_none());
    let doubts = unfound.filter_map(|(_, label, what)| {
        let at = words
            .windows(2)
            .position(|pair| pair[1].text == label && (pair[0].is(", ; : (") || pair[0].is_break()))?
            + 1;
        Some(StatDoubt::Unread { what, printed: phrases::one(&words[at..], words[at].depth).0.written() })
    });
    doubts.collect()
}

/// A bestiary sets kinds of one monster side by side, so both of these fields hold a second value.
pub fn has_variants(fields: &Fields) -> bool {
    let has_second = |found: &&Found| {
        let line = found.value.split(Token::is_break).next().unwrap_or_default();
        line.windows(2).any(|pair| {
            pair[1].number().is_some()
                && pair[1].depth == found.depth
                && !pair[1].glued
                && (pair[0].is("| *") || pair[0].is_figures() || pair[0].closes())
        })
    };
    fields
        .found
        .iter()
        .filter(|found| matches!(found.field, Field::Armour | Field::HitDice))
        .filter(has_second)
        .count()
        == 2
}

/// A doubt for a lone armour class that another game would mean differently, unless the line shows its game.
pub fn unsure_armour(fields: &Fields, line: &StatLine, words: &[Token]) -> Option<StatDoubt> {
    let class = line
        .armour_class
        .as_ref()
        .filter(|class| !line.doubts.contains(&StatDoubt::Armour((*class).clone())))?;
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
        ArmourBasis::Descending if counts_from_zero => Some(StatDoubt::Armour(class.clone())),
        ArmourBasis::Ascending if !counts_from_ten && !class.printed.starts_with('[') => {
            Some(StatDoubt::ArmourFromTen(class.ascending))
        }
        _ => None,
    }
}

/// Doubts for notes that may be figures: one more plain attack, or a number under an unknown label.
pub fn kept_as_notes(leftovers: &[(&Found, Vec<Token>)], line: &StatLine) -> Vec<StatDoubt> {
    let is_an_attack = |phrase: &[Token]| {
        let printed = phrase.written();
        is_attack(phrase)
            && phrase.iter().any(is_weapon)
            && !phrase.has_any("breath gaze spell magic")
            && !phrase.iter().any(is_effect)
            && line.attacks.is_some()
            && !line.doubts.contains(&AttackDoubt::Alternative(printed).into())
    };
    let is_complete = line.armour_class.is_some() && !line.hit_points.is_empty() && line.morale.is_some();
    let is_a_field = |phrase: &[Token]| {
        let label = phrase.iter().take(3).take_while(|word| word.is_capital() && word.text.len() > 1).count();
        let value = phrase.past(label).skip(": =");
        label > 0
            && !is_complete
            && value.len() == 1
            && value[0].is_figures()
            && save::class_and_level(phrase).is_none()
            && !phrase
                .is(0, "str dex con int wis cha strength dexterity constitution intelligence wisdom charisma")
    };
    let doubt = |what, test: &dyn Fn(&[Token]) -> bool| {
        leftovers.iter().find_map(|(found, rest)| {
            let (_, from) = phrases::find(rest, found.depth, test)?;
            Some(StatDoubt::KeptAsNote { what, printed: phrases::one(from, found.depth).0.written() })
        })
    };
    doubt("an attack", &is_an_attack).into_iter().chain(doubt("one of its figures", &is_a_field)).collect()
}
