//! Hands one text to Twilio, and classifies the answer.

use jiff::Timestamp;
use lasthop_net::{SendError, trusted_client};
use reqwest::{Client, Method, RequestBuilder};
use serde_json::Value;

use super::{config::SmsConfig, number::PhoneNumber, segments};
use crate::channel::{Outcome, Scope, ServiceUrl, Short};

/// Below the public URL. A report has the text's id after it.
pub const CALLBACK_PATH: &str = "sms";

#[derive(Clone)]
pub(crate) struct Twilio {
    client: Client,
    pub(super) config: SmsConfig,
    pub(super) public_url: ServiceUrl,
}

impl Twilio {
    pub fn new(config: &SmsConfig, public_url: &str) -> reqwest::Result<Self> {
        let public_url = ServiceUrl::known(public_url);
        Ok(Self { client: trusted_client().build()?, config: config.clone(), public_url })
    }

    /// Twilio refuses a text whose callback is at a loopback address.
    pub fn can_call_back(&self) -> bool {
        !self.public_url.is_loopback() || self.config.url.is_loopback()
    }

    pub async fn send(&self, to: &PhoneNumber, text: &Short, now: Timestamp) -> Outcome {
        let SmsConfig { from, countries, .. } = &self.config;
        if let Err(fault) = PhoneNumber::read(to.as_str(), &countries.0) {
            return Outcome::Refused(fault.to_string());
        }
        let is_a_service = from.starts_with("MG") && from.len() == 34;
        let (body, callback) =
            (segments::fitted(text), self.public_url.join(&format!("{CALLBACK_PATH}/{}", text.id)));
        let mut form = vec![
            ("To", to.as_str()),
            (if is_a_service { "MessagingServiceSid" } else { "From" }, from),
            ("Body", &body),
        ];
        form.extend(self.can_call_back().then_some(("StatusCallback", &*callback)));
        let response = match self.request(Method::POST, "/Messages.json").form(&form).send().await {
            Ok(response) => response,
            Err(error) => return Outcome::unanswered("Twilio", error),
        };
        let (status, headers) = (response.status(), response.headers().clone());
        if status.is_success() {
            return Outcome::Sent;
        }
        // Its `message` quotes the number.
        let code = response.json::<Value>().await.ok().and_then(|it| it["code"].as_u64());
        let reason = format!("Twilio answered {status}{}", code.map(with_code).unwrap_or_default());
        code.and_then(|code| of_the_number(code, &reason)).unwrap_or_else(|| {
            match status.as_u16() {
                408 | 429 | 500.. => Outcome::retry(reason, Scope::Destination, &headers, now),
                401 | 403 | 404 => Outcome::Misconfigured { reason, scope: Scope::Destination },
                _ => Outcome::Misconfigured { reason, scope: Scope::Unclear },
            }
        })
    }

    pub async fn probe(&self) -> Result<&'static str, String> {
        let sent = self.request(Method::GET, ".json").send().await;
        let response = sent.map_err(|error| SendError::from(error).to_string())?;
        let (status, account) =
            (response.status(), response.json::<Value>().await.unwrap_or_default());
        match (account["status"].as_str().filter(|_| status.is_success()), account["type"].as_str())
        {
            (Some("active"), Some("Trial")) => {
                Ok("Twilio takes us, but a trial account reaches only its verified numbers")
            }
            (Some("active"), _) => Ok("Twilio takes us"),
            (Some(other), _) => Err(format!("the account is {other:.20}")),
            (None, _) => Err(format!("Twilio answered {status}")),
        }
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let SmsConfig { url, account, token, .. } = &self.config;
        let url = url.join(&format!("2010-04-01/Accounts/{}{path}", account.trim()));
        self.client.request(method, url).basic_auth(account.trim(), Some(token.trim()))
    }
}

pub(super) fn with_code(code: u64) -> String {
    format!(", with the error {code}")
}

/// `None` for an error that is not about the recipient.
pub(super) fn of_the_number(code: u64, reason: &str) -> Option<Outcome> {
    match code {
        21610 => Some(Outcome::Unsubscribed("the person sent STOP".into())),
        // Invalid, not mobile, and a landline.
        21211 | 21614 | 30006 => Some(Outcome::Dead(reason.into())),
        // Our sender has no route to it.
        21612 => Some(Outcome::Refused(reason.into())),
        _ => None,
    }
}
