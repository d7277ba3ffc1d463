//! What effects do as time passes: each round, turn or morning, and when they run out.

use super::fate::Fate;
use super::resolve::resolve;
use super::source::Source;
use crate::game::prelude::*;
use crate::rules::effects::Effect;
use crate::rules::power::step::Step;
use crate::rules::power::step_notation::steps;
use crate::rules::span::Span;
use crate::text::Text;

/// One lapse of time repeats an effect's steps at most this often.
const MOST_REPEATS: i64 = 60;

/// Each of an effect's recurring steps, and how often it falls due within a span that starts `now`.
fn due(effect: &Effect, now: Span, span: Span) -> impl Iterator<Item = (&Text, i64)> {
    let (does, span) = (&effect.does, effect.left().map_or(span, |left| left.min(span)));
    let periods =
        [(&does.each_round, Span::ROUND), (&does.each_turn, Span::TURN), (&does.each_morning, Span::DAY)];
    let times = move |period| (now + span).split(period).0 - now.split(period).0;
    periods
        .into_iter()
        .filter_map(move |(text, period)| Some((text.as_ref()?, times(period).min(MOST_REPEATS))))
}

/// Whether it may do harm more than once within this span.
pub fn keeps_hurting(effect: &Effect, now: Span, span: Span) -> bool {
    let harms =
        |all: Vec<Step>| Step::walk(&all).iter().any(|it| matches!(it, Step::Damage { .. } | Step::Slay));
    due(effect, now, span).any(|(text, times)| times > 1 && steps(text.as_typed()).is_ok_and(harms))
}

fn carry_out(play: &mut Play, id: CreatureId, effect: &Effect, text: &Text) -> Refusable<Vec<Fate>> {
    let holder = effect.held_by.filter(|it| play.campaign.creatures.contains_key(it));
    let name = Some(effect.name.clone());
    let source = holder.map_or(Source::impersonal(name.clone()), |by| Source::of(play, by, name));
    let has_secret_dice = source.has_secret_dice || effect.secret || play.creature(id).is_hidden();
    resolve(
        play,
        &Source { has_secret_dice, is_a_reaction: holder.is_some(), ..source },
        &steps(text.as_typed())?,
        &[id],
    )
}

/// Call this before the span is taken off their effects.
pub fn recur(play: &mut Play, id: CreatureId, span: Span) -> Refusable<Vec<Fate>> {
    let (effects, now, mut fates) = (&play.creature(id).effects, play.scene().now(), Vec::new());
    let recurring: Vec<_> =
        effects.0.iter().filter(|it| it.recurs() && !effects.are_suspended()).cloned().collect();
    for effect in &recurring {
        for (text, times) in due(effect, now, span) {
            let mut befell = Vec::new();
            for _ in 0..times {
                if play.creature(id).effects.0.iter().any(|it| it.name == effect.name) {
                    befell.extend(carry_out(play, id, effect, text)?);
                }
            }
            let is_announced = !effect.secret && befell.iter().any(Fate::is_seen);
            fates.extend(is_announced.then(|| Fate::Heading(play.creature(id).who(), effect.name.clone())));
            fates.extend(befell);
        }
    }
    Ok(fates)
}

/// For an effect that has just run out.
pub fn conclude(play: &mut Play, id: CreatureId, effect: &Effect) -> Refusable<Vec<Fate>> {
    effect.does.then.as_ref().map_or(Ok(vec![]), |text| carry_out(play, id, effect, text))
}
