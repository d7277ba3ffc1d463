//! Where a scene's players know that they can go. Nothing here depends on what they have not seen.

use std::collections::{BTreeMap, VecDeque};

use crate::campaign::adventure::rooms::Exit;
use crate::campaign::adventure::state::Part;
use crate::game::adventure::rooms;
use crate::game::prelude::*;
use crate::ids::SceneId;
use crate::reading::adventure::model::WayKind;

/// A way from the party's room.
pub struct WayOn {
    pub id: Part,
    /// As on the map.
    pub number: usize,
    /// `door north`.
    pub label: String,
    /// Where it is known to lead: a room's letter, or out the way that the party came.
    pub to: Option<String>,
    pub is_a_door: bool,
}

/// A room that the party can walk back to.
pub struct WayBack {
    pub room: Part,
    pub letter: String,
    /// The way and the room of the step before.
    pub after: (Part, Part),
    pub steps: usize,
    pub untried: usize,
}

/// Where a way is known to lead: a room's letter, or out the way that the party came.
fn known_end(campaign: &Campaign, scene: SceneId, room: Part, exit: &Exit) -> Option<String> {
    let is_on_the_map =
        |far| exit.way.cell.is_some() && campaign.room(far).level == campaign.room(room).level;
    let far = exit.leads_to.filter(|far| exit.state.opened.to(scene) || is_on_the_map(*far));
    let is_the_way_in = exit.way.cell.is_some()
        && campaign.letter(scene, room).is_some_and(|it| it.eq_ignore_ascii_case("a"))
        && campaign.adventure(room).ways.iter().position(|way| way.rooms.contains(&None))
            == Some(exit.id.index);
    far.and_then(|far| campaign.letter(scene, far))
        .or_else(|| is_the_way_in.then(|| "the outside".to_owned()))
}

pub fn ways_on(campaign: &Campaign, scene: SceneId, room: Part) -> Vec<WayOn> {
    let way_on = |(number, exit): (usize, Exit)| WayOn {
        id: exit.id,
        number,
        label: rooms::label(exit),
        to: known_end(campaign, scene, room, &exit),
        is_a_door: matches!(exit.way.kind, WayKind::Door | WayKind::Portcullis),
    };
    (1..).zip(campaign.known_exits(scene, room)).map(way_on).collect()
}

/// By ways that have been passed, nearest first.
pub fn ways_back(campaign: &Campaign, scene: SceneId, from: Part) -> Vec<WayBack> {
    let (mut reached, mut ahead) = (BTreeMap::<Part, WayBack>::new(), VecDeque::from([(from, 0)]));
    // One pass over the ways, so that a large dungeon costs no more for each room that has been seen.
    let mut ways_from = BTreeMap::<usize, Vec<usize>>::new();
    for (index, way) in campaign.adventure(from).ways.iter().enumerate() {
        let seen = way.rooms.into_iter().flatten().filter(|it| campaign.rooms.contains_key(&from.to(*it)));
        seen.for_each(|room| ways_from.entry(room).or_default().push(index));
    }
    while let Some((room, steps)) = ahead.pop_front() {
        let exits =
            ways_from.get(&room.index).into_iter().flatten().filter_map(|it| campaign.exit(room, *it));
        let exits: Vec<_> = exits.filter(|it| it.is_known_to(scene)).collect();
        for exit in &exits {
            let far = exit.leads_to.and_then(|far| Some((far, campaign.letter(scene, far)?)));
            match far {
                Some((far, _)) if far == from || reached.contains_key(&far) => {}
                Some((far, letter)) if exit.state.opened.to(scene) => {
                    reached.insert(
                        far,
                        WayBack { room: far, letter, after: (exit.id, room), steps: steps + 1, untried: 0 },
                    );
                    ahead.push_back((far, steps + 1));
                }
                _ => {}
            }
        }
        if let Some(back) = reached.get_mut(&room) {
            back.untried = exits.iter().filter(|it| known_end(campaign, scene, room, it).is_none()).count();
        }
    }
    let mut all: Vec<_> = reached.into_values().collect();
    all.sort_by(|a, b| (a.steps, &a.letter).cmp(&(b.steps, &b.letter)));
    all
}
