//! The dungeon turn: wandering checks, rest, light and darkness.

use crate::campaign::offer::Offer;
use crate::campaign::scene::Delve;
use crate::dice::NoScope;
use crate::game::exploration::leaving::{self, Left};
use crate::game::exploration::wanderers::Sighted;
use crate::game::exploration::{tables, wanderers};
use crate::game::items::flames;
use crate::game::prelude::*;
use crate::rules::book::rules::Rules;
use crate::rules::effects::Effect;
use crate::rules::party::sheet::Sheet;
use crate::rules::span::{Lasting, Span};
use crate::rules::treasure::item::Item;
use crate::secret::Secret;

/// One turn in this many is for rest.
const TURNS_TO_A_REST: i64 = 6;
pub const DARK: &str = "in the dark";
const WEARY: &str = "weary";
/// The source of what a delve puts on characters, and takes off again.
pub const DELVE: &str = "delving";

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("The {0} is burning already, and there is no other.")]
    Burning(Name),
    #[error("The party is not delving. `/delve start` begins.")]
    NotDelving,
    #[error("{0} has no torch, and no lantern with oil. `/buy` and `/give` can supply one.")]
    NothingToLight(Name),
    #[error("The {0} is not a light. For one that needs no fuel, use `/effect add lit`.")]
    NotALight(Name),
    #[error("The {0} needs {1}, and the sheet has none.")]
    NoFuel(Name, Name),
}

impl Mistake for Refused {}

pub enum Delving {
    Sighted(Box<Sighted>),
    /// The night was spent in the wild, in this terrain.
    Camped(Secret<Name>),
    RestIsDue,
    Wearied,
    Refreshed,
    LightFailing,
    LightGone,
}

pub enum Delved {
    Began { is_new: bool, level: Secret<i64>, table: Secret<Option<Name>> },
    Ended(Left),
}

pub struct Lit {
    pub who: Name,
    pub effect: Effect,
    pub left: Item,
}

/// Those who have just been left in the dark, or can see again.
#[derive(Default)]
pub struct Darkness {
    pub blinded: Vec<Name>,
    pub seeing: Vec<Name>,
}

/// Going down a level keeps the count of turns.
pub fn start(play: &mut Play, level: Option<i64>, table: Option<String>) -> Refusable<Delved> {
    play.require_gm()?;
    play.notes.reply.discreet |= table.is_some() || level.is_some();
    let level = limits::DUNGEON_LEVEL.check(level.unwrap_or(1))?;
    let table = table
        .map(|typed| tables::find(play, &typed))
        .transpose()?
        .map(|key| play.campaign.tables[key].name.clone());
    let fresh = Delve {
        level,
        table: None,
        rounds_since_check: Span::NONE,
        rounds_since_rest: Span::NONE,
        last_check: None,
        chance: None,
        every_turns: None,
        last_chance: None,
        room: None,
        came_from: None,
    };
    let is_new = play.scene().delve.is_none();
    let delve = play.scene_mut().delve.get_or_insert(fresh);
    (delve.level, delve.table) = (level, table.clone());
    if play.campaign.light_in(play.scene).is_none() {
        play.offer(Offer::Light);
    }
    Ok(Delved::Began { is_new, level: Secret::new(level), table: Secret::new(table) })
}

pub fn end(play: &mut Play) -> Refusable<Delved> {
    play.require_gm()?;
    ensure!(play.scene().delve.is_some(), Refused::NotDelving);
    let left = if play.scene().fight.is_none() { leaving::move_on(play)? } else { Left::default() };
    play.scene_mut().delve = None;
    refresh(play, DELVE);
    Ok(Delved::Ended(left))
}

fn is_from(effect: &Effect, name: &str, source: &str) -> bool {
    effect.name.as_typed() == name && effect.source.as_ref().is_some_and(|it| it.as_typed() == source)
}

fn bears(creature: &Creature, name: &str, source: &str) -> bool {
    creature.effects.0.iter().any(|it| is_from(it, name, source))
}

/// Returns whether they had room for it.
fn put_on(play: &mut Play, id: CreatureId, name: &str, source: &str) -> bool {
    let effect = Name::new(name)
        .ok()
        .map(|name| Effect { source: Name::new(source).ok(), ..Effect::named(&name, &play.rules) });
    effect.is_some_and(|effect| play.campaign.creatures.edit(id).effects.add(effect).is_ok())
}

/// Returns whether anyone was not weary already.
pub fn weary(play: &mut Play, source: &str) -> bool {
    let tires = |it: &Creature| it.is_in_party() && (source == DELVE || !it.has(|does| does.tireless));
    let fresh = play.present(|it| tires(it) && !it.effects.0.iter().any(|it| it.name.as_typed() == WEARY));
    fresh.into_iter().filter(|id| put_on(play, *id, WEARY, source)).count() > 0
}

/// Returns whether anyone was weary from that.
pub fn refresh(play: &mut Play, source: &str) -> bool {
    let tired = play.present(|it| bears(it, WEARY, source));
    tired
        .iter()
        .for_each(|id| drop(play.campaign.creatures.edit(*id).effects.end(|it| is_from(it, WEARY, source))));
    !tired.is_empty()
}

pub fn rest_is_due(delve: &Delve) -> bool {
    delve.rounds_since_rest >= Span::TURN * (TURNS_TO_A_REST - 1)
}

