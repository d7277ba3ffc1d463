//! Quiet hours, and the pings that wait for their end.

use super::awaited::Awaited;
use crate::campaign::quiet::Quiet;
use crate::game::prelude::*;
use crate::ids::UserId;
use crate::wall_clock::UnixTime;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("Quiet hours need `from`, `until` and `zone`, like `/quiet from:22:00 until:7am zone:Berlin`.")]
    Incomplete,
    #[error("`from` and `until` are the same time. To have no pings at all, use `/away`.")]
    AllDay,
}

impl Mistake for Refused {}

/// And whether a ping that was waiting for their end now never will.
pub struct QuietHours(pub Option<Quiet>, pub bool);

/// What is left out stays as it was. With nothing given, it only shows them.
pub fn set(play: &mut Play, [from, until, zone]: [Option<String>; 3], off: bool) -> Refusable<QuietHours> {
    fn part<T: TryFrom<String, Error: Into<crate::refusal::Refusal>>>(
        typed: Option<String>,
        kept: Option<T>,
    ) -> Refusable<T> {
        Ok(typed.map(T::try_from).transpose().map_err(Into::into)?.or(kept).ok_or(Refused::Incomplete)?)
    }
    let (user, all) = (play.caller.user, &mut play.campaign.quiet);
    let is_held = |quiet: Option<&Quiet>| quiet.is_some_and(|it| it.held_until.is_some());
    let was_held = is_held(all.get(&user));
    if off {
        all.remove(user);
    } else if from.is_some() || until.is_some() || zone.is_some() {
        let old = all.get(&user);
        let mut new = Quiet {
            from: part(from, old.map(|it| it.from))?,
            until: part(until, old.map(|it| it.until))?,
            zone: part(zone, old.map(|it| it.zone.clone()))?,
            held_until: None,
        };
        ensure!(new.from != new.until, Refused::AllDay);
        new.held_until = old.and_then(|it| it.held_until).and(new.ends_after(play.caller.now));
        all.insert(user, new);
    }
    Ok(QuietHours(all.get(&user).cloned(), was_held && !is_held(all.get(&user))))
}

impl Campaign {
    /// If it is a user's quiet hours, has them reminded when those end, and returns when that is.
    pub fn hold_ping(&mut self, user: UserId, now: UnixTime) -> Option<UnixTime> {
        let end = self.quiet.get(&user)?.ends_after(now)?;
        self.quiet.edit(user).held_until = Some(end);
        Some(end)
    }

    pub fn hold_pings(&mut self, awaited: &mut [Awaited], now: UnixTime) {
        for it in awaited.iter_mut().filter(|it| !it.away) {
            it.is_hushed |= it.player.and_then(|user| self.hold_ping(user, now)).is_some();
        }
    }

    /// Those whose pings need wait no longer.
    pub fn release_pings(&mut self, now: UnixTime) -> Vec<UserId> {
        let users = self.quiet.keys_where(|it| it.held_until.is_some_and(|at| at <= now));
        users.iter().for_each(|user| self.quiet.edit(*user).held_until = None);
        users
    }
}
