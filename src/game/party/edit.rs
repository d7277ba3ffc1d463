//! Setting a number or a status by hand, on a character or a foe.

use crate::game::combat::foe_powers;
use crate::game::names::creature_name;
use crate::game::prelude::*;
use crate::limits::Limit;
use crate::markdown::escape;
use crate::reading::amounts::Coin;
use crate::rules::book::conditions::Traits;
use crate::rules::book::kinds::Ability;
use crate::rules::book::rules::Rules;
use crate::rules::combat::pattern::{arm, attack_routine, read_hit_dice};
use crate::rules::combat::procedures::Side;
use crate::rules::creature::{Role, Status};
use crate::rules::cup::Cup;
use crate::rules::health::wounds::{self, Change, death_at, status_at};
use crate::rules::party::sheet::{Sheet, check_level};
use crate::rules::power::held::Powers;
use crate::rules::power::step::When;
use crate::secret::Secret;
use crate::text::{Text, fold, keyword, keywords, list, whole_number};

keywords! {
    pub enum Stat {
        Str, Int, Wis, Dex, Con, Cha, Name, Gold, Ac,
        Hp, MaxHp, Level, Xp, Sanity, Save, Status, Class, Subdual, Opportunity, Countdown,
    }
    pub enum FoeStat {
        Name, Hp, MaxHp, Ac, Hd, Damage, Morale, Save, Status, Subdual, Opportunity, Countdown,
        BackstabImmune, DeathRule, Undead, Notes, Xp, Powers, Side,
    }
}

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("The whole table knows a character's name, so change it after `/scene join`.")]
    NamedInPrivate,
    #[error("Give the new figure itself, with no `+`. `/heal` and `/xp` add to one.")]
    Relative,
    #[error("{} is not a status. Choose from: {}. `/effect add` has sleep, paralysis and the like, and `/foe remove` is for foes that flee.", quote(.0), list(<Status as strum::VariantNames>::VARIANTS))]
    NotAStatus(String),
    #[error("Give `on` or `off`, not {}.", quote(.0))]
    NotASwitch(String),
    #[error("Give `party` or `foes`, not {}.", quote(.0))]
    NotASide(String),
    #[error("{0} is not dying, and so has no countdown.")]
    NotDying(Name),
    #[error("{0} is a character. Use `/char set`.")]
    NotAFoe(Name),
}

impl Mistake for Refused {}

impl Stat {
    fn is_the_players(self) -> bool {
        use Stat::{Ac, Cha, Con, Dex, Gold, Int, Name, Str, Wis};
        matches!(self, Str | Int | Wis | Dex | Con | Cha | Name | Gold | Ac)
    }
}

pub struct Edited {
    /// The name that the creature had before.
    pub name: Name,
    pub stat: String,
    /// Markup.
    pub value: Secret<String>,
    pub change: Change,
}

fn figure(typed: &str, limit: Limit) -> Refusable<i64> {
    ensure!(!typed.trim_start().starts_with('+'), Refused::Relative);
    Ok(limit.check(whole_number(typed)?)?)
}

fn switch(typed: &str) -> Refusable<bool> {
    match fold(typed).as_str() {
        "on" | "yes" | "true" => Ok(true),
        "off" | "no" | "false" | "clear" => Ok(false),
        _ => Err(Refused::NotASwitch(typed.to_owned()).into()),
    }
}

pub fn set_on_character(play: &mut Play, who: Pick, stat: Stat, typed: &str) -> Refusable<Edited> {
    if !stat.is_the_players() {
        play.require_gm()?;
        play.notes.reply.discreet = true;
    }
    play.notes.entry.is_aside = !play.is_gm();
    let id = play.actor(Act::Record, who)?;
    play.creature(id).character()?;
    edit(play, id, &stat.to_string(), stat == Stat::Countdown, |play| set(play, id, stat, typed))
}

