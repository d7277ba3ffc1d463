//! What a character carries, wears and wields.

use crate::reading::amounts::{Good, Thing};
use crate::rules::book::items::Form;
use crate::rules::power::step::When;
use crate::rules::treasure::coins::COPPER_IN_GOLD;
use crate::rules::treasure::goods;
use crate::rules::treasure::magic::Magic;
use crate::text::{is_same_noun, plain_letters};
use serde::{Deserialize, Serialize};

use super::item::Item;
use crate::limits;
use crate::markdown::escape;
use crate::refusal::{Mistake, Refusable, ensure};
use crate::rules::amount::check_amount;
use crate::rules::book::rules::Rules;
use crate::rules::cup::Modifiers;
use crate::text::{Name, fold, keywords, list, quote};

keywords! {
    /// H4: where the +1 of two weapons goes.
    #[derive(Default)]
    pub enum Stance { #[default] Attack, Damage, Armour }
}

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("Nothing on the sheet is called {}. See `/gear list`, or add it with `/gear add`.", quote(.0))]
    NotCarried(String),
    #[error("{} could be: {}.", quote(.0), escape(.1))]
    Ambiguous(String, String),
    #[error("The sheet has only {1} of {0}.")]
    TooFew(Name, i64),
    #[error("{0} is not a weapon. To make it one, add it with `damage`.")]
    NotAWeapon(Name),
    #[error("{0} is not armour, a shield, or anything that does something when it is worn.")]
    NotWorn(Name),
    #[error("Fighting with two weapons needs one-handed melee weapons, and {0} is not one.")]
    NotForPairing(Name),
    #[error("A shield cannot be used with two weapons. Put one away with `/gear stow`.")]
    ShieldWithTwoWeapons,
    #[error("A shield cannot be used with {0}, which takes both hands. `/gear wield` something else first.")]
    ShieldWithTwoHands(Name),
    #[error("The sheet already has a different {0}. Give this one another name.")]
    Unlike(Name),
    #[error("The gear in use includes {}, which is not among the items.", quote(.0))]
    InUseButNotCarried(String),
}

impl Mistake for Refused {}

/// One to a hand. With more, only a cursed one works.
const MOST_RINGS: usize = 2;

/// What is in use is named by [`Item::key`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Gear {
    pub items: Vec<Item>,
    main: Option<String>,
    offhand: Option<String>,
    armour: Option<String>,
    shield: Option<String>,
    /// Rings, cloaks and the like.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    worn: Vec<String>,
    pub stance: Stance,
    /// Ammunition that a search may find.
    pub loosed: Vec<Item>,
}

impl Gear {
    /// With nothing in use, as in a stash.
    pub fn holding(items: Vec<Item>) -> Self {
        Self { items, ..Self::default() }
    }

    /// The line that has this [`Item::key`].
    pub fn keyed(&self, key: &str) -> Option<&Item> {
        self.items.iter().find(|item| key.starts_with(item.name.key()) && item.key() == key)
    }

    pub fn main(&self) -> Option<&Item> {
        self.keyed(self.main.as_ref()?)
    }

    pub fn offhand(&self) -> Option<&Item> {
        self.keyed(self.offhand.as_ref()?)
    }

    pub fn armour(&self) -> Option<&Item> {
        self.keyed(self.armour.as_ref()?)
    }

    pub fn shield(&self) -> Option<&Item> {
        self.keyed(self.shield.as_ref()?)
    }

    pub fn is_worn(&self, item: &Item) -> bool {
        !self.worn.is_empty() && self.worn.contains(&item.key())
    }

    pub fn is_in_use(&self, item: &Item) -> bool {
        let key = Some(item.key());
        self.is_worn(item) || [&self.main, &self.offhand, &self.armour, &self.shield].contains(&&key)
    }

    fn rings_on(&self) -> usize {
        self.items.iter().filter(|it| self.is_worn(it) && it.is_a_ring()).count()
    }

    pub fn has_too_many_rings(&self) -> bool {
        self.rings_on() > MOST_RINGS
    }

