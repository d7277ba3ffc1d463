//! A printed monster's attacks and notes, as notation.

use super::notes::{clauses, traits_in};
use super::words::{Words, for_the_gm, is_among, mentions};
use super::{Vocabulary, rider};
use crate::markdown::clip;
use crate::reading::printed::PrintedAttack;

/// Attacks of these names need no roll to hit.
const UNAIMED: &str = "gaze stare glance look song singing wail scream shriek howl roar aura stench spores breath breathes breathe";
const RANGED: &str =
    "bow shortbow longbow crossbow sling javelin boulder rock rocks spit spike spikes dart darts thrown";
/// Words of a clause that matters when the monster is struck, and not when it strikes.
const DEFENSIVE: [&str; 16] = [
    "or better",
    "damage from",
    "resistan",
    "vulnerab",
    "regenerat",
    "immune",
    "only",
    "split",
    "weak",
    "halve",
    "to be hit",
    "spurts",
    "blinks",
    "traps metal",
    "saves +",
    "harmed",
];

pub struct Printed<'a> {
    pub name: &'a str,
    /// Those of an ordinary round.
    pub attacks: Vec<PrintedAttack>,
    /// What it may do instead.
    pub choices: Vec<PrintedAttack>,
    pub notes: &'a str,
}

fn name_of(attack: &PrintedAttack) -> String {
    attack.name.as_deref().unwrap_or_default().to_lowercase()
}

pub fn is_unaimed(attack: &PrintedAttack) -> bool {
    Words::of(&name_of(attack)).has(UNAIMED)
}

/// The words up to the first mark that the notation has a use for.
fn as_a_name(words: &str, otherwise: &str) -> String {
    let name = words.split(['(', ')', ':', ';', ',', '"', '“', '”', '[']).next().unwrap_or_default().trim();
    let is_usable =
        name.contains(char::is_alphabetic) && name.chars().count() <= 40 && !name.starts_with("casts");
    if is_usable { name.to_owned() } else { otherwise.to_owned() }
}

/// The attacks that are rolled to hit, and a clause of notation for each other thing that the monster has.
pub fn monster_powers(printed: Printed, known: &Vocabulary) -> (Vec<PrintedAttack>, Vec<String>) {
    let notes = clauses(printed.notes);
    let (unaimed, mut attacks): (Vec<_>, Vec<_>) = printed.attacks.into_iter().partition(is_unaimed);
    // `a hit drains two levels` is a rider, though no attack prints it.
    let of_every_hit = notes.iter().find(|it| {
        Words::of(it).has("hit hits touch") && !it.contains("immun") && rider::named_in(it, known).is_some()
    });
    if let Some(clause) = of_every_hit.filter(|_| attacks.iter().all(|it| it.rider.is_none())) {
        let named = rider::named_in(clause, known)
            .and_then(|it| Words::of(clause).0.into_iter().find(|word| word.starts_with(&it.word)));
        attacks.iter_mut().for_each(|it| it.rider = named.map(str::to_owned));
    }
    let all = attacks.iter().chain(&unaimed).chain(&printed.choices);
    let riders = all.filter_map(|it| rider::named_in(&it.rider.as_ref()?.to_lowercase(), known)).collect();
    let mut reader = Reader {
        notes,
        riders,
        known,
        settled: vec![],
        is_a_ghoul: mentions(&printed.name.to_lowercase(), "ghoul"),
    };
    let mut found = reader.on_hits(&attacks);
    found.extend(unaimed.iter().map(|it| reader.unaimed(it, !attacks.is_empty())));
    for run in printed.choices.chunk_by(PartialEq::eq) {
        found.extend(if is_unaimed(&run[0]) {
            Some(reader.unaimed(&run[0], false))
        } else {
            reader.choice(&run[0], run.len())
        });
    }
    if !found.iter().any(|it| mentions(it, "breath"))
        && reader.notes.iter().any(|it| Words::of(it).has("breathes") || it.starts_with("breath"))
    {
        let breath = PrintedAttack { name: Some("breath".to_owned()), damage: None, rider: None };
        found.extend(Some(reader.unaimed(&breath, false)).filter(|it| it.contains(": damage")));
    }
    for (clause, nth) in reader.notes.iter().filter(|it| !reader.settled.contains(it)).zip(1..) {
        let (traits, is_whole) = traits_in(clause, known);
        let when =
            if DEFENSIVE.iter().any(|word| clause.contains(word)) { "when struck" } else { "each round" };
        found.extend(
            traits
                .into_iter()
                .chain((!is_whole).then(|| format!("note {nth} ({when}, once): {}", for_the_gm(clause)))),
        );
    }
    (attacks, found)
}

struct Reader<'a> {
    notes: Vec<String>,
    riders: Vec<&'a super::Rider>,
    known: &'a Vocabulary<'a>,
    /// The clauses that some power has used up.
    settled: Vec<String>,
    is_a_ghoul: bool,
}

