//! Which lines start rooms. Many numbered lines do not, so the longest likely run of one style is taken.

use std::collections::BTreeMap;

use super::lines::Line;
use super::words::{Word, has, is_among, words};

const KEY_WORDS: &str = "room rooms area areas location chamber cave hex encounter";
/// Titles of what is no room.
pub const SECTIONS: &str = "introduction background overview summary synopsis hooks rumors rumours appendix conclusion aftermath credits license licence contents stats statistics bestiary monsters encounters npcs factions rewards epilogue";
/// They introduce a numbered list that is no key.
const LISTS: &str = "rumor rumors rumour rumours wandering random roll table hooks license licence contents encounters events";
const PLACES: &str = "room door doors chamber hall corridor passage tunnel stairs cave cavern floor ceiling wall walls entrance";
/// How many earlier candidates a key may follow on from.
const LOOK_BACK: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Style {
    Heading,
    /// `Room 7`, outside a heading.
    Worded,
    Bold,
    /// With the mark after the number, or a space.
    Plain(char),
    Nested,
    Row,
}

#[derive(Clone)]
pub struct Key {
    pub line: usize,
    pub printed: String,
    /// The rest of its line.
    pub rest: String,
    style: Style,
    /// The `A` of `A7`, or the `2.` of `2.10`.
    series: String,
    /// They differ in `7-8`.
    first: i64,
    last: i64,
    has_letter: bool,
    weight: i64,
}

impl Key {
    /// One that has no number to follow on from.
    fn untold(line: usize, printed: String, rest: &str) -> Self {
        let (series, rest) = (printed.clone(), rest.to_owned());
        Self {
            line,
            printed,
            rest,
            style: Style::Heading,
            series,
            first: 0,
            last: 0,
            has_letter: false,
            weight: 3,
        }
    }
}

fn leading_digits(text: &str) -> Option<(i64, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = &text[..text.len() - rest.len()];
    Some((digits.parse().ok().filter(|_| digits.len() <= 4)?, rest))
}

fn candidate(at: usize, line: &Line) -> Option<Key> {
    let mut text = line.text.trim_start_matches(['•', '|', ' ']);
    let is_marked = line.heading.is_some() || line.starts_bold;
    let worded = text.split_once(' ').filter(|(word, _)| is_among(&word.to_lowercase(), KEY_WORDS));
    let worded = worded.filter(|_| is_marked || text.starts_with(char::is_uppercase));
    text = worded.map_or(text, |(_, rest)| rest);
    if is_marked || worded.is_some() {
        text = text.trim_start_matches(['#', '(', '[', '§']);
    }
    let numbered = text.trim_start_matches(|c: char| c.is_ascii_uppercase());
    let letters = &text[..text.len() - numbered.len()];
    let numbered =
        if letters.is_empty() { numbered } else { numbered.strip_prefix(['-', '.']).unwrap_or(numbered) };
    let (mut first, mut rest) =
        leading_digits(numbered).filter(|_| letters.len() <= 2 && !is_among(letters, "AC HD HP ML XP"))?;
    let (mut series, mut last) = (letters.to_owned(), first);
    let second = ["-", "–", ".", " & ", " and ", ", ", "/"]
        .iter()
        .find_map(|it| Some((*it, leading_digits(rest.strip_prefix(it)?)?)));
    if let Some((mark, (number, after))) = second {
        // In `2-1`, as in `2.1`, the first number is a level's.
        if mark == "." || number <= first {
            (series, first) = (format!("{series}{first}."), number);
        }
        (last, rest) = (number, after);
    }
    let lettered = rest
        .strip_prefix(|c: char| c.is_ascii_alphabetic())
        .filter(|it| !it.starts_with(char::is_alphanumeric));
    rest = lettered.unwrap_or(rest);
    let printed = text[..text.len() - rest.len()].replace('–', "-").replace(" and ", "&").replace(' ', "");
    let mark = rest.trim_start().chars().next().filter(|c| ".:)]-–—|".contains(*c)).unwrap_or(' ');
    let title = rest.trim_start_matches(['.', ':', ')', ']', '-', '–', '—', '|', ' ']);
    let is_cut_off = rest.is_empty()
        || rest.starts_with(' ')
        || mark != ' '
            && !rest[mark.len_utf8()..].starts_with(|c: char| c.is_lowercase() || c.is_ascii_digit());
    let is_prose = mark == ' ' && title.starts_with(|c: char| c.is_lowercase() || c.is_ascii_digit());
    let is_bold_alone = line.stressed.first().is_some_and(|it| it.trim().len() <= printed.len() + 1);
    if !is_cut_off || is_prose && !(line.starts_bold && is_bold_alone) && line.heading.is_none() {
        return None;
    }
    let style = match () {
        () if line.heading.is_some() => Style::Heading,
        () if line.is_row => Style::Row,
        () if worded.is_some() => Style::Worded,
        () if line.starts_bold => Style::Bold,
        () if line.depth > 1 => Style::Nested,
        () => Style::Plain(mark),
    };
    let rest =
        if line.is_row { title.trim_end_matches(['|', ' ']).replace(" | ", ". ") } else { title.to_owned() };
    let weight = if is_prose && style == Style::Heading { -6 } else { 0 };
    Some(Key { line: at, printed, rest, style, series, first, last, has_letter: lettered.is_some(), weight })
}

