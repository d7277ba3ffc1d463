//! A private word between one player and the GMs.

use std::collections::BTreeMap;

use super::prose::{literal, tidy};
use crate::game::prelude::*;
use crate::ids::UserId;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("Name a character as `target`, and their player gets the whisper.")]
    ToWhom,
    #[error("A player's whisper goes to the GMs, so leave `target` out.")]
    OnlyToGms,
    #[error("{0} has no player to whisper to.")]
    NoPlayer(Name),
    #[error("This campaign has no GM to hear it.")]
    NoGm,
    #[error("That player has left this campaign.")]
    Gone,
}

impl Mistake for Refused {}

pub struct Whisper {
    pub player: UserId,
    pub character: Option<Name>,
    pub is_from_gm: bool,
    /// Markup.
    pub words: String,
}

fn words(typed: &str) -> Refusable<String> {
    limits::WHISPER.check(tidy(typed).chars().count())?;
    Ok(literal(typed))
}

/// One for each player, who is not told of the others.
pub fn whisper(play: &mut Play, typed: &str, target: Option<String>) -> Refusable<Vec<Whisper>> {
    if !play.is_gm() {
        ensure!(target.is_none(), Refused::OnlyToGms);
        return Ok(vec![answer(play, play.caller.user, typed)?]);
    }
    let (ids, words) = (play.find_with_dead(target.ok_or(Refused::ToWhom)?)?, words(typed)?);
    let played =
        ids.iter().rev().map(|id| play.creature(*id)).filter_map(|it| Some((it.sheet()?.player?, &it.name)));
    let players: BTreeMap<_, _> = played.collect();
    ensure!(!players.is_empty(), Refused::NoPlayer(play.creature(ids[0]).name.clone()));
    let each = |(player, name): (_, &Name)| Whisper {
        player,
        character: Some(name.clone()),
        is_from_gm: true,
        words: words.clone(),
    };
    Ok(players.into_iter().map(each).collect())
}

/// The caller may speak in what passes between `player` and the GMs.
fn require_party_to(play: &Play, player: UserId) -> Refusable<()> {
    let campaign = &*play.campaign;
    if player == play.caller.user {
        ensure!(!campaign.seats.gms.is_empty(), Refused::NoGm);
        return Ok(());
    }
    play.require_gm()
}

/// An old button must not bring back someone who has been forgotten.
pub fn require_still_here(play: &Play, player: UserId) -> Refusable<()> {
    require_party_to(play, player)?;
    let plays = play.campaign.creatures.values().any(|it| it.belongs_to(player));
    ensure!(plays || play.campaign.tallies.last_acted.contains_key(&player), Refused::Gone);
    Ok(())
}

pub fn answer(play: &mut Play, player: UserId, typed: &str) -> Refusable<Whisper> {
    require_party_to(play, player)?;
    play.campaign.tallies.edit().last_acted.entry(player).or_default();
    let character = play.campaign.active(player);
    play.notes.subjects.extend(character);
    Ok(Whisper {
        player,
        character: character.map(|id| play.creature(id).name.clone()),
        is_from_gm: player != play.caller.user,
        words: words(typed)?,
    })
}
