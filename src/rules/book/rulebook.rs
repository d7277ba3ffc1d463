//! A rule-set file: the classes, foes' tables and gear that a campaign plays with.

use super::items::{ItemRule, ItemRules};
use crate::dice::NoScope;
use crate::rules::book::catalogue::Catalogue;
use crate::rules::book::monsters::{Monster, RiderRule, Terrain};
use crate::rules::book::movement::{Carrier, Pursuer, Weight};
use crate::rules::book::skills::{Skill, Turning};
use crate::rules::book::spells::SpellRule;
use crate::rules::book::wares::{Price, Valuables};
use crate::rules::span::Lasting;
use crate::text::is_same_noun;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use toml::Spanned;
use toml::de::DeTable;

use super::conditions::Condition;
use super::figures::{AbilityModifiers, Class, FoeTables, Standard};
use super::overlay;
use super::settings::Preset;
use crate::limits;
use crate::markdown::{clip, escape};
use crate::refusal::{Mistake, Refusable, Refusal};
use crate::text::{Name, by_prefix, fold, list, quote};

const FORMAT: i64 = 3;

macro_rules! file_of {
    ($($part:literal),+) => { concat!($(include_str!(concat!("data/", $part, ".toml")), "\n"),+) };
}

/// By preset.
const BUILT_IN: [&str; 2] = [
    file_of!(
        "guide",
        "classic",
        "gear",
        "conditions",
        "classic-skills",
        "classic-spells",
        "treasure",
        "movement",
        "items",
        "monsters"
    ),
    file_of!(
        "guide",
        "hyborian",
        "gear",
        "conditions",
        "hyborian-skills",
        "hyborian-spells",
        "treasure",
        "movement",
        "items",
        "monsters"
    ),
];

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("That rule-set file has a mistake on line {line}: {}", escape(&clip(.cause, 400)))]
    Mistake { line: usize, cause: String },
    #[error("There is no class {}. Choose from: {known}.", quote(.typed))]
    NoSuchClass { typed: String, known: String },
}

