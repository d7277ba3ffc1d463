//! From an attack as it is typed to its strikes: the weapon, and every modifier from C7, C8, H1, H4 and H5.

use super::armour::stance_this_round;
use super::strike::{Blow, Edge, Strike, Take, skill};
use crate::dice::{Formula, NoScope};
use crate::limits;
use crate::reading::amounts::amount;
use crate::refusal::{Mistake, Refusable, ensure};
use crate::rules::amount::{check_amount, parse_amount};
use crate::rules::book::items::Form;
use crate::rules::book::kinds::Ability;
use crate::rules::book::rules::Rules;
use crate::rules::book::settings::{Setting, TwoWeapons};
use crate::rules::combat::foe::AttackNote;
use crate::rules::creature::Creature;
use crate::rules::cup::Modifiers;
use crate::rules::party::sheet::Sheet;
use crate::rules::power::defence::Harm;
use crate::rules::power::held::Held;
use crate::rules::power::step::Means;
use crate::rules::treasure::gear::Stance;
use crate::rules::treasure::item::Item;
use crate::text::{Name, fold, is_same_noun, keywords, number};

keywords! {
 pub enum Range { Short = 1, Medium = 0, Long = -1 }
}

const BACKSTAB_BONUS: i64 = 4;

pub const BRAWLING: [&str; 7] = ["fists", "fist", "foot", "pommel", "unarmed", "punch", "kick"];

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error(
        "{0} has no weapon in hand, and `brawling` is off. Use `/gear add sword`, or give dice: `/attack weapon:1d6`."
    )]
    Unarmed(Name),
    #[error("The {0} is not a weapon. To use it as one, give its dice, like `weapon:1d8 thrown:true`.")]
    NotAWeapon(Name),
    #[error("The {0} is not for throwing.")]
    NotThrown(Name),
    #[error("The sheet has no {0} to loose. Use `/gear add 20 {0}`, or `/recover` those loosed.")]
    NoAmmunition(Name),
    #[error("That `ammo` does not fit this weapon.")]
    WrongAmmunition,
    #[error("A foe's ammunition is not counted. Leave out `ammo`, and give any bonus as `modifier`.")]
    FoesAmmunition,
    #[error("Cover and range never apply in melee. Use a missile weapon, or `thrown`.")]
    CoverInMelee,
    #[error("A backstab is a melee attack.")]
    RangedBackstab,
    #[error(
        "`take` needs `two-weapons: better-die`, a class that qualifies, and a dagger or short sword in the off hand."
    )]
    NothingToTake,
    #[error(
        "A foe's attack is one of its own, by name or number, or dice such as `1d8`. `/use` has its other powers."
    )]
    NoSuchAttack,
}

impl Mistake for Refused {}

/// How an attack is made, as typed.
#[derive(Clone, Debug, Default)]
pub struct Approach {
    pub weapon: Option<String>,
    pub ammo: Option<String>,
    pub cover: i64,
    pub range: Option<Range>,
    pub thrown: bool,
    pub behind: bool,
    pub subdue: bool,
    pub take: Option<Take>,
    pub modifier: i64,
    /// A power that is an attack, in place of a weapon.
    pub power: Option<Held>,
    /// That power is the weapon's own, or a flask's.
    pub is_by_an_item: bool,
}

impl Approach {
    /// A character's one attack, or each of a foe's, under their effects.
    pub fn strikes(&self, creature: &Creature, rules: &Rules) -> Refusable<Vec<Strike>> {
        let mut strikes = self.plain_strikes(creature, rules)?;
        if let Some(each) = creature.traits().map(|it| it.hp_per_attack.0).find(|each| *each > 0) {
            strikes.truncate(strikes.len().saturating_sub((creature.wounds() / each) as usize).max(1));
        }
        for strike in &mut strikes {
            let creature = &*creature.armed_with(strike.main.item.as_ref(), rules);
            strike.is_doubled = creature.has(|does| does.doubles_damage) && !strike.from_afar;
            strike.modifiers =
                std::mem::take(&mut strike.modifiers).and(&creature.bonuses(|does| does.attack));
            for blow in std::iter::once(&mut strike.main).chain(&mut strike.offhand) {
                if creature.has(|does| does.enchanted) || Harm::of(creature).has("magic") {
                    blow.edge = Edge::Magic;
                }
                blow.kinds.extend(creature.traits().flat_map(|it| it.deals.clone()));
                blow.flat = std::mem::take(&mut blow.flat).and(&creature.bonuses(|does| does.damage));
                for extra in creature.traits().filter_map(|it| it.extra_damage.as_ref()) {
                    let sum = blow.dice.as_ref().map_or(extra.to_string(), |dice| format!("{dice}+{extra}"));
                    blow.dice = Some(parse_amount(&sum, &NoScope)?);
                }
            }
        }
        let times = if creature.has(|does| does.hasted) && !self.is_by_an_item { 2 } else { 1 };
        let share = if creature.has(|does| does.slowed) { 2 } else { 1 };
        Ok(strikes.iter().cycle().take((strikes.len() * times).div_ceil(share)).cloned().collect())
    }

