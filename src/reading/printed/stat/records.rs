//! Turns the attacks of YAML or JSON, which are a list of records, into attacks as a book prints them.

use crate::reading::prelude::*;

const COUNT: &str = "count number num times quantity";
const NAME: &str = "name type weapon attack";
const DAMAGE: &str = "damage dmg dice";
const EFFECT: &str = "effect effects rider";
const IGNORED: &str = "bonus hit range reach";
/// The parts of an attack in the order that a book has them, each with the text that goes around it.
const PARTS: [(&str, &str, &str); 4] =
    [(COUNT, "", " x "), (NAME, "", " "), (DAMAGE, "", ""), (EFFECT, " plus ", "")];

pub fn as_attacks(text: &str) -> String {
    let words = tokens(text);
    let list = (0..words.len()).find_map(|at| {
        let start = at + key(&words[at..], "attack attacks")?;
        let marks = gap(words.past(start));
        let is_list = words[start..start + marks].has_any("- {");
        (is_list && any_key(words.past(start + marks)).is_some()).then_some((start, start + marks))
    });
    let Some((start, mut at)) = list else { return text.to_owned() };
    let outer = words[start].depth;
    let mut records = vec![<[String; 4]>::default()];
    while let Some(length) = any_key(words.past(at)).filter(|_| words[at].depth >= outer) {
        let value = value(words.past(at + length));
        if let Some(part) = PARTS.iter().position(|(keys, ..)| key(&words[at..], keys).is_some()) {
            if records.last().is_some_and(|record| !record[part].is_empty()) {
                records.push(Default::default());
            }
            let (spelt, (_, before, after)) = (value.trimmed(is_mark).written(), PARTS[part]);
            if let Some(record) = records.last_mut().filter(|_| !matches!(&*spelt, "" | "null")) {
                record[part] = format!("{before}{spelt}{after}");
            }
        }
        at += length + value.len();
        at += gap(words.past(at));
    }
    let attacks: Vec<_> = records.iter().map(|record| record.concat()).collect();
    let rest = words.get(at).map_or("", |next| &text[next.at..]);
    format!("{} {}\n{rest}", &text[..words[start].at], attacks.join("; "))
}

/// The length of a leading key and its colon.
fn key(tokens: &[Token], keys: &str) -> Option<usize> {
    let colon = 1 + usize::from(tokens.is(1, "\""));
    (tokens.is(0, keys) && tokens.is(colon, ":")).then_some(colon + 1)
}

/// `to hit:` and `attack bonus:` are keys of two words.
fn any_key(tokens: &[Token]) -> Option<usize> {
    let two =
        || key(tokens.past(1), IGNORED).filter(|_| tokens.is(0, "to attack hit")).map(|length| length + 1);
    [COUNT, NAME, DAMAGE, EFFECT, IGNORED].into_iter().find_map(|keys| key(tokens, keys)).or_else(two)
}

/// All before the end of the line or the record, or before the next key.
fn value<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let ends = |at: &usize| {
        let rest = &tokens[*at..];
        let is_key = rest.is(1, ":") || (rest.is(1, "\"") && rest.is(2, ":")) || any_key(rest).is_some();
        rest[0].is_break() || rest.is(0, "}") || (rest[0].is_word() && is_key)
    };
    &tokens[..(0..tokens.len()).find(ends).unwrap_or(tokens.len())]
}

fn is_mark(token: &Token) -> bool {
    token.is_break() || token.is("- , \" ' [ ] { }")
}

fn gap(tokens: &[Token]) -> usize {
    tokens.iter().take_while(|token| is_mark(token)).count()
}
