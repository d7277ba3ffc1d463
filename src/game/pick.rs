//! From a typed name to the creatures meant, among those that the caller may know of and use.

use std::borrow::Cow;

use super::play::Play;
use crate::ids::CreatureId;
use crate::limits;
use crate::refusal::{Mistake, Refusable, ensure};
use crate::rules::creature::Creature;
use crate::text::{Name, fold, list, plain_letters, quote};

pub const PARTY: &str = "party";
const EVERY_FOE: [&str; 5] = ["foes", "allfoes", "enemies", "allenemies", "monsters"];

#[derive(Clone, Debug)]
pub enum Pick {
    /// The caller's active character.
    Default,
    Typed(String),
    /// From a button.
    Known(CreatureId),
}

impl From<Option<String>> for Pick {
    fn from(typed: Option<String>) -> Self {
        typed.map_or(Self::Default, Self::Typed)
    }
}

impl From<String> for Pick {
    fn from(typed: String) -> Self {
        Self::Typed(typed)
    }
}

impl From<CreatureId> for Pick {
    fn from(id: CreatureId) -> Self {
        Self::Known(id)
    }
}

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("You have no active character here. Make one with `/char create`, or pick one with `/char use`.")]
    NoCharacter,
    #[error("Name whom you mean: you have no active character to stand in.")]
    NobodyNamed,
    #[error("Nobody here is called {}. `/party` and `/foe list` show who is.", quote(.0))]
    Unknown(String),
    #[error("{} could be: {}. Type more of the name.", quote(.0), list(.1))]
    Ambiguous(String, Vec<Name>),
    #[error("The party has no living characters. Make one with `/char create`.")]
    NoParty,
    #[error("That names {0} at once, and this takes one at a time.")]
    Several(usize),
    #[error("{0} is not your character. Their player or a GM can do that.")]
    NotYours(Name),

    #[error("{0} is retired. `/char use` brings them back.")]
    Retired(Name),
    #[error("{0} is in another scene. Play them there, until the GM's `/scene join`.")]
    Apart(Name),
    #[error("The whole {0} band is dead.")]
    BandDead(Name),
}

impl Mistake for Refused {}

fn band(creature: &Creature) -> Option<&Name> {
    creature.foe()?.band.as_ref()
}

/// So that `gob 2` finds `Goblin 2`.
fn split_number(key: &str) -> (&str, &str) {
    key.split_at(key.trim_end_matches(|c: char| c.is_ascii_digit()).len())
}

/// How well a typed name fits, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Name,
    Band,
    HiddenName,
    Plural,
    HiddenBand,
    Start,
    HiddenStart,
    RetiredStart,
    Numbered,
    HiddenNumbered,
}

/// `key` is the typed name, and `spell` makes a creature's comparable with it.
fn fit(creature: &Creature, key: &str, spell: fn(&Name) -> Cow<str>) -> Option<Fit> {
    let (name, band) = (spell(&creature.name), band(creature).map(spell));
    let (stem, number) = split_number(key);
    let either = |seen, hidden| Some(if creature.is_hidden() { hidden } else { seen });
    let is_plural_of = |band: &str| matches!(key.strip_prefix(band), Some("s" | "es"));
    match band.as_deref() {
        _ if name == key => either(Fit::Name, Fit::HiddenName),
        Some(band) if band == key => either(Fit::Band, Fit::HiddenBand),
        Some(band) if is_plural_of(band) => either(Fit::Plural, Fit::HiddenBand),
        _ if name.starts_with(key) && creature.is_retired() => Some(Fit::RetiredStart),
        _ if name.starts_with(key) => either(Fit::Start, Fit::HiddenStart),
        _ if number.is_empty() || stem.is_empty() => None,
        _ if name.starts_with(stem.trim_end_matches('s')) && split_number(&name).1 == number => {
            either(Fit::Numbered, Fit::HiddenNumbered)
        }
        _ => None,
    }
}

/// `Skeleton 1-4` as the names that it stands for.
fn run_of(typed: &str) -> Option<Vec<String>> {
    let (first, last) = typed.rsplit_once(['-', '–', '—']).or_else(|| typed.rsplit_once(" to "))?;
    let (stem, first) = split_number(first.trim());
    let (first, last) =
        (first.parse::<u16>().ok()?, last.trim().trim_start_matches('#').parse::<u16>().ok()?);
    let is_a_run = !stem.is_empty() && first < last && limits::AT_ONCE.check(last - first).is_ok();
    is_a_run.then(|| (first..=last).map(|number| format!("{stem}{number}")).collect())
}

