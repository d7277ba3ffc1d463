//! The words that give a list its shape. Any other word is part of a name.

use super::coin::Coin;
use crate::reading::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Money(Coin),
    Count,
    /// A count with its `x`, which may stand after the name.
    Times,
    /// A length, a weight or the like, which is no count.
    Measure,
    Bonus(i64),
    /// Brackets and all that is in them.
    Aside,
    Comma,
    /// A colon, or a dash on its own.
    Colon,
    /// A semicolon, a bullet or a new line.
    Break,
    FullStop,
    And,
    Or,
    Article,
    /// Says that a price follows.
    Worth,
    /// `@`, which also says that the price is for each.
    At,
    Each,
    Total,
    /// What follows is inside, or belongs to, what came before.
    Holds,
    Is,
    /// What follows describes what came before.
    Link,
    /// Says nothing about what a thing is.
    Filler,
    Name,
}

const ROLES: [(Role, &str); 11] = [
    (Role::And, "and & plus +"),
    (Role::Or, "or but though although otherwise"),
    (Role::Article, "a an the another some several his her their"),
    (
        Role::Worth,
        "worth value valued values valuing val price priced cost costs costing fetch fetches fetching sell \
         sells sold appraised appraises =",
    ),
    (Role::At, "@ x"),
    (Role::Each, "each ea apiece per"),
    (Role::Total, "total totals totaling totalling altogether together combined collectively all"),
    (
        Role::Holds,
        "contain contains containing contained hold holds holding has have had carry carries carrying wear \
         wears wearing find finds found include includes including consists consisting hides conceals \
         concealing reveals yields keeps lie lies rests sits hang hangs stands gleams glitters",
    ),
    (Role::Is, "is are was were be weighs weigh radiates detects actually really"),
    (
        Role::Link,
        "of with in on at to for from by if as inside within under underneath beneath behind among amongst \
         around into near atop between beside when that which whose vs versus against depicting showing \
         bearing weighing along beyond above below upon through across",
    ),
    (
        Role::Filler,
        "it its it's they them these those this there here also about approximately approx roughly nearly \
         up least over only just still can could will would may might easily perhaps now well \
         respectively more other others base ~",
    ),
];

pub fn role(word: &str) -> Role {
    let word = word.trim_end_matches('.');
    match ROLES.iter().find(|(_, words)| is_among(word, words)) {
        Some(&(role, _)) => role,
        None if word.contains(char::is_alphanumeric) || !word.is_ascii() => Role::Name,
        None => Role::Filler,
    }
}

pub const PLACES: &str = "in on inside within under beneath behind among around along near atop";

/// Their full stops end no sentence.
pub const ABBREVIATIONS: &str = "vs p pg approx ea no st ft lb lbs oz val";

pub const MEASURES: &str = "ft foot feet inch yard mile league lb pound oz ounce kg cn charge slot hp xp hd \
                            handed level percent";

/// A pair of these is one thing.
pub const PAIRED: &str = "boot glove gauntlet bracer shoe sandal slipper trouser breech spectacle goggle \
                          manacle shackle dice scissor shear tong plier scale greave spur";

pub const METALS: &str = "platinum gold electrum silver copper";

pub const COINS: &str = "coin coinage piece penny pennies pence shilling ducat florin sovereign mark cash \
                         change money currency";

/// What settings call their coins, after a metal.
pub const LOCAL_COINS: &str =
    "sun moon star noble royal imperial guilder groat dinar dirham drachma obol thaler";

/// However many there are of these in gold or silver, they are not a setting's own coins.
pub const NOT_COINS: &str =
    "arrow bolt quarrel bullet stone bead ring bar ingot nugget button nail spike pin";

/// A sum in brackets after one of these is its contents, and not its price.
pub const PURSES: &str = "purse pouch sack bag pocket treasure hoard loot stash cache pile";

/// These make it the purse's own price.
pub const FINE: &str = "velvet embroidered jewelled jeweled ornate carved gilded inlaid fine lacquered";

pub const CONTAINERS: &str = "chest box coffer urn jar pot crate barrel casket case strongbox lockbox trunk \
                              backpack pack satchel basket string collection";

/// `quiver of 20 arrows` is read as the arrows alone.
pub const QUIVERS: &str = "quiver case sheaf bundle";

/// A sum beside one of these is its price.
pub const VALUABLES: &str = "gem gemstone jewel jewelry jewellery agate amber amethyst aquamarine \
    bloodstone carnelian citrine coral crystal diamond emerald garnet jade jasper jet lapis malachite \
    moonstone obsidian onyx opal pearl peridot quartz ruby sapphire spinel topaz tourmaline turquoise zircon \
    amulet anklet armband bangle bead bracelet brooch chain circlet clasp comb crown diadem earring locket \
    medallion necklace pendant pin ring tiara torc bowl candlestick chalice cup ewer goblet plate platter \
    figurine idol statue statuette painting tapestry rug vase mask mirror sceptre scepter art object ingot \
    bar nugget dust fur pelt silk spice incense perfume wine ivory trinket silverware";

