//! `/attack`: everyone named attacks, and the targets are shared out among them.

use crate::campaign::offer::Offer;
use crate::campaign::tables::Hook;
use crate::game::effects::{Lifted, break_cover, inflict};
use crate::game::health::wounds::require_hit_points;
use crate::game::pick::able;
use crate::game::prelude::*;
use crate::rules::book::settings::{ArmourStyle, Setting};
use crate::rules::combat::armour;
use crate::rules::combat::attack::{self, Attack, Mark, Verdict};
use crate::rules::combat::rider::{self, Rider};
use crate::rules::combat::rider_words::RiderWords;
use crate::rules::combat::strike::{Approach, Strike};
use crate::rules::creature::Who;
use crate::rules::health::wounds::{self, Change};
use crate::rules::treasure::gear::Stance;
use crate::rules::treasure::item::Item;
use crate::secret::Secret;
use crate::text::{Text, list};

const KEPT_CRITICALS: i64 = 200;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("Give a `target` or an `ac`, not both. A target has its own armour class.")]
    TargetAndArmourClass,
    #[error("{0} cannot attack themselves.")]
    OwnTarget(Name),
}

impl Mistake for Refused {}

pub struct Exchange {
    pub style: ArmourStyle,
    pub volleys: Vec<Volley>,
    /// Attackers had blows left when the last target fell.
    pub ran_out_of_targets: bool,
    /// What no rule here settles, of those who struck or were struck.
    pub reminders: Secret<Vec<(Name, String)>>,
}

pub struct Volley {
    pub attacks: Vec<Attack>,
    /// What is left of the ammunition used.
    pub quiver: Option<Item>,
    pub broken: Option<Lifted>,
    pub exertion: Option<Change>,
    pub is_second_act: bool,
}

pub struct Moved(pub Vec<Who>);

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
    let attackers = play.own_all(who)?;
    let mut attackers = able(play, attackers)?;
    let may_attack = |id: &CreatureId| play.creature(*id).require_not("attack", |does| does.cannot_attack);
    if !attackers.iter().any(|id| may_attack(id).is_ok()) {
        may_attack(&attackers[0])?;
    }
    attackers.retain(|id| may_attack(id).is_ok());

    let gives_numbers = ac.is_some() || approach.weapon.is_some() || approach.modifier != 0;
    play.notes.discreet |= gives_numbers && attackers.iter().any(|id| play.creature(*id).is_foe());
    let mut targets = target.map(|target| play.find_all(target)).transpose()?.unwrap_or_default();
    require_hit_points(play, &targets)?;
    if let Some(own) = targets.first().filter(|_| targets.iter().all(|id| attackers.contains(id))) {
        return Err(Refused::OwnTarget(play.creature(*own).name.clone()).into());
    }
    targets.retain(|id| !attackers.contains(id));
    // The fallen are attacked only when they are all that was named.
    let any_stands = targets.iter().any(|id| play.creature(*id).is_standing());
    let is_fair_game = if any_stands { Creature::is_standing } else { Creature::is_alive };
    let plans = attackers.iter().map(|id| Ok((*id, approach.strikes(play.creature(*id), &play.rules)?)));
    let plans: Vec<_> = plans.collect::<Refusable<_>>()?;

    let mut exchange =
        Exchange { style, volleys: Vec::new(), ran_out_of_targets: false, reminders: Secret::new(vec![]) };
    let mut next = 0;
    let mut reminders = Vec::new();
    for (id, strikes) in plans {
        let began = play.creature(id).status;
        let mut volley = Volley {
            attacks: Vec::new(),
            quiver: None,
            broken: None,
            exertion: None,
            is_second_act: play.has_acted(id),
        };
        for strike in strikes {
            let mut in_turn = (next..next + targets.len()).map(|index| index % targets.len());
            let found = in_turn.find(|index| is_fair_game(play.creature(targets[*index])));
            if found.is_none() && !targets.is_empty() {
                exchange.ran_out_of_targets = true;
                break;
            }
            next = found.unwrap_or(0);
            let Ok(quiver) = spend_ammunition(play, id, &strike) else { break };
            volley.quiver = quiver;
            volley.attacks.push(swing(
                play,
                id,
                strike,
                found.map(|index| targets[index]),
                ac,
                &mut reminders,
            )?);
        }
        next += 1;
        if !volley.attacks.is_empty() {
            volley.broken = Some(break_cover(play, id));
            volley.exertion =
                play.apply(id, |attacker, rules, cup| wounds::exert(attacker, began, rules, cup));
            exchange.volleys.push(volley);
        }
    }
    Ok(Exchange { reminders: Secret::new(reminders), ..exchange })
}

fn spend_ammunition(play: &mut Play, id: CreatureId, strike: &Strike) -> Refusable<Option<Item>> {
    let Some(wanted) = &strike.ammunition else { return Ok(None) };
    let carried = play.creature(id).character()?.gear.items.iter().find(|it| it.key() == wanted.key());
    let stack = &Item { count: carried.map_or(0, |it| it.count), ..wanted.clone() };
    play.apply(id, |archer, rules, _| archer.character_mut()?.gear.loose(stack, rules))?;
    Ok(Some(Item { count: stack.count - 1, ..stack.clone() }))
}

