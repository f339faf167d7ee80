//! Takes a message that costs money out of its lane's ration, before it is sent.

use jiff::Timestamp;
use lasthop_channels::{Outcome, Ration};
use lasthop_db::{Database, Result};

use crate::{
    model::{ids::AddressHash, notice::NoticeKind, outgoing::Outgoing, ration},
    store::{
        locks::RATION,
        paid_messages::{self, Paid},
    },
};

/// Gives the outcome of a message that may not go.
pub async fn refusal(
    database: &Database,
    outgoing: &Outgoing,
    ration: Ration,
    now: Timestamp,
) -> Result<Option<Outcome>> {
    let paid = Paid {
        message: &outgoing.message_id,
        lane: outgoing.address.lane(),
        to: AddressHash::of(&outgoing.address),
        is_confirmation: outgoing.content.kind == NoticeKind::Confirmation,
    };
    let transaction = database.write().await?;
    RATION.take(&transaction, [&paid.lane]).await?;
    let spent = paid_messages::spent(&transaction, &paid, now - ration::LASTS).await?;
    let refusal = spent.refusal(ration, paid.is_confirmation);
    if refusal.is_none() {
        paid_messages::count(&transaction, &paid, now).await?;
    }
    transaction.commit().await.map(|()| refusal)
}
