//! Reads a whole round of attacks.

use super::attack::{AttackDoubt, Attacks, PrintedAttack};
use super::part::{self, Part};
use super::split::{self, Joint};
use super::words::{self, is_effect, is_plural_weapon, is_unit, is_weapon};
use super::{damage, shorthand};
use crate::reading::prelude::*;
use crate::text::list;

/// Brackets inside one another that are read as attacks. Deeper ones are only words.
const NESTING: usize = 3;

/// A number by itself counts attacks in one field, and is damage in the other.
#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Attacks,
    Damage,
}

#[derive(Default)]
pub struct Reader {
    pub doubts: Vec<AttackDoubt>,
    nesting: usize,
}

impl Reader {
    pub fn finish(mut self, parts: &[Part]) -> Result<Attacks, OutOfRange> {
        limits::FOE_ATTACKS.check(part::total(parts))?;
        let mut each = Vec::new();
        for part in part::one_by_one(parts) {
            let named = part.named_effect();
            let Part { name, damage, rider, .. } = part;
            if let Some((least, most)) = damage.as_ref().map(Formula::range) {
                limits::AMOUNT.check(least).and(limits::AMOUNT.check(most))?;
            } else if rider.as_ref().is_none_or(|rider| rider.eq_ignore_ascii_case("special")) {
                self.doubts.push(AttackDoubt::NoDice(name.clone()));
            }
            let rider = rider.or(named);
            each.push(PrintedAttack {
                name,
                damage: damage.filter(|damage| damage.range() != (0, 0)),
                rider,
            });
        }
        self.doubts.dedup();
        Ok(Attacks { each, doubts: self.doubts })
    }

    pub fn routine(&mut self, tokens: &[Token], field: Field) -> Vec<Part> {
        let (first, mut others) = split::first_choice(tokens);
        let bonus = (1..first.len())
            .find(|at| damage::is_bracketed_bonus(&first[..*at], &first[*at..]) && first.is(at + 3, ")"));
        self.doubts.extend(bonus.map(|at| AttackDoubt::BonusAsDamage(first[at..at + 4].written())));
        let mut parts = self.choice(first, field);
        // A dragon breathes in place of its bite alone, so `bite or breath/tail` keeps the tail.
        let breath = usize::from(others.number(0).is_some());
        if others.is(breath, "breath") && others.is(breath + 1, "/") {
            let (kept, later) = split::first_choice(others.past(breath + 2));
            parts.extend(self.choice(kept, field));
            others = if later.is_empty() { &others[..=breath] } else { later };
        }
        // `sword or axe (1d8)` gives its dice once.
        if let [only @ Part { damage: None, rider: None, .. }] = &mut parts[..] {
            let mut aside = Self { nesting: self.nesting, ..Self::default() };
            let choices = std::iter::successors(Some(split::first_choice(others)), |(_, rest)| {
                Some(split::first_choice(rest))
            });
            let mut later = choices.take(3).flat_map(|(choice, _)| aside.choice(choice, field));
            if let Some(Part { damage, rider, .. }) = later.find(|part| part.damage.is_some()) {
                (only.damage, only.rider) = (damage, rider);
            }
        }
        if !others.iter().all(|token| token.is("by weapon weapons type as per")) {
            self.doubts.push(AttackDoubt::Alternative(others.written()));
        }
        parts
    }

