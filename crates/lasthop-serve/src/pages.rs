//! The shell that every page extends: `shell.html`, its stylesheet and its security headers.

use anyhow::Result;
use axum::{
    Router,
    http::{StatusCode, header},
    response::{Html, IntoResponse, Response},
    routing::get,
};
use minijinja::{
    Environment, Error, ErrorKind, UndefinedBehavior, Value,
    value::{Kwargs, Serde},
};
use serde::Serialize;

use crate::wording::{Variables, Wording};

const POLICY: &str = "default-src 'none'; style-src 'self'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

pub struct Pages(Environment<'static>);

pub struct Site<'a> {
    pub name: &'a str,
    /// What links within the site start with.
    pub base_path: &'a str,
    pub templates: &'static [(&'static str, &'static str)],
    /// The Fluent messages that templates reach as `t("id", variable=value)`.
    pub messages: &'static str,
}

impl Pages {
    pub fn new(site: &Site) -> Result<Self> {
        let mut wording = Wording::default();
        wording.add("the pages' messages", site.messages)?;

        let mut environment = Environment::new();
        environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        environment.add_global("site", site.name.to_owned());
        environment.add_global("base", site.base_path.to_owned());
        environment
            .add_function("t", move |id: &str, given: Kwargs| translate(&wording, id, &given));
        environment.add_template("shell.html", include_str!("../shell/shell.html"))?;
        for (name, source) in site.templates {
            environment.add_template(name, source)?;
        }
        Ok(Self(environment))
    }

    pub fn render(&self, status: StatusCode, template: &str, context: impl Serialize) -> Response {
        let headers = [
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::CACHE_CONTROL, "no-store"),
            (header::REFERRER_POLICY, "same-origin"),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        ];
        match self.0.get_template(template).and_then(|template| template.render(Serde(context))) {
            Ok(page) => (status, headers, Html(page)).into_response(),
            Err(error) => {
                tracing::error!(template, %error, "cannot render a page");
                StatusCode::INTERNAL_SERVER_ERROR.into_response()
            }
        }
    }
}

fn translate(wording: &Wording, id: &str, given: &Kwargs) -> Result<String, Error> {
    let mut variables = Variables::new();
    for name in given.args() {
        variables.set(name, given.get::<Value>(name)?.to_string());
    }
    let missing = || {
        Error::new(ErrorKind::InvalidOperation, format!("no message `{id}` for these variables"))
    };
    wording.text(id, &variables).ok_or_else(missing)
}

pub fn stylesheet<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let headers = [
        (header::CONTENT_TYPE, "text/css; charset=utf-8"),
        (header::CACHE_CONTROL, "max-age=3600"),
    ];
    Router::new().route("/style.css", get((headers, include_str!("../shell/style.css"))))
}
