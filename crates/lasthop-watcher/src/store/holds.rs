//! Releases deliveries that wait on purpose.

use jiff::Timestamp;
use lasthop_channels::Address;
use lasthop_db::{FromRow, Result, Transaction, sql};

use crate::model::{
    ids::{NoticeId, ThreadId},
    person::PersonId,
};

/// A delivery that is due now.
#[derive(FromRow)]
pub struct Released {
    pub thread: ThreadId,
    #[row(json)]
    pub address: Address,
}

macro_rules! release_where {
    ($($condition:literal),+) => {
        concat!(
            "UPDATE deliveries SET hold = NULL, held_until = NULL, reason = NULL, due_at = $2
             WHERE state = 'queued' AND ",
            $($condition,)+
            " RETURNING thread, (SELECT address FROM contacts WHERE id = contact_id) AS address"
        )
    };
}

pub async fn release_quiet(
    transaction: &Transaction,
    person: &PersonId,
    now: Timestamp,
) -> Result<Vec<Released>> {
    let release = release_where!(
        "hold = 'quiet' AND contact_id IN (SELECT id FROM contacts WHERE person_id = $1)"
    );
    sql(release).bind(person).bind(now).all(transaction).await
}

/// Releases those whose turn is next. It releases nothing while an earlier one has been sent, or has
/// yet to fail once.
pub async fn release_escalations(
    transaction: &Transaction,
    notices: &[NoticeId],
    now: Timestamp,
) -> Result<Vec<Released>> {
    macro_rules! where_notice {
        ($condition:literal) => {
            release_where!($condition, " AND hold = 'escalation' AND NOT EXISTS (
                 SELECT state FROM deliveries AS earlier
                 WHERE notice_id = deliveries.notice_id AND CASE WHEN hold = 'escalation'
                     THEN state = 'queued' AND held_until < deliveries.held_until
                     ELSE state = 'sent' OR (state = 'queued' AND (reason IS NULL OR hold = 'quiet')) END
             )")
        };
    }
    let release = sql(where_notice!("notice_id = $1"));
    let release = release.on_postgres(where_notice!("notice_id = ANY($1)"));
    release.bind_each(notices).bind(now).all(transaction).await
}