pub fn set_on_foes(play: &mut Play, target: Pick, stat: FoeStat, typed: &str) -> Refusable<Vec<Edited>> {
    play.require_gm()?;
    let is_secret = !matches!(stat, FoeStat::Name | FoeStat::Opportunity | FoeStat::Side);
    let ids = play.find_all(target)?;
    if stat == FoeStat::Name && ids.len() > 1 {
        return rename_band(play, ids, typed);
    }
    let is_of_its_kind = [
        FoeStat::Ac,
        FoeStat::Hd,
        FoeStat::Damage,
        FoeStat::Morale,
        FoeStat::Save,
        FoeStat::MaxHp,
        FoeStat::Undead,
        FoeStat::Notes,
        FoeStat::Xp,
        FoeStat::Powers,
    ];
    if is_of_its_kind.contains(&stat) {
        foe_powers::offer_to_keep(play, ids[0]);
    }
    ids.into_iter()
        .map(|id| edit(play, id, &stat.to_string(), is_secret, |play| set_on_foe(play, id, stat, typed)))
        .collect()
}

/// They are numbered afresh under the new name.
fn rename_band(play: &mut Play, ids: Vec<CreatureId>, typed: &str) -> Refusable<Vec<Edited>> {
    let band = creature_name(typed)?;
    let rename = |play: &mut Play, id| {
        ensure!(play.creature(id).is_foe(), Refused::NotAFoe(play.creature(id).name.clone()));
        let (_, name) = play.numbered(&band, 1, play.creature(id).is_hidden())?;
        let shown = set(play, id, Stat::Name, name.as_typed())?;
        play.campaign.creatures.edit(id).foe_mut().into_iter().for_each(|foe| foe.band = Some(band.clone()));
        Ok(shown)
    };
    ids.into_iter().map(|id| edit(play, id, "name", false, |play| rename(play, id))).collect()
}

fn edit(
    play: &mut Play,
    id: CreatureId,
    stat: &str,
    is_secret: bool,
    set: impl FnOnce(&mut Play) -> Refusable<String>,
) -> Refusable<Edited> {
    let Creature { name, hp, status, .. } = play.creature(id).clone();
    play.notes.due.is_by_hand = true;
    let value = Secret::when(is_secret, set(play)?);
    Ok(Edited { name, stat: stat.to_owned(), value, change: Change::since(hp, status, play.creature(id)) })
}

fn set_on_foe(play: &mut Play, id: CreatureId, stat: FoeStat, typed: &str) -> Refusable<String> {
    let mut powers = Powers::default();
    if stat == FoeStat::Powers && fold(typed) != "none" {
        foe_powers::add_written(play, &mut powers, typed)?;
    }
    let creature = play.campaign.creatures.edit(id);
    let Role::Foe(foe) = &mut creature.role else {
        return Err(Refused::NotAFoe(creature.name.clone()).into());
    };
    match stat {
        FoeStat::Hd => (foe.hit_dice, foe.stars, _) = read_hit_dice(typed)?,
        FoeStat::Damage => {
            // What went with the old attacks' riders goes with them, unless the new ones have the same.
            let riders: Vec<_> =
                foe.attack_notes.iter().filter_map(|it| Some(fold(it.rider.as_ref()?.as_typed()))).collect();
            foe.powers.retain(|it| {
                riders.iter().all(|rider| !rider.starts_with(it.name.key()) || fold(typed).ends_with(rider))
            });
            let doubts = arm(foe, typed, "", &play.rules.book)?;
            return Ok([escape(&attack_routine(foe))]
                .into_iter()
                .chain(doubts)
                .collect::<Vec<_>>()
                .join(". "));
        }
        FoeStat::Undead => foe.undead = Some(switch(typed)?),
        FoeStat::Notes => {
            (foe.notes, foe.traits) = (Some(Text::new(typed)?), Traits::default());
            foe.powers.retain(|it| matches!(it.when, When::Used | When::OnSight) || it.is_chosen());
            arm(foe, &attack_routine(foe), typed, &play.rules.book)?;
            return Ok(format!("{}, read as: {}", escape(typed.trim()), escape(&foe.written().to_string())));
        }
        FoeStat::Powers => foe.set_powers(powers),
        FoeStat::Side => {
            let side = keyword(typed).ok_or_else(|| Refused::NotASide(typed.to_owned()))?;
            creature.side = Some(side).filter(|side| *side == Side::Party);
        }
        FoeStat::Xp => foe.xp = Some(figure(typed, limits::EXPERIENCE)?),
        FoeStat::Morale => foe.morale = figure(typed, limits::MORALE)?,
        FoeStat::BackstabImmune => foe.backstab_immune = switch(typed)?,
        FoeStat::DeathRule => foe.uses_death_rule = switch(typed)?,
        shared => return set(play, id, keyword(&shared.to_string()).expect("a stat of both kinds"), typed),
    }
    play.apply(id, die_if_past_saving);
    Ok(escape(typed.trim()))
}

