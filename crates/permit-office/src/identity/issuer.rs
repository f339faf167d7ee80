//! One identity provider: its endpoints and keys, and the JWTs that it signs.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use jsonwebtoken::{AlgorithmFamily, DecodingKey, Validation, jwk::Jwk};
use lasthop_db::Clock;
use lasthop_net::read_capped;
use lasthop_serve::{public_url::PublicUrl, tokens::sha256_hex};
use reqwest::{Client, RequestBuilder};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use tokio::sync::Mutex;
use url::Url;

use super::{IssuerConfig, Rejected, scopes};
use crate::{Role, principals::Principal};

/// After this long, a key that the provider has withdrawn stops working.
const KEYS_FRESH_FOR: SignedDuration = SignedDuration::from_mins(10);
/// While the provider is down.
const KEYS_KEPT_FOR: SignedDuration = SignedDuration::from_hours(24);
/// Anyone can send a token with an unknown key id.
const BETWEEN_FETCHES: SignedDuration = SignedDuration::from_secs(5);
const CLOCK_SKEW_SECONDS: f64 = 60.0;
const LARGEST_ANSWER: usize = 1 << 20;

#[derive(Clone, Debug, thiserror::Error)]
#[error("the identity provider cannot be used: {0}")]
pub struct IssuerDown(pub(super) String);

pub struct Issuer {
    pub(super) config: IssuerConfig,
    pub(super) redirect_uri: String,
    pub(super) http: Client,
    role: Role,
    audience: String,
    clock: Clock,
    known: Mutex<Option<Arc<Published>>>,
    /// Locked during a fetch, so that many callers cause one. The last one's time, and its fault.
    last_fetch: Mutex<(Timestamp, Option<IssuerDown>)>,
}

pub(super) struct Published {
    pub metadata: Metadata,
    keys: Vec<(Option<String>, DecodingKey)>,
    at: Timestamp,
}

#[derive(Deserialize)]
pub(super) struct Metadata {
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
    /// With no id, any may be the one.
    fn keys_named(&self, id: Option<&str>) -> impl Iterator<Item = &DecodingKey> {
        self.keys
            .iter()
            .filter(move |(own, _)| id.is_none() || own.as_deref() == id)
            .map(|(_, key)| key)
    }
}

impl Issuer {
    pub(super) fn new(
        config: IssuerConfig,
        role: Role,
        public_url: &PublicUrl,
        http: Client,
        clock: Clock,
    ) -> Self {
        // Two audiences, or the token that a clerk gives to their own assistant could decide.
        let resource = public_url.join(if role == Role::Citizen { "/mcp" } else { "/v1" });
        Self {
            audience: config.audience.clone().unwrap_or(resource),
            redirect_uri: public_url.join("/sign-in/callback"),
            known: Mutex::default(),
            last_fetch: Mutex::new((Timestamp::UNIX_EPOCH, None)),
            config,
            role,
            http,
            clock,
        }
    }

    pub async fn rehearse(&self) -> Result<(), IssuerDown> {
        self.published(None).await.map(drop)
    }

    pub fn scopes(&self) -> &[String] {
        &self.config.scopes
    }

    /// Of an access token.
    pub(super) async fn bearer_of(
        &self,
        token: &str,
    ) -> Result<Result<Principal, Rejected>, IssuerDown> {
        let claims = self.verify(token, &self.audience).await?;
        // An ID token is no access token, even where the two have the same audience.
        let is_access = |claims: &Value| {
            self.audience != self.config.client_id || claims.get("nonce").is_none()
        };
        Ok(claims.filter(is_access).ok_or(Rejected::Invalid).and_then(|claims| {
            let bearer = self.principal(&claims).ok_or(Rejected::Invalid)?;
            let is_granted = scopes::are_granted(self.scopes(), &claims);
            is_granted.then_some(bearer).ok_or(Rejected::LacksScope)
        }))
    }

