//! Buttons that answer a GM's request.

use super::here::Here;
use super::terms::Terms;
use crate::game::by_post::answers;
use crate::ids::RequestId;
use crate::session::reply::Manner;

fn is_open(here: Here, request: RequestId) -> bool {
    here.campaign.requests.get(&request).is_some_and(|it| it.is_open(here.campaign))
}

pub fn answer(here: Here, request: RequestId) -> Terms {
    Terms::new("Roll", is_open(here, request), move |play, _| answers::answer(play, request, false))
        .shared(Manner::Gathered)
}

pub fn roll_for_late(here: Here, request: RequestId) -> Terms {
    Terms::new("Roll for the late (GM)", is_open(here, request), move |play, _| {
        answers::answer(play, request, true)
    })
    .shared(Manner::Gathered)
}
