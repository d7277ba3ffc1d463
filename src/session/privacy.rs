//! `/privacy forget`: the records, the log and the undo data lose what is the caller's, in one transaction.

use super::record::Record;
use super::reply::{Manner, Replied};
use super::run::{Asker, Session};
use crate::game::admin::privacy::{self, Forgotten};
use crate::game::play::Visit;
use crate::view::pen::Sight;

pub async fn forget(asker: &dyn Asker) -> Replied {
    let (mut session, user) = (Session::begin(asker).await?, asker.errand().caller.user);
    let mut undo_data = match session.lease() {
        Ok(lease) => lease.undo_data_about(user).await?,
        Err(_) => Vec::new(),
    };
    let act = |visit: &mut Visit, record: &mut Record| {
        for campaign in visit.guild.campaigns.values() {
            let own = undo_data.iter_mut().filter(|it| it.campaign == campaign.id);
            campaign.forget_in_undo_data(user, own.filter_map(|it| it.earlier.as_mut()).collect());
        }
        (record.commit.forgotten, record.commit.undo_data) = (Some(user), undo_data);
        for departure in privacy::forget(visit) {
            record.dm_each_gm(&visit.guild.campaigns[&departure.campaign], None, Sight::Gm.read(&departure));
        }
        record.outcome(visit, Manner::Private, |_| Ok(Forgotten))
    };
    session.act(act).await
}
