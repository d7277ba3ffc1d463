//! Finds the monsters and the other tables that an entry names.

use crate::reading::amounts::number_in;
use crate::reading::prelude::*;
use crate::reading::printed::stat::{is_grammar, is_plural};

/// Stands for a link to an entry's own table, whose name the reader does not know.
pub const OWN_LINK: &str = "[[this table]]";
/// In tokens: a name, and the adjectives between it and its count.
const LONGEST_NAME: usize = 5;
const MOST_ADJECTIVES: usize = 4;

const GROUPS: &str = "band pack patrol gang horde swarm flock herd party group troop squad warband nest mob";
/// Beside one of these words, a monster is not met.
const REMAINS: &str = "dead slain stuffed carved painted toy skull bone corpse body head hide pelt statue idol \
    track footprint egg mask dropping";
/// The words of a heading over numbers of monsters.
const NUMBER: &str = "number no num # na qty quantity count amount appearing app encountered enc";
/// A number beside one of these counts no monsters.
const UNITS: &str = "level lvl hd hp ac xp gp sp cp page p room area round turn hour day mile foot feet ft";

/// The tables that an entry leads to: each `[[Name]]`, or else `roll on the Name table`, or the name alone.
/// `known` finds a table by its name.
pub fn tables_in<T>(entry: &str, known: impl Fn(&str) -> Option<T>) -> Vec<T> {
    let links = entry.split("[[").skip(1).filter_map(|rest| known(rest.split_once("]]")?.0.trim()));
    let links: Vec<_> = links.collect();
    let in_words = || {
        let lower = entry.to_lowercase();
        let words = tokens(lower.split_once("roll on ")?.1);
        let name = words.skip("the");
        (1..=name.len().min(8)).rev().find_map(|length| known(&name[..length].written()))
    };
    if links.is_empty() {
        Vec::from_iter(in_words().or_else(|| known(entry.trim_end_matches('.'))))
    } else {
        links
    }
}

/// The monsters in an entry whose dice are rolled, each with any count. `known` finds a monster by its name.
pub fn monsters_in<T>(entry: &str, known: impl Fn(&str) -> Option<T>) -> Vec<(T, Option<i64>)> {
    let text = normal_line(entry);
    let (words, mut found, mut at) = (tokens(&text), Vec::new(), 0);
    while at < words.len() {
        let (before, here) = words.split_at(at);
        let follows = |list| before.last().is_some_and(|last| last.is(list));
        let is_first = !before.iter().any(Token::is_word);
        let is_one = here.is(0, "a an") && (is_first || follows("and with by plus"));
        let counted = number_in(here).filter(|_| !follows(UNITS)).or(is_one.then(|| (1, here.past(1))));
        let start = counted.map_or(here, |(_, rest)| rest.skip("x -"));
        let is_in_a_group = follows("of") && at > 1 && before[at - 2].is_noun(GROUPS);
        let is_meant = counted.is_some() || is_in_a_group || at > 1 && before[at - 2..].run("[") == 2;
        at += 1;
        let named = (is_meant || is_first || follows(", ; and")).then(|| name_in(start, &known)).flatten();
        let Some((monster, adjectives, rest)) = named else { continue };
        let labelled = labelled_count(&words).filter(|_| found.is_empty());
        let count = counted.map(|(count, _)| count).filter(|_| !is_one).or(count_after(rest)).or(labelled);
        if is_meant || count.is_some() || is_first && adjectives == 0 {
            found.push((monster, count.or(is_one.then_some(1)).filter(|count| *count > 0)));
            at = words.len() - rest.len();
        }
    }
    found
}

/// The longest known name after the fewest adjectives, how many those are, and what follows it.
fn name_in<'t, 'a, T>(
    words: &'t [Token<'a>],
    known: impl Fn(&str) -> Option<T>,
) -> Option<(T, usize, &'t [Token<'a>])> {
    let adjectives = words.iter().take(MOST_ADJECTIVES).take_while(|it| it.is(",") || describes(it)).count();
    (0..=adjectives).filter(|at| words.has(*at, Token::is_word)).find_map(|at| {
        let name = words[at..]
            .iter()
            .take(LONGEST_NAME)
            .take_while(|it| it.is_word() || it.is_figures() || it.is(","));
        let mut ends = (at + 1..=at + name.count()).rev().filter(|end| !words.is(end - 1, ","));
        let (monster, rest) =
            ends.find_map(|end| Some((known(&words[at..end].written())?, &words[end..])))?;
        (!rest.has(0, |next| next.is_noun(REMAINS))).then_some((monster, at, rest))
    })
}

fn describes(word: &Token) -> bool {
    word.is_word() && !is_grammar(word) && !is_plural(word) && !word.is_noun(REMAINS) && !word.is_noun(UNITS)
}

/// The 4 of `Orcs 4`, `Orcs (4)`, `Orc x4` and `Orc patrol: 4`.
fn count_after(rest: &[Token]) -> Option<i64> {
    let rest = rest.past(rest.run("]"));
    let rest = rest
        .past(
            rest.has(0, |next| next.is_word() && !is_grammar(next) && !next.is_noun(UNITS) && !next.is("x"))
                .into(),
        )
        .skip("( : - , x");
    number_in(rest)
        .filter(|(_, after)| {
            !(after.has(0, Token::is_word) || after.is(0, "' % /") || after.is(0, "-") && after.is_glued(0))
        })
        .map(|it| it.0)
}

/// The 4 of `Number: 4` or `No. Appearing: 4`, which a table's column becomes.
fn labelled_count(words: &[Token]) -> Option<i64> {
    (0..words.len()).filter(|at| words.is(*at, NUMBER)).find_map(|at| {
        let value = words.past(at + 1).skip(".");
        value.number(1).filter(|_| value.is(0, ":"))
    })
}

/// Whether a column's heading says that it holds numbers of monsters.
pub fn heads_counts(heading: &str) -> bool {
    tokens(heading).iter().rfind(|word| !word.is(". :")).is_some_and(|last| last.is(NUMBER))
}
