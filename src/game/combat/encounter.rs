//! `/encounter`: who, how many, surprise, distance and reaction, for the GM alone until they choose.

use crate::campaign::offer::{Meeting, Offer, Wanderers};
use crate::game::combat::foes::{Arrived, Removed};
use crate::game::combat::{bestiary, fight, foes};
use crate::game::exploration::rolling::TableRolled;
use crate::game::exploration::wanderers::Sighting;
use crate::game::exploration::{tables, wanderers};
use crate::game::names::creature_name;
use crate::game::prelude::*;
use crate::game::time::rounds::NewRound;
use crate::reading::amounts::amount;
use crate::reading::printed::without_commas;
use crate::rules::combat::procedures::{self, Reaction, Side, Surprise};
use crate::rules::power::step::When;
use crate::secret::Secret;

pub struct Encounter {
    pub rolled: Option<Secret<TableRolled>>,
    /// `None` if a table's entry names no monster.
    pub met: Option<(Name, i64)>,
    /// With its unit. In a room there is none.
    pub distance: Option<String>,
    pub surprise: Surprise,
    pub reaction: Secret<Reaction>,
    pub arrived: Option<Arrived>,
}

pub enum Met {
    Seen(Option<Arrived>, Option<NewRound>),
    Dropped(Removed),
}

/// `name` is a monster or one of the campaign's tables.
pub fn roll(play: &mut Play, name: Option<String>, count: Option<String>) -> Refusable<Secret<Encounter>> {
    play.require_gm()?;
    let count = count.as_deref().map(amount).transpose()?;
    let table = name
        .as_deref()
        .filter(|name| bestiary::known(play, name).is_none())
        .and_then(|name| tables::find(play, name).ok());
    let sighting = match (name, table) {
        (Some(name), None) => wanderers::of_kind(play, &name, count)?,
        (_, table) => wanderers::roll(play, table, count)?,
    };
    open(play, sighting)
}

pub fn with(play: &mut Play, met: &Wanderers) -> Refusable<Secret<Encounter>> {
    play.require_gm()?;
    let sighting = wanderers::named(play, met, None)?;
    open(play, sighting)
}

fn open(
    play: &mut Play,
    Sighting { rolled, met, others, notes, .. }: Sighting,
) -> Refusable<Secret<Encounter>> {
    let pattern = met.as_ref().map(|(kept, _)| bestiary::pattern(play, kept)).transpose()?;
    let met = met.map(|(kept, count)| (kept.name, count));
    let surprise = Surprise::roll(
        &Vec::from_iter(pattern.as_ref().map(|it| &it.foe.traits)),
        foes::is_lit(play),
        play.cup.secret(),
    );
    let (dice, sides_each, unit) = match (play.scene().is_outdoors(), surprise.caught) {
        (false, _) => (2, 6, "feet"),
        (true, (false, false)) => (4, 6, "yards"),
        (true, _) => (1, 4, "yards"),
    };
    let distance = Some(format!("{} {unit}", play.cup.secret().dice(dice, sides_each).total() * 10));
    let (reaction, mut arrived) = (procedures::reaction(0, play.cup), None);
    if let Some(((name, count), pattern)) = met.as_ref().zip(pattern) {
        let name = creature_name(&without_commas(name.as_typed()))?;
        let ids = foes::enlist(play, &name, &pattern, *count, true)?;
        foes::set_off(play, &ids, When::OnEncounter)?;
        offer_meeting(play, &ids, &surprise, Meeting::Drop);
        arrived = Some(Arrived { doubts: Secret::new(notes), ..foes::arrived(play, ids) });
    }
    others.into_iter().for_each(|met| play.offer_encounter(met));
    Ok(Secret::new(Encounter { rolled, met, distance, surprise, reaction, arrived }))
}

/// The same for hidden foes who are in play already, in the room that the party has entered.
pub fn in_a_room(play: &mut Play, ids: Vec<CreatureId>, are_ready: bool, notes: Vec<String>) -> Encounter {
    let traits: Vec<_> = ids.iter().filter_map(|id| Some(play.creature(*id).foe()?.traits.clone())).collect();
    let mut surprise = Surprise::roll(&Vec::from_iter(&traits), foes::is_lit(play), play.cup.secret());
    surprise.caught.1 &= !are_ready;
    offer_meeting(play, &ids, &surprise, Meeting::Leave);
    let arrived = Some(Arrived { doubts: Secret::new(notes), ..foes::arrived(play, ids) });
    Encounter {
        rolled: None,
        met: None,
        distance: None,
        surprise,
        reaction: procedures::reaction(0, play.cup),
        arrived,
    }
}

fn offer_meeting(play: &mut Play, ids: &[CreatureId], surprise: &Surprise, otherwise: Meeting) {
    for step in [Meeting::Reveal, Meeting::Fight, otherwise] {
        play.offer_to_gm(Offer::Meet { foes: ids.to_vec(), surprised: surprise.caught_out(), step });
    }
}

pub fn meet(play: &mut Play, ids: Vec<CreatureId>, surprised: Option<Side>, step: Meeting) -> Refusable<Met> {
    play.require_gm()?;
    let mut hidden = play.present(Creature::is_hidden);
    hidden.retain(|id| ids.contains(id));
    if step == Meeting::Drop {
        return Ok(Met::Dropped(foes::take_away(play, hidden, false)?));
    }
    let is_peace = play.scene().fight.is_none();
    if is_peace && !hidden.is_empty() {
        play.scene_mut().surprised = surprised;
    }
    let arrived = (!hidden.is_empty()).then(|| foes::bring_into_sight(play, hidden)).transpose()?;
    if step == Meeting::Reveal {
        play.offer_to_gm(Offer::Meet { foes: ids, surprised, step: Meeting::Fight });
    }
    Ok(Met::Seen(arrived, (step == Meeting::Fight && is_peace).then(|| fight::start(play)).transpose()?))
}
