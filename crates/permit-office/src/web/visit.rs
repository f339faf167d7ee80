use std::{convert::Infallible, sync::Arc};

use axum::{
    extract::{FromRef, FromRequestParts},
    http::{HeaderMap, StatusCode, request::Parts},
    response::Response,
};
use jiff::Timestamp;
use lasthop_wording::{Language, Variables};
use serde_json::Value;

use super::shared::Shared;

/// A request for a page, in the browser's language.
pub struct Visit {
    pub shared: Arc<Shared>,
    pub language: String,
}

impl Visit {
    pub fn new(shared: &Arc<Shared>, headers: &HeaderMap) -> Self {
        Self {
            shared: shared.clone(),
            language: shared.pages.language(None, headers).tag.to_owned(),
        }
    }

    pub fn language(&self) -> Language<'_> {
        self.shared.pages.site.wording.choose([&*self.language])
    }

    pub fn page(&self, status: StatusCode, template: &str, view: Value) -> Response {
        self.shared.pages.render(status, &self.language, template, view)
    }

    pub fn date(&self, time: Timestamp) -> String {
        self.language().date(self.shared.clock.local(time))
    }

    pub fn date_and_time(&self, time: Timestamp) -> String {
        self.language().date_and_time(self.shared.clock.local(time))
    }

    /// Words a stored principal, such as `clerk:ada`, in the visitor's language.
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

impl<S: Sync> FromRequestParts<S> for Visit
where
    Arc<Shared>: FromRef<S>,
{
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Infallible> {
        Ok(Self::new(&Arc::from_ref(state), &parts.headers))
    }
}
