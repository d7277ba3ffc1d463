//! `/attack`: everyone named attacks, and the targets are shared out among them.

use crate::campaign::offer::Offer;
use crate::campaign::plea::Plea;
use crate::campaign::tables::Hook;
use crate::game::effects::{Lifted, break_cover};
use crate::game::health::wounds::require_hit_points;
use crate::game::items::{curses, spending};
use crate::game::pick::PARTY;
use crate::game::powers::fate::Fate;
use crate::game::powers::offering::offer_to_settle;
use crate::game::powers::resolve::{react, resolve, trigger};
use crate::game::powers::source::Source;
use crate::game::powers::uses::spend;
use crate::game::prelude::*;
use crate::rules::book::settings::{ArmourStyle, Setting};
use crate::rules::combat::approach::Approach;
use crate::rules::combat::armour;
use crate::rules::combat::attack::{self, Attack, Mark, Verdict};
use crate::rules::combat::pursuit::has_got_away;
use crate::rules::combat::strike::Strike;
use crate::rules::creature::Who;
use crate::rules::power::step::{Means, Power, When};
use crate::rules::treasure::gear::Stance;
use crate::rules::treasure::item::Item;
use crate::text::{fold, is_same_noun, list};

const KEPT_CRITICALS: i64 = 200;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("Give a `target` or an `ac`, not both. A target has its own armour class.")]
    TargetAndArmourClass,
    #[error("{0} cannot attack themselves.")]
    OwnTarget(Name),
    #[error("{0} makes no ordinary attack.")]
    NoAttack(Name),
    #[error("{0} makes no ordinary attack. `/use` has its powers: {1}.")]
    OnlyPowers(Name, String),
}

impl Mistake for Refused {}

pub struct Exchange {
    pub style: ArmourStyle,
    pub volleys: Vec<Volley>,
    /// Attackers had blows left when the last target fell.
    pub ran_out_of_targets: bool,
}

#[derive(Default)]
pub struct Volley {
    pub swings: Vec<Swing>,
    /// Of its gaze, its aura and the like.
    pub fates: Vec<Fate>,
    /// What is left of the ammunition used.
    pub quiver: Option<Item>,
    pub broken: Option<Lifted>,
    pub is_second_act: bool,
}

/// One attack, and what its hit set off on either side.
pub struct Swing {
    pub attack: Attack,
    pub fates: Vec<Fate>,
}

pub struct Moved(pub Vec<Who>);

/// The weapon's name may be that of one of the attacker's powers.
fn approach_of(attacker: &Creature, approach: &Approach) -> Approach {
    let is_named =
        |it: &Power| approach.weapon.as_ref().is_some_and(|typed| is_same_noun(it.name.key(), &fold(typed)));
    let own = attacker
        .foe()
        .into_iter()
        .flat_map(|it| &it.powers)
        .find(|it| matches!(it.means, Means::Attack { .. }) && it.is_ready() && is_named(it));
    Approach { power: approach.power.clone().or(own.cloned()), ..approach.clone() }
}

