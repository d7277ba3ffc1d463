//! What a spell does. Its dice come in this order: how many it takes, its numbers, its duration, then saves.

use crate::campaign::tables::Hook;
use crate::dice::{Formula, Thrown};
use crate::game::health::wounds::{Amount, read_amount, require_hit_points, require_may_heal, roll_amount};
use crate::game::items::spending;
use crate::game::powers::choosing::choose;
use crate::game::powers::fate::Fate;
use crate::game::powers::inflict::put_on;
use crate::game::powers::resolve::resolve;
use crate::game::powers::source::Source;
use crate::game::prelude::*;
use crate::rules::amount::parse_amount;
use crate::rules::book::conditions::Traits;
use crate::rules::book::spells::{AtLevel, SpellRule};
use crate::rules::effects::Effect;
use crate::rules::magic::casting::Casting;
use crate::rules::power::reach::Counted;
use crate::rules::power::spell::Figures;
use crate::rules::power::step::{Lasts, Step};
use crate::rules::span::{Lasting, Span};
use crate::secret::Secret;

#[derive(Debug, thiserror::Error)]
#[error("That spell takes {0} at most, and {1} are named. Choose which.")]
struct TooMany(i64, usize);

impl Mistake for TooMany {}

/// A spell whose targets and dice have been read, so that a mistake is refused before any die is thrown.
pub struct Plan<'a> {
    pub caster: CreatureId,
    pub name: Option<Name>,
    pub rule: &'a SpellRule,
    pub targets: Vec<CreatureId>,
    source: Source,
    amount: Option<Formula>,
}

pub struct Outcome {
    /// Secret when its dice would give away a foe's hit dice.
    pub by_level: Secret<()>,
    pub counted: Option<Counted>,
    /// Of damage, healing or whatever the spell rolls for: one for each missile.
    pub amounts: Vec<Amount>,
    pub duration: Option<(Span, Option<Thrown>)>,
    pub fates: Vec<Fate>,
}

impl<'a> Plan<'a> {
    pub fn new(
        play: &mut Play,
        caster: CreatureId,
        source: Source,
        rule: &'a SpellRule,
        target: Option<String>,
    ) -> Refusable<Self> {
        let named = target.map(|target| play.find_all(target)).transpose()?;
        let mut targets =
            named.unwrap_or_else(|| Vec::from_iter((rule.helps || rule.heal.is_some()).then_some(caster)));
        // By post, a friend has often slain a target first.
        if targets.iter().any(|id| can_take(play, *id, rule)) {
            targets.retain(|id| rule.raises || can_take(play, *id, rule));
        } else if rule.level.0 > 0 && !rule.raises && rule.cures.is_empty() {
            play.require_any_alive(&targets)?;
            targets.iter().try_for_each(|id| play.creature(*id).require_alive())?;
        }
        let most = rule.most_chosen().unwrap_or(i64::MAX);
        ensure!(targets.len() as i64 <= most, TooMany(most, targets.len()));
        let class = targets.first().and_then(|id| Some(&play.creature(*id).sheet()?.class));
        let for_class =
            rule.rolls_for.iter().find(|(name, _)| class.is_some_and(|class| name.matches(class)));
        let dice = rule
            .damage
            .as_ref()
            .or(rule.heal.as_ref())
            .or(for_class.map(|(_, dice)| dice))
            .or(rule.rolls.as_ref());
        // A foe and a scroll have no sheet, but they have a level.
        let has_a_sheet = !play.creature(caster).is_foe() && source.level == play.creature(caster).level();
        let read = |typed: &String| match parse_amount(typed, &AtLevel(source.level)) {
            Ok(dice) if !has_a_sheet && dice.range().1 > 0 => Ok(dice),
            _ => read_amount(play, typed, Some(caster)),
        };
        let amount = dice.map(read).transpose()?;
        match (&rule.damage, &rule.heal) {
            (Some(_), _) => require_hit_points(
                play,
                &Vec::from_iter(targets.iter().copied().filter(|id| !play.creature(*id).can_be_finished())),
            )?,
            (_, Some(_)) => require_may_heal(play, &targets)?,
            _ => {}
        }
        let harm = source
            .harm
            .clone()
            .and("magic")
            .and("spell")
            .and_all(&rule.kind)
            .and_if(rule.spares_undead, "life");
        let source = Source { harm, is_spell: true, is_aimed: true, ..source };
        Ok(Self { caster, name: source.name.clone(), rule, targets, source, amount })
    }

