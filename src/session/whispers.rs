//! `/whisper`, and the button that answers one, which may be pressed in a DM.

use super::offers::Lapsed;
use super::record::Record;
use super::reply::{Failure, Replied, Reply};
use super::run::{Asker, Session};
use crate::campaign::place::Place;
use crate::game::by_post::posts::SMALL_PRINT;
use crate::game::by_post::whispers::{self, Whisper};
use crate::game::play::{Play, Visit};
use crate::ids::{CampaignId, ChannelId, GuildId, UserId};
use crate::limits;
use crate::post::{Address, Post};
use crate::refusal::{Mistake, Refusable, Refusal, ensure};
use crate::view::buttons::{Press, Words};
use crate::view::by_post::posts::{OVERHEARD, form, given_back, whispered};

#[derive(Debug, thiserror::Error)]
#[error("That cannot be answered from here. Use `/whisper` in the campaign's channel.")]
struct OutOfReach;

impl Mistake for OutOfReach {}

pub async fn whisper(asker: &dyn Asker, text: String, target: Option<String>) -> Replied {
    let guild = asker.errand().guild.unwrap_or_default();
    let act = |visit: &mut Visit, record: &mut Record| {
        let play = &mut visit.play()?;
        let whispers = whispers::whisper(play, &text, target)?;
        pass_on(play, record, guild, &whispers);
        Ok(())
    };
    Session::begin(asker).await?.act(act).await
}

/// Each is a secret entry that its players may also read. It is in no channel, since the GM's may be private.
fn pass_on(play: &mut Play, record: &mut Record, guild: GuildId, whispers: &[Whisper]) {
    let campaign = play.campaign.id;
    for whisper in whispers {
        let [from, to] = [&whisper.from, &whisper.to].map(|it| it.as_ref().map(|player| player.user));
        let serial =
            record.log(play, Place::of_channel(ChannelId::default()), None, whisper.account(), false).serial;
        record.commit.entries.last_mut().expect("it was just logged").entry.confidant = to.or(from);
        let letter = |text, is_between_players| {
            let answer = |player| Press::Words(Words::Answer { guild, campaign, player, is_between_players });
            Post {
                buttons: from.or(to).map(|it| answer(it).button("Answer")).into_iter().collect(),
                ..Post::text(text)
            }
        };
        let text = whisper.letter(&play.campaign.setup.name);
        let mut letters = Vec::new();
        match (from, to) {
            (None, Some(to)) => letters.push((Address::Player(to), letter(text.clone(), false))),
            (Some(from), Some(to)) => {
                record.commit.readers.push((from, campaign, serial));
                let post = letter(format!("{text}\n{SMALL_PRINT}{OVERHEARD}"), true);
                letters.extend((!play.campaign.is_gm(to)).then_some((Address::Player(to), post)));
            }
            (_, None) => {}
        }
        let gms = play.campaign.seats.gms.iter().filter(|_| from.is_some());
        letters.extend(gms.map(|gm| (Address::Gm(*gm), letter(text.clone(), false))));
        letters.into_iter().for_each(|(to, post)| record.post(Some(campaign), Some(serial), to, post));
    }
    record.reply.private = Some(Post::text(whispered(whispers)));
}

fn play_in<'a, 'v>(visit: &'a mut Visit<'v>, campaign: CampaignId) -> Refusable<Play<'a, 'v>> {
    ensure!(visit.guild.campaigns.get(&campaign).is_some_and(|it| !it.is_damaged), Lapsed);
    Ok(visit.play_in(campaign))
}

pub async fn answer(
    asker: &dyn Asker,
    guild: GuildId,
    campaign: CampaignId,
    player: UserId,
    is_between_players: bool,
    text: Option<String>,
) -> Replied {
    if asker.errand().guild != Some(guild) {
        let cause = Refusal::from(OutOfReach);
        return Ok(Reply::private(given_back(&cause, &text.unwrap_or_default())));
    }
    let mut session = Session::begin(asker).await?;
    let Some(text) = text else {
        // Checked now, so that nobody fills it in only to be refused.
        session.look(|visit| {
            let play = &play_in(visit, campaign)?;
            if !is_between_players {
                whispers::require_party_to(play, player)?;
            }
            whispers::require_still_here(play, player)
        })?;
        let id = Press::Words(Words::Answer { guild, campaign, player, is_between_players }).to_string();
        let form = form("A whisper", "Your answer", limits::WHISPER.most, None);
        return Ok(Reply { form: Some((form, id)), ..Reply::default() });
    };
    let act = |visit: &mut Visit, record: &mut Record| {
        let play = &mut play_in(visit, campaign)?;
        whispers::require_still_here(play, player)?;
        let answer = if is_between_players { whispers::answer_player } else { whispers::answer };
        let whisper = answer(play, player, &text)?;
        pass_on(play, record, guild, &[whisper]);
        Ok(())
    };
    match session.act(act).await {
        Err(Failure::Refused(cause)) => Ok(Reply::private(given_back(&cause, &text))),
        replied => replied,
    }
}
