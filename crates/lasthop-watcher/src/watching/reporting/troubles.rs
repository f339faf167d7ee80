//! Keeps each watch's health, and tells a person once when their watch does not work. The caller has
//! locked each watch's subscription and person.

use jiff::Timestamp;
use lasthop_db::{Result, Transaction};
use lasthop_serve::tokens::sha256_hex;

use super::reporter::{Reporter, Warning};
use crate::{
    model::{notice::NoticeKind, trouble::SIGN_IN, watch::Watch},
    store::{
        self,
        findings::{self, Failing, Working},
    },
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
            match verdict.warning {
                Some(SIGN_IN) => {
                    let key = request_to_sign_in(transaction, watch).await?;
                    let key = key.filter(|key| warnings.iter().all(|it: &Warning| it.key != *key));
                    warnings.extend(key.map(|key| Warning { watch, kind, cause: SIGN_IN, key }));
                }
                cause => warnings.extend(cause.map(|it| Warning::new(watch, kind, it, occasion))),
            }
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

/// The key of the one message that all of a person's watches at a source share. `None` if they have
/// had it, or have signed out themselves.
async fn request_to_sign_in(transaction: &Transaction, watch: &Watch) -> Result<Option<String>> {
    let key = match store::grants::of_watch(transaction, &watch.id).await? {
        (Some(_), None) => return Ok(None),
        (_, Some(grant)) => format!("{grant}-ended"),
        (None, None) => sha256_hex(format!("{} {SIGN_IN} {}", watch.person, watch.topic.source)),
    };
    Ok((!store::warnings::has_had(transaction, &watch.person, &key).await?).then_some(key))
}
