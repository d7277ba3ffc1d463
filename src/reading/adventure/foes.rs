//! The monsters in a text: those with stat lines, and those that a bestiary knows by name.

use std::collections::HashMap;

use super::model::Foes;
use super::stats::{BEFORE_A_NAME, Statted, count, stat_lines};
use super::words::{Word, has, sentences, stem, words};
use crate::markdown::clip;

const LONGEST_NAME: usize = 4;
pub const MOST_KINDS: usize = 10;
/// Just before a name, they show that none is here alive.
const LIFELESS: &str = "dead slain stuffed carved painted petrified no not omen statue statues carving carvings painting mural murals tapestry remains corpse corpses body bodies bones skull skulls head heads shape like depicting depicts image against";
/// Just after one, they show that it only describes something.
const THINGS: &str = "statue statues skull skulls corpse corpses body bodies bones head heads skin skins hide hides pelt pelts fur droppings dung tracks tooth teeth egg eggs meat blood carving carvings idol mask figurine graffiti nest lair den room tribe language size sized slayer control sword chest box bag sack pile";
/// Their names are ordinary words too, so they need a number or a stat line.
const ORDINARY: &str = "giant shadow medium noble normal human trader merchant veteran";

/// A monster that can be named.
#[derive(Clone)]
pub struct Listed {
    pub name: String,
    /// How many are met, if the text does not say.
    pub usual: Option<String>,
    pub line: Option<String>,
}

/// Monsters by each of their names, in the singular or the plural.
#[derive(Clone, Default)]
pub struct Bestiary(HashMap<String, Listed>);

fn key(words: &[Word]) -> String {
    words.iter().map(|it| stem(&it.lower)).collect()
}

impl Bestiary {
    /// It takes the place of any of that name.
    pub fn add(&mut self, name: &str, monster: Listed) {
        let own = words(name);
        // A text says `hydra` for `Hydra 5`, and `centipedes` for `Giant Centipede`.
        let short = match &own[..] {
            [kind @ .., size] if size.is_figure() => kind,
            [size, kind @ ..] if size.is("giant") => kind,
            _ => &[],
        };
        if !short.is_empty() {
            self.0.entry(key(short)).or_insert_with(|| monster.clone());
        }
        self.0.insert(key(&own), monster);
    }

    /// Those that the module gives figures for, outside its rooms or in one of them.
    pub(super) fn learn(&mut self, statted: &[Statted], is_general: bool) {
        for Statted { name, line, count, .. } in statted {
            let known = self.0.get(&key(&words(name)));
            if is_general || known.is_none() && (count.is_some() || name.starts_with(char::is_uppercase)) {
                let (own, usual) = known.map_or((name, None), |it| (&it.name, it.usual.clone()));
                self.add(name, Listed { name: own.clone(), usual, line: Some(line.clone()) });
            }
            // The text may call a `Giant Slug` a slug.
            if let Some((_, noun)) = name.rsplit_once(' ').filter(|_| is_general && !name.contains(" of ")) {
                let listed = Listed { name: name.clone(), usual: None, line: Some(line.clone()) };
                self.0.entry(key(&words(noun))).or_insert(listed);
            }
        }
    }

    /// The longest name that starts these words, and its length.
    fn named(&self, words: &[Word]) -> Option<(&Listed, usize)> {
        let unbroken =
            1 + words.iter().skip(1).take(LONGEST_NAME - 1).take_while(|it| it.gap.is_empty()).count();
        let (mut key, mut found) = (String::new(), None);
        for (word, length) in words.iter().zip(1..=unbroken) {
            key += &stem(&word.lower);
            found = self.0.get(&key).map(|it| (it, length)).or(found);
        }
        found
    }

    /// `3 x Newt` or `3 x 1st Level Warrior Newt`, as generators print them, and the number of its words.
    fn times(&self, words: &[Word]) -> Option<(Foes, usize)> {
        let [number, times, rest @ ..] = words else { return None };
        let count = times.is("x").then(|| count(number.text))??;
        let is_in_name = |it: &&Word| it.gap.is_empty() && !it.text.starts_with(char::is_lowercase);
        let name = &rest[..rest.iter().take(6).take_while(is_in_name).count()];
        // `2 x Ruby (50 gp)`.
        let is_priced = rest.get(name.len() + 1).is_some_and(|it| it.is("gp sp"));
        let printed = clip(&name.iter().map(|it| it.text).collect::<Vec<_>>().join(" "), 40);
        let known = (0..name.len()).find_map(|from| self.0.get(&key(&name[from..])));
        let (own, line) = known.map_or((printed, None), |it| (it.name.clone(), it.line.clone()));
        (own.len() > 2 && !is_priced).then_some((Foes { name: own, count, line }, 2 + name.len()))
    }

    /// Those in a row of a table, where any name is meant.
    pub fn in_row(&self, text: &str) -> Vec<Foes> {
        self.in_text(text, &stat_lines(text), &Vec::from_iter(sentences(text).first().copied()))
    }

