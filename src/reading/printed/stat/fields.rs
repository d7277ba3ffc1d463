//! Cuts a stat line into fields, and stops at a second monster.

use super::armour::is_worn;
use super::fits::fenced;
use super::labels::{Field, Label};
use super::line::StatDoubt;
use super::marks::{Cutter, Mark};
use super::phrases;
use crate::reading::printed::attacks::{is_attack, is_weapon};
use crate::reading::token::{Kind, Token, Tokens};

/// A second armour class this near to second hit dice is a second monster.
const SAME_MONSTER: usize = 30;

pub struct Found<'a> {
    pub field: Field,
    pub key: &'static str,
    /// The brackets open around its label.
    pub depth: usize,
    /// All that comes before the next label.
    pub value: Vec<Token<'a>>,
}

pub struct Fields<'t, 'a> {
    /// What comes before the first label.
    pub heading: &'t [Token<'a>],
    pub found: Vec<Found<'a>>,
    pub has_more_monsters: bool,
    pub doubts: Vec<StatDoubt>,
}

impl<'a> Fields<'_, 'a> {
    pub fn get(&self, field: Field) -> Option<&Found<'a>> {
        self.found.iter().find(|found| found.field == field)
    }
}

pub fn fields<'t, 'a>(tokens: &'t [Token<'a>]) -> Fields<'t, 'a> {
    let mut cutter = Cutter { tokens, marks: Vec::new() };
    let (mut at, mut end) = (0, tokens.len());
    let (mut repeated, mut doubts) = (None::<Mark>, Vec::new());
    while at < end {
        let Some(mut mark) =
            cutter.mark(at).or_else(|| after_stats(&cutter, at)).or_else(|| scores(&cutter, at))
        else {
            at += 1;
            continue;
        };
        at = mark.value.max(at + 1);
        cutter.part_attacks(&mut mark);
        let (field, another) = (mark.label.field, about_another(&cutter, &mark));
        match cutter.marks.iter().position(|earlier| earlier.label.field == field && !field.may_repeat()) {
            None if another.is_some() => {
                let start = another.unwrap_or_default();
                let printed =
                    [&tokens[start..mark.value], tokens.past(mark.value).head(1)].concat().written();
                if tokens[start..mark.start].has_any("has have") {
                    doubts.push(StatDoubt::KeptAsNote { what: "its own figure", printed });
                } else {
                    doubts.push(StatDoubt::MayBeAnothers(printed));
                    cutter.marks.push(mark);
                }
            }
            None => cutter.marks.push(mark),
            // `HD ½ (1d4 hp)` only says what is rolled, and the hit points are yet to come.
            Some(earlier) if field == Field::HitPoints && cutter.glosses_hit_dice(earlier) => {
                cutter.marks[earlier].label.field = Field::Other;
                cutter.marks.push(mark);
            }
            Some(_) if matches!(field, Field::Armour | Field::HitDice | Field::HitPoints) => {
                let is_other =
                    |first: &Mark| (first.label.field == Field::Armour) != (field == Field::Armour);
                if let Some(first) =
                    repeated.filter(|first| is_other(first) && mark.at - first.at < SAME_MONSTER)
                {
                    end = cutter.monster_start(first.start);
                }
                repeated = Some(mark);
            }
            // A label that comes again ends the field before it, and is only a note.
            Some(_) if mark.start == mark.at && !tokens[mark.at].is_lower() => {
                let field = if field.is_wordy() { Field::MoreAttacks } else { Field::Other };
                cutter.marks.push(Mark { label: Label { field, ..mark.label }, ..mark });
            }
            Some(_) => {}
        }
    }
    let early = cutter.marks.first().and_then(|first| before_labels(&tokens[..first.start]));
    let marks: Vec<_> = early.into_iter().chain(cutter.marks).filter(|mark| mark.value <= end).collect();
    let ends = marks.iter().skip(1).map(|next| next.start).chain([end]);
    let outer = marks.first().map_or(0, |first| tokens[first.at].depth);
    let has_dash = |mark: &Mark| {
        mark.label.length > 0 && tokens.is(mark.value - 1, "-") && !tokens[mark.value - 2].is_break()
    };
    let dashes = marks.iter().filter(|mark| has_dash(mark)).count();
    let found = marks.iter().zip(ends).map(|(mark, end)| {
        // The dash of `AC - 2` is a minus, unless dashes follow the other labels too, or `[17]` follows the 2.
        let is_minus = mark.label.field == Field::Armour
            && dashes == 1
            && has_dash(mark)
            && tokens
                .number(mark.value)
                .is_some_and(|class| class <= 10 && tokens.number(mark.value + 2) != Some(19 - class));
        let mut value =
            [&tokens[mark.start..mark.at], &tokens[(mark.value - usize::from(is_minus)).min(end)..end]]
                .concat();
        let depth = tokens[mark.at].depth;
        if let Some((number, rest)) =
            fenced(&value).filter(|_| matches!(mark.label.field, Field::HitPoints | Field::Morale))
        {
            value = [&[Token { depth, ..number[0] }], rest].concat();
        }
        lift(&mut value, depth, outer.min(depth));
        Found { field: mark.label.field, key: mark.label.key, depth: outer.min(depth), value }
    });
    let heading = &tokens[..marks.first().map_or(end, |first| first.start)];
    Fields { heading, found: found.collect(), has_more_monsters: end < tokens.len(), doubts }
}

