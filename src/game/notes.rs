//! What an action leaves for the session, besides its outcome.

use crate::campaign::adventure::state::Part;
use crate::campaign::place::Place;
use crate::campaign::tables::Hook;
use crate::game::act::Act;
use crate::game::powers::fate::{Fate, Pending};
use crate::ids::{CreatureId, OfferKey, UserId};
use crate::rules::creature::{Creature, Status};
use crate::rules::power::defence::Harm;
use crate::text::Name;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Notes {
    pub reply: ReplyNotes,
    pub entry: EntryNotes,
    pub due: Due,
    pub(super) keys_used: i64,
}

/// How the reply is to be given.
#[derive(Default)]
pub struct ReplyNotes {
    pub offers: Vec<OfferKey>,
    /// Buttons for the GM's private reply.
    pub gm_offers: Vec<OfferKey>,
    pub pings: Vec<UserId>,
    /// The options hold a secret, so the reply must not show them.
    pub discreet: bool,
    /// Nothing was done: the reply is a private question.
    pub asks_first: bool,
    /// It is too grave to be left to a board.
    pub announced: bool,
    /// Another place that is told what this one is.
    pub echo: Option<Place>,
    /// The reply carries the button that opens `/play`.
    pub invites: bool,
}

/// What the log is to keep of the action.
#[derive(Default)]
pub struct EntryNotes {
    pub subjects: BTreeSet<CreatureId>,
    /// Another user whose words the entry repeats.
    pub quoted: Option<UserId>,
    /// Hidden foes that gave up their names.
    pub renamed: BTreeSet<CreatureId>,
    /// It is no move in the game, so `/catchup` still starts from the caller's last one.
    pub is_aside: bool,
    /// It changes only what `/undo` leaves alone.
    pub is_outside_undo: bool,
    /// It is a person's own words, to which nothing may be added.
    pub is_a_post: bool,
    /// A GM acted for a player's character.
    pub stood_in: bool,
}

/// What the action has set going, for `triggers` to settle once it is done.
#[derive(Default)]
pub struct Due {
    /// What has happened that a table may be hooked to, and to whom.
    pub hooks: Vec<(Hook, Vec<CreatureId>)>,
    /// A figure was set by hand, which sets off no table.
    pub is_by_hand: bool,
    /// Time is passing again after being taken back, and its secret checks have been made already.
    pub is_replay: bool,
    /// Creatures as they stood once that time was taken back.
    pub rewound: Vec<(CreatureId, Creature)>,
    /// Who has tried which skill, and whether they passed, for a room to answer.
    pub tries: Vec<(CreatureId, Name, bool)>,
    /// The way that they were aimed at.
    pub way: Option<Part>,
    /// Who has been let through the gate, for what, and how they stood then.
    pub deeds: Vec<(CreatureId, Act, Status)>,
    /// What the blow of each critical counted as, for the table that it sets off.
    pub critical_blows: BTreeMap<CreatureId, Harm>,
    /// What powers have set going, for when the action is done.
    pub pending: Vec<Pending>,
    /// What powers did that are no part of the action itself.
    pub asides: Vec<Fate>,
    /// The party has run from this place.
    pub has_got_away: bool,
}
