//! Messages that are kept up to date: a fight's tracker, and each request's results.

use super::pace::names;
use crate::campaign::by_post::Answer;
use crate::campaign::offer::Offer;
use crate::campaign::state::Campaign;
use crate::game::by_post::awaited::pingable;
use crate::game::by_post::requests::{RequestBoard, Results};
use crate::game::combat::fight::Tracker;
use crate::game::standing::Standing;
use crate::ids::{ChannelId, SceneId};
use crate::markdown::clip;
use crate::post::{LONGEST, Post, pages};
use crate::rules::creature::Posture;
use crate::view::effects::EFFECTS_NAMED;
use crate::view::map::picture::Picture;
use crate::view::pen::Sight;
use crate::view::prelude::*;
use crate::view::time;
use crate::wall_clock::UnixTime;

pub const CLOSED: &str = "The fight or request that stood here is over.";

const ROOM: usize = LONGEST - 100;

/// A tracker that names this many of each creature's effects.
struct Summary<'a>(&'a Tracker, usize);

pub struct Board {
    pub key: i64,
    pub channel: ChannelId,
    pub post: Post,
    pub picture: Option<Picture>,
    /// It should stay as it is when its request is cleared away.
    pub finished: bool,
    pub offers: Vec<Offer>,
    /// It carries the button that opens `/play`.
    pub invites: bool,
    pub scene: SceneId,
}

/// How each board should read now, apart from the trackers that are known to be up to date.
pub fn boards(campaign: &Campaign, now: UnixTime) -> Vec<Board> {
    let post = |board: &dyn Tell| {
        let pages = pages(&Sight::Players.read(board), ROOM);
        let more = when(pages.len() > 1, "\n… `/fight show` and `/log` have the rest.");
        Post::text(format!("{}{more}", pages[0]))
    };
    let unsettled = campaign.scenes.iter().filter(|(id, _)| !campaign.settled.contains(id));
    let trackers = unsettled.filter_map(|(&id, scene)| {
        let tracker = Tracker::of(campaign, id, now).filter(|it| campaign.is_bound_to(it.fight.place))?;
        // Effects give way before any creature does.
        let fits = |it: &Summary| Sight::Players.read(it).chars().count() <= ROOM;
        let summary = [EFFECTS_NAMED, 2, 1]
            .map(|named| Summary(&tracker, named))
            .into_iter()
            .find(fits)
            .unwrap_or(Summary(&tracker, 0));
        let offers = vec![Offer::NextRound { rounds: scene.rounds }];
        Some(Board {
            key: tracker.fight.id.0,
            channel: tracker.fight.place.channel,
            post: post(&summary),
            picture: None,
            offers,
            scene: id,
            finished: false,
            invites: true,
        })
    });
    let requests = campaign.requests.iter().filter(|(_, asked)| campaign.is_bound_to(asked.place));
    let requests = requests.map(|(&request, asked)| {
        let board = asked.board(campaign, now);
        let post = Post { pings: pingable(&board.awaited), ..post(&board) };
        let offers = vec![Offer::Answer { request }, Offer::RollForLate { request }];
        Board {
            key: request.0,
            channel: asked.place.channel,
            post,
            picture: None,
            offers,
            scene: asked.scene,
            finished: board.awaited.is_empty(),
            invites: false,
        }
    });
    trackers.chain(requests).collect()
}

impl Tell for RequestBoard {
    fn tell(&self, pen: &mut Pen) {
        let request = &self.request;
        say!(
            pen,
            "**The GM asks for {}**{}{}",
            request.called_for(),
            when(request.blind, ", blind"),
            with(": ", request.reason.as_ref())
        );
        for it in &self.awaited {
            let player = it.player.filter(|_| !it.away).map(mention);
            say!(pen, "{}: waiting{}{}", it.name, with(" on ", player), when(it.away, " (away)"));
        }
        self.tell_answers(pen);
        match request.deadline {
            _ if request.withdrawn => say!(pen, "The GM has withdrawn it."),
            _ if self.awaited.is_empty() => say!(pen, "Everyone is in."),
            Some(deadline) => say!(pen, "Due {}", moment(deadline.due_at)),
            None => {}
        }
    }
}

impl RequestBoard {
    fn tell_answers(&self, pen: &mut Pen) {
        for (name, answer) in &self.answers {
            let result = if let Answer::Open(trial) = answer { Some(trial) } else { None };
            let brief = result.map(|trial| {
                Some(trial.working()).filter(|working| working.len() < 120).unwrap_or_else(|| trial.result())
            });
            say!(pen, "{name}: {}", clip(brief.as_deref().unwrap_or("rolled"), 200));
        }
    }
}

impl Tell for Results {
    fn tell(&self, pen: &mut Pen) {
        let RequestBoard { request, awaited, .. } = &self.0;
        let blind = when(request.blind, ", blind");
        say!(
            pen,
            "**The rolls are in** for {}{blind}{}",
            request.called_for(),
            with(": ", request.reason.as_ref())
        );
        self.0.tell_answers(pen);
        if !awaited.is_empty() {
            say!(pen, "Yet to roll: {}", names(awaited));
        }
    }
}

impl Tell for Tracker {
    fn tell(&self, pen: &mut Pen) {
        Summary(self, EFFECTS_NAMED).tell(pen);
    }
}

impl Tell for Summary<'_> {
    fn tell(&self, pen: &mut Pen) {
        let Self(tracker, named) = *self;
        say!(pen, "**Fight, round {}.** {}", tracker.fight.round, time::initiative(tracker.fight.initiative));
        let awaited = tracker
            .party
            .iter()
            .filter_map(|member| Some((pen.someone(&member.who), member.character.as_ref()?)));
        let awaited: Vec<_> =
            awaited.filter(|(_, it)| it.awaited).map(|(name, it)| name + &when(it.away, " (away)")).collect();
        match awaited.is_empty() {
            true => say!(pen, "Everyone is in."),
            false => say!(
                pen,
                "Waiting on {}{}",
                some_of(awaited),
                with(", due ", tracker.deadline.map(|it| moment(it.due_at)))
            ),
        }
        for member in &tracker.party {
            say!(pen, "{}: {}", pen.someone(&member.who), pen.condition(member, named));
        }
        let (detailed, plain): (Vec<_>, Vec<_>) =
            tracker.foes.iter().partition(|foe| pen.open(&foe.vitals).is_some());
        pen.foes(&detailed.into_iter().cloned().collect::<Vec<_>>());
        for (posture, heading) in
            [(Posture::Standing, "Foes standing"), (Posture::Down, "Foes down"), (Posture::Dead, "Foes dead")]
        {
            let alike = plain.iter().filter(|foe| foe.posture == posture);
            let marks = |foe: &Standing| {
                list(
                    [(foe.has_turned, "with the party"), (foe.exposed, "exposed")]
                        .into_iter()
                        .filter(|(holds, _)| *holds)
                        .map(|(_, it)| it.to_owned())
                        .chain(pen.effect_names(foe, named)),
                )
            };
            let names: Vec<_> = alike
                .filter_map(|foe| Some((pen.name(&foe.who)?, marks(foe))))
                .map(|(name, marks)| name + &when(!marks.is_empty(), format!(" ({marks})")))
                .collect();
            names.chunks(15).for_each(|some| say!(pen, "{heading}: {}", list(some)));
        }
    }
}
