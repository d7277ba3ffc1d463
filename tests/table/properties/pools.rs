//! The values that options are given. One with no pool of its own draws on the general pool of its type.

use hireling::testing::local::user_id;

pub const USERS: [&str; 3] = ["gm", "ana", "bo"];

/// Plays only in the private scene of the two-games test.
pub const SCOUT: &str = "cy";

/// Those of the opening, and those that random play may add.
const CHARACTERS: &[&str] = &["Korr", "Korr", "Zafir", "Zafir", "Thessa", "thes", "Wight"];
const CREATURES: &[&str] = &[
    "Korr",
    "Korr",
    "Zafir",
    "Thessa",
    "party",
    "Goblin",
    "Goblin 1",
    "goblin 2",
    "Ogre",
    "Ogre",
    "Gob",
    "Korr, Ogre",
    "Wight",
];
const FOES: &[&str] = &["Goblin", "Goblin 1", "Goblin 2", "Ogre", "Ogre, Goblin", "Wight"];
const WEAPONS: &[&str] = &["sword", "sword", "dagger", "dagger", "short bow", "fists", "2d4"];
const GEAR: &[&str] =
    &["sword", "dagger +1", "chain", "shield", "leather", "short bow", "arrows", "rope, 3 torches", "dagger"];
const DICE: &[&str] = &[
    "1d20+5",
    "3d6",
    "4d6k3",
    "2-in-6",
    "1d20+str",
    "2d6!",
    "1d20>=11",
    "d%",
    "smite",
    "6/(1d2-1)",
    "3x 1d8",
];
const WORDS: &[&str] = &["for the Serpent", "Tell Mother I tried", "hold the door", "Żółć ☠"];

pub const ANSWERS: &[&str] = &["5", "12", "300", "-4", "Avenge me"];

/// The largest integer that Discord's client sends.
const MOST: i64 = (1 << 53) - 1;
pub const HOSTILE_INTEGERS: &[i64] = &[0, -1, -100, 100, 1_001, 1 << 31, 1 << 32, -(1 << 31), MOST, -MOST];

pub fn hostile_texts() -> Vec<String> {
    let fixed = [
        "@everyone",
        "**bold** _it_ `code",
        "||spoiler",
        "```",
        "[link](https://example.com)",
        "# big\n> quote",
        "\u{200b}",
        "\u{3164}",
        "\u{202e}rroK",
        ",",
        ", ,",
        "\\",
        "'; DROP TABLE log; --",
        "İß🎲e\u{301}",
        "-0",
        "9223372036854775807",
        "-9223372036854775808",
        "99999999999999999999",
        "-5",
        "1d0",
        "1/0",
        "1d1!",
        "999999d999999",
        "((((1",
        "party",
        "S1",
        "#1",
    ];
    let made =
        [format!("<@{}>", user_id("bystander")), "*".repeat(50), "🎲".repeat(500), "x ".repeat(2_999) + "x"];
    fixed.into_iter().map(str::to_owned).chain(made).collect()
}

