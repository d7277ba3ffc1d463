//! Casting a spell: its slot and its peril. `outcome` has what it does.

use crate::campaign::plea::{Incantation, Plea};
use crate::game::effects::{Lifted, break_cover};
use crate::game::magic::outcome::{Outcome, Plan};
use crate::game::powers::source::Source;
use crate::game::powers::uses::spend;
use crate::game::prelude::*;
use crate::rules::book::kinds::SaveEffect;
use crate::rules::book::rules::Rules;
use crate::rules::book::spells::SpellRule;
use crate::rules::combat::armour;
use crate::rules::creature::{Role, Who};
use crate::rules::magic::casting::{self, Peril, Slots};
use crate::rules::magic::spellbook::Spell;
use crate::rules::power::held::Held;
use crate::rules::power::step::Means;
use crate::secret::Secret;
use crate::text::{by_prefix, fold};

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("Name a `spell` that the rule set or the caster's book has, or give its `level`.")]
    NoLevel,
    #[error("A spell takes `damage` or `heal`, not both.")]
    HarmsAndHeals,
    #[error("Only a foe casts in secret: a character's slots are on their sheet for all to see.")]
    SecretCharacter,
}

impl Mistake for Refused {}

pub struct Cast {
    pub caster: Who,
    pub spell: Option<Name>,
    pub level: Option<i64>,
    pub rule: SpellRule,
    pub slots: Option<Slots>,
    pub beyond_the_book: bool,
    pub is_unprepared: bool,
    /// Whether the table may know that it was cast.
    pub is_secret: Secret<()>,
    /// For a foe that keeps a list of spells, the castings of this one that it has left.
    pub castings_left: Secret<Option<Castings>>,
    /// The book's level for the spell, if it was cast at another.
    pub book_level: Option<i64>,
    pub peril: Option<Peril>,
    /// `None` if it fizzled.
    pub outcome: Option<Outcome>,
    pub is_second_act: bool,
    pub exposed: bool,
    pub broken: Lifted,
}

pub enum Castings {
    Left(i64),
    None,
}

/// With a level given, only a whole name is taken for a spell in the book: `Light` is not `Lightning Bolt`.
fn in_book(caster: &Creature, typed: &Name, level: Option<i64>) -> Option<Spell> {
    let book = caster.sheet()?.book.iter().map(|spell| (spell.name.key(), spell));
    let spell = by_prefix(book, typed.as_typed()).ok()?;
    (spell.name.matches(typed) || level.is_none_or(|level| level == spell.level)).then(|| spell.clone())
}

/// The rule set's spell of that name, from the caster's own list if it is there.
pub fn look_up<'a>(
    caster: &Creature,
    typed: &str,
    whole: bool,
    rules: &'a Rules,
) -> Option<(Name, &'a SpellRule)> {
    let list = caster.sheet().and_then(|sheet| rules.class(sheet).spell_list.as_ref());
    let is_whole = |(name, rule): &(Name, &SpellRule)| {
        rule.aliases.iter().chain([name]).any(|it| it.key() == fold(typed))
    };
    rules.book.spells.spell(typed, list).filter(|found| !whole || is_whole(found))
}

/// The options that were given take the place of the spell's own figures.
fn figures_of(words: &Incantation, known: Option<&SpellRule>) -> SpellRule {
    let mut rule = known.cloned().unwrap_or(SpellRule { save: SaveEffect::Negates, ..SpellRule::default() });
    if words.damage.is_some() || words.heal.is_some() {
        (rule.damage, rule.heal, rule.missiles, rule.touch) =
            (words.damage.clone(), words.heal.clone(), None, false);
        rule.cures.clear();
        rule.most_targets = None;
    }
    rule.save = if rule.heal.is_some() { SaveEffect::None } else { words.save.unwrap_or(rule.save) };
    rule
}

