//! Reads the value of each field.

use super::armour::{self, ArmourBasis};
use super::fields::Found;
use super::heading::heading;
use super::labels::{self, Field};
use super::line::{StatDoubt, StatLine};
use super::phrases;
use super::prose::is_plural;
use super::save::{self, Save};
use crate::reading::amounts::{amount_in, number_in};
use crate::reading::prelude::*;
use crate::reading::printed::attacks::{self, AttackDoubt, has_dice};
use crate::reading::printed::hit_dice::Size;

#[derive(Default)]
pub struct Reader<'a> {
    pub line: StatLine,
    /// How the line's game takes a lone armour class, if the line shows its game.
    game: Option<ArmourBasis>,
    attacks: Vec<Token<'a>>,
    damage: Vec<Token<'a>>,
    weapon: Vec<Token<'a>>,
    actions: Option<usize>,
    pub level: Option<i64>,
    pub rolled_points: Option<Size>,
    pub class: Option<Save>,
    pub notes: Vec<String>,
}

pub type Rest<'t, 'a> = Option<&'t [Token<'a>]>;

impl<'a> Reader<'a> {
    pub fn new(line: StatLine, game: Option<ArmourBasis>) -> Self {
        Self { line, game, ..Self::default() }
    }

    /// How many there are, unless that is rolled.
    pub fn band(&self) -> Option<i64> {
        self.line.count.as_ref().filter(|count| !count.has_dice()).map(|count| count.range().0)
    }

    pub fn is_plural(&self) -> bool {
        self.line.name.iter().any(|name| tokens(name).iter().any(is_plural))
    }

