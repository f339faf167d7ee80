//! The router's state. A handler cannot look inside: it names each handle that it uses, as in
//! `State(contacts): State<Contacts>`.

use std::{num::NonZeroU32, sync::Arc};

use axum::extract::FromRef;
use lasthop_db::{Clock, Database};
use lasthop_serve::{pages::Pages, public_url::PublicUrl, rates::Rates, site::Site};

use crate::{
    ledger::Profiles,
    operating::{Deliveries, Monitor, Restorer, Stories},
    people::{Connections, Contacts, Links, Logins, Notices, People, Suppressions, Tickets},
    watching::{SignIns, Sources, Watches, Webhooks},
    workers::push_keys::PushKeys,
};

/// What `app` hands over.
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
    pub logins: Logins,
    pub connections: Connections,
    pub tickets: Tickets,
    pub notices: Notices,
    pub suppressions: Suppressions,
    pub watches: Watches,
    pub sign_ins: SignIns,
    pub webhooks: Webhooks,

    pub deliveries: Deliveries,
    pub stories: Stories,
    pub restorer: Restorer,
    pub monitor: Monitor,
}

#[derive(Clone)]
pub struct Web {
    services: Arc<Services>,
    pages: Arc<Pages>,
    rates: Rates,
}

impl Web {
    pub fn new(services: Services, pages: Arc<Pages>) -> Self {
        let rates = Rates::new(services.requests_per_second);
        Self { services: Arc::new(services), pages, rates }
    }
}

macro_rules! extractable {
    ($($($field:ident).+: $handle:ty,)+) => {$(
        impl FromRef<Web> for $handle {
            fn from_ref(web: &Web) -> Self {
                web.$($field).+.clone()
            }
        }
    )+};
}

extractable! {
    pages: Arc<Pages>,
    rates: Rates,
    services.database: Arc<Database>,
    services.clock: Clock,
    services.public_url: PublicUrl,
    services.profiles: Arc<Profiles>,
    services.sources: Sources,
    services.push_keys: PushKeys,
    services.people: People,
    services.contacts: Contacts,
    services.links: Links,
    services.logins: Logins,
    services.connections: Connections,
    services.tickets: Tickets,
    services.notices: Notices,
    services.suppressions: Suppressions,
    services.watches: Watches,
    services.sign_ins: SignIns,
    services.webhooks: Webhooks,
    services.deliveries: Deliveries,
    services.stories: Stories,
    services.restorer: Restorer,
    services.monitor: Monitor,
}
