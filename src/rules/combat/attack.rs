//! One attack, in order: hit, H2's critical chain, damage, H1's backstab save, H6's knockout save.

use super::armour::{armour_class, seen_armour_class};
use super::strike::{Blow, Strike, Take};
use crate::dice::Thrown;
use crate::refusal::Refusable;
use crate::rules::book::conditions::Bonus;
use crate::rules::book::kinds::SaveKind;
use crate::rules::book::rules::Rules;
use crate::rules::combat::armour;
use crate::rules::combat::strike::Edge;
use crate::rules::creature::{Creature, Who};
use crate::rules::cup::{Cup, DiceCount, Hand, Modifiers};
use crate::rules::health::knockout::{self, Hurt, Knockout};
use crate::rules::health::wounds::{Change, kill};
use crate::rules::power::defence::{self, Harm, is_a};
use crate::rules::save::{Save, Saved};
use crate::secret::Secret;
use crate::text::Name;
use std::collections::BTreeMap;

pub const LONGEST_CHAIN: usize = 100;

/// What the attack is rolled against.
pub enum Mark<'a> {
    Creature(&'a mut Creature),
    /// An ascending armour class, for a foe kept on paper.
    ArmourClass(i64),
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Fumble,
    Miss,
    /// It depends on an armour class that nobody gave.
    Unsettled,
    Hit,
    /// The target is helpless, so no die is thrown.
    Unopposed,
    Critical,
    /// It takes an image instead, with no die thrown, and leaves this many.
    Foiled(i64),
}

/// The dice of an attack. A foe's would give away its hit dice.
pub struct Working {
    pub skill: i64,
    pub modifiers: Modifiers,
    pub face: i64,
    /// The faces after a critical, the last of which missed unless the chain ran to its limit.
    pub chain: Vec<i64>,
    pub blows: Vec<Dealt>,
    pub taken: usize,
    /// The dice that the chain added.
    pub extra: Vec<Thrown>,
}

pub struct Dealt {
    pub blow: Blow,
    pub dice: Option<Thrown>,
    pub total: i64,
}

pub struct Attack {
    pub attacker: Who,
    pub target: Option<Who>,
    pub weapon: String,
    /// Without secret effects, which are in `veiled_ac`.
    pub ac: Option<Secret<i64>>,
    pub veiled_ac: Secret<Option<Modifiers>>,
    pub working: Secret<Working>,
    pub verdict: Verdict,
    /// `None` on a miss, and for a critical that waits for an armour class.
    pub damage: Option<i64>,
    /// A backstab that calls for a save.
    pub calls_for_a_save: bool,
    pub behind: bool,
    pub subdue: bool,
    /// The target is proof against such a weapon.
    pub is_warded: bool,
    pub multiplier: Option<i64>,
    pub wound: Option<Wound>,
    /// What its blow counted as.
    pub harm: Harm,
    /// Its die, and how far it beat the number needed.
    pub roll: Secret<(i64, i64)>,
}

pub struct Wound {
    pub hurt: Hurt,
    pub backstab: Option<Backstab>,
    pub knockout: Option<Knockout>,
}

pub struct Backstab {
    /// `None` for an immune foe, which to the table looks like a save.
    pub save: Secret<Option<Saved>>,
    pub withstood: bool,
    pub change: Change,
}

impl Attack {
    pub fn has_hit(&self) -> bool {
        matches!(self.verdict, Verdict::Hit | Verdict::Unopposed | Verdict::Critical)
    }
}

impl Working {
    /// The damage that the shown dice and modifiers add up to.
    pub fn shown_damage(&self) -> i64 {
        let Dealt { blow, total, .. } = &self.blows[self.taken];
        total - blow.flat.total()
            + blow.flat.shown_total()
            + self.extra.iter().map(|dice| dice.total).sum::<i64>()
    }
}

impl Strike {
    pub fn is_unopposed(&self, target: &Creature) -> bool {
        !self.from_afar && target.is_helpless()
    }

    /// What the damage is multiplied by, if anything.
    pub fn times(&self) -> Option<i64> {
        Some(self.multiplier.unwrap_or(1) * if self.is_doubled { 2 } else { 1 })
            .filter(|times| *times > 1 || self.multiplier.is_some())
    }

