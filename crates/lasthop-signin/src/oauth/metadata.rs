//! How a client finds its way (RFC 9728 and RFC 8414).

use lasthop_serve::public_url::PublicUrl;
use serde_json::{Value, json};

use super::authority::Authority;

pub const RESOURCE_METADATA: &str = "/.well-known/oauth-protected-resource/mcp";

/// `issuer` is ours, or an identity provider's.
pub fn resource_metadata(public_url: &PublicUrl, name: &str, issuer: &str) -> Value {
    json!({
        "resource": public_url.join("/mcp"),
        "resource_name": name,
        "authorization_servers": [issuer],
        "bearer_methods_supported": ["header"],
    })
}

pub fn server_metadata(authority: &Authority) -> Value {
    let (url, methods) =
        (&authority.public_url, ["none", "client_secret_post", "client_secret_basic"]);
    json!({
        "issuer": authority.issuer(),
        "authorization_endpoint": url.join("/oauth/authorize"),
        "token_endpoint": url.join("/oauth/token"),
        "registration_endpoint": url.join("/oauth/register"),
        "revocation_endpoint": url.join("/oauth/revoke"),
        "response_types_supported": ["code"],
        "response_modes_supported": ["query"],
        "grant_types_supported": ["authorization_code", "refresh_token"],
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": methods,
        "revocation_endpoint_auth_methods_supported": methods,
        "client_id_metadata_document_supported": true,
        "authorization_response_iss_parameter_supported": true,
    })
}

/// The `WWW-Authenticate` that leads a client to the metadata.
pub fn challenge(public_url: &PublicUrl) -> String {
    format!(r#"Bearer resource_metadata="{}""#, public_url.join(RESOURCE_METADATA))
}
