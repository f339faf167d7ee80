//! What the ledger's commands need besides their transaction.

use std::sync::Arc;

use lasthop_db::Clock;

use super::profiles::Profiles;
use crate::model::{receipt::Receivers, signer::Signer};

#[derive(Clone)]
pub struct Ledger {
    pub clock: Clock,
    /// Derives message ids.
    pub signer: Signer,
    pub profiles: Arc<Profiles>,
    pub receivers: Arc<Receivers>,
}
