//! What a creature's defences make of some harm. Weapons and powers both ask here.

use crate::rules::book::rules::Rules;
use crate::rules::creature::Creature;
use crate::rules::cup::{DiceCount, Modifiers};
use crate::rules::effects::Effect;
use crate::text::{Name, fold, is_same_noun};

/// To the save of someone who resists a kind of harm, and against that of someone who is weak to it.
const RESISTING: i64 = 2;

/// The sizes that a ward counts apart: the most hit dice of each, and words for the number that it bars.
pub const WARD_SIZES: [(i64, &str); 3] =
    [(3, "Barred, of up to 3 HD"), (5, "Barred, of 4 or 5 HD"), (i64::MAX, "Barred, of 6 HD or more")];

/// The words that describe some harm, such as `weapon`, `silver` or `fire`. What is not `magic` is `plain`.
#[derive(Clone, Debug, Default)]
pub struct Harm {
    words: Vec<String>,
    /// The key of the item that dealt it.
    pub weapon: Option<String>,
}

impl Harm {
    pub fn and(mut self, word: &str) -> Self {
        self.words.push(fold(word));
        self
    }

    pub fn and_if(self, holds: bool, word: &str) -> Self {
        if holds { self.and(word) } else { self }
    }

    pub fn and_all<'a>(self, words: impl IntoIterator<Item = &'a Name>) -> Self {
        words.into_iter().fold(self, |harm, word| harm.and(word.as_typed()))
    }

    /// Whether it is all that a defence names, as `plain fire` is two things.
    pub fn is(&self, named: &Name) -> bool {
        named.as_typed().split(' ').all(|word| self.has(&fold(word)))
    }

    pub fn is_any(&self, named: &[Name]) -> bool {
        named.iter().any(|it| self.is(it))
    }

    pub fn has(&self, word: &str) -> bool {
        word == "all"
            || word == "plain" && !self.has("magic")
            || self.words.iter().any(|own| is_same_noun(own, word))
    }

    /// A monster of 5 hit dice or more, or with a ward of its own, strikes as magic does.
    pub fn of(creature: &Creature) -> Self {
        let is_mighty = creature.foe().is_some_and(|foe| foe.class.is_none() && foe.hit_dice.dice() >= 5);
        let is_warded =
            creature.is_foe() && creature.has(|it| it.hurt_only_by.iter().any(|by| by.key() == "magic"));
        Self::default().and_if(is_mighty || is_warded, "magic")
    }
}

/// The defence that keeps all of this from the target, in words for the GM.
pub fn immunity(target: &Creature, harm: &Harm) -> Option<String> {
    let mut kinds = target.traits().flat_map(|it| &it.immune);
    let named = kinds.find(|kind| harm.is(kind)).map(|kind| format!("immune to {kind}"));
    named.or_else(|| (target.is_undead() && harm.has("poison")).then(|| "undead".to_owned()))
}

/// As [`immunity`], and also a ward that only some harm passes.
pub fn against_damage(target: &Creature, harm: &Harm) -> Option<String> {
    let ward = target.traits().map(|it| &it.hurt_only_by).find(|only| !only.is_empty() && !harm.is_any(only));
    let named = |only: &Vec<Name>| only.iter().map(ToString::to_string).collect::<Vec<_>>().join(" or ");
    ward.map(|only| format!("hurt only by {}", named(only))).or_else(|| immunity(target, harm))
}

pub fn against_effect(target: &Creature, effect: &Effect, rules: &Rules) -> Option<String> {
    let is_it = |kind: &&Name| {
        kind.matches(&effect.name)
            || rules.book.conditions.get(kind.as_typed()).is_some_and(|(name, _)| *name == effect.name)
    };
    let named = target.traits().flat_map(|it| &it.immune).find(is_it).map(|kind| format!("immune to {kind}"));
    named.or_else(|| (target.is_undead() && effect.does.spares_undead).then(|| "undead".to_owned()))
}

