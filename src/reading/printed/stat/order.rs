//! Finds values that come before their labels, as in `3 HD`.

use super::finder::LabelFinder;
use super::fits::fits;
use super::labels::{self, Field, Label};
use crate::reading::prelude::*;

impl LabelFinder<'_, '_> {
    /// The start of figures just before a label, unless they are the last label's value.
    pub(super) fn value_before(&self, label: Label, at: usize) -> Option<usize> {
        let free = self.places.last().map_or(0, |last| last.value + usize::from(last.start == last.at));
        let before = &self.tokens[..at];
        let stars = before.iter().rev().take_while(|token| token.is("*")).count();
        let last =
            at.checked_sub(stars + 1).filter(|last| before[*last].is_figures() || before[*last].is("½ ¼"))?;
        let is_joined = last >= 2
            && before.is(last - 1, "+ - / to")
            && before[last - 2].is_figures()
            && before[last].glued == before[last - 1].glued;
        let is_grouped = last >= 2 && before.groups_thousands(last - 1);
        let mut start = if is_joined || is_grouped { last - 2 } else { last };
        // `(5, 3, 4 hp)` and `5/3/4 hp`
        let list = |joiner| {
            (1..)
                .map_while(|n| start.checked_sub(2 * n))
                .take_while(|at| before.number(*at).is_some() && before.is(at + 1, joiner))
                .last()
        };
        if label.field == Field::HitPoints {
            start = list(",")
                .filter(|first| *first > 0 && before[first - 1].opens())
                .or(list("/").filter(|first| *first >= free))
                .unwrap_or(start);
        }
        let in_words = self.places.last().is_some_and(|last| last.label.field.is_wordy());
        let is_free = self.is_separated(start) || (!in_words && !before.is(start - 1, "+"));
        (label.field.may_follow_value()
            && start >= free
            && is_free
            && (self.is_separated(start)
                || !label.is_ordinary_word
                || (label.key == "attacks" && !self.places.is_empty())))
        .then_some(start)
    }

    /// With figures on both sides of a label, `2HD 9` and `3 HD 14 AC` take the ones before it.
    pub(super) fn values_come_first(&self, start: usize, at: usize, mut value: usize) -> bool {
        let tokens = self.tokens;
        if tokens[at].glued && !tokens[value].glued
            || self.places.last().is_some_and(|last| last.start < last.at)
        {
            return true;
        }
        if !tokens.has(value, Token::is_figures) {
            return self.is_separated(start)
                && labels::leading(&tokens[at..]).is_some_and(|label| label.key == "attacks");
        }
        for _ in 0..4 {
            let Some(next) =
                labels::leading(tokens.past(value + 1)).filter(|next| next.field.may_follow_value())
            else {
                break;
            };
            value = self.value_start(value + 1 + next.length).0;
            if !fits(next.field, tokens.past(value)) {
                return true;
            }
        }
        false
    }
}