/// Words that leave a name unfinished, so that it goes on past a comma or an `and`.
pub const ADJECTIVES: &str = "gold golden silver platinum electrum copper bronze brass iron ivory ebony bone \
    jade large long small tiny huge heavy thin fine ornate old ancient beautiful rare black white red green blue \
    purple yellow";

/// Coins that these have `each` are carried, and are no price.
pub const BEARERS: &str = "man men guard bandit brigand soldier warrior acolyte cultist corpse body skeleton dwarves \
    elves goblin hobgoblin kobold orc gnoll bugbear ogre male female";

pub const MAGIC: &str = "potion philter philtre elixir scroll wand spellbook grimoire";

pub const ENCHANTED: &str = "magic magical enchanted cursed";

/// Words that say only what sort of magic the last thing has.
pub const POWERS: &str =
    "curse faintly strongly flame flaming tongue frost brand dancing vorpal defender intelligent";

/// The starts of words for what a module tells the GM of a valuable, and a finder cannot see.
pub const SECRETS: &str = "hidden hide secret conceal disguis fake false counterfeit forged forgery imitation replica \
    faux sham phon bogus paste worthless illus phantas trap booby poison venom toxic contaminat diseas infect plague \
    explo curse accurse hexed haunt possess magic enchant ensorcel evil animat sentient mimic polymorph stolen loot \
    actually really apparent seeming";

/// The ends of words for weapons and armour. What follows one in a magic item's name is its power.
pub const ARMS: &str = "sword dagger mace hammer axe spear arrow bolt shield armour armor mail bow flail club lance \
    javelin sling scimitar halberd trident";

/// These stay where they are, so a price is for what is set in them.
pub const FIXTURES: &str =
    "door gate wall floor ceiling altar pillar column arch fountain sarcophagus tomb room";

/// Magic when `of` follows, unless a material does.
pub const MAGIC_WITH_OF: &str = "ring staff rod amulet cloak boots helm gauntlets girdle bracers brooch \
    medallion scarab talisman periapt robe horn broom carpet sword dagger mace hammer axe spear arrow shield \
    armour armor mail chainmail bow gloves hat cape circlet necklace ointment";

pub const MAGIC_NAMES: [&str; 16] = [
    "mirror of life trapping",
    "efreeti bottle",
    "drums of panic",
    "elemental summoner",
    "luckstone",
    "ioun stone",
    "bag of holding",
    "bag of devouring",
    "rope of climbing",
    "crystal ball",
    "elven cloak",
    "elven boots",
    "displacer cloak",
    "flying carpet",
    "flying broom",
    "spell book",
];

pub const NOT_MAGIC: &str = "non-magical nonmagical mundane not empty blank case tube";

pub const MATERIALS: &str = "wood oak stone steel leather wool glass key tooth teeth ale mead";

/// A sum beside one of these changes hands, and may not be lying there to take.
pub const DEALINGS: &str = "pay pays paid paying cost costs bribe bribed toll wager bet bets play reward offer offers \
    offering fee charge charges ransom owes demands bounty ask asks asking spend spends purchased";

/// How a word ends that describes a thing, rather than names it.
pub const DESCRIBING_ENDS: &str = "ed ing ous ful ive al ic less able ible ent ant ish y";

/// Words with such an ending that say only what anyone can see.
pub const VISIBLE: &str = "carved jewelled jeweled bejewelled bejeweled gilded engraved etched inlaid encrusted studded \
    plated embroidered painted lacquered polished enamelled enameled embossed decorated framed handled hilted bound \
    shaped trimmed lined beaded braided coiled twisted winged horned crowned feathered striped spotted coloured colored \
    faceted flawed flawless tarnished rusted dented chipped cracked battered faded mildewed stained matched matching \
    rolled folded sealed powdered dried stuffed hammered wrought glowing sparkling glittering gleaming shining \
    drinking serving wedding hunting playing walking ceremonial royal crystal coral opal metal oval floral ornamental \
    decorative massive exotic ceramic metallic elegant magnificent brilliant transparent translucent elephant serpent \
    giant pendant precious semiprecious gorgeous fabulous enormous beautiful dwarvish elvish orcish fish dish ruby \
    ivory ebony mahogany chalcedony clay grey gray fancy gaudy dusty rusty shiny dirty grimy holy jewelry jewellery \
    family trophy brandy whisky bed king ring wing string table sable";
