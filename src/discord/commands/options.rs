//! What options share: choices, the usual descriptions, and autocomplete.

use std::str::FromStr;

use poise::{SlashArgError, SlashArgument};
use serenity::all::{
    AutocompleteChoice, CommandInteraction, CommandOptionType, CreateAutocompleteResponse,
    CreateCommandOption, ResolvedValue,
};
use strum::VariantNames;

use super::run::{Command, Context, incoming};
use crate::game::play::{Play, Visit};
use crate::game::suggest::{self, Suggestion};
use crate::markdown::clip;
use crate::session::run::Session;
use crate::view::admin::rulebook;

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

/// Options that mean the same everywhere are described once, here. A `who` that is not the one
/// acting says which it is: `Whose` or `Whom`.
pub fn fill_in_the_usual(command: &mut Command) {
    command.subcommands.iter_mut().for_each(fill_in_the_usual);
    for option in &mut command.parameters {
        macro_rules! completed {
            ($suggest:ident, $description:literal) => {{
                option.autocomplete_callback.get_or_insert(|ctx, typed| Box::pin($suggest(ctx, typed)));
                $description
            }};
        }
        let description = match &*option
            .description
            .take_if(|it| ["Whose", "Whom"].contains(&&**it))
            .unwrap_or(option.name.clone())
        {
            "who" => completed!(actors, "Who does it, if not your active character"),
            "Whose" => completed!(characters, "Whose, if not your active character's"),
            "Whom" => completed!(targets, "Whom to ask; the party if left out, except in a private thread"),
            "target" => completed!(targets, "A name, a band, party, or a comma list"),
            "weapon" => completed!(weapons, "A weapon carried, fists, or dice; the one in hand if left out"),
            "modifier" => "A bonus, or below 0 a penalty",
            "reason" => "What it is for",
            "cover" => "Creatures in the way of a missile",
            "range" => "A missile's range",
            "thrown" => "Throw it",
            "behind" => "A backstab",
            "blind" => "Only GMs see the results",
            _ => continue,
        };

        option.description.get_or_insert(description.into());
    }
}

pub fn respond(suggestions: Vec<Suggestion>) -> CreateAutocompleteResponse {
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
    let asker = incoming(ctx);
    // Suggestions cannot be deferred. They are found in a task of their own, so that giving up leaves the server's queue in order.
    let found = tokio::spawn(async move {
        Session::unhurried(&asker.errand).await.ok()?.look(|visit| Ok(suggest(visit))).ok()
    });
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

type Suggester = fn(&mut Play, Option<String>, &str) -> Vec<Suggestion>;

pub async fn in_campaign(ctx: Context<'_>, typed: &str, suggest: Suggester) -> CreateAutocompleteResponse {
    let (who, typed) = (sibling(ctx, "who"), typed.to_owned());
    in_server(ctx, move |visit| {
        visit.play().map(|mut play| suggest(&mut play, who, &typed)).unwrap_or_default()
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
    actors: |play, _, typed| suggest::actors(play, typed),
    targets: |play, _, typed| suggest::targets(play, typed),
    characters: |play, _, typed| suggest::characters(play, typed),
    foes: |play, _, typed| suggest::foes(play, typed),
    classes: |play, _, typed| suggest::classes(play, typed),
    standard_gear: |play, _, typed| suggest::standard_gear(play, typed),
    secrets: |play, _, typed| suggest::secrets(play, typed),
    requests: |play, _, typed| suggest::requests(play, typed),
    conditions: |play, _, typed| suggest::conditions(play, typed),
    effects: |play, _, typed| suggest::effects(play, typed),
    carried: suggest::carried,
    weapons: suggest::weapons,
    spells: suggest::spells, listed_spells: suggest::listed_spells, skills: suggest::skills,
    usable: suggest::usable,
wares: |play, _, typed| suggest::wares(play, typed),
monsters: |play, _, typed| suggest::monsters(play, typed),
tables: |play, _, typed| suggest::tables(play, typed),
adventures: |play, _, typed| suggest::adventures(play, typed),
rooms: |play, _, typed| suggest::rooms(play, typed),
hauled: |play, _, typed| suggest::hauled(play, typed),
unrevealed: |play, _, typed| suggest::unrevealed(play, typed),
terrains: |play, _, typed| suggest::narrow(play.rules.book.terrain.names(), typed),
treasure_types: |play, _, typed| suggest::narrow(play.rules.book.treasure.names(), typed),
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