impl Reader<'_> {
    fn rider_of(&mut self, attack: &PrintedAttack) -> Option<String> {
        let read =
            rider::read(attack.rider.as_ref()?, &name_of(attack), &self.notes, &self.riders, self.known);
        self.settled.extend(read.settled);
        let spares_elves = self.is_a_ghoul && read.steps.starts_with("save paralysis");
        Some(if spares_elves {
            format!("if ghoul-proof then immune else {}", read.steps)
        } else {
            read.steps
        })
    }

    /// A power is named for its rider. If that would not tell it from another, it names its attacks.
    fn on_hits(&mut self, attacks: &[PrintedAttack]) -> Vec<String> {
        let mut found = Vec::new();
        for (nth, attack) in attacks.iter().enumerate() {
            let Some(words) =
                attack.rider.as_ref().filter(|_| attacks[..nth].iter().all(|it| it.rider != attack.rider))
            else {
                continue;
            };
            let name = as_a_name(words, "");
            let is_shared = attacks
                .iter()
                .any(|it| it.rider.as_ref().is_some_and(|it| it != words && it.starts_with(&name)));
            let own: Vec<_> = (1..)
                .zip(attacks)
                .filter(|(_, it)| it.rider == attack.rider)
                .map(|(nth, _)| nth.to_string())
                .collect();
            let head = match name.is_empty() || is_shared {
                true => format!("rider {} (on hit with {})", nth + 1, own.join("/")),
                false => format!("{name} (on hit)"),
            };
            found.extend(self.rider_of(attack).map(|steps| format!("{head}: {steps}")));
        }
        found
    }

    fn choice(&mut self, attack: &PrintedAttack, times: usize) -> Option<String> {
        let (name, rider) = (name_of(attack), self.rider_of(attack));
        let damage =
            attack.damage.as_ref().filter(|it| it.range().1 > 0).map(|it| it.to_string().replace(' ', ""));
        let name = as_a_name(&name, &format!("attack {}", damage.as_deref().unwrap_or("2")));
        let terms = [
            Some("attack".to_owned()),
            (times > 1).then(|| format!("{times}x")),
            damage.clone(),
            Words::of(&name).has(RANGED).then(|| "ranged".to_owned()),
        ];
        let terms: Vec<_> = terms.into_iter().flatten().collect();
        (damage.is_some() || rider.is_some()).then(|| {
            format!("{name}: {}{}", terms.join(" "), rider.map(|it| format!(", {it}")).unwrap_or_default())
        })
    }

    /// A gaze, a song or a breath. One that is listed among the round's attacks comes with them, unless it is a breath.
    fn unaimed(&mut self, attack: &PrintedAttack, is_beside_attacks: bool) -> String {
        let name = name_of(attack);
        let word = Words::of(&name).0.into_iter().find(|it| is_among(it, UNAIMED)).unwrap_or_default();
        let is_a_breath = word.starts_with("breath");
        let about: Vec<_> = self
            .notes
            .iter()
            .filter(|it| mentions(it, if is_a_breath { "breath" } else { word }))
            .cloned()
            .collect();
        let text = format!(
            "{name} {} {}",
            attack.rider.as_deref().unwrap_or_default().to_lowercase(),
            about.join(", ")
        );
        let said = Words::of(&text);
        let by_hit_points = (said.has("current remaining equal its")
            && (said.has("hp") || text.contains("hit points")))
        .then(|| format!("hp{}", said.kind_of_harm()));
        let printed = attack
            .damage
            .as_ref()
            .filter(|it| it.range().1 > 0)
            .map(|it| it.to_string().replace(' ', "") + &said.kind_of_harm());
        let damage = printed.or_else(|| said.damage().or(by_hit_points).filter(|_| is_a_breath));
        let has_a_rider =
            attack.rider.as_ref().is_some_and(|it| rider::named_in(&it.to_lowercase(), self.known).is_some());
        let steps = match damage {
            Some(damage) if !has_a_rider => {
                let passed = if said.has("negates avoid avoids none") { "negates" } else { "half" };
                let is_saved = said.allows_a_save().unwrap_or(is_a_breath);
                let save = format!(
                    ", save {} {passed}",
                    said.save_kind().unwrap_or(if is_a_breath { "breath" } else { "spells" })
                );
                self.settled.extend(
                    about
                        .iter()
                        .filter(|it| !Words::of(it).is_deadly() && rider::named_in(it, self.known).is_none())
                        .cloned(),
                );
                format!("damage {damage}{}", if is_saved { &save } else { "" })
            }
            damage => {
                let named = rider::named_in(&text, self.known)
                    .and_then(|it| said.0.iter().find(|word| word.starts_with(&it.word)));
                let rider = attack.rider.clone().or(named.map(|it| (*it).to_owned()));
                let steps = self
                    .rider_of(&PrintedAttack { rider, ..attack.clone() })
                    .map(|it| it.replace("its hit also does", word));
                let steps = steps.unwrap_or_else(|| for_the_gm(text.trim()));
                damage.map_or(steps.clone(), |damage| format!("damage {damage}, {steps}"))
            }
        };
        let daily = said.0.iter().position(|it| is_among(it, "day daily")).and_then(|at| {
            said.0[..at].iter().rev().take(3).find_map(|word| match word.trim_end_matches('x') {
                "once" => Some(1),
                "twice" => Some(2),
                "thrice" | "three" => Some(3),
                digits => digits.parse::<u8>().ok().filter(|it| *it > 0),
            })
        });
        let options = [
            (is_beside_attacks && !is_a_breath).then(|| "each round".to_owned()),
            daily.map(|it| format!("{it} a day")),
        ];
        let options: Vec<_> = options.into_iter().flatten().collect();
        let name = if is_a_breath { "breath".to_owned() } else { as_a_name(&clip(&name, 40), word) };
        if options.is_empty() {
            format!("{name}: {steps}")
        } else {
            format!("{name} ({}): {steps}", options.join(", "))
        }
    }
}
