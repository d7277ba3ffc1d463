//! Help, and the rules.

use super::options::{self, Choice, chosen};
use super::{Command, Context, Handled, answer, ask, visit};
use crate::discord::record::Manner;
use crate::discord::reply::Answer;
use crate::view::help::Topic;
use crate::view::{self, rulebook};

pub fn commands() -> Vec<Command> {
    vec![help(), rule()]
}

/// How to get from nothing to a first roll
#[poise::command(slash_command)]
async fn help(
    ctx: Context<'_>,
    #[description = "What to read about"] topic: Option<Choice<Topic>>,
) -> Handled {
    answer(&ask(ctx), async { Ok(Answer::private(view::help::help(chosen(topic).unwrap_or_default()))) })
        .await
}

/// Explain a rule as this campaign has it set
#[poise::command(slash_command)]
async fn rule(
    ctx: Context<'_>,
    #[description = "A rule, like C5 or sanity; lists them if left out"]
    #[autocomplete = "options::rules"]
    name: Option<String>,
) -> Handled {
    let manner = if name.is_some() { Manner::Shown } else { Manner::Private };
    visit(ctx, manner, move |visit| {
        let settings = visit.table().ok().map(|table| table.rules.settings);
        rulebook::explain(name.as_deref(), settings.as_ref())
    })
    .await
}
