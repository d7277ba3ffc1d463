//! Buttons for making characters, advancing them, and joining scenes.

use super::here::Here;
use super::terms::{Action, Owner, Terms, figure};
use crate::game::party::{advancement, characters, scenes};
use crate::ids::{ChannelId, CreatureId, SceneId, UserId};
use crate::limits;
use crate::rules::book::settings::HitPoints;
use crate::rules::party::hit_points::Method;
use crate::rules::party::sheet::Scores;
use crate::session::reply::Manner;
use crate::text::{Name, list};
use crate::view::working::capitalised;

pub fn roll_hp(here: Here, who: CreatureId, rolled_level: i64, method: Option<Method>) -> Terms {
    let label =
        format!("{}: {}", method.map_or("Roll HP", |it| ["Add", "Reroll"][it as usize]), here.name(who));
    let applies = here.campaign.setup.settings.hit_points == HitPoints::Kept
        && here.character_is(who, |it, sheet| {
            it.is_alive() && sheet.rolled_level == rolled_level && sheet.level > rolled_level
        });
    Terms::new(label, applies, move |play, _| advancement::roll_hit_points(play, who.into(), method, None))
        .of_character(who)
}

pub fn level_up(here: Here, who: CreatureId, from: i64) -> Terms {
    Terms::new(
        format!("Level up {} (GM)", here.name(who)),
        here.character_is(who, |it, sheet| {
            it.is_alive() && sheet.level == from && sheet.has_earned_a_level(&here.campaign.rules())
        }),
        move |play, _| advancement::level_up(play, who.into()),
    )
    .of_gm(Manner::Public)
}

pub fn award(here: Here) -> Terms {
    let mut terms = Terms::new("Award experience (GM)", here.scene.fight.is_none(), |play, typed| {
        advancement::award(play, figure(typed)?, None, true)
    })
    .asking("Experience", "The total, to split among the party", 12, None);
    if let Some((form, _)) = &mut terms.form {
        form.fields[0].text = Some(here.scene.unbanked.foes_xp).filter(|xp| *xp > 0).map(|xp| xp.to_string());
    }
    terms
}

pub fn class(name: Name, scores: Scores, class: Name, player: UserId) -> Terms {
    let terms = Terms::new(capitalised(class.as_typed()), true, move |play, _| {
        characters::take_class(play, &name, scores, &class, player)
    });
    Terms { owner: Some(Owner::Player(player)), ..terms }
}

pub fn join(here: Here, scene: SceneId, stamp: i64, hides_foes: bool) -> Terms {
    let applies = here.is_fresh(stamp) && here.campaign.scenes.contains_key(&scene);
    let label = if hides_foes { "Join, with the foes hidden" } else { "Join anyway" };
    let terms = Terms::new(label, applies, move |play, _| scenes::join_anyway(play, scene, hides_foes));
    Terms { is_grave: !hides_foes, ..terms }
}

fn is_undecided(here: Here, thread: ChannelId) -> bool {
    let has_a_scene =
        here.campaign.scenes.values().any(|it| it.apart.is_some_and(|place| place.channel == thread));
    !has_a_scene && !here.scene.open_threads.contains(&thread)
}

pub fn split_here(here: Here, who: &[Name], thread: ChannelId) -> Terms {
    let who = list(who.iter().map(Name::as_typed));
    let asks_who = who.is_empty();
    let action: Action =
        Box::new(move |visit, typed| Ok(Box::new(scenes::split(visit, who + &typed.concat())?)));
    let terms = Terms::with_action("Split the scene here (GM)", is_undecided(here, thread), action);
    if asks_who {
        terms.asking("A private scene", "Which characters are here?", limits::TEXT.most, None)
    } else {
        terms
    }
}

pub fn stay_open(here: Here, thread: ChannelId) -> Terms {
    Terms::new("Let everyone see", is_undecided(here, thread), move |play, _| {
        play.scene_mut().open_threads.insert(thread);
        Ok("From now on, every player can see the wounds, foes and treasure of this thread.".to_owned())
    })
}
