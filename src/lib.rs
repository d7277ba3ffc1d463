//! Hireling, a Discord bot for old-school tabletop games. The library exists for its own binary and tests.

mod budget;
mod campaign;
mod dice;
mod discord;
mod game;
mod hash;
mod host;
mod ids;
mod limits;
mod local;
mod markdown;
mod post;
mod reading;
mod refusal;
mod rules;
mod secret;
mod session;
mod store;
mod text;
mod view;
mod wall_clock;

pub use host::run;

/// For this crate's own tests, benchmarks and fuzz target. It is no part of the API, and may change freely.
#[doc(hidden)]
pub mod testing {
    pub mod dice {
        pub use crate::dice::*;
    }

    pub mod reading {
        pub use crate::reading::*;
    }

    pub mod map {
        pub use crate::rules::map::{layout, plan, survey};
        pub use crate::view::map::drawing;
    }

    pub mod local {
        pub use crate::local::*;
    }
}
