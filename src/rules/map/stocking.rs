//! The classic stocking of a room: a d6 for what is in it, and another for treasure.

use std::sync::LazyLock;

use serde::Deserialize;

use super::seeded::Seeded;
use crate::limits;
use crate::reading::adventure::model::{Foes, Room, Trap, Treasure};
use crate::reading::amounts::amount;
use crate::refusal::Refusable;
use crate::rules::book::rules::Rules;
use crate::rules::cup::Cup;
use crate::rules::exploration::wandering;
use crate::rules::treasure::coins::COPPER_IN_GOLD;
use crate::rules::treasure::haul::Haul;
use crate::rules::treasure::hoards::{self, Digger};

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(super) struct Tables {
    /// A name, and what is seen.
    rooms: Vec<(String, String)>,
    details: Vec<String>,
    /// What is seen, and what the GM knows.
    specials: Vec<(String, String)>,
    doings: Vec<String>,
    containers: Vec<String>,
    hiding_places: Vec<String>,
    pub room_traps: Vec<Trap>,
    pub treasure_traps: Vec<Trap>,
}

pub(super) static TABLES: LazyLock<Tables> =
    LazyLock::new(|| toml::from_str(include_str!("tables.toml")).expect("a test reads the tables"));

/// Draws a table's rows without repeating one until all have been drawn.
struct Deck<T: 'static> {
    all: &'static [T],
    left: Vec<&'static T>,
}

impl<T> Deck<T> {
    fn new(all: &'static [T]) -> Self {
        Self { all, left: Vec::new() }
    }

    fn draw(&mut self, dice: &mut Seeded) -> &'static T {
        if self.left.is_empty() {
            self.left.extend(self.all);
        }
        self.left.swap_remove(dice.position(self.left.len()))
    }
}

pub struct Stocker<'a> {
    rules: &'a Rules,
    level: i64,
    dice: Seeded,
    rooms: Deck<(String, String)>,
    details: Deck<String>,
    specials: Deck<(String, String)>,
}

fn tell_gm(room: &mut Room, text: &str) {
    room.text.extend([if room.text.is_empty() { "" } else { "\n\n" }, text]);
}

impl<'a> Stocker<'a> {
    pub fn new(rules: &'a Rules, level: i64, seed: &str) -> Self {
        Self {
            rules,
            level,
            dice: Seeded::new(seed, "stocking"),
            rooms: Deck::new(&TABLES.rooms),
            details: Deck::new(&TABLES.details),
            specials: Deck::new(&TABLES.specials),
        }
    }

    /// Says what the room once was, and what is left of that.
    pub fn describe(&mut self, room: &mut Room) {
        let (name, line) = self.rooms.draw(&mut self.dice);
        room.name.clone_from(name);
        room.read_aloud.extend([" ", line, " ", self.details.draw(&mut self.dice)]);
    }

    pub fn stock(&mut self, room: &mut Room) -> Refusable<()> {
        let (contents, treasure) = (self.dice.between(1, 6), self.dice.between(1, 6));
        match contents {
            1 | 2 if treasure == 1 => self.unguarded(room, true)?,
            3 | 4 => self.monsters(room, treasure <= 3)?,
            5 => {
                let (seen, known) = self.specials.draw(&mut self.dice);
                room.read_aloud.extend([" ", seen]);
                tell_gm(room, known);
            }
            6 => {
                let is_small = treasure <= 2 && self.dice.in_six(3);
                let traps = if is_small { &TABLES.treasure_traps } else { &TABLES.room_traps };
                let Trap { text, power, chance, catches_all, .. } = self.dice.pick(traps).clone();
                // A pit is ten feet deep for each level.
                let deepen = |text: String| text.replace("LEVEL", &self.level.min(10).to_string());
                room.traps.push(Trap {
                    text: deepen(text),
                    power: power.map(deepen),
                    chance,
                    is_small,
                    catches_all,
                });
                if treasure <= 2 {
                    self.unguarded(room, false)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn monsters(&mut self, room: &mut Room, has_treasure: bool) -> Refusable<()> {
        let list = wandering::for_level(self.level, self.rules);
        let (name, listed) = wandering::roll(&list, self.rules, &mut Cup::new(&mut self.dice).secret())?;
        let monster = self.rules.book.monsters.get(name.as_typed()).map(|(_, monster)| monster);
        let count = listed.or_else(|| amount(monster?.met.as_ref()?).ok());
        let count =
            limits::BAND.clamp(count.map(|it| it.roll(&mut self.dice)).transpose()?.map_or(1, |it| it.total));
        room.foes.push(Foes { name: name.as_typed().to_owned(), count: count.to_string(), line: None });
        let doing = self.dice.pick(&TABLES.doings);
        tell_gm(room, &format!("When the party comes: {doing}."));
        if has_treasure {
            let own = monster
                .and_then(|it| it.treasure.as_ref())
                .map(|kind| hoards::carried_by(kind, count as usize));
            match own.map(|kind| self.hoard(&kind)).transpose()?.filter(|text| !text.is_empty()) {
                Some(text) => room.treasure.push(Treasure { text, hidden: false }),
                None => self.unguarded(room, false)?,
            }
        }
        Ok(())
    }

    fn unguarded(&mut self, room: &mut Room, hidden: bool) -> Refusable<()> {
        let text = self.hoard(&format!("unguarded {}", self.level))?;
        room.treasure.push(Treasure { text, hidden });
        let place = self.dice.pick(if hidden { &TABLES.hiding_places } else { &TABLES.containers });
        tell_gm(room, &format!("The treasure is {place}."));
        Ok(())
    }

    /// Rolls a treasure type, and writes it as `/treasure add` takes it.
    fn hoard(&mut self, kind: &str) -> Refusable<String> {
        let mut cup = Cup::new(&mut self.dice);
        let mut digger = Digger {
            rules: self.rules,
            hand: cup.secret(),
            party_level: self.level,
            haul: Haul::default(),
            finds: Vec::new(),
            magic_rolls: 0,
        };
        digger.dig(kind)?;
        let coins = digger.haul.coins.each().map(|(coin, count)| format!("{count} {coin}"));
        let valuables = digger.haul.valuables.iter().map(|it| {
            let (name, gold) = (it.name.as_typed(), it.copper / COPPER_IN_GOLD);
            if it.count > 1 {
                format!("{} {name} ({gold} gp each)", it.count)
            } else {
                format!("{name} ({gold} gp)")
            }
        });
        let magic = digger.finds.iter().map(|(name, count, bonus)| {
            let count = if *count > 1 { format!("{count} ") } else { String::new() };
            let bonus = if *bonus != 0 { format!(" {bonus:+}") } else { String::new() };
            // `elven cloak and boots` would be read as two items. Names match with or without hyphens.
            format!("{count}{}{bonus} (magic)", name.as_typed().replace(" and ", "-and-"))
        });
        Ok(coins.chain(valuables).chain(magic).collect::<Vec<_>>().join("; "))
    }
}
