//! Armour class. It is kept ascending, and converted only to be read or shown.

use crate::limits;
use crate::refusal::Refusable;
use crate::rules::book::conditions::Traits;
use crate::rules::book::figures::{UNSKILLED, Within};
use crate::rules::book::kinds::Ability;
use crate::rules::book::rules::Rules;
use crate::rules::book::settings::{ArmourStyle, TwoWeapons};
use crate::rules::creature::Creature;
use crate::rules::cup::Modifiers;
use crate::rules::effects::Effect;
use crate::rules::party::sheet::Sheet;
use crate::rules::span::Span;
use crate::rules::treasure::gear::Stance;
use crate::rules::treasure::item::Item;
use crate::text::Name;

pub const UNARMOURED: i64 = 10;
/// H2 and H3. It never stacks.
pub const OPPORTUNITY_PENALTY: i64 = 2;

impl ArmourStyle {
    /// Turns an ascending armour class into this style, or back.
    pub fn convert(self, ac: i64) -> i64 {
        match self {
            Self::Ascending => ac,
            Self::Descending => UNSKILLED - ac,
        }
    }

    pub fn read(self, typed: i64) -> Refusable<i64> {
        Ok(self.convert(limits::ARMOUR_CLASS.check(typed)?))
    }
}

/// A secret effect counts, so show players only that of [`Creature::as_seen`], or [`seen_armour_class`].
pub fn armour_class(creature: &Creature, from_afar: bool, rules: &Rules) -> i64 {
    let bonuses = bonuses(creature, rules);
    let in_melee = if from_afar { 0 } else { creature.bonuses(|does| does.melee_ac).total() };
    seen_armour_class(creature, from_afar, rules) + bonuses.total() - bonuses.shown_total() + in_melee
}

/// From effects, from a ring, and from armour whose enchantment is unrevealed.
pub fn bonuses(creature: &Creature, rules: &Rules) -> Modifiers {
    let protection = creature
        .sheet()
        .filter(|_| creature.ac.is_none())
        .map(|it| it.gear.protection(rules))
        .unwrap_or_default();
    let worn = creature
        .sheet()
        .filter(|_| creature.ac.is_none())
        .into_iter()
        .flat_map(|sheet| [sheet.gear.armour(), sheet.gear.shield()])
        .flatten();
    let is_undone = creature.has(|it| it.undoes_armour);
    worn.fold(creature.bonuses(|does| does.ac).and(&protection), |all, item| match is_undone {
        true => {
            all.with_veiled(-points(item, rules), "curse", !creature.as_seen().has(|it| it.undoes_armour))
        }
        false => all.and(&item.veiled_bonus()),
    })
}

/// What this attacker makes of the target's armour class. A halfling is harder for a large foe to hit, and
/// invisibility is no help against one who sees through it.
pub fn against(attacker: &Creature, target: &Creature, rules: &Rules) -> i64 {
    let is_large = attacker.has(|it| it.kinds.iter().any(|kind| kind.key() == "large"));
    let dodge = target.sheet().filter(|_| is_large).map_or(0, |sheet| rules.class(sheet).ac_against_large.0);
    let seen_through = target.traits().filter(|it| it.unseen && attacker.has(|it| it.sees_invisible));
    dodge - seen_through.map(|it| it.ac.0).sum::<i64>()
}

pub fn seen_armour_class(creature: &Creature, from_afar: bool, rules: &Rules) -> i64 {
    let worn = creature
        .ac
        .or_else(|| creature.sheet_now().ok().map(|sheet| from_gear(&sheet, rules)))
        .unwrap_or(UNARMOURED);
    let wards =
        creature.effects.0.iter().filter_map(|it| Some(it.does.ac_at_least?[usize::from(from_afar)].0));
    let guard = stance_this_round(creature, rules) == Some(Stance::Armour);
    let exposure = if creature.exposed > 0 { OPPORTUNITY_PENALTY } else { 0 };
    wards.fold(worn, i64::max) + i64::from(guard) - exposure + bonuses(creature, rules).shown_total()
}

/// H4: whoever has had one stance's bonus this round gets no other.
pub fn stance_this_round(creature: &Creature, rules: &Rules) -> Option<Stance> {
    let held = stance(creature.sheet()?, rules)?;
    Some(creature.round.stance.unwrap_or(held))
}

fn points(item: &Item, rules: &Rules) -> i64 {
    item.bonus + item.standard(rules).and_then(|it| it.armour.or(it.shield)).map_or(0, |points| points.0)
}

fn from_gear(sheet: &Sheet, rules: &Rules) -> i64 {
    let worn = [sheet.gear.armour(), sheet.gear.shield()].into_iter().flatten();
    UNARMOURED + worn.map(|item| points(item, rules)).sum::<i64>() + sheet.modifier(Ability::Dex, rules)
}

/// H4: the stance of someone holding two weapons.
pub fn stance(sheet: &Sheet, rules: &Rules) -> Option<Stance> {
    let holds_two = sheet.gear.main().is_some() && sheet.gear.offhand().is_some();
    (holds_two && rules.settings.two_weapons == TwoWeapons::Stance).then_some(sheet.gear.stance)
}

/// H3: exposed until this round ends.
pub fn expose(creature: &mut Creature) {
    creature.exposed = creature.exposed.max(1);
}

/// H2: exposed until the next round ends.
pub fn fumble(creature: &mut Creature) {
    creature.exposed = 2;
}

/// H4: notes that the bonus has been had, if the stance is one that `counted`.
pub fn keep_stance(creature: &mut Creature, counted: &[Stance], rules: &Rules) {
    creature.round.stance =
        creature.round.stance.or(stance_this_round(creature, rules).filter(|it| counted.contains(it)));
}

/// The table would see that a foe is exposed, and so that it had cast.
pub fn expose_for_casting(creature: &mut Creature, is_secret: bool) {
    let Some(name) = Name::new("casting").ok().filter(|_| is_secret && creature.exposed == 0) else {
        return expose(creature);
    };
    let does = Traits { ac: Within(-OPPORTUNITY_PENALTY), ..Traits::default() };
    creature.effects.add(Effect { secret: true, ..Effect::new(name, does).lasting(Span::ROUND) }).ok();
}
