//! A table, with the few ways of using it that these tests share.

use hireling::testing::local::{Argument, Audience, Exchange, File, Invocation, Table};
use serde_json::Value;

pub const PLAIN: &str = "scores:10 10 10 10 10 10";

pub struct Game(pub Table);

impl Game {
    pub async fn empty() -> Self {
        Self(Table::new().await.unwrap())
    }

    /// The classic campaign Barrow, where Ana plays the fighter Gorm. The GM speaks next.
    pub async fn barrow() -> Self {
        let mut game = Self::empty().await;
        game.play(&format!(
            "/campaign create Barrow classic\nas ana\n/char create Gorm fighter {PLAIN} hp:8\nas gm"
        ))
        .await;
        game
    }

    /// Plays each line, and returns the transcript of the replies.
    pub async fn play(&mut self, lines: &str) -> String {
        let mut replies = String::new();
        for line in lines.lines() {
            replies += &self.turn(line.trim()).await.to_string();
        }
        replies
    }

    pub async fn turn(&mut self, line: &str) -> Exchange {
        let turn = self.0.line(line).await.unwrap_or_else(|error| panic!("{line}: {error}"));
        self.checked(turn)
    }

    pub async fn upload(&mut self, command: &str, bytes: impl AsRef<[u8]>) -> Exchange {
        let file = Argument::File(File::new("upload", bytes.as_ref()));
        let turn = self.0.run(Invocation::new(command).with("file", file)).await.unwrap();
        self.checked(turn)
    }

    /// The one file that a line sends, which must be for the caller alone.
    pub async fn download(&mut self, line: &str) -> String {
        let turn = self.turn(line).await;
        let message = &turn.messages[0].message;
        assert!(matches!(message.audience, Audience::Only(_)) && message.files.len() == 1, "{turn}");
        String::from_utf8(message.files[0].bytes.to_vec()).unwrap()
    }

    /// Takes back the entry that this reply tells of, and all since.
    pub async fn undo_from(&mut self, reply: &str) {
        let entry =
            reply.split('#').nth(1).and_then(|it| it.split(' ').next()).unwrap_or_else(|| panic!("{reply}"));
        if !self.play(&format!("/undo {entry}")).await.contains("Undone") {
            self.play("press Undo").await;
        }
    }

    pub async fn export(&mut self) -> Value {
        serde_json::from_str(&self.download("/campaign export").await).unwrap()
    }

    /// The embedded Discord lists whatever the real one would refuse, such as an overlong message.
    fn checked(&self, turn: Exchange) -> Exchange {
        let faults = self.0.discord().faults();
        assert!(faults.is_empty(), "{faults:?}\n{turn}");
        turn
    }
}

#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

/// The turn is one private message, which has each of the parts.
#[track_caller]
pub fn assert_refused(turn: &Exchange, parts: &[&str]) {
    assert!(
        turn.messages.len() == 1 && matches!(turn.messages[0].message.audience, Audience::Only(_)),
        "{turn}"
    );
    assert_says(&turn.messages[0].text, parts);
}

#[track_caller]
pub fn character<'a>(export: &'a mut Value, name: &str) -> &'a mut Value {
    export["characters"].as_array_mut().unwrap().iter_mut().find(|it| it["name"] == name).unwrap()
}
