//! Adding foes: from the bestiary, or from numbers that are typed.

use crate::campaign::tables::KeptMonster;
use crate::dice::Formula;
use crate::game::combat::foes::{Arrived, arrived, enlist};
use crate::game::names::creature_name;
use crate::game::prelude::*;
use crate::reading::amounts::amount;
use crate::reading::printed::{self, without_commas};
use crate::refusal::{Mistake, Refusal};
use crate::rules::book::monsters::Monster;
use crate::rules::book::settings::ArmourStyle;
use crate::rules::combat::pattern::{Pattern, read_hit_dice};
use crate::rules::power::step::When;
use crate::secret::Secret;
use crate::text::{by_prefix, fold, is_same_noun};

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("{0} For a foe of your own, give its `hd`, or use `/foe paste`.")]
    Unknown(Refusal),

    #[error("The campaign's bestiary has no {}.", quote(.0))]
    NotKept(String),
}

impl Mistake for Refused {}

#[derive(Default)]
pub struct Muster {
    pub name: String,
    pub hd: Option<String>,
    pub ac: Option<i64>,
    pub damage: Option<String>,
    pub count: Option<String>,
    pub hp: Option<String>,
    pub morale: Option<i64>,
    pub hidden: bool,
}

pub struct Unkept(pub Name);

/// The campaign's own comes before the rule set's.
pub fn known(play: &Play, typed: &str) -> Option<KeptMonster> {
    [typed, &without_commas(typed)].into_iter().find_map(|typed| {
        let kept =
            play.campaign.bestiary.values().find(|it| is_same_noun(it.name.key(), &fold(typed))).cloned();
        kept.or_else(|| play.rules.book.monsters.get(typed).map(listed))
    })
}

fn listed((name, monster): (&Name, &Monster)) -> KeptMonster {
    KeptMonster { name: name.clone(), monster: monster.clone() }
}

/// Or else by the start of its name.
pub fn find(play: &Play, typed: &str) -> Refusable<KeptMonster> {
    let kept =
        || by_prefix(play.campaign.bestiary.values().map(|it| (it.name.key(), it)), typed).ok().cloned();
    known(play, typed)
        .or_else(kept)
        .map_or_else(|| play.rules.book.monsters.require(typed, "monster").map(listed), Ok)
}

/// The bestiary's monster of this name, or the first of several that differ only by a number.
fn namesake<'a>(play: &'a Play, name: &Name) -> Option<(&'a Name, &'a Monster)> {
    let monsters = &play.rules.book.monsters;
    let is_it =
        |(own, _): &(&Name, &Monster)| is_same_noun(own.key().trim_end_matches(char::is_numeric), name.key());
    monsters.get(name.as_typed()).or_else(|| monsters.iter().find(is_it))
}

/// A foe that is given its numbers takes from its namesake only whether it is undead. The GM is told what else
/// that has.
pub fn pattern(play: &Play, KeptMonster { name, monster }: &KeptMonster) -> Refusable<Pattern> {
    let mut pattern = Pattern::of(name, monster, &play.rules)?;
    let like = |name: &Name| {
        namesake(play, name).and_then(|(own, it)| Some((own, Pattern::of(own, it, &play.rules).ok()?.foe)))
    };
    let is_of_the_book = play
        .rules
        .book
        .monsters
        .get(name.as_typed())
        .is_some_and(|(_, it)| (&it.powers, &it.notes) == (&monster.powers, &monster.notes));
    let foe = &mut pattern.foe;
    if is_of_the_book {
        foe.undead = foe.undead.or(Some(false));
    } else if let Some((own, like)) = like(name) {
        foe.undead = foe.undead.or(like.undead).or(Some(false));
        let lacks_a_ward = foe.traits.hurt_only_by.is_empty() && !like.traits.hurt_only_by.is_empty();
        let lacks_a_rider = like.powers.iter().any(|it| matches!(it.when, When::OnHit { .. }))
            && !foe.powers.iter().any(|it| matches!(it.when, When::OnHit { .. }));
        pattern.doubts.extend((lacks_a_ward || lacks_a_rider).then(|| {
            format!("The bestiary's {own} has powers that this one lacks. `/foe power text:like {}` gives it them.", own.as_typed())
        }));
    } else if foe.undead.is_none() {
        // `Mummy Hands` and `Barrow Wight` are undead too.
        let mut words = name.as_typed().split(' ').filter_map(|word| like(&Name::new(word).ok()?));
        if let Some((own, _)) = words.find(|(_, like)| like.undead == Some(true)) {
            foe.undead = Some(true);
            pattern.doubts.push(format!(
                "It is taken to be undead, like the bestiary's {own}. `/foe set undead off` says otherwise."
            ));
        }
    }
    Ok(pattern)
}

pub fn roll_count(play: &mut Play, count: &Formula, notes: &mut Vec<String>) -> Refusable<i64> {
    if !count.has_dice() {
        return Ok(limits::BAND.check(count.range().0)?);
    }
    let thrown = count.roll(&mut play.cup.secret())?;
    let count = limits::BAND.clamp(thrown.total);
    notes.push(format!(
        "Number: {} = {}{}",
        thrown.working,
        thrown.total,
        if count == thrown.total { String::new() } else { format!(", taken as {count}") }
    ));
    Ok(count)
}

