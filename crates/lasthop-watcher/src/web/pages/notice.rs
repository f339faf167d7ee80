//! The page on which a person reads a notice, says that they have seen it, or answers it.

use std::collections::HashMap;

use axum::{
    Form,
    extract::{Path, State, rejection::FormRejection},
    http::{StatusCode, header::ACCESS_CONTROL_ALLOW_ORIGIN},
    response::{IntoResponse, Redirect, Response},
};
use lasthop_profiles::Links;
use lasthop_serve::problem::{Problem, Segment};
use serde::Deserialize;
use serde_json::json;

use super::visit::Visit;
use crate::{
    model::{
        admission::Farewell,
        contact::Contact,
        error::{Error, Result},
        notice::{NoticeKind, NoticePage},
    },
    people::{Contacts, Notices},
    store::{contacts, notices},
};

#[derive(Deserialize)]
pub struct Chosen {
    choice: Option<usize>,
}

/// Mail scanners open every link, so this marks nothing.
pub async fn show(
    State(notices): State<Notices>,
    visit: Visit,
    Segment(token): Segment<String>,
) -> Result<Response, Problem> {
    let (contact, page) = open(&visit, &token).await?;
    let NoticePage { content, person, course, is_seen, is_overtaken, .. } = &page;
    let (profiles, language) = (&notices.ledger.profiles, Some(visit.language(Some(person)).tag));
    let (profile, news) = (
        profiles.profile_for(content).map_err(Problem::not_found)?,
        profiles.news_of(content, person, language),
    );
    let source = content
        .data
        .get("sign_in_to")
        .and_then(|it| it.as_str())
        .filter(|_| content.kind == NoticeKind::Trouble);
    let main = source.map(|name| visit.link(&visit.links.login_path(person, &name.into(), false)));
    let (mut letter, is_private) = (
        json!(profile.render(&news, Links { main, ..Links::default() })),
        contact.address.policy().is_private,
    );
    if !is_private && profile.holds_details_back() {
        letter = json!({"heading": letter["heading"], "summary": profile.render_brief(&news).text, "link": letter["link"]});
    }
    let (choices, answer) = profiles.choices_and_answer(content, course, language);
    let to_approve = asked_about(&visit, &page).await?;
    let view = json!({
        "letter": letter,
        "token": token,
        "is_news": content.kind.is_news(),
        "is_seen": is_seen,
        "is_overtaken": is_overtaken,
        "stage": course.stage(content.question(), notices.ledger.clock.now()),
        "answer": answer,
        "choices": choices,
        "is_refused": content.kind == NoticeKind::Approval && to_approve.is_none(),
        "awaits_approval": to_approve.map(|it| it.awaits_approval),
        "manage_path": is_private.then(|| visit.link(&visit.links.manage_path_by_contact(&contact.id))),
    });
    Ok(visit.page(StatusCode::OK, Some(person), "notice.html", view))
}

/// The page then shows which answer stands.
pub async fn confirm(
    State(notices): State<Notices>,
    visit: Visit,
    Segment(token): Segment<String>,
    form: Result<Form<Chosen>, FormRejection>,
) -> Result<Redirect, Problem> {
    match form.ok().and_then(|it| it.choice) {
        Some(choice) => drop(notices.answer(open(&visit, &token).await?.1.id, choice).await?),
        None => mark_seen(&notices, &visit, &token).await?,
    }
    Ok(to_page(&visit, &token))
}

/// From a service worker when its notification is clicked, or from a button in ntfy.
pub async fn opened(
    State(notices): State<Notices>,
    visit: Visit,
    Segment(token): Segment<String>,
) -> Result<Response, Problem> {
    mark_seen(&notices, &visit, &token).await?;
    Ok(done())
}

/// From a button in a push or in ntfy, or from a program.
pub async fn answer(
    State(notices): State<Notices>,
    visit: Visit,
    Segment((token, choice)): Segment<(String, usize)>,
) -> Result<Response, Problem> {
    match notices.answer(open(&visit, &token).await?.1.id, choice).await? {
        true => Ok(done()),
        false => {
            Err(Problem::new(StatusCode::CONFLICT, "the question has another answer, or is closed"))
        }
    }
}

/// For a contact that has no way to the manage page, or only a short link.
pub async fn approve(
    State(contacts): State<Contacts>,
    visit: Visit,
    Segment(token): Segment<String>,
    Form(verdict): Form<HashMap<String, String>>,
) -> Result<Redirect, Problem> {
    let (_, page) = open(&visit, &token).await?;
    match asked_about(&visit, &page).await?.filter(|it| it.awaits_approval) {
        Some(it) if verdict.contains_key("refuse") => {
            contacts.remove(&it.person, &it.id, Farewell::None).await.map_err(Error::from)?
        }
        Some(it) => drop(contacts.approve(&it.person, &it.id).await?),
        None => {}
    }
    Ok(to_page(&visit, &token))
}

/// The contact of a request to approve, unless it has been removed.
async fn asked_about(visit: &Visit, page: &NoticePage) -> Result<Option<Contact>> {
    match page.content.kind {
        NoticeKind::Approval => {
            Ok(contacts::find(&visit.links.database, &page.event_id.as_str().into()).await?)
        }
        _ => Ok(None),
    }
}

/// For a button's address that is loaded as a page.
pub async fn back(
    visit: Visit,
    Path(parts): Path<HashMap<String, String>>,
) -> Result<Redirect, Problem> {
    visit.links.message_in(&parts["token"]).await?;
    Ok(to_page(&visit, &parts["token"]))
}

pub async fn follow_short_link(
    visit: Visit,
    Segment(digits): Segment<String>,
) -> Result<Redirect, Problem> {
    Ok(Redirect::to(&visit.link(&visit.links.behind_short_link(&digits).await?)))
}

async fn open(visit: &Visit, token: &str) -> Result<(Contact, NoticePage)> {
    let (contact, message) = visit.links.message_in(token).await?;
    let page = notices::page(&visit.links.database, &contact.id, &message).await?;
    Ok((contact, page.ok_or(Error::NoSuchPerson)?))
}

async fn mark_seen(notices: &Notices, visit: &Visit, token: &str) -> Result<()> {
    let (_, message_id) = visit.links.message_in(token).await?;
    Ok(notices.mark_seen(&message_id).await?)
}

fn to_page(visit: &Visit, token: &str) -> Redirect {
    Redirect::to(&visit.link(&format!("/notice/{token}")))
}

/// ntfy's web app shows a failure unless it may read the answer.
fn done() -> Response {
    (StatusCode::NO_CONTENT, [(ACCESS_CONTROL_ALLOW_ORIGIN, "*")]).into_response()
}
