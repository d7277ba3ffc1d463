//! Damage, healing, tending the dying, and last words.

use super::aftermath::needs_tending;
use super::pick::Pick;
use super::table::Table;
use crate::dice::{Formula, Thrown};
use crate::ids::CreatureId;
use crate::refusal::{Outcome, ensure};
use crate::rules::blast::{Blast, SaveEffect, Struck};
use crate::rules::booze::{self, Drank};
use crate::rules::creature::{Status, Who};
use crate::rules::health::{self, Change, parse_amount};
use crate::rules::save::SaveKind;
use crate::rules::settings::{Death, Setting};
use crate::secret::Secret;
use crate::text::{Name, Text, list};

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("That amount can never be above 0. `/damage` takes hit points away and `/heal` gives them back.")]
    NeverPositive,
    #[error("Give {0} as the `target`. After the amount, a name is read as a label.")]
    TargetAsLabel(Text),
    #[error("{0} is unhurt.")]
    Unhurt(Name),
    #[error("Nobody bleeds under `death: level`, so there is nobody to tend. Use `/heal`.")]
    NobodyBleeds,
    #[error("Nobody is dying.")]
    NoPatient,
    #[error("Several are dying: {}. Name one as `target`.", list(.0))]
    WhichPatient(Vec<Name>),
    #[error("{0} is not dying, and needs no tending.")]
    NotDying(Name),
    #[error("{0} is already tending {1}.")]
    AlreadyTending(Name, Name),
    #[error("{0} is not tending anyone.")]
    NotTending(Name),
    #[error("{0} is still alive. Last words are for the dead.")]
    StillAlive(Name),
    #[error("{0} has already spoken their last words.")]
    Spoken(Name),
    #[error("{0} is not reeling at 0 hit points, so exertion costs them nothing.")]
    NotReeling(Name),
}

/// A number or dice, as they came up.
pub struct Amount {
    pub thrown: Thrown,
    pub has_dice: bool,
    pub label: Option<Text>,
}

pub struct Damaged {
    pub amount: Amount,
    pub struck: Vec<Struck>,
}

pub struct Healed {
    pub amount: Amount,
    pub changes: Vec<Change>,
}

pub struct Tending {
    pub tender: Name,
    pub patient: Who,
    pub stopped: bool,
    /// The tender has already acted, so this round goes untended.
    pub too_late_this_round: bool,
}

pub struct LastWords(pub Name, pub Text);
pub struct Exerted(pub Change);

/// Reads an amount now, so that a bad one is refused before any die is thrown.
pub fn read_amount(table: &Table, typed: &str, actor: Option<CreatureId>) -> Outcome<Formula> {
    let amount = parse_amount(typed, &table.scope(actor))?;
    ensure!(amount.range().1 > 0, Refused::NeverPositive);
    Ok(amount)
}

pub fn roll_amount(table: &mut Table, amount: &Formula, is_secret: bool) -> Outcome<Amount> {
    let label = Text::given(amount.label().map(str::to_owned))?;
    Ok(Amount {
        thrown: amount.roll(&mut table.cup.secret_if(is_secret))?,
        has_dice: amount.has_dice(),
        label,
    })
}

pub fn require_hit_points(table: &Table, ids: &[CreatureId]) -> Outcome<()> {
    ids.iter().try_for_each(|id| table.creature(*id).require_hit_points())
}

/// `/heal 1d6 Mira` must not quietly heal whoever typed it.
fn require_no_target_in(table: &Table, amount: &Formula, target: &Pick) -> Outcome<()> {
    match (target, amount.label()) {
        (Pick::Default, Some(label)) if table.knows_of(label.trim_start_matches("to ")) => {
            Err(Refused::TargetAsLabel(Text::new(label)?).into())
        }
        _ => Ok(()),
    }
}

pub fn damage(
    table: &mut Table,
    amount: &str,
    target: Pick,
    subdual: bool,
    effect: SaveEffect,
    kind: SaveKind,
) -> Outcome<Secret<Damaged>> {
    if subdual {
        table.rules.settings.require(Setting::Subdual)?;
    }
    let amount = read_amount(table, amount, None)?;
    require_no_target_in(table, &amount, &target)?;
    let ids = table.own_all(target)?;
    require_hit_points(table, &ids)?;
    let unseen = table.are_hidden(&ids);
    let amount = roll_amount(table, &amount, unseen)?;
    let blast = Blast { damage: Some(amount.thrown.total), subdual, effect, kind, potent: false };
    let struck = ids
        .into_iter()
        .map(|id| table.apply(id, |target, rules, cup| blast.strike(target, rules, cup)))
        .collect();
    Ok(Secret::when(unseen, Damaged { amount, struck }))
}

