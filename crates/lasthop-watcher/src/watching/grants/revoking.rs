//! Revokes and deletes each grant that has lost its owner: by an erasure, a sign-out or a new sign-in.

use futures_util::future::try_join_all;
use jiff::SignedDuration;
use lasthop_db::Result;

use super::{handle::Grants, secret::Secret};
use crate::{
    model::grant::{Grant, LOCK_LASTS},
    store,
};

const AT_ONCE: u32 = 16;
const BETWEEN_TRIES: SignedDuration = SignedDuration::from_mins(10);
/// A day of them. Then the tokens are deleted all the same.
const MOST_FAILURES: u32 = 144;

impl Grants {
    pub async fn revoke_disowned(&self) -> Result<()> {
        let now = self.clock.now();
        let due = store::grants::to_revoke(&self.database, now, now + BETWEEN_TRIES * 2, AT_ONCE);
        let deleted = try_join_all(due.await?.iter().map(|grant| self.revoke(grant))).await?;
        if deleted.contains(&true) { self.database.scrub().await } else { Ok(()) }
    }

    /// Says whether it has deleted the grant.
    async fn revoke(&self, grant: &Grant) -> Result<bool> {
        let transaction = self.database.write().await?;
        if !store::grants::lock(&transaction, grant, self.clock.now() + LOCK_LASTS).await? {
            return Ok(false);
        }
        transaction.commit().await?;

        let revoked = match Secret::of(grant, &self.vault) {
            Ok(Secret::OAuth(authorization)) => authorization.revoke(&self.http).await,
            _ => Ok(()),
        };
        let (is_over, transaction) =
            (revoked.is_ok() || grant.failures >= MOST_FAILURES, self.database.write().await?);
        if let Err(error) = revoked {
            let (source, fault) = (grant.source.as_str(), error.brief());
            tracing::warn!(source, fault, will_retry = !is_over, "cannot revoke a sign-in");
        }
        if is_over {
            store::grants::delete(&transaction, &grant.id).await?;
        } else {
            let again_at = self.clock.now() + BETWEEN_TRIES;
            store::grants::count_failure(&transaction, &grant.id, again_at).await?;
        }
        transaction.commit().await.map(|()| is_over)
    }
}