/// Returns the new value as it should be shown.
fn set(play: &mut Play, id: CreatureId, stat: Stat, typed: &str) -> Refusable<String> {
    if stat == Stat::Name {
        ensure!(play.creature(id).is_foe() || !play.scene().is_private(), Refused::NamedInPrivate);
        let name = creature_name(typed)?;
        play.claim(&name, Some(id), play.creature(id).is_hidden())?;
        let creature = play.campaign.creatures.edit(id);
        creature.name = name.clone();
        // Its old band would still answer to the name that the GM may be hiding.
        if let Role::Foe(foe) = &mut creature.role {
            foe.band = Some(name.clone());
        }
        return Ok(name.to_string());
    }
    let is_gm = play.is_gm();
    play.apply(id, |creature, rules, cup| {
        let unless_auto = || Some(typed).filter(|typed| fold(typed) != "auto");
        match stat {
            Stat::Ac => {
                let ac = unless_auto().map(|typed| figure(typed, limits::ARMOUR_CLASS)).transpose()?;
                creature.ac = ac.map(|ac| rules.settings.armour_class.convert(ac));
            }
            Stat::Save => {
                creature.save = unless_auto().map(|typed| figure(typed, limits::SAVE)).transpose()?
            }
            Stat::Hp => {
                let (hp, maximum) = (figure(typed, limits::HIT_POINTS)?, creature.max_hp);
                set_hit_points(creature, hp, rules, cup);
                if hp > maximum {
                    return Ok(format!("{hp}, which is now the maximum too"));
                }
            }
            Stat::MaxHp => set_maximum(creature, figure(typed, limits::MAX_HIT_POINTS)?, rules, cup),
            Stat::Status => set_status(
                creature,
                keyword(typed).ok_or_else(|| Refused::NotAStatus(typed.to_owned()))?,
                rules,
                cup,
            ),
            Stat::Subdual => creature.subdual = figure(typed, limits::HIT_POINTS)?.max(0),
            Stat::Opportunity => creature.exposed = switch(typed)?.into(),
            Stat::Countdown => {
                ensure!(creature.status == Status::Dying, Refused::NotDying(creature.name.clone()));
                creature.countdown = Some(Secret::new(figure(typed, limits::COUNTDOWN)?));
            }
            _ => {
                let shown = set_on_sheet(creature.character_mut()?, stat, typed, is_gm, rules)?;
                if stat == Stat::Level {
                    die_if_past_saving(creature, rules, cup);
                }
                return Ok(shown);
            }
        }
        Ok(escape(&typed.trim().to_lowercase()))
    })
}

