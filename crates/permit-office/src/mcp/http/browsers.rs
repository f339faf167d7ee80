//! MCP clients that run in a browser, at the origins that the operator names.

use axum::http::{
    HeaderName, Method,
    header::{RETRY_AFTER, WWW_AUTHENTICATE},
};
use lasthop_serve::public_url::PublicUrl;
use lasthop_wire::headers::{PROTOCOL_VERSION, SESSION_ID};
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

use super::settings::{HttpOptions, McpSettings, Origin};

/// For rmcp, which refuses a request from any other origin.
pub fn exact_origins(options: &HttpOptions) -> Vec<String> {
    allowed(options.settings).chain([options.public_url]).map(PublicUrl::exact_origin).collect()
}

/// Allows no cookies: a page has only the access of the token that it sends.
pub fn cors(settings: &McpSettings) -> CorsLayer {
    let origins = allowed(settings).filter_map(|url| url.origin().parse().ok());
    let [session, version] = [SESSION_ID, PROTOCOL_VERSION].map(HeaderName::from_static);
    CorsLayer::new()
        .allow_origin(AllowOrigin::list(origins))
        .allow_methods([Method::GET, Method::POST, Method::DELETE])
        // No list could name every `Mcp-Param-*`.
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers([session, version, WWW_AUTHENTICATE, RETRY_AFTER])
        .max_age(std::time::Duration::from_secs(600))
}

fn allowed(settings: &McpSettings) -> impl Iterator<Item = &PublicUrl> {
    settings.allowed_origins.iter().map(|Origin(url)| url)
}
