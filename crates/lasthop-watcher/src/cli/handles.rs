//! What the commands work with.

use std::sync::Arc;

use anyhow::Result;
use lasthop_db::{Clock, Database};

use crate::{
    operating::{Deliveries, ServiceProbe, Stories},
    people::{Contacts, Links, People},
    watching::{NOT_SERVED, Served, Sources, Watches},
};

pub struct Handles {
    pub database: Arc<Database>,
    pub clock: Clock,
    pub sources: Sources,
    pub watches: Watches,
    pub people: People,
    pub contacts: Contacts,
    pub links: Links,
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
