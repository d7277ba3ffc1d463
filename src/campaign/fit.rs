//! Whether the characters fit the rule set and the scenes, which every rule takes for granted.

use super::state::Campaign;
use crate::refusal::{Mistake, Refusable, ensure};
use crate::rules::book::rulebook::Rulebook;
use crate::rules::party::sheet::Sheet;
use crate::text::Name;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("A character, foe or request is in a scene that does not exist.")]
    NoSuchScene,
    #[error("The rule set has no class {class}, which {who} uses.")]
    NoClass { class: Name, who: Name },
    #[error("The rule set ends {class} at level {cap}, and {who} is level {level}.")]
    PastTheCap { class: Name, cap: i64, who: Name, level: i64 },
    #[error("The rule set's gear has no {kind}, which {who} carries.")]
    UnknownGear { kind: Name, who: Name },
}

impl Mistake for Refused {}

pub fn require_rulebook_fits(campaign: &Campaign) -> Refusable<()> {
    let is_placed = |scene| campaign.scenes.contains_key(scene);
    ensure!(
        campaign.creatures.values().all(|it| is_placed(&it.scene))
            && campaign.requests.values().all(|it| is_placed(&it.scene)),
        Refused::NoSuchScene
    );
    let mut sheets =
        campaign.creatures.values().filter_map(|creature| Some((&creature.name, creature.sheet()?)));
    sheets.try_for_each(|(who, sheet)| require_fit(who.clone(), sheet, &campaign.rulebook))
}

fn require_fit(who: Name, sheet: &Sheet, book: &Rulebook) -> Refusable<()> {
    let (class, level) = (sheet.class.clone(), sheet.level);
    let Some(cap) = book.class(&class).map(|class| class.level_cap()) else {
        return Err(Refused::NoClass { class, who }.into());
    };
    ensure!(level <= cap, Refused::PastTheCap { class, cap, who, level });
    let mut kinds = sheet.gear.items.iter().chain(&sheet.gear.loosed).filter_map(|item| item.kind.as_ref());
    match kinds.find(|kind| book.standard(kind).is_none()) {
        Some(kind) => Err(Refused::UnknownGear { kind: kind.clone(), who }.into()),
        None => Ok(()),
    }
}