/// The spell that was meant: its name, the rule set's row, and its level in the caster's book.
fn meant<'a>(
    caster: &Creature,
    words: &Incantation,
    rules: &'a Rules,
) -> Refusable<(Option<Name>, Option<&'a SpellRule>, Option<i64>)> {
    let power = words
        .spell
        .as_ref()
        .and_then(|typed| caster.powers().find(|it| it.name.key() == fold(typed))?.spell());
    let typed = power.cloned().or(words.spell.as_deref().map(Name::new).transpose()?);
    let whole = typed.as_ref().and_then(|typed| look_up(caster, typed.as_typed(), true, rules));
    let in_book = typed.as_ref().and_then(|typed| in_book(caster, typed, words.level));
    let in_book =
        in_book.filter(|it| whole.is_none() || typed.as_ref().is_some_and(|typed| typed.matches(&it.name)));
    let name = in_book.as_ref().map(|spell| spell.name.clone()).or(typed);
    let known = name
        .as_ref()
        .and_then(|name| look_up(caster, name.as_typed(), in_book.is_some() || words.level.is_some(), rules));
    Ok((
        known.as_ref().map(|(name, _)| name.clone()).or(name),
        known.map(|(_, rule)| rule),
        in_book.map(|spell| spell.level),
    ))
}

/// A player harms another's character only with a spell of the rule set that they have a slot for, unless a GM agrees.
fn require_fair_play(play: &Play, plan: &Plan, words: &Incantation, level: Option<i64>) -> Refusable<()> {
    let (caster, rule) = (play.creature(plan.caster), plan.rule);
    let (Some(victim), Some(sheet), Some(level)) =
        (play.anothers_character(&plan.targets), caster.sheet(), level)
    else {
        return Ok(());
    };
    let has_a_slot = play
        .rules
        .class(sheet)
        .slots_at(sheet.level)
        .get(level as usize - 1)
        .is_some_and(|it| *it > sheet.cast[level as usize - 1].into());
    let harms =
        rule.damage.is_some() || rule.slays || rule.condition.is_some() && !rule.helps && !rule.raises;
    if !harms || has_a_slot && words.damage.is_none() && words.save.is_none() && level >= rule.level.0 {
        return Ok(());
    }
    let terms = words.damage.as_ref().map(|dice| format!(", for {}", quote(dice))).unwrap_or_default();
    play.leave_to_the_gm(
        format!("Only a GM can let {victim} be harmed by figures of your own, or by a spell that you have no slot for."),
        format!("{} to cast {} on {victim}{terms}", caster.name, plan.name.as_ref().map_or("a spell".to_owned(), Name::to_string)),
        Plea::Cast { who: plan.caster, words: words.clone() },
    )
}

/// Spends a foe's casting of a spell. Returns what is left if it keeps a list, and any level that it casts at.
fn spend_casting(play: &mut Play, id: CreatureId, spell: Option<&Name>) -> (Option<Castings>, Option<i64>) {
    let (caster, rules) = (play.creature(id), &play.rules);
    let listed: Vec<_> =
        caster.foe().into_iter().flat_map(|it| &it.powers).filter(|it| it.spell().is_some()).collect();
    let is_it = |it: &&&Held| {
        it.spell()
            .and_then(|name| look_up(caster, name.as_typed(), false, rules))
            .is_some_and(|(name, _)| Some(&name) == spell)
    };
    let Some(power) = listed.iter().filter(is_it).find(|it| it.is_ready()).map(|it| (*it).clone()) else {
        return ((!listed.is_empty()).then_some(Castings::None), None);
    };
    spend(play, id, &power);
    let level = if let Means::Cast { level, .. } = power.means { level } else { None };
    (power.uses_left.map(|left| Castings::Left(left - 1)), level)
}

