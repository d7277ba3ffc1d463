//! What the words of a table's entry ask for, once its dice have been rolled.

use crate::dice::NoScope;
use crate::limits;
use crate::reading::amounts::leading_number;
use crate::rules::book::rules::Rules;
use crate::rules::effects::Effect;
use crate::rules::span::{Lasting, Span};
use crate::text::{Name, number};

/// An entry that hangs on one of these is the GM's to settle.
const PROVISOS: &str =
    "save saves saving if unless not no or check chance negates cannot can't can’t never immune longer";
/// Words that may stand between a number and `damage`.
const KINDS_OF_DAMAGE: usize = 2;
const LONGEST_CONDITION: usize = 3;
/// Damage beside one of these does not come off hit points now.
const NOT_A_WOUND: &str = "heal heals healed recover recovers regain regains restore restores cure cures next \
    ignore ignores reduce reduces resist resists absorb absorbs per each every str strength dex dexterity con \
    constitution int intelligence wis wisdom cha charisma ability sanity";
/// What stands before a condition that someone is in, unlike `a blind beggar` or `weapon held`.
const LINKS: &str = "is are be being become becomes fall falls falling fell go goes knocked left struck rendered \
    get gets now also permanently temporarily you you're yourself them target victim foe enemy opponent";
const OWN: &str = "you you're yourself self target victim caster character creature party everyone";
const FOES: &str = "foe foes enemy enemies opponent opponents defender";
const OTHERS: &str =
    "ally allies friend friends companion companions comrade someone nearest nearby bystander";

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    /// Whoever the table is rolled on.
    Own,
    Attacker,
    Foe,
    Other,
}

#[derive(Default)]
pub struct Deeds {
    pub damage: Option<i64>,
    /// Each with the unit of its duration.
    pub effects: Vec<(Effect, Span)>,
    /// It has damage or a condition besides, which the GM must settle.
    pub leaves_some: bool,
}

pub fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| c.is_whitespace() || ",;.!?()[]*".contains(c)).filter(|it| !it.is_empty()).collect()
}

fn has_any(phrase: &[&str], known: &str) -> bool {
    phrase.iter().any(|word| known.split(' ').any(|it| it == *word))
}

/// The length and the unit of `for two rounds`, if the words start with one.
fn span_at(words: &[&str]) -> Option<(Span, Span)> {
    let [count, unit, ..] = words.strip_prefix(&["for"]).unwrap_or(words) else { return None };
    let is_a_count =
        leading_number(count).is_some_and(|(_, rest)| rest.is_empty()) || has_any(&[count], "a an");
    let lasting = Lasting::read(&format!("{count} {unit}"), &NoScope)
        .ok()
        .filter(|_| is_a_count && unit.len() > 1)??;
    Some((lasting.unit * lasting.count.range().0, lasting.unit))
}

/// `None` for a phrase that goes on about the same as the last.
fn subject_of(phrase: &[&str]) -> Option<Subject> {
    let deals = has_any(phrase, "deal do inflict")
        || has_any(phrase, "deals does inflicts") && has_any(&phrase[..1], "your deals does inflicts");
    let is_of_a_thing = has_any(&phrase[..1], "a an the your his her their its")
        && has_any(phrase, "is are takes take suffers falls lies lie sits stands");
    let signs = [
        (has_any(&phrase[1..], "you yourself self"), Subject::Own),
        (has_any(phrase, OTHERS), Subject::Other),
        (deals || has_any(phrase, FOES) && phrase[0] != "you", Subject::Foe),
        (has_any(phrase, OWN), Subject::Own),
        (has_any(phrase, "attacker"), Subject::Attacker),
        (is_of_a_thing, Subject::Other),
    ];
    signs.into_iter().find_map(|(holds, subject)| holds.then_some(subject))
}

fn damage_in(phrase: &[&str]) -> Option<i64> {
    let at = phrase.iter().position(|word| has_any(&[word], "damage dmg"))?;
    let before = phrase[..at].iter().rev().take(KINDS_OF_DAMAGE + 1).take_while(|word| **word != "to");
    let after = phrase.get(1).filter(|_| at == 0);
    let unsigned = before.chain(after).filter(|word| !word.starts_with(['+', '-', '−']));
    unsigned.filter_map(|word| number(word)).find(|it| limits::AMOUNT.check(*it).is_ok())
}

