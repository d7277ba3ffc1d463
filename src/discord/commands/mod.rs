//! The slash commands. A handler names its options and its action, and knows no rule.

use serde_json::{Value, json};

mod admin;
mod adventure;
mod by_post;
mod combat;
mod effects;
mod exploration;
mod flight;
mod foes;
mod health;
mod magic;
mod map;
pub(crate) mod options;
mod party;
mod posts;
mod powers;
mod prelude;
mod reference;
mod rolls;
mod run;
mod stashes;
mod time;
mod treasure;

use self::run::Command;

pub fn all() -> Vec<Command> {
    let groups = [
        admin::commands,
        party::commands,
        combat::commands,
        rolls::commands,
        effects::commands,
        exploration::commands,
        adventure::commands,
        foes::commands,
        treasure::commands,
        health::commands,
        magic::commands,
        powers::commands,
        map::commands,
        by_post::commands,
        posts::commands,
        reference::commands,
        time::commands,
        flight::commands,
        stashes::commands,
    ];
    let mut commands: Vec<_> = groups.into_iter().flat_map(|group| group()).collect();
    commands.iter_mut().for_each(options::fill_in_the_usual);
    commands
}

/// The body of the request that registers them.
pub fn tree(commands: &[Command]) -> Value {
    let registered = |command: &Command| {
        let mut json = json!(command.create_as_slash_command());
        json["contexts"] = if command.guild_only { json!([0]) } else { json!([0, 1]) };
        json["integration_types"] = json!([0]);
        json
    };
    commands.iter().map(registered).collect()
}
