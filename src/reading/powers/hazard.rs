//! What a trap's sentence says will happen.

use super::Vocabulary;
use super::rider::{MILD, QUALIFIERS, named_in};
use super::words::{DENIALS, SAVES, Words, for_the_gm, is_among};
use crate::text::number;

const DAMAGE: &str = "damage dmg hp";

/// The `40` of `40 damage`.
fn flat_damage_at(said: &Words, at: usize) -> Option<i64> {
    number(said.0[at]).filter(|_| said.0.get(at + 1).is_some_and(|it| is_among(it, "damage dmg")))
}

/// `3d6 fire`, or else a flat amount.
fn damage_in(said: &Words) -> Option<String> {
    let flat = (0..said.0.len()).find_map(|at| flat_damage_at(said, at));
    said.damage().filter(|_| said.has(DAMAGE)).or(flat.map(|it| format!("{it}{}", said.kind_of_harm())))
}

/// How many amounts of damage it gives.
fn amounts_in(said: &Words) -> usize {
    let is_one = |at: &usize| {
        flat_damage_at(said, *at).is_some()
            || said.duration_at(*at).is_none() && Words(vec![said.0[*at]]).damage().is_some()
    };
    (0..said.0.len()).filter(is_one).count()
}

/// What is unsure is shown to the GM, with any guess as a button.
pub fn sentence_steps(printed: &str, known: &Vocabulary) -> String {
    let text = printed.to_lowercase().replace("vs.", "vs");
    let (said, rider) = (Words::of(&text), named_in(&text, known));
    let save = (said.allows_a_save() == Some(true)).then(|| {
        let kind = said.save_kind().or(rider.and_then(|it| it.save.as_deref())).unwrap_or("traps");
        let modifier = Some(said.save_modifier()).filter(|it| *it != 0);
        format!("save {kind}{}", modifier.map(|it| format!(" {it:+}")).unwrap_or_default())
    });
    // In `1d4 damage; save or 40 damage`, only the second is the price of failing.
    let at_save = said.0.iter().position(|it| is_among(it, SAVES)).unwrap_or(said.0.len());
    let (before, after) = (Words(said.0[..at_save].to_vec()), Words(said.0[at_save..].to_vec()));
    let price = damage_in(&after).filter(|_| after.has("or") && damage_in(&before).is_some());
    let onset = said.duration().filter(|_| said.has("onset"));
    let damage = if price.is_some() { damage_in(&before) } else { damage_in(&said) };
    let slowly = |amount: &String| match &onset {
        Some(onset) => format!("poisoned (then damage {amount}) for {onset}"),
        None => format!("damage {amount}"),
    };
    let condition = rider.filter(|it| !it.kills).and_then(|it| it.condition.as_ref());
    let lasting = condition
        .map(|it| format!("{it}{}", said.duration().map(|it| format!(" for {it}")).unwrap_or_default()));
    let death =
        said.is_deadly().then(|| said.duration().map_or("dies".to_owned(), |it| format!("dies in {it}")));
    let is_grave = death.is_some() || condition.is_some_and(|it| it == "petrified");
    let outcome = death.or(lasting).or(price.as_ref().map(slowly));
    let steps = match (&damage, &outcome, &save) {
        (Some(damage), None, Some(save)) if said.has("half halves") => {
            format!("damage {damage}, {save} half")
        }
        (Some(damage), None, Some(save)) if onset.is_some() => format!("{save} or {}", slowly(damage)),
        (Some(damage), None, Some(save)) => format!("damage {damage}, {save} negates"),
        (Some(damage), None, None) => format!("damage {damage}"),
        (Some(damage), Some(outcome), Some(save)) => format!("damage {damage}, {save} or {outcome}"),
        (None, Some(outcome), Some(save)) => format!("{save} or {outcome}"),
        (None, Some(outcome), None) if !is_grave => outcome.clone(),
        _ => return for_the_gm(printed),
    };
    // Every figure that it gives must be in the steps.
    let drops_a_figure = amounts_in(&said) > steps.matches("damage ").count()
        || said.duration().is_some_and(|it| !steps.contains(&it))
        || said.0.windows(2).any(|it| it == ["to", "hit"])
        || said.has("thac0 attacks");
    let has_no_end = condition.is_some() && !is_grave && said.duration().is_none();
    let is_qualified =
        said.has(DENIALS) || said.has(QUALIFIERS) || said.has("per each every unless") || text.contains('%');
    let is_unsure =
        is_qualified || drops_a_figure || has_no_end || is_grave && (damage.is_some() || said.has(MILD));
    if is_unsure { format!("{} may {steps}", for_the_gm(printed)) } else { steps }
}
