//! A campaign's settings. A rule set is a preset of them.

use serde::{Deserialize, Serialize};
use strum::VariantNames;

use crate::refusal::{Mistake, Refusable, ensure};
use crate::text::{keyword, keywords, quote};

keywords! {
    pub enum Preset { Classic, Hyborian }
    #[derive(Default)]
    pub enum Switch { #[default] Off, On }
    pub enum HitPoints { Kept, Daily }
    pub enum Death { Ladder, Level }
    pub enum TwoWeapons { BetterDie, Stance }
    pub enum ArmourStyle { Descending, Ascending }
    pub enum RerollFloor { None, OldMaximum }
    pub enum BadMorning { Lethal, Collapse }
    pub enum SanityRecovery { None, Rest }
    pub enum FailedCasting { Works, Fizzles }
    #[derive(Default)]
    pub enum Lodging { #[default] Off, Poor, Common, Fine }
}

impl Switch {
    pub fn is_on(self) -> bool {
        self == Self::On
    }
}

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("That rule is off in this campaign. A GM can switch it on with `/campaign set {0} on`.")]
    Off(Setting),
    #[error("{} is not a value of `{setting}`. Choose from: {}.", quote(.typed), .setting.values().join(", "))]
    NoSuchValue { setting: Setting, typed: String },
    #[error("`perilous-casting` costs sanity, so it can be on only while `sanity` is.")]
    CastingNeedsSanity,
}

impl Mistake for Refused {}

macro_rules! settings {
    ($($(#[$meta:meta])* $field:ident $variant:ident: $kind:ident = $classic:ident / $hyborian:ident,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case", deny_unknown_fields)]
        pub struct Settings { $($(#[$meta])* pub $field: $kind,)+ }

        keywords! { pub enum Setting { $($variant,)+ } }

        impl Setting {
            pub fn values(self) -> &'static [&'static str] {
                match self { $(Self::$variant => <$kind as VariantNames>::VARIANTS,)+ }
            }
        }

        impl Settings {
            pub fn of(preset: Preset) -> Self {
                match preset {
                    Preset::Classic => Self { $($field: $kind::$classic,)+ },
                    Preset::Hyborian => Self { $($field: $kind::$hyborian,)+ },
                }
            }

            pub fn get(&self, setting: Setting) -> String {
                match setting { $(Setting::$variant => self.$field.to_string(),)+ }
            }

            fn put(&mut self, setting: Setting, typed: &str) -> Option<()> {
                match setting { $(Setting::$variant => self.$field = keyword(typed)?,)+ }
                Some(())
            }
        }
    };
}

// Each setting, with its value in the classic and the hyborian preset.
// One added after a release needs a serde default, so that stored campaigns still open.
settings! {
    hit_points HitPoints: HitPoints = Kept / Daily,
    death Death: Death = Ladder / Level,
    two_weapons TwoWeapons: TwoWeapons = BetterDie / Stance,
    armour_class ArmourClass: ArmourStyle = Descending / Ascending,
    smoothing Smoothing: Switch = On / Off,
    soft_cover SoftCover: Switch = On / Off,
    ammo_recovery AmmoRecovery: Switch = On / Off,
    jumping Jumping: Switch = On / Off,
    spell_study SpellStudy: Switch = On / Off,
    backstab Backstab: Switch = Off / On,
    criticals Criticals: Switch = Off / On,
    opportunity Opportunity: Switch = Off / On,
    brawling Brawling: Switch = Off / On,
    subdual Subdual: Switch = Off / On,
    booze Booze: Switch = Off / On,
    sanity Sanity: Switch = Off / On,
    encumbrance Encumbrance: Switch = Off / On,
    perilous_casting PerilousCasting: Switch = Off / On,
    reroll_floor RerollFloor: RerollFloor = None / None,
    drain_cap DrainCap: Switch = Off / Off,
    bad_morning BadMorning: BadMorning = Lethal / Lethal,
    sanity_recovery SanityRecovery: SanityRecovery = None / None,
    failed_casting FailedCasting: FailedCasting = Works / Works,
    #[serde(default)]
    wages Wages: Switch = Off / Off,
    #[serde(default)]
    lodging Lodging: Lodging = Off / Off,
}

impl Settings {
    pub fn require(&self, switch: Setting) -> Refusable<()> {
        ensure!(self.get(switch) == Switch::On.to_string(), Refused::Off(switch));
        Ok(())
    }

    pub fn with(mut self, setting: Setting, typed: &str) -> Refusable<Self> {
        self.put(setting, typed).ok_or_else(|| Refused::NoSuchValue { setting, typed: typed.to_owned() })?;
        self.check()?;
        Ok(self)
    }

    pub fn check(&self) -> Refusable<()> {
        ensure!(self.sanity.is_on() || !self.perilous_casting.is_on(), Refused::CastingNeedsSanity);
        Ok(())
    }
}
