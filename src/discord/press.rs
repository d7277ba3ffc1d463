//! Buttons and forms. Each reaches the same action as its command.

use super::ask::{Answered, Ask};
use super::record::{Manner, Record};
use super::reply::Answer;
use super::{files, listing, undo};
use crate::game::offer::{Lapsed, Offer};
use crate::game::table::Visit;
use crate::game::{advancement, answers, combat, gear, privacy, rest, seats, time, wounds};
use crate::ids::OfferKey;
use crate::refusal::{Outcome, Refusal};
use crate::text::{number, quote};
use crate::view::buttons::{self, Press};

#[derive(Debug, thiserror::Error)]
#[error("{} is not a whole number. Press the button again.", quote(.0))]
struct NotANumber(String);

/// `typed` is the answer from a form that the button opened.
pub async fn press(ask: &Ask, id: &str, typed: Option<&str>) -> Answered {
    let key = match id.parse().map_err(|()| Refusal::from(Lapsed))? {
        Press::Offer(key) => key,
        Press::Page { listing, from, who } => {
            return Ok(Answer { replaces: true, ..listing::show(ask, listing, from, who, false).await? });
        }
        Press::Export => return files::export(ask).await,
        Press::Forget => {
            let forget = |visit: &mut Visit, record: &mut Record| {
                record.commit.forgotten = Some(visit.caller.user);
                record.outcome(visit, Manner::Private, privacy::forget)
            };
            return ask.turn().await?.act(forget).await;
        }
    };
    let mut turn = ask.turn().await?;
    let offer = turn.look(|visit| visit.table()?.offered(key))?;
    match (buttons::form(&offer), typed, &offer) {
        (Some(form), None, _) => {
            turn.look(|visit| visit.table()?.require_may_answer(&offer))?;
            Ok(Answer { form: Some((form, id.to_owned())), ..Answer::default() })
        }
        (_, _, Offer::Undo { back_to, .. }) => undo::back_to(turn, Some(*back_to), true).await,
        _ => turn.act(|visit, record| accept(visit, record, key, typed.unwrap_or_default())).await,
    }
}

fn accept(visit: &mut Visit, record: &mut Record, key: OfferKey, typed: &str) -> Outcome<()> {
    let figure = || number(typed).ok_or_else(|| NotANumber(typed.to_owned()));
    macro_rules! play {
        ($manner:ident, |$table:ident| $action:expr) => {
            record.outcome(visit, Manner::$manner, |visit| {
                let $table = &mut visit.table()?;
                $action
            })
        };
    }
    let offer = visit.table()?.take_offer(key)?;
    match offer.clone() {
        Offer::RollHp { who, method, .. } => {
            play!(Public, |table| advancement::roll_hit_points(table, who.into(), method, None))
        }
        Offer::Morning { who, hours, confirmed, .. } => {
            play!(Public, |table| rest::own_morning(table, who, Some(hours), confirmed))
        }
        Offer::LevelUp { who, .. } => play!(Public, |table| advancement::level_up(table, who.into())),
        Offer::Tend { patient } => {
            play!(Public, |table| wounds::tend(table, None.into(), Some(patient.into())))
        }
        Offer::LastWords { who } => play!(Public, |table| wounds::last_words(table, who.into(), typed)),
        Offer::Critical { who, strike, .. } => {
            play!(Public, |table| combat::finish_critical(table, who, &strike, figure()?))
        }
        Offer::NextRound { .. } => play!(Public, |table| time::next_round(table)),
        Offer::Stabilise => play!(Public, |table| time::turn(table, false)),
        Offer::Turn { .. } => play!(Public, |table| time::turn(table, true)),
        Offer::Rest { order, .. } => play!(Public, |table| rest::rest(table, order, true)),
        Offer::Recover { who } => play!(Public, |table| gear::recover(table, who.into(), None, None)),
        Offer::Award => play!(Public, |table| advancement::award(table, figure()?, None)),
        Offer::Answer { request } => play!(Gathered, |table| answers::answer(table, request, false)),
        Offer::RollForLate { request } => play!(Gathered, |table| answers::answer(table, request, true)),
        Offer::Delete { .. } => record.outcome(visit, Manner::Public, seats::delete),
        Offer::Undo { .. } => unreachable!("it reads the log first, in `press`"),
    }?;
    // A button that only led to a question has not been used yet.
    if visit.notes.asks_first {
        visit.table()?.campaign.offers.insert(key, offer);
    }
    Ok(())
}
