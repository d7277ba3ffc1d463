//! What a hit does beside its damage, as its rider and the monster's notes have it.

use super::notes::{is_a_ward, split_at_commas};
use super::words::{DEADLY, DENIALS, SAVES, Words, for_the_gm, mentions};
use super::{Rider, Vocabulary};

/// A poison that says one of these, or that only lasts a while, does not kill.
pub const MILD: &str = "sick sickens sickened sickness nausea nauseous nauseated";
/// Words of a part that goes on about the rider before it.
const DETAILS: &str = "save saves saving dc fail fails failed failing victim victims target elves damage die dies \
    death fatal lasts for or no not round rounds turn turns hour hours day days";
/// How a sentence starts that goes on about a rider.
const OPENINGS: [&str; 8] =
    ["save ", "dc ", "victim", "the victim", "a victim", "those ", "anyone ", "target"];
/// Any other sentence with one of these may qualify a rider, so nothing grave is settled beside it.
pub const QUALIFIERS: &str = "victim victims harmless harmlessly instead merely temporary temporarily antidote recover recovers \
    wears nonlethal non-lethal mild venomless dry fake illusory illusion";

pub struct Reading {
    pub steps: String,
    /// The clauses of the notes that it settles wholly.
    pub settled: Vec<String>,
}

/// The rider that some text names. One that does not kill comes first, since a poison that paralyses is a paralysis.
pub fn named_in<'a>(text: &str, known: &'a Vocabulary) -> Option<&'a Rider> {
    // In `save vs paralysis or die`, paralysis only names the save.
    let text =
        ["vs ", "versus ", "against "].iter().fold(text.to_owned(), |text, mark| text.replace(mark, "x"));
    known.riders.iter().filter(|it| mentions(&text, &it.word)).min_by_key(|it| it.kills)
}

/// The part of a clause that names a rider, and the sentences that go on about it.
fn clauses_about(rider: &str, clauses: &[String]) -> Vec<String> {
    let is_a_sequel = |clause: &&String| OPENINGS.iter().any(|opening| clause.starts_with(opening));
    let Some(at) =
        clauses.iter().position(|it| mentions(it.split("immun").next().unwrap_or_default(), rider))
    else {
        return Vec::from_iter(clauses.iter().find(is_a_sequel).cloned());
    };
    let goes_on = |words: &&str| {
        let is_another = ["surprise", "regenerat", "immun", "rise"].iter().any(|it| words.contains(it));
        Words::of(words).has(DETAILS) && !is_another && !is_a_ward(words)
    };
    let mut own = split_at_commas(&clauses[at]).skip_while(|part| !mentions(part, rider));
    let own: Vec<_> = own.next().into_iter().chain(own.take_while(goes_on)).collect();
    let next = clauses.get(at + 1).filter(is_a_sequel).filter(|it| goes_on(&it.as_str()));
    [own.join(",")].into_iter().chain(next.cloned()).collect()
}

/// Whether the rest of the notes may say otherwise. `own` are the clauses that the reading rests on.
fn is_contradicted(
    rider: &Rider,
    own: &[String],
    (attack, clauses): (&str, &[String]),
    others: &[&Rider],
) -> bool {
    let parts = clauses.iter().flat_map(|it| split_at_commas(it.split("immun").next().unwrap_or_default()));
    parts.filter(|part| !own.iter().any(|it| it.contains(part.trim()))).any(|part| {
        let said = Words::of(part);
        let is_about_it = mentions(part, &rider.word) || !attack.is_empty() && mentions(part, attack);
        let is_anothers = others.iter().any(|it| it.word != rider.word && mentions(part, &it.word))
            || mentions(part, "breath");
        let has_a_price = said.has(SAVES) && said.has("or");
        is_about_it
            || !is_anothers
                && !said.has("rise rises")
                && (has_a_price
                    || said.has(QUALIFIERS)
                    || said.has(MILD)
                    || said.has(DEADLY) && said.has(DENIALS))
    })
}

/// `others` are the riders of the monster's other attacks, and `attack` is the name of this one.
pub fn read(
    printed: &str,
    attack: &str,
    clauses: &[String],
    others: &[&Rider],
    known: &Vocabulary,
) -> Reading {
    let own = printed.to_lowercase().replace("vs.", "vs");
    let unsettled = |guess: Option<String>| Reading {
        steps: for_the_gm(&format!("its hit also does: {printed}"))
            + &guess.map(|it| format!(" may {it}")).unwrap_or_default(),
        settled: vec![],
    };
    let Some(first) = named_in(&own, known) else { return unsettled(None) };
    let about = clauses_about(&first.word, clauses);
    let details = format!("{own}, {}", about.join(", "));
    let (said, rider) = (Words::of(&details), named_in(&details, known).unwrap_or(first));
    let is_mild = !said.is_deadly() && (said.duration().is_some() || said.has(MILD));
    let kills = rider.kills && !is_mild;
    let lasts = said.duration().or(rider.duration.clone()).map(|it| format!(" for {it}"));
    let outcome = match (&rider.condition, &lasts) {
        _ if rider.drains => said.levels().map(|levels| format!("drain {levels}")),
        (Some(condition), Some(lasts)) if kills => Some(format!("{condition} (then death){lasts}")),
        _ if kills => Some("dies".to_owned()),
        (condition, _) => {
            condition.as_ref().map(|it| format!("{it} (){}", lasts.as_deref().unwrap_or_default()))
        }
    };
    let Some(outcome) = outcome else { return unsettled(None) };
    let outcome = if rider.condition.as_deref().and_then(known.condition).is_some() {
        outcome.replace(" ()", "")
    } else {
        outcome
    };
    let usual = first
        .save
        .as_deref()
        .or(rider.save.as_deref())
        .or((said.allows_a_save() == Some(true)).then_some("spells"));
    let modifier =
        Some(said.save_modifier()).filter(|it| *it != 0).map(|it| format!(" {it:+}")).unwrap_or_default();
    let steps = match said.save_kind().or(usual).filter(|_| said.allows_a_save() != Some(false)) {
        Some(kind) => format!("save {kind}{modifier} or {outcome}"),
        None => outcome,
    };
    // Death, stone and drain are never guessed at.
    let is_grave = kills || rider.drains || rider.condition.as_deref() == Some("petrified");
    let is_doubtful = !said.is_plain(known)
        || rider.drains && said.allows_a_save() == Some(true)
        || is_contradicted(first, &about, (attack, clauses), others);
    // `paralysis, then death` is not just a paralysis.
    if is_grave && is_doubtful || !kills && said.is_deadly() || rider.kills && said.has("damage") {
        return unsettled(Some(steps));
    }
    let spares_elves = details.contains("not elves");
    let steps = if spares_elves { format!("if ghoul-proof then immune else {steps}") } else { steps };
    let rest = (!Words::of(&own).is_plain(known)).then(|| for_the_gm(&format!("the rest of: {printed}")));
    Reading {
        steps: rest.map_or(steps.clone(), |rest| format!("{rest}, {steps}")),
        settled: about.into_iter().filter(|it| Words::of(it).is_plain(known)).collect(),
    }
}