pub fn attack(
    play: &mut Play,
    who: Pick,
    target: Option<String>,
    ac: Option<i64>,
    approach: &Approach,
) -> Refusable<Exchange> {
    ensure!(target.is_none() || ac.is_none(), Refused::TargetAndArmourClass);
    let style = play.rules.settings.armour_class;
    let ac = ac.map(|ac| style.read(ac)).transpose()?;
    let attackers = play.actors(Act::Attack, who)?;
    let gives_numbers = ac.is_some() || approach.weapon.is_some() || approach.modifier != 0;
    play.notes.reply.discreet |= gives_numbers && attackers.iter().any(|id| play.creature(*id).is_foe());
    let is_at_the_party = target.as_ref().is_some_and(|it| fold(it) == PARTY);
    let mut targets = target.map(|target| play.find_all(target)).transpose()?.unwrap_or_default();
    require_hit_points(play, &targets)?;
    if let Some(own) = targets.first().filter(|_| targets.iter().all(|id| attackers.contains(id))) {
        return Err(Refused::OwnTarget(play.creature(*own).name.clone()).into());
    }
    targets.retain(|id| !attackers.contains(id));
    if is_at_the_party && !targets.iter().all(|id| has_got_away(play.creature(*id))) {
        targets.retain(|id| !has_got_away(play.creature(*id)));
    }
    // The fallen are attacked only when they are all that was named.
    let any_stands = targets.iter().any(|id| play.creature(*id).is_standing());
    let is_fair_game = if any_stands { Creature::is_standing } else { Creature::is_alive };
    let plan = |id: &CreatureId| {
        Ok((*id, approach_of(play.creature(*id), approach).strikes(play.creature(*id), &play.rules)?))
    };
    let plans: Vec<_> = attackers.iter().map(plan).collect::<Refusable<_>>()?;
    require_something_to_do(play, &plans)?;
    require_a_real_weapon(play, &plans[0], &targets, approach)?;
    // With an attacker for each target, each keeps to one. Otherwise their blows go round.
    let step = usize::from(attackers.len() < targets.len());
    let (mut exchange, mut next) = (Exchange { style, volleys: Vec::new(), ran_out_of_targets: false }, 0);
    for (id, strikes) in plans {
        let mut volley = Volley { is_second_act: play.has_acted(id), ..Volley::default() };
        let (mut hits, power) = (Vec::new(), strikes.first().and_then(|it| it.power.clone()));
        for strike in strikes {
            let mut in_turn = (next..next + targets.len()).map(|index| index % targets.len());
            let found = in_turn.find(|index| is_fair_game(play.creature(targets[*index])));
            exchange.ran_out_of_targets |= found.is_none() && !targets.is_empty();
            if exchange.ran_out_of_targets || !play.creature(id).can_act() {
                break;
            }
            next = found.unwrap_or(0) + step;
            let Ok(quiver) = spend_ammunition(play, id, &strike) else { break };
            volley.quiver = quiver;
            volley.swings.push(swing(play, id, strike, found.map(|index| targets[index]), ac, &mut hits)?);
        }
        next += 1 - step;
        let in_reach: Vec<_> = targets.iter().copied().filter(|id| play.creature(*id).is_alive()).collect();
        if play.creature(id).can_act() {
            volley.fates =
                trigger(play, &Source::of(play, id, None), |it| it.when == When::EachRound, &in_reach)?;
        }
        if volley.swings.is_empty() && volley.fates.is_empty() {
            play.excuse(id);
            continue;
        }
        power.iter().filter(|_| !approach.is_by_an_item).for_each(|power| spend(play, id, power));
        volley.broken = Some(break_cover(play, id));
        exchange.volleys.push(volley);
    }
    Ok(exchange)
}

fn require_something_to_do(play: &Play, plans: &[(CreatureId, Vec<Strike>)]) -> Refusable<()> {
    let has_an_aura =
        |id: &CreatureId| play.creature(*id).powers().any(|it| it.when == When::EachRound && it.is_chosen());
    let first = play.creature(plans[0].0);
    let powers = list(first.powers().filter(|it| it.is_chosen()).map(|it| &it.name));
    let refusal = if powers.is_empty() {
        Refused::NoAttack(first.name.clone())
    } else {
        Refused::OnlyPowers(first.name.clone(), powers)
    };
    ensure!(plans.iter().any(|(id, strikes)| !strikes.is_empty() || has_an_aura(id)), refusal);
    Ok(())
}

/// Dice of a player's own choosing fall on another's character only if a GM agrees.
fn require_a_real_weapon(
    play: &Play,
    (who, strikes): &(CreatureId, Vec<Strike>),
    targets: &[CreatureId],
    approach: &Approach,
) -> Refusable<()> {
    let (Some(victim), Some(weapon)) = (play.anothers_character(targets), &approach.weapon) else {
        return Ok(());
    };
    if !strikes.iter().any(|it| it.is_typed) {
        return Ok(());
    }
    let target = list(targets.iter().map(|id| play.creature(*id).name.as_typed()));
    play.leave_to_the_gm(
        format!("Only a GM can let dice of your own choosing hurt {victim}."),
        format!("{} to attack {victim} with {}", play.creature(*who).name, quote(weapon)),
        Plea::Attack { who: *who, target, weapon: weapon.clone() },
    )
}

