//! Markdown or plain text, as lines of plain words that remember how they were set.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::words::{has, one_line, words};

/// A quotation that starts with one of these and a colon is advice to the GM.
const ADVICE: &str =
    "note notes lesson lessons gm dm referee warden judge tip tips trap treasure secret warning";

#[derive(Clone, Default)]
pub struct Line {
    pub text: String,
    /// Its depth.
    pub heading: Option<usize>,
    /// It does not carry on from the line before.
    pub starts_block: bool,
    /// A rule or a `<details>` stands before it.
    pub follows_rule: bool,
    /// How many lists it is inside.
    pub depth: usize,
    pub is_row: bool,
    pub is_aloud: bool,
    /// Its bold words and its links.
    pub stressed: Vec<String>,
    pub starts_bold: bool,
    pub is_quoted: bool,
    has_upright_words: bool,
}

#[derive(Default)]
struct Setter {
    lines: Vec<Line>,
    line: Line,
    lists: usize,
    quotes: usize,
    italics: usize,
    /// Where in the line the stressed words began.
    stress: Option<usize>,
    is_in_comment: bool,
}

impl Setter {
    fn end_line(&mut self, ends_block: bool) {
        let was_stressed = self.stress.is_some();
        self.end_stress();
        self.stress = was_stressed.then_some(0);
        let text = one_line(&self.line.text);
        if text.is_empty() {
            self.line.text.clear();
        } else {
            let line = std::mem::take(&mut self.line);
            self.lines.push(Line { text, depth: self.lists, is_quoted: self.quotes > 0, ..line });
        }
        self.line.starts_block |= ends_block;
    }

    fn end_stress(&mut self) {
        let stressed = self.stress.take().and_then(|from| self.line.text.get(from..));
        self.line.stressed.extend(stressed.map(str::to_owned));
    }

    fn write(&mut self, text: &str) {
        for (nth, part) in text.split('\n').enumerate() {
            if nth > 0 {
                self.end_line(self.line.text.trim().is_empty() && !self.line.starts_block);
            }
            self.line.has_upright_words |= self.italics == 0 && part.contains(char::is_alphanumeric);
            self.line.text += part;
        }
    }

