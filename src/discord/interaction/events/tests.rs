//! Menus, forms and layouts, from a scripted reply to the local table and back.

use std::time::Duration;

use tempfile::TempDir;

use super::*;
use crate::discord::{Running, Setup, start};
use crate::local::{
    self, Action, Audience, Discord, Invocation, Message, Progress, Response, Seat, Stall, Table,
};
use crate::post::{Button, Field, File, Form, Menu, MenuItem};
use crate::session::reply::Public;

/// A bot that never hears the gateway, so that a test can answer in its place.
struct Rig {
    discord: Discord,
    running: Running,
    _folder: TempDir,
}

impl Rig {
    async fn new() -> Self {
        let (discord, folder) = (Discord::start().await.unwrap(), TempDir::new().unwrap());
        (0..100).for_each(|_| discord.stall(Stall::Hello));
        let setup = Setup {
            token: discord.token(),
            api_url: Some(discord.url()),
            data_dir: folder.path().to_owned(),
            shards: None,
            health: None,
            dice: local::Dice::default().source(),
            clock: Default::default(),
            leeway: Duration::from_secs(60),
        };
        discord.grant(setup.leeway);
        Self { running: start(setup).await.unwrap(), discord, _folder: folder }
    }

    /// Returns what the user saw, and the values that the session would have been given.
    async fn answer(&self, action: Action, is_slow: bool, reply: Reply) -> (Progress, Option<Vec<String>>) {
        let (bot, mut sent) = (self.running.bot(), Value::Null);
        let pending = self.discord.send_altered(&Seat::default(), action, |payload| sent = payload.clone());
        let (asker, given, accent) = match Asked::read(bot, &sent).unwrap() {
            Asked::Command(command) => (Incoming::of_command(bot, command.as_command().unwrap()), None, None),
            Asked::Control(control) => (control.asker, control.given, control.accent),
        };
        assert!(!is_slow || asker.defer().await);
        asker.send(keep_layout(reply, accent)).await;
        assert_eq!(self.discord.faults(), []);
        (pending.so_far(), given)
    }

    async fn show(&self, post: Post, is_slow: bool) -> Message {
        let (progress, _) = self.answer(Action::Run(Invocation::new("play")), is_slow, private(post)).await;
        progress.response.message().unwrap().clone()
    }
}

fn private(post: Post) -> Reply {
    Reply { private: Some(post), ..Reply::default() }
}

fn replacing(post: Post) -> Reply {
    Reply { replaces: true, ..private(post) }
}

fn menu(prompt: &str, labels: &[&str], most: usize) -> Menu {
    let item = |label: &&str| MenuItem { value: label.to_lowercase(), label: label.to_string(), note: None };
    Menu {
        id: prompt.to_lowercase(),
        prompt: prompt.to_owned(),
        items: labels.iter().map(item).collect(),
        most,
    }
}

fn buttons(count: usize) -> Vec<Button> {
    (0..count).map(|id| Button { id: id.to_string(), label: "Done".to_owned(), is_grave: false }).collect()
}

fn panel(text: &str, accent: Option<Accent>) -> Post {
    Post { menus: vec![menu("Weapon", &["Axe", "Bow"], 2)], buttons: buttons(1), accent, ..Post::text(text) }
}

fn press(message: &Message) -> Action {
    Action::Press { message: message.clone(), custom_id: "0".to_owned() }
}

#[tokio::test]
async fn a_private_message_is_replaced_in_place_plain_or_accented_prompt_or_deferred() {
    let rig = Rig::new().await;
    let (wary, dire) = (Some(Accent::Wary), Some(Accent::Dire));
    for (before, after, colour) in [
        (None, None, None),
        (None, dire, Some(0xd55e00)),
        (wary, dire, Some(0xd55e00)),
        (wary, None, Some(0xe8b830)),
    ] {
        for is_slow in [false, true] {
            let first = rig.show(panel("Before", before), is_slow).await;
            let choice = rig.discord.menus(&Seat::default())[0].choose(&[1, 0]);
            let (progress, given) = rig.answer(choice, is_slow, replacing(panel("After", after))).await;
            assert_eq!(given.unwrap(), ["bow", "axe"]);
            let Response::Update(now) = progress.response else { panic!("{progress:?}") };
            assert_eq!((now.id, &*now.content, now.edits, now.menus.len()), (first.id, "After", 1, 1));
            assert_eq!(now.layout.and_then(|layout| layout.colour), colour);
        }
    }
}

