//! Reading steps from their notation.

use super::split::{self, after, before, bracketed, names, once, unreadable};
use super::step::{Amount, Arms, GearHarm, Infliction, Lasts, Step, Test};
use crate::limits::{self, Limit};
use crate::refusal::Refusable;
use crate::rules::amount::parse_amount;
use crate::rules::book::conditions::Traits;
use crate::rules::book::hit_dice::HitDice;
use crate::rules::book::kinds::SaveKind;
use crate::rules::book::skills::Chance;
use crate::rules::book::spells::AtLevel;
use crate::rules::span::Lasting;
use crate::text::{Name, keyword, number};

const SLOTS: Limit = Limit::new("The number of spells of one level", 0, 9);

/// Fills in what an amount or a duration may use: its user's `hp`, and `#1` to `#9` for the dice of an entry.
pub fn filled(text: &str, hp: i64, given: &[i64]) -> String {
    let text = text.to_lowercase().replace("hp", &hp.max(0).to_string());
    (1..=9).fold(text, |text, nth| {
        text.replace(&format!("#{nth}"), &given.get(nth - 1).unwrap_or(&1).to_string())
    })
}

pub fn amount(text: &str) -> Refusable<Amount> {
    let read = parse_amount(&filled(text, 1, &[]), &AtLevel(1)).ok().filter(|it| it.label().is_none());
    read.map(|_| text.to_owned()).ok_or_else(|| unreadable(text, "a number or dice"))
}

pub fn steps(text: &str) -> Refusable<Vec<Step>> {
    limits::POWERS.check(text.len())?;
    split::require_balanced(text)?;
    Reader { is_poison: false }.sequence(text.trim())
}

#[derive(Clone, Copy)]
struct Reader {
    /// Within a save against poison, a slow death is the `poisoned` condition.
    is_poison: bool,
}

impl Reader {
    /// A save, a test or a chance governs all that follows it, up to an `else` or a closing bracket.
    fn sequence(self, mut text: &str) -> Refusable<Vec<Step>> {
        let mut steps = Vec::new();
        while !text.is_empty() {
            let (part, rest) = once(text, ",").unwrap_or((text, ""));
            if let Some(saved) = save_after_the_fact(part, &steps)? {
                steps = vec![saved];
            } else if let Some(step) = self.governing(text, part)? {
                steps.push(step);
                break;
            } else {
                steps.extend(self.simple(part)?);
            }
            text = rest;
        }
        Ok(steps)
    }

    fn branches(self, text: &str) -> Refusable<(Vec<Step>, Vec<Step>)> {
        let (first, second) = once(text, " else ").unwrap_or((text, ""));
        Ok((self.sequence(first)?, self.sequence(second)?))
    }

    /// `first` is the text up to its first comma.
    fn governing(self, text: &str, first: &str) -> Refusable<Option<Step>> {
        if let Some(rest) = after(text, "save") {
            let (terms, rest) =
                once(rest, " or ").ok_or_else(|| unreadable(first, "a save, like `save poison or dies`"))?;
            let (kind, modifier) = save_terms(terms)?;
            let (failed, passed) = Self { is_poison: kind == SaveKind::Poison }.branches(rest)?;
            return Ok(Some(Step::Save { kind, modifier, failed, passed }));
        }
        if let Some((words, may)) =
            after(text, "gm").filter(|_| once(first, " may ").is_some()).and_then(|it| once(it, " may "))
        {
            steps(may)?;
            return Ok(Some(Step::TellGm { words: quoted(words)?, may: Some(may.to_owned()) }));
        }
        if let Some(rest) = after(text, "touch") {
            return Ok(Some(Step::Touch(self.sequence(rest.trim_start_matches([',', ' ']))?)));
        }
        if let Some(rest) = after(text, "one of") {
            let choices = split::all(rest, " or ")
                .into_iter()
                .map(|it| self.sequence(it))
                .collect::<Refusable<Vec<_>>>()?;
            limits::COUNT.check(choices.len())?;
            return Ok(Some(Step::OneOf(choices)));
        }
        let (word, rest) = text.split_once(' ').unwrap_or((text, ""));
        let tested =
            || once(rest, " then ").ok_or_else(|| unreadable(first, "a test, like `if undead then dies`"));
        let (test, rest) = match (word.to_lowercase().as_str(), Chance::try_from(word.to_owned())) {
            ("if", _) => (test(tested()?.0)?, tested()?.1),
            ("unless", _) => (Test::Not(Box::new(test(tested()?.0)?)), tested()?.1),
            (_, Ok(chance)) => (Test::Chance(chance), rest.trim()),
            _ => return Ok(None),
        };
        let (then, otherwise) = self.branches(rest)?;
        Ok(Some(Step::If { test, then, otherwise }))
    }