/// `stat` is the value of the option of that name, if the command has one.
pub fn texts(command: &str, option: &str, stat: &str) -> &'static [&'static str] {
    let group = command.split(' ').next().unwrap_or_default();
    match (group, option) {
        ("foe" | "morale", "target") => FOES,
        ("attack" | "save" | "move" | "flee", "who") | (_, "target") => CREATURES,
        (_, "who") => CHARACTERS,
        ("use", "name") => &["potion of healing", "holy water", "oil", "wand", "roar", "sword"],
        ("gear", "does") => &["+1 to saves", "1d6 fire, save wands half", "frost (on hit): 1d4 cold"],
        ("table", "steps") => &["1d4 damage", "save poison or asleep for 1 turn"],
        ("gear", "charges") => &["3", "1d4"],
        ("treasure", "kind") => &["potion", "ring", "sword"],
        ("effect", "name") => &["asleep", "blind", "prone", "hasted", "blessed", "invisible"],
        (_, "duration") => &["1 round", "3 rounds", "2 turns", "1d4 turns", "1 day"],
        ("skill", "name") | ("request", "name") => {
            &["listen", "search", "force door", "forage", "turn undead", "climb"]
        }
        ("table", "name") | (_, "table") => &["Omens", "Omens", "Loot"],
        ("table", "text") => &[
            "1 Stunned for 1d2 rounds; 2-3 1d2 damage; 4 [[Loot]]",
            "1 2 goblins; 2 1d6 coins",
            "rain, hail, sun",
        ],
        ("treasure", "text") => &["300 gp, 3 gems worth 50 gp each, sword +1", "2d6 sp", "potion of healing"],
        ("treasure", "item") => &["strange sword", "gems", "10 gp", "potion"],
        ("foe", "text") => &["Imps (2): AC 6, HD 1, Att sting 1d4 + paralysis, ML 8", "Hag: HD 3, hp 14"],
        ("buy", "item") => &["torches", "rations, rope", "lantern, oil", "dagger", "mule"],
        ("light", "item") => &["torch", "lantern"],
        ("stash" | "flee", "item" | "drop") => &["5 gp", "dagger", "2 arrows", "everything", "all coins"],
        ("stash", "name") => &["inn", "mule", "mule", "the ground"],
        ("give", "item") => &["5 gp", "dagger", "2 arrows"],
        (_, "type") => &["P", "Q+R", "Sx3"],
        (_, "terrain") => &["forest", "road"],
        (_, "count") => &["1", "2", "1d3"],
        (_, "hp") => &["2", "6", "9", "5, 12"],
        (_, "spells") => &["Sleep", "cure light wounds", "none"],
        ("macro", "name") => &["smite", "smite", "luck"],
        ("rule", "name") => &["C5", "sanity", "h11"],
        ("campaign", "name") => &["Barrow", "Serpent Coast"],
        (_, "name") => &["Wight", "Goblin", "Goblin 3", "Korra", "Ogre", "D'Arcy"],
        (_, "class") => &["fighter", "cleric", "thief", "magic-user", "elf"],
        (_, "scores") => &["15 8 11 10 13 9", "3 3 3 3 3 3", "18 18 18 18 18 18"],
        (_, "weapon" | "main" | "offhand") => WEAPONS,
        (_, "item") => GEAR,
        (_, "ammo") => &["arrows"],
        (_, "dice") => DICE,
        (_, "amount" | "heal") => &["1", "1", "2", "3", "5", "1d6", "2d4+1", "9"],
        (_, "damage") => &["1d6", "2d4", "1d3/1d3/1d6", "(level)d4"],
        (_, "hd") => &["1", "3+1", "1/2", "0", "1-1"],
        (_, "spell") => {
            &["Sleep", "Web", "Fire Ball", "Magic Missile", "Cure Light Wounds", "Bless", "Light"]
        }
        (_, "except") => &["Korr 3", "Korr 9, Zafir 0"],
        (_, "until") => &["5d", "2099-01-31"],
        (_, "entry") => &["18", "22", "30", "S2"],
        (_, "secret") => &["roll 1", "roll 2", "Korr", "Thessa"],
        (_, "value") => values(stat),
        _ => WORDS,
    }
}

fn values(stat: &str) -> &'static [&'static str] {
    match stat {
        "hp" => &["1", "0", "0", "-1", "-2", "-3", "-3", "-4", "12"],
        "status" => &["up", "reeling", "incapacitated", "unconscious", "stable", "dying", "dead"],
        "name" => &["Wight", "Korr", "Goblin 3"],
        "class" => &["fighter", "cleric"],
        "gold" | "xp" => &["5000", "+50", "9000"],
        "level" | "sanity" => &["0", "1", "2", "5"],
        "opportunity" | "backstab-immune" | "death-rule" => &["on", "off"],
        _ => &["3", "5", "9", "12", "auto"],
    }
}

pub fn integers(command: &str, option: &str) -> &'static [i64] {
    match (command, option) {
        (_, "modifier" | "bonus") => &[-2, -1, 1, 2],
        (_, "ac") => &[2, 5, 9, 12, 16],
        (_, "hours") => &[0, 3, 8, 9, 24],
        (_, "days") => &[1, 2, 15],
        (_, "distance" | "depth") => &[5, 8, 10, 20],
        (_, "hp" | "morale" | "score") => &[2, 6, 9, 12],
        (_, "speed" | "gap") => &[30, 120, 180],
        ("xp", _) => &[100, 9_000, 30_000],
        _ => &[1, 1, 2, 3],
    }
}