fn swing(
    play: &mut Play,
    who: CreatureId,
    strike: Strike,
    target: Option<CreatureId>,
    ac: Option<i64>,
    reminders: &mut Vec<(Name, String)>,
) -> Refusable<Attack> {
    let attacker = play.creature(who).clone();
    let unhurt = target.map(|id| play.creature(id)).filter(|it| it.wounds() == 0).cloned();
    if play.scene().keeps_rounds() {
        target
            .into_iter()
            .for_each(|id| play.apply(id, |it, rules, _| armour::keep_stance(it, &[Stance::Armour], rules)));
        if !strike.from_afar {
            play.apply(who, |it, rules, _| armour::keep_stance(it, &[Stance::Attack, Stance::Damage], rules));
        }
    }
    let mark = match target {
        Some(target) => Mark::Creature(play.campaign.creatures.edit(target)),
        None => ac.map_or(Mark::Unknown, Mark::ArmourClass),
    };
    let mut attack = attack::resolve(&attacker, &strike, None, mark, &play.rules, play.cup)?;
    let victim = target.filter(|id| play.creature(*id).is_alive());
    if let Some(words) = strike
        .rider
        .as_ref()
        .filter(|_| attack.has_hit() && !attack.is_warded || attack.verdict == Verdict::Unsettled)
    {
        attack.rider = match victim {
            Some(id) => settle_rider(play, words, &attacker, id)?,
            None => target.is_none().then(|| Rider::Unknown(words.clone())),
        };
    }
    // A foe's defences are worth a word when it is first struck, and its powers whenever it strikes.
    let struck = unhurt.filter(|_| attack.has_hit() && !attack.is_warded);
    for (creature, is_struck) in [(Some(&attacker), false), (struck.as_ref(), true)] {
        let Some((name, foe)) = creature.and_then(|it| Some((&it.name, it.foe()?))) else { continue };
        let is_plain = |words: &Text| RiderWords::of(&words.as_typed().to_lowercase()).is_plain(&play.rules);
        let rider = match (&attack.rider, &strike.rider) {
            _ if is_struck => None,
            (Some(Rider::Unknown(words)), _) => Some(format!("its hit also does: {}", words.as_typed())),
            (Some(_), Some(words)) if !is_plain(words) => Some(format!("the rest of: {}", words.as_typed())),
            _ => None,
        };
        let riders = foe.attack_notes.iter().filter_map(|it| it.rider.as_ref());
        let settled = list(
            riders.filter(|it| rider.is_none() || Some(*it) != strike.rider.as_ref()).map(Text::as_typed),
        );
        for clause in
            rider.into_iter().chain(foe.notes.reminders(is_struck, &settled.to_lowercase(), &play.rules))
        {
            let reminder = (foe.band.as_ref().unwrap_or(name).clone(), clause);
            if !reminders.contains(&reminder) {
                reminders.push(reminder);
            }
        }
    }
    play.notes.hooks.extend(match attack.verdict {
        Verdict::Fumble => Some((Hook::Fumble, vec![who])),
        Verdict::Critical => Some((Hook::Critical, Vec::from_iter(target))),
        _ => None,
    });
    match (attack.verdict, attack.damage) {
        (Verdict::Fumble, _) => armour::fumble(play.campaign.creatures.edit(who)),
        (Verdict::Critical, None) if attack.ac.is_none() => {
            let (day, serial) = (play.scene().day, play.campaign.next_id());
            // Of those that nobody follows up, only the latest few are kept.
            play.withdraw(|offer| matches!(offer, Offer::Critical { serial: old, .. } if *old < serial - KEPT_CRITICALS));
            play.offer(Offer::Critical { who, strike: Box::new(strike), day, serial });
        }
        _ => {}
    }
    Ok(attack)
}

/// H2: runs the chain of a kept 20, now that the armour class is known.
pub fn finish_critical(play: &mut Play, who: CreatureId, strike: &Strike, ac: i64) -> Refusable<Exchange> {
    let id = play.own(who)?;
    let style = play.rules.settings.armour_class;
    let mark = Mark::ArmourClass(style.read(ac)?);
    let attack =
        play.apply(id, |attacker, rules, cup| attack::resolve(attacker, strike, Some(20), mark, rules, cup))?;
    let volley =
        Volley { attacks: vec![attack], quiver: None, broken: None, exertion: None, is_second_act: false };
    Ok(Exchange { style, volleys: vec![volley], ran_out_of_targets: false, reminders: Secret::new(vec![]) })
}

/// H3: a move that takes the whole round.
pub fn full_move(play: &mut Play, who: Pick) -> Refusable<Moved> {
    play.rules.settings.require(Setting::Opportunity)?;
    let ids = play.own_all(who)?;
    let moved = able(play, ids)?.into_iter().map(|id| {
        let creature = play.campaign.creatures.edit(id);
        creature.act();
        armour::expose(creature);
        creature.who()
    });
    Ok(Moved(moved.collect()))
}

fn settle_rider(
    play: &mut Play,
    words: &Text,
    attacker: &Creature,
    victim: CreatureId,
) -> Refusable<Option<Rider>> {
    let mut rider =
        play.apply(victim, |victim, rules, cup| rider::settle(words, attacker, victim, rules, cup))?;
    match &mut rider {
        Some(Rider::Afflicted { effect, unit, .. }) => inflict(play, victim, effect, *unit)?,
        Some(Rider::Drained(_)) => play.notes.hooks.push((Hook::Drain, vec![victim])),
        _ => {}
    }
    Ok(rider)
}