    fn simple(self, text: &str) -> Refusable<Vec<Step>> {
        if let Some(("", inner, "")) = bracketed(text) {
            return self.sequence(inner);
        }
        let (word, rest) = text.split_once(' ').map_or((text, ""), |(word, rest)| (word, rest.trim()));
        let (second, others) = rest.split_once(' ').unwrap_or((rest, ""));
        Ok(vec![match (word.to_lowercase().as_str(), rest) {
            ("nothing", "") => return Ok(vec![]),
            ("dies" | "die" | "death", "") => Step::Slay,
            ("dies" | "die", _) if second.eq_ignore_ascii_case("in") => infliction(&format!(
                "{} (then death) for {others}",
                if self.is_poison { "poisoned" } else { "doomed" }
            ))?,
            ("drops", "everything") => Step::Gear(GearHarm::Drops),
            ("rusts", _) => Step::Gear(GearHarm::Rusts(arms(rest)?)),
            ("ruins", _) => {
                let plain = after(rest, "plain");
                Step::Gear(GearHarm::Ruins {
                    arms: arms(plain.unwrap_or(rest))?,
                    spares_magic: plain.is_some(),
                })
            }
            ("raise", "") => Step::Raise,
            ("wanderer", "") => Step::Wanderer,
            ("leaves", "") => Step::Leave,
            ("self", _) => Step::OnItself(self.sequence(rest)?),
            ("damage", _) => damage(rest)?,
            ("heal" | "heals", _) => Step::Heal(amount(rest)?),
            ("cure" | "cures", _) => Step::Cure(names(rest)?),
            ("drain" | "drains", _) => {
                let levels = number(second).filter(|_| ["", "level", "levels", "midway"].contains(&others));
                let levels = levels.ok_or_else(|| unreadable(text, "a drain, like `drain 1`"))?;
                Step::Drain { levels: limits::DRAINED.check(levels)?, midway: others == "midway" }
            }
            ("summon" | "summons", _) => Step::Summon { count: amount(second)?, monster: Name::new(others)? },
            ("learns", _) => {
                let slot = |count| {
                    Ok(SLOTS.check(number(count).ok_or_else(|| unreadable(second, "slots, like `3/2`"))?)?)
                };
                let slots = second.split('/').map(slot).collect::<Refusable<Vec<_>>>()?;
                limits::SPELL_LEVEL.check(slots.len())?;
                Step::Learn { list: Name::new(others)?, slots }
            }
            ("becomes", _) => Step::Become { classes: names(second)?, level: amount(others)? },
            ("say", _) => Step::Say(quoted(rest)?),
            ("gm", _) => Step::TellGm { words: quoted(rest)?, may: None },
            ("immune", "") => Step::Spare,
            _ if amount(word).is_ok() => damage(text)?,
            _ => infliction(text)?,
        }])
    }
}

/// `save breath half` or `save wands negates`, which governs the steps before it.
fn save_after_the_fact(text: &str, earlier: &[Step]) -> Refusable<Option<Step>> {
    let Some(terms) = after(text, "save").filter(|_| !earlier.is_empty()) else { return Ok(None) };
    let (terms, passed) = match (before(terms, "half"), before(terms, "negates")) {
        (Some(terms), _) => (before(terms, "for").unwrap_or(terms), Step::halved(earlier)),
        (_, Some(terms)) => (terms, vec![]),
        _ => return Ok(None),
    };
    let (kind, modifier) = save_terms(terms)?;
    Ok(Some(Step::Save { kind, modifier, failed: earlier.to_vec(), passed }))
}

/// `poison`, `vs spells -2`.
fn save_terms(text: &str) -> Refusable<(SaveKind, i64)> {
    let mut words = text.split(' ').filter(|it| !["", "vs", "vs.", "at"].contains(&&*it.to_lowercase()));
    let (kind, modifier) = (words.next().and_then(keyword), words.next().map_or(Some(0), number));
    let (kind, modifier) = kind.zip(modifier).filter(|_| words.next().is_none()).ok_or_else(|| {
        unreadable(
            text,
            "a save: death, poison, wands, paralysis, petrify, breath or spells, with any modifier",
        )
    })?;
    Ok((kind, limits::MODIFIER.check(modifier)?))
}