    /// With the attacker's bonuses against this kind of target. They would tell what it is, so no working shows them.
    /// `others` are as for [`defence::is_warded_off`].
    pub fn aimed_at(
        mut self,
        attacker: &Creature,
        target: &Creature,
        others: &[&Creature],
        rules: &Rules,
    ) -> Self {
        self.is_barred = !self.from_afar && defence::is_warded_off(attacker, target, others, rules);
        let best = |bonuses: &BTreeMap<Name, Bonus>| {
            bonuses
                .iter()
                .filter(|(kind, _)| is_a(target, kind, rules))
                .map(|(_, bonus)| bonus.0)
                .max()
                .unwrap_or(0)
        };
        let (against, bane) = (
            attacker.traits().map(|it| best(&it.against)).sum(),
            attacker.traits().map(|it| best(&it.bane)).sum::<i64>(),
        );
        self.modifiers = self.modifiers.with_veiled(against, "foe", true).with_veiled(bane, "bane", true);
        self.main.flat = self.main.flat.with_veiled(bane, "bane", true);
        self
    }

    /// Without any blow that cannot harm the target, or `None` if that leaves none.
    fn biting(&self, attacker: &Creature, target: &Creature) -> Option<Self> {
        let is_turned_aside = self.from_afar && target.has(|does| does.stops_missiles);

        // A foe's missiles are ordinary ones, however mighty it is.
        let bites = |blow: &Blow| {
            let is_stopped = is_turned_aside && (attacker.is_foe() || blow.edge != Edge::Magic);
            !is_stopped
                && !self.is_barred
                && (self.is_harmless || defence::against_damage(target, &blow.harm()).is_none())
        };
        let alone = |main: &Blow| Self { main: main.clone(), offhand: None, take: None, ..self.clone() };
        match (bites(&self.main), self.offhand.as_ref().filter(|it| bites(it))) {
            (true, Some(_)) => Some(self.clone()),
            (true, None) if self.take != Some(Take::Offhand) => Some(alone(&self.main)),
            (false, Some(offhand)) if self.take != Some(Take::Main) => Some(alone(offhand)),
            _ => None,
        }
    }

    pub fn hits_on(&self, face: i64, ac: i64) -> bool {
        face == 20 || (face != 1 && face + self.skill + self.modifiers.total() >= ac)
    }
}

/// Settles an attack, whose d20 may have been `kept` from before. The attacker's own fumble and exertion are the caller's.
pub fn resolve(
    attacker: &Creature,
    strike: &Strike,
    kept: Option<i64>,
    mark: Mark,
    rules: &Rules,
    cup: &mut Cup,
) -> Refusable<Attack> {
    let (ac, mut target) = match mark {
        Mark::Creature(target) => (
            Some(armour_class(target, strike.from_afar, rules) + armour::against(attacker, target, rules)),
            Some(target),
        ),
        Mark::ArmourClass(ac) => (Some(ac), None),
        Mark::Unknown => (None, None),
    };
    let criticals = rules.settings.criticals.is_on();
    let is_unopposed = target.as_ref().is_some_and(|target| strike.is_unopposed(target));
    let images_left = target.as_mut().and_then(|target| target.effects.lose_an_image());
    let face = if is_unopposed || images_left.is_some() {
        0
    } else {
        kept.unwrap_or_else(|| cup.secret_if(attacker.has_secret_numbers()).die(20))
    };
    let verdict = match (face, ac) {
        _ if images_left.is_some() => Verdict::Foiled(images_left.unwrap_or(0)),
        _ if is_unopposed => Verdict::Unopposed,
        (1, _) if criticals => Verdict::Fumble,
        (20, _) if criticals => Verdict::Critical,
        (2..=19, None) => Verdict::Unsettled,
        _ if strike.hits_on(face, ac.unwrap_or_default()) => Verdict::Hit,
        _ => Verdict::Miss,
    };
    let (skill, modifiers) = (strike.skill, strike.modifiers.clone());
    let mut working =
        Working { skill, modifiers, face, chain: vec![], blows: vec![], taken: 0, extra: vec![] };
    let biting =
        target.as_ref().map_or_else(|| Some(strike.clone()), |target| strike.biting(attacker, target));
    let (weapon, is_warded, strike) =
        (strike.main.weapon.clone(), biting.is_none(), biting.as_ref().unwrap_or(strike));
    let mut hand = cup.secret_if(attacker.has_secret_numbers());
    let damage = match (verdict, ac) {
        (Verdict::Fumble | Verdict::Miss | Verdict::Foiled(_), _) | (Verdict::Critical, None) => None,
        _ if strike.is_harmless || is_warded => None,
        (Verdict::Critical, Some(ac)) => {
            let links = roll_chain(strike, ac, &mut working.chain, &mut hand);
            Some(roll_damage(strike, links, &mut working, &mut hand)?)
        }
        _ => Some(roll_damage(strike, 0, &mut working, &mut hand)?),
    };
    let ac_is_secret = target.as_ref().is_some_and(|target| target.has_secret_numbers());
    let seen_ac = target
        .as_ref()
        .map(|target| {
            seen_armour_class(target, strike.from_afar, rules) + armour::against(attacker, target, rules)
        })
        .or(ac);
    let veiled_ac = target.as_ref().map(|target| armour::bonuses(target, rules)).unwrap_or_default().veiled();
    // Open dice must add up to the damage that is told, whatever a secret effect makes of it.
    let told = damage.map(|damage| {
        if attacker.has_secret_numbers() {
            damage
        } else {
            working.shown_damage().max(1) * strike.times().unwrap_or(1)
        }
    });
    let who = target.as_ref().map(|target| target.who());
    let harm = working.blows.get(working.taken).map_or(&strike.main, |it| &it.blow).harm();
    let roll = Secret::new((face, face + strike.skill + strike.modifiers.total() - ac.unwrap_or_default()));
    let wound = target.zip(damage.zip(told)).map(|(target, (damage, told))| {
        let [damage, told] =
            [damage, told].map(|it| defence::lessened(target, it, DiceCount::default(), &harm));
        let mut wound = wound(target, (damage, &harm), strike, verdict, rules, cup);
        wound.hurt.amount = if ac_is_secret { told } else { damage };
        wound
    });
    Ok(Attack {
        attacker: attacker.who(),
        target: who,
        weapon: if damage.is_some() { strike.main.weapon.clone() } else { weapon },
        ac: seen_ac.map(|ac| Secret::when(ac_is_secret, ac)),
        veiled_ac,
        working: attacker.own_number(working),
        verdict,
        damage: told,
        calls_for_a_save: strike.behind && strike.multiplier.is_none(),
        behind: strike.behind,
        subdue: strike.subdue,
        is_warded,
        multiplier: strike.times(),
        wound,
        harm,
        roll,
    })
}

