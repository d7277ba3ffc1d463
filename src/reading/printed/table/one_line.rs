//! Puts back the line breaks that a slash command's option has lost.

use super::span::{BULLETS, Span, are_in_step, separator};
use crate::reading::clean::without_emphasis;
use crate::reading::prelude::*;
use crate::reading::printed::pipes::{is_rule, with_row_breaks};
use crate::reading::printed::stat::is_grammar;

/// More words than this after a die are a list.
const MOST_COLUMNS: usize = 4;

pub fn as_lines(line: &str) -> String {
    let line = &without_emphasis(&html_escape::decode_html_entities(line));
    with_row_breaks(line)
        .or_else(|| piped(line))
        .or_else(|| numbered(&line.replace('\t', " ")))
        .or_else(|| bulleted(line))
        .unwrap_or_else(|| listed(line))
}

/// Markdown with no rule, or with no outer pipes.
fn piped(line: &str) -> Option<String> {
    if line.contains("| |") && line.starts_with('|') {
        return Some(line.replace("| |", "|\n|"));
    }
    // Only the numbers show where a row ends.
    let words: Vec<_> = line.split(' ').filter(|word| !(word.contains("--") && is_rule(word))).collect();
    line.contains('|').then(|| numbered(&words.join(" ").replace('|', " | ")))?
}

/// A place where a row may start.
#[derive(Clone, Copy)]
pub struct Start {
    pub at: usize,
    /// Where its text starts.
    pub text: usize,
    pub span: Span,
    /// The mark before it and the mark after its rolls, or spaces.
    style: (char, char),
}

pub fn starts(line: &str) -> Vec<Start> {
    const STATS: &str = "ac hd hp ml mv att atk dmg thac0 sv al xp";
    let (words, mut found) = (tokens(line), Vec::<Start>::new());
    for (index, word) in
        words.iter().enumerate().filter(|(_, word)| word.depth == 0 && word.number().is_some())
    {
        let before = &words[index.saturating_sub(1)];
        if (!word.glued || before.is("; / |"))
            && found.last().is_none_or(|last| word.at >= last.text)
            && let Some((span, rest)) = Span::leading(&line[word.at..])
            && let Some((after, text)) = separator(rest)
        {
            // After a word, `a 3-legged mole` and `at 0 or less` are no rows. Nor is the 2 of `HD 2 AC 8`.
            let is_prose = span.to == 0 || rest.starts_with('-') && text.starts_with(char::is_lowercase);
            let is_stat = before.is(STATS)
                && (words.is(index + 1, STATS)
                    || words.is(index + 1, ", ;")
                    || words.has(index + 1, Token::is_dice));
            let mark = before.text.chars().next().filter(|c| ";/,".contains(*c)).unwrap_or(' ');
            let start = Start { at: word.at, text: line.len() - rest.len(), span, style: (mark, after) };
            found.extend((!(before.is_word() && is_prose || is_stat)).then_some(start));
        }
    }
    found
}

/// Whether an entry seems to hold the start of another: a capital after a word in lower case, or after a full stop.
pub fn runs_on(entry: &str) -> bool {
    let ends = |it: &Token| it.is(". ! ?") || it.is_lower() && !is_grammar(it);
    tokens(entry).windows(2).any(|pair| ends(&pair[0]) && pair[1].is_capital())
}

/// `1 Rats; 2-3 Bats`, `1. rats 2. bats` or `1 Rats 2 Bats`.
fn numbered(line: &str) -> Option<String> {
    let mut starts = starts(line);
    // The number in `Table 2` is the title's, if the rolls start again after it.
    if let [first, second, ..] = starts[..]
        && second.span.from <= first.span.from.max(1)
        && tokens(&line[..first.at]).last().is_some_and(|word| word.is("table chart list level tier part"))
    {
        starts.remove(0);
    }
    let firsts = (0..starts.len()).take(3).map(|first| &starts[first..]);
    let alike = firsts.clone().flat_map(|starts| [';', '/', ',', ' '].map(|mark| chain(line, starts, mark)));
    let chains = alike.chain(firsts.map(mixed_chain));
    let is_plausible = |chain: &Vec<Start>| {
        let spans: Vec<_> = chain.iter().map(|start| start.span).collect();
        let is_marked = chain.len() > 1
            && (chain[0].style.1 != ' '
                || chain.iter().all(|start| line[start.text..].trim_start().starts_with(char::is_uppercase)));
        let title = &line[..chain[0].at];
        // Where semicolons separate the rows, `for 3 days` is no row.
        let has_a_count = chain.iter().any(|start| start.style.0 == ';')
            && chain[1..].iter().any(|start| {
                start.style == (' ', ' ')
                    && line[..start.at].trim_end().ends_with(char::is_alphabetic)
                    && line[start.text..].trim_start().starts_with(char::is_lowercase)
            });
        (are_in_step(&spans) || is_marked)
            && (spans[0].from <= 1
                || spans.len() > 3
                || is_marked
                || spans.iter().any(|span| span.to > span.from))
            && !title.contains(';')
            && !has_a_count
    };
    // Of chains of one length, the first is the plainest.
    let chain =
        chains.filter(is_plausible).reduce(|best, next| if next.len() > best.len() { next } else { best })?;
    let ends = chain.iter().map(|start| start.at).chain([line.len()]);
    let rows = [0].into_iter().chain(chain.iter().map(|start| start.at)).zip(ends);
    Some(
        rows.map(|(from, to)| {
            line[from..to].trim_end_matches([';', '/', ',', '|', ' ', '#']).trim_end_matches(BULLETS).trim()
        })
        .collect::<Vec<_>>()
        .join("\n"),
    )
}

