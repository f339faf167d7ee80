//! Keeps each watch's health, and tells a person once when their watch does not work. The caller has
//! locked each watch's subscription and person.

use jiff::Timestamp;
use lasthop_db::{Result, Transaction};

use super::reporter::{Reporter, Warning};
use crate::{
    model::notice::NoticeKind,
    store::findings::{self, Failing, Working},
    watching::watches::queue_checks,
};

impl Reporter {
    /// A failed watch keeps its subscription and recovers by itself.
    pub async fn note_trouble(
        &self,
        transaction: &Transaction,
        failing: &[Failing<'_>],
        now: Timestamp,
    ) -> Result<()> {
        let (mut warnings, mut given_up) = (Vec::new(), Vec::new());
        for Failing { watch, verdict, .. } in failing {
            let (kind, occasion) = (NoticeKind::Trouble, verdict.failing_since.as_second());
            warnings.extend(verdict.warning.map(|cause| Warning { watch, kind, cause, occasion }));
            given_up.extend(verdict.is_given_up.then_some(*watch));
        }
        self.warn(transaction, &warnings).await?;
        queue_checks(transaction, &given_up, now).await?;
        findings::set_failing(transaction, failing).await
    }

    pub async fn note_health(
        &self,
        transaction: &Transaction,
        working: &[Working<'_>],
    ) -> Result<()> {
        for Working { watch, .. } in working {
            if watch.is_warned() {
                self.ledger.cancel_trouble_warnings(transaction, &watch.id).await?;
            }
        }
        findings::set_active(transaction, working).await
    }
}
