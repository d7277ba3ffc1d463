//! Splitting the party into scenes, and joining them again.

use crate::campaign::by_post::{Deadline, Request};
use crate::campaign::offer::Offer;
use crate::campaign::place::Place;
use crate::campaign::scene::{Fight, MAIN, Scene};
use crate::game::admin::seats;
use crate::game::adventure::monsters;
use crate::game::play::{Asked, Visit};
use crate::game::prelude::*;
use crate::game::time::clock::{self, Danger, Event};
use crate::game::treasure::{carriers, ground, stashes};
use crate::ids::{ChannelId, SceneId};
use crate::rules::creature::{Role, Who};
use crate::rules::span::Span;
use crate::secret::Secret;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("The main scene needs this channel. Split in a thread, or in another channel.")]
    OnlyChannel,
    #[error("The main scene has a fight or an open request here. Split in another thread or channel.")]
    InUse,
    #[error("{0} is already in this scene.")]
    AlreadyHere(Name),
    #[error("The party is all together. `/scene split`, in a thread, sends some of it apart.")]
    Together,
    #[error("Type it in the scene that is to come back, or name `who` is in it.")]
    WhichScene,
}

impl Mistake for Refused {}

pub struct Split {
    pub names: Vec<Name>,
    pub is_private: bool,
    /// Those who no longer owe a requested roll in the scene that they left.
    pub excused: Secret<Vec<Name>>,
    /// How far the clock here is from the one that they left.
    pub skipped: Secret<Span>,
}

pub struct Joined {
    pub names: Vec<Name>,
    /// How long the others waited for those who come back, or those for the others.
    pub waited: Span,
    pub main_waited: bool,
    pub events: Vec<Event>,
    pub now: (i64, Span),
    pub foes: Vec<Who>,
    pub fight_goes_on: bool,
}

/// Why a joining asks first.
pub struct JoinWarning {
    pub danger: Option<Danger>,
    /// Foes that only a private scene has met.
    pub foes: Vec<Name>,
}

pub struct Glimpse {
    pub apart: Option<Place>,
    /// An imported scene has no channel until it is split off again.
    pub is_seated: bool,
    pub names: Vec<Name>,
    /// The day and the time since dawn, and any fight's round.
    pub state: (i64, Span, Option<i64>),
}

/// Only characters are named. Their names are no secret, but whether they live may be.
fn names_in(play: &Play, scene: SceneId) -> Vec<Name> {
    let mut ids = play.campaign.present(scene, Creature::is_in_party);
    if ids.is_empty() || play.campaign.scenes[scene].is_private() {
        ids = play.campaign.present(scene, |it| !it.is_foe());
    }
    ids.into_iter().map(|id| play.creature(id).name.clone()).collect()
}

pub fn list(play: &mut Play) -> Refusable<Vec<Glimpse>> {
    play.require_gm()?;
    let glimpse = |(id, scene): (&SceneId, &Scene)| Glimpse {
        apart: scene.apart,
        is_seated: scene.apart.is_none_or(|place| play.campaign.is_bound_to(place)),
        names: names_in(play, *id),
        state: (scene.day, scene.rounds_since_dawn, scene.fight.as_ref().map(|it| it.round)),
    };
    Ok(play.campaign.scenes.iter().map(glimpse).collect())
}

/// A channel that is in no campaign joins the one that the caller runs.
pub fn split(visit: &mut Visit, who: String) -> Refusable<Split> {
    if visit.campaign_here().is_none() && seats::run_by_caller(visit).count() == 1 {
        seats::bind(visit, None)?;
    }
    let play = &mut visit.play()?;
    play.require_gm()?;
    let (here, mut ids) = (play.caller.place, play.find_with_dead(who)?);
    for employer in ids.clone() {
        let follows =
            |id: &CreatureId| play.creature(*id).scene == play.creature(employer).scene && !ids.contains(id);
        ids.extend(play.retainers_of(employer).into_iter().filter(follows).collect::<Vec<_>>());
    }
    let (first, from) = (play.creature(ids[0]).name.clone(), play.creature(ids[0]).scene);
    let beasts: Vec<_> = carriers::owned(play.campaign, from, &play.rules).into_keys().collect();
    let left_at = play.campaign.scenes[from].now();
    let (source, is_own) =
        (play.campaign.scenes[from].clone(), play.scene().apart.is_some_and(|it| it.channel == here.channel));
    if source.apart.is_some_and(|place| !play.campaign.is_bound_to(place)) && (!is_own || from == play.scene)
    {
        require_room(play)?;
        play.scene = from;
        play.campaign.seat(from, Some(here), here);
    } else if is_own {
        ensure!(ids.iter().any(|id| play.creature(*id).scene != play.scene), Refused::AlreadyHere(first));
    } else {
        require_room(play)?;
        limits::SCENES.check(play.campaign.scenes.len() + 1)?;
        play.scene = play.campaign.next_id();
        let Scene { day, rounds_since_dawn, delve, journey, .. } = source;
        play.campaign.scenes.insert(
            play.scene,
            Scene { day, rounds_since_dawn, delve, journey, apart: Some(here), ..Scene::default() },
        );
    }
    let (mut excused, scene) = (Vec::new(), play.scene);
    bring_knowledge(play.campaign, from, scene);
    for &id in &ids {
        let owes =
            |request: &Request| request.scene != scene && request.awaited(play.campaign).any(|it| it == id);
        for key in play.campaign.requests.keys_where(owes) {
            play.campaign.requests.edit(key).answers.retain(|(asked, _)| *asked != id);
            excused.push(play.creature(id).name.clone());
        }
        play.campaign.creatures.edit(id).scene = scene;
    }
    play.campaign.requests.remove_where(|request| request.answers.is_empty());
    stashes::follow_their_beasts(play, from, &beasts)?;
    play.part_namesakes()?;
    let names = ids
        .iter()
        .filter(|id| !play.creature(**id).is_hidden())
        .map(|id| play.creature(*id).name.clone())
        .collect();
    let now = play.scene().now();
    let skipped = Secret::new((now - left_at).max(left_at - now));
    Ok(Split { names, is_private: here.is_private_thread, excused: Secret::new(excused), skipped })
}