pub fn always_saves(target: &Creature, harm: &Harm) -> bool {
    target.has(|it| harm.is_any(&it.always_saves))
}

/// What resisting, or a weakness, does to a save.
pub fn save_modifiers(target: &Creature, harm: &Harm) -> Modifiers {
    let is_resisted = |kind: &Option<Name>| kind.as_ref().is_some_and(|it| harm.is(it));
    let is_seen = target.effects.0.iter().any(|it| !it.secret && is_resisted(&it.does.resists));
    let (resists, is_weak) =
        (target.has(|it| is_resisted(&it.resists)), target.has(|it| is_resisted(&it.weak_to)));
    Modifiers::default().with_veiled(
        RESISTING * (i64::from(resists) - i64::from(is_weak)),
        "resistance",
        !is_seen,
    )
}

/// What is left of some damage that nothing stops outright.
pub fn lessened(target: &Creature, damage: i64, dice: DiceCount, harm: &Harm) -> i64 {
    let applies = |kind: &Option<Name>| kind.as_ref().is_some_and(|it| harm.is(it));
    let relief = if target.has(|it| applies(&it.resists)) { dice.above_one } else { 0 };
    let extra = if target.has(|it| applies(&it.weak_to)) { dice.all } else { 0 };
    let damage = damage - relief + extra;
    if target.has(|it| harm.is_any(&it.halves)) { (damage / 2).max(damage.min(1)) } else { damage }
}

/// Whether a creature is of this kind, class or band, or in this condition.
pub fn is_a(creature: &Creature, kind: &Name, rules: &Rules) -> bool {
    let (sheet, foe) = (creature.sheet(), creature.foe());
    let class = sheet
        .map(|it| &it.class)
        .or(foe.and_then(|it| it.class.as_ref()))
        .and_then(|it| rules.book.class(it));
    let by_rule = match kind.key() {
        "undead" => creature.is_undead(),
        "character" => sheet.is_some(),
        "humanoid" => class.is_some(),
        "helpless" => creature.is_helpless(),
        "caster" | "spelluser" => {
            class.is_some_and(|it| it.spell_list.is_some())
                || foe.is_some_and(|it| it.powers.iter().any(|it| it.spell().is_some()))
        }
        "regenerating" => creature.has(|it| it.regenerates.0 > 0),
        "armoured" => sheet.is_none_or(|it| it.gear.armour().is_some()),
        "ghoulproof" => class.is_some_and(|it| it.immune_to_ghouls),
        _ => false,
    };
    let condition = rules.book.conditions.get(kind.as_typed()).map_or(kind, |(name, _)| name);
    let mut band = foe.and_then(|it| it.band.as_ref()).into_iter().flat_map(|it| it.as_typed().split(' '));
    by_rule
        || class.zip(rules.book.class(kind)).is_some_and(|(own, named)| own.name == named.name)
        || creature.has(|it| it.kinds.iter().any(|own| is_same_noun(own.key(), kind.key())))
        || creature.effects.0.iter().any(|it| it.name.matches(condition))
        || band.any(|word| is_same_noun(&fold(word), kind.key()))
}

/// Whether a ward of the target's keeps the attacker off. `others` are those who came to the fight before it, and
/// so count first against a ward's limit.
pub fn is_warded_off(attacker: &Creature, target: &Creature, others: &[&Creature], rules: &Rules) -> bool {
    let size = |it: &Creature| WARD_SIZES.iter().filter(|(most, _)| it.level() > *most).count();
    target.has(|ward| {
        let is_barred = |it: &Creature| ward.wards_off.iter().any(|kind| is_a(it, kind, rules));
        let earlier =
            || others.iter().filter(|it| it.is_standing() && is_barred(it) && size(it) == size(attacker));
        is_barred(attacker)
            && ward.wards_at_most.get(size(attacker)).is_none_or(|most| (earlier().count() as i64) < most.0)
    })
}