#[tokio::test]
async fn a_refusal_or_a_file_leaves_the_panel_as_it_is_and_is_as_private() {
    let rig = Rig::new().await;
    for is_slow in [false, true] {
        let first = rig.show(panel("Before", Some(Accent::Calm)), false).await;
        let file = File { name: "map.txt".to_owned(), bytes: vec![1], alt_text: None };
        for reply in [Reply::private("No."), Reply { files: vec![file], ..replacing(Post::text("No.")) }] {
            let (progress, given) = rig.answer(press(&first), is_slow, reply).await;
            let Response::Message(new) = progress.response else { panic!("{progress:?}") };
            assert_eq!((&*new.content, new.audience, given), ("No.", first.audience.clone(), None));
        }
        assert_eq!(rig.discord.message(first.id).unwrap().edits, 0);
    }
}

#[tokio::test]
async fn an_updated_panel_is_the_newest_and_its_public_result_is_a_message_of_its_own() {
    let rig = Rig::new().await;
    for is_slow in [false, true] {
        let first = rig.show(panel("First", Some(Accent::Calm)), false).await;
        rig.show(panel("Second", None), false).await;
        let reply = Reply { public: Public::Passing(Post::text("A hit")), ..replacing(panel("Again", None)) };
        let before = rig.discord.history_len();
        rig.answer(press(&first), is_slow, reply).await;
        let said: Vec<_> =
            rig.discord.history(before).into_iter().map(|it| (it.audience, it.content)).collect();
        assert_eq!(said, [(first.audience, "Again".to_owned()), (Audience::All, "A hit".to_owned())]);
        assert_eq!(rig.discord.menus(&Seat::default())[0].message.id, first.id);
    }
}

#[tokio::test]
async fn menus_and_buttons_are_cut_to_what_discord_takes() {
    let rig = Rig::new().await;
    let item = |n: usize| MenuItem {
        value: (n / 2).to_string(),
        label: "é".repeat(150),
        note: Some("é".repeat(150)),
    };
    let long = Menu { items: (0..60).map(item).collect(), prompt: "é".repeat(200), ..menu("Long", &[], 99) };
    for (accent, shown) in [(None, 20), (Some(Accent::Secret), 30)] {
        let menus = vec![menu("Empty", &[], 1), long.clone()];
        let message = rig.show(Post { menus, buttons: buttons(50), accent, ..Post::default() }, false).await;
        let [menu] = &message.menus[..] else { panic!("{message:?}") };
        assert_eq!((menu.items.len(), menu.counts.clone(), message.buttons.len()), (25, 1..=25, shown));
    }
}

#[tokio::test]
async fn a_form_opens_from_a_command_or_a_panel_and_its_values_come_back_in_order() {
    let rig = Rig::new().await;
    let first = rig.show(panel("Before", Some(Accent::Calm)), false).await;
    for (opener, is_from_panel) in [(Action::Run(Invocation::new("play")), false), (press(&first), true)] {
        let fields = vec![
            Field::new("Name", 10),
            Field { is_long: true, is_required: false, ..Field::new("Notes", 9_000) },
            Field { text: Some("A long title".to_owned()), ..Field::new("Title", 5) },
        ];
        let reply =
            Reply { form: Some((Form { title: "Hire", fields }, "id".to_owned())), ..Reply::default() };
        let Response::Form(form) = rig.answer(opener, false, reply).await.0.response else { panic!() };
        let shown = local::Exchange { form: Some(form.clone()), ..Default::default() }.to_string();
        let expected =
            "Name\n  Notes (optional)\n  Title [A long title]\n  type `answer TEXT | TEXT | TEXT`\n";
        assert_eq!(shown, format!("[only gm] (form) Hire\n  {expected}"));
        for (typed, cause) in [("| b", "`Name` has 0"), ("a | b | c | d", "4 parts")] {
            assert!(form.filled(typed).unwrap_err().to_string().contains(cause), "{typed}");
        }
        for (typed, values) in [
            ("Ulf | | Sir", ["Ulf", "", "Sir"]),
            (r"“Ulf” | one\ntwo ||x||", ["Ulf", "one\ntwo ||x||", "A long title"]),
        ] {
            let submission = form.filled(typed).unwrap();
            let (progress, given) = rig.answer(submission, false, replacing(panel("After", None))).await;
            assert_eq!(given.unwrap(), values);
            assert_eq!(matches!(progress.response, Response::Update(_)), is_from_panel);
        }
    }
}