fn spend_ammunition(play: &mut Play, id: CreatureId, strike: &Strike) -> Refusable<Option<Item>> {
    let Some(wanted) = &strike.ammunition else { return Ok(None) };
    let carried = play.creature(id).character()?.gear.keyed(&wanted.key());
    let stack = &Item { count: carried.map_or(0, |it| it.count), ..wanted.clone() };
    play.apply(id, |archer, rules, _| archer.character_mut()?.gear.loose(stack, rules))?;
    Ok(Some(Item { count: stack.count - 1, ..stack.clone() }))
}

/// `hits` are this attacker's so far this round: the target, which attack, and its name.
fn swing(
    play: &mut Play,
    who: CreatureId,
    mut strike: Strike,
    target: Option<CreatureId>,
    ac: Option<i64>,
    hits: &mut Vec<(CreatureId, Option<usize>, String)>,
) -> Refusable<Swing> {
    let cursed = curses::in_a_fight(play, who, &strike, target)?;
    let attacker = play.creature(who).clone();
    if play.scene().keeps_rounds() {
        target
            .into_iter()
            .for_each(|id| play.apply(id, |it, rules, _| armour::keep_stance(it, &[Stance::Armour], rules)));
        if !strike.from_afar {
            play.apply(who, |it, rules, _| armour::keep_stance(it, &[Stance::Attack, Stance::Damage], rules));
        }
    }
    if play.scene().is_in_daylight() {
        strike.modifiers =
            strike.modifiers.with(attacker.bonuses(|does| does.in_daylight).total(), "daylight");
    }
    if let Some(id) = target {
        let armed = attacker.armed_with(strike.main.item.as_ref(), &play.rules);
        let is_counted = play.creature(id).has(|it| !it.wards_at_most.is_empty());
        let others = if is_counted { play.present(Creature::is_opponent) } else { vec![] };
        let earlier: Vec<_> = others.into_iter().filter(|it| *it < who).map(|it| play.creature(it)).collect();
        strike = strike.aimed_at(&armed, play.creature(id), &earlier, &play.rules);
    }
    let mark = match target {
        Some(target) => Mark::Creature(play.campaign.creatures.edit(target)),
        None => ac.map_or(Mark::Unknown, Mark::ArmourClass),
    };
    let attack = attack::resolve(&attacker, &strike, None, mark, &play.rules, play.cup)?;
    let mut fates = match target {
        Some(id) if attack.has_hit() => {
            hits.push((id, strike.nth, strike.main.weapon.clone()));
            follow_up(play, who, &strike, &attack, id, hits)?
        }
        None if attack.has_hit() || attack.verdict == Verdict::Unsettled => {
            let words = strike.rider.as_ref().map(|it| it.as_typed()).or(strike
                .power
                .as_ref()
                .filter(|it| !it.steps.is_empty())
                .map(|it| it.text.as_str()));
            let band = attacker.foe().and_then(|it| it.band.clone());
            Vec::from_iter(words.map(|words| Fate::for_gm(band, format!("its hit also does: {words}"))))
        }
        _ => vec![],
    };
    match (attack.verdict, attack.damage) {
        (Verdict::Fumble, _) => {
            armour::fumble(play.campaign.creatures.edit(who));
            play.notes.due.hooks.push((Hook::Fumble, vec![who]));
        }
        (Verdict::Critical, _) if attack.is_warded => {}
        (Verdict::Critical, damage) => {
            play.notes.due.hooks.push((Hook::Critical, Vec::from_iter(target)));
            play.notes.due.critical_blows.extend(target.map(|id| (id, attack.harm.clone())));
            if damage.is_none() && attack.ac.is_none() {
                let (day, serial) = (play.scene().day, play.campaign.next_id());
                // Of those that nobody follows up, only the latest few are kept.
                play.withdraw(|offer| matches!(offer, Offer::Critical { serial: old, .. } if *old < serial - KEPT_CRITICALS));
                play.offer(Offer::Critical { who, strike: Box::new(strike), day, serial });
            }
        }
        _ => {}
    }
    fates.extend(cursed);
    Ok(Swing { attack, fates })
}

