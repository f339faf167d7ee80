use lasthop_serve::{public_url::PublicUrl, tokens::Token};
use serde::Deserialize;

/// The `[payments.stripe]` table.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StripeConfig {
    pub(super) secret_key: Token,
    pub(super) webhook_secret: Token,
    #[serde(default = "default_api")]
    pub(super) api_url: PublicUrl,
    /// Our pages may send a browser there.
    #[serde(default = "default_checkout")]
    pub checkout_url: PublicUrl,
}

impl StripeConfig {
    pub fn has_a_test_key(&self) -> bool {
        ["sk_test_", "rk_test_"].iter().any(|start| self.secret_key.reveal().starts_with(start))
    }
}

fn default_api() -> PublicUrl {
    "https://api.stripe.com".to_owned().try_into().expect("it is a URL")
}

fn default_checkout() -> PublicUrl {
    "https://checkout.stripe.com".to_owned().try_into().expect("it is a URL")
}
