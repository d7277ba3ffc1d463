//! Reading an export, which is checked like anything typed.

use std::collections::BTreeSet;

use serde_json::Value;

use super::campaign::Campaign;
use super::export::{DORMANT_SANITY, Export, FORMAT, HOISTED, Listed};
use super::log::Entry;
use super::names::creature_name;
use super::requests::{Answer, Ask, Trial, WORKING};
use super::table::Visit;
use super::{macros, seats, setup};
use crate::ids::UserId;
use crate::limits::{self, Limit};
use crate::markdown::{clip, escape, without_masked_links};
use crate::refusal::{Outcome, Refusal, ensure};
use crate::rules::Rules;
use crate::rules::creature::{Creature, Posture, Role, Status};
use crate::rules::health::check_amount;
use crate::rules::sheet::{Macros, Sheet};
use crate::secret::Secret;
use crate::text::Name;

const MOMENT: Limit = Limit::new("A time in seconds since 1970", 0, 250_000_000_000);
const FACE: Limit = Limit::new("A die's face", 1, 100);

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("That file is cut off: it ends on line {0}, before its JSON does. Export it again.")]
    CutOff(usize),
    #[error("That file is not JSON: {}.", escape(.0))]
    NotJson(String),
    #[error(
        "That file is not a Hireling export, with `\"format\": 1` and `characters`. Make one with `/campaign export`."
    )]
    Foreign,
    #[error(
        "That export is format {0}, and this Hireling reads format {FORMAT}. Ask whoever hosts it to upgrade."
    )]
    Newer(i64),
    #[error("That export has a mistake at {}: {}", escape(&clip(.0, 100)), escape(&clip(.1, 400)))]
    Misread(String, String),
    #[error("That export has a mistake in {0}: {1}")]
    Within(String, Refusal),
    #[error("{0}")]
    Inconsistent(&'static str),
    #[error("An import may ping players, which would add them to this private thread. Run it in a channel.")]
    InPrivate,
}

pub struct Imported {
    pub name: Name,
    pub gm: UserId,
    pub characters: usize,
    /// Requests that were open in a private thread or another channel.
    pub withdrawn: Secret<usize>,
}

/// Puts class, level and sanity back in a character's sheet.
fn lower(listed: &mut Value) -> Outcome<()> {
    let Some(fields) = listed.as_object_mut() else { return Ok(()) };
    let is_sane = fields.get("sanity").and_then(Value::as_i64).is_some_and(|sanity| sanity > 0);
    ensure!(
        !(fields.remove("insane") == Some(true.into()) && is_sane),
        Refused::Inconsistent("That export has a character who is `insane`, with `sanity` above 0.")
    );
    let hoisted = HOISTED.map(|key| (key, fields.remove(key).filter(|value| !value.is_null())));
    if let Some(sheet) = fields.get_mut("sheet").and_then(Value::as_object_mut) {
        let dormant = ("sanity", sheet.remove(DORMANT_SANITY));
        sheet.extend(
            [dormant].into_iter().chain(hoisted).filter_map(|(key, value)| Some((key.to_owned(), value?))),
        );
    }
    Ok(())
}

pub fn read(text: &str) -> Outcome<Export<Listed>> {
    let mut json: Value = serde_json::from_str(text).map_err(|error| match error.is_eof() {
        true => Refused::CutOff(error.line()),
        false => Refused::NotJson(error.to_string()),
    })?;
    match json.get("format").and_then(Value::as_i64) {
        Some(newer) if newer > FORMAT => return Err(Refused::Newer(newer).into()),
        Some(FORMAT) if json.get("characters").is_some() => {}
        _ => return Err(Refused::Foreign.into()),
    }
    json["characters"].as_array_mut().into_iter().flatten().try_for_each(lower)?;
    Ok(serde_path_to_error::deserialize(json).map_err(|error| {
        let path = Some(error.path().to_string()).filter(|path| path != ".");
        Refused::Misread(path.unwrap_or_else(|| "the top level".to_owned()), error.inner().to_string())
    })?)
}

