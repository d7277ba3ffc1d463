//! A module's own map, which only a GM is ever sent.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

/// A PNG or a JPEG, in base64. Its key's `index` is the level that it shows, or 0 for any.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Picture(String);

impl Picture {
    pub fn new(bytes: &[u8]) -> Self {
        Self(STANDARD.encode(bytes))
    }

    pub fn bytes(&self) -> Vec<u8> {
        STANDARD.decode(&self.0).unwrap_or_default()
    }

    /// In bytes.
    pub fn size(&self) -> usize {
        self.0.len() * 3 / 4
    }
}
