//! Bounds on what a stranger can have us do. They are rows, so they hold across nodes and restarts.

use std::net::IpAddr;

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Result, Transaction};
use lasthop_serve::rates::network_of;

use crate::{seals::Seals, store::rations};

pub struct Ration {
    pub what: &'static str,
    pub per_network: u32,
    pub in_all: u32,
    pub lasts: SignedDuration,
}

/// A network address, as a ration knows it.
pub struct Asker(String);

impl Asker {
    /// Call it before the transaction begins, since it may need one of its own.
    pub async fn at(address: IpAddr, seals: &Seals) -> Result<Self> {
        seals.disguise(&network_of(address)).await.map(Self)
    }
}

impl Ration {
    /// Says whether there was room. If not, the caller drops the transaction, so that a refusal
    /// uses up nothing.
    pub async fn take(
        &self,
        transaction: &Transaction,
        Asker(asker): &Asker,
        now: Timestamp,
    ) -> Result<bool> {
        let (own, until) = (format!("{} {asker}", self.what), now + self.lasts);
        Ok(rations::count(transaction, &own, until, now).await? <= self.per_network
            && rations::count(transaction, self.what, until, now).await? <= self.in_all)
    }
}

/// For a ration of the service's own. Says whether there was room, and if not the caller drops the
/// transaction.
pub async fn take_one_of(
    transaction: &Transaction,
    name: &str,
    (most, lasts): (u32, SignedDuration),
    now: Timestamp,
) -> Result<bool> {
    Ok(rations::count(transaction, name, now + lasts, now).await? <= most)
}
