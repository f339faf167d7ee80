use jiff::Timestamp;
use lasthop_wire::{
    headers,
    signing::{Signed, WebhookSecret},
};
use reqwest::{RequestBuilder, Response, StatusCode, header::CONTENT_TYPE};

use crate::client::{GuardedClient, SendError};

pub struct Webhook<'a> {
    pub url: &'a str,
    pub subscription_id: &'a str,
    /// The same on every retry.
    pub message_id: &'a str,
    /// More than one while a secret is being replaced.
    pub secrets: &'a [WebhookSecret],
    pub body: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
pub enum WebhookFailure {
    #[error(transparent)]
    Unsent(#[from] SendError),
    #[error("answered {0}")]
    Answered(StatusCode),
}

impl WebhookFailure {
    /// The receiver does not want this message, now or later.
    pub fn is_final(&self) -> bool {
        matches!(self, Self::Answered(StatusCode::GONE | StatusCode::PAYLOAD_TOO_LARGE))
    }

    /// All that a subscriber may learn of a failed challenge, so that it cannot probe other servers.
    pub fn category(&self) -> &'static str {
        match self {
            Self::Unsent(SendError::Timeout) => "timeout",
            Self::Unsent(SendError::Tls) => "tls_error",
            Self::Unsent(_) => "connection_refused",
            Self::Answered(_) => "challenge_failed",
        }
    }
}

impl Webhook<'_> {
    /// Signs the message as of `now` and posts it once.
    pub async fn post(
        self,
        client: &GuardedClient,
        now: Timestamp,
    ) -> Result<Response, WebhookFailure> {
        let response = client
            .post(self.url, |request| {
                let request = request.header(headers::SUBSCRIPTION_ID, self.subscription_id);
                signed(request, self.message_id, self.secrets, self.body, now)
            })
            .await?;
        match response.status() {
            status if status.is_success() => Ok(response),
            status => Err(WebhookFailure::Answered(status)),
        }
    }
}

/// Gives a request a JSON body, and the headers of Standard Webhooks.
pub fn signed(
    request: RequestBuilder,
    message_id: &str,
    secrets: &[WebhookSecret],
    body: Vec<u8>,
    now: Timestamp,
) -> RequestBuilder {
    let timestamp = now.as_second().to_string();
    let message = Signed { id: message_id, timestamp: &timestamp, body: &body };
    let signatures: Vec<_> = secrets.iter().map(|secret| secret.sign(&message)).collect();
    request
        .header(CONTENT_TYPE, "application/json")
        .header(headers::WEBHOOK_ID, message_id)
        .header(headers::WEBHOOK_TIMESTAMP, timestamp)
        .header(headers::WEBHOOK_SIGNATURE, signatures.join(" "))
        .body(body)
}
