//! From an outcome to who is told what: the reply, the log entry, and the letters for the outbox.

use super::offers;
use super::reply::{Manner, Public, Reply};
use crate::campaign::log::Entry;
use crate::campaign::place::Place;
use crate::campaign::state::Campaign;
use crate::game::by_post::attendance;
use crate::game::notes::Notes;
use crate::game::play::{Play, Question, Visit};
use crate::game::prompts;
use crate::game::triggers::{self, Triggered};
use crate::ids::{CampaignId, DISCORD_EPOCH_MS};
use crate::post::{Address, LONGEST, Letter, Post};
use crate::refusal::Refusable;
use crate::secret::Secret;
use crate::store::{Commit, NewEntry};
use crate::view::briefings::Dm;
use crate::view::buttons::{Listing, PLAY, Press};
use crate::view::pen::{Sight, Tell};
use crate::view::working::{mention, when};
use crate::wall_clock::UnixTime;

/// An id like an interaction's, for letters that no interaction caused.
pub fn fresh_cause() -> i64 {
    (jiff::Timestamp::now().as_millisecond() - DISCORD_EPOCH_MS) << 22 | rand::random_range(0..1 << 22)
}

pub struct Record {
    pub commit: Commit,
    pub reply: Reply,
    /// A GM acted on their screen, and is about to read the result there.
    pub is_on_screen: bool,
    cause: i64,
    now: UnixTime,
}

impl Record {
    pub fn new(cause: i64, now: UnixTime) -> Self {
        Self { commit: Commit::default(), reply: Reply::default(), is_on_screen: false, cause, now }
    }

    pub fn outcome<T: Tell>(
        &mut self,
        visit: &mut Visit,
        manner: Manner,
        action: impl FnOnce(&mut Visit) -> Refusable<T>,
    ) -> Refusable<()> {
        let before = visit.campaign_here();
        let played = action(visit).and_then(|outcome| {
            let is_played_on = before.is_some()
                && before == visit.campaign_here()
                && ![Manner::Shown, Manner::Private].contains(&manner);
            Ok((
                outcome,
                if is_played_on { triggers::fire(&mut visit.play()?)? } else { Triggered::default() },
            ))
        });
        match played {
            Ok((outcome, triggered)) => self.tell(visit, before, manner, &outcome, &triggered),
            Err(refusal) => {
                let Some(Question { words, answers }) = refusal.cause() else { return Err(refusal) };
                visit.notes = Notes::default();
                let play = &mut visit.play()?;
                play.campaign.roll_back();
                let asked = play.ask_first::<_, String>(words.clone(), answers.clone())?;
                self.tell(visit, before, manner, &asked, &Triggered::default());
            }
        }
        Ok(())
    }

