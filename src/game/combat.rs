//! `/attack`: everyone named attacks, and the targets are shared out among them.

use super::offer::Offer;
use super::pick::Pick;
use super::table::Table;
use super::wounds::require_hit_points;
use crate::ids::CreatureId;
use crate::refusal::{Outcome, ensure};
use crate::rules::armour;
use crate::rules::attack::{self, Attack, Mark, Verdict};
use crate::rules::creature::{Creature, Who};
use crate::rules::gear::Item;
use crate::rules::health::{self, Change};
use crate::rules::settings::{ArmourStyle, Setting};
use crate::rules::strike::{Approach, Strike};
use crate::text::Name;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("Give a `target` or an `ac`, not both. A target has its own armour class.")]
    TargetAndArmourClass,
    #[error("{0} cannot attack themselves.")]
    OwnTarget(Name),
}

pub struct Exchange {
    pub style: ArmourStyle,
    pub turns: Vec<AttackersTurn>,
    /// Attackers had blows left when the last target fell.
    pub ran_out_of_targets: bool,
}

pub struct AttackersTurn {
    pub attacks: Vec<Attack>,
    /// What is left of the ammunition used.
    pub quiver: Option<Item>,
    pub exertion: Option<Change>,
    pub is_second_act: bool,
}

pub struct Moved(pub Vec<Who>);

/// Those of a group who can act, or the first one's reason why not.
pub fn able(table: &Table, ids: Vec<CreatureId>) -> Outcome<Vec<CreatureId>> {
    let standing: Vec<_> = ids.iter().copied().filter(|id| table.creature(*id).is_standing()).collect();
    if standing.is_empty() {
        table.creature(ids[0]).require_able()?;
    }
    Ok(standing)
}

pub fn attack(
    table: &mut Table,
    who: Pick,
    target: Option<String>,
    ac: Option<i64>,
    approach: &Approach,
) -> Outcome<Exchange> {
    ensure!(target.is_none() || ac.is_none(), Refused::TargetAndArmourClass);
    let style = table.rules.settings.armour_class;
    let ac = ac.map(|ac| style.read(ac)).transpose()?;
    let attackers = table.own_all(who)?;
    let attackers = able(table, attackers)?;
    let gives_numbers = ac.is_some() || approach.weapon.is_some() || approach.modifier != 0;
    table.notes.discreet |= gives_numbers && attackers.iter().any(|id| table.creature(*id).is_foe());
    let mut targets = target.map(|target| table.find_all(target)).transpose()?.unwrap_or_default();
    require_hit_points(table, &targets)?;
    if let Some(own) = targets.first().filter(|_| targets.iter().all(|id| attackers.contains(id))) {
        return Err(Refused::OwnTarget(table.creature(*own).name.clone()).into());
    }
    targets.retain(|id| !attackers.contains(id));
    // The fallen are attacked only when they are all that was named.
    let any_stands = targets.iter().any(|id| table.creature(*id).is_standing());
    let is_fair_game = if any_stands { Creature::is_standing } else { Creature::is_alive };
    let plans = attackers.iter().map(|id| Ok((*id, approach.strikes(table.creature(*id), &table.rules)?)));
    let plans: Vec<_> = plans.collect::<Outcome<_>>()?;

    let mut exchange = Exchange { style, turns: Vec::new(), ran_out_of_targets: false };
    let mut next = 0;
    for (id, strikes) in plans {
        let began = table.creature(id).status;
        let mut turn = AttackersTurn {
            attacks: Vec::new(),
            quiver: None,
            exertion: None,
            is_second_act: table.has_acted(id),
        };
        for strike in strikes {
            let mut in_turn = (next..next + targets.len()).map(|index| index % targets.len());
            let found = in_turn.find(|index| is_fair_game(table.creature(targets[*index])));
            if found.is_none() && !targets.is_empty() {
                exchange.ran_out_of_targets = true;
                break;
            }
            next = found.unwrap_or(0);
            turn.quiver = spend_ammunition(table, id, &strike)?;
            turn.attacks.push(swing(table, id, strike, found.map(|index| targets[index]), ac)?);
        }
        next += 1;
        if !turn.attacks.is_empty() {
            turn.exertion =
                table.apply(id, |attacker, rules, cup| health::exert(attacker, began, rules, cup));
            exchange.turns.push(turn);
        }
    }
    Ok(exchange)
}

fn spend_ammunition(table: &mut Table, id: CreatureId, strike: &Strike) -> Outcome<Option<Item>> {
    let Some(stack) = &strike.ammunition else { return Ok(None) };
    table.apply(id, |archer, rules, _| archer.character_mut()?.gear.loose(stack, rules))?;
    Ok(Some(Item { count: stack.count - 1, ..stack.clone() }))
}

fn swing(
    table: &mut Table,
    who: CreatureId,
    strike: Strike,
    target: Option<CreatureId>,
    ac: Option<i64>,
) -> Outcome<Attack> {
    let attacker = table.creature(who).clone();
    let face = attack::throw_to_hit(&attacker, table.cup);
    let mark = match target {
        Some(target) => Mark::Creature(table.campaign.creatures.edit(target)),
        None => ac.map_or(Mark::Unknown, Mark::ArmourClass),
    };
    let attack = attack::resolve(&attacker, &strike, face, mark, &table.rules, table.cup)?;
    match (attack.verdict, attack.damage) {
        (Verdict::Fumble, _) => armour::fumble(table.campaign.creatures.edit(who)),
        (Verdict::Critical, None) => {
            let (day, serial) = (table.campaign.time.day, table.campaign.next_id());
            table.offer(Offer::Critical { who, strike: Box::new(strike), day, serial });
        }
        _ => {}
    }
    Ok(attack)
}

/// H2: runs the chain of a kept 20, now that the armour class is known.
pub fn finish_critical(table: &mut Table, who: CreatureId, strike: &Strike, ac: i64) -> Outcome<Exchange> {
    let id = table.own(who)?;
    let style = table.rules.settings.armour_class;
    let mark = Mark::ArmourClass(style.read(ac)?);
    let attack =
        table.apply(id, |attacker, rules, cup| attack::resolve(attacker, strike, 20, mark, rules, cup))?;
    let turn = AttackersTurn { attacks: vec![attack], quiver: None, exertion: None, is_second_act: false };
    Ok(Exchange { style, turns: vec![turn], ran_out_of_targets: false })
}

/// H3: a move that takes the whole round.
pub fn full_move(table: &mut Table, who: Pick) -> Outcome<Moved> {
    table.rules.settings.require(Setting::Opportunity)?;
    let ids = table.own_all(who)?;
    let moved = able(table, ids)?.into_iter().map(|id| {
        let creature = table.campaign.creatures.edit(id);
        creature.act();
        armour::expose(creature);
        creature.who()
    });
    Ok(Moved(moved.collect()))
}
