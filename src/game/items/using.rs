//! `/use`, for something that a character carries. Nothing is refused for what an unrevealed item truly is, since
//! the refusal would tell: it is used, and nothing happens.

use super::{curses, wear};
use crate::campaign::offer::Offer;
use crate::game::combat::attacks;
use crate::game::combat::attacks::Exchange;
use crate::game::effects::break_cover;
use crate::game::exploration::delve::DARK;
use crate::game::magic::casting;
use crate::game::magic::casting::Cast;
use crate::game::powers::fate::Fate;
use crate::game::powers::resolve::{release, resolve};
use crate::game::powers::source::{POTION, Source};
use crate::game::prelude::*;
use crate::markdown::plain;
use crate::rules::book::items::Form;
use crate::rules::combat::strike::Approach;
use crate::rules::effects::Effect;
use crate::rules::power::defence::is_a;
use crate::rules::power::held::Held;
use crate::rules::power::held::find_power;
use crate::rules::power::step::{Aim, Means, Step};
use crate::rules::power::step_notation::steps;
use crate::rules::treasure::item::Item;
use crate::rules::treasure::magic::Magic;
use crate::text::{fold, list};

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("{0} does nothing by itself. A GM can say what it does with `/gear make`.")]
    Plain(Name),
    #[error("{} has more than one use. Name one after a colon, like `{}: {}`. It has: {}.", .0, .0.as_typed(), .1[0].as_typed(), list(.1))]
    Which(Name, Vec<Name>),
    #[error("{} has no use called {}. It has: {}.", .0, quote(.1), list(.2))]
    NoSuchUse(Name, String, Vec<Name>),
    #[error("{0}: {1}.")]
    Cannot(Name, String),
    #[error("Name the `target` of {0}.")]
    NoTarget(Name),
    #[error("A potion is for one, and a friend.")]
    NotADrinker,
    #[error("{0} chooses whether to drink that. `/give` it to them.")]
    Unwilling(Name),
}

impl Mistake for Refused {}

pub struct ItemUsed {
    pub who: Name,
    /// As it was before.
    pub item: Item,
    /// By its looks.
    pub form: Form,
    /// If it has several.
    pub power: Option<Name>,
    /// Whoever else drank it.
    pub drinker: Option<Name>,
    pub was_put_on: bool,
    /// The spells that it turned out to hold.
    pub spells: Vec<Name>,
    pub fates: Vec<Fate>,
    pub attack: Option<Exchange>,
    pub spell: Option<Box<Cast>>,
    /// Only a GM is told, unless its name says.
    pub charges_left: Option<i64>,
    pub is_empty: bool,
    /// How many of a stack are left, if one was used up.
    pub left: Option<i64>,
}

/// The item that the words name, and any of its uses: `wand of cold`, `staff: fire ball`, or just `fire ball`.
pub fn named(play: &Play, id: CreatureId, typed: &str) -> Refusable<(Item, Option<String>)> {
    let (gear, rules) = (&play.creature(id).character()?.gear, &play.rules);
    let split = typed.rsplit_once(':').filter(|_| gear.labelled(typed).is_none());
    let (words, power) =
        split.map_or((typed, None), |(item, power)| (item.trim(), Some(power.trim().to_owned())));
    let by_its_use = |it: &&Item| {
        it.known_magic(rules)
            .is_some_and(|magic| magic.chosen_powers().any(|it| it.name.key() == fold(typed)))
    };
    // A `healing potion` is a `potion of healing`.
    let like = Item::new(words, 1, 0, rules).ok().and_then(|it| it.known_magic(rules));
    let is_alike = |it: &&Item| {
        let texts = |magic: &Magic| magic.powers.iter().map(|it| it.text.clone()).collect::<Vec<_>>();
        like.as_ref().zip(it.known_magic(rules)).is_some_and(|(like, own)| {
            like.form == own.form && (&like.traits, texts(like)) == (&own.traits, texts(&own))
        })
    };
    let found = gear.find(words, rules).map(|it| (it.clone(), power.clone()));
    found.or_else(|missing| {
        let alike = gear.items.iter().find(is_alike).map(|it| (it.clone(), power));
        alike
            .or_else(|| Some((gear.items.iter().find(by_its_use)?.clone(), Some(typed.to_owned()))))
            .ok_or(missing)
    })
}

