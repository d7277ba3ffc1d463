//! An adventure's files: PDFs, the download, the export, the module's map, and the limits.

use std::process::Command;

use serde_json::json;

use super::game::{Game, assert_refused, assert_says};

const MODULE: &str = include_str!("../../../docs/examples/salt-house.md");

/// One page with this content, and any further entries for the trailer and objects from number 6 on.
fn pdf(content: &str, trailer: &str, more: &[&str]) -> Vec<u8> {
    let stream = format!("<< /Length {} >>\nstream\n{content}\nendstream", content.len());
    let objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources << /Font << /F 5 0 R >> /XObject << /X 6 0 R >> >> >>",
        &stream,
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ];
    let (mut file, mut table) = ("%PDF-1.4\n".to_owned(), "0000000000 65535 f \n".to_owned());
    for (object, number) in objects.iter().chain(more).zip(1..) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (size, start) = (objects.len() + more.len() + 1, file.len());
    format!("{file}xref\n0 {size}\n{table}trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{start}\n%%EOF").into()
}

/// The program reads a PDF in a copy of itself, so this needs the real one.
#[test]
fn a_pdf_is_read_in_its_columns_or_refused_with_the_cause_and_the_bot_goes_on() {
    let column = |x, lines: [&str; 2]| {
        format!("BT /F 10 Tf {x} 700 Td ({}) Tj 0 -12 Td ({}) Tj ET\n", lines[0], lines[1])
    };
    let columns = column(50, ["1. Porch. By the door sit", "three orcs."])
        + &column(320, ["2. Vault. The floor is heaped", "with 40 gp."]);
    let key = "ab".repeat(32);
    let lock = format!("<< /Filter /Standard /V 1 /R 2 /P -4 /O <{key}> /U <{key}> >>");
    let endless =
        "<< /Subtype /Form /Resources << /XObject << /X 6 0 R >> >> /Length 5 >>\nstream\n/X Do\nendstream";
    let files = [
        (pdf(&columns, "", &[]), "Rooms with foes: 1. Treasure: 1."),
        (pdf("0 0 9 9 re f", "", &[]), "is a scan"),
        (pdf(&columns, "/Encrypt 6 0 R /ID [<00> <00>]", &[&lock]), "locked with a password"),
        (pdf("/X Do", "", &[endless]), "damaged"),
        (b"%PDF-1.7 and no more".to_vec(), "damaged"),
    ];
    let (folder, mut script) = (tempfile::tempdir().unwrap(), "/campaign create Barrow classic\n".to_owned());
    for (nth, (bytes, _)) in files.iter().enumerate() {
        std::fs::write(folder.path().join(format!("{nth}.pdf")), bytes).unwrap();
        script += &format!("/adventure import file:{nth}.pdf\n");
    }
    std::fs::write(folder.path().join("script.txt"), script + "/room show 1\n").unwrap();
    let mut program = Command::new(env!("CARGO_BIN_EXE_hireling"));
    let output = program.current_dir(&folder).args(["play", "script.txt"]).output().unwrap();
    let replies = String::from_utf8(output.stdout).unwrap();
    for (reply, (_, expected)) in replies.split("gm> ").skip(2).zip(files) {
        assert_says(reply, &[expected]);
    }
    assert_says(&replies, &["By the door sit three orcs."]);
}

#[tokio::test]
async fn a_download_reads_back_the_same() {
    let mut game = Game::barrow().await;
    game.upload("adventure import", MODULE).await;
    let (before, download) =
        (game.export().await["adventures"].clone(), game.download("/adventure download").await);
    // As an editor on Windows would save it.
    let saved = format!("\u{feff}{}", download.replace('\n', "\r\n"));
    assert_says(&game.upload("adventure import", saved).await.to_string(), &["replaces"]);
    assert_eq!(game.export().await["adventures"], before);
    let (rooms, doors) = (&before[0]["rooms"], &before[0]["doors"]);
    assert_eq!(
        (&rooms[1]["key"], &rooms[1]["foes"]),
        (&json!("2"), &json!([{"name": "Giant Rat", "count": "3"}]))
    );
    assert_eq!((&doors[1]["rooms"], &doors[1]["stuck"]), (&json!([1, 2]), &json!(true)));
}

#[tokio::test]
async fn a_visit_survives_an_export_and_is_undone_whole() {
    let mut game = Game::barrow().await;
    let before = game.export().await;
    game.upload("adventure import", MODULE).await;
    game.upload("adventure map", include_bytes!("../../../docs/odds.png")).await;
    game.play("/adventure start Salt room:5\n/play\npress Take the treasure\npress Foes\npress Reveal them")
        .await;
    game.play("/foe set Bandit 1 stat:max-hp value:7\n/room go 7").await;
    let played = game.export().await;

    let mut moved = Game::empty().await;
    moved.upload("campaign import", played.to_string()).await;
    assert_says(
        &moved.play("/room show 5").await,
        &["**Treasure** (taken)", "**Left here**: Bandit 1", "/7"],
    );
    assert_says(
        &moved.play("/play\npress Module's map").await,
        &["7. Cache", "[only gm] The module's map", "map.png"],
    );

    game.play("/undo S1\npress Undo them all").await;
    let after = game.export().await;
    for field in ["adventures", "room_states", "door_states", "adventure_maps", "time", "haul", "characters"]
    {
        assert!(
            after[field] == before[field] && played[field] != before[field]
                || ["door_states", "characters"].contains(&field),
            "{field}"
        );
    }

    let mut broken = played;
    broken["adventures"][0]["doors"][0]["rooms"][1] = json!(99);
    assert_refused(
        &Game::empty().await.upload("campaign import", broken.to_string()).await,
        &["is not there"],
    );
}

#[tokio::test]
async fn what_is_past_a_limit_or_of_another_kind_is_refused() {
    let mut game = Game::barrow().await;
    let rooms: String = (1..=3_001).map(|key| format!("## {key}. Hall\n")).collect();
    let files: [(&[u8], &str); 5] = [
        (rooms.as_bytes(), "3000"),
        (&vec![b'a'; (2 << 20) + 1], "size in bytes"),
        (b"PK\x03\x04 word/document.xml", "Save it as a PDF or as plain text"),
        (b"{\\rtf1 1. Hall}", "RTF"),
        (b"1. Caf\xe9\n2. Hall", "UTF-8"),
    ];
    for (bytes, cause) in files {
        assert_refused(&game.upload("adventure import", bytes).await, &[cause]);
    }
    assert_eq!(game.export().await["adventures"], json!([]));
}