fn arms(text: &str) -> Refusable<Arms> {
    match &*text.to_lowercase() {
        "armour" | "armor" => Ok(Arms::Armour),
        "weapon" => Ok(Arms::Weapon),
        _ => Err(unreadable(text, "`armour` or `weapon`")),
    }
}

fn quoted(text: &str) -> Refusable<String> {
    let words = text.strip_prefix('"').and_then(|it| it.strip_suffix('"')).filter(|it| !it.trim().is_empty());
    Ok(words.ok_or_else(|| unreadable(text, "words in double quotes"))?.to_owned())
}

/// `3d6 fire`.
fn damage(text: &str) -> Refusable<Step> {
    let words: Vec<_> = before(text, "damage").unwrap_or(text).split_whitespace().collect();
    let is_a_kind = |word: &&&str| word.chars().all(char::is_alphabetic) && !["hp", "level"].contains(word);
    let (dice, kinds) = words.split_at(words.len() - words.iter().rev().take_while(is_a_kind).count());
    if dice.is_empty() || kinds.len() > 2 {
        return Err(unreadable(text, "damage, like `3d6 fire`"));
    }
    let kinds = kinds.iter().map(|it| Name::new(&it.to_lowercase())).collect::<Result<_, _>>()?;
    Ok(Step::Damage { amount: amount(&dice.join(" "))?, kinds, is_halved: false })
}

/// `name (traits) for 2d4 turns while it lives`.
fn infliction(whole: &str) -> Refusable<Step> {
    let bound = before(whole, "while it lives");
    let text = bound.unwrap_or(whole);
    let (text, duration) =
        once(text, " for ").map_or((text, None), |(text, duration)| (text, Some(duration)));
    let (name, written) = match bracketed(text) {
        Some((name, traits, "")) => (name, Some(traits)),
        Some(_) => return Err(unreadable(whole, "an effect, like `numb (-2 to hit) for 1d4 turns`")),
        None => (text, None),
    };
    let mut effect = Infliction { is_bound: bound.is_some(), ..Infliction::of(Name::new(name)?) };
    let mut adds = Vec::new();
    for part in split::all(written.unwrap_or_default(), ",") {
        match (part.to_lowercase().as_str(), after(part, "absorbs")) {
            ("secret", _) => effect.is_secret = true,
            ("secret time", _) => effect.hides_its_time = true,
            (_, Some(dice)) => {
                effect.rolled = Some(amount(dice)?);
                adds.push("absorbs 1");
            }
            _ => match after(part, "at most") {
                Some(limits) => {
                    effect.ward_limits = limits.split('/').take(3).map(amount).collect::<Refusable<_>>()?
                }
                None => adds.push(part),
            },
        }
    }
    match duration {
        Some(duration) if duration.eq_ignore_ascii_case("the fight") => adds.push("for the fight"),
        Some(duration) => {
            Lasting::read(&filled(duration, 1, &[]), &AtLevel(1))?;
            effect.lasts = Lasts::For(duration.to_owned());
        }
        None => {}
    }
    effect.adds = (written.is_some() || !adds.is_empty()).then(|| adds.join(", "));
    let mut does = Traits::default();
    does.add_written(&adds.join(", "))?;
    does.steps().try_for_each(|it| steps(it.as_typed()).map(drop))?;
    Ok(Step::Inflict(Box::new(effect)))
}

fn test(text: &str) -> Refusable<Test> {
    let text = &text.to_lowercase();
    let plain = [
        ("enemy", Test::Enemy),
        ("dead", Test::Dead),
        ("down", Test::Down),
        ("below half", Test::BelowHalf),
        ("struck", Test::Struck),
    ];
    let least = |words| number(after(text, words)?.trim_end_matches('+'));
    let known = (plain.into_iter().find(|(words, _)| words == text).map(|(_, test)| test))
        .or_else(|| least("natural").map(Test::Natural))
        .or_else(|| least("hit by").map(Test::Margin))
        .or_else(|| least("leader of").map(Test::Leads))
        .or_else(|| after(text, "no").and_then(keyword).map(Test::Lacks));
    Ok(match (known, after(text, "by"), after(text, "up to")) {
        (Some(test), ..) => test,
        (_, Some(kinds), _) => Test::By(names(kinds)?),
        (.., Some(size)) => Test::AtMost(HitDice::parse(size)?),
        _ => Test::Is(names(text)?),
    })
}
