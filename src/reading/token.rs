//! Splits text into words, numbers, dice and marks.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Word,
    Number(i64),
    Dice,
    Mark(char),
    /// The end of a line.
    Break,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Its byte offset.
    pub at: usize,
    /// No space comes before it.
    pub glued: bool,
    /// The brackets that are open around it. A bracket is outside itself.
    pub depth: usize,
}

/// Larger numbers are capped at this: every limit refuses it, and adding a few cannot overflow.
const HUGE: i64 = 1_000_000_000_000;

/// Brackets nested deeper than this are plain marks, which bounds how often a token is searched.
const DEEPEST: usize = 8;

/// Whether a word is in a space-separated list, in any letter case.
pub fn is_among(word: &str, list: &str) -> bool {
    list.as_bytes().split(|byte| *byte == b' ').any(|known| known.eq_ignore_ascii_case(word.as_bytes()))
}

/// As [`is_among`], in the singular or the plural.
pub fn is_noun_among(word: &str, nouns: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let with_y = word.strip_suffix("ies").map(|stem| format!("{stem}y"));
    let forms = [Some(&*word), word.strip_suffix('s'), word.strip_suffix("es"), with_y.as_deref()];
    forms.into_iter().flatten().any(|form| is_among(form, nouns))
}

impl Token<'_> {
    pub fn is(&self, list: &str) -> bool {
        is_among(self.text, list)
    }

    pub fn is_noun(&self, nouns: &str) -> bool {
        self.is_word() && is_noun_among(self.text, nouns)
    }

    /// The byte offset just past it.
    pub fn end(&self) -> usize {
        self.at + self.text.len()
    }

    pub fn is_lower(&self) -> bool {
        self.text.starts_with(char::is_lowercase)
    }

    pub fn is_capital(&self) -> bool {
        self.is_word() && !self.is_lower()
    }

    pub fn number(&self) -> Option<i64> {
        if let Kind::Number(number) = self.kind { Some(number) } else { None }
    }

    pub fn is_word(&self) -> bool {
        self.kind == Kind::Word
    }

    pub fn is_dice(&self) -> bool {
        self.kind == Kind::Dice
    }

    pub fn is_break(&self) -> bool {
        self.kind == Kind::Break
    }

    pub fn is_figures(&self) -> bool {
        matches!(self.kind, Kind::Number(_) | Kind::Dice)
    }

    pub fn opens(&self) -> bool {
        matches!(self.kind, Kind::Mark('(' | '[' | '{'))
    }

    pub fn closes(&self) -> bool {
        matches!(self.kind, Kind::Mark(')' | ']' | '}'))
    }
}

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let (mut at, mut glued, mut depth) = (0, false, 0_usize);
    while let Some(c) = text[at..].chars().next() {
        if c.is_whitespace() && c != '\n' {
            (at, glued) = (at + c.len_utf8(), false);
            continue;
        }
        // The `x` of `2xclaw` is no part of a word.
        let is_times =
            c == 'x' && text[..at].ends_with(|c: char| c.is_ascii_digit()) && word(&text[at..]) > "xpv".len();
        let (kind, length) = if is_times { (Kind::Word, 1) } else { next(&text[at..], c) };
        let mut token = Token { kind, text: &text[at..at + length], at, glued, depth };
        if token.opens() {
            depth += 1;
        } else if token.closes() {
            depth = depth.saturating_sub(1);
            token.depth = depth;
        }
        if token.depth >= DEEPEST && (token.opens() || token.closes()) {
            token.kind = Kind::Mark(char::REPLACEMENT_CHARACTER);
        }
        tokens.push(token);
        (at, glued) = (at + length, kind != Kind::Break);
    }
    tokens
}

fn next(rest: &str, first: char) -> (Kind, usize) {
    let count = digits(rest);
    if let Some(length) = sides(&rest[count..]).filter(|_| count > 0 || !is_damage_label(rest)) {
        (Kind::Dice, count + length)
    } else if count > 0 && ["-hand", "-head"].iter().any(|word| starts_with(&rest[count..], word)) {
        (Kind::Word, count + 1 + word(&rest[count + 1..]))
    } else if count == 1 && starts_with(rest, "2h") && !rest[2..].starts_with(char::is_alphanumeric) {
        (Kind::Word, 2)
    } else if count > 0 {
        // Hit dice may be `3D+1`.
        let length = count + usize::from(rest[count..].starts_with("D+"));
        (Kind::Number(rest[..count].parse().map_or(HUGE, |number: i64| number.min(HUGE))), length)
    } else if starts_with(rest, "thac0") {
        (Kind::Word, "thac0".len())
    } else if matches!(first, 'x' | 'X') && sides(&rest[1..]).is_some() {
        (Kind::Word, 1)
    } else if first.is_alphabetic() {
        (Kind::Word, word(rest))
    } else {
        (if first == '\n' { Kind::Break } else { Kind::Mark(first) }, first.len_utf8())
    }
}