    /// Reads a field's value, and returns the tokens that it did not use.
    pub fn field(&mut self, found: &Found<'a>) -> Result<Vec<Token<'a>>, OutOfRange> {
        let (value, depth) = (&found.value[..], found.depth);
        let (phrase, later) = phrases::one(value, depth);
        let (what, rest) = match found.field {
            Field::Armour => ("armour class", self.armour(value, found.key)?),
            Field::HitDice => ("hit dice", self.hit_dice(value)?),
            Field::HitPoints => ("hit points", self.hit_points(value)?),
            Field::Morale => ("morale", self.morale(value, phrase)),
            Field::Save => (
                "a save",
                save::leading(value).map(|(save, rest)| {
                    self.line.save = Some(save);
                    rest
                }),
            ),
            Field::Unlabelled => {
                return Ok(save::leading(value)
                    .map_or(value, |(save, rest)| {
                        self.class = Some(save);
                        rest
                    })
                    .to_vec());
            }
            Field::Attacks | Field::Damage | Field::Weapon => {
                let (taken, rest) = phrases::attacks(value, depth, found.field == Field::Attacks);
                match found.field {
                    Field::Attacks => self.attacks = taken,
                    Field::Damage => self.damage = taken,
                    _ => self.weapon = taken,
                }
                return Ok(rest.to_vec());
            }
            Field::Special => return Ok(value.to_vec()),
            Field::Move => {
                let speed = |token: &&Token| {
                    token.number().is_some() || token.depth > depth || token.is("' \" ( ) / ft")
                };
                let rest = value.past(phrase.iter().take_while(speed).count());
                let is_attack = attacks::is_attack(phrases::one(rest, depth).0);
                return Ok(if is_attack { rest } else { later }.to_vec());
            }
            Field::MoreAttacks if attacks::is_attack(phrase) => {
                self.line.doubts.push(AttackDoubt::Alternative(phrase.written()).into());
                return Ok(later.to_vec());
            }
            _ => {
                self.simple(found, phrase);
                // `THAC0 18 bite 1d6`
                let weapon = phrase.iter().take(8).position(Token::is_word).filter(|at| *at > 0);
                if let Some(at) =
                    weapon.filter(|at| attacks::is_weapon(&phrase[*at]) && phrase[*at].depth == depth)
                {
                    return Ok(value[at..].to_vec());
                }
                return Ok(if found.field == Field::Name { Vec::new() } else { later.to_vec() });
            }
        };
        let is_blank = phrase.iter().all(|token| token.is("- n / a na nil none"));
        if rest.is_none() && !is_blank {
            self.line.doubts.push(StatDoubt::Unread { what, printed: phrase.written() });
        }
        let rest = rest.unwrap_or(later);
        // What a bracket adds to a figure, such as `(10 in its lair)`, means nothing without that figure.
        let is_aside = |inner: &[Token]| {
            !attacks::is_attack(inner) && (found.field == Field::Save || inner.has(0, Token::is_figures))
        };
        Ok(rest.bracket().filter(|(inner, _)| is_aside(inner)).map_or(rest, |(_, after)| after).to_vec())
    }

    /// Fields whose value is their first phrase.
    fn simple(&mut self, found: &Found<'a>, phrase: &[Token<'a>]) {
        let number = |tokens: &[Token]| {
            number_in(tokens).map(|(number, _)| number).filter(|xp| limits::EXPERIENCE.check(*xp).is_ok())
        };
        match found.field {
            Field::Name => {
                let value = &found.value;
                let ends = |at: &usize| {
                    let is_key = value.is(at + 1, ":") && value[*at].is_lower();
                    value[*at].is_break()
                        || value.is(*at, "|")
                        || (value[*at].glued && value.is(*at, "\""))
                        || is_key
                };
                let heading = heading(&value[..(0..value.len()).find(ends).unwrap_or(value.len())]);
                self.line.name = heading.name.or(self.line.name.take());
                self.line.count = heading.count.or(self.line.count.take());
            }
            Field::Level => {
                self.level = phrase.number(0);
                let class = [phrase.past(1).get(..1).unwrap_or_default(), phrase.head(1)].concat();
                self.class = self
                    .class
                    .or(save::class_and_level(&class).filter(|_| class.len() > 1).map(|(save, _)| save));
            }
            Field::Actions => {
                let dice = phrase.iter().filter(|token| token.is_dice() && token.depth == found.depth);
                let counts =
                    dice.map(|dice| dice.text[..digits(dice.text)].parse::<u8>().map_or(1, usize::from));
                self.actions =
                    Some(counts.sum()).filter(|actions| limits::FOE_ATTACKS.check(*actions).is_ok());
            }
            Field::Other if labels::is_appearing(found.key) => {
                let count = amount_in(phrase).map(|(count, _)| count);
                self.line.appearing = count.filter(|count| count.range().1 > 0);
            }
            Field::Xp => self.line.xp = number(phrase),
            Field::ChallengeAndXp => {
                self.line.xp = phrase.split(|token| token.is("/")).nth(1).and_then(number)
            }
            Field::Treasure => {
                let line = found
                    .value
                    .split(|token| token.is_break() || token.is("; | ."))
                    .next()
                    .unwrap_or_default();
                let is_code = |token: &&Token| {
                    !token.text.contains(|c: char| c.is_lowercase() && c != 'x') && token.depth >= found.depth
                };
                let length = line.iter().take_while(is_code).count();
                let code =
                    line[..length].trimmed(|token| phrases::is_edge(token) || token.opens() || token.is("+"));
                let is_type =
                    code.has(0, Token::is_word) && !code.is(0, "nil none") && code.written() != "N/A";
                self.line.treasure_type = is_type.then(|| clip(&code.written(), limits::NAME.most as usize));
            }
            _ => {}
        }
    }

