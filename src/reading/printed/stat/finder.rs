//! Tells labels from words that only look like them.

use super::fits::fits;
use super::labels::{self, Field, Label};
use super::save;
use crate::reading::prelude::*;
use crate::reading::printed::attacks::{has_dice, is_attack};

const SEPARATORS: &str = ", ; : | ( [ { . > * - • · ▪ ) ] / ' \" #";

const ALIGNMENTS: &str = "l n c lg ln le ng ne cg cn ce lawful neutral chaotic law chaos any";

/// Where a label is, as indexes of tokens. `start` is before `at` if its value comes first, as in `3 HD`.
#[derive(Clone, Copy)]
pub struct Place {
    pub label: Label,
    pub start: usize,
    pub at: usize,
    pub value: usize,
}

impl Place {
    pub fn unlabelled(field: Field, at: usize) -> Self {
        Self { label: Label { field, key: "", is_ordinary_word: true, length: 0 }, start: at, at, value: at }
    }
}

pub struct LabelFinder<'t, 'a> {
    pub tokens: &'t [Token<'a>],
    pub places: Vec<Place>,
}

impl LabelFinder<'_, '_> {
    /// The label at a place, given those before it.
    pub fn place(&self, at: usize) -> Option<Place> {
        let Some(label) = labels::leading(&self.tokens[at..]) else { return self.unlisted(at) };
        let end = at + label.length;
        // `1 hp/turn`, `8 hp vs armour` and `1d6 + Special`
        let is_rate = label.field == Field::HitPoints
            && ((self.tokens.is(end, "/ per v vs") && self.tokens.has(end + 1, Token::is_word))
                || (self.tokens.is(end, "a each every") && self.tokens.is(end + 1, "round turn day")));
        let is_added = label.is_ordinary_word
            && label.field == Field::Special
            && at > 0
            && self.tokens.is(at - 1, "+")
            && !self.tokens[at - 1].glued
            && !self.tokens.is(end, ":");
        // `| Hit Dice | 1 hit point |`
        let is_unit = label.field == Field::HitPoints
            && self
                .places
                .last()
                .is_some_and(|last| last.label.field == Field::HitDice && last.value + 1 == at)
            && self.tokens.is(end, "|")
            && !fits(label.field, self.tokens.past(self.value_start(end).0));
        if is_rate || is_added || is_unit {
            return None;
        }
        let current = self.places.last();
        let is_nested = current.is_some_and(|current| self.tokens[at].depth > self.tokens[current.at].depth);
        let is_core = matches!(label.field, Field::Armour | Field::HitDice | Field::HitPoints);
        if is_nested && self.is_closed_soon(at) {
            let is_new = self.places.iter().all(|place| place.label.field != label.field);
            let is_free = is_new && current.is_some_and(|current| !current.label.field.is_wordy());
            if !is_free || (label.is_ordinary_word && !is_core) {
                return None;
            }
        }
        let (value, has_colon) = self.value_start(at + label.length);
        if let Some(start) =
            self.value_before(label, at).filter(|_| !has_colon || self.tokens.is(value - 1, "|"))
        {
            let fits_after = fits(label.field, self.tokens.past(value));
            if !fits_after || self.values_come_first(start, at, value) {
                return Some(Place { label, start, at, value: at + label.length });
            }
        }
        self.is_label(label, at, value, has_colon).then_some(Place { label, start: at, at, value })
    }

    /// Books label the bonus to hit, the count and the damage all as attacks, so a second such label may be new.
    pub fn relabel_second_attacks(&mut self, place: &mut Place) {
        let has_damage = self.places.iter().any(|earlier| earlier.label.field == Field::Damage);
        let Some(at) = self.places.iter().position(|earlier| earlier.label.field == Field::Attacks) else {
            return;
        };
        if place.label.field != Field::Attacks || place.start < place.at || !self.is_separated(place.at) {
            return;
        }
        let end = self.places.get(at + 1).map_or(place.start, |next| next.start);
        let first = &self.tokens[self.places[at].value.min(end)..end];
        let second = self.tokens.past(place.value);
        let is_short = first.len() < 10 && !has_dice(first);
        if is_short && first.is(0, "+") && !first.iter().any(Token::is_word) {
            self.places[at].label.field = Field::Other;
        } else if is_short && !has_damage && has_dice(second.head(6)) {
            place.label.field = Field::Damage;
        }
    }

