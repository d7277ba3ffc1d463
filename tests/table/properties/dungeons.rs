//! A party plays a whole generated dungeon through the panels. Nothing faults, no secret shows, some tap always
//! leads on, and each of the GM's taps can be undone.

use std::collections::{BTreeMap, BTreeSet};

use hireling::testing::local::{Audience, File, GM, Message};
use serde_json::Value;

use super::export::{Export, difference};
use super::game::{Game, Reply};
use super::round_trips::undoable;
use super::seeds::{Checked, for_each_seed};
use super::step::Step;

const PROPOSE: &str = "Propose a way";
const MOST_MOVES: usize = 120;
const MOST_SHOVES: usize = 100;

struct Delve {
    game: Game,
    seed: String,
    /// As of the last change.
    state: Export,
    /// What the players have been told since it was last searched for secrets.
    told: String,
    /// The channel's map.
    map: Option<File>,
}

fn has_button(panel: &Message, start: &str) -> bool {
    panel.buttons.iter().any(|it| it.label.starts_with(start))
}

fn items(panel: &Message, prompt: &str) -> Vec<String> {
    let menu = panel.menus.iter().filter(|it| it.prompt == prompt);
    menu.flat_map(|it| &it.items).map(|it| it.label.clone()).collect()
}

fn says(reply: &Reply, words: &str) -> bool {
    reply.messages().any(|it| it.content.contains(words))
}

impl Delve {
    async fn line(&mut self, user: &str, line: &str) -> Checked<Reply> {
        let reply = self.game.play(&Step::line(user, line)).await?;
        for shown in reply.turn.seen_by("ana").chain(reply.turn.seen_by("bo")) {
            self.told += &format!("{shown}\n");
            if shown.message.audience == Audience::All && !shown.message.files.is_empty() {
                self.map = shown.message.files.first().cloned();
            }
        }
        Ok(reply)
    }

    async fn panel(&mut self, user: &str) -> Checked<Message> {
        let mut panel = self.line(user, "/play").await?.turn.messages.remove(0).message;
        if has_button(&panel, "Room") && !has_button(&panel, "End the fight") {
            panel = self.line(user, "press Room").await?.turn.messages.remove(0).message;
        }
        Ok(panel)
    }

    /// Any step that changes the game.
    async fn act(&mut self, user: &str, line: &str) -> Checked<Reply> {
        let (before, map) = (undoable(&self.state), self.map.clone());
        let reply = self.line(user, line).await?;
        self.state = self.game.export().await?;
        self.require_no_secret()?;
        if undoable(&self.state) != before {
            let undone = self.line(GM, "/undo").await?;
            if let Some(button) = undone.confirmation() {
                self.line(GM, &format!("press {button}")).await?;
            }
            if let Some(difference) = difference(&before, &undoable(&self.game.export().await?)) {
                return Err(self.game.failure(format!("Undoing `{line}` did not restore {difference}")));
            }
            if map.is_some() && self.map != map {
                return Err(self.game.failure(format!("Undoing `{line}` did not restore the map")));
            }
            self.line(GM, "/redo").await?;
        }
        Ok(reply)
    }

    fn all(&self, field: &str) -> &[Value] {
        self.state.state["adventures"][0][field].as_array().unwrap()
    }

    fn state_of(&self, kind: &str, index: usize) -> &Value {
        &self.state.state[kind][(100_000 + index).to_string()]
    }

    fn is_known(&self, index: usize) -> bool {
        self.all("doors")[index]["secret"] == false
            || self.state_of("door_states", index)["found"][0] != Value::Null
    }

