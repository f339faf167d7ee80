//! Access tokens by OAuth client credentials (RFC 6749, section 4.4).

use jiff::{SignedDuration, Timestamp};
use reqwest::{Client, RequestBuilder, StatusCode};
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::Mutex;
use url::{Url, form_urlencoded};

use crate::client::{SendError, read_capped};

const LARGEST_ANSWER: usize = 64 << 10;
const USUAL_LIFE_SECONDS: u32 = 3600;

#[derive(Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OAuthConfig {
    token_url: Url,
    client_id: String,
    client_secret: String,
    scope: Option<String>,
    resource: Option<String>,
}

/// Servers differ in how they take the secret, and some refuse `resource` (RFC 8707).
#[derive(Clone, Copy)]
struct Manner<'a> {
    is_basic: bool,
    resource: Option<&'a str>,
}

/// Never holds the secret or a token.
#[derive(Debug, thiserror::Error)]
pub enum TokenError {
    #[error("token_url: {0}")]
    Unsent(#[from] SendError),
    #[error("token_url answered {0}")]
    Busy(StatusCode),
    #[error("token_url answered {status} {code:.40}: check client_id, client_secret and scope")]
    Refused { status: StatusCode, code: String },
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Answer {
    access_token: Option<String>,
    /// Some servers write the number as text.
    expires_in: Value,
    error: String,
}

pub struct AccessTokens {
    config: OAuthConfig,
    client: Client,
    /// The MCP server that the tokens are for.
    audience: Option<String>,
    /// Locked while one is fetched, so that many callers cause one request.
    current: Mutex<Option<(String, Timestamp)>>,
}

impl AccessTokens {
    pub fn new(config: OAuthConfig, client: Client) -> Self {
        Self { config, client, audience: None, current: Mutex::default() }
    }

    pub fn for_mcp_server(self, url: &Url) -> Self {
        let mut url = url.clone();
        url.set_query(None);
        url.set_fragment(None);
        Self { audience: Some(url.into()), ..self }
    }

    /// Renewed when a tenth of its life is left.
    pub async fn current(&self, now: Timestamp) -> Result<String, TokenError> {
        let mut current = self.current.lock().await;
        if let Some((token, _)) = current.as_ref().filter(|(_, renew_at)| now < *renew_at) {
            return Ok(token.clone());
        }
        let (token, life) = self.fetch().await?;
        *current = Some((token.clone(), now + life * 9 / 10));
        Ok(token)
    }

    /// For a token that a server has refused.
    pub async fn forget(&self, token: &str) {
        self.current.lock().await.take_if(|(current, _)| current == token);
    }

    /// If every manner is refused, it gives the first refusal.
    async fn fetch(&self) -> Result<(String, SignedDuration), TokenError> {
        let given = self.config.resource.as_deref();
        let first = Manner { is_basic: false, resource: given.or(self.audience.as_deref()) };
        let outcome = self.fetch_in(first).await;
        if self.audience.is_some() && matches!(outcome, Err(TokenError::Refused { .. })) {
            for manner in [Manner { resource: given, ..first }, Manner { is_basic: true, ..first }]
            {
                if let Ok(token) = self.fetch_in(manner).await {
                    return Ok(token);
                }
            }
        }
        outcome
    }

    async fn fetch_in(&self, manner: Manner<'_>) -> Result<(String, SignedDuration), TokenError> {
        let OAuthConfig { token_url, client_id, client_secret, scope, .. } = &self.config;
        let form = [
            ("grant_type", Some("client_credentials")),
            ("client_id", Some(client_id)),
            ("client_secret", (!manner.is_basic).then_some(client_secret.as_str())),
            ("scope", scope.as_deref()),
            ("resource", manner.resource),
        ];
        let mut request = self.client.post(token_url.clone());
        if manner.is_basic {
            request = with_basic_login(request, client_id, client_secret);
        }
        let sending = request.form(&form).send();
        let response = sending.await.map_err(SendError::from)?;
        let status = response.status();
        if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS {
            return Err(TokenError::Busy(status));
        }
        let body = read_capped(response, LARGEST_ANSWER).await.map_err(SendError::from)?;
        let answer: Answer = serde_json::from_slice(&body.unwrap_or_default()).unwrap_or_default();
        let seconds = answer.expires_in.to_string().trim_matches('"').parse();
        let life = SignedDuration::from_secs(seconds.unwrap_or(USUAL_LIFE_SECONDS).into());
        match answer.access_token {
            Some(token) if status.is_success() => Ok((token, life)),
            _ => Err(TokenError::Refused { status, code: answer.error }),
        }
    }
}

/// OAuth escapes both parts first (RFC 6749, section 2.3.1).
pub fn with_basic_login(request: RequestBuilder, id: &str, secret: &str) -> RequestBuilder {
    let [id, secret] =
        [id, secret].map(|it| String::from_iter(form_urlencoded::byte_serialize(it.as_bytes())));
    request.basic_auth(id, Some(secret))
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use wiremock::{Mock, MockServer, ResponseTemplate, matchers::body_string};

    use super::*;

    #[tokio::test]
    async fn a_token_is_kept_until_it_is_nearly_spent_or_refused() {
        let server = MockServer::start().await;
        let granted = json!({"access_token": "sample", "expires_in": 1000});
        Mock::given(body_string("grant_type=client_credentials&client_id=a&client_secret=b%26c"))
            .respond_with(ResponseTemplate::new(200).set_body_json(granted))
            .mount(&server)
            .await;
        let config = json!({"token_url": server.uri(), "client_id": "a", "client_secret": "b&c"});
        let client = crate::client::trusted_client().build().unwrap();
        let tokens = AccessTokens::new(serde_json::from_value(config).unwrap(), client);
        let fetches_by = async |second| {
            let token = tokens.current(Timestamp::from_second(second).unwrap()).await;
            assert_eq!(token.unwrap(), "sample");
            server.received_requests().await.unwrap().len()
        };

        assert_eq!([fetches_by(0).await, fetches_by(899).await, fetches_by(900).await], [1, 1, 2]);
        tokens.forget("an older one").await;
        assert_eq!(fetches_by(901).await, 2);
        tokens.forget("sample").await;
        assert_eq!(fetches_by(901).await, 3);
    }
}
