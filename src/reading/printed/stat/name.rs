//! Reads words that are a name, with the count that may stand on either side of it.

use std::ops::RangeInclusive;

use super::prose::is_plural;
use super::save;
use crate::reading::amounts::{amount, amount_in};
use crate::reading::prelude::*;

/// More words than this are a description.
const NAME_WORDS: usize = 8;

pub struct Named {
    pub name: String,
    pub count: Option<Formula>,
    /// The byte offsets of the tokens that were read.
    pub used: Vec<RangeInclusive<usize>>,
}

fn is_trim(token: &Token) -> bool {
    matches!(token.kind, Kind::Mark(_)) && !token.opens() && !token.closes() && !token.is("' \"")
}

pub fn named(all: &[Token]) -> Option<Named> {
    let mut words = all.trimmed(is_trim);
    // A list's number, and a bracket that opens around the stats.
    words = words.past(key(words));
    while words.last().is_some_and(Token::opens) {
        words = words[..words.len() - 1].trimmed(is_trim);
    }
    // `A pack of 5 imps`
    if words.is(0, "a an") && words.is(2, "of") && words.has(3, Token::is_figures) {
        words = words.past(3);
    }
    let (mut count, mut words) = count_before(words);
    // A wiki's link, and words in brackets, which describe a name on an earlier line.
    words = words.past(if words.is(0, "[") && words.is(1, "[") { 2 } else { 0 });
    if words.is(0, "(") && words.has(1, Token::is_word) {
        if words.iter().any(Token::closes) {
            return None;
        }
        (count, words) = count_before(words.past(1));
    }
    let is_common = words.is(0, "the") && words.has(1, Token::is_lower);
    words = words.past(usize::from((words.is(0, "a an") || is_common) && words.len() > 1));
    let end = (1..words.len()).find(|at| ends_name(words, *at)).unwrap_or(words.len());
    let (name, mut rest) = words.split_at(end);
    let mut used = vec![all.first()?.at..=name.last()?.at];
    // A number before the name of one may be a room's, so a count after the name comes first.
    let before = count.take_if(|_| {
        !name.iter().any(is_plural) || rest.has(0, Token::is_dice) && !rest.has(1, Token::is_word)
    });
    while !rest.is_empty() && count.is_none() {
        let is_marked = (rest.is(0, "x ,") || (rest.is(0, ": -") && name.iter().any(is_plural)))
            && rest.has(1, Token::is_figures);
        let (inner, after) = rest
            .bracket()
            .unwrap_or_else(|| rest.split_at(1 + if is_marked { figures(&rest[1..]) } else { 0 }));
        // Dice before more words count another group.
        let is_own_dice = rest[0].is_dice() && !after.has(0, Token::is_word);
        if rest[0].opens() || is_own_dice || rest[0].is("x") || (is_marked && after.is_empty()) {
            count = count_of(inner);
            used.extend(count.is_some().then(|| rest[0].at..=rest[rest.len() - after.len() - 1].at));
        }
        rest = after;
    }
    let name =
        name.trimmed(|token| is_trim(token) || token.is("with and") || token.opens() || token.closes());
    let name = if name.is(0, "\"") && name.is(name.len() - 1, "\"") {
        name.trimmed(|mark| mark.is("\""))
    } else {
        name
    };
    let length = name.iter().filter(|token| token.is_word()).count();
    let name = without_commas(&name.written());
    let fits = (1..=NAME_WORDS).contains(&length) && limits::NAME.check(name.chars().count()).is_ok();
    fits.then_some(Named { name, count: count.or(before).filter(|count| count.range().1 >= 1), used })
}

/// The length of leading figures, which may be a range.
fn figures(words: &[Token]) -> usize {
    if words.is(1, "-") && words.number(2).is_some() { 3 } else { 1 }
}

/// The length of what numbers a room, a hex or a table's row: `B4)`, `0412`, or the `4-5` of `4-5 2d6 imps`.
fn key(words: &[Token]) -> usize {
    let lettered = usize::from(words.has(0, |first| first.is_word() && first.text.len() == 1));
    let length = figures(words);
    let is_count = |at| words.has(at, |next| next.is_dice() && !next.glued);
    match words.number(lettered) {
        Some(_) if words.is(lettered + 1, ")") => lettered + 2,
        Some(_) if lettered == 0 && (words[0].text.starts_with('0') || is_count(length)) => length,
        _ => 0,
    }
}

