//! Reads a whole stat line: cleans it, reads each field, then fills gaps and raises doubts.

use super::armour::ArmourBasis;
use super::doubts::{
    has_second_monster, kept_as_notes, lost_dice, miscounted_attacks, unlabelled_points, unsure_armour,
};
use super::fields::{Fields, fields};
use super::heading::{Heading, heading};
use super::labels::{self, Field};
use super::line::{BadStatLine, StatDoubt, StatLine};
use super::save::Save;
use super::values::Reader;
use super::{bold, columns, phrases, records, save};
use crate::reading::prelude::*;
use crate::reading::printed::hit_dice::{PrintedHitDice, Size};
use crate::reading::printed::hit_points::BOXES;

pub const STAT_LINE: Limit = Limit::new("A stat line's length", 0, 4_000);
/// One figure is enough for a stat line only in a text of so few tokens.
const TERSE: usize = 12;

pub fn stat_line(typed: &str) -> Result<StatLine, BadStatLine> {
    STAT_LINE.check(typed.chars().count())?;
    let text = without_scan_errors(&plain(&bold::without_key(typed).replace('\t', " | ")));
    let text = records::as_attacks(&columns::as_lines(&labels::with_breaks_before_labels(&text)));
    let words = tokens(&text);
    let fields = fields(&words);
    let Heading { mut name, count, notes: description, mut doubt } = heading(fields.heading);
    // Where the words of a sentence leave the name in doubt, its author's emphasis is the better guess.
    if let Some(StatDoubt::Name(guess)) = &mut doubt
        && fields.heading.last().is_some_and(Token::opens)
        && let Some(bold) =
            bold::name_in(typed, fields.heading).filter(|it| limits::NAME.check(it.len()).is_ok())
    {
        (name, *guess) = (Some(bold.clone()), bold);
    }
    let doubts = Vec::from_iter(doubt.filter(|_| fields.get(Field::Name).is_none()));
    let mut reader =
        Reader::new(StatLine { name, count, doubts, ..StatLine::default() }, game(&fields, &words));
    let mut leftovers = Vec::new();
    for found in &fields.found {
        leftovers.push((found, reader.field(found)?));
    }
    reader.worn_armour(&mut leftovers)?;
    reader.attacks(&mut leftovers)?;
    let counted = reader.band();
    let is_one = reader.line.count.is_none() && reader.line.name.is_some() && !reader.is_plural();
    let Reader { mut line, level, class, rolled_points, mut notes, .. } = reader;
    let class = class.or_else(|| save::class_among(fields.heading));
    line.save = line.save.or(class);
    let level = level.or(if let Some(Save::As { level, .. }) = class { Some(level) } else { None });
    if let Some(dice) = level.filter(|_| line.hit_dice.is_none()) {
        let size = if dice == 0 { Size::NormalHuman } else { Size::Whole { dice, plus: 0 } };
        line.hit_dice = Some(PrintedHitDice { size: size.checked()?, asterisks: 0 });
        line.doubts.push(StatDoubt::LevelAsHitDice(dice));
    }
    if line.hit_points.is_empty()
        && let Some((points, printed)) = unlabelled_points(&fields, &line, counted)
    {
        line.hit_points = points;
        line.doubts.push(StatDoubt::UnlabelledHitPoints(printed));
    }
    // In `HD 7 to 9 (31/36/40hp)` each number is for one size, and the first size was taken.
    if counted.is_none() && line.doubts.iter().any(|doubt| matches!(doubt, StatDoubt::HitDiceRange(..))) {
        line.hit_points.truncate(1);
    }
    if let (Some(Size::Points(dice)), Some(PrintedHitDice { size: Size::Whole { dice: count, plus }, .. })) =
        (&rolled_points, &line.hit_dice)
        && line.hit_points.is_empty()
        && dice.range().1 != 8 * count + plus
    {
        line.doubts.push(StatDoubt::PointsByHitDice(dice.to_string()));
    }
    line.hit_dice = line.hit_dice.or(rolled_points.map(|size| PrintedHitDice { size, asterisks: 0 }));
    let core = [line.armour_class.is_some(), line.hit_dice.is_some(), !line.hit_points.is_empty()];
    let others = [line.attacks.is_some(), line.morale.is_some(), line.save.is_some(), line.xp.is_some()];
    let figures = core.iter().chain(&others).filter(|is_given| **is_given).count();
    if !core.contains(&true) || (figures < 2 && words.len() > TERSE) {
        return Err(BadStatLine::NoStats(typed.to_owned()));
    }
    line.doubts.extend(fields.doubts.iter().cloned());
    line.doubts.extend(miscounted_attacks(&fields, &line));
    line.doubts.extend(unsure_armour(&fields, &line, &words));
    if let Some(count) = counted
        .or(is_one.then_some(1))
        .filter(|count| line.hit_points.len() > 1 && *count != line.hit_points.len() as i64)
    {
        line.doubts.push(StatDoubt::HitPointsForCount { listed: line.hit_points.len(), count });
    }
    if has_second_monster(&fields, &words) {
        line.doubts.insert(0, StatDoubt::SeveralMonsters);
    }
    line.doubts.extend(kept_as_notes(&leftovers, &line));
    // Labelled notes come first, so that a long description does not crowd them out.
    leftovers.sort_by_key(|(found, _)| found.field != Field::Special);
    notes.extend(leftovers.iter().filter_map(|(found, rest)| phrases::note(rest, found.depth)));
    notes.extend(phrases::note(&description, 0));
    let notes = clip(&notes.join("; "), limits::TEXT.most as usize);
    line.doubts.extend(lost_dice(&fields, &line, &notes));
    line.special = (!notes.is_empty()).then_some(notes);
    Ok(line)
}

