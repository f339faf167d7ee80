//! Stops what is queued: for an address that is suppressed, or for a watch.

use lasthop_db::{Result, Transaction};

use super::handle::Ledger;
use crate::{
    model::{
        delivery::Missed,
        ids::{AddressHash, WatchId},
        leftover::WATCH_WAS_STOPPED,
        suppression::Suppression,
    },
    store::{deliveries, locks::ADDRESS, suppressions},
};

impl Ledger {
    /// Nothing more is sent to the address, not even what is queued.
    pub async fn suppress(
        &self,
        transaction: &Transaction,
        address: &AddressHash,
        suppression: Suppression,
        reason: &str,
    ) -> Result<()> {
        debug_assert!(ADDRESS.is_held(transaction, address));
        suppressions::add(transaction, address, suppression, reason).await?;
        let state = suppression.end_state();
        let notices = deliveries::end_all_to(transaction, address, state, reason).await?;
        self.settle_all(transaction, notices).await
    }

    /// Says whether the address was suppressed. If so, it gets the current notices that it missed.
    pub async fn lift_suppression(
        &self,
        transaction: &Transaction,
        address: &AddressHash,
    ) -> Result<bool> {
        debug_assert!(ADDRESS.is_held(transaction, address));
        let was_suppressed = suppressions::remove(transaction, address).await?;
        if was_suppressed {
            self.backfill_address(transaction, address, Missed::Resend).await?;
        }
        Ok(was_suppressed)
    }

    /// Cancels what is queued for a watch that has been stopped.
    pub async fn cancel_watch(&self, transaction: &Transaction, watch: &WatchId) -> Result<()> {
        let notices =
            deliveries::cancel_for_watches(transaction, &[(watch, None)], WATCH_WAS_STOPPED)
                .await?;
        self.settle_all(transaction, notices).await
    }

    /// For a watch that works again. Warnings have no receipts, so there is nothing to settle.
    pub async fn cancel_trouble_warnings(
        &self,
        transaction: &Transaction,
        watch: &WatchId,
    ) -> Result<()> {
        deliveries::cancel_trouble_warnings(transaction, watch).await
    }
}
