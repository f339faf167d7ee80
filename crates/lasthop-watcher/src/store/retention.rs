//! Finds the watches, people and contacts that are no longer needed.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction, sql};

use crate::model::{
    ids::ContactId,
    person::{HolderHash, PersonId},
    watch::Watch,
};

pub struct Review {
    pub person: PersonId,
    /// Whether a ticket made the person, and not a host.
    pub is_by_ticket: bool,
}

/// A watch is over only once its source has been asked since its end and each stored event has
/// reached it, because the case may have been reopened meanwhile, and once its person has been told
/// everything, even of a gap whose warning waits for the next day. If its end is no later than
/// `overdue`, it waits for none of that.
pub async fn watches_that_are_over(
    reader: &Reader,
    now: Timestamp,
    overdue: Timestamp,
    most: u32,
) -> Result<Vec<Watch>> {
    sql("SELECT watches.* FROM watches JOIN subscriptions ON subscriptions.id = subscription_id
         WHERE ends_at <= $1 AND (ends_at <= $2 OR (polled_at >= ends_at AND has_untold_gap = 0 AND has_held_news = 0 AND NOT EXISTS (
             SELECT id FROM fan_outs WHERE fan_outs.subscription_id = subscriptions.id
         ) AND NOT EXISTS (
             SELECT notice_id FROM notices JOIN deliveries ON notice_id = notices.id
             WHERE watch_id = watches.id AND deliveries.state = 'queued'
         ))) LIMIT $3")
    .bind(now)
    .bind(overdue)
    .bind(most)
    .all(reader)
    .await
}

pub async fn due_reviews(reader: &Reader, now: Timestamp, most: u32) -> Result<Vec<Review>> {
    let due = sql(
        "SELECT id, holder FROM people WHERE review_at <= $1 AND is_erased = 0 ORDER BY review_at LIMIT $2",
    );
    let rows: Vec<(PersonId, Option<HolderHash>)> = due.bind(now).bind(most).all(reader).await?;
    let review =
        |(person, holder): (_, Option<_>)| Review { person, is_by_ticket: holder.is_some() };
    Ok(rows.into_iter().map(review).collect())
}

pub async fn is_review_due(reader: &Reader, person: &PersonId, now: Timestamp) -> Result<bool> {
    let query = sql("SELECT id FROM people WHERE id = $1 AND review_at <= $2");
    query.bind(person).bind(now).exists(reader).await
}

/// Whether the person has had a direct notice since `since`, or has a live watch. If a ticket made
/// them, the watch counts only with a contact that is confirmed, or was added since then.
pub async fn is_in_use(reader: &Reader, review: &Review, since: Timestamp) -> Result<bool> {
    sql("SELECT 1 AS needed
                 WHERE EXISTS (SELECT id FROM notices WHERE person_id = $1 AND kind = 'direct' AND created_at > $2)
                    OR (EXISTS (SELECT id FROM watches WHERE person_id = $1 AND subscription_id IS NOT NULL)
                        AND ($3 = 0 OR EXISTS (SELECT id FROM contacts WHERE person_id = $1 AND removal IS NULL AND (confirmed = 1 OR created_at > $2))))")
        .bind(&review.person)
        .bind(since)
        .bind(review.is_by_ticket)
        .exists(reader)
        .await
}

/// Contacts that were added no later than `time`, and that nobody has confirmed or approved: up to
/// `most` of each kind.
pub async fn pending_contacts(
    reader: &Reader,
    time: Timestamp,
    most: u32,
) -> Result<Vec<(ContactId, PersonId)>> {
    let mut pending = Vec::new();
    for query in [
        "SELECT id, person_id FROM contacts WHERE confirmed = 0 AND created_at <= $1 ORDER BY created_at LIMIT $2",
        "SELECT id, person_id FROM contacts WHERE awaits_approval = 1 AND created_at <= $1 ORDER BY created_at LIMIT $2",
    ] {
        pending
            .extend(sql(query).bind(time).bind(most).all::<(ContactId, PersonId)>(reader).await?);
    }
    Ok(pending)
}

/// Does nothing unless the contact is still the person's, and still pending.
pub async fn delete_pending_contact(
    transaction: &Transaction,
    id: &ContactId,
    person: &PersonId,
) -> Result<()> {
    sql("DELETE FROM contacts WHERE id = $1 AND person_id = $2 AND (confirmed = 0 OR awaits_approval = 1)")
        .bind(id)
        .bind(person)
        .execute(transaction)
        .await
}
