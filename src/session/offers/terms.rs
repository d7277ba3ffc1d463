//! What a stored button is: its label, when it applies, and the action that it reaches.

use crate::game::play::{Play, Visit};
use crate::ids::{CreatureId, UserId};
use crate::post::{Field, Form};
use crate::refusal::{Mistake, Refusable};
use crate::session::reply::Manner;
use crate::text::{NotANumber, whole_number};
use crate::view::pen::Tell;

#[derive(Debug, thiserror::Error)]
#[error("That button has been used, or no longer applies. Nothing was changed.")]
pub struct Lapsed;

impl Mistake for Lapsed {}

#[derive(Debug, thiserror::Error)]
#[error("{0} Press the button again.")]
struct Mistyped(NotANumber);

impl Mistake for Mistyped {}

/// The number that was typed into a button's form.
pub(super) fn figure(typed: &str) -> Refusable<i64> {
    Ok(whole_number(typed).map_err(Mistyped)?)
}

/// It is given what was typed into the button's form, if it has one.
pub type Action = Box<dyn FnOnce(&mut Visit, &[String]) -> Refusable<Box<dyn Tell>> + Send>;

pub fn in_play<T: Tell + 'static>(
    action: impl FnOnce(&mut Play, &[String]) -> Refusable<T> + Send + 'static,
) -> Action {
    Box::new(|visit, typed| Ok(Box::new(action(&mut visit.play()?, typed)?)))
}

/// Whose `/play` panel has the button too.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Character(CreatureId),
    Player(UserId),
    Gm,
}

pub struct Terms {
    pub label: String,
    pub owner: Option<Owner>,
    /// For a button that players see, this must depend on nothing secret.
    pub applies: bool,
    /// The action says who may press the button, as it does for its command.
    pub action: Action,
    pub manner: Manner,
    pub is_grave: bool,
    /// Several people may each press it once.
    pub is_shared: bool,
    /// The entry that is taken back before the action.
    pub rewinds_to: Option<i64>,
    /// A question to ask first, and the character whose player may answer it. Any GM may.
    pub form: Option<(Form, Option<CreatureId>)>,
}

impl Terms {
    pub(super) fn new<T: Tell + 'static>(
        label: impl Into<String>,
        applies: bool,
        action: impl FnOnce(&mut Play, &str) -> Refusable<T> + Send + 'static,
    ) -> Self {
        Self::with_action(label, applies, in_play(|play, typed| action(play, &typed.concat())))
    }

    /// For an action that needs the whole server, or each field of its form.
    pub(super) fn with_action(label: impl Into<String>, applies: bool, action: Action) -> Self {
        Self {
            label: label.into(),
            owner: None,
            applies,
            action,
            manner: Manner::Public,
            is_grave: false,
            is_shared: false,
            form: None,
            rewinds_to: None,
        }
    }

    pub(super) fn of_character(self, who: CreatureId) -> Self {
        Self { owner: Some(Owner::Character(who)), ..self }
    }

    pub(super) fn of_gm(self, manner: Manner) -> Self {
        Self { owner: Some(Owner::Gm), manner, ..self }
    }

    pub(super) fn grave(self) -> Self {
        Self { is_grave: true, ..self }
    }

    pub(super) fn shared(self, manner: Manner) -> Self {
        Self { is_shared: true, manner, ..self }
    }

    pub(super) fn asking(
        self,
        title: &'static str,
        label: &'static str,
        longest: i64,
        owner: Option<CreatureId>,
    ) -> Self {
        Self { form: Some((Form { title, fields: vec![Field::new(label, longest)] }, owner)), ..self }
    }
}
