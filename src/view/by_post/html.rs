//! The bot's markup as HTML. Whatever it is given, it writes only its own tags, and closes each.

use crate::game::by_post::prose::ROLL;

/// Each mark, its closing mark, and what they become. Longer marks come first.
const STYLES: [(&str, &str, &str, &str); 5] = [
    ("**", "**", "<b>", "</b>"),
    ("~~", "~~", "<s>", "</s>"),
    ("||", "||", "<mark>", "</mark>"),
    ("*", "*", "<i>", "</i>"),
    ("⟦", "⟧", "<span class=roll>", "</span>"),
];

/// Bytes to look ahead for a closing mark. No message is longer, and an edited log must not take quadratic time.
const REACH: usize = 8_000;

/// It drops the controls that would set the direction of whatever follows the text.
pub fn text(plain: &str) -> String {
    let plain = plain.replace(|c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'), "");
    plain.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn is_right_to_left(c: char) -> bool {
    matches!(
        c,
        '\u{590}'..='\u{8ff}' | '\u{200f}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}'
            | '\u{10800}'..='\u{10fff}' | '\u{1e800}'..='\u{1efff}'
    )
}

/// For the bot's own sentences: isolates each name in Arabic, Hebrew or the like, which would otherwise turn
/// its line about and pull in the numbers beside it. The log does not mark names, so it goes by their letters.
pub fn with_names_isolated(mut html: &str) -> String {
    let is_in_a_name = |c: char| is_right_to_left(c) || " -'’\u{200c}\u{200d}".contains(c);
    let mut isolated = String::with_capacity(html.len());
    while let Some(start) = html.find(is_right_to_left) {
        let (before, rest) = html.split_at(start);
        let name = rest.split(|c| !is_in_a_name(c)).next().unwrap_or(rest);
        let name = name.trim_end_matches(|c| !is_right_to_left(c));
        isolated.extend([before, "<bdi>", name, "</bdi>"]);
        html = &rest[name.len()..];
    }
    isolated + html
}

/// `name` puts words to what stands between angle brackets, such as a mention.
pub fn lines<'a>(markup: impl Iterator<Item = &'a str>, name: &dyn Fn(&str) -> Option<String>) -> String {
    let each = markup.map(|line| match line.strip_prefix("-# ") {
        Some(small) => format!("<small>{}</small>", inline(small, name)),
        None => inline(line, name),
    });
    each.collect::<Vec<_>>().join("\n")
}

fn inline(mut rest: &str, name: &dyn Fn(&str) -> Option<String>) -> String {
    let (mut html, mut open) = (String::new(), Vec::<(&str, &str)>::new());
    while let Some(c) = rest.chars().next() {
        let after = &rest[c.len_utf8()..];
        let near = &after[..after.floor_char_boundary(REACH)];
        let enclosed = |start, end: char| {
            let length = Some(near).filter(|_| c == start)?.find(end)?;
            Some((&after[..length], &after[length + end.len_utf8()..]))
        };
        let closes = |(mark, _): &mut (&str, &str)| {
            rest.starts_with(*mark) && (*mark != "*" || !after.starts_with('*'))
        };
        let can_open = |(mark, end, ..): &&(&str, &str, &str, &str)| {
            rest[..c.len_utf8() + near.len()].strip_prefix(mark).is_some_and(|rest| rest.contains(end))
                && open.iter().all(|it| it.0 != *end)
        };
        let opens = STYLES.iter().find(can_open);
        rest = if c == '\\' && after.starts_with(|c: char| c.is_ascii_punctuation()) {
            html += &text(&after[..1]);
            &after[1..]
        } else if let Some((code, after)) = enclosed('`', '`') {
            html += &format!("<code>{}</code>", text(code));
            after
        } else if let Some((words, after)) =
            enclosed('<', '>').and_then(|(tag, after)| Some((name(tag)?, after)))
        {
            html += &text(&words);
            after
        } else if let Some((mark, tag)) = open.pop_if(closes) {
            html += tag;
            &rest[mark.len()..]
        } else if let Some((mark, end, tag, closing)) = opens {
            html += tag;
            open.push((end, closing));
            &rest[mark.len()..]
        } else {
            let length =
                after.find(|c: char| c.is_ascii_punctuation() || ROLL.contains(&c)).unwrap_or(after.len());
            html += &text(&rest[..c.len_utf8() + length]);
            &after[length..]
        };
    }
    open.iter().rev().fold(html, |html, (_, tag)| html + tag)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_change_the_direction_of_its_line() {
        let line = text("عمر بن علي hits Og\u{202e}re, דוד 2 and עדי: 4 → 1 hp");
        let isolated = "<bdi>عمر بن علي</bdi> hits Ogre, <bdi>דוד</bdi> 2 and <bdi>עדי</bdi>: 4 → 1 hp";
        assert_eq!(with_names_isolated(&line), isolated);
    }

    #[test]
    fn markup_becomes_balanced_tags_and_everything_else_stays_text() {
        let name = |tag: &str| (tag == "@1").then(|| "<Ana>".to_owned());
        for (markup, html) in [
            ("*I hit ⟦~~1~~ = **7**⟧*", "<i>I hit <span class=roll><s>1</s> = <b>7</b></span></i>"),
            (r"\<@1> <@1> \*a\* & `<b>*`", "&lt;@1&gt; &lt;Ana&gt; *a* &amp; <code>&lt;b&gt;*</code>"),
            ("<script>\"</script>", "&lt;script&gt;&quot;&lt;/script&gt;"),
            ("**a ~~b** c~~", "<b>a <s>b<i></i> c</s></b>"),
            ("-# small\n2 * 3", "<small>small</small>\n2 * 3"),
        ] {
            assert_eq!(lines(markup.lines(), &name), html);
        }
    }
}
