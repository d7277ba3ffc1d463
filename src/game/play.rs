//! What an action is given: who is asking and where, the state, and dice.

use crate::campaign::by_post::Trial;
use crate::campaign::offer::Wanderers;
use crate::campaign::plea::Plea;
use crate::campaign::rolls::SecretRoll;
use crate::game::notes::Notes;
use crate::secret::Secret;

use crate::campaign::guild::{Guild, Person};
use crate::campaign::offer::{Lapse, Offer, Offered};
use crate::campaign::place::Place;
use crate::campaign::scene::Scene;
use crate::campaign::state::Campaign;
use crate::ids::{CampaignId, CreatureId, OfferKey, SceneId, UserId};
use crate::refusal::{Mistake, Refusable, ensure};
use crate::rules::book::rules::Rules;
use crate::rules::creature::Creature;
use crate::rules::cup::Cup;
use crate::text::Name;
use crate::wall_clock::UnixTime;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error(
        "This channel has no campaign. Start one with `/campaign create`, or go to a channel that has one."
    )]
    NoCampaign,
    #[error("Only a GM of {0} can do that. `/campaign show` lists them.")]
    NotGm(Name),
    #[error(
        "Part of this campaign's saved data cannot be read, so it is stopped, and nothing was changed. Ask whoever hosts the bot to restore this server's file from a backup."
    )]
    Damaged,
}

impl Mistake for Refused {}

#[derive(Clone, Copy, Debug)]
pub struct Caller {
    pub user: UserId,
    pub place: Place,
    pub manages_server: bool,
    /// The bot may post here unprompted, as reminders need.
    pub bot_can_post: bool,
    /// It may also post here under other names.
    pub bot_has_webhooks: bool,
    pub now: UnixTime,
    /// A random number for the keys of new buttons.
    pub keys: i64,
}

/// A command in a server, whether or not its channel has a campaign.
pub struct Visit<'a> {
    pub guild: &'a mut Guild,
    pub caller: Caller,
    pub cup: Cup<'a>,
    pub notes: Notes,
}

/// A command in a campaign.
pub struct Play<'a, 'v> {
    pub campaign: &'a mut Campaign,
    pub rules: Rules,
    pub scene: SceneId,
    pub caller: Caller,
    pub person: Option<&'a Person>,
    pub cup: &'a mut Cup<'v>,
    pub notes: &'a mut Notes,
}

impl<'v> Visit<'v> {
    pub fn campaign_here(&self) -> Option<CampaignId> {
        self.guild.bound_to(self.caller.place.home)
    }

    pub fn play(&mut self) -> Refusable<Play<'_, 'v>> {
        // A campaign whose channels cannot be read may be this channel's.
        let is_lost = |it: &Campaign| it.is_damaged && it.seats.channels.is_empty();
        let missing = || {
            if self.guild.campaigns.values().any(is_lost) { Refused::Damaged } else { Refused::NoCampaign }
        };
        let id = self.campaign_here().ok_or_else(missing)?;
        ensure!(!self.guild.campaigns[&id].is_damaged, Refused::Damaged);
        Ok(self.play_in(id))
    }

    pub fn play_in(&mut self, id: CampaignId) -> Play<'_, 'v> {
        let campaign = self.guild.campaigns.get_mut(&id).expect("a campaign that was just found");
        let scene = campaign.scene_at(self.caller.place);
        Play {
            rules: campaign.rules(),
            scene,
            campaign,
            caller: self.caller,
            person: self.guild.people.get(&self.caller.user),
            cup: &mut self.cup,
            notes: &mut self.notes,
        }
    }
}

