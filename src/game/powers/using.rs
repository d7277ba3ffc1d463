//! `/use`, for a foe's powers, and the steps that were left to a GM's tap.

use super::fate::Fate;
use super::resolve::{release, resolve};
use super::source::Source;
use super::uses::spend;
use crate::campaign::plea::Incantation;
use crate::game::combat::attacks::{self, Exchange};
use crate::game::effects::{Lifted, break_cover};
use crate::game::items::choices;
use crate::game::items::using::{Aimed, ItemUsed, use_item};
use crate::game::magic::casting::{self, Cast};
use crate::game::prelude::*;
use crate::rules::combat::approach::Approach;
use crate::rules::creature::Who;
use crate::rules::power::held::{Held, find_power};
use crate::rules::power::step::{Aim, Means};
use crate::rules::power::step_notation::steps;
use crate::secret::Secret;
use crate::text::list;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("{} has no power called {}. {}", .0, quote(.1), if .2.is_empty() { "`/foe power` gives it one.".to_owned() } else { format!("It has: {}.", list(.2)) })]
    NoSuchPower(Name, String, Vec<Name>),
    #[error("{0} has no use of {1} left. `/foe power` can give it afresh.")]
    Spent(Name, Name),
    #[error("Name the `target` of {0}.")]
    NoTarget(Name),
    #[error("Several have that power: {}. Name one, or a band, as `who`.", list(.0))]
    WhoseIs(Vec<Name>),
}

impl Mistake for Refused {}

pub struct PowerUsed {
    pub who: Who,
    pub power: Name,
    pub uses_left: Secret<Option<i64>>,
    pub fates: Vec<Fate>,
    pub broken: Lifted,
}

pub enum Used {
    Power(PowerUsed),
    Attack(Exchange),
    Spell(Box<Cast>),
    Item(Box<ItemUsed>),
}

/// With no `who`, a GM means the one band here that has such a power.
pub fn use_it(
    play: &mut Play,
    who: Option<String>,
    typed: &str,
    target: Option<String>,
) -> Refusable<Vec<Used>> {
    let owners = play.present(|it| {
        play.is_gm() && it.is_alive() && it.is_foe() && find_power(it.powers(), typed).is_some()
    });
    let who = match (who, &owners[..]) {
        (None, [only]) => Pick::Known(*only),
        (None, [_, _, ..]) => {
            return Err(Refused::WhoseIs(
                owners.iter().take(8).map(|id| play.creature(*id).name.clone()).collect(),
            )
            .into());
        }
        (who, _) => who.into(),
    };
    if play.look_up(who.clone()).is_ok_and(|id| !play.creature(id).is_foe()) {
        let used = use_item(play, who, typed, Aimed { target, ..Aimed::default() })?;
        return Ok(vec![Used::Item(Box::new(used))]);
    }
    use_power(play, who, typed, target)
}

/// `/attack`, whose weapon may be a flask.
pub fn attack(
    play: &mut Play,
    who: Option<String>,
    target: Option<String>,
    ac: Option<i64>,
    approach: &Approach,
) -> Refusable<Used> {
    if choices::is_named_as_a_weapon(play, who.clone().into(), approach) {
        let flask = approach.weapon.as_deref().unwrap_or_default();
        let aim = Aimed { target, ac, approach: approach.clone() };
        return Ok(Used::Item(Box::new(use_item(play, who.into(), flask, aim)?)));
    }
    attacks::attack(play, who.into(), target, ac, approach).map(Used::Attack)
}