    fn plain_strikes(&self, creature: &Creature, rules: &Rules) -> Refusable<Vec<Strike>> {
        limits::COVER.check(self.cover)?;
        limits::MODIFIER.check(self.modifier)?;
        let used = [
            (self.cover > 0, Setting::SoftCover),
            (
                self.behind && creature.sheet().is_none_or(|sheet| rules.class(sheet).backstab.is_none()),
                Setting::Backstab,
            ),
            (self.subdue, Setting::Subdual),
        ];
        used.into_iter().filter(|(used, _)| *used).try_for_each(|(_, rule)| rules.settings.require(rule))?;
        let skill = skill(creature, rules);
        if let Some(strikes) = self.of_power(creature, skill, rules)? {
            return Ok(strikes);
        }
        let Some(foe) = creature.foe() else {
            return Ok(vec![self.of_character(creature, &*creature.sheet_now()?, skill, rules)?]);
        };
        ensure!(self.take.is_none(), Refused::NothingToTake);
        ensure!(self.ammo.is_none(), Refused::FoesAmmunition);
        let note = |nth| foe.attack_notes.get(nth).cloned().unwrap_or_default();
        let own = foe.attacks.iter().enumerate().map(|(nth, damage)| (damage.clone(), note(nth), Some(nth)));
        let attacks: Vec<_> = match self.weapon.as_deref() {
            None => own.collect(),
            Some(typed) => {
                let is_named = |note: &AttackNote| {
                    note.name.as_ref().is_some_and(|name| is_same_noun(name.key(), &fold(typed)))
                };
                let chosen =
                    own.zip(1..).find(|((_, note, _), nth)| number(typed) == Some(*nth) || is_named(note));
                let standard = || rules.book.standard(&rules.book.standard_named(typed)?)?.damage.clone();
                let other = || Some((standard().or_else(|| typed_dice(typed))?, AttackNote::default(), None));
                vec![chosen.map(|(attack, _)| attack).or_else(other).ok_or(Refused::NoSuchAttack)?]
            }
        };
        let none = Modifiers::default();
        let strike = |(damage, note, nth): (Formula, AttackNote, Option<usize>)| {
            let blow = Blow::new(
                note.name.map(String::from).unwrap_or_default(),
                &check_amount(damage.clone())?,
                &none,
            );
            Ok(Strike {
                is_harmless: damage.range() == (0, 0),
                rider: note.rider,
                nth,
                is_typed: nth.is_none(),
                ..self.strike(skill, self.is_from_afar(), &none, blow)?
            })
        };
        attacks.into_iter().map(strike).collect()
    }

