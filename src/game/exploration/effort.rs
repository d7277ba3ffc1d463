//! What trying a skill costs and brings, whether it was typed or asked for.

use crate::game::act::Act;
use crate::game::play::Play;
use crate::ids::CreatureId;
use crate::refusal::Refusable;
use crate::rules::book::skills::Skill;
use crate::rules::treasure::goods::{self, Goods};
use crate::rules::treasure::item::Item;
use crate::text::Name;

pub struct Effort {
    pub who: Name,
    pub found: Vec<Item>,
}

pub fn act_of(skill: &Skill) -> Act {
    if skill.is_strenuous { Act::Strain } else { Act::Deed }
}

impl Effort {
    pub fn spend(play: &mut Play, id: CreatureId, skill: &Skill, is_seen_to_pass: bool) -> Refusable<Self> {
        let found = if is_seen_to_pass { gather(play, id, skill)? } else { vec![] };
        Ok(Self { who: play.creature(id).name.clone(), found })
    }
}

/// What a success brings goes on the sheet.
fn gather(play: &mut Play, id: CreatureId, skill: &Skill) -> Refusable<Vec<Item>> {
    let Some(list) = &skill.yields else { return Ok(vec![]) };
    let found = Goods::of(&goods::read(list, &play.rules)?.goods, &play.rules, &mut play.cup.open())?.items;
    let gear = &mut play.campaign.creatures.edit(id).character_mut()?.gear;
    found.iter().try_for_each(|item| gear.add(item.clone()))?;
    Ok(found)
}