    /// Each item in use whose traits count.
    pub fn working(&self) -> impl Iterator<Item = (&Item, &Magic)> {
        let kept = self.items.iter().filter_map(|it| Some((it, it.magic.as_deref()?)));
        kept.filter(|(_, magic)| magic.works_by_itself()).filter(|(item, magic)| {
            let is_in_place = if magic.form.is_put_on() {
                self.is_worn(item)
            } else {
                self.is_in_use(item) && !self.is_worn(item)
            };
            let is_crowded = magic.form == Form::Ring && !magic.is_cursed && self.has_too_many_rings();
            is_in_place && !is_crowded && magic.charges_left() != Some(0)
        })
    }

    /// Only the best counts. An unrevealed one adds what it has over the best that is known, so that no working changes.
    pub fn protection(&self, rules: &Rules) -> Modifiers {
        let counts = |it: &&Item| self.is_worn(it) && !(it.is_a_ring() && self.has_too_many_rings());
        let all: Vec<_> =
            self.items.iter().filter(counts).filter_map(|item| item.protection(rules)).collect();
        let known = all.iter().map(Modifiers::shown_total).fold(0, i64::max);
        let best = all.iter().map(Modifiers::total).fold(0, i64::max);
        Modifiers::default().with(known, "protection").with_veiled(best - known, "protection", true)
    }

    pub fn find(&self, typed: &str, rules: &Rules) -> Refusable<&Item> {
        if let Some(item) = self.labelled(typed) {
            return Ok(item);
        }
        match &goods::read(typed, rules)?.goods[..] {
            [Good::Thing(thing)] => self.find_thing(thing, rules),
            _ => Err(Refused::NotCarried(typed.to_owned()).into()),
        }
    }

    /// Named just as the sheet names it, whatever else the words could be read as.
    pub fn labelled(&self, typed: &str) -> Option<&Item> {
        let plain = |text: &str| (fold(text), text.contains(" -"));
        self.items.iter().find(|item| plain(&item.label()) == plain(typed))
    }

    pub fn find_thing(&self, thing: &Thing, rules: &Rules) -> Refusable<&Item> {
        find_among(&self.items, thing, rules)
    }

    pub fn add(&mut self, item: Item) -> Refusable<()> {
        stack(&mut self.items, item)
    }

    /// Puts a new item to use if its place is free.
    pub fn equip_if_free(&mut self, item: &Item, rules: &Rules) -> bool {
        // Nobody puts on what may do them harm unless they choose to.
        let is_safe = |it: &Magic| {
            it.form.is_put_on() && !it.is_cursed && it.powers.iter().all(|it| it.when != When::OnArrival)
        };
        if !item.is_strange()
            && (item.protection(rules).is_some() || item.magic.as_deref().is_some_and(is_safe))
        {
            let has_room = !item.is_a_ring() || self.rings_on() < MOST_RINGS;
            return has_room && !self.is_worn(item) && self.wear(item, rules).is_ok();
        }
        let both_hands =
            self.offhand().is_some() || self.main().is_some_and(|main| main.is(rules, |s| s.two_handed));
        let blocked = self.shield().is_some() && item.is(rules, |standard| standard.two_handed);
        let place = match item.standard(rules) {
            Some(standard) if standard.armour.is_some() => &mut self.armour,
            Some(standard) if standard.shield.is_some() && !both_hands => &mut self.shield,
            _ if item.dice(rules).is_some() && !blocked => &mut self.main,
            _ => return false,
        };
        place.is_none() && place.replace(item.key()).is_none()
    }

    /// Takes some of a line off the sheet.
    pub fn remove(&mut self, item: &Item, count: i64) -> Refusable<Item> {
        ensure!(count <= item.count, Refused::TooFew(item.name.clone(), item.count));
        let key = item.key();
        self.items.iter_mut().filter(|held| held.key() == key).for_each(|held| held.count -= count);
        self.items.retain(|held| held.count > 0);
        match item.count - count {
            0 => self.stow(item),
            1 if self.main == self.offhand && self.main == Some(key) => self.offhand = None,
            _ => {}
        }
        Ok(Item { count, ..item.clone() })
    }

    pub fn stow(&mut self, item: &Item) {
        self.worn.retain(|key| *key != item.key());
        for place in [&mut self.main, &mut self.offhand, &mut self.armour, &mut self.shield] {
            place.take_if(|key| *key == item.key());
        }
        if self.main.is_none() {
            self.main = self.offhand.take();
        }
    }

