//! Sheets and lists.

use crate::markdown::escape;
use crate::rules::combat::foe::Foe;
use crate::rules::combat::pattern::attack_routine;
use crate::rules::magic::casting::repertoire;
use crate::rules::party::sheet::Scores;
use crate::rules::span::Span;
use crate::rules::treasure::movement;
use crate::view::items::spells_on;
use crate::view::powers::in_brief;
use strum::VariantArray;

use crate::game::standing::{CharacterSheet, Looked, Roster, Standing, Vitals};
use crate::rules::book::figures::UNSKILLED;
use crate::rules::book::kinds::{Ability, SaveKind};
use crate::rules::book::settings::{ArmourStyle, HitPoints};
use crate::rules::combat::strike;
use crate::rules::creature::{Posture, Status};
use crate::rules::save::Save;
use crate::rules::treasure::encumbrance::Load;
use crate::view::effects::{EFFECTS_NAMED, in_full};
use crate::view::prelude::*;
use crate::view::treasure::gear::{self, in_hand, load};
use crate::view::working::ability;

pub struct GearList(pub CharacterSheet);
pub struct SpellBook(pub CharacterSheet);

pub fn scores(scores: Scores) -> String {
    Ability::VARIANTS
        .iter()
        .map(|it| format!("{} {}", ability(*it), scores[*it]))
        .collect::<Vec<_>>()
        .join(" · ")
}

fn vitals(vitals: &Vitals) -> String {
    let hp = if vitals.max_hp == 0 {
        "hp not rolled".to_owned()
    } else {
        format!("{}/{} hp", vitals.hp, vitals.max_hp)
    };
    let status = match vitals.status {
        Status::Up => None,
        Status::Unconscious if vitals.knocked_out => Some("**knocked out**".to_owned()),
        status => Some(format!("**{status}**")),
    };
    let foe = vitals.foe.as_ref().map(foe_figures);
    format!(
        "{hp}{}{}, AC {}{}",
        with(", ", status),
        when(vitals.subdual > 0, format!(", {} subdual", vitals.subdual)),
        vitals.ac,
        with(", ", foe)
    )
}

impl Pen {
    /// How someone is, as far as this audience may know.
    pub fn condition(&self, standing: &Standing, effects_named: usize) -> String {
        let health = self.open(&standing.vitals).map(vitals).unwrap_or_else(|| match standing.posture {
            Posture::Standing => "standing".to_owned(),
            fallen => format!("**{fallen}**"),
        });
        let sanity = standing.character.as_ref().and_then(|character| character.sanity);
        let sanity = sanity
            .map(|sanity| if sanity == 0 { "**insane**".to_owned() } else { format!("sanity {sanity}") });
        let unseen = standing
            .character
            .as_ref()
            .map(|it| self.refine(0, &it.unseen_sanity_loss, |loss| *loss))
            .filter(|loss| *loss > 0);
        let sanity = sanity.map(|sanity| sanity + &with(", less an unseen ", unseen));
        let effects: String =
            self.effect_names(standing, effects_named).iter().map(|it| format!(", {it}")).collect();
        let tending = standing.tending.as_ref().map(|patient| self.someone(patient));
        format!(
            "{health}{effects}{}{}{}{}",
            when(
                standing.has_turned,
                if standing.character.is_some() { ", against the party" } else { ", with the party" }
            ),
            when(standing.exposed, ", exposed (AC 2 worse)"),
            with(", ", sanity),
            with(", tending ", tending)
        )
    }
}

impl Tell for Standing {
    fn tell(&self, pen: &mut Pen) {
        if let Some(name) = pen.name(&self.who) {
            say!(pen, "{name}: {}", pen.condition(self, EFFECTS_NAMED));
        }
    }
}

impl Tell for Roster {
    fn tell(&self, pen: &mut Pen) {
        let (heading, members, none) = match self {
            Self::Party { day, members, .. } => {
                (format!("The party, day {}", day + 1), members, "Nobody yet. Join with `/char create`.")
            }
            Self::Characters(all, _) => {
                ("Characters".to_owned(), all, "None yet. Make one with `/char create`.")
            }
            Self::Foes(foes) => ("Foes".to_owned(), foes, "None in sight."),
        };
        say!(pen, "**{heading}**");
        let known: Vec<_> =
            members.iter().filter_map(|member| Some((pen.name(&member.who)?, member))).collect();
        if known.is_empty() {
            say!(pen, "{none}");
        }
        for (name, member) in known {
            let about = member.character.as_ref().map(|it| {
                let player =
                    with(", ", it.player.filter(|_| matches!(self, Self::Characters(..))).map(mention));
                format!(
                    "({} {}{player}{}{}{})",
                    it.class,
                    it.level,
                    when(it.service.is_some(), ", retainer"),
                    when(it.retired, ", retired"),
                    when(it.away, ", away")
                )
            });
            say!(pen, "{name}{}: {}", with(" ", about), pen.condition(member, EFFECTS_NAMED));
        }
        if let Self::Party { apart, .. } | Self::Characters(_, apart) = self {
            if !apart.names.is_empty() {
                say!(pen, "Apart: {}", some_of(&apart.names));
            }
            if apart.has_private_scene {
                say!(pen, "Some are apart, in private.");
            }
        }
    }
}