/// Returns how many further rolls hit.
fn roll_chain(strike: &Strike, ac: i64, faces: &mut Vec<i64>, hand: &mut Hand) -> usize {
    let rolls = std::iter::repeat_with(|| hand.die(20)).take(LONGEST_CHAIN).inspect(|face| faces.push(*face));
    rolls.take_while(|face| strike.hits_on(*face, ac)).count()
}

fn roll_damage(strike: &Strike, links: usize, working: &mut Working, hand: &mut Hand) -> Refusable<i64> {
    for blow in std::iter::once(&strike.main).chain(&strike.offhand) {
        let dice = blow.dice.as_ref().map(|dice| dice.roll(hand)).transpose()?;
        let total = dice.as_ref().map_or(0, |dice| dice.total) + blow.flat.total();
        working.blows.push(Dealt { blow: blow.clone(), dice, total });
    }
    working.taken = match (&working.blows[..], strike.take) {
        ([_, _], Some(Take::Offhand)) => 1,
        ([main, offhand], None) => usize::from(offhand.total > main.total),
        _ => 0,
    };
    let taken = &working.blows[working.taken];
    if let Some(dice) = &taken.blow.dice {
        working.extra = (0..links).map(|_| dice.roll(hand)).collect::<Result<_, _>>()?;
    }
    Ok((taken.total + working.extra.iter().map(|dice| dice.total).sum::<i64>()).max(1)
        * strike.times().unwrap_or(1))
}

fn wound(
    target: &mut Creature,
    (damage, harm): (i64, &Harm),
    strike: &Strike,
    verdict: Verdict,
    rules: &Rules,
    cup: &mut Cup,
) -> Wound {
    let hurt = knockout::hurt(target, damage, harm, strike.subdue, rules, cup);
    let backstab = (strike.behind && strike.multiplier.is_none() && target.is_alive())
        .then(|| backstab(target, strike.subdue, rules, cup));
    let knockout = knockout::test(target, &hurt, verdict == Verdict::Critical, rules, cup);
    Wound { hurt, backstab, knockout }
}

fn backstab(target: &mut Creature, subdue: bool, rules: &Rules, cup: &mut Cup) -> Backstab {
    let immune = target.foe().is_some_and(|foe| foe.backstab_immune);
    let save = (!immune).then(|| Save::against(target, SaveKind::Death, rules).roll(target, cup));
    let withstood = save.as_ref().is_none_or(|save| save.passed);
    let change = match (withstood, subdue) {
        (true, _) => Change::of(target, |_| {}),
        (false, true) => Change::of(target, |target| knockout::knock_out(target, cup)),
        (false, false) => kill(target, cup),
    };
    Backstab { save: target.own_number(save), withstood, change }
}
