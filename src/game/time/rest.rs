//! The party's rest, which asks first if it could kill.

use crate::game::exploration::checks;
use crate::game::exploration::delve::{self, Delving};
use std::collections::BTreeMap;

use super::clock::{self, Danger, Event};
use super::mornings;
use crate::campaign::offer::{Lapse, Offer, RestOrder};
use crate::game::by_post::pace;
use crate::game::play::Asked;
use crate::game::prelude::*;
use crate::rules::book::settings::HitPoints;
use crate::rules::health::wounds::Change;
use crate::rules::span::Span;
use crate::rules::time::rest::{self, Rested};
use crate::secret::Secret;
use crate::text::number;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("`except` gives names and their hours, like `Korr 3, Zafir 0`, not {}.", quote(.0))]
    Except(String),
    #[error("Several `days` cannot pass within one day. Leave out `days` or `new-day`.")]
    DaysWithinADay,
}

impl Mistake for Refused {}

pub enum RestQuestion {
    Danger(Danger),
    /// So few hours would bring a whole day, and a day of study for these.
    WholeDay(i64, Vec<Name>),
}

pub struct PartyRested {
    pub order: RestOrder,
    /// Fewer than ordered if someone was left dying.
    pub days: i64,
    pub day: i64,
    pub events: Vec<Event>,
    /// A short rest took the rest of the day with it.
    pub is_oddly_short: Secret<bool>,
    pub sleepers: Vec<Sleeper>,

    pub too_short_to_heal: bool,
}

pub struct Sleeper {
    pub nights: Vec<Rested>,
    pub overall: Change,
    pub max_hp: i64,
}

impl RestOrder {
    pub fn read(
        play: &mut Play,
        hours: i64,
        except: Option<String>,
        days: i64,
        new_day: bool,
    ) -> Refusable<Self> {
        play.require_gm()?;
        let mut order = Self {
            hours: limits::HOURS.check(hours)?,
            except: BTreeMap::new(),
            days: limits::DAYS.check(days)?,
            new_day,
        };
        ensure!(new_day || days == 1, Refused::DaysWithinADay);
        for part in
            except.iter().flat_map(|except| except.split([',', ';'])).filter(|part| !part.trim().is_empty())
        {
            let lower = part.trim().to_lowercase();
            let bare = ["hours", "hour", "h"]
                .iter()
                .find_map(|unit| lower.strip_suffix(unit))
                .unwrap_or(&lower)
                .trim_end();
            let split =
                bare.rsplit_once([' ', ':', '=']).and_then(|(name, hours)| Some((name, number(hours)?)));
            let (name, hours) = split.ok_or_else(|| Refused::Except(part.to_owned()))?;
            let id = play.actor(Act::Record, name.trim_end_matches([' ', ':', '=']).to_owned())?;
            play.creature(id).character()?;
            order.except.insert(id, limits::HOURS.check(hours)?);
        }
        Ok(order)
    }

    fn hours_of(&self, id: CreatureId) -> i64 {
        self.except.get(&id).copied().unwrap_or(self.hours)
    }
}

/// The source of the weariness that only a full day's rest ends.
pub const ROAD: &str = "the road";
/// Below this, a rest is more likely meant as a halt.
const SHORTEST_NIGHT: i64 = 3;

