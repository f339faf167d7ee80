//! A provider's endpoints and signing keys, fetched when they are needed and then cached.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use jsonwebtoken::{DecodingKey, jwk::Jwk};
use lasthop_db::Clock;
use lasthop_net::read_capped;
use reqwest::{Client, RequestBuilder};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use tokio::sync::Mutex;
use url::Url;

use crate::model::principal::Role;

/// After this long, a key that the provider has withdrawn stops working.
const KEYS_FRESH_FOR: SignedDuration = SignedDuration::from_mins(10);
/// How long the keys still serve while the provider is down.
const KEYS_KEPT_FOR: SignedDuration = SignedDuration::from_hours(24);
/// Anyone can cause a fetch, by sending a token with an unknown key id.
const BETWEEN_FETCHES: SignedDuration = SignedDuration::from_secs(5);
const LARGEST_ANSWER: usize = 1 << 20;

#[derive(Clone, Debug, thiserror::Error)]
#[error("the identity provider cannot be used: {0}")]
pub struct IssuerDown(String);

pub struct Discovery {
    issuer: String,
    role: Role,
    http: Client,
    clock: Clock,
    cached: Mutex<Option<Arc<Published>>>,
    /// The time of the last fetch, and its fault. Locked during a fetch, so that many callers cause
    /// only one.
    last_fetch: Mutex<(Timestamp, Option<IssuerDown>)>,
}

pub struct Published {
    pub metadata: Metadata,
    keys: Vec<(Option<String>, DecodingKey)>,
    fetched_at: Timestamp,
}

#[derive(Deserialize)]
pub struct Metadata {
    issuer: String,
    jwks_uri: Url,
    pub authorization_endpoint: Url,
    pub token_endpoint: Url,
}

#[derive(Deserialize)]
struct KeySet {
    keys: Vec<Value>,
}

impl Published {
    /// With no id, gives every key.
    pub fn keys_named(&self, id: Option<&str>) -> impl Iterator<Item = &DecodingKey> {
        self.keys
            .iter()
            .filter(move |(own, _)| id.is_none() || own.as_deref() == id)
            .map(|(_, key)| key)
    }
}

impl Discovery {
    pub fn new(issuer: String, role: Role, http: Client, clock: Clock) -> Self {
        let last_fetch = Mutex::new((Timestamp::UNIX_EPOCH, None));
        Self { issuer, role, http, clock, cached: Mutex::default(), last_fetch }
    }

    /// Fetches again if the cached copy is old, or lacks the key.
    pub async fn published(&self, key_id: Option<&str>) -> Result<Arc<Published>, IssuerDown> {
        let younger_than = async |age| {
            self.cached.lock().await.clone().filter(|it| self.clock.now() < it.fetched_at + age)
        };
        let has_key = |published: &Arc<Published>| published.keys_named(key_id).next().is_some();
        if let Some(fresh) = younger_than(KEYS_FRESH_FOR).await.filter(has_key) {
            return Ok(fresh);
        }
        let mut last_fetch = self.last_fetch.lock().await;
        if last_fetch.0 + BETWEEN_FETCHES <= self.clock.now() {
            let fetched = self
                .fetch()
                .await
                .inspect_err(|fault| tracing::error!(role = %self.role, "{fault}"));
            *last_fetch = (self.clock.now(), fetched.as_ref().err().cloned());
            if let Ok(published) = fetched {
                *self.cached.lock().await = Some(Arc::new(published));
            }
        }
        match (younger_than(KEYS_KEPT_FOR).await, &last_fetch.1) {
            (Some(kept), fault) if fault.is_none() || has_key(&kept) => Ok(kept),
            (_, fault) => Err(fault.clone().unwrap_or(IssuerDown("it has no keys".into()))),
        }
    }

    async fn fetch(&self) -> Result<Published, IssuerDown> {
        let issuer = &self.issuer;
        let discovery =
            format!("{}/.well-known/openid-configuration", issuer.trim_end_matches('/'));
        let metadata: Metadata = read_json(self.http.get(discovery)).await?;
        if metadata.issuer != *issuer {
            return Err(IssuerDown(format!(
                "it calls itself {:?}, so write that as `issuer`",
                metadata.issuer
            )));
        }
        let KeySet { keys } = read_json(self.http.get(metadata.jwks_uri.clone())).await?;
        // One key of a kind that we do not know must not spoil the rest.
        let usable = |key: Value| {
            let key = Jwk::deserialize(&key).ok().filter(|_| key["use"] != "enc")?;
            Some((key.common.key_id.clone(), DecodingKey::from_jwk(&key).ok()?))
        };
        Ok(Published {
            metadata,
            keys: keys.into_iter().filter_map(usable).collect(),
            fetched_at: self.clock.now(),
        })
    }
}

/// No fault quotes the answer, which may hold a token.
pub async fn read_json<T: DeserializeOwned>(request: RequestBuilder) -> Result<T, IssuerDown> {
    let down = |error: reqwest::Error| IssuerDown(format!("{:#}", anyhow::Error::new(error)));
    let response = request.send().await.and_then(|it| it.error_for_status()).map_err(down)?;
    let fault =
        IssuerDown(format!("{} does not give what OpenID Connect asks of it", response.url()));
    let body = read_capped(response, LARGEST_ANSWER).await.map_err(down)?;
    body.and_then(|body| serde_json::from_slice(&body).ok()).ok_or(fault)
}
