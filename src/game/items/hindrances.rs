//! What keeps someone from using an item.

use crate::game::exploration::delve::DARK;
use crate::game::prelude::*;
use crate::rules::book::items::Form;
use crate::rules::exploration::skills::{self, SkillRoll};
use crate::rules::power::defence::is_a;
use crate::rules::power::held::Held;
use crate::rules::power::step::{Means, Step};
use crate::rules::treasure::item::Item;
use crate::rules::treasure::magic::Magic;
use crate::text::list;

/// The skill of one who reads arcane scrolls, and is no caster.
const READING: &str = "read scrolls";
const HIGHEST_LEVEL_READ: i64 = 6;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("{0}: it is too dark to read.")]
    TooDark(Name),
    #[error("A potion is for one, and a friend.")]
    NotADrinker,
    #[error("{0} chooses whether to drink that. `/give` it to them.")]
    Unwilling(Name),
}

impl Mistake for Refused {}

/// What anyone could see to be in the way, whatever the item truly is.
pub fn require_none_in_sight(
    play: &Play,
    id: CreatureId,
    targets: &[CreatureId],
    item: &Item,
    magic: &Magic,
) -> Refusable<()> {
    play.require_any_alive(targets)?;
    let is_dark = play.creature(id).effects.0.iter().any(|it| it.name.as_typed() == DARK);
    match item.apparent_form(&play.rules) {
        Form::Scroll if is_dark => Err(Refused::TooDark(item.name.clone()).into()),
        Form::Potion => require_a_drinker(play, targets, item, magic),
        _ => Ok(()),
    }
}

/// Whoever cannot speak for themselves may be given anything. Anyone else's character takes only a known cure.
fn require_a_drinker(play: &Play, targets: &[CreatureId], item: &Item, magic: &Magic) -> Refusable<()> {
    let is_a_friend = |id: &CreatureId| play.is_gm() || !play.creature(*id).is_opponent();
    ensure!(targets.len() <= 1 && targets.iter().all(is_a_friend), Refused::NotADrinker);
    let helps = |it: &Held| {
        let is_a_cure = |it: &&Step| matches!(it, Step::Heal(_) | Step::Cure(_) | Step::If { .. });
        matches!(it.means, Means::Steps) && Step::walk(&it.steps).iter().all(is_a_cure)
    };
    let is_awake = targets.iter().any(|id| play.creature(*id).can_act());
    match play
        .anothers_character(targets)
        .filter(|_| is_awake && (item.is_strange() || !magic.powers.iter().all(helps)))
    {
        Some(other) => Err(Refused::Unwilling(other.clone()).into()),
        None => Ok(()),
    }
}

fn spell_list<'a>(play: &'a Play, id: CreatureId) -> Option<&'a Name> {
    play.rules.class(play.creature(id).sheet()?).spell_list.as_ref()
}

/// Whether the spell is on their own list.
fn can_cast(play: &Play, id: CreatureId, spell: &Name) -> bool {
    let own_list = spell_list(play, id);
    own_list.is_some() && play.rules.book.spells.on_list(own_list).any(|(it, _)| it.matches(spell))
}

/// Whether they read this spell by skill, as a thief of high level does.
fn reads_by_skill(play: &Play, id: CreatureId, spell: &Name) -> bool {
    let (book, arcane) = (&play.rules.book, Name::new("arcane").ok());
    let skill = book.skills.get(READING).zip(play.creature(id).sheet());
    skill.is_some_and(|((name, skill), sheet)| skills::chance(name, skill, sheet).is_ok())
        && !can_cast(play, id, spell)
        && book
            .spells
            .on_list(arcane.as_ref())
            .any(|(it, rule)| it.matches(spell) && rule.level.0 <= HIGHEST_LEVEL_READ)
}

/// The roll of one who reads a spell by skill.
pub fn roll_to_read(play: &mut Play, id: CreatureId, spell: &Name) -> Refusable<Option<SkillRoll>> {
    let (rules, sheet) = (play.rules.clone(), play.creature(id).character()?.clone());
    let skill = rules.book.skills.get(READING).filter(|_| reads_by_skill(play, id, spell));
    skill.map(|skill| SkillRoll::roll(skill, &sheet, 0, None, &mut play.cup.open())).transpose()
}

/// Why this user gets nothing from this power.
pub fn hindrance(play: &Play, id: CreatureId, magic: &Magic, power: &Held) -> Option<String> {
    let (user, rules) = (play.creature(id), &play.rules);
    let own_list = spell_list(play, id);
    let is_a_user = |kind: &Name| is_a(user, kind, rules) || own_list.is_some_and(|it| it.matches(kind));
    let casts = |spell: &Name| can_cast(play, id, spell) || reads_by_skill(play, id, spell);
    let is_read = magic.form == Form::Scroll;
    let reasons = [
        (!magic.is_ready(power), "it has nothing left for now".to_owned()),
        (
            !magic.users.is_empty() && !magic.users.iter().any(is_a_user),
            format!(
                "it is only for {}",
                list(magic.users.iter().map(|it| match it.key() {
                    "arcane" => "arcane casters".to_owned(),
                    _ => format!("{}s", it.as_typed()),
                }))
            ),
        ),
        (
            is_read && !power.spell().is_none_or(casts) && !play.is_gm(),
            "only a caster of that spell's list can read it, unless a GM does so for them".to_owned(),
        ),
        (
            magic.form == Form::Wand && user.has(|it| it.bars_wands),
            "no wand or staff works for them just now".to_owned(),
        ),
        (
            magic.form == Form::Ring
                && !magic.is_cursed
                && user.sheet().is_some_and(|it| it.gear.has_too_many_rings()),
            "with more than two rings on, none works".to_owned(),
        ),
    ];
    reasons.into_iter().find_map(|(holds, why)| holds.then_some(why))
}
