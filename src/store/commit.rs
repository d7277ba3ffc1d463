//! One command's writes, as the statements of one transaction.

use serde::Serialize;
use serde_json::json;

use super::batch::{Batch, text};
use super::forget::{self, UndoData};
use super::rows::{range, row_id};
use super::upgrade::VERSION;
use crate::campaign::guild::{Guild, Written};
use crate::campaign::log::Entry;
use crate::campaign::undo::Earlier;
use crate::ids::{CampaignId, MessageId, UserId};
use crate::post::{Address, Letter, LetterId};
use crate::rules::cup::Throws;

/// Interactions are remembered for an hour, in the units of their ids. A token dies much sooner.
const REMEMBERED: i64 = 3_600_000 << 22;

pub struct NewEntry {
    pub campaign: CampaignId,
    pub entry: Entry,
    pub throws: Throws,
    pub earlier: Option<Vec<Earlier>>,
}

/// What a command writes beside the records that it changed.
#[derive(Default)]
pub struct Commit {
    /// Committing the same one twice fails.
    pub interaction: Option<i64>,
    pub entries: Vec<NewEntry>,
    /// Entries from a file, which are kept whole and cost none of the action's budget.
    pub imported: Vec<NewEntry>,
    pub letters: Vec<Letter>,
    /// Entries, by campaign and serial, whose unsent letters go too.
    pub undone: Vec<(CampaignId, i64)>,
    /// The entry that reports that undo, and the data for a redo.
    pub redo: Option<(CampaignId, i64, Vec<Earlier>)>,
    /// The entry that reported an undo, which is now redone.
    pub redone: Option<(CampaignId, i64)>,
    /// Who may read which of `entries` from outside its room.
    pub readers: Vec<(UserId, CampaignId, i64)>,
    pub forgotten: Option<UserId>,
    /// Without whatever it held of the user who is forgotten.
    pub undo_data: Vec<UndoData>,
    pub reworded: Vec<Reworded>,
}

/// New texts for a post's entry. It has one for the GMs only while it is taken back.
pub struct Reworded {
    pub campaign: CampaignId,
    pub serial: i64,
    pub public: String,
    pub gm: Option<String>,
}

/// What a command has done to the server's state.
#[derive(Default)]
pub(super) struct Changes {
    pub records: Vec<Written>,
    pub deleted: Option<CampaignId>,
}

/// A letter that need not be sent again.
pub struct Receipt {
    pub letter: LetterId,
    /// Its log entry, and the id of the message that Discord made of it.
    pub link: Option<(CampaignId, i64, MessageId)>,
}

impl Changes {
    pub fn of(guild: &mut Guild) -> Self {
        Self { records: guild.written(), deleted: guild.removed() }
    }

    pub fn is_empty(&self) -> bool {
        self.records.is_empty() && self.deleted.is_none()
    }
}

impl Commit {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
            && self.imported.is_empty()
            && self.letters.is_empty()
            && self.undone.is_empty()
            && self.redone.is_none()
            && self.forgotten.is_none()
            && self.reworded.is_empty()
    }

    /// Whether an unsent letter must now stay unsent.
    pub(super) fn cancels(&self, letter: &Letter, deleted: Option<CampaignId>) -> bool {
        let concerns = |user| names(letter, user) && !matches!(letter.to, Address::Channel(_));
        letter.campaign.zip(letter.entry).is_some_and(|entry| self.undone.contains(&entry))
            || (deleted.is_some() && letter.campaign == deleted)
            || self.forgotten.is_some_and(concerns)
    }

    /// What becomes of an unsent public letter that names a user who is being forgotten. Others await it too.
    pub(super) fn rewrites(&self, letter: &Letter) -> Option<Letter> {
        let user = self.forgotten.filter(|user| names(letter, *user))?;
        let mut letter = letter.clone();
        letter.post.text = letter.post.text.replace(&format!("<@{user}>"), "someone");
        letter.post.pings.retain(|pinged| *pinged != user);
        Some(letter)
    }
}

fn names(letter: &Letter, user: UserId) -> bool {
    json!([letter.to, letter.post]).to_string().contains(&user.to_string())
}

const HANDLED: &str = "INSERT INTO handled SELECT value FROM $rows;";
const EXPIRE: &str = "DELETE FROM handled WHERE interaction < (SELECT value FROM $rows);";
pub(super) const PUT: &str =
    "INSERT INTO records SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4 FROM $rows WHERE true
    ON CONFLICT DO UPDATE SET json = excluded.json, version = excluded.version;";
