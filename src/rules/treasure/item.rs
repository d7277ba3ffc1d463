//! One line of a character's gear.

use crate::markdown::clip;
use crate::reading::powers::is_silver;
use crate::rules::book::catalogue::is_same_noun;
use crate::rules::book::items::{Form, ItemRule};
use crate::rules::book::movement::Carrier;
use crate::rules::cup::Modifiers;
use crate::rules::span::Span;
use crate::rules::treasure::coins::Coins;
use crate::rules::treasure::magic::Magic;
use crate::rules::treasure::naming;
use crate::secret::Secret;
use serde::{Deserialize, Serialize};

use crate::dice::Formula;
use crate::limits;
use crate::refusal::Refusable;
use crate::rules::book::figures::Standard;
use crate::rules::book::kinds::Bulk;
use crate::rules::book::rules::Rules;
use crate::text::{Name, Text, fold};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Item {
    pub name: Name,
    pub count: i64,
    #[serde(default)]
    pub bonus: i64,
    /// The standard item that this is a kind of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<Name>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub damage: Option<Formula>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<Bulk>,
    /// Of one, in copper.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worth_cp: Option<i64>,
    /// The name and enchantment of a magic item that has yet to be revealed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub truly: Option<Secret<(Name, i64)>>,
    /// What the GM typed of it that its finders cannot see.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gm_note: Option<Secret<Text>>,
    /// In place of what its name says that it does. Read it through [`Item::magic`].
    #[serde(default, skip_serializing_if = "Option::is_none", rename = "magic")]
    pub kept_magic: Option<Box<Magic>>,
    /// When a flame goes out, by its scene's clock.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub burns_until: Option<Span>,
}

impl Item {
    pub fn new(words: &str, count: i64, bonus: i64, rules: &Rules) -> Refusable<Self> {
        // `sword (short)` is a short sword.
        let exact = rules.book.standard_named(words).or_else(|| {
            let (noun, quality) = words.strip_suffix(')')?.split_once('(')?;
            rules
                .book
                .standard_named(&format!("{quality} {noun}"))
                .or_else(|| rules.book.standard_named(&format!("{noun} {quality}")))
        });
        Ok(Self {
            kind: exact.clone().or_else(|| kind_of(words, rules)),
            // A ruby is a kind of gem, and keeps its own name.
            name: exact
                .filter(|it| {
                    is_same_noun(it.key(), &fold(words))
                        || rules.book.standard(it).is_some_and(|it| it.size != Some(Bulk::Tiny))
                })
                .map_or_else(|| Name::new(words), Ok)?,
            count,
            bonus: limits::ENCHANTMENT.check(bonus)?,
            damage: None,
            size: None,
            worth_cp: None,
            truly: None,
            gm_note: None,
            kept_magic: None,
            burns_until: None,
        })
    }

    /// Its worth joins its name, so that gems of different worths are different lines.
    pub fn priced(self, copper: i64) -> Refusable<Self> {
        let price = format!(" ({})", Coins::worth(copper).to_string().replace(", ", " "));
        let words = clip(self.name.as_typed(), limits::NAME.most as usize - price.len());
        Ok(Self { name: Name::new(&(words + &price))?, worth_cp: Some(copper), ..self })
    }

    /// What an unrevealed enchantment adds, which no working shows.
    #[expect(clippy::disallowed_methods, reason = "it goes straight into a secret modifier")]
    pub fn veiled_bonus(&self) -> Modifiers {
        Modifiers::default().with_veiled(self.truly.as_ref().map_or(0, |it| it.disclose().1), "magic", true)
    }

    /// What a ring of protection adds to armour class and saves. With no figure it is +1.
    pub fn protection(&self, rules: &Rules) -> Option<Modifiers> {
        let word = self.standard(rules)?.protects.as_ref()?;
        let (name, bonus) = self.true_name();
        let bonus = if bonus == 0 { 1 } else { bonus };
        name.key()
            .contains(word.key())
            .then(|| Modifiers::default().with_veiled(bonus, word.as_typed(), self.truly.is_some()))
    }

    pub fn is_strange(&self) -> bool {
        self.truly.is_some()
    }

