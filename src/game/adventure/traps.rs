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
use crate::reading::adventure::with_damage_named;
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
    /// Its words, if it has no power.
    pub for_the_gm: Secret<Option<String>>,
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
    let trap = play.campaign.trap(room, at).filter(|(_, state)| state.is_armed()).ok_or(NotArmed)?.0.clone();
    let (mut ids, mut rolls) = (play.find_all(who)?, Vec::new());
    if how == Springing::ByChance {
        ids.retain(|id| {
            let face = play.cup.secret().die(6);
            rolls.push((play.creature(*id).name.clone(), face));
            face <= trap.chance
        });
    }
    let caught = ids.iter().map(|id| play.creature(*id).name.clone()).collect();
    let (mut fates, mut waiting_on, mut for_the_gm) = (Vec::new(), None, None);
    if !ids.is_empty() {
        play.campaign.set_trap(room, at, TrapState::Sprung);
        match trap.power {
            None => for_the_gm = Some(trap.text),
            Some(power) if how == Springing::WithOwnSaves => {
                waiting_on = Some(await_saves(play, &power, &ids))
            }
            Some(power) => fates = strike(play, &power, &ids)?,
        }
    }
    Ok(Sprung { rolls: Secret::new(rolls), caught, fates, waiting_on, for_the_gm: Secret::new(for_the_gm) })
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
