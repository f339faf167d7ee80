//! Stores a person's sign-in to a source, and has all their watches there go on with it.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use lasthop_db::{Clock, Database, Transaction};
use lasthop_serve::tokens::{Token, random_id};

use super::{access::grant_of, tokens};
use crate::{
    model::{
        error::{Error, Result, invalid},
        grant::{Grant, renewal_time},
        ids::GrantId,
        login::TAKES_NO_SIGN_IN,
        person::{Person, PersonId},
        subscription::{Access, Interest, Subscription},
    },
    store::{self, deadlocks::despite_deadlocks, locking, locks::SUBSCRIPTION, moving},
    watching::{
        grants::Secret,
        sources::{Source, Sources},
        subscriptions::adding,
        vault::Vault,
    },
};

const BETWEEN_TRIES: Duration = Duration::from_millis(200);
const MOST_TRIES: u32 = 100;

#[derive(Clone)]
pub struct SignIns {
    pub database: Arc<Database>,
    pub clock: Clock,
    pub sources: Sources,
    pub vault: Arc<Vault>,
}

impl SignIns {
    pub async fn sign_in_by_token(
        &self,
        person: &PersonId,
        source: &str,
        token: &Token,
    ) -> Result<()> {
        tokens::check(token)?;
        self.sign_in(person, source, &Secret::Token(token.reveal().to_owned()), None).await
    }

    pub async fn sign_in(
        &self,
        person: &PersonId,
        source: &str,
        secret: &Secret,
        browser: Option<&Token>,
    ) -> Result<()> {
        let source = self.sources.named(source)?;
        for _ in 0..MOST_TRIES {
            if despite_deadlocks(|| self.try_to_sign_in(person, source, secret, browser)).await? {
                return Ok(());
            }
            tokio::time::sleep(BETWEEN_TRIES).await;
        }
        Err(lasthop_db::Error::Busy.into())
    }

    /// Their watches there wait for the next sign-in.
    pub async fn sign_out(&self, person: &PersonId, source: &str) -> Result<()> {
        despite_deadlocks(|| self.try_to_sign_out(person, source)).await
    }

    /// It does nothing, and says so, while one of the watches that must move still has news coming.
    async fn try_to_sign_in(
        &self,
        id: &PersonId,
        source: &Source,
        secret: &Secret,
        browser: Option<&Token>,
    ) -> Result<bool> {
        let Some(url) = source.url() else {
            return invalid(TAKES_NO_SIGN_IN);
        };
        let (transaction, now) = (self.database.write().await?, self.clock.now());
        let person = locking::around(&transaction, id, &[]).await?.ok_or(Error::NoSuchPerson)?;
        if let Some(former) = grant_of(&transaction, id, source).await? {
            let former_secret = Secret::of(&former, &self.vault).ok();
            let clients =
                former_secret.as_ref().and_then(Secret::authorization).zip(secret.authorization());
            match clients.is_some_and(|(old, new)| old.has_client_of(new)) {
                true => store::grants::delete(&transaction, &former.id).await?,
                false => store::grants::disown(&transaction, &former.id).await?,
            }
        }
        let id = GrantId::from(random_id("grant"));
        let grant = Grant {
            owner: Some(person.handle.clone()),
            source: source.name.clone(),
            origin: url.origin().ascii_serialization(),
            browser: browser.map(Token::hash),
            sealed: Some(secret.sealed(&id, &self.vault)?),
            renew_at: secret.authorization().and_then(|it| renewal_time(it.life(), now)),
            created_at: now,
            version: 0,
            locked_until: None,
            failures: 0,
            id,
        };
        store::grants::insert(&transaction, &grant).await?;

        for subscription in subscriptions_at(&transaction, &person.id, source.name.as_str()).await?
        {
            if subscription.owner.is_some() {
                moving::start_afresh(&transaction, &subscription.id).await?;
            } else if store::fan_outs::oldest(&transaction, &subscription.id).await?.is_some() {
                return Ok(false);
            } else {
                self.move_to_own(&transaction, &person, &subscription).await?;
            }
            store::checks::queue(&transaction, &source.name, &subscription.id, now).await?;
        }
        transaction.commit().await?;
        Ok(true)
    }

    /// Whoever else would make that subscription needs the person's lock too, so its topic is not locked.
    async fn move_to_own(
        &self,
        transaction: &Transaction,
        person: &Person,
        shared: &Subscription,
    ) -> Result<()> {
        let (access, now) = (Access::SignedIn(person.handle.clone()), self.clock.now());
        let interest = Interest { topic: shared.topic.clone(), access };
        let own = match store::subscriptions::id_of(transaction, &interest.identity()).await? {
            Some(own) => {
                SUBSCRIPTION.take_late(transaction, [&own]).await?;
                own
            }
            None => {
                let own = adding::add(transaction, &self.vault, &interest, now).await?;
                moving::copy_progress(transaction, &shared.id, &own).await?;
                own
            }
        };
        moving::move_watches(transaction, &person.id, &shared.id, &own).await?;
        Ok(store::checks::queue(transaction, &shared.topic.source, &own, now).await?)
    }

    async fn try_to_sign_out(&self, id: &PersonId, source: &str) -> Result<()> {
        let transaction = self.database.write().await?;
        locking::around(&transaction, id, &[]).await?.ok_or(Error::NoSuchPerson)?;
        let grants = store::grants::of_person(&transaction, id).await?;
        let Some(grant) = grants.iter().find(|it| it.source.as_str() == source) else {
            return Ok(());
        };
        store::grants::disown(&transaction, &grant.id).await?;
        for Subscription { id, .. } in subscriptions_at(&transaction, id, source).await? {
            moving::start_afresh(&transaction, &id).await?;
            store::checks::queue(&transaction, &grant.source, &id, self.clock.now()).await?;
        }
        Ok(transaction.commit().await?)
    }
}

/// Those of the person's watches that have no token of their own.
async fn subscriptions_at(
    transaction: &Transaction,
    person: &PersonId,
    source: &str,
) -> Result<Vec<Subscription>> {
    let watches = store::watches::of_person(transaction, person).await?;
    let there = watches.into_iter().filter(|watch| watch.topic.source.as_str() == source);
    let ids = Vec::from_iter(BTreeSet::from_iter(there.filter_map(|watch| watch.subscription_id)));
    let mut all = store::subscriptions::find_all(transaction, &ids).await?;
    all.retain(|subscription| subscription.sealed_token.is_none());
    Ok(all)
}