#[tokio::test]
async fn an_update_clears_the_old_file_and_a_user_is_allowed_a_mention_once() {
    let (rig, gm) = (Rig::new().await, crate::ids::UserId(local::user_id(local::GM) as i64));
    for is_slow in [false, true] {
        let file = File { name: "map.txt".to_owned(), bytes: vec![1], alt_text: None };
        let reply =
            Reply { files: vec![file], ..private(Post { pings: vec![gm, gm], ..panel("Before", None) }) };
        let (progress, _) = rig.answer(Action::Run(Invocation::new("play")), false, reply).await;
        let first = progress.response.message().unwrap();
        assert_eq!((first.files.len(), first.allowed_mentions.len()), (1, 1));
        rig.answer(press(first), is_slow, replacing(Post::text("After"))).await;
        assert_eq!(rig.discord.message(first.id).unwrap().files, []);
    }
}

#[tokio::test]
async fn the_local_discord_objects_to_a_repeated_mention_and_to_an_edit_that_keeps_old_files() {
    let discord = Discord::start().await.unwrap();
    let http = crate::discord::http::client::Http::new(&discord.token(), Some(&discord.url())).unwrap();
    let (channel, file) =
        (Seat::default().channel_id() as i64, File { name: "a".to_owned(), bytes: vec![1], alt_text: None });
    let id = http.post(channel.into(), &Post::text("A"), Some(&file), "1").await.unwrap().unwrap();
    for users in [json!([]), json!(["1", 1])] {
        let body = json!({"content": "B", "allowed_mentions": {"users": users}});
        http.call(&Call::new(Method::PATCH, format!("/channels/{channel}/messages/{id}"), body)).await.ok();
    }
    let faults = discord.faults();
    assert!(faults[0].detail.contains("old files") && faults[1].detail.contains("repeats"), "{faults:?}");
}

#[tokio::test]
async fn the_table_shows_menus_and_chooses_from_the_newest_that_fits_best() {
    let mut table = Table::new().await.unwrap();
    let discord = table.discord().clone();
    let http = crate::discord::http::client::Http::new(&discord.token(), Some(&discord.url())).unwrap();
    let older = vec![menu("Target", &["Orc", "Rat, giant", "Elf"], 2)];
    let newer = vec![menu("Friend", &["Orc chief", "Elf"], 1)];
    for (nonce, menus) in [("1", older), ("2", newer)] {
        let (channel, post) = (table.seat.channel_id() as i64, Post { menus, ..Post::text("Who?") });
        http.post(channel.into(), &post, None, nonce).await.unwrap();
    }
    assert!(table.settle().await.to_string().ends_with("[all] Who?\n  menu: Friend [Orc chief | Elf]\n"));
    for (typed, expected) in [
        ("elf", "friend: elf"),
        ("ORC", "target: orc"),
        ("or", "friend: orc chief"),
        ("rat, giant", "target: rat, giant"),
        ("Elf, giant", "target: elf + rat, giant"),
        ("Target: Elf", "target: elf"),
        ("orc, rat, elf", "That is 3 chosen; the menu takes 1 to 2."),
        ("Troll", "gm sees no menu with `Troll` here. The newest: Orc chief, Elf, Orc, Rat, giant, Elf."),
    ] {
        let chosen = match table.choice(typed) {
            Ok(Action::Choose { custom_id, values, .. }) => format!("{custom_id}: {}", values.join(" + ")),
            other => other.unwrap_err().to_string(),
        };
        assert_eq!(chosen, expected);
    }
    // The bot knows no such menu, which shows that the choice reached it.
    assert!(table.line("choose Elf").await.unwrap().to_string().starts_with("[only gm] That"));
    table.close().await.unwrap();
}
