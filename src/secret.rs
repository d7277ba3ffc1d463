//! Values that players must not learn.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A value that only a GM's view can open. It has no `Display`, and its `Debug` tells nothing.
#[derive(Clone, PartialEq)]
pub struct Secret<T> {
    value: T,
    kept: bool,
}

impl<T> Secret<T> {
    pub fn new(value: T) -> Self {
        Self::when(true, value)
    }

    /// For what is secret about some creatures only, such as hit points.
    pub fn when(kept: bool, value: T) -> Self {
        Self { value, kept }
    }

    /// The value, if anyone may know it.
    pub fn public(&self) -> Option<&T> {
        (!self.kept).then_some(&self.value)
    }

    /// The value, whoever is asking. `clippy.toml` makes each caller give a reason.
    pub fn disclose(&self) -> &T {
        &self.value
    }
}

impl<T> fmt::Debug for Secret<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret")
    }
}

impl<T: Serialize> Serialize for Secret<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.value.serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Secret<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self::new)
    }
}
