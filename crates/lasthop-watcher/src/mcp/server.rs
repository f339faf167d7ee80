//! The protocol side: stdio, Streamable HTTP, and which person a request is for.

use std::sync::Arc;

use axum::{Router, http::request::Parts};
use lasthop_serve::{problem::LARGEST_BODY, public_url::PublicUrl};
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult,
        PaginatedRequestParams, ServerCapabilities, ServerConfig,
    },
    service::RequestContext,
    transport::{
        StreamableHttpServerConfig, StreamableHttpService, stdio,
        streamable_http_server::session::never::NeverSessionManager,
    },
};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::{
    catalogue,
    tools::{Assistant, Handles},
};
use crate::model::person::PersonId;

const INSTRUCTIONS: &str = "Tells the person you are helping, by email or push, when something happens at \
    another MCP server, also after this conversation has ended. When they say \"tell me when\", call list_sources, \
    and then watch. Prefer an event to a tool. Check the reading in the reply. You need not stay and check. Never ask for an email address: \
    if one is needed, watch gives a signup_url to pass on. Pass on a login_url too, and never ask for the code that it sends.";

#[derive(Clone)]
struct Server {
    /// As of the latest config.
    handles: watch::Receiver<Arc<Handles>>,
    /// Over stdio, the person whom the command line names. `None` over HTTP, where each request's
    /// key names the person.
    local_person: Option<PersonId>,
}

/// The server keeps no sessions, so any node can answer.
pub fn routes(handles: Handles, public_url: &PublicUrl, shutdown: CancellationToken) -> Router {
    let config = StreamableHttpServerConfig::default()
        .with_json_response(true)
        .with_legacy_session_mode(false)
        .with_max_request_body_bytes(LARGEST_BODY)
        .with_cancellation_token(shutdown)
        .with_allowed_origins([public_url.exact_origin()])
        // `Host` is not checked: proxies rewrite it, and a page that uses DNS rebinding still has
        // no key.
        .disable_allowed_hosts();
    let server = Server { handles: watch::channel(Arc::new(handles)).1, local_person: None };
    let sessions = Arc::new(NeverSessionManager::default());
    Router::new().route_service(
        "/mcp",
        StreamableHttpService::new(move || Ok(server.clone()), sessions, config),
    )
}

/// Serves one person on stdin and stdout, until stdin closes.
pub async fn serve_stdio(
    handles: watch::Receiver<Arc<Handles>>,
    person: PersonId,
) -> anyhow::Result<()> {
    Server { handles, local_person: Some(person) }.serve(stdio()).await?.waiting().await?;
    Ok(())
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("lasthop", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(catalogue::all()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let by_key = context.extensions.get::<Parts>().and_then(|parts| parts.extensions.get());
        let person = by_key
            .or(self.local_person.as_ref())
            .ok_or_else(|| ErrorData::invalid_request("this request carries no key", None))?;
        let handles = &*Arc::clone(&self.handles.borrow());
        let assistant = Assistant { handles, person, is_local: by_key.is_none() };
        Ok(assistant.call(&request.name, request.arguments.unwrap_or_default()).await?.into())
    }
}
