//! What the words of a table's entry do to whoever it is rolled on.

use super::Vocabulary;
use super::words::{Words, for_the_gm};
use crate::limits;
use crate::reading::printed::dice_in;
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

fn has_any(phrase: &[&str], known: &str) -> bool {
    phrase.iter().any(|word| known.split(' ').any(|it| it == *word))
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

fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| c.is_whitespace() || ",;.!?()[]*\"“”".contains(c))
        .filter(|it| !it.is_empty())
        .collect()
}

/// `2 rounds`, if the words start with `for two rounds` or the like.
fn span_at(words: &[&str]) -> Option<String> {
    let [count, unit, ..] = words.strip_prefix(&["for"]).unwrap_or(words) else { return None };
    Words(vec![if *count == "a" { "1" } else { count }, unit]).duration_at(0)
}

fn damage_in(phrase: &[&str]) -> Option<String> {
    let at = phrase.iter().position(|word| has_any(&[word], "damage dmg"))?;
    let before = phrase[..at].iter().rev().take(KINDS_OF_DAMAGE + 1).take_while(|word| **word != "to");
    let after = phrase.get(1).filter(|_| at == 0);
    let mut unsigned = before.chain(after).filter(|word| !word.starts_with(['+', '-', '−']));
    let is_rolled = |word: &str| word.len() == 2 && word.strip_prefix('#').and_then(number).is_some();
    let amount = unsigned
        .find(|word| is_rolled(word) || number(word).is_some_and(|it| limits::AMOUNT.check(it).is_ok()))?;
    Some(format!("damage {amount}{}", Words(phrase.to_vec()).kind_of_harm()))
}

/// A condition that someone is put in, and the words after it.
fn condition_in<'a>(phrase: &'a [&'a str], known: &Vocabulary) -> Option<(String, &'a [&'a str])> {
    let starts = (0..phrase.len()).filter(|at| *at == 0 || has_any(&phrase[at - 1..*at], LINKS));
    let mut spans = starts
        .flat_map(|at| (at + 1..=phrase.len().min(at + LONGEST_CONDITION)).rev().map(move |end| (at, end)));
    spans.find_map(|(at, end)| {
        let name = (known.condition)(&phrase[at..end].concat())?;
        // An alias may be a plain noun, as `poison` is, so it needs a duration.
        let is_a_state = name == phrase[at] || phrase[at].ends_with("ed");
        (is_a_state || span_at(&phrase[end..]).is_some()).then(|| (name, &phrase[end..]))
    })
}

fn lasting(effect: &str, span: Option<String>) -> String {
    span.map_or(effect.to_owned(), |span| format!("{effect} for {span}"))
}

/// `effect: limping for 3 days`.
fn made_up(text: &str) -> Option<String> {
    let own = words(text.split(['.', ';', ']', ')', ':']).next()?);
    let end = (1..own.len()).find(|at| span_at(&own[*at..]).is_some()).unwrap_or(own.len());
    let name = Name::new(&own[..end].join(" ")).ok()?;
    Some(lasting(&format!("{} ()", name.as_typed()), span_at(&own[end..])))
}

/// The steps for `4 damage`, a condition such as `stunned for 2 rounds`, or `effect: limping for 3 days`. `#1` stands
/// for the entry's first dice. `None` if it does nothing to anyone.
pub fn entry_steps(printed: &str, known: &Vocabulary) -> Option<String> {
    let mut text = printed.replace('#', " ");
    for (nth, (at, _)) in dice_in(&text.clone()).into_iter().enumerate().take(9).rev() {
        text.replace_range(at, &format!("#{}", nth + 1));
    }
    let [own, struck] = [false, true].map(|is_struck| {
        let (mut steps, leaves_some) = deeds(&text, is_struck, known);
        steps.extend(leaves_some.then(|| for_the_gm(&format!("what is left of: {printed}"))));
        if steps.is_empty() { "nothing".to_owned() } else { steps.join(", ") }
    });
    Some(if own == struck { own } else { format!("if struck then {struck} else {own}") })
        .filter(|it| it != "nothing")
}

/// Its steps, and whether it has damage or a condition besides. One who `is_struck` is the entry's `foe`, and anyone
/// else its `attacker`.
fn deeds(text: &str, is_struck: bool, known: &Vocabulary) -> (Vec<String>, bool) {
    let text = text.to_lowercase().replace("damage:", "damage ");
    let is_certain = !has_any(&words(&text), PROVISOS) && !text.contains('%');
    let (text, own) = text.split_once("effect:").unwrap_or((&text, ""));
    let text = text.replace(" and ", ",").replace(" but ", ",");
    let phrases: Vec<_> =
        text.split([',', ';', '.', '!', ':', '(', ')', '—']).map(words).filter(|it| !it.is_empty()).collect();
    let (mut damage, mut leaves_some, mut subject) = (None, false, Subject::Own);
    let mut effects = Vec::from_iter(made_up(own).filter(|_| is_certain));
    for (at, phrase) in phrases.iter().enumerate() {
        subject = subject_of(phrase).unwrap_or(subject);
        let its_own = if is_struck { Subject::Foe } else { Subject::Attacker };
        let falls = is_certain && [Subject::Own, its_own].contains(&subject);
        if let Some(step) = damage_in(phrase) {
            let wounds = falls && !has_any(phrase, NOT_A_WOUND) && damage.is_none();
            damage = damage.or(wounds.then_some(step));
            leaves_some |= !wounds;
        }
        let Some((name, rest)) = condition_in(phrase, known) else { continue };
        // `stunned (2 rounds)` and `stunned and prone for 2 rounds` have their duration in the next phrase.
        let next =
            phrases.get(at + 1).map(|next| condition_in(next, known).map_or(&next[..], |(_, rest)| rest));
        let span = (0..rest.len())
            .find_map(|from| span_at(&rest[from..]))
            .or_else(|| span_at(next.filter(|_| rest.is_empty())?));
        let is_endless = has_any(&rest[..rest.len().min(1)], "by permanently forever")
            && !has_any(rest, "for until")
            || rest.is_empty() && !next.is_some_and(|next| has_any(&next[..next.len().min(1)], "for until"));
        // Stone is for good, so it needs an entry that says nothing else.
        let is_doubtful = name == "petrified" && span.is_none() && phrases.len() > 1;
        match falls && (span.is_some() || is_endless) && !is_doubtful {
            true => effects.push(lasting(&name, span)),
            false => leaves_some = true,
        }
    }
    (damage.into_iter().chain(effects).collect(), leaves_some)
}
