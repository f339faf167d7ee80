//! A browser and its push service. Messages are decrypted by `web-push-native`, not by our code.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use lasthop_serve::tokens::{random_bytes, random_id};
use reqwest::header::HeaderMap;
use web_push_native::{
    Auth,
    p256::{SecretKey, elliptic_curve::sec1::ToEncodedPoint},
};
use wiremock::{Mock, MockServer, ResponseTemplate, matchers::path};

use super::*;

pub struct Browser {
    pub service: MockServer,
    pub path: String,
    key: SecretKey,
    auth: [u8; 16],
}

#[derive(Debug)]
pub struct Push {
    pub headers: HeaderMap,
    pub message: Value,
}

impl Browser {
    pub async fn new() -> Self {
        let browser = Self {
            service: MockServer::builder().start().await,
            path: format!("/{}", random_id("endpoint")),
            key: SecretKey::from_slice(&random_bytes(32)).unwrap(),
            auth: random_bytes(16).try_into().unwrap(),
        };
        browser.answer(ResponseTemplate::new(201)).await;
        browser
    }

    /// Also forgets the pushes so far.
    pub async fn answer(&self, response: ResponseTemplate) {
        self.service.reset().await;
        Mock::given(path(&self.path)).respond_with(response).mount(&self.service).await;
    }

    pub fn contact(&self) -> Value {
        let keys = json!({
            "p256dh": BASE64_URL_SAFE_NO_PAD.encode(self.key.public_key().to_encoded_point(false)),
            "auth": BASE64_URL_SAFE_NO_PAD.encode(self.auth),
        });
        json!({"push": {"endpoint": self.service.uri() + &self.path, "expirationTime": null, "keys": keys}})
    }

    /// Waits for `N` pushes, and fails if there are more.
    pub async fn expect<const N: usize>(&self) -> [Push; N] {
        let enough =
            async || self.service.received_requests().await.filter(|requests| requests.len() >= N);
        let decrypt = |request: wiremock::Request| {
            let plain =
                web_push_native::decrypt(request.body, &self.key, &Auth::from(self.auth)).unwrap();
            Push { headers: request.headers, message: serde_json::from_slice(&plain).unwrap() }
        };
        Vec::from_iter(eventually("a push", enough).await.into_iter().map(decrypt))
            .try_into()
            .unwrap()
    }
}
