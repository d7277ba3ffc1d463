//! Changing a campaign's settings and its rule-set file.

use super::campaign::Campaign;
use super::table::{Table, Visit};
use super::{pace, seats};
use crate::refusal::{Outcome, ensure};
use crate::rules::creature::Creature;
use crate::rules::rulebook::Rulebook;
use crate::rules::settings::Setting;
use crate::rules::sheet::Sheet;
use crate::text::{Name, fold, keyword, quote};

/// What `/campaign set` takes beside the rules' settings.
pub const PACE: &str = "pace";
pub const NAME: &str = "name";

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("There is no setting {}. `/campaign show` lists them.", quote(.0))]
    NoSuchSetting(String),
    #[error("`{0}` is already {1}.")]
    Unchanged(Setting, String),
    #[error("`death` cannot change while {0} is alive at 0 hit points or less. Heal them first.")]
    SomeoneIsDown(Name),
    #[error("The rule set has no class {class}, which {who} uses.")]
    ClassInUse { class: Name, who: Name },
    #[error("The rule set ends {class} at level {cap}, and {who} is level {level}.")]
    LevelInUse { class: Name, cap: i64, who: Name, level: i64 },
    #[error("The rule set's gear has no {kind}, which {who} carries.")]
    GearInUse { kind: Name, who: Name },
}

pub enum Changed {
    Rule { setting: Setting, from: String, to: String },
    Pace(Option<i64>),
    Name(Name),
}

pub struct NewClasses(pub Vec<Name>);

pub fn set(visit: &mut Visit, setting: &str, value: &str) -> Outcome<Changed> {
    visit.table()?.require_gm()?;
    match fold(setting).replace("armor", "armour").as_str() {
        PACE => pace::set(&mut visit.table()?, value).map(Changed::Pace),
        NAME => {
            let name = Name::new(value)?;
            seats::require_free_name(visit, &name, visit.campaign_here())?;
            visit.table()?.campaign.setup.edit().name = name.clone();
            Ok(Changed::Name(name))
        }
        folded => set_rule(
            &mut visit.table()?,
            keyword(folded).ok_or_else(|| Refused::NoSuchSetting(setting.to_owned()))?,
            value,
        ),
    }
}

fn set_rule(table: &mut Table, setting: Setting, value: &str) -> Outcome<Changed> {
    let settings = table.rules.settings.with(setting, value)?;
    let (from, to) = (table.rules.settings.get(setting), settings.get(setting));
    ensure!(from != to, Refused::Unchanged(setting, to));
    let is_down = |creature: &&Creature| creature.is_alive() && creature.max_hp > 0 && creature.hp <= 0;
    if let Some(down) = table.campaign.creatures.values().find(is_down).filter(|_| setting == Setting::Death)
    {
        return Err(Refused::SomeoneIsDown(down.name.clone()).into());
    }
    table.campaign.setup.edit().settings = settings;
    Ok(Changed::Rule { setting, from, to })
}

pub fn replace_rulebook(table: &mut Table, book: Rulebook) -> Outcome<NewClasses> {
    table.require_gm()?;
    let classes = book.classes().map(|class| class.name.clone()).collect();
    *table.campaign.rulebook.edit() = book;
    require_rulebook_fits(table.campaign)?;
    Ok(NewClasses(classes))
}

pub fn require_rulebook_fits(campaign: &Campaign) -> Outcome<()> {
    let mut sheets =
        campaign.creatures.values().filter_map(|creature| Some((&creature.name, creature.sheet()?)));
    sheets.try_for_each(|(who, sheet)| require_fit(who.clone(), sheet, &campaign.rulebook))
}

fn require_fit(who: Name, sheet: &Sheet, book: &Rulebook) -> Outcome<()> {
    let (class, level) = (sheet.class.clone(), sheet.level);
    let Some(cap) = book.class(&class).map(|class| class.level_cap()) else {
        return Err(Refused::ClassInUse { class, who }.into());
    };
    ensure!(level <= cap, Refused::LevelInUse { class, cap, who, level });
    let mut kinds = sheet.gear.items.iter().chain(&sheet.gear.loosed).filter_map(|item| item.kind.as_ref());
    match kinds.find(|kind| book.standard(kind).is_none()) {
        Some(kind) => Err(Refused::GearInUse { kind: kind.clone(), who }.into()),
        None => Ok(()),
    }
}
