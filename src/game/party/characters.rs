//! Making, choosing, handing over and retiring characters.

use super::advancement::offer_hit_points;
use crate::campaign::offer::Offer;
use crate::game::names::creature_name;
use crate::game::prelude::*;
use crate::game::standing::CharacterSheet;
use crate::ids::UserId;
use crate::rules::book::kinds::Ability;
use crate::rules::book::settings::HitPoints;
use crate::rules::creature::{Role, Status};
use crate::rules::party::sheet::{FULLY_RESTED, Scores, Sheet};
use crate::rules::time::morning;
use crate::text::list;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("{0} is dying, and cannot retire until that is settled.")]
    Dying(Name),
    #[error(
        "{0} is another player's. A GM can act for them with `who`, or take them over with `/char give`."
    )]
    AnotherPlayers(Name),
    #[error(
        "{0} is in a private scene, or is awaited in a private thread. Type it there, since their player can be drawn into it."
    )]
    InPrivate(Name),
}

impl Mistake for Refused {}

pub struct Newcomer {
    pub name: String,
    pub class: String,
    pub level: Option<i64>,
    pub scores: Option<String>,
    pub hp: Option<i64>,
    pub player: Option<UserId>,
}

pub struct Created {
    pub character: CharacterSheet,
    pub scores_were_rolled: bool,
    /// The least scores of the class that the character falls short of.
    pub lacks: Vec<(Ability, i64)>,
}

pub enum Seated {
    Plays(Name, UserId),
    Retired(Name),
    Dismissed(Name),
}

pub fn create(play: &mut Play, newcomer: Newcomer) -> Refusable<Created> {
    let player = newcomer.player.unwrap_or(play.caller.user);
    if player != play.caller.user {
        play.require_gm()?;
    }
    // A newcomer has seen nothing yet.
    play.notes.entry.is_aside = true;
    let name = creature_name(&newcomer.name)?;
    let class = play.rules.book.find_class(&newcomer.class)?;
    let typed_hp = limits::MAX_HIT_POINTS.check_given(newcomer.hp)?;
    let typed_scores = newcomer.scores.as_deref().map(Scores::parse).transpose()?;
    let mut sheet =
        Sheet::new(class, newcomer.level.unwrap_or(1), typed_scores.unwrap_or(Scores([10; 6])), player)?;
    // Last, so that a refusal never uses up dice that were thrown by hand.
    play.claim(&name, None, false)?;
    if typed_scores.is_none() {
        sheet = Sheet::new(play.rules.class(&sheet), sheet.level, Scores::roll(play.cup), player)?;
    }
    let daily = play.rules.settings.hit_points == HitPoints::Daily;
    let rested = || morning::pool(&sheet, FULLY_RESTED, &play.rules).roll(play.cup).total;
    let hp = typed_hp.or(daily.then(rested));
    sheet.rolled_level = hp.map_or(0, |_| sheet.level);
    let id = play.admit(Creature::new(name, hp.unwrap_or(0), Role::Character(Box::new(sheet))))?;
    play.campaign.players.edit_or_default(player).active = Some(id);
    offer_hit_points(play, id);
    play.offer(Offer::StartingGold { who: id });
    play.notes.reply.invites = true;
    let sheet = play.creature(id).character()?;
    let lacks = play
        .rules
        .class(sheet)
        .minimum
        .iter()
        .filter(|(it, least)| sheet.scores[**it] < **least)
        .map(|(it, least)| (*it, *least))
        .collect();
    Ok(Created {
        lacks,
        character: CharacterSheet::of(play, id)?,
        scores_were_rolled: typed_scores.is_none(),
    })
}

pub fn switch_to(play: &mut Play, who: Pick) -> Refusable<Seated> {
    let id = play.find_anywhere(who)?;
    play.require_owner(id)?;
    if !play.is_in_view(play.creature(id)) {
        play.require_in_play(id)?;
    }
    play.notes.entry.is_aside = true;
    let (name, user) = (play.creature(id).name.clone(), play.caller.user);
    let sheet = play.campaign.creatures.edit(id).character_mut()?;
    ensure!(sheet.player == Some(user), Refused::AnotherPlayers(name));
    sheet.retired = false;
    play.campaign.players.edit_or_default(user).active = Some(id);
    Ok(Seated::Plays(name, user))
}

pub fn give(play: &mut Play, who: Pick, player: UserId) -> Refusable<Seated> {
    play.require_gm()?;
    let id = play.find(who)?;
    play.campaign.creatures.edit(id).character_mut()?.retired = false;
    for given in play.retainers_of(id).into_iter().chain([id]) {
        let is_asked_in_private = play.campaign.requests.values().any(|it| {
            it.place.is_private_thread
                && it.place.channel != play.caller.place.channel
                && it.awaited(play.campaign).any(|id| id == given)
        });
        let creature = play.creature(given);
        ensure!(play.is_in_view(creature) && !is_asked_in_private, Refused::InPrivate(creature.name.clone()));
        let sheet = play.campaign.creatures.edit(given).character_mut()?;
        // Orders are the last player's own words, which they could no longer remove.
        sheet.orders.take_if(|_| sheet.player != Some(player));
        sheet.player = Some(player);
    }
    play.campaign.players.edit_or_default(player).active = Some(id);
    Ok(Seated::Plays(play.creature(id).name.clone(), player))
}

pub fn retire(play: &mut Play, who: Pick) -> Refusable<Seated> {
    let id = play.actor(Act::Record, who)?;
    let creature = play.campaign.creatures.edit(id);
    creature.character_mut()?.retired = true;
    ensure!(creature.status != Status::Dying, Refused::Dying(creature.name.clone()));
    creature.tending = None;
    Ok(Seated::Retired(creature.name.clone()))
}

pub struct ScoresRolled {
    pub name: Name,
    pub scores: Scores,
}

/// Scores first, and then a button for each class that they allow.
pub fn roll_scores(play: &mut Play, name: &str) -> Refusable<ScoresRolled> {
    let (name, player) = (creature_name(name)?, play.caller.user);
    play.require_unclaimed(&name)?;
    play.notes.entry.is_aside = true;
    play.withdraw(|offer| matches!(offer, Offer::Class { player: own, .. } if *own == player));
    let (scores, rules) = (Scores::roll(play.cup), play.rules.clone());
    for class in rules.book.classes().filter(|class| scores.meet(&class.minimum)) {
        play.offer(Offer::Class { name: name.clone(), scores, class: class.name.clone(), player });
    }
    Ok(ScoresRolled { name, scores })
}

pub fn take_class(
    play: &mut Play,
    name: &Name,
    scores: Scores,
    class: &Name,
    player: UserId,
) -> Refusable<Created> {
    ensure!(player == play.caller.user || play.is_gm(), Refused::AnotherPlayers(name.clone()));
    play.withdraw(|offer| matches!(offer, Offer::Class { player: own, .. } if *own == player));
    let (name, class) = (name.as_typed().to_owned(), class.as_typed().to_owned());
    create(
        play,
        Newcomer { name, class, level: None, scores: Some(list(scores.0)), hp: None, player: Some(player) },
    )
}
