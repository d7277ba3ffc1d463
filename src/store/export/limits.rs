//! How large an export may be. A small upload can unpack to any size, so each part has its own limit.

use crate::limits::{CREATURES, HIDDEN_FOES, Limit, OutOfRange};

pub const UNPACKED: Limit = Limit::new("An export's unpacked size in bytes", 0, 128 << 20);
pub const ENTRIES: Limit = Limit::new("The number of entries in an export's log", 0, 1_000_000);
pub const CHARACTERS: Limit =
    Limit::new("The number of an export's `characters`", 0, CREATURES.most + HIDDEN_FOES.most);
pub const REST: Limit =
    Limit::new("An export's size in bytes, apart from its `characters` and `log`", 0, 32 << 20);
/// Once read, a short value takes many times its size, which a limit on bytes would not bound.
const VALUES: Limit = Limit::new("The number of values in one part of an export", 0, 2_000_000);
/// In bytes. Only an earlier release could write a longer one, and it is summed up on its way out.
pub const LONGEST_ENTRY: usize = 1 << 20;
pub const DICE: Limit = Limit::new("The number of an entry's `dice`", 0, 1_000);

/// Counts the marks that come before a value, and does not mind that some are inside strings.
pub fn check_values<'a>(parts: impl IntoIterator<Item = &'a str>) -> Result<(), OutOfRange> {
    let marks = parts.into_iter().flat_map(str::bytes).filter(|byte| b",[{".contains(byte));
    VALUES.check(marks.count()).map(drop)
}
