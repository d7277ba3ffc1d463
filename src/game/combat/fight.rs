//! A tracked fight.

use crate::campaign::by_post::Deadline;
use crate::campaign::offer::Offer;
use crate::campaign::scene::Fight;
use crate::game::by_post::pace;
use crate::game::prelude::*;
use crate::game::standing::Standing;
use crate::game::time::rounds::{NewRound, out_of_turn};
use crate::ids::SceneId;
use crate::rules::combat::procedures::Sides;
use crate::rules::creature::{Status, ThisRound};
use crate::rules::effects::Effect;
use crate::rules::span::Span;
use crate::rules::treasure::hoards::carried_by;
use crate::secret::Secret;
use crate::wall_clock::UnixTime;
use std::collections::BTreeMap;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("A fight is already on. See it with `/fight show`, or finish it with `/fight end`.")]
    AlreadyOn,
    #[error("No fight is on. The GM starts one with `/fight start`.")]
    NoFight,
}

impl Mistake for Refused {}

pub struct Tracker {
    pub fight: Fight,
    pub deadline: Option<Deadline>,
    pub party: Vec<Standing>,
    pub foes: Vec<Standing>,
}

pub struct Ended {
    pub rounds: i64,
    pub dying: Vec<Name>,
    pub archers: Vec<Name>,
    pub slain: Vec<Name>,
    pub foes_left: Vec<Name>,
}

impl Tracker {
    pub fn of(campaign: &Campaign, scene: SceneId, now: UnixTime) -> Option<Self> {
        let mut foes = campaign.present(scene, Creature::is_foe);
        foes.retain(|id| !campaign.scenes[scene].foes_left.contains(id));
        Some(Self {
            fight: campaign.scenes[scene].fight.clone()?,
            deadline: campaign.running(campaign.scenes[scene].deadline),
            party: Standing::of_each(campaign, campaign.present(scene, Creature::is_in_party), now),
            foes: Standing::of_each(campaign, foes, now),
        })
    }
}

const SURPRISED: &str = "surprised";

fn ends_with_the_fight(effect: &Effect) -> bool {
    effect.name.key() == SURPRISED || effect.does.ends_with_fight
}

pub fn start(play: &mut Play) -> Refusable<NewRound> {
    play.require_gm()?;
    ensure!(play.scene().fight.is_none(), Refused::AlreadyOn);
    // An ambush before the tracker is up belongs to the first round, but nobody has had their say in it.
    for id in play.present(|it| it.round.done) {
        let round = &mut play.campaign.creatures.edit(id).round;
        *round = ThisRound { fell: round.fell, ..ThisRound::default() };
    }
    let initiative = Sides::roll(play.cup.open());
    let fight = Fight { id: play.campaign.next_id(), round: 1, initiative, place: play.caller.place };
    play.scene_mut().fight = Some(fight);
    let surprised = play.scene_mut().surprised.take();
    let caught =
        surprised.map(|side| play.present(|it| it.is_alive() && !it.is_retired() && it.side() == side));
    let (caught, effect) =
        (caught.unwrap_or_default(), Effect::named(&Name::new(SURPRISED)?, &play.rules).lasting(Span::ROUND));
    // A creature at its limit of effects is still told.
    caught.iter().for_each(|id| drop(play.campaign.creatures.edit(*id).effects.add(effect.clone())));
    let surprised = surprised.map(|side| Secret::when(play.are_hidden(&caught), side));
    let (deadline, pinged) = (pace::begin_round(play), play.notes.reply.pings.clone());
    Ok(NewRound {
        out_of_turn: out_of_turn(play),
        events: vec![],
        surprised,
        dying: vec![],
        fight: Some((1, initiative)),
        deadline,
        pinged,
    })
}

/// Also has the tracker written again, which brings back one that was deleted.
pub fn show(play: &mut Play) -> Refusable<Tracker> {
    let tracker = Tracker::of(play.campaign, play.scene, play.caller.now).ok_or(Refused::NoFight)?;
    if play.campaign.boards.contains_key(&tracker.fight.id.0) {
        play.campaign.boards.edit(tracker.fight.id.0).shows.clear();
        play.campaign.settled.remove(&play.scene);
    }
    Ok(tracker)
}

pub fn end(play: &mut Play) -> Refusable<Ended> {
    play.require_gm()?;
    let fight = play.scene_mut().fight.take().ok_or(Refused::NoFight)?;
    pace::end_round(play);
    for id in play.present(|it| {
        it.exposed > 0 || it.round.stance.is_some() || it.effects.0.iter().any(ends_with_the_fight)
    }) {
        let creature = play.campaign.creatures.edit(id);
        (creature.exposed, creature.round.stance) = (0, None);
        creature.effects.end(ends_with_the_fight);
    }
    let foes_left = play
        .campaign
        .creatures
        .values()
        .filter(|it| it.scene == play.scene && it.is_foe() && !it.is_hidden() && it.is_alive())
        .map(|it| it.name.clone())
        .collect();
    let mut ended = Ended { foes_left, rounds: fight.round, dying: vec![], archers: vec![], slain: vec![] };
    let mut slain = Vec::new();
    // One that may yet rise stays where it fell.
    for id in
        play.present(|it| it.is_foe() && !it.is_hidden() && !it.is_alive() && !it.has(|does| does.while_dead))
    {
        slain.extend(play.campaign.creatures.remove(id));
    }
    ended.slain = slain.iter().map(|it| it.name.clone()).collect();
    let mut bands = BTreeMap::new();
    for (name, foe) in slain.iter().filter_map(|it| Some((&it.name, it.foe()?))) {
        foe.treasure
            .iter()
            .for_each(|kind| *bands.entry((foe.band.as_ref().unwrap_or(name), kind)).or_insert(0) += 1);
    }
    for ((band, kind), count) in bands {
        play.offer_to_gm(Offer::Hoard {
            kind: carried_by(kind, count),
            band: Some(band.clone()),
            day: play.scene().day,
            serial: play.stamp(),
        });
    }
    for who in play.party() {
        let name = play.creature(who).name.clone();
        if play.creature(who).status == Status::Dying {
            play.offer(Offer::Tend { patient: who });
            ended.dying.push(name);
        } else if play.rules.settings.ammo_recovery.is_on()
            && play.creature(who).sheet().is_some_and(|sheet| !sheet.gear.loosed.is_empty())
        {
            play.offer(Offer::Recover { who });
            ended.archers.push(name);
        }
    }
    if !ended.dying.is_empty() {
        play.offer(Offer::Stabilise);
    }
    play.offer(Offer::Award);
    Ok(ended)
}
