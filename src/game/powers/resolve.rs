//! The one function that carries out a power's steps, and the powers that go off by themselves.

use super::choosing::choose;
use super::fate::{Fate, Pending};
use super::inflict::{effect_of, inflict};
use super::offering::offer_to_settle;
use super::source::Source;
use super::uses::spend;
use super::{gear_harm, questions, rivals};
use crate::campaign::tables::Hook;
use crate::game::prelude::*;
use crate::rules::amount::parse_amount;
use crate::rules::book::figures::Within;
use crate::rules::book::kinds::SaveKind;
use crate::rules::book::spells::AtLevel;
use crate::rules::combat::approach::Approach;
use crate::rules::combat::armour::fumble;
use crate::rules::combat::attack::{self, Mark, Verdict};
use crate::rules::combat::procedures::Side;
use crate::rules::combat::strike::Strike;
use crate::rules::cup::DiceCount;
use crate::rules::health::{knockout, wounds};
use crate::rules::party::drain;
use crate::rules::power::defence::{self, Harm};
use crate::rules::power::step::{Aim, Infliction, Power, Step, When};
use crate::rules::power::step_notation::filled;
use crate::rules::save::Save;
use crate::secret::Secret;
use crate::text::list;

/// Carries out the steps on each target in turn. Damage and healing are rolled once for all of them.
pub fn resolve(
    play: &mut Play,
    source: &Source,
    steps: &[Step],
    targets: &[CreatureId],
) -> Refusable<Vec<Fate>> {
    let mut run = Run { play, fates: Vec::new(), rolled: Vec::new(), told: Vec::new() };
    for id in targets {
        let told = run.fates.len();
        run.steps(source, steps, *id)?;
        if source.is_aimed && !run.fates[told..].iter().any(Fate::is_seen) {
            let who = run.play.creature(*id).who();
            run.fates.push(if Step::only_cure(steps) {
                Fate::NothingShows(who)
            } else if Step::are_felt(steps) {
                Fate::unaffected(who, None)
            } else {
                Fate::Affected(who)
            });
        }
    }
    Ok(run.fates)
}

/// Carries out a whole power of `user`'s, on those of the named whom it reaches.
pub fn release(
    play: &mut Play,
    source: &Source,
    power: &Power,
    user: CreatureId,
    named: &[CreatureId],
) -> Refusable<Vec<Fate>> {
    let side = play.creature(user).side();
    let named = match power.reach.aim {
        Aim::Allies => {
            play.present(|it| it.side() == side && it.is_alive() && !it.is_retired() && !it.is_hidden())
        }
        Aim::Own => vec![user],
        _ if named.is_empty() || !Step::are_felt(&power.steps) && !source.is_aimed => {
            vec![*named.first().unwrap_or(&user)]
        }
        _ => named.to_vec(),
    };
    let (taken, mut fates, counted) = choose(play, source, &power.reach, None, &named)?;
    fates.splice(0..0, counted.map(|it| Fate::Counted(Secret::when(source.has_secret_dice, it))));
    let source = Source { is_aimed: source.is_aimed && power.needs_a_target(), ..source.clone() };
    fates.extend(resolve(play, &source, &power.steps, &taken)?);
    Ok(fates)
}

/// Sets off each of a creature's powers that is `due` and has a use left.
pub fn trigger(
    play: &mut Play,
    source: &Source,
    due: impl Fn(&Power) -> bool,
    targets: &[CreatureId],
) -> Refusable<Vec<Fate>> {
    let Some(owner) = source.by else { return Ok(vec![]) };
    let ready = play.creature(owner).powers().filter(|it| it.is_ready() && due(it));
    let mut fates = Vec::new();
    for power in ready.cloned().collect::<Vec<_>>() {
        if targets.is_empty() && power.needs_a_target() {
            continue;
        }
        spend(play, owner, &power);
        let befell = release(
            play,
            &Source { name: Some(power.name.clone()), ..source.clone() },
            &power,
            owner,
            targets,
        )?;
        let is_announced = !matches!(power.when, When::OnHit { .. }) && befell.iter().any(Fate::is_seen);
        fates.extend(is_announced.then(|| Fate::Heading(play.creature(owner).who(), power.name.clone())));
        fates.extend(befell);
    }
    Ok(fates)
}

