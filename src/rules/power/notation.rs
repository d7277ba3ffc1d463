//! Reading one power from its notation: `name (options): steps`.

use super::split::{self, after, before, bracketed, names, once, unreadable};
use super::step::{Aim, Means, Power, Reach, Uses, When};
use super::step_notation::{amount, steps};
use crate::dice::NoScope;
use crate::limits;
use crate::refusal::Refusable;
use crate::rules::amount::parse_amount;
use crate::rules::span::Lasting;
use crate::text::{Name, number};

/// The first words of an option that only describes an area or a distance.
const SHAPES: [&str; 5] = ["cone", "line", "cloud", "radius", "range"];

const OPTION: &str = "an option of a power, like `3 a day`, `on hit` or `self`";

impl Power {
    pub fn parse(text: &str) -> Refusable<Self> {
        split::require_balanced(text)?;
        let (head, body) = once(text, ":")
            .filter(|(_, body)| !body.is_empty())
            .ok_or_else(|| unreadable(text, "a power, like `breath: 3d6 fire`"))?;
        let (name, options) = match bracketed(head) {
            Some((name, options, "")) => (name, options),
            Some((.., more)) => return Err(unreadable(more, "inside the power's brackets")),
            None => (head, ""),
        };
        let (first, rest) = once(body, ",").unwrap_or((body, ""));
        let means = means(first)?;
        let mut power = Self {
            name: Name::new(name)?,
            text: text.to_owned(),
            when: When::Used,
            reach: Reach::default(),
            uses: None,
            shares_uses_of: None,
            is_free: false,
            steps: steps(if matches!(means, Means::Steps) { body } else { rest })?,
            means,
        };
        split::all(options, ",").into_iter().try_for_each(|option| power.set(&option.to_lowercase()))?;
        match power.means {
            Means::Cast { .. } if !rest.is_empty() => Err(unreadable(rest, "allowed after a `cast`")),
            Means::Cast { .. } | Means::Attack { .. }
                if !matches!(power.when, When::Used | When::OnSight) =>
            {
                Err(unreadable(first, "something that happens by itself: it takes the round"))
            }
            _ => Ok(power),
        }
    }

    fn set(&mut self, option: &str) -> Refusable<()> {
        match option {
            "on sight" => self.when = When::OnSight,
            "each round" => self.when = When::EachRound,
            "when struck" => self.when = When::Struck,
            "on death" => self.when = When::OnDeath,
            "on arrival" => self.when = When::OnArrival,
            "on encounter" => self.when = When::OnEncounter,
            "self" => self.reach.aim = Aim::Own,
            "self or other" => self.reach.aim = Aim::OwnOrOther,
            "allies" => self.reach.aim = Aim::Allies,
            "free" => self.is_free = true,
            _ if SHAPES.iter().any(|shape| after(option, shape).is_some()) => {}
            _ => self.set_with_figures(option)?,
        }
        Ok(())
    }

    fn set_with_figures(&mut self, option: &str) -> Refusable<()> {
        if let Some(rest) = after(option, "on") {
            let (hits, with) = once(rest, " with ").map_or((rest, None), |(hits, with)| (hits, Some(with)));
            let hits = if hits == "hit" { Some(1) } else { before(hits, "hits").and_then(number) };
            let with = with.map(names).transpose()?.unwrap_or_default();
            self.when = When::OnHit { hits: hits.ok_or_else(|| unreadable(option, OPTION))?, with };
        } else if let Some(power) = after(option, "uses of") {
            self.shares_uses_of = Some(Name::new(power)?);
        } else if let Some(dice) = before(option, "targets").or_else(|| before(option, "target")) {
            self.reach.most_targets = Some(amount(dice)?);
        } else if let Some(dice) = before(option, "hd") {
            self.reach.hit_dice = Some(amount(dice)?);
        } else {
            self.uses = Some(uses(option).ok_or_else(|| unreadable(option, OPTION))?);
        }
        Ok(())
    }
}

/// `once`, `4 uses`, `3 a day`, `3/day`, `once a fight`, `every 5 rounds`.
fn uses(option: &str) -> Option<Uses> {
    let span = |words: &str| {
        // A fight is over within a turn.
        let lasting = Lasting::read(if words == "fight" { "turn" } else { words }, &NoScope).ok()??;
        (!lasting.count.has_dice()).then(|| lasting.unit * lasting.count.range().0)
    };
    if let Some(words) = after(option, "every") {
        return Some(Uses { count: 1, every: Some(span(words)?) });
    }
    let split = [" a ", " an ", " per ", "/"].into_iter().find_map(|mark| once(option, mark));
    let (count, every) =
        split.map_or(Some((option, None)), |(count, period)| Some((count, Some(span(period)?))))?;
    let count = match count {
        "once" => 1,
        "twice" => 2,
        _ => number(
            ["uses", "use", "times", "x"].iter().find_map(|it| count.strip_suffix(it)).unwrap_or(count),
        )?,
    };
    Some(Uses { count: limits::COUNT.check(count).ok()?, every })
}

/// `attack 2x 1d6 +4 ranged`, `cast web at level 6`, or else plain steps.
fn means(text: &str) -> Refusable<Means> {
    if let Some(rest) = after(text, "cast") {
        let (spell, level) =
            once(rest, " at level ").map_or((rest, None), |(spell, level)| (spell, number(level)));
        return Ok(Means::Cast { spell: Name::new(spell)?, level: limits::LEVEL.check_given(level)? });
    }
    let Some(rest) = after(text, "attack") else { return Ok(Means::Steps) };
    let (mut times, mut damage, mut modifier, mut from_afar) = (1, None, 0, false);
    for word in rest.split_whitespace() {
        match (word.strip_suffix('x').and_then(number), number(word).filter(|_| word.starts_with(['+', '-'])))
        {
            (Some(count @ 1..), _) => times = limits::FOE_ATTACKS.check(count)?,
            (_, Some(bonus)) => modifier = limits::MODIFIER.check(bonus)?,
            _ if word.eq_ignore_ascii_case("ranged") => from_afar = true,
            _ => damage = Some(parse_amount(&amount(word)?, &NoScope)?),
        }
    }
    Ok(Means::Attack { times, damage, modifier, from_afar })
}