pub fn heal(table: &mut Table, amount: &str, target: Pick) -> Outcome<Secret<Healed>> {
    let amount = read_amount(table, amount, None)?;
    require_no_target_in(table, &amount, &target)?;
    let ids = table.find_all(target)?;
    require_may_heal(table, &ids)?;
    let is_unhurt = |id: &CreatureId| !table.creature(*id).is_foe() && table.creature(*id).wounds() == 0;
    ensure!(!ids.iter().all(is_unhurt), Refused::Unhurt(table.creature(ids[0]).name.clone()));
    let unseen = table.are_hidden(&ids);
    Ok(Secret::when(unseen, heal_each(table, &amount, ids, unseen)?))
}

pub fn require_may_heal(table: &Table, ids: &[CreatureId]) -> Outcome<()> {
    if ids.iter().any(|id| table.creature(*id).is_foe()) {
        table.require_gm()?;
    }
    require_hit_points(table, ids)
}

pub fn heal_each(table: &mut Table, amount: &Formula, ids: Vec<CreatureId>, unseen: bool) -> Outcome<Healed> {
    let amount = roll_amount(table, amount, unseen)?;
    let heal =
        |id| table.apply(id, |target, rules, cup| health::heal(target, amount.thrown.total, rules, cup));
    let changes = ids.into_iter().map(heal).collect();
    Ok(Healed { amount, changes })
}

pub fn drink(table: &mut Table, who: Pick) -> Outcome<Vec<Drank>> {
    table.rules.settings.require(Setting::Booze)?;
    let (ids, day) = (table.own_all(who)?, table.campaign.time.day);
    table.apply_to_those_who_can(ids, |creature, rules, cup| booze::drink(creature, day, rules, cup))
}

pub fn tend(table: &mut Table, who: Pick, target: Option<Pick>) -> Outcome<Tending> {
    let dying = table.campaign.creatures.keys_where(|it| !it.is_foe() && it.status == Status::Dying);
    let patient = match (target, &dying[..]) {
        (Some(target), _) => table.find(target)?,
        (None, [only]) => table.find(*only)?,
        (None, []) if table.rules.settings.death == Death::Level => return Err(Refused::NobodyBleeds.into()),
        (None, []) => return Err(Refused::NoPatient.into()),
        (None, _) => {
            return Err(Refused::WhichPatient(
                dying.iter().take(10).map(|id| table.creature(*id).name.clone()).collect(),
            )
            .into());
        }
    };
    let id = table.own(who)?;
    let (tender, hurt) = (table.creature(id), table.creature(patient));
    tender.character()?;
    tender.require_able()?;
    hurt.require_alive()?;
    ensure!(needs_tending(hurt) && !hurt.is_hidden(), Refused::NotDying(hurt.name.clone()));
    ensure!(tender.tending != Some(patient), Refused::AlreadyTending(tender.name.clone(), hurt.name.clone()));
    let outcome = Tending {
        tender: tender.name.clone(),
        patient: hurt.who(),
        stopped: false,
        too_late_this_round: tender.round.acted,
    };
    let tender = table.campaign.creatures.edit(id);
    (tender.tending, tender.round.done) = (Some(patient), true);
    Ok(outcome)
}

pub fn untend(table: &mut Table, who: Pick) -> Outcome<Tending> {
    let id = table.own(who)?;
    let tender = table.creature(id).name.clone();
    let patient = table
        .campaign
        .creatures
        .edit(id)
        .tending
        .take()
        .ok_or_else(|| Refused::NotTending(tender.clone()))?;
    Ok(Tending { tender, patient: table.creature(patient).who(), stopped: true, too_late_this_round: false })
}

pub fn exert(table: &mut Table, who: Pick) -> Outcome<Exerted> {
    let id = table.own(who)?;
    table.apply(id, |creature, rules, cup| {
        creature.require_able()?;
        let dropped = health::exert(creature, creature.status, rules, cup);
        Ok(Exerted(dropped.ok_or_else(|| Refused::NotReeling(creature.name.clone()))?))
    })
}

pub fn last_words(table: &mut Table, who: Pick, words: &str) -> Outcome<LastWords> {
    let (id, words) = (table.find(who)?, Text::new(words)?);
    // Even the insane speak their own.
    table.require_owner(id)?;
    let creature = table.campaign.creatures.edit(id);
    let name = creature.name.clone();
    ensure!(!creature.is_alive(), Refused::StillAlive(name));
    ensure!(creature.character_mut()?.last_words.replace(words.clone()).is_none(), Refused::Spoken(name));
    Ok(LastWords(name, words))
}