/// `light` is what was left before the span passed. Anything longer than a turn is spent camped or waiting.
pub fn pass(play: &mut Play, span: Span, is_a_rest: bool, light: Option<Span>) -> Refusable<Vec<Delving>> {
    let (Some(mut delve), mut events) = (play.scene().delve.clone(), Vec::new()) else {
        // Someone may have come weary from another scene's delve.
        let is_refreshed = (is_a_rest || span > Span::TURN) && refresh(play, DELVE);
        return Ok(Vec::from_iter(is_refreshed.then_some(Delving::Refreshed)));
    };
    delve.rounds_since_check = if span > Span::TURN { Span::NONE } else { delve.rounds_since_check + span };
    let rates = play.campaign.setup.wandering;
    let (between_checks, chance) = (delve.between_checks(&rates), delve.chance(&rates));
    if delve.rounds_since_check >= between_checks && play.scene().fight.is_none() {
        delve.rounds_since_check = delve.rounds_since_check.split(between_checks).1;
        if !play.notes.due.is_replay && chance > 0 {
            let (face, sighted) = wanderers::check(play, chance)?;
            (delve.last_check, delve.last_chance) = (Some(Secret::new(face)), Some(chance));
            events.extend(sighted.map(Box::new).map(Delving::Sighted));
        }
    }
    let (before, due) = (delve.rounds_since_rest, Span::TURN * (TURNS_TO_A_REST - 1));
    delve.rounds_since_rest = if is_a_rest || span > Span::TURN { Span::NONE } else { before + span };
    events.extend(match delve.rounds_since_rest {
        Span::NONE => refresh(play, DELVE).then_some(Delving::Refreshed),
        toil if toil >= due + Span::TURN => weary(play, DELVE).then_some(Delving::Wearied),
        toil => (before < due && toil >= due).then_some(Delving::RestIsDue),
    });
    play.scene_mut().delve = Some(delve);
    let fading = match (light, play.campaign.light_in(play.scene)) {
        (Some(_), None) => Some(Delving::LightGone),
        (Some(was), Some(left)) => (was > Span::TURN && left <= Span::TURN).then_some(Delving::LightFailing),
        (None, _) => None,
    };
    if fading.is_some() {
        play.offer(Offer::Light);
    }
    Ok(events.into_iter().chain(fading).collect())
}

/// Darkness follows from who is where with what light, so it is worked out afresh after every change.
pub fn settle_darkness(play: &mut Play) -> Darkness {
    let is_dark = play.scene().delve.is_some() && play.campaign.light_in(play.scene).is_none();
    let sees = |it: &Creature| {
        it.sheet().is_some_and(|sheet| play.rules.class(sheet).infravision)
            || it.effects.with(|does| does.sees_in_the_dark).is_some()
    };
    let mut darkness = Darkness::default();
    for id in play.present(|it| bears(it, DARK, DELVE) != (is_dark && it.is_in_party() && !sees(it))) {
        let creature = play.creature(id);
        let name = creature.name.clone();
        if bears(creature, DARK, DELVE) {
            play.campaign.creatures.edit(id).effects.end(|it| is_from(it, DARK, DELVE));
            darkness.seeing.push(name);
        } else if put_on(play, id, DARK, DELVE) {
            darkness.blinded.push(name);
        }
    }
    darkness
}

/// A light that is carried, and what it would use up. One that takes fuel comes first.
pub fn ready_light<'a>(sheet: &'a Sheet, rules: &Rules) -> Option<&'a Item> {
    let lights = sheet.gear.items.iter().filter(|item| fuel_of(item, sheet, rules).is_ok());
    lights.min_by_key(|item| !item.is(rules, |it| it.fuel.is_some()))
}

fn fuel_of<'a>(light: &'a Item, sheet: &'a Sheet, rules: &Rules) -> Refusable<(&'a Item, Lasting)> {
    let standard = light.standard(rules);
    let burns = standard
        .and_then(|it| Lasting::read(it.burns.as_ref()?, &NoScope).ok()?)
        .ok_or_else(|| Refused::NotALight(light.name.clone()))?;
    let Some(fuel) = standard.and_then(|it| it.fuel.as_ref()) else {
        ensure!(light.burns_until.is_none(), Refused::Burning(light.name.clone()));
        return Ok((light, burns));
    };
    let flask = sheet.gear.items.iter().find(|it| it.kind.as_ref().unwrap_or(&it.name).matches(fuel));
    Ok((flask.ok_or_else(|| Refused::NoFuel(light.name.clone(), fuel.clone()))?, burns))
}

pub fn light(play: &mut Play, who: Pick, item: Option<String>) -> Refusable<Lit> {
    let id = play.actor(Act::Chore, who)?;
    play.notes.entry.is_aside = true;
    let now = play.scene().now();
    play.apply(id, |creature, rules, cup| {
        let (who, sheet) = (creature.name.clone(), creature.character()?);
        let light = match item {
            Some(typed) => sheet.gear.find(&typed, rules)?,
            None => ready_light(sheet, rules).ok_or_else(|| Refused::NothingToLight(who.clone()))?,
        };
        let (fuel, burns) = fuel_of(light, sheet, rules)?;
        let (light, fuel, burns) = (light.clone(), fuel.clone(), burns.roll(&mut cup.open())?.0);
        if fuel != light {
            creature.character_mut()?.gear.remove(&fuel, 1)?;
        }
        let effect = flames::kindle(creature, &light, now, burns, rules)?;
        Ok(Lit { who, effect, left: Item { count: fuel.count - 1, ..fuel } })
    })
}