    fn armour<'t>(&mut self, value: &'t [Token<'a>], label: &str) -> Result<Rest<'t, 'a>, OutOfRange> {
        let label = if self.game == Some(ArmourBasis::Ascending) { "aac" } else { label };
        let high = self.game.unwrap_or(ArmourBasis::Ascending);
        let Some((class, rest)) = armour::leading(value, label, high) else { return Ok(None) };
        limits::ARMOUR_CLASS.check(class.ascending)?;
        let has_choice = rest.is(0, "/ or to - +") && rest.number(1).is_some();
        // In some games, a low `Armour` comes off damage.
        let is_odd = matches!(label, "armor" | "armour") && class.basis == ArmourBasis::Descending;
        let is_spaced_minus = value.is(0, "-") && !value.is_glued(1);
        if class.basis.is_guess() || has_choice || is_odd || is_spaced_minus {
            self.line.doubts.push(StatDoubt::Armour(class.clone()));
        }
        if class.basis == ArmourBasis::BasicFantasy {
            let marks = [("†", "silver or magic weapons only"), ("‡", "magic weapons only")];
            self.notes.extend(
                marks.iter().filter(|(mark, _)| rest.is(0, mark)).map(|(_, note)| (*note).to_owned()),
            );
        }
        self.line.armour_class = Some(class);
        Ok(Some(rest))
    }

    fn morale<'t>(&mut self, value: &'t [Token<'a>], phrase: &[Token]) -> Rest<'t, 'a> {
        let at = phrase.iter().position(|token| token.number().is_some())?;
        let morale = phrase.number(at).filter(|morale| limits::MORALE.check(*morale).is_ok());
        // AD&D names its morale, as in `Steady (11)`, and rolls it on 2d10 or d100.
        self.line.morale = morale.filter(|_| at == 0 && !phrase.is(1, "%"));
        if self.line.morale.is_none() {
            self.line.doubts.push(StatDoubt::MoraleScale(phrase.written()));
            return Some(value.past(phrase.len()));
        }
        Some(value.past(1))
    }

    /// Looks among the leftovers for armour with no label, such as `leather armour`.
    pub fn worn_armour(&mut self, leftovers: &mut [(&Found<'a>, Vec<Token<'a>>)]) -> Result<(), OutOfRange> {
        for (found, rest) in leftovers.iter_mut().filter(|(found, _)| found.field != Field::Special) {
            if self.line.armour_class.is_none()
                && let Some((before, worn)) = phrases::find(rest, found.depth, armour::is_worn)
            {
                *rest = [before, self.armour(worn.trimmed(phrases::is_edge), "")?.unwrap_or(worn)].concat();
            }
        }
        Ok(())
    }

    /// Reads the fields of attacks, and looks among the leftovers if they hold no dice.
    pub fn attacks(&mut self, leftovers: &mut [(&Found<'a>, Vec<Token<'a>>)]) -> Result<(), OutOfRange> {
        let has_weapon = self.attacks.is_empty() || has_dice(&self.weapon);
        if self.damage.is_empty() && !has_dice(&self.attacks) && has_weapon {
            self.damage = std::mem::take(&mut self.weapon);
        }
        if self.damage.is_empty() && !self.attacks.iter().any(|token| token.is_word() || token.is_dice()) {
            let mut take = |test: fn(&[Token]) -> bool| {
                let mut unlabelled = leftovers.iter_mut().filter(|(found, _)| found.field != Field::Special);
                unlabelled.find_map(|(found, rest)| {
                    let (before, from) = phrases::find(rest, found.depth, test)?;
                    let (taken, after) = phrases::attacks(from, found.depth, false);
                    *rest = [before, after].concat();
                    Some(taken)
                })
            };
            self.damage = take(attacks::is_attack).unwrap_or_default();
            if self.damage.is_empty() && self.attacks.is_empty() {
                self.attacks = take(attacks::is_attack_by_effect).unwrap_or_default();
            }
            if self.damage.is_empty() && self.attacks.is_empty() {
                self.damage = take(attacks::is_damage_and_noun).unwrap_or_default();
            }
        }
        if !(self.attacks.is_empty() && self.damage.is_empty()) {
            let mut read = attacks::from_fields(&self.attacks, &self.damage)?;
            self.actions.into_iter().for_each(|actions| read.fit(actions));
            self.line.doubts.extend(read.doubts.drain(..).map(StatDoubt::from));
            self.line.attacks = Some(read);
        } else if leftovers.iter().any(|(_, rest)| has_dice(rest)) {
            self.line.doubts.push(StatDoubt::DiceInNotes);
        }
        Ok(())
    }
}
