//! Giving out names, so that no clash or gap in numbering betrays a hidden foe.

use super::pick::PARTY;
use super::prelude::*;
use crate::limits::OutOfRange;
use crate::markdown::clip;
use crate::refusal::Mistake;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("A name cannot be `party` or hold a comma, since those pick several at once.")]
    Reserved,
    #[error("{0} is taken. Choose another name, or rename the other with `/char set name`.")]
    Taken(Name),
    #[error("{0} Make room with `/foe remove`, or start another campaign.")]
    Full(OutOfRange),
}

impl Mistake for Refused {}

pub fn creature_name(typed: &str) -> Refusable<Name> {
    let name = Name::new(typed)?;
    ensure!(name.key() != PARTY && !name.key().contains(','), Refused::Reserved);
    Ok(name)
}

impl Play<'_, '_> {
    /// Who has this name, as far as a newcomer who is `hidden` or not need care.
    pub fn bearer(&self, name: &Name, hidden: bool) -> Option<CreatureId> {
        let mut creatures = self.campaign.creatures.iter();
        creatures
            .find(|(_, other)| {
                other.name.matches(name)
                    && (other.scene == self.scene || !other.is_foe())
                    && (hidden || !other.is_hidden())
            })
            .map(|(id, _)| *id)
    }

    /// The first of `Goblin 1`, `Goblin 2` and so on that is free, counting from `first`.
    pub fn numbered(&self, band: &Name, first: i64, hidden: bool) -> Refusable<(i64, Name)> {
        let stem = clip(band.as_typed(), limits::NAME.most as usize - 5);
        let mut number = first;
        loop {
            let name = Name::new(&format!("{stem} {number}"))?;
            if self.bearer(&name, hidden).is_none() {
                return Ok((number, name));
            }
            number += 1;
        }
    }

    pub fn require_unclaimed(&self, name: &Name) -> Refusable<()> {
        ensure!(self.bearer(name, false).is_none(), Refused::Taken(name.clone()));
        Ok(())
    }

    /// Frees a name for `claimant`. A hidden foe gives way to anyone in sight.
    pub fn claim(&mut self, name: &Name, claimant: Option<CreatureId>, hidden: bool) -> Refusable<()> {
        let Some(bearer) = self.bearer(name, true).filter(|bearer| Some(*bearer) != claimant) else {
            return Ok(());
        };
        let foe = self.creature(bearer).foe().filter(|foe| foe.hidden && !hidden);
        let foe = foe.ok_or_else(|| Refused::Taken(name.clone()))?;
        let (_, new) = self.numbered(foe.band.as_ref().unwrap_or(name), 2, true)?;
        self.campaign.creatures.edit(bearer).name = new;
        self.notes.entry.renamed.insert(bearer);
        Ok(())
    }

    pub fn require_room_for(&mut self, newcomers: usize, hidden: bool) -> Refusable<()> {
        let alike =
            |play: &Self| play.campaign.creatures.values().filter(|it| it.is_hidden() == hidden).count();
        let limit = if hidden { limits::HIDDEN_FOES } else { limits::CREATURES };
        let wanted = |creatures: usize| limit.check(creatures + newcomers);
        // The slain give way to the living.
        if wanted(alike(self)).is_err() {
            self.campaign.creatures.remove_where(|it| {
                it.is_foe() && !it.is_alive() && it.is_hidden() == hidden && it.scene == self.scene
            });
        }
        wanted(alike(self)).map_err(Refused::Full)?;
        Ok(())
    }

    /// Renames each foe whose name someone else here has, as can happen when scenes meet.
    pub fn part_namesakes(&mut self) -> Refusable<()> {
        for hidden in [false, true] {
            for id in self.present(|it| it.is_foe() && it.is_hidden() == hidden) {
                let foe = self.creature(id);
                let rivals = self.campaign.creatures.keys_where(|it| {
                    it.name.matches(&foe.name)
                        && (it.scene == self.scene || !it.is_foe())
                        && (hidden || !it.is_hidden())
                });
                let comes_first = |rival: &CreatureId| {
                    *rival < id
                        || !self.creature(*rival).is_foe()
                        || self.creature(*rival).is_hidden() != hidden
                };
                if rivals.iter().any(comes_first) {
                    let band = foe.foe().and_then(|it| it.band.as_ref()).unwrap_or(&foe.name).clone();
                    self.campaign.creatures.edit(id).name = self.numbered(&band, 2, hidden)?.1;
                    number_the_first(self, &band, hidden)?;
                }
            }
        }
        Ok(())
    }

    pub fn admit(&mut self, creature: Creature) -> Refusable<CreatureId> {
        self.require_room_for(1, creature.is_hidden())?;
        self.claim(&creature.name, None, creature.is_hidden())?;
        let id = self.campaign.next_id();
        if !creature.is_hidden() {
            self.notes.entry.subjects.insert(id);
        }
        self.campaign.creatures.insert(id, Creature { scene: self.scene, ..creature });
        Ok(id)
    }
}

pub fn is_of(creature: &Creature, band: &Name) -> bool {
    creature.foe().and_then(|foe| foe.band.as_ref()).is_some_and(|own| own.matches(band))
}

/// A lone foe who is joined by more of its kind becomes the first of them.
pub fn number_the_first(play: &mut Play, band: &Name, hidden: bool) -> Refusable<()> {
    let is_fellow =
        |id: &CreatureId| is_of(play.creature(*id), band) && play.creature(*id).is_hidden() == hidden;
    if let Some(first) = play.bearer(band, hidden).filter(is_fellow) {
        let (_, numbered) = play.numbered(band, 1, hidden)?;
        play.claim(&numbered, Some(first), hidden)?;
        play.campaign.creatures.edit(first).name = numbered;
    }
    Ok(())
}
