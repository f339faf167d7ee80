//! Making, refreshing and ending webhook subscriptions. They are rows, so they outlive a restart.

use std::{num::NonZeroU32, sync::Arc};

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use jiff::Timestamp;
use lasthop_db::{Clock, Database, Transaction};
use lasthop_wire::events::{Callback, Mode, SubscribeParams, SubscribeResult, UnsubscribeParams};

use super::{
    callbacks::Callbacks,
    reading::{authorize, find_unseen},
};
use crate::{
    cases::locking,
    model::{
        event::{EventsError, Interest},
        ids::SubscriptionId,
        principal::Principal,
        subscription::{self, SECRET_OVERLAP, Subscription},
    },
    store::{
        events,
        locks::APPLICATION,
        subscriptions,
        webhooks::{self, NewWebhook},
    },
};

const CHALLENGES_PER_MINUTE: NonZeroU32 = NonZeroU32::new(60).unwrap();
const FORGOTTEN_AT_ONCE: u32 = 500;

#[derive(Clone)]
pub struct Subscriptions {
    database: Arc<Database>,
    clock: Clock,
    callbacks: Callbacks,
    /// By caller.
    challenges: Arc<DefaultKeyedRateLimiter<String>>,
}

impl Subscriptions {
    pub fn new(database: Arc<Database>, clock: Clock, callbacks: Callbacks) -> Self {
        let challenges = Arc::new(RateLimiter::keyed(Quota::per_minute(CHALLENGES_PER_MINUTE)));
        Self { database, clock, callbacks, challenges }
    }

    /// Makes a subscription, or refreshes the one with the same caller, URL, name and arguments.
    pub async fn subscribe(
        &self,
        caller: &Principal,
        request: SubscribeParams,
    ) -> Result<SubscribeResult, EventsError> {
        let SubscribeParams { name, arguments, delivery: callback, .. } = &request;
        let interest = match subscription::is_callback_check(caller, &request) {
            true => None,
            false => Some(authorize(&self.database, caller, name, arguments).await?),
        };
        if callback.mode != Mode::Webhook {
            return Err(EventsError::UnsupportedMode);
        }
        let url = self.callbacks.client_for(caller.role, &callback.url).vet(&callback.url).await;
        let url =
            url.map_err(|refused| EventsError::Invalid(format!("delivery.url: {refused}")))?;
        let id = subscription::id_of(caller, &callback.url, name, arguments);
        self.verify(caller, &id, callback).await?;
        let Some(interest) = interest else {
            return Ok(SubscribeResult {
                id: id.to_string(),
                refresh_before: Some(self.clock.now()),
                cursor: None,
                truncated: false,
                delivery_status: None,
            });
        };

        let transaction = self.database.write().await?;
        if subscription::quota(caller).is_some() {
            locking::principal(&transaction, caller).await?;
        }
        APPLICATION.take(&transaction, [&interest.application_id]).await?;
        let now = self.clock.now();
        let wanted = Subscription {
            id: &id,
            subscriber: caller,
            url: &callback.url,
            origin: &url.origin().ascii_serialization(),
            application_id: &interest.application_id,
            secret: &callback.secret,
            expires_at: subscription::expiry(request.ttl_ms, now),
        };
        let mut truncated = false;
        if !subscriptions::refresh(&transaction, &wanted, now + SECRET_OVERLAP, now).await? {
            create(&transaction, &wanted, now).await?;
            truncated = queue_unseen(&transaction, &wanted, &interest, &request, now).await?;
        }
        let cursor = match webhooks::oldest_pending(&transaction, &id).await? {
            Some(position) => position.previous(),
            None => events::head(&transaction).await?,
        };
        transaction.commit().await?;
        Ok(SubscribeResult {
            id: id.to_string(),
            refresh_before: Some(wanted.expires_at),
            cursor: Some(cursor.to_string()),
            truncated,
            delivery_status: None,
        })
    }

    pub async fn unsubscribe(
        &self,
        caller: &Principal,
        request: UnsubscribeParams,
    ) -> Result<(), EventsError> {
        let id =
            subscription::id_of(caller, &request.delivery.url, &request.name, &request.arguments);
        let transaction = self.database.write().await?;
        let application_id = subscriptions::application_of(&transaction, &id).await?;
        APPLICATION.take(&transaction, &application_id).await?;
        let existed = application_id.is_some() && subscriptions::delete(&transaction, &id).await?;
        transaction.commit().await?;
        if existed { Ok(()) } else { Err(EventsError::NoSuchSubscription) }
    }

    pub async fn forget_expired(&self, now: Timestamp) -> lasthop_db::Result<()> {
        self.challenges.retain_recent();
        loop {
            let transaction = self.database.write().await?;
            let mut expired = subscriptions::expired(&transaction, now, FORGOTTEN_AT_ONCE).await?;
            APPLICATION.take_free(&transaction, expired.iter().map(|(_, id)| id)).await?;
            expired.retain(|(_, id)| APPLICATION.is_held(&transaction, id));
            let deleted = subscriptions::delete_listed(&transaction, &expired, now).await?;
            transaction.commit().await?;
            if deleted == 0 {
                return Ok(());
            }
        }
    }

    /// Challenges the callback, unless a live subscription of the same caller shows that it has
    /// passed already.
    async fn verify(
        &self,
        caller: &Principal,
        id: &SubscriptionId,
        callback: &Callback,
    ) -> Result<(), EventsError> {
        let now = self.clock.now();
        if subscriptions::any_to_url(&self.database, caller, &callback.url, now).await? {
            return Ok(());
        }
        self.challenges
            .check_key(&caller.to_string())
            .map_err(|_| EventsError::TooManyChallenges)?;
        self.callbacks.challenge(caller.role, id, callback, now).await
    }
}

async fn create(
    transaction: &Transaction,
    new: &Subscription<'_>,
    now: Timestamp,
) -> Result<(), EventsError> {
    if let Some(quota) = subscription::quota(new.subscriber)
        && subscriptions::count_held(transaction, new.subscriber, now).await? >= quota
    {
        return Err(EventsError::TooManySubscriptions(quota));
    }
    // An expired subscription may still have the same id.
    subscriptions::delete(transaction, new.id).await?;
    Ok(subscriptions::insert(transaction, new).await?)
}

/// Adds a webhook for each event after the request's cursor. Says whether any were skipped.
async fn queue_unseen(
    transaction: &Transaction,
    new: &Subscription<'_>,
    interest: &Interest,
    request: &SubscribeParams,
    now: Timestamp,
) -> Result<bool, EventsError> {
    let cursor = request.cursor.as_deref();
    let unseen = find_unseen(transaction, interest, cursor, request.max_age_ms, now).await?;
    let events = events::unseen(transaction, new.application_id, unseen, u32::MAX).await?;
    let (subscription, origin) = (new.id, new.origin);
    let due = events.iter().map(|it| NewWebhook { subscription, origin, position: it.position });
    webhooks::add(transaction, due.collect(), now).await?;
    Ok(unseen.truncated)
}
