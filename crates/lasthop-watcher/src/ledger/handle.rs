//! What the ledger's commands need besides their transaction.

use std::{collections::BTreeSet, sync::Arc};

use lasthop_db::Clock;

use super::profiles::Profiles;
use crate::model::{
    receipt::Receivers, signer::Signer, source::SourceName, voice::AssistantRules, watch::Watch,
};

#[derive(Clone)]
pub struct Ledger {
    pub clock: Clock,
    /// Derives message ids.
    pub signer: Signer,
    pub profiles: Arc<Profiles>,
    pub receivers: Arc<Receivers>,
    pub policy: Arc<Policy>,
}

/// What the config says of how often people are told, and in whose words.
pub struct Policy {
    pub sources_without_brake: BTreeSet<SourceName>,
    pub assistants: AssistantRules,
}

impl Policy {
    pub fn brakes(&self, watch: &Watch) -> bool {
        !self.sources_without_brake.contains(&watch.topic.source)
    }
}
