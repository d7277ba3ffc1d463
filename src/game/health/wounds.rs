//! Damage, healing, tending the dying, and last words.

use crate::campaign::plea::Plea;
use crate::dice::{Formula, Thrown};
use crate::game::powers::fate::Fate;
use crate::game::powers::resolve::resolve;
use crate::game::powers::source::Source;
use crate::game::prelude::*;
use crate::rules::amount::parse_amount;
use crate::rules::book::kinds::{SaveEffect, SaveKind};
use crate::rules::book::settings::{Death, Setting};
use crate::rules::creature::{Posture, Status, Who};
use crate::rules::health::booze::{self, Drank};
use crate::rules::power::defence::Harm;
use crate::rules::power::step::Step;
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

/// Damage or healing that was typed.
pub struct Dealt {
    pub what: &'static str,
    pub amount: Amount,
    pub fates: Vec<Fate>,
}

/// How typed damage is dealt.
pub struct Terms {
    pub subdues: bool,
    pub effect: SaveEffect,
    pub kind: SaveKind,
    /// Such as `fire`, `silver` or `magic`.
    pub harm: Option<String>,
}

pub struct Tending {
    pub tender: Name,
    pub patient: Who,
    pub stopped: bool,
    /// The tender has already acted, so this round goes untended.
    pub too_late_this_round: bool,
}

pub struct LastWords(pub Name, pub Text);
/// The drop itself is told with what the action set off.
pub struct Exerted;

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

pub fn damage(play: &mut Play, amount: &str, target: Pick, terms: Terms) -> Refusable<Secret<Dealt>> {
    if terms.subdues {
        play.rules.settings.require(Setting::Subdual)?;
    }
    let amount = read_amount(play, amount, None)?;
    require_no_target_in(play, &amount, &target)?;
    let kinds = terms.harm.iter().flat_map(|it| it.split([' ', ',']));
    let harm =
        kinds.chain(amount.label().into_iter().flat_map(|it| it.split(' '))).fold(Harm::default(), Harm::and);
    let ids = play.actors(Act::Record, target)?;
    // Fire can keep a fallen troll from rising.
    let is_ended = |id: &CreatureId| {
        !play.creature(*id).is_alive() && play.creature(*id).has(|it| harm.is_any(&it.ended_by))
    };
    require_hit_points(play, &ids.iter().copied().filter(|id| !is_ended(id)).collect::<Vec<_>>())?;
    let (unseen, before) = (play.are_hidden(&ids), play.cup.throws.count());
    let amount = roll_amount(play, &amount, unseen)?;
    let (dice, failed) = (play.cup.throws.count().since(before), vec![Step::damage(amount.thrown.total)]);
    let steps = match terms.effect {
        SaveEffect::None => failed,
        effect => {
            let passed = if effect == SaveEffect::Half { Step::halved(&failed) } else { vec![] };
            vec![Step::Save { kind: terms.kind, modifier: 0, failed, passed }]
        }
    };
    let source = Source { harm, dice, subdues: terms.subdues, is_typed: true, ..Source::impersonal(None) };
    Ok(Secret::when(unseen, Dealt { what: "Damage", amount, fates: resolve(play, &source, &steps, &ids)? }))
}

pub fn heal(play: &mut Play, typed: &str, target: Pick) -> Refusable<Secret<Dealt>> {
    let amount = read_amount(play, typed, None)?;
    require_no_target_in(play, &amount, &target)?;
    let ids = play.find_all(target)?;
    require_may_heal(play, &ids)?;
    let is_unhurt = |id: &CreatureId| !play.creature(*id).is_foe() && play.creature(*id).wounds() == 0;
    ensure!(!ids.iter().all(is_unhurt), Refused::Unhurt(play.creature(ids[0]).name.clone()));
    let mut own = play.present(|it| it.belongs_to(play.caller.user) && !it.is_retired());
    own.sort_by_key(|id| !play.creature(*id).is_alive());
    if !own.is_empty() && !own.iter().any(|id| play.may(Act::Tend, *id).is_ok()) {
        let names = || ids.iter().map(|id| &play.creature(*id).name);
        play.leave_to_the_gm(
            format!("{} cannot act, and so cannot heal anyone.", play.creature(own[0]).name),
            format!("to heal {} by {amount}", list(names())),
            Plea::Heal { amount: amount.to_string(), target: list(names().map(Name::as_typed)) },
        )?;
    }
    let unseen = play.are_hidden(&ids);
    let amount = roll_amount(play, &amount, unseen)?;
    let fates =
        resolve(play, &Source::impersonal(None), &[Step::Heal(amount.thrown.total.to_string())], &ids)?;
    Ok(Secret::when(unseen, Dealt { what: "Healing", amount, fates }))
}

pub fn require_may_heal(play: &Play, ids: &[CreatureId]) -> Refusable<()> {
    if ids.iter().any(|id| play.creature(*id).is_foe()) {
        ensure!(play.is_gm(), Refused::HealsAFoe);
    }
    require_hit_points(play, ids)
}

pub fn drink(play: &mut Play, who: Pick) -> Refusable<Vec<Drank>> {
    play.rules.settings.require(Setting::Booze)?;
    let (ids, day) = (play.actors(Act::Drink, who)?, play.scene().day);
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
    let id = play.actor(Act::Tend, who)?;
    let (tender, hurt) = (play.creature(id), play.creature(patient));
    tender.character()?;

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
    let id = play.actor(Act::Record, who)?;
    let tender = play.creature(id).name.clone();
    let patient =
        play.campaign.creatures.edit(id).tending.take().ok_or_else(|| Refused::NotTending(tender.clone()))?;
    Ok(Tending { tender, patient: play.creature(patient).who(), stopped: true, too_late_this_round: false })
}

pub fn exert(play: &mut Play, who: Pick) -> Refusable<Exerted> {
    let creature = play.actor(Act::Strain, who).map(|id| play.creature(id))?;
    ensure!(creature.status == Status::Reeling, Refused::NotReeling(creature.name.clone()));
    Ok(Exerted)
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
