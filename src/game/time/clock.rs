//! The one clock. Everything that ends with time ends here, in this order: the dying, the round's marks and
//! exposure, knockouts, effects, regeneration, the dungeon turn, and then for each character their rest and what
//! a dawn brings.

use crate::campaign::offer::Offer;
use crate::game::exploration::delve::{self, Delving};
use crate::game::powers::fate::Fate;
use crate::game::powers::recurring::{conclude, keeps_hurting, recur};
use crate::rules::book::settings::HitPoints;
use crate::rules::health::wounds::{regenerate, regenerates};
use std::collections::BTreeSet;

use crate::campaign::tables::Hook;
use crate::game::prelude::*;
use crate::limits;
use crate::rules::book::rules::Rules;
use crate::rules::creature::{Posture, Status, ThisRound, Who};
use crate::rules::cup::Cup;
use crate::rules::effects::Effect;
use crate::rules::health::wounds::{Change, kill};
use crate::rules::health::{knockout, tending};
use crate::rules::magic::study::{self, Finished};
use crate::rules::span::Span;
use crate::rules::time::morning::Prospect;
use crate::secret::Secret;

/// Something that the passing of time did.
pub enum Event {
    /// The dying died, or were stabilised.
    Fate(Change),
    Woke(Change),
    Ended(Who, Box<Secret<Effect>>, Change),
    Dawn(i64),
    Studied(Name, Finished),
    AmmunitionLost(Name),
    Regenerated(Change),
    /// What an effect did as it went on, or as it ran out.
    Befell(Vec<Fate>),
    /// Those whose morning is now owed (H8).
    MorningsOwed(Vec<Name>),
    Delve(Delving),
}

/// What a rest does to one character, once its time has passed.
pub type Sleep<'a> = &'a mut dyn FnMut(&mut Play, CreatureId) -> Refusable<()>;

impl Event {
    /// A death, a foe who can act again, or the last light failing. It rests on what the table sees, since stopping shows.
    pub fn needs_the_gm(&self) -> bool {
        let is_seen = |who: &Who| who.0.public().is_some();
        let is_foe = |change: &Change| change.numbers.public().is_none();
        match self {
            Self::Fate(change) | Self::Ended(_, _, change) if change.now == Posture::Dead => {
                is_seen(&change.who)
            }
            Self::Woke(change) => is_seen(&change.who) && is_foe(change) && change.now == Posture::Standing,
            Self::Ended(who, effect, change) => {
                is_seen(who)
                    && is_foe(change)
                    && effect.public().is_some_and(|it| it.does.cannot_act || it.does.cannot_attack)
            }
            Self::Befell(fates) => fates.iter().any(Fate::is_felt),
            Self::MorningsOwed(_) => true,
            Self::Delve(event) => matches!(event, Delving::LightFailing | Delving::LightGone),
            _ => false,
        }
    }
}

/// Moves this scene's clock, and no other.
pub fn advance(play: &mut Play, span: Span, mut sleep: Option<Sleep>) -> Refusable<Vec<Event>> {
    let mut events = Vec::new();
    if span.is_none() {
        return Ok(events);
    }
    let light = play.scene().delve.as_ref().and_then(|_| play.campaign.light_in(play.scene));
    // A round in which the tender did something else is untended. Over a turn, that does not count.
    let tenders = play.present(|it| it.tending.is_some() && (span >= Span::TURN || !it.round.acted));
    let tended: BTreeSet<_> = tenders.into_iter().filter_map(|id| play.creature(id).tending).collect();
    let stirring = play.present(is_stirring).into_iter().chain(tended.iter().copied());
    for id in stirring.collect::<BTreeSet<_>>() {
        events.extend(Some(recur(play, id, span)?).filter(|it| !it.is_empty()).map(Event::Befell));
        let (is_relieved, ended) = play.apply(id, |creature, rules, cup| {
            pass(creature, span, tended.contains(&id), rules, cup, &mut events)
        });
        let concluded =
            ended.iter().map(|effect| conclude(play, id, effect)).collect::<Refusable<Vec<_>>>()?;
        events.extend(concluded.into_iter().filter(|it| !it.is_empty()).map(Event::Befell));
        for tender in play.present(|it| is_relieved && it.tending == Some(id)) {
            play.campaign.creatures.edit(tender).tending = None;
        }
    }

    events.extend(delve::pass(play, span, sleep.is_some(), light)?.into_iter().map(Event::Delve));
    let scene = play.scene_mut();
    let dawns;
    (dawns, scene.rounds_since_dawn) = (scene.rounds_since_dawn + span).split(Span::DAY);
    (scene.day, scene.surprised) = (scene.day + dawns, None);
    events.extend((dawns > 0).then_some(Event::Dawn(scene.day)));
    let (mut owing, is_gm) = (Vec::new(), play.is_gm());
    for id in play.party() {
        if is_gm && play.creature(id).sheet().is_some_and(|it| it.has_just_risen) {
            play.campaign.creatures.edit(id).character_mut()?.has_just_risen = false;
        }
        if let Some(sleep) = &mut sleep {
            sleep(play, id)?;
        }
        if dawns > 0 && play.creature(id).is_alive() {
            owing.extend(owe_a_morning(play, id)?);
            play.apply(id, |creature, _, cup| dawn(creature, dawns, cup, &mut events))?;
        }
    }
    if !owing.is_empty() {
        play.offer(Offer::OwedMornings);
        events.push(Event::MorningsOwed(owing));
    }
    for _ in 0..dawns.min(limits::DAYS.most) {
        play.notes.due.hooks.push((Hook::Morning, play.party()));
    }
    Ok(events)
}