pub fn rest(
    play: &mut Play,
    order: RestOrder,
    confirmed: bool,
) -> Refusable<Asked<RestQuestion, PartyRested>> {
    play.require_gm()?;
    mornings::require_peace(play)?;
    let is_oddly_short = order.new_day && order.days == 1 && order.hours < SHORTEST_NIGHT;
    let halt = RestOrder { new_day: false, ..order.clone() };
    let (is_kept, stamp) = (play.rules.settings.hit_points == HitPoints::Kept, play.stamp());
    if !confirmed {
        if let Some(danger) = danger(play, &order) {
            return play.ask_first(RestQuestion::Danger(danger), [Offer::Rest { order, stamp }]);
        }
        let students =
            play.present(|it| it.is_in_party() && it.sheet().is_some_and(|sheet| sheet.study.is_some()));
        // Under daily hit points, a night without sleep is an ordinary thing to ask for.
        if is_oddly_short && (is_kept || !students.is_empty()) {
            let students = students.into_iter().map(|id| play.creature(id).name.clone()).collect();
            let answers = [Offer::Halt { order: halt, stamp }, Offer::Rest { order: order.clone(), stamp }];
            return play.ask_first(RestQuestion::WholeDay(order.hours, students), answers);
        }
    }
    let is_a_day_off = order.hours >= rest::FULL_DAY;
    let (hours, is_a_night, mut sighted) = (order.hours, order.new_day, Vec::new());
    let mut rested = through(play, order, &mut |play, night| {
        sighted.extend(if is_a_night { checks::in_camp(play, hours, night)? } else { Vec::new() });
        Ok(())
    })?;
    let camp =
        play.scene().journey.as_ref().filter(|it| is_a_night && it.is_camping && play.scene().is_outdoors());
    rested.events.extend(camp.map(|it| Event::Delve(Delving::Camped(Secret::new(it.terrain.clone())))));
    rested.events.extend(sighted.into_iter().map(|it| Event::Delve(Delving::Sighted(Box::new(it)))));
    if is_a_day_off {
        play.scene_mut().journey.iter_mut().for_each(|journey| journey.days_since_rest = 0);
        rested.events.extend(delve::refresh(play, ROAD).then_some(Event::Delve(Delving::Refreshed)));
    }
    let is_oddly_short = is_oddly_short && !confirmed;
    if is_oddly_short {
        play.offer_instead(Lapse::Halt(halt));
    }
    let is_passed_over =
        |id: &CreatureId| play.creature(*id).wounds() > 0 && rested.order.hours_of(*id) < rest::FULL_DAY;
    let too_short_to_heal = is_kept && play.party().iter().any(is_passed_over);
    Ok(Asked::Done(PartyRested { is_oddly_short: Secret::new(is_oddly_short), too_short_to_heal, ..rested }))
}

/// Who could die of it.
pub fn danger(play: &Play, order: &RestOrder) -> Option<Danger> {
    let waking = play.party().into_iter().filter(|_| order.new_day);
    let mornings: Vec<_> =
        waking.filter_map(|id| mornings::deadly_morning(play, id, order.hours_of(id))).collect();
    let span =
        if order.new_day { play.scene().until_dawn() + Span::DAY * (order.days - 1) } else { Span::TURN };
    let doomed = clock::doomed(play, span.max(Span::HOUR * order.hours));
    Some(Danger { untended: clock::untended(play), doomed, mornings, days: order.days })
        .filter(|it| !(it.untended.is_empty() && it.doomed.is_empty() && it.mornings.is_empty()))
}

/// `by_day` is what the party does before each night. It is given the day's number, from 1.
pub fn through(
    play: &mut Play,
    order: RestOrder,
    by_day: &mut dyn FnMut(&mut Play, i64) -> Refusable<()>,
) -> Refusable<PartyRested> {
    let (mut days, mut events, mut sleepers) = (0, Vec::new(), BTreeMap::new());
    while days < order.days && (days == 0 || clock::untended(play).is_empty()) {
        days += 1;
        by_day(play, days)?;
        let morning = order.new_day.then_some(play.scene().day + 1);
        let least = if order.new_day { play.scene().until_dawn() } else { Span::TURN };
        let mut sleep = |play: &mut Play, id| {
            let creature = play.creature(id);
            let (.., nights) = sleepers.entry(id).or_insert((creature.hp, creature.status, Vec::new()));
            nights.push(
                play.apply(id, |it, rules, cup| rest::rest(it, order.hours_of(id), morning, rules, cup))?,
            );
            Ok(())
        };
        // Whatever is left of the day is at least long enough to settle the dying.
        let span = (Span::HOUR * order.hours).max(least).max(Span::TURN);
        events.extend(clock::advance(play, span, Some(&mut sleep))?);
    }
    pace::end_round(play);
    events.retain(|event| !(order.new_day && matches!(event, Event::Dawn(_))));
    for id in play.present(|it| it.is_foe() && it.subdual > 0) {
        rest::fade_subdual(play.campaign.creatures.edit(id), order.hours * days);
    }
    let finish = |(id, (hp, status, nights))| {
        let creature = play.creature(id);
        Sleeper { nights, overall: Change::since(hp, status, creature), max_hp: creature.max_hp }
    };
    let (sleepers, day) = (sleepers.into_iter().map(finish).collect(), play.scene().day);
    Ok(PartyRested {
        order,
        days,
        day,
        events,
        is_oddly_short: Secret::new(false),
        sleepers,
        too_short_to_heal: false,
    })
}