/// Why this user gets nothing from this power.
fn hindrance(play: &Play, id: CreatureId, magic: &Magic, power: &Held) -> Option<String> {
    let (user, rules) = (play.creature(id), &play.rules);
    let own_list = user.sheet().and_then(|it| rules.class(it).spell_list.as_ref());
    let is_a_user = |kind: &Name| is_a(user, kind, rules) || own_list.is_some_and(|it| it.matches(kind));
    let casts = |spell: &Name| {
        own_list.is_some() && rules.book.spells.on_list(own_list).any(|(it, _)| it.matches(spell))
    };
    let is_read = magic.form == Form::Scroll;
    let reasons = [
        (!magic.is_ready(power), "it has nothing left for now".to_owned()),
        (
            !magic.users.is_empty() && !magic.users.iter().any(is_a_user),
            format!(
                "it is only for {}",
                list(magic.users.iter().map(|it| match it.key() {
                    "arcane" => "arcane casters".to_owned(),
                    _ => format!("{}s", it.as_typed()),
                }))
            ),
        ),
        (
            is_read && !power.spell().is_none_or(casts) && !play.is_gm(),
            "only a caster of that spell's list can read it, unless a GM does so for them".to_owned(),
        ),
        (
            magic.form == Form::Wand && user.has(|it| it.bars_wands),
            "no wand or staff works for them just now".to_owned(),
        ),
        (
            magic.form == Form::Ring
                && !magic.is_cursed
                && user.sheet().is_some_and(|it| it.gear.has_too_many_rings()),
            "with more than two rings on, none works".to_owned(),
        ),
    ];
    reasons.into_iter().find_map(|(holds, why)| holds.then_some(why))
}

fn chosen(item: &Item, magic: &Magic, typed: Option<&str>) -> Refusable<Option<Held>> {
    let all: Vec<_> = magic.chosen_powers().collect();
    let ready: Vec<_> = all.iter().copied().filter(|it| magic.is_ready(it)).collect();
    let names = || all.iter().map(|it| it.name.clone()).collect::<Vec<_>>();
    let first = ready.first().or(all.first()).map(|it| (*it).clone());
    match typed.filter(|_| !item.is_strange() && !all.is_empty()) {
        Some(typed) => find_power(all.iter().copied(), typed)
            .map(|it| Some(it.clone()))
            .ok_or_else(|| Refused::NoSuchUse(item.name.clone(), typed.to_owned(), names()).into()),
        // A flask is for throwing, and a ring's upkeep is no use of it.
        None if item.is_strange()
            || magic.form == Form::Flask
            || ready.iter().filter(|it| !it.is_a_note()).count() < 2 =>
        {
            Ok(first)
        }
        None => {
            Err(Refused::Which(item.name.clone(), ready.iter().map(|it| it.name.clone()).collect()).into())
        }
    }
}

/// Whoever cannot speak for themselves may be given anything. Anyone else's character takes only a known cure.
fn require_a_drinker(play: &Play, targets: &[CreatureId], item: &Item, magic: &Magic) -> Refusable<()> {
    let is_a_friend = |id: &CreatureId| play.is_gm() || !play.creature(*id).is_opponent();
    ensure!(targets.len() <= 1 && targets.iter().all(is_a_friend), Refused::NotADrinker);
    let helps = |it: &Held| {
        let is_a_cure = |it: &&Step| matches!(it, Step::Heal(_) | Step::Cure(_) | Step::If { .. });
        matches!(it.means, Means::Steps) && Step::walk(&it.steps).iter().all(is_a_cure)
    };
    let is_awake = targets.iter().any(|id| play.creature(*id).can_act());
    match play
        .anothers_character(targets)
        .filter(|_| is_awake && (item.is_strange() || !magic.powers.iter().all(helps)))
    {
        Some(other) => Err(Refused::Unwilling(other.clone()).into()),
        None => Ok(()),
    }
}

