//! What a spell does. Its dice come in this order: how many it takes, its numbers, its duration, then saves.

use crate::dice::{Formula, Thrown};
use crate::game::effects::{afflict, inflict};
use crate::game::health::wounds::{Amount, read_amount, require_hit_points, require_may_heal, roll_amount};
use crate::game::prelude::*;
use crate::refusal::{Mistake, ensure};
use crate::rules::amount::parse_amount;
use crate::rules::book::conditions::Traits;
use crate::rules::book::kinds::{SaveEffect, SaveKind};
use crate::rules::book::rules::Rules;
use crate::rules::book::settings::ArmourStyle;
use crate::rules::book::spells::{AtLevel, SpellRule};
use crate::rules::combat::armour::fumble;
use crate::rules::combat::attack::{self, Attack, Mark, Verdict};
use crate::rules::combat::strike::{Approach, Strike};
use crate::rules::creature::Who;
use crate::rules::effects::Effect;
use crate::rules::health::blast::{Blast, Struck};
use crate::rules::health::wounds::{self, Change};
use crate::rules::magic::casting::Casting;
use crate::rules::magic::reach::{self, Reach};
use crate::rules::span::{Lasting, Span};
use crate::secret::Secret;

/// To the save of someone who resists its kind.
const RESISTING: i64 = 2;

#[derive(Debug, thiserror::Error)]
#[error("That spell takes {0} at most, and {1} are named. Choose which.")]
struct TooMany(i64, usize);

impl Mistake for TooMany {}

/// A spell whose targets and dice have been read, so that a mistake is refused before any die is thrown.
pub struct Plan<'a> {
    caster: CreatureId,
    name: Option<Name>,
    rule: &'a SpellRule,
    targets: Vec<CreatureId>,
    amount: Option<Formula>,
    /// What resisting takes off its damage: 1 for each die that shows more than 1.
    relief: i64,
}

pub struct Outcome {
    /// Secret when its dice would give away a foe's hit dice.
    pub by_level: Secret<()>,
    pub reach: Option<Reach>,
    /// Of damage, healing or whatever the spell rolls for: one for each missile.
    pub amounts: Vec<Amount>,
    pub duration: Option<(Span, Option<Thrown>)>,
    pub fates: Vec<Fate>,
    /// The secret effects that it cured, which the table takes for nothing.
    pub lifted: Vec<(Who, Secret<Effect>)>,
}

/// What came of it for one target.
pub enum Fate {
    Touched(ArmourStyle, Box<Attack>),
    Struck(Box<Struck>),
    Healed(i64, Change),
    Cured(Who, Effect),
    Bears(Who, Effect),
    /// Slain, or raised.
    Changed(Change),
    Unaffected(Who),
}

impl Fate {
    /// Whether its target would know that something had happened.
    pub fn is_felt(&self) -> bool {
        match self {
            Self::Unaffected(_) => false,
            Self::Struck(struck) => {
                struck.hurt.is_some() || struck.saved.as_ref().is_some_and(|it| !it.passed)
            }
            _ => true,
        }
    }
}

