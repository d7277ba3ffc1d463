//! Skills: one die, at or under a chance.

use crate::refusal::{Mistake, Refusable};
use crate::rules::book::kinds::Ability;
use crate::rules::book::skills::{Chance, Skill};
use crate::rules::creature::Creature;
use crate::rules::cup::{Hand, Modifiers};
use crate::rules::party::sheet::Sheet;
use crate::text::Name;
use serde::{Deserialize, Serialize};

#[derive(Debug, thiserror::Error)]
#[error("A level-{1} {0} has no chance to {2}. The GM can ask for any roll with `/request roll`.")]
struct Unskilled(Name, i64, Name);

impl Mistake for Unskilled {}

/// A victim's levels above this make a theft harder, by 5% each.
const EASY_MARK: i64 = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SkillRoll {
    pub skill: Name,
    pub chance: Chance,
    pub modifiers: Modifiers,
    pub face: i64,
    pub is_theft: bool,
}

pub fn chance(name: &Name, skill: &Skill, sheet: &Sheet) -> Refusable<Chance> {
    let by_level = skill.classes.iter().find(|(class, _)| class.matches(&sheet.class));
    let own =
        by_level.and_then(|(_, chances)| chances.get(sheet.level as usize - 1).or(chances.last()).copied());
    let by_strength =
        skill.by_str.as_ref().map(|table| Chance { faces: table.of(sheet.scores[Ability::Str]), sides: 6 });
    let chance = own.or(by_strength).or(skill.anyone).filter(|it| it.faces > 0);
    Ok(chance.ok_or_else(|| Unskilled(sheet.class.clone(), sheet.level, name.clone()))?)
}

impl SkillRoll {
    pub fn roll(
        (name, skill): (&Name, &Skill),
        sheet: &Sheet,
        modifier: i64,
        victim: Option<&Creature>,
        hand: &mut Hand,
    ) -> Refusable<Self> {
        let (chance, victim) = (chance(name, skill, sheet)?, victim.filter(|_| skill.is_theft));
        let wariness = victim.map_or(0, |it| (EASY_MARK - it.level()).min(0) * 5);
        let modifiers = Modifiers::default().with(modifier, "").with_veiled(
            wariness,
            "victim",
            victim.is_some_and(Creature::has_secret_numbers),
        );
        Ok(Self {
            skill: name.clone(),
            chance,
            modifiers,
            face: hand.die(chance.sides),
            is_theft: skill.is_theft,
        })
    }

    fn needed(&self) -> i64 {
        let needed = self.chance.faces.saturating_add(self.modifiers.total());
        if self.is_theft { needed.min(99) } else { needed }
    }

    pub fn passed(&self) -> bool {
        self.face <= self.needed()
    }

    pub fn is_noticed(&self) -> bool {
        self.is_theft && self.face > self.needed().saturating_mul(2)
    }
}