    #[expect(clippy::disallowed_methods, reason = "it is for the rules, and no view asks")]
    pub fn true_name(&self) -> (&Name, i64) {
        self.truly.as_ref().map_or((&self.name, self.bonus), |it| (&it.disclose().0, it.disclose().1))
    }

    /// `armour`, `shield` or `weapon`, if it is one.
    pub fn arms_kind(&self, rules: &Rules) -> Option<&'static str> {
        let kinds = [
            ("armour", self.is(rules, |it| it.armour.is_some())),
            ("shield", self.is(rules, |it| it.shield.is_some())),
            ("weapon", self.dice(rules).is_some()),
        ];
        kinds.into_iter().find_map(|(kind, holds)| holds.then_some(kind))
    }

    /// What it truly does, whether or not it has been revealed. Magic arms that hinder are cursed.
    pub fn magic(&self, rules: &Rules) -> Option<Magic> {
        let ((name, bonus), kind) = (self.true_name(), self.arms_kind(rules));
        let named = || Magic::of(&naming::item_rule(name.as_typed(), bonus, kind, &rules.book)?, bonus).ok();
        let magic = self.kept_magic.as_deref().cloned().or_else(named);
        if self.is_strange() && bonus < 0 && kind.is_some() && self.kept_magic.is_none() {
            return Some(Magic {
                is_cursed: true,
                ..magic.unwrap_or(Magic { form: Form::Arms, ..Magic::default() })
            });
        }
        magic
    }

    pub fn known_magic(&self, rules: &Rules) -> Option<Magic> {
        (!self.is_strange()).then(|| self.magic(rules)).flatten()
    }

    /// One that looks magical, and that the rule set lacks, is left to the GM.
    pub fn magic_or_unknown(&self, rules: &Rules) -> Refusable<Option<Magic>> {
        const LEFT_TO_THE_GM: &str = r#"gm "the rule set has no use for it. /gear make gives it one""#;
        let form = naming::form_named(self.true_name().0.as_typed()).filter(|it| *it != Form::Arms);
        let unknown = form.or(self.is_strange().then_some(Form::Other)).map(|form| {
            Magic::of(&ItemRule { form, does: LEFT_TO_THE_GM.to_owned(), ..ItemRule::default() }, 0)
        });
        self.magic(rules).map(Ok).or(unknown).transpose()
    }

    /// How anyone would think that it is used.
    pub fn apparent_form(&self, rules: &Rules) -> Form {
        let by_looks = naming::form_named(self.name.as_typed()).or(self.arms_kind(rules).map(|_| Form::Arms));
        self.known_magic(rules).map(|it| it.form).or(by_looks).unwrap_or_default()
    }

    /// Anything strange may be tried on, unless it is plainly for something else.
    pub fn can_be_put_on(&self, rules: &Rules) -> bool {
        let form = self.apparent_form(rules);
        form.is_put_on() || self.is_strange() && form == Form::Other
    }

    pub fn is_a_ring(&self) -> bool {
        self.kept_magic
            .as_ref()
            .filter(|_| !self.is_strange())
            .map(|it| it.form)
            .or(naming::form_named(self.name.as_typed()))
            == Some(Form::Ring)
    }

    /// Whether its name says how many charges it has, as it does if whoever added it knew.
    pub fn shows_its_charges(&self) -> bool {
        naming::recounted(self.name.as_typed(), 0).is_some()
    }

    /// With this kept, and any number of charges in its names brought up to date.
    pub fn holding(self, magic: Magic) -> Refusable<Self> {
        let recounted = |name: &Name| {
            let text = magic.charges_left().and_then(|left| naming::recounted(name.as_typed(), left));
            text.map_or(Ok(name.clone()), |text| Name::new(&text))
        };
        let (name, bonus) = self.true_name();
        let truly =
            self.is_strange().then(|| recounted(name).map(|name| Secret::new((name, bonus)))).transpose()?;
        Ok(Self { name: recounted(&self.name)?, truly, kept_magic: Some(Box::new(magic)), ..self })
    }

    /// Under its true name. Its charges stay secret.
    pub fn revealed(&self, rules: &Rules) -> Refusable<Self> {
        let (name, bonus) = self.true_name();
        let name = Name::new(&naming::without_charges(name.as_typed()))?;
        let known = Self { name, bonus, truly: None, ..self.clone() };
        let lost = self.magic(rules).filter(|it| Some(it) != known.magic(rules).as_ref());
        lost.map_or(Ok(known.clone()), |magic| known.holding(Magic { is_unique: true, ..magic }))
    }

    /// Whether it can share a line with another of its name.
    pub fn is_like(&self, other: &Self) -> bool {
        let unique = |it: &Self| it.kept_magic.clone().filter(|it| it.is_unique);
        let is_alone = |it: &Self| it.burns_until.is_some() || unique(it).is_some_and(|it| it.wears_out());
        !is_alone(self) && !is_alone(other) && unique(self) == unique(other)
    }

    pub fn is_silver(&self) -> bool {
        is_silver(self.name.as_typed())
    }

    /// Tells one line of a sheet from the others.
    pub fn key(&self) -> String {
        format!("{}{:+}", self.name.key(), self.bonus)
    }

    /// Its name and enchantment, without markup.
    pub fn label(&self) -> String {
        match self.bonus {
            0 => self.name.as_typed().to_owned(),
            bonus => format!("{} {bonus:+}", self.name.as_typed()),
        }
    }

    pub fn standard<'a>(&self, rules: &'a Rules) -> Option<&'a Standard> {
        // An item may be older than the rule set's entry for it.
        rules.book.standard(self.kind.as_ref().unwrap_or(&self.name))
    }

    pub fn is(&self, rules: &Rules, quality: impl Fn(&Standard) -> bool) -> bool {
        self.standard(rules).is_some_and(quality)
    }

    pub fn dice<'a>(&'a self, rules: &'a Rules) -> Option<&'a Formula> {
        self.damage.as_ref().or_else(|| self.standard(rules)?.damage.as_ref())
    }

    /// A weapon of the table's own is for melee.
    pub fn is_for_melee(&self, rules: &Rules) -> bool {
        self.dice(rules).is_some() && !self.is(rules, |standard| standard.damage.is_some() && !standard.melee)
    }

    /// The beast or vehicle that this is. A jade horse with a price on it is neither.
    pub fn carrier<'a>(&self, rules: &'a Rules) -> Option<(&'a Name, &'a Carrier)> {
        carrier_named(self.name.as_typed(), rules).filter(|_| self.worth_cp.is_none() && self.truly.is_none())
    }

    pub fn bulk(&self, rules: &Rules) -> Bulk {
        let unwieldy = self.is(rules, |standard| standard.two_handed || standard.shield.is_some());
        let given = self.size.or_else(|| self.standard(rules)?.size);
        given.unwrap_or(if unwieldy { Bulk::Oversized } else { Bulk::Item })
    }
}

