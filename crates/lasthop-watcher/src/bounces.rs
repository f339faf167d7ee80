//! What a returned mail changes, however it came: piped to `lasthop bounce`, or fetched by IMAP.

use lasthop_channels::email::{Report, ReportKind};
use lasthop_db::{Result, Transaction, sql};
use serde::Serialize;

use crate::{deliveries, suppressions::Suppression, watcher::Watcher};

#[derive(Clone, Copy, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    #[strum(to_string = "nothing changes")]
    None,
    #[strum(to_string = "it carries no token of ours, so nothing changes")]
    Unmatched,
    #[strum(to_string = "the delivery failed, and the contact is kept")]
    DeliveryFailed,
    #[strum(to_string = "the contact is dead")]
    ContactDead,
    #[strum(to_string = "the contact is unsubscribed")]
    ContactUnsubscribed,
}

impl Watcher {
    pub async fn take_back(&self, transaction: &Transaction, report: &Report) -> Result<Effect> {
        if !matches!(report.kind, ReportKind::Failed | ReportKind::Complaint) {
            return Ok(Effect::None);
        }
        for token in &report.tokens {
            if let Some(identity) = deliveries::mailed_to(transaction, token).await? {
                return self.act_on(transaction, report, token, &identity).await;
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
    ) -> Result<Effect> {
        // Read again, it would undo the lifting of a suppression.
        let first_reading = sql("INSERT INTO bounces (digest) VALUES ($1) ON CONFLICT DO NOTHING");
        if first_reading.bind(&report.digest[..]).run(transaction).await? == 0 {
            return Ok(Effect::None);
        }
        if report.kind == ReportKind::Complaint {
            let reason = "the person marked a mail as spam";
            self.suppress(transaction, identity, Suppression::Unsubscribed, reason).await?;
            return Ok(Effect::ContactUnsubscribed);
        }
        let reason =
            format!("the mail came back: {}", report.status().as_deref().unwrap_or("no code"));
        let notices = deliveries::fail_message(transaction, message_id, &reason).await?;
        if report.condemns {
            self.suppress(transaction, identity, Suppression::Dead, &reason).await?;
        }
        for notice in notices {
            self.settle(transaction, notice).await?;
        }
        Ok(if report.condemns { Effect::ContactDead } else { Effect::DeliveryFailed })
    }
}
