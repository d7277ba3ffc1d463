//! How characters and foes stand, gathered for a view with every secret wrapped.

use super::campaign::Campaign;
use super::pace;
use super::pick::Pick;
use super::table::Table;
use crate::clock::UnixTime;
use crate::ids::{CreatureId, UserId};
use crate::refusal::Outcome;
use crate::rules::Rules;
use crate::rules::armour::armour_class;
use crate::rules::creature::{Creature, Posture, Status, Who};
use crate::rules::foe::Foe;
use crate::rules::sheet::Sheet;
use crate::secret::Secret;
use crate::text::Name;

/// One line of a list.
pub struct Standing {
    pub who: Who,
    pub posture: Posture,
    pub vitals: Secret<Vitals>,
    pub exposed: bool,
    pub tending: Option<Who>,
    pub character: Option<Particulars>,
}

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

pub struct Particulars {
    pub class: Name,
    pub level: i64,
    pub player: Option<UserId>,
    pub sanity: Option<i64>,
    pub retired: bool,
    pub awaited: bool,
    pub away: bool,
}

/// A character in full. It holds no countdown and no standing orders.
pub struct CharacterSheet {
    pub creature: Creature,
    pub sheet: Sheet,
    pub standing: Standing,
    pub rules: Rules,
}

pub enum Roster {
    Party { day: i64, members: Vec<Standing> },
    Characters(Vec<Standing>),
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
        let ac = rules.settings.armour_class.convert(armour_class(creature, rules));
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
            tending: creature.tending.and_then(|patient| campaign.creatures.get(&patient)).map(Creature::who),
            character: creature.sheet().map(|sheet| Particulars {
                class: sheet.class.clone(),
                level: sheet.level,
                player: sheet.player,
                sanity: rules.settings.sanity.is_on().then_some(sheet.sanity),
                retired: sheet.retired,
                awaited: pace::owes_a_move(creature, rules),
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
    pub fn of(table: &Table, id: CreatureId) -> Outcome<Self> {
        let mut creature = Creature { countdown: None, ..table.creature(id).clone() };
        creature.character_mut()?.orders = None;
        let standing = Standing::of(table.campaign, id, &table.rules, table.caller.now);
        Ok(Self { sheet: creature.character()?.clone(), creature, standing, rules: table.rules.clone() })
    }

    pub fn find(table: &mut Table, who: Pick) -> Outcome<Self> {
        let id = table.find(who)?;
        Self::of(table, id)
    }
}

pub fn look_at(table: &mut Table, who: Pick) -> Outcome<Looked> {
    let id = table.find(who)?;
    if table.creature(id).is_foe() {
        return Ok(Looked::Foe(Box::new(Standing::of(table.campaign, id, &table.rules, table.caller.now))));
    }
    Ok(Looked::Character(Box::new(CharacterSheet::of(table, id)?)))
}

pub fn health_of(table: &mut Table, who: Pick) -> Outcome<Vec<Standing>> {
    let ids = table.find_all(who)?;
    Ok(Standing::of_each(table.campaign, ids, table.caller.now))
}

fn everyone(table: &Table, wanted: fn(&Creature) -> bool) -> Vec<Standing> {
    Standing::of_each(table.campaign, table.campaign.creatures.keys_where(wanted), table.caller.now)
}

pub fn party(table: &mut Table) -> Outcome<Roster> {
    Ok(Roster::Party { day: table.campaign.time.day, members: everyone(table, Creature::is_in_party) })
}

pub fn characters(table: &mut Table) -> Outcome<Roster> {
    Ok(Roster::Characters(everyone(table, |it| !it.is_foe())))
}

pub fn foes(table: &mut Table) -> Outcome<Roster> {
    Ok(Roster::Foes(everyone(table, Creature::is_foe)))
}
