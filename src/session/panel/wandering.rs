//! The page of the GM's screen that sets the rates of wandering monsters.

use crate::game::exploration::checks::{self, Ground, NewRate, Watch};
use crate::game::play::Play;
use crate::post::Accent;
use crate::session::panel::frame::{Choice, Panel, Step};
use crate::view::panel::page::Page;
use crate::view::pen::Sight;
use crate::view::working::count;

const RATES: [(&str, Ground, Watch); 4] = [
    ("A delve", Ground::Delve, Watch::Day),
    ("A night in a delve", Ground::Delve, Watch::Night),
    ("A day on the road", Ground::Road, Watch::Day),
    ("A night in the wild", Ground::Road, Watch::Night),
];

fn changes(is_by_turns: bool) -> Vec<(String, NewRate)> {
    let chances =
        (0..=6).map(|it| (format!("{it} in 6"), NewRate { chance: Some(it), ..NewRate::default() }));
    let often = [1, 2, 3, 4, 6].map(|it| match is_by_turns {
        true => (format!("Every {}", count(it, "turn")), NewRate { turns: Some(it), ..NewRate::default() }),
        false => (count(it, "check"), NewRate { checks: Some(it), ..NewRate::default() }),
    });
    let reset = ("By the rules".to_owned(), NewRate { resets: true, ..NewRate::default() });
    chances.chain(often).chain([reset]).collect()
}

pub fn wandering_page(play: &Play, page: Page) -> Panel {
    let mut panel =
        Panel::new(page, Sight::Gm.read(&play.campaign.setup.wandering), Accent::Secret).staying();
    for (prompt, ground, watch) in RATES {
        let changes = changes((ground, watch) == (Ground::Delve, Watch::Day));
        let choices: Vec<_> = changes.iter().map(|(label, _)| Choice::new(label)).collect();
        panel.menu(prompt, choices, move |chosen| {
            let new = changes
                .into_iter()
                .find(|(label, _)| *label == chosen)
                .map(|(_, new)| new)
                .unwrap_or_default();
            Step::discreetly(move |play| checks::set_rate(play, Some(ground), watch, new))
        });
    }
    panel
}