/// Where a label's sentence starts, if it follows the stats and has a subject of its own: `Its wolf has Morale 8`.
fn about_another(cutter: &Cutter, mark: &Mark) -> Option<usize> {
    use Field::{Armour, HitDice, HitPoints, Morale};
    let from = cutter.marks.get(1).and(cutter.marks.last())?.value.min(mark.start);
    let start = (from..mark.start).rfind(|at| cutter.tokens.is(*at, ". ; \n"))? + 1;
    let words = &cutter.tokens[start..mark.start];
    let subject = words
        .iter()
        .take_while(|it| !it.is("has have is are"))
        .filter(|it| it.is_word() && !it.is("it its they their he she his her the each"));
    let is_prose = words
        .iter()
        .any(|it| it.is("has have with is are its his her their a an the") || it.text.ends_with("'s"))
        && !words.is(words.len() - 1, ",")
        || words.last().is_some_and(|it| it.is(": (")) && !cutter.tokens.is(start - 1, ";");
    (matches!(mark.label.field, Armour | HitDice | HitPoints | Morale) && subject.count() > 0 && is_prose)
        .then_some(start)
}

/// What follows the bracket that holds the stats is a note, unless it is plainly an attack.
fn after_stats(cutter: &Cutter, at: usize) -> Option<Mark> {
    let (tokens, rest) = (cutter.tokens, &cutter.tokens[at..]);
    let is_inside = |mark: &Mark| tokens[mark.at].depth > rest[0].depth;
    let is_closed = cutter.marks.get(..3)?.iter().chain(cutter.marks.last()).all(is_inside);
    if !is_closed || rest[0].closes() || phrases::is_edge(&rest[0]) {
        return None;
    }
    let phrase = phrases::one(rest, rest[0].depth).0;
    let is_attack =
        phrase.iter().take(if phrase.len() <= 6 { 6 } else { 1 }).any(is_weapon) && is_attack(phrase);
    Some(Mark::unlabelled(if is_attack { Field::Unlabelled } else { Field::Special }, at))
}

/// Ability scores before the first label end the name: `Str 17, Int 8` or `S: 17 I: 8`.
fn scores(cutter: &Cutter, at: usize) -> Option<Mark> {
    let rest = &cutter.tokens[at..];
    let words: Vec<_> = rest.iter().take(8).filter(|token| !token.is(": , ;")).copied().collect();
    let is_score = |at, names| words.is(at, names) && words.number(at + 1).is_some();
    (cutter.marks.is_empty()
        && rest[0].is_word()
        && is_score(0, "s st str strength")
        && is_score(2, "i in int intelligence dex dexterity con"))
    .then(|| Mark::unlabelled(Field::Special, at))
}

/// Stats may start before the first label, as in `Imp (axe 1d6, leather, 2 HD)`.
fn before_labels(heading: &[Token]) -> Option<Mark> {
    let at = heading.iter().rposition(|token| token.is(": (") || token.is_break())? + 1;
    let is_stat = |phrase: &[Token]| is_worn(phrase) || (phrase.has(0, is_weapon) && is_attack(phrase));
    phrases::find(&heading[at..], heading.get(at)?.depth, is_stat)
        .filter(|_| heading.is(heading.len() - 1, ", ;"))?;
    Some(Mark::unlabelled(Field::Unlabelled, at))
}

/// Takes a value out of the brackets around its label, so that the line goes on after `HD 4 (22 hp)`, and
/// after the bracket that holds all of the stats.
fn lift(value: &mut [Token], mut depth: usize, outer: usize) {
    for token in value {
        if token.depth < depth {
            depth = token.depth;
            (token.kind, token.text) = (Kind::Mark('|'), "|");
        }
        token.depth = token.depth - depth + outer;
    }
}
