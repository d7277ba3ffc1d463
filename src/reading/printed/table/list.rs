//! Lists: numbered lines or headings, bullets, and bare lines.

use super::die::TableDie;
use super::draft::{Draft, is_header};
use super::printed::TableDoubt;
use super::shared_lines::split_shared_lines;
use super::span::{BULLETS, Span, are_in_step, separator};
use crate::reading::prelude::*;
use crate::reading::printed::pipes::is_rule;

/// Lines to look through for the roll that should come next.
const AHEAD: usize = 40;

struct Line<'a> {
    raw: &'a str,
    indent: usize,
    is_heading: bool,
    is_bullet: bool,
    follows_blank: bool,
    /// Without its bullet or its hashes.
    text: String,
    numbered: Option<Numbered>,
}

struct Numbered {
    span: Span,
    /// The mark between the roll and the text, or a space if there is none.
    mark: char,
    text: String,
}

pub fn list(raw: &[&str]) -> Draft {
    let follows_blank = |at: usize| at > 0 && raw[at - 1].trim().is_empty();
    let lines =
        raw.iter().enumerate().filter(|(_, line)| !is_rule(line) && !line.trim_start().starts_with("```"));
    let lines: Vec<_> =
        lines.map(|(at, raw)| line(raw, follows_blank(at))).filter(|line| !line.text.is_empty()).collect();
    numbered(&lines).unwrap_or_else(|| plain(&lines))
}

fn line(raw: &str, follows_blank: bool) -> Line<'_> {
    let unquoted = raw.trim_start_matches("> ");
    let indent =
        unquoted.chars().take_while(|c| c.is_whitespace()).map(|c| if c == '\t' { 4 } else { 1 }).sum();
    // A web page's table may paste with a cell on each line.
    let trimmed = unquoted.trim().trim_matches('|').trim();
    let unheaded = trimmed.trim_start_matches('#');
    let bulleted = unheaded.strip_prefix(BULLETS).filter(|rest| {
        rest.starts_with(char::is_whitespace)
            || !trimmed.starts_with(['*', '+']) && rest.starts_with(char::is_alphabetic)
    });
    let text = for_display(bulleted.unwrap_or(unheaded));
    let numbered = Span::leading(text.trim_start_matches(['(', '['])).and_then(|(span, rest)| {
        let (mark, text) = separator(rest)?;
        Some(Numbered { span, mark, text: text.to_owned() })
    });
    Line {
        raw,
        indent,
        is_heading: unheaded.len() < trimmed.len(),
        is_bullet: bulleted.is_some(),
        follows_blank,
        text,
        numbered,
    }
}

impl Line<'_> {
    fn span(&self) -> Option<Span> {
        self.numbered.as_ref().map(|numbered| numbered.span)
    }

    fn mark(&self) -> Option<char> {
        self.numbered.as_ref().map(|numbered| numbered.mark)
    }

    /// Whether it is laid out like `row`. Right-aligned numbers differ by one space.
    fn is_like(&self, row: &Self) -> bool {
        self.numbered.is_some()
            && (self.is_heading, self.is_bullet) == (row.is_heading, row.is_bullet)
            && self.indent <= row.indent + 1
    }
}

fn numbered(lines: &[Line]) -> Option<Draft> {
    // A title may start with a number too, so the first row is one that the next row follows.
    let leads = |at: &usize| {
        let (row, mut later) = (&lines[*at], lines[at + 1..].iter().take(AHEAD));
        let next = later.find(|line| {
            line.is_like(row)
                && (line.mark() == row.mark()
                    || row.mark() == Some(' ')
                    || line.span().zip(row.span()).is_some_and(|(next, own)| next.follows(own)))
        });
        row.span()
            .zip(next.and_then(Line::span))
            .is_some_and(|(own, next)| next.from >= own.from || own.to == 100 || own.follows(next))
    };
    let start = (0..lines.len()).find(leads)?;
    let (first, mut draft) = (&lines[start], Draft::default());
    let (mut last, mut has_paragraphs) = (first.span()?, first.is_heading);
    let mut end = lines.len();
    for (at, line) in lines.iter().enumerate().skip(start) {
        let ahead =
            || lines[at + 1..].iter().take(AHEAD).filter(|line| line.is_like(first)).filter_map(Line::span);
        let resumes = || ahead().next().is_some_and(|next| next.follows(last));
        let row = line.numbered.as_ref().filter(|row| {
            let is_next = row.span.follows(last)
                && (line.is_like(first)
                    || (line.indent <= first.indent + 3
                        && row.mark == first.mark().unwrap_or(' ')
                        && !resumes()
                        && !first.is_heading));
            // A wrapped line may start with a number, as in `20 feet deep`.
            let is_wrapped = row.mark == ' '
                && row.text.starts_with(char::is_lowercase)
                && (resumes() || ahead().next().is_none());
            at == start || is_next || (line.is_like(first) && line.mark() == first.mark() && !is_wrapped)
        });
        let restarts = row.is_some_and(|row| {
            row.span.from <= 1 && last.from > 1 && !row.span.follows(last) && !last.follows(row.span)
                || (row.span.from == 1 && last.from == 2 && first.span().is_some_and(|first| first.from == 1))
        });
        let is_separated = line.is_heading
            || (line.follows_blank && !has_paragraphs && line.indent <= first.indent && !line.is_bullet);
        let awaits_text = draft.entries.last().is_some_and(|(_, text)| text.is_empty());
        match (row, draft.entries.last_mut()) {
            (Some(row), _) if !restarts || (at == start + 1 && last.to == 100) => {
                draft.entries.push((Some(row.span), row.text.clone()));
                last = row.span;
            }
            (None, _) if line.is_heading && !first.is_heading && resumes() => {
                draft.skipped.push(line.text.clone())
            }
            (None, Some((_, text))) if awaits_text || !is_separated || resumes() => {
                has_paragraphs |= line.follows_blank && !awaits_text;
                let joint = if line.is_bullet
                    || line.mark().is_some_and(|mark| mark != ' ')
                    || line.follows_blank
                    || first.is_heading
                {
                    " — "
                } else {
                    " "
                };
                text.extend([if awaits_text { "" } else { joint }, &line.text]);
            }
            _ => {
                end = at;
                break;
            }
        }
    }
    draft.entries = split_shared_lines(draft.entries);
    let spans: Vec<_> = draft.entries.iter().filter_map(|(span, _)| *span).collect();
    let is_marked = first.mark() != Some(' ') && spans.len() > 1;
    // `2 goblins` and `3 rats` may be a plain list of counts.
    let is_capital = draft.entries.iter().all(|(_, text)| text.starts_with(char::is_uppercase))
        && spans.len() > 1
        && spans[0].from == 1
        && spans.is_sorted_by_key(|span| span.to);
    let is_most = start <= 3 + 2 * spans.len()
        && (spans[0].from <= 1
            || spans.len() > 3
            || spans.len() == lines.len() - start && spans.iter().any(|span| span.to > span.from));
    if !(is_marked || ((are_in_step(&spans) || is_capital) && is_most)) {
        return None;
    }
    // Markdown counts for an author who numbers every line 1.
    if spans.iter().all(|span| *span == Span::new(1, 1)) {
        draft.entries.iter_mut().for_each(|(span, _)| *span = None);
        draft.doubts.push(TableDoubt::AllOnes);
    }
    draft.skipped.extend(lines[end..].iter().map(|line| line.text.clone()));
    draft.read_preamble(&lines[..start].iter().map(|line| line.raw).collect::<Vec<_>>());
    Some(draft)
}

