//! A request for a page, by anyone.

use std::{convert::Infallible, sync::Arc};

use axum::{
    extract::{FromRef, FromRequestParts},
    http::{HeaderMap, StatusCode, request::Parts},
    response::Response,
};
use lasthop_serve::{pages::Pages, site::Site};
use lasthop_wording::Language;
use serde_json::Value;

use crate::{model::person::Person, people::Links, web::state::Web};

/// The request is answered in the person's language, or else in the browser's.
pub struct Visit {
    /// Every page is reached by a signed link, or leads to one.
    pub links: Links,
    pages: Arc<Pages>,
    headers: HeaderMap,
}

impl Visit {
    pub fn site(&self) -> &Site {
        &self.pages.site
    }

    pub fn language(&self, person: Option<&Person>) -> Language<'_> {
        self.language_named(person.and_then(|person| person.locale.as_deref()))
    }

    pub fn language_named(&self, locale: Option<&str>) -> Language<'_> {
        self.pages.language(locale, &self.headers)
    }

    pub fn page(
        &self,
        status: StatusCode,
        person: Option<&Person>,
        template: &str,
        view: Value,
    ) -> Response {
        self.pages.render(status, self.language(person).tag, template, view)
    }

    pub fn say(&self, status: StatusCode, person: Option<&Person>, message: &str) -> Response {
        self.pages.say(status, self.language(person).tag, message)
    }

    /// The path under the public URL, as a page or a redirect must write it.
    pub fn link(&self, path: &str) -> String {
        format!("{}{path}", self.links.public_url.base_path())
    }
}

impl FromRequestParts<Web> for Visit {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Infallible> {
        let (links, pages) = (FromRef::from_ref(web), FromRef::from_ref(web));
        Ok(Self { links, pages, headers: parts.headers.clone() })
    }
}
