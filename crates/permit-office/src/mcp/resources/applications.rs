//! Listing and reading a citizen's applications by URI.

use rmcp::{
    ErrorData,
    model::{Resource, ResourceContents, ResourceTemplate},
};
use serde_json::json;

use crate::{
    cases::lookup,
    mcp::{handles::ResourceHandles, outages::unavailable, tools::ApplicationStatus},
    model::{application::Application, principal::Principal},
    store::applications,
};

const PREFIX: &str = "permit://applications/";
const JSON: &str = "application/json";

pub fn template() -> ResourceTemplate {
    ResourceTemplate::new(format!("{PREFIX}{{application_id}}"), "application")
        .with_description("Where a permit application stands, as check_status gives it.")
        .with_mime_type(JSON)
}

pub async fn list(
    handles: &ResourceHandles,
    caller: Principal,
) -> Result<Vec<Resource>, ErrorData> {
    let Some(citizen) = caller.into_citizen() else { return Ok(Vec::new()) };
    let recent = applications::recent(&handles.database, &citizen).await;
    let resource = |Application { id, reference, permit, place, .. }| {
        let title = format!("{permit} at {place}");
        Resource::new(format!("{PREFIX}{id}"), reference).with_title(title).with_mime_type(JSON)
    };
    Ok(recent.map_err(|cause| unavailable(&cause))?.into_iter().map(resource).collect())
}

pub async fn read(
    handles: &ResourceHandles,
    caller: &Principal,
    uri: &str,
) -> Result<ResourceContents, ErrorData> {
    let application = application_at(handles, caller, uri).await?;
    let language =
        handles.languages.of(caller.name()).await.map_err(|cause| unavailable(&cause))?;
    let language = language.unwrap_or(handles.cases.catalogue.town.language());
    let status = ApplicationStatus::of(&handles.cases, &handles.tickets, &application, language);
    Ok(ResourceContents::text(json!(status).to_string(), uri).with_mime_type(JSON))
}

pub async fn application_at(
    handles: &ResourceHandles,
    caller: &Principal,
    uri: &str,
) -> Result<Application, ErrorData> {
    let missing = || {
        ErrorData::resource_not_found(
            "you have no application at this URI",
            Some(json!({"uri": uri})),
        )
    };
    let citizen = caller.clone().into_citizen().ok_or_else(missing)?;
    let id = uri.strip_prefix(PREFIX).ok_or_else(missing)?;
    let found = lookup::owned(&handles.database, &citizen, &id.into()).await;
    found.map_err(|error| {
        error.into_refusal().map_or_else(|cause| unavailable(&cause), |_| missing())
    })
}
