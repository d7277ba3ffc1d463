//! Finds where one attack ends and the next begins.

use super::damage;
use super::words::{count, is_effect, is_filler, is_unit, is_weapon};
use crate::reading::prelude::*;

/// How far past a joiner to look for the dice of another attack.
const REACH: usize = 8;

/// What came before an attack.
#[derive(Clone, Copy, PartialEq)]
pub enum Joint {
    Slash,
    Semicolon,
    Comma,
    And,
}

/// The first choice of attacks, and the tokens after its `or`.
pub fn first_choice<'t, 'a>(tokens: &'t [Token<'a>]) -> (&'t [Token<'a>], &'t [Token<'a>]) {
    let mut saving = false;
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.depth <= tokens[0].depth) {
        if token.is("or") && !saving && !tokens.is(at + 1, "die be less more fewer") {
            return (&tokens[..at], tokens.past(at + 1));
        }
        saving = token.is("save saves saving sv check test") || (saving && !token.is("or ; /"));
    }
    (tokens, &[])
}

pub fn pieces<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<(Joint, &'t [Token<'a>])> {
    let mut pieces = Vec::new();
    let (mut start, mut joint, mut has_dice, mut has_rider) = (0, Joint::Semicolon, false, false);
    for (at, token) in tokens.iter().enumerate() {
        has_dice |= token.is_dice() || damage::starts_with_range(&tokens[at..]);
        if token.depth > tokens[0].depth {
            continue;
        }
        let (before, after) = (&tokens[at.saturating_sub(1)], tokens.past(at + 1));
        let is_fraction = has_rider && before.number().is_some() && after.number(0).is_some();
        let follows_bonus = !has_dice && at > start + 2 && tokens.is(at - 2, "+");
        let cut = match () {
            () if token.is("/") && (after.has(0, is_unit) || before.is("w level levels") || is_fraction) => {
                None
            }
            // `claws +4/+4` and `bite +5/1d4`
            () if token.is("/")
                && follows_bonus
                && (after.is(0, "+") || !tokens[at - 2].glued && dice_at(after, 0)) =>
            {
                None
            }
            () if token.is("/") => Some((Joint::Slash, 1)),
            () if token.is(";") => Some((Joint::Semicolon, 1)),
            () if token.is(",") && !has_dice && joins_name_to_dice(tokens, start, at) => None,
            () if token.is(",") && !tokens.groups_thousands(at) => Some((Joint::Comma, 1)),
            () if token.is("& and") => Some((Joint::And, 1)),
            () if at == start => None,
            // The bullet of a list whose line breaks were lost.
            () if token.is("- *") && !token.glued && has_dice && !has_rider && is_bullet(before, after) => {
                Some((Joint::Semicolon, 1))
            }
            () if token.is("+ plus") && starts_another(before, after) => Some((Joint::And, 1)),
            () if has_dice
                && !has_rider
                && !(at == start + 3 && damage::starts_with_range(&tokens[start..]))
                && follows_directly(before, &tokens[at..]) =>
            {
                Some((Joint::And, 0))
            }
            () => None,
        };
        has_rider |= token.is("+ plus") && after.has(0, Token::is_word);
        if let Some((next, skipped)) = cut {
            pieces.push((joint, &tokens[start..at]));
            (start, joint, has_dice, has_rider) = (at + skipped, next, token.is_dice(), false);
        }
    }
    pieces.push((joint, tokens.past(start)));
    pieces.retain(|(_, piece)| !piece.is_empty());
    pieces
}

/// A list of names and a list of damage, if the tokens are one of those and then the other in brackets.
pub fn two_lists<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<(&'t [Token<'a>], &'t [Token<'a>])> {
    let (outer, rest) = tokens.split_at(tokens.iter().position(Token::opens)?);
    let (inner, _) =
        rest.bracket().filter(|(inner, after)| after.is_empty() && !inner.iter().any(Token::opens))?;
    let (names, damages) = if has_dice(outer) { (inner, outer) } else { (outer, inner) };
    let lists = |tokens, test: fn(&[Token]) -> bool| {
        let pieces = pieces(tokens);
        pieces.len() > 1 && pieces.iter().all(|(_, piece)| test(piece))
    };
    let is_name =
        |piece: &[Token]| piece.iter().any(is_weapon) && !piece.iter().any(is_effect) && !has_dice(piece);
    let has_more = tokens.has_any("or") || outer.has_any("plus ;");
    (!has_more && lists(names, is_name) && lists(damages, |piece| dice_at(piece, 0)))
        .then_some((names, damages))
}

/// Whether the comma at a place only comes between an attack's name and its dice, as in `bite, 1d6; claw, 1d4`.
fn joins_name_to_dice(tokens: &[Token], start: usize, at: usize) -> bool {
    let is_first =
        start == 0 || tokens.is(start - 1, ";") || has_dice(&tokens[start.saturating_sub(4)..start]);
    let after = tokens.past(at + 1);
    let is_one = damage::leading(after).is_some_and(|(_, rest)| !(rest.is(0, "/ ,") && dice_at(rest, 1)));
    is_first && at > start && is_weapon(&tokens[at - 1]) && dice_at(after, 0) && is_one
}

