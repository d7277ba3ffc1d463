//! Finds a monster's name in a sentence, by capitals and by the small words of English.

use crate::reading::amounts::number_in;
use crate::reading::prelude::*;

/// Words such as `of` that may be inside a title.
const JOINERS: &str = "of the and from in with von van de du la";
/// Pronouns, prepositions and the like, which show that words are a sentence.
const GRAMMAR: &str = "a an is are was were has have here there this these those that which who it its they \
    their he she his her you to by at on into inside within behind under near can may if when each as but";
const CONDITIONS: &str = "if when once after unless";
const VERBS: &str = "is are has have";

pub fn is_of_title(token: &Token) -> bool {
    token.is_capital() || token.is(JOINERS)
}

pub fn is_plural(token: &Token) -> bool {
    let ends = |ending| token.text.ends_with(ending);
    token.is_word() && ((ends("s") && !["ss", "us", "os", "'s"].into_iter().any(ends)) || ends("men"))
}

/// Whether a number at a place counts the words after it, unlike that of `Thing of 1000 Eyes`.
fn counts(words: &[Token], at: usize) -> bool {
    let is_spelt = number_in(&words[at..=at]).is_some();
    let end = if words.is(at + 1, "- +") && words.number(at + 2).is_some() { at + 3 } else { at + 1 };
    let counts_first = words[0].is_figures() || words[0].is("a an");
    let follows_prose = |before: &Token| {
        (before.is_lower() || before.is(", + & here"))
            && !before.is("of the level lvl x area room hex or")
            && (counts_first || !before.is("with"))
    };
    (words[at].is_figures() || is_spelt)
        && words[at].depth == 0
        && words.has(end, |next| next.is_word() && !next.glued && !next.is("hd hp feet ft"))
        && (at == 0 || follows_prose(&words[at - 1]))
}

/// How many groups a sentence counts: two in `an ogre with 3 orcs` and in `orcs (2d4) and wolves (1d4)`.
pub fn groups(words: &[Token]) -> usize {
    let is_count =
        |at: &usize| counts(words, *at) || words[*at].is_dice() && *at > 0 && words.is(at - 1, "(");
    (0..words.len()).filter(is_count).count() + usize::from(has_escort(words))
}

/// `an ogre with 3 orcs`
fn has_escort(words: &[Token]) -> bool {
    words.is(0, "a an") && (1..words.len()).any(|at| words.is(at - 1, "with and") && counts(words, at))
}

/// From the first word or figure on, past a list's number.
fn start<'t, 'a>(words: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let marks = words.iter().take_while(|token| !token.is_word() && !token.is_figures() && !token.opens());
    let words = words.past(marks.count());
    words.past(if words.number(0).is_some() && words.is(1, ")") { 2 } else { 0 })
}

pub fn is_prose(words: &[Token]) -> bool {
    let words = start(words);
    let opens = (words.is(0, "in here there this these inside within behind it they")
        || words.is(0, CONDITIONS))
        && words.has(1, Token::is_lower);
    // What follows a comma or a bracket only describes a name.
    let own = words.iter().take_while(|token| !token.is(", (")).count();
    let shows_a_sentence = |at: usize| {
        let follows_verb = words[at].is("the") && words[at - 1].is_lower() && !words[at - 1].is(JOINERS);
        (words[at].is_lower()
            && (words[at].is(GRAMMAR) || (follows_verb && words.has(at + 1, Token::is_lower))))
            || counts(words, at)
    };
    opens || (1..own).any(shows_a_sentence)
}

