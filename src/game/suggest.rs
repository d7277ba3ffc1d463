//! What autocomplete may offer the caller. It never holds what they could not find by typing.

use crate::game::adventure::{library, rooms};
use crate::game::exploration::skills;
use crate::game::items::choices;
use crate::game::pick::Pick;
use crate::game::treasure::{ground, revealing, stashes};
use crate::markdown::clip;
use crate::rules::magic::casting::repertoire;
use crate::rules::power::held::Held;
use crate::rules::treasure::item::Item;
use std::borrow::Cow;

use strum::VariantNames;

use super::admin::seats;
use super::admin::setup::{NAME, PACE};
use super::pick::PARTY;
use super::play::{Play, Visit};
use super::rolls::macros;
use crate::rules::book::settings::Setting;
use crate::rules::combat::approach::BRAWLING;
use crate::rules::creature::Creature;
use crate::rules::party::sheet::Sheet;
use crate::text::{fold, keyword, plain_letters};

const MOST: usize = 25;

/// A value, and the longer label that it may be shown with.
pub struct Suggestion {
    pub value: String,
    pub label: Option<String>,
}

/// Those that start with what was typed, and then those that hold it.
pub fn narrow<T: AsRef<str>>(values: impl IntoIterator<Item = T>, typed: &str) -> Vec<Suggestion> {
    rank(values.into_iter().map(|value| (fold(value.as_ref()), value)), typed)
}

fn rank<K: AsRef<str>, T: AsRef<str>>(keyed: impl Iterator<Item = (K, T)>, typed: &str) -> Vec<Suggestion> {
    let typed = plain_letters(typed);
    let (mut starting, mut holding) = (Vec::<String>::new(), Vec::new());
    for (key, value) in keyed {
        let key = if key.as_ref().is_ascii() {
            Cow::from(key.as_ref())
        } else {
            plain_letters(key.as_ref()).into()
        };
        let found = if key.starts_with(&typed) { &mut starting } else { &mut holding };
        if found.len() < MOST
            && key.contains(&typed)
            && !found.iter().any(|earlier| earlier == value.as_ref())
        {
            found.push(value.as_ref().to_owned());
        }
        if starting.len() == MOST {
            break;
        }
    }
    starting.into_iter().chain(holding).take(MOST).map(|value| Suggestion { value, label: None }).collect()
}

/// Completes the last item of a comma list.
fn in_list(typed: &str, suggest: impl FnOnce(&str) -> Vec<Suggestion>) -> Vec<Suggestion> {
    let Some((before, last)) = typed.rsplit_once(',') else { return suggest(typed) };
    suggest(last)
        .into_iter()
        .map(|last| Suggestion { value: format!("{before}, {}", last.value), label: None })
        .collect()
}

fn creatures(play: &Play, typed: &str, party: bool, wanted: impl Fn(&Creature) -> bool) -> Vec<Suggestion> {
    let seen = || play.campaign.creatures.values().filter(|it| play.can_name(it) && wanted(it));
    // Foes come first because they are few, and are what a fight is typed at.
    let ordered = seen().filter(|it| it.is_foe()).chain(seen().filter(|it| !it.is_foe()));
    let names =
        ordered.flat_map(|it| it.foe().and_then(|foe| foe.band.as_ref()).into_iter().chain([&it.name]));
    let keyed =
        party.then_some((PARTY, PARTY)).into_iter().chain(names.map(|name| (name.key(), name.as_typed())));
    in_list(typed, |last| rank(keyed, last))
}

pub fn targets(play: &Play, typed: &str) -> Vec<Suggestion> {
    creatures(play, typed, true, |it| it.scene == play.scene && it.is_alive() && !it.is_retired())
}

pub fn actors(play: &Play, typed: &str) -> Vec<Suggestion> {
    let (is_gm, user) = (play.is_gm(), play.caller.user);
    creatures(play, typed, is_gm, |it| is_gm || it.belongs_to(user))
}

pub fn characters(play: &Play, typed: &str) -> Vec<Suggestion> {
    creatures(play, typed, false, |it| !it.is_foe())
}

pub fn foes(play: &Play, typed: &str) -> Vec<Suggestion> {
    creatures(play, typed, false, Creature::is_foe)
}

pub fn conditions(play: &Play, typed: &str) -> Vec<Suggestion> {
    narrow(play.rules.book.conditions.names(), typed)
}

pub fn effects(play: &Play, typed: &str) -> Vec<Suggestion> {
    let borne = play
        .campaign
        .creatures
        .values()
        .filter(|it| it.scene == play.scene && (play.is_gm() || !it.is_hidden()))
        .flat_map(|it| &it.effects.0);
    narrow(borne.filter(|it| play.is_gm() || !it.secret).map(|it| it.name.as_typed()), typed)
}