impl Play<'_, '_> {
    /// Everyone that one name stands for. What is in plain sight is preferred to what is hidden, and a name
    /// as it is spelt to one in plain letters.
    fn named(&self, typed: &str) -> Refusable<Vec<CreatureId>> {
        if fold(typed) == PARTY {
            return Ok(Some(self.party()).filter(|party| !party.is_empty()).ok_or(Refused::NoParty)?);
        }
        let known = || self.campaign.creatures.iter().filter(|(_, it)| self.can_name(it));
        let best = |key: String, spell| {
            let fits: Vec<_> = known().filter_map(|(id, it)| Some((fit(it, &key, spell)?, *id))).collect();
            let (best, _) = *fits.iter().min().filter(|_| !key.is_empty())?;
            Some((
                best,
                fits.into_iter().filter(|(fit, _)| *fit == best).map(|(_, id)| id).collect::<Vec<_>>(),
            ))
        };
        let as_spelt = best(fold(typed), |name| name.key().into());
        let is_exact = as_spelt.as_ref().is_some_and(|(fit, _)| *fit <= Fit::Band);
        let plainly = (!is_exact)
            .then(|| best(plain_letters(typed), |name| plain_letters(name.key()).into()))
            .flatten();
        let nearest = as_spelt.into_iter().chain(plainly).min_by_key(|(fit, _)| *fit);
        // Folding drops the dash, so that `Goblin 1-2` would be Goblin 12.
        let has_a_dash = |id: &CreatureId| run_of(self.creature(*id).name.as_typed()).is_some();
        if let Some(names) =
            run_of(typed).filter(|_| !nearest.iter().any(|(_, found)| found.iter().any(has_a_dash)))
        {
            return Ok(names.iter().map(|name| self.named(name)).collect::<Refusable<Vec<_>>>()?.concat());
        }
        let in_sight = || self.present(Creature::is_opponent);
        if nearest.is_none() && EVERY_FOE.contains(&fold(typed).as_str()) && !in_sight().is_empty() {
            return Ok(in_sight());
        }
        let (_, found) = nearest.ok_or_else(|| Refused::Unknown(typed.to_owned()))?;
        let first = band(self.creature(found[0])).map(Name::key);
        let is_one_band =
            first.is_some() && found.iter().all(|id| band(self.creature(*id)).map(Name::key) == first);
        let names = || found.iter().take(8).map(|id| self.creature(*id).name.clone()).collect();
        ensure!(found.len() == 1 || is_one_band, Refused::Ambiguous(typed.to_owned(), names()));
        Ok(found)
    }

    pub fn knows_of(&self, typed: &str) -> bool {
        self.named(typed).is_ok()
    }

    fn gather(&mut self, pick: Pick, with_dead: bool) -> Refusable<Vec<CreatureId>> {
        let mut ids = Vec::new();
        match pick {
            Pick::Known(id) => ids.push(id),
            Pick::Default => {
                let missing = if self.is_gm() { Refused::NobodyNamed } else { Refused::NoCharacter };
                ids.push(self.active().ok_or(missing)?);
            }
            Pick::Typed(typed) => {
                let parts = typed.split([',', '，']).flat_map(|part| match self.knows_of(part) {
                    true => vec![part],
                    false => part.split(" and ").flat_map(|it| it.split('&')).collect(),
                });
                let names: Vec<_> = parts.map(str::trim).filter(|name| !name.is_empty()).collect();
                ensure!(!names.is_empty(), Refused::NobodyNamed);
                limits::AT_ONCE.check(names.len())?;
                let mut stem = "";
                for name in names {
                    // In `Goblin 1, 3`, the 3 is a goblin.
                    let is_bare = name.chars().all(|c| c.is_ascii_digit() || " #-–".contains(c))
                        && (!self.knows_of(name)
                            || !stem.is_empty() && self.knows_of(&format!("{stem}{name}")));
                    stem = if is_bare {
                        stem
                    } else {
                        name.trim_end_matches(|c: char| c.is_ascii_digit() || "-–".contains(c))
                    };
                    let mut found = self.named(&format!("{}{name}", if is_bare { stem } else { "" }))?;
                    if !with_dead && found.iter().any(|id| self.creature(*id).is_alive()) {
                        found.retain(|id| self.creature(*id).is_alive());
                    }
                    found.retain(|id| !ids.contains(id));
                    ids.extend(found);
                }
            }
        }
        for id in &ids {
            if self.creature(*id).is_hidden() {
                self.notes.reply.discreet = true;
            } else {
                self.notes.entry.subjects.insert(*id);
            }
        }
        Ok(ids)
    }