    fn tell(
        &mut self,
        visit: &mut Visit,
        before: Option<CampaignId>,
        manner: Manner,
        outcome: &dyn Tell,
        triggered: &Triggered,
    ) {
        let is_new = visit.guild.added().is_some();
        let here = visit.campaign_here().or(before).filter(|id| visit.guild.campaigns.contains_key(id));
        let Some(id) = here.filter(|_| manner != Manner::Shown) else {
            return self.tell_unlogged(visit, manner, Sight::Players.read(outcome));
        };
        let play = &mut visit.play_in(id);
        let manner = match manner {
            _ if play.notes.reply.asks_first => Manner::Private,
            Manner::Public if play.notes.reply.discreet => Manner::Discreet,
            Manner::Gathered if play.notes.reply.announced || !Sight::Players.write(triggered).is_blank() => {
                Manner::Discreet
            }
            manner => manner,
        };
        let changed = play.campaign.game_has_changed();
        let mut briefings = if changed { prompts::gather(play) } else { vec![] };
        // An import's rolls are old news, and are on the screen.
        briefings.retain(|it| !(is_new && matches!(it, prompts::Briefing::Roll { .. })));
        if changed {
            offers::renew(play);
        }
        let name = &play.campaign.setup.name;
        let abandoned = prompts::abandoned(play.campaign);
        let whole = vec![outcome, triggered, &abandoned];
        let (in_full, for_gm) = (Sight::Players.write(&whole), Sight::Gm.write(&whole));
        let news = Some(for_gm.for_a_dm(play.is_gm()))
            .filter(|it| !it.is_empty())
            .map(|news| format!("{name} · behind the screen\n{news}"));
        let dms = outcome
            .briefing()
            .into_iter()
            .chain(briefings.iter().map(|briefing| Sight::Gm.read(&Dm(name, briefing))));
        let dm = dms.chain(news).collect::<Vec<_>>().join("\n\n");
        // A panel cuts a long result short.
        let is_in_sight = self.is_on_screen && for_gm.in_brief(false).len() < LONGEST / 2;
        let urgent = briefings.iter().filter(|it| !matches!(it, prompts::Briefing::Roll { .. }));
        let own_dm = is_in_sight
            .then(|| urgent.map(|it| Sight::Gm.read(&Dm(name, it))).collect::<Vec<_>>().join("\n\n"));
        let (for_players, in_full) = (in_full.in_brief(false), in_full.text(false));
        let mut buttons = offers::buttons(play.campaign, &play.notes.reply.offers);
        buttons.extend(play.notes.reply.invites.then(|| Press::Play.button(PLAY)));
        let gm_buttons =
            if play.is_gm() { offers::buttons(play.campaign, &play.notes.reply.gm_offers) } else { vec![] };
        let own = &if play.is_gm() { for_gm.in_brief(false) } else { for_players.clone() };
        if manner == Manner::Private {
            self.reply.private = Some(Post { text: own.clone(), buttons, ..Post::default() });
            return;
        }

        let public = Some(for_players.clone()).filter(|text| !text.is_empty());
        let logged: Vec<_> = briefings.iter().filter(|briefing| briefing.belongs_in_the_log()).collect();
        let account = [for_gm.text(false), Sight::Gm.read(&logged)].join("\n").trim().to_owned();
        // Discord shows who typed a command, but the log must say it.
        let signature = when(
            play.notes.entry.stood_in && (play.cup.blind || !play.cup.throws.open.is_empty()),
            format!("\n-# Rolled by {}", mention(play.caller.user)),
        );
        let (signed, is_undoable) = (
            public.as_ref().map(|_| in_full.clone() + &signature),
            changed && !is_new && !play.notes.entry.is_outside_undo,
        );
        let entry = self.log(play, play.caller.place, signed, account + &signature, is_undoable);
        if let Some((place, text)) = play.notes.reply.echo.zip(public.clone()) {
            // A channel and its public threads share one log.
            let echo = (place.audience() != entry.room)
                .then(|| self.log(play, place, Some(text.clone()), text.clone(), false));
            let post = Post::text(format!("{} {text}", echo.as_ref().unwrap_or(&entry).label()));
            self.post(Some(id), echo.map(|it| it.serial), Address::Channel(place.channel), post);
        }
        let working = Press::Page { listing: Listing::Entry, from: entry.number as usize, who: None };
        buttons.extend((in_full != for_players).then(|| working.button("Working")));
        let label = |text: &str| format!("{} {text}", entry.label());
        let post = public.as_ref().map(|text| Post {
            text: label(text),
            buttons: buttons.clone(),
            pings: play.notes.reply.pings.clone(),
            ..Post::default()
        });
        let to_channel = Address::Channel(entry.channel);
        match post.filter(|_| manner != Manner::Gathered) {
            Some(post) if manner == Manner::Public => {
                self.reply_publicly(Some(id), Some(entry.serial), to_channel, post);
                self.reply.private =
                    Some(for_gm.in_brief(true)).filter(|it| play.is_gm() && !it.is_empty()).map(Post::text);
            }
            Some(post) => {
                self.post(Some(id), Some(entry.serial), to_channel, post);
                self.reply.private = (*own != for_players).then(|| Post::text(label(own)));
            }
            // A secret entry's number counts the GM's secrets, so a player is not shown it.
            None if entry.public.is_none() && !play.is_gm() => {}
            None => self.reply.private = Some(Post { text: label(own), buttons, ..Post::default() }),
        }
        if !gm_buttons.is_empty() {
            self.reply
                .private
                .get_or_insert_with(|| Post::text(super::reply::FOR_THE_GM))
                .buttons
                .extend(gm_buttons);
        }
        for &gm in &play.campaign.seats.gms {
            let text = own_dm.as_ref().filter(|_| gm == play.caller.user).unwrap_or(&dm);
            if !text.is_empty() {
                self.post(Some(id), Some(entry.serial), Address::Gm(gm), Post::text(text));
            }
        }
        // A post's own message has yet to go.
        if changed && !play.notes.entry.is_a_post {
            self.post_results(play, manner != Manner::Gathered);
        }
    }

