//! The kinds of act. `gate` has the terms of each.

#[derive(Clone, Copy, PartialEq)]
pub enum Act {
    Attack,
    Cast,
    /// Jumping, turning, forcing a door and the like.
    Strain,
    Move,
    /// A skill, a power or an item, which takes the round if rounds are being kept.
    Deed,
    /// It needs them on their feet, and leaves them the round.
    Chore,
    Tend,
    /// Handling gear, which a GM may see to for one who cannot.
    Handle,
    /// Handing gear on, which the dead's player may do too.
    Bequeath,
    Drink,
    Check,
    /// Something is done to them, or they save against it.
    Undergo,
    /// Words, or the keeping of the sheet.
    Record,
}
