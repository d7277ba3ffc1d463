//! Splits a stat line into fields, and stops at a second monster.

use super::armour::is_worn;
use super::finder::{LabelFinder, Place};
use super::fits::bracketed_number;
use super::labels::{Field, Label};
use super::line::StatDoubt;
use super::phrases;
use crate::reading::prelude::*;
use crate::reading::printed::attacks::{is_attack, is_weapon};

/// A second armour class this near to second hit dice is a second monster.
const SAME_MONSTER: usize = 30;

pub struct Found<'a> {
    pub field: Field,
    pub key: &'static str,
    /// The brackets open around its label.
    pub depth: usize,
    /// All that comes before the next label.
    pub value: Vec<Token<'a>>,
}

pub struct Fields<'t, 'a> {
    /// What comes before the first label.
    pub heading: &'t [Token<'a>],
    pub found: Vec<Found<'a>>,
    pub has_more_monsters: bool,
    pub doubts: Vec<StatDoubt>,
}

impl<'a> Fields<'_, 'a> {
    pub fn get(&self, field: Field) -> Option<&Found<'a>> {
        self.found.iter().find(|found| found.field == field)
    }
}

pub fn fields<'t, 'a>(tokens: &'t [Token<'a>]) -> Fields<'t, 'a> {
    let mut finder = LabelFinder { tokens, places: Vec::new() };
    let (mut at, mut end) = (0, tokens.len());
    let (mut repeated, mut doubts) = (None::<Place>, Vec::new());
    while at < end {
        let Some(mut place) =
            finder.place(at).or_else(|| after_stats(&finder, at)).or_else(|| scores(&finder, at))
        else {
            at += 1;
            continue;
        };
        at = place.value.max(at + 1);
        finder.relabel_second_attacks(&mut place);
        let field = place.label.field;
        let earlier =
            finder.places.iter().position(|earlier| earlier.label.field == field && !field.may_repeat());
        let doubt = about_another(&finder, &place).filter(|_| earlier.is_none());
        doubts.extend(doubt.clone());
        match earlier {
            None if matches!(doubt, Some(StatDoubt::KeptAsNote { .. })) => {}
            None => finder.places.push(place),
            // `HD ½ (1d4 hp)` only says what is rolled, and the hit points are yet to come.
            Some(earlier) if field == Field::HitPoints && finder.explains_hit_dice(earlier) => {
                finder.places[earlier].label.field = Field::Other;
                finder.places.push(place);
            }
            Some(_) if matches!(field, Field::Armour | Field::HitDice | Field::HitPoints) => {
                let is_other =
                    |first: &Place| (first.label.field == Field::Armour) != (field == Field::Armour);
                if let Some(first) =
                    repeated.filter(|first| is_other(first) && place.at - first.at < SAME_MONSTER)
                {
                    end = finder.monster_start(first.start);
                }
                repeated = Some(place);
            }
            // A label that comes again ends the field before it, and is only a note.
            Some(_) if place.start == place.at && !tokens[place.at].is_lower() => {
                let field = if field.is_wordy() { Field::MoreAttacks } else { Field::Other };
                finder.places.push(Place { label: Label { field, ..place.label }, ..place });
            }
            Some(_) => {}
        }
    }
    let early = finder.places.first().and_then(|first| before_labels(&tokens[..first.start]));
    let places: Vec<_> = early.into_iter().chain(finder.places).filter(|place| place.value <= end).collect();
    let ends = places.iter().skip(1).map(|next| next.start).chain([end]);
    let outer = places.first().map_or(0, |first| tokens[first.at].depth);
    let has_dash = |place: &Place| {
        place.label.length > 0 && tokens.is(place.value - 1, "-") && !tokens[place.value - 2].is_break()
    };
    let dashes = places.iter().filter(|place| has_dash(place)).count();
    let found = places.iter().zip(ends).map(|(place, end)| {
        // The dash of `AC - 2` is a minus, unless dashes follow the other labels too, or `[17]` follows the 2.
        let is_minus = place.label.field == Field::Armour
            && dashes == 1
            && has_dash(place)
            && tokens
                .number(place.value)
                .is_some_and(|class| class <= 10 && tokens.number(place.value + 2) != Some(19 - class));
        let mut value =
            [&tokens[place.start..place.at], &tokens[(place.value - usize::from(is_minus)).min(end)..end]]
                .concat();
        let depth = tokens[place.at].depth;
        if let Some((number, rest)) =
            bracketed_number(&value).filter(|_| matches!(place.label.field, Field::HitPoints | Field::Morale))
        {
            value = [&[Token { depth, ..number[0] }], rest].concat();
        }
        unnest(&mut value, depth, outer.min(depth));
        Found { field: place.label.field, key: place.label.key, depth: outer.min(depth), value }
    });
    let heading = &tokens[..places.first().map_or(end, |first| first.start)];
    Fields { heading, found: found.collect(), has_more_monsters: end < tokens.len(), doubts }
}