    /// The claims, if the signature, the issuer, the audience and the times all hold.
    pub(super) async fn verify(
        &self,
        token: &str,
        audience: &str,
    ) -> Result<Option<Value>, IssuerDown> {
        let header = jsonwebtoken::decode_header(token).ok();
        let Some(header) = header.filter(|it| it.alg.family() != AlgorithmFamily::Hmac) else {
            return Ok(None);
        };
        let mut rules = Validation::new(header.alg);
        rules.set_issuer(&[&self.config.issuer]);
        rules.set_audience(&[audience]);
        rules.set_required_spec_claims(&["iss", "aud"]);
        // Checked below, by the office's clock.
        rules.validate_exp = false;

        let published = self.published(header.kid.as_deref()).await?;
        let mut keys = published
            .keys_named(header.kid.as_deref())
            .filter(|key| key.family() == header.alg.family());
        let claims = keys
            .find_map(|key| jsonwebtoken::decode::<Value>(token, key, &rules).ok())
            .map(|it| it.claims);
        let now = self.clock.now().as_second() as f64;
        Ok(claims.filter(|claims| {
            claims["exp"].as_f64().is_some_and(|end| now < end)
                && claims["nbf"].as_f64().is_none_or(|start| start <= now + CLOCK_SKEW_SECONDS)
        }))
    }

    pub(super) fn principal(&self, claims: &Value) -> Option<Principal> {
        let IssuerConfig { issuer, subject_claim, claim, value, subjects, .. } = &self.config;
        let subject = claims[subject_claim.as_deref().unwrap_or("sub")]
            .as_str()
            .filter(|it| !it.is_empty())?;
        let hashed = Principal::new(
            &format!("id-{}", &sha256_hex(format!("{issuer} {subject}"))[..32]),
            self.role,
        )
        .ok();
        if self.role == Role::Citizen {
            return hashed;
        }
        // A claim's own name may have dots, as a URL does.
        let held = claim.as_ref().map(|path| {
            claims.get(path).unwrap_or_else(|| path.split('.').fold(claims, |it, key| &it[key]))
        });
        let has_value = held.zip(value.as_deref()).is_some_and(|(held, value)| match held {
            Value::Array(all) => all.iter().any(|one| one == value),
            one => one == value,
        });
        let is_clerk = has_value || subjects.iter().any(|listed| listed == subject);
        Principal::new(subject, Role::Clerk).ok().or(hashed).filter(|_| is_clerk)
    }

    /// Fetched again if it is old, or lacks the key.
    pub(super) async fn published(
        &self,
        key_id: Option<&str>,
    ) -> Result<Arc<Published>, IssuerDown> {
        let younger_than =
            async |age| self.known.lock().await.clone().filter(|it| self.clock.now() < it.at + age);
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
                *self.known.lock().await = Some(Arc::new(published));
            }
        }
        match (younger_than(KEYS_KEPT_FOR).await, &last_fetch.1) {
            (Some(kept), fault) if fault.is_none() || has_key(&kept) => Ok(kept),
            (_, fault) => Err(fault.clone().unwrap_or(IssuerDown("it has no keys".into()))),
        }
    }

    async fn fetch(&self) -> Result<Published, IssuerDown> {
        let issuer = &self.config.issuer;
        let discovery =
            format!("{}/.well-known/openid-configuration", issuer.trim_end_matches('/'));
        let metadata: Metadata = read(self.http.get(discovery)).await?;
        if metadata.issuer != *issuer {
            return Err(IssuerDown(format!(
                "it calls itself {:?}, so write that as `issuer`",
                metadata.issuer
            )));
        }
        let KeySet { keys } = read(self.http.get(metadata.jwks_uri.clone())).await?;
        // One key of a kind that we do not know must not spoil the rest.
        let usable = |key: Value| {
            let key = Jwk::deserialize(&key).ok().filter(|_| key["use"] != "enc")?;
            Some((key.common.key_id.clone(), DecodingKey::from_jwk(&key).ok()?))
        };
        Ok(Published {
            metadata,
            keys: keys.into_iter().filter_map(usable).collect(),
            at: self.clock.now(),
        })
    }
}

/// No fault quotes the answer, which may hold a token.
pub(super) async fn read<T: DeserializeOwned>(request: RequestBuilder) -> Result<T, IssuerDown> {
    let down = |error: reqwest::Error| IssuerDown(format!("{:#}", anyhow::Error::new(error)));
    let response = request.send().await.and_then(|it| it.error_for_status()).map_err(down)?;
    let fault =
        IssuerDown(format!("{} does not give what OpenID Connect asks of it", response.url()));
    let body = read_capped(response, LARGEST_ANSWER).await.map_err(down)?;
    body.and_then(|body| serde_json::from_slice(&body).ok()).ok_or(fault)
}