const DROP: &str = "DELETE FROM records WHERE (campaign, kind, key) IN (SELECT value ->> 0, value ->> 1, value ->> 2 FROM $rows);";
const LOG: &str = "INSERT INTO log (id, number, at, room, channel, actor, quoted, undone, public, gm, dice, earlier, version, voice, confidant)
    SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5, value ->> 6, value ->> 7,
        value ->> 8, value ->> 9, value ->> 10, value ->> 11, value ->> 12, value ->> 13, value ->> 14 FROM $rows;";
const SUBJECTS: &str = "INSERT INTO subjects SELECT value ->> 0, value ->> 1 FROM $rows;";
const UNDONE: &str = "UPDATE log SET undone = 1 WHERE id IN (SELECT value FROM $rows);";
const READERS: &str = "INSERT INTO readers SELECT value ->> 0, value ->> 1 FROM $rows;";
/// Only a run of undos with no change between them can all be put back.
const LAPSE_REDO: &str =
    "DELETE FROM redo WHERE id BETWEEN $row ->> 0 AND (SELECT max(id) FROM log INDEXED BY log_undoable
    WHERE earlier IS NOT NULL AND undone = 0 AND id BETWEEN $row ->> 0 AND $row ->> 1);";
const KEEP_REDO: &str = "INSERT INTO redo SELECT value ->> 0, value ->> 1, value ->> 2 FROM $rows;";
const REDONE: &str = "UPDATE log SET undone = 0 WHERE id IN (SELECT value FROM redo, json_each(entries) WHERE redo.id = $row ->> '$');
    DELETE FROM redo WHERE id = $row ->> '$';";
/// A post that is put back gets a new message.
const REWORD: &str = "UPDATE log SET public = $row ->> 1, gm = $row ->> 2, message = iif(gm IS NULL, message, NULL) WHERE id = $row ->> 0;";
const SENT: &str = "DELETE FROM outbox WHERE cause = $row ->> 0 AND part = $row ->> 1;";
const LINK: &str = "UPDATE log SET message = $row ->> 1 WHERE id = $row ->> 0 AND message IS NULL;";
const POST: &str = "INSERT OR REPLACE INTO outbox SELECT value ->> 0, value ->> 1, value ->> 2 FROM $rows;";
const DELETE_CAMPAIGN: &str = "DELETE FROM records WHERE campaign = (SELECT value ->> 0 FROM $rows);
    DELETE FROM log WHERE id BETWEEN (SELECT value ->> 1 FROM $rows) AND (SELECT value ->> 2 FROM $rows);
    DELETE FROM redo WHERE id BETWEEN (SELECT value ->> 1 FROM $rows) AND (SELECT value ->> 2 FROM $rows);
    DELETE FROM readers WHERE entry BETWEEN (SELECT value ->> 1 FROM $rows) AND (SELECT value ->> 2 FROM $rows);
    DELETE FROM subjects WHERE entry BETWEEN (SELECT value ->> 1 FROM $rows) AND (SELECT value ->> 2 FROM $rows);";
const FORGET: &str = "DELETE FROM readers WHERE reader IN (SELECT value FROM $rows);
    UPDATE log SET public = iif(public IS NULL, NULL, '(removed)'), gm = iif(public IS NULL, '(removed)', NULL), dice = NULL,
        actor = nullif(actor, user.value), quoted = NULL, voice = NULL FROM $rows AS user WHERE user.value IN (actor, quoted);
    UPDATE log SET confidant = NULL WHERE confidant = (SELECT value FROM $rows);
    UPDATE log SET public = replace(public, '<@' || user.value || '>', 'someone'), gm = replace(gm, '<@' || user.value || '>', 'someone')
        FROM $rows AS user WHERE instr(public, user.value) OR instr(gm, user.value);";