impl<'v> Play<'_, 'v> {
    pub fn is_gm(&self) -> bool {
        self.campaign.is_gm(self.caller.user)
    }

    pub fn require_gm(&self) -> Refusable<()> {
        ensure!(self.is_gm(), Refused::NotGm(self.campaign.setup.name.clone()));
        Ok(())
    }

    pub fn scene(&self) -> &Scene {
        &self.campaign.scenes[self.scene]
    }

    pub fn scene_mut(&mut self) -> &mut Scene {
        self.campaign.scenes.edit(self.scene)
    }

    pub fn present(&self, wanted: impl Fn(&Creature) -> bool) -> Vec<CreatureId> {
        self.campaign.present(self.scene, wanted)
    }

    /// The caller's active character or, if that is in another scene, their only one in this.
    pub fn active(&self) -> Option<CreatureId> {
        let chosen = self.campaign.active(self.caller.user)?;
        if self.creature(chosen).scene == self.scene {
            return Some(chosen);
        }
        match self.present(|it| it.belongs_to(self.caller.user) && it.is_in_party() && !it.is_retainer())[..]
        {
            [only] => Some(only),
            _ => Some(chosen),
        }
    }

    pub fn party(&self) -> Vec<CreatureId> {
        self.present(Creature::is_in_party)
    }

    pub fn retainers_of(&self, employer: CreatureId) -> Vec<CreatureId> {
        self.campaign.creatures.keys_where(|it| {
            it.is_in_party() && it.sheet().and_then(|it| it.service).is_some_and(|it| it.employer == employer)
        })
    }

    /// A character's own roll, of which only the GMs learn the result.
    pub fn keep_secret(&mut self, id: CreatureId, trial: Trial) {
        let (by, who) = (Some(self.caller.user), Some((id, self.creature(id).name.clone())));
        self.campaign.put_on_screen(SecretRoll {
            by,
            asked_by: None,
            private_thread: self.caller.place.private_thread(),
            who,
            reason: None,
            trial: Secret::new(trial),
            is_paid: true,
        });
    }

    /// A ping adds its user to a private thread, so only a scene that is played in one pings there.
    pub fn may_ping_in(&self, place: Place) -> bool {
        !place.is_private_thread || self.scene().apart.is_some_and(|apart| apart.channel == place.channel)
    }

    pub fn creature(&self, id: CreatureId) -> &Creature {
        &self.campaign.creatures[id]
    }

    /// A second act in one kept round is allowed, but pointed out: it may be a command sent twice.
    pub fn has_acted(&self, id: CreatureId) -> bool {
        self.scene().keeps_rounds() && !self.creature(id).is_foe() && self.creature(id).round.acted
    }

    /// Hands a creature to a rule.
    pub fn apply<T>(
        &mut self,
        id: CreatureId,
        rule: impl FnOnce(&mut Creature, &Rules, &mut Cup<'v>) -> T,
    ) -> T {
        rule(self.campaign.creatures.edit(id), &self.rules, self.cup)
    }

    /// Hands each to a rule that changes nothing when it refuses. It is refused only if all of them are.
    pub fn apply_to_those_who_can<T>(
        &mut self,
        ids: Vec<CreatureId>,
        rule: impl Fn(&mut Creature, &Rules, &mut Cup<'v>) -> Refusable<T>,
    ) -> Refusable<Vec<T>> {
        let mut outcomes: Vec<_> = ids.into_iter().map(|id| self.apply(id, &rule)).collect();
        if outcomes.iter().any(Result::is_ok) {
            outcomes.retain(Result::is_ok);
        }
        outcomes.into_iter().collect()
    }

    pub fn stamp(&self) -> i64 {
        self.campaign.tallies.changes
    }

    /// Makes sure that a button for this offer works.
    pub fn keep_open(&mut self, offer: Offer) -> OfferKey {
        self.campaign.key_of(self.scene, &offer).unwrap_or_else(|| {
            self.notes.keys_used += 1;
            let key = OfferKey(self.caller.keys.wrapping_add(self.notes.keys_used));
            self.campaign.offers.insert(key, Offered { scene: self.scene, offer });
            key
        })
    }

    pub fn offer_to_gm(&mut self, offer: Offer) {
        let key = self.keep_open(offer);
        if !self.notes.reply.gm_offers.contains(&key) {
            self.notes.reply.gm_offers.push(key);
        }
    }

    /// A private thread with no scene of its own shares its foes and its haul with everyone.
    pub fn only_seems_private(&self) -> bool {
        self.caller.place.is_private_thread && !self.scene().is_private()
    }

    /// It takes the place of any that an earlier command offered.
    pub fn offer_encounter(&mut self, met: Wanderers) {
        let is_old = |(key, it): &(&OfferKey, &Offered)| {
            it.scene == self.scene
                && matches!(it.offer, Offer::Encounter { .. })
                && !self.notes.reply.gm_offers.contains(key)
        };
        for key in self.campaign.offers.iter().filter(is_old).map(|(key, _)| *key).collect::<Vec<_>>() {
            self.campaign.offers.remove(key);
        }
        self.offer_to_gm(Offer::Encounter { met, day: self.scene().day });
    }

    /// Lets the GM swap this command, while it is the latest change, for a shorter lapse of time.
    pub fn offer_instead(&mut self, lapse: Lapse) {
        self.offer_to_gm(Offer::Instead {
            back_to: self.campaign.tallies.entries + 1,
            stamp: self.stamp(),
            lapse,
        });
    }

    pub fn withdraw(&mut self, is_stale: impl Fn(&Offer) -> bool) {
        self.campaign.offers.remove_where(|it| it.scene == self.scene && is_stale(&it.offer));
    }

    /// Puts a button on the reply.
    pub fn offer(&mut self, offer: Offer) {
        let key = self.keep_open(offer);
        if !self.notes.reply.offers.contains(&key) {
            self.notes.reply.offers.push(key);
        }
    }
}

/// The outcome of an action that may stop to ask first.
pub enum Asked<Question, Done> {
    First(Question),
    Done(Done),
}

impl Play<'_, '_> {
    pub fn ask_first<Question, Done>(
        &mut self,
        question: Question,
        answers: impl IntoIterator<Item = Offer>,
    ) -> Refusable<Asked<Question, Done>> {
        self.notes.reply.asks_first = true;
        answers.into_iter().for_each(|answer| self.offer(answer));
        Ok(Asked::First(question))
    }
}

/// Stops an action at any depth, takes back what it has done, and asks the caller in private.
#[derive(thiserror::Error)]
#[error("{words}")]
pub struct Question {
    pub words: String,
    pub answers: Vec<Offer>,
}

impl Mistake for Question {}

impl std::fmt::Debug for Question {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.words)
    }
}

impl Play<'_, '_> {
    /// Refuses a player something that a GM may allow, with a button that asks them.
    pub fn leave_to_the_gm(&self, why: String, wish: String, plea: Plea) -> Refusable<()> {
        let answers = vec![Offer::Plead { plea: Box::new(plea), wish, at: self.scene().now() }];
        ensure!(self.is_gm(), Question { words: format!("{why} Nothing was changed."), answers });
        Ok(())
    }
}