    /// `None` unless the attack is a power's.
    fn of_power(&self, creature: &Creature, skill: i64, rules: &Rules) -> Refusable<Option<Vec<Strike>>> {
        let Some(Means::Attack { times, damage, modifier, from_afar }) =
            self.power.as_ref().map(|it| &it.means)
        else {
            return Ok(None);
        };
        let carried =
            creature.sheet().zip(self.weapon.as_ref()).and_then(|(sheet, label)| sheet.gear.labelled(label));
        let item = carried.filter(|_| self.is_by_an_item);
        // With no dice of its own, a weapon's power follows an ordinary blow.
        if item.is_some_and(|it| it.dice(rules).is_some()) && damage.is_none() {
            let plain = Self { thrown: *from_afar, ..self.clone() }.of_character(
                creature,
                &*creature.sheet_now()?,
                skill,
                rules,
            )?;
            return Ok(Some(vec![Strike { power: self.power.clone(), ..plain }]));
        }
        let (ability, name) = if *from_afar { (Ability::Dex, "DEX") } else { (Ability::Str, "STR") };
        let aim = creature.sheet_now().map_or(0, |sheet| sheet.modifier(ability, rules));
        let weapon = self.weapon.clone().or(self.power.as_ref().map(|it| it.name.as_typed().to_owned()));
        let blow = Blow::new(
            weapon.unwrap_or_default(),
            &damage.clone().unwrap_or(Formula::dice(0, 0)),
            &Modifiers::default(),
        );
        let blow = if item.is_some_and(|it| it.apparent_form(rules) != Form::Flask) {
            Blow { edge: Edge::Magic, item: item.map(Item::key), ..blow }
        } else {
            blow
        };
        let to_hit = Modifiers::default().with(aim, name).with(*modifier, "");
        let strike = self.strike(skill, *from_afar, &to_hit, blow)?;
        Ok(Some(vec![
            Strike { is_harmless: damage.is_none(), power: self.power.clone(), ..strike };
            *times as usize
        ]))
    }

    /// For an attack with no listed weapon, the options say whether it is a missile.
    fn is_from_afar(&self) -> bool {
        self.thrown || self.cover > 0 || self.range.is_some()
    }

    fn strike(&self, skill: i64, ranged: bool, own: &Modifiers, main: Blow) -> Refusable<Strike> {
        ensure!(ranged || (self.cover == 0 && self.range.is_none()), Refused::CoverInMelee);
        ensure!(!(ranged && self.behind), Refused::RangedBackstab);
        let modifiers = own
            .clone()
            .with(self.range.map_or(0, |range| range as i64), "range")
            .with(-self.cover, "cover")
            .with(if self.behind { BACKSTAB_BONUS } else { 0 }, "behind")
            .with(self.modifier, "");
        let (behind, subdue) = (self.behind, self.subdue);
        Ok(Strike {
            skill,
            modifiers,
            main,
            offhand: None,
            take: self.take,
            behind,
            subdue,
            from_afar: ranged,
            multiplier: None,
            is_harmless: false,
            is_doubled: false,
            is_typed: false,
            is_barred: false,
            rider: None,
            nth: None,
            power: None,
            ammunition: None,
        })
    }

    fn of_character(
        &self,
        creature: &Creature,
        sheet: &Sheet,
        skill: i64,
        rules: &Rules,
    ) -> Refusable<Strike> {
        let weapon = self.weapon_of(&creature.name, sheet, rules)?;
        let ammunition = self.ammunition_for(&weapon, sheet, rules)?;
        let ranged = weapon.ranged;
        let in_both_hands = !ranged && weapon.item.is_some() && weapon.item == sheet.gear.main();
        let stance = stance_this_round(creature, rules).filter(|_| in_both_hands);
        let (tables, score) = (&rules.book.modifiers, sheet.scores[Ability::Str]);
        let (aim, name, strength) = match ranged {
            true => (sheet.modifier(Ability::Dex, rules), "DEX", 0),
            false => (tables.str_to_hit.of(score), "STR", tables.str_damage.of(score)),
        };
        let magic = weapon.item.iter().chain(&ammunition).map(|item| item.bonus).sum();
        let (class, used) = (rules.class(sheet), || weapon.item.iter().chain(&ammunition));
        let veiled = used().fold(Modifiers::default(), |all, item| all.and(&item.veiled_bonus()));
        let edge = used().map(|item| Edge::of(item)).max().unwrap_or(Edge::Plain);
        let multiplier = class
            .backstab
            .as_ref()
            .filter(|_| self.behind && !rules.settings.backstab.is_on())
            .map(|it| it.of(sheet.level).0);
        let to_hit = Modifiers::default()
            .with(aim, name)
            .with(magic, "magic")
            .and(&veiled)
            .with(if ranged { class.missile_bonus.0 } else { 0 }, class.name.as_typed())
            .with((stance == Some(Stance::Attack)).into(), "stance");
        let to_damage = |magic| {
            Modifiers::default()
                .with(strength, "STR")
                .with(magic, "magic")
                .with((stance == Some(Stance::Damage)).into(), "stance")
        };

        let has_better_die = in_both_hands
            && rules.settings.two_weapons == TwoWeapons::BetterDie
            && rules.class(sheet).better_die;
        let offhand = sheet
            .gear
            .offhand()
            .filter(|item| has_better_die && item.is(rules, |standard| standard.off_hand));
        let offhand = offhand.and_then(|item| {
            let bonuses = to_damage(item.bonus).and(&item.veiled_bonus());
            Some(Blow::with(item, item.dice(rules)?, &bonuses, rules))
        });
        ensure!(self.take.is_none() || offhand.is_some(), Refused::NothingToTake);
        let bonuses = to_damage(magic).and(&veiled);
        let blow = match weapon.item {
            Some(item) => Blow { edge, ..Blow::with(item, &weapon.dice, &bonuses, rules) },
            None => Blow::new(weapon.label.clone(), &weapon.dice, &bonuses),
        };
        let strike = self.strike(skill, ranged, &to_hit, blow)?;
        let is_typed = weapon.item.is_none() && !BRAWLING.contains(&weapon.label.as_str());
        Ok(Strike { offhand, multiplier, is_typed, ammunition: ammunition.cloned(), ..strike })
    }

