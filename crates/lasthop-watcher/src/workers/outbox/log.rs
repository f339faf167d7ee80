//! Logs and counts attempts, once their record has committed.

use jiff::Timestamp;
use lasthop_channels::{Kind, Outcome};
use lasthop_serve::logs;

use super::metrics::Metrics;
use crate::model::{
    attempt::Decision,
    delivery::DeliveryState,
    ids::{ContactId, NoticeId},
    notice::NoticeKind,
    outgoing::Outgoing,
};

pub struct Entry {
    event: Option<String>,
    notice: NoticeId,
    contact: ContactId,
    kind: Kind,
    due_at: Timestamp,
    outcome: Outcome,
    state: DeliveryState,
}

impl Entry {
    pub fn of(outgoing: &Outgoing, decision: Decision) -> Self {
        Self {
            // A direct notice has the host's own key there, which may say who it is for.
            event: (outgoing.content.kind == NoticeKind::Event).then(|| outgoing.event_id.clone()),
            notice: outgoing.notice_id,
            contact: outgoing.contact_id.clone(),
            kind: outgoing.address.kind(),
            due_at: outgoing.due_at,
            outcome: decision.outcome,
            state: decision.update.state,
        }
    }
}

pub fn write(entries: &[Entry], metrics: &Metrics, now: Timestamp) {
    entries.iter().for_each(|it| metrics.count(it.kind, &it.outcome, it.due_at, now));
    logs::together(|| entries.iter().for_each(log));
}

fn log(Entry { event, notice, contact, kind, outcome, state, .. }: &Entry) {
    let (event, notice, contact) = (event.as_deref(), notice.0, contact.as_str());
    let (kind, reason) = (kind.name(), outcome.reason());
    match (state, outcome) {
        (DeliveryState::Sent, _) => tracing::info!(event, notice, contact, kind, "sent"),
        (_, Outcome::Misconfigured { .. }) => {
            tracing::error!(event, notice, contact, kind, reason, "held until the set-up is mended")
        }
        (DeliveryState::Queued, _) => {
            tracing::warn!(
                event,
                notice,
                contact,
                kind,
                reason,
                "not sent yet, and will be retried"
            )
        }
        _ => tracing::warn!(event, notice, contact, kind, reason, "gave up on a delivery"),
    }
}
