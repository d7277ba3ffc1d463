//! `/rule`, read from the manual's own page so that the two cannot differ.

use std::sync::LazyLock;

use crate::refusal::{Mistake, Refusable};
use crate::rules::book::settings::{Setting, Settings};
use crate::text::{fold, keyword, list, quote};
use crate::view::working::when;

const PAGE: &str = include_str!("../../../docs/rules.md");
const SETTINGS: &str = "Settings: ";

#[derive(Debug, thiserror::Error)]
#[error("No rule matches {}. `/rule` by itself lists them.", quote(.0))]
struct NoSuchRule(String);

impl Mistake for NoSuchRule {}

struct Section {
    title: &'static str,
    /// Each setting that bears on it, with the value that it needs, if any.
    settings: Vec<(Setting, Option<&'static str>)>,
    body: String,
}

static SECTIONS: LazyLock<Vec<Section>> =
    LazyLock::new(|| PAGE.split("\n### ").skip(1).map(Section::read).collect());

impl Section {
    fn read(text: &'static str) -> Self {
        let mut lines = text.lines().take_while(|line| !line.starts_with("## "));
        let title = lines.next().unwrap_or_default();
        let (settings, body): (Vec<_>, Vec<_>) = lines.partition(|line| line.starts_with(SETTINGS));
        let named = settings.into_iter().flat_map(|line| line.split('`').skip(1).step_by(2)).map(|named| {
            let (setting, needed) =
                named.split_once(": ").map_or((named, None), |(setting, needed)| (setting, Some(needed)));
            (keyword(setting).expect("the page names real settings"), needed)
        });
        // The page is wrapped for an editor, and Discord would keep those line breaks.
        let body = body
            .join("\n")
            .trim()
            .split("\n\n")
            .map(|block| {
                block
                    .replace("\n- ", "\u{0}")
                    .replace("\n  ", " ")
                    .replace('\n', " ")
                    .replace('\u{0}', "\n- ")
            })
            .collect::<Vec<_>>();
        Self { title, settings: named.collect(), body: body.join("\n") }
    }

    fn is_on(&self, settings: &Settings) -> bool {
        self.settings
            .iter()
            .all(|(setting, needed)| needed.is_none_or(|needed| settings.get(*setting) == needed))
    }
}

pub fn titles() -> impl Iterator<Item = &'static str> {
    SECTIONS.iter().map(|section| section.title)
}

/// One rule, by its id, words of its title or a setting; or with none named, a list.
pub fn explain(typed: Option<&str>, settings: Option<&Settings>) -> Refusable<String> {
    let Some(typed) = typed else {
        let (on, off): (Vec<_>, Vec<_>) =
            SECTIONS.iter().partition(|section| settings.is_none_or(|settings| section.is_on(settings)));
        let titles = |sections: &[&Section]| {
            sections.iter().map(|section| section.title).collect::<Vec<_>>().join(" · ")
        };
        let off = when(!off.is_empty(), format!("\n**Off here:** {}", titles(&off)));
        return Ok(format!("**Rules:** {}{off}\nRead one with `/rule name:`", titles(&on)));
    };
    let (wanted, setting) = (fold(typed), keyword::<Setting>(typed));
    let distance = |section: &Section| {
        let (title, is_off) =
            (fold(section.title), settings.is_some_and(|settings| !section.is_on(settings)));
        let has_setting = section.settings.iter().any(|(named, needed)| {
            Some(*named) == setting && (needed.is_some() || section.settings.len() == 1)
        });
        let fits = [
            title.starts_with(&format!("{wanted}.")),
            title.contains(&wanted) || has_setting,
            section.settings.iter().any(|(named, _)| Some(*named) == setting),
            fold(&section.body).contains(&wanted),
        ];
        Some((fits.iter().position(|fits| *fits)?, is_off))
    };
    let found = SECTIONS
        .iter()
        .filter_map(|section| Some((distance(section)?, section)))
        .min_by_key(|(distance, _)| *distance);
    let (_, section) = found.ok_or_else(|| NoSuchRule(typed.to_owned()))?;
    let here = settings.filter(|_| !section.settings.is_empty()).map(|settings| {
        let values = section.settings.iter().map(|(setting, needed)| {
            let value = settings.get(*setting);
            format!(
                "`{setting}: {value}`{}",
                needed
                    .filter(|needed| *needed != value)
                    .map(|needed| format!(" (it needs `{needed}`)"))
                    .unwrap_or_default()
            )
        });
        format!(
            "\n**{} in this campaign:** {}",
            if section.is_on(settings) { "On" } else { "Off" },
            list(values)
        )
    });
    Ok(format!("**{}**{}\n{}", section.title, here.unwrap_or_default(), section.body))
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;
    use crate::rules::book::settings::Preset;

    #[test]
    fn each_of_the_22_rules_fits_a_message_with_house_rule_and_rulings_apart() {
        for id in (1..=11).flat_map(|number| [format!("C{number}"), format!("h{number}")]) {
            let text = explain(Some(&id), Some(&Settings::of(Preset::Classic))).unwrap();
            assert!(text.starts_with(&format!("**{}. ", id.to_uppercase())), "{text}");
            assert!(text.contains("\n**House rule.**") && text.contains("\n**Our rulings.**"), "{text}");
            assert_eq!(text.contains("**On in this campaign"), id.starts_with('C'), "{text}");
            assert!(text.chars().count() <= crate::post::LONGEST, "{id}");
        }
    }

    #[test]
    fn the_page_explains_every_setting() {
        for setting in Setting::VARIANTS {
            assert!(
                SECTIONS.iter().any(|section| section.settings.iter().any(|(named, _)| named == setting)),
                "{setting}"
            );
        }
    }
}
