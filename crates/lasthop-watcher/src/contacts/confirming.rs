//! An address gets one mail that asks its owner to confirm it, and nothing else until they have.
//! Anyone can type a stranger's address, so those mails are rationed until one is answered.

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Reader, Transaction, sql};
use lasthop_serve::tokens::sha256_hex;

use super::{Address, Contact, ContactState, find};
use crate::{
    deliveries::{Missed, Terms},
    error::{Error, Result},
    links,
    notices::{Kind, NoticeRef},
    people, suppressions,
    watcher::Watcher,
};

const DAY: SignedDuration = SignedDuration::from_hours(24);
const A_DAY_FOR_AN_ADDRESS: u32 = 3;
const A_DAY_FOR_AN_ASKER: u32 = 10;
const BEFORE_ANOTHER: SignedDuration = SignedDuration::from_mins(10);
/// An unsubscribed address gets one in this time, and only from a sign-up page.
pub const REMEMBERED_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);

impl Watcher {
    /// `asker` is `None` for a host, which is trusted not to pester.
    pub async fn ask_to_confirm(
        &self,
        transaction: &Transaction,
        contact: &Contact,
        asker: Option<&str>,
    ) -> Result<()> {
        let (window, most) = match (contact.state, asker) {
            _ if contact.awaits_approval || !contact.is_email() => return Ok(()),
            (ContactState::Unconfirmed, _) | (ContactState::Dead, Some(_)) => {
                (DAY, A_DAY_FOR_AN_ADDRESS)
            }
            (ContactState::Active, _) | (_, None) => return Ok(()),
            (ContactState::Unsubscribed, Some(_)) => (REMEMBERED_FOR, 1),
        };
        let (mailbox, now) = (mailbox_of(contact), self.clock.now());
        // Someone who types the address again, a while later, has not found the first mail.
        let since = if asker.is_some() { now - BEFORE_ANOTHER } else { Timestamp::UNIX_EPOCH };
        let is_on_its_way = sql(
            "SELECT id FROM notices JOIN deliveries ON notice_id = id
             WHERE contact_id = $1 AND kind = 'confirmation'
                 AND (deliveries.state = 'queued' OR (deliveries.state = 'sent' AND sent_at > $2))",
        );
        if is_on_its_way.bind(&contact.id).bind(since).exists(transaction).await? {
            return Ok(());
        }
        let is_rationed = sql("SELECT 1 AS rationed
             WHERE (SELECT COUNT(*) FROM confirmations WHERE mailbox = $1 AND sent_at > $2) >= $3
                OR (SELECT COUNT(*) FROM confirmations WHERE asker = $4 AND sent_at > $5) >= $6")
        .bind(&mailbox)
        .bind(now - window)
        .bind(most)
        .bind(asker)
        .bind(now - DAY)
        .bind(A_DAY_FOR_AN_ASKER);
        if is_rationed.exists(transaction).await? {
            return Err(Error::TooMany(
                "this address has had too many confirmation mails: try again tomorrow",
            ));
        }
        sql("INSERT INTO confirmations (mailbox, asker, sent_at) VALUES ($1, $2, $3)")
            .bind(mailbox)
            .bind(asker)
            .bind(now)
            .run(transaction)
            .await?;
        withdraw(transaction, contact).await?;
        let notice =
            self.own_notice(transaction, Kind::Confirmation, &contact.person, &contact.id).await?;
        Ok(self.queue(transaction, &notice, contact, Terms::default()).await.map(drop)?)
    }

    /// Sends the contact's confirmation mail again, if it has failed.
    pub async fn resend_confirmation(
        &self,
        transaction: &Transaction,
        contact: &Contact,
    ) -> lasthop_db::Result<()> {
        if let Some(notice) = request_to(transaction, contact).await? {
            let terms = Terms { missed: Missed::SendAgain, ..Terms::default() };
            self.queue(transaction, &notice, contact, terms).await?;
        }
        Ok(())
    }

    /// The owner's word also lifts a suppression. It does nothing unless it is awaited.
    pub async fn confirm(&self, contact: &Contact) -> Result<()> {
        let transaction = self.database.write().await?;
        if !withdraw(&transaction, contact).await? {
            return Ok(());
        }
        let confirmation =
            sql("UPDATE contacts SET confirmed = 1, confirmed_at = $1 WHERE id = $2");
        confirmation.bind(self.clock.now()).bind(&contact.id).run(&transaction).await?;
        let answered = sql("DELETE FROM confirmations WHERE mailbox = $1");
        answered.bind(mailbox_of(contact)).run(&transaction).await?;

        let identity = contact.address.identity();
        let was_suppressed = suppressions::remove(&transaction, &identity).await?;
        let missed = if was_suppressed { Missed::SendAgain } else { Missed::StaysSo };
        if let Some(confirmed) = find(&transaction, &contact.id).await? {
            if confirmed.awaits_approval {
                let person = people::find(&transaction, &contact.person).await?;
                self.announce(&transaction, &person, &confirmed).await?;
            } else {
                links::spend(&transaction, &contact.person).await?;
                self.join_by(&transaction, &confirmed).await?;
            }
        }
        self.catch_up_all(&transaction, &identity, missed).await?;
        Ok(transaction.commit().await?)
    }
}

fn mailbox_of(contact: &Contact) -> String {
    match &contact.address {
        Address::Email(address) => sha256_hex(address.mailbox()),
        push => push.identity(),
    }
}

/// Removes the request to confirm, and says whether there was one.
pub(super) async fn withdraw(
    transaction: &Transaction,
    contact: &Contact,
) -> lasthop_db::Result<bool> {
    let removal =
        sql("DELETE FROM notices WHERE person_id = $1 AND kind = 'confirmation' AND event_id = $2");
    Ok(removal.bind(&contact.person).bind(&contact.id).run(transaction).await? > 0)
}

/// The request to confirm that is awaiting its answer.
pub async fn request_to(
    reader: &Reader,
    contact: &Contact,
) -> lasthop_db::Result<Option<NoticeRef>> {
    sql("SELECT * FROM notices WHERE person_id = $1 AND kind = 'confirmation' AND event_id = $2")
        .bind(&contact.person)
        .bind(&contact.id)
        .optional(reader, NoticeRef::read)
        .await
}
