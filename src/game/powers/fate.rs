//! What came of a power.

use crate::dice::Thrown;
use crate::ids::CreatureId;
use crate::rules::book::kinds::SaveKind;
use crate::rules::book::settings::ArmourStyle;
use crate::rules::combat::attack::Attack;
use crate::rules::combat::procedures::Side;
use crate::rules::creature::Who;
use crate::rules::effects::Effect;
use crate::rules::health::knockout::{Hurt, Knockout};
use crate::rules::health::wounds::Change;
use crate::rules::party::drain::Drained;
use crate::rules::power::reach::Counted;
use crate::rules::save::Saved;
use crate::secret::Secret;
use crate::text::Name;

pub enum Fate {
    /// Names a power or an effect that went off by itself.
    Heading(Who, Name),
    Counted(Secret<Counted>),
    /// With a word for what the dice are.
    Rolled(&'static str, Secret<Thrown>),
    Touched(ArmourStyle, Box<Attack>),
    Saved(SaveKind, Saved),
    Hurt(Box<Hurt>, Option<Knockout>),
    Healed(i64, Change),
    Cured(Who, Box<Secret<Effect>>),
    Bears(Who, Box<Effect>),
    /// Slain or raised, or drained of hit dice.
    Changed(Change),
    Drained(Box<Drained>),
    /// By something that no rule settles.
    Affected(Who),
    /// With the reason, in markup.
    Unaffected(Who, Secret<Option<String>>),
    Said(String),
    /// With the name of what it is about.
    ForGm(Secret<(Option<Name>, String)>),
    /// The same, for what is settled already.
    Unseen(Secret<(Name, String)>),
    /// A cure may have ended something secret, or nothing.
    NothingShows(Who),
}

/// What must wait until the action is done, because it adds creatures, or takes away what the action is using.
pub enum Pending {
    Summon { monster: Name, count: i64, side: Side, is_hidden: bool },
    Leave(CreatureId),
    DropGear(CreatureId),
    Wanderer,
}

impl Fate {
    pub fn unaffected(who: Who, why: impl Into<Option<String>>) -> Self {
        Self::Unaffected(who, Secret::new(why.into()))
    }

    pub fn for_gm(about: Option<Name>, words: String) -> Self {
        Self::ForGm(Secret::new((about, words)))
    }

    pub fn unseen(about: &Name, words: String) -> Self {
        Self::Unseen(Secret::new((about.clone(), words)))
    }

    /// Whether the table is told anything of it.
    pub fn is_seen(&self) -> bool {
        match self {
            Self::ForGm(_) | Self::Unseen(_) | Self::Rolled(..) | Self::Counted(_) => false,
            Self::Cured(_, effect) => effect.public().is_some(),
            Self::Bears(_, effect) => !effect.secret,
            _ => true,
        }
    }

    /// Whether its target would know that something had happened.
    pub fn is_felt(&self) -> bool {
        self.is_seen()
            && !matches!(
                self,
                Self::Unaffected(..) | Self::Affected(_) | Self::NothingShows(_) | Self::Saved(..)
            )
    }
}
