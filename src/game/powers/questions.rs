//! The questions that a step can ask about its target.

use super::source::Source;
use crate::game::prelude::*;
use crate::rules::power::defence::is_a;
use crate::rules::power::step::Test;

pub fn holds(play: &mut Play, source: &Source, test: &Test, id: CreatureId) -> bool {
    let target = play.creature(id);
    match test {
        Test::Not(test) => !holds(play, source, test, id),
        Test::Chance(chance) => play.cup.secret().die(chance.sides) <= chance.faces,
        Test::Is(kinds) => kinds.iter().any(|kind| is_a(target, kind, &play.rules)),
        Test::Enemy => source.user(play).is_none_or(|user| user.side() != target.side()),
        Test::Dead => !target.is_alive(),
        Test::Down => target.hp <= 0,
        Test::BelowHalf => target.hp * 2 < target.max_hp,
        Test::AtMost(most) => target.size() <= most.size(),
        Test::Lacks(ability) => target.score(*ability).is_some_and(|score| score <= 0),
        Test::Leads(least) => {
            let band = |it: &Creature| it.foe().map(|foe| (foe.band.clone(), foe.hidden));
            let band = play.present(|it| band(it) == band(target));
            band.first() == Some(&id) && band.len() as i64 >= *least
        }
        Test::Natural(least) => source.attack.is_some_and(|(face, _)| face >= *least),
        Test::Margin(least) => source.attack.is_some_and(|(face, margin)| face == 20 || margin >= *least),
        Test::By(kinds) => source.cause.is_any(kinds),
        Test::Struck => source.is_on_the_struck,
    }
}
