//! The rolls that a row stands for: `4`, `3–5`, `91-00`, `2 or less`, `12+`.

use crate::reading::prelude::*;

pub const DASHES: &str = "- ‐ ‑ ‒ – — −";
pub const BULLETS: [char; 8] = ['-', '*', '+', '•', '·', '–', '◦', '▪'];
/// Characters of a line that may hold its rolls.
const REACH: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub from: i64,
    pub to: i64,
    pub or_less: bool,
    pub or_more: bool,
}

impl Span {
    pub fn new(from: i64, to: i64) -> Self {
        Self { from, to, or_less: false, or_more: false }
    }

    /// Whether it starts on the roll after another ends. On a d66, 21 follows 16.
    pub fn follows(self, earlier: Self) -> bool {
        let carries = earlier.to > 10 && matches!(earlier.to % 10, 4 | 6 | 8) && self.from % 10 == 1;
        let next_ten = self.from / 10 == earlier.to / 10 + 1
            || (self.from % 100 == 11 && self.from / 100 == earlier.to / 100 + 1);
        self.from == earlier.to + 1 || (carries && next_ten) || (earlier.to == 9 && self.to == 0)
    }

    /// A cell that holds rolls and nothing else.
    pub fn whole(cell: &str) -> Option<Self> {
        let cell = cell.trim().trim_start_matches(['\'', '(', '[', '#']);
        // A spreadsheet may show 3 as `3.0` or `3E+00`.
        let decimal =
            cell.parse::<f64>().ok().filter(|number| cell.contains(['.', 'E']) && number.fract() == 0.0);
        if let Some(number) = decimal.filter(|number| number.abs() < 1e9 && !cell.ends_with('.')) {
            return Some(Self::new(number as i64, number as i64));
        }
        let (span, rest) = Self::leading(cell)?;
        match rest.trim_matches(['.', ')', ']', ':', '%', ' ', '*']) {
            "" => Some(span),
            "-" | "–" => Some(Self { or_less: true, ..span }),

            _ => None,
        }
    }

    /// The rolls that a line starts with, and the rest of it.
    pub fn leading(line: &str) -> Option<(Self, &str)> {
        let words = tokens(&line[..line.char_indices().nth(REACH).map_or(line.len(), |(at, _)| at)]);
        let (span, length) = compared(&words).or_else(|| ranged(&words))?;
        let last = words[length - 1];
        Some((span, &line[last.end()..]))
    }
}

/// `<3`, `≥ 12`, `up to 2`
fn compared(words: &[Token]) -> Option<(Span, usize)> {
    let at = if words.is(1, "= to") { 2 } else { 1 };
    let is_strict = at == 1 && words.is(0, "< > under below over above");
    let is_less = words.is(0, "< ≤ under below") || (words.is(0, "up") && at == 2);
    let number = words.number(at).filter(|_| is_less || words.is(0, "> ≥ over above"))?;
    let number = number + i64::from(is_strict) * if is_less { -1 } else { 1 };
    Some((Span { or_less: is_less, or_more: !is_less, ..Span::new(number, number) }, at + 1))
}

fn ranged(words: &[Token]) -> Option<(Span, usize)> {
    let sign = usize::from(words.is(0, DASHES) && words.is_glued(1));
    let from = words.number(sign)? * if sign > 0 { -1 } else { 1 };
    // Zeros are the top of a percentile die.
    let top = |at: usize| 10_i64.pow(words[at].text.len().min(9) as u32);
    let mut length = sign + 1;
    let mut span = Span::new(from, from);
    let dashes = words
        .past(length)
        .iter()
        .take(2)
        .take_while(|token| token.is(DASHES) || token.is("to . ~ …"))
        .count();
    let is_dotted = dashes == 1 && words.is(length, ".");
    if let Some(to) = words.number(length + dashes).filter(|_| dashes > 0 && !is_dotted) {
        let to = if to == 0 && from > 0 { top(length + dashes) } else { to };
        // In `1 - 3 rats` the dash only follows the roll. In `1 - 3 Rats` it does not.
        let is_spaced = !words[length].glued && words[length].is(DASHES);
        let after = words.past(length + dashes + 1);
        let is_range = after.is(0, DASHES)
            && after[0].glued
            && after.has(1, |most| most.glued && most.number() > Some(to));
        let counts = is_spaced
            && (is_range || after.has(0, |next| next.text.starts_with(char::is_lowercase) && !next.is("or")));
        if to >= from && !counts {
            (span.to, length) = (to, length + dashes + 1);
        }
    } else if from == 0 && words[sign].text.len() > 1 {
        span = Span::new(top(sign), top(sign));
    }
    while words.is(length, ", / & or") && words.number(length + 1) == Some(span.to + 1) {
        (span.to, length) = (span.to + 1, length + 2);
    }
    length += usize::from(words.is(length, "%") && words[length].glued && span.to > span.from);
    if words.is(length, "or and")
        && words.is(length + 1, "less lower below under fewer more higher above over up greater")
    {
        span.or_less = words.is(length + 1, "less lower below under fewer");
        (span.or_more, length) = (!span.or_less, length + 2);
    } else if words.is(length, "+") && words[length].glued {
        (span.or_more, length) = (true, length + 1);
    }
    Some((span, length))
}

/// The mark after a row's rolls (a space if there is none), and the text after it.
/// `None` for a number that is no roll, as in `1.5 tons`, `3-in-6` or `1st`.
pub fn separator(rest: &str) -> Option<(char, &str)> {
    let rest = rest.trim_start_matches(['*', '†']);
    let is_spaced = rest.is_empty() || rest.starts_with(' ');
    let after = rest.trim_start();
    let Some(mark) = after.chars().next().filter(|c| ".):]-–—=|,".contains(*c)) else {
        // A web page's cells may paste with nothing between them, as in `1Rats`.
        let is_word = after.starts_with(char::is_uppercase)
            && after.chars().nth(1).is_some_and(|next| next.is_lowercase() || next == ' ');
        return (is_spaced || is_word).then_some((' ', after));
    };
    let (is_dash, tail) = ("-–—".contains(mark), &after[mark.len_utf8()..]);
    let is_figure = tail.starts_with(|c: char| c.is_ascii_digit());
    if is_dash && is_spaced && is_figure {
        return Some((' ', after));
    }
    // `1-rat` may be a row, and `3-legged` may not, so this dash counts for no more than a space.
    if is_dash && !is_spaced && tail.starts_with(char::is_lowercase) {
        return (!tail.starts_with("in-")).then_some((' ', tail));
    }
    let tail = tail.trim_start_matches([')', ':', '-', '–', '—', '>']).trim_start();
    let text = tail.strip_prefix("- ").or(tail.strip_prefix("– ")).unwrap_or(tail);
    (is_spaced || mark == ')' || !is_figure).then_some((if is_dash { '-' } else { mark }, text))
}

/// Whether at least half of the spans come straight after the one before.
pub fn are_in_step(spans: &[Span]) -> bool {
    let steps = spans.windows(2).filter(|pair| pair[1].follows(pair[0]) || pair[0].follows(pair[1])).count();
    steps > 0 && 2 * steps + 1 >= spans.len()
}