pub fn classes(play: &Play, typed: &str) -> Vec<Suggestion> {
    narrow(play.rules.book.classes().map(|class| class.name.as_typed()), typed)
}

pub fn standard_gear(play: &Play, typed: &str) -> Vec<Suggestion> {
    in_list(typed, |last| narrow(play.rules.book.gear_names(), last))
}

fn sheet<'a>(play: &'a mut Play, who: Option<String>) -> Option<&'a Sheet> {
    let id = play.look_up(who).ok()?;
    play.creature(id).sheet()
}

pub fn carried(play: &mut Play, who: Option<String>, typed: &str) -> Vec<Suggestion> {
    in_list(typed, |last| {
        narrow(sheet(play, who).iter().flat_map(|sheet| &sheet.gear.items).map(|item| item.label()), last)
    })
}

pub fn weapons(play: &mut Play, who: Option<String>, typed: &str) -> Vec<Suggestion> {
    let rules = play.rules.clone();
    let items = sheet(play, who).into_iter().flat_map(|sheet| &sheet.gear.items);
    let fists = rules.settings.brawling.is_on().then(|| BRAWLING[0].to_owned());
    narrow(items.filter(|item| item.dice(&rules).is_some()).map(|item| item.label()).chain(fists), typed)
}

pub fn spells(play: &mut Play, who: Option<String>, typed: &str) -> Vec<Suggestion> {
    let (rules, own) = (play.rules.clone(), powers(play, who.clone(), |it| it.spell().is_some()));
    if who.is_some() && !own.is_empty() {
        return narrow(own, typed);
    }
    match sheet(play, who.clone()).map(|sheet| repertoire(sheet, &rules)).filter(|own| !own.is_empty()) {
        Some(own) => in_list(typed, |last| narrow(own.iter().map(|(name, _)| name.as_typed()), last)),
        None => listed_spells(play, who, typed),
    }
}

pub fn listed_spells(play: &mut Play, who: Option<String>, typed: &str) -> Vec<Suggestion> {
    let rules = play.rules.clone();
    let list = sheet(play, who).and_then(|sheet| rules.class(sheet).spell_list.as_ref());
    let mut spells: Vec<_> = rules.book.spells.on_list(list).collect();
    spells.sort_by_key(|(_, rule)| rule.level.0);
    narrow(spells.iter().map(|(name, _)| name.as_typed()), typed)
}

pub fn skills(play: &mut Play, who: Option<String>, typed: &str) -> Vec<Suggestion> {
    let (rules, is_gm) = (play.rules.clone(), play.is_gm());
    match sheet(play, who).filter(|_| !is_gm) {
        Some(sheet) => narrow(skills::open_to(sheet, &rules).into_iter().map(|(name, _)| name), typed),
        None => narrow(rules.book.skills.names().chain([skills::TURN_UNDEAD]), typed),
    }
}

pub fn wares(play: &Play, typed: &str) -> Vec<Suggestion> {
    in_list(typed, |last| narrow(play.rules.book.prices.names(), last))
}

/// A player is offered only the rule set's, since a campaign's own are its GM's secret.
pub fn monsters(play: &Play, typed: &str) -> Vec<Suggestion> {
    let kept = play.campaign.bestiary.values().filter(|_| play.is_gm()).map(|it| it.name.as_typed());
    narrow(kept.chain(play.rules.book.monsters.names()), typed)
}

pub fn tables(play: &Play, typed: &str) -> Vec<Suggestion> {
    narrow(
        play.campaign.tables.values().filter(|it| it.is_open || play.is_gm()).map(|it| it.name.as_typed()),
        typed,
    )
}

pub fn adventures(play: &Play, typed: &str) -> Vec<Suggestion> {
    narrow(play.campaign.adventures.values().filter(|_| play.is_gm()).map(|it| &it.name), typed)
}

pub fn rooms(play: &Play, typed: &str) -> Vec<Suggestion> {
    let all = library::find(play, None).into_iter().flat_map(|key| &play.campaign.adventures[key].rooms);
    narrow(all.filter(|it| it.key.is_some()).map(|it| clip(&rooms::title(it), 90)), typed)
}

pub fn hauled(play: &Play, typed: &str) -> Vec<Suggestion> {
    let haul = &play.scene().haul;
    let valuables = haul.valuables.iter().map(|it| it.name.as_typed().to_owned());
    in_list(typed, |last| narrow(haul.magic.iter().map(Item::label).chain(valuables), last))
}

