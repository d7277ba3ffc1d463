//! Where in a panel a control stands. It is all in the control's id, so a panel stores nothing and outlives
//! a restart.

use crate::ids::UserId;
use crate::text::keywords;
use std::fmt;
use std::str::FromStr;

keywords! {
    #[derive(Default)]
    pub enum PageKind { #[default] Home, Attack, Cast, Gear, Give, Stash, Wandering, Sheet, Encounter, Treasure, Hand, More, Settings, Setting, Room, Screen, Door, Trap, Power, Map, Use }
}

/// Stands for a name, which may be too long for an id. An id of the campaign's own would tell of hidden foes.
pub type Tag = u32;

pub fn tag(name: &str) -> Tag {
    crate::hash::stable(name.bytes()) as Tag
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Page {
    pub kind: PageKind,
    /// A character; 0 for the active one, or the GM's screen.
    pub who: Tag,
    /// The weapon, spell, item or setting that the page is for.
    pub about: Tag,
    /// A long menu, and how many of its choices to skip.
    pub paged: (Tag, usize),
}

impl Page {
    pub fn to(self, kind: PageKind) -> Self {
        Self { kind, who: self.who, ..Self::default() }
    }

    pub fn about(self, kind: PageKind, name: &str) -> Self {
        Self { about: tag(name), ..self.to(kind) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tap {
    pub user: UserId,
    pub taps: u32,
    pub page: Page,
    pub control: Tag,
}

impl fmt::Display for Tap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { user, taps, page: Page { kind, who, about, paged: (menu, from) }, control } = self;
        write!(f, "{user}:{kind}:{taps:x}:{who:x}:{about:x}:{menu:x}:{from:x}:{control:x}")
    }
}

impl FromStr for Tap {
    type Err = ();

    fn from_str(id: &str) -> Result<Self, ()> {
        let [user, kind, numbers] = id.splitn(3, ':').collect::<Vec<_>>()[..] else { return Err(()) };
        let numbers = numbers
            .split(':')
            .map(|it| Tag::from_str_radix(it, 16))
            .collect::<Result<Vec<_>, _>>()
            .map_err(drop)?;
        let [taps, who, about, menu, from, control] = numbers[..] else { return Err(()) };
        let page = Page { kind: kind.parse().map_err(drop)?, who, about, paged: (menu, from as usize) };
        Ok(Self { user: UserId(user.parse().map_err(drop)?), taps, page, control })
    }
}
