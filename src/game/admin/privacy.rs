//! A user's say over their own data.

use crate::game::play::Visit;
use crate::ids::CampaignId;
use crate::refusal::Refusable;
use crate::text::Name;

pub struct Privacy {
    pub refuses_dms: bool,
}

pub struct ForgetWarning;
pub struct Forgotten;

pub fn show(visit: &mut Visit, dms: Option<bool>) -> Refusable<Privacy> {
    let (people, user) = (&mut visit.guild.people, visit.caller.user);
    if let Some(wanted) = dms {
        people.edit_or_default(user).refuses_dms = !wanted;
    }
    Ok(Privacy { refuses_dms: people.get(&user).is_some_and(|person| person.refuses_dms) })
}

/// What a campaign's GMs are told when someone who took part in it is forgotten. It holds no id of theirs.
pub struct Departure {
    pub campaign: CampaignId,
    pub name: Name,
    pub was_gm: bool,
    pub characters: Vec<Name>,
}

/// Removes the caller's id and words from every campaign in the server.
pub fn forget(visit: &mut Visit) -> Vec<Departure> {
    let (user, mut departures) = (visit.caller.user, Vec::new());
    visit.guild.people.remove(user);
    for campaign in visit.guild.sound() {
        let theirs = campaign.creatures.values().filter(|it| it.belongs_to(user));
        let (characters, was_gm): (Vec<_>, _) =
            (theirs.map(|it| it.name.clone()).collect(), campaign.is_gm(user));
        if was_gm || !characters.is_empty() || campaign.tallies.last_acted.contains_key(&user) {
            departures.push(Departure {
                campaign: campaign.id,
                name: campaign.setup.name.clone(),
                was_gm,
                characters,
            });
        }
        campaign.forget(user);
    }
    departures
}