/// A title whose line break was lost, as in `Mud Eel Blind fish of the deep`. `is_sentence` is for
/// words that are known to end in one.
pub fn title_before_description<'t, 'a>(
    words: &'t [Token<'a>],
    is_sentence: bool,
) -> Option<&'t [Token<'a>]> {
    let words = start(words);
    if !words.has(0, Token::is_capital) || (words[0].is(GRAMMAR) || words[0].is("in")) {
        return None;
    }
    let lower = words.iter().filter(|token| token.is_lower() && token.depth == 0).count();
    let starts_sentence = |at: &usize| {
        let (word, after) = (&words[*at], words.past(at + 1));
        let is_subject = after.is(0, VERBS) || is_plural(word);
        // `Imp Chief with a whip` and `Imp Chief riding a bat` only describe the name.
        let describes = |next: &Token| {
            is_grammar(next) || next.is("for") || ["ing", "ed"].iter().any(|end| next.text.ends_with(end))
        };
        let goes_on = after.has(0, |next| next.is_lower() && !describes(next));
        let is_size = (word.is_figures() || word.is("tiny small large huge")) && after.is_glued(0);
        word.depth == 0
            && !word.glued
            && !words[at - 1].is(JOINERS)
            && !words[..*at].has_any(",")
            && (is_size
                || (word.is_capital()
                    && (word.is(GRAMMAR)
                        || word.is("the")
                        || words[at - 1].closes()
                        || word.text.starts_with(words[0].text)
                        || (goes_on && !is_subject))))
    };
    let title = words.iter().take(12).take_while(|token| !(token.is_lower() && token.is(GRAMMAR))).count();
    (1..title)
        .find(starts_sentence)
        .filter(|_| lower >= if is_sentence { 1 } else { 3 })
        .map(|at| &words[..at])
}

/// A sentence's subject, and whether a count or an article comes before it.
pub fn subject<'t, 'a>(words: &'t [Token<'a>]) -> Option<(&'t [Token<'a>], bool)> {
    let words = start(words);
    // Stats in brackets are those of the last one named: the chief in `6 imps led by a chief (`.
    let agent = (1..words.len()).rev().find(|at| words.is(*at, "by") && words[at - 1].text.ends_with("ed"));
    let last = |any| (0..words.len()).rev().find(|at| words[*at].is(any) && words[*at].depth == 0);
    // A condition names no monster: `If the 3 seals break, the imp (`.
    let condition = last(",").filter(|at| words.is(0, CONDITIONS) && words.is(at + 1, "the"));
    let condition = condition.filter(|at| !words.past(*at).has_any(GRAMMAR));
    if let Some(at) = agent.max(condition).filter(|_| words.is(words.len() - 1, "( [")) {
        return Some((words.past(at + 1), true));
    }
    let verb = words.iter().position(|token| token.is(VERBS));
    // A name in capitals, before a verb or what it comes with.
    let proper = words.iter().position(|token| token.is(VERBS) || token.is("with")).filter(|end| {
        *end > 0 && words[..*end].iter().all(is_of_title) && !words[0].is(GRAMMAR) && !words[0].is("the in")
    });
    // Brackets belong to the group just before them. Other stats belong to the first, and not to its escort.
    let is_bracketed = words.last().is_some_and(Token::opens);
    let counted = match is_bracketed || !counts(words, 0) {
        true => {
            (0..words.len()).rfind(|at| counts(words, *at)).filter(|_| is_bracketed || !has_escort(words))
        }
        false => Some(0),
    };
    if let Some(end) = proper.filter(|end| counted.is_none() || (*end > 1 && words.is(*end, "with"))) {
        return Some((&words[..end], true));
    }
    let Some(from) = counted.or(words.is(0, "a an").then_some(0)).or_else(|| last("a an")) else {
        // `The imps have`
        let own = &words[..verb?];
        let own = own.past(usize::from(own.is(0, "the these this each") && own.has(1, Token::is_lower)));
        return (!own.has_any(GRAMMAR)).then_some((own, false));
    };
    let words = words.past(from);
    let noun = 1 + words[1..].iter().take_while(|token| !token.is_word()).count();
    // A plural ends the name of several, but after the name of one it is a verb.
    let ends = |at: &usize| {
        let (before, word) = (&words[at - 1], &words[*at]);
        let is_verb = if counted.is_some() { is_plural(before) } else { is_plural(word) };
        word.is_lower() && !word.is("of") && (word.is(GRAMMAR) || word.is("the in with and") || is_verb)
    };
    Some((&words[..(noun + 1..words.len()).find(ends).unwrap_or(words.len())], true))
}

/// Whether it is one of the small words of English, which describe nothing.
pub fn is_grammar(token: &Token) -> bool {
    token.is(GRAMMAR) || token.is(JOINERS)
}
