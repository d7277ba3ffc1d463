//! Attacks.

use crate::game::combat::attacks::{Exchange, Moved, Swing};
use crate::game::powers::fate::Fate;
use crate::markdown::escape;
use crate::rules::book::settings::ArmourStyle;
use crate::rules::combat::attack::{Attack, Backstab, Dealt, Verdict, Working};
use crate::rules::cup::Modifiers;
use crate::view::pen::Sight;
use crate::view::powers::Style;
use crate::view::prelude::*;
use crate::view::working::{d20, faces, verdict};

const FUMBLE: &str = "**fumble**, AC 2 worse until the next round ends";

impl Tell for Exchange {
    fn tell(&self, pen: &mut Pen) {
        let attacks: Vec<_> = self.volleys.iter().flat_map(|it| &it.swings).map(|it| &it.attack).collect();
        let is_in_sight = |it: &&Attack| {
            it.attacker.0.public().is_some() && it.target.as_ref().is_some_and(|who| who.0.public().is_some())
        };
        let is_a_band = self.volleys.len() > 1
            && attacks.len() > 2
            && attacks.iter().all(|it| it.working.public().is_none() && is_in_sight(it));
        if is_a_band {
            sum_up(pen, &attacks);
        }
        for volley in &self.volleys {
            for Swing { attack, fates } in &volley.swings {
                if is_a_band {
                    pen.working(|pen| tell_blow(pen, attack, self.style));
                    tell_consequences(pen, attack);
                } else {
                    pen.attack(attack, self.style);
                }
                let (riders, answers) = fates.split_at(
                    fates.iter().position(|it| matches!(it, Fate::Heading(..))).unwrap_or(fates.len()),
                );
                pen.fates(riders, Style::Rider);
                pen.fates(answers, Style::Power);
            }
            pen.fates(&volley.fates, Style::Power);
            if let Some(left) = &volley.quiver {
                say!(pen, "{} left: {}", capitalised(&escape(&left.label())), left.count);
            }
            volley.broken.tell(pen);

            pen.second_act(volley.is_second_act);
        }
        if self.ran_out_of_targets && !pen.is_blank() {
            say!(pen, "No target is left standing, so the other attacks are not made.");
        }
        pen.notes(
            self.volleys.iter().flat_map(|it| it.swings.iter().flat_map(|it| &it.fates).chain(&it.fates)),
        );
    }

    /// With no target, it is the GM who must apply what a secret effect did.
    fn briefing(&self) -> Option<String> {
        let mut pen = Sight::Gm.pen();
        let unsettled = self
            .volleys
            .iter()
            .flat_map(|it| &it.swings)
            .map(|it| &it.attack)
            .filter(|it| it.target.is_none() && it.working.public().is_some());
        unsettled.for_each(|attack| pen.secret_effects(attack));
        (!pen.is_blank()).then(|| format!("An attack on a foe that is kept on paper\n{}", pen.text(false)))
    }
}

/// A line for each target of a band.
fn sum_up(pen: &mut Pen, attacks: &[&Attack]) {
    let mut by_target: Vec<(String, Vec<&Attack>)> = Vec::new();
    for attack in attacks {
        let name = attack.target.as_ref().map(|who| pen.someone(who)).unwrap_or_default();
        match by_target.iter_mut().find(|(known, _)| *known == name) {
            Some((_, own)) => own.push(attack),
            None => by_target.push((name, vec![attack])),
        }
    }
    let each = by_target.iter().filter_map(|(name, own)| {
        let hits = own.iter().filter(|it| it.has_hit()).count();
        let hurts: Vec<_> = own.iter().filter_map(|it| Some(&it.wound.as_ref()?.hurt)).collect();
        let (dealt, shifts) = (hurts.iter().map(|it| it.amount).sum::<i64>(), || {
            hurts.iter().filter_map(|it| it.change.numbers.public())
        });
        let left = shifts()
            .next()
            .zip(shifts().next_back())
            .filter(|(first, last)| first.from != last.to)
            .map(|(first, last)| format!("{} → {} hp", first.from, last.to));
        let status = hurts.iter().rev().find_map(|it| pen.new_status(&it.change));
        let what = if dealt > 0 {
            format!("takes **{dealt}**{}", when(own[0].subdue, " subdual"))
        } else {
            "is hit".to_owned()
        };
        (hits > 0).then(|| format!("{name} {what}{}{}", with(": ", left), with(", ", status)))
    });
    let each: Vec<_> = each.collect();
    let tally = |verdict, noun| {
        Some(attacks.iter().filter(|it| it.verdict == verdict).count())
            .filter(|it| *it > 0)
            .map(|it| count(it, noun))
    };
    let images = attacks.iter().filter(|it| matches!(it.verdict, Verdict::Foiled(_))).count();
    let first = pen.someone(&attacks[0].attacker);
    let band = first.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end();
    let band =
        if attacks.iter().all(|it| pen.someone(&it.attacker).starts_with(band)) { band } else { "The foes" };
    let hits = attacks.iter().filter(|it| it.has_hit()).count();
    say!(
        pen,
        "{band}: **{}** in {}{}{}{}.",
        count(hits, "hit"),
        count(attacks.len(), "attack"),
        with(", ", tally(Verdict::Critical, "critical")),
        with(", ", tally(Verdict::Fumble, "fumble")),
        when(images > 0, format!(", {} lost", count(images, "image")))
    );
    each.into_iter().for_each(|line| pen.line(line));
}