/// The rows that follow the first start, with a given mark before each.
fn chain(line: &str, starts: &[Start], mark: char) -> Vec<Start> {
    let first = starts[0];
    let alike: Vec<_> = starts[1..]
        .iter()
        .filter(|start| start.style.1 == first.style.1 && (mark == ' ' || start.style.0 == mark))
        .collect();
    let mut chain = vec![first];
    for (at, start) in alike.iter().enumerate() {
        let last = chain[chain.len() - 1];
        let has_text = line[last.text..start.at].contains(char::is_alphanumeric);
        let is_plain = mark != ' '
            || first.style.1 != ' '
            || line[start.text..].trim_start().starts_with(char::is_uppercase);
        let mut ahead = alike[at + 1..].iter().take(8);
        // A gap or an overlap is kept, unless the row that should come next is close behind.
        let is_out_of_step = is_plain
            && start.span.from >= last.span.from
            && !ahead.clone().any(|next| next.span.follows(last.span));
        // In `1 Pit with 2 rats 2 Bats`, the capital shows the row.
        let is_count = !is_plain
            && ahead.next().is_some_and(|next| {
                next.span.from == start.span.from
                    && line[next.text..].trim_start().starts_with(char::is_uppercase)
            });
        if has_text && !is_count && (start.span.follows(last.span) || is_out_of_step) {
            chain.push(**start);
        }
    }
    chain
}

/// Rows in step whose marks differ: `1-2 Rats 3. Bats 4. Fog`.
fn mixed_chain(starts: &[Start]) -> Vec<Start> {
    let mut chain = vec![starts[0]];
    for start in starts {
        chain.extend(Some(*start).filter(|start| start.span.follows(chain[chain.len() - 1].span)));
    }
    // A last one with no mark is more likely a count in the row before.
    while let [.., before, last] = chain[..]
        && last.style.1 == ' '
        && before.style.1 != ' '
    {
        chain.pop();
    }
    chain
}

fn bulleted(line: &str) -> Option<String> {
    let spaced = format!(" {line}");
    let bullet = BULLETS.into_iter().map(|bullet| format!(" {bullet} ")).find(|bullet| {
        let title = spaced.split(bullet.as_str()).next().unwrap_or_default();
        let is_titled = title.is_empty() || title.ends_with([':', ')', '*']) || title.starts_with(" #");
        let is_dash = bullet.contains(['-', '–', '+', '•', '·']);
        spaced.matches(bullet.as_str()).count() > 1 && (is_titled || !is_dash)
    })?;
    Some(spaced.replace(&bullet, "\n- "))
}

/// `rain / hail / sun` or `Weather: rain, hail, sun`.
fn listed(line: &str) -> String {
    let (line, marks) = (&line.replace('\t', "|"), [";", "|", " / ", "•", "·", ",", "/"]);
    let Some(mut entries) = marks.into_iter().map(|mark| split(line, mark)).find(|entries| entries.len() > 1)
    else {
        return line.to_owned();
    };
    // A spreadsheet's header with no rows under it.
    let is_column = |cell: &&str| !cell.contains(|c: char| c.is_ascii_digit());
    let names_rolls = tokens(entries[0].trim_matches('"'))
        .iter()
        .all(|word| word.is_dice() || word.is("roll die dice min weight d %"));
    if names_rolls && entries.len() <= MOST_COLUMNS && entries[1..].iter().all(is_column) {
        return String::new();
    }
    if let Some((title, first)) = entries[0].split_once(": ").filter(|_| !entries[1].contains(": ")) {
        entries[0] = first;
        return format!("{title}:\n- {}", entries.join("\n- "));
    }
    format!("- {}", entries.join("\n- "))
}

/// Splits outside brackets, and not inside `1,000` or `1/2`.
fn split<'a>(line: &'a str, mark: &str) -> Vec<&'a str> {
    let (words, mut entries, mut start) = (tokens(line), Vec::new(), 0);
    for (at, word) in words.iter().enumerate().filter(|(_, word)| word.depth == 0 && word.is(mark.trim())) {
        let is_fraction = word.is("/")
            && at > 0
            && words[at - 1].is_figures()
            && words.has(at + 1, |it| it.glued && it.is_figures());
        if !(is_fraction || words.groups_thousands(at) || mark.starts_with(' ') && word.glued) {
            entries.push(line[start..word.at].trim());
            start = word.end();
        }
    }
    entries.push(line[start..].trim());
    entries.retain(|entry| !entry.is_empty());
    entries
}
