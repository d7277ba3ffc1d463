//! Damage, healing, tending the dying, and last words.

use crate::dice::{Formula, Thrown};
use crate::game::prelude::*;
use crate::rules::amount::parse_amount;
use crate::rules::book::kinds::{SaveEffect, SaveKind};
use crate::rules::book::settings::{Death, Setting};
use crate::rules::creature::{Posture, Status, Who};
use crate::rules::health::blast::{Blast, Struck};
use crate::rules::health::booze::{self, Drank};
use crate::rules::health::wounds::{self, Change};
use crate::secret::Secret;
use crate::text::{Text, list};

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("That amount can never be above 0. `/damage` takes hit points away and `/heal` gives them back.")]
    NeverPositive,
    #[error("Give {0} as the `target`. After the amount, a name is read as a label.")]
    TargetAsLabel(Text),
    #[error("Only a GM can heal a foe.")]
    HealsAFoe,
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

impl Mistake for Refused {}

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
pub fn read_amount(play: &Play, typed: &str, actor: Option<CreatureId>) -> Refusable<Formula> {
    let amount = parse_amount(typed, &play.scope(actor))?;
    ensure!(amount.range().1 > 0, Refused::NeverPositive);
    Ok(amount)
}

pub fn roll_amount(play: &mut Play, amount: &Formula, is_secret: bool) -> Refusable<Amount> {
    let label = Text::given(amount.label().map(str::to_owned))?;
    Ok(Amount {
        thrown: amount.roll(&mut play.cup.secret_if(is_secret))?,
        has_dice: amount.has_dice(),
        label,
    })
}

pub fn require_hit_points(play: &Play, ids: &[CreatureId]) -> Refusable<()> {
    play.require_any_alive(ids)?;
    ids.iter().try_for_each(|id| play.creature(*id).require_hit_points())
}

/// `/heal 1d6 Mira` must not quietly heal whoever typed it.
fn require_no_target_in(play: &Play, amount: &Formula, target: &Pick) -> Refusable<()> {
    match (target, amount.label()) {
        (Pick::Default, Some(label)) if play.knows_of(label.trim_start_matches("to ")) => {
            Err(Refused::TargetAsLabel(Text::new(label)?).into())
        }
        _ => Ok(()),
    }
}

pub fn damage(
    play: &mut Play,
    amount: &str,
    target: Pick,
    subdual: bool,
    effect: SaveEffect,
    kind: SaveKind,
) -> Refusable<Secret<Damaged>> {
    if subdual {
        play.rules.settings.require(Setting::Subdual)?;
    }
    let amount = read_amount(play, amount, None)?;
    require_no_target_in(play, &amount, &target)?;
    let ids = play.own_all(target)?;
    require_hit_points(play, &ids)?;
    let unseen = play.are_hidden(&ids);
    let amount = roll_amount(play, &amount, unseen)?;
    let blast = Blast {
        damage: Some(amount.thrown.total),
        subdual,
        effect,
        kind,
        is_spell: false,
        potent: false,
        modifier: 0,
    };
    let struck = ids
        .into_iter()
        .map(|id| play.apply(id, |target, rules, cup| blast.strike(target, rules, cup)))
        .collect();
    Ok(Secret::when(unseen, Damaged { amount, struck }))
}

pub fn heal(play: &mut Play, amount: &str, target: Pick) -> Refusable<Secret<Healed>> {
    let amount = read_amount(play, amount, None)?;
    require_no_target_in(play, &amount, &target)?;
    let ids = play.find_all(target)?;
    require_may_heal(play, &ids)?;
    let is_unhurt = |id: &CreatureId| !play.creature(*id).is_foe() && play.creature(*id).wounds() == 0;
    ensure!(!ids.iter().all(is_unhurt), Refused::Unhurt(play.creature(ids[0]).name.clone()));
    let unseen = play.are_hidden(&ids);
    Ok(Secret::when(unseen, heal_each(play, &amount, ids, unseen)?))
}

pub fn require_may_heal(play: &Play, ids: &[CreatureId]) -> Refusable<()> {
    if ids.iter().any(|id| play.creature(*id).is_foe()) {
        ensure!(play.is_gm(), Refused::HealsAFoe);
    }
    require_hit_points(play, ids)
}

pub fn heal_each(play: &mut Play, amount: &Formula, ids: Vec<CreatureId>, unseen: bool) -> Refusable<Healed> {
    let amount = roll_amount(play, amount, unseen)?;
    let heal =
        |id| play.apply(id, |target, rules, cup| wounds::heal(target, amount.thrown.total, rules, cup));
    let changes = ids.into_iter().map(heal).collect();
    Ok(Healed { amount, changes })
}

pub fn drink(play: &mut Play, who: Pick) -> Refusable<Vec<Drank>> {
    play.rules.settings.require(Setting::Booze)?;
    let (ids, day) = (play.own_all(who)?, play.scene().day);
    play.apply_to_those_who_can(ids, |creature, rules, cup| booze::drink(creature, day, rules, cup))
}

pub fn tend(play: &mut Play, who: Pick, target: Option<Pick>) -> Refusable<Tending> {
    let dying = play.present(|it| !it.is_foe() && it.status == Status::Dying);
    let patient = match (target, &dying[..]) {
        (Some(target), _) => play.find(target)?,
        (None, [only]) => play.find(*only)?,
        (None, []) if play.rules.settings.death == Death::Level => return Err(Refused::NobodyBleeds.into()),
        (None, []) => return Err(Refused::NoPatient.into()),
        (None, _) => {
            return Err(Refused::WhichPatient(
                dying.iter().take(10).map(|id| play.creature(*id).name.clone()).collect(),
            )
            .into());
        }
    };
    let id = play.own(who)?;
    let (tender, hurt) = (play.creature(id), play.creature(patient));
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
    let tender = play.campaign.creatures.edit(id);
    (tender.tending, tender.round.done) = (Some(patient), true);
    Ok(outcome)
}

pub fn untend(play: &mut Play, who: Pick) -> Refusable<Tending> {
    let id = play.own(who)?;
    let tender = play.creature(id).name.clone();
    let patient =
        play.campaign.creatures.edit(id).tending.take().ok_or_else(|| Refused::NotTending(tender.clone()))?;
    Ok(Tending { tender, patient: play.creature(patient).who(), stopped: true, too_late_this_round: false })
}

pub fn exert(play: &mut Play, who: Pick) -> Refusable<Exerted> {
    let id = play.own(who)?;
    play.apply(id, |creature, rules, cup| {
        creature.require_able()?;
        let dropped = wounds::exert(creature, creature.status, rules, cup);
        Ok(Exerted(dropped.ok_or_else(|| Refused::NotReeling(creature.name.clone()))?))
    })
}

pub fn last_words(play: &mut Play, who: Pick, words: &str) -> Refusable<LastWords> {
    let (id, words) = (play.find(who)?, Text::new(words)?);
    // Even the insane speak their own.
    play.require_owner(id)?;
    let creature = play.campaign.creatures.edit(id);
    let name = creature.name.clone();
    ensure!(!creature.is_alive(), Refused::StillAlive(name));
    ensure!(creature.character_mut()?.last_words.replace(words.clone()).is_none(), Refused::Spoken(name));
    Ok(LastWords(name, words))
}

/// A fallen foe can be tended whatever its status, since the table must not learn that.
pub fn needs_tending(patient: &Creature) -> bool {
    if patient.is_foe() { patient.status.posture() == Posture::Down } else { patient.status == Status::Dying }
}
