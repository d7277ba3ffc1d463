//! The ways and the doors on a player's panel, and the GM's controls for the map.

use super::frame::{Choice, Panel, Step};
use crate::campaign::adventure::state::Part;
use crate::campaign::map::Course;
use crate::game::adventure::tries::Try;
use crate::game::adventure::{doors, rooms};
use crate::game::exploration::skills;
use crate::game::map::generate::{self, Order};
use crate::game::map::routes::{self, WayBack, WayOn};
use crate::game::map::{proposals, showing};
use crate::game::play::Play;
use crate::ids::CreatureId;
use crate::limits;
use crate::post::{Accent, Field, Form};
use crate::session::reply::Manner;
use crate::text::{keyword, whole_number};
use crate::view::buttons::Press;
use crate::view::panel::page::{Page, PageKind, tag};
use crate::view::working::{capitalised, count, when, with};

/// Every door offers the same, so that none gives away a lock or a trap.
const AT_A_DOOR: [(Try, &str); 5] = [
    (Try::Listen, "Listen"),
    (Try::FindTraps, "Look for a trap"),
    (Try::RemoveTraps, "Remove a trap"),
    (Try::OpenLocks, "Pick the lock"),
    (Try::ForceDoor, "Force it"),
];

/// The party's room and its letter, unless a fight keeps it there.
fn free_in(play: &Play) -> Option<(Part, String)> {
    let at = play.campaign.room_of(play.scene).filter(|_| play.scene().fight.is_none())?;
    Some((at, play.campaign.letter(play.scene, at).unwrap_or_default()))
}

/// Its value names only what the players know, and is stale in any other room.
fn choice(letter: &str, way: &WayOn) -> (String, Choice) {
    let value = format!("{letter} {} {}", way.number, way.label);
    (value.clone(), Choice::new(value).labelled(capitalised(&way.to_string())))
}

/// Those more than a step away, and first those with a way still to try.
fn ways_back(play: &Play, at: Part) -> Vec<WayBack> {
    let mut all = routes::ways_back(play.campaign, play.scene, at);
    all.retain(|it| it.steps > 1);
    all.sort_by_key(|it| it.untried == 0);
    all
}

fn distance(back: &WayBack) -> String {
    format!(
        "{} away{}",
        count(back.steps, "move"),
        when(back.untried > 0, format!(", {} untried", count(back.untried, "way")))
    )
}

/// A menu whose choices each stand for something.
fn menu_of_values<T: Copy + Send + 'static>(
    panel: &mut Panel,
    prompt: &str,
    all: impl Iterator<Item = ((String, Choice), T)>,
    step: impl FnOnce(T) -> Step + Send + 'static,
) {
    let (meant, choices): (Vec<_>, Vec<_>) = all.map(|((value, choice), it)| ((value, it), choice)).unzip();
    let home = Step::Go(panel.page);
    panel.menu(prompt, choices, move |chosen| {
        meant.into_iter().find(|it| it.0 == chosen).map_or(home, |it| step(it.1))
    });
}

pub fn ways_of(play: &Play, id: CreatureId, panel: &mut Panel) {
    let Some((at, letter)) = free_in(play) else { return };
    let (ways, page) = (routes::ways_on(play.campaign, play.scene, at), panel.page);
    let on = ways.iter().map(|way| (choice(&letter, way), Course::Through(way.id)));
    let back = ways_back(play, at).into_iter().map(|back| {
        let value = format!("Back to {}", back.letter);
        ((value.clone(), Choice::new(value).noted(distance(&back))), Course::BackTo(back.room))
    });
    menu_of_values(panel, "Propose a way", on.chain(back), move |course| {
        Step::act(move |play| proposals::propose(play, id, course))
    });
    let doors = ways.iter().filter(|way| way.is_a_door).map(|way| choice(&letter, way).1);
    panel.menu("At a door", doors, move |door| Step::Go(page.about(PageKind::Door, &door)));
    if !play.campaign.setup.players_draw_the_map && !play.campaign.room(at).cells.is_empty() {
        panel.outer_button("Map", Press::Map);
    }
}