    /// `None` if it fizzles. `casting` is how H11's save went.
    pub fn carry_out(mut self, play: &mut Play, casting: Option<Casting>) -> Refusable<Option<Outcome>> {
        play.notes
            .due
            .hooks
            .extend(casting.filter(|it| it.is_failure()).map(|_| (Hook::FailedCasting, vec![self.caster])));
        // The casting is this round's act, so an effect on the caster that is counted in rounds starts with the next.
        play.campaign.creatures.edit(self.caster).round.acted = true;
        if casting.is_some_and(|it| it.fizzles(&play.rules)) {
            return Ok(None);
        }
        let (rule, source) = (self.rule, &mut self.source);
        let is_telling = source.has_secret_dice && rule.grows_with_level() && !self.targets.is_empty();
        source.has_secret_dice = is_telling || source.hides_effects || play.are_hidden(&[self.caster]);
        (source.allows_no_save, source.save_modifier) =
            (casting == Some(Casting::Flawless), -i64::from(casting == Some(Casting::Passed)));
        self.targets.retain(|id| can_take(play, *id, rule) || rule.raises);
        let warded = match rule.helps || rule.heal.is_some() {
            true => vec![],
            false => spending::ward_off(play, source, &mut self.targets)?,
        };
        let usual = rule.effect(self.name.as_ref(), true).filter(|_| !rule.raises);
        let (mut taken, fates, counted) = choose(play, source, &rule.reach(), usual.as_ref(), &self.targets)?;
        let mut outcome = Outcome {
            by_level: Secret::when(is_telling, ()),
            counted,
            amounts: vec![],
            duration: None,
            fates: warded.into_iter().chain(fates).collect(),
        };

        let missiles = rule.missiles.as_ref().map_or(1, |by_level| by_level.of(source.level).0);
        for amount in self.amount.iter().cycle().take(missiles as usize) {
            let before = play.cup.throws.count();
            outcome.amounts.push(roll_amount(play, amount, source.has_secret_dice)?);
            source.dice = play.cup.throws.count().since(before);
        }
        let lasting = rule
            .duration
            .as_ref()
            .map(|typed| Lasting::read(typed, &AtLevel(source.level)))
            .transpose()?
            .flatten();
        let mut lasts = Lasts::UntilEnded;
        if let Some(lasting) = lasting {
            let (span, thrown) = lasting.roll(&mut play.cup.secret_if(source.has_secret_dice))?;
            outcome.duration = Some((span, lasting.count.has_dice().then_some(thrown)));
            lasts = Lasts::Exactly { span, unit: lasting.unit };
        }

        let steps = |amount| {
            rule.steps(&Figures {
                name: self.name.as_ref(),
                amount,
                lasts: lasts.clone(),
                is_for_one: self.targets.len() == 1,
            })
        };
        let totals: Vec<_> = outcome.amounts.iter().map(|it| it.thrown.total).collect();
        if rule.missiles.is_some() {
            for total in totals {
                let Some(at) = taken.iter().position(|id| play.creature(*id).is_alive()) else { break };
                outcome.fates.extend(resolve(play, source, &steps(Some(total)), &taken[at..=at])?);
                taken.rotate_left(at + 1);
            }
        } else {
            let steps = steps(totals.first().copied());
            // A save against what nobody sees would tell the table that something was tried.
            let was_blind = play.cup.blind;
            play.cup.blind |= source.hides_effects && !Step::are_felt(&steps);
            outcome.fates.extend(resolve(play, source, &steps, &taken)?);
            play.cup.blind = was_blind;
        }
        // A spell that lasts, and that nobody bears, is timed on its caster.
        if let (Some(name), Lasts::Exactly { span, unit }) = (self.name, lasts)
            && rule.effect(Some(&name), true).is_none()
            && play.creature(self.caster).is_alive()
        {
            let begun_by = play.creature(self.caster).sheet().and_then(|it| it.player);
            let timer = Effect {
                secret: source.hides_effects,
                begun_by,
                ..Effect::new(name, Traits::default()).lasting(span)
            };
            put_on(play, self.caster, timer, unit)?;
        }
        Ok(Some(outcome))
    }
}

fn can_take(play: &Play, id: CreatureId, rule: &SpellRule) -> bool {
    play.creature(id).is_alive() || play.creature(id).can_be_finished() && rule.damage.is_some()
}