    /// Keeps the words of HTML, and what a few of its tags mean.
    fn html(&mut self, mut html: &str) {
        while !html.is_empty() {
            if self.is_in_comment {
                let Some((_, rest)) = html.split_once("-->") else { return };
                (self.is_in_comment, html) = (false, rest);
            }
            let (text, rest) = html.split_once('<').unwrap_or((html, ""));
            self.write(&html_escape::decode_html_entities(text));
            self.is_in_comment = rest.starts_with("!--");
            let (tag, after) = rest.split_once('>').unwrap_or((rest, ""));
            html = if self.is_in_comment { rest } else { after };
            let name = tag.split([' ', '\n']).next().unwrap_or_default().to_lowercase();
            match name.trim_end_matches('/') {
                "b" | "strong" => self.event(Event::Start(Tag::Strong), ""),
                "/b" | "/strong" => self.end_stress(),
                "blockquote" => self.event(Event::Start(Tag::BlockQuote(None)), ""),
                "/blockquote" => self.event(Event::End(TagEnd::BlockQuote(None)), ""),
                "details" | "hr" => self.event(Event::Rule, ""),
                "br" | "p" | "/p" | "li" | "tr" | "div" | "/div" | "/summary" => self.end_line(true),
                "td" | "th" => self.write(" "),
                "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                    self.end_line(true);
                    self.line.heading = name[1..2].parse().ok();
                }
                "/h1" | "/h2" | "/h3" | "/h4" | "/h5" | "/h6" => self.end_line(true),
                _ => {}
            }
        }
    }

    /// `source` is the text that the event came from.
    fn event(&mut self, event: Event, source: &str) {
        match event {
            Event::Text(text) | Event::Code(text) => self.write(&text),
            Event::Html(html) | Event::InlineHtml(html) => self.html(&html),
            Event::SoftBreak => self.end_line(false),
            Event::HardBreak => self.end_line(true),
            Event::Rule => {
                self.end_line(true);
                self.line.follows_rule = true;
            }
            Event::Start(Tag::Heading { level, .. }) => {
                self.end_line(true);
                // A rule straight under a paragraph makes a heading of it, which is seldom meant.
                let is_meant = source.trim_start().starts_with('#') || source.trim().lines().count() <= 2;
                self.line.heading = is_meant.then_some(level as usize);
            }
            Event::End(TagEnd::Heading(_)) => {
                self.end_line(true);
                self.line.heading = None;
            }
            Event::Start(Tag::Item) => {
                self.end_line(true);
                // The parser would renumber it.
                let marker = source.split_whitespace().next().filter(|it| it.len() > 1).unwrap_or("•");
                self.line.text = format!("{marker} ");
            }
            Event::Start(tag @ (Tag::List(_) | Tag::BlockQuote(_))) => {
                self.end_line(true);
                *(if matches!(tag, Tag::List(_)) { &mut self.lists } else { &mut self.quotes }) += 1;
            }
            Event::End(tag @ (TagEnd::List(_) | TagEnd::BlockQuote(_))) => {
                self.end_line(true);
                let open = if matches!(tag, TagEnd::List(_)) { &mut self.lists } else { &mut self.quotes };
                *open = open.saturating_sub(1);
            }
            Event::Start(Tag::TableHead | Tag::TableRow) => {
                (self.line.is_row, self.line.starts_block, self.line.text) = (true, true, "| ".to_owned());
            }
            Event::End(TagEnd::TableCell) => self.line.text += " | ",
            Event::Start(Tag::Emphasis) => self.italics += 1,
            Event::End(TagEnd::Emphasis) => self.italics = self.italics.saturating_sub(1),
            Event::Start(tag @ (Tag::Strong | Tag::Link { .. })) => {
                self.line.starts_bold |= tag == Tag::Strong && matches!(&*self.line.text, "" | "• ");
                self.stress.get_or_insert(self.line.text.len());
            }
            Event::End(TagEnd::Strong | TagEnd::Link) => self.end_stress(),
            Event::End(TagEnd::Image) => self.line.has_upright_words = true,
            Event::End(_) => self.end_line(true),
            _ => {}
        }
    }
}

