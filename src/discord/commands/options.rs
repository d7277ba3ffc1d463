//! What options share: choices, the usual descriptions, and autocomplete.

use std::str::FromStr;

use poise::{SlashArgError, SlashArgument};
use serenity::all::{
    AutocompleteChoice, CommandInteraction, CommandOptionType, CreateAutocompleteResponse,
    CreateCommandOption, ResolvedValue,
};
use strum::VariantNames;

use super::{Command, Context};
use crate::game::suggest::{self, Suggestion};
use crate::game::table::{Table, Visit};
use crate::markdown::clip;
use crate::view::rulebook;

const LONGEST_CHOICE: usize = 100;

/// A keyword as an option. It travels as its word, so reordering an enum changes nothing.
pub struct Choice<T>(pub T);

pub fn chosen<T>(choice: Option<Choice<T>>) -> Option<T> {
    choice.map(|choice| choice.0)
}

#[serenity::async_trait]
impl<T: FromStr + VariantNames> SlashArgument for Choice<T> {
    async fn extract(
        _: &serenity::all::Context,
        _: &CommandInteraction,
        value: &ResolvedValue<'_>,
    ) -> Result<Self, SlashArgError> {
        let word = if let ResolvedValue::String(word) = value { word.parse().ok() } else { None };
        word.map(Self).ok_or(SlashArgError::new_command_structure_mismatch("not one of the choices"))
    }

    fn create(option: CreateCommandOption) -> CreateCommandOption {
        T::VARIANTS.iter().fold(option.kind(CommandOptionType::String), |option, word| {
            option.add_string_choice(*word, *word)
        })
    }
}

/// Options that mean the same everywhere are described once, here.
pub fn fill_in_the_usual(command: &mut Command) {
    command.subcommands.iter_mut().for_each(fill_in_the_usual);
    for option in &mut command.parameters {
        let description = match &*option.name {
            "who" => {
                option.autocomplete_callback.get_or_insert(|ctx, typed| Box::pin(actors(ctx, typed)));
                "Who does it, if not your active character"
            }
            "target" => {
                option.autocomplete_callback.get_or_insert(|ctx, typed| Box::pin(targets(ctx, typed)));
                "A name, a band, party, or a comma list"
            }
            "modifier" => "A bonus, or below 0 a penalty",
            "reason" => "What it is for",
            _ => continue,
        };
        option.description.get_or_insert(description.into());
    }
}

fn respond(suggestions: Vec<Suggestion>) -> CreateAutocompleteResponse {
    let fitting = suggestions.into_iter().filter(|it| it.value.chars().count() <= LONGEST_CHOICE);
    let choices = fitting.map(|it| {
        AutocompleteChoice::new(clip(it.label.as_ref().unwrap_or(&it.value), LONGEST_CHOICE), it.value)
    });
    CreateAutocompleteResponse::new().set_choices(choices.collect())
}

async fn in_server(
    ctx: Context<'_>,
    suggest: impl FnOnce(&mut Visit) -> Vec<Suggestion> + Send + 'static,
) -> CreateAutocompleteResponse {
    let ask = super::ask(ctx);
    // Suggestions cannot be deferred. They are found in a task of their own, so that giving up leaves the server's queue in order.
    let found =
        tokio::spawn(async move { ask.turn_unhurried().await.ok()?.look(|visit| Ok(suggest(visit))).ok() });
    respond(
        tokio::time::timeout(ctx.data().patience, found)
            .await
            .ok()
            .and_then(Result::ok)
            .flatten()
            .unwrap_or_default(),
    )
}

/// The text of another option, as far as it has been typed.
fn sibling(ctx: Context<'_>, name: &str) -> Option<String> {
    let option = ctx.args.iter().find(|option| option.name == name)?;
    if let ResolvedValue::String(typed) = option.value { Some(typed.to_owned()) } else { None }
}

type Suggester = fn(&mut Table, Option<String>, &str) -> Vec<Suggestion>;

async fn in_campaign(ctx: Context<'_>, typed: &str, suggest: Suggester) -> CreateAutocompleteResponse {
    let (who, typed) = (sibling(ctx, "who"), typed.to_owned());
    in_server(ctx, move |visit| {
        visit.table().map(|mut table| suggest(&mut table, who, &typed)).unwrap_or_default()
    })
    .await
}

macro_rules! suggesters {
    ($($name:ident: $suggest:expr,)+) => {$(
        pub async fn $name(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
            in_campaign(ctx, typed, $suggest).await
        }
    )+};
}

suggesters! {
    actors: |table, _, typed| suggest::actors(table, typed),
    targets: |table, _, typed| suggest::targets(table, typed),
    characters: |table, _, typed| suggest::characters(table, typed),
    foes: |table, _, typed| suggest::foes(table, typed),
    classes: |table, _, typed| suggest::classes(table, typed),
    standard_gear: |table, _, typed| suggest::standard_gear(table, typed),
    secrets: |table, _, typed| suggest::secrets(table, typed),
    requests: |table, _, typed| suggest::requests(table, typed),
    carried: suggest::carried,
    weapons: suggest::weapons,
    spells: suggest::spells,
}

pub async fn campaigns(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    let typed = typed.to_owned();
    in_server(ctx, move |visit| suggest::campaigns(visit, &typed)).await
}

pub async fn macros(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    let typed = typed.to_owned();
    in_server(ctx, move |visit| suggest::macro_names(visit, &typed)).await
}

pub async fn settings(_: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    respond(suggest::settings(typed))
}

pub async fn setting_values(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    respond(suggest::setting_values(&sibling(ctx, "setting").unwrap_or_default(), typed))
}

pub async fn rules(_: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    respond(suggest::narrow(rulebook::titles(), typed))
}