/// How much a candidate and the lines up to the next of its style look like a room.
fn weigh(key: &Key, body: &[Line]) -> i64 {
    let own = words(&key.rest);
    let length: usize = key.rest.len() + body.iter().take(8).map(|it| it.text.len()).sum::<usize>();
    let is_a_place = has(&own, PLACES) || body.iter().take(4).any(|it| has(&words(&it.text), PLACES));
    let is_a_section = own.len() <= 3 && own.last().is_some_and(|it| it.is(SECTIONS));
    let is_in_contents = key.rest.contains("....")
        || body.is_empty() && own.len() < 7 && key.rest.ends_with(|c: char| c.is_ascii_digit());
    let is_a_band = key.style == Style::Plain(' ') && has(&own[..own.len().min(5)], "ac hd hp");
    let is_no_room =
        is_a_section || is_in_contents || is_a_band || length == 0 && key.style != Style::Heading;
    key.weight
        + if is_no_room {
            -12
        } else {
            i64::from(length > 40) + i64::from(length > 120) + 2 * i64::from(is_a_place)
        }
}

/// The highest roll of a die that is named here.
fn die_among(words: &[Word]) -> Option<i64> {
    words.iter().find_map(|word| {
        let (count, sides) = word.lower.split_once('d')?;
        Some(
            i64::from(if count.is_empty() { 1 } else { count.parse::<u8>().ok()? })
                * i64::from(sides.parse::<u8>().ok()?),
        )
    })
}

/// Takes the weight from the rows of tables and from other lists, which the lines above them give away.
fn mark_lists(keys: &mut [Key], lines: &[Line]) {
    let (mut floor, mut room) = (0, 0);
    let is_next = |a: &Key, b: &Key| {
        b.first == a.last + 1
            && b.line - a.line <= 25
            && lines[a.line + 1..=b.line].iter().all(|it| it.heading.is_none())
    };
    for run in keys.chunk_by_mut(is_next) {
        let start = run[0].line;
        let above = lines[floor.min(start)..start].iter().rev().take(4);
        let mut title = Vec::new();
        for line in above {
            let own = words(&line.text);
            // Of prose, only the line that leads straight into the list counts.
            let is_title =
                line.heading.is_some() || line.is_row || own.len() <= 6 && !line.text.ends_with('.');
            if is_title || line.text.ends_with(':') {
                title.extend(own);
            }
            if line.heading.is_some()
                || is_title
                    && !line.is_row
                    && !line.text.starts_with(char::is_lowercase)
                    && die_among(&title).is_none()
            {
                break;
            }
        }
        // A title such as `Rooms` makes up for what a new start costs.
        run[0].weight +=
            if run[0].first == 1 && has(&title, "rooms key keys areas locations") { 8 } else { 0 };
        let (die, end) = (die_among(&title), run[run.len() - 1].last);
        let is_list =
            run[0].first <= 3 && run[0].style != Style::Heading && (die.is_some() || has(&title, LISTS));
        // A table of six rows in room 6 runs straight on into room 7.
        let rows = match die {
            Some(die) if end > die => {
                if room == die {
                    die
                } else {
                    0
                }
            }
            _ => end,
        };
        for key in run.iter_mut() {
            if is_list && key.last <= rows {
                key.weight = -12;
            } else {
                room = key.last;
            }
        }
        floor = run[run.len() - 1].line + usize::from(is_list);
    }
}

/// What it is worth that `next` is the key after `key`. `None` is a new start.
fn step(key: &Key, next: &Key) -> Option<i64> {
    match next.first - key.last {
        _ if key.series != next.series => (!next.series.is_empty() && next.series > key.series).then_some(1),
        1 => Some(4),
        0 if next.has_letter && next.printed > key.printed => Some(4),
        2..=3 => Some(0),
        4..=20 => Some(if key.style == Style::Heading { 0 } else { -4 }),
        _ => None,
    }
}

/// The best run among candidates of one style, and its worth.
fn best_run(keys: &[Key]) -> (i64, Vec<Key>) {
    let mut best: Vec<(i64, Option<usize>)> = Vec::new();
    let mut leader: Option<usize> = None;
    for (at, key) in keys.iter().enumerate() {
        let is_likely = key.first <= 1 || key.style == Style::Heading || !key.series.is_empty();
        let restart = leader.map(|it| {
            (
                best[it].0
                    - if key.style == Style::Heading {
                        1
                    } else if is_likely {
                        10
                    } else {
                        14
                    },
                Some(it),
            )
        });
        let steps = (at.saturating_sub(LOOK_BACK)..at)
            .filter_map(|it| Some((best[it].0 + step(&keys[it], key)?, Some(it))));
        let (worth, before) =
            steps.chain(restart).chain([(0, None)]).max_by_key(|it| it.0).unwrap_or_default();
        best.push((worth + key.weight + 1, before));
        leader = leader.filter(|it| best[*it].0 >= best[at].0).or(Some(at));
    }
    let mut run: Vec<_> =
        std::iter::successors(leader, |at| best[*at].1).map(|at| keys[at].clone()).collect();
    run.reverse();
    (leader.map_or(0, |it| best[it].0), run)
}

