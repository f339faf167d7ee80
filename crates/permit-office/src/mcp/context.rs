//! What rmcp tells a handler about the request.

use axum::http::request::Parts;
use rmcp::{RoleServer, service::RequestContext};

pub type Context = RequestContext<RoleServer>;

/// Whether the client opened with `initialize`, as all did before revision 2026-07-28.
pub fn is_legacy(context: &Context) -> bool {
    context.protocol_version().is_none_or(|version| version.has_initialize())
}

/// The HTTP request's headers and extensions. `None` over stdio.
pub fn http_request(context: &Context) -> Option<&Parts> {
    context.extensions.get()
}
