//! Reading an export a part at a time, since all of it as one JSON value would be many times its size.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::Read;

use flate2::read::MultiGzDecoder;
use serde::Deserializer;
use serde::de::{DeserializeOwned, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::limits::{CHARACTERS, DICE, ENTRIES, REST, UNPACKED, check_values};
use super::shape::{self, Misread};
use crate::campaign::moving::{Carried, Parcel};
use crate::limits::Limit;
use crate::markdown::escape;
use crate::refusal::{Mistake, Refusable, ensure};
use crate::rules::cup::Throws;
use crate::store::upgrade::VERSION;

const GZIP: [u8; 2] = [0x1f, 0x8b];
/// Far more than any export has.
const MOST_FIELDS: usize = 1_000;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("That file is cut off: it ends on line {0}, before its JSON does. Export it again.")]
    CutOff(usize),
    #[error("That file is not JSON: {}.", escape(.0))]
    NotJson(String),
    #[error(
        "That file is not a Hireling export, with a `format` and `characters`. Make one with `/campaign export`."
    )]
    Foreign,
    #[error(
        "That export is format {0}, and this Hireling reads up to format {VERSION}. Ask whoever hosts it to upgrade."
    )]
    Newer(i64),
    #[error("That compressed file is cut off or damaged. Export it again.")]
    Corrupt,
    #[error("That file unpacks to more than {} MiB, which is the most that an export can.", UNPACKED.most >> 20)]
    UnpacksTooLarge,
}

impl Mistake for Refused {}

/// An upload's bytes, unpacked if they are compressed.
pub fn unpack(bytes: Vec<u8>) -> Refusable<Vec<u8>> {
    if !bytes.starts_with(&GZIP) {
        return Ok(bytes);
    }
    // Measuring it first refuses a file that is too large without holding any of it.
    let mut measured = MultiGzDecoder::new(&*bytes).take(UNPACKED.most as u64 + 1);
    let size = std::io::copy(&mut measured, &mut std::io::sink()).or(Err(Refused::Corrupt))?;
    let mut unpacked = Vec::with_capacity(UNPACKED.check(size).or(Err(Refused::UnpacksTooLarge))? as usize);
    MultiGzDecoder::new(&*bytes).read_to_end(&mut unpacked).or(Err(Refused::Corrupt))?;
    Ok(unpacked)
}

/// What a file holds, and its log, of the right shape but not yet checked.
pub fn read(text: &str) -> Refusable<(Parcel, Vec<Carried>)> {
    let file: &RawValue = serde_json::from_str(text).map_err(|error| match error.is_eof() {
        true => Refused::CutOff(error.line()),
        false => Refused::NotJson(error.to_string()),
    })?;
    let mut fields = file.deserialize_map(Fields).or(Err(Refused::Foreign))?;
    let version = fields.remove("format").and_then(|format| format.get().parse().ok());
    let (characters, volume) = (fields.remove("characters"), fields.remove("volume"));
    let version = match version {
        Some(newer) if newer > VERSION => return Err(Refused::Newer(newer).into()),
        Some(version @ 1..) if characters.is_some() != volume.is_some() => version,
        _ => return Err(Refused::Foreign.into()),
    };
    let characters = characters.map(|list| items("characters", list, CHARACTERS)).transpose()?;
    let entries = items("log", fields.remove("log").unwrap_or(RawValue::NULL), ENTRIES)?;
    let log = entries.into_iter().enumerate().map(logged).collect::<Refusable<_>>()?;
    let rest = || fields.values().chain(&volume).map(|field| field.get());
    REST.check(rest().map(str::len).sum::<usize>())?;
    check_values(rest())?;
    if let Some(volume) = volume {
        return Ok((Parcel::Volume(typed("volume", value(volume))?), log));
    }
    let older = typed("older_log", fields.remove("older_log").map_or(Value::Null, value))?;
    let rest = fields.into_iter().map(|(name, field)| (name, value(field))).collect();
    let campaign = shape::campaign_of(version, rest, characters.into_iter().flatten().map(value))?;
    Ok((Parcel::Campaign(Box::new(campaign), older), log))
}

fn typed<T: DeserializeOwned>(at: &str, value: Value) -> Result<T, Misread> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        Misread(format!("{at}.{}", error.path()).trim_end_matches('.').to_owned(), error.inner().to_string())
    })
}

/// JSON that nests too deeply for serde becomes a string, which is then refused as the wrong type.
fn value(json: &RawValue) -> Value {
    json.get().parse().unwrap_or_else(|_| json.get().into())
}

fn logged((index, json): (usize, &RawValue)) -> Refusable<Carried> {
    const NO_SUCH_FACE: &str = "Each die is its sides and then a face that it has, like [20, 14].";
    let (mut entry, at) = (value(json), |field| format!("log[{index}]{field}"));
    let open: Option<Vec<(u32, u32)>> = typed(&at(".dice"), shape::take(&mut entry, "dice"))?;
    let readers: Option<BTreeSet<_>> = typed(&at(".readers"), shape::take(&mut entry, "readers"))?;
    let (open, readers) = (open.unwrap_or_default(), readers.unwrap_or_default());
    DICE.check(open.len())?;
    ensure!(
        open.iter().all(|(sides, face)| (1..=*sides).contains(face)),
        Misread(at(".dice"), NO_SUCH_FACE.to_owned())
    );
    Ok(Carried { entry: typed(&at(""), entry)?, throws: Throws { open, ..Throws::default() }, readers })
}

fn items<'a>(name: &str, list: &'a RawValue, limit: Limit) -> Refusable<Vec<&'a RawValue>> {
    let not_a_list = |_| Misread(name.to_owned(), "It is not a list.".to_owned());
    let (items, beyond) = list.deserialize_seq(Items(limit)).map_err(not_a_list)?;
    limit.check(items.len() + beyond)?;
    items.iter().try_for_each(|item| check_values([item.get()]))?;
    Ok(items)
}

/// Reads a list's items as far as the limit, and only counts the rest.
struct Items(Limit);

impl<'a> Visitor<'a> for Items {
    type Value = (Vec<&'a RawValue>, usize);

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let (mut items, mut beyond) = (Vec::new(), 0);
        while items.len() < self.0.most as usize
            && let Some(item) = list.next_element()?
        {
            items.push(item);
        }
        while list.next_element::<IgnoredAny>()?.is_some() {
            beyond += 1;
        }
        Ok((items, beyond))
    }
}

struct Fields;

impl<'a> Visitor<'a> for Fields {
    type Value = BTreeMap<String, &'a RawValue>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        let fields = std::iter::from_fn(|| object.next_entry().transpose());
        let fields: Vec<_> = fields.take(MOST_FIELDS).collect::<Result<_, _>>()?;
        if fields.len() == MOST_FIELDS {
            Err(A::Error::custom("too many fields"))
        } else {
            Ok(fields.into_iter().collect())
        }
    }
}
