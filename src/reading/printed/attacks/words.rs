//! The words that tell an attack's name from its effect.

use crate::reading::amounts::number_in;
use crate::reading::prelude::*;

const WEAPONS: &str = "weapon claw bite talon beak horn hoof hooves tusk gore butt headbutt kick fist \
    punch slam blow touch tail sting stinger tentacle pincer pinch paw wing jaw fang teeth mandible \
    pseudopod tongue spine spike rake ram trample stomp crush squeeze hug swarm gaze breath spit spray \
    spore spell magic song scream wail bolt ray blast lash slap smash strike swipe peck antler arm leg \
    head branch vine tendril hook hand snakebite feeler sword longsword shortsword broadsword greatsword \
    scimitar sabre rapier cutlass blade dagger knife knives axe handaxe battleaxe mace club cudgel flail \
    hammer warhammer maul morningstar staff quarterstaff spear lance pike halberd polearm glaive trident \
    javelin bow longbow shortbow crossbow arrow sling dart whip pick scythe sickle rock boulder melee \
    missile ranged unarmed";

/// The starts of words for what a hit does besides damage.
const EFFECTS: &str = "poison venom paraly petrif drain energy disease save charm sleep stun special \
    blind confus curse grab grappl constrict swallow entangl engulf fear death level infect weaken \
    lycanthrop";

/// Words that are no part of a name.
const FILLER: &str = "a an the by as with for of at to hit does deals doing per type damage dmg dam \
    point points pts hp atk attack attacks none nil see below above description text varies variable \
    it they on than dc vs slashing piercing bludgeoning";
const JOINERS: &str = "or and plus x each all both twice";

/// After a number or dice, these show that it is not damage.
const UNITS: &str = "% ' \" ft feet foot yards round rounds rds turn turns hour hours day days minutes \
    level levels hd gp sp cp ep pp gold coins times in-6 str dex con int wis cha strength dexterity \
    constitution intelligence wisdom charisma";

pub fn is_weapon(token: &Token) -> bool {
    token.is_noun(WEAPONS)
}

pub fn is_plural_weapon(token: &Token) -> bool {
    is_weapon(token) && token.text.ends_with('s')
}

pub fn is_missile(token: &Token) -> bool {
    token.is_noun("bow longbow shortbow crossbow sling javelin thrown")
}

pub fn is_effect(token: &Token) -> bool {
    token.is("rot hug rend") || EFFECTS.split(' ').any(|start| starts_with(token.text, start))
}

pub fn is_filler(token: &Token) -> bool {
    token.is(FILLER)
}

pub fn is_unit(token: &Token) -> bool {
    token.is(UNITS)
}

/// A count in figures or as one word.
pub fn count(token: &Token) -> Option<i64> {
    token.number().or_else(|| Some(number_in(&[*token])?.0))
}

/// A word that is no filler, joiner or number, and so may be in a name.
pub fn is_plain(token: &Token) -> bool {
    token.is_word() && !is_filler(token) && !token.is(JOINERS) && count(token).is_none()
}
