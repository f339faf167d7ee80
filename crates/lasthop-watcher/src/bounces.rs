//! What a returned mail changes, however it came: piped to `lasthop bounce`, or fetched by IMAP.

use jiff::{SignedDuration, Timestamp};
use lasthop_channels::email::{EmailAddress, Report, ReportKind, Verdict};
use lasthop_db::{Result, Row, Transaction, Work, sql};
use serde::Serialize;

use crate::{
    contacts::EMAIL_LANE,
    deliveries::{self, DeliveryState},
    operating::DeliveryId,
    outbox::Outbox,
    suppressions::Suppression,
    watcher::Watcher,
};

/// A mail that came back for a fault of ours goes again after this. Each further bounce doubles the
/// wait, so there is no loop: that makes five mails in the first day, and fourteen in the first year.
const FIRST_WAIT: SignedDuration = SignedDuration::from_hours(1);
const MOST_DOUBLINGS: u32 = 13;

#[derive(Clone, Copy, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    #[strum(to_string = "nothing changes")]
    None,
    #[strum(to_string = "it carries no token of ours, so nothing changes")]
    Unmatched,
    #[strum(to_string = "the delivery failed, and the contact is kept")]
    DeliveryFailed,
    #[strum(to_string = "the delivery is held, and will be sent again")]
    DeliveryHeld,
    #[strum(to_string = "the contact is dead")]
    ContactDead,
    #[strum(to_string = "the contact is unsubscribed")]
    ContactUnsubscribed,
}

/// A delivery as it was when its mail came back.
struct Returned {
    id: DeliveryId,
    thread: String,
    state: DeliveryState,
    bounced: u32,
    held_until: Option<Timestamp>,
}

impl Returned {
    fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            id: DeliveryId::read(row)?,
            thread: row.get("thread")?,
            state: row.parse("state")?,
            bounced: row.get("bounced")?,
            held_until: row.optional("held_until")?,
        })
    }

    /// Says whether it will be sent again.
    async fn hold(&self, transaction: &Transaction, now: Timestamp) -> Result<bool> {
        let had_ended = matches!(self.state, DeliveryState::Failed | DeliveryState::Cancelled);
        if had_ended || !self.id.is_wanted(transaction).await? {
            return Ok(false);
        }
        let (bounced, until) = match self.held_until {
            // Another report of the same attempt.
            Some(until) if self.bounced > 0 && now < until => (self.bounced, until),
            _ => (self.bounced + 1, now + FIRST_WAIT * (1 << self.bounced.min(MOST_DOUBLINGS))),
        };
        sql("UPDATE deliveries SET state = 'queued', misconfigured = 1, bounced = $1, held_until = $2,
                 attempts = 0, retry_at = NULL, sent_at = NULL
             WHERE notice_id = $3 AND contact_id = $4 AND reminder = $5")
            .bind(bounced)
            .bind(until)
            .bind(self.id.notice)
            .bind(&self.id.contact)
            .bind(self.id.reminder)
            .run(transaction)
            .await?;
        Outbox::QUEUE.add(transaction, EMAIL_LANE, &self.thread, until).await.map(|()| true)
    }
}

impl Watcher {
    pub async fn take_back(&self, transaction: &Transaction, report: &Report) -> Result<Effect> {
        if !matches!(report.kind, ReportKind::Failed | ReportKind::Complaint) {
            return Ok(Effect::None);
        }
        for token in &report.tokens {
            if let Some((identity, address)) = deliveries::mailed_to(transaction, token).await? {
                return self.act_on(transaction, report, token, &identity, address.as_ref()).await;
            }
        }
        Ok(Effect::Unmatched)
    }

    async fn act_on(
        &self,
        transaction: &Transaction,
        report: &Report,
        message_id: &str,
        identity: &str,
        address: Option<&EmailAddress>,
    ) -> Result<Effect> {
        // Read again, it would undo the lifting of a suppression.
        let first_reading = sql("INSERT INTO bounces (digest) VALUES ($1) ON CONFLICT DO NOTHING");
        if first_reading.bind(&report.digest[..]).run(transaction).await? == 0 {
            return Ok(Effect::None);
        }
        let Some(verdict) = report.verdict() else {
            let reason = "the person marked a mail as spam";
            self.suppress(transaction, identity, Suppression::Unsubscribed, reason).await?;
            return Ok(Effect::ContactUnsubscribed);
        };
        let returned = sql("SELECT * FROM deliveries WHERE message_id = $1").bind(message_id);
        let returned = returned.all(transaction, Returned::read).await?;
        // It fails first in every case, so that no receipt goes on saying that it was sent.
        let reason = report.reason(address);
        let notices = deliveries::fail_message(transaction, message_id, &reason).await?;
        if verdict == Verdict::Dead {
            self.suppress(transaction, identity, Suppression::Dead, &reason).await?;
        }
        for notice in notices {
            self.settle(transaction, notice).await?;
        }
        let mut is_held = false;
        for delivery in returned.iter().filter(|_| verdict == Verdict::Ours) {
            is_held |= delivery.hold(transaction, self.clock.now()).await?;
        }
        Ok(match verdict {
            Verdict::Dead => Effect::ContactDead,
            _ if is_held => Effect::DeliveryHeld,
            _ => Effect::DeliveryFailed,
        })
    }
}
