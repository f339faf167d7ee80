//! The use cases that each kind of MCP request calls.

use std::sync::Arc;

use lasthop_db::Database;

use crate::{
    cases::Cases,
    feed::{Events, Listeners, Subscriptions, Tickets},
    identity::{Authenticator, UsedRequestStates},
    intake::{Applications, Changes, Documents, Drafts, Languages, places::Places},
    payments::Payments,
};

pub struct Handles {
    pub tools: ToolHandles,
    pub resources: ResourceHandles,
    pub events: EventHandles,
}

pub struct ToolHandles {
    pub database: Arc<Database>,
    pub cases: Cases,
    pub languages: Languages,
    pub drafts: Drafts,
    pub places: Places,
    pub documents: Documents,
    pub applications: Applications,
    pub changes: Changes,
    pub payments: Payments,
    pub tickets: Tickets,
    pub used_states: UsedRequestStates,
}

pub struct ResourceHandles {
    pub database: Arc<Database>,
    pub cases: Cases,
    pub tickets: Tickets,
    pub languages: Languages,
    pub listeners: Listeners,
}

pub struct EventHandles {
    pub events: Events,
    pub subscriptions: Subscriptions,
    /// To end a stream once its token is no longer valid.
    pub authenticator: Authenticator,
}