pub(super) fn muster(
    play: &mut Play,
    kept: &KeptMonster,
    count: Option<Formula>,
    hit_points_left: Option<i64>,
    hidden: bool,
    mut notes: Vec<String>,
) -> Refusable<(Vec<CreatureId>, Arrived)> {
    let (name, pattern) = (creature_name(&without_commas(kept.name.as_typed()))?, pattern(play, kept)?);
    let count = count
        .map_or(Ok(kept.monster.hp.len().max(1) as i64), |count| roll_count(play, &count, &mut notes))?;
    let ids = enlist(play, &name, &pattern, count, hidden)?;
    if let Some(left) = hit_points_left {
        ids.iter().for_each(|id| play.campaign.creatures.edit(*id).hp = left);
    }
    if kept.monster.hp.len() > ids.len() {
        notes.push(format!(
            "There are {} of them, so only the first of the {} hit points are used.",
            ids.len(),
            kept.monster.hp.len()
        ));
    }
    notes.extend(pattern.doubts);
    Ok((ids.clone(), Arrived { doubts: Secret::new(notes), ..arrived(play, ids) }))
}

pub fn add(play: &mut Play, mut typed: Muster) -> Refusable<Arrived> {
    play.require_gm()?;
    // `3 Goblins` with hit dice are a band of the GM's own, but `2 Headed Troll` is one.
    let is_counted = |(count, name): &(&str, &str)| {
        amount(count).is_ok() && (known(play, name).is_some() || typed.hd.is_some() && name.ends_with('s'))
    };
    if let Some((count, name)) = typed.name.trim().split_once(' ').filter(is_counted)
        && typed.count.is_none()
    {
        (typed.count, typed.name) = (Some(count.to_owned()), singular(play, name.to_owned()));
    }
    let own = |name: &str, hd: &str| -> Refusable<_> {
        Ok(KeptMonster {
            name: Name::new(name)?,
            monster: Monster { hd: hd.to_owned(), ..Monster::default() },
        })
    };
    // A script may give hit dice as the last word of the name.
    let trailing = typed
        .name
        .trim()
        .rsplit_once(' ')
        .filter(|(_, hd)| read_hit_dice(hd).is_ok() && known(play, &typed.name).is_none());
    let mut notes = Vec::new();
    let mut kept = match (&typed.hd, trailing) {
        (Some(hd), _) => own(&typed.name, hd)?,
        (None, Some((name, hd))) => {
            if known(play, name).is_some() {
                notes.push(format!(
                    "{} is taken as the hit dice of a foe of your own. For the bestiary's, give a `count`.",
                    quote(hd)
                ));
            }
            own(name, hd)?
        }
        (None, None) => find(play, &typed.name).map_err(Refused::Unknown)?,
    };
    let monster = &mut kept.monster;
    let ac = typed.ac.map(|ac| play.rules.settings.armour_class.read(ac)).transpose()?;
    monster.ac = ac.map(|ac| ArmourStyle::Descending.convert(ac)).or(monster.ac);
    (monster.attacks, monster.morale) =
        (typed.damage.or(monster.attacks.take()), typed.morale.or(monster.morale));
    let count = typed.count.as_deref().map(amount).transpose()?;
    let is_a_pair = count.as_ref().is_some_and(|count| count.range() == (2, 2));
    let wounded = typed.hp.as_deref().and_then(printed::wounded).filter(|_| !is_a_pair);
    if let Some(hp) = &typed.hp {
        monster.hp = wounded.map_or_else(|| printed::hit_points(hp), |it| Ok(vec![it.most]))?;
    }
    notes.extend(wounded.map(|it| it.to_string()));
    Ok(muster(play, &kept, count, wounded.map(|it| it.left), typed.hidden, notes)?.1)
}

pub fn keep(play: &mut Play, mut kept: KeptMonster) -> Refusable<()> {
    // A list is of one room's foes, and not of their kind.
    if kept.monster.hp.len() > 1 {
        kept.monster.hp.clear();
    }
    let bestiary = &mut play.campaign.bestiary;
    bestiary.remove_where(|it| it.name.matches(&kept.name));
    bestiary.insert(bestiary.keys().next_back().map_or(1, |last| last + 1), kept);
    Ok(limits::BESTIARY.check(bestiary.len()).map(drop)?)
}

/// `Goblins (4)` are Goblin 1 to 4. A plural that is not plain is left as it is.
pub(super) fn singular(play: &Play, name: String) -> String {
    printed::singular(name, |words| {
        let (it, _) = play.rules.book.monsters.get(words)?;
        is_same_noun(it.key(), &fold(words)).then(|| it.as_typed().to_owned())
    })
}

pub fn forget(play: &mut Play, typed: &str) -> Refusable<Secret<Unkept>> {
    play.require_gm()?;
    let key = by_prefix(play.campaign.bestiary.iter().map(|(key, it)| (it.name.key(), *key)), typed).ok();
    let kept = key
        .and_then(|key| play.campaign.bestiary.remove(key))
        .ok_or_else(|| Refused::NotKept(typed.to_owned()))?;
    Ok(Secret::new(Unkept(kept.name)))
}
