//! The words at the top of a panel.

use crate::campaign::scene::Scene;
use crate::game::rolls::free::Screen;
use crate::game::standing::{CharacterSheet, Standing};
use crate::rules::book::settings::Setting;
use crate::rules::creature::Posture;
use crate::rules::treasure::coins::Coins;
use crate::view::effects::EFFECTS_NAMED;
use crate::view::prelude::*;
use crate::view::time::initiative;
use crate::view::treasure::gear::in_hand;
use crate::view::working::time_of_day;

const ROLLS_SHOWN: usize = 3;

/// A character, and what they face.
pub struct OwnSummary {
    pub character: CharacterSheet,
    pub round: Option<i64>,
    pub foes: Vec<Standing>,
    pub next_step: Option<&'static str>,
}

pub struct GmSummary {
    pub screen: Screen,
    pub scene: Scene,
    pub party: Vec<Standing>,
}

impl Tell for OwnSummary {
    fn tell(&self, pen: &mut Pen) {
        let CharacterSheet { creature, sheet, standing, rules } = &self.character;
        say!(
            pen,
            "**{}**, {} {}: {}",
            creature.name,
            sheet.class,
            sheet.level,
            pen.condition(standing, EFFECTS_NAMED)
        );
        say!(
            pen,
            "{}{}",
            in_hand(sheet, rules).map(|held| capitalised(&held) + " · ").unwrap_or_default(),
            sheet.coins
        );
        self.character.tell_magic(pen);
        let standing_foes =
            self.foes.iter().filter(|it| it.posture == Posture::Standing).filter_map(|it| pen.name(&it.who));
        let foes = some_of(standing_foes);
        if !foes.is_empty() {
            say!(pen, "Facing {foes}");
        }
        if let Some(round) = self.round {
            say!(
                pen,
                "**Round {round}**{}",
                if standing.character.as_ref().is_some_and(|it| it.awaited) { ": your move." } else { "." }
            );
        }
        self.next_step.iter().for_each(|step| say!(pen, "**Next:** {step}"));
    }
}

impl Tell for GmSummary {
    fn tell(&self, pen: &mut Pen) {
        let Self { screen, scene, party } = self;
        say!(
            pen,
            "**{}**{}, {}",
            screen.campaign,
            when(scene.apart.is_some(), ", a scene apart"),
            time_of_day(scene.day, scene.rounds_since_dawn)
        );
        screen.delve.tell(pen);
        if let Some(fight) = &scene.fight {
            say!(pen, "**Round {}.** {}", fight.round, initiative(fight.initiative));
            let awaited = party.iter().filter(|it| it.character.as_ref().is_some_and(|it| it.awaited));
            let awaited = some_of(awaited.map(|it| pen.someone(&it.who)));
            if !awaited.is_empty() {
                say!(pen, "Waiting on {awaited}");
            }
        }
        screen
            .countdowns
            .iter()
            .for_each(|(name, rounds)| say!(pen, "{name}'s countdown: ||{}||", with("", pen.open(rounds))));
        if !screen.foes.is_empty() {
            say!(pen, "**Foes**");
            pen.foes(&screen.foes);
        }
        say!(
            pen,
            "**Party**{}",
            when(party.is_empty(), ": nobody here. Players join from `/play`. **More** has the house rules.")
        );
        party.tell(pen);
        if scene.haul.in_copper() > 0 {
            say!(pen, "**Haul**: worth {}", Coins::worth(scene.haul.in_copper()));
        }
        screen
            .rolls
            .iter()
            .filter(|(number, _)| Some(*number) > scene.old_rolls)
            .take(ROLLS_SHOWN)
            .for_each(|(number, roll)| pen.secret_roll(*number, roll).tell(pen));
    }
}

pub const NO_CHARACTER: &str = "You have no character here yet. It takes a name, and a few taps.";
pub const CHOOSE_A_CLASS: &str = "**Next:** choose a class. These are the ones that the scores allow.";
pub const STALE: &str = "That was out of date, so nothing was done. This is how things stand.";

/// Short enough for a line of a menu.
pub fn explain(setting: Setting) -> &'static str {
    match setting {
        Setting::HitPoints => "Kept from level to level, or rolled afresh each morning",
        Setting::Death => "A ladder from 0 down to -4, or death at minus one's level",
        Setting::TwoWeapons => "The better of two damage dice, or a stance worth +1",
        Setting::ArmourClass => "Shown descending from 9, or ascending from 10",
        Setting::Smoothing => "Attacks and saves improve a little at every level",
        Setting::SoftCover => "Each creature in the way of a missile is -1 to hit",
        Setting::AmmoRecovery => "Some of what was loosed can be found after a fight",
        Setting::Jumping => "A pit of up to 10' can be jumped with a DEX check",
        Setting::SpellStudy => "A small starting book; more spells cost weeks and gold",
        Setting::Backstab => "Anyone can backstab, and the victim saves or dies",
        Setting::Criticals => "A 20 chains into more damage, and a 1 is a fumble",
        Setting::Opportunity => "Casting or moving all round makes armour class 2 worse",
        Setting::Brawling => "Fists and feet deal 1d2",
        Setting::Subdual => "Blows can subdue, and knock out in place of killing",
        Setting::Booze => "Once a day, a drink heals 1d6",
        Setting::Sanity => "Horrors cost sanity, and at 0 the GM takes the character",
        Setting::Encumbrance => "What is carried slows a character down",
        Setting::PerilousCasting => "Each spell needs a save, or it costs sanity",
        Setting::RerollFloor => "Whether rerolling hit points can end below the old maximum",
        Setting::DrainCap => "A drained level can never raise hit points",
        Setting::BadMorning => "Whether a morning's low roll can kill, or only collapse",
        Setting::SanityRecovery => "Whether a full day's rest gives back a point of sanity",
        Setting::Wages => "Employers pay their retainers 1 gp a level each day",
        Setting::Lodging => "Each day in town costs 5 sp, 1 gp or 5 gp a head, and 5 sp a beast",
        Setting::FailedCasting => "Whether a spell still works when its casting save fails",
    }
}
