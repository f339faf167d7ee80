//! What the config says about `/mcp`.

use std::num::NonZeroU32;

use lasthop_serve::public_url::PublicUrl;
use serde::Deserialize;

pub struct HttpOptions<'a> {
    pub public_url: &'a PublicUrl,
    pub settings: &'a McpSettings,
    /// For each caller.
    pub requests_at_once: NonZeroU32,
    pub sessions_per_caller: NonZeroU32,
    pub sessions: NonZeroU32,
}

/// The `[mcp]` table.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct McpSettings {
    pub allowed_origins: Vec<Origin>,
}

/// A web page's origin: a scheme, a host and perhaps a port.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Origin(pub PublicUrl);

impl TryFrom<String> for Origin {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let url = PublicUrl::try_from(text.clone()).ok();
        url.filter(|url| url.base_path().is_empty() && !text.contains(['*', '@'])).map(Self).ok_or(
            format!("`{text}` is not an origin such as https://app.example, with no path and no *"),
        )
    }
}
