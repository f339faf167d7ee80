//! The office as an MCP server, over Streamable HTTP and stdio, in both protocol eras.

mod admission;
mod bodies;
mod browsers;
mod events;
mod host;
mod legacy_sessions;
mod open_sessions;
mod outages;
mod resources;
mod streams;
mod tools;
mod transports;

use std::sync::Arc;

use axum::http::request::Parts;
use lasthop_serve::tokens::{Token, random_bytes};
use lasthop_wire::events::{EARLY_CAPABILITY, EXTENSION};
use outages::unavailable;
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CustomRequest, CustomResult, Implementation,
        JsonObject, ListResourceTemplatesResult, ListResourcesResult, ListToolsResult,
        PaginatedRequestParams, ReadResourceRequestParams, ReadResourceResponse,
        ReadResourceResult, RequestStateCodec, ServerCapabilities, ServerConfig,
        SubscribeRequestParams, SubscriptionFilter, UnsubscribeRequestParams,
    },
    service::{RequestContext, SubscriptionContext},
};
pub use transports::{routes, serve_stdio};

use crate::{Office, Role, events::Callbacks, principals::Principal};

type Context = RequestContext<RoleServer>;

const INSTRUCTIONS: &str = "A town's permit office: the citizen you are helping can apply to use public land. \
    The order is list_permit_types, select_permit_type, search_location, check_eligibility, commit_location, \
    submit_documents, get_fee_schedule, acknowledge_fees, pay. Nothing binds the citizen before commit_location. \
    Every result has `next`: follow it. A refusal is a normal result, whose `reasons` say what to change. \
    Some steps are the citizen's own, on the office's pages: hand over upload_url, consent_url or payment_url, and call \
    check_status when they are back. You cannot agree to fees for them. A clerk decides days later, so do not keep \
    checking: give the citizen the reference and the status_url, and offer notify_me, so that they hear of the decision \
    after this conversation. list_applications and check_status resume any application later. \
    Never send an email address or a card number: the office takes neither.";

#[derive(Clone)]
pub struct Server {
    office: Arc<Office>,
    callbacks: Callbacks,
    request_states: Arc<RequestStateCodec>,
    /// Over stdio, whoever started the process. Over HTTP, each request says who is calling.
    fixed_caller: Option<Principal>,
    subscriptions: resources::Subscriptions,
}

impl Server {
    pub async fn new(office: Arc<Office>, callbacks: Callbacks) -> anyhow::Result<Self> {
        let key = office.database.key("request_state", || random_bytes(32)).await?;
        Ok(Self {
            office,
            callbacks,
            request_states: Arc::new(RequestStateCodec::try_new(key)?),
            fixed_caller: None,
            subscriptions: Default::default(),
        })
    }

    fn caller(&self, context: &Context) -> Result<Principal, ErrorData> {
        let from_request =
            context.extensions.get::<Parts>().and_then(|parts| parts.extensions.get());
        let caller = from_request.or(self.fixed_caller.as_ref());
        caller
            .cloned()
            .ok_or_else(|| ErrorData::invalid_request("this request carries no bearer token", None))
    }

    /// For a request that lasts. An outage is no reason to end it.
    async fn has_lost_access(&self, context: &Context) -> bool {
        let token =
            context.extensions.get::<Parts>().and_then(|parts| Token::bearer(&parts.headers));
        let Some(token) = token else { return false };
        matches!(self.office.authenticate(&token, Role::Citizen).await, Ok(None))
    }
}

/// Whether the client opened with `initialize`, as all did before revision 2026-07-28.
fn is_legacy(context: &Context) -> bool {
    context.protocol_version().is_none_or(|version| version.has_initialize())
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let mut capabilities = ServerCapabilities::builder()
            .enable_tools()
            .enable_resources()
            .enable_resources_subscribe()
            .build();
        capabilities.extensions = Some([(EXTENSION.to_owned(), JsonObject::new())].into());
        capabilities.extra.insert(EARLY_CAPABILITY.to_owned(), JsonObject::new().into());
        let title = format!("{} permit office", self.office.catalogue.town.name);
        ServerConfig::new(capabilities)
            .with_server_info(
                Implementation::new("permit-office", env!("CARGO_PKG_VERSION")).with_title(title),
            )
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::describe_all()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        tools::call(self, request, &context)
            .await
            .inspect_err(|error| outages::note(error, &context))
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListResourcesResult, ErrorData> {
        let resources = self.resources(&context).await;
        resources
            .map(ListResourcesResult::with_all_items)
            .inspect_err(|error| outages::note(error, &context))
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(ListResourceTemplatesResult::with_all_items(vec![resources::template()]))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let contents = self.contents(&request.uri, &context).await;
        let contents = contents.inspect_err(|error| outages::note(error, &context))?;
        Ok(ReadResourceResult::new(vec![contents]).into())
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        Some(requested.clone())
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        self.send_updates(context).await
    }

    async fn subscribe(
        &self,
        request: SubscribeRequestParams,
        context: Context,
    ) -> Result<(), ErrorData> {
        self.subscribe_session(request.uri, context).await
    }

    async fn unsubscribe(
        &self,
        request: UnsubscribeRequestParams,
        _: Context,
    ) -> Result<(), ErrorData> {
        self.unsubscribe_session(&request.uri);
        Ok(())
    }

    async fn on_custom_request(
        &self,
        request: CustomRequest,
        context: Context,
    ) -> Result<CustomResult, ErrorData> {
        let answer = events::answer(self, request, &context).await;
        answer.map(CustomResult::new).inspect_err(|error| outages::note(error, &context))
    }
}