/// A condition that someone is put in, and the words after it.
fn condition_in<'a>(phrase: &'a [&'a str], rules: &Rules) -> Option<(Name, &'a [&'a str])> {
    let starts = (0..phrase.len()).filter(|at| *at == 0 || has_any(&phrase[at - 1..*at], LINKS));
    let mut spans = starts
        .flat_map(|at| (at + 1..=phrase.len().min(at + LONGEST_CONDITION)).rev().map(move |end| (at, end)));
    spans.find_map(|(at, end)| {
        let (name, rule) = rules.book.conditions.get(&phrase[at..end].concat())?;
        // An alias may be a plain noun, as `poison` is, so it needs a duration.
        let is_a_state = name.key() == phrase[at] || phrase[at].ends_with("ed");
        (!rule.does.light && (is_a_state || span_at(&phrase[end..]).is_some()))
            .then(|| (name.clone(), &phrase[end..]))
    })
}

/// `effect: limping for 3 days`.
fn made_up(text: &str) -> Option<(Name, Option<(Span, Span)>)> {
    let own = words(text.split(['.', ';', ']', ')']).next()?);
    let end = (1..own.len()).find(|at| span_at(&own[*at..]).is_some()).unwrap_or(own.len());
    Some((Name::new(&own[..end].join(" ")).ok()?, span_at(&own[end..])))
}

impl Deeds {
    /// `4 damage`, a condition such as `stunned for 2 rounds`, or `effect: limping for 3 days`.
    /// One who `is_struck` is the entry's `foe`, and anyone else its `attacker`.
    pub fn in_entry(text: &str, is_struck: bool, rules: &Rules) -> Self {
        let text = text.to_lowercase().replace("damage:", "damage ");
        let is_certain = !has_any(&words(&text), PROVISOS) && !text.contains('%');
        let (text, own) = text.split_once("effect:").unwrap_or((&text, ""));
        let text = text.replace(" and ", ",").replace(" but ", ",");
        let phrases: Vec<_> = text
            .split([',', ';', '.', '!', ':', '(', ')', '—'])
            .map(words)
            .filter(|it| !it.is_empty())
            .collect();
        let (mut deeds, mut subject) = (Self::default(), Subject::Own);
        let mut effects = Vec::from_iter(made_up(own).filter(|_| is_certain));
        for (at, phrase) in phrases.iter().enumerate() {
            subject = subject_of(phrase).unwrap_or(subject);
            let its_own = if is_struck { Subject::Foe } else { Subject::Attacker };
            let falls = is_certain && [Subject::Own, its_own].contains(&subject);
            if let Some(damage) = damage_in(phrase) {
                let wounds = falls && !has_any(phrase, NOT_A_WOUND) && deeds.damage.is_none();
                deeds.damage = deeds.damage.or(wounds.then_some(damage));
                deeds.leaves_some |= !wounds;
            }
            let Some((name, rest)) = condition_in(phrase, rules) else { continue };
            // `stunned (2 rounds)` and `stunned and prone for 2 rounds` have their duration in the next phrase.
            let next =
                phrases.get(at + 1).map(|next| condition_in(next, rules).map_or(&next[..], |(_, rest)| rest));
            let span = (0..rest.len())
                .find_map(|from| span_at(&rest[from..]))
                .or_else(|| span_at(next.filter(|_| rest.is_empty())?));
            let is_endless = has_any(&rest[..rest.len().min(1)], "by permanently forever")
                && !has_any(rest, "for until")
                || rest.is_empty()
                    && !next.is_some_and(|next| has_any(&next[..next.len().min(1)], "for until"));
            match falls && (span.is_some() || is_endless) {
                true => effects.push((name, span)),
                false => deeds.leaves_some = true,
            }
        }
        let effect = |(name, span): (Name, Option<(Span, Span)>)| {
            (Effect::named(&name, rules).lasting(span.map(|it| it.0)), span.map_or(Span::NONE, |it| it.1))
        };
        Self { effects: effects.into_iter().map(effect).collect(), ..deeds }
    }

    pub fn are_any(&self) -> bool {
        self.damage.is_some() || !self.effects.is_empty()
    }
}
