//! What bold type says in a room's description: its key, and which words name the monster.

use crate::reading::prelude::*;

/// `**12** The kitchen` has no twelve of anything, and `**12** rats` has.
pub fn without_key(typed: &str) -> &str {
    let parts = typed.trim_start().strip_prefix("**").and_then(|rest| rest.split_once("** "));
    let is_keyed = |(key, rest): &(&str, &str)| {
        let mut first = rest.trim_start_matches('*').split(['.', ':']).map(str::trim);
        key.chars().all(|c| c.is_ascii_digit() || c == '.')
            && rest.trim_start_matches('*').starts_with(char::is_uppercase)
            && first.next().is_some_and(|sentence| !tokens(sentence).has_any("AC HD"))
    };
    parts.filter(is_keyed).map_or(typed, |(_, rest)| rest)
}

/// The last words in bold that are among the heading's, if they could be a name.
pub fn name_in(typed: &str, heading: &[Token]) -> Option<String> {
    let heading = heading.written();
    let spans = typed.split("**").skip(1).step_by(2).map(plain);
    let is_a_name = |words: &String| {
        let own = tokens(words);
        (1..=4).contains(&own.len()) && own.iter().all(Token::is_word) && heading.contains(words)
    };
    spans.take_while(|it| !tokens(it).has_any("AC HD")).filter(is_a_name).last()
}