    /// A two-handed weapon slings the shield.
    pub fn wield(&mut self, main: &Item, offhand: Option<&Item>, rules: &Rules) -> Refusable<()> {
        for weapon in std::iter::once(main).chain(offhand) {
            ensure!(weapon.dice(rules).is_some(), Refused::NotAWeapon(weapon.name.clone()));
            let pairs = weapon.is_for_melee(rules) && !weapon.is(rules, |standard| standard.two_handed);
            ensure!(pairs || offhand.is_none(), Refused::NotForPairing(weapon.name.clone()));
        }
        ensure!(offhand != Some(main) || main.count > 1, Refused::TooFew(main.name.clone(), main.count));
        ensure!(offhand.is_none() || self.shield().is_none(), Refused::ShieldWithTwoWeapons);
        if main.is(rules, |standard| standard.two_handed) {
            self.shield = None;
        }
        (self.main, self.offhand) = (Some(main.key()), offhand.map(Item::key));

        Ok(())
    }

    pub fn wear(&mut self, item: &Item, rules: &Rules) -> Refusable<()> {
        if item.can_be_put_on(rules) {
            self.worn.extend((!self.is_worn(item)).then(|| item.key()));
            return Ok(());
        }
        if item.is(rules, |standard| standard.armour.is_some()) {
            self.armour = Some(item.key());
            return Ok(());
        }
        ensure!(item.is(rules, |standard| standard.shield.is_some()), Refused::NotWorn(item.name.clone()));
        ensure!(self.offhand().is_none(), Refused::ShieldWithTwoWeapons);
        if let Some(main) = self.main().filter(|main| main.is(rules, |standard| standard.two_handed)) {
            return Err(Refused::ShieldWithTwoHands(main.name.clone()).into());
        }
        self.shield = Some(item.key());
        Ok(())
    }

    /// Changes a line in place, so that it stays in use. Returns its new key.
    pub fn replace(&mut self, old: &Item, new: Item) -> Refusable<String> {
        let at = self.items.iter().position(|held| held.key() == old.key());
        self.items.retain(|held| held.key() != old.key());
        let new = set_apart(&self.items, new)?;
        for place in [&mut self.main, &mut self.offhand, &mut self.armour, &mut self.shield]
            .into_iter()
            .flatten()
            .chain(&mut self.worn)
            .filter(|key| **key == old.key())
        {
            *place = new.key();
        }
        for piece in self.loosed.iter_mut().filter(|it| it.key() == old.key()) {
            *piece = Item { count: piece.count, ..new.clone() };
        }
        let (key, lines) = (new.key(), self.items.len());
        self.add(new)?;
        if let Some(at) = at.filter(|_| self.items.len() > lines) {
            self.items[at..].rotate_right(1);
        }
        Ok(key)
    }

    pub fn all_items_mut(&mut self) -> impl Iterator<Item = &mut Item> {
        self.items.iter_mut().chain(&mut self.loosed)
    }

    /// For gear from before rings were put on, when the best that was carried counted.
    pub fn put_on_protection(&mut self, rules: &Rules) {
        let all = || self.items.iter().filter_map(|it| Some((it.key(), it.protection(rules)?)));
        let best = [all().max_by_key(|(_, it)| it.shown_total()), all().max_by_key(|(_, it)| it.total())];
        let mut worn: Vec<_> = best.into_iter().flatten().map(|(key, _)| key).collect();
        worn.dedup();
        self.worn = worn;
    }

    /// Spends one piece of ammunition.
    pub fn loose(&mut self, ammunition: &Item, rules: &Rules) -> Refusable<()> {
        let piece = self.remove(ammunition, 1)?;
        if rules.settings.ammo_recovery.is_on() {
            // What cannot be counted is lost; it must not stop the attack.
            stack(&mut self.loosed, piece).ok();
        }
        Ok(())
    }

