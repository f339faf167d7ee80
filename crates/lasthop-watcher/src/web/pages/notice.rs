//! The page on which a person says that they have seen a notice.

use axum::{
    http::StatusCode,
    response::{Redirect, Response},
};
use lasthop_serve::problem::{Problem, Segment};
use serde_json::json;

use super::Visit;
use crate::{
    contacts,
    error::Error,
    letters::Reading,
    links,
    profiles::{Links, News},
    signer::Purpose,
};

/// Mail scanners open every link, so this marks nothing.
pub async fn show(visit: Visit, Segment(token): Segment<String>) -> Result<Response, Problem> {
    let (watcher, (contact_id, message_id)) = (visit.watcher(), ids(&visit, &token).await?);
    let reading = Reading::find(&watcher.database, &contact_id, message_id).await;
    let Reading { content, person, is_seen, is_overtaken } =
        reading.map_err(Error::from)?.ok_or(Error::NoSuchPerson)?;
    let profile = watcher.profile_for(&content).map_err(Problem::not_found)?;
    let news = News {
        locale: Some(visit.language(Some(&person)).tag),
        ..watcher.news_of(&content, &person)
    };
    let view = json!({
        "letter": profile.word(&news, Links::default()),
        "token": token,
        "is_seen": is_seen,
        "is_overtaken": is_overtaken,
        "manage_path": visit.link(&watcher.manage_path_by_contact(&contact_id)),
    });
    Ok(visit.page(StatusCode::OK, Some(&person), "notice.html", view))
}

pub async fn confirm(visit: Visit, Segment(token): Segment<String>) -> Result<Redirect, Problem> {
    mark(&visit, &token).await?;
    Ok(Redirect::to(&visit.link(&format!("/notice/{token}"))))
}

/// From a service worker, when its notification is clicked.
pub async fn opened(visit: Visit, Segment(token): Segment<String>) -> Result<StatusCode, Problem> {
    mark(&visit, &token).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn mark(visit: &Visit, token: &str) -> Result<(), Error> {
    Ok(visit.watcher().mark_seen(ids(visit, token).await?.1).await?)
}

/// Of the contact, and of the message. A contact that has been removed may have been a stranger's.
async fn ids<'a>(visit: &Visit, token: &'a str) -> Result<(String, &'a str), Error> {
    let watcher = visit.watcher();
    let signed = watcher.signer.verify(Purpose::Notice, token);
    let (contact_id, message_id) =
        signed.and_then(|signed| signed.split_once('-')).ok_or(Error::NoSuchPerson)?;
    let contact_id = links::unalias(&watcher.database, contact_id).await?;
    contacts::find(&watcher.database, &contact_id).await?.ok_or(Error::NoSuchPerson)?;
    Ok((contact_id, message_id))
}