/// A doubt for a figure in a later sentence with a subject of its own. `Its wolf has Morale 8` is left out, and
/// the less certain `Rides a wolf (ML 8)` is taken.
fn about_another(finder: &LabelFinder, place: &Place) -> Option<StatDoubt> {
    const PRONOUNS: &str = "it its they their he she his her the each";
    let (tokens, from) =
        (finder.tokens, finder.places.get(1).and(finder.places.last())?.value.min(place.start));
    let start = (from.saturating_sub(1)..place.start).rfind(|at| tokens.is(*at, ". ; \n"))? + 1;
    let (words, last) = (&tokens[start..place.start], &tokens[place.start - 1]);
    let mut subject = words.iter().take_while(|it| !it.is("has have is are"));
    let is_prose = words.has_any("has have with is are its his her their a an the") && !last.is(",")
        || last.is(": (") && !tokens.is(start - 1, ";");
    let is_core =
        matches!(place.label.field, Field::Armour | Field::HitDice | Field::HitPoints | Field::Morale);
    let printed = tokens[start..].head(place.value + 1 - start).written();
    (is_core && is_prose && subject.any(|it| it.is_word() && !it.is(PRONOUNS))).then(|| {
        match words.has_any("has have") || last.is("is are") {
            true => StatDoubt::KeptAsNote { what: "its own figure", printed },
            false => StatDoubt::MayBeAnothers(printed),
        }
    })
}

/// What follows the bracket that holds the stats is a note, unless it is plainly an attack.
fn after_stats(finder: &LabelFinder, at: usize) -> Option<Place> {
    let (tokens, rest) = (finder.tokens, &finder.tokens[at..]);
    let is_inside = |place: &Place| tokens[place.at].depth > rest[0].depth;
    let is_closed = finder.places.get(..3)?.iter().chain(finder.places.last()).all(is_inside);
    if !is_closed || rest[0].closes() || phrases::is_edge(&rest[0]) {
        return None;
    }
    let phrase = phrases::one(rest, rest[0].depth).0;
    let is_attack =
        phrase.iter().take(if phrase.len() <= 6 { 6 } else { 1 }).any(is_weapon) && is_attack(phrase);
    Some(Place::unlabelled(if is_attack { Field::Unlabelled } else { Field::Special }, at))
}

/// Ability scores before the first label end the name: `Str 17, Int 8` or `S: 17 I: 8`.
fn scores(finder: &LabelFinder, at: usize) -> Option<Place> {
    let rest = &finder.tokens[at..];
    let words: Vec<_> = rest.iter().take(8).filter(|token| !token.is(": , ;")).copied().collect();
    let is_score = |at, names| words.is(at, names) && words.number(at + 1).is_some();
    (finder.places.is_empty()
        && rest[0].is_word()
        && is_score(0, "s st str strength")
        && is_score(2, "i in int intelligence dex dexterity con"))
    .then(|| Place::unlabelled(Field::Special, at))
}

/// Stats may start before the first label, as in `Imp (axe 1d6, leather, 2 HD)`.
fn before_labels(heading: &[Token]) -> Option<Place> {
    let at = heading.iter().rposition(|token| token.is(": (") || token.is_break())? + 1;
    let is_stat = |phrase: &[Token]| is_worn(phrase) || (phrase.has(0, is_weapon) && is_attack(phrase));
    phrases::find(&heading[at..], heading.get(at)?.depth, is_stat)
        .filter(|_| heading.is(heading.len() - 1, ", ;"))?;
    Some(Place::unlabelled(Field::Unlabelled, at))
}

/// Treats the bracket that closes around a label as the end of a field, so that the line goes on after
/// `HD 4 (22 hp)` and after `Imp (AC 5, HD 1)`.
fn unnest(value: &mut [Token], mut depth: usize, outer: usize) {
    for token in value {
        if token.depth < depth {
            depth = token.depth;
            (token.kind, token.text) = (Kind::Mark('|'), "|");
        }
        token.depth = token.depth - depth + outer;
    }
}