/// Each foe that is named uses it. If it takes one target, those named are shared out among them.
pub fn use_power(play: &mut Play, who: Pick, typed: &str, target: Option<String>) -> Refusable<Vec<Used>> {
    // The options would name a power that the table may see nothing of.
    play.notes.reply.discreet = true;
    let mut ids = play.actors(Act::Deed, who)?;
    let first = play.creature(ids[0]);
    let names = || first.powers().filter(|it| it.is_chosen()).map(|it| it.name.clone()).collect();
    let power = ids.iter().find_map(|id| find_power(play.creature(*id).powers(), typed)).cloned();
    let power = power.ok_or_else(|| Refused::NoSuchPower(first.name.clone(), typed.to_owned(), names()))?;
    let spent = Refused::Spent(first.name.clone(), power.name.clone());
    for id in ids
        .extract_if(.., |id| {
            !play.creature(*id).powers().any(|it| it.name.matches(power.counter()) && it.is_ready())
        })
        .collect::<Vec<_>>()
    {
        play.excuse(id);
    }
    ensure!(!ids.is_empty(), spent);
    ensure!(
        target.is_some() || !power.needs_a_target() || !matches!(power.means, Means::Steps),
        Refused::NoTarget(power.name.clone())
    );
    let mut used = Vec::new();
    match &power.means {
        Means::Attack { .. } => {
            let who = list(ids.iter().map(|id| play.creature(*id).name.as_typed()));
            let approach = Approach { weapon: Some(power.name.as_typed().to_owned()), ..Approach::default() };
            used.push(Used::Attack(attacks::attack(play, who.into(), target, None, &approach)?));
        }
        Means::Cast { .. } => {
            for id in ids {
                let words = Incantation {
                    spell: Some(power.name.as_typed().to_owned()),
                    target: target.clone(),
                    ..Incantation::default()
                };
                used.push(Used::Spell(Box::new(casting::cast(play, id.into(), words)?)));
            }
        }
        Means::Steps => {
            let mut targets = target.map(|target| play.find_all(target)).transpose()?.unwrap_or_default();
            play.require_any_alive(&targets)?;
            targets.retain(|id| power.reach.aim == Aim::OwnOrOther || !ids.contains(id));
            ensure!(!targets.is_empty() || !power.needs_a_target(), Refused::NoTarget(power.name.clone()));
            let is_shared_out =
                ids.len() > 1 && !targets.is_empty() && power.reach.most_targets.as_deref() == Some("1");
            for (nth, id) in ids.into_iter().enumerate() {
                let own = if is_shared_out { &targets[nth % targets.len()..][..1] } else { &targets };
                used.push(Used::Power(carry_out(play, id, &power, own)?));
            }
        }
    }
    Ok(used)
}

fn carry_out(play: &mut Play, id: CreatureId, power: &Held, targets: &[CreatureId]) -> Refusable<PowerUsed> {
    let broken = if power.needs_a_target() { break_cover(play, id) } else { Lifted(vec![]) };
    spend(play, id, power);
    let keeps_rounds = play.scene().keeps_rounds();
    play.campaign.creatures.edit(id).round.acted |= keeps_rounds;
    let source = Source { is_aimed: true, ..Source::of(play, id, Some(power.name.clone())) };
    let fates = release(play, &source, power, id, targets)?;
    let uses_left =
        play.creature(id).powers().find(|it| it.name.matches(power.counter())).and_then(|it| it.uses_left);
    Ok(PowerUsed {
        who: play.creature(id).who(),
        power: power.name.clone(),
        uses_left: Secret::new(uses_left),
        fates,
        broken,
    })
}

/// Steps in notation that the GM has chosen to apply.
pub fn settle(
    play: &mut Play,
    by: Option<CreatureId>,
    target: CreatureId,
    text: &str,
    passes_defences: bool,
) -> Refusable<Vec<Fate>> {
    play.require_gm()?;
    let (id, by) =
        (play.actor(Act::Undergo, target)?, by.filter(|it| play.campaign.creatures.contains_key(it)));
    let source = by.map_or(Source::impersonal(None), |by| Source::of(play, by, None));
    let has_secret_dice = source.has_secret_dice || play.creature(id).is_hidden();
    resolve(
        play,
        &Source { passes_defences, has_secret_dice, is_aimed: true, ..source },
        &steps(text)?,
        &[id],
    )
}
