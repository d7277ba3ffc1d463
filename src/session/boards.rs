//! Which posted boards differ from the state. One is edited only when its words change, so an edit never
//! betrays a secret action.

use crate::view::buttons::{PLAY, Press};
use crate::view::map;
use serde::Serialize;

use super::offers;
use super::record::Record;
use crate::campaign::guild::Guild;
use crate::campaign::scene::{MAIN, Scene};
use crate::campaign::state::{Campaign, Posted};
use crate::ids::{CampaignId, MessageId, SceneId};
use crate::post::Post;
use crate::view::briefings;
use crate::view::by_post::boards::{Board, CLOSED, boards};
use crate::wall_clock::UnixTime;

/// Finished boards are remembered for a while, since an undo may reopen one.
const FINISHED_KEPT: usize = 20;

pub struct Stale {
    pub campaign: CampaignId,
    pub board: Board,
    pub posted: Option<Posted>,
    /// Its fight, request or map is gone, so it is not worth a new message.
    pub is_closing: bool,
}

pub fn digest(value: impl Serialize) -> String {
    let json = serde_json::to_vec(&value).expect("a board is plain data");
    format!("{:016x}", crate::hash::stable(json))
}

/// A picture counts by its plan, so nothing is drawn unless it would look different.
fn shows(board: &Board) -> String {
    board.picture.as_ref().map_or_else(|| digest(&board.post), |picture| digest((&board.post, picture)))
}

fn stale(campaign: &Campaign, now: UnixTime) -> Vec<Stale> {
    let mut live = boards(campaign, now);
    live.extend(map::board::boards(campaign));
    for board in &mut live {
        let keys: Vec<_> =
            board.offers.iter().filter_map(|offer| campaign.key_of(board.scene, offer)).collect();
        board.post.buttons = offers::buttons(campaign, &keys);
        board.post.buttons.extend(board.invites.then(|| Press::Play.button(PLAY)));
    }
    let orphans = campaign.boards.iter().filter(|(key, posted)| {
        !posted.finished
            && !live.iter().any(|board| board.key == **key)
            && !campaign
                .settled
                .iter()
                .filter_map(|id| campaign.scenes.get(id)?.fight.as_ref())
                .any(|fight| fight.id.0 == **key)
    });
    let closing: Vec<_> = orphans
        .map(|(key, posted)| Board {
            key: *key,
            channel: posted.channel,
            post: Post::text(if posted.is_map { map::words::PUT_AWAY } else { CLOSED }),
            picture: None,
            finished: true,
            invites: false,
            offers: vec![],
            scene: MAIN,
        })
        .collect();
    let all =
        live.into_iter().map(|board| (board, false)).chain(closing.into_iter().map(|board| (board, true)));
    let all = all.map(|(board, is_closing)| Stale {
        campaign: campaign.id,
        posted: campaign.boards.get(&board.key).cloned(),
        board,
        is_closing,
    });
    // An imported request that was already answered needs no message.
    all.filter(|it| it.posted.as_ref().map_or(!it.board.finished, |posted| posted.shows != shows(&it.board)))
        .collect()
}

impl Stale {
    /// Notes that it has been `written`, or with `None` refused. Returns whether it has gone stale again.
    pub fn note(
        self,
        campaign: &mut Campaign,
        written: Option<Option<MessageId>>,
        record: &mut Record,
        now: UnixTime,
    ) -> bool {
        let (shows, is_map) = (shows(&self.board), self.board.picture.is_some());
        let Board { key, channel, post, finished, .. } = self.board;
        let is_first_refusal = written.is_none() && self.posted.is_none_or(|posted| posted.message.is_some());
        if is_first_refusal && !self.is_closing {
            record.dm_each_gm(campaign, None, briefings::undelivered(campaign, channel, &post.text));
        }
        campaign.boards.insert(key, Posted { channel, message: written.flatten(), shows, finished, is_map });
        for old in campaign.boards.keys_where(|posted| posted.finished).into_iter().rev().skip(FINISHED_KEPT)
        {
            campaign.boards.remove(old);
        }
        stale(campaign, now).iter().any(|again| again.board.key == key)
    }
}

pub fn all_stale(state: &mut Guild, now: UnixTime) -> Vec<Stale> {
    let look = |campaign: &mut Campaign| {
        let stale = stale(campaign, now);
        let is_settled = |(id, scene): &(&SceneId, &Scene)| {
            scene.fight.as_ref().is_some_and(|it| campaign.is_bound_to(it.place))
                && !stale.iter().any(|it| it.board.scene == **id)
        };
        campaign.settled = campaign.scenes.iter().filter(is_settled).map(|(id, _)| *id).collect();
        stale
    };
    state.sound().flat_map(look).collect()
}
