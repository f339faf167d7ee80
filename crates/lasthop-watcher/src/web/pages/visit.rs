//! A request for a page, by anyone.

use std::convert::Infallible;

use axum::{
    extract::FromRequestParts,
    http::{HeaderMap, StatusCode, request::Parts},
    response::Response,
};
use lasthop_wording::Language;
use serde_json::Value;

use crate::{
    model::person::Person,
    web::state::{Services, Web},
};

/// It is answered in the person's language, or else in the browser's.
pub struct Visit {
    web: Web,
    headers: HeaderMap,
}

impl Visit {
    pub fn services(&self) -> &Services {
        &self.web.services
    }

    pub fn language(&self, person: Option<&Person>) -> Language<'_> {
        self.web.pages.language(person.and_then(|person| person.locale.as_deref()), &self.headers)
    }

    pub fn page(
        &self,
        status: StatusCode,
        person: Option<&Person>,
        template: &str,
        view: Value,
    ) -> Response {
        self.web.pages.render(status, self.language(person).tag, template, view)
    }

    pub fn say(&self, status: StatusCode, person: Option<&Person>, message: &str) -> Response {
        self.web.pages.say(status, self.language(person).tag, message)
    }

    /// The path under the public URL, as a page or a redirect must write it.
    pub fn link(&self, path: &str) -> String {
        format!("{}{path}", self.services().public_url.base_path())
    }
}

impl FromRequestParts<Web> for Visit {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Infallible> {
        Ok(Self { web: web.clone(), headers: parts.headers.clone() })
    }
}
