//! Says what the office offers, and hands each request to `tools`, `events` or `resources`.

use std::sync::Arc;

use lasthop_serve::tokens::random_bytes;
use lasthop_wire::events::{EARLY_CAPABILITY, EXTENSION};
use rmcp::{
    ErrorData, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CustomRequest, CustomResult, Implementation,
        JsonObject, ListResourceTemplatesResult, ListResourcesResult, ListToolsResult,
        PaginatedRequestParams, ReadResourceRequestParams, ReadResourceResponse,
        ReadResourceResult, RequestStateCodec, ServerCapabilities, ServerConfig,
        SubscribeRequestParams, SubscriptionFilter, UnsubscribeRequestParams,
    },
    service::SubscriptionContext,
    transport::stdio,
};

use super::{
    context::{Context, http_request},
    events,
    handles::Handles,
    outages,
    resources::{self, SessionSubscriptions},
    tools,
};
use crate::model::principal::Principal;

const INSTRUCTIONS: &str = "A town's permit office: the citizen you are helping can apply to use public land. \
    The order is list_permit_types, select_permit_type, search_location, check_eligibility, commit_location, \
    submit_documents, get_fee_schedule, acknowledge_fees, pay. Nothing binds the citizen before commit_location. \
    Every result has `next`: follow it. A refusal is a normal result, whose `reasons` say what to change. \
    Some steps are the citizen's own, on the office's pages: hand over upload_url, consent_url or payment_url, and call \
    check_status when they are back. You cannot agree to fees for them. A clerk decides days later, so do not keep \
    checking: give the citizen the reference and the status_url, and offer notify_me, so that they hear of the decision \
    after this conversation. list_applications and check_status resume any application later, and \
    change_application changes its times, place or size. \
    Give select_permit_type the `language` that the citizen speaks. \
    Never send an email address or a card number: the office takes neither.";

pub struct Server {
    handles: Arc<Handles>,
    request_states: Arc<RequestStateCodec>,
    /// Over stdio, whoever started the process. Over HTTP, each request says who is calling.
    fixed_caller: Option<Principal>,
    subscriptions: SessionSubscriptions,
}

/// Serves one caller on stdin and stdout, until stdin closes.
pub async fn serve_stdio(server: Server, caller: Principal) -> anyhow::Result<()> {
    Server { fixed_caller: Some(caller), ..server }.serve(stdio()).await?.waiting().await?;
    Ok(())
}

impl Server {
    pub async fn new(handles: Handles) -> anyhow::Result<Self> {
        let key = handles.tools.database.key("request_state", || random_bytes(32)).await?;
        Ok(Self {
            handles: Arc::new(handles),
            request_states: Arc::new(RequestStateCodec::try_new(key)?),
            fixed_caller: None,
            subscriptions: SessionSubscriptions::default(),
        })
    }

    /// For one HTTP session or stateless request, which has subscriptions of its own.
    pub(super) fn for_session(&self) -> Self {
        Self {
            handles: self.handles.clone(),
            request_states: self.request_states.clone(),
            fixed_caller: None,
            subscriptions: SessionSubscriptions::default(),
        }
    }

    fn caller(&self, context: &Context) -> Result<Principal, ErrorData> {
        let from_request = http_request(context).and_then(|parts| parts.extensions.get());
        let caller = from_request.or(self.fixed_caller.as_ref());
        caller
            .cloned()
            .ok_or_else(|| ErrorData::invalid_request("this request carries no bearer token", None))
    }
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
        let town = &self.handles.tools.cases.catalogue.town;
        let title = format!("{} permit office", town.name.of(town.language()));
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
        tools::call(
            &self.handles.tools,
            &self.request_states,
            self.caller(&context)?,
            request,
            &context,
        )
        .await
        .inspect_err(|error| outages::note(error, &context))
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListResourcesResult, ErrorData> {
        let resources = resources::list(&self.handles.resources, self.caller(&context)?).await;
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
        let contents =
            resources::read(&self.handles.resources, &self.caller(&context)?, &request.uri).await;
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
        let caller = self.caller(context.request_context())?;
        resources::send_updates(&self.handles.resources, &caller, context).await
    }

    async fn subscribe(
        &self,
        request: SubscribeRequestParams,
        context: Context,
    ) -> Result<(), ErrorData> {
        let caller = self.caller(&context)?;
        self.subscriptions.add(&self.handles.resources, &caller, request.uri, context.peer).await
    }

    async fn unsubscribe(
        &self,
        request: UnsubscribeRequestParams,
        _: Context,
    ) -> Result<(), ErrorData> {
        self.subscriptions.remove(&request.uri);
        Ok(())
    }

    async fn on_custom_request(
        &self,
        request: CustomRequest,
        context: Context,
    ) -> Result<CustomResult, ErrorData> {
        let answer =
            events::answer(&self.handles.events, &self.caller(&context)?, request, &context).await;
        answer.map(CustomResult::new).inspect_err(|error| outages::note(error, &context))
    }
}