    fn weapon_of<'a>(&self, name: &Name, sheet: &'a Sheet, rules: &Rules) -> Refusable<Weapon<'a>> {
        let brawl = |label: &str| {
            let dice = Formula::dice(1, 2);
            Ok(Weapon { item: None, label: label.to_owned(), dice, ranged: false })
        };
        let item = match (self.weapon.as_deref(), sheet.gear.main()) {
            (None, Some(main)) => main,
            (None, None) if rules.settings.brawling.is_on() => return brawl(BRAWLING[0]),
            (None, None) => return Err(Refused::Unarmed(name.clone()).into()),
            (Some(typed), _) if BRAWLING.contains(&fold(typed).as_str()) => {
                return rules.settings.require(Setting::Brawling).and_then(|()| brawl(&fold(typed)));
            }
            (Some(typed), _) => match typed_dice(typed) {
                Some(dice) => {
                    let label =
                        dice.label().map(|label| crate::markdown::clip(label, 50)).unwrap_or_default();
                    return Ok(Weapon {
                        item: None,
                        label,
                        dice: check_amount(dice)?,
                        ranged: self.is_from_afar(),
                    });
                }
                None => sheet.gear.find(typed, rules)?,
            },
        };
        let dice = item.dice(rules).ok_or_else(|| Refused::NotAWeapon(item.name.clone()))?.clone();
        let is_for_throwing =
            self.is_by_an_item || item.damage.is_some() || item.is(rules, |standard| standard.thrown);
        ensure!(is_for_throwing || !self.thrown, Refused::NotThrown(item.name.clone()));
        Ok(Weapon {
            item: Some(item),
            label: item.label(),
            dice,
            ranged: self.thrown || !item.is_for_melee(rules),
        })
    }

    /// Plain ammunition goes first, unless the archer names another.
    fn ammunition_for<'a>(
        &self,
        weapon: &Weapon,
        sheet: &'a Sheet,
        rules: &Rules,
    ) -> Refusable<Option<&'a Item>> {
        let needed = weapon.item.and_then(|item| item.standard(rules)?.ammunition.as_ref());
        let fits = |item: &&Item| needed.is_some() && item.kind.as_ref() == needed;
        match (needed, &self.ammo) {
            (_, Some(typed)) => {
                let mut quiver = sheet.gear.clone();
                quiver.items.retain(|item| fits(&item));
                let key = quiver.find(typed, rules).or_else(|_| sheet.gear.find(typed, rules))?.key();
                Ok(Some(
                    sheet
                        .gear
                        .items
                        .iter()
                        .filter(fits)
                        .find(|it| it.key() == key)
                        .ok_or(Refused::WrongAmmunition)?,
                ))
            }
            (Some(needed), None) => {
                let plainest = sheet
                    .gear
                    .items
                    .iter()
                    .filter(fits)
                    .min_by_key(|item| (item.bonus.abs(), item.name != *needed));
                Ok(Some(plainest.ok_or_else(|| Refused::NoAmmunition(needed.clone()))?))
            }
            (None, None) => Ok(None),
        }
    }
}

struct Weapon<'a> {
    item: Option<&'a Item>,
    label: String,
    dice: Formula,
    ranged: bool,
}

fn typed_dice(typed: &str) -> Option<Formula> {
    Formula::parse(typed, &NoScope).ok().or_else(|| amount(typed).ok()).filter(Formula::has_dice)
}
