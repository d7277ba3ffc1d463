//! Words that people type. They print as Discord markup that shows them as typed.

use std::fmt;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::limits::{self, OutOfRange};
use crate::markdown;
use crate::refusal::Mistake;

/// Declares an enum whose variants are the words of a choice, a setting or a file.
macro_rules! keywords {
    ($($(#[$meta:meta])* pub enum $name:ident { $($body:tt)* })+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
        #[derive(strum::Display, strum::EnumString, strum::VariantNames, strum::VariantArray)]
        #[serde(rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case")]
        $(#[$meta])*
        pub enum $name { $($body)* }

        /// A file's words are read as loosely as typed ones.
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let word = <String as serde::Deserialize>::deserialize(deserializer)?;
                let known = word.parse().ok().or_else(|| $crate::text::keyword(&word));
                known.ok_or_else(|| serde::de::Error::unknown_variant(&word, <Self as strum::VariantNames>::VARIANTS))
            }
        }
    )+};
}
pub(crate) use keywords;

/// Text without the differences that a keyboard makes: case, accents, spacing, apostrophes and hyphens.
pub fn fold(text: &str) -> String {
    let ignored = |c: char| {
        c.is_whitespace()
            || matches!(
                c,
                '\'' | '’' | '‘' | 'ʼ' | '"' | '“' | '”' | '-' | '‐'..='—' | '_' | '\u{200b}' | '\u{feff}'
            )
    };
    let is_accent = |c: &char| ('\u{300}'..='\u{36f}').contains(c);
    text.nfkd().flat_map(char::to_lowercase).filter(|c| !ignored(*c) && !is_accent(c)).collect()
}

/// As [`fold`], and in the letters of an English keyboard: `Bjørn` is `bjorn`. Stored keys never use it.
pub fn plain_letters(text: &str) -> String {
    fold(&deunicode::deunicode(&fold(text))).replace('#', "")
}

/// Whether two folded names are the same, in the singular or the plural.
pub fn is_same_noun(a: &str, b: &str) -> bool {
    const PLURALS: [(&str, &str); 6] =
        [("", ""), ("", "s"), ("", "es"), ("y", "ies"), ("f", "ves"), ("man", "men")];
    let is_plural = |one: &str, many: &str| {
        PLURALS.iter().any(|(single, plural)| {
            one.strip_suffix(single).is_some_and(|stem| Some(stem) == many.strip_suffix(plural))
        })
    };
    is_plural(a, b) || is_plural(b, a)
}

/// The keyword that was typed, however it was spelt.
pub fn keyword<T: strum::VariantArray + fmt::Display + Copy>(typed: &str) -> Option<T> {
    let typed = fold(typed);
    T::VARIANTS.iter().copied().find(|variant| fold(&variant.to_string()) == typed)
}

/// A whole number as people write it: `1,200`, `+3`, `−2`.
pub fn number(typed: &str) -> Option<i64> {
    let plain: String = typed.nfkc().filter(|c| !c.is_whitespace()).collect();
    let mut groups = plain.split(',').skip(1);
    groups
        .all(|group| group.len() == 3)
        .then(|| plain.replace(['−', '–'], "-").replace(',', "").parse().ok())?
}

#[derive(Debug, thiserror::Error)]
#[error("{} is not a whole number.", quote(.0))]
pub struct NotANumber(String);

impl Mistake for NotANumber {}

pub fn whole_number(typed: &str) -> Result<i64, NotANumber> {
    number(typed).ok_or_else(|| NotANumber(typed.to_owned()))
}

/// Typed words for quoting back in a refusal.
pub fn quote(typed: &str) -> String {
    format!("“{}”", markdown::escape(&markdown::clip(typed.trim(), 60)))
}