fn plain(lines: &[Line]) -> Draft {
    let mut draft = Draft::default();
    let bullets = lines.iter().filter(|line| line.is_bullet).count();
    // A narrow column of a PDF wraps each bullet over many lines.
    let wrapped =
        lines.iter().filter(|line| !line.is_bullet && line.text.starts_with(char::is_lowercase)).count();
    let first_bullet = lines
        .iter()
        .position(|line| line.is_bullet)
        .filter(|_| bullets > 1 && 3 * (bullets + wrapped) >= lines.len());
    let first_bullet =
        first_bullet.filter(|first| *first < bullets || lines[first - 1].text.ends_with([':', '.']));
    let start = first_bullet
        .unwrap_or_else(|| (0..lines.len()).take(5).take_while(|at| is_title(lines, *at)).count());
    for line in &lines[start..] {
        let is_under = first_bullet.is_some()
            && (line.indent > lines[start].indent + 1 || !(line.is_bullet || line.follows_blank));
        match draft.entries.last_mut() {
            _ if line.is_heading && !lines[start].is_heading => draft.skipped.push(line.text.clone()),
            Some((_, text)) if is_under => {
                text.extend([if line.is_bullet { " — " } else { " " }, &line.text])
            }
            _ if first_bullet.is_some() && !line.is_bullet => draft.skipped.push(line.text.clone()),
            _ => draft.entries.push((None, line.text.clone())),
        }
    }
    draft.read_preamble(&lines[..start].iter().map(|line| line.raw).collect::<Vec<_>>());
    // `Monster` may be the header, or the first of a list.
    if let [only] = &lines[..start]
        && first_bullet.is_none()
        && !only.is_heading
        && only.text.chars().all(char::is_alphabetic)
        && !lines[1].follows_blank
    {
        draft.skipped.push(only.text.clone());
    }
    // Over single words, a header of one word looks like any of them.
    if start == 0
        && bullets == 0
        && lines.len() > 2
        && lines.iter().all(|it| it.text.chars().all(char::is_alphabetic))
    {
        draft.doubts.push(TableDoubt::MayBeHeader(lines[0].text.clone()));
    }
    draft
}

/// Whether a bare line at the top of a list is set apart from the entries.
fn is_title(lines: &[Line], at: usize) -> bool {
    let (line, later) = (&lines[at], &lines[at + 1..]);
    let Some((next, others)) = later.split_first() else { return false };
    let stands_apart =
        next.follows_blank && !others.is_empty() && others.iter().all(|line| !line.follows_blank);
    let is_unlike = !line.text.contains([' ', '.'])
        && !others.is_empty()
        && later.iter().all(|it| it.text.ends_with('.'));
    // `d6 Omens` heads six lines, but `1d6 rats` is an entry among others like it.
    let counts_them = TableDie::named_in(&line.text).is_some_and(|die| die.results().len() == later.len())
        && (!line.text.starts_with(|c: char| c.is_ascii_digit())
            || later.iter().all(|line| TableDie::named_in(&line.text).is_none()));
    (line.is_heading && !later.iter().all(|line| line.is_heading))
        || line.text.ends_with(':')
        || is_header(&line.text) && !line.text.starts_with(|c: char| c.is_ascii_digit())
        || stands_apart
        || is_unlike
        || counts_them
}