/// The title in a text's front matter, and its lines.
pub fn lines(text: &str) -> (Option<String>, Vec<Line>) {
    let text =
        without_running_heads(&text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"));
    let matter = text.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---"));
    let is_field = |line: &str| line.split_once(':').is_some_and(|(name, _)| !name.contains([' ', '*']));
    let (matter, body) =
        matter.filter(|(it, _)| it.lines().next().is_some_and(is_field)).unwrap_or(("", &text));
    let title = matter.lines().find_map(|it| it.strip_prefix("title:"));
    let mut setter = Setter::default();
    let options = Options::ENABLE_TABLES | Options::ENABLE_WIKILINKS;
    for (event, range) in Parser::new_ext(body, options).into_offset_iter() {
        setter.event(event, &body[range]);
    }
    setter.end_line(true);
    let mut lines = without_homebrewery(setter.lines);
    mark_quotations(&mut lines);
    lines.retain(|it| !it.text.is_empty());
    (title.map(|it| it.trim().trim_matches(['"', '\'']).to_owned()), lines)
}

/// Drops the page numbers, and the lines that three or more pages start or end with. A form feed ends a page.
fn without_running_heads(text: &str) -> String {
    let pages: Vec<Vec<_>> = text.split('\u{c}').map(|page| page.trim().lines().collect()).collect();
    if pages.len() < 2 {
        return text.to_owned();
    }
    let form = |line: &str| line.replace(|c: char| c.is_ascii_digit() || c.is_whitespace(), "");
    let is_edge = |page: &[&str], at: usize| at < 3 || at + 3 >= page.len();
    let mut counts = std::collections::HashMap::<_, usize>::new();
    for page in &pages {
        let edges = (0..page.len()).filter(|at| is_edge(page, *at)).map(|at| form(page[at]));
        edges
            .collect::<std::collections::HashSet<_>>()
            .into_iter()
            .for_each(|it| *counts.entry(it).or_default() += 1);
    }
    // Keys, figures and the ends of sentences repeat too.
    let may_be_one = |line: &str| {
        !line.is_empty()
            && !line.starts_with(char::is_lowercase)
            && !line.contains(['.', ','])
            && !has(&words(line), "room area hp")
    };
    let is_head = |line: &str| may_be_one(line.trim()) && counts[&form(line)] >= (pages.len() / 3).max(3);
    let kept = pages.iter().flat_map(|page| {
        (0..page.len()).filter(move |at| !(is_edge(page, *at) && is_head(page[*at]))).map(|at| page[at])
    });
    kept.collect::<Vec<_>>().join("\n")
}

/// Homebrewery's blocks and page breaks, and headings such as `##7` that lack their space.
fn without_homebrewery(lines: Vec<Line>) -> Vec<Line> {
    let (mut kept, mut is_descriptive, mut is_cut) = (Vec::new(), false, false);
    for mut line in lines {
        let text = line.text.trim_matches(['|', ' ']);
        let is_furniture =
            ["{{footnote", "{{pageNumber", "\\page", "\\column", "}}"].iter().any(|it| text.starts_with(it));
        if is_furniture || text.chars().all(|c| c == ':') || text.starts_with("{{") && !text.contains(' ') {
            is_descriptive = text.starts_with("{{descriptive") || is_descriptive && text != "}}";
            is_cut = true;
            continue;
        }
        let unmarked = line.text.trim_start_matches('#');
        let depth = line.text.len() - unmarked.len();
        if depth > 1 {
            (line.text, line.heading) = (unmarked.trim().to_owned(), Some(depth));
        }
        line.starts_block |= is_cut || line.heading.is_some();
        is_cut = line.heading.is_some();
        kept.push(Line { is_aloud: is_descriptive, ..line });
    }
    kept
}

/// Quotations, and paragraphs wholly in italics, are for reading aloud, unless they say otherwise.
fn mark_quotations(lines: &mut [Line]) {
    for quotation in lines.chunk_by_mut(|a, b| a.is_quoted && b.is_quoted).filter(|it| it[0].is_quoted) {
        let mut is_aloud = true;
        for line in quotation {
            if let Some((kind, title)) = line.text.strip_prefix("[!").and_then(|it| it.split_once(']')) {
                is_aloud =
                    ["read", "quote", "descri", "boxed"].iter().any(|it| kind.to_lowercase().contains(it));
                line.text = if is_aloud { "" } else { title.trim_start_matches(['+', '-', ' ']) }.to_owned();
            } else if let Some((label, rest)) =
                line.text.split_once(':').filter(|(label, _)| label.len() < 25)
            {
                is_aloud &= !has(&words(label), ADVICE);
                if has(&words(label), "aloud") {
                    line.text = rest.trim().to_owned();
                }
            }
            line.is_aloud = is_aloud;
        }
    }
    for paragraph in lines.chunk_by_mut(|_, next| !next.starts_block) {
        if paragraph.iter().all(|it| !it.has_upright_words && !it.is_quoted && !it.is_row && it.depth == 0) {
            paragraph.iter_mut().for_each(|it| it.is_aloud = it.heading.is_none());
        }
    }
}

/// A paragraph on each line, with wrapped lines joined again.
pub fn prose<'a>(lines: impl IntoIterator<Item = &'a Line>) -> String {
    let (mut text, mut last) = (String::new(), "");
    for line in lines.into_iter().filter(|it| !it.text.is_empty()) {
        let starts_small = line.text.starts_with(char::is_lowercase);
        let label =
            line.text.split_once(": ").filter(|(label, _)| label.split(' ').count() <= 3 && !starts_small);
        // No page is so narrow, or so wide, that these were wrapped.
        let was_ended = !starts_small && (last.len() < 20 || last.len() > 130 && last.ends_with('.'));
        let is_labelled = label.is_some()
            && !last.ends_with([',', ';'])
            && (line.starts_bold || !last.ends_with(char::is_lowercase));
        if line.starts_block || was_ended || is_labelled || line.text.starts_with('•') {
            text.push('\n');
        } else if starts_small && last.strip_suffix('-').is_some_and(|it| it.ends_with(char::is_alphabetic)) {
            text.pop();
        } else {
            text.push(' ');
        }
        text += &line.text;
        last = &line.text;
    }
    text.trim().to_owned()
}
