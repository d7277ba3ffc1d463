//! A map, from what its reader may know.

use super::routes::{self, WayOn};
use crate::campaign::adventure::rooms::Exit;
use crate::campaign::adventure::state::Part;
use crate::game::adventure::rooms;
use crate::game::prelude::*;
use crate::ids::SceneId;
use crate::reading::adventure::model::Way;
use crate::rules::map::plan::{Extent, Plan};
use crate::rules::map::survey::{Knowledge, survey};
use crate::secret::Secret;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("There is no map of where the party has been.")]
    NothingSeen,
    #[error("This table draws its own map. A GM can change that with `/map for_players:true`.")]
    Off,
    #[error("{} has no map to draw. One comes with `/adventure generate`, or with Watabou's or donjon's JSON.", quote(.0))]
    NoGrid(String),
}

impl Mistake for Refused {}

pub struct PlayersMap {
    pub plan: Plan,
    /// The letter of the party's room, and the ways on from it.
    pub here: Option<(String, Vec<WayOn>)>,
}

pub struct GmMap {
    pub plan: Plan,
    pub name: String,
    /// The title of this scene's room, and the ways on from it.
    pub here: Option<(String, Vec<String>)>,
}

pub enum Map {
    Players(PlayersMap),
    Gm(Secret<GmMap>),
}

/// Where the scene is, or else what it saw of the newest adventure that it has been in.
pub fn for_players(campaign: &Campaign, scene: SceneId, extent: Extent) -> Option<PlayersMap> {
    let (at, all) = (campaign.room_of(scene), campaign.rooms.iter());
    let seen: Vec<_> = all.filter(|(_, it)| it.seen.to(scene)).map(|(id, _)| *id).collect();
    let near = at.or_else(|| seen.iter().rfind(|id| !campaign.room(**id).cells.is_empty()).copied())?;
    let letter = |room| campaign.letter(scene, room).unwrap_or_default();
    let here = at.map(|at| (letter(at), routes::ways_on(campaign, scene, at)));
    let mut known = Knowledge {
        rooms: seen
            .into_iter()
            .filter(|id| id.adventure == near.adventure)
            .map(|id| (id.index, letter(id)))
            .collect(),
        occupied: at.iter().map(|at| at.index).collect(),
        numbered: here.iter().flat_map(|(_, ways)| ways).map(|it| it.id.index).collect(),
        ..Knowledge::default()
    };
    let adventure = campaign.adventure(near);
    let beside = adventure
        .ways
        .iter()
        .enumerate()
        .filter(|(_, way)| way.rooms.iter().flatten().any(|it| known.rooms.contains_key(it)));
    let is_known = |&(index, way): &(usize, &Way)| {
        let id = near.to(index);
        Exit { id, way, state: campaign.way_state(id), leads_to: None, direction: None }.is_known_to(scene)
    };
    known.ways = beside.filter(is_known).map(|(index, _)| index).collect();
    Some(PlayersMap { plan: survey(adventure, campaign.room(near).level, &known, extent)?, here })
}

fn for_gm(play: &Play, near: Part) -> Refusable<GmMap> {
    let (campaign, adventure) = (&*play.campaign, play.campaign.adventure(near));
    let parties = campaign.scenes.keys().filter_map(|scene| campaign.room_of(*scene));
    let mut known = Knowledge {
        rooms: adventure.rooms.iter().map(|room| room.key.clone().unwrap_or_default()).enumerate().collect(),
        unseen: (0..adventure.rooms.len())
            .filter(|it| !campaign.room_state(near.to(*it)).seen.to(play.scene))
            .collect(),
        occupied: parties.filter(|it| it.adventure == near.adventure).map(|it| it.index).collect(),
        ways: (0..adventure.ways.len()).collect(),
        numbered: Vec::new(),
        knows_locks: true,
    };
    // Before play, shading every room would only make them harder to read.
    if known.unseen.len() == adventure.rooms.len() {
        known.unseen.clear();
    }
    let plan = survey(adventure, campaign.room(near).level, &known, Extent::Whole);
    let here = campaign.room_of(play.scene).filter(|at| *at == near).map(|at| {
        (
            rooms::title(campaign.room(at)),
            campaign.exits(at).map(|exit| rooms::gm_label(play, exit)).collect(),
        )
    });
    Ok(GmMap {
        plan: plan.ok_or_else(|| Refused::NoGrid(adventure.name.clone()))?,
        name: adventure.name.clone(),
        here,
    })
}

/// Only a GM may name an adventure.
pub fn whole(play: &Play, adventure: Option<&str>) -> Refusable<Map> {
    if play.is_gm() || adventure.is_some() {
        return Ok(Map::Gm(Secret::new(for_gm(play, rooms::find(play, adventure, None)?)?)));
    }
    ensure!(!play.campaign.setup.players_draw_the_map, Refused::Off);
    Ok(Map::Players(for_players(play.campaign, play.scene, Extent::Whole).ok_or(Refused::NothingSeen)?))
}
