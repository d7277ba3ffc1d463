//! Foes from a pasted stat line, and putting its reading right.

use super::bestiary::{keep, muster, pattern, singular};
use crate::campaign::offer::{Meeting, Offer};
use crate::campaign::tables::KeptMonster;
use crate::dice::Formula;
use crate::game::combat::foes::{Arrived, arrived};
use crate::game::prelude::*;
use crate::markdown::clip;
use crate::reading::printed::{
    self, AttackDoubt, Save, SaveClass, Size, StatDoubt, StatLine, without_commas,
};
use crate::refusal::Mistake;
use crate::rules::book::hit_dice::HitDice;
use crate::rules::book::monsters::Monster;
use crate::rules::book::settings::ArmourStyle;
use crate::rules::combat::foe::Foe;
use crate::rules::creature::Role;
use crate::secret::Secret;
use crate::text::{Text, list, whole_number};

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("That line has no name in it. Give a `name`, or start the line with one.")]
    Nameless,
    #[error("That line has neither hit dice nor hit points. Add them, like `HD 2`.")]
    NoHitDice,
}

impl Mistake for Refused {}

pub struct Corrected(pub Arrived);

/// What a line lacks is given its usual value, and said.
fn as_monster(line: StatLine, notes: &mut Vec<String>) -> Refusable<Monster> {
    let from_points =
        line.hit_points.iter().max().map(|hp| ((hp * 2 + 4) / 9).clamp(1, limits::HIT_DICE.most).to_string());
    let printed = line.hit_dice.map(|it| {
        let size = match it.size {
            Size::NormalHuman => "0".to_owned(),
            Size::Half => "1/2".to_owned(),
            Size::Whole { dice, plus } => HitDice::Whole { dice, plus }.to_string(),
            Size::Points(points) => format!("{points}hp"),
        };
        size + &"*".repeat(it.asterisks)
    });
    let lacks = [
        (printed.is_none(), "hit dice, so they follow from its hit points"),
        (line.armour_class.is_none(), "armour class, so it is unarmoured"),
        (line.attacks.is_none(), "attack, so it has one of 1d6"),
        (line.morale.is_none(), "morale, so it has 7"),
    ];
    // Its other choices of attack are kept with the first, and become powers.
    let (mut attacks, mut choices) = (line.attacks.map(|it| it.to_string()), String::new());
    for doubt in &line.doubts {
        match doubt {
            StatDoubt::Attack(AttackDoubt::Alternative(choice)) if printed::attacks(choice).is_ok() => {
                choices += &format!(" or {choice}")
            }
            _ => notes.push(doubt.to_string()),
        }
    }
    attacks.iter_mut().for_each(|attacks| *attacks += &choices);
    notes.extend(
        lacks.into_iter().filter(|(is_lacking, _)| *is_lacking).map(|(_, what)| format!("Found no {what}.")),
    );
    let save = line.save.map(|save| match save {
        Save::Single(target) => target.to_string(),
        Save::Five(targets) => targets.map(|it| it.to_string()).join(" "),
        Save::As { class: SaveClass::NormalHuman, .. } => "NH".to_owned(),
        Save::As { class, level } => format!("{}{level}", &format!("{class:?}")[..1]),
    });
    Ok(Monster {
        ac: line.armour_class.map(|ac| ArmourStyle::Descending.convert(ac.ascending)),
        hd: printed.or(from_points).ok_or(Refused::NoHitDice)?,
        hp: line.hit_points,
        attacks,
        save,
        morale: line.morale,
        xp: line.xp,
        met: line.count.or(line.appearing).map(|it| it.to_string()),
        treasure: line.treasure_type.and_then(|it| Name::new(&it).ok()),
        notes: Text::given(line.special)?,
        ..Monster::default()
    })
}

/// The monster that a stat line gives, and the number that it names.
pub fn read_line(
    play: &Play,
    mut line: StatLine,
    name: Option<String>,
    notes: &mut Vec<String>,
) -> Refusable<(KeptMonster, Option<Formula>)> {
    let count = line.count.clone();
    let is_a_band = count.as_ref().is_some_and(|it| it.range().1 > 1) || line.hit_points.len() > 1;
    let printed = line.name.take().map(|name| if is_a_band { singular(play, name) } else { name });
    let name = without_commas(&name.or(printed).ok_or(Refused::Nameless)?);
    let name = Name::new(&clip(&name, limits::NAME.most as usize))?;
    Ok((KeptMonster { name, monster: as_monster(line, notes)? }, count))
}

