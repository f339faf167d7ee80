//! The page on which a person says that they have seen a notice.

use std::sync::Arc;

use axum::{
    extract::State,
    http::StatusCode,
    response::{Redirect, Response},
};
use lasthop_db::Database;
use lasthop_profiles::Links;
use lasthop_serve::problem::{Problem, Segment};
use serde_json::json;

use super::visit::Visit;
use crate::{
    ledger::Profiles,
    model::{error::Error, notice::NoticePage},
    people::Notices,
    store::notices,
};

/// Mail scanners open every link, so this marks nothing.
pub async fn show(
    State(database): State<Arc<Database>>,
    State(profiles): State<Arc<Profiles>>,
    visit: Visit,
    Segment(token): Segment<String>,
) -> Result<Response, Problem> {
    let (contact_id, message_id) = visit.links.message_in(&token).await?;
    let page = notices::page(&database, &contact_id, &message_id).await;
    let NoticePage { content, person, is_seen, is_overtaken } =
        page.map_err(Error::from)?.ok_or(Error::NoSuchPerson)?;
    let profile = profiles.profile_for(&content).map_err(Problem::not_found)?;
    let news = profiles.news_of(&content, &person, Some(visit.language(Some(&person)).tag));
    let view = json!({
        "letter": profile.render(&news, Links::default()),
        "token": token,
        "is_seen": is_seen,
        "is_overtaken": is_overtaken,
        "manage_path": visit.link(&visit.links.manage_path_by_contact(&contact_id)),
    });
    Ok(visit.page(StatusCode::OK, Some(&person), "notice.html", view))
}

pub async fn confirm(
    State(notices): State<Notices>,
    visit: Visit,
    Segment(token): Segment<String>,
) -> Result<Redirect, Problem> {
    mark_seen(&notices, &visit, &token).await?;
    Ok(Redirect::to(&visit.link(&format!("/notice/{token}"))))
}

/// From a service worker, when its notification is clicked.
pub async fn opened(
    State(notices): State<Notices>,
    visit: Visit,
    Segment(token): Segment<String>,
) -> Result<StatusCode, Problem> {
    mark_seen(&notices, &visit, &token).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn mark_seen(notices: &Notices, visit: &Visit, token: &str) -> Result<(), Error> {
    let (_, message_id) = visit.links.message_in(token).await?;
    Ok(notices.mark_seen(&message_id).await?)
}
