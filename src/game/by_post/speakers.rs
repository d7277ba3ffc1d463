//! Whom a user may speak as, and the portraits that they speak with.

use crate::campaign::writing::{Image, Portrait, Voice};
use crate::game::prelude::*;
use crate::game::suggest::{self, Suggestion};
use crate::ids::PortraitId;
use crate::text::plain_letters;

const NARRATOR: &str = "Narrator";
const UNSEEN: &str = "Something unseen";

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("Attach the picture as `file`, or take the present one away with `remove:true`.")]
    FileOrRemove,
    #[error("{0} has no portrait.")]
    NoPortrait(Name),
    #[error(
        "A campaign keeps {} MiB of portraits for its {}, and this would pass that. Use a smaller picture, or make room with `remove:true`.",
        limits::PORTRAITS.most >> 20,
        if *.0 { "characters" } else { "foes and other people" }
    )]
    Full(bool),
}

impl Mistake for Refused {}

pub struct Speaker {
    pub name: Name,
    pub character: Option<CreatureId>,
    /// A foe with no portrait of its own has its band's.
    band: Option<Name>,
    pub is_hidden: bool,
}

pub struct Portrayed {
    pub name: Name,
    pub is_removed: bool,
    pub can_be_shown: bool,
}

impl Speaker {
    fn named(name: Name) -> Self {
        Self { name, character: None, band: None, is_hidden: false }
    }

    /// A player speaks as a character of theirs. A GM may give any name, so only a whole one means a creature.
    pub fn find(play: &mut Play, who: Option<String>) -> Refusable<Self> {
        let who = who.filter(|who| !who.trim().is_empty());
        let pick = match who {
            who if !play.is_gm() => Pick::from(who),
            None => return Ok(Self::named(Name::new(NARRATOR)?)),
            Some(typed) => match Self::known_as(play, Name::new(&typed)?) {
                Self { character: Some(id), .. } => id.into(),
                other => return Ok(other),
            },
        };
        let id = play.actor(Act::Record, pick)?;
        Ok(Self { character: Some(id), ..Self::named(play.creature(id).name.clone()) })
    }

    fn known_as(play: &Play, typed: Name) -> Self {
        let letters = plain_letters(typed.key());
        let near = play
            .campaign
            .creatures
            .iter()
            .filter(|(_, it)| it.scene == play.scene || !it.is_foe() || it.is_hidden());
        let fitting = near.filter_map(|(id, it)| {
            let band = it.foe().and_then(|foe| foe.band.as_ref());
            let name =
                [&it.name].into_iter().chain(band).find(|name| plain_letters(name.key()) == letters)?;
            let character = Some(*id).filter(|_| !it.is_foe());
            Some(Self { name: name.clone(), character, band: band.cloned(), is_hidden: it.is_hidden() })
        });
        fitting.min_by_key(|it| (it.is_hidden, !it.name.matches(&typed))).unwrap_or(Self::named(typed))
    }

    fn own_portrait(&self, campaign: &Campaign) -> Option<PortraitId> {
        let is_theirs = |it: &Portrait| {
            it.character == self.character && (self.character.is_some() || it.name.matches(&self.name))
        };
        campaign.portraits.keys_where(is_theirs).pop()
    }

    /// How the table hears them.
    pub fn voice(&self, campaign: &Campaign) -> Refusable<Voice> {
        if self.is_hidden {
            return Ok(Voice { name: Name::new(UNSEEN)?, portrait: None, continues: false });
        }
        let of_band = || Self::named(self.band.clone()?).own_portrait(campaign);
        Ok(Voice {
            name: self.name.clone(),
            portrait: self.own_portrait(campaign).or_else(of_band),
            continues: false,
        })
    }
}

/// For a GM, also the narrator and whoever else has a portrait.
pub fn suggestions(play: &Play, typed: &str) -> Vec<Suggestion> {
    let creatures = suggest::actors(play, typed).into_iter().map(|it| it.value);
    let people =
        play.campaign.portraits.values().filter(|it| it.character.is_none()).map(|it| it.name.as_typed());
    let people = [NARRATOR].into_iter().chain(people).filter(|_| play.is_gm()).map(str::to_owned);
    suggest::narrow(people.chain(creatures.filter(|name| name != crate::game::pick::PARTY)), typed)
}

pub fn portray(
    play: &mut Play,
    who: Option<String>,
    image: Option<Image>,
    remove: bool,
) -> Refusable<Portrayed> {
    ensure!(image.is_some() != remove, Refused::FileOrRemove);
    let (speaker, by) = (Speaker::find(play, who)?, play.caller.user);
    let earlier = speaker.own_portrait(play.campaign).and_then(|id| play.campaign.portraits.remove(id));
    let Speaker { name, character, .. } = speaker;
    ensure!(earlier.is_some() || !remove, Refused::NoPortrait(name));
    if let Some(image) = image {
        // A new picture has a new id, so that a face kept for later never turns up on an old post.
        let whose = format!("{character:?} {}", name.key());
        let id = PortraitId((crate::hash::stable(whose.bytes().chain(image.address().bytes())) >> 1) as i64);
        play.campaign.portraits.insert(id, Portrait { character, name: name.clone(), by, image });
        require_room(play.campaign)?;
    }
    Ok(Portrayed { name, is_removed: remove, can_be_shown: play.caller.bot_has_webhooks })
}

/// The GM's are counted apart, so that a refusal does not betray them.
pub fn require_room(campaign: &mut Campaign) -> Refusable<()> {
    let creatures = &campaign.creatures;
    campaign.portraits.remove_where(|it| it.character.is_some_and(|id| !creatures.contains_key(&id)));
    for of_characters in [true, false] {
        let alike = campaign.portraits.values().filter(|it| it.character.is_some() == of_characters);
        // However small, each takes a kibibyte, which bounds their number.
        let size: usize = alike.map(|it| it.image.size().max(1 << 10)).sum();
        ensure!(limits::PORTRAITS.check(size).is_ok(), Refused::Full(of_characters));
    }
    Ok(())
}
