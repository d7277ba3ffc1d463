//! Keeps users' text from acting as Discord markup, and turns markup back into plain text.

/// Characters that can start markup anywhere in a line.
const MARKUP: &[char] = &['\\', '*', '_', '~', '`', '|', '[', '<', '@'];

/// Text that Discord will show as typed, on one line. Its links still work.
pub fn escape(text: &str) -> String {
    escape_except(text, link)
}

/// As [`escape`], and what was picked from Discord's own lists shows as picked. A message pings only those
/// whom it lists, so a mention here pings nobody.
pub fn escape_prose(text: &str) -> String {
    escape_except(&text.replace("<@!", "<@"), |rest| link(rest).or_else(|| picked(rest)))
}

/// The link that the text starts with. Discord reads no markup in one, so a backslash would become part of it.
fn link(text: &str) -> Option<&str> {
    if let Some(inside) = text.strip_prefix('<').filter(|it| it.starts_with('h')) {
        return link(inside).filter(|it| inside[it.len()..].starts_with('>')).map(|it| &text[..it.len() + 2]);
    }
    let address = text.strip_prefix("https://").or_else(|| text.strip_prefix("http://"))?;
    let ends = |(at, c): &(usize, char)| {
        !(c.is_alphanumeric() || "-._~:/?#@!$&'()+,;=%".contains(*c))
            || ["@everyone", "@here"].iter().any(|ping| address[*at..].starts_with(ping))
    };
    let length = address.char_indices().find(ends).map_or(address.len(), |(at, _)| at);
    address.starts_with(char::is_alphanumeric).then(|| &text[..text.len() - address.len() + length])
}

/// The mention, channel, server's emoji or moment that the text starts with.
fn picked(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('<')?;
    let tag = &inside[..inside.find(['<', '>']).filter(|end| inside[*end..].starts_with('>'))?];
    let is_id = |id: &str| !id.is_empty() && id.bytes().all(|it| it.is_ascii_digit());
    let is_word =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let is_picked = match tag.split(':').collect::<Vec<_>>()[..] {
        [only] => ["@&", "@", "#"].iter().any(|mark| only.strip_prefix(mark).is_some_and(is_id)),
        ["" | "a", name, id] => is_word(name) && is_id(id),
        ["t", seconds] => is_id(seconds),
        ["t", seconds, style] => is_id(seconds) && style.len() == 1 && is_word(style),
        _ => false,
    };
    is_picked.then(|| &text[..tag.len() + 2])
}

/// `kept` gives the start of a text, if that is to stay as it is.
fn escape_except(text: &str, kept: fn(&str) -> Option<&str>) -> String {
    let (mut escaped, mut rest) = (String::with_capacity(text.len()), text);
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    while let Some(c) = rest.chars().next() {
        if let Some(whole) = kept(rest) {
            escaped += whole;
            rest = &rest[whole.len()..];
            continue;
        }
        let at = text.len() - rest.len();
        let follows_a_bracket = c == '(' && escaped.ends_with(']');
        let numbers_a_list = at > 0 && at == digits && rest.starts_with(". ");
        if MARKUP.contains(&c) || follows_a_bracket || numbers_a_list || (at == 0 && "#>-".contains(c)) {
            escaped.push('\\');
        }
        escaped.push(if c.is_control() { ' ' } else { c });
        rest = &rest[c.len_utf8()..];
    }
    escaped
}

/// A message as a reader sees it, for files and terminals. Spoiler bars stay.
pub fn plain(message: &str) -> String {
    let mut plain = String::with_capacity(message.len());
    let mut in_code = false;
    let mut chars = message.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '`' => {
                in_code = !in_code;
                plain.push(c);
            }
            _ if in_code => plain.push(c),
            '\\' => plain.push(chars.next_if(char::is_ascii_punctuation).unwrap_or(c)),
            '*' if chars.next_if_eq(&'*').is_some() => {}
            _ => plain.push(c),
        }
    }
    plain
}

/// Breaks masked links in markup that came from a file. The bot never writes any there.
pub fn without_masked_links(message: &str) -> String {
    message.replace("](", "]\\(")
}

/// The text, cut to at most `most` characters with an ellipsis.
pub fn clip(text: &str, most: usize) -> String {
    if text.chars().nth(most).is_none() {
        return text.to_owned();
    }
    let kept: String = text.chars().take(most.saturating_sub(1)).collect();
    format!("{}…", kept.trim_end_matches('\\'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaped_text_reads_back_as_typed() {
        for typed in ["@everyone", "<@&5>", "a`b", "||x||", "[a](b)", "**x** \\", "# big"] {
            assert_ne!(escape(typed), typed);
            assert_eq!(plain(&escape(typed)), typed);
        }
    }

    #[test]
    fn a_link_is_left_whole_and_the_words_around_it_are_not() {
        for (typed, markup) in [
            (
                "a_b https://x.org/~ana/old_map?a_b=1#c_d e_f",
                r"a\_b https://x.org/~ana/old_map?a_b=1#c_d e\_f",
            ),
            (
                "(http://x.org/Rök_(sten)), <https://x.org/@a_b>",
                "(http://x.org/Rök_(sten)), <https://x.org/@a_b>",
            ),
            ("[a](https://x.org/a_b)", r"\[a]\(https://x.org/a_b)"),
            ("https://x.org/||a|| https://_a_", r"https://x.org/\|\|a\|\| https://\_a\_"),
            ("https://x.org/@everyone", r"https://x.org/\@everyone"),
        ] {
            assert_eq!((escape(typed).as_str(), plain(markup).as_str()), (markup, typed));
        }
    }

    #[test]
    fn prose_keeps_what_was_picked_and_nothing_that_only_looks_like_it() {
        let picked = "<@1> <@&2> <#3> <:grim_face:4> <a:spin:5> <t:1700000000:R>";
        assert_eq!(escape_prose(picked), picked);
        assert_eq!(escape_prose("<@!1>"), "<@1>");
        for typed in ["@everyone", "<@ana>", "<@1", "<:a*b:4>", "<#>", "</roll:1>"] {
            assert_eq!(escape_prose(typed), escape(typed));
        }
    }

    #[test]
    fn clipping_counts_characters_and_leaves_no_dangling_escape() {
        assert_eq!(clip("ééé", 3), "ééé");
        assert_eq!(clip("éééé", 3), "éé…");
        assert_eq!(clip("a\\*bc", 3), "a…");
    }
}
