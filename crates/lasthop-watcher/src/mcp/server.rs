//! The protocol side: stdio, Streamable HTTP, and which person a request is for.

use std::sync::Arc;

use axum::{Router, http::request::Parts};
use lasthop_serve::{problem::LARGEST_BODY, public_url::PublicUrl};
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CancelTaskParams, CreateTaskResult, GetTaskParams,
        GetTaskResult, Implementation, ListToolsResult, PaginatedRequestParams, ServerCapabilities,
        ServerConfig, UpdateTaskParams,
    },
    service::RequestContext,
    transport::{
        StreamableHttpServerConfig, StreamableHttpService, stdio,
        streamable_http_server::session::never::NeverSessionManager,
    },
};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::{call::Handles, catalogue, tasks, tools::Assistant};
use crate::model::{api_key::Caller, person::PersonId};

const INSTRUCTIONS: &str = "Tells the person you are helping, by email or on their phone, when something happens at \
    another MCP server, also after this conversation has ended. When they say \"tell me when\", call list_sources, \
    and then watch. Prefer an event to a tool. Check the reading in the reply. You need not stay and check. \
    To tell them yourself, call notify, or ask if you need their choice. list_notices says what has happened since. Never ask for an email address: \
    if one is needed, a result has a signup_url to pass on. Pass on a login_url too, and never ask for the code that it sends.";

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
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_tasks().build())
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
        let handles = self.handles();
        let assistant = self.assistant(&handles, &context)?;
        let result = assistant.call(&request.name, request.arguments.unwrap_or_default()).await?;
        let may_be_a_task = request.name == "ask"
            && context.client_capabilities().is_some_and(|it| it.supports_tasks());
        // With a warning there may be no answer for long, and the model must hear why.
        match result
            .structured_content
            .as_ref()
            .filter(|it| may_be_a_task && it["warning"].is_null())
        {
            Some(made) => {
                let made = tasks::get(&assistant.begin().await?, &made["notice"]["id"].to_string())
                    .await?;
                Ok(CallToolResponse::Task(CreateTaskResult::new(made.task)))
            }
            None => Ok(result.into()),
        }
    }

    async fn get_task(
        &self,
        request: GetTaskParams,
        context: RequestContext<RoleServer>,
    ) -> Result<GetTaskResult, ErrorData> {
        let handles = self.handles();
        let call = self.assistant(&handles, &context)?.begin().await?;
        Ok(GetTaskResult::new(tasks::get(&call, &request.task_id).await?))
    }

    /// Our tasks ask the host for nothing, and only the person may answer.
    async fn update_task(
        &self,
        request: UpdateTaskParams,
        context: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        self.get_task(GetTaskParams::new(request.task_id), context).await.map(drop)
    }

    async fn cancel_task(
        &self,
        request: CancelTaskParams,
        context: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        let handles = self.handles();
        let call = self.assistant(&handles, &context)?.begin().await?;
        Ok(tasks::cancel(&call, &request.task_id).await?)
    }
}

impl Server {
    fn handles(&self) -> Arc<Handles> {
        self.handles.borrow().clone()
    }

    fn assistant<'a>(
        &'a self,
        handles: &'a Handles,
        context: &'a RequestContext<RoleServer>,
    ) -> Result<Assistant<'a>, ErrorData> {
        let remote =
            context.extensions.get::<Parts>().and_then(|parts| parts.extensions.get::<Caller>());
        let person = remote
            .map(|it| &it.person)
            .or(self.local_person.as_ref())
            .ok_or_else(|| ErrorData::invalid_request("this request carries no key", None))?;
        Ok(Assistant {
            handles,
            person,
            is_local: remote.is_none(),
            is_vouched_for: remote.is_none_or(|it| it.is_vouched_for),
        })
    }
}
