//! Takes an attempt that costs money out of its channel's ration, before it is made.

use jiff::Timestamp;
use lasthop_channels::{Attempt, Ration};
use lasthop_db::{Database, Result};

use crate::{
    model::{
        notice::{Content, NoticeKind},
        outgoing::Outgoing,
    },
    store::{locks::RATION, paid_messages},
};

/// An attempt stays counted unless it is known to have sent nothing.
pub async fn within(
    ration: Ration,
    database: &Database,
    Outgoing { address, content, .. }: &Outgoing,
    sending: impl Future<Output = Result<Attempt>>,
    now: Timestamp,
) -> Result<Attempt> {
    let (transaction, is_confirmation) = (database.write().await?, is_for_anyone_to_ask(content));
    RATION.take(&transaction, [address.kind().name()]).await?;
    let spent = paid_messages::spent(&transaction, address.kind(), Some(address), now).await?;
    if let Some(refusal) = spent.refusal(ration, is_confirmation) {
        return transaction.commit().await.map(|()| refusal.into());
    }
    let paid = paid_messages::count(&transaction, address, is_confirmation, now).await?;
    transaction.commit().await?;

    let attempt = sending.await?;
    if !attempt.outcome.may_have_gone_out() {
        let transaction = database.write().await?;
        paid_messages::take_back(&transaction, &paid).await?;
        transaction.commit().await?;
    }
    Ok(attempt)
}

/// These have a ration of their own, so that they cannot use up that of the notices.
fn is_for_anyone_to_ask(content: &Content) -> bool {
    content.kind == NoticeKind::Confirmation
        || (content.kind == NoticeKind::Code && content.data.contains_key("connects"))
}
