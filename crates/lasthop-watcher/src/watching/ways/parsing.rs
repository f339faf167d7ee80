//! Reads what a poll or a stream brings.

use lasthop_wire::events::{Occurrence, StreamPosition};

use crate::model::subscription::Subscription;

/// A malformed event will stay so, and must not hold up those behind it. So it is skipped, as a gap.
pub fn event_in(subscription: &Subscription, text: &str) -> Option<Occurrence> {
    let (source, subscription) = (subscription.topic.source.as_str(), subscription.id.as_str());
    let read = serde_json::from_str(text).inspect_err(|error| {
        // The error itself may quote the event.
        let fault = format_args!("{:?} fault at column {}", error.classify(), error.column());
        tracing::error!(source, subscription, %fault, "skipped a malformed event");
    });
    read.ok()
}

pub fn position_in(params: &str) -> StreamPosition {
    serde_json::from_str(params).unwrap_or_default()
}
