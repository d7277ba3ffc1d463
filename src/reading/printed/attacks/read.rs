//! Attacks that are typed by themselves, or come from the fields of a stat line.

use super::attack::{AttackDoubt, Attacks, BadAttacks, PrintedAttack};
use super::part::{self, Part, total};
use super::routine::{Field, Reader};
use super::words::{is_missile, is_weapon};
use super::{shorthand, split};
use crate::reading::prelude::*;

const LENGTH: Limit = Limit::new("The length of a foe's attacks", 0, 4_000);

/// Attacks typed by themselves, such as `1d3/1d3/1d6` or `2x claw 1d3 + paralysis; bite 1d3`.
pub fn attacks(typed: &str) -> Result<Attacks, BadAttacks> {
    LENGTH.check(typed.chars().count())?;
    let text = plain(typed).replace('\n', "; ");
    let words = tokens(&text);
    if is_none(&words) {
        return Ok(Attacks::default());
    }
    let mut reader = Reader::default();
    let parts = reader.routine(&words, Field::Damage);
    for dice in words.iter().filter(|token| token.is_dice() && token.depth == 0) {
        Formula::parse(dice.text, &NoScope)?;
    }
    if !parts.iter().any(|part| part.damage.is_some() || part.rider.is_some()) && !words.iter().any(is_weapon)
    {
        return Err(BadAttacks::Unreadable(typed.to_owned()));
    }
    Ok(reader.finish(&parts)?)
}

/// Attacks from a stat line's two fields, either of which may be empty.
pub fn from_fields<'a>(attacks: &[Token<'a>], damage: &[Token]) -> Result<Attacks, OutOfRange> {
    if (is_none(attacks) || (attacks.len() == 1 && attacks.is(0, "0"))) && !split::has_dice(damage)
        || (attacks.is_empty() && is_none(damage))
    {
        return Ok(Attacks::default());
    }
    let mut reader = Reader::default();
    let attacks = shorthand::with_count(&shorthand::without_extras(attacks), &mut reader.doubts);
    let names = reader.routine(&attacks, Field::Attacks);
    let mut damage = shorthand::without_extras(damage);
    if names.iter().any(|name| name.rider.is_some()) {
        shorthand::added_dice_as_effect(&mut damage);
    }
    let damages = reader.routine(&damage, Field::Damage);
    // In `2 claws + bite` the plus starts another attack, if there is damage for one.
    let comma = |token: &Token<'a>| {
        if token.is("+") { Token { kind: Kind::Mark(','), text: ",", ..*token } } else { *token }
    };
    let apart = Reader::default().routine(&attacks.iter().map(comma).collect::<Vec<_>>(), Field::Attacks);
    let is_apart = total(&names) < total(&apart) && total(&apart) == total(&damages);
    let names = if is_apart { apart } else { names };
    let parts = part::pair(&names, &damages, &mut reader.doubts);
    let mut read = reader.finish(&if parts.is_empty() { vec![Part::default()] } else { parts })?;
    // Nobody swings a sword and draws a bow in one round, so `sword 1d8, bow 1d6` is a choice.
    let shoots = |attack: &PrintedAttack| attack.name.iter().any(|name| tokens(name).iter().any(is_missile));
    let is_mixed = matches!(&read.each[..], [first, second, ..] if shoots(first) != shoots(second));
    // So is `1 (axe/club)`.
    let lists_choices = attacks.is(1, "(") && read.doubts.contains(&AttackDoubt::Count(1));
    if (is_mixed && attacks.number(0) < Some(2)) || lists_choices {
        read.fit(1);
    }
    Ok(read)
}

fn is_none(tokens: &[Token]) -> bool {
    tokens.has(0, |first| first.is("- none nil no n"))
        && tokens.iter().all(|token| token.is("- none nil no attack attacks n / a ."))
}