    pub fn choice(&mut self, tokens: &[Token], field: Field) -> Vec<Part> {
        if let Some(parts) = self.two_lists(tokens) {
            return parts;
        }
        let mut parts: Vec<Part> = Vec::new();
        // Where the latest run of attacks with slashes between them starts.
        let mut run = 0;
        for (joint, piece) in split::pieces(tokens) {
            // Inside an attack's brackets, a semicolon starts no other.
            let is_loose =
                matches!(joint, Joint::Comma | Joint::And) || (joint == Joint::Semicolon && self.nesting > 0);
            let is_remark = !piece.iter().any(is_weapon)
                && !piece.has(0, |first| damage::leading(piece).is_some() || first.opens())
                && (!split::has_dice(piece)
                    || (piece.has(0, is_effect) && !piece.is(0, "constrict constriction")));
            match parts.last_mut() {
                Some(last) if is_loose && is_remark && (last.damage.is_some() || piece.has(0, is_effect)) => {
                    last.add_tail(piece);
                    run = if piece.is(0, "all") { 0 } else { run };
                }
                Some(last) if last.damage.is_some() && split::is_occasional(piece) => {
                    self.doubts.push(AttackDoubt::Alternative(piece.written()));
                }
                _ => {
                    if joint != Joint::Slash {
                        self.share_rider(&mut parts[run..]);
                        run = parts.len();
                    }
                    parts.extend(self.kind(piece, field).into_iter().filter(|part| !part.is_empty()));
                }
            }
        }
        self.share_rider(&mut parts[run..]);
        part::spread_counts(&mut parts);
        let is_separated = field == Field::Damage && tokens.has_any(";");
        let mut parts = if is_separated { parts } else { self.names_first(parts) };
        // Both attacks of `rake d6/d6` are rakes.
        for at in 1..parts.len() {
            if at > run && parts[at].name.is_none() && parts[at].damage == parts[at - 1].damage {
                parts[at].name = parts[at - 1].name.clone();
            }
        }
        parts
    }

    /// In `1d3/1d3/1d3 (paralysis)` the rider is printed once for all.
    fn share_rider(&mut self, run: &mut [Part]) {
        let Some((last, earlier @ [_, ..])) = run.split_last_mut() else { return };
        let Some(rider) = last.rider.as_ref().filter(|_| last.damage.is_some()) else { return };
        let has_words = rider.contains(|c: char| c.is_alphabetic() && c != 'd');
        let is_bare = has_words && last.name.is_none() && earlier.iter().all(|part| part.rider.is_none());
        let is_alike = earlier.iter().all(|part| part.damage == last.damage);
        if last.for_all || (is_bare && (last.bracketed || is_alike)) {
            if !(last.for_all || (last.bracketed && is_alike)) {
                self.doubts.push(AttackDoubt::SharedRider(rider.clone()));
            }
            earlier.iter_mut().for_each(|part| part.rider = part.rider.take().or(Some(rider.clone())));
        }
    }

    /// One kind of attack, or several if its brackets list them.
    fn kind(&mut self, piece: &[Token], field: Field) -> Vec<Part> {
        let mut part = Part::default();
        let mut rest = self.count(piece, field, &mut part);
        let is_notation = field == Field::Damage && !rest.is(0, "+") && !damage::starts_with_range(rest);
        let repeats = (0..rest.len()).any(|at| part::repeats(&rest[at..]).is_some());
        if let Some(damage) = damage::whole(rest)
            .filter(|damage| is_notation && !repeats && (damage.has_dice() || rest.groups_thousands(1)))
        {
            return vec![Part { damage: Some(damage), ..part }];
        }
        let (start, mut name, mut inner_parts) = (rest, Vec::new(), Vec::new());
        while let Some(first) = rest.first() {
            let is_signed =
                first.is("+ -") && rest.number(1).is_some() && !damage::starts_with_range(&rest[1..]);
            if let Some((times, after)) = part::repeats(rest) {
                (part.count, rest) = (Some(times), after);
            } else if let Some(count) = words::count(first)
                .filter(|_| rest.has(1, is_plural_weapon) && part.count.is_none() && !name.is_empty())
            {
                (part.count, rest) = (Some(count), rest.past(1));
            } else if let Some(count) =
                first.number().filter(|_| rest.is(1, "x") && rest.has(2, Token::is_dice))
            {
                (part.count, rest) = (Some(count), rest.past(2));
            } else if let Some((count, after)) = shorthand::bonuses(rest).filter(|_| part.count.is_none()) {
                (part.count, rest) = (Some(count), after);
            } else if is_signed && (rest[1].glued || rest.len() == 2) {
                rest = rest.past(2);
            } else if first.is("+ plus") {
                break;
            } else if let Some((damage, after)) =
                // The numbers of `on a 20`, `DC 12` and `STR 17` are no damage.
                damage::leading(rest).filter(|(damage, _)| {
                    damage.has_dice()
                        || !name.last().is_some_and(|last: &Token| last.is("a of on than dc vs str strength"))
                })
            {
                (part.damage, rest) = (Some(damage), after);
                break;
            } else if let Some((inner, after)) = rest.bracket().filter(|_| self.nesting < NESTING) {
                rest = after;
                // `claws (2) 1d4` and `claws (2)` are two attacks, but `bite (2)` is damage.
                let is_plural = field == Field::Attacks
                    && part.count.is_none()
                    && inner.number(0) > Some(1)
                    && name.last().is_some_and(|last| last.text.ends_with('s'));
                if inner.len() == 1 && inner.number(0).is_some() && (is_plural || split::has_dice(after)) {
                    part.count = inner.number(0);
                    continue;
                }
                inner_parts = self.bracketed(inner, &part, name.is_empty(), field);
                if inner_parts.iter().any(|inner| inner.damage.is_some()) {
                    break;
                }
            } else {
                name.push(*first);
                rest = rest.past(1);
            }
        }
        let has_damage = part.damage.is_some() || inner_parts.iter().any(|inner| inner.damage.is_some());
        if !has_damage && name.iter().any(is_effect) && !name.iter().any(is_weapon) {
            part.add_rider(start);
            return vec![part];
        }
        part.name = part::name(&name);
        if part.damage.is_some() {
            inner_parts.clear();
        }
        let mut parts = match (&inner_parts[..], part.is_empty()) {
            ([_, ..], true) => inner_parts,
            _ => part::pair(&[part], &inner_parts, &mut self.doubts),
        };
        let is_alone = parts.len() == 1;
        for part in &mut parts {
            let count = part.count;
            part.add_tail(rest);
            part.count = if is_alone { part.count } else { count };
        }
        parts
    }