    /// A name, a band, `party` or a comma list. A band's dead are left out.
    pub fn find_all(&mut self, pick: impl Into<Pick>) -> Refusable<Vec<CreatureId>> {
        let ids = self.gather(pick.into(), false)?;
        limits::AT_ONCE.check(ids.len())?;
        ids.iter().try_for_each(|id| self.require_in_play(*id))?;
        Ok(ids)
    }

    pub fn find_with_dead(&mut self, pick: impl Into<Pick>) -> Refusable<Vec<CreatureId>> {
        self.gather(pick.into(), true)
    }

    /// One creature in any scene, even a retired one.
    pub fn find_anywhere(&mut self, pick: impl Into<Pick>) -> Refusable<CreatureId> {
        match self.gather(pick.into(), false)?[..] {
            [id] => Ok(id),
            ref several => Err(Refused::Several(several.len()).into()),
        }
    }

    /// One creature in this scene, even a retired one.
    pub fn find(&mut self, pick: impl Into<Pick>) -> Refusable<CreatureId> {
        let id = self.find_anywhere(pick)?;
        self.require_here(id).map(|()| id)
    }

    /// One creature, for a private reply about it.
    pub fn look_up(&mut self, pick: impl Into<Pick>) -> Refusable<CreatureId> {
        let id = self.find_anywhere(pick)?;
        ensure!(self.can_see(self.creature(id)), Refused::Apart(self.creature(id).name.clone()));
        Ok(id)
    }

    /// They are here, or in a scene that anyone may read.
    pub fn is_in_view(&self, creature: &Creature) -> bool {
        creature.scene == self.scene || !self.campaign.scenes[creature.scene].is_private()
    }

    /// How someone in a private scene stands is for that scene, their own player and the GMs.
    pub fn can_see(&self, creature: &Creature) -> bool {
        self.is_in_view(creature) || self.is_gm() || creature.belongs_to(self.caller.user)
    }

    /// A private scene may have newcomers, and foes in other scenes are never found.
    pub fn can_name(&self, creature: &Creature) -> bool {
        let is_near = creature.scene == self.scene || !creature.is_foe();
        is_near && self.can_see(creature) && (self.is_gm() || !creature.is_hidden())
    }

    fn require_here(&self, id: CreatureId) -> Refusable<()> {
        ensure!(self.creature(id).scene == self.scene, Refused::Apart(self.creature(id).name.clone()));
        Ok(())
    }

    /// A band of which nobody is left is refused as a band.
    pub fn require_any_alive(&self, ids: &[CreatureId]) -> Refusable<()> {
        let dead_band = |id: &CreatureId| band(self.creature(*id)).filter(|_| !self.creature(*id).is_alive());
        match ids
            .first()
            .and_then(dead_band)
            .filter(|first| ids.len() > 1 && ids.iter().all(|id| dead_band(id) == Some(first)))
        {
            Some(band) => Err(Refused::BandDead(band.clone()).into()),
            None => Ok(()),
        }
    }

    pub fn require_in_play(&self, id: CreatureId) -> Refusable<()> {
        self.require_here(id)?;
        ensure!(!self.creature(id).is_retired(), Refused::Retired(self.creature(id).name.clone()));
        Ok(())
    }

    pub fn require_owner(&self, id: CreatureId) -> Refusable<()> {
        let creature = self.creature(id);
        let is_player = creature.belongs_to(self.caller.user);
        ensure!(is_player || self.is_gm(), Refused::NotYours(creature.name.clone()));
        Ok(())
    }

    /// The first of these that is a character, and not the caller's.
    pub fn anothers_character(&self, ids: &[CreatureId]) -> Option<&Name> {
        let mut all = ids.iter().map(|id| self.creature(*id));
        all.find(|it| !it.is_foe() && !it.belongs_to(self.caller.user)).map(|it| &it.name)
    }

    pub fn are_hidden(&self, ids: &[CreatureId]) -> bool {
        !ids.is_empty() && ids.iter().all(|id| self.creature(*id).is_hidden())
    }
}
