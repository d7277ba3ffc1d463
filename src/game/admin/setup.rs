//! Changing a campaign's settings and its rule-set file.

use super::seats;
use crate::campaign::fit::require_rulebook_fits;
use crate::game::by_post::pace;
use crate::game::items::rereading::read_names;
use crate::game::play::Visit;
use crate::game::prelude::*;
use crate::rules::book::rulebook::Rulebook;
use crate::rules::book::settings::Setting;
use crate::rules::validation::validate;
use crate::text::{fold, keyword};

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
}

impl Mistake for Refused {}

pub enum Changed {
    Rule { setting: Setting, from: String, to: String },
    Pace(Option<i64>),
    Name(Name),
}

pub struct NewClasses(pub Vec<Name>);

pub fn set(visit: &mut Visit, setting: &str, value: &str) -> Refusable<Changed> {
    visit.play()?.require_gm()?;
    match fold(setting).replace("armor", "armour").as_str() {
        PACE => pace::set(&mut visit.play()?, value).map(Changed::Pace),
        NAME => {
            let name = Name::new(value)?;
            seats::require_free_name(visit, &name, visit.campaign_here())?;
            visit.play()?.campaign.setup.edit().name = name.clone();
            Ok(Changed::Name(name))
        }
        folded => set_rule(
            &mut visit.play()?,
            keyword(folded).ok_or_else(|| Refused::NoSuchSetting(setting.to_owned()))?,
            value,
        ),
    }
}

fn set_rule(play: &mut Play, setting: Setting, value: &str) -> Refusable<Changed> {
    let settings = play.rules.settings.with(setting, value)?;
    let (from, to) = (play.rules.settings.get(setting), settings.get(setting));
    ensure!(from != to, Refused::Unchanged(setting, to));
    let is_down = |creature: &&Creature| creature.is_alive() && creature.max_hp > 0 && creature.hp <= 0;
    if let Some(down) = play.campaign.creatures.values().find(is_down).filter(|_| setting == Setting::Death) {
        return Err(Refused::SomeoneIsDown(down.name.clone()).into());
    }
    play.campaign.setup.edit().settings = settings;
    Ok(Changed::Rule { setting, from, to })
}

pub fn replace_rulebook(play: &mut Play, book: Rulebook) -> Refusable<NewClasses> {
    play.require_gm()?;
    let classes = book.classes().map(|class| class.name.clone()).collect();
    *play.campaign.rulebook.edit() = book;
    require_rulebook_fits(play.campaign)?;
    validate(&play.campaign.rules())?;
    read_names(play.campaign, |_| true);
    Ok(NewClasses(classes))
}