    /// The same gear, put on again through every check that typed commands meet.
    pub fn rebuilt(&self, rules: &Rules) -> Refusable<Self> {
        let mut in_use =
            [&self.main, &self.offhand, &self.armour, &self.shield].into_iter().flatten().chain(&self.worn);
        if let Some(key) = in_use.find(|key| self.keyed(key).is_none()) {
            return Err(Refused::InUseButNotCarried(key.clone()).into());
        }
        let mut gear = Self { stance: self.stance, ..Self::default() };
        self.items.iter().try_for_each(|item| gear.add(item.clone()))?;
        self.loosed.iter().try_for_each(|item| stack(&mut gear.loosed, item.clone()))?;
        if let Some(main) = self.main() {
            gear.wield(main, self.offhand(), rules)?;
        }

        gear.worn.clone_from(&self.worn);
        [self.armour(), self.shield()].into_iter().flatten().try_for_each(|item| gear.wear(item, rules))?;
        Ok(gear)
    }
}

/// The closest match: by whole name, by the start of a name, by kind, then by any part of a name.
pub fn find_among<'a>(items: &'a [Item], thing: &Thing, rules: &Rules) -> Refusable<&'a Item> {
    let (words, kind) = (plain_letters(&thing.name), rules.book.standard_named(&thing.name));
    let worth = thing.worth.as_ref().map(|it| it.amount.range().0.saturating_mul(it.coin.in_copper()));
    let distance = |item: &Item| {
        let key = plain_letters(item.name.as_typed());
        let named = is_same_noun(key.split('(').next().unwrap_or_default(), &words)
            || kind.as_ref() == Some(&item.name);
        let is_priced_so = worth.is_some() && item.worth_cp == worth;
        let fits = [
            named && is_priced_so,
            named && item.bonus == 0,
            named,
            key.starts_with(&words),
            kind.is_some() && item.kind == kind,
            key.contains(&words),
        ];
        fits.iter().position(|fits| {
            *fits && !words.is_empty() && thing.bonus.is_none_or(|bonus| bonus == item.bonus)
        })
    };
    let least = items.iter().filter_map(distance).min().ok_or_else(|| {
        let bonus = thing.bonus.map(|bonus| format!(" {bonus:+}")).unwrap_or_default();
        Refused::NotCarried(format!("{}{bonus}", thing.name))
    })?;
    let near: Vec<_> = items.iter().filter(|item| distance(item) == Some(least)).collect();
    ensure!(
        near.len() == 1,
        Refused::Ambiguous(thing.name.clone(), list(near.iter().take(10).map(|item| item.label())))
    );
    Ok(near[0])
}

/// A second wand of one name has charges of its own, and so takes a number.
fn set_apart(items: &[Item], item: Item) -> Refusable<Item> {
    let is_taken =
        |name: &Name| items.iter().find(|held| held.name.matches(name) && held.bonus == item.bonus);
    if is_taken(&item.name).is_none_or(|held| held.is_like(&item)) {
        return Ok(item);
    }
    let stem = crate::markdown::clip(item.name.as_typed(), limits::NAME.most as usize - 4);
    let free = (2..)
        .map(|number| Name::new(&format!("{stem} {number}")))
        .find(|name| name.as_ref().ok().and_then(is_taken).is_none());
    Ok(Item { name: free.unwrap_or(Ok(item.name.clone()))?, ..item })
}

pub fn stack(items: &mut Vec<Item>, item: Item) -> Refusable<()> {
    let item = set_apart(items, item)?;
    item.magic.iter().try_for_each(|it| it.check())?;
    limits::TALLY.check_given(item.burns_until.map(|it| it.split(crate::rules::span::Span::DAY).0))?;
    limits::COUNT.check(item.count)?;
    limits::ENCHANTMENT.check(item.bonus)?;
    limits::GOLD.check(item.worth_cp.unwrap_or(0) / COPPER_IN_GOLD)?;
    limits::ENCHANTMENT.check(item.veiled_bonus().total())?;
    item.damage.clone().map(check_amount).transpose()?;
    match items.iter_mut().find(|held| held.name.matches(&item.name) && held.bonus == item.bonus) {
        Some(held) => {
            ensure!(
                (item.damage.is_none() || item.damage == held.damage)
                    && item.truly.is_some() == held.truly.is_some(),
                Refused::Unlike(item.name)
            );
            held.count = limits::COUNT.check(held.count + item.count)?;
            held.size = item.size.or(held.size);
            held.magic = held.magic.take().or(item.magic);
            held.gm_note = held.gm_note.take().or(item.gm_note);
        }
        None => {
            limits::ITEMS.check(items.len() + 1)?;
            items.push(item);
        }
    }
    Ok(())
}