/// Makes the campaign here, with the caller as its only GM. Returns its log too.
pub fn import(
    visit: &mut Visit,
    export: Export<Listed>,
    rename: Option<String>,
) -> Outcome<(Imported, Vec<Entry>)> {
    let name = rename.as_deref().map_or(Ok(export.name), Name::new)?;
    let (gm, here, now) = (visit.caller.user, visit.caller.place, visit.caller.now);
    ensure!(!here.is_private_thread, Refused::InPrivate);
    let campaign = seats::found(visit, name.clone(), export.rules)?;
    export.settings.check()?;
    limits::PACE.check_given(export.pace.map(|seconds| seconds / 60))?;
    let setup = campaign.setup.edit();
    (setup.settings, setup.pace) = (export.settings, export.pace);
    *campaign.rulebook.edit() = export.rulebook;

    // The file names channels, and must not make the bot speak in any but this one.
    let time = campaign.time.edit();
    *time = export.time;
    time.place = time.place.map(|_| here);
    time.fight.iter_mut().for_each(|fight| fight.place = here);
    let mut withdrawn = 0;
    for (id, mut request) in export.requests {
        // Posting it again here must not show it to anyone who could not read it there.
        let is_this_room = export.channels.len() <= 1 || request.place.home == here.home;
        let is_awaited = !request.withdrawn && request.answers.iter().any(|(_, it)| *it == Answer::Awaited);
        if is_awaited && (request.place.is_private_thread || !is_this_room) {
            (request.withdrawn, withdrawn) = (true, withdrawn + 1);
        }
        request.place = here;
        for (_, answer) in &mut request.answers {
            if let Answer::Open(trial) = answer {
                *trial = vetted(trial.clone())?;
            }
        }
        campaign.requests.insert(id, request);
    }
    for (number, mut roll) in export.secrets {
        #[expect(clippy::disallowed_methods, reason = "it goes straight back into a secret")]
        let trial = vetted(roll.trial.disclose().clone())?;
        roll.trial = Secret::new(trial);
        campaign.secrets.insert(number, roll);
        campaign.tallies.edit().secret_rolls = limits::TALLY.check(number)?;
    }
    export.players.into_iter().for_each(|(user, player)| campaign.players.insert(user, player));
    let (rules, mut names) = (campaign.rules(), BTreeSet::new());
    for listed in export.characters {
        let (id, who) = (listed.id, listed.name.clone());
        let is_new = names.insert(who.key().to_owned()) && !campaign.creatures.contains_key(&id);
        let checked = if is_new {
            creature(listed, &rules)
        } else {
            Err(Refused::Inconsistent("Its name or id is used twice.").into())
        };
        campaign.creatures.insert(id, checked.map_err(|cause| Refused::Within(who.to_string(), cause))?);
    }
    setup::require_rulebook_fits(campaign)?;
    check_whole(campaign).map_err(|cause| Refused::Within("the campaign".to_owned(), cause))?;
    // A deadline that has passed is told to the new GM once.
    let deadlines = campaign.waits(now, |_| true).into_iter().filter_map(|wait| wait.deadline);
    campaign.tallies.edit().nudged_through = deadlines.map(|it| it.due_at - 1).fold(now, i64::min);
    let log = export.log.into_iter().map(|entry| enter(campaign, entry)).collect::<Outcome<_>>()?;
    Ok((Imported { name, gm, characters: campaign.party().len(), withdrawn: Secret::new(withdrawn) }, log))
}

/// Entries keep their numbers and rooms, so players read only those of a channel that they are in.
fn enter(campaign: &mut Campaign, entry: Entry) -> Outcome<Entry> {
    MOMENT.check(entry.at)?;
    let tallies = campaign.tallies.edit();
    // The id of a foe that has gone must not be given out again.
    for id in &entry.subjects {
        tallies.ids = limits::TALLY.check(id.0)?.max(tallies.ids);
    }
    tallies.entries += 1;
    let count = if entry.public.is_some() {
        tallies.rooms.entry(entry.room).or_default()
    } else {
        &mut tallies.secret_entries
    };
    *count = limits::TALLY.check(entry.number)?.max(*count);
    #[expect(clippy::disallowed_methods, reason = "it goes straight back into a secret")]
    let gm = entry.gm.as_ref().map(|text| Secret::new(without_masked_links(text.disclose())));
    Ok(Entry {
        serial: tallies.entries,
        public: entry.public.as_deref().map(without_masked_links),
        gm,
        ..entry
    })
}

fn vetted(trial: Trial) -> Outcome<Trial> {
    trial
        .sanity_loss()
        .into_iter()
        .flat_map(|loss| &loss.faces)
        .try_for_each(|face| FACE.check(*face).map(drop))?;
    Ok(match trial {
        Trial::Dice { working, totals } => {
            Trial::Dice { working: without_masked_links(&clip(&working, WORKING)), totals }
        }
        other => other,
    })
}

