//! What a handler can reach.

use std::{num::NonZeroU32, sync::Arc};

use axum::extract::{FromRef, State};
use lasthop_db::{Clock, Database};
use lasthop_serve::{pages::Pages, public_url::PublicUrl, rates::Rates, site::Site};

use crate::{
    ledger::Profiles,
    operating::{Deliveries, Monitor, Restorer, Stories},
    people::{Contacts, Links, Notices, People, Tickets},
    watching::{Sources, Watches, Webhooks},
    workers::push_keys::PushKeys,
};

pub struct Services {
    /// A handler may read it for a view, and writes only through a use case.
    pub database: Arc<Database>,
    pub clock: Clock,
    pub public_url: PublicUrl,
    /// For each key, and for each address that sends none.
    pub requests_per_second: NonZeroU32,
    pub site: Site,
    pub profiles: Arc<Profiles>,
    pub sources: Sources,
    pub push_keys: PushKeys,

    pub people: People,
    pub contacts: Contacts,
    pub links: Links,
    pub tickets: Tickets,
    pub notices: Notices,
    pub watches: Watches,
    pub webhooks: Webhooks,

    pub deliveries: Deliveries,
    pub stories: Stories,
    pub restorer: Restorer,
    pub monitor: Monitor,
}

/// The router's state.
#[derive(Clone)]
pub struct Web {
    pub services: Arc<Services>,
    pub pages: Arc<Pages>,
    pub rates: Rates,
}

pub type Shared = State<Arc<Services>>;

impl FromRef<Web> for Arc<Services> {
    fn from_ref(web: &Web) -> Self {
        web.services.clone()
    }
}
