//! Reads the fields of hit dice and hit points.

use super::line::StatDoubt;
use super::save::{self, Save};
use super::values::{Reader, Rest};
use crate::reading::amounts::{amount_in, range_as_dice};
use crate::reading::prelude::*;
use crate::reading::printed::hit_dice::{self, Printed, PrintedHitDice, Size};
use crate::reading::printed::hit_points;

impl<'a> Reader<'a> {
    pub(super) fn hit_dice<'t>(&mut self, value: &'t [Token<'a>]) -> Result<Rest<'t, 'a>, OutOfRange> {
        let Some((printed, rest)) = hit_dice::leading(value) else {
            // `HD F4`
            let Some((class @ Save::As { level, .. }, rest)) = save::class_and_level(value) else {
                return Ok(None);
            };
            (self.class, self.level) = (Some(class), Some(level));
            return Ok(Some(rest));
        };
        let whole = |dice, plus| Size::Whole { dice, plus };
        let (size, doubt) = match printed {
            Printed::Plain(size) => (size, None),
            Printed::Range(1, 2) if value.is(1, "-") => (whole(1, -2), Some(StatDoubt::HitDiceAsPenalty(2))),
            Printed::Range(1, most) if value.is(1, "-") => {
                let Some(points) = range_as_dice(1, most) else { return Ok(None) };
                (Size::Points(points), Some(StatDoubt::HitDiceAsPoints(most)))
            }
            Printed::Range(least, most) => (whole(least, 0), Some(StatDoubt::HitDiceRange(least, most))),
            Printed::OtherDie { dice, sides, plus } => {
                (whole(dice, plus), Some(StatDoubt::OtherHitDie(dice, sides)))
            }
        };
        let asterisks = rest.iter().take_while(|token| token.is("*") && token.glued).count();
        let rest = rest.past(asterisks);
        // `4*+1`
        let (size, mut rest) = match (size, rest.number(1).filter(|_| rest.is(0, "+") && rest[0].glued)) {
            (Size::Whole { dice, plus: 0 }, Some(plus)) => (whole(dice, plus), rest.past(2)),
            (size, _) => (size, rest),
        };
        // In `4/20` the second number is too large for another size.
        if let (Size::Whole { dice, plus }, Some(points)) = (&size, rest.number(1))
            && rest.is(0, "/")
            && !rest.is(2, "/")
            && (2 * dice + 1..=8 * dice + plus).contains(&points)
            && self.line.hit_points.is_empty()
        {
            self.line.hit_points = vec![limits::MAX_HIT_POINTS.check(points)?];
            self.line.doubts.push(StatDoubt::UnlabelledHitPoints(points.to_string()));
            rest = rest.past(2);
        }
        let other =
            rest.number(1).filter(|_| rest.is(0, "/ or to -") && (rest[0].glued || rest[0].is_word()));
        let other = other.or(rest.number(3).filter(|_| {
            rest.is(0, ",") && rest.number(1).is_some() && rest.is(2, "or ,") && !rest.is(4, "hp")
        }));
        let choice = if let Size::Whole { dice, .. } = size {
            other.map(|most| StatDoubt::HitDiceRange(dice, most))
        } else {
            None
        };
        self.line.doubts.extend(doubt.or(choice));
        self.line.hit_dice = Some(PrintedHitDice { size: size.checked()?, asterisks });
        Ok(Some(rest.skip("each")))
    }

    pub(super) fn hit_points<'t>(&mut self, value: &'t [Token<'a>]) -> Result<Rest<'t, 'a>, OutOfRange> {
        if let Some((wounded, rest)) = hit_points::leading_wounded(value)
            && (self.band().map_or(!self.is_plural(), |band| band != 2) || !value.is(1, "/"))
        {
            (self.line.hit_points, self.line.hit_points_left) = (vec![wounded.most], Some(wounded.left));
            self.line.doubts.push(StatDoubt::Wounded(wounded));
            return Ok(Some(rest));
        }
        let (list, rest) = hit_points::leading(value, self.band())?;
        if !list.is_empty() {
            self.line.hit_points = list;
            // `hp 9 (2d8)` holds no attack.
            return Ok(Some(
                rest.bracket()
                    .filter(|(inner, _)| inner.has(0, Token::is_dice))
                    .map_or(rest, |(_, after)| after),
            ));
        }
        let Some((points, rest)) = amount_in(value) else { return Ok(None) };
        self.rolled_points = Some(Size::Points(points).checked()?);
        if let Some((inner, after)) = rest.bracket() {
            self.line.hit_points = hit_points::leading(inner, self.band())?.0;
            return Ok(Some(after));
        }
        Ok(Some(rest.skip("each")))
    }
}
