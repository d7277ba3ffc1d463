//! Writing a campaign in files that Discord will carry: plain JSON if that fits, or else gzip, or else several.

use std::cell::Cell;
use std::io::{self, BufWriter, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde::{Serialize, Serializer};
use serde_json::Value;
use tokio::runtime::Handle;

use super::history::History;
use super::limits::{ENTRIES, LONGEST_ENTRY, REST, UNPACKED, check_values};
use super::shape;
use crate::campaign::moving::{OlderLog, Volume, Whereabouts};
use crate::ids::{CampaignId, CreatureId};
use crate::limits::UPLOAD;
use crate::refusal::{Mistake, Refusable};
use crate::rules::book::rules::Rules;
use crate::rules::creature::Creature;
use crate::store::batch::text;
use crate::store::error::StoreError;
use crate::store::lease::Lease;
use crate::store::upgrade::VERSION;

/// A tenth is kept free, for an editor that indents more deeply or ends lines with CRLF.
const PLAIN: i64 = UPLOAD.most * 9 / 10;
/// Entries that stay in the campaign's own file when the rest need others, so that it can be played alone.
const RECENT: usize = 1_000;
/// A file of older entries ends here, packed, which leaves room for one more and for what gzip holds back.
const VOLUME: i64 = UPLOAD.most - LONGEST_ENTRY as i64 * 3 / 2;
/// Or here, unpacked, since an import holds all of it at once.
const VOLUME_UNPACKED: i64 = 32 << 20;

#[derive(Debug, thiserror::Error)]
#[error(
    "Even compressed and without its log, this campaign is too large for one file. Delete what is no longer used, such as characters, macros or tables, or ask whoever hosts the bot for a backup."
)]
struct TooLarge;

impl Mistake for TooLarge {}

/// A campaign and its log at one moment.
pub struct Export {
    fields: Value,
    rules: Rules,
    /// Each with its id, as JSON, which takes a fifth of the memory and is freed in one block.
    creatures: Vec<u8>,
    whereabouts: Whereabouts,
    ids: i64,
    secret_entries: i64,
    history: History,
}

pub struct Packed {
    /// The ending of each one's name, and its bytes. The campaign's own comes first.
    pub files: Vec<(String, Vec<u8>)>,
    pub entries: usize,
}

#[derive(Serialize)]
struct Document<'a, C, L> {
    format: i64,
    #[serde(flatten)]
    fields: &'a Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    older_log: Option<&'a OlderLog>,
    characters: C,
    log: L,
}

/// A list whose items are made as they are written.
struct Streamed<I>(Cell<Option<I>>);

impl<I: Iterator<Item: Serialize>> Serialize for Streamed<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.take().into_iter().flatten())
    }
}

/// Fails once more is written than there is room for.
struct Capped<W> {
    inner: W,
    room: i64,
}

impl<W: Write> Write for Capped<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.room -= bytes.len() as i64;
        if self.room < 0 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.inner.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

impl Export {
    /// Takes what it needs, so that the lease can go before the writing starts.
    pub async fn of(lease: &mut Lease, campaign: CampaignId) -> Result<Self, StoreError> {
        let history = History::begin(&lease.open().path, campaign).await?;
        Ok(lease.work(|guild| {
            let campaign = &guild.campaigns[&campaign];
            let mut creatures = Vec::new();
            for creature in campaign.creatures.iter() {
                serde_json::to_writer(&mut creatures, &creature).expect("records are plain data");
            }
            Self {
                fields: shape::fields_of(campaign),
                rules: campaign.rules(),
                creatures,
                whereabouts: Whereabouts::of(campaign),
                ids: campaign.tallies.ids,
                secret_entries: campaign.tallies.secret_entries,
                history,
            }
        }))
    }

    /// It blocks, so it needs a thread of its own.
    pub fn write(mut self) -> Result<Refusable<Packed>, StoreError> {
        let packed = self.pack();
        Handle::current().block_on(self.history.end());
        packed
    }

