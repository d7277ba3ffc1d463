//! Who is met by chance: from the campaign's own table if it has one, or else from the rule set's lists.

use crate::campaign::offer::Wanderers;
use crate::campaign::tables::{Hook, KeptMonster};
use crate::dice::Formula;
use crate::game::combat::{bestiary, pasted};
use crate::game::exploration::rolling::{EntryRolled, TableRolled};
use crate::game::exploration::{rolling, tables};
use crate::game::prelude::*;
use crate::reading::adventure::model::{Foes, Wandering};
use crate::reading::amounts::amount;
use crate::reading::printed::stat_line;
use crate::rules::book::monsters::Monster;
use crate::rules::exploration::wandering;
use crate::secret::Secret;

#[derive(Default)]
pub struct Sighting {
    pub rolled: Option<Secret<TableRolled>>,
    /// `None` if a table's entry names no monster.
    pub met: Option<(KeptMonster, i64)>,
    /// The stat line that gave its figures.
    line: Option<String>,
    /// The entry's other monsters.
    pub others: Vec<Wanderers>,
    /// The working, in markup.
    pub notes: Vec<String>,
}

impl Sighting {
    pub fn wanderers(&self) -> Option<Wanderers> {
        let (kept, count) = self.met.as_ref()?;
        Some(Wanderers { monster: kept.name.clone(), count: Some(*count), line: self.line.clone() })
    }
}

/// With no count, as many as are met underground, or outdoors.
fn muster(
    play: &mut Play,
    kept: KeptMonster,
    count: Option<Formula>,
    mut notes: Vec<String>,
) -> Refusable<Sighting> {
    let Monster { met, lair, hp, .. } = &kept.monster;
    let choices = if play.scene().is_outdoors() { [lair, met] } else { [met, lair] };
    let usual = choices
        .into_iter()
        .flatten()
        .filter_map(|count| amount(count).ok())
        .find(|count| count.range().1 > 0);
    let count = match count.or(usual) {
        Some(count) => bestiary::roll_count(play, &count, &mut notes)?,
        None => hp.len().max(1) as i64,
    };
    Ok(Sighting { met: Some((kept, count)), notes, ..Sighting::default() })
}

pub fn of_kind(play: &mut Play, name: &str, count: Option<Formula>) -> Refusable<Sighting> {
    muster(play, bestiary::find(play, name)?, count, Vec::new())
}

/// Those that a table's entry named. `count` takes the place of its own.
pub fn named(play: &mut Play, met: &Wanderers, count: Option<Formula>) -> Refusable<Sighting> {
    let listed = met.count.map(|count| amount(&limits::BAND.clamp(count).to_string())).transpose()?;
    let Some(line) = &met.line else { return of_kind(play, met.monster.as_typed(), count.or(listed)) };
    let mut notes = Vec::new();
    let (kept, _) = pasted::read_line(play, stat_line(line)?, None, &mut notes)?;
    Ok(Sighting { line: met.line.clone(), ..muster(play, kept, count.or(listed), notes)? })
}

/// A monster with no figures is left to the row's words.
fn of_the_adventure(play: &mut Play, table: Wandering, count: Option<Formula>) -> Refusable<Sighting> {
    let thrown = table.die()?.roll(&mut play.cup.secret())?;
    let row = table.rows.iter().find(|row| (row.from..=row.to).contains(&thrown.total));
    let mut all = Vec::new();
    for Foes { name, count, line } in row.iter().flat_map(|it| it.foes.clone()) {
        let line = line.filter(|it| pasted::statted_in(play, it).is_some());
        if line.is_some() || bestiary::known(play, &name).is_some() {
            let count = Some(amount(&count)?.roll(&mut play.cup.secret())?.total);
            all.push(Wanderers { monster: Name::new(&name)?, count, line });
        }
    }
    let mut all = all.into_iter();
    let sighting = all.next().map(|met| named(play, &met, count)).transpose()?.unwrap_or_default();
    let entries = Vec::from_iter(
        row.map(|it| EntryRolled { parts: vec![(it.text.clone(), None)], further: Vec::new() }),
    );
    let rolled = Some(Secret::new(TableRolled {
        name: Name::new("Wandering monsters")?,
        thrown,
        entries,
        is_cut_short: false,
    }));
    Ok(Sighting { rolled, others: all.collect(), ..sighting })
}

pub fn roll(play: &mut Play, table: Option<i64>, count: Option<Formula>) -> Refusable<Sighting> {
    let (campaign, scene) = (&*play.campaign, play.scene());
    let own =
        scene.delve.as_ref().and_then(|delve| tables::named(campaign, delve.table.as_ref()?.as_typed()));
    let hooked = || campaign.tables.keys_where(|it| it.hooks.contains(&Hook::Wandering)).pop();
    let listed = campaign.room_of(play.scene).and_then(|room| campaign.wandering(room));
    if let Some(listed) = listed.filter(|it| table.or(own).is_none() && !it.rows.is_empty()) {
        return of_the_adventure(play, listed.clone(), count);
    }
    let Some(key) = table.or(own).or_else(hooked) else {
        let terrain = scene
            .journey
            .as_ref()
            .filter(|_| scene.is_outdoors())
            .and_then(|it| play.rules.book.terrain.get(it.terrain.as_typed()));
        let level = scene.delve.as_ref().map_or(1, |delve| delve.level);
        let list = terrain.map_or_else(
            || wandering::for_level(level, &play.rules),
            |(_, it)| it.table.as_typed().to_owned(),
        );
        let (name, listed) = wandering::roll(&list, &play.rules, &mut play.cup.secret())?;
        return of_kind(play, name.as_typed(), count.or(listed));
    };
    let drawn = rolling::draw(play, key, true)?;
    let mut monsters = drawn.monsters.into_iter();
    let sighting = monsters.next().map(|met| named(play, &met, count)).transpose()?.unwrap_or_default();
    Ok(Sighting { rolled: Some(drawn.rolled), others: monsters.collect(), ..sighting })
}

/// A wandering check that has come up.
pub struct Sighted {
    /// Which of several turns or days it fell on.
    pub nth: Option<(&'static str, i64)>,
    pub wanderers: Option<Wanderers>,
    pub sighting: Secret<Sighting>,
}

/// Returns the face too. What comes is offered to the GM.
pub fn check(play: &mut Play, chance_in_six: i64) -> Refusable<(i64, Option<Sighted>)> {
    let face = play.cup.secret().die(6);
    let sighting = (face <= chance_in_six).then(|| roll(play, None, None)).transpose()?;
    for met in sighting.iter().flat_map(|it| it.wanderers().into_iter().chain(it.others.clone())) {
        play.offer_encounter(met);
    }
    let sighted =
        sighting.map(|it| Sighted { nth: None, wanderers: it.wanderers(), sighting: Secret::new(it) });
    Ok((face, sighted))
}
