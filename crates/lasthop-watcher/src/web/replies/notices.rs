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
        stage::Stage,
    },
    people::Notices,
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
    /// A planned notice is dated by when it goes out.
    created_at: Timestamp,
    /// As a direct notice was given it, or else as its mail has it. The kinds that hold a code or an address have none.
    #[schema(required)]
    title: Option<String>,
    #[schema(required)]
    body: Option<String>,
    #[schema(required)]
    link: Option<String>,
    #[schema(value_type = Option<schemas::Stage>, required)]
    stage: Option<Stage>,
    #[schema(required)]
    send_at: Option<Timestamp>,
    #[schema(required)]
    choices: Option<Vec<String>>,
    #[schema(required)]
    expires_at: Option<Timestamp>,
    /// The choice that the person made.
    #[schema(required)]
    answer: Option<String>,
    #[schema(required)]
    answered_at: Option<Timestamp>,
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

/// `sent` means that the relay, service or program accepted it.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum DeliveryState {
    Queued,
    Sent,
    Failed,
    Cancelled,
}

impl Notice {
    pub fn of(notice: notice::Notice, notices: &Notices) -> Self {
        let told = notices.told(&notice);
        Self {
            id: told.id,
            kind: told.kind.into(),
            state: told.state,
            seen_at: notice.seen_at,
            watch: told.watch,
            event_id: notice.event_id,
            created_at: told.created_at,
            title: told.title,
            body: told.body,
            link: told.link,
            stage: told.stage,
            send_at: told.send_at,
            choices: told.choices,
            expires_at: told.expires_at,
            answer: told.answer,
            answered_at: told.answered_at,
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
