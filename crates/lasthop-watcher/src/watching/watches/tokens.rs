//! A token that the host gives for one watch.

use lasthop_db::Transaction;
use lasthop_serve::tokens::Token;

use super::{
    handle::{Watches, queue_check},
    locking::lock_watch,
};
use crate::{
    model::{
        error::{Error, Result, invalid},
        ids::WatchId,
        watch::Watch,
    },
    store::{self, deadlocks::despite_deadlocks},
};

const LONGEST_TOKEN: usize = 8192;

pub(super) fn check(token: &Token) -> Result<()> {
    let text = token.reveal();
    if !(1..=LONGEST_TOKEN).contains(&text.len()) || !text.bytes().all(|it| it.is_ascii_graphic()) {
        return invalid(format!(
            "token: expected the token alone, in 1 to {LONGEST_TOKEN} ASCII characters with no space"
        ));
    }
    Ok(())
}

impl Watches {
    /// The watch goes on from where it was, so nothing is missed while its token was bad.
    pub async fn replace_token(&self, id: &WatchId, token: &Token) -> Result<()> {
        check(token)?;
        despite_deadlocks(|| self.try_to_replace_token(id, token)).await
    }

    async fn try_to_replace_token(&self, id: &WatchId, token: &Token) -> Result<()> {
        let transaction = self.database.write().await?;
        let watch = lock_watch(&transaction, id).await?.ok_or(Error::NoSuchWatch)?;
        self.store_token(&transaction, &watch, token).await?;
        Ok(transaction.commit().await?)
    }

    pub(super) async fn store_token(
        &self,
        transaction: &Transaction,
        watch: &Watch,
        token: &Token,
    ) -> Result<()> {
        let Some(subscription_id) = &watch.subscription_id else {
            return invalid("this watch has ended: make a new one");
        };
        let sealed = self.vault.seal(token, subscription_id)?;
        if !store::tokens::replace(transaction, subscription_id, &sealed).await? {
            return invalid("this watch was made without a token, so it has none to replace");
        }
        Ok(queue_check(transaction, watch, self.clock.now()).await?)
    }
}