fn tell_blow(pen: &mut Pen, attack: &Attack, style: ArmourStyle) {
    if attack.working.public().is_some() {
        tell_in_full(pen, attack, style);
    } else {
        tell_in_brief(pen, attack, style);
    }
    pen.secret_effects(attack);
}

fn tell_consequences(pen: &mut Pen, attack: &Attack) {
    if attack.is_warded && attack.has_hit() {
        say!(pen, "That weapon does **no harm**.");
    }
    if let Some(wound) = &attack.wound {
        wound.backstab.tell(pen);
        wound.knockout.tell(pen);
    }

    if attack.target.is_none() && attack.damage.is_some() {
        tell_saves_on_paper(pen, attack);
    }
    if attack.verdict == Verdict::Critical && attack.ac.is_none() {
        say!(pen, "The critical's chain needs an armour class. The 20 is kept.");
    }
}

impl Pen {
    pub fn attack(&mut self, attack: &Attack, style: ArmourStyle) {
        // The table sees nothing of what passes between two hidden foes.
        if self.name(&attack.attacker).is_some()
            || attack.target.as_ref().is_none_or(|who| self.name(who).is_some())
        {
            tell_blow(self, attack, style);
            tell_consequences(self, attack);
        }
    }

    fn secret_effects(&mut self, attack: &Attack) {
        self.about(&attack.working, |pen, working| {
            pen.veiled("the attack", &working.modifiers.veiled());
            working
                .blows
                .get(working.taken)
                .iter()
                .for_each(|it| pen.veiled("its damage", &it.blow.flat.veiled()));
        });
        self.veiled("the target's armour class", &attack.veiled_ac);
    }
}

fn tell_saves_on_paper(pen: &mut Pen, attack: &Attack) {
    if attack.calls_for_a_save {
        let fate = if attack.subdue { "is knocked out" } else { "dies" };
        say!(pen, "If hit, the victim saves vs death or {fate}.");
    }
    if attack.verdict == Verdict::Critical {
        say!(pen, "A victim left standing saves vs death or falls unconscious.");
    }
}

fn manner(attack: &Attack) -> String {
    format!("{}{}", when(attack.behind, " from behind"), when(attack.subdue, " to subdue"))
}

fn target(pen: &Pen, attack: &Attack) -> String {
    with(
        " ",
        attack.target.as_ref().map(|who| pen.name(who).unwrap_or_else(|| "something unseen".to_owned())),
    )
}

/// A character's attack, with every die.
fn tell_in_full(pen: &mut Pen, attack: &Attack, style: ArmourStyle) {
    let Some(working) = pen.open(&attack.working) else { return };
    let weapon = when(!attack.weapon.is_empty(), format!(" with {}", escape(&attack.weapon)));
    say!(pen, "{} attacks{}{weapon}{}", pen.someone(&attack.attacker), target(pen, attack), manner(attack));
    say!(pen, "{}", to_hit(pen, attack, working, style));
    if !working.chain.is_empty() {
        say!(pen, "Chain: d20 {}, {}", faces(&working.chain), count(working.extra.len(), "more hit"));
    }
    if let Some(total) = attack.damage {
        let what = if attack.verdict == Verdict::Unsettled { "Damage, if it hits" } else { "Damage" };
        let rolled = working.shown_damage();
        say!(
            pen,
            "{what}: {}{} = **{total}**{}",
            damage(working),
            with(", × ", attack.multiplier),
            when(rolled < 1, " (at least 1)")
        );
    }
    if let Some((name, wound)) =
        attack.wound.as_ref().and_then(|wound| Some((pen.name(&wound.hurt.change.who)?, wound)))
    {
        say!(pen, "{name} takes {}", pen.injury(&wound.hurt));
    }
}