/// How to take a lone armour class, judging by the labels that each game prints.
fn game(fields: &Fields, words: &[Token]) -> Option<ArmourBasis> {
    let value = |field| fields.get(field).map_or(&[][..], |found| &found.value);
    let has_key = |keys| fields.found.iter().any(|found| is_among(found.key, keys));
    let (save, moves_in_feet) = (value(Field::Save), value(Field::Move).head(4).has_any("'"));
    let signs = [
        moves_in_feet,
        save::class_and_level(save).is_some(),
        save.is(1, ":"),
        has_key("#at noofattacks"),
        has_key("dam"),
    ];
    if has_key("act actiondice") || save.is(0, "fort") {
        Some(ArmourBasis::Ascending)
    } else if signs.iter().filter(|is_shown| **is_shown).count() >= 3
        || words.has_any(BOXES)
        || words.has_any("bfrpg")
    {
        Some(ArmourBasis::BasicFantasy)
    } else {
        let is_lamentations = has_key("armor armour") && moves_in_feet && save.is_empty();
        (is_lamentations || words.has_any("lotfp")).then_some(ArmourBasis::Lamentations)
    }
}

/// A scanned page has `ld6`, `l-6`, `1·6` and `HD I` for `1d6`, `1-6` and `HD 1`.
fn without_scan_errors(text: &str) -> String {
    let corrected = |(at, c): (usize, char)| {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let starts_dice = |marks: &[char]| {
            after.strip_prefix(marks).is_some_and(|rest| digits(rest) > 0)
                && !before.ends_with(char::is_alphanumeric)
        };
        let is_value = ["HD ", "AC ", "#AT ", " F ", "+ ", "+"].iter().any(|label| before.ends_with(label))
            && !after.starts_with(|c: char| c.is_alphabetic() || c == '\'');
        match c {
            // Typesetters' sources write a range as `5--7`.
            '-' if before.ends_with(|c: char| c.is_ascii_digit())
                && after.strip_prefix('-').is_some_and(|it| digits(it) > 0) =>
            {
                ' '
            }
            '·' if before.ends_with(|c: char| c.is_ascii_digit()) && digits(after) > 0 => '-',
            'l' | 'I' if is_value || starts_dice(if c == 'l' { &['d', '-'] } else { &['d'] }) => '1',
            _ => c,
        }
    };
    text.char_indices().map(corrected).collect()
}
