//! The words of a post and the rolls among them: from what was typed to markup, and back for mending.

use crate::limits;
use crate::markdown::{escape_prose, plain};
use crate::refusal::{Mistake, Refusable, ensure};
use crate::text::{fold, quote};

/// A roll's working stands between these. Nobody can type them, or its bold total, so none can be faked.
pub const ROLL: [char; 2] = ['⟦', '⟧'];
/// Characters of markup in one message, which leaves room for a name, the small print and some mending.
const PART: usize = 1_600;
/// Stands for an asterisk that opens or closes italics. No typed text has a control character left in it.
const ITALICS: char = '\u{1}';

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("The roll that starts at {} has no `]]` to end it.", quote(.0))]
    Unclosed(String),
    #[error("A post's dice cannot be mended. Keep its {0} as they were, in order, and add none.")]
    DiceChanged(String),
    #[error("Mending cannot add a roll. Make a new post for it.")]
    DiceAdded,
}

impl Mistake for Refused {}

pub struct Prose {
    /// Plain words, with the first of [`ROLL`] for each roll.
    words: String,
    /// Each as it was typed, or once it is rolled, its working.
    pub rolls: Vec<String>,
}

/// Lines without their margins or any control character, and one empty line at most between them.
pub fn tidy(typed: &str) -> String {
    let unix = typed.replace("\r\n", "\n").replace(['\r', '\u{2028}', '\u{2029}'], "\n");
    let mut lines: Vec<_> =
        unix.lines().map(|line| line.replace(char::is_control, " ").trim().to_owned()).collect();
    lines.dedup_by(|line, earlier| line.is_empty() && earlier.is_empty());
    lines.join("\n").trim().to_owned()
}

fn unmarked(text: &str) -> String {
    text.replace(ROLL[0], "[").replace(ROLL[1], "]")
}

/// Pieces that each cost at most [`PART`], cut at a line's end if one is near, or else between words.
fn wrap(mut text: &str, cost: impl Fn(&str, char) -> usize) -> Vec<&str> {
    let mut pieces = Vec::new();
    loop {
        // Italics that run past both ends of a piece add an asterisk at each.
        let mut spent = 2;
        let is_over = |(at, c): &(usize, char)| {
            spent += cost(&text[*at..], *c);
            spent > PART
        };
        let Some((end, _)) = text.char_indices().find(is_over) else { break };
        let gap = |c| text[..end].rfind(c).filter(|at| *at > end / 2);
        // Half of a double asterisk would read as a single one.
        let whole_stars = Some(text[..end].trim_end_matches('*').len()).filter(|at| *at > end / 2);
        let (piece, rest) = text.split_at(gap('\n').or_else(|| gap(' ')).or(whole_stars).unwrap_or(end));
        pieces.push(piece.trim_end());
        text = rest.trim_start();
    }
    pieces.push(text);
    pieces
}

/// Room for the backslash that it may need, or for closing italics at a line's end and opening them again.
fn width(c: char) -> usize {
    1 + usize::from(c.is_ascii_punctuation()) + 2 * usize::from(c == '\n')
}

/// Markup that shows words as they were typed, in lines that each fit a message.
pub fn literal(typed: &str) -> String {
    let text = tidy(typed);
    text.lines().flat_map(|line| wrap(line, |_, c| width(c))).map(escape_prose).collect::<Vec<_>>().join("\n")
}

/// The words, with [`ITALICS`] for each pair of asterisks around some of them.
fn with_italics_marked(words: &str) -> String {
    let stars = words
        .match_indices('*')
        .map(|(at, _)| (at, words[..at].chars().next_back(), words[at + 1..].chars().next()));
    let is_word = |side: Option<char>| side.is_some_and(|c| !c.is_whitespace());
    let (mut marked, mut done, mut opened) = (String::new(), 0, None);
    for (at, before, after) in stars.filter(|(_, before, after)| ![*before, *after].contains(&Some('*'))) {
        match opened {
            Some(start) if is_word(before) => {
                marked += &format!("{}{ITALICS}{}{ITALICS}", &words[done..start], &words[start + 1..at]);
                (done, opened) = (at + 1, None);
            }
            _ if is_word(after) => opened = Some(at),
            _ => {}
        }
    }
    marked + &words[done..]
}

/// A line's markup. Italics that run on past its end are closed there, and opened again on the next.
fn styled(line: &str, in_italics: &mut bool) -> String {
    let (mut markup, mut upright) = (String::new(), String::new());
    for (nth, run) in line.split(ITALICS).enumerate() {
        *in_italics ^= nth > 0;
        // Beside an asterisk of the writer's own, the mark could not be told from it when the post is mended.
        if *in_italics && !run.is_empty() && !run.starts_with('*') && !run.ends_with('*') {
            markup += &format!("{}*{}*", escape_prose(&std::mem::take(&mut upright)), escape_prose(run));
        } else {
            upright += run;
        }
    }
    markup + &escape_prose(&upright)
}

impl Prose {
    pub fn read(typed: &str) -> Refusable<Self> {
        let text = unmarked(&tidy(typed));
        limits::POST.check(text.chars().count())?;
        let (mut prose, mut rest) = (Self { words: String::new(), rolls: Vec::new() }, text.as_str());
        while let Some(first) = rest.find("[[") {
            // Brackets to spare belong to the words, as in `[[[1d6]] days]`, or to a note, as in `[[1d6 [fire]]]`.
            let inside = rest[first..].trim_start_matches('[');
            let start = rest.len() - inside.len() - 2;
            let end = inside.find("]]").ok_or_else(|| Refused::Unclosed(rest[start..].to_owned()))?;
            let end = end + usize::from(inside[..end].contains('[') && inside[end..].starts_with("]]]"));
            prose.words.extend([&rest[..start], &ROLL[0].to_string()]);
            prose.rolls.push(inside[..end].replace('\n', " "));
            rest = &inside[end + 2..];
        }
        prose.words += rest;
        limits::ROLLS_IN_A_POST.check(prose.rolls.len())?;
        Ok(prose)
    }

