//! A power, and the steps that it is made of.

use crate::dice::Formula;
use crate::rules::book::conditions::Traits;
use crate::rules::book::hit_dice::HitDice;
use crate::rules::book::kinds::{Ability, SaveKind};
use crate::rules::book::skills::Chance;
use crate::rules::span::Span;
use crate::text::Name;

#[derive(Clone, Debug)]
pub struct Power {
    pub name: Name,
    /// As it was written, name and all.
    pub text: String,
    pub when: When,
    pub reach: Reach,
    pub uses: Option<Uses>,
    /// Another power, whose uses it spends.
    pub shares_uses_of: Option<Name>,
    /// It takes none of its item's charges.
    pub is_free: bool,
    pub means: Means,
    /// For an attack, what follows a hit.
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum When {
    /// By `/use`, in place of the round's attacks.
    Used,
    /// As `Used`, and the GM is offered it when its foe is first seen.
    OnSight,
    /// Beside its attacks, on everyone that they are aimed at, with no roll to hit.
    EachRound,
    /// Once so many of these attacks, by name or number, have hit one target. With none listed, any attack counts.
    OnHit {
        hits: i64,
        with: Vec<Name>,
    },
    /// On whoever struck it.
    Struck,
    OnDeath,
    OnArrival,
    /// When `/encounter` comes upon it.
    OnEncounter,
}

/// How a power is brought to bear.
#[derive(Clone, Debug)]
pub enum Means {
    Steps,
    Attack {
        times: i64,
        damage: Option<Formula>,
        modifier: i64,
        from_afar: bool,
    },
    /// At the least level that could cast it, unless one is given.
    Cast {
        spell: Name,
        level: Option<i64>,
    },
}

/// Whom it takes. Dice are kept as text, since they may use `level`.
#[derive(Clone, Debug, Default)]
pub struct Reach {
    pub aim: Aim,
    pub most_targets: Option<String>,
    pub hit_dice: Option<String>,
    pub by_size: Vec<(HitDice, String)>,
    pub largest: Option<HitDice>,
    pub lone_largest: Option<HitDice>,
    /// Its limits of size are for monsters, and not for characters.
    pub takes_any_person: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Aim {
    #[default]
    Targets,
    Own,
    /// Its user, unless someone else is named.
    OwnOrOther,
    /// Everyone on its user's side.
    Allies,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Uses {
    pub count: i64,
    /// How long after the first use they all come back. A day's come back at dawn.
    pub every: Option<Span>,
}

/// A number or dice, which may use `level`, its user's `hp`, or `#1` for the first dice of a table's entry.
pub type Amount = String;

#[derive(Clone, Debug)]
pub enum Step {
    /// A roll to hit that does no damage of its own.
    Touch(Vec<Step>),
    Save {
        kind: SaveKind,
        modifier: i64,
        failed: Vec<Step>,
        passed: Vec<Step>,
    },
    If {
        test: Test,
        then: Vec<Step>,
        otherwise: Vec<Step>,
    },
    OneOf(Vec<Vec<Step>>),
    /// Its user and its target change places.
    OnItself(Vec<Step>),
    Damage {
        amount: Amount,
        kinds: Vec<Name>,
        is_halved: bool,
    },
    Heal(Amount),
    Inflict(Box<Infliction>),
    Cure(Vec<Name>),
    /// `midway` leaves experience half-way through the new level.
    Drain {
        levels: i64,
        midway: bool,
    },
    Slay,
    Raise,
    Gear(GearHarm),
    /// The target is said to be immune.
    Spare,
    Summon {
        count: Amount,
        monster: Name,
    },
    Wanderer,
    /// Out of the game, undefeated.
    Leave,
    /// Random spells from a list, so many of each level.
    Learn {
        list: Name,
        slots: Vec<i64>,
    },
    /// A foe becomes one of these classes.
    Become {
        classes: Vec<Name>,
        level: Amount,
    },
    /// Words for the table. Dice in square brackets are rolled, here and for the GM.
    Say(String),
    /// With any steps that the GM may choose by a tap.
    TellGm {
        words: String,
        may: Option<String>,
    },
}

/// What befalls a character's gear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GearHarm {
    /// All of it, where they stand.
    Drops,
    /// Metal is destroyed, unless it is magic: that may resist, or else loses a plus.
    Rusts(Arms),
    Ruins {
        arms: Arms,
        spares_magic: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arms {
    /// What they wear, or else their shield.
    Armour,
    /// The one that they have just struck with.
    Weapon,
}

#[derive(Clone, Debug)]
pub struct Infliction {
    pub name: Name,
    /// In place of what the condition of that name does.
    pub does: Option<Traits>,
    /// Traits in notation, laid over those. `None` if the name must be a known condition.
    pub adds: Option<String>,
    pub lasts: Lasts,
    pub is_secret: bool,
    pub hides_its_time: bool,
    /// It ends when whoever caused it is dead or gone.
    pub is_bound: bool,
    /// Sets its number of images, its strength or what it absorbs.
    pub rolled: Option<Amount>,
    /// Sets [`Traits::wards_at_most`].
    pub ward_limits: Vec<Amount>,
}

#[derive(Clone, Debug)]
pub enum Lasts {
    UntilEnded,
    /// Like `2d4 turns`.
    For(String),
    /// Already rolled, in this unit.
    Exactly {
        span: Span,
        unit: Span,
    },
}

/// A question about the target, unless it says otherwise.
#[derive(Clone, Debug)]
pub enum Test {
    Not(Box<Test>),
    Chance(Chance),
    /// Any of these kinds, classes or conditions.
    Is(Vec<Name>),
    Enemy,
    Dead,
    /// At 0 hit points or less.
    Down,
    BelowHalf,
    AtMost(HitDice),
    /// The score has been lowered to nothing.
    Lacks(Ability),
    /// The first of a band of at least so many.
    Leads(i64),
    /// Of the attack: its die, and how far it beat the number needed.
    Natural(i64),
    Margin(i64),
    /// Of the harm that set the power off.
    By(Vec<Name>),
    /// The target is the one that a critical struck, and not the one who dealt it.
    Struck,
}

impl Infliction {
    pub fn of(name: Name) -> Self {
        Self {
            name,
            does: None,
            adds: None,
            lasts: Lasts::UntilEnded,
            is_secret: false,
            hides_its_time: false,
            is_bound: false,
            rolled: None,
            ward_limits: vec![],
        }
    }
}

impl Step {
    pub fn when(test: Test, then: Vec<Self>, otherwise: Vec<Self>) -> Self {
        Self::If { test, then, otherwise }
    }

    pub fn damage(amount: i64) -> Self {
        Self::Damage { amount: amount.to_string(), kinds: vec![], is_halved: false }
    }

    /// What a save for half leaves of these steps.
    pub fn halved(steps: &[Self]) -> Vec<Self> {
        let half = |step: &Self| match step.clone() {
            Self::Damage { amount, kinds, .. } => Some(Self::Damage { amount, kinds, is_halved: true }),
            _ => None,
        };
        steps.iter().filter_map(half).collect()
    }

    /// Whether any of them can change a creature.
    pub fn are_felt(steps: &[Self]) -> bool {
        Self::walk(steps).iter().any(|step| {
            matches!(
                step,
                Self::Damage { .. }
                    | Self::Heal(_)
                    | Self::Inflict(_)
                    | Self::Cure(_)
                    | Self::Drain { .. }
                    | Self::Slay
                    | Self::Raise
                    | Self::Gear(_)
            )
        })
    }

    /// Whether they end effects, and do nothing else.
    pub fn only_cure(steps: &[Self]) -> bool {
        let mut deeds = Self::walk(steps).into_iter().filter(|it| !matches!(it, Self::If { .. })).peekable();
        deeds.peek().is_some() && deeds.all(|it| matches!(it, Self::Cure(_)))
    }

    /// These steps, and all those within them.
    pub fn walk(steps: &[Self]) -> Vec<&Self> {
        let mut all: Vec<_> = steps.iter().collect();
        let mut next = 0;
        while let Some(&step) = all.get(next) {
            match step {
                Self::Touch(inner) | Self::OnItself(inner) => all.extend(inner),
                Self::Save { failed: first, passed: second, .. }
                | Self::If { then: first, otherwise: second, .. } => all.extend(first.iter().chain(second)),
                Self::OneOf(choices) => all.extend(choices.iter().flatten()),
                _ => {}
            }
            next += 1;
        }
        all
    }
}

impl Power {
    /// Whether it is one that its owner chooses to use.
    pub fn is_chosen(&self) -> bool {
        matches!(self.when, When::Used | When::OnSight) || self.when == When::EachRound && !self.is_a_note()
    }

    /// Whether it only tells the GM something.
    pub fn is_a_note(&self) -> bool {
        matches!((&self.means, &self.steps[..]), (Means::Steps, [Step::TellGm { may: None, .. }]))
    }

    /// The power that counts its uses.
    pub fn counter(&self) -> &Name {
        self.shares_uses_of.as_ref().unwrap_or(&self.name)
    }

    pub fn spell(&self) -> Option<&Name> {
        if let Means::Cast { spell, .. } = &self.means { Some(spell) } else { None }
    }

    /// Whether it does anything to a target, and so needs one.
    pub fn needs_a_target(&self) -> bool {
        let on_others = self.steps.iter().filter(|it| !matches!(it, Step::OnItself(_)));
        self.reach.aim == Aim::Targets && on_others.map(std::slice::from_ref).any(Step::are_felt)
    }
}
