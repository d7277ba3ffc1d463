//! Actions that are slow or huge: no other server waits, and past its budget an action changes nothing.

use std::sync::mpsc;

use hireling::testing::local::{Argument, File, HOME, Invocation, Table};
use serde_json::Value;

use super::play::*;

/// Five tables, each of which rolls the next three times, so that a morning rolls the last 81 times.
async fn link_tables(table: &mut Table, last_entry: &str) {
    for (number, name) in ["Ta", "Tb", "Tc", "Td", "Te"].into_iter().enumerate().rev() {
        let next = format!("[[T{}]] ", char::from(b'b' + number as u8)).repeat(3);
        let entry = if name == "Te" { last_entry } else { &next };
        play(table, &[&format!("/table add name:{name} text:1 {entry}\\n2 {entry}")]).await;
    }
    play(table, &["/table hook Ta morning"]).await;
}

async fn export(table: &mut Table) -> File {
    table.line("/campaign export").await.unwrap().messages[0].message.files[0].clone()
}

async fn import_into(table: &mut Table, server: &str, file: File) {
    play(table, &[&format!("in {server}:table")]).await;
    let import = Invocation::new("campaign import").with("file", Argument::File(file));
    let said = table.run(import).await.unwrap().to_string();
    assert!(said.contains("is restored here"), "{said}");
}

/// With one worker, an action that ran on it would stop everything else.
#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn while_an_action_runs_it_is_deferred_and_another_server_plays() {
    let table = strict_table().await;
    let (discord, (release, held)) = (table.discord(), mpsc::channel());
    begin(discord, "other", 9).await;
    table.dice().set_policy(move |_| held.recv_timeout(PATIENCE).unwrap_or(1));
    let slow = send(discord, HOME, "/roll 1d6");
    assert!(slow.acknowledged().await.deferred);
    assert!(say(discord, "other", "/damage 2 target:Gorm").await.contains("9 → 7"));
    assert_eq!(slow.so_far().answered, None);
    release.send(5).unwrap();
    assert!(reply(&slow.answered().await).contains("**5**"));
    finish(table).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_action_that_throws_too_many_dice_is_refused_privately_and_changes_nothing() {
    let mut table = table().await;
    link_tables(&mut table, &"1000d6 ants, ".repeat(20)).await;
    table.dice().set_policy(|_| 1);
    let before = export(&mut table).await;
    let refused = play(&mut table, &["/travel clear days:30"]).await;
    assert!(refused.starts_with("[only gm] That is too much") && refused.lines().count() == 1, "{refused}");
    assert!(refused.contains("1,000,000 dice"), "{refused}");
    assert_eq!(export(&mut table).await, before);
    finish(table).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_huge_entry_is_summed_up_and_its_campaign_moves() {
    let mut table = table().await;
    link_tables(&mut table, &"z".repeat(480)).await;
    play(&mut table, &["/travel clear days:8"]).await;
    let text = log(table.discord(), HOME).await;
    assert!(text.len() < 40_000 && text.contains("more lines, too many to keep"), "{}", text.len());
    table.settle().await;
    let file = export(&mut table).await;
    import_into(&mut table, "other", file).await;
    finish(table).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_huge_entry_of_an_earlier_release_is_imported_whole_and_summed_up_in_a_new_export() {
    let mut table = table().await;
    let mut old: Value = serde_json::from_slice(&export(&mut table).await.bytes).unwrap();
    let text = (1..=50_000).map(|line| format!("Goblin {line} is no longer cursed\n")).collect::<String>();
    old["log"][1]["public"] = text.trim_end().into();
    import_into(&mut table, "other", File::new("old.json", old.to_string().as_bytes())).await;
    let longest = figure(&database(table.data_dir(), "other"), "SELECT max(length(public)) FROM log").await;
    assert!(longest == text.len() as i64 - 1 && longest > 1 << 20);

    let file = export(&mut table).await;
    let new: Value = serde_json::from_slice(&file.bytes).unwrap();
    let lines: Vec<_> = new["log"][1]["public"].as_str().unwrap().lines().collect();
    let left_out = format!("… and 48,{:03} more lines", 2_001 - lines.len());
    assert_eq!(
        [lines[0], lines[lines.len() - 1]],
        ["1", "50000"].map(|it| format!("Goblin {it} is no longer cursed"))
    );
    assert!(lines.iter().any(|line| line.starts_with(&left_out)), "{left_out}");
    import_into(&mut table, "third", file).await;
    finish(table).await;
}