/// In the order of the text.
pub fn keys(lines: &[Line]) -> Vec<Key> {
    let mut styles = BTreeMap::<_, Vec<_>>::new();
    for key in lines.iter().enumerate().filter_map(|(at, line)| candidate(at, line)) {
        styles.entry(key.style).or_default().push(key);
    }
    for keys in styles.values_mut() {
        for at in 0..keys.len() {
            let end = keys.get(at + 1).map_or(lines.len(), |next| next.line);
            keys[at].weight = weigh(&keys[at], &lines[keys[at].line + 1..end]);
        }
        mark_lists(keys, lines);
    }
    let runs = styles.iter().map(|(style, keys)| {
        let (worth, run) = best_run(keys);
        let trust = match style {
            Style::Heading => 8,
            Style::Worded | Style::Bold => 4,
            Style::Plain(_) => 2,
            Style::Nested | Style::Row => 1,
        };
        (worth * trust, run)
    });
    let Some((_, run)) = runs.filter(|(worth, _)| *worth > 0).max_by_key(|it| it.0) else {
        return Vec::new();
    };
    // A room in the wrong style is known by the gap that it fills.
    let mut others: Vec<_> =
        styles.into_values().flatten().filter(|it| it.style != run[0].style && it.weight > 0).collect();
    others.sort_by_key(|it| it.line);
    let (mut found, mut others) = (Vec::<Key>::new(), others.into_iter().peekable());
    for key in run {
        while let Some(other) = others.next_if(|it| it.line < key.line) {
            let follows = found.last().is_some_and(|it| step(it, &other) == Some(4));
            if follows && other.series == key.series && other.last < key.first && !other.has_letter {
                found.push(other);
            }
        }
        found.push(key);
    }
    found
}

/// Rooms keyed `A.`, `B.` and so on. Among numbered ones, they must be titles at least as high as theirs.
pub fn lettered(lines: &[Line], numbered: &[Key]) -> Vec<Key> {
    let mut found = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let letter = char::from(b'A' + found.len().min(25) as u8);
        let rest =
            line.text.strip_prefix(letter).and_then(|it| it.strip_prefix(['.', ':', ')'])?.strip_prefix(' '));
        let stands_out = numbered.first().is_none_or(|key| match lines[key.line].heading {
            Some(depth) => line.heading.is_some_and(|it| it <= depth),
            None => line.heading.is_some() || !line.text.contains(char::is_lowercase),
        });
        let is_a_room = |rest: &&str| stands_out && found.len() < 26 && !has(&words(rest), SECTIONS);
        found.extend(rest.filter(is_a_room).map(|rest| Key::untold(at, letter.to_string(), rest)));
    }
    if found.len() > 1 { found } else { Vec::new() }
}

/// Whether enough of them speak of floors, walls and doors.
pub fn are_places(keys: &[Key]) -> bool {
    keys.iter().filter(|it| it.weight >= 2).count() * 5 >= keys.len()
}

/// Where nothing is numbered: the commonest depth of heading, or else names on lines of their own.
pub fn unnumbered(lines: &[Line]) -> Vec<Key> {
    let is_name = |at: &usize| {
        let (line, own) = (&lines[*at], words(&lines[*at].text));
        let stands_out =
            line.starts_block && own.len() <= 5 && line.depth == 0 && !line.text.ends_with(['.', '|', ',']);
        let has_text = lines.get(at + 1).is_some_and(|it| it.heading.is_none() && it.text.len() > 25);
        (line.heading.is_some() || stands_out && has_text) && !has(&own, SECTIONS) && !has(&own, LISTS)
    };
    let mut depths = BTreeMap::<_, Vec<_>>::new();
    (0..lines.len()).filter(is_name).for_each(|at| depths.entry(lines[at].heading).or_default().push(at));
    let names = depths.into_iter().max_by_key(|(depth, all)| (depth.is_some() && all.len() > 1, all.len()));
    let key = |(line, number): (usize, i64)| Key::untold(line, number.to_string(), &lines[line].text);
    names.into_iter().flat_map(|(_, all)| all).zip(1..).map(key).collect()
}

/// The numbers that are passed over between one key and the next.
pub fn skipped(keys: &[Key]) -> Vec<String> {
    let near = keys.windows(2).filter(|it| it[0].series == it[1].series && it[1].first - it[0].last <= 4);
    near.flat_map(|it| (it[0].last + 1..it[1].first).map(|number| format!("{}{number}", it[0].series)))
        .collect()
}
