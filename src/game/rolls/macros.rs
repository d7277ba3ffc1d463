//! Saved rolls, and the names that a roll may use.

use crate::campaign::guild::Person;
use crate::dice::{Line, Scope, check_macro_name};
use crate::game::play::Visit;
use crate::game::prelude::*;
use crate::rules::book::rules::Rules;
use crate::rules::party::sheet::{Macros, Sheet};
use crate::text::keyword;

#[derive(Debug, thiserror::Error)]
#[error("There is no macro {} to delete. `/macro list` shows yours; a character's needs `who`.", quote(.0))]
struct NoSuchMacro(String);

impl Mistake for NoSuchMacro {}

/// A character's values and macros, then the user's own macros.
#[derive(Clone, Copy, Default)]
pub struct Names<'a> {
    sheet: Option<(&'a Sheet, &'a Rules)>,
    own: Option<&'a Macros>,
}

pub struct MacroChanged {
    pub name: String,
    pub dice: Option<String>,
    pub owner: Option<Name>,
}

/// The user's macros, and those of their active character.
pub struct MacroList(pub Vec<(Option<Name>, Macros)>);

impl<'a> Names<'a> {
    pub fn of_person(person: Option<&'a Person>) -> Self {
        Self { sheet: None, own: person.map(|person| &person.macros) }
    }

    /// A client may send a suggestion's label, `name: dice`, for its value. A long one is cut short.
    pub fn without_label(self, typed: &str) -> &str {
        let is_label = |(name, dice): &(&str, &str)| {
            let is_cut = |saved: &str| dice.strip_suffix('…').is_some_and(|start| saved.starts_with(start));
            self.saved_roll(name).is_some_and(|saved| saved == *dice || is_cut(saved))
        };
        typed.split_once(": ").filter(is_label).map_or(typed, |(name, _)| name)
    }

    pub fn without_own(self) -> Self {
        Self { own: None, ..self }
    }
}

impl Scope for Names<'_> {
    fn value(&self, name: &str) -> Option<i64> {
        let (sheet, rules) = self.sheet?;
        Some(keyword(name).map_or(sheet.level, |ability| sheet.modifier(ability, rules)))
    }

    fn saved_roll(&self, name: &str) -> Option<&str> {
        let lists = self.sheet.map(|(sheet, _)| &sheet.macros).into_iter().chain(self.own);
        lists.filter_map(|macros| macros.get(name)).map(String::as_str).next()
    }
}

impl Play<'_, '_> {
    /// The names open to `actor`, or else to the caller's active character.
    pub fn scope(&self, actor: Option<CreatureId>) -> Names<'_> {
        let sheet = actor.or_else(|| self.active()).and_then(|id| self.creature(id).sheet());
        Names { sheet: sheet.map(|sheet| (sheet, &self.rules)), ..Names::of_person(self.person) }
    }
}

/// Lets a macro that uses the sheet be checked where there is no sheet.
pub struct AnySheet<'a>(pub Names<'a>);

impl Scope for AnySheet<'_> {
    fn value(&self, name: &str) -> Option<i64> {
        self.0.value(name).or(Some(1))
    }

    fn saved_roll(&self, name: &str) -> Option<&str> {
        self.0.saved_roll(name)
    }
}

pub fn insert(macros: &mut Macros, name: &str, dice: &str) -> Refusable<()> {
    check_macro_name(name)?;
    limits::MACRO_TEXT.check(dice.chars().count())?;
    macros.insert(name.to_lowercase(), dice.to_owned());
    limits::MACROS.check(macros.len())?;
    Ok(())
}

/// Saves a macro, or with no `dice` deletes it. It is the character's if `who` is given, else the user's.
pub fn change(
    visit: &mut Visit,
    name: &str,
    dice: Option<String>,
    who: Option<String>,
) -> Refusable<MacroChanged> {
    // A client may send a suggestion's label, `name: dice`, for its value.
    let name = name.split_once(':').filter(|_| dice.is_none()).map_or(name, |(name, _)| name);
    let (name, dice) = (name.trim().to_lowercase(), dice.map(|dice| dice.trim().to_owned()));
    let change = |macros: &mut Macros| match &dice {
        Some(dice) => insert(macros, &name, dice),
        None => Ok(macros.remove(&name).map(drop).ok_or_else(|| NoSuchMacro(name.clone()))?),
    };
    // Reading it by name, once saved, also finds a macro that leads back to itself.
    let check = |names: Names| dice.as_ref().map(|_| Line::parse(&name, &AnySheet(names))).transpose();
    let owner = if let Some(who) = who {
        let mut play = visit.play()?;
        let id = play.actor(Act::Record, who)?;
        change(&mut play.campaign.creatures.edit(id).character_mut()?.macros)?;
        check(play.scope(Some(id)))?;
        Some(play.creature(id).name.clone())
    } else {
        let person = visit.guild.people.edit_or_default(visit.caller.user);
        change(&mut person.macros)?;
        check(Names::of_person(Some(person)))?;
        None
    };
    Ok(MacroChanged { name, dice, owner })
}

pub fn list(visit: &mut Visit) -> Refusable<MacroList> {
    let user = visit.caller.user;
    let campaign = visit.campaign_here().map(|id| &visit.guild.campaigns[&id]);
    let active = campaign.and_then(|campaign| campaign.creatures.get(&campaign.active(user)?));
    let characters = active.and_then(|it| Some((Some(it.name.clone()), it.sheet()?.macros.clone())));
    let own = visit.guild.people.get(&user).map(|person| (None, person.macros.clone()));
    Ok(MacroList(characters.into_iter().chain(own).filter(|(_, macros)| !macros.is_empty()).collect()))
}