pub fn use_item(
    play: &mut Play,
    who: Pick,
    typed: &str,
    target: Option<String>,
    approach: &Approach,
) -> Refusable<ItemUsed> {
    let id = play.actor(Act::Record, who)?;
    let ((item, typed_power), rules) = (named(play, id, typed)?, play.rules.clone());
    let (form, is_strange) = (item.apparent_form(&rules), item.is_strange());
    let mut magic = item.magic_or_unknown(&rules)?.ok_or_else(|| Refused::Plain(item.name.clone()))?;
    let targets = target.clone().map(|it| play.find_all(it)).transpose()?.unwrap_or_default();
    play.actor(if form == Form::Scroll { Act::Cast } else { Act::Deed }, id)?;
    play.require_any_alive(&targets)?;
    let is_dark = play.creature(id).effects.0.iter().any(|it| it.name.as_typed() == DARK);
    ensure!(
        form != Form::Scroll || !is_dark,
        Refused::Cannot(item.name.clone(), "it is too dark to read".to_owned())
    );
    if form == Form::Potion {
        require_a_drinker(play, &targets, &item, &magic)?;
    }
    let is_in_use = play.creature(id).character()?.gear.is_in_use(&item);
    if form == Form::Arms && !is_in_use && item.dice(&rules).is_some() {
        play.apply(id, |it, rules, _| it.character_mut()?.gear.wield(&item, None, rules))?;
    }
    let mut used = ItemUsed {
        who: play.creature(id).name.clone(),
        drinker: targets
            .first()
            .filter(|it| form == Form::Potion && **it != id)
            .map(|it| play.creature(*it).name.clone()),
        was_put_on: !is_in_use && item.can_be_put_on(&rules) && (form.is_put_on() || magic.form.is_put_on()),
        item: item.clone(),
        form,
        power: None,
        spells: vec![],
        fates: vec![],
        attack: None,
        spell: None,
        charges_left: None,
        is_empty: false,
        left: None,
    };
    if used.was_put_on {
        play.apply(id, |it, rules, _| it.character_mut()?.gear.wear(&item, rules))?;
        used.fates = curses::after_putting_on(play, id, &item)?;
    }
    if is_strange {
        play.offer(Offer::Identify { item: item.name.clone() });
    }
    // Putting it on may have spent some of it.
    magic = wear::carried(play, id, &item).and_then(|it| it.magic(&rules)).unwrap_or(magic);
    if magic.spells.is_some() && !is_strange && typed_power.is_none() {
        magic.roll_contents(&rules, &mut play.cup.secret())?;
        used.spells = magic.powers.iter().filter_map(|it| it.spell().cloned()).collect();
        return wear::remember(play, id, &item, magic).map(|_| used);
    }
    let before = magic.clone();
    if magic.spells.is_some() {
        magic.roll_contents(&rules, &mut play.cup.secret())?;
    }
    let Some(power) = chosen(&item, &magic, typed_power.as_deref())? else {
        let is_idle = !is_strange && !used.was_put_on;
        ensure!(
            !is_idle,
            Refused::Cannot(item.name.clone(), "it works by itself while it is in use".to_owned())
        );
        return Ok(used);
    };
    used.power = (!is_strange && magic.chosen_powers().count() > 1 && power.spell().is_none())
        .then(|| power.name.clone());
    if let Some(why) = hindrance(play, id, &magic, &power) {
        // Only trying tells that the last charge has gone.
        let is_secret = is_strange || magic.charges_left() == Some(0) && !item.shows_its_charges();
        ensure!(is_secret, Refused::Cannot(item.name.clone(), why));
        used.is_empty = !is_strange;
        used.fates.extend(is_strange.then(|| Fate::for_gm(Some(item.name.clone()), why)));
        return if magic == before { Ok(used) } else { wear::remember(play, id, &item, magic).map(|_| used) };
    }
    let lacks_a_target = targets.is_empty() && power.needs_a_target() && matches!(power.means, Means::Steps);
    ensure!(is_strange || !lacks_a_target, Refused::NoTarget(item.name.clone()));
    magic.roll_contents(&rules, &mut play.cup.secret())?;
    if magic != before {
        wear::remember(play, id, &item, magic.clone())?;
    }
    let aim = Aimed { target, targets, approach };
    match release_on(play, id, &mut used, magic.form, &power, aim) {
        Ok(true) => (used.charges_left, used.left) = wear::spend(play, id, &item, magic, &power)?,
        Ok(false) => {}
        Err(refusal) if is_strange => {
            used.fates.push(Fate::for_gm(Some(item.name.clone()), plain(&refusal.to_string())))
        }
        Err(refusal) => return Err(refusal),
    }
    Ok(used)
}

struct Aimed<'a> {
    /// As it was typed.
    target: Option<String>,
    targets: Vec<CreatureId>,
    approach: &'a Approach,
}

/// Returns whether that took a use. A blow that misses takes none.
fn release_on(
    play: &mut Play,
    id: CreatureId,
    used: &mut ItemUsed,
    form: Form,
    power: &Held,
    Aimed { target, targets, approach }: Aimed,
) -> Refusable<bool> {
    let (item, source) = (&used.item, wear::source_of(play, id, &used.item, form));
    // Nobody misses a troll that lies regrowing.
    let are_fallen = !targets.is_empty() && targets.iter().all(|id| play.creature(*id).can_be_finished());
    match &power.means {
        Means::Attack { from_afar, .. } if !(are_fallen && form == Form::Flask) => {
            let approach = Approach {
                weapon: Some(item.label()),
                power: Some(power.clone()),
                is_by_an_item: true,
                ..approach.clone()
            };
            let exchange = attacks::attack(play, id.into(), target, None, &approach)?;
            let mut swings = exchange.volleys.iter().flat_map(|it| &it.swings);
            let is_spent = *from_afar || swings.any(|it| it.attack.has_hit() || it.attack.ac.is_none());
            used.attack = Some(exchange);
            return Ok(is_spent);
        }
        Means::Cast { spell, level } => {
            let mut cast =
                casting::cast_from_item(play, source, spell, *level, form == Form::Scroll, target)?;
            if item.is_strange() {
                (cast.spell, cast.rule.note) = (None, None);
            }
            used.spell = Some(Box::new(cast));
        }
        _ if targets.is_empty() && power.needs_a_target() => used
            .fates
            .push(Fate::for_gm(Some(item.name.clone()), format!("it was aimed at nobody: {}", power.text))),
        _ => used.fates.extend(carry_out(play, id, &source, power, &targets)?),
    }
    Ok(true)
}

