//! Requests to confirm an address. Each is a notice, and a row that counts against the quotas.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction, sql};

use crate::model::{
    confirmation::{GUESSES_AT_A_CODE, Limits},
    contact::Contact,
    ids::{AddressHash, ContactId, NoticeId},
    notice::NoticeRef,
    person::HolderHash,
};

/// The request that is awaiting its answer.
pub async fn request_to(reader: &Reader, contact: &Contact) -> Result<Option<NoticeRef>> {
    sql("SELECT * FROM notices WHERE person_id = $1 AND kind = 'confirmation' AND event_id = $2")
        .bind(&contact.person)
        .bind(&contact.id)
        .optional(reader)
        .await
}

/// Deletes the request, and says whether there was one.
pub async fn withdraw(transaction: &Transaction, contact: &Contact) -> Result<bool> {
    let removal =
        sql("DELETE FROM notices WHERE person_id = $1 AND kind = 'confirmation' AND event_id = $2");
    Ok(removal.bind(&contact.person).bind(&contact.id).run(transaction).await? > 0)
}

/// A code that has had all its guesses does not count.
pub async fn is_queued_or_sent_since(
    reader: &Reader,
    contact: &ContactId,
    since: Timestamp,
) -> Result<bool> {
    let query = sql(
        "SELECT id FROM notices JOIN deliveries ON notice_id = id
             WHERE contact_id = $1 AND kind = 'confirmation' AND (SELECT guesses FROM contacts WHERE contacts.id = $1) < $3
                 AND (deliveries.state = 'queued' OR (deliveries.state = 'sent' AND sent_at > $2))",
    );
    query.bind(contact).bind(since).bind(GUESSES_AT_A_CODE).exists(reader).await
}

pub async fn is_over_quota(
    reader: &Reader,
    recipient: &AddressHash,
    asker: Option<&HolderHash>,
    Limits { for_address, for_asker, .. }: &Limits,
) -> Result<bool> {
    sql("SELECT 1 AS rationed
             WHERE (SELECT COUNT(*) FROM confirmations WHERE mailbox = $1 AND sent_at > $2) >= $3
                OR (SELECT COUNT(*) FROM confirmations WHERE asker = $4 AND sent_at > $5) >= $6")
    .bind(recipient)
    .bind(for_address.since)
    .bind(for_address.most)
    .bind(asker)
    .bind(for_asker.since)
    .bind(for_asker.most)
    .exists(reader)
    .await
}

pub async fn count_request(
    transaction: &Transaction,
    recipient: &AddressHash,
    asker: Option<&HolderHash>,
    now: Timestamp,
) -> Result<()> {
    sql("INSERT INTO confirmations (mailbox, asker, sent_at) VALUES ($1, $2, $3)")
        .bind(recipient)
        .bind(asker)
        .bind(now)
        .execute(transaction)
        .await
}

pub async fn reset_quota(transaction: &Transaction, recipient: &AddressHash) -> Result<()> {
    sql("DELETE FROM confirmations WHERE mailbox = $1").bind(recipient).execute(transaction).await
}

pub async fn reset_guesses(transaction: &Transaction, contact: &ContactId) -> Result<()> {
    sql("UPDATE contacts SET guesses = 0 WHERE id = $1").bind(contact).execute(transaction).await
}

/// Counts a guess at the code. Gives the request, unless it is older than `since` or has had `most`.
pub async fn guess_at(
    transaction: &Transaction,
    contact: &Contact,
    since: Timestamp,
    most: u32,
) -> Result<Option<NoticeId>> {
    let count = sql("UPDATE contacts SET guesses = guesses + 1 WHERE id = $1 AND guesses < $2");
    if count.bind(&contact.id).bind(most).run(transaction).await? == 0 {
        return Ok(None);
    }
    sql("SELECT id FROM notices WHERE person_id = $1 AND kind = 'confirmation' AND event_id = $2 AND created_at > $3")
        .bind(&contact.person)
        .bind(&contact.id)
        .bind(since)
        .optional(transaction)
        .await
}
