//! Reads a webhook, and hands an event to the batch that is next.

use std::sync::Arc;

use lasthop_db::Batches;
use lasthop_wire::events::{ChallengeEcho, Occurrence, WebhookBody};

use super::{
    events::Posted,
    incoming::{Incoming, Intake, Rejection},
};
use crate::watching::sources::Source;

#[derive(Clone)]
pub struct Webhooks {
    intake: Arc<Intake>,
    events: Arc<Batches<Intake>>,
}

impl Webhooks {
    pub fn start(intake: Intake) -> Self {
        Self { events: Arc::new(Batches::spawn(intake.clone())), intake: Arc::new(intake) }
    }

    /// Returns once all is committed. Gives the echo if the webhook is a challenge.
    pub async fn receive(
        &self,
        incoming: &Incoming<'_>,
    ) -> Result<Option<ChallengeEcho>, Rejection> {
        let intake = &self.intake;
        let source = intake.sources.get(incoming.source).ok_or(Rejection::NoSuchSource)?;
        // Boxed, so that the many requests which wait with an event stay small.
        let control = |body| Box::pin(intake.receive_control(source, incoming, body));
        let outcome = match WebhookBody::parse(incoming.message.body) {
            Ok(WebhookBody::Event(event)) => {
                self.store(source, incoming, event).await.map(|()| None)
            }
            Ok(WebhookBody::Control(body)) => control(Ok(body)).await,
            Err(error) => control(Err(error)).await,
        };
        match outcome {
            Ok(None) => source.live.dropped_webhooks.note_success(),
            Err(Rejection::Database(_)) => {
                source.live.dropped_webhooks.note_failure(intake.clock.now())
            }
            _ => {}
        }
        outcome
    }

    async fn store(
        &self,
        source: &Source,
        incoming: &Incoming<'_>,
        event: Occurrence,
    ) -> Result<(), Rejection> {
        let left_out = self.events.submit(Posted::new(incoming, event)).await??;
        if !left_out.is_empty() {
            Box::pin(self.intake.note_gap(source, &Vec::from_iter(&left_out))).await?;
        }
        Ok(())
    }
}
