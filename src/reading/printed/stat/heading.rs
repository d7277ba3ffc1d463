//! Chooses the name and the count from all that comes before the first label.

use super::line::StatDoubt;
use super::name::{Named, named};
use super::prose;
use crate::reading::prelude::*;

/// Words that head a place or a post, and not a monster.
const HEADS: &str = "room area hex chamber hall lair encounter encounters bestiary new npc npcs wandering \
    monday tuesday wednesday thursday friday saturday sunday";
/// A name that starts with one of these may be a room's heading and then the name.
const PLACES: &str = "cellar crypt tomb vault kitchen pantry library study barracks guardroom storeroom armoury armory \
    chapel shrine temple entrance hallway corridor passage closet bedroom attic stables prison cell well pit pool \
    bridge courtyard gatehouse tower workshop laboratory cavern grotto";
/// Words that say what sort of thing a monster is, or which game it is for.
const SORTS: &str = "small medium large huge male female human humanoid lawful neutral chaotic good evil \
    level lvl mu monster monsters creature ose osr b x bx becmi lotfp bfrpg s w ad d e version for";
/// Words such as `Stats` that caption the figures.
const CAPTIONS: &str = "stat stats statistic statistics statblock value attribute block yaml";
/// A line that starts with one of these is a field.
const FIELDS: &str = "climate terrain species frequency type";

#[derive(Default)]
pub struct Heading<'a> {
    pub name: Option<String>,
    pub count: Option<Formula>,
    pub notes: Vec<Token<'a>>,
    pub doubt: Option<StatDoubt>,
}

/// How likely some words are to be the name, likeliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    CountedBeside,
    /// `The owl` just before stats in brackets.
    Bracketed,
    /// In the sentence that the stats belong to.
    Beside,
    MarkdownTitle,
    Counted,
    Title,
    InProse,
    General,
}

/// A sentence, split further at each colon or dash.
struct Clause<'t, 'a> {
    words: &'t [Token<'a>],
    /// Its sentence ends with a full stop.
    is_stopped: bool,
    /// Its sentence runs into the stats.
    is_beside: bool,
    is_markdown_title: bool,
    /// It is on a later line like `Lair: Nest (2d6)`.
    is_field: bool,
}

pub fn heading<'a>(all: &[Token<'a>]) -> Heading<'a> {
    let clauses = clauses(all);
    let ranked = clauses.iter().enumerate().filter_map(|(at, clause)| clause.name(at + 1 == clauses.len()));
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    let mut ranked = ranked.into_iter();
    let Some((rank, Named { name, count, used })) = ranked.next() else {
        return Heading { notes: all.to_vec(), ..Heading::default() };
    };
    let is_note = |token: &&Token| !used.iter().any(|span| span.contains(&token.at)) && !token.is(CAPTIONS);
    let notes: Vec<_> = all.iter().filter(is_note).copied().collect();
    let is_wordy = clauses
        .last()
        .is_some_and(|last| last.words.iter().filter(|word| word.depth == 0 && word.is_lower()).count() > 2);
    let is_guess = match rank {
        Rank::InProse | Rank::General => notes.iter().any(Token::is_word),
        Rank::MarkdownTitle | Rank::Title => ranked
            .any(|(other, rival)| other == rank && rival.name != name && !tokens(&rival.name).has_any(SORTS)),
        // `Old Well: Mud Eel (` and `Mud Eel. Blind and always hungry:` could each be named by either part.
        Rank::Beside => ranked.any(|(other, rival)| {
            let words = tokens(&rival.name);
            (other == rank || (other == Rank::Title && is_wordy))
                && words.iter().all(|word| prose::is_of_title(word) && !word.is(SORTS))
        }),
        // `4 pillars hide an imp (`
        Rank::CountedBeside => {
            let is_later =
                |token: &&Token| token.depth == 0 && used.iter().all(|span| *span.end() < token.at);
            all.last().is_some_and(Token::opens)
                && notes.iter().filter(is_later).any(|token| token.is("a an"))
        }
        _ => false,
    };
    // A sentence has no mark where the name ends, so more than a noun and an adjective may be too much.
    let lower = tokens(&name).iter().filter(|word| word.is_lower()).count();
    let is_long_in_prose = lower > 3
        || clauses.last().is_some_and(|last| prose::is_prose(last.words))
            && (lower > 2 || all.has_any("you you'll"));
    // `Eel, Vault` has been turned round, so its first word was no heading.
    let first = all.iter().find(|token| used.iter().any(|span| span.contains(&token.at)) && token.is_word());
    let starts_with_a_place = first.is_some_and(|it| it.is(PLACES) && name.starts_with(it.text))
        && tokens(&name).has(1, Token::is_capital);
    let doubt = match clauses.last().is_some_and(|last| prose::groups(last.words) > 1) {
        true => Some(StatDoubt::SeveralGroups(name.clone())),
        false => (is_guess || is_long_in_prose || starts_with_a_place || may_hold_a_heading(&name))
            .then(|| StatDoubt::Name(name.clone())),
    };
    Heading { name: Some(name), count, notes, doubt }
}

/// Whether a room's heading may have run into a name, as in `THE CRYPT Mud Eel` or `Room 4 Mud Eel`.
fn may_hold_a_heading(name: &str) -> bool {
    let words = tokens(name);
    let is_shouted = |word: &Token| word.text.len() > 2 && word.text.chars().all(char::is_uppercase);
    let is_long = words.len() > 3 && words.iter().all(Token::is_capital);
    is_long
        || words.windows(2).any(|pair| {
            pair[1].is_word() && (is_shouted(&pair[0]) && !is_shouted(&pair[1]) || pair[0].is_figures())
        })
        || words.len() > 2 && words[..words.len() - 1].has_any(HEADS)
}