    /// Whether a place's value is dice, straight after hit dice.
    pub fn explains_hit_dice(&self, place: usize) -> bool {
        place > 0
            && self.places[place - 1].label.field == Field::HitDice
            && self.tokens[self.places[place].start].is_dice()
    }

    /// A bracket that the author never closed must not hide the labels after it.
    fn is_closed_soon(&self, at: usize) -> bool {
        let depth = self.tokens[at].depth;
        self.tokens[at..].iter().take(60).any(|token| token.depth < depth)
    }

    fn is_label(&self, label: Label, at: usize, value: usize, has_colon: bool) -> bool {
        let (tokens, current) = (self.tokens, self.places.last());
        let fits = fits(label.field, tokens.past(value));
        let is_separated = self.is_separated(at);
        let is_capital = !tokens[at].is_lower();
        if current.is_some_and(|current| current.value == at && current.start == current.at) {
            // The first word of a value is no label, as in `Dam special`, unless that value is blank.
            let is_next_row = tokens.is(at + label.length, "|")
                && tokens[current.map_or(at, |current| current.at)..at].iter().any(Token::is_break);
            let is_sure =
                !label.is_ordinary_word && !label.field.may_repeat() && label.field != Field::Treasure;
            let repeats = current.is_some_and(|current| current.label.field == label.field);
            return !repeats && (tokens.is(at + label.length, ":") || (fits && (is_sure || is_next_row)));
        }
        if !label.is_ordinary_word {
            return fits
                || (has_colon
                    && (is_separated || !tokens.has(at - 1, Token::is_figures) || current.is_some()));
        }
        let is_dexterity = label.key == "d"
            && (at.saturating_sub(4)..at).any(|score| {
                tokens.is(score, "s i w c")
                    && (tokens.is(score + 1, ": + -") || tokens.number(score + 1).is_some())
                    && !tokens.has(value, Token::is_dice)
                    && !tokens.is(value + 1, "-")
            });
        // In `Living Armor: 3 HD` the number is not the armour's.
        let is_taken = current.is_none()
            && !is_separated
            && tokens.has(value, Token::is_figures)
            && labels::leading(tokens.past(value + 1)).is_some_and(|next| {
                next.field == Field::HitDice && !tokens.has(value + 1 + next.length, Token::is_figures)
            });
        let is_figures = tokens.has(value, Token::is_figures);
        // `M` is morale only where movement has its own label.
        let may_be_move = label.key == "m"
            && !(is_figures
                && is_capital
                && self.places.iter().any(|place| place.label.field == Field::Move));
        let is_key =
            |place: &Place| tokens[place.at].is_lower() && tokens.is(place.at + place.label.length, ":");
        match () {
            () if is_dexterity
                || may_be_move
                || is_taken
                || self.ends_heading(at)
                || (label.field == Field::Level && !is_figures) =>
            {
                false
            }
            () if current.is_none() && is_capital && fits && self.follows_name(label, value, has_colon) => {
                true
            }

            // YAML whose line breaks were lost.
            () if has_colon && current.map_or(label.key == "name", is_key) => true,
            () if has_colon => is_separated || (current.is_some() && is_capital) || (fits && is_figures),
            () if !fits || matches!(label.field, Field::Name | Field::Weapon) => false,
            () if current.is_none() => match label.field {
                Field::Armour => is_separated || is_capital,
                Field::Other if label.key == "cl" => is_figures && tokens[at].text == "CL" && !is_separated,
                Field::Other if label.key.starts_with("al") => tokens.is(value, ALIGNMENTS),
                Field::Treasure => {
                    is_separated && tokens.has(value, |code| code.is_figures() || code.text.len() == 1)
                }
                Field::Level => {
                    (is_separated || is_capital)
                        && (1..=2).any(|gap| labels::leading(tokens.past(value + gap)).is_some())
                }
                _ => is_separated && is_figures,
            },
            () if current.is_some_and(|current| current.label.field == Field::Special) && !is_capital => {
                false
            }
            () if label.key == "at" => {
                tokens[at].text == "AT" || (is_separated && is_figures && tokens[value].glued)
            }
            () if label.field.is_wordy() || label.field == Field::Other => {
                let follows_dice = tokens.has(at - 1, Token::is_figures) && label.field == Field::Damage;
                let is_sentence = tokens.is(at - 1, ".") && !is_figures;
                let is_joined = tokens.is(at - 1, "+ / or and plus");
                !is_sentence
                    && !is_joined
                    && match is_capital {
                        true => is_separated || is_figures || tokens.has(at - 1, Token::is_figures),
                        false => {
                            (is_separated && label.field != Field::Special) || (is_figures && follows_dice)
                        }
                    }
            }
            () => {
                is_separated
                    || is_capital
                    || tokens.has(at - 1, Token::is_figures)
                    || label.field == Field::Armour && tokens.is(value, "as")
            }
        }
    }

