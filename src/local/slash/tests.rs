use proptest::prelude::*;

use super::*;
use crate::local::tree::Choice;

fn commands() -> Vec<Command> {
    let optional = |name: &str| CommandOption { name: name.to_owned(), ..CommandOption::default() };
    let required = |name| CommandOption { required: true, ..optional(name) };
    let of = |kind, option| CommandOption { kind, ..option };
    let choosing = |name, names: &[&str]| {
        let choices = names.iter().map(|name| Choice { name: (*name).to_owned(), value: (*name).to_owned() });
        CommandOption { choices: choices.collect(), ..required(name) }
    };
    let cover = CommandOption {
        min_value: Some(0.0),
        max_value: Some(4.0),
        ..of(OptionKind::Integer, optional("cover"))
    };
    let tree = [
        ("roll", vec![required("dice"), CommandOption { max_length: Some(30), ..optional("reason") }]),
        (
            "attack",
            vec![optional("target"), optional("weapon"), cover, of(OptionKind::Boolean, optional("behind"))],
        ),
        ("campaign create", vec![required("name"), choosing("rules", &["classic", "hyborian"])]),
        ("campaign import", vec![of(OptionKind::File, required("file"))]),
        ("char create", vec![required("name"), required("class"), of(OptionKind::User, optional("player"))]),
        ("char set", vec![choosing("stat", &["name", "gold"]), required("value")]),
        ("xp", vec![of(OptionKind::Integer, required("amount")), optional("target")]),
        ("cast", vec![of(OptionKind::Integer, optional("level")), optional("spell")]),
        ("next", vec![]),
    ];
    let command = |(name, options): (&str, _)| Command {
        name: name.to_owned(),
        description: String::new(),
        options,
        in_dms: true,
    };
    tree.into_iter().map(command).collect()
}

/// The options as `name=value|name=value`, or the error.
fn read(typed: &str) -> Result<String, String> {
    let files =
        |name: &str| if name.ends_with(".json") { Ok(File::new(name, [])) } else { Err("gone".to_owned()) };
    let invocation = parse(typed, &commands(), &files).map_err(|error| error.to_string())?;
    Ok(invocation.options.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join("|"))
}

fn check(cases: &[(&str, &str)]) {
    for (typed, options) in cases {
        assert_eq!(read(typed).as_deref(), Ok(*options), "{typed}");
    }
}

#[test]
fn a_named_value_runs_to_the_next_option_or_is_quoted() {
    check(&[
        ("/attack weapon:long  sword cover:1", "weapon=long  sword|cover=1"),
        ("/ATTACK Cover: +2 BEHIND:Yes", "cover=2|behind=true"),
        ("/attack weapon:\"cover: axe\" Goblin 1", "target=Goblin 1|weapon=cover: axe"),
        ("/roll 1d6 reason:“Thoth’s \"Hand”", "dice=1d6|reason=Thoth’s \"Hand"),
        ("/roll 1d6 reason:dice:again", "dice=1d6|reason=dice:again"),
        ("/char create Gorm fighter player:@Ana", "name=Gorm|class=fighter|player=ana"),
    ]);
}

#[test]
fn a_bare_run_goes_whole_to_the_first_unnamed_option() {
    check(&[
        ("/attack Goblin 1", "target=Goblin 1"),
        ("/attack long sword target:Goblin", "target=Goblin|weapon=long sword"),
        ("/roll 1d20 + 5 kick the door", "dice=1d20 + 5 kick the door"),
        ("/roll 1d20 say \"reason: none\"", "dice=1d20 say \"reason: none\""),
        ("/roll \"1d20\" kick the door", "dice=1d20|reason=kick the door"),
        ("/campaign import my game.json", "file=my game.json"),
        ("/next", ""),
    ]);
}

#[test]
fn later_required_options_take_a_word_each_from_the_end() {
    check(&[
        ("/campaign create Serpent Coast HYBORIAN", "name=Serpent Coast|rules=hyborian"),
        ("/char create Gorm the Bold \"hill dwarf\"", "name=Gorm the Bold|class=hill dwarf"),
        ("/char create Gorm the Bold class:fighter", "name=Gorm the Bold|class=fighter"),
    ]);
}

#[test]
fn an_option_that_holds_one_word_leaves_the_rest_to_the_next() {
    check(&[
        ("/xp 500 Gorm the Bold", "amount=500|target=Gorm the Bold"),
        ("/char set name Gorm the Bold", "stat=name|value=Gorm the Bold"),
    ]);
}

#[test]
fn a_word_passes_over_an_optional_number_to_reach_a_text() {
    check(&[("/cast magic missile", "spell=magic missile"), ("/cast 2 web", "level=2|spell=web")]);
    assert!(read("/xp Gorm").unwrap_err().contains("a whole number"));
}

#[test]
fn a_colon_that_names_no_option_is_text() {
    check(&[
        ("/roll 3:6", "dice=3:6"),
        ("/roll 1d20 attack: goblin", "dice=1d20 attack: goblin"),
        ("/roll 1d20 https://a.example", "dice=1d20 https://a.example"),
        ("/campaign import C:\\game.json", "file=C:\\game.json"),
    ]);
}

#[test]
fn a_line_that_discord_would_not_send_is_refused_with_the_cause() {
    let cases = [
        ("/atack", "Try /attack."),
        ("/rlol 1d6", "Try /roll."),
        ("/zzz", "no command /zzz"),
        ("/char", "Try /char create, /char set."),
        ("/roll", "`dice` needs a value: /roll dice [reason]"),
        ("/attack cover:", "`cover` needs a value"),
        ("/char create Gorm", "`class` needs a value"),
        ("/attack Goblin shield:1", "no option `shield:`"),
        ("/roll 1d6 raeson: luck", "no option `raeson:`"),
        ("/attack cover:1 cover:2", "twice"),
        ("/attack cover:5", "a whole number from 0 to 4, not `5`"),
        ("/xp 9007199254740992", "a whole number"),
        ("/attack behind:maybe", "true or false"),
        ("/campaign create Barrow modern", "one of classic, hyborian"),
        ("/roll 1 reason:0123456789012345678901234567890", "31 characters; it takes 1 to 30"),
        ("/roll \"1d6", "never closed"),
        ("/next round", "No option is left for `round`"),
        ("/campaign import game.txt", "Cannot attach game.txt: gone"),
    ];
    for (typed, cause) in cases {
        let error = read(typed).unwrap_err();
        assert!(error.contains(cause), "{typed}: {error}");
    }
}

proptest! {
    #[test]
    fn quotes_protect_any_value(value in "[a-zé:’#/]([a-zé :’#/]|dice:){0,5}") {
        prop_assert_eq!(read(&format!("/roll reason:“{value}” 1d6")), Ok(format!("dice=1d6|reason={value}")));
    }

    #[test]
    fn no_line_panics(line in "/(roll|attack|char create|İ)( |\u{a0}|\"|“|”|:|é|İ|1|dice:|cover:|name:){0,12}") {
        let _ = read(&line);
    }
}
