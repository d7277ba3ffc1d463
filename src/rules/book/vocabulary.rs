//! What a rule set tells the readers of English.

use super::rulebook::Figures;
use crate::reading::powers::{Rider, Vocabulary, entry_steps, sentence_steps};
use crate::reading::printed::stat_line;
use crate::rules::power::step_notation::steps;
use crate::text::{Name, fold};

impl Figures {
    /// What a table's entry does. A stat line does nothing: its dice are a monster's.
    pub fn entry_steps(&self, text: &str) -> Option<String> {
        let is_a_monster =
            || stat_line(text).is_ok_and(|it| it.armour_class.is_some() && it.hit_dice.is_some());
        self.with_vocabulary(|known| entry_steps(text, known))
            .filter(|it| steps(it).is_ok() && !is_a_monster())
    }

    /// What a trap's sentence does.
    pub fn sentence_steps(&self, text: &str) -> Option<String> {
        Some(self.with_vocabulary(|known| sentence_steps(text, known))).filter(|it| steps(it).is_ok())
    }

    pub fn with_vocabulary<T>(&self, read: impl FnOnce(&Vocabulary) -> T) -> T {
        let riders = self.riders.iter().map(|(word, rule)| Rider {
            word: word.as_typed().to_lowercase(),
            save: rule.save.map(|it| it.to_string()),
            condition: rule.condition.clone().map(String::from),
            duration: rule.duration.clone(),
            kills: rule.kills,
            drains: rule.drains,
        });
        let condition = |words: &str| {
            self.conditions
                .get(words)
                .filter(|(_, it)| !it.does.light)
                .map(|(name, _)| name.as_typed().to_owned())
        };
        let spell = |words: &str| {
            let (name, rule) = self.spells.spell(words, None)?;
            let is_whole = |it: &Name| it.key() == fold(words);
            rule.aliases.iter().chain([&name]).any(is_whole).then(|| name.as_typed().to_owned())
        };
        read(&Vocabulary { riders: riders.collect(), condition: &condition, spell: &spell })
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::book::rulebook::Rulebook;
    use crate::rules::book::settings::Preset;

    #[test]
    fn a_trap_is_settled_only_if_its_steps_hold_every_figure_that_it_gives() {
        let book = Rulebook::built_in(Preset::Classic);
        let read = |text| book.sentence_steps(text).unwrap();
        let settled = [
            ("A blade: 2d8 damage", "damage 2d8"),
            (
                "Darts, 1d3 damage and venom; save vs poison or 25 damage",
                "damage 1d3, save poison or damage 25",
            ),
            (
                "Poison fumes (onset 1d6 rounds, save or 30 damage)",
                "save poison or poisoned (then damage 30) for 1d6 rounds",
            ),
            ("Save vs poison or sleep for 2d4 turns", "save poison or asleep for 2d4 turns"),
        ];
        settled.into_iter().for_each(|(text, steps)| assert_eq!(read(text), steps));
        for text in [
            "A spear, +4 to hit, 1d8 damage",
            "Save vs breath or take 1d6 acid damage for 1d4 rounds",
            "A cloud of sleep gas",
            "1d6 damage from the fall and 1d4 damage from the spikes",
        ] {
            assert!(read(text).starts_with("gm "), "{text}: {}", read(text));
        }
    }
}
