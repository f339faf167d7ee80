use std::{convert::Infallible, sync::Arc};

use axum::{
    extract::{FromRef, FromRequestParts},
    http::{Method, StatusCode, request::Parts},
    response::Response,
};
use jiff::Timestamp;
use lasthop_wording::{Language, Variables};
use permit_rules::{Amount, Audience, Period, Refusal};
use serde_json::{Value, json};

use super::{
    links::{is_at_the_desk, page_of},
    shared::Shared,
};
use crate::model::application::Application;

/// A request for a page, in the visitor's language.
#[derive(Clone)]
pub struct Visit {
    pub shared: Arc<Shared>,
    pub language: String,
    /// Where the language switch leads back to.
    here: String,
}

impl Visit {
    pub fn new(shared: &Arc<Shared>, Parts { headers, method, uri, .. }: &Parts) -> Self {
        let whole = uri.path_and_query().filter(|_| method == Method::GET);
        Self {
            shared: shared.clone(),
            language: shared.pages.language(None, headers).tag.to_owned(),
            here: whole.map_or(page_of(uri.path()), |it| it.as_str()).to_owned(),
        }
    }

    pub fn in_language(&self, language: Language) -> Self {
        Self { language: language.tag.to_owned(), ..self.clone() }
    }

    /// For a page that is the answer to a form, and has no address of its own.
    pub fn leading_to(&self, path: &str) -> Self {
        Self { here: path.to_owned(), ..self.clone() }
    }

    pub fn language(&self) -> Language<'_> {
        self.shared.pages.site.wording.choose([&*self.language])
    }

    pub fn is_at_the_desk(&self) -> bool {
        is_at_the_desk(&self.here)
    }

    /// The application's page for this visitor, below which its forms are.
    pub fn path_of(&self, application: &Application) -> String {
        if self.is_at_the_desk() { format!("/desk/{}", application.id) } else { application.path() }
    }

    /// A template that serves both the citizen and the counter extends `frame`.
    pub fn page(&self, status: StatusCode, template: &str, mut view: Value) -> Response {
        view["here"] = self.here.as_str().into();
        view["frame"] =
            if self.is_at_the_desk() { "desk/frame.html" } else { "signed-in.html" }.into();
        self.shared.pages.render(status, &self.language, template, view)
    }

    /// A page that has only a heading and a sentence.
    pub fn say(&self, status: StatusCode, message: &str) -> Response {
        self.page(status, "message.html", json!({"message": message}))
    }

    pub fn amount(&self, amount: Amount) -> String {
        amount.written(self.language())
    }

    pub fn area(&self, square_metres: i64) -> String {
        format!("{}\u{a0}m²", self.language().formats.number(square_metres, 0))
    }

    pub fn period(&self, period: Period) -> String {
        period.as_an_item(self.shared.clock.town()).for_a_person(self.language())
    }

    pub fn reasons(&self, refusal: &Refusal) -> Vec<String> {
        refusal.worded(self.language(), Audience::Person)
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
        Ok(Self::new(&Arc::from_ref(state), parts))
    }
}
