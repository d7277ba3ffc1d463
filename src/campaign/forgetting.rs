//! Removing one user's id and words from a campaign's records, and from what is kept to undo its changes.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::edits::Edit;
use super::offer::Offer;
use super::state::{CREATURE, Campaign};
use super::undo::Earlier;
use crate::ids::{CampaignId, UserId};
use crate::rules::creature::Role;

/// The fields of a sheet that hold its player's own words.
pub const OWN_WORDS: [&str; 3] = ["last_words", "orders", "macros"];

impl Campaign {
    /// Their characters stay, unowned.
    pub fn forget(&mut self, user: UserId) {
        self.players.remove(user);
        self.seats.edit().gms.remove(&user);
        self.tallies.edit().last_acted.remove(&user);
        self.secrets.remove_where(|roll| roll.by == Some(user) && !roll.is_owed());
        for number in self.secrets.keys_where(|roll| roll.by == Some(user)) {
            let roll = self.secrets.edit(number);
            (roll.by, roll.reason) = (None, None);
        }
        for number in self.secrets.keys_where(|roll| roll.asked_by == Some(user)) {
            let roll = self.secrets.edit(number);
            (roll.asked_by, roll.reason) = (None, None);
        }
        self.offers.remove_where(|it| matches!(it.offer, Offer::Class { player, .. } if player == user));
        self.quiet.remove(user);
        self.drafts.remove(user);
        self.notebook.remove_where(|note| note.by == user);
        self.portraits.remove_where(|portrait| portrait.by == user);
        self.requests.remove_where(|request| request.by == user);
        for id in self.creatures.keys_where(|it| it.belongs_to(user)) {
            if let Role::Character(sheet) = &mut self.creatures.edit(id).role {
                (sheet.player, sheet.last_words, sheet.orders) = (None, None, None);
                sheet.macros.clear();
            }
        }
        let mention = format!("<@{user}>");
        for number in self.notebook.keys_where(|note| note.text.contains(&mention)) {
            let note = self.notebook.edit(number);
            note.text = note.text.replace(&mention, "someone");
        }
        for writer in self.drafts.keys_where(|draft| draft.contains(&mention)) {
            let draft = self.drafts.edit(writer);
            *draft = draft.replace(&mention, "someone");
        }
    }

    /// Leaves each change able to be undone, but unable to bring the user back. Call it before [`Self::forget`].
    pub fn forget_in_undo_data(&self, user: UserId, mut changes: Vec<&mut Vec<Earlier>>) {
        let id = json!(user);
        let names_them = |it: &Earlier| json!(it.edits).to_string().contains(&id.to_string());
        let once_theirs =
            changes.iter().flat_map(|it| it.iter()).filter(|it| it.kind == CREATURE && names_them(it));
        let now_theirs = self.creatures.keys_where(|it| it.belongs_to(user)).into_iter().map(i64::from);
        let theirs: BTreeSet<_> = once_theirs.map(|it| it.key).chain(now_theirs).collect();
        let mut scratch = Campaign::blank(CampaignId::default());
        for change in &mut changes {
            change.retain(|it| it.key != user.0);
            for it in change.iter_mut() {
                if it.kind == CREATURE && theirs.contains(&it.key) {
                    it.edits.retain(|edit| !OWN_WORDS.iter().any(|field| edit.passes_through(field)));
                }
                it.edits.iter_mut().for_each(|edit| edit.erase(&id));
                if let Some(record) = it.edits.first().and_then(Edit::whole_record).filter(|_| names_them(it))
                {
                    it.edits[0] = Edit::whole(scratch.without(user, it, record));
                }
            }
        }
    }

    /// A record as forgetting the user would leave it. The campaign is only somewhere to work.
    fn without(
        &mut self,
        user: UserId,
        Earlier { kind, key, .. }: &Earlier,
        record: &Value,
    ) -> Option<Value> {
        self.put(kind, *key, Some(&record.to_string())).ok()?;
        self.forget(user);
        let (.., records) = self.records().into_iter().find(|(known, ..)| known == kind)?;
        let left = records.value(*key);
        records.roll_back();
        left
    }
}
