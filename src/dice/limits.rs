//! Every limit on a roll. docs/dice.md lists them.

/// Characters in a line, as typed and as written out in canonical notation.
pub const MAX_LENGTH: usize = 2_000;
/// Numbers and sets of dice in a line. It also bounds the depth of the expression tree.
pub const MAX_TERMS: usize = 250;
/// Brackets and macros inside one another.
pub const MAX_NESTING: usize = 20;
/// Dice in one roll, before any reroll or explosion.
pub const MAX_DICE: u32 = 1_000;
pub const MAX_SIDES: u32 = 1_000_000;
/// Rolls in a line, counting each repeat.
pub const MAX_REPEATS: u32 = 100;
/// Faces thrown for a line, counting rerolls and explosions.
pub const MAX_THROWS: u32 = 200_000;
/// Times that one die may explode.
pub const MAX_EXPLOSIONS: u32 = 100;
/// At this chance, a die passes `MAX_EXPLOSIONS` less often than `EXPLODING_TAIL`.
pub const MAX_EXPLODING_CHANCE: f64 = 0.75;
/// The size of any number, typed or worked out. An f64 holds it exactly.
pub const MAX_NUMBER: i64 = 1_000_000_000_000_000;
/// Characters that a line's totals can need, so that a reply always has room for all of them.
pub const MAX_TOTALS_WIDTH: usize = 1_400;

pub const MAX_MACRO_NAME: usize = 50;
/// Macros inside one another.
pub const MAX_MACRO_DEPTH: usize = 8;
/// Characters of macro text read for one line.
pub const MAX_EXPANSION: usize = 4_000;

/// Odds leave out runs of explosions that are together rarer than this, for each die.
pub const EXPLODING_TAIL: f64 = 1e-12;
/// Different totals that odds may hold.
pub const MAX_OUTCOMES: u64 = 1_000_000;
/// Work for one answer, in steps of about one multiplication and addition.
pub const MAX_ODDS_STEPS: u64 = 200_000_000;
