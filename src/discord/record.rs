//! From an outcome to who is told what: the reply, the log entry, and the letters for the outbox.

use super::reply::{Answer, Public};
use crate::clock::UnixTime;
use crate::game::aftermath;
use crate::game::campaign::Campaign;
use crate::game::log::Entry;
use crate::game::table::{Place, Table, Visit};
use crate::ids::CampaignId;
use crate::post::{Address, Letter, Post};
use crate::refusal::Outcome;
use crate::secret::Secret;
use crate::store::{Commit, NewEntry};
use crate::view::whispers::Dm;
use crate::view::{Sight, Tell, buttons};

/// How an outcome is told. Anyone can read the options of a command whose reply is public.
#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    /// A public reply, logged.
    Public,
    /// A private reply. What the table may know is logged, and posted as a message of its own.
    Discreet,
    /// A private reply, logged for the table, who see it on a board.
    Gathered,

    /// A public reply that changes nothing, and is not logged.
    Shown,
    /// A private reply that is never logged.
    Private,
}

pub struct Record {
    pub commit: Commit,
    pub answer: Answer,
    cause: i64,
    now: UnixTime,
}

/// An outcome in words for each audience.
struct Telling {
    table: String,
    gm: String,
    dms: Vec<String>,
}

impl Record {
    pub fn new(cause: i64, now: UnixTime) -> Self {
        Self { commit: Commit::default(), answer: Answer::default(), cause, now }
    }

    pub fn outcome<T: Tell>(
        &mut self,
        visit: &mut Visit,
        manner: Manner,
        action: impl FnOnce(&mut Visit) -> Outcome<T>,
    ) -> Outcome<()> {
        let before = visit.campaign_here();
        let outcome = action(visit)?;
        self.tell(visit, before, manner, &outcome);
        Ok(())
    }

    fn tell(&mut self, visit: &mut Visit, before: Option<CampaignId>, manner: Manner, outcome: &dyn Tell) {
        let is_new = visit.guild.added().is_some();
        let here = visit.campaign_here().or(before).filter(|id| visit.guild.campaigns.contains_key(id));
        let Some(id) = here.filter(|_| manner != Manner::Shown) else {
            return self.tell_unlogged(visit, manner, Sight::Table.read(outcome));
        };
        let table = &mut visit.table_of(id);
        let manner = match manner {
            _ if table.notes.asks_first => Manner::Private,
            Manner::Public if table.notes.discreet => Manner::Discreet,
            Manner::Gathered if table.notes.announced => Manner::Discreet,
            manner => manner,
        };
        let changed = table.campaign.game_has_changed();
        let whispers = if changed { aftermath::settle(table) } else { vec![] };
        let name = &table.campaign.setup.name;
        let dms = outcome
            .whisper()
            .into_iter()
            .chain(whispers.iter().map(|whisper| Sight::Gm.read(&Dm(name, whisper))))
            .collect();
        let abandoned = aftermath::abandoned(table.campaign);
        let whole = vec![outcome, &abandoned];
        let telling = Telling { table: Sight::Table.read(&whole), gm: Sight::Gm.read(&whole), dms };
        let buttons = buttons::for_offers(table.campaign, &table.notes.offers);
        let own = if table.is_gm() { &telling.gm } else { &telling.table };
        if manner == Manner::Private {
            self.answer.private = Some(Post { text: own.clone(), buttons, pings: vec![] });
            return;
        }

        let public = Some(telling.table.clone()).filter(|text| !text.is_empty());
        let logged: Vec<_> = whispers.iter().filter(|whisper| whisper.belongs_in_the_log()).collect();
        let for_gm = [telling.gm.clone(), Sight::Gm.read(&logged)].join("\n").trim().to_owned();
        let entry = self.log(table, table.caller.place, public, for_gm, changed && !is_new);
        let label = |text: &str| format!("{} {text}", entry.label());
        let post = entry.public.as_ref().map(|text| Post {
            text: label(text),
            buttons: buttons.clone(),
            pings: table.notes.pings.clone(),
        });
        let to_channel = Address::Channel(entry.channel);
        match post.filter(|_| manner != Manner::Gathered) {
            Some(post) if manner == Manner::Public => {
                self.reply_publicly(Some(id), Some(entry.serial), to_channel, post);
                let extra: Vec<_> =
                    own.lines().filter(|line| !telling.table.lines().any(|seen| seen == *line)).collect();
                self.answer.private = (!extra.is_empty()).then(|| Post::text(extra.join("\n")));
            }
            Some(post) => {
                self.post(Some(id), Some(entry.serial), to_channel, post);
                self.answer.private = (*own != telling.table).then(|| Post::text(label(own)));
            }
            // A secret entry's number counts the GM's secrets, so a player is not shown it.
            None if entry.public.is_none() && !table.is_gm() => self.answer.private = Some(Post::text(own)),
            None => self.answer.private = Some(Post { text: label(own), buttons, pings: vec![] }),
        }
        telling.dms.into_iter().for_each(|text| self.dm_each_gm(table.campaign, Some(entry.serial), text));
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
            Manner::Public | Manner::Shown => self.answer = Answer::public(text),
            _ => self.answer = Answer::private(text),
        }
    }

    /// Adds an entry for the caller's action, with the dice thrown so far.
    pub fn log(
        &mut self,
        table: &mut Table,
        place: Place,
        public: Option<String>,
        gm: String,
        undoable: bool,
    ) -> Entry {
        let user = table.caller.user;
        let gm = (Some(&gm) != public.as_ref()).then(|| Secret::new(gm));
        let (room, channel, quoted) = (place.room(), place.channel, table.notes.quoted);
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
            subjects: table.notes.subjects.clone(),
        };
        let entry = table.campaign.enter(entry);
        let moved_seats = table.campaign.seats.0.changed().any(|(_, before, _)| before.is_some());
        let gm_rolled = table.is_gm() && !table.cup.throws.is_empty();
        let tallies = table.campaign.tallies.edit();
        tallies.gm_rolled_last = !undoable && (gm_rolled || tallies.gm_rolled_last);
        tallies.seats_moved_last = moved_seats || (tallies.seats_moved_last && !undoable);
        tallies.changes += i64::from(undoable);
        if entry.public.is_some() && !table.notes.is_aside {
            tallies.last_acted.entry(user).or_default().insert(room, entry.serial);
        }
        self.commit.entries.push(NewEntry {
            campaign: table.campaign.id,
            entry: entry.clone(),
            throws: std::mem::take(&mut table.cup.throws),
            earlier: undoable.then(|| table.campaign.earlier()),
        });
        entry
    }

    /// Puts a message in the outbox, in as many parts as it needs.
    pub fn post(&mut self, campaign: Option<CampaignId>, entry: Option<i64>, to: Address, post: Post) {
        self.answer.has_mail = true;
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
        let (first, had_mail) = (self.commit.letters.len(), self.answer.has_mail);
        self.post(campaign, entry, to, post);
        self.answer.has_mail = had_mail || self.commit.letters.len() > first + 1;
        self.answer.public = Public::Stored(self.commit.letters[first].clone());
    }

    pub fn dm_each_gm(&mut self, campaign: &Campaign, entry: Option<i64>, text: String) {
        for gm in &campaign.seats.gms {
            self.post(Some(campaign.id), entry, Address::Gm(*gm), Post::text(&text));
        }
    }
}