    /// The way back from one of [`Self::parts`].
    pub fn of_markup(markup: &str) -> Self {
        let (mut words, mut rolls, mut rest) = (String::new(), Vec::new(), markup);
        while let Some((before, (working, after))) =
            rest.split_once(ROLL[0]).and_then(|(before, rest)| Some((before, rest.split_once(ROLL[1])?)))
        {
            words.extend([before, &ROLL[0].to_string()]);
            rolls.push(working.to_owned());
            rest = after;
        }
        Self { words: plain(&(words + &unmarked(rest))), rolls }
    }

    fn filled(text: &str, mut roll: impl FnMut() -> String) -> String {
        text.chars().map(|c| if c == ROLL[0] { roll() } else { c.to_string() }).collect()
    }

    fn stand_ins(&self) -> impl Iterator<Item = String> {
        (1..=self.rolls.len()).map(|number| format!("[[roll {number}]]"))
    }

    /// The words to mend, with a stand-in for each roll.
    pub fn for_mending(&self) -> String {
        let mut stand_ins = self.stand_ins();
        Self::filled(&self.words, || stand_ins.next().unwrap_or_default())
    }

    /// New words around the same rolls.
    pub fn mended(self, typed: &str) -> Refusable<Self> {
        let new = Self::read(typed)?;
        ensure!(!self.rolls.is_empty() || new.rolls.is_empty(), Refused::DiceAdded);
        ensure!(
            new.rolls
                .iter()
                .map(|roll| fold(&format!("[[{roll}]]")))
                .eq(self.stand_ins().map(|it| fold(&it))),
            Refused::DiceChanged(crate::text::list(self.stand_ins().map(|it| format!("`{it}`"))))
        );
        Ok(Self { words: new.words, rolls: self.rolls })
    }

    fn markup_of(&self, pieces: Vec<&str>) -> Vec<String> {
        let mut workings = self.rolls.iter().map(|it| format!("{}{}{}", ROLL[0], unmarked(it), ROLL[1]));
        let mut in_italics = false;
        let markup = |piece: &str| {
            let lines: Vec<_> = piece.lines().map(|line| styled(line, &mut in_italics)).collect();
            Self::filled(&lines.join("\n"), || workings.next().unwrap_or_default())
        };
        pieces.into_iter().map(markup).collect()
    }

    pub fn markup(&self) -> String {
        self.markup_of(vec![&with_italics_marked(&self.words)]).concat()
    }

    /// The markup, in as many messages as it needs.
    pub fn parts(&self) -> Vec<String> {
        let cost = |rest: &str, c| match c == ROLL[0] {
            true => self.rolls[self.rolls.len() - rest.matches(c).count()].chars().count() + ROLL.len(),
            false => width(c),
        };
        self.markup_of(wrap(&with_italics_marked(&self.words), cost))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_italics_and_rolls_are_anything_but_text() {
        for (typed, markup) in [
            ("*so* quiet, 2 * 3 * 4", r"*so* quiet, 2 \* 3 \* 4"),
            ("**20** ⟦**20**⟧", r"\*\*20\*\* \[\*\*20\*\*]"),
            ("*I hit [[a]]*", "*I hit ⟦a⟧*"),
            ("[[[a]] days] [[b [fire]]]", r"\[⟦a⟧ days] ⟦b [fire]⟧"),
            ("a\r\n\r\n\r\n  -# b\n@everyone", "a\n\n\\-# b\n\\@everyone"),
        ] {
            assert_eq!(Prose::read(typed).unwrap().parts(), [markup]);
        }
    }

    #[test]
    fn italics_are_closed_at_a_cut_or_a_lines_end_and_opened_again() {
        assert_eq!(Prose::read("*One.\n\nTwo,* I say").unwrap().parts(), ["*One.*\n\n*Two,* I say"]);
        let parts = Prose::read(&format!("So. *{}end.* Done.", "one stone ".repeat(390))).unwrap().parts();
        assert_eq!(parts.len(), 3);
        assert!(parts[0].starts_with("So. *one") && parts[0].ends_with("e*"));
        assert!(parts[1].starts_with('*') && parts[1].ends_with("e*"));
        assert!(parts[2].starts_with('*') && parts[2].ends_with("end.* Done."));
        assert!(parts.iter().all(|part| part.matches('*').count() == 2 && !part.contains('\\')));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 64, failure_persistence: None, ..Default::default() })]

        #[test]
        fn each_part_fits_a_message_and_reads_back_with_nothing_lost(
            pieces in prop::collection::vec(r"[a-cé*\\`_#>\n ⟧-]{0,300}|[*_]{300}|\[\[d\]\]", 1..13),
        ) {
            let typed = format!("a{}", pieces.concat());
            let mut prose = Prose::read(&typed).unwrap();
            prose.rolls.iter_mut().for_each(|roll| *roll = "**7**".repeat(40));
            let (mut words, mut rolls) = (String::new(), Vec::new());
            for part in prose.parts() {
                prop_assert!(part.chars().count() <= PART);
                let again = Prose::of_markup(&part);
                words += &again.words;
                rolls.extend(again.rolls.clone());
                let unchanged = again.for_mending();
                prop_assert_eq!(again.mended(&unchanged).unwrap().markup(), part);
            }
            // Italics gain asterisks at a cut.
            let ink = |text: &str| text.split_whitespace().collect::<String>().replace('*', "");
            prop_assert_eq!((ink(&words), rolls), (ink(&prose.words), prose.rolls));
        }
    }
}