/// Sets off the powers that answer a blow, or a death.
pub fn react(
    play: &mut Play,
    id: CreatureId,
    attacker: Option<CreatureId>,
    cause: &Harm,
) -> Refusable<Vec<Fate>> {
    if play.creature(id).powers().next().is_none() {
        return Ok(vec![]);
    }
    let source = Source { cause: cause.clone(), is_a_reaction: true, ..Source::of(play, id, None) };
    let attacker = Vec::from_iter(
        attacker.filter(|it| *it != id && play.campaign.creatures.get(it).is_some_and(Creature::is_alive)),
    );
    let is_dead = !play.creature(id).is_alive();
    let is_due = |it: &Power| {
        it.when == When::Struck && (!is_dead || it.needs_a_target()) || it.when == When::OnDeath && is_dead
    };
    trigger(play, &source, is_due, &attacker)
}

struct Run<'a, 'p, 'v> {
    play: &'a mut Play<'p, 'v>,
    fates: Vec<Fate>,
    /// Each amount of damage or healing that has been rolled, with its total.
    rolled: Vec<(String, i64, DiceCount)>,
    /// The words that the GM has been told, which are not repeated for each target.
    told: Vec<String>,
}

impl Run<'_, '_, '_> {
    fn steps(&mut self, source: &Source, steps: &[Step], id: CreatureId) -> Refusable<()> {
        steps.iter().try_for_each(|step| self.step(source, step, id))
    }

    fn step(&mut self, source: &Source, step: &Step, id: CreatureId) -> Refusable<()> {
        self.play.cup.spend(1);
        let target = self.play.creature(id);
        let is_alive = target.is_alive() && target.max_hp > 0;
        match step {
            Step::If { test, then, otherwise } => {
                let holds = questions::holds(self.play, source, test, id);
                self.steps(source, if holds { then } else { otherwise }, id)?
            }
            Step::OneOf(choices) => {
                let chosen = self.play.cup.secret().die(choices.len() as i64) as usize - 1;
                self.steps(source, &choices[chosen], id)?
            }
            Step::OnItself(steps) => {
                let user = source.by.filter(|_| source.user(self.play).is_some()).unwrap_or(id);
                self.steps(&Source { by: Some(id), passes_defences: true, ..source.clone() }, steps, user)?
            }
            Step::Touch(steps) if is_alive => self.touch(source, steps, id)?,
            Step::Save { kind, modifier, failed, passed } if target.is_alive() => {
                self.save(source, (*kind, *modifier), (failed, passed), id)?
            }
            Step::Save { failed, .. } if target.can_be_finished() => self.steps(source, failed, id)?,
            Step::Damage { amount, kinds, is_halved } => {
                self.damage(source, amount, kinds, *is_halved, id)?
            }
            Step::Heal(_) if source.harm.has("magic") && target.has(|it| it.bars_healing) => {
                self.fates.push(Fate::unaffected(target.who(), "no spell heals them".to_owned()))
            }
            Step::Heal(amount) if is_alive => {
                let (amount, _) = self.roll_once("Healing", amount, &[], source)?;
                let change = self.play.apply(id, |it, rules, cup| wounds::heal(it, amount, rules, cup));
                self.fates.push(Fate::Healed(amount, change));
            }
            Step::Inflict(planned) => self.inflict(source, planned, id)?,
            Step::Cure(names) => {
                let target = self.play.campaign.creatures.edit(id);
                let is_named = |name: &Name| names.iter().any(|it| it.matches(name));
                let cured =
                    target.effects.end(|it| is_named(&it.name) && !(it.does.light && it.item.is_some()));
                self.fates.extend(cured.iter().map(|it| Fate::Cured(target.who(), Box::new(it.guarded()))));
            }
            Step::Drain { levels, .. } if is_alive && target.is_foe() => {
                let change =
                    self.play.apply(id, |it, rules, cup| drain::drain_hit_dice(it, *levels, rules, cup));
                self.fates.extend([
                    Fate::Changed(change),
                    Fate::unseen(&self.play.creature(id).name, format!("it loses {levels} HD")),
                ]);
                self.after_death(source, id)?
            }
            Step::Drain { levels, midway } if is_alive => {
                let drained =
                    self.play.apply(id, |it, rules, cup| drain::drain(it, *levels, *midway, rules, cup))?;
                self.play.notes.due.hooks.push((Hook::Drain, vec![id]));
                self.fates.push(Fate::Drained(Box::new(drained)));
            }
            Step::Slay if target.is_alive() => {
                self.fates.push(Fate::Changed(self.play.apply(id, |it, _, cup| wounds::kill(it, cup))));
                self.after_death(source, id)?
            }
            // Only a GM brings a foe back.
            Step::Raise
                if !target.is_alive() && (!target.is_foe() || !source.is_spell || self.play.is_gm()) =>
            {
                self.fates.push(Fate::Changed(self.play.apply(id, wounds::raise)))
            }
            Step::Summon { count, monster } => {
                let user = source.user(self.play).unwrap_or(target);
                let (side, is_hidden) =
                    (if source.by.is_some() { user.side() } else { Side::Foes }, user.is_hidden());
                let count = self.roll(count, source, true)?.0.total;
                self.play.notes.due.pending.push(Pending::Summon {
                    monster: monster.clone(),
                    count,
                    side,
                    is_hidden,
                });
            }
            Step::Gear(harm) => self.fates.extend(gear_harm::befall(self.play, id, *harm, &source.cause)?),
            Step::Spare => self.fates.push(Fate::unaffected(target.who(), None)),
            Step::Wanderer => self.play.notes.due.pending.push(Pending::Wanderer),
            Step::Leave if target.is_foe() => self.play.notes.due.pending.push(Pending::Leave(id)),
            Step::Learn { list, slots } => rivals::learn(self.play, id, list, slots)?,
            Step::Become { classes, level } => {
                let level = self.roll(level, source, true)?.0.total;
                rivals::take_a_class(self.play, id, classes, level)?
            }
            Step::Say(words) => {
                let words = self.with_dice(words, source, false)?;
                self.fates.push(Fate::Said(words));
            }
            Step::TellGm { words, may } => self.tell_gm(source, words, may.as_deref(), id)?,
            _ => {}
        }
        Ok(())
    }

    /// For a death that no damage dealt.
    fn after_death(&mut self, source: &Source, id: CreatureId) -> Refusable<()> {
        if !self.play.creature(id).is_alive() && !source.is_a_reaction {
            self.fates.extend(react(self.play, id, None, &source.harm.clone().and("death"))?);
        }
        Ok(())
    }

    fn roll(
        &mut self,
        amount: &str,
        source: &Source,
        is_secret: bool,
    ) -> Refusable<(crate::dice::Thrown, bool)> {
        let hp = source.user(self.play).map_or(1, |it| limits::AMOUNT.clamp(it.hp));
        let dice = parse_amount(&filled(amount, hp, &source.given), &AtLevel(source.level))?;
        Ok((dice.roll(&mut self.play.cup.secret_if(is_secret))?, dice.has_dice()))
    }

    /// One roll serves every target.
    fn roll_once(
        &mut self,
        what: &'static str,
        amount: &str,
        kinds: &[Name],
        source: &Source,
    ) -> Refusable<(i64, DiceCount)> {
        let key = format!("{what} {amount} {}", list(kinds));
        if let Some((_, total, dice)) = self.rolled.iter().find(|(known, ..)| *known == key) {
            return Ok((*total, *dice));
        }
        let before = self.play.cup.throws.count();
        let (thrown, has_dice) = self.roll(amount, source, source.has_secret_dice)?;
        let (total, dice) =
            (thrown.total, if has_dice { self.play.cup.throws.count().since(before) } else { source.dice });
        self.fates.extend(has_dice.then(|| Fate::Rolled(what, Secret::when(source.has_secret_dice, thrown))));
        self.rolled.push((key, total, dice));
        Ok((total, dice))
    }

    /// Rolls the dice that stand in square brackets.
    fn with_dice(&mut self, words: &str, source: &Source, is_secret: bool) -> Refusable<String> {
        let mut pieces = words.split('[');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let dice = piece
                .split_once(']')
                .filter(|(dice, _)| parse_amount(dice, &AtLevel(source.level)).is_ok_and(|it| it.has_dice()));
            text += &match dice {
                Some((dice, rest)) => format!("{}{rest}", self.roll(dice, source, is_secret)?.0.total),
                None => format!("[{piece}"),
            };
        }
        Ok(text)
    }

    fn tell_gm(&mut self, source: &Source, words: &str, may: Option<&str>, id: CreatureId) -> Refusable<()> {
        if may.is_none() && !words.contains("{target}") && self.told.iter().any(|it| it == words) {
            return Ok(());
        }
        self.told.push(words.to_owned());
        let band = source.user(self.play).and_then(|it| it.foe()?.band.clone());
        let words =
            self.with_dice(words, source, true)?.replace("{target}", self.play.creature(id).name.as_typed());
        self.fates.push(Fate::for_gm(band.or(source.name.clone()), words));
        may.into_iter().for_each(|steps| offer_to_settle(self.play, source.by, id, steps, false));
        Ok(())
    }

    fn touch(&mut self, source: &Source, steps: &[Step], id: CreatureId) -> Refusable<()> {
        let (Some(by), Some(user)) = (source.by, source.user(self.play).cloned()) else {
            return self.steps(source, steps, id);
        };
        let by_hand = Approach { weapon: Some("1d2 a touch".to_owned()), ..Approach::default() };
        let strike = Strike { is_harmless: true, ..by_hand.strikes(&user, &self.play.rules)?.remove(0) };
        let attack = self.play.apply(id, |it, rules, cup| {
            let strike = Strike { is_barred: defence::is_warded_off(&user, it, &[], rules), ..strike };
            attack::resolve(&user, &strike, None, Mark::Creature(it), rules, cup)
        })?;
        if attack.verdict == Verdict::Fumble {
            fumble(self.play.campaign.creatures.edit(by));
        }
        let has_hit = attack.has_hit();
        self.fates.push(Fate::Touched(self.play.rules.settings.armour_class, Box::new(attack)));
        if has_hit { self.steps(source, steps, id) } else { Ok(()) }
    }

    fn save(
        &mut self,
        source: &Source,
        (kind, modifier): (SaveKind, i64),
        (failed, passed): (&[Step], &[Step]),
        id: CreatureId,
    ) -> Refusable<()> {
        let is_magic = source.is_spell || kind.is_magic();
        let harm =
            source.harm.clone().and(&kind.to_string()).and_if(is_magic || kind == SaveKind::Breath, "magic");
        let source = &Source { harm, ..source.clone() };
        let (target, rules) = (self.play.creature(id), &self.play.rules);
        // What the first step would meet decides whether there is anything to save against.
        let (harm, defence, bears_it) = match failed.first() {
            Some(Step::Damage { kinds, .. }) => {
                let harm = source.harm.clone().and_all(kinds);
                (harm.clone(), defence::against_damage(target, &harm).filter(|_| failed.len() == 1), false)
            }
            Some(Step::Inflict(planned)) => {
                let effect = effect_of(planned, source, rules)?;
                let adds_nothing = !source.is_aimed && !effect.does.kills && !effect.secret;
                let bears_it = adds_nothing && target.effects.0.iter().any(|it| it.is_renewed_by(&effect));
                (source.harm.clone(), defence::against_effect(target, &effect, rules), bears_it)
            }
            _ => (source.harm.clone(), None, false),
        };
        if bears_it {
            return Ok(());
        }
        if let Some(why) =
            defence.or_else(|| defence::immunity(target, &source.harm)).filter(|_| !source.passes_defences)
        {
            self.fates.push(Fate::unaffected(target.who(), why));
            return Ok(());
        }
        let (always_saves, resisting) =
            (defence::always_saves(target, &harm), defence::save_modifiers(target, &harm));
        if let Some(Step::Damage { amount, kinds, .. }) = failed.first() {
            self.roll_once("Damage", amount, kinds, source)?;
        }
        if source.allows_no_save && !always_saves {
            return self.steps(source, failed, id);
        }
        let mut saved = self.play.apply(id, |it, rules, cup| {
            let save = Save::aided(it, kind, is_magic, rules)
                .with(modifier + source.save_modifier, if source.is_spell { "spell" } else { "" });
            Save { modifiers: save.modifiers.and(&resisting), ..save }.roll(it, cup)
        });
        saved.passed |= always_saves;
        let steps = if saved.passed { passed } else { failed };
        self.fates.push(Fate::Saved(kind, saved));
        self.steps(source, steps, id)
    }

    fn damage(
        &mut self,
        source: &Source,
        amount: &str,
        kinds: &[Name],
        is_halved: bool,
        id: CreatureId,
    ) -> Refusable<()> {
        let (harm, target) = (source.harm.clone().and_all(kinds), self.play.creature(id));
        let was_alive = target.is_alive();
        if target.max_hp == 0 || !was_alive && !target.has(|it| harm.is_any(&it.ended_by)) {
            return Ok(());
        }
        if let Some(why) = defence::against_damage(target, &harm).filter(|_| !source.passes_defences) {
            self.fates.push(Fate::unaffected(target.who(), why));
            if source.is_typed {
                offer_to_settle(self.play, None, id, &format!("damage {amount}"), true);
            }
        } else {
            let (rolled, dice) = self.roll_once("Damage", amount, kinds, source)?;
            let lessened = if source.passes_defences {
                rolled
            } else {
                defence::lessened(self.play.creature(id), rolled, dice, &harm)
            };
            let damage = if is_halved { lessened / 2 } else { lessened };
            self.fates.push(self.play.apply(id, |it, rules, cup| {
                let hurt = knockout::hurt(it, damage, &harm, source.subdues, rules, cup);
                let knockout = knockout::test(it, &hurt, false, rules, cup);
                Fate::Hurt(Box::new(hurt), knockout)
            }));
        }
        if was_alive && !source.is_a_reaction {
            self.fates.extend(react(self.play, id, source.by, &harm)?);
        }
        Ok(())
    }

    fn inflict(&mut self, source: &Source, planned: &Infliction, id: CreatureId) -> Refusable<()> {
        let (mut effect, target) = (effect_of(planned, source, &self.play.rules)?, self.play.creature(id));
        let who = target.who();
        if target.is_alive() == effect.does.while_dead {
            return Ok(());
        }
        if let Some(why) =
            defence::against_effect(target, &effect, &self.play.rules).filter(|_| !source.passes_defences)
        {
            self.fates.push(Fate::unaffected(who, why));
            return Ok(());
        }
        if let Some(amount) = &planned.rolled {
            let (does, rolled) =
                (&mut effect.does, self.roll(amount, source, source.has_secret_dice)?.0.total);
            for (figure, most) in
                [(&mut does.images.0, 20), (&mut does.strength.0, 15), (&mut does.absorbs.0, 100)]
            {
                *figure = if *figure > 0 { rolled.clamp(1, most) } else { 0 };
            }
        }
        for (amount, (_, what)) in planned.ward_limits.iter().zip(defence::WARD_SIZES) {
            let most = self.roll_once(what, amount, &[], source)?.0;
            effect.does.wards_at_most.push(Within(limits::MODIFIER.clamp(most)));
        }
        self.fates.push(match inflict(self.play, id, effect, planned, source)? {
            Some(effect) => Fate::Bears(who, Box::new(effect)),
            None => Fate::unaffected(who, "no room for another effect".to_owned()),
        });
        Ok(())
    }
}
