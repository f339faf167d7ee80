//! Posts one message to ntfy, and classifies the answer.

use jiff::Timestamp;
use lasthop_net::{SendError, trusted_client};
use reqwest::{Client, Method, RequestBuilder};
use serde_json::{Value, json};

use super::{config::NtfyConfig, topic::Topic};
use crate::channel::{Outcome, Scope, Shared, shorten};

/// ntfy takes a message of 4,095 bytes, in JSON of twice that.
const LONGEST_MESSAGE: usize = 3900;
const LONGEST_TITLE: usize = 250;
const LONGEST_LABEL: usize = 60;

#[derive(Clone)]
pub(crate) struct Publisher {
    client: Client,
    pub(super) config: NtfyConfig,
}

impl Publisher {
    pub fn new(config: &NtfyConfig) -> reqwest::Result<Self> {
        Ok(Self { client: trusted_client().build()?, config: config.clone() })
    }

    pub async fn publish(&self, to: &Topic, text: &Shared, now: Timestamp) -> Outcome {
        let response = match self.request(Method::POST, "").json(&message(to, text)).send().await {
            Ok(response) => response,
            Err(error) => return Outcome::unanswered("ntfy", error),
        };
        let reason = format!("ntfy answered {}", response.status());
        match response.status().as_u16() {
            200..300 => Outcome::Sent,
            408 | 429 | 500.. => Outcome::retry(reason, Scope::Unclear, response.headers(), now),
            413 => Outcome::Refused(reason),
            401 | 403 => Outcome::Misconfigured {
                reason: format!("{reason}: ntfy.token must be allowed to write to the topic"),
                scope: Scope::Unclear,
            },
            _ => Outcome::Misconfigured { reason, scope: Scope::Unclear },
        }
    }

    /// Anyone may ask for the account, but a wrong token is refused.
    pub async fn probe(&self) -> Result<&'static str, String> {
        let sent = self.request(Method::GET, "v1/account").send().await;
        let response = sent.map_err(|error| SendError::from(error).to_string())?;
        let status = response.status();
        match response.json::<Value>().await {
            Ok(account) if account["role"].is_string() => Ok("the server answers, and takes us"),
            _ => Err(format!("the server answered {status}, and not with an ntfy account")),
        }
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.client.request(method, self.config.url.join(path));
        self.config.token.iter().fold(request, |it, token| it.bearer_auth(token.trim()))
    }
}

fn message(to: &Topic, Shared { brief, seen_label, .. }: &Shared) -> Value {
    let posts = |label: &str, url: &str| json!({"action": "http", "label": shorten(label, LONGEST_LABEL), "url": url, "clear": true});
    // A tap on the message tells us nothing, so there is a button for that.
    let seen = seen_label.iter().filter(|_| brief.choices.is_empty());
    let actions = (brief.buttons().iter().map(|it| posts(&it.label, &it.url)))
        .chain(seen.map(|label| posts(label, &brief.seen_url)));
    json!({
        "topic": to.as_str(),
        "title": shorten(&brief.title, LONGEST_TITLE),
        "message": shorten(&brief.body, LONGEST_MESSAGE),
        "click": brief.tap_target(),
        "actions": Value::from_iter(actions),
        "sequence_id": brief.id,
    })
}
