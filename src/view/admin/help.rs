//! `/help`.

use crate::text::keywords;

keywords! {
    #[derive(Default)]
    pub enum Topic { #[default] Start, Dice, Fights, Secrets, ByPost, Characters, Magic, Treasure, Dungeon, Powers }
}

pub fn help(topic: Topic) -> &'static str {
    match topic {
        Topic::Start => {
            "**From nothing to a first roll**
1. GM: `/campaign create name:Barrow rules:classic` (or `hyborian`).
2. Everyone: `/play`. It opens your own panel, where a player makes a character and the GM runs the game.
Commands are the fast way, and nobody needs them. Any dice: `/roll dice:1d20+5`.
A slip? `/undo`. A house rule? `/rule`. Your data? `/privacy`.
By task, `/help topic:` `characters`, `fights`, `magic`, `treasure`, `dungeon`, `powers`, `dice`, `secrets`, `by-post`."
        }
        Topic::Characters => {
            "**Characters**
`/char roll` rolls scores, and buttons do the rest. From paper: `/char create`.
`/sheet` and `/party` show how things stand.
`/skill`, `/save` and `/check` try something.
`/retainer hire` finds help.
`/char set` corrects a number."
        }
        Topic::Magic => {
            "**Magic**
`/cast spell:sleep target:Goblin` settles the whole spell.
`/spell add` writes a starting spell in the book, and `/spell study` learns more.
`/spell prepare` keeps the day's list, if your table does.
`/skill name:turn undead` is the cleric's.
`/time` shows what is running out. `/effect` adds or ends anything else."
        }
        Topic::Treasure => {
            "**Treasure**
GM: `/treasure add` takes a line as a module prints it. Or `/treasure roll type:B`.
`/treasure share` splits it, and `/treasure bank` awards the experience.
A magic item is the GM's secret until `/treasure reveal`.
Players: `/buy`, `/sell`, `/give` and `/gear`."
        }
        Topic::Dungeon => {
            "**The dungeon and the road** (GM)
`/delve start`, and then each `/turn` burns light and checks for wanderers.
Players `/light` a torch.
`/encounter` rolls who comes, for your eyes only.
`/foe paste` takes a stat line, and `/table add` a random table.
`/table hook` makes a table a house rule.
`/travel` crosses the wilds. `/scene split` parts the party."
        }
        Topic::Powers => {
            "**Powers** (GM)
`/use name:breath who:Red Dragon target:party`. `/foe power` shows a foe's, or adds to them:
`breath (3 a day): 6d6 fire, save breath half`
`sting (on hit): save poison -2 or dies in 1d4 turns`
`gaze (each round): save petrify or petrified`
`grip (on hit): held fast (each round 1d6) while it lives`
`acid (when struck): 1d4 acid` · `rock: attack 3d6 ranged`
`hex: save spells or cursed (-2 to hit) for 1 day, gm \"it itches\"`
`casts sleep, 2 web` · `like troll`
Traits: `undead, hurt only by silver/magic, immune to fire/sleep, regenerates 2`
Put `;` between them. Other steps: `heal 1d6`, `drain 1`, `cure blind`, `summon 2d4 Wolf`, `50% …`, `if elf then … else …`.
An item is written the same way: `/gear make item:wand of frost does:3d6 cold, save wands half charges:2d6`."
        }
        Topic::Dice => {
            "**Dice**
`1d20+5`, `3d6x10`, `d%`: sums, products, any size of die
`4d6k3`, `2d20kl1`, `4d6d1`: keep the highest, keep the lowest, drop the lowest
`3d6!`, `4d6ro1`, `4d6rr<3`: explode, reroll once, reroll until clear
`1d20+5>=14`, `2-in-6`: success or failure
`6#3d6`, `1d20; 1d8`: several rolls
`1d20+str kick the door`: your sheet's modifier, and a label
`/macro save` names a roll. `/odds` gives exact chances, and `/stats` judges the table's luck."
        }
        Topic::Fights => {
            "**Fights**
GM: `/foe add name:goblin count:2d4`, then `/fight start`. **Play**, on the tracker, has the rest.
Or type it. Players: `/attack target:Goblin 2`, `/cast`, `/tend`, `/done`.
GM: `/attack who:Goblin target:party`, `/morale`, `/next`, `/fight end`.
Foes on paper? `/attack ac:5`, `/damage` and `/heal`.
`/turn` passes ten minutes, and `/rest` the night."
        }
        Topic::Secrets => {
            "**Secrets**
A dying character's countdown, every `/secret` roll and a skill such as listening go to each GM by DM.
Players never see a foe's hit points, armour class, saves or morale, nor that a hidden foe exists.
`/screen` lists it all privately, even if your DMs are closed. `/reveal` and `/foe reveal` publish."
        }
        Topic::ByPost => {
            "**Playing by post**
`/say` posts in character, and rolls any `[[1d20+str]]` in it. `/whisper` is a word with the GM.
`/catchup` says what you missed. `/done` ends your round.
`/orders`, `/away` and `/quiet` are for when you cannot answer.
GM: `/campaign set setting:pace value:24h` sets deadlines, and `/request` asks for rolls.
`/nudge`, `/extend` and `/campaign pause` keep the pace. `/note` is your notebook.
`/log` has it all."
        }
    }
}
