//! What the value of each field looks like.

use super::labels::Field;
use super::{armour, save};
use crate::reading::prelude::*;
use crate::reading::printed::attacks::{has_dice, is_weapon};

/// Whether the tokens could start a value of the field.
pub fn fits(field: Field, value: &[Token]) -> bool {
    let is_figures = value.has(usize::from(value.is(0, "+ -")), Token::is_figures);
    match field {
        Field::Armour => is_figures || armour::in_words(value).is_some() || value.is(0, "can always [ ("),
        Field::HitDice => is_figures || value.is(0, "½ ¼ ⅛ half .") || save::class_and_level(value).is_some(),
        Field::Actions => value.has(0, Token::is_dice),
        Field::Morale if value.has(0, Token::is_dice) => false,
        Field::HitPoints | Field::Level | Field::Xp | Field::Morale => {
            is_figures || value.is(0, "n na") || bracketed_number(value).is_some()
        }
        // `save +2 or sleep` is its victim's.
        Field::Save if (1..3).any(|at| value.is(at, "or") && value.has(at + 1, Token::is_word)) => false,
        Field::Save => is_figures || save::leading(value).is_some() || value.is(0, "n na"),
        Field::Move => is_figures || value.is(0, "normal human standard fly swim as near close fast slow"),
        Field::Attacks | Field::Damage => {
            let is_prose = value.is(0, "on if when from to with is are in the against of as at")
                && !(value.is(0, "as") && value.has(1, is_weapon))
                && !has_dice(value.head(5));
            is_figures || value.is(0, "[ ( -") || (value.has(0, Token::is_word) && !is_prose)
        }
        _ => is_figures || value.has(0, Token::is_word) || value.is(0, "-"),
    }
}

/// The number of a value like `(14)`, and what follows its brackets.
pub fn bracketed_number<'t, 'a>(value: &'t [Token<'a>]) -> Option<(&'t [Token<'a>], &'t [Token<'a>])> {
    value.bracket().filter(|(inner, _)| inner.len() == 1 && inner.number(0).is_some())
}
