//! How characters and foes stand, gathered for a view with every secret wrapped.

use super::by_post::awaited::owes_a_move;
use super::prelude::*;
use crate::ids::UserId;
use crate::rules::book::rules::Rules;
use crate::rules::combat::armour::seen_armour_class;
use crate::rules::combat::foe::Foe;
use crate::rules::combat::procedures::Side;
use crate::rules::creature::{Posture, Status, Who};
use crate::rules::effects::Effect;
use crate::rules::party::sheet::Sheet;
use crate::secret::Secret;
use crate::wall_clock::UnixTime;

/// One line of a list.
#[derive(Clone)]
pub struct Standing {
    pub who: Who,
    pub posture: Posture,
    pub vitals: Secret<Vitals>,
    pub exposed: bool,
    /// They fight for the other side than their kind does.
    pub has_turned: bool,
    pub effects: Vec<Secret<Effect>>,
    pub tending: Option<Who>,
    pub character: Option<Particulars>,
}

#[derive(Clone)]
pub struct Vitals {
    pub hp: i64,
    pub max_hp: i64,
    pub status: Status,
    pub knocked_out: bool,
    pub subdual: i64,
    /// In the campaign's style.
    pub ac: i64,
    pub foe: Option<Foe>,
}

#[derive(Clone)]
pub struct Particulars {
    pub class: Name,
    pub level: i64,
    pub player: Option<UserId>,
    pub sanity: Option<i64>,
    pub unseen_sanity_loss: Secret<i64>,
    pub retired: bool,
    /// A retainer's employer and loyalty.
    pub service: Option<(Name, Secret<i64>)>,
    pub awaited: bool,
    pub away: bool,
}

/// A character in full. Its `creature` and `sheet` are as players know them.
pub struct CharacterSheet {
    pub creature: Creature,
    pub sheet: Sheet,
    pub standing: Standing,
    pub rules: Rules,
}

/// Who is elsewhere. A private scene gives no names, since someone may have joined there.
pub struct Apart {
    pub names: Vec<Name>,
    pub has_private_scene: bool,
}

pub enum Roster {
    Party { day: i64, members: Vec<Standing>, apart: Apart },
    Characters(Vec<Standing>, Apart),
    Foes(Vec<Standing>),
}

pub enum Looked {
    Character(Box<CharacterSheet>),
    Foe(Box<Standing>),
}

impl Standing {
    pub fn of(campaign: &Campaign, id: CreatureId, rules: &Rules, now: UnixTime) -> Self {
        let creature = &campaign.creatures[id];
        let Creature { hp, max_hp, status, knocked_out, subdual, .. } = *creature;
        let ac = rules.settings.armour_class.convert(seen_armour_class(creature, false, rules));
        Self {
            who: creature.who(),
            posture: status.posture(),
            vitals: creature.own_number(Vitals {
                hp,
                max_hp,
                status,
                knocked_out,
                subdual,
                ac,
                foe: creature.foe().cloned(),
            }),
            exposed: creature.exposed > 0,
            has_turned: creature.is_foe() == (creature.side() == Side::Party),
            effects: creature.effects.0.iter().map(Effect::guarded).collect(),
            tending: creature.tending.and_then(|patient| campaign.creatures.get(&patient)).map(Creature::who),
            character: creature.sheet().map(|sheet| Particulars {
                class: sheet.class.clone(),
                level: sheet.level,
                player: sheet.player,
                sanity: rules.settings.sanity.is_on().then_some(sheet.seen_sanity()),
                unseen_sanity_loss: Secret::new(sheet.unseen_sanity_loss),
                retired: sheet.retired,
                service: sheet.service.and_then(|it| {
                    Some((campaign.creatures.get(&it.employer)?.name.clone(), Secret::new(it.loyalty)))
                }),
                awaited: owes_a_move(creature, rules),
                away: sheet.player.is_some_and(|player| campaign.is_away(player, now)),
            }),
        }
    }

    pub fn of_each(campaign: &Campaign, ids: Vec<CreatureId>, now: UnixTime) -> Vec<Self> {
        let rules = campaign.rules();
        ids.into_iter().map(|id| Self::of(campaign, id, &rules, now)).collect()
    }
}

impl CharacterSheet {
    pub fn of(play: &Play, id: CreatureId) -> Refusable<Self> {
        let creature = play.creature(id).as_seen();
        let standing = Standing::of(play.campaign, id, &play.rules, play.caller.now);
        Ok(Self { sheet: creature.character()?.clone(), creature, standing, rules: play.rules.clone() })
    }

    pub fn find(play: &mut Play, who: Pick) -> Refusable<Self> {
        let id = play.look_up(who)?;
        Self::of(play, id)
    }
}

pub fn look_at(play: &mut Play, who: Pick) -> Refusable<Looked> {
    let id = play.look_up(who)?;
    if play.creature(id).is_foe() {
        return Ok(Looked::Foe(Box::new(Standing::of(play.campaign, id, &play.rules, play.caller.now))));
    }
    Ok(Looked::Character(Box::new(CharacterSheet::of(play, id)?)))
}

pub fn health_of(play: &mut Play, who: Pick) -> Refusable<Vec<Standing>> {
    let ids = play.find_all(who.clone()).or_else(|_| play.look_up(who).map(|id| vec![id]))?;
    Ok(Standing::of_each(play.campaign, ids, play.caller.now))
}

fn everyone(play: &Play, wanted: fn(&Creature) -> bool) -> Vec<Standing> {
    Standing::of_each(play.campaign, play.present(wanted), play.caller.now)
}

fn apart(play: &Play, wanted: impl Fn(&Creature) -> bool) -> Apart {
    let scenes = &play.campaign.scenes;
    let open = play
        .campaign
        .creatures
        .values()
        .filter(|it| !it.is_foe() && !scenes[it.scene].is_private() && wanted(it));
    Apart {
        names: open.map(|it| it.name.clone()).collect(),
        has_private_scene: scenes.iter().any(|(id, scene)| *id != play.scene && scene.is_private()),
    }
}

pub fn party(play: &mut Play) -> Refusable<Roster> {
    // Whether they still live is that scene's to know.
    let apart = apart(play, |it| it.scene != play.scene && play.campaign.scenes[it.scene].apart.is_some());
    Ok(Roster::Party { day: play.scene().day, members: everyone(play, Creature::is_in_party), apart })
}

pub fn characters(play: &mut Play) -> Refusable<Roster> {
    let seen = play.campaign.creatures.keys_where(|it| !it.is_foe() && play.can_see(it));
    Ok(Roster::Characters(
        Standing::of_each(play.campaign, seen, play.caller.now),
        apart(play, |it| !play.can_see(it)),
    ))
}

pub fn foes(play: &mut Play) -> Refusable<Roster> {
    Ok(Roster::Foes(everyone(play, Creature::is_foe)))
}