/// The name in a table's row that is a whole stat line.
pub fn statted_in(play: &Play, row: &str) -> Option<Name> {
    let line =
        printed::stat_line(row).ok().filter(|it| it.armour_class.is_some() && it.hit_dice.is_some())?;
    Some(read_line(play, line, None, &mut Vec::new()).ok()?.0.name)
}

pub fn paste(
    play: &mut Play,
    text: &str,
    name: Option<String>,
    keeps: bool,
    hidden: bool,
) -> Refusable<Arrived> {
    play.require_gm()?;
    let mut notes = Vec::new();
    let line = printed::stat_line(text)?;
    let left = line.hit_points_left;
    let (read, count) = read_line(play, line, name, &mut notes)?;
    if keeps {
        keep(play, read.clone())?;
        notes.push("It is kept in the campaign's bestiary.".to_owned());
    }
    let (foes, arrived) = muster(play, &read, count, left, hidden, notes)?;
    offer_corrections(play, foes.clone(), read, keeps);
    if hidden {
        for step in [Meeting::Reveal, Meeting::Fight, Meeting::Drop] {
            play.offer_to_gm(Offer::Meet { foes: foes.clone(), surprised: None, step });
        }
    }
    Ok(arrived)
}

pub fn offer_corrections(play: &mut Play, foes: Vec<CreatureId>, read: KeptMonster, keep: bool) {
    let has_powers = foes
        .iter()
        .filter_map(|id| play.creature(*id).foe())
        .any(|it| it.notes.is_some() || !it.powers.is_empty());
    play.withdraw(|it| matches!(it, Offer::Correct { foes: same, .. } | Offer::CorrectPowers { foes: same, .. } if *same == foes));
    play.offer_to_gm(Offer::Correct { foes: foes.clone(), read: Box::new(read.clone()), keep });
    if has_powers {
        play.offer_to_gm(Offer::CorrectPowers { foes, read: Box::new(read), keep });
    }
}

/// The figures that [`correct`] takes, as they stand.
pub fn figures(monster: &Monster, style: ArmourStyle) -> [String; 5] {
    let ac = monster.ac.map(|ac| style.convert(ArmourStyle::Descending.convert(ac)));
    let shown = |figure: Option<i64>| figure.map(|it| it.to_string()).unwrap_or_default();
    [
        shown(ac),
        monster.hd.clone(),
        list(&monster.hp),
        monster.attacks.clone().unwrap_or_default(),
        shown(monster.morale),
    ]
}

/// Changes pasted foes where they stand. They keep their wounds.
pub fn correct(
    play: &mut Play,
    mut ids: Vec<CreatureId>,
    was: KeptMonster,
    keeps: bool,
    typed: &[String],
) -> Refusable<Secret<Corrected>> {
    play.require_gm()?;
    let field = |at: usize| typed.get(at).map(|it| it.trim()).filter(|it| !it.is_empty());
    let figure = |at| field(at).map(whole_number).transpose();
    let ac = figure(0)?.map(|ac| play.rules.settings.armour_class.read(ac)).transpose()?;
    let monster = Monster {
        ac: ac.map(|ac| ArmourStyle::Descending.convert(ac)),
        hd: field(1).unwrap_or(&was.monster.hd).to_owned(),
        hp: field(2).map(printed::hit_points).transpose()?.unwrap_or_default(),
        attacks: field(3).map(str::to_owned),
        morale: figure(4)?,
        ..was.monster.clone()
    };
    let is_resized = (&monster.hd, &monster.hp) != (&was.monster.hd, &was.monster.hp);
    let read = KeptMonster { monster, ..was };
    let pattern = pattern(play, &read)?;
    ids.retain(|id| play.campaign.creatures.get(id).is_some_and(Creature::is_alive));
    for (nth, id) in ids.iter().enumerate() {
        let hp = is_resized.then(|| pattern.hit_points(nth, &play.rules, play.cup)).transpose()?;
        let creature = play.campaign.creatures.edit(*id);
        hp.into_iter().for_each(|hp| {
            (creature.hp, creature.max_hp) = ((hp - creature.wounds()).max(creature.hp.min(1)), hp)
        });
        creature.ac = Some(pattern.ac);
        if let Role::Foe(foe) = &mut creature.role {
            **foe = Foe { band: foe.band.take(), hidden: foe.hidden, ..pattern.foe.clone() };
        }
    }
    if keeps {
        keep(play, read.clone())?;
    }
    offer_corrections(play, ids.clone(), read, keeps);
    Ok(Secret::new(Corrected(Arrived { doubts: Secret::new(pattern.doubts), ..arrived(play, ids) })))
}
