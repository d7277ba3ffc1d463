//! Traps: reading what one does, and springing it. Its effect is a power like any other.

use crate::campaign::adventure::offer::{AdventureOffer, TrapAt};
use crate::campaign::adventure::state::{Part, TrapState};
use crate::campaign::offer::Offer;
use crate::game::powers::fate::Fate;
use crate::game::powers::resolve::resolve;
use crate::game::powers::source::Source;
use crate::game::prelude::*;
use crate::ids::UserId;
use crate::reading::adventure::model::{Adventure, Trap};
use crate::reading::adventure::{fills_a_room, with_damage_named};
use crate::rules::book::rules::Rules;
use crate::rules::power::held::check_steps;
use crate::rules::power::step::Step;
use crate::rules::power::step_notation::steps;
use crate::secret::Secret;

#[derive(Debug, thiserror::Error)]
#[error("That trap has been sprung or removed.")]
struct NotArmed;

impl Mistake for NotArmed {}

#[derive(Clone, Copy, PartialEq)]
pub enum Springing {
    /// Each of them rolls its chance.
    ByChance,
    ForCertain,
    /// For certain, and each player rolls when they come to it.
    WithOwnSaves,
}

pub struct Sprung {
    /// Each die of the chance.
    pub rolls: Secret<Vec<(Name, i64)>>,
    pub caught: Vec<Name>,
    pub fates: Vec<Fate>,
    /// Those whose saves are awaited, if any are.
    pub waiting_on: Option<Vec<UserId>>,
    /// Its words, and whether its effect is the GM's to settle.
    pub words: Secret<(String, bool)>,
}

pub struct Faced(pub Name, pub Vec<Fate>);

/// Reads the effect of each trap that has none, and checks each that has. Words alone are no effect.
pub fn arm(adventure: &mut Adventure, rules: &Rules) -> Refusable<()> {
    let on_ways = adventure.ways.iter_mut().flat_map(|it| &mut it.trap);
    for trap in adventure.rooms.iter_mut().flat_map(|it| &mut it.traps).chain(on_ways) {
        match &trap.power {
            Some(power) => check_steps(&steps(power)?, rules)?,
            None => {
                let does_something = |it: &String| {
                    steps(it).is_ok_and(|it| {
                        !matches!(it[..], [Step::TellGm { may: None, .. }]) && check_steps(&it, rules).is_ok()
                    })
                };
                trap.catches_all |= fills_a_room(&trap.text);
                trap.power = rules.book.sentence_steps(&with_damage_named(&trap.text)).filter(does_something);
            }
        }
    }
    Ok(())
}

pub fn allows_a_save(trap: &Trap) -> bool {
    let all = trap.power.as_deref().and_then(|it| steps(it).ok()).unwrap_or_default();
    all.iter().any(|it| matches!(it, Step::Save { .. }))
}

fn strike(play: &mut Play, power: &str, targets: &[CreatureId]) -> Refusable<Vec<Fate>> {
    resolve(play, &Source::impersonal(Some(Name::new("Trap")?)), &steps(power)?, targets)
}

/// If it catches nobody, the table learns nothing.
pub fn spring(play: &mut Play, room: Part, at: TrapAt, who: String, how: Springing) -> Refusable<Sprung> {
    play.require_gm()?;
    let ids = play.find_all(who)?;
    set_off(play, room, at, ids, how)
}

/// For one who lays hands on a door or a chest. `None` if it has no trap that is armed.
pub fn risk(play: &mut Play, room: Part, at: TrapAt, who: CreatureId) -> Refusable<Option<Sprung>> {
    let is_armed = play.campaign.trap(room, at).is_some_and(|(_, state)| state.is_armed());
    is_armed.then(|| set_off(play, room, at, vec![who], Springing::ByChance)).transpose()
}

fn set_off(
    play: &mut Play,
    room: Part,
    at: TrapAt,
    mut ids: Vec<CreatureId>,
    how: Springing,
) -> Refusable<Sprung> {
    let trap = play.campaign.trap(room, at).filter(|(_, state)| state.is_armed()).ok_or(NotArmed)?.0.clone();
    let mut rolls = Vec::new();
    if how == Springing::ByChance {
        ids.retain(|id| {
            let face = play.cup.secret().die(6);
            rolls.push((play.creature(*id).name.clone(), face));
            face <= trap.chance
        });
        if trap.catches_all && !ids.is_empty() {
            ids = play.present(|it| it.is_alive() && !it.is_retired() && !it.is_hidden());
        }
    }
    let caught = ids.iter().map(|id| play.creature(*id).name.clone()).collect();
    let (mut fates, mut waiting_on) = (Vec::new(), None);
    if !ids.is_empty() {
        play.campaign.edit_trap(room, at).state = TrapState::Sprung;
        play.notes.reply.announced = true;
        match &trap.power {
            None => {}
            Some(power) if how == Springing::WithOwnSaves => {
                waiting_on = Some(await_saves(play, power, &ids))
            }
            Some(power) => fates = strike(play, power, &ids)?,
        }
    }
    let words = Secret::new((trap.text, trap.power.is_none()));
    Ok(Sprung { rolls: Secret::new(rolls), caught, fates, waiting_on, words })
}

/// A save that is still owed goes with its character to another scene.
pub fn follow_their_victims(play: &mut Play) {
    let creatures = &play.campaign.creatures;
    let moved = creatures.changed().filter_map(|(id, before, after)| Some((id, before?.scene, after?.scene)));
    for (id, _, scene) in moved.filter(|(_, from, to)| from != to).collect::<Vec<_>>() {
        let is_theirs =
            |it: &Offer| matches!(it, Offer::Adventure(AdventureOffer::Save { who, .. }) if *who == id);
        for key in play.campaign.offers.keys_where(|it| is_theirs(&it.offer)) {
            play.campaign.offers.edit(key).scene = scene;
        }
    }
}

pub fn owing_saves(play: &Play) -> Vec<Name> {
    let owing = play.campaign.offers.values().filter_map(|it| match &it.offer {
        Offer::Adventure(AdventureOffer::Save { who, .. }) => play.campaign.creatures.get(who),
        _ => None,
    });
    owing.map(|it| it.name.clone()).collect()
}

fn await_saves(play: &mut Play, power: &str, ids: &[CreatureId]) -> Vec<UserId> {
    let serial = play.campaign.next_id();
    for &who in ids {
        play.offer(Offer::Adventure(AdventureOffer::Save { who, power: power.to_owned(), serial }));
    }
    let players: std::collections::BTreeSet<_> =
        ids.iter().filter_map(|id| play.creature(*id).sheet()?.player).collect();
    if play.may_ping_in(play.caller.place) {
        play.notes.reply.pings.extend(&players);
    }
    players.into_iter().collect()
}

/// A character's own save, with all that follows from it.
pub fn save(play: &mut Play, who: CreatureId, power: &str) -> Refusable<Faced> {
    let id = play.actor(Act::Undergo, who)?;
    Ok(Faced(play.creature(id).name.clone(), strike(play, power, &[id])?))
}
