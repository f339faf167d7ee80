//! A token that the host gives for one watch.

use lasthop_db::{Transaction, sql};
use lasthop_serve::tokens::Token;

use super::Watch;
use crate::{
    error::{Result, invalid},
    watcher::Watcher,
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

impl Watcher {
    /// The watch goes on from where it was, so nothing is missed while its token was bad.
    pub async fn replace_token(&self, id: &str, token: &Token) -> Result<()> {
        check(token)?;
        let transaction = self.database.write().await?;
        let watch = Watch::find(&transaction, id).await?;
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
        let replacement = sql(
            "UPDATE subscriptions SET token = $1, failures = 0 WHERE id = $2 AND token IS NOT NULL",
        );
        let sealed = self.vault.seal(token, subscription_id)?;
        if replacement.bind(sealed.as_slice()).bind(subscription_id).run(transaction).await? == 0 {
            return invalid("this watch was made without a token, so it has none to replace");
        }
        Ok(self.check_now(transaction, watch).await?)
    }
}
