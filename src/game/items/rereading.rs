//! Reading the names of items again, for a campaign or a rule set that has come from a file.

use crate::campaign::state::Campaign;
use crate::rules::treasure::item::Item;

pub fn read_names(campaign: &mut Campaign, is_wanted: fn(&Item) -> bool) {
    let rules = campaign.rules();
    let read = |item: &mut Item| {
        if is_wanted(item) {
            item.read_name(&rules);
        }
    };
    for id in campaign.creatures.keys_where(|it| !it.is_foe()) {
        let sheet = campaign.creatures.edit(id).character_mut();
        sheet.into_iter().flat_map(|it| it.gear.all_items_mut()).for_each(read);
    }
    for id in campaign.scenes.keys_where(|it| !it.haul.magic.is_empty()) {
        campaign.scenes.edit(id).haul.magic.iter_mut().for_each(read);
    }
    for key in campaign.stashes.keys_where(|it| !it.items.is_empty()) {
        campaign.stashes.edit(key).items.iter_mut().for_each(read);
    }
}
