//! Finds the application that a caller means, or says why there is none.

use lasthop_db::Reader;
use permit_rules::{phrase, refusal};

use crate::{
    model::{
        application::Application,
        error::{Error, Result, refuse},
        ids::ApplicationRef,
        principal::Citizen,
    },
    store::applications,
};

/// Anyone's application, by id or by reference. For a clerk.
pub async fn named(reader: &Reader, id: &ApplicationRef) -> Result<Application> {
    applications::find(reader, id).await?.ok_or(Error::NotFound)
}

/// Another citizen's application looks just like one that does not exist.
pub async fn owned(reader: &Reader, citizen: &Citizen, id: &ApplicationRef) -> Result<Application> {
    let found = applications::find(reader, id).await?.filter(|it| it.citizen == citizen.name());
    Ok(found.ok_or_else(|| refusal!("refusal.not-yours"))?)
}

/// With no id: the citizen's one unfinished application, or else their latest.
pub async fn current(
    reader: &Reader,
    citizen: &Citizen,
    id: Option<&ApplicationRef>,
) -> Result<Application> {
    if let Some(id) = id.filter(|id| !id.as_str().is_empty()) {
        return owned(reader, citizen, id).await;
    }
    let mut recent = applications::recent(reader, citizen).await?;
    let unfinished: Vec<_> = recent
        .iter()
        .filter(|application| !application.case.status().is_finished())
        .map(|Application { id, reference, place, case, .. }| {
            format!("{id} ({reference}, {place}, {})", case.status())
        })
        .collect();
    if unfinished.len() > 1 {
        return refuse(phrase!("refusal.several-unfinished", unfinished = unfinished.join("; ")));
    }
    if recent.is_empty() {
        return refuse(phrase!("refusal.no-application"));
    }
    Ok(recent.swap_remove(0))
}
