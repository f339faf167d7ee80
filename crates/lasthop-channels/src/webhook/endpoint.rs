use lasthop_wire::signing::WebhookSecret;
use serde::{Deserialize, Serialize};
use url::Url;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Endpoint {
    pub(super) url: Url,
    pub(super) secret: WebhookSecret,
}

impl Endpoint {
    /// The rest of the URL may be a secret.
    pub(super) fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }
}
