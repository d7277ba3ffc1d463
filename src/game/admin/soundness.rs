//! The checks on a state that no command made: one from a file, or from undoing one old change.

use super::old_log::MOMENT;
use crate::campaign::by_post::Wanted;
use crate::campaign::fit::require_rulebook_fits;
use crate::campaign::scene::MAIN;
use crate::game::adventure::check;
use crate::game::exploration::tables;
use crate::game::names::creature_name;
use crate::game::prelude::*;
use crate::game::rolls::macros;
use crate::game::treasure::haul::PRIVATE_SERIES;
use crate::game::treasure::stashes;
use crate::limits::Limit;
use crate::refusal::{Mistake, Refusal};
use crate::rules::amount::check_amount;
use crate::rules::book::rules::Rules;
use crate::rules::book::settings::Death;
use crate::rules::combat::pattern::Pattern;
use crate::rules::creature::{Role, Status};
use crate::rules::effects::Effect;
use crate::rules::party::sheet::{Macros, Sheet};
use crate::rules::power::step_notation::steps;
use crate::rules::span::Span;
use crate::rules::treasure::coins::{COPPER_IN_GOLD, Coins};
use crate::rules::treasure::haul::Haul;
use std::collections::BTreeSet;

#[derive(Debug, thiserror::Error)]
pub(super) enum Refused {
    #[error("That export has a mistake in {0}: {1}")]
    Within(String, Refusal),
    #[error("{0}")]
    Inconsistent(&'static str),
}

impl Mistake for Refused {}

const IN_A_DAY: Limit = Limit::new("The number of rounds since dawn", 0, Span::DAY.0 - 1);

#[derive(Debug, thiserror::Error)]
#[error("No command leads to that state.")]
struct Unsound;

impl Mistake for Unsound {}

/// Holds what this command has changed to the checks of an import, and of the commands. `death` is the rule before it.
pub(super) fn require_sound(campaign: &Campaign, death: Death) -> Refusable<()> {
    require_rulebook_fits(campaign)?;
    require_distinct_names(campaign)?;
    campaign.setup.settings.check()?;
    tables::check_all(campaign)?;
    check::all(campaign)?;
    stashes::check_all(campaign)?;
    let (rules, mut changed) =
        (campaign.rules(), campaign.creatures.changed().filter_map(|(.., after)| after));
    changed.try_for_each(|creature| checked(creature.clone(), &rules).map(drop))?;
    for (id, _, after) in campaign.creatures.changed() {
        let is_served = || {
            campaign
                .creatures
                .values()
                .any(|it| it.sheet().and_then(|it| it.service).is_some_and(|it| it.employer == id))
        };
        let is_ahead = after.and_then(Creature::sheet).is_some_and(|sheet| sheet.rolled_level > sheet.level);
        ensure!(!is_ahead && (after.is_some() || !is_served()), Unsound);
    }
    let mut channels = BTreeSet::new();
    let mut seated =
        campaign.scenes.values().filter_map(|it| it.apart).filter(|it| campaign.is_bound_to(*it));
    ensure!(seated.all(|place| channels.insert(place.channel)), Unsound);
    let is_down = |it: &Creature| it.is_alive() && it.max_hp > 0 && it.hp <= 0;
    ensure!(death == campaign.setup.settings.death || !campaign.creatures.values().any(is_down), Unsound);
    check_whole(campaign).map(drop)
}

pub(super) fn require_distinct_names(campaign: &Campaign) -> Refusable<()> {
    let mut names = BTreeSet::new();
    for it in campaign.creatures.values() {
        ensure!(
            names.insert((it.is_foe().then_some(it.scene), it.name.key())),
            Refused::Within(it.name.to_string(), Refused::Inconsistent("Its name is used twice.").into())
        );
    }
    Ok(())
}

pub(super) fn checked(mut creature: Creature, rules: &Rules) -> Refusable<Creature> {
    let (hp, max_hp) = (limits::HIT_POINTS.check(creature.hp)?, creature.max_hp);
    limits::MAX_HIT_POINTS.check_given(Some(max_hp).filter(|max_hp| *max_hp != 0 || creature.is_foe()))?;
    ensure!(hp <= max_hp, Refused::Inconsistent("`hp` is above `max_hp`."));
    ensure!(
        creature.countdown.is_some() == (creature.status == Status::Dying),
        Refused::Inconsistent("The dying, and only they, have a `countdown`.")
    );
    #[expect(clippy::disallowed_methods, reason = "a refusal goes only to the person who holds the file")]
    limits::COUNTDOWN.check_given(creature.countdown.as_ref().map(|rounds| *rounds.disclose()))?;
    ensure!(
        creature.tending.is_none() || (!creature.is_foe() && creature.is_standing()),
        Refused::Inconsistent("Only a character on their feet can be `tending`.")
    );
    limits::ARMOUR_CLASS.check_given(creature.ac)?;
    limits::SAVE.check_given(creature.save)?;
    creature_name(creature.name.as_typed())?;
    let spans = creature.effects.0.iter().filter_map(Effect::left).chain([
        creature.out_for,
        creature.tended_for,
        creature.hurt_for,
    ]);
    spans.map(|span| span.0).try_for_each(|rounds| limits::TALLY.check(rounds).map(drop))?;
    for effect in std::mem::take(&mut creature.effects).0 {
        ensure!(
            !effect.secret || effect.does.can_be_secret(),
            Refused::Inconsistent("Only bonuses and penalties can be `secret`.")
        );
        effect.does.steps().try_for_each(|text| steps(text.as_typed()).map(drop))?;
        effect.does.extra_damage.clone().map(check_amount).transpose()?;
        creature.effects.add(effect)?;
    }
    (creature.subdual, creature.exposed) =
        (limits::HIT_POINTS.check(creature.subdual)?.max(0), creature.exposed.min(2));
    match &mut creature.role {
        Role::Character(sheet) => **sheet = checked_sheet((**sheet).clone(), max_hp, rules)?,
        Role::Foe(foe) => {
            limits::MORALE.check(foe.morale)?;
            limits::FOE_ATTACKS.check(foe.attacks.len().max(1))?;
            limits::FOE_ATTACKS.check(foe.attack_notes.len().max(1))?;
            foe.saves.into_iter().flatten().try_for_each(|save| limits::SAVE.check(save).map(drop))?;
            limits::HIT_DICE.check(foe.stars)?;
            limits::EXPERIENCE.check_given(foe.xp)?;
            limits::HELD_POWERS.check(foe.powers.len())?;
            foe.attacks.iter().try_for_each(|attack| check_amount(attack.clone()).map(drop))?;
        }
    }
    Ok(creature)
}

fn checked_sheet(sheet: Sheet, max_hp: i64, rules: &Rules) -> Refusable<Sheet> {
    let figures = [
        (limits::LEVEL, sheet.level),
        (limits::EXPERIENCE, sheet.xp),
        (limits::SANITY, sheet.sanity),
        (limits::SANITY, sheet.unseen_sanity_loss),
        (limits::SPELLS, sheet.prepared.len() as i64),
        (limits::MORALE, sheet.service.map_or(limits::MORALE.least, |it| it.loyalty)),
        (limits::HOURS, sheet.rested),
        (limits::HOURS, sheet.halted_today),
        (limits::HOURS, sheet.owed_morning.unwrap_or(0)),
        (limits::TALLY, sheet.ill_spoken_of),
        (limits::SPELLS, sheet.book.len() as i64),
    ];
    let scores = sheet.scores.0.map(|score| (limits::SCORE, score));
    let spells = sheet.book.iter().map(|spell| (limits::SPELL_LEVEL, spell.level));
    let study = sheet
        .study
        .iter()
        .flat_map(|study| [(limits::SPELL_LEVEL, study.level), (limits::DAYS, study.days_left)]);
    for (limit, figure) in figures.into_iter().chain(scores).chain(spells).chain(study) {
        limit.check(figure)?;
    }
    Coins::default().add(sheet.coins)?;
    let mut saved = Macros::new();
    sheet.macros.iter().try_for_each(|(name, dice)| macros::insert(&mut saved, name, dice))?;
    // Whoever edits `level` or `max_hp` should not have to know of this field.
    let rolled_level = match (max_hp, sheet.rolled_level) {
        (0, _) => 0,
        (_, ..=0) => sheet.level,
        (_, rolled) => rolled.min(sheet.level),
    };
    Ok(Sheet { gear: sheet.gear.rebuilt(rules)?, macros: saved, rolled_level, ..sheet })
}

/// Counts, and references between records. Returns the highest id.
pub(super) fn check_whole(campaign: &Campaign) -> Refusable<i64> {
    let hidden = campaign.creatures.values().filter(|it| it.is_hidden()).count();
    limits::HIDDEN_FOES.check(hidden)?;
    limits::CREATURES.check(campaign.creatures.len() - hidden)?;
    limits::SECRET_ROLLS.check(campaign.secrets.len())?;
    limits::OPEN_REQUESTS.check(campaign.requests.len())?;
    let is_character = |id| campaign.creatures.get(id).is_some_and(|it| !it.is_foe());
    for request in campaign.requests.values() {
        limits::ASKED.check(request.answers.len())?;
        let asked: BTreeSet<_> = request.answers.iter().map(|(id, _)| id).collect();
        ensure!(
            asked.len() == request.answers.len(),
            Refused::Inconsistent("A request names a character twice.")
        );
        ensure!(
            request.answers.iter().all(|(id, _)| is_character(id)),
            Refused::Inconsistent("A request names no character.")
        );
        if let Wanted::Save { modifier, .. }
        | Wanted::Check { modifier, .. }
        | Wanted::Skill { modifier, .. } = request.ask
        {
            limits::MODIFIER.check(modifier)?;
        }
    }
    limits::SCENES.check(campaign.scenes.len())?;
    let deadlines = campaign
        .scenes
        .values()
        .flat_map(|scene| &scene.deadline)
        .chain(campaign.requests.values().flat_map(|request| &request.deadline));
    let absences = campaign.players.values().filter_map(|player| player.away?.until);
    deadlines
        .flat_map(|it| [it.remind_at, it.due_at])
        .chain(absences)
        .try_for_each(|at| MOMENT.check(at).map(drop))?;
    let fights = || campaign.scenes.values().flat_map(|scene| &scene.fight);
    let of_fights = fights().flat_map(|fight| [fight.round, fight.initiative.party, fight.initiative.foes]);
    let of_scenes = campaign.scenes.values().flat_map(|scene| [scene.day, scene.rounds]);
    of_fights.chain(of_scenes).try_for_each(|count| limits::TALLY.check(count).map(drop))?;
    campaign.scenes.values().try_for_each(|scene| IN_A_DAY.check(scene.rounds_since_dawn.0).map(drop))?;

    let boards = campaign
        .requests
        .keys()
        .map(|id| id.0)
        .chain(fights().map(|fight| fight.id.0))
        .chain(campaign.scenes.keys().filter(|id| **id != MAIN).map(|id| id.0));
    let ids: Vec<_> = campaign.creatures.keys().map(|id| id.0).chain(boards).collect();
    ensure!(
        ids.iter().collect::<BTreeSet<_>>().len() == ids.len(),
        Refused::Inconsistent("An id is used twice.")
    );
    Ok(ids.into_iter().try_fold(0, |most, id| limits::TALLY.check(id).map(|id| id.max(most)))?)
}

/// Hauls, delves, tables and the bestiary.
pub(super) fn check_finds(campaign: &mut Campaign) -> Refusable<()> {
    let rules = campaign.rules();
    tables::check_all(campaign)?;
    check::all(campaign)?;
    stashes::check_all(campaign)?;
    campaign.setup.wandering.check()?;
    limits::BESTIARY.check(campaign.bestiary.len())?;
    campaign
        .bestiary
        .values()
        .try_for_each(|kept| Pattern::of(&kept.name, &kept.monster, &rules).map(drop))?;
    let mut counts: Vec<_> = campaign.bestiary.keys().chain(campaign.tables.keys()).copied().collect();
    for scene in campaign.scenes.values() {
        Haul::default().add(scene.haul.clone())?;
        Haul::default().add(scene.banked.clone())?;
        counts.extend(scene.paid_through);
        counts.extend(scene.flight.iter().map(|it| it.rolls));
        let chase = scene.flight.as_ref().and_then(|it| it.chase);
        counts.extend(chase.iter().flat_map(|it| [it.gap, it.rounds, it.speed.unwrap_or(0)]));
        limits::DUNGEON_LEVEL.check_given(scene.delve.as_ref().map(|it| it.level))?;
        counts.extend([scene.unbanked.treasure_cp / COPPER_IN_GOLD, scene.unbanked.foes_xp]);
        counts.extend(scene.delve.iter().flat_map(|it| [it.rounds_since_check.0, it.rounds_since_rest.0]));
        counts.extend(scene.journey.iter().map(|it| it.days_since_rest));
    }
    counts.into_iter().try_for_each(|count| limits::TALLY.check(count).map(drop))?;
    // A new magic item must not take the number of one that is still unrevealed.
    let carried = campaign.creatures.values().filter_map(Creature::sheet).flat_map(|sheet| &sheet.gear.items);
    let strange = carried
        .chain(campaign.scenes.values().flat_map(|scene| &scene.haul.magic))
        .chain(campaign.stashes.values().flat_map(|stash| &stash.items))
        .filter(|it| it.truly.is_some());
    let numbers: Vec<_> = strange.filter_map(|it| it.name.as_typed().rsplit(' ').next()).collect();
    let [open, private] = ["", PRIVATE_SERIES].map(|series| {
        numbers.iter().filter_map(|it| it.strip_prefix(series)?.parse::<u32>().ok()).max().unwrap_or(0)
    });
    let tallies = campaign.tallies.edit();
    (tallies.magic_items, tallies.private_magic_items) = (open.into(), private.into());
    Ok(())
}