    /// A name whose line break was lost runs into a label: `Imp Init +1`, `Imp Size: S` or `Imp Climate Any Diet Nil`.
    fn follows_name(&self, label: Label, value: usize, has_colon: bool) -> bool {
        let label_at = |gap| labels::leading(self.tokens.past(value + gap));
        let is_among_others =
            (1..=3).filter_map(label_at).any(|next| next.field == Field::Other && next.is_ordinary_word);
        matches!(label.field, Field::Other | Field::Move)
            && (has_colon || self.tokens.is(value, "+ -") || is_among_others)
            && label_at(0).is_none_or(|next| next.is_ordinary_word)
    }

    /// A class and level, or a label that the table lacks, such as `Habitat:`.
    fn unlisted(&self, at: usize) -> Option<Place> {
        let (tokens, current) = (self.tokens, self.places.last()?);
        let place = |field| Some(Place::unlabelled(field, at));
        let is_first = current.value == at && current.start == current.at;
        if is_first || tokens[at].depth > tokens[current.at].depth || !tokens[at].is_word() {
            return None;
        }
        let is_own = matches!(current.label.field, Field::Save | Field::Special | Field::Treasure);
        if !is_own
            && !tokens[at].glued
            && tokens.has(at + 1, |level| level.glued || (tokens[at].text.len() > 1 && self.is_separated(at)))
            && save::class_and_level(&tokens[at..]).is_some()
        {
            return place(Field::Unlabelled);
        }
        let is_own_word = |at: &usize| {
            tokens.has(*at, |word| word.text.starts_with(char::is_uppercase))
                && labels::leading(&tokens[*at..]).is_none()
        };
        let is_heading = tokens.is(at + (at..at + 3).take_while(is_own_word).count(), ":");
        let next = tokens.past(at);
        let names_attack = is_attack(next.head(8));
        if is_heading && !names_attack && !tokens[at - 1].is_word() && current.label.field != Field::Special {
            place(Field::Special)
        } else {
            None
        }
    }

    /// Whether a word ends an unknown label at the start of a line, as in `Critical Damage:`.
    fn ends_heading(&self, at: usize) -> bool {
        let is_value = self.places.last().is_none_or(|last| last.value + 1 >= at);
        !is_value
            && self.tokens[at - 1].is_word()
            && self.tokens.is(at + 1, ":")
            && self.tokens.has(at - 2, |start| start.is_break() || start.is("• * -"))
    }

    pub fn is_separated(&self, at: usize) -> bool {
        at == 0 || self.tokens.has(at - 1, |before| before.is_break() || before.is(SEPARATORS))
    }

    /// Where a label's value starts, and whether a colon or a cell's edge comes first.
    pub fn value_start(&self, end: usize) -> (usize, bool) {
        let rest = self.tokens.past(end);
        let is_gap = |(at, token): &(usize, &Token)| {
            let is_dash =
                token.is("-") && rest.has(at + 1, |next| !next.glued && !next.is_break() && !next.is("|"));
            token.is(": = | > \" ~")
                || token.is_break()
                || is_dash
                || (token.is(". …") && (rest.is(0, "…") || (rest.is(0, ".") && rest.is(1, "."))))
                || (*at == 0 && token.is(".") && !rest.has(1, |next| next.glued && next.is("5")))
        };
        let gap = &rest[..rest.iter().enumerate().take(40).take_while(is_gap).count()];
        (end + gap.len(), gap.head(2).has_any(": = |"))
    }

    /// Goes back from a second monster's first label to the start of its name.
    pub fn monster_start(&self, label: usize) -> usize {
        let floor = self
            .places
            .iter()
            .filter(|place| place.label.length > 0)
            .map(|place| place.value + 1)
            .filter(|value| *value <= label)
            .max()
            .unwrap_or(label);
        let has_words = |at: usize| self.tokens[at..label].iter().any(Token::is_word);
        (floor..label)
            .rev()
            .find(|at| (self.tokens[*at].is_break() || self.tokens[*at].is(". ;")) && has_words(*at))
            .unwrap_or(label)
    }
}