pub fn cast(play: &mut Play, who: Pick, words: Incantation) -> Refusable<Cast> {
    let (id, rules) = (play.actor(Act::Cast, who)?, play.rules.clone());
    ensure!(words.damage.is_none() || words.heal.is_none(), Refused::HarmsAndHeals);
    let caster = play.creature(id);
    let (spell, known, book_level) = meant(caster, &words, &rules)?;
    let rule = figures_of(&words, known);
    let level = limits::SPELL_LEVEL.check_given(words.level)?.or(book_level).or(known.map(|it| it.level.0));
    let book = caster.sheet().map_or(&[][..], |sheet| &sheet.book);
    let is_written = |name: &Name| book.iter().any(|it| it.name.matches(name));
    let beyond_the_book =
        !book.is_empty() && spell.is_some() && !spell.iter().chain(&rule.reverse_of).any(is_written);
    let is_secret = words.secret.unwrap_or(caster.is_foe() && rule.secret);
    ensure!(!is_secret || caster.is_foe(), Refused::SecretCharacter);
    play.notes.reply.discreet |= words.secret.is_some() || is_secret;
    let (castings_left, at_level) = spend_casting(play, id, spell.as_ref());
    let source = Source::of(play, id, spell.clone());
    let source = Source { level: at_level.unwrap_or(source.level), hides_effects: is_secret, ..source };
    let plan = Plan::new(play, id, source, &rule, words.target.clone())?;
    require_fair_play(play, &plan, &words, level)?;
    let (mut slots, mut is_unprepared) = (None, false);
    if let Role::Character(sheet) = &mut play.campaign.creatures.edit(id).role {
        is_unprepared =
            spell.as_ref().is_some_and(|name| !casting::spend_prepared(sheet, name, &rule, &rules));
        slots = Some(casting::spend_slot(sheet, level.ok_or(Refused::NoLevel)?, &rules));
    }
    Ok(Cast {
        slots,
        beyond_the_book,
        is_unprepared,
        castings_left: Secret::new(castings_left),
        book_level: book_level.filter(|known| Some(*known) != level),
        ..work(play, plan, level, Working::Spoken { is_secret })?
    })
}

/// Only a spell that is spoken has a casting's perils.
#[derive(Clone, Copy, PartialEq)]
enum Working {
    Spoken { is_secret: bool },
    ByAnItem,
}

fn work(play: &mut Play, plan: Plan, level: Option<i64>, how: Working) -> Refusable<Cast> {
    let (id, spell, rule) = (plan.caster, plan.name.clone(), plan.rule.clone());
    let (is_spoken, is_secret) = (how != Working::ByAnItem, how == Working::Spoken { is_secret: true });
    let exposed = is_spoken && play.scene().fight.is_some() && play.rules.settings.opportunity.is_on();
    let (caster, is_second_act, broken) =
        (play.creature(id).who(), play.has_acted(id), break_cover(play, id));
    let peril = play.apply(id, |caster, rules, cup| {
        if exposed {
            armour::expose_for_casting(caster, is_secret);
        }
        if is_spoken { casting::brave_peril(caster, level.unwrap_or(1), rules, cup) } else { Ok(None) }
    })?;
    Ok(Cast {
        outcome: plan.carry_out(play, peril.as_ref().map(|peril| peril.casting))?,
        exposed: exposed && play.creature(id).is_alive(),
        caster,
        spell,
        level,
        rule,
        slots: None,
        beyond_the_book: false,
        is_unprepared: false,
        is_secret: Secret::when(is_secret, ()),
        castings_left: Secret::new(None),
        book_level: None,
        peril,
        is_second_act,
        broken,
    })
}

/// The level of the least caster who could cast this.
fn least_level(rule: &SpellRule, rules: &Rules) -> i64 {
    let casters = rules
        .book
        .classes()
        .filter(|it| it.spell_list.is_some() && (rule.list.is_none() || it.spell_list == rule.list));
    let slot = rule.level.0 as usize - 1;
    let levels = casters.filter_map(|class| {
        (1..=class.level_cap()).find(|level| class.slots_at(*level).get(slot).is_some_and(|it| *it > 0))
    });
    levels.min().unwrap_or(2 * rule.level.0 - 1)
}

/// It takes no slot. Only a spell that `is_read` from a scroll is a casting, with its perils.
pub fn cast_from_item(
    play: &mut Play,
    source: Source,
    spell: &Name,
    level: Option<i64>,
    is_read: bool,
    target: Option<String>,
) -> Refusable<Cast> {
    let (id, rules) = (source.by.ok_or(Refused::NoLevel)?, play.rules.clone());
    let (spell, rule) =
        look_up(play.creature(id), spell.as_typed(), false, &rules).ok_or(Refused::NoLevel)?;
    let source = Source {
        name: Some(spell.clone()),
        level: level.unwrap_or_else(|| least_level(rule, &rules)),
        item: None,
        ..source
    };
    let plan = Plan::new(play, id, source, rule, target)?;
    let how = if is_read { Working::Spoken { is_secret: false } } else { Working::ByAnItem };
    work(play, plan, Some(rule.level.0), how)
}
