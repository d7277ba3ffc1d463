//! After each action: letters for the rooms that have been seen, and a message for each scene's map.

use crate::campaign::map::MapMessage;
use crate::game::prelude::*;

pub fn follow(play: &mut Play) {
    give_letters(play.campaign);
    place_messages(play);
}

/// Rooms are lettered as they are seen, since their keys would tell how many more there are. A private scene has
/// its own series, so that no gap tells of it.
fn give_letters(campaign: &mut Campaign) {
    let changed = campaign.rooms.changed().filter_map(|(id, _, after)| Some((id, after?)));
    let mut unlettered: Vec<_> =
        changed.filter(|(_, room)| !room.seen.0.iter().eq(room.letters.keys())).map(|(id, _)| id).collect();
    // A scene that comes back tells of its rooms in the order that it saw them.
    unlettered.sort_by_key(|id| campaign.rooms[*id].letters.values().max().copied());
    for id in unlettered {
        let next = |knower| {
            let alike = campaign.rooms.range(id.to(0)..).take_while(|(it, _)| it.adventure == id.adventure);
            alike
                .filter_map(|(_, room)| room.letters.get(knower))
                .max()
                .map_or(0, |last| last.saturating_add(1))
        };
        let room = &campaign.rooms[id];
        let letters =
            room.seen.0.iter().map(|it| (*it, room.letters.get(it).copied().unwrap_or_else(|| next(it))));
        campaign.rooms.edit(id).letters = letters.collect();
    }
}

/// A map is posted where its scene is played, and moves only if the party is moved from somewhere else.
fn place_messages(play: &mut Play) {
    let scenes: Vec<_> = play.campaign.scenes.keys().chain(play.campaign.maps.keys()).copied().collect();
    for id in scenes {
        let campaign = &mut *play.campaign;
        let room = campaign.room_of(id).filter(|room| !campaign.room(*room).cells.is_empty());
        let posted = campaign.maps.get(&id).map(|it| it.place);
        let place = room.filter(|_| !campaign.setup.players_draw_the_map).and_then(|room| {
            let was_in = campaign.scenes.before(id).and_then(|scene| scene.delve.as_ref()?.room);
            let is_due = (was_in != Some(room) || posted.is_none()) && !play.caller.place.is_private_thread;
            campaign.scenes[id].apart.or((id == play.scene && is_due).then_some(play.caller.place)).or(posted)
        });
        match place {
            _ if place == posted => {}
            Some(place) => {
                let board = campaign.next_id();
                campaign.maps.insert(id, MapMessage { board, place });
            }
            None => drop(campaign.maps.remove(id)),
        }
    }
}