/// A foe's attack in one line, and for the GM its dice in another.
fn tell_in_brief(pen: &mut Pen, attack: &Attack, style: ArmourStyle) {
    let (attacker, target, manner) = (pen.someone(&attack.attacker), target(pen, attack), manner(attack));
    let injury = match &attack.wound {
        Some(wound) if pen.name(&wound.hurt.change.who).is_some() => Some(pen.injury(&wound.hurt)),
        _ => attack.damage.map(|damage| format!("**{damage}**")),
    };
    let injury = with(" for ", injury);
    match attack.verdict {
        Verdict::Fumble => say!(pen, "{attacker} misses{target}: {FUMBLE}"),
        Verdict::Miss => say!(pen, "{attacker} misses{target}."),
        Verdict::Foiled(left) => {
            say!(pen, "{attacker} attacks{target}, and takes an **image**: {left} left.")
        }
        Verdict::Unsettled => say!(pen, "{attacker} attacks{manner}{injury}, if it hits."),
        Verdict::Hit | Verdict::Unopposed => say!(pen, "{attacker} hits{target}{manner}{injury}"),
        Verdict::Critical => say!(
            pen,
            "{attacker} lands a **critical**{}{manner}{injury}",
            when(!target.is_empty(), format!(" on{target}"))
        ),
    }
    if matches!(attack.verdict, Verdict::Foiled(_)) {
        return;
    }
    if let Some(working) = pen.open(&attack.working) {
        let chain = when(!working.chain.is_empty(), format!("; chain {}", faces(&working.chain)));
        let dealt = when(attack.damage.is_some(), format!("; {}", damage(working)));
        say!(pen, "-# {attacker}: {}{chain}{dealt}", to_hit(pen, attack, working, style));
    }
}

fn to_hit(pen: &Pen, attack: &Attack, working: &Working, style: ArmourStyle) -> String {
    // Descending tables fold skill into the number needed, and ascending ones add it to the roll.
    let skill = if style == ArmourStyle::Ascending { working.skill } else { 0 };
    let roll = d20(working.face, &Modifiers::default().with(skill, "attack").and(&working.modifiers));
    let reached = style.convert(working.face + working.skill + working.modifiers.shown_total());
    let is_natural = matches!(working.face, 1 | 20) || attack.verdict == Verdict::Unopposed;
    let against = match (attack.ac.as_ref().filter(|_| !is_natural).and_then(|ac| pen.open(ac)), style) {
        _ if is_natural => format!(", a natural {}", working.face),
        (Some(ac), ArmourStyle::Ascending) => format!(" vs AC {ac}"),
        (Some(ac), ArmourStyle::Descending) => {
            format!(" vs {} (AC {})", ac - working.skill, style.convert(*ac))
        }
        (None, _) => String::new(),
    };
    match attack.verdict {
        Verdict::Fumble => format!("{roll}{against}: {FUMBLE}"),
        Verdict::Miss => format!("{roll}{against}: **miss**"),
        Verdict::Unsettled => format!("{roll}: hits **AC {reached}** or worse"),
        Verdict::Foiled(left) => format!("It takes an **image**: {left} left"),
        Verdict::Unopposed => "Helpless: **hit** without a roll".to_owned(),
        Verdict::Hit => format!("{roll}{against}: **hit**"),
        Verdict::Critical => format!("{roll}{against}: **critical**"),
    }
}

fn damage(working: &Working) -> String {
    let one = |dealt: &Dealt| {
        let dice = dealt.dice.as_ref().map_or("", |dice| &dice.working);
        format!("{dice}{}", dealt.blow.flat).trim_start_matches([' ', '+']).to_owned()
    };
    let first = match &working.blows[..] {
        [only] => one(only),
        both => {
            let each: Vec<_> =
                both.iter().map(|dealt| format!("{} {}", escape(&dealt.blow.weapon), one(dealt))).collect();
            format!(
                "{}; takes the {}",
                each.join(" or "),
                if working.taken == 0 { "first" } else { "second" }
            )
        }
    };
    let extra: Vec<_> = working.extra.iter().map(|dice| dice.total).collect();
    format!("{first}{}", when(!extra.is_empty(), format!(" + chain {}", faces(&extra))))
}

impl Tell for Backstab {
    fn tell(&self, pen: &mut Pen) {
        let Some(name) = pen.name(&self.change.who) else { return };
        let save = match pen.open(&self.save) {
            Some(Some(save)) => pen.save(save),
            Some(None) => "immune".to_owned(),
            None => verdict(self.withstood).to_owned(),
        };
        say!(pen, "{name} saves vs the backstab: {save}{}", with(", ", pen.new_status(&self.change)));
    }
}

impl Tell for Moved {
    fn tell(&self, pen: &mut Pen) {
        for name in self.0.iter().filter_map(|who| pen.name(who)).collect::<Vec<_>>() {
            say!(pen, "{name} moves for the whole round: AC 2 worse until it ends.");
        }
    }
}
