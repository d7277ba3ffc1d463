//! What goes with people's own words: who speaks a post, portraits, and the GM's notes.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use crate::ids::{CreatureId, PortraitId, UserId};
use crate::limits;
use crate::refusal::Mistake;
use crate::text::Name;
use crate::wall_clock::UnixTime;

/// The kinds that Discord takes for an avatar, and how a file of each begins.
const KINDS: [(&str, &[u8]); 3] =
    [("png", b"\x89PNG\r\n\x1a\n"), ("jpeg", b"\xff\xd8\xff"), ("gif", b"GIF8")];

/// Who speaks a post. Its entry's `actor` wrote it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Voice {
    pub name: Name,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub portrait: Option<PortraitId>,
    /// It is a later part of the long post in the entry before.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub continues: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Portrait {
    /// With none, it belongs to whoever the GM speaks as under `name`.
    pub character: Option<CreatureId>,
    pub name: Name,
    pub by: UserId,
    pub image: Image,
}

/// A picture itself, as a `data:` address, which a webhook and a web page both take.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Image(Arc<str>);

#[derive(Debug, thiserror::Error)]
pub enum BadImage {
    #[error("A portrait is a PNG, JPEG or GIF picture, and that is none of them.")]
    Kind,
    #[error(
        "A portrait can be up to {} KiB, and that is {} KiB. Shrink it: 256 pixels a side is plenty.",
        limits::PORTRAIT.most >> 10,
        .0.div_ceil(1 << 10)
    )]
    Size(usize),
}

impl Mistake for BadImage {}

impl Image {
    fn check_size(bytes: usize) -> Result<(), BadImage> {
        if bytes as i64 > limits::PORTRAIT.most { Err(BadImage::Size(bytes)) } else { Ok(()) }
    }

    pub fn new(bytes: &[u8]) -> Result<Self, BadImage> {
        Self::check_size(bytes.len())?;
        let (kind, _) = KINDS.iter().find(|(_, start)| bytes.starts_with(start)).ok_or(BadImage::Kind)?;
        Ok(Self(format!("data:image/{kind};base64,{}", STANDARD.encode(bytes)).into()))
    }

    pub fn address(&self) -> &str {
        &self.0
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.0.split_once(',').and_then(|(_, digits)| STANDARD.decode(digits).ok()).unwrap_or_default()
    }

    /// In bytes.
    pub fn size(&self) -> usize {
        self.0.split_once(',').map_or(0, |(_, digits)| digits.trim_end_matches('=').len() * 3 / 4)
    }
}

/// It is written afresh, so that nothing but a picture comes in from a file.
impl TryFrom<String> for Image {
    type Error = BadImage;

    fn try_from(address: String) -> Result<Self, BadImage> {
        let bytes = address.split_once(";base64,").and_then(|(_, digits)| STANDARD.decode(digits).ok());
        Self::new(&bytes.ok_or(BadImage::Kind)?)
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Note {
    pub by: UserId,
    pub at: UnixTime,
    /// As typed.
    pub text: String,
}