impl Mistake for Refused {}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Figures {
    #[serde(rename = "format")]
    _format: i64,
    #[serde(default)]
    leave_out: Vec<Name>,
    pub modifiers: AbilityModifiers,
    pub foes: FoeTables,
    class: Vec<Spanned<Class>>,
    gear: BTreeMap<String, Spanned<Standard>>,
    pub conditions: Catalogue<Condition>,
    pub skills: Catalogue<Skill>,
    pub turning: Turning,
    pub spells: Catalogue<SpellRule>,
    pub prices: Catalogue<Price>,
    pub treasure: Catalogue<Vec<String>>,
    pub valuables: Valuables,
    pub magic: Catalogue<Vec<String>>,
    pub items: Catalogue<ItemRule>,
    pub item_rules: ItemRules,
    pub monsters: Catalogue<Monster>,
    pub riders: Catalogue<RiderRule>,
    pub wandering: Catalogue<Vec<String>>,
    pub terrain: Catalogue<Terrain>,
    pub carriers: Catalogue<Carrier>,
    pub weights: BTreeMap<Name, Weight>,
    pub pursuers: Catalogue<Pursuer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct Source {
    built_in: Preset,
    /// A file that is laid over it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    uploaded: Option<Arc<str>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Source", into = "Source")]
pub struct Rulebook {
    source: Source,
    figures: Arc<Figures>,
}

impl Rulebook {
    pub fn built_in(preset: Preset) -> Self {
        static BOOKS: [OnceLock<Arc<Figures>>; 2] = [OnceLock::new(), OnceLock::new()];
        let read = || Arc::new(Figures::read(BUILT_IN[preset as usize], "").expect("tested"));
        Self {
            source: Source { built_in: preset, uploaded: None },
            figures: BOOKS[preset as usize].get_or_init(read).clone(),
        }
    }

    pub fn read(text: &str, over: Preset) -> Refusable<Self> {
        limits::RULE_SET_FILE.check(text.len())?;
        // Editors on phones and Macs curl the quotes and vary the line ends.
        let text =
            text.replace(['“', '”'], "\"").replace('\u{a0}', " ").replace("\r\n", "\n").replace('\r', "\n");
        Ok(Self {
            figures: Arc::new(Figures::read(&text, BUILT_IN[over as usize])?),
            source: Source { built_in: over, uploaded: Some(text.into()) },
        })
    }

    /// A refusal for a mistake at this byte of the file.
    pub fn mistake(&self, (at, cause): (usize, String)) -> Refusal {
        Refused::Mistake {
            line: self.text().bytes().take(at).filter(|byte| *byte == b'\n').count() + 1,
            cause,
        }
        .into()
    }

    pub fn text(&self) -> &str {
        self.source.uploaded.as_deref().unwrap_or(BUILT_IN[self.source.built_in as usize])
    }

    pub fn preset(&self) -> Preset {
        self.source.built_in
    }

    pub fn is_uploaded(&self) -> bool {
        self.source.uploaded.is_some()
    }
}

impl Figures {
    fn read(text: &str, beneath: &str) -> Result<Self, Refused> {
        let mistake = |at: usize, cause: String| Refused::Mistake {
            line: text.bytes().take(at).filter(|byte| *byte == b'\n').count() + 1,
            cause,
        };
        let misread = |error: toml::de::Error| {
            mistake(error.span().map_or(0, |span| span.start), error.message().to_owned())
        };
        let mut file = DeTable::parse(text).map_err(misread)?;
        let stated = file.get_ref().get("format");
        let format = stated.and_then(|it| it.get_ref().as_integer()?.as_str().parse::<i64>().ok());
        let format = format.filter(|format| (1..=FORMAT).contains(format)).ok_or_else(|| {
            let is = format.map_or("has no `format = 3`".to_owned(), |format| format!("is format {format}"));
            mistake(
                stated.map_or(0, |it| it.span().start),
                format!("it {is}, and this Hireling reads up to format {FORMAT}"),
            )
        })?;
        overlay::lay_over(file.get_mut(), DeTable::parse(beneath).map_err(misread)?.into_inner(), format);
        let mut figures = Self::deserialize(toml::de::Deserializer::from(file)).map_err(misread)?;
        figures
            .class
            .retain(|class| !figures.leave_out.iter().any(|name| class.get_ref().name.matches(name)));
        figures.check().map_err(|(at, cause)| mistake(at, cause))?;
        Ok(figures)
    }

    /// What no single value can show to be wrong.
    fn check(&self) -> Result<(), (usize, String)> {
        limits::CLASSES.check(self.class.len()).map_err(|error| (0, error.to_string()))?;
        let mut taken = BTreeSet::new();
        for class in &self.class {
            let names: BTreeSet<_> = class.get_ref().names().map(Name::key).collect();
            if let Some(name) = names.into_iter().find(|name| !taken.insert(*name)) {
                return Err((class.span().start, format!("two classes answer to {name}")));
            }
        }
        for (name, item) in &self.gear {
            let (at, item) = (item.span().start, item.get_ref());
            Name::new(name).map_err(|error| (at, error.to_string()))?;
            item.burns
                .iter()
                .try_for_each(|it| Lasting::read(it, &NoScope).map(drop))
                .map_err(|error| (at, error.to_string()))?;
            if item.damage.is_some() != (item.melee || item.thrown || item.ammunition.is_some()) {
                return Err((
                    at,
                    format!("a weapon needs damage, and one of melee, thrown or ammunition: {name}"),
                ));
            }
            if let Some(missing) = item.ammunition.as_ref().filter(|fired| self.standard(fired).is_none()) {
                return Err((at, format!("{} is not in the gear table", missing.as_typed())));
            }
        }
        Ok(())
    }

    pub fn classes(&self) -> impl Iterator<Item = &Class> {
        self.class.iter().map(Spanned::get_ref)
    }

    pub fn class(&self, name: &Name) -> Option<&Class> {
        self.classes().find(|class| class.names().any(|known| known.matches(name)))
    }

    pub fn find_class(&self, typed: &str) -> Refusable<&Class> {
        let names = self.classes().flat_map(|class| class.names().map(move |name| (name.key(), class)));
        match by_prefix(names, typed) {
            Ok(class) => Ok(class),
            Err(near) if !near.is_empty() && near.iter().all(|class| class.name == near[0].name) => {
                Ok(near[0])
            }
            Err(_) => {
                let known = clip(&list(self.classes().map(|class| &class.name)), 1_500);
                Err(Refused::NoSuchClass { typed: typed.to_owned(), known }.into())
            }
        }
    }

    pub fn gear_names(&self) -> impl Iterator<Item = &str> {
        self.gear.keys().map(String::as_str)
    }

    pub fn standard(&self, name: &Name) -> Option<&Standard> {
        self.gear.get(name.as_typed()).map(Spanned::get_ref)
    }

    /// The standard item that these words name, in the singular or the plural.
    pub fn standard_named(&self, words: &str) -> Option<Name> {
        let wanted = fold(words);
        let fits = |key: &str| is_same_noun(key, &wanted);
        let mut known = self.gear.iter();
        let (name, _) = known.find(|(name, item)| {
            fits(&fold(name)) || item.get_ref().aliases.iter().any(|alias| fits(alias.key()))
        })?;
        Name::new(name).ok()
    }
}

impl Class {
    fn names(&self) -> impl Iterator<Item = &Name> {
        std::iter::once(&self.name).chain(&self.aliases)
    }
}

impl Deref for Rulebook {
    type Target = Figures;

    fn deref(&self) -> &Figures {
        &self.figures
    }
}

impl PartialEq for Rulebook {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl TryFrom<Source> for Rulebook {
    type Error = Refusal;

    fn try_from(source: Source) -> Refusable<Self> {
        source
            .uploaded
            .map_or_else(|| Ok(Self::built_in(source.built_in)), |text| Self::read(&text, source.built_in))
    }
}

impl From<Rulebook> for Source {
    fn from(book: Rulebook) -> Self {
        book.source
    }
}
