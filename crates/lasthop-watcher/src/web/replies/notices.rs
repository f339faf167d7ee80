//! A notice and its deliveries.

use jiff::Timestamp;
use lasthop_channels::Kind;
use lasthop_wire::handoff::NoticeState;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    model::{
        delivery,
        ids::{ContactId, NoticeId, WatchId},
        notice,
    },
    web::schemas,
};

#[derive(Serialize, ToSchema)]
pub struct Notice {
    #[schema(value_type = i64)]
    id: NoticeId,
    kind: NoticeKind,
    /// Only the kinds `event` and `direct` come to have one.
    #[schema(value_type = Option<schemas::NoticeState>, required)]
    state: Option<NoticeState>,
    #[schema(required)]
    seen_at: Option<Timestamp>,
    #[schema(value_type = Option<String>, required)]
    watch: Option<WatchId>,
    /// For a direct notice, its idempotency key.
    event_id: String,
    created_at: Timestamp,
    deliveries: Vec<Delivery>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum NoticeKind {
    Event,
    Trouble,
    Gap,
    Direct,
    Digest,
    Confirmation,
    Test,
    Code,
    Approval,
    Addition,
    Farewell,
}

#[derive(Serialize, ToSchema)]
struct Delivery {
    #[schema(value_type = String)]
    contact: ContactId,
    #[schema(value_type = schemas::ContactKind)]
    kind: Kind,
    state: DeliveryState,
    attempts: u32,
    /// 0 for the notice itself.
    reminder: u32,
    /// Why it has not been sent.
    #[schema(required)]
    reason: Option<String>,
    #[schema(required)]
    sent_at: Option<Timestamp>,
}

/// `sent` means that the relay or push service accepted it.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum DeliveryState {
    Queued,
    Sent,
    Failed,
    Cancelled,
}

impl From<notice::Notice> for Notice {
    fn from(notice: notice::Notice) -> Self {
        Self {
            id: notice.id,
            kind: notice.kind.into(),
            state: notice.state,
            seen_at: notice.seen_at,
            watch: notice.watch,
            event_id: notice.event_id,
            created_at: notice.created_at,
            deliveries: notice.deliveries.into_iter().map(Delivery::from).collect(),
        }
    }
}

impl From<notice::NoticeKind> for NoticeKind {
    fn from(kind: notice::NoticeKind) -> Self {
        match kind {
            notice::NoticeKind::Event => Self::Event,
            notice::NoticeKind::Trouble => Self::Trouble,
            notice::NoticeKind::Gap => Self::Gap,
            notice::NoticeKind::Direct => Self::Direct,
            notice::NoticeKind::Digest => Self::Digest,
            notice::NoticeKind::Confirmation => Self::Confirmation,
            notice::NoticeKind::Test => Self::Test,
            notice::NoticeKind::Code => Self::Code,
            notice::NoticeKind::Approval => Self::Approval,
            notice::NoticeKind::Addition => Self::Addition,
            notice::NoticeKind::Farewell => Self::Farewell,
        }
    }
}

impl From<delivery::Delivery> for Delivery {
    fn from(delivery: delivery::Delivery) -> Self {
        let delivery::Delivery { contact, kind, state, attempts, reminder, reason, sent_at } =
            delivery;
        Self { contact, kind, state: state.into(), attempts, reminder, reason, sent_at }
    }
}

impl From<delivery::DeliveryState> for DeliveryState {
    fn from(state: delivery::DeliveryState) -> Self {
        match state {
            delivery::DeliveryState::Queued => Self::Queued,
            delivery::DeliveryState::Sent => Self::Sent,
            delivery::DeliveryState::Failed => Self::Failed,
            delivery::DeliveryState::Cancelled => Self::Cancelled,
        }
    }
}