impl Tell for Looked {
    fn tell(&self, pen: &mut Pen) {
        match self {
            Self::Character(character) => character.tell(pen),
            Self::Foe(foe) => {
                foe.tell(pen);
                pen.foe_details(foe, false);
            }
        }
    }
}

impl CharacterSheet {
    fn saves(&self) -> String {
        let class = self.rules.class(&self.sheet);
        let target = |kind| Save::unaided(&self.creature, kind, &self.rules).target;
        let five = SaveKind::COLUMNS;
        let targets = match class.saves.are_single() || self.creature.save.is_some() {
            true => format!("Save {}", target(SaveKind::Death)),
            false => format!("Saves: {}", list(five.map(|kind| format!("{kind} {}", target(kind))))),
        };
        let bonuses = list(class.save_bonus.iter().map(|(kind, bonus)| format!("{:+} vs {kind}", bonus.0)));
        format!("{targets}{}", when(!bonuses.is_empty(), format!(" ({bonuses})")))
    }

    pub fn tell_magic(&self, pen: &mut Pen) {
        let slots = self
            .rules
            .class(&self.sheet)
            .slots_at(self.sheet.level)
            .into_iter()
            .zip(self.sheet.cast)
            .zip(1..);
        let slots = list(slots.map(|((allowed, cast), level)| {
            format!("level {level}: {} of {allowed}", (allowed - i64::from(cast)).max(0))
        }));
        if !slots.is_empty() {
            say!(pen, "Spell slots left, {slots}");
        }
        if !self.sheet.prepared.is_empty() {
            say!(
                pen,
                "Prepared: {}",
                list(self.sheet.prepared.iter().map(|it| format!(
                    "{}{}",
                    it.name,
                    when(it.is_spent, " (cast)")
                )))
            );
        }
        if let Some(study) = &self.sheet.study {
            say!(
                pen,
                "Studying {} (level {}): {} to go",
                study.spell,
                study.level,
                count(study.days_left, "day")
            );
        }
    }

    fn tell_movement(&self, pen: &mut Pen) {
        if let Some(burden) = load(&self.sheet, &self.rules) {
            let load = Load::of(&self.sheet, &self.rules);
            let (feet, miles) = (load.exploring(), load.miles_by_road());
            say!(pen, "Load: {burden}");
            say!(pen, "Moves {feet}' a turn; {}' a round, or {feet}' running", load.combat());
            say!(
                pen,
                "Miles a day: {miles} road, {} trail, {} forest, hills or desert, {} jungle, mountains or swamp",
                miles * 2 / 3,
                miles / 2,
                miles / 3
            );
        } else {
            let feet = movement::rate_for(&self.creature, Span::ROUND, &self.rules);
            say!(pen, "Moves {feet}' a turn; {}' a round, or {feet}' running", feet / 3);
        }
    }
}