/// H8: every dawn has a morning, however the clock got there. Returns the name of one who has not had it.
fn owe_a_morning(play: &mut Play, id: CreatureId) -> Refusable<Option<Name>> {
    let (day, is_daily) = (play.scene().day, play.rules.settings.hit_points == HitPoints::Daily);
    let creature = play.campaign.creatures.edit(id);
    let sheet = creature.character_mut()?;
    let (hours, has_had_it) =
        (std::mem::take(&mut sheet.halted_today), sheet.is_up_early || sheet.rolled_on >= Some(day));
    sheet.owed_morning = (is_daily && !has_had_it).then_some(hours);
    Ok(sheet.owed_morning.map(|_| creature.name.clone()))
}

/// Time passes the others by, and so costs nothing for them.
fn is_stirring(it: &Creature) -> bool {
    let is_marked = it.round != ThisRound::default() || it.exposed > 0 || !it.tended_for.is_none();
    is_marked
        || it.status == Status::Dying
        || it.knocked_out
        || it.effects.are_running_out()
        || it.effects.0.iter().any(|it| it.recurs() || it.does.ends_with_fight)
        || it.has_powers_recovering()
        || regenerates(it)
}

/// For a foe that was left in a room: it wakes, regenerates and gets its powers back, with nobody to see.
pub fn pass_unwatched(creature: &mut Creature, span: Span, rules: &Rules, cup: &mut Cup) {
    if !span.is_none() {
        pass(creature, span, false, rules, cup, &mut Vec::new());
    }
}

/// Returns whether their tenders are done, and the effects that ran out.
fn pass(
    creature: &mut Creature,
    span: Span,
    tended: bool,
    rules: &Rules,
    cup: &mut Cup,
    events: &mut Vec<Event>,
) -> (bool, Vec<Effect>) {
    let (fate, is_relieved) = tending::pass(creature, span, tended, cup);
    events.extend(fate.map(Event::Fate));
    creature.round = ThisRound::default();
    creature.exposed = creature.exposed.saturating_sub(span.0.try_into().unwrap_or(u8::MAX));
    events.extend(knockout::pass(creature, span, rules, cup).map(Event::Woke));
    creature.recover_powers(span);
    let ended = creature.effects.pass(span);
    for effect in &ended {
        let change = if effect.does.kills { kill(creature, cup) } else { Change::of(creature, |_| {}) };
        events.push(Event::Ended(creature.who(), Box::new(effect.guarded()), change));
    }
    events.extend(regenerate(creature, span, rules, cup).map(Event::Regenerated));
    (is_relieved, ended)
}

fn dawn(creature: &mut Creature, dawns: i64, cup: &mut Cup, events: &mut Vec<Event>) -> Refusable<()> {
    let name = creature.name.clone();
    let sheet = creature.character_mut()?;
    sheet.is_up_early = false;
    events.extend(study::pass_days(sheet, dawns, cup).map(|finished| Event::Studied(name.clone(), finished)));
    if !std::mem::take(&mut sheet.gear.loosed).is_empty() {
        events.push(Event::AmmunitionLost(name));
    }
    Ok(())
}

/// The dying characters whom a turn would kill. To stop and ask about a foe would tell of its state.
pub fn untended(play: &Play) -> Vec<Who> {
    let dying = play
        .present(|it| it.status == Status::Dying && !it.is_foe() && !it.effects.are_suspended())
        .into_iter();
    dying
        .filter(|id| play.campaign.tenders_of(*id).next().is_none())
        .map(|id| play.creature(id).who())
        .collect()
}

/// The characters who are known to bear something that kills within this span, and its name.
pub fn doomed(play: &Play, span: Span) -> Vec<(Name, Name)> {
    let fatal = |it: &Creature| {
        let kills = |it: &Effect| it.does.kills && it.rounds_left.is_some_and(|left| left <= span);
        let mut known = it.effects.0.iter().filter(|effect| !effect.secret && !it.effects.are_suspended());
        let effect = known.find(|it| kills(it) || keeps_hurting(it, play.scene().now(), span))?;
        Some((it.name.clone(), effect.name.clone()))
    };
    play.party().into_iter().filter_map(|id| fatal(play.creature(id))).collect()
}

/// Who could die if the time passes.
pub struct Danger {
    pub doomed: Vec<(Name, Name)>,
    pub untended: Vec<Who>,
    /// The risk of the first morning.
    pub mornings: Vec<(Name, Prospect)>,
    pub days: i64,
}

impl Danger {
    pub fn to(untended: Vec<Who>) -> Self {
        Self { untended, doomed: vec![], mornings: vec![], days: 1 }
    }
}
