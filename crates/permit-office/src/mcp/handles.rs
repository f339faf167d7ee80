//! The use cases that MCP requests call.

use std::sync::Arc;

use lasthop_db::Database;

use crate::{
    cases::Cases,
    feed::{Answers, Events, Listeners, Subscriptions, Tickets},
    identity::Authenticator,
    intake::{Applications, Documents, Drafts, places::Places},
    payments::Payments,
};

pub struct Handles {
    pub database: Arc<Database>,
    pub cases: Cases,
    pub authenticator: Authenticator,
    pub drafts: Drafts,
    pub places: Places,
    pub documents: Documents,
    pub applications: Applications,
    pub payments: Payments,
    pub events: Events,
    pub subscriptions: Subscriptions,
    pub listeners: Listeners,
    pub tickets: Tickets,
    pub answers: Answers,
}
