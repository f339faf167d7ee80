//! Webhook subscriptions. They are rows, so they outlive a restart.

use aws_lc_rs::constant_time;
use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Transaction, sql};
use lasthop_net::{Webhook, read_capped};
use lasthop_serve::tokens::{random_id, sha256_hex};
use lasthop_wire::events::{
    Callback, ChallengeEcho, Control, Mode, Object, SubscribeParams, SubscribeResult,
    UnsubscribeParams, canonical,
};
use serde_json::json;

use super::{
    Callbacks, EventsError, Interest,
    feed::{POSITIONS, Unseen},
    webhooks,
};
use crate::{Role, principals::Principal};

/// In place of an application, it lets a watcher try its callback. Nothing is stored.
const CALLBACK_CHECK: &str = "callback-check";
const SHORTEST_TTL_MS: u64 = 1000;
const LONGEST_TTL_MS: u64 = 24 * 3_600_000;
/// How long a replaced secret still signs, so that deliveries under way verify with either.
const SECRET_OVERLAP: SignedDuration = SignedDuration::from_mins(5);
const MOST_PER_CITIZEN: u32 = 32;
const LARGEST_ECHO: usize = 4096;

impl Callbacks {
    /// Makes a subscription, or refreshes the one with the same caller, URL, name and arguments.
    pub async fn subscribe(
        &self,
        caller: &Principal,
        request: SubscribeParams,
    ) -> Result<SubscribeResult, EventsError> {
        let (database, callback) = (&self.office.database, &request.delivery);
        let is_a_check = caller.role == Role::Watcher
            && request.name == super::NAME
            && request.arguments.get("application_id").is_some_and(|id| id == CALLBACK_CHECK);
        let interest = match is_a_check {
            true => None,
            false => Some(
                Interest::authorize(database, caller, &request.name, &request.arguments).await?,
            ),
        };
        if callback.mode != Mode::Webhook {
            return Err(EventsError::UnsupportedMode);
        }
        let url = self.client_for(caller.role, &callback.url).vet(&callback.url).await;
        let url =
            url.map_err(|refused| EventsError::Invalid(format!("delivery.url: {refused}")))?;
        let id = subscription_id(caller, &callback.url, &request.name, &request.arguments);
        self.verify(caller, &id, callback).await?;
        let Some(interest) = interest else {
            let refresh_before = Some(self.office.clock.now());
            return Ok(SubscribeResult {
                id,
                refresh_before,
                cursor: None,
                truncated: false,
                delivery_status: None,
            });
        };

        let transaction = database.write().await?;
        let now = self.office.clock.now();
        let ttl_ms =
            request.ttl_ms.unwrap_or(LONGEST_TTL_MS).clamp(SHORTEST_TTL_MS, LONGEST_TTL_MS);
        let expires_at = now + SignedDuration::from_millis(ttl_ms.cast_signed());
        let mut truncated = false;

        if !refresh(&transaction, &id, callback, expires_at, now).await? {
            let origin = url.origin().ascii_serialization();
            check_quota(&transaction, caller, now).await?;
            remove(&transaction, &id).await?;
            sql("INSERT INTO subscriptions
                     (id, principal, url, origin, application_id, secret, old_secret, old_secret_until, expires_at)
                 VALUES ($1, $2, $3, $4, $5, $6, $6, 0, $7)")
                .bind(&id)
                .bind(caller.to_string())
                .bind(&callback.url)
                .bind(&origin)
                .bind(&interest.application_id)
                .bind(String::from(callback.secret.clone()))
                .bind(expires_at)
                .run(&transaction)
                .await?;

            let unseen = Unseen::find(
                &transaction,
                &interest,
                request.cursor.as_deref(),
                request.max_age_ms,
                now,
            )
            .await?;
            for (position, _) in unseen.events(&transaction, &interest, u32::MAX).await? {
                webhooks::add(&transaction, &id, &origin, position, now).await?;
            }
            truncated = unseen.truncated;
        }
        let watermark = match webhooks::oldest_waiting(&transaction, &id).await? {
            Some(position) => position - 1,
            None => POSITIONS.latest(&transaction).await?,
        };
        transaction.commit().await?;
        Ok(SubscribeResult {
            id,
            refresh_before: Some(expires_at),
            cursor: Some(watermark.to_string()),
            truncated,
            delivery_status: None,
        })
    }

    pub async fn unsubscribe(
        &self,
        caller: &Principal,
        request: UnsubscribeParams,
    ) -> Result<(), EventsError> {
        let id = subscription_id(caller, &request.delivery.url, &request.name, &request.arguments);
        let transaction = self.office.database.write().await?;
        let existed = remove(&transaction, &id).await?;
        transaction.commit().await?;
        if existed { Ok(()) } else { Err(EventsError::NoSuchSubscription) }
    }

    pub async fn forget_expired(&self, now: Timestamp) -> lasthop_db::Result<()> {
        self.challenges.retain_recent();
        let transaction = self.office.database.write().await?;
        sql("DELETE FROM subscriptions WHERE expires_at <= $1").bind(now).run(&transaction).await?;
        transaction.commit().await
    }

    /// Has the callback prove that it wants our posts, unless a live subscription of the same caller
    /// shows that it already has.
    async fn verify(
        &self,
        caller: &Principal,
        id: &str,
        callback: &Callback,
    ) -> Result<(), EventsError> {
        let now = self.office.clock.now();
        let proven = sql("SELECT id FROM subscriptions WHERE principal = $1 AND url = $2 AND expires_at > $3 LIMIT 1")
            .bind(caller.to_string())
            .bind(&callback.url)
            .bind(now);
        if proven.exists(&self.office.database).await? {
            return Ok(());
        }
        self.challenges
            .check_key(&caller.to_string())
            .map_err(|_| EventsError::TooManyChallenges)?;

        let challenge = random_id("challenge");
        let webhook = Webhook {
            url: &callback.url,
            subscription_id: id,
            message_id: &random_id("msg_verification"),
            secrets: std::slice::from_ref(&callback.secret),
            body: json!(Control::Verification { challenge: challenge.clone() }).to_string().into(),
        };
        let response = webhook.post(self.client_for(caller.role, &callback.url), now).await;
        let response = response.map_err(|failure| EventsError::Callback(failure.category()))?;
        let body = read_capped(response, LARGEST_ECHO).await.ok().flatten().unwrap_or_default();
        serde_json::from_slice::<ChallengeEcho>(&body)
            .ok()
            .and_then(|echo| {
                constant_time::verify_slices_are_equal(
                    echo.challenge.as_bytes(),
                    challenge.as_bytes(),
                )
                .ok()
            })
            .ok_or(EventsError::Callback("challenge_failed"))
    }
}

fn subscription_id(caller: &Principal, url: &str, name: &str, arguments: &Object) -> String {
    let key = json!([caller.to_string(), url, name, canonical(arguments)]);
    format!("sub_{}", &sha256_hex(key.to_string())[..32])
}

/// Says whether there was a live subscription to refresh.
async fn refresh(
    transaction: &Transaction,
    id: &str,
    callback: &Callback,
    expires_at: Timestamp,
    now: Timestamp,
) -> lasthop_db::Result<bool> {
    let refreshed = sql("UPDATE subscriptions SET expires_at = $1, secret = $2,
             old_secret = CASE WHEN secret = $2 THEN old_secret ELSE secret END,
             old_secret_until = CASE WHEN secret = $2 THEN old_secret_until ELSE $3 END
         WHERE id = $4 AND expires_at > $5")
    .bind(expires_at)
    .bind(String::from(callback.secret.clone()))
    .bind(now + SECRET_OVERLAP)
    .bind(id)
    .bind(now)
    .run(transaction)
    .await?;
    Ok(refreshed == 1)
}

async fn remove(transaction: &Transaction, id: &str) -> lasthop_db::Result<bool> {
    Ok(sql("DELETE FROM subscriptions WHERE id = $1").bind(id).run(transaction).await? == 1)
}

/// A watcher follows applications for everyone, so it has no quota.
async fn check_quota(
    transaction: &Transaction,
    caller: &Principal,
    now: Timestamp,
) -> Result<(), EventsError> {
    if caller.role == Role::Watcher {
        return Ok(());
    }
    let held: u32 =
        sql("SELECT COUNT(*) AS held FROM subscriptions WHERE principal = $1 AND expires_at > $2")
            .bind(caller.to_string())
            .bind(now)
            .one(transaction, |row| row.get("held"))
            .await?;
    if held < MOST_PER_CITIZEN {
        Ok(())
    } else {
        Err(EventsError::TooManySubscriptions(MOST_PER_CITIZEN))
    }
}
