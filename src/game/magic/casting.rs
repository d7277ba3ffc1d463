//! Casting a spell: its slot and its peril. `outcome` has what it does.

use crate::campaign::tables::Hook;
use crate::game::effects::{Lifted, break_cover};
use crate::game::magic::outcome::{self, Outcome};
use crate::game::prelude::*;
use crate::rules::book::kinds::SaveEffect;
use crate::rules::book::rules::Rules;
use crate::rules::book::spells::SpellRule;
use crate::rules::combat::armour;
use crate::rules::creature::{Role, Who};
use crate::rules::health::wounds::{self, Change};
use crate::rules::magic::casting::{self, Casting, Peril, Slots};
use crate::rules::magic::spellbook::Spell;
use crate::text::{by_prefix, fold};

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("Name a `spell` that the rule set or the caster's book has, or give its `level`.")]
    NoLevel,
    #[error("A spell takes `damage` or `heal`, not both.")]
    HarmsAndHeals,
}

impl Mistake for Refused {}

#[derive(Default)]
pub struct Incantation {
    pub level: Option<i64>,
    pub spell: Option<String>,
    pub target: Option<String>,
    pub damage: Option<String>,
    pub heal: Option<String>,
    pub save: Option<SaveEffect>,
}

pub struct Cast {
    pub caster: Who,
    pub spell: Option<Name>,
    pub level: Option<i64>,
    pub rule: SpellRule,
    pub slots: Option<Slots>,
    pub beyond_the_book: bool,
    pub is_unprepared: bool,
    /// The rule set knows it, but it was given a level and so taken as typed.
    pub was_not_looked_up: bool,
    /// The book's level for the spell, if it was cast at another.
    pub book_level: Option<i64>,
    pub peril: Option<Peril>,
    /// `None` if it fizzled.
    pub outcome: Option<Outcome>,
    pub is_second_act: bool,
    pub exposed: bool,
    pub broken: Lifted,
    pub exertion: Option<Change>,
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

impl Incantation {
    /// The options that were given take the place of the spell's own figures.
    fn over(&self, known: Option<&SpellRule>) -> SpellRule {
        let mut rule =
            known.cloned().unwrap_or(SpellRule { save: SaveEffect::Negates, ..SpellRule::default() });
        if self.damage.is_some() || self.heal.is_some() {
            (rule.damage, rule.heal, rule.missiles, rule.touch) =
                (self.damage.clone(), self.heal.clone(), None, false);
            rule.cures.clear();
            rule.most_targets = None;
        }
        rule.save = if rule.heal.is_some() { SaveEffect::None } else { self.save.unwrap_or(rule.save) };
        rule
    }
}

pub fn cast(play: &mut Play, who: Pick, words: Incantation) -> Refusable<Cast> {
    let (id, rules) = (play.own(who)?, play.rules.clone());
    ensure!(words.damage.is_none() || words.heal.is_none(), Refused::HarmsAndHeals);
    let caster = play.creature(id);
    caster.require_able()?;
    caster.require_not("cast", |does| does.cannot_cast)?;
    let typed = words.spell.as_deref().map(Name::new).transpose()?;
    let whole = typed.as_ref().and_then(|typed| look_up(caster, typed.as_typed(), true, &rules));
    let in_book = typed.as_ref().and_then(|typed| in_book(caster, typed, words.level));
    let in_book = in_book.filter(|it| {
        words.level.is_some()
            || whole.is_none()
            || typed.as_ref().is_some_and(|typed| typed.matches(&it.name))
    });
    let name = in_book.as_ref().map(|spell| spell.name.clone()).or(typed);
    let listed = name.as_ref().and_then(|name| {
        look_up(caster, name.as_typed(), in_book.is_some() || words.level.is_some(), &rules)
    });
    let was_not_looked_up =
        listed.is_some() && words.level.is_some() && words.damage.is_none() && words.heal.is_none();
    let known = listed.filter(|_| words.level.is_none());
    let rule = words.over(known.as_ref().map(|(_, rule)| *rule));
    let book_level = in_book.as_ref().map(|spell| spell.level);
    let level =
        limits::SPELL_LEVEL.check_given(words.level)?.or(book_level).or(known.as_ref().map(|_| rule.level.0));
    let spell = known.map(|(name, _)| name).or(name);
    let book = caster.sheet().map_or(&[][..], |sheet| &sheet.book);
    let is_written = |name: &Name| book.iter().any(|it| it.name.matches(name));
    let beyond_the_book =
        !book.is_empty() && spell.is_some() && !spell.iter().chain(&rule.reverse_of).any(is_written);
    let (began, caster, is_second_act) = (caster.status, caster.who(), play.has_acted(id));
    let plan = outcome::Plan::new(play, id, spell.clone(), &rule, words.target)?;

    let exposed = play.scene().fight.is_some() && rules.settings.opportunity.is_on();
    let (mut is_unprepared, broken) = (false, break_cover(play, id));
    let (slots, peril) = play.apply(id, |caster, rules, cup| -> Refusable<_> {
        if exposed {
            armour::expose(caster);
        }

        let Role::Character(sheet) = &mut caster.role else {
            return Ok((None, casting::brave_peril(caster, level.unwrap_or(1), rules, cup)?));
        };
        let level = level.ok_or(Refused::NoLevel)?;
        is_unprepared =
            spell.as_ref().is_some_and(|name| !casting::spend_prepared(sheet, name, &rule, rules));
        Ok((Some(casting::spend_slot(sheet, level, rules)), casting::brave_peril(caster, level, rules, cup)?))
    })?;
    let casting = peril.as_ref().map(|peril| peril.casting);
    play.notes.hooks.extend(casting.filter(|it| it.is_failure()).map(|_| (Hook::FailedCasting, vec![id])));
    // The casting is this round's act, so an effect on the caster that is counted in rounds starts with the next.
    play.campaign.creatures.edit(id).round.acted = true;
    let has_fizzled = casting.is_some_and(|casting: Casting| casting.fizzles(&rules));
    let outcome = (!has_fizzled).then(|| plan.carry_out(play, casting)).transpose()?;
    Ok(Cast {
        caster,
        spell,
        level,
        slots,
        peril,
        outcome,
        is_second_act,
        broken,
        beyond_the_book,
        is_unprepared,
        was_not_looked_up,
        book_level: book_level.filter(|known| Some(*known) != level),
        rule,
        exposed: exposed && play.creature(id).is_alive(),
        exertion: play.apply(id, |caster, rules, cup| wounds::exert(caster, began, rules, cup)),
    })
}
