//! Making, choosing, handing over and retiring characters.

use super::advancement::offer_hit_points;
use super::names::creature_name;
use super::pick::Pick;
use super::standing::CharacterSheet;
use super::table::Table;
use crate::ids::UserId;
use crate::limits;
use crate::refusal::{Outcome, ensure};
use crate::rules::creature::{Creature, Role, Status};
use crate::rules::morning;
use crate::rules::settings::HitPoints;
use crate::rules::sheet::{Scores, Sheet};
use crate::text::Name;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("{0} is dying, and cannot retire until that is settled.")]
    Dying(Name),
    #[error(
        "{0} is another player's. A GM can act for them with `who`, or take them over with `/char give`."
    )]
    AnotherPlayers(Name),
}

pub struct Newcomer {
    pub name: String,
    pub class: String,
    pub level: Option<i64>,
    pub scores: Option<String>,
    pub hp: Option<i64>,
    pub player: Option<UserId>,
}

pub struct Created {
    pub character: CharacterSheet,
    pub scores_were_rolled: bool,
}

pub enum Seated {
    Plays(Name, UserId),
    Retired(Name),
}

pub fn create(table: &mut Table, newcomer: Newcomer) -> Outcome<Created> {
    let player = newcomer.player.unwrap_or(table.caller.user);
    if player != table.caller.user {
        table.require_gm()?;
    }
    let name = creature_name(&newcomer.name)?;
    let class = table.rules.book.find_class(&newcomer.class)?;
    let typed_hp = limits::MAX_HIT_POINTS.check_given(newcomer.hp)?;
    let typed_scores = newcomer.scores.as_deref().map(Scores::parse).transpose()?;
    let mut sheet =
        Sheet::new(class, newcomer.level.unwrap_or(1), typed_scores.unwrap_or(Scores([10; 6])), player)?;
    // Last, so that a refusal never uses up dice that were thrown by hand.
    table.claim(&name, None, false)?;
    if typed_scores.is_none() {
        sheet = Sheet::new(table.rules.class(&sheet), sheet.level, Scores::roll(table.cup), player)?;
    }
    let daily = table.rules.settings.hit_points == HitPoints::Daily;
    let rested = || morning::pool(&sheet, morning::FULLY_RESTED, &table.rules).roll(table.cup).total;
    let hp = typed_hp.or(daily.then(rested));
    sheet.rolled_level = hp.map_or(0, |_| sheet.level);
    let id = table.admit(Creature::new(name, hp.unwrap_or(0), Role::Character(Box::new(sheet))))?;
    table.campaign.players.edit_or_default(player).active = Some(id);
    offer_hit_points(table, id);
    Ok(Created { character: CharacterSheet::of(table, id)?, scores_were_rolled: typed_scores.is_none() })
}

pub fn switch_to(table: &mut Table, who: Pick) -> Outcome<Seated> {
    let id = table.find(who)?;
    table.require_owner(id)?;
    let (name, user) = (table.creature(id).name.clone(), table.caller.user);
    let sheet = table.campaign.creatures.edit(id).character_mut()?;
    ensure!(sheet.player == Some(user), Refused::AnotherPlayers(name));
    sheet.retired = false;
    table.campaign.players.edit_or_default(user).active = Some(id);
    Ok(Seated::Plays(name, user))
}

pub fn give(table: &mut Table, who: Pick, player: UserId) -> Outcome<Seated> {
    table.require_gm()?;
    let id = table.find(who)?;
    let sheet = table.campaign.creatures.edit(id).character_mut()?;
    // Orders are the last player's own words, which they could no longer remove.
    sheet.orders.take_if(|_| sheet.player != Some(player));
    (sheet.player, sheet.retired) = (Some(player), false);
    table.campaign.players.edit_or_default(player).active = Some(id);
    Ok(Seated::Plays(table.creature(id).name.clone(), player))
}

pub fn retire(table: &mut Table, who: Pick) -> Outcome<Seated> {
    let id = table.own(who)?;
    let creature = table.campaign.creatures.edit(id);
    creature.character_mut()?.retired = true;
    ensure!(creature.status != Status::Dying, Refused::Dying(creature.name.clone()));
    creature.tending = None;
    Ok(Seated::Retired(creature.name.clone()))
}