    /// Shows its channel each request that has just had its last answer. `is_told` if the caller's channel
    /// has been told of this command's roll.
    pub fn post_results(&mut self, play: &Play, is_told: bool) {
        for results in attendance::just_answered(play.campaign, play.caller.now) {
            let request = &results.0.request;
            let channel = request.place.channel;
            if !(is_told && channel == play.caller.place.channel && request.answers.len() == 1) {
                let post = Post::text(Sight::Players.read(&results));
                self.post(Some(play.campaign.id), None, Address::Channel(channel), post);
            }
        }
    }

    fn tell_unlogged(&mut self, visit: &mut Visit, manner: Manner, text: String) {
        match manner {
            Manner::Public if visit.guild.removed().is_some() => {
                self.reply_publicly(
                    None,
                    None,
                    Address::Channel(visit.caller.place.channel),
                    Post::text(text),
                );
            }
            Manner::Public | Manner::Shown => self.reply = Reply::public(text),
            _ => self.reply = Reply::private(text),
        }
    }

    /// Adds an entry for the caller's action, with the dice thrown so far.
    pub fn log(
        &mut self,
        play: &mut Play,
        place: Place,
        public: Option<String>,
        gm: String,
        undoable: bool,
    ) -> Entry {
        let user = play.caller.user;
        let gm = (Some(&gm) != public.as_ref()).then(|| Secret::new(gm));
        let (room, channel, quoted) = (place.audience(), place.channel, play.notes.entry.quoted);
        let entry = Entry {
            serial: 0,
            number: 0,
            at: self.now,
            room,
            channel,
            message: None,
            actor: Some(user),
            quoted,
            public,
            gm,
            undone: false,
            subjects: play.notes.entry.subjects.clone(),
            voice: None,
            confidant: None,
        };
        let entry = play.campaign.enter(entry);
        let moved_seats = play.campaign.seats.0.changed().any(|(_, before, _)| before.is_some());
        let rolled = !play.cup.throws.is_empty() || entry.public.is_none();
        if play.is_gm() && entry.public.is_some() && !play.notes.entry.is_outside_undo {
            play.campaign.note_gm_acted(play.scene, self.now);
        }
        let tallies = play.campaign.tallies.edit();
        tallies.rolled_last = !undoable && !play.notes.entry.is_a_post && (rolled || tallies.rolled_last);
        tallies.seats_moved_last = moved_seats || (tallies.seats_moved_last && !undoable);
        tallies.changes += i64::from(undoable);
        if entry.public.is_some() && !play.notes.entry.is_aside {
            tallies.last_acted.entry(user).or_default().insert(room, entry.serial);
        }
        self.commit.entries.push(NewEntry {
            campaign: play.campaign.id,
            entry: entry.clone(),
            throws: std::mem::take(&mut play.cup.throws),
            earlier: undoable.then(|| play.campaign.earlier()),
        });
        entry
    }

    /// Puts a message in the outbox, in as many parts as it needs.
    pub fn post(&mut self, campaign: Option<CampaignId>, entry: Option<i64>, to: Address, post: Post) {
        self.reply.has_mail = true;
        for post in post.split() {
            let id = (self.cause, self.commit.letters.len());
            self.commit.letters.push(Letter {
                id,
                written_at: self.now,
                campaign,
                entry,
                to,
                post,
                retry_at: 0,
            });
        }
    }

    fn reply_publicly(&mut self, campaign: Option<CampaignId>, entry: Option<i64>, to: Address, post: Post) {
        let (first, had_mail) = (self.commit.letters.len(), self.reply.has_mail);
        self.post(campaign, entry, to, post);
        self.reply.has_mail = had_mail || self.commit.letters.len() > first + 1;
        self.reply.public = Public::Stored(self.commit.letters[first].clone());
    }

    pub fn dm_each_gm(&mut self, campaign: &Campaign, entry: Option<i64>, text: String) {
        for gm in &campaign.seats.gms {
            self.post(Some(campaign.id), entry, Address::Gm(*gm), Post::text(&text));
        }
    }
}