impl Tell for CharacterSheet {
    fn tell(&self, pen: &mut Pen) {
        let (creature, sheet, rules) = (&self.creature, &self.sheet, &self.rules);
        let player = with(", played by ", sheet.player.map(mention));
        say!(
            pen,
            "**{}**, level {} {}{player}{}",
            creature.name,
            sheet.level,
            sheet.class,
            when(sheet.retired, ", retired")
        );
        say!(pen, "{}", pen.condition(&Standing { effects: vec![], ..self.standing.clone() }, 0));
        self.standing.effects.iter().for_each(|it| {
            pen.about(it, |pen, it| {
                say!(pen, "• {}", in_full(it));
                pen.secret_time(it);
            })
        });
        match rules.settings.hit_points {
            HitPoints::Daily => {
                say!(pen, "Today's pool is {}, with {}", creature.max_hp, count(creature.wounds(), "wound"))
            }
            HitPoints::Kept if sheet.rolled_level < sheet.level && creature.is_alive() => {
                say!(pen, "Has hit points to roll: `/hp roll`")
            }
            HitPoints::Kept => {}
        }
        say!(pen, "{}", scores(sheet.scores));
        if let Some((employer, loyalty)) = self.standing.character.as_ref().and_then(|it| it.service.as_ref())
        {
            say!(pen, "{employer}'s retainer{}", with(", loyalty ", pen.open(loyalty)));
        }
        let skill = strike::skill(creature, rules);
        let skill = match rules.settings.armour_class {
            ArmourStyle::Descending => format!("To hit AC 0: {}", UNSKILLED - skill),
            ArmourStyle::Ascending => format!("Attack bonus {skill:+}"),
        };
        say!(pen, "{skill}{}", with(" · wields ", in_hand(sheet, rules)));
        say!(pen, "{}", self.saves());
        let next = rules.class(sheet).xp_for(sheet.level + 1).map(grouped);
        say!(pen, "{}{} xp · {}", grouped(sheet.xp), with(" of ", next), sheet.coins);
        self.tell_magic(pen);
        if !sheet.gear.items.is_empty() {
            say!(pen, "Gear: {}", some_of(sheet.gear.items.iter().map(gear::item)));
        }
        self.tell_movement(pen);
        if let Some(words) = &sheet.last_words {
            say!(pen, "Last words: “{words}”");
        }
    }
}

impl Tell for GearList {
    fn tell(&self, pen: &mut Pen) {
        let (sheet, rules) = (&self.0.sheet, &self.0.rules);
        let gear = &sheet.gear;
        say!(pen, "**{}'s gear** · {}", self.0.creature.name, sheet.coins);
        self.0.tell_movement(pen);
        for item in &gear.items {
            let places = [
                (gear.main(), "wielded"),
                (gear.offhand(), "off hand"),
                (gear.armour(), "worn"),
                (gear.shield(), "on the arm"),
                (gear.is_worn(item).then_some(item), "worn"),
            ];
            let places =
                places.into_iter().filter(|(used, _)| *used == Some(item)).map(|(_, place)| place.to_owned());
            let notes = list(
                item.dice(rules).map(ToString::to_string).into_iter().chain(places).chain(spells_on(item)),
            );
            say!(pen, "• {}{}", gear::item(item), when(!notes.is_empty(), format!(" ({notes})")));
        }
        if gear.items.is_empty() {
            say!(pen, "Nothing yet. Try `/gear add sword, leather, shield`.");
        }
        if !gear.loosed.is_empty() {
            say!(pen, "Loosed, for `/recover`: {}", some_of(gear.loosed.iter().map(gear::item)));
        }
    }
}

impl Tell for SpellBook {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "**{}'s spellbook**", self.0.creature.name);
        self.0.tell_magic(pen);
        let mut spells = repertoire(&self.0.sheet, &self.0.rules);
        spells.sort_by_key(|(_, level)| *level);
        spells.iter().for_each(|(name, level)| say!(pen, "• {name} (level {level})"));
        if spells.is_empty() {
            say!(pen, "No spells yet. Write the first in with `/spell add`.");
        }
    }
}

impl Pen {
    /// What a GM may want of a foe, beyond its line.
    pub fn foe_details(&mut self, standing: &Standing, is_named: bool) {
        self.about(&standing.vitals, |pen, vitals| {
            let Some(foe) = &vitals.foe else { return };
            let powers = Some(in_brief(&foe.written(), foe.notes.is_some())).filter(|it| !it.is_empty());
            let facts = [
                foe.xp.map(|xp| format!("{} xp", grouped(xp))),
                foe.treasure.as_ref().map(|it| format!("treasure {it}")),
                foe.notes.as_ref().map(ToString::to_string).or(powers.clone()),
            ];
            let facts: Vec<_> = facts.into_iter().flatten().collect();
            if !facts.is_empty() {
                say!(
                    pen,
                    "-# {}{}",
                    when(is_named, format!("{}: ", pen.someone(&standing.who))),
                    facts.join("; ")
                );
            }
            powers
                .iter()
                .filter(|_| foe.notes.is_some())
                .for_each(|powers| say!(pen, "-# Read as: {powers}"));
        });
    }
}

pub fn foe_figures(foe: &Foe) -> String {
    let marks = [
        (foe.undead == Some(true), ", undead"),
        (foe.backstab_immune, ", immune to backstabs"),
        (foe.uses_death_rule, ", dies like a character"),
    ];
    let marks: String = marks.into_iter().map(|(holds, words)| when(holds, words)).collect();
    let size = foe
        .class
        .as_ref()
        .map_or(format!("HD {}", foe.hit_dice), |class| format!("{class} {}", foe.hit_dice));
    format!("{size}, {}, morale {}{marks}", escape(&attack_routine(foe)), foe.morale)
}
