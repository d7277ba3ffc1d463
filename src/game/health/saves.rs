//! Saves, checks and tests of sanity.

use crate::campaign::by_post::{Trial, Wanted};
use crate::game::by_post::answers::{Owed, Typed};
use crate::game::prelude::*;
use crate::rules::book::kinds::{Ability, SaveKind};
use crate::rules::book::settings::Setting;
use crate::rules::magic::sanity::{self, SanityDie, Shaken};
use crate::rules::save::{Check, Save, SaveRoll, Saved};
use crate::secret::Secret;
use crate::text::Text;

pub struct SavesMade(pub SaveKind, pub Vec<Saved>);
pub struct Checked(pub Name, pub Check);

pub struct HorrorMet {
    pub reason: Option<Text>,
    pub witnesses: Vec<(Name, SaveRoll, Option<Secret<Shaken>>)>,
}

#[derive(Debug, thiserror::Error)]
#[error("{0} is already insane, with no sanity left to lose. A GM restores it with `/char set sanity`.")]
struct AlreadyInsane(Name);

impl Mistake for AlreadyInsane {}

pub fn save(play: &mut Play, who: Pick, kind: SaveKind, modifier: i64) -> Refusable<Typed<SavesMade>> {
    limits::MODIFIER.check(modifier)?;
    let ids = play.actors(Act::Undergo, who)?;
    let owed = Owed::find(play, &ids, &Wanted::Save { kind, modifier })?;
    play.notes.reply.discreet |= modifier != 0 && ids.iter().any(|id| play.creature(*id).is_foe());
    let mut saves = Vec::new();
    for id in ids {
        let saved = play.apply(id, |creature, rules, cup| {
            Save::against(creature, kind, rules).with(modifier, "").roll(creature, cup)
        });
        if let Some(roll) = saved.roll.public() {
            owed.pay(play, id, Trial::Save(kind, roll.clone()));
        }
        saves.push(saved);
    }
    Ok(owed.paid_with(play, SavesMade(kind, saves)))
}

pub fn check(play: &mut Play, who: Pick, ability: Ability, modifier: i64) -> Refusable<Typed<Vec<Checked>>> {
    limits::MODIFIER.check(modifier)?;
    let ids = play.actors(Act::Check, who)?;
    let (owed, mut checks) = (Owed::find(play, &ids, &Wanted::Check { ability, modifier })?, Vec::new());
    for id in ids {
        let creature = &play.campaign.creatures[id];

        let check = Check::roll(&*creature.sheet_now()?, ability, modifier, play.cup);
        checks.push(Checked(creature.name.clone(), check.clone()));
        owed.pay(play, id, Trial::Check(check));
    }
    Ok(owed.paid_with(play, checks))
}

pub fn meet_horror(
    play: &mut Play,
    target: Pick,
    die: SanityDie,
    reason: Option<String>,
) -> Refusable<Typed<HorrorMet>> {
    play.rules.settings.require(Setting::Sanity)?;
    let (mut ids, reason) = (play.actors(Act::Undergo, target)?, Text::given(reason)?);
    let first = play.creature(ids[0]).name.clone();
    ids.retain(|id| !play.creature(*id).sheet().is_some_and(|sheet| sheet.is_insane(&play.rules)));
    ensure!(!ids.is_empty(), AlreadyInsane(first));
    let (owed, mut witnesses) = (Owed::find(play, &ids, &Wanted::Sanity(die))?, Vec::new());
    for id in ids {
        let creature = play.campaign.creatures.edit(id);
        creature.character()?;

        let horror = sanity::face_horror(creature, die, &play.rules, play.cup);
        let shaken = horror.loss.clone().map(|loss| sanity::lose(creature, loss, false)).transpose()?;
        witnesses.push((creature.name.clone(), horror.save.clone(), shaken));
        owed.pay(play, id, Trial::Sanity(horror));
    }
    Ok(owed.paid_with(play, HorrorMet { reason, witnesses }))
}