    /// `statted` are the text's stat lines, and `stressed` its bold words.
    pub(super) fn in_text(&self, text: &str, statted: &[Statted], stressed: &[&str]) -> Vec<Foes> {
        let mut own = Self::default();
        own.learn(statted, true);
        let mut mentions: Vec<(&Listed, Option<String>, bool)> = Vec::new();
        let mut generated: Vec<Foes> = Vec::new();
        let prose = without(text, statted);
        for sentence in prose.lines().flat_map(sentences) {
            let (words, mut at) = (words(sentence), 0);
            while at < words.len() && mentions.len() + generated.len() < 10 * MOST_KINDS {
                if let Some((foes, length)) = self.times(&words[at..]) {
                    generated.push(foes);
                    at += length;
                    continue;
                }
                let found =
                    [self, &own].into_iter().filter_map(|it| it.named(&words[at..])).max_by_key(|it| it.1);
                let Some((monster, length)) = found else {
                    at += 1;
                    continue;
                };
                let printed = &sentence[words[at].start..words[at + length - 1].end()];
                let is_stressed = stressed.iter().take(50).any(|it| it.contains(printed));
                if let Some(number) = presence(&words, at, length, is_stressed) {
                    mentions.push((
                        monster,
                        number,
                        words[at + length - 1].lower.ends_with('s') && !monster.name.ends_with('s'),
                    ));
                }
                at += length;
            }
        }
        // A number is better than none, wherever it stands.
        mentions.sort_by_key(|(_, number, _)| number.is_none());
        let noun = |name: &str| words(name).last().map(|it| stem(&it.lower));
        let mut foes = Vec::new();
        for Statted { name, count, line, .. } in statted {
            let mention = mentions.iter().find(|(it, ..)| it.line.as_ref() == Some(line));
            let count = count.clone().or_else(|| mention?.1.clone()).unwrap_or_else(|| "1".to_owned());
            let name = self.0.get(&key(&words(name))).map_or(name, |it| &it.name).clone();
            foes.push(Foes { name, count, line: Some(line.clone()) });
        }
        generated.retain(|it: &Foes| foes.iter().all(|statted| noun(&statted.name) != noun(&it.name)));
        foes.extend(generated);
        for (monster, number, is_plural) in mentions {
            let is_placed = |it: &Foes| {
                noun(&it.name) == noun(&monster.name) && (it.line.is_some() || it.name == monster.name)
                    || it.line.is_some() && it.name.to_lowercase().contains(&monster.name.to_lowercase())
            };
            if !foes.iter().any(is_placed) {
                let count =
                    number.or(monster.usual.clone().filter(|_| is_plural)).unwrap_or_else(|| "1".to_owned());
                foes.push(Foes { name: monster.name.clone(), count, line: monster.line.clone() });
            }
        }
        foes.truncate(MOST_KINDS);
        foes
    }
}

/// A text without the figures of its stat lines.
pub fn without(text: &str, statted: &[Statted]) -> String {
    let (mut kept, mut from) = (String::new(), 0);
    for Statted { span, .. } in statted {
        kept += &text[from..span.start];
        kept += if text[..span.start].ends_with('(') { ")" } else { "" };
        from = span.end;
    }
    kept + &text[from..]
}

/// Whether the monster named at `at` is here, and if so its number, where that is given.
fn presence(words: &[Word], at: usize, length: usize, is_stressed: bool) -> Option<Option<String>> {
    let (before, after) = (&words[..at], &words[at + length..]);
    // The words of its own phrase, nearest first.
    let mut phrase = Vec::new();
    for (word, next) in before.iter().zip(&words[1..]).rev().take(4) {
        if !matches!(next.gap, "" | "×") && (next.gap != "," || phrase.is_empty()) {
            break;
        }
        phrase.push(word);
        if word.is(BEFORE_A_NAME) && !word.is("x") || count(word.text).is_some() {
            break;
        }
    }
    let opener = phrase.last();
    let group = before[..at - phrase.len()].last().filter(|_| opener.is_some_and(|it| it.is("of")));
    let is_a_pair = group.is_some_and(|it| it.is("pair couple"));
    let trailing = after.first().filter(|it| matches!(it.gap, "(" | "×" | "|") || it.lower.starts_with('x'));
    let trailing = trailing.filter(|_| after.get(1).is_none_or(|it| !it.gap.is_empty()));
    let number = opener.and_then(|it| count(it.text)).or(is_a_pair.then(|| "2".to_owned()));
    let number = number.or_else(|| count(trailing?.lower.trim_start_matches('x')));
    let is_bare_bones =
        words[at].is("skeleton skeletons") && has(&before[at.saturating_sub(2)..], "human dwarf animal");
    let is_priced =
        || after.iter().take(6).any(|it| it.lower.ends_with("gp")) && number.is_none() && !is_stressed;
    let is_a_thing = !words[at + length - 1].lower.ends_with('s')
        && after.first().is_some_and(|it| it.gap.is_empty() && (it.is(THINGS) || is_priced()));
    let is_lifeless = has(&before[at.saturating_sub(4)..], LIFELESS) || is_bare_bones || is_a_thing;
    let is_elsewhere = after.windows(2).take(4).any(|it| it[0].is("in from") && it[1].gap == "#")
        || after.windows(3).take(4).any(|it| {
            it[0].is("in from") && it[1].is("room area") && it[2].text.contains(|c: char| c.is_ascii_digit())
        });
    let is_introduced = opener.is_some_and(|it| it.is("a an by several some"))
        || group.is_some_and(|it| it.is("pack group band swarm nest horde"))
        || at == 0;
    let is_ordinary = length == 1 && super::words::is_among(words[at].lower.trim_end_matches('s'), ORDINARY);
    let ends_phrase = after.first().is_none_or(|it| !it.gap.is_empty()) || words[at].lower.ends_with('s');
    let is_meant = if is_ordinary {
        number.is_some() && ends_phrase
    } else {
        number.is_some() || is_stressed || is_introduced
    };
    (is_meant && !is_lifeless && !is_elsewhere).then_some(number)
}
