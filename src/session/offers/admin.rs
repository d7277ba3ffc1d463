//! Buttons that confirm an undo or a deletion.

use super::here::Here;
use super::terms::Terms;
use crate::game::admin::seats;

/// It needs the log, so `press` hands it to `undo`.
pub fn undo(here: Here, stamp: i64) -> Terms {
    Terms::new("Undo them all", here.is_fresh(stamp), |_, _| Ok(String::new())).grave()
}

/// This too is handed to `undo`.
pub fn undo_alone(here: Here, label: String, stamp: i64) -> Terms {
    Terms::new(label, here.is_fresh(stamp), |_, _| Ok(String::new())).grave()
}

pub fn delete(here: Here, stamp: i64) -> Terms {
    Terms::with_action(
        "Delete it for good",
        here.is_fresh(stamp),
        Box::new(|visit, _| Ok(Box::new(seats::delete(visit)?))),
    )
    .grave()
}