/// The attacker's powers that go with a hit, and then the target's that answer one.
fn follow_up(
    play: &mut Play,
    who: CreatureId,
    strike: &Strike,
    attack: &Attack,
    target: CreatureId,
    hits: &[(CreatureId, Option<usize>, String)],
) -> Refusable<Vec<Fate>> {
    let harm = attack.harm.clone().and_if(!strike.from_afar, "melee");
    #[expect(clippy::disallowed_methods, reason = "a power's test reads it, and no view does")]
    let roll = Some(*attack.roll.disclose());
    let attacker = play.creature(who).clone();
    let source = Source { attack: roll, cause: harm.clone(), ..Source::of(play, who, None) };
    let is_due = |power: &Power| {
        let When::OnHit { hits: needed, .. } = power.when else { return false };
        let follows = |nth, weapon: &str| attacker.foe().is_some_and(|foe| foe.follows(power, nth, weapon));
        let made =
            hits.iter().filter(|(id, nth, weapon)| *id == target && follows(*nth, weapon)).count() as i64;
        follows(strike.nth, &strike.main.weapon) && made % needed.max(1) == 0
    };
    let mut fates = Vec::new();
    if let Some(dice) = strike.main.dice.as_ref().filter(|_| attack.is_warded && strike.is_typed) {
        let damage = format!("damage {dice}{:+}", strike.main.flat.total());
        offer_to_settle(play, Some(who), target, &damage, true);
    } else if !attack.is_warded && play.creature(target).is_alive() {
        if let Some(power) = &strike.power {
            let own = Source {
                name: Some(power.name.clone()),
                is_aimed: strike.is_harmless && !attacker.is_foe(),
                ..source.clone()
            };
            fates.extend(resolve(play, &own, &power.steps, &[target])?);
        }
        fates.extend(trigger(play, &source, is_due, &[target])?);
        let weapon = strike.main.item.iter().filter_map(|key| attacker.sheet()?.gear.keyed(key));
        let worn =
            attacker.working_items().filter(|(it, _)| it.dice(&play.rules).is_none()).map(|(it, _)| it);
        let items = weapon.chain(worn).cloned().collect();
        fates.extend(spending::trigger(
            play,
            &source,
            items,
            |it| matches!(it.when, When::OnHit { .. }),
            &[target],
        )?);
    }
    if !strike.is_harmless {
        fates.extend(react(play, target, Some(who), &harm)?);
        let items = play.creature(target).working_items().map(|(it, _)| it.clone()).collect();
        let struck = Source { cause: harm, is_a_reaction: true, ..Source::of(play, target, None) };
        fates.extend(spending::trigger(play, &struck, items, |it| it.when == When::Struck, &[who])?);
    }
    Ok(fates)
}

/// H2: runs the chain of a kept 20, now that the armour class is known.
pub fn finish_critical(play: &mut Play, who: CreatureId, strike: &Strike, ac: i64) -> Refusable<Exchange> {
    let id = play.actor(Act::Record, who)?;
    let style = play.rules.settings.armour_class;
    let mark = Mark::ArmourClass(style.read(ac)?);
    let attack =
        play.apply(id, |attacker, rules, cup| attack::resolve(attacker, strike, Some(20), mark, rules, cup))?;
    let volley = Volley { swings: vec![Swing { attack, fates: vec![] }], ..Volley::default() };
    Ok(Exchange { style, volleys: vec![volley], ran_out_of_targets: false })
}

/// H3: a move that takes the whole round.
pub fn full_move(play: &mut Play, who: Pick) -> Refusable<Moved> {
    play.rules.settings.require(Setting::Opportunity)?;
    let moved = play.actors(Act::Move, who)?.into_iter().map(|id| {
        let creature = play.campaign.creatures.edit(id);
        armour::expose(creature);
        creature.who()
    });
    Ok(Moved(moved.collect()))
}