    fn pack(&mut self) -> Result<Refusable<Packed>, StoreError> {
        if !self.could_be_imported() {
            return Ok(Err(TooLarge.into()));
        }
        let entries = Handle::current().block_on(self.history.survey())?;
        let mut plain = Capped { inner: Vec::new(), room: PLAIN };
        if self.write_with(&mut serde_json::Serializer::pretty(&mut plain), None)? {
            return Ok(Ok(Packed { files: vec![(".json".to_owned(), plain.inner)], entries }));
        }
        drop(plain);
        if ENTRIES.check(entries).is_ok()
            && let Some(whole) = self.compressed(None)?
        {
            return Ok(Ok(Packed { files: vec![whole], entries }));
        }
        let mut older = OlderLog {
            export: rand::random(),
            files: Vec::new(),
            readership: self.whereabouts.readership(Handle::current().block_on(self.history.acts())?),
            ids: self.ids,
            secret_entries: self.secret_entries,
        };
        let mut files = Vec::new();
        for recent in [RECENT, 0] {
            while let most @ 1.. = entries.saturating_sub(recent + older.entries()) {
                files.push(self.next_volume(&mut older, most)?);
            }
            if let Some(own) = self.compressed(Some(&older))? {
                files.insert(0, own);
                return Ok(Ok(Packed { files, entries }));
            }
        }
        Ok(Err(TooLarge.into()))
    }

    /// Holds the fields to the limits of an import. The log and the characters are always within theirs.
    fn could_be_imported(&self) -> bool {
        let fields = text(&self.fields);
        REST.check(fields.len()).is_ok() && check_values([&*fields]).is_ok()
    }

    /// The campaign's own file, if it fits.
    fn compressed(&mut self, older: Option<&OlderLog>) -> Result<Option<(String, Vec<u8>)>, StoreError> {
        let mut packer =
            GzEncoder::new(Capped { inner: Vec::new(), room: UPLOAD.most }, Compression::default());
        let mut unpacked = BufWriter::new(Capped { inner: &mut packer, room: UNPACKED.most });
        let is_whole = self.write_with(&mut serde_json::Serializer::new(&mut unpacked), older)?
            && unpacked.flush().is_ok();
        drop(unpacked);
        Ok(packer.finish().ok().filter(|_| is_whole).map(|packed| (".json.gz".to_owned(), packed.inner)))
    }

    /// A file of as many as fit of the `most` entries that follow those in `older`, to which it is added.
    fn next_volume(&mut self, older: &mut OlderLog, most: usize) -> Result<(String, Vec<u8>), StoreError> {
        let number = older.files.len() + 1;
        let volume = text(&Volume { export: older.export, number, readership: older.readership.clone() });
        let mut packer = GzEncoder::new(Vec::new(), Compression::default());
        write!(packer, r#"{{"format":{VERSION},"volume":{volume},"log":["#)?;
        let (mut written, mut unpacked) = (0, 0);
        for entry in self.history.entries(older.entries()).take(most) {
            let json = text(&entry?);
            write!(packer, "{}{json}", if written == 0 { "" } else { "," })?;
            (written, unpacked) = (written + 1, unpacked + json.len() as i64);
            if packer.get_ref().len() as i64 >= VOLUME || unpacked >= VOLUME_UNPACKED {
                break;
            }
        }
        write!(packer, "]}}")?;
        older.files.push(written);
        Ok((format!("-older-log-{number}.json.gz"), packer.finish()?))
    }

    /// Leaves out the entries that `older` has. Returns whether there was room for the rest.
    fn write_with(
        &mut self,
        serializer: impl Serializer,
        older: Option<&OlderLog>,
    ) -> Result<bool, StoreError> {
        let mut failure = None;
        let entries = self.history.entries(older.map_or(0, OlderLog::entries));
        let entries = entries.map_while(|entry| entry.map_err(|error| failure = Some(error)).ok());
        let creatures = serde_json::Deserializer::from_slice(&self.creatures).into_iter();
        let characters = creatures.map(|read: Result<(CreatureId, Creature), _>| {
            let (id, creature) = read.expect("a record reads as it was written");
            shape::listed(id, &creature, &self.rules)
        });
        let document = Document {
            format: VERSION,
            fields: &self.fields,
            older_log: older,
            characters: Streamed(Some(characters).into()),
            log: Streamed(Some(entries).into()),
        };
        let fits = document.serialize(serializer).is_ok();
        drop(document);
        failure.map_or(Ok(fits), Err)
    }
}