pub fn door_page(play: &Play, id: CreatureId, page: Page) -> Option<Panel> {
    let (at, letter) = free_in(play)?;
    let ways = routes::ways_on(play.campaign, play.scene, at);
    let door = ways.into_iter().find(|way| way.is_a_door && tag(&choice(&letter, way).0) == page.about)?;
    let (way, creature) = (door.id, Some(play.creature(id)).filter(|it| it.can_act())?);
    let mut panel =
        Panel::new(page, format!("{} is at the **{door}**.", creature.name), Accent::Calm).staying();
    panel.button("Propose it", Step::act(move |play| proposals::propose(play, id, Course::Through(way))));
    let skills = skills::open_to(creature.sheet()?, &play.rules);
    for (what, label) in
        AT_A_DOOR.into_iter().filter(|it| skills.iter().any(|(name, _)| keyword(name) == Some(it.0)))
    {
        panel.button(label, Step::act(move |play| doors::attempt(play, id.into(), what, Some(way))));
    }
    panel.button("Spike it shut", Step::act(move |play| doors::spike(play, id.into(), way)));
    Some(panel)
}

/// A room, for the GM.
fn titled(play: &Play, room: Part) -> (String, Choice) {
    let (value, letter) = (i64::from(room).to_string(), play.campaign.letter(play.scene, room));
    let title = capitalised(&rooms::title(play.campaign.room(room)));
    (
        value.clone(),
        Choice::new(value).labelled(letter.map_or(title.clone(), |letter| format!("{title} ({letter})"))),
    )
}

/// What the GM's page for a room has of the map.
pub fn for_the_room(panel: &mut Panel, play: &Play, at: Part) {
    let back = free_in(play).into_iter().flat_map(|_| ways_back(play, at)).map(|back| {
        let (value, choice) = titled(play, back.room);
        ((value, choice.noted(distance(&back))), back.room)
    });
    menu_of_values(panel, "Go back to", back, |room| {
        Step::discreetly(move |play| proposals::go_back(play, room))
    });
    if !play.campaign.room(at).cells.is_empty() {
        panel.text += &with("\n-# On the players' map it is ", play.campaign.letter(play.scene, at));
        panel.outer_button("Map", Press::Map);
    }
}

pub fn generate_button(panel: &mut Panel) {
    let optional = |label| Field { is_required: false, ..Field::new(label, 3) };
    let name = Field::new("Its name", limits::NAME.most);
    let fields = vec![name, optional("Its level; 1 if empty"), optional("How many rooms; 15 if empty")];
    let generate = |play: &mut Play, typed: &dyn Fn(usize) -> Option<String>| {
        let figure = |at| typed(at).as_deref().map(whole_number).transpose();
        generate::generate(
            play,
            Order { name: typed(0).unwrap_or_default(), level: figure(1)?, rooms: figure(2)?, seed: None },
        )
    };
    panel.button(
        "Generate a dungeon",
        Step::asking(Form { title: "A dungeon for tonight", fields }, Manner::Discreet, generate),
    );
}

pub fn controls_page(play: &Play, page: Page) -> Panel {
    let (campaign, is_off) = (&*play.campaign, play.campaign.setup.players_draw_the_map);
    let words = if is_off {
        "**off**"
    } else {
        "**on**. It has each room that they enter, and any that you show them"
    };
    let mut panel = Panel::new(page, format!("The players' map is {words}."), Accent::Secret).staying();
    if let Ok(near) = rooms::find(play, None, None) {
        let is_seen = |room: Part| campaign.room_state(room).seen.to(play.scene);
        for (prompt, shown) in [("Show a room", true), ("Hide a room", false)] {
            let all = (0..campaign.adventure(near).rooms.len()).map(|index| near.to(index));
            let open = all.filter(|it| is_seen(*it) != shown && (!shown || campaign.room(*it).key.is_some()));
            let open =
                open.filter(|it| campaign.room_of(play.scene) != Some(*it)).map(|it| (titled(play, it), it));
            menu_of_values(&mut panel, prompt, open, move |room| {
                Step::discreetly(move |play| showing::show(play, room, shown))
            });
        }
    }
    let label = if is_off { "Turn it on" } else { "Turn it off" };
    panel.button(label, Step::act(move |play| showing::switch(play, is_off)));
    panel
}