/// Those who go to another private scene remember all that they saw. An open one learns only where it stands.
fn bring_knowledge(campaign: &mut Campaign, from: SceneId, to: SceneId) {
    let knower = campaign.knower(to);
    if from != to && knower != MAIN && campaign.knower(from) != MAIN {
        campaign.pass_on_discoveries(from, knower, false);
    }
    if let Some(room) = campaign.room_of(to).filter(|it| !campaign.room_state(*it).seen.to(to)) {
        campaign.rooms.edit_or_default(room).seen.add(knower);
    }
}

/// If nobody stayed in the main scene, the party is wherever those who come back are.
fn move_main_to(play: &mut Play, id: SceneId) {
    let room =
        play.campaign.room_of(id).filter(|_| play.campaign.present(MAIN, Creature::is_in_party).is_empty());
    if room.is_some() && play.campaign.scenes[MAIN].fight.is_none() {
        play.scene = MAIN;
        if let Some(left) = play.campaign.room_of(MAIN).filter(|it| Some(*it) != room) {
            monsters::leave_behind(play, left);
        }
        play.scene_mut().delve = play.campaign.scenes[id].delve.clone();
    }
}

fn require_room(play: &Play) -> Refusable<()> {
    let (campaign, here) = (&*play.campaign, play.caller.place);
    ensure!(here.channel != here.home || main_channel(campaign, here.home).is_some(), Refused::OnlyChannel);
    let fights = campaign.scenes.values().filter_map(|scene| Some(scene.fight.as_ref()?.place));
    let requests = campaign.requests.values().filter(|it| it.is_open(campaign)).map(|it| it.place);
    let mut used = fights.chain(requests).filter(|place| campaign.is_bound_to(*place));
    ensure!(!used.any(|place| [place.channel, place.home].contains(&here.channel)), Refused::InUse);
    Ok(())
}

/// A channel of the main scene's, other than `besides`.
fn main_channel(campaign: &Campaign, besides: ChannelId) -> Option<Place> {
    let mut places = campaign.seats.channels.iter().map(|id| Place::of_channel(*id));
    places.find(|place| place.home != besides && campaign.scene_at(*place) == MAIN)
}

/// Whichever scene is behind waits for the other, and lives through that time.
pub fn join(play: &mut Play, who: Option<Pick>) -> Refusable<Asked<JoinWarning, Joined>> {
    play.require_gm()?;
    let others = play.campaign.scenes.keys_where(|scene| scene.apart.is_some());
    let named = who.map(|who| play.find_anywhere(who)).transpose()?.map(|id| play.creature(id).scene);
    let id = match (named.unwrap_or(play.scene), &others[..]) {
        (_, []) => return Err(Refused::Together.into()),
        (MAIN, [only]) => *only,
        (MAIN, _) => return Err(Refused::WhichScene.into()),
        (id, _) => id,
    };
    let (typed_in, stamp) = (play.scene, play.stamp());
    let waited = go_to_the_one_behind(play, id)?;
    let danger = Some(Danger { doomed: clock::doomed(play, waited), ..Danger::to(clock::untended(play)) })
        .filter(|it| !(waited.is_none() || it.untended.is_empty() && it.doomed.is_empty()));
    play.scene = typed_in;
    let met = private_foes(play, id).into_iter().map(|id| play.creature(id));
    let foes: Vec<_> = met.filter(|it| it.is_alive()).map(|it| it.name.clone()).collect();
    if danger.is_none() && foes.is_empty() {
        return join_anyway(play, id, false).map(Asked::Done);
    }
    let ways = [false].into_iter().chain((!foes.is_empty()).then_some(true));
    play.ask_first(
        JoinWarning { danger, foes },
        ways.map(|hides_foes| Offer::Join { scene: id, stamp, hides_foes }),
    )
}

