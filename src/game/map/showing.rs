//! The GM's say in what the players' map shows.

use crate::campaign::adventure::state::Part;
use crate::campaign::scene::MAIN;
use crate::game::adventure::rooms;
use crate::game::prelude::*;
use crate::secret::Secret;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("That room is on the players' map already.")]
    Shown,
    #[error("That room is not on the players' map.")]
    Hidden,
    #[error("A party is in that room, and so can see it.")]
    Occupied,
    #[error(
        "Everyone has seen that room, and this scene is private. Hide it from the campaign's own channel."
    )]
    SeenByAll,
    #[error("The players' map is {0} already.")]
    Unchanged(&'static str),
}

impl Mistake for Refused {}

/// Whether it is now shown, and its title.
pub struct Redrawn(pub bool, pub Secret<String>);
pub struct Switched(pub bool);

pub fn show(play: &mut Play, room: Part, shown: bool) -> Refusable<Redrawn> {
    play.require_gm()?;
    let (campaign, knower) = (&*play.campaign, play.campaign.knower(play.scene));
    let seen = &campaign.room_state(room).seen;
    ensure!(seen.to(play.scene) != shown, if shown { Refused::Shown } else { Refused::Hidden });
    ensure!(shown || knower == MAIN || !seen.to(MAIN), Refused::SeenByAll);
    let is_there = |scene: &_| campaign.room_of(*scene) == Some(room);
    ensure!(shown || !campaign.scenes.keys().any(is_there), Refused::Occupied);
    let seen = &mut play.campaign.rooms.edit_or_default(room).seen;
    if shown {
        seen.add(knower)
    } else {
        seen.0.retain(|it| *it != knower)
    }
    Ok(Redrawn(shown, Secret::new(rooms::title(play.campaign.room(room)))))
}

pub fn show_by_key(play: &mut Play, key: &str, shown: bool) -> Refusable<Redrawn> {
    show(play, rooms::find(play, None, Some(key))?, shown)
}

pub fn switch(play: &mut Play, on: bool) -> Refusable<Switched> {
    play.require_gm()?;
    ensure!(
        play.campaign.setup.players_draw_the_map == on,
        Refused::Unchanged(if on { "on" } else { "off" })
    );
    play.campaign.setup.edit().players_draw_the_map = !on;
    Ok(Switched(on))
}