impl<'a> Plan<'a> {
    pub fn new(
        play: &mut Play,
        caster: CreatureId,
        name: Option<Name>,
        rule: &'a SpellRule,
        target: Option<String>,
    ) -> Refusable<Self> {
        let named = target.map(|target| play.find_all(target)).transpose()?;
        let mut targets =
            named.unwrap_or_else(|| Vec::from_iter((rule.helps || rule.heal.is_some()).then_some(caster)));
        // By post, a friend has often slain a target first.
        if targets.iter().any(|id| play.creature(*id).is_alive()) {
            targets.retain(|id| rule.raises || play.creature(*id).is_alive());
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
        // A foe has no sheet, but its hit dice stand for a level.
        let level = AtLevel(play.creature(caster).level());
        let read = |typed: &String| match play.creature(caster).is_foe() && typed.contains("level") {
            true => parse_amount(typed, &level),
            false => read_amount(play, typed, Some(caster)),
        };
        let amount = dice.map(read).transpose()?;
        match (&rule.damage, &rule.heal) {
            (Some(_), _) => require_hit_points(play, &targets)?,
            (_, Some(_)) => require_may_heal(play, &targets)?,
            _ => {}
        }
        Ok(Self { caster, name, rule, targets, amount, relief: 0 })
    }

    /// What it leaves on a friend, or on an enemy.
    fn effect(&self, is_an_enemy: bool, rules: &Rules) -> Option<Effect> {
        let rule = self.rule;
        let mut effect = match (rule.on_a_foe.as_ref().filter(|_| is_an_enemy), &rule.condition) {
            (Some(instead), _) => {
                return Some(Effect { source: self.name.clone(), ..Effect::named(instead, rules) });
            }
            (None, Some(condition)) => Effect::named(condition, rules),
            (None, None) if rule.does.is_some() || rule.helps && rule.duration.is_some() => self.timer()?,
            (None, None) => return None,
        };
        effect.does = rule.does.clone().unwrap_or(effect.does);
        Some(Effect { source: self.name.clone(), ..effect })
    }

    fn timer(&self) -> Option<Effect> {
        Some(Effect {
            name: self.name.clone()?,
            source: None,
            rounds_left: None,
            secret: false,
            does: Traits::default(),
        })
    }

    pub fn carry_out(mut self, play: &mut Play, casting: Option<Casting>) -> Refusable<Outcome> {
        let (rule, rules, level) = (self.rule, play.rules.clone(), play.creature(self.caster).level());
        let is_telling = play.creature(self.caster).has_secret_numbers()
            && rule.grows_with_level()
            && !self.targets.is_empty();
        let is_unseen = is_telling || play.are_hidden(&[self.caster]);
        let targets = self.targets.iter().map(|id| (*id, &play.campaign.creatures[*id]));
        let targets: Vec<_> = targets.filter(|(_, it)| it.is_alive() || rule.raises).collect();
        let (usual, by_level) = (self.effect(true, &rules), Secret::when(is_telling, ()));
        let mut outcome =
            Outcome { by_level, reach: None, amounts: vec![], duration: None, fates: vec![], lifted: vec![] };
        let named: Vec<_> = targets.iter().map(|(id, _)| *id).collect();
        let mut taken = named.clone();
        // A spell that the rule set does not know takes everyone named.
        if rule.level.0 > 0 {
            (taken, outcome.reach) =
                reach::taken(rule, usual.as_ref(), level, &targets, &mut play.cup.secret_if(is_unseen))?;
        }
        let missiles = rule.missiles.as_ref().map_or(1, |by_level| by_level.of(level).0);
        for amount in self.amount.iter().cycle().take(missiles as usize) {
            let before = play.cup.throws.above_one();
            outcome.amounts.push(roll_amount(play, amount, is_unseen)?);
            self.relief = play.cup.throws.above_one() - before;
        }
        let lasting =
            rule.duration.as_ref().map(|typed| Lasting::read(typed, &AtLevel(level))).transpose()?.flatten();
        let rolled = lasting.as_ref().map(|it| it.roll(&mut play.cup.secret_if(is_unseen))).transpose()?;
        outcome.duration = rolled.map(|(span, thrown)| {
            (span, Some(thrown).filter(|_| lasting.as_ref().is_some_and(|it| it.count.has_dice())))
        });
        let lasts =
            (outcome.duration.as_ref().map(|(span, _)| *span), lasting.map_or(Span::NONE, |it| it.unit));
        let blast = Blast {
            damage: None,
            subdual: false,
            effect: if casting == Some(Casting::Flawless) { SaveEffect::None } else { rule.save },
            kind: rule.save_kind.unwrap_or(SaveKind::Spells),
            is_spell: true,
            potent: casting == Some(Casting::Passed),
            modifier: rule.save_modifier.0 + if named.len() == 1 { rule.lone_save.0 } else { 0 },
        };
        let totals: Vec<_> = outcome.amounts.iter().map(|it| it.thrown.total).collect();
        outcome.fates.extend(
            named
                .iter()
                .filter(|id| !taken.contains(id))
                .map(|id| Fate::Unaffected(play.creature(*id).who())),
        );
        let mut taken: Vec<_> = named.into_iter().filter(|id| taken.contains(id)).collect();
        for id in taken.iter().filter(|_| !rule.cures.is_empty()) {
            let target = play.campaign.creatures.edit(*id);
            let ended = target.effects.end(|it| it.secret && rule.is_cure_for(&it.name));
            outcome.lifted.extend(ended.iter().map(|it| (target.who(), it.guarded())));
        }
        if rule.missiles.is_some() {
            for total in totals {
                let Some(at) = taken.iter().position(|id| play.creature(*id).is_alive()) else { break };
                self.fall_on(play, taken[at], blast, Some(total), lasts, &mut outcome.fates)?;
                taken.rotate_left(at + 1);
            }
        } else {
            taken.into_iter().try_for_each(|id| {
                self.fall_on(play, id, blast, totals.first().copied(), lasts, &mut outcome.fates)
            })?;
        }
        // A spell that lasts, and that nobody bears, is timed on its caster.
        if let Some(timer) = self
            .timer()
            .filter(|_| lasts.0.is_some() && usual.is_none() && play.creature(self.caster).is_alive())
        {
            afflict(play, self.caster, timer.lasting(lasts.0), lasts.1)?;
        }
        Ok(outcome)
    }

    fn fall_on(
        &self,
        play: &mut Play,
        id: CreatureId,
        mut blast: Blast,
        amount: Option<i64>,
        (span, unit): (Option<Span>, Span),
        fates: &mut Vec<Fate>,
    ) -> Refusable<()> {
        let (rule, target, told) = (self.rule, play.creature(id), fates.len());
        let (who, is_an_enemy) = (target.who(), target.is_foe() != play.creature(self.caster).is_foe());
        let (is_raised, slays) =
            (rule.raises && !target.is_alive(), rule.slays || rule.raises && target.is_undead());
        if rule.raises && !is_raised && !slays || is_raised && target.is_foe() && !play.is_gm() {
            fates.push(Fate::Unaffected(who));
            return Ok(());
        }
        if is_raised
            || rule.helps && !is_an_enemy
            || rule.saves_from.is_some_and(|least| target.size() < least.size())
        {
            blast.effect = SaveEffect::None;
        }
        // A spell that either cures or heals does the one that is needed more.
        let must_heal = rule.heal.is_some() && target.hp <= 0;
        let cured =
            play.campaign.creatures.edit(id).effects.end(|it| !must_heal && rule.is_cure_for(&it.name));
        let is_past_healing = play.creature(id).effects.with(|does| does.bars_healing).is_some();
        if let Some(amount) = amount.filter(|_| rule.heal.is_some() && cured.is_empty() && !is_past_healing) {
            fates.push(Fate::Healed(
                amount,
                play.apply(id, |it, rules, cup| wounds::heal(it, amount, rules, cup)),
            ));
        }
        fates.extend(cured.into_iter().map(|effect| Fate::Cured(who.clone(), effect)));
        if rule.touch {
            let touch = self.touch(play, id)?;
            let has_hit = touch.has_hit();
            fates.push(Fate::Touched(play.rules.settings.armour_class, Box::new(touch)));
            if !has_hit {
                return Ok(());
            }
        }
        let resists =
            rule.kind.is_some() && play.creature(id).effects.with(|does| does.resists == rule.kind).is_some();
        blast.modifier += if resists { RESISTING } else { 0 };
        blast.damage =
            amount.filter(|_| rule.damage.is_some()).map(|it| it - if resists { self.relief } else { 0 });
        let struck = play.apply(id, |target, rules, cup| blast.strike(target, rules, cup));
        if let Some((hurt, kind)) = struck.hurt.as_ref().zip(rule.kind.as_ref()) {
            wounds::sear(play.campaign.creatures.edit(id), hurt.amount, kind);
        }
        let has_saved = struck.saved.as_ref().is_some_and(|it| it.passed);
        let effect = self.effect(is_an_enemy, &play.rules).filter(|_| !slays);
        let is_all_there_is =
            effect.is_none() && !slays && fates.len() == told && rule.cures.is_empty() && rule.heal.is_none();
        if struck.saved.is_some() || struck.hurt.is_some() || is_all_there_is {
            fates.push(Fate::Struck(Box::new(struck)));
        }
        if has_saved {
            return Ok(());
        }
        if slays || is_raised {
            fates.push(Fate::Changed(play.apply(id, |it, rules, cup| {
                if slays { wounds::kill(it, cup) } else { wounds::raise(it, rules, cup) }
            })));
        }
        if let Some(mut effect) = effect.filter(|_| play.creature(id).is_alive()).map(|it| it.lasting(span)) {
            if let Some(rolled) = amount.filter(|_| effect.does.images.0 > 0) {
                effect.does.images.0 = rolled.clamp(1, 20);
            }
            if let Some(rolled) = amount.filter(|_| effect.does.strength.0 > 0) {
                effect.does.strength.0 = rolled.clamp(1, 15);
            }
            inflict(play, id, &mut effect, unit)?;
            fates.push(Fate::Bears(who, effect));
        } else if fates.len() == told {
            fates.push(Fate::Unaffected(who));
        }
        Ok(())
    }

    fn touch(&self, play: &mut Play, target: CreatureId) -> Refusable<Attack> {
        let (caster, by_hand) = (
            play.creature(self.caster).clone(),
            Approach { weapon: Some("1d2 a touch".to_owned()), ..Approach::default() },
        );
        let strike = Strike { is_harmless: true, ..by_hand.strikes(&caster, &play.rules)?.remove(0) };
        let attack = play.apply(target, |target, rules, cup| {
            attack::resolve(&caster, &strike, None, Mark::Creature(target), rules, cup)
        })?;
        if attack.verdict == Verdict::Fumble {
            fumble(play.campaign.creatures.edit(self.caster));
        }
        Ok(attack)
    }
}
