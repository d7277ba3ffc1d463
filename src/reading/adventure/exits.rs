//! The ways that a room's text speaks of. The true ones are on the map, so all of these are guesses.

use super::contents::{LONGEST_TRAP, names_a_trap};
use super::model::{Direction, Trap, Way, WayKind};
use super::words::{Word, has, sentences, words};
use crate::markdown::clip;
use crate::text::keyword;

const KINDS: [(&str, WayKind); 5] = [
    ("portcullis grate", WayKind::Portcullis),
    ("door doors gate trapdoor hatch", WayKind::Door),
    ("stairs stair staircase stairway steps ladder", WayKind::Stairs),
    ("arch archway", WayKind::Arch),
    (
        "passage passageway corridor tunnel hallway exit exits doorway opening shaft chute bridge path leads lead leading connects continues",
        WayKind::Open,
    ),
];
const MOST: usize = 12;
/// In words, from a way to the key of the room that it leads to.
const LONGEST_PHRASE: usize = 40;

/// The way that a phrase such as `locked door, north` describes, if it names one.
pub fn described(words: &[Word]) -> Option<Way> {
    let is_so = |list| {
        words
            .iter()
            .enumerate()
            .any(|(at, it)| it.is(list) && !has(&words[at.saturating_sub(1)..at], "not never"))
    };
    let kind = KINDS.iter().find(|(names, _)| has(words, names))?.1;
    let directions = || {
        words
            .iter()
            .filter_map(|it| keyword::<Direction>(it.lower.trim_end_matches("ern").trim_end_matches("ward")))
    };
    let can_shut = matches!(kind, WayKind::Door | WayKind::Portcullis);
    Some(Way {
        kind,
        secret: is_so("secret concealed hidden"),
        locked: can_shut && is_so("locked"),
        stuck: can_shut && is_so("stuck barred jammed swollen"),
        direction: directions().find(|it| kind == WayKind::Stairs || *it < Direction::Up),
        is_guess: true,
        ..Way::default()
    })
}

/// `find` gives the position of the room with a key. A way whose far end is not told has `None` there.
pub fn exits(room: usize, text: &str, stressed: &[&str], find: impl Fn(&str) -> Option<usize>) -> Vec<Way> {
    let mut ways = Vec::new();
    for sentence in text.lines().flat_map(sentences) {
        let (words, mut from) = (words(sentence), 0);
        if sentence.starts_with('|') {
            let far = words.last().and_then(|it| find(it.text)).filter(|far| *far != room);
            let text = clip(sentence.trim_matches(['|', ' ']), LONGEST_TRAP);
            let trap =
                names_a_trap(&words).then(|| Trap { text: text.clone(), is_small: true, ..Trap::default() });
            let way = described(&words).filter(|_| {
                ways.len() < MOST && (far.is_some() || keyword::<Direction>(words[0].text).is_some())
            });
            ways.extend(way.map(|way| Way { rooms: [Some(room), far], trap, ..way }));
            continue;
        }
        for (at, word) in
            words.iter().enumerate().filter(|(_, it)| it.text.contains(|c: char| c.is_ascii_digit()))
        {
            from = from.max(at.saturating_sub(LONGEST_PHRASE));
            let before = &words[at.saturating_sub(1)..at];
            let is_alone = words.get(at + 1).is_none_or(|it| !it.gap.is_empty() || it.is("and or"));
            let is_stressed =
                stressed.iter().take(50).any(|it| it.split([':', '.']).next() == Some(word.text));
            let is_key = word.gap.ends_with('#')
                || has(before, "room rooms area areas")
                || is_stressed
                || is_alone && has(before, "to into");
            let Some(far) = find(word.text).filter(|far| {
                is_key && *far != room && !has(&words[at.saturating_sub(2)..at], "in see from")
            }) else {
                continue;
            };
            let is_led_to = has(&words[from..at], "to into onto toward towards leads exits")
                || word.gap.contains(['(', '→']);
            let way = described(&words[from..at]).or_else(|| {
                described(&words[..at.min(LONGEST_PHRASE)]).map(|_| Way { is_guess: true, ..Way::default() })
            });
            if let Some(way) = way.filter(|_| is_led_to && ways.len() < MOST) {
                ways.push(Way { rooms: [Some(room), Some(far)], ..way });
                from = at + 1;
            }
        }
        // A door that needs a roll is worth having, wherever it leads.
        let is_doorway = |it: &Word| it.is("door doors gate trapdoor portcullis passage tunnel");
        let door = words.iter().position(is_doorway).filter(|_| from == 0 && ways.len() < MOST);
        let way = door.and_then(|at| described(&words[at.saturating_sub(4)..words.len().min(at + 7)]));
        ways.extend(
            way.filter(|it| it.secret || it.locked || it.stuck)
                .map(|way| Way { rooms: [Some(room), None], ..way }),
        );
    }
    ways
}

/// Makes one of a way that is told twice, or from both of its ends.
pub fn merged(ways: Vec<Way>) -> Vec<Way> {
    let (mut kept, mut places) = (Vec::<Way>::new(), std::collections::BTreeMap::new());
    for way in ways {
        let [near, far] = way.rooms;
        let pair = (
            near.min(far),
            near.max(far),
            far.is_none() && way.secret,
            way.direction.filter(|_| far.is_none()),
        );
        let at = *places.entry(pair).or_insert(kept.len());
        let Some(first) = kept.get_mut(at) else {
            kept.push(way);
            continue;
        };
        let direction = way.direction.map(|it| if first.rooms == way.rooms { it } else { it.opposite() });
        first.trap = first.trap.take().or(way.trap);
        (first.kind, first.direction) = (first.kind.max(way.kind), first.direction.or(direction));
        (first.secret, first.locked, first.stuck) =
            (first.secret || way.secret, first.locked || way.locked, first.stuck || way.stuck);
    }
    kept
}