/// A `silver dagger` and a `dagger of venom` are daggers. A `gold chain` and a `chain (10 ft)` are no armour.
fn kind_of(name: &str, rules: &Rules) -> Option<Name> {
    let name = name.strip_prefix("suit of ").unwrap_or(name);
    let (own, quality) = name.split_once('(').unwrap_or((name, ""));
    let is_a_trinket = quality.starts_with(|c: char| c.is_ascii_digit())
        || quality.starts_with("gold")
        || quality.starts_with("silver");
    let words: Vec<_> = own
        .split_whitespace()
        .take_while(|word| !["of", "named", "called"].contains(&&*fold(word)))
        .collect();
    (0..words.len()).find_map(|from| {
        let ending = words[from..].join(" ");
        let kind = rules.book.standard_named(&ending)?;
        let is_only_a_material =
            fold(&ending).trim_end_matches('s') == kind.key() && rules.book.standard(&kind)?.armour.is_some();
        (from == 0 && !is_a_trinket || !is_only_a_material).then_some(kind)
    })
}

/// `mule 2`, `mule (Bess)` and `Bess the mule` are mules.
pub fn carrier_named<'a>(name: &str, rules: &'a Rules) -> Option<(&'a Name, &'a Carrier)> {
    let own = name.split('(').next()?.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
    let words: Vec<_> = own.split_whitespace().collect();
    (words.len().saturating_sub(3)..words.len())
        .find_map(|from| rules.book.carriers.get(&words[from..].join(" ")))
}
