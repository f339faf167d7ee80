//! Deletes the rows that were kept only to refuse a repeat. They are nobody's, so no lock guards
//! them, and a row that another transaction is changing is left for the next time.

use jiff::Timestamp;
use lasthop_db::{Result, Transaction, sql};

#[derive(Clone, Copy)]
pub enum Repeats {
    Tickets,
    Confirmations,
    Bounces,
    PaidMessages,
}

macro_rules! delete_from {
    ($table:literal, $time:literal) => {
        sql(concat!(
            "DELETE FROM ",
            $table,
            " WHERE rowid IN (
                 SELECT rowid FROM ",
            $table,
            " WHERE ",
            $time,
            " <= $1 ORDER BY ",
            $time,
            " LIMIT $2)"
        ))
        .on_postgres(concat!(
            "DELETE FROM ",
            $table,
            " WHERE ctid = ANY(ARRAY(
                 SELECT ctid FROM ",
            $table,
            " WHERE ",
            $time,
            " <= $1 ORDER BY ",
            $time,
            " LIMIT $2 FOR UPDATE SKIP LOCKED))"
        ))
    };
}

/// Deletes up to `most` that are no later than `time`, and says how many.
pub async fn delete_until(
    transaction: &Transaction,
    repeats: Repeats,
    time: Timestamp,
    most: u32,
) -> Result<u64> {
    let delete = match repeats {
        Repeats::Tickets => delete_from!("tickets", "used_at"),
        Repeats::Confirmations => delete_from!("confirmations", "sent_at"),
        Repeats::PaidMessages => delete_from!("paid_messages", "sent_at"),
        Repeats::Bounces => delete_from!("bounces", "created_at"),
    };
    delete.bind(time).bind(most).run(transaction).await
}