fn clauses<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<Clause<'t, 'a>> {
    let mut clauses = Vec::new();
    // A PDF may break the last line beside a count, or inside a name.
    let last = tokens.iter().rposition(Token::is_break).filter(|at| *at > 0);
    let wrap = last.filter(|at| {
        let goes_on = tokens[at - 1].is_word() && tokens.has(at + 1, Token::is_lower);
        let is_count = (*at == 1 && tokens[0].is_figures())
            || (tokens.is(at + 1, "(") && tokens.has(at + 2, Token::is_figures));
        goes_on || is_count
    });
    let is_wrapped = |token: &Token| wrap.is_some_and(|at| tokens[at].at == token.at);
    let mut lines =
        tokens.split(|token| (token.is_break() && !is_wrapped(token)) || token.is("|")).peekable();

    while let Some(line) = lines.next() {
        let is_markdown_title = line.trimmed(|token| token.is(">")).is(0, "#");
        if line.is(0, FIELDS) && !line.is(1, "i ii iii iv v vi") {
            continue;
        }
        let is_field = !clauses.is_empty()
            && lines.peek().is_some()
            && (1..4).any(|at| line.is(at, ":") && at + 1 < line.len());
        let mut rest = line;
        while !rest.is_empty() {
            let stop = (1..rest.len()).find(|at| ends_sentence(rest, *at));
            let sentence = &rest[..stop.unwrap_or(rest.len())];
            let is_beside = stop.is_none() && lines.peek().is_none();
            let mut start = 0;
            for end in (1..sentence.len()).filter(|at| sets_off(sentence, *at)).chain([sentence.len()]) {
                let words = sentence[start..end].trimmed(|token| token.is(CAPTIONS) || token.is(": -"));
                let words = words.skip("for");
                if words.iter().any(|token| token.is_word() && !token.is(CAPTIONS)) {
                    clauses.push(Clause {
                        words,
                        is_stopped: stop.is_some(),
                        is_beside,
                        is_markdown_title,
                        is_field,
                    });
                }
                start = end;
            }
            rest = rest.past(sentence.len() + 1);
        }
    }
    clauses
}

fn ends_sentence(line: &[Token], at: usize) -> bool {
    line.is(at, ". ! ?")
        && line[at].depth == 0
        && !line.is_glued(at + 1)
        && !line.is(at - 1, "mr mrs dr st sgt lt capt")
}

fn sets_off(sentence: &[Token], at: usize) -> bool {
    // In `2 - 3-12 rats` and `2 - 3d4 rats`, the first number is a table's.
    let is_range = sentence.is(at, "-")
        && sentence[at - 1].is_figures()
        && sentence.number(at + 1).is_some()
        && !(sentence.is(at + 2, "-") && sentence.number(at + 3).is_some());
    sentence.is(at, ": -")
        && sentence[at].depth == 0
        && !is_range
        // A word that a line's end has split, as in `half- orc`.
        && !(sentence.is(at, "-") && sentence[at].glued && sentence.has(at + 1, |next| !next.glued && next.is_lower()))
        && sentence.past(at + 1).iter().any(Token::is_word)
        && sentence.has(at + 1, |next| {
            !next.glued || next.is_word() || (sentence.is(at, ":") && sentence[at - 1].is_word())
        })
}

impl Clause<'_, '_> {
    fn name(&self, is_last: bool) -> Option<(Rank, Named)> {
        let open = || self.words.iter().filter(|token| token.is_word() && token.depth == 0);
        let title = prose::title_before_description(self.words, self.is_stopped && !is_last);
        let is_prose = title.is_none() && prose::is_prose(self.words);
        let (words, is_introduced) = match title {
            Some(title) => (title, false),
            None if is_prose => prose::subject(self.words)?,
            None => (self.words, false),
        };
        let named = named(words)?;
        let is_description = self.is_stopped && title.is_none() && !open().all(prose::is_of_title);
        let is_sort = self.words.is(0, "tiny small medium large huge")
            && open().any(|token| token.is("humanoid lawful neutral chaotic"));
        let is_general = open().all(|token| token.is(SORTS))
            || is_sort
            || (!is_last && words.iter().any(|token| token.is(HEADS) || token.is("source")))
            || (!is_last && words.is(0, "monster monsters"))
            || (is_last && words.has_any("source"));
        let is_definite = self.words.is(0, "the") && !is_prose && self.words.last().is_some_and(Token::opens);
        let rank = match () {
            () if named.count.is_some() && self.is_beside => Rank::CountedBeside,
            () if is_last && self.is_beside && is_definite => Rank::Bracketed,
            () if is_general && named.count.is_none() => Rank::General,
            () if self.is_beside && (!is_prose || is_introduced) => Rank::Beside,
            () if self.is_markdown_title => Rank::MarkdownTitle,
            () if self.is_field => Rank::InProse,
            () if named.count.is_some() && !is_prose && (is_last || !is_description) => Rank::Counted,
            () if !is_prose && !is_description => Rank::Title,
            () if is_prose || open().count() <= 4 => Rank::InProse,
            () => return None,
        };
        Some((rank, named))
    }
}