fn private_foes(play: &Play, id: SceneId) -> Vec<CreatureId> {
    let is_private = play.campaign.scenes[id].is_private();
    play.campaign.present(id, |it| is_private && it.is_foe() && !it.is_hidden())
}

/// Makes whichever of the two scenes is behind the present one, and gives how far behind it is.
fn go_to_the_one_behind(play: &mut Play, id: SceneId) -> Refusable<Span> {
    // The reply tells of both scenes, so no third may hear it.
    ensure!([MAIN, id].contains(&play.scene), Refused::WhichScene);
    let [main, own] = [MAIN, id].map(|id| play.campaign.scenes[id].now());
    play.scene = if main < own { MAIN } else { id };
    Ok((main - own).max(own - main))
}

pub fn join_anyway(play: &mut Play, id: SceneId, hides_foes: bool) -> Refusable<Joined> {
    play.require_gm()?;
    let typed_in = play.scene;
    let waited = go_to_the_one_behind(play, id)?;
    let main_waited = play.scene == MAIN;
    for foe in private_foes(play, id) {
        // The dead come to nobody's notice, but a list of foes would name them.
        let creature = play.campaign.creatures.edit(foe);
        let hidden = hides_foes || !creature.is_alive();
        if let Role::Foe(foe) = &mut creature.role {
            foe.hidden = hidden;
        }
    }
    if hides_foes {
        play.campaign.scenes.edit(id).fight = None;
    }
    let events = clock::advance(play, waited, None)?;
    move_main_to(play, id);
    play.scene = id;
    ground::leave_what_was_dropped(play)?;
    for key in play.campaign.stashes.keys_where(|it| it.scene == id) {
        stashes::move_to(play.campaign, key, MAIN)?;
    }
    let foes = play.campaign.present(id, |it| it.is_foe() && it.is_alive());
    let (names, scene) = (names_in(play, id), play.campaign.scenes.remove(id).ok_or(Refused::Together)?);
    for moved in play.campaign.present(id, |_| true) {
        play.campaign.creatures.edit(moved).scene = MAIN;
    }
    // An imported scene's requests were never posted here, so nobody could answer them.
    if scene.apart.is_some_and(|place| !play.campaign.is_bound_to(place)) {
        play.campaign.requests.remove_where(|it| it.scene == id && it.place.home == ChannelId::default());
    }
    for key in play.campaign.requests.keys_where(|it| it.scene == id) {
        play.campaign.requests.edit(key).scene = MAIN;
    }
    let outlasts_its_scene = |offer: &Offer| {
        matches!(
            offer,
            Offer::Hoard { .. }
                | Offer::Encounter { .. }
                | Offer::Meet { .. }
                | Offer::Correct { .. }
                | Offer::Share
                | Offer::Bank
        )
    };
    for key in play.campaign.offers.keys_where(|it| it.scene == id && outlasts_its_scene(&it.offer)) {
        play.campaign.offers.edit(key).scene = MAIN;
    }
    play.campaign.pass_on_discoveries(id, MAIN, true);
    play.scene = MAIN;
    play.part_namesakes()?;
    let main = play.scene_mut();
    main.haul.add(scene.haul)?;
    main.banked.add(scene.banked)?;
    main.foes_left.extend(scene.foes_left);
    main.unbanked.treasure_cp = main.unbanked.treasure_cp.saturating_add(scene.unbanked.treasure_cp);
    main.unbanked.foes_xp += scene.unbanked.foes_xp;
    let (here, apart) = (play.caller.place, scene.apart.filter(|place| play.campaign.is_bound_to(*place)));
    let parent = apart.filter(|it| it.home != it.channel).map(|it| Place::of_channel(it.home));
    let parent = parent.filter(|place| play.campaign.scene_at(*place) == MAIN);
    let home = if typed_in == MAIN {
        Some(here)
    } else {
        parent.or_else(|| main_channel(play.campaign, here.channel))
    };

    play.notes.reply.echo = if typed_in == MAIN { apart } else { home };
    let fight_goes_on = scene.fight.is_some();
    if let Some((fight, place)) = scene.fight.zip(home).filter(|_| play.scene().fight.is_none()) {
        // Its tracker starts afresh, where everyone can read it.
        play.scene_mut().fight = Some(Fight { id: play.campaign.next_id(), place, ..fight });
    }
    if (fight_goes_on || scene.place.is_some()) && play.scene().place.is_none() {
        // Their round is still waited for, now where everyone is.
        let deadline = scene.deadline.or_else(|| Deadline::from_now(play));
        (play.scene_mut().place, play.scene_mut().deadline) = (home, home.and(deadline));
    }
    let (foes, main) = (foes.into_iter().map(|id| play.creature(id).who()).collect(), play.scene());
    Ok(Joined {
        names,
        waited,
        main_waited,
        events,
        now: (main.day, main.rounds_since_dawn),
        foes,
        fight_goes_on,
    })
}