    fn require_no_secret(&mut self) -> Checked {
        let (told, mut secrets) =
            (std::mem::take(&mut self.told), vec![self.seed.clone(), "Pit of Tests".to_owned()]);
        let words =
            |value: &Value| value.as_str().unwrap_or_default().lines().map(str::to_owned).collect::<Vec<_>>();
        for (index, room) in self.all("rooms").iter().enumerate().filter(|(_, it)| it["key"].is_string()) {
            secrets.extend(words(&room["name"]).into_iter().chain(words(&room["text"])));
            secrets.extend(room["traps"].as_array().into_iter().flatten().flat_map(|it| words(&it["text"])));
            if self.state_of("room_states", index)["is_visited"] != true {
                secrets.extend(words(&room["read_aloud"]));
            }
        }
        if let Some(secret) = secrets.iter().find(|it| told.contains(*it)) {
            return Err(self.game.failure(format!("The players were told {secret:?} in:\n{told}")));
        }
        let here = self.state.state["time"]["delve"]["room"].as_u64().unwrap() - 100_000;
        let is_here = |door: &Value| door["rooms"].as_array().unwrap().contains(&here.into());
        let known = self
            .all("doors")
            .iter()
            .enumerate()
            .filter(|(at, door)| is_here(door) && self.is_known(*at))
            .count();
        match self.alt_text().matches('(').count() {
            shown if shown == known => Ok(()),
            shown => Err(self.game.failure(format!("The map has {shown} ways on, and {known} are known"))),
        }
    }

    fn alt_text(&self) -> &str {
        self.map.as_ref().and_then(|it| it.alt.as_deref()).unwrap_or_default()
    }

    fn letter(&self) -> String {
        self.alt_text().split_once(" is at ").unwrap().1.split('.').next().unwrap().to_owned()
    }

    async fn tap(&mut self, user: &str, label: &str) -> Checked<bool> {
        let is_there = has_button(&self.panel(user).await?, label);
        if is_there {
            self.act(user, &format!("press {label}")).await?;
        }
        Ok(is_there)
    }

    /// One blow is struck, so most foes are left behind.
    async fn play_the_room(&mut self) -> Checked {
        let panel = self.panel(GM).await?;
        if !panel.content.contains("A corridor**") {
            self.act(GM, "press Read aloud").await?;
        }
        if has_button(&panel, "Foes") {
            for (user, label) in [
                (GM, "Foes"),
                (GM, "Start the fight"),
                ("ana", "Attack:"),
                ("ana", "Again:"),
                (GM, "End the fight"),
            ] {
                self.tap(user, label).await?;
            }
        }
        if self.all("doors").iter().any(|door| {
            let here = self.state.state["time"]["delve"]["room"].as_u64().unwrap() - 100_000;
            door["secret"] == true && door["rooms"].as_array().unwrap().contains(&here.into())
        }) {
            self.panel(GM).await?;
            self.act(GM, "choose The party tries: Search").await?;
            self.tap(GM, "Tell them").await?;
        }
        if panel.content.contains("**Trap**") {
            self.risk_the_trap().await?;
        }
        if panel.content.contains("**Treasure**") && !self.take_the_treasure().await? {
            return Err(self.game.failure("The treasure cannot be taken."));
        }
        Ok(())
    }

    /// The party is raised afterwards, so that it can go on.
    async fn risk_the_trap(&mut self) -> Checked {
        self.panel(GM).await?;
        self.line(GM, "press Trap").await?;
        self.act(GM, "choose Who may set it off?: Gorm").await?;
        self.recover().await
    }

    async fn take_the_treasure(&mut self) -> Checked<bool> {
        let panel = self.panel(GM).await?;
        let Some(menu) = panel.menus.iter().find(|it| it.prompt.starts_with("Who opens")) else {
            return self.tap(GM, "Take the").await;
        };
        self.act(GM, &format!("choose {}: Nim", menu.prompt)).await?;
        self.recover().await.map(|()| true)
    }

    async fn recover(&mut self) -> Checked {
        for who in ["Gorm", "Nim"] {
            for line in ["/char set stat:hp value:200", "/char set stat:status value:up"] {
                self.line(GM, &format!("{line} who:{who}")).await?;
            }
        }
        self.state = self.game.export().await?;
        Ok(())
    }

