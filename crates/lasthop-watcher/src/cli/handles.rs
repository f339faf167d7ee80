//! What the commands work with.

use std::{
    io::{self, IsTerminal},
    sync::Arc,
};

use anyhow::Result;
use lasthop_db::{Clock, Database};

use crate::{
    operating::{Deliveries, ServiceProbe, Stories},
    people::{Contacts, Links, Notices, People},
    watching::{NOT_SERVED, Served, SignIns, Sources, Watches},
};

pub struct Handles {
    pub database: Arc<Database>,
    pub clock: Clock,
    pub sources: Sources,
    pub watches: Watches,
    pub sign_ins: SignIns,
    pub people: People,
    pub contacts: Contacts,
    pub links: Links,
    pub notices: Notices,
    pub deliveries: Deliveries,
    pub stories: Stories,
    pub service: ServiceProbe,
}

pub async fn warn_unless_served(service: &ServiceProbe) -> Result<Served> {
    let served = service.look().await?;
    if served == Served::Nowhere {
        eprintln!("warning: {NOT_SERVED}");
    }
    Ok(served)
}

/// Only for a person at a terminal. The URL is printed too, so a failure does not matter.
pub fn show_in_browser(url: &str) {
    if io::stdin().is_terminal() && io::stdout().is_terminal() {
        drop(open::that_detached(url));
    }
}