pub fn list<T: fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// The one item whose folded name is `typed`, or else starts with it. The error holds the near ones.
pub fn by_prefix<'a, T>(items: impl Iterator<Item = (&'a str, T)>, typed: &str) -> Result<T, Vec<T>> {
    let typed = fold(typed);
    let mut near = Vec::new();
    let (starting, others): (Vec<_>, Vec<_>) =
        items.partition(|(key, _)| !typed.is_empty() && key.starts_with(&typed));
    for (key, item) in starting {
        if key == typed {
            return Ok(item);
        }
        near.push(item);
    }
    if near.is_empty() {
        let plain = plain_letters(&typed);
        near.extend(
            others
                .into_iter()
                .filter(|(key, _)| !plain.is_empty() && plain_letters(key).starts_with(&plain))
                .map(|(_, item)| item),
        );
    }
    if near.len() == 1 { Ok(near.remove(0)) } else { Err(near) }
}

fn tidy(typed: &str) -> String {
    typed
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

#[derive(Debug, thiserror::Error)]
pub enum BadName {
    #[error(transparent)]
    Length(#[from] OutOfRange),
    #[error("A name needs a letter or a digit.")]
    Blank,
}

impl Mistake for BadName {}

/// The name of a character, foe, item, class or spell.
/// Equality is exact, so that a change of spelling is saved. [`Name::matches`] is the loose comparison.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Name {
    key: String,
    typed: String,
}

impl Name {
    pub fn new(typed: &str) -> Result<Self, BadName> {
        let typed = tidy(typed);
        limits::NAME.check(typed.chars().count())?;
        let key = fold(&typed);
        if key.is_empty() { Err(BadName::Blank) } else { Ok(Self { typed, key }) }
    }

    /// For places that show no markup: buttons, suggestions, charts and files.
    pub fn as_typed(&self) -> &str {
        &self.typed
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn matches(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl TryFrom<String> for Name {
    type Error = BadName;

    fn try_from(typed: String) -> Result<Self, BadName> {
        Self::new(&typed)
    }
}

impl From<Name> for String {
    fn from(name: Name) -> Self {
        name.typed
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&markdown::escape(&self.typed))
    }
}

/// A reason, last words or standing orders.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Text(String);

impl Text {
    pub fn new(typed: &str) -> Result<Self, OutOfRange> {
        let typed = tidy(typed);
        limits::TEXT.check(typed.chars().count())?;
        Ok(Self(typed))
    }

    pub fn given(typed: Option<String>) -> Result<Option<Self>, OutOfRange> {
        typed.filter(|typed| !typed.trim().is_empty()).map(Self::try_from).transpose()
    }

    pub fn as_typed(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Text {
    type Error = OutOfRange;

    fn try_from(typed: String) -> Result<Self, OutOfRange> {
        Self::new(&typed)
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&markdown::escape(&self.0))
    }
}

/// `12,000`.
pub fn grouped(number: i64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), (number % 1000).abs()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_match_whatever_the_case_apostrophe_or_spacing() {
        assert_eq!(fold("Thoth’s  Hand"), fold("thoth's hand"));
        assert_eq!(fold("Magic User"), fold("magic-user"));
        assert_eq!([fold("Zoe\u{308}"), fold("ZOË")], ["zoe", "zoe"]);
    }

    #[test]
    fn a_whole_name_beats_a_longer_one_and_a_shared_prefix_is_ambiguous() {
        let find = |typed| by_prefix([("gormund", 1), ("gorm", 2)].into_iter(), typed);
        assert_eq!(
            (find("Gorm"), find("gormu"), find("go"), find("")),
            (Ok(2), Ok(1), Err(vec![1, 2]), Err(vec![]))
        );
    }

    #[test]
    fn a_keyword_in_a_file_is_read_whatever_its_case_or_spacing() {
        use crate::rules::book::settings::TwoWeapons;
        let read = |json| serde_json::from_str::<TwoWeapons>(json).map_err(|error| error.to_string());
        assert_eq!(read(r#"" Better Die ""#), Ok(TwoWeapons::BetterDie));
        assert!(read(r#""both""#).unwrap_err().contains("expected `better-die` or `stance`"));
    }

    #[test]
    fn a_comma_in_a_number_separates_thousands_only() {
        assert_eq!(
            (number("1,200"), number("−2"), number("+3"), number("1,5")),
            (Some(1200), Some(-2), Some(3), None)
        );
    }
}