fn creature(listed: Listed, rules: &Rules) -> Outcome<Creature> {
    let Listed {
        name,
        hp,
        max_hp,
        status,
        countdown,
        ac,
        save,
        subdual,
        knocked_out,
        exposed,
        tending,
        round,
        ..
    } = listed;
    let (hp, max_hp) = (
        limits::HIT_POINTS.check(hp.unwrap_or(0))?,
        limits::MAX_HIT_POINTS.check_given(max_hp)?.unwrap_or(0),
    );
    ensure!(hp <= max_hp, Refused::Inconsistent("`hp` is above `max_hp`."));
    ensure!(
        countdown.is_some() == (status == Status::Dying),
        Refused::Inconsistent("The dying, and only they, have a `countdown`.")
    );
    #[expect(clippy::disallowed_methods, reason = "a refusal goes only to the person who holds the file")]
    limits::COUNTDOWN.check_given(countdown.as_ref().map(|rounds| *rounds.disclose()))?;
    let can_tend = listed.sheet.is_some() && status.posture() == Posture::Standing;
    ensure!(
        tending.is_none() || can_tend,
        Refused::Inconsistent("Only a character on their feet can be `tending`.")
    );
    limits::ARMOUR_CLASS.check_given(ac)?;
    limits::SAVE.check_given(save)?;
    let role = match (listed.sheet, listed.foe) {
        (Some(sheet), None) => Role::Character(Box::new(checked_sheet(sheet, max_hp, rules)?)),
        (None, Some(foe)) => {
            limits::MAX_HIT_POINTS.check(max_hp)?;
            limits::MORALE.check(foe.morale)?;
            limits::FOE_ATTACKS.check(foe.attacks.len())?;
            foe.attacks.iter().try_for_each(|attack| check_amount(attack.clone()).map(drop))?;
            Role::Foe(Box::new(foe))
        }
        _ => return Err(Refused::Inconsistent("It needs either a `sheet` or a `foe`.").into()),
    };
    let (name, subdual) = (creature_name(name.as_typed())?, limits::HIT_POINTS.check(subdual)?.max(0));
    Ok(Creature {
        name,
        hp,
        max_hp,
        status,
        countdown,
        ac,
        save,
        subdual,
        knocked_out,
        exposed: exposed.min(2),
        tending,
        round,
        role,
    })
}

fn checked_sheet(sheet: Sheet, max_hp: i64, rules: &Rules) -> Outcome<Sheet> {
    let figures = [
        (limits::LEVEL, sheet.level),
        (limits::EXPERIENCE, sheet.xp),
        (limits::SANITY, sheet.sanity),
        (limits::GOLD, sheet.gold),
        (limits::HOURS, sheet.rested),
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

/// Counts, references between records, and the counter that new ids come from.
fn check_whole(campaign: &mut Campaign) -> Outcome<()> {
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
        if let Ask::Save { modifier, .. } | Ask::Check { modifier, .. } = request.ask {
            limits::MODIFIER.check(modifier)?;
        }
    }
    let time = &campaign.time;
    let deadlines =
        time.deadline.iter().chain(campaign.requests.values().flat_map(|request| &request.deadline));
    let absences = campaign.players.values().filter_map(|player| player.away?.until);
    deadlines
        .flat_map(|it| [it.remind_at, it.due_at])
        .chain(absences)
        .try_for_each(|at| MOMENT.check(at).map(drop))?;
    let fight =
        time.fight.iter().flat_map(|fight| [fight.round, fight.initiative.party, fight.initiative.foes]);
    fight.chain([time.day, time.rounds]).try_for_each(|count| limits::TALLY.check(count).map(drop))?;

    let boards = campaign.requests.keys().map(|id| id.0).chain(time.fight.as_ref().map(|fight| fight.id.0));
    let ids: Vec<_> = campaign.creatures.keys().map(|id| id.0).chain(boards).collect();
    ensure!(
        ids.iter().collect::<BTreeSet<_>>().len() == ids.len(),
        Refused::Inconsistent("An id is used twice.")
    );
    campaign.tallies.edit().ids =
        ids.into_iter().try_fold(0, |most, id| limits::TALLY.check(id).map(|id| id.max(most)))?;
    Ok(())
}