pub fn starts_with(text: &str, start: &str) -> bool {
    text.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start))
}

pub fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// The length of a leading `d6` or `d%`.
fn sides(text: &str) -> Option<usize> {
    let rest = text.strip_prefix(['d', 'D'])?;
    let length = if rest.starts_with('%') { 1 } else { digits(rest) };
    (length > 0).then_some(length + 1)
}

/// In `D1-6`, `D1d6` and `D1 level`, the first letter is no die.
fn is_damage_label(text: &str) -> bool {
    let (low, rest) = text[1..].split_at(digits(&text[1..]));
    let high = rest.strip_prefix('-').map_or("", |high| &high[..digits(high)]);
    let is_one = low == "1" && (rest.starts_with(['(', '+']) || starts_with(rest, " level"));
    text.starts_with('D') && (is_one || sides(rest).is_some() || (high.len(), high) > (low.len(), low))
}

/// The length of letters and of the hyphens and apostrophes between them.
fn word(text: &str) -> usize {
    let ends = |&(at, c): &(usize, char)| {
        let after = &text[at + c.len_utf8()..];
        let joins =
            matches!(c, '-' | '\'') && after.starts_with(char::is_alphabetic) && sides(after).is_none();
        !(c.is_alphabetic() || joins || ('\u{300}'..='\u{36f}').contains(&c))
    };
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
}

/// Looks at tokens by index, where an index past the end matches nothing. Lists are as [`is_among`] takes them.
pub trait Tokens<'a>: AsRef<[Token<'a>]> {
    fn has(&self, at: usize, test: impl Fn(&Token<'a>) -> bool) -> bool {
        self.as_ref().get(at).is_some_and(test)
    }

    fn is(&self, at: usize, list: &str) -> bool {
        self.has(at, |token| token.is(list))
    }

    fn is_glued(&self, at: usize) -> bool {
        self.has(at, |token| token.glued)
    }

    fn number(&self, at: usize) -> Option<i64> {
        self.as_ref().get(at)?.number()
    }

    fn has_any(&self, list: &str) -> bool {
        self.as_ref().iter().any(|token| token.is(list))
    }

    /// How many tokens at the start are in the list.
    fn run(&self, list: &str) -> usize {
        self.as_ref().iter().take_while(|token| token.is(list)).count()
    }

    /// The first tokens, up to this many.
    fn head(&self, most: usize) -> &[Token<'a>] {
        self.as_ref().get(..most).unwrap_or(self.as_ref())
    }

    /// The tokens from an index on.
    fn past(&self, at: usize) -> &[Token<'a>] {
        self.as_ref().get(at..).unwrap_or_default()
    }

    /// Without the first token, if it is in the list.
    fn skip(&self, list: &str) -> &[Token<'a>] {
        self.past(usize::from(self.is(0, list)))
    }

    /// Without the tokens at either end that pass a test.
    fn trimmed(&self, test: impl Fn(&Token<'a>) -> bool) -> &[Token<'a>] {
        let rest = self.past(self.as_ref().iter().take_while(|token| test(token)).count());
        &rest[..rest.len() - rest.iter().rev().take_while(|token| test(token)).count()]
    }

    /// What a leading bracket holds, and what follows it. One that is never closed holds the rest.
    fn bracket(&self) -> Option<(&[Token<'a>], &[Token<'a>])> {
        let (open, rest) = self.as_ref().split_first().filter(|(first, _)| first.opens())?;
        let length = rest.iter().take_while(|token| token.depth > open.depth).count();
        Some((&rest[..length], rest.past(length + 1)))
    }

    /// Whether the comma at an index is inside a number, as in `1,200`.
    fn groups_thousands(&self, at: usize) -> bool {
        let is_group = |next: &Token| next.glued && next.number().is_some() && next.text.len() == 3;
        at > 0
            && self.is(at, ",")
            && self.is_glued(at)
            && self.number(at - 1).is_some()
            && self.has(at + 1, is_group)
    }

    /// The text, on one line.
    fn written(&self) -> String {
        let words = self.as_ref().iter().filter(|token| !token.is_break());
        words
            .flat_map(|it| [if it.glued { "" } else { " " }, it.text])
            .collect::<String>()
            .trim_start()
            .to_owned()
    }
}

impl<'a> Tokens<'a> for [Token<'a>] {}

/// A value that the tokens start with, and the tokens after it.
pub type Leading<'t, 'a, T> = Option<(T, &'t [Token<'a>])>;
