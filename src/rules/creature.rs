//! Anyone who can be hurt: a character or a foe.

use serde::{Deserialize, Serialize};

use super::book::conditions::Traits;
use super::combat::foe::Foe;
use super::effects::Effects;
use super::party::sheet::Sheet;
use super::span::Span;
use super::treasure::gear::Stance;
use crate::ids::{CreatureId, SceneId, UserId};
use crate::refusal::{Mistake, Refusable, ensure};
use crate::rules::book::conditions::is_usual;
use crate::rules::combat::procedures::Side;
use crate::secret::Secret;
use crate::text::{Name, keywords};

keywords! {
    /// From best to worst.
    pub enum Status { Up, Reeling, Incapacitated, Unconscious, Stable, Dying, Dead }
    /// What anyone can see of a status. A finer word would give away a foe's hit points.
    pub enum Posture { Standing, Down, Dead }
}

impl Status {
    pub fn posture(self) -> Posture {
        match self {
            Self::Up | Self::Reeling => Posture::Standing,
            Self::Dead => Posture::Dead,
            _ => Posture::Down,
        }
    }
}

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("{0} is dead. A GM can raise them by setting their `status`, or with `/undo`.")]
    Dead(Name),
    #[error("{0} is {1} and cannot act.")]
    CannotAct(Name, String),
    #[error("{0} is {1} and cannot {2}.")]
    Prevented(Name, Name, &'static str),
    #[error("{0} is a foe, and this is for characters.")]
    Foe(Name),
    #[error("{0} has no hit points yet. Roll them with `/hp roll`.")]
    NoHitPoints(Name),
}

impl Mistake for Refused {}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Creature {
    pub name: Name,
    pub hp: i64,
    /// Under daily hit points, the day's pool. 0 until the first roll.
    pub max_hp: i64,
    pub status: Status,
    pub countdown: Option<Secret<i64>>,
    /// Ascending. For a character it overrides the gear's.
    pub ac: Option<i64>,
    /// Overrides the tables, for every kind of save.
    pub save: Option<i64>,
    #[serde(default)]
    pub subdual: i64,
    #[serde(default)]
    pub knocked_out: bool,
    /// How long they have been knocked out, and how long tended without a break.
    #[serde(default)]
    pub out_for: Span,
    #[serde(default)]
    pub tended_for: Span,
    /// A status that the GM set, and that hit points do not improve on.
    #[serde(default)]
    pub kept_status: Option<Status>,
    #[serde(default)]
    pub effects: Effects,
    #[serde(default)]
    pub scene: SceneId,
    /// Round ends until the opportunity penalty lifts.
    #[serde(default)]
    pub exposed: u8,
    pub tending: Option<CreatureId>,
    #[serde(default)]
    pub round: ThisRound,
    /// The side that a GM has put them on, if it is not the usual one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
    /// How long they have been hurt, for a regeneration that starts late.
    #[serde(default, skip_serializing_if = "is_usual")]
    pub hurt_for: Span,
    /// Damage that they cannot regenerate.
    #[serde(default, skip_serializing_if = "is_usual")]
    pub seared: i64,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ThisRound {
    pub fell: bool,
    /// Did something other than tend.
    pub acted: bool,
    /// Is no longer awaited.
    pub done: bool,
    /// H4: the stance whose bonus has been had.
    pub stance: Option<Stance>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Character(Box<Sheet>),
    Foe(Box<Foe>),
}

/// A creature as an outcome names it.
#[derive(Clone, Debug, PartialEq)]
pub struct Who(pub Secret<Name>);

impl Creature {
    pub fn new(name: Name, hp: i64, role: Role) -> Self {
        Self {
            name,
            hp,
            max_hp: hp,
            status: Status::Up,
            countdown: None,
            ac: None,
            save: None,
            subdual: 0,
            knocked_out: false,
            out_for: Span::NONE,
            tended_for: Span::NONE,
            kept_status: None,
            effects: Effects::default(),
            scene: SceneId::default(),
            exposed: 0,
            tending: None,
            round: ThisRound::default(),
            side: None,
            hurt_for: Span::NONE,
            seared: 0,
            role,
        }
    }

    pub fn who(&self) -> Who {
        Who(Secret::when(self.is_hidden(), self.name.clone()))
    }

    pub fn sheet(&self) -> Option<&Sheet> {
        match &self.role {
            Role::Character(sheet) => Some(sheet),
            Role::Foe(_) => None,
        }
    }

    pub fn foe(&self) -> Option<&Foe> {
        match &self.role {
            Role::Character(_) => None,
            Role::Foe(foe) => Some(foe),
        }
    }

    pub fn character(&self) -> Refusable<&Sheet> {
        Ok(self.sheet().ok_or_else(|| Refused::Foe(self.name.clone()))?)
    }

    pub fn character_mut(&mut self) -> Refusable<&mut Sheet> {
        match &mut self.role {
            Role::Character(sheet) => Ok(sheet),
            Role::Foe(_) => Err(Refused::Foe(self.name.clone()).into()),
        }
    }

    pub fn foe_mut(&mut self) -> Option<&mut Foe> {
        if let Role::Foe(foe) = &mut self.role { Some(foe) } else { None }
    }

