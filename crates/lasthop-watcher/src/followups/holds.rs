//! Deliveries that wait on purpose: a mail behind a push, or anything in quiet hours.

use jiff::Timestamp;
use lasthop_db::{Result, Row, Transaction, Work, sql};

use crate::{contacts::Address, outbox::Outbox};

#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Hold {
    Escalation,
    Quiet,
}

impl Hold {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Escalation => "it goes only if the push fails or is not seen",
            Self::Quiet => "it waits for the end of quiet hours",
        }
    }
}

macro_rules! release_where {
    ($condition:literal) => {
        sql(concat!(
            "UPDATE deliveries SET hold = NULL, held_until = NULL, reason = NULL, due_at = $2
             WHERE state = 'queued' AND ",
            $condition,
            " RETURNING thread, (SELECT address FROM contacts WHERE id = contact_id) AS address"
        ))
    };
}

/// Each is held again at its attempt, if the new hours still cover it.
pub async fn reconsider_quiet_hours(
    transaction: &Transaction,
    person: &str,
    now: Timestamp,
) -> Result<()> {
    let release = release_where!(
        "hold = 'quiet' AND contact_id IN (SELECT id FROM contacts WHERE person_id = $1)"
    );
    wake(transaction, release.bind(person).bind(now).all(transaction, read).await?, now).await
}

/// Lets the mails go if every push has failed, even if only once.
pub async fn escalate_if_stranded(
    transaction: &Transaction,
    notice: i64,
    now: Timestamp,
) -> Result<()> {
    let release = release_where!(
        "notice_id = $1 AND hold = 'escalation' AND NOT EXISTS (
             SELECT state FROM deliveries AS push WHERE notice_id = $1 AND COALESCE(hold, '') <> 'escalation'
                 AND (state = 'sent' OR (state = 'queued' AND (reason IS NULL OR hold = 'quiet')))
         )"
    );
    wake(transaction, release.bind(notice).bind(now).all(transaction, read).await?, now).await
}

/// For a notice that has been seen: neither what is held nor a reminder is needed any more.
pub async fn cancel(transaction: &Transaction, notice: i64) -> Result<()> {
    sql("UPDATE deliveries SET state = 'cancelled', reason = 'the notice was seen'
         WHERE notice_id = $1 AND state = 'queued' AND (hold IS NOT NULL OR reminder > 0)")
    .bind(notice)
    .run(transaction)
    .await
    .map(drop)
}

fn read(row: &Row) -> Result<(String, Address)> {
    Ok((row.get("thread")?, row.json("address")?))
}

async fn wake(
    transaction: &Transaction,
    threads: Vec<(String, Address)>,
    now: Timestamp,
) -> Result<()> {
    for (thread, address) in threads {
        Outbox::QUEUE.add(transaction, &address.lane(), &thread, now).await?;
    }
    Ok(())
}
