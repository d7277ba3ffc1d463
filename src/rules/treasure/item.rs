//! One line of a character's gear.

use crate::markdown::clip;
use crate::reading::items::{self as naming, ItemName, is_silver};
use crate::rules::book::items::{Form, ItemRule};
use crate::rules::book::movement::Carrier;
use crate::rules::cup::Modifiers;
use crate::rules::span::Span;
use crate::rules::treasure::coins::Coins;
use crate::rules::treasure::magic::Magic;
use crate::text::is_same_noun;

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
    /// What it truly does, revealed or not. It is read from its name when it comes into the game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub magic: Option<Box<Magic>>,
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
        let mut item = Self {
            kind: exact.clone().or_else(|| kind_by_name(words, rules)),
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
            magic: None,
            burns_until: None,
        };
        item.read_name(rules);
        Ok(item)
    }

    /// Gives it what the rule set has for its name, unless it has become unlike others of that name.
    pub fn read_name(&mut self, rules: &Rules) {
        if self.magic.as_ref().is_some_and(|it| it.is_unique) {
            return;
        }
        let ((name, bonus), arms) = (self.true_name(), self.arms_kind(rules));
        let rule = rules.book.item_rule(ItemName::read(name.as_typed()), bonus, arms);
        let mut magic = rule.and_then(|it| Magic::of(&it, bonus).ok());
        // Magic arms that hinder are cursed.
        if self.is_strange() && bonus < 0 && arms.is_some() {
            let cursed = magic.get_or_insert(Magic { form: Form::Arms, ..Magic::default() });
            cursed.is_unique = !std::mem::replace(&mut cursed.is_cursed, true);
        }
        self.magic = magic.map(Box::new).or(self.magic.take());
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

    pub fn known_magic(&self) -> Option<&Magic> {
        self.magic.as_deref().filter(|_| !self.is_strange())
    }

    pub fn is_cursed(&self) -> bool {
        self.magic.as_ref().is_some_and(|it| it.is_cursed)
    }

    /// One that looks magical, and that the rule set lacks, is left to the GM.
    pub fn magic_or_unknown(&self) -> Refusable<Option<Magic>> {
        const LEFT_TO_THE_GM: &str = r#"gm "the rule set has no use for it. /gear make gives it one""#;
        if let Some(magic) = self.magic.as_deref() {
            return Ok(Some(magic.clone()));
        }
        let form = naming::form_named(self.true_name().0.as_typed()).filter(|it| *it != Form::Arms);
        let rule = |form| ItemRule { form, does: LEFT_TO_THE_GM.to_owned(), ..ItemRule::default() };
        form.or(self.is_strange().then_some(Form::Other)).map(|form| Magic::of(&rule(form), 0)).transpose()
    }

    /// How anyone would think that it is used.
    pub fn apparent_form(&self, rules: &Rules) -> Form {
        self.seen_form().or_else(|| self.arms_kind(rules).map(|_| Form::Arms)).unwrap_or_default()
    }

    fn seen_form(&self) -> Option<Form> {
        self.known_magic().map(|it| it.form).or_else(|| naming::form_named(self.name.as_typed()))
    }

    /// Anything strange may be tried on, unless it is plainly for something else.
    pub fn can_be_put_on(&self, rules: &Rules) -> bool {
        let form = self.apparent_form(rules);
        form.is_put_on() || self.is_strange() && form == Form::Other
    }

    pub fn is_a_ring(&self) -> bool {
        self.seen_form() == Some(Form::Ring)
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
        Ok(Self { name: recounted(&self.name)?, truly, magic: Some(Box::new(magic)), ..self })
    }

    /// Under its true name. Its charges stay secret.
    pub fn revealed(&self) -> Refusable<Self> {
        let (counted, bonus) = self.true_name();
        let name = Name::new(&naming::without_charges(counted.as_typed()))?;
        let mut magic = self.magic.clone();
        magic.iter_mut().for_each(|it| it.is_unique |= name != *counted);
        Ok(Self { name, bonus, truly: None, magic, ..self.clone() })
    }

    /// With one plus less, revealed or not.
    pub fn dulled(&self) -> Self {
        let (name, bonus) = self.true_name();
        match self.truly {
            Some(_) => Self { truly: Some(Secret::new((name.clone(), bonus - 1))), ..self.clone() },
            None => Self { bonus: bonus - 1, ..self.clone() },
        }
    }

    /// Whether it can share a line with another of its name.
    pub fn is_like(&self, other: &Self) -> bool {
        let unique = |it: &Self| it.magic.clone().filter(|it| it.is_unique);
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
        carrier_named(self.name.as_typed(), rules).filter(|_| self.worth_cp.is_none())
    }

    pub fn bulk(&self, rules: &Rules) -> Bulk {
        let unwieldy = self.is(rules, |standard| standard.two_handed || standard.shield.is_some());
        let given = self.size.or_else(|| self.standard(rules)?.size);
        given.unwrap_or(if unwieldy { Bulk::Oversized } else { Bulk::Item })
    }
}

fn kind_by_name(name: &str, rules: &Rules) -> Option<Name> {
    let is_armour = |kind: &Name| rules.book.standard(kind).is_some_and(|it| it.armour.is_some());
    naming::standard_kind(name, |words| rules.book.standard_named(words), is_armour)
}

pub fn carrier_named<'a>(name: &str, rules: &'a Rules) -> Option<(&'a Name, &'a Carrier)> {
    naming::endings(name).find_map(|words| rules.book.carriers.get(&words))
}
