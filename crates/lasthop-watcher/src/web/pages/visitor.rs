//! Someone who has a person's sign-up link or manage link.

use std::sync::Arc;

use axum::{
    extract::{FromRef, FromRequestParts, Query},
    http::{Method, StatusCode, request::Parts},
    response::{IntoResponse, Redirect, Response},
};
use lasthop_channels::Channels;
use lasthop_db::{Clock, Database};
use lasthop_serve::problem::{Problem, Segment};
use serde::Deserialize;
use serde_json::json;

use super::visit::Visit;
use crate::{
    ledger::Profiles,
    model::{
        contact::Contact,
        ids::ContactId,
        link::{Authority, Opened, Pass},
        person::Person,
        signer::Purpose,
        voice::AssistantRules,
    },
    people::Contacts,
    store::contacts,
    watching::{Sources, Watches},
    web::state::Web,
    workers::push_keys::PushKeys,
};

/// What a redirect may say has been done.
const DONE: [&str; 17] = [
    "disconnected",
    "answered",
    "cancelled",
    "too-late",
    "signed-out",
    "added",
    "waiting",
    "approved",
    "removed",
    "afresh",
    "saved",
    "stopped",
    "resumed",
    "paused",
    "unpaused",
    "tested",
    "test-refused",
];

/// What the sign-up page and the manage page are read from. A handler that changes something
/// extracts its use case besides.
pub struct Reads {
    pub database: Arc<Database>,
    pub clock: Clock,
    pub profiles: Arc<Profiles>,
    pub assistants: AssistantRules,
    pub sources: Sources,
    pub channels: Channels,
    pub push_keys: PushKeys,
}

/// A link that we have signed, whether or not it is still valid.
pub struct Link {
    pub visit: Visit,
    pub reads: Reads,
    pub opened: Opened,
    purpose: Purpose,
    token: String,
    pub path: String,
    done: Option<&'static str>,
    is_a_form: bool,
}

/// Someone whose link is valid.
pub struct Visitor {
    pub visit: Visit,
    pub reads: Reads,
    pub person: Person,
    pub authority: Authority,
    pub purpose: Purpose,
    /// The path of the page that they are on, for links.
    pub path: String,
    pub done: Option<&'static str>,
    token: String,
    contact_id: Option<ContactId>,
}

#[derive(Deserialize)]
struct Done {
    done: String,
}

impl FromRef<Web> for Reads {
    fn from_ref(web: &Web) -> Self {
        Self {
            database: FromRef::from_ref(web),
            clock: FromRef::from_ref(web),
            profiles: FromRef::from_ref(web),
            assistants: Watches::from_ref(web).ledger.policy.assistants,
            sources: FromRef::from_ref(web),
            channels: Contacts::from_ref(web).channels,
            push_keys: FromRef::from_ref(web),
        }
    }
}

impl FromRequestParts<Web> for Link {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Problem> {
        let Segment(token) = Segment::<String>::from_request_parts(parts, web).await?;
        let is_manage = parts.uri.path().starts_with("/manage/");
        let purpose = if is_manage { Purpose::Manage } else { Purpose::Signup };
        let Ok(visit) = Visit::from_request_parts(parts, web).await;
        let opened = visit.links.open(purpose, &token).await?;
        let said =
            Query::<Done>::try_from_uri(&parts.uri).map(|query| query.0.done).unwrap_or_default();
        Ok(Self {
            path: visit.link(&format!("/{purpose}/{token}")),
            done: DONE.into_iter().find(|done| *done == said),
            is_a_form: parts.method == Method::POST,
            reads: Reads::from_ref(web),
            visit,
            opened,
            purpose,
            token,
        })
    }
}

impl FromRequestParts<Web> for Visitor {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Response> {
        let link = Link::from_request_parts(parts, web).await;
        link.map_err(IntoResponse::into_response)?.enter().await
    }
}

impl Link {
    /// If the link is no longer valid, gives the page that says why.
    pub async fn enter(self) -> Result<Visitor, Response> {
        let Self { visit, reads, opened, purpose, token, path, done, is_a_form } = self;
        let (status, person, message) = match opened {
            Opened::Live { person, authority, contact_id } => {
                return Ok(Visitor {
                    visit,
                    reads,
                    person,
                    authority,
                    purpose,
                    path,
                    done,
                    token,
                    contact_id,
                });
            }
            Opened::Removed(_) | Opened::Erased => {
                return Err(visit.say(StatusCode::NOT_FOUND, None, "bad-link"));
            }
            Opened::Expired(person) => (StatusCode::NOT_FOUND, person, "bad-link"),
            Opened::Spent(person) => {
                let active = contacts::active_of(&reads.database, &person.id).await;
                let active = active.map_err(|error| Problem::unavailable(error).into_response())?;
                match is_a_form || active.is_empty() {
                    true => (StatusCode::GONE, person, "link-spent"),
                    false => (StatusCode::OK, person, "signed-up"),
                }
            }
        };
        let view = json!({"message": message, "path": path});
        Err(visit.page(status, Some(&person), "link-ended.html", view))
    }
}

impl Visitor {
    pub fn is_a_contact(&self) -> bool {
        self.contact_id.is_some()
    }

    /// Whether their link lasts only as long as this contact.
    pub fn came_by(&self, contact: &Contact) -> bool {
        self.contact_id.as_ref() == Some(&contact.id)
    }

    pub fn back(&self, done: &str) -> Response {
        Redirect::to(&format!("{}?done={done}", self.path)).into_response()
    }

    /// Leads from the sign-up page to the manage page, and ends when their link does.
    pub fn manage_path(&self) -> Option<String> {
        let token = self.authority.may_manage().then_some(&self.token)?;
        Some(self.visit.link(&self.visit.links.manage_path_like(token)?))
    }

    /// For a guest whose link has just been spent by their own doing. `person` is as stored now.
    pub fn renewed_path(&self, person: &Person) -> String {
        let pass = Pass::new(person, self.authority, self.reads.clock.now());
        self.visit.link(&self.visit.links.path_with(self.purpose, &pass))
    }
}
