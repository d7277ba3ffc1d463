//! The message that keeps a scene's map up to date.

use crate::campaign::state::Campaign;
use crate::game::map::sight;
use crate::post::Post;
use crate::rules::map::plan::Extent;
use crate::view::by_post::boards::Board;

pub fn boards(campaign: &Campaign) -> impl Iterator<Item = Board> {
    campaign.maps.iter().filter_map(|(&scene, message)| {
        // An undo of one entry alone can leave a record behind, and a private scene's map must go nowhere else.
        let is_its_place = campaign.scenes.get(&scene)?.apart.is_none_or(|it| it == message.place);
        let is_on = campaign.is_bound_to(message.place) && !campaign.setup.players_draw_the_map;
        campaign.room_of(scene).filter(|_| is_its_place && is_on)?;
        let (text, picture) = sight::for_players(campaign, scene, Extent::AroundTheParty)?.shown();
        Some(Board {
            key: message.board,
            channel: message.place.channel,
            post: Post::text(text),
            picture: Some(picture),
            finished: false,
            offers: Vec::new(),
            invites: true,
            scene,
        })
    })
}