    /// Stores a leading count in `part`, and returns the rest.
    fn count<'t, 'a>(&mut self, piece: &'t [Token<'a>], field: Field, part: &mut Part) -> &'t [Token<'a>] {
        let Some(count) = piece.first().and_then(words::count) else { return piece };
        let after = piece.past(1);
        if damage::starts_with_range(piece) {
            // `5-12 bites (1d6)`
            if piece.has(3, Token::is_word)
                && split::has_dice(piece.past(3))
                && !piece.is(3, "plus")
                && !piece.has(4, |next| next.is_figures() && piece.is(3, "x"))
                && piece.iter().take(5).any(is_weapon)
            {
                self.doubts.push(AttackDoubt::Count(count));
                part.count = Some(count);
                return piece.past(3);
            }
            return piece;
        }
        let is_named =
            after.has(0, |next| next.is_word() && !next.is("hp point points damage dmg plus each"));
        let before_rider = after.iter().take_while(|token| !token.is("+ plus")).count();
        let is_plural = after.has(0, is_plural_weapon) || after.is(0, "attack attacks");
        let counts = match field {
            _ if after.is(0, "x @") || piece[0].is_word() => true,
            // `4 (1d6+1) damage` gives the average first.
            _ if after
                .bracket()
                .is_some_and(|(_, rest)| rest.is(0, "damage slashing piercing bludgeoning")) =>
            {
                false
            }
            _ if after.has(0, is_unit) => false,
            Field::Attacks => is_named || !after.has(0, Token::is_word),
            Field::Damage => is_named && (is_plural || split::has_dice(&after[..before_rider])),
        };
        if !counts {
            return piece;
        }
        (part.count, part.may_be_total) = (Some(count), !after.is(0, "x"));
        after.skip("x")
    }

    /// What brackets say of the attack before them: its damage, its effect, or each attack's name.
    fn bracketed(&mut self, inner: &[Token], outer: &Part, is_unnamed: bool, field: Field) -> Vec<Part> {
        self.nesting += 1;
        let mut parts = self.routine(inner, if is_unnamed { field } else { Field::Damage });
        self.nesting -= 1;
        if is_unnamed {
            return parts;
        }
        if parts.iter().all(|part| part.damage.is_none()) {
            let mut part = Part::default();
            if inner.iter().any(is_effect) {
                part.add_rider(inner);
            }
            return vec![part];
        }
        parts.retain(|part| part.damage.is_some());
        let is_list = inner.has_any("/ & and") || outer.times() == parts.len() as i64;
        if !is_list && parts.len() > 1 {
            let others = parts.split_off(1).into_iter().filter_map(|part| part.damage);
            self.doubts.push(AttackDoubt::Alternative(list(others)));
        }
        parts
    }
}
