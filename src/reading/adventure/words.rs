//! Sentences and words of running text.

/// A full stop after one of these ends no sentence.
const ABBREVIATIONS: &str = "vs v no ft approx e.g i.e p pp pg st lvl dmg att atk dam mr mrs dr";

pub struct Word<'a> {
    pub text: &'a str,
    pub lower: String,
    pub start: usize,
    /// What stands between it and the word before, without spaces.
    pub gap: &'a str,
}

impl Word<'_> {
    pub fn is(&self, list: &str) -> bool {
        is_among(&self.lower, list)
    }

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_figure(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }
}

/// `list` is words with a space between them.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|it| it == word)
}

pub fn has(words: &[Word], list: &str) -> bool {
    words.iter().any(|it| it.is(list))
}

/// `2d4+1`, `1-6`, `2.10`, `half-orc` and `ogre's` are each one word.
pub fn words(text: &str) -> Vec<Word<'_>> {
    let (mut found, mut start, mut last_end) = (Vec::new(), None, 0);
    let mut chars = text.char_indices().chain([(text.len(), ' ')]).peekable();
    let mut before = ' ';
    while let Some((at, c)) = chars.next() {
        let after = chars.peek().map_or(' ', |it| it.1);
        let joins = match c {
            '-' | '–' | '\'' | '’' => after.is_alphanumeric(),
            '+' | '.' | ',' | '/' => before.is_ascii_digit() && after.is_ascii_digit(),
            _ => false,
        };
        match start {
            None if c.is_alphanumeric() => start = Some(at),
            Some(from) if !c.is_alphanumeric() && !joins => {
                let (word, gap) = (&text[from..at], text[last_end..from].trim_matches(' '));
                found.push(Word { text: word, lower: word.to_lowercase(), start: from, gap });
                (start, last_end) = (None, at);
            }
            _ => {}
        }
        before = c;
    }
    found
}

/// Those of one paragraph. A table's row is one. A stop inside brackets ends none, unless they run on for too long.
pub fn sentences(paragraph: &str) -> Vec<&str> {
    const LONGEST_ASIDE: usize = 300;
    if paragraph.starts_with('|') {
        return vec![paragraph];
    }
    let (mut found, mut from, mut opened) = (Vec::new(), 0, None);
    for (at, c) in paragraph.char_indices() {
        match c {
            '(' => opened = Some(at),
            ')' => opened = None,
            '.' | '!' | '?' if opened.is_none_or(|opened| at - opened > LONGEST_ASIDE) => {
                let rest = paragraph[at + 1..].trim_start_matches(['"', '”', '’']);
                let goes_on = || {
                    let last = paragraph[from..at].rsplit([' ', '(']).next().unwrap_or_default();
                    is_among(&last.to_lowercase(), ABBREVIATIONS) || rest[1..].starts_with(char::is_lowercase)
                };
                if rest.starts_with(' ') && !goes_on() {
                    let end = paragraph.len() - rest.len();
                    found.push(paragraph[from..end].trim());
                    from = end;
                }
            }
            _ => {}
        }
    }
    found.push(paragraph[from..].trim());
    found.retain(|it| !it.is_empty());
    found
}

/// The same for a noun and its plural, though it may be neither.
pub fn stem(lower: &str) -> String {
    const ENDINGS: [(&str, &str); 7] =
        [("ves", "f"), ("ies", "y"), ("ie", "y"), ("men", "man"), ("ss", "ss"), ("us", "us"), ("s", "")];
    let singular = ENDINGS.iter().find_map(|(many, one)| Some(format!("{}{one}", lower.strip_suffix(many)?)));
    singular
        .as_deref()
        .unwrap_or(lower)
        .trim_end_matches('e')
        .replace(['-', '–'], "")
        .replace("mold", "mould")
        .replace("gray", "grey")
}

/// On one line, with single spaces.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|it| !it.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// The 2 of `2 in 6`, `2-in-6`, `2:6` and `1-2 on a d6`.
pub fn chance_in_six(words: &[Word]) -> Option<i64> {
    let faces = |text: &str| text.rsplit(['-', '–']).next()?.parse().ok().filter(|it| (1..=6).contains(it));
    words.iter().enumerate().find_map(|(at, word)| {
        let mut next = words[at + 1..].iter().take(3).filter(|it| !it.is("a"));
        let (link, die) = (next.next(), next.next());
        let is_spelt_out = link.is_some_and(|it| it.is("in on")) && die.is_some_and(|it| it.is("6 d6 1d6"));
        let is_odds = link.is_some_and(|it| it.gap == ":" && it.is("6"));
        word.lower.strip_suffix("-in-6").or((is_spelt_out || is_odds).then_some(word.text)).and_then(faces)
    })
}

/// The `7` and the `well` of `room 7. well`, which is in lower case.
pub fn key_and_name(typed: &str) -> (&str, &str) {
    let bare = typed.trim_start_matches("room ").trim_start_matches("area ").trim_start_matches('#');
    let (key, name) = bare.split_once(' ').unwrap_or((bare, ""));
    (key.trim_end_matches(['.', ':']), name.trim_end_matches('…'))
}
