//! One event on its way to one subscriber.

use jiff::Timestamp;
use lasthop_db::{FromRow, text_id};
use lasthop_wire::signing::WebhookSecret;

use super::{
    cursor::Position,
    event::Event,
    ids::{ApplicationId, SubscriptionId},
    principal::Role,
};

text_id! {
    /// Also the `webhook-id` header, and the subject of the webhook's job.
    WebhookId
}

#[derive(FromRow)]
pub struct PendingWebhook {
    #[row(rename = "webhook_id")]
    pub id: WebhookId,
    pub application_id: ApplicationId,
    pub subscription_id: SubscriptionId,
    /// The subscription's expiry.
    pub expires_at: Timestamp,
    /// The position of the subscription's oldest webhook, which may be this one.
    oldest_pending: Position,
    /// The subscriber, as `role:name`.
    principal: String,
    pub url: String,
    #[row(parse)]
    secret: WebhookSecret,
    #[row(parse)]
    old_secret: WebhookSecret,
    old_secret_until: Timestamp,
    #[row(flatten)]
    pub event: Event,
}

impl PendingWebhook {
    pub fn subscriber_role(&self) -> Role {
        let role = self.principal.split_once(':').and_then(|(role, _)| role.parse().ok());
        role.unwrap_or(Role::Citizen)
    }

    /// The current secret, and the one that it replaced while the two overlap.
    pub fn secrets(&self, now: Timestamp) -> Vec<WebhookSecret> {
        let old = (now < self.old_secret_until).then_some(&self.old_secret);
        [&self.secret].into_iter().chain(old).cloned().collect()
    }

    /// The cursor may not pass an earlier event that is still being retried.
    pub fn cursor(&self) -> Position {
        let (own, oldest) = (self.event.position, self.oldest_pending);
        if oldest < own { oldest.previous() } else { own }
    }
}