pub(super) fn batch(commit: &Commit, changes: &Changes, receipts: &[Receipt]) -> Batch {
    let Changes { records, deleted } = changes;
    let mut batch = Batch::default();
    batch.each(HANDLED, commit.interaction);
    // Now and then is enough, and keeps it off most commands' path.
    batch.each(EXPIRE, commit.interaction.filter(|id| (id >> 22) % 64 == 0).map(|id| id - REMEMBERED));
    let (put, dropped): (Vec<_>, Vec<_>) =
        records.iter().partition(|record| record.difference.after.is_some());
    batch.each(
        PUT,
        put.iter().map(|it| (it.campaign.0, it.kind, it.difference.key, &it.difference.after, VERSION)),
    );
    batch.each(DROP, dropped.iter().map(|it| (it.campaign.0, it.kind, it.difference.key)));
    let entries = || commit.imported.iter().chain(&commit.entries);
    batch.each(LOG, entries().map(log_row));
    let subjects = entries()
        .flat_map(|new| new.entry.subjects.iter().map(|id| (id.0, row_id(new.campaign, new.entry.serial))));
    batch.each(SUBJECTS, subjects);
    batch.each(READERS, commit.readers.iter().map(|(user, id, serial)| (user.0, row_id(*id, *serial))));
    let undone: Vec<_> = commit.undone.iter().map(|(campaign, serial)| row_id(*campaign, *serial)).collect();
    if let Some((campaign, serial, earlier)) = &commit.redo {
        batch.once_per_row(LAPSE_REDO, [range(*campaign)]);
        batch.each(KEEP_REDO, [(row_id(*campaign, *serial), text(&undone), text(earlier))]);
    }
    batch.each(UNDONE, undone);
    batch.once_per_row(REDONE, commit.redone.map(|(campaign, serial)| row_id(campaign, serial)));
    batch.once_per_row(SENT, receipts.iter().map(|receipt| receipt.letter));
    let links = receipts.iter().filter_map(|receipt| receipt.link);
    batch.once_per_row(LINK, links.map(|(campaign, serial, message)| (row_id(campaign, serial), message.0)));
    batch.once_per_row(
        REWORD,
        commit.reworded.iter().map(|it| (row_id(it.campaign, it.serial), &it.public, &it.gm)),
    );
    batch.each(POST, commit.letters.iter().map(|letter| (letter.id.0, letter.id.1, text(letter))));
    batch.each(DELETE_CAMPAIGN, deleted.map(|campaign| (campaign.0, range(campaign).0, range(campaign).1)));
    batch.each(FORGET, commit.forgotten.map(i64::from));
    forget::rewrite(&mut batch, &commit.undo_data);
    batch.erases = deleted.is_some() || commit.forgotten.is_some();
    batch
}

fn log_row(new: &NewEntry) -> impl Serialize {
    let Entry { serial, number, at, room, channel, actor, quoted, undone, ref public, ref gm, .. } =
        new.entry;
    let dice = (!new.throws.is_empty()).then(|| text(&new.throws));
    let [actor, quoted] = [actor, quoted].map(|user| user.map(i64::from));
    (
        row_id(new.campaign, serial),
        number,
        at,
        room.0,
        channel.0,
        actor,
        quoted,
        undone,
        public,
        gm,
        dice,
        new.earlier.as_ref().map(text),
        VERSION,
        new.entry.voice.as_ref().map(text),
        new.entry.confidant.map(i64::from),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::post::Post;
    use crate::store::{StoreError, contents, file};

    fn commit(interaction: i64, text: &str) -> Batch {
        let letter = Letter {
            id: (interaction, 0),
            written_at: 0,
            campaign: None,
            entry: None,
            to: Address::Gm(UserId(1)),
            post: Post::text(text),
            retry_at: 0,
        };
        let commit = Commit { interaction: Some(interaction), letters: vec![letter], ..Commit::default() };
        batch(&commit, &Changes::default(), &[])
    }

    #[tokio::test]
    async fn commands_are_synced_again_after_each_unsynced_write() {
        let folder = tempfile::tempdir().unwrap();
        let connection = &mut file::create(&folder.path().join("1.db")).await.unwrap();
        // The later ones use statements that were prepared for the first.
        for interaction in 1..4 {
            commit(interaction, "note").run_unsynced(connection).await.unwrap();
            let mode = sqlx::query_scalar("SELECT * FROM pragma_synchronous").fetch_one(&mut *connection);
            assert_eq!(mode.await.ok(), Some(2));
        }
    }

    #[tokio::test]
    async fn a_repeated_or_unfitting_commit_writes_nothing_and_leaves_no_transaction_open() {
        let folder = tempfile::tempdir().unwrap();
        let connection = &mut file::create(&folder.path().join("1.db")).await.unwrap();
        commit(1, "first").run(connection).await.unwrap();
        let repeated = commit(1, "again").run(connection).await;
        assert!(matches!(repeated, Err(StoreError::Repeated)), "{repeated:?}");
        // SQLite reports this limit as it does a full disk.
        sqlx::raw_sql("PRAGMA max_page_count = 1").execute(&mut *connection).await.unwrap();
        let unfitting = commit(2, &"long".repeat(50_000)).run(connection).await;
        assert!(matches!(unfitting, Err(StoreError::Full)), "{unfitting:?}");
        commit(2, "second").run(connection).await.unwrap();
        let outbox = contents::read(connection).await.unwrap().outbox;
        assert_eq!(outbox.iter().map(|letter| &letter.post.text).collect::<Vec<_>>(), ["first", "second"]);
    }
}
