//! Undoes what web pages, Markdown, PDFs and phones do to text.

use unicode_normalization::UnicodeNormalization;

use super::token::{is_among, starts_with};

/// Tags that end a line. A word in angle brackets that is in none of these lists is the author's own text.
const BLOCK_TAGS: &str = "br p div li ul ol tr table tbody thead hr h1 h2 h3 h4 h5 h6 blockquote section";
const CELL_TAGS: &str = "td th";
const INLINE_TAGS: &str = "a b i u s em strong span sup sub small big code font img mark del center";
const LONGEST_TAG: usize = 500;

/// For pasted text that is searched for figures: [`normal_lines`], with no markup.
pub fn plain(pasted: &str) -> String {
    normal_lines(&without_markup(&pasted.replace("\\n", "\n")).replace('_', " "))
}

/// For pasted text that is shown again: one line with no markup, which keeps its own dashes and quotes.
pub fn for_display(pasted: &str) -> String {
    single_spaced(&unescaped(&visible(&without_markup(pasted))))
}

/// For typed text: ASCII dashes and quotes, `x` for `×`, single spaces, and no Markdown escapes.
/// Letter case and asterisks stay, since both can carry meaning.
pub fn normal_lines(typed: &str) -> String {
    let mut normal = String::with_capacity(typed.len());
    for c in unescaped(&visible(typed)).chars() {
        match c {
            '\u{2010}'..='\u{2015}' | '−' | '﹣' | '➖' => normal.push('-'),
            '×' | '✕' | '✖' | '⨯' => normal.push('x'),
            '’' | '‘' | 'ʼ' | '′' | '´' => normal.push('\''),
            '“' | '”' | '„' | '″' => normal.push('"'),
            '⁄' | '∕' => normal.push('/'),
            '！'..='～' | 'ﬀ'..='ﬄ' => normal.extend(c.nfkc()),
            '\u{200e}' | '\u{200f}' | '\u{fe0f}' => {}
            _ => normal.push(c),
        }
    }
    normal.lines().map(single_spaced).collect::<Vec<_>>().join("\n")
}

/// As [`normal_lines`], with line breaks as spaces.
pub fn normal_line(typed: &str) -> String {
    single_spaced(&normal_lines(typed))
}

/// With `\n` for every line ending, ASCII digits and spaces, and no invisible characters. Tabs stay.
pub fn visible(text: &str) -> String {
    let shown = |c| match c {
        '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => None,
        '０'..='９' | '\u{a0}' => c.nfkc().next(),
        _ => Some(if c.is_control() && c != '\t' { ' ' } else { c }),
    };
    text.replace("\r\n", "\n").chars().filter_map(shown).collect()
}

fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn unescaped(text: &str) -> String {
    let mut chars = text.chars().peekable();
    let next =
        || chars.next().map(|c| chars.next_if(|next| c == '\\' && next.is_ascii_punctuation()).unwrap_or(c));
    std::iter::from_fn(next).collect()
}

fn without_markup(text: &str) -> String {
    let text = without_roller_markup(&without_tags(text));
    without_links(&without_emphasis(&html_escape::decode_html_entities(&text)))
}

/// Block tags become line breaks, and table cells become pipes.
pub fn without_tags(text: &str) -> String {
    let mut pieces = text.split('<');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |plain, piece| {
        let (tag, after) =
            piece.split_once('>').filter(|(tag, _)| tag.len() < LONGEST_TAG).unwrap_or_default();
        match tag.trim_start_matches('/').split([' ', '/']).next().unwrap_or_default() {
            name if is_among(name, BLOCK_TAGS) => plain + "\n" + after,
            name if is_among(name, CELL_TAGS) && !tag.starts_with('/') => plain + "|" + after,
            name if is_among(name, CELL_TAGS) || is_among(name, INLINE_TAGS) => plain + after,
            _ if starts_with(tag, "!--") => plain + after,
            _ => plain + "<" + piece,
        }
    })
}

/// Obsidian's `` `dice: 1d6|avg` `` shows as `1d6`, and `` `dice: 1d20+2|text(+2)` `` as `+2`.
fn without_roller_markup(text: &str) -> String {
    let mut pieces = text.split("`dice:");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |plain, piece| {
        let (code, after) = piece.split_once('`').unwrap_or((piece, ""));
        let label = code.split_once("|text(").and_then(|(_, label)| label.split(')').next());
        plain + label.or(code.split(['|', '\\']).next()).unwrap_or_default().trim() + after
    })
}

/// `[words](address)` becomes its words.
fn without_links(text: &str) -> String {
    let words_of = |piece: &str| {
        let (before, address) = piece.strip_suffix(')')?.rsplit_once("](")?;
        let (before, words) = before.rsplit_once('[')?;
        (address.contains(['/', '#', '.']) && !address.contains(' ')).then(|| [before, words].concat())
    };
    text.split_inclusive(')').map(|piece| words_of(piece).unwrap_or_else(|| piece.to_owned())).collect()
}

/// Drops backticks, and asterisks and underscores that pair up. The stars of `HD 3**` stay.
pub fn without_emphasis(text: &str) -> String {
    let mut chars: Vec<Option<char>> = Vec::with_capacity(text.len());
    // For each of the two marks, the places of those that are still open.
    let mut open = [Vec::new(), Vec::new()];
    let mut input = text.chars().filter(|c| *c != '`').peekable();
    let mut before = ' ';
    while let Some(c) = input.next() {
        let start = chars.len();
        chars.push(Some(c));
        if c == '\\' {
            chars.extend(input.next_if(char::is_ascii_punctuation).map(Some));
        } else if matches!(c, '*' | '_') {
            while input.next_if_eq(&c).is_some() {
                chars.push(Some(c));
            }
            let after = input.peek().copied().unwrap_or(' ');
            let open = &mut open[usize::from(c == '_')];
            let multiplies = before.is_ascii_digit() && after.is_ascii_digit();
            if !open.is_empty() && !before.is_whitespace() && !multiplies {
                for closer in start..chars.len() {
                    let Some(opener) = open.pop() else { break };
                    (chars[opener], chars[closer]) = (None, None);
                }
            } else if !before.is_alphanumeric() && !after.is_whitespace() && !",;)".contains(after) {
                open.extend(start..chars.len());
            }
        }
        before = c;
    }
    chars.into_iter().flatten().collect()
}
