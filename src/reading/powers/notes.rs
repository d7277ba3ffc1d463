//! The defences, traits and spells that a monster's notes give it.

use super::Vocabulary;
use super::words::{DENIALS, Words, is_among};
use crate::reading::amounts::leading_number;
use crate::text::number;

const WARD_WORDS: &str = "a an the or and of to by with from it is are be can only need needs needed require requires \
    required better greater hit hits harm harms harmed hurt hurts damage damaged wounded struck affect affected \
    weapon weapons attack attacks spells silver silvered magic magical enchanted mundane normal non-magic non-magical \
    nonmagical immune immunity +1 +2 +3 +4 +5";
const MUNDANE: &str = "mundane normal non-magic non-magical nonmagical";
const IMMUNITIES: &str =
    "sleep charm hold poison fire cold lightning acid gas paralysis fear disease petrification";
const HARMS: &str = "fire cold lightning acid";

/// Lower-case sentences, and what semicolons part.
pub fn clauses(notes: &str) -> Vec<String> {
    let text = notes.to_lowercase().replace("vs.", "vs");
    text.split([';', '.']).map(|it| it.trim().to_owned()).filter(|it| !it.is_empty()).collect()
}

/// Splits at commas outside brackets.
pub fn split_at_commas(clause: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    clause.split(move |letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        letter == ',' && depth <= 0
    })
}

/// Whether a part of a clause says, in these words alone, that plain weapons do no harm.
pub fn is_a_ward(part: &str) -> bool {
    let said = Words::of(part);
    let is_plussed = part.contains('+') && (said.has("weapon weapons") || part.contains("or better"));
    // `+1 to hit` is its own bonus.
    let is_to_be_hit =
        part.split_once(" to hit").is_some_and(|(before, _)| before.ends_with(char::is_alphabetic));
    let asks = said.has("only need needs needed require requires required better") || is_to_be_hit;
    let names_an_edge = said.has("silver silvered magic magical enchanted") || is_plussed;
    let spares_the_plain = said.has("immune immunity") && said.has(MUNDANE);
    said.has_only(WARD_WORDS) && (spares_the_plain || asks && names_an_edge && !said.has("immune"))
}

fn number_after(text: &str, word: &str) -> Option<u8> {
    let mut numbers = text.split_once(word)?.1.split(|letter: char| !letter.is_ascii_digit());
    numbers.find(|digits| !digits.is_empty())?.parse().ok().filter(|it| *it <= 100)
}

/// The notation for what a clause says, and whether that is all that it says.
pub fn traits_in(clause: &str, known: &Vocabulary) -> (Vec<String>, bool) {
    if let Some((spells, is_whole)) = spells_in(clause, known) {
        return (vec![spells], is_whole);
    }
    let (before, immunities) = clause.find("immun").map_or((clause, ""), |at| clause.split_at(at));
    let (before, regrowth) = before.find("regenerat").map_or((before, ""), |at| before.split_at(at));
    let is_denied = before.split_whitespace().last().is_some_and(|word| is_among(word, DENIALS));
    let has_a_ward = split_at_commas(clause).any(is_a_ward);
    let ward = format!("hurt only by {}", if clause.contains("silver") { "silver/magic" } else { "magic" });
    let mut found = Vec::from_iter(has_a_ward.then_some(ward));
    // The rules know magic weapons, and not how strong one must be.
    let asks_for_more = has_a_ward && ["+2", "+3", "+4", "+5"].iter().any(|it| clause.contains(it));
    let mut is_whole = !is_denied && !asks_for_more;
    for part in split_at_commas(before).map(str::trim).filter(|it| !it.is_empty() && !is_a_ward(it)) {
        let single = single_trait(part);
        is_whole &= single.is_some() || ["carries", "morale"].iter().any(|it| part.starts_with(it));
        found.extend(single);
    }
    if !is_denied {
        is_whole &= immunities.is_empty() || is_a_ward(immunities) || read_immunities(immunities, &mut found);
        is_whole &= regrowth.is_empty() || read_regeneration(regrowth, &mut found);
    }
    (found, is_whole)
}