    /// Whether they are a monster, and have no sheet. For whom they fight, ask [`Self::side`].
    pub fn is_foe(&self) -> bool {
        self.foe().is_some()
    }

    /// Their side when nothing has turned them.
    pub fn own_side(&self) -> Side {
        self.side.unwrap_or(if self.is_foe() { Side::Foes } else { Side::Party })
    }

    pub fn side(&self) -> Side {
        match (self.own_side(), self.has(|does| does.changes_side)) {
            (Side::Party, false) | (Side::Foes, true) => Side::Party,
            _ => Side::Foes,
        }
    }

    /// A foe in sight that fights against the party.
    pub fn is_opponent(&self) -> bool {
        self.is_foe() && !self.is_hidden() && self.side() == Side::Foes
    }

    /// The fallen, the sleeping and the paralysed are alike in this.
    pub fn is_helpless(&self) -> bool {
        self.status >= Status::Unconscious || self.has(|does| does.helpless)
    }

    /// Dead for now, like a troll that has yet to be burnt.
    pub fn can_be_finished(&self) -> bool {
        !self.is_alive() && self.has(|it| it.while_dead && !it.ended_by.is_empty())
    }

    pub fn is_hidden(&self) -> bool {
        self.foe().is_some_and(|foe| foe.hidden)
    }

    pub fn is_alive(&self) -> bool {
        self.status != Status::Dead
    }

    pub fn is_standing(&self) -> bool {
        self.status.posture() == Posture::Standing
    }

    pub fn belongs_to(&self, user: UserId) -> bool {
        self.sheet().is_some_and(|sheet| sheet.player == Some(user))
    }

    pub fn is_retired(&self) -> bool {
        self.sheet().is_some_and(|sheet| sheet.retired)
    }

    /// A living character who is still in play.
    pub fn is_in_party(&self) -> bool {
        !self.is_foe() && self.is_alive() && !self.is_retired()
    }

    pub fn level(&self) -> i64 {
        match &self.role {
            Role::Character(sheet) => sheet.level,
            Role::Foe(foe) => foe.hit_dice.dice().max(1),
        }
    }

    /// A character's level stands for their hit dice.
    pub fn size(&self) -> (i64, i64) {
        self.foe().map_or((self.level(), 0), |foe| foe.hit_dice.size())
    }

    pub fn is_undead(&self) -> bool {
        self.foe().is_some_and(|foe| foe.undead == Some(true))
    }

    pub fn is_retainer(&self) -> bool {
        self.sheet().is_some_and(|sheet| sheet.service.is_some())
    }

    pub fn wounds(&self) -> i64 {
        (self.max_hp - self.hp).max(0)
    }

    /// Their hit points, armour, saves and dice are for GMs alone.
    pub fn has_secret_numbers(&self) -> bool {
        matches!(self.role, Role::Foe(_))
    }

    pub fn own_number<T>(&self, number: T) -> Secret<T> {
        Secret::when(self.has_secret_numbers(), number)
    }

    pub fn require_alive(&self) -> Refusable<()> {
        ensure!(self.is_alive(), Refused::Dead(self.name.clone()));
        Ok(())
    }

    /// Alive, with hit points to lose or regain.
    pub fn require_hit_points(&self) -> Refusable<()> {
        ensure!(self.max_hp > 0, Refused::NoHitPoints(self.name.clone()));
        self.require_alive()
    }

    pub fn require_able(&self) -> Refusable<()> {
        self.require_alive()?;
        ensure!(self.is_standing(), Refused::CannotAct(self.name.clone(), self.status.to_string()));
        self.require_free()
    }

    /// No effect keeps them from acting.
    pub fn require_free(&self) -> Refusable<()> {
        self.require_not("act", |does| does.cannot_act)
    }

    pub fn require_not(&self, deed: &'static str, prevents: fn(&Traits) -> bool) -> Refusable<()> {
        self.effects
            .with(prevents)
            .map_or(Ok(()), |it| Err(Refused::Prevented(self.name.clone(), it.name.clone(), deed).into()))
    }

    pub fn can_act(&self) -> bool {
        self.is_standing() && self.effects.with(|does| does.cannot_act).is_none()
    }

    /// As players know them: with no secret effect, countdown or unseen loss of sanity.
    pub fn as_seen(&self) -> Self {
        let mut seen = Self { countdown: None, ..self.clone() };
        seen.effects.end(|it| it.secret);
        seen.effects.0.iter_mut().for_each(|it| it.secret_rounds_left = None);
        if let Role::Character(sheet) = &mut seen.role {
            (sheet.sanity, sheet.unseen_sanity_loss, sheet.orders) = (sheet.seen_sanity(), 0, None);
            for item in &mut sheet.gear.items {
                if item.truly.take().is_some() {
                    item.magic = None;
                }
            }
            sheet.service.iter_mut().for_each(|service| service.loyalty = 0);
        }
        seen
    }

    /// Spends the round on something, which ends any tending.
    pub fn act(&mut self) {
        self.tending = None;
        self.round.acted = true;
        self.round.done = true;
    }
}
