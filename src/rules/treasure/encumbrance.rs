//! H10: encumbrance and movement.

use crate::rules::book::kinds::Bulk;
use crate::rules::book::rules::Rules;
use crate::rules::party::sheet::Sheet;
use crate::text::keywords;

const COINS_AN_ITEM: i64 = 100;

keywords! {
    pub enum Burden { Unencumbered, Lightly, Heavily, Severely, OverEncumbered }
}

pub struct Load {
    pub items: i64,
    pub points: i64,
    pub burden: Burden,
}

impl Load {
    pub fn of(sheet: &Sheet, rules: &Rules) -> Self {
        let (mut items, mut points) = (sheet.coins.count() / COINS_AN_ITEM, 0);
        // A beast or a cart is led, not carried.
        for item in sheet.gear.items.iter().filter(|it| it.kind.is_some() || it.carrier(rules).is_none()) {
            let worn = sheet.gear.armour().is_some_and(|armour| armour == item);
            if worn {
                points += item.standard(rules).map_or(0, |standard| standard.points_worn.0);
            }
            let carried = item.count - i64::from(worn);
            match item.bulk(rules) {
                Bulk::Item => items += carried,
                Bulk::Bundle => items += carried.min(1),
                Bulk::Oversized => points += carried,
                Bulk::Tiny => {}
            }
        }
        let free = rules.class(sheet).extra_items.0
            + sheet.gear.working().map(|(_, it)| it.traits.carries.0).sum::<i64>();
        points += ((items - free - 1) / 5).clamp(0, 4);
        let burden = match points {
            ..=1 => Burden::Unencumbered,
            2 => Burden::Lightly,
            3 => Burden::Heavily,
            4 => Burden::Severely,
            5.. => Burden::OverEncumbered,
        };
        Self { items, points, burden }
    }

    /// Feet a turn when exploring, and feet a round when running.
    pub fn exploring(&self) -> i64 {
        120 - 30 * self.burden as i64
    }

    pub fn combat(&self) -> i64 {
        self.exploring() / 3
    }

    pub fn miles_by_road(&self) -> i64 {
        self.exploring() / 5
    }
}