pub fn stashes(play: &Play, typed: &str) -> Vec<Suggestion> {
    let all = stashes::show(play, None).into_iter().flat_map(|it| it.0);
    narrow(all.map(|it| String::from(it.stash.name)), typed)
}

pub fn stashed(play: &Play, typed: &str) -> Vec<Suggestion> {
    let all =
        stashes::show(play, None).into_iter().flat_map(|it| it.0).filter(|it| it.is_in_reach || play.is_gm());
    in_list(typed, |last| narrow(all.flat_map(|it| it.stash.items).map(|it| it.label()), last))
}

pub fn lying(play: &Play, typed: &str) -> Vec<Suggestion> {
    let all = ground::lying(play.campaign, play.scene).into_iter().flat_map(|it| it.items);
    in_list(typed, |last| narrow(all.map(|it| it.label()), last))
}

pub fn unrevealed(play: &Play, typed: &str) -> Vec<Suggestion> {
    narrow(revealing::unrevealed(play), typed)
}

pub fn settings(typed: &str) -> Vec<Suggestion> {
    narrow([PACE, NAME].iter().chain(<Setting as VariantNames>::VARIANTS), typed)
}

pub fn setting_values(setting: &str, typed: &str) -> Vec<Suggestion> {
    let paces: &[&str] = if fold(setting) == PACE { &["12h", "24h", "2d", "1 week", "off"] } else { &[] };
    narrow(keyword(setting).map_or(paces, Setting::values), typed)
}

pub fn campaigns(visit: &Visit, typed: &str) -> Vec<Suggestion> {
    narrow(seats::run_by_caller(visit).map(|campaign| campaign.setup.name.as_typed()), typed)
}

/// Only names that start with what was typed: a phone sends the first suggestion on Enter, and that
/// must never turn `d6` into a macro.
pub fn macro_names(visit: &mut Visit, typed: &str) -> Vec<Suggestion> {
    let typed = typed.trim().to_lowercase();
    let saved = macros::list(visit).into_iter().flat_map(|list| list.0).flat_map(|(_, macros)| macros);
    let fitting = saved.filter(|(name, _)| name.starts_with(&typed)).take(MOST);
    fitting.map(|(name, dice)| Suggestion { label: Some(format!("{name}: {dice}")), value: name }).collect()
}

pub fn secrets(play: &Play, typed: &str) -> Vec<Suggestion> {
    let campaign = &*play.campaign;
    let dying = campaign
        .creatures
        .values()
        .filter(|it| it.countdown.is_some())
        .map(|it| (it.name.as_typed().to_owned(), "countdown".to_owned()));
    let rolls = campaign.secrets.iter().rev().map(|(number, roll)| {
        let about = roll
            .who
            .iter()
            .map(|(_, name)| name.as_typed())
            .chain(roll.reason.iter().map(|reason| reason.as_typed()));
        (format!("roll {number}"), crate::text::list(about))
    });
    let all = dying
        .chain(rolls)
        .map(|(value, about)| Suggestion { label: Some(format!("{value} · {about}")), value });
    all.filter(|it| play.is_gm() && it.label.iter().any(|label| fold(label).contains(&fold(typed))))
        .take(MOST)
        .collect()
}

pub fn requests(play: &Play, typed: &str) -> Vec<Suggestion> {
    let campaign = &*play.campaign;
    let open = campaign.requests.values().rev().filter(|request| play.is_gm() && request.is_open(campaign));
    narrow(open.map(|request| request.title(campaign)), typed)
}

/// The powers of the foe that is named, or of any here if a GM has named nobody.
fn powers(play: &mut Play, who: Option<String>, wanted: fn(&Held) -> bool) -> Vec<String> {
    let ids = who.map_or(Ok(play.present(Creature::is_alive)), |who| play.find_all(who)).unwrap_or_default();
    let foes = ids.into_iter().filter_map(|id| play.creature(id).foe()).filter(|_| play.is_gm());
    foes.flat_map(|foe| &foe.powers)
        .filter(|it| it.is_chosen() && it.is_ready() && wanted(it))
        .map(|it| it.name.as_typed().to_owned())
        .collect()
}

pub fn usable(play: &mut Play, who: Option<String>, typed: &str) -> Vec<Suggestion> {
    let carrier = play.look_up(Pick::from(who.clone())).ok().filter(|id| play.require_owner(*id).is_ok());
    let items =
        carrier.map(|id| choices::usable(play, id)).unwrap_or_default().into_iter().map(|(words, _)| words);
    narrow(items.chain(powers(play, who, |_| true)), typed)
}
