//! An OpenID provider that signs what a test asks it to.

use aws_lc_rs::{
    rand::SystemRandom,
    signature::{ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair, KeyPair},
};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD as BASE64};
use wiremock::{Mock, MockServer, ResponseTemplate, matchers::path};

use super::*;

pub struct Issuer {
    pub server: MockServer,
    key: EcdsaKeyPair,
    generation: u32,
}

impl Issuer {
    pub async fn start() -> Self {
        let key = EcdsaKeyPair::generate(&ECDSA_P256_SHA256_FIXED_SIGNING).unwrap();
        let mut issuer = Self { server: MockServer::builder().start().await, key, generation: 0 };
        issuer.rotate().await;
        issuer
    }

    pub fn url(&self) -> String {
        self.server.uri()
    }

    /// The old key is withdrawn.
    pub async fn rotate(&mut self) {
        self.key = EcdsaKeyPair::generate(&ECDSA_P256_SHA256_FIXED_SIGNING).unwrap();
        self.generation += 1;
        self.server.reset().await;
        let (url, point) = (self.url(), self.key.public_key().as_ref());
        let metadata = json!({
            "issuer": url, "jwks_uri": format!("{url}/keys"),
            "authorization_endpoint": format!("{url}/authorize"), "token_endpoint": format!("{url}/token"),
        });
        let [x, y] = [&point[1..33], &point[33..]].map(|half| BASE64.encode(half));
        let key = json!({"kty": "EC", "crv": "P-256", "kid": self.generation.to_string(), "x": x, "y": y});
        self.answer("/.well-known/openid-configuration", metadata, u64::MAX).await;
        self.answer("/keys", json!({"keys": [{"kty": "of the future"}, key]}), u64::MAX).await;
    }

    pub async fn answer(&self, at: &str, body: Value, times: u64) {
        let mock =
            Mock::given(path(at)).respond_with(ResponseTemplate::new(200).set_body_json(body));
        mock.up_to_n_times(times).mount(&self.server).await;
    }

    /// A good access token for `ada`, but for `changes`.
    pub fn token(&self, office: &Office, changes: Value) -> String {
        let mut claims = json!({"iss": self.url(), "aud": office.url("/mcp"), "sub": "ada", "scope": "permits", "exp": office.clock.now().as_second() + 3600});
        claims.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        claims.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        let header = json!({"alg": "ES256", "kid": self.generation.to_string()});
        let signed = [header, claims].map(|part| BASE64.encode(part.to_string())).join(".");
        format!(
            "{signed}.{}",
            BASE64.encode(self.key.sign(&SystemRandom::new(), signed.as_bytes()).unwrap())
        )
    }
}