/// `4`, `x4`, `2d4` or `4 total`. Of `4 or 8`, the first.
fn count_of(inner: &[Token]) -> Option<Formula> {
    let first =
        inner.split(|token| token.is("or")).next()?.trimmed(|token| token.is("x , : - total of them"));
    amount(&first.written()).ok().filter(|_| !first.is(0, "a an"))
}

fn count_before<'t, 'a>(words: &'t [Token<'a>]) -> (Option<Formula>, &'t [Token<'a>]) {
    if let Some((inner, after)) = words.bracket().filter(|(inner, _)| inner.has(0, Token::is_figures)) {
        return (count_of(inner), after);
    }
    match amount_in(words).filter(|(_, rest)| rest.has(0, |next| !next.glued || next.is("x \n"))) {
        Some((count, rest)) => (Some(count), rest.skip("\n").skip("x")),
        None => (None, words),
    }
}

fn ends_name(words: &[Token], at: usize) -> bool {
    let after = words.past(at + 1);
    let counts = words[at].is_dice()
        || (words.is(at, "x") && after.has(0, Token::is_figures))
        || (words.is(at, ", : -")
            && after.len() == figures(after)
            && after.has(0, Token::is_figures)
            && (!after[0].glued || words.is(at, ",")));
    // `Newt, Tomb` is one name, but more words after a comma describe it.
    let more = after.iter().take(4).take_while(|token| !token.opens()).count();
    let is_lower = after.has(0, |next| next.is_lower() && !next.is("the"));
    let describes =
        (words.is(at, ",") && more > if is_lower { 2 } else { 3 }) || (words[at].text == "for" && !is_lower);
    let is_class = save::class_at(words, at).is_some()
        || words.is(at, ",")
            && (save::class_and_level(after).is_some()
                || after.is(0, "male female fighting-man lawful neutral chaotic"));
    // The next line of a stat block, if its line break was lost.
    let is_size = words.is(at, "small medium large huge")
        && words[at - 1].is_word()
        && after.has(0, Token::is_word)
        && !words[..at].iter().any(|earlier| earlier.is_lower() || earlier.is("very"));
    // `3 wolves hunting (`
    let is_doing = words[at].is_lower()
        && words[at].text.ends_with("ing")
        && !after.has(0, Token::is_word)
        && !["ling", "king", "thing", "wing", "ring", "dding", "being"]
            .iter()
            .any(|noun| words[at].text.ends_with(noun));
    words[at].is("( [ { ) ] } ;") || is_doing || is_size || counts || describes || is_class
}

/// A name that a creature can bear, since commas list several. Bestiaries put the noun first, so `Rat, Giant`
/// is `Giant Rat`; `lame, drowned sailors` and `Gorm, the Bold` keep their order.
pub fn without_commas(name: &str) -> String {
    let mut parts: Vec<_> = name.split(',').map(str::trim).filter(|part| !part.is_empty()).collect();
    let is_adjective =
        |part: &&str| ["ing", "ed", "ous", "ish", "less"].iter().any(|end| part.ends_with(end));
    let is_title = |part: &&str| tokens(part).iter().any(|word| word.is("the of a an") || word.is_figures());
    let is_prose = name.starts_with(char::is_lowercase) || parts.first().is_some_and(is_adjective);
    let describes_last = is_prose && parts.last().is_some_and(|last| last.contains(' '));
    if !describes_last && !parts.iter().skip(1).any(is_title) {
        parts.reverse();
    }
    parts.join(" ")
}

/// `Goblins` as `Goblin`. `known` gives the bestiary's own name for a singular or a plural. An irregular plural
/// that it lacks is left as it is.
pub fn singular(name: String, known: impl Fn(&str) -> Option<String>) -> String {
    let by_last_word =
        || name.rsplit_once(' ').and_then(|(kind, noun)| Some(format!("{kind} {}", known(noun)?)));
    let stem = name.strip_suffix('s').filter(|stem| stem.len() > 2 && !stem.ends_with(['s', 'e', 'u', 'i']));
    let guessed = || stem.map(str::to_owned).or_else(by_last_word).filter(|_| !name.contains(" of "));
    known(&name).or_else(guessed).unwrap_or(name)
}