    async fn go(&mut self, way: &str) -> Checked {
        self.line("ana", &format!("choose {PROPOSE}: {way}")).await?;
        let from = self.letter();
        for _ in 0..MOST_SHOVES {
            let reply = self.act(GM, "press Go:").await?;
            if self.letter() != from {
                return Ok(());
            } else if says(&reply, "**locked**") {
                self.panel("bo").await?;
                self.line("bo", &format!("choose At a door: {way}")).await?;
                if !says(&self.act("bo", "press Pick the lock").await?, "**unlocked**") {
                    return Ok(());
                }
                self.line("bo", "press Propose it").await?;
            } else if !says(&reply, "holds") {
                break;
            }
        }
        Err(self.game.failure(format!("The party cannot take {way}")))
    }

    /// Returns when the party has tried every way that it knows of.
    async fn explore(&mut self) -> Checked {
        let (mut tried, mut untried) = (BTreeSet::new(), BTreeMap::new());
        for _ in 0..MOST_MOVES {
            let here = self.letter();
            if !untried.contains_key(&here) {
                self.play_the_room().await?;
            }
            let ways = items(&self.panel("ana").await?, PROPOSE);
            let is_new = |way: &&String| {
                !way.contains(" to ")
                    && !way.starts_with("Stairs")
                    && !tried.contains(&(here.clone(), (*way).clone()))
            };
            let new: Vec<_> = ways.iter().filter(is_new).cloned().collect();
            untried.insert(here.clone(), new.len().saturating_sub(1));
            let next = match (new.first(), untried.iter().rfind(|(_, left)| **left > 0)) {
                (Some(way), _) => Some(way),
                (None, Some((goal, _))) => {
                    let leading = ways.iter().filter(|way| way.ends_with(&format!(" to {goal}")));
                    leading.max_by_key(|way| {
                        (way.starts_with("Back"), !tried.contains(&(here.clone(), (*way).clone())))
                    })
                }
                (None, None) => return Ok(()),
            };
            let way = next.ok_or_else(|| self.game.failure("No tap leads on."))?;
            tried.insert((here, way.clone()));
            self.go(way).await?;
        }
        Err(self.game.failure("The party is going round in circles."))
    }

    /// Whatever the dice, it should have been in each room that no lock or secret door shuts off.
    fn missed(&self) -> Option<usize> {
        let (mut reached, mut ahead) = (BTreeSet::new(), vec![0]);
        while let Some(room) = ahead.pop() {
            let open = self.all("doors").iter().filter(|it| it["secret"] == false && it["locked"] == false);
            let ends = open.map(|it| it["rooms"].as_array().unwrap()).filter(|it| it.contains(&room.into()));
            ahead.extend(ends.flatten().filter_map(Value::as_u64).filter(|it| reached.insert(*it)));
        }
        reached
            .into_iter()
            .map(|it| it as usize)
            .find(|it| self.state_of("room_states", *it)["is_visited"] != true)
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_party_plays_a_whole_generated_dungeon() {
    for_each_seed(async |number| {
        let (mut game, seed) = (Game::new(number).await, format!("hidden{number}"));
        let preset = if number.is_multiple_of(2) { "classic" } else { "hyborian" };
        let (level, rooms) = (1 + number / 2 % 9, 4 + number / 2 % 4);
        for (user, line) in [
            (GM, format!("/campaign create Barrow {preset}")),
            ("ana", "/char create Gorm fighter level:9 scores:18 9 9 9 9 9 hp:200".to_owned()),
            ("ana", "/gear add sword".to_owned()),
            ("bo", "/char create Nim thief level:5 scores:9 9 9 9 9 9 hp:200".to_owned()),
            ("bo", "/gear add thieves' tools".to_owned()),
            (GM, format!("/adventure generate Pit of Tests level:{level} rooms:{rooms} seed:{seed}")),
        ] {
            game.arrange(&Step::line(user, line)).await?;
        }
        let state = game.export().await?;
        let mut delve = Delve { game, seed, state, told: String::new(), map: None };
        delve.act(GM, "press Start it").await?;
        delve.explore().await?;
        delve
            .missed()
            .map_or(Ok(()), |room| Err(delve.game.failure(format!("Room {room} was never reached."))))
    })
    .await;
}