fn single_trait(part: &str) -> Option<String> {
    let said = Words::of(part);
    let harms: Vec<_> = said.0.iter().copied().filter(|word| is_among(word, HARMS)).collect();
    let is_a_narrow_ward = said.has("only")
        && !harms.is_empty()
        && said.has_only(&format!("{HARMS} only or and by hurt harmed can be"));
    match said.0[..] {
        ["undead", ..] if part == "undead" || part.starts_with("undead:") => Some("undead".to_owned()),
        ["large"] => Some("large".to_owned()),
        ["surprise" | "surprises", ..] => {
            let range = said.0.iter().find_map(|word| number(word.strip_prefix("1-")?));
            let chance =
                range.or(number_after(part, "surprise").map(i64::from)).filter(|it| (1..=6).contains(it));
            chance
                .filter(|_| said.0.len() == 2 || part.contains('6') || range.is_some())
                .map(|it| format!("surprises on {it}"))
        }
        _ => is_a_narrow_ward.then(|| format!("hurt only by {}", harms.join("/"))),
    }
}

/// Returns whether each of them is known.
fn read_immunities(text: &str, found: &mut Vec<String>) -> bool {
    let list =
        text.replace(" and ", ",").replace(" or ", ",").replace('&', ",").replace("electricity", "lightning");
    let (mut kinds, mut is_whole) = (Vec::new(), true);
    for item in list.split([',', '/']) {
        let mut said = Words::of(item);
        said.0.retain(|word| {
            !is_among(word, "immune immunity immunities to all spell spells effects damage attacks")
        });
        match said.0[..] {
            [kind] if is_among(kind, IMMUNITIES) => kinds.push(kind.to_owned()),
            [plain, kind] if is_among(plain, MUNDANE) && is_among(kind, HARMS) => {
                kinds.push(format!("plain {kind}"))
            }
            [plain, "weapons"] if is_among(plain, MUNDANE) => found.push("hurt only by magic".to_owned()),
            _ => is_whole = false,
        }
    }
    found.extend((!kinds.is_empty()).then(|| format!("immune to {}", kinds.join("/"))));
    is_whole
}

/// `regenerate 3 after 3 rounds, not fire or acid`. Returns whether it says no more than that.
fn read_regeneration(text: &str, found: &mut Vec<String>) -> bool {
    let (rate, delay) = text.split_once("after").unwrap_or((text, ""));
    let Some(rate) = number_after(rate, "regenerat")
        .filter(|_| !Words::of(rate).has("turn hour day") && Words::of(rate).damage().is_none())
    else {
        return false;
    };
    found.push(format!("regenerates {rate}"));
    found.extend(number_after(delay, "").map(|rounds| format!("after {rounds} rounds")));
    let exceptions = ["not", "except", "unless"]
        .iter()
        .find_map(|word| text.split_once(word))
        .map_or("", |(_, rest)| rest);
    let seared: Vec<_> = Words::of(exceptions).0.into_iter().filter(|word| is_among(word, HARMS)).collect();
    found.extend((!seared.is_empty()).then(|| format!("seared by {}", seared.join("/"))));
    let usual = "regenerate regenerates regeneration hp hit point points a per each round rounds after not except unless or and from damage";
    Words::of(text)
        .0
        .iter()
        .all(|word| is_among(word, usual) || is_among(word, HARMS) || number(word).is_some())
}

/// `spells: sleep, magic missile (x2)`, and whether the rule set knows each.
fn spells_in(clause: &str, known: &Vocabulary) -> Option<(String, bool)> {
    let (start, list) = clause
        .split_once(':')
        .or_else(|| clause.split_once(' ').filter(|(first, _)| is_among(first, "casts spells")))?;
    let is_a_heading =
        Words::of(start).has("spell spells casts memorised memorized prepared 1st 2nd 3rd 4th 5th 6th");
    let list = list.replace(" and ", ",");
    let each = list.split(',').map(|item| {
        let item = item.rsplit(':').next().unwrap_or(item).trim();
        let (name, times) =
            item.split_once(['(', '×']).or_else(|| item.rsplit_once(" x")).unwrap_or((item, ""));
        let (times, name) =
            leading_number(name).unwrap_or((number_after(times, "").map_or(1, i64::from), name));
        Some(format!("{} {}", times.clamp(1, 9), (known.spell)(name.trim())?))
    });
    let each: Vec<_> = each.collect();
    let spells: Vec<_> = each.iter().flatten().cloned().collect();
    (is_a_heading && !spells.is_empty())
        .then(|| (format!("casts {}", spells.join(", ")), spells.len() == each.len()))
}
