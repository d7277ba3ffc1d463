//! A private word between a player and the GMs, or between two players, which the GMs read too.

use std::collections::BTreeMap;

use super::prose::{literal, tidy};
use crate::game::prelude::*;
use crate::ids::UserId;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("Name a character as `target`, and their player gets the whisper.")]
    ToWhom,
    #[error("{0} is your own character. Name someone else's, or leave `target` out to whisper to the GMs.")]
    ToThemselves(Name),
    #[error("{0} has no player to whisper to.")]
    NoPlayer(Name),
    #[error("This campaign has no GM to hear it.")]
    NoGm,
    #[error("That player has left this campaign.")]
    Gone,
}

impl Mistake for Refused {}

#[derive(Clone)]
pub struct Player {
    pub user: UserId,
    pub character: Option<Name>,
}

/// `None` stands for the GMs.
pub struct Whisper {
    pub from: Option<Player>,
    pub to: Option<Player>,
    /// Markup.
    pub words: String,
}

fn words(typed: &str) -> Refusable<String> {
    limits::WHISPER.check(tidy(typed).chars().count())?;
    Ok(literal(typed))
}

/// One for each player, who is not told of the others.
pub fn whisper(play: &mut Play, typed: &str, target: Option<String>) -> Refusable<Vec<Whisper>> {
    if !play.is_gm() && target.is_none() {
        return Ok(vec![answer(play, play.caller.user, typed)?]);
    }
    let (ids, words) = (play.find_with_dead(target.ok_or(Refused::ToWhom)?)?, words(typed)?);
    let played =
        ids.iter().rev().map(|id| play.creature(*id)).filter_map(|it| Some((it.sheet()?.player?, &it.name)));
    let (mut players, first): (BTreeMap<_, _>, _) =
        (played.map(|(user, name)| (user, name.clone())).collect(), play.creature(ids[0]).name.clone());
    ensure!(!players.is_empty(), Refused::NoPlayer(first));
    let from = (!play.is_gm()).then(|| known_to_players(play, play.caller.user));
    if let Some(from) = &from {
        players.remove(&from.user);
        ensure!(!players.is_empty(), Refused::ToThemselves(first));
        play.campaign.tallies.edit().last_acted.entry(from.user).or_default();
    }
    let each = |(user, name)| Whisper {
        from: from.clone(),
        to: Some(Player { user, character: Some(name) }),
        words: words.clone(),
    };
    Ok(players.into_iter().map(each).collect())
}

/// A character in a private scene may be news to another player, so they are not named.
fn known_to_players(play: &Play, user: UserId) -> Player {
    let active = play.campaign.active(user).map(|id| play.creature(id));
    let known = active.filter(|it| !play.campaign.scenes[it.scene].is_private());
    Player { user, character: known.map(|it| it.name.clone()) }
}

/// The caller may speak in what passes between `player` and the GMs.
pub fn require_party_to(play: &Play, player: UserId) -> Refusable<()> {
    let campaign = &*play.campaign;
    if player == play.caller.user {
        ensure!(!campaign.seats.gms.is_empty(), Refused::NoGm);
        return Ok(());
    }
    play.require_gm()
}

/// An old button must not bring back someone who has been forgotten.
pub fn require_still_here(play: &Play, player: UserId) -> Refusable<()> {
    let plays = play.campaign.creatures.values().any(|it| it.belongs_to(player));
    ensure!(plays || play.campaign.tallies.last_acted.contains_key(&player), Refused::Gone);
    Ok(())
}

pub fn answer(play: &mut Play, player: UserId, typed: &str) -> Refusable<Whisper> {
    require_party_to(play, player)?;
    play.campaign.tallies.edit().last_acted.entry(player).or_default();
    let character = play.campaign.active(player);
    play.notes.entry.subjects.extend(character);
    let party = Some(Player { user: player, character: character.map(|id| play.creature(id).name.clone()) });
    let (from, to) = if player == play.caller.user { (party, None) } else { (None, party) };
    Ok(Whisper { from, to, words: words(typed)? })
}

/// A player's answer to another's whisper.
pub fn answer_player(play: &mut Play, player: UserId, typed: &str) -> Refusable<Whisper> {
    if play.is_gm() {
        return answer(play, player, typed);
    }
    play.campaign.tallies.edit().last_acted.entry(play.caller.user).or_default();
    let [from, to] = [play.caller.user, player].map(|user| Some(known_to_players(play, user)));
    Ok(Whisper { from, to, words: words(typed)? })
}