fn carry_out(
    play: &mut Play,
    id: CreatureId,
    source: &Source,
    power: &Held,
    targets: &[CreatureId],
) -> Refusable<Vec<Fate>> {
    let drinker = *targets.first().unwrap_or(&id);
    let lasts = Step::walk(&power.steps).iter().any(|it| matches!(it, Step::Inflict(_)));
    if source.is_a_potion && lasts {
        let is_a_potion = |it: &Effect| it.source.as_ref().is_some_and(|it| it.key() == POTION);
        let drinking = play.campaign.creatures.edit(drinker);
        let (who, cancelled) = (drinking.who(), drinking.effects.end(is_a_potion));
        if !cancelled.is_empty() {
            let mut fates = vec![Fate::Said("The potions mix, and both are lost.".to_owned())];
            fates.extend(cancelled.iter().map(|it| Fate::Cured(who.clone(), Box::new(it.guarded()))));
            let sickness = steps(&play.rules.book.item_rules.mixed_potions)?;
            fates.extend(resolve(play, &Source::impersonal(None), &sickness, &[drinker])?);
            return Ok(fates);
        }
    }
    let broken = if power.needs_a_target() { break_cover(play, id).0 } else { vec![] };
    let mut fates: Vec<_> =
        broken.into_iter().map(|(who, effect)| Fate::Cured(who, Box::new(effect))).collect();
    // Named targets take the place of everyone near.
    let mut power = (**power).clone();
    if power.reach.aim == Aim::Allies && !targets.is_empty() {
        power.reach.aim = Aim::Targets;
    }
    fates.extend(release(play, source, &power, id, targets)?);
    Ok(fates)
}

/// Whether `/attack` names a flask or the like, which is used and not swung.
pub fn is_named_as_a_weapon(play: &mut Play, who: Pick, approach: &Approach) -> bool {
    let (id, rules) = (play.look_up(who).ok(), &play.rules);
    let item = id
        .zip(approach.weapon.as_ref())
        .and_then(|(id, typed)| play.creature(id).sheet()?.gear.find(typed, rules).ok());
    let attacks = |magic: Magic| {
        magic.chosen_powers().next().is_some_and(|it| matches!(it.means, Means::Attack { .. }))
    };
    item.filter(|it| it.dice(rules).is_none()).and_then(|it| it.known_magic(rules)).is_some_and(attacks)
}

/// What `/use` could be given for each thing that they carry, and whether it is aimed. Every unrevealed thing is
/// listed alike.
pub fn choices(play: &Play, id: CreatureId) -> Vec<(String, bool)> {
    let (Some(sheet), mut all) = (play.creature(id).sheet(), Vec::new()) else { return vec![] };
    for item in &sheet.gear.items {
        let Some(magic) = item.known_magic(&play.rules) else {
            all.extend(
                (item.is_strange() && item.apparent_form(&play.rules) != Form::Arms)
                    .then(|| (item.label(), true)),
            );
            continue;
        };
        // Whether the last charge has gone is no business of a menu's.
        let powers: Vec<_> =
            magic.chosen_powers().filter(|it| it.is_ready() && magic.spells.is_none()).collect();
        let is_aimed = |it: &Held| match &it.means {
            Means::Steps => {
                it.needs_a_target() || it.reach.aim == Aim::OwnOrOther && Step::are_felt(&it.steps)
            }
            _ => true,
        };
        match powers[..] {
            [] if magic.spells.is_some() || magic.form.is_put_on() && !sheet.gear.is_worn(item) => {
                all.push((item.label(), false))
            }
            [only] => all.push((item.label(), is_aimed(only))),
            _ => all.extend(
                powers.iter().map(|it| (format!("{}: {}", item.label(), it.name.as_typed()), is_aimed(it))),
            ),
        }
    }
    all
}
