//! Reads attacks whose names and damage are listed apart.

use super::part::{self, Part};
use super::routine::{Field, Reader};
use super::split;
use crate::reading::prelude::*;

impl Reader {
    /// `1d4/1d8 (claw, bite)` and `claw, bite (1d4/1d8)` list the names and the damage apart.
    pub(super) fn two_lists(&mut self, tokens: &[Token]) -> Option<Vec<Part>> {
        let (names, damages) = split::two_lists(tokens)?;
        let mut aside = Self::default();
        let (names, damages) = (aside.choice(names, Field::Attacks), aside.choice(damages, Field::Damage));
        let is_each = [part::total(&names), names.len() as i64].contains(&part::total(&damages));
        is_each.then(|| part::pair(&names, &damages, &mut self.doubts))
    }

    /// `claw/claw/bite 1d4/1d4/1d8` lists every name before any damage.
    pub(super) fn names_first(&mut self, parts: Vec<Part>) -> Vec<Part> {
        let bare = parts.iter().take_while(|part| part.damage.is_none() && part.rider.is_none()).count();
        let (names, damages) = parts.split_at(bare);
        let Some((first, later)) = damages.split_first().filter(|_| bare > 0) else { return parts };
        let is_one_name = later.iter().all(|part| part.name.is_none() || part.name == first.name);
        let is_run = damages.iter().all(|part| part.damage.is_some()) && is_one_name;
        // `claw/claw (1d4)`
        let is_for_all = first.for_all || names.iter().all(|part| part.name == first.name);
        if !is_run || (later.is_empty() && first.name.is_some() && !is_for_all) {
            return parts;
        }
        let last_name =
            first.name.clone().map(|name| Part { name: Some(name), count: first.count, ..Part::default() });
        let names: Vec<_> = names.iter().cloned().chain(last_name).collect();
        let unnamed = |part: &Part| Part {
            name: None,
            count: part.count.filter(|_| part.name.is_none()),
            for_all: is_for_all,
            ..part.clone()
        };
        let damages: Vec<_> = damages.iter().map(unnamed).collect();
        let made = part::total(&names);
        if later.is_empty() || [made, names.len() as i64].contains(&(damages.len() as i64)) {
            part::pair(&names, &damages, &mut self.doubts)
        } else {
            parts
        }
    }
}
