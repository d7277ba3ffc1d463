//! Old books print the least and the most that dice can show, and leave the dice to the reader.

use crate::reading::prelude::*;

/// The dice that a table owns, largest first.
const SIDES: [i64; 8] = [100, 20, 12, 10, 8, 6, 4, 3];
const MOST_DICE: i64 = 30;

/// `2-8` is 2d4, `2-7` is 1d6+1 and `100-600` is 1d6x100. `None` unless `0 <= least < most`.
pub fn range_as_dice(least: i64, most: i64) -> Option<Formula> {
    if least < 0 || most <= least {
        return None;
    }
    // A scale must leave three results or more: `10-20` is not a choice of 10 or 20.
    let fits = |scale: &i64| least % scale == 0 && most % scale == 0 && (most - least) / scale >= 2;
    let scale = [10_000, 1_000, 100, 10].into_iter().find(|scale| least > 0 && fits(scale)).unwrap_or(1);
    let (count, sides) = dice_between(least / scale, most / scale)?;
    let dice = match least / scale - count {
        0 => format!("{count}d{sides}"),
        flat => format!("({count}d{sides}{flat:+})"),
    };
    Formula::parse(&if scale == 1 { dice } else { format!("{dice}*{scale}") }, &NoScope).ok()
}

/// The count and sides: real dice with nothing added, or the fewest real dice, or one odd die.
fn dice_between(least: i64, most: i64) -> Option<(i64, i64)> {
    let span = most - least;
    let fitting = SIDES.into_iter().filter(|sides| span % (sides - 1) == 0);
    let real = fitting.map(|sides| (span / (sides - 1), sides));
    let mut real = real.filter(|&(count, _)| count <= least.min(MOST_DICE));
    let bare = real.clone().find(|&(count, sides)| count == least && sides > 3);
    bare.or_else(|| real.next()).or(Some((1, span.checked_add(1)?)))
}
