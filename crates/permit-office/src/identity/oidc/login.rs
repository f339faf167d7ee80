//! A browser's sign-in by OpenID Connect: the code flow, with PKCE.

use aws_lc_rs::digest::{SHA256, digest};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use lasthop_serve::tokens::{Token, sha256_hex};
use serde::Deserialize;
use url::{Url, form_urlencoded::byte_serialize};

use super::{
    discovery::{IssuerDown, read_json},
    issuer::Issuer,
};
use crate::model::principal::Principal;

/// The PKCE verifier, kept only by the browser that began the sign-in. The state and the nonce are
/// hashes of it, so no other browser can finish.
pub struct Login(pub Token);

#[derive(Deserialize)]
struct Tokens {
    id_token: String,
}

impl Login {
    pub fn begin() -> Self {
        Self(Token::generate("login"))
    }

    pub fn state(&self) -> String {
        sha256_hex(format!("state {}", self.0.reveal()))
    }

    fn nonce(&self) -> String {
        sha256_hex(format!("nonce {}", self.0.reveal()))
    }
}

impl Issuer {
    /// `force_login` has the provider ask for credentials, even if it remembers the person.
    pub async fn login_url(&self, login: &Login, force_login: bool) -> Result<Url, IssuerDown> {
        let mut url = self.discovery.published(None).await?.metadata.authorization_endpoint.clone();
        let others =
            self.config.scopes.iter().map(String::as_str).filter(|scope| *scope != "openid");
        url.query_pairs_mut()
            .extend_pairs([
                ("response_type", "code"),
                ("client_id", &self.config.client_id),
                ("redirect_uri", &self.redirect_uri),
                ("scope", &Vec::from_iter(["openid"].into_iter().chain(others)).join(" ")),
                ("state", &login.state()),
                ("nonce", &login.nonce()),
                (
                    "code_challenge",
                    &URL_SAFE_NO_PAD.encode(digest(&SHA256, login.0.reveal().as_bytes())),
                ),
                ("code_challenge_method", "S256"),
            ])
            .extend_pairs(force_login.then_some(("prompt", "login")));
        Ok(url)
    }

    /// `callback_issuer` is the callback's `iss`: one provider's code must not go to another.
    pub async fn finish(
        &self,
        login: &Login,
        code: &str,
        callback_issuer: Option<&str>,
    ) -> Result<Option<Principal>, IssuerDown> {
        let config = &self.config;
        if callback_issuer.is_some_and(|issuer| issuer != config.issuer) {
            return Ok(None);
        }
        let mut form = vec![
            ("grant_type", "authorization_code"),
            ("code", code),
            ("redirect_uri", &self.redirect_uri),
            ("code_verifier", login.0.reveal()),
        ];
        let mut request =
            self.http.post(self.discovery.published(None).await?.metadata.token_endpoint.clone());
        let encoded = |text: &str| String::from_iter(byte_serialize(text.as_bytes()));
        match &config.client_secret {
            Some(secret) => {
                request =
                    request.basic_auth(encoded(&config.client_id), Some(encoded(secret.reveal())))
            }
            None => form.push(("client_id", &config.client_id)),
        }
        let Tokens { id_token } = read_json(request.form(&form)).await?;
        let is_ours = |claims: &serde_json::Value| {
            claims["nonce"] == login.nonce()
                && claims.get("azp").is_none_or(|party| *party == config.client_id)
        };
        Ok(self
            .verify(&id_token, &config.client_id)
            .await?
            .filter(is_ours)
            .and_then(|claims| self.principal(&claims)))
    }
}