/// After a plus: `1 bite` or `tail (1d4)`, but not `gaze`, `1 point` or the `+1` of a sword.
fn starts_another(before: &Token, after: &[Token]) -> bool {
    let counted = after.has(0, |first| count(first).is_some() && !first.glued) && !before.is_figures();
    let near = after.iter().take(REACH).take_while(|token| !token.is("; , / +")).count();
    (counted && (after.is(1, "x") || (after.has(1, is_weapon) && !after.is(1, "hug"))))
        || (after.has(0, is_weapon) && has_dice(&after[..near]))
}

fn is_bullet(before: &Token, after: &[Token]) -> bool {
    let near = after.head(REACH);
    (before.closes() || before.is_dice()) && near.iter().take(3).any(is_weapon) && has_dice(near)
}

/// `claw 1d4 bite 1d6`, `d6 d6` and `claw (1d4) 1 x bite (1d6)` have nothing between their attacks.
fn follows_directly(before: &Token, next: &[Token]) -> bool {
    let named = next.has(0, is_weapon)
        && has_dice(next.past(1 + usize::from(next.is(1, "("))).get(..1).unwrap_or(&[]));
    let counted = before.closes() && next.number(0).is_some() && (next.is(1, "x") || next.has(1, is_weapon));
    let bare =
        before.is_dice() && next.has(0, |token| token.is_dice() && !token.glued && token.text == before.text);
    ((before.is_figures() || before.closes()) && named) || counted || bare
}

fn dice_at(tokens: &[Token], at: usize) -> bool {
    let rest = tokens.past(at);
    (rest.has(0, Token::is_dice) || damage::starts_with_range(rest)) && damage::leading(rest).is_some()
}

pub fn has_dice(tokens: &[Token]) -> bool {
    (0..tokens.len()).any(|at| dice_at(tokens, at))
}

/// Whether an attack is not made every round: `hug if both hit (2d6)`, `hug (2d6 if both hit)` or `breath 3/day (3d6)`.
pub fn is_occasional(piece: &[Token]) -> bool {
    let own = piece.iter().take_while(|token| !token.is("+ plus")).count();
    let Some(at) = (0..own).find(|at| dice_at(piece, *at)) else { return false };
    (0..at).any(|at| piece.is(at, "if when") || (piece.is(at, "/ per") && piece.is(at + 1, "day")))
        || damage::leading(&piece[at..]).is_some_and(|(_, after)| after.is(0, "if when"))
}

/// Whether words with no label before them are an attack: `d6/d6`, `2 claws (1d4)`, `rusty ladle 1d6`.
pub fn is_attack(tokens: &[Token]) -> bool {
    let Some(at) = (0..tokens.len().min(2 * REACH)).find(|at| dice_at(tokens, *at)) else { return false };
    let (before, after) = (&tokens[..at], damage::leading(&tokens[at..]).map_or(&[][..], |(_, after)| after));
    let is_aside = |(at, token): (usize, &Token)| {
        // `every turn` and `every other round` say when, but `every foe` says whom.
        let says_when =
            token.is("every") && (at + 1..at + 3).any(|at| tokens.has(at, is_unit) || tokens.is(at, "time"));
        says_when || token.is("on in if when surprise surprises regenerate regenerates heals carries appearing encounter day")
    };
    let words = before.iter().filter(|token| token.is_word() && !is_filler(token)).count();
    let counts_things = after.has(0, |next| {
        next.is_word()
            && !is_weapon(next)
            && !is_effect(next)
            && !is_filler(next)
            && !next.is("or and x each plus")
    });
    let recurs = after.is(0, "/") && after.has(1, is_unit);
    let is_named = before.iter().any(is_weapon) || after.head(3).has_any("damage dmg");
    !before.iter().enumerate().any(is_aside)
        && !recurs
        && words <= 6
        && (is_named || (words <= 2 + usize::from(after.is_empty()) && !counts_things))
}

/// Whether a phrase is dice and an unfamiliar weapon: `1d6 rusty trowel`, but not `2d4 rats` or `1d6 gp`.
pub fn is_damage_and_noun(tokens: &[Token]) -> bool {
    let is_singular = |words: &[Token]| {
        words.len() <= 3 && words.iter().all(|it| !it.text.ends_with('s') && !it.is("hp in on per"))
    };
    dice_at(tokens, 0) && damage::leading(tokens).is_some_and(|(_, after)| is_singular(after))
}

/// Whether words with no label and no dice are an attack all the same: `1 touch (level drain)`.
pub fn is_attack_by_effect(tokens: &[Token]) -> bool {
    let named = tokens.past(usize::from(tokens.has(0, |first| count(first).is_some())));
    named.has(0, is_weapon) && named.is(1, "( +") && named.iter().take(REACH).skip(2).any(is_effect)
}

/// Whether words after a comma, in a field of attacks, belong to that field.
pub fn continues_attacks(tokens: &[Token]) -> bool {
    let counted = usize::from(tokens.has(0, |first| count(first).is_some()));
    let named = tokens.past(counted + usize::from(tokens.is(counted, "x")));
    let words = named.iter().take_while(|token| token.is_word() && !token.is("or")).count();
    let is_named = named.iter().take(2).any(is_weapon) && !named.is(0, "magic immune spells");
    let is_counted = counted > 0 && words > 0 && !named.has(0, is_unit);
    let is_more = tokens.is(0, "or and plus all") || tokens.has(0, is_effect) || dice_at(tokens, 0);
    let is_bonus = tokens.is(0, "+") && tokens.is(2, "to to-hit");
    is_more || is_bonus || is_attack(tokens) || (words <= 2 && (is_named || is_counted))
}
