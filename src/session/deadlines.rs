//! Commands about the clock that speak in other channels than their own.

use super::letters::post_reminder;
use super::offers::Lapsed;
use super::record::Record;
use super::reply::{Manner, Replied};
use super::run::{Asker, Session};
use crate::game::by_post::deadlines;
use crate::game::play::Visit;
use crate::ids::CampaignId;
use crate::post::{Address, Post};
use crate::refusal::ensure;
use crate::view::pen::Sight;

pub async fn nudge(asker: &dyn Asker, who: Option<String>) -> Replied {
    let act = |visit: &mut Visit, record: &mut Record| {
        let play = &mut visit.play()?;
        let nudged = deadlines::nudge(play, who)?;
        nudged.reminders.iter().for_each(|it| post_reminder(record, play.campaign.id, it));
        record.reply.private = Some(Post::text(Sight::Gm.read(&nudged)));
        Ok(())
    };
    Session::begin(asker).await?.act(act).await
}

/// A button names the campaign that it is `meant` for, since the channel may have passed to another.
pub async fn pause(asker: &dyn Asker, meant: Option<CampaignId>) -> Replied {
    let act = |visit: &mut Visit, record: &mut Record| {
        ensure!(meant.is_none() || meant == visit.campaign_here(), Lapsed);
        let paused = deadlines::pause(&mut visit.play()?)?;
        record.outcome(visit, Manner::Public, |_| Ok(&paused))?;
        for channel in &paused.elsewhere {
            let post = Post::text(Sight::Players.read(&paused));
            record.post(visit.campaign_here(), None, Address::Channel(*channel), post);
        }
        Ok(())
    };
    Session::begin(asker).await?.act(act).await
}

pub async fn resume(asker: &dyn Asker) -> Replied {
    let act = |visit: &mut Visit, record: &mut Record| {
        let (campaign, resumed) = (visit.play()?.campaign.id, deadlines::resume(&mut visit.play()?)?);
        record.outcome(visit, Manner::Public, |_| Ok(&resumed))?;
        resumed.reminders.iter().for_each(|it| post_reminder(record, campaign, it));
        Ok(())
    };
    Session::begin(asker).await?.act(act).await
}
