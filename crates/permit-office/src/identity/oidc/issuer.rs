//! One identity provider, and the checking of the JWTs that it signs.

use jsonwebtoken::{AlgorithmFamily, Validation};
use lasthop_db::Clock;
use lasthop_serve::public_url::PublicUrl;
use reqwest::Client;
use serde_json::Value;

use super::{
    claims,
    discovery::{Discovery, IssuerDown},
    scopes,
};
use crate::{
    identity::config::IssuerConfig,
    model::principal::{Principal, Role},
};

const CLOCK_SKEW_SECONDS: f64 = 60.0;

pub struct Issuer {
    pub(super) config: IssuerConfig,
    pub(super) redirect_uri: String,
    pub(super) http: Client,
    pub(super) discovery: Discovery,
    role: Role,
    audience: String,
    clock: Clock,
}

/// Why a token lets nobody in.
pub enum Rejected {
    Invalid,
    LacksScope,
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
            discovery: Discovery::new(config.issuer.clone(), role, http.clone(), clock.clone()),
            config,
            role,
            http,
            clock,
        }
    }

    /// Checks that the provider's endpoints and keys can be had.
    pub async fn check_connection(&self) -> Result<(), IssuerDown> {
        self.discovery.published(None).await.map(drop)
    }

    pub fn scopes(&self) -> &[String] {
        &self.config.scopes
    }

    pub async fn verify_access_token(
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

        let published = self.discovery.published(header.kid.as_deref()).await?;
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
        claims::principal(&self.config, self.role, claims)
    }
}
