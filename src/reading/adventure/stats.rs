//! Finds stat lines in running text, and whose they are. `printed::stat_line` reads their figures.

use std::ops::Range;

use super::words::{Word, one_line, words};
use crate::markdown::clip;
use crate::reading::amounts::leading_amount;
use crate::reading::printed::stat_line;

/// The labels that a stat line can start with.
const OPENERS: &str = "ac hd hp armor armour hit";
/// A sentence or a line that starts with one of these carries a stat line on.
const LABELS: &str = "ac hd hp armor armour hit att atk at attack attacks dam dmg damage mv move movement speed sv save saves saving ml morale al alignment xp thac0 special no";
/// They come before a monster's name, and are no part of it.
pub const BEFORE_A_NAME: &str = "a an the is are by of and or with as contains contain holds hold houses here in on at to from has have be these this that his her their its some several also plus are lives live lurks lurk stands stand sits sit encounter monster monsters x each all";
const MOST: usize = 500;
const LONGEST: usize = 600;
const LONGEST_NAME: usize = 4;

pub struct Statted {
    pub name: String,
    pub count: Option<String>,
    /// Its name and figures.
    pub line: String,
    /// Where the figures are.
    pub span: Range<usize>,
}

/// A whole word or phrase as a number of monsters.
pub fn count(text: &str) -> Option<String> {
    let text = text.replace('–', "-");
    let (count, rest) = leading_amount(text.trim_end_matches('x'))?;
    (rest.is_empty() && count.range().0 >= 0 && (1..=100).contains(&count.range().1))
        .then(|| count.to_string())
}

/// `AC 7`, `HD1`, `Armor Class: 7`, `6 HP`.
fn opens(words: &[Word], at: usize) -> bool {
    let (word, next) = (&words[at], words.get(at + 1));
    let label = word.lower.trim_end_matches(|c: char| !c.is_alphabetic());
    let figure = if next.is_some_and(|it| it.is("class dice points")) {
        words.get(at + 2)
    } else {
        next.filter(|_| label != "hit")
    };
    let is_glued = label.len() < word.lower.len();
    let is_labelled = super::words::is_among(label, OPENERS)
        && (is_glued || figure.is_some_and(|it| it.is_figure() || it.is("½ as")));
    let starts_a_line = word.gap.contains(['\n', '(', ':']);
    is_labelled
        || word.is_figure()
            && starts_a_line
            && (label.ends_with("hp") || next.is_some_and(|it| it.is("hp hd")))
}

/// The position of the word after the figures that start at `from`.
fn end_of(words: &[Word], from: usize) -> usize {
    let is_bracketed = words[from].gap.contains(['(', '[']);
    let (mut depth, mut seen) = (0, Vec::new());
    for (at, word) in words.iter().enumerate().skip(from) {
        if at > from {
            let closed = word.gap.matches([')', ']']).count() as i64;
            let is_stop = word.gap.contains('\n')
                || word.gap.contains('.') && depth <= closed && !words[at - 1].is("no vs att atk dam ft");
            let is_label =
                word.is(LABELS) || !word.text.contains(char::is_alphabetic) && words[at - 1].is(LABELS);
            // Rows of tick boxes give one foe's hit points each.
            let is_more_points = word.gap.contains(['☐', '□'])
                && words.get(at + 1).is_some_and(|it| it.gap.contains(['☐', '□']))
                || word.gap.contains(['☐', '□']) && at + 1 == words.len();
            if is_bracketed && depth < closed
                || is_stop && !is_label && !(is_more_points && word.is_figure())
                || word.start - words[from].start > LONGEST
            {
                return at;
            }
            depth += word.gap.matches(['(', '[']).count() as i64 - closed;
        }
        // The next monster's, whose name has been passed.
        if word.is("ac hd") && opens(words, at) && depth == 0 {
            if seen.contains(&&word.lower) {
                let mut name = (from + 1..at).rev().take(LONGEST_NAME + 1);
                let after_a_mark = name.clone().find(|it| !words[*it].gap.is_empty());
                return after_a_mark.or_else(|| name.find(|it| words[*it - 1].is_figure())).unwrap_or(at);
            }
            seen.push(&word.lower);
        }
    }
    words.len()
}

/// The name and the number at the end of the words before a stat line.
fn owner(mut words: &[Word]) -> Option<(String, Option<String>)> {
    let mut number = None;
    if let [rest @ .., last] = words
        && (last.gap.ends_with(['(', '×']) || last.lower.starts_with('x'))
        && let Some(after) = count(last.lower.trim_start_matches('x'))
    {
        (words, number) = (rest, Some(after));
    }
    // `Orc Chief (asleep): AC 5`.
    if let Some(aside) =
        words.iter().rev().take(6).position(|it| it.gap.ends_with('(')).filter(|it| it + 1 < words.len())
    {
        let is_closed = !words[words.len() - aside..].iter().any(|it| it.gap.contains([')', '\n', '.']));
        words = &words[..words.len() - if is_closed { aside + 1 } else { 0 }];
    }
    let mut from = words.len();
    while from > 0 && words.len() - from < LONGEST_NAME {
        let word = &words[from - 1];
        let is_in_a_title = word.is("of") && from > 1 && words[from - 2].text.starts_with(char::is_uppercase);
        if word.is(BEFORE_A_NAME) && !is_in_a_title || word.is_figure() || count(word.text).is_some() {
            break;
        }
        from -= 1;
        if !word.gap.is_empty() {
            break;
        }
    }
    let name: Vec<_> = words[from..].iter().map(|it| it.text).collect();
    let mut before = words[..from]
        .iter()
        .rev()
        .skip_while(|it| it.is("x"))
        .take(1)
        .filter(|_| words.get(from).is_some_and(|it| matches!(it.gap, "" | "×")));
    let number = number.or_else(|| count(before.next()?.text));
    (!name.is_empty()).then(|| (clip(&name.join(" "), 40), number))
}

pub fn stat_lines(text: &str) -> Vec<Statted> {
    let (words, mut found, mut at, mut floor) = (words(text), Vec::new(), 0, 0);
    while at < words.len() && found.len() < MOST {
        if !opens(&words, at) {
            at += 1;
            continue;
        }
        let end = end_of(&words, at).max(at + 1);
        let tail = &text[words[end - 1].end()..words.get(end).map_or(text.len(), |it| it.start)];
        let tail = tail.lines().next().unwrap_or_default().trim_end_matches(['.', ' ', '(', ',', ';', '•']);
        let span = words[at].start..words[end - 1].end() + tail.len();
        let mut figures = one_line(&text[span.clone()].replace("\n• ", "; ").replace('\n', "; "));
        if figures.matches(')').count() > figures.matches('(').count() {
            figures.truncate(figures.rfind(')').unwrap_or_default());
        }
        // On a line above its figures, a name is a title.
        let is_a_name =
            |(name, _): &(String, _)| !words[at].gap.contains('\n') || name.starts_with(char::is_uppercase);
        let statted = owner(&words[floor..at]).filter(is_a_name).and_then(|(name, count)| {
            let line = format!("{name}: {figures}");
            let read = stat_line(&line).ok()?;
            let others = [read.armour_class.is_some(), read.attacks.is_some(), read.morale.is_some()];
            let is_whole = (read.hit_dice.is_some() || !read.hit_points.is_empty()) && others.contains(&true);
            let listed = Some(read.hit_points.len()).filter(|it| *it > 1).map(|it| it.to_string());
            is_whole.then(|| Statted { name, count: count.or(listed), line, span })
        });
        if statted.is_some() {
            floor = end;
        }
        found.extend(statted);
        at = end;
    }
    found
}
