use std::convert::Infallible;

use axum::{
    extract::FromRequestParts,
    http::{HeaderMap, StatusCode, request::Parts},
    response::Response,
};
use jiff::Timestamp;
use lasthop_wording::{Language, Variables};
use serde_json::Value;

use super::state::Web;

/// A request for a page, in the browser's language.
pub struct Visit {
    pub web: Web,
    pub language: String,
}

impl Visit {
    pub fn new(web: &Web, headers: &HeaderMap) -> Self {
        Self { web: web.clone(), language: web.pages.language(None, headers).tag.to_owned() }
    }

    pub fn language(&self) -> Language<'_> {
        self.web.pages.site.wording.choose([&*self.language])
    }

    pub fn page(&self, status: StatusCode, template: &str, view: Value) -> Response {
        self.web.pages.render(status, &self.language, template, view)
    }

    pub fn date(&self, time: Timestamp) -> String {
        self.language().date(self.web.cases.local(time))
    }

    pub fn date_and_time(&self, time: Timestamp) -> String {
        self.language().date_and_time(self.web.cases.local(time))
    }

    /// A principal, from the form in which it is stored.
    pub fn actor(&self, stored: &str) -> String {
        let (message, name) = match stored.split_once(':') {
            Some(("clerk", "the office")) => ("office", ""),
            Some(("citizen", _)) => ("citizen", ""),
            Some(role_and_name) => role_and_name,
            None => return stored.to_owned(),
        };
        let variables = Variables::from_iter([("name", name)]);
        self.language().text(&format!("actor.{message}"), &variables).unwrap_or(stored.to_owned())
    }
}

impl FromRequestParts<Web> for Visit {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Infallible> {
        Ok(Self::new(web, &parts.headers))
    }
}
