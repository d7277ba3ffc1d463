//! Exact odds of an attack and a casting, from the same values that play throws its dice against.

use super::attack::LONGEST_CHAIN;
use super::strike::{Blow, Strike, Take};
use crate::dice::Distribution;
use crate::limits::Limit;
use crate::refusal::Refusable;
use crate::rules::book::kinds::SaveKind;
use crate::rules::book::rules::Rules;
use crate::rules::creature::Creature;
use crate::rules::magic::casting::{Casting, sanity_die};
use crate::rules::save::Save;

/// A chain is followed until the chance of its going on is below this.
const NEGLIGIBLE: f64 = 1e-12;
const SPREAD: Limit = Limit::new("For odds, the span of a weapon's damage", 0, 100);

fn d20_chance(holds: impl Fn(i64) -> bool) -> f64 {
    (1..=20).filter(|face| holds(*face)).count() as f64 / 20.0
}

pub struct AttackOdds {
    pub hit: f64,
    pub critical: f64,
    /// A miss deals 0.
    pub damage: Distribution,
}

pub fn attack(strike: &Strike, ac: i64, is_unopposed: bool, rules: &Rules) -> Refusable<AttackOdds> {
    let hit = d20_chance(|face| is_unopposed || strike.hits_on(face, ac));
    let critical = if rules.settings.criticals.is_on() && !is_unopposed { 1.0 / 20.0 } else { 0.0 };
    let mut parts = vec![(1.0 - hit, Distribution::constant(0))];
    for (share, first, dice) in first_blows(strike)? {
        parts.push((share * (hit - critical), first.map(|damage| damage.max(1))));
        let (mut reached, mut damage) = (critical, first);
        for links in 0..=LONGEST_CHAIN {
            let is_last = links == LONGEST_CHAIN || reached * hit < NEGLIGIBLE;
            parts.push((
                share * reached * if is_last { 1.0 } else { 1.0 - hit },
                damage.map(|damage| damage.max(1)),
            ));
            if is_last {
                break;
            }
            (reached, damage) = (reached * hit, damage.plus(&dice));
        }
    }
    Ok(AttackOdds {
        hit,
        critical,
        damage: Distribution::mix(&parts)
            .map(|damage| if strike.is_harmless { 0 } else { damage * strike.times().unwrap_or(1) }),
    })
}

/// For each hand that may be taken: the chance that it is, its damage if so, and its dice alone.
fn first_blows(strike: &Strike) -> Refusable<Vec<(f64, Distribution, Distribution)>> {
    let odds = |blow: &Blow| -> Refusable<_> {
        let dice = blow.dice.as_ref().map_or(Ok(Distribution::constant(0)), |dice| dice.odds())?;
        SPREAD.check(dice.max() - dice.min())?;
        Ok((dice.map(|rolled| rolled + blow.flat.total()), dice))
    };
    let (main, main_dice) = odds(&strike.main)?;
    let Some((offhand, offhand_dice)) = strike.offhand.as_ref().map(odds).transpose()? else {
        return Ok(vec![(1.0, main, main_dice)]);
    };
    let when_it_wins = |own: &Distribution, rival: &Distribution, margin: i64, dice| {
        let wins =
            own.iter().map(|(total, chance)| (chance * rival.chance(|other| total >= other + margin), total));
        let share: f64 = wins.clone().map(|(chance, _)| chance).sum();
        let given: Vec<_> =
            wins.map(|(chance, total)| (chance / share, Distribution::constant(total))).collect();
        (share > 0.0).then(|| (share, Distribution::mix(&given), dice))
    };
    Ok(match strike.take {
        Some(Take::Main) => vec![(1.0, main, main_dice)],
        Some(Take::Offhand) => vec![(1.0, offhand, offhand_dice)],
        None => {
            let hands =
                [when_it_wins(&main, &offhand, 0, main_dice), when_it_wins(&offhand, &main, 1, offhand_dice)];
            hands.into_iter().flatten().collect()
        }
    })
}

/// The five chances add up to 1.
pub struct CastingOdds {
    pub flawless: f64,
    pub passed: f64,
    /// Loses sanity, and keeps some.
    pub shaken: f64,
    pub insane: f64,
    pub dead: f64,
    pub mean_loss: f64,
}

pub fn casting(caster: &Creature, save: &Save, level: i64, rules: &Rules) -> Refusable<CastingOdds> {
    let sanity = caster.character()?.sanity;
    let chance = |casting| d20_chance(|face| Casting::on(face, save) == casting);
    let death_save = Save::against(caster, SaveKind::Death, rules);
    let survives = d20_chance(|face| death_save.passes_on(face));
    let loses = chance(Casting::Failed) + chance(Casting::Backlash) * survives;
    let loss = Distribution::die(sanity_die(level) as u32).map(|loss| loss.min(sanity));
    Ok(CastingOdds {
        flawless: chance(Casting::Flawless),
        passed: chance(Casting::Passed),
        shaken: loses * loss.chance(|loss| loss < sanity),
        insane: loses * loss.chance(|loss| loss == sanity),
        dead: chance(Casting::Backlash) * (1.0 - survives),
        mean_loss: loses * loss.mean(),
    })
}