fn set_on_sheet(sheet: &mut Sheet, stat: Stat, typed: &str, is_gm: bool, rules: &Rules) -> Refusable<String> {
    let mut note = "";
    let (place, value) = match stat {
        Stat::Class => {
            let class = rules.book.find_class(typed)?;
            check_level(class, sheet.level)?;
            sheet.class = class.name.clone();
            return Ok(class.name.to_string());
        }
        Stat::Gold => {
            let amount = whole_number(without_unit(typed))?;
            let is_relative = amount < 0 || typed.trim_start().starts_with('+');
            let gold =
                limits::GOLD.check(amount.saturating_add(if is_relative { sheet.coins.gp } else { 0 }))?;
            (&mut sheet.coins.gp, gold)
        }
        Stat::Level => {
            let level = figure(typed, limits::LEVEL)?;
            let class = rules.class(sheet);
            check_level(class, level)?;
            sheet.xp = sheet.xp.max(class.xp_for(level).unwrap_or_default());
            sheet.rolled_level = if sheet.rolled_level == 0 { 0 } else { level };
            (&mut sheet.level, level)
        }
        Stat::Xp => (&mut sheet.xp, figure(typed, limits::EXPERIENCE)?),
        Stat::Sanity => {
            (sheet.sanity, sheet.unseen_sanity_loss) = (sheet.seen_sanity(), 0);
            (&mut sheet.sanity, figure(typed, limits::SANITY)?)
        }
        _ => {
            let ability: Ability = keyword(&stat.to_string()).expect("the other stats are handled above");
            let score = figure(typed, limits::SCORE)?;
            // Whole sanity follows a corrected WIS. A player could use that to regain some, so for them it only falls.
            let may_follow = is_gm || score < sheet.seen_sanity() || !rules.settings.sanity.is_on();
            if ability == Ability::Wis && sheet.seen_sanity() == sheet.scores[ability] && may_follow {
                sheet.unseen_sanity_loss = sheet.unseen_sanity_loss.min(score - 1);
                sheet.sanity = score - sheet.unseen_sanity_loss;
                note = if rules.settings.sanity.is_on() { ", and sanity with it" } else { "" };
            }
            (&mut sheet.scores[ability], score)
        }
    };
    Ok(format!("{} → {value}{note}", std::mem::replace(place, value)))
}

fn without_unit(typed: &str) -> &str {
    let figures = typed.trim_end_matches(|c: char| c.is_alphabetic() || c.is_whitespace());
    if Coin::named(typed[figures.len()..].trim()) == Some(Coin::Gp) { figures } else { typed }
}

fn count_as_rolled(creature: &mut Creature) {
    if let (0, Role::Character(sheet)) = (creature.max_hp, &mut creature.role) {
        sheet.rolled_level = sheet.level;
    }
}

fn set_hit_points(creature: &mut Creature, hp: i64, rules: &Rules, cup: &mut Cup) {
    count_as_rolled(creature);
    (creature.hp, creature.max_hp) = (hp, creature.max_hp.max(hp).max(1));
    if creature.status != Status::Stable || status_at(hp, creature, rules) != Status::Dying {
        wounds::read_status(creature, rules, cup);
    }
    forget_last_words(creature);
}

fn set_maximum(creature: &mut Creature, maximum: i64, rules: &Rules, cup: &mut Cup) {
    count_as_rolled(creature);
    let hp = if creature.max_hp == 0 { maximum } else { creature.hp.min(maximum) };
    creature.max_hp = maximum;
    wounds::move_hit_points(creature, hp, rules, cup);
}

/// Raising the dead lifts their hit points to where the new status is possible.
fn set_status(creature: &mut Creature, status: Status, rules: &Rules, cup: &mut Cup) {
    let lowest = death_at(creature, rules) + 1;
    if !creature.is_alive() && status_at(creature.hp, creature, rules) > status && creature.max_hp > 0 {
        creature.hp =
            (lowest..=1).rev().find(|hp| status_at(*hp, creature, rules) >= status).unwrap_or(lowest);
    }
    creature.knocked_out &= status == Status::Unconscious;
    // Healing ends a countdown whoever began it, and it lifts whatever hit points alone account for.
    let is_beyond_wounds = status > status_at(creature.hp, creature, rules) && status < Status::Dying;
    creature.kept_status = is_beyond_wounds.then_some(status);
    wounds::set_status(creature, status, cup);
    forget_last_words(creature);
}

fn forget_last_words(creature: &mut Creature) {
    if let (true, Role::Character(sheet)) = (creature.is_alive(), &mut creature.role) {
        sheet.last_words = None;
    }
}

fn die_if_past_saving(creature: &mut Creature, rules: &Rules, cup: &mut Cup) {
    if status_at(creature.hp, creature, rules) == Status::Dead {
        wounds::set_status(creature, Status::Dead, cup);
    }
}
