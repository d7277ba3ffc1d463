//! The names that a roll may use.

/// A character's values and saved rolls. Names arrive in lower case.
pub trait Scope {
    /// One of `str`, `int`, `wis`, `dex`, `con`, `cha` and `level`; `None` without a character.
    fn value(&self, name: &str) -> Option<i64>;

    /// The text of a macro.
    fn saved_roll(&self, name: &str) -> Option<&str>;
}

/// No character and no macros.
pub struct NoScope;

impl Scope for NoScope {
    fn value(&self, _: &str) -> Option<i64> {
        None
    }

    fn saved_roll(&self, _: &str) -> Option<&str> {
        None
    }
}

/// The short name of a sheet value, from any of its spellings.
pub fn sheet_name(word: &str) -> Option<&'static str> {
    Some(match word {
        "str" | "strength" => "str",
        "int" | "intelligence" => "int",
        "wis" | "wisdom" => "wis",
        "dex" | "dexterity" => "dex",
        "con" | "constitution" => "con",
        "cha" | "charisma" => "cha",
        "level" | "lvl" => "level",
        _ => return None,
    })
}
