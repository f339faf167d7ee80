//! The shell that every page extends: `shell.html`, its stylesheet and its security headers.

use std::sync::Arc;

use anyhow::Result;
use axum::{
    Router,
    extract::{Request, State},
    http::{HeaderMap, StatusCode, header},
    middleware::Next,
    response::{Html, IntoResponse, Response},
    routing::get,
};
use lasthop_wording::{Language, Variables, Wording};
use minijinja::{
    Environment, Error, ErrorKind, UndefinedBehavior, Value,
    value::{Kwargs, Serde},
};
use serde_json::json;

use crate::{
    config::site::{Logo, Site},
    web::problem::Detail,
};

const POLICY: &str = "default-src 'none'; style-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'";
/// An SVG can hold a script, which would run if someone opened it as a page.
const IMAGE_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; sandbox";

pub struct Pages {
    templates: Environment<'static>,
    pub site: Site,
    policy: String,
    homes: &'static [&'static str],
}

pub struct Layout<'a> {
    /// What links within the site start with.
    pub base_path: &'a str,
    /// They reach the site's messages as `t("id", variable=value)`.
    pub templates: &'static [(&'static str, &'static str)],
    /// A refusal links to the first of these that its path begins with.
    pub homes: &'static [&'static str],
    /// What the content security policy allows besides styles and images.
    pub allows: &'a str,
}

impl Pages {
    pub fn new(site: Site, layout: &Layout) -> Result<Self> {
        let mut templates = Environment::new();
        templates.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        templates.add_global("site", site.name.clone());
        templates.add_global("has_logo", site.logo.is_some());
        templates.add_global("base", layout.base_path.to_owned());
        let wording = site.wording.clone();
        templates.add_function("t", move |state: &minijinja::State, id: &str, given: Kwargs| {
            translate(&wording, state, id, &given)
        });
        templates.add_template("shell.html", include_str!("../../shell/shell.html"))?;
        templates.add_template("message.html", include_str!("../../shell/message.html"))?;
        for (name, source) in layout.templates {
            templates.add_template(name, source)?;
        }
        Ok(Self {
            templates,
            site,
            homes: layout.homes,
            policy: format!("{POLICY}; {}", layout.allows),
        })
    }

    /// The person's own choice, if they have made one, and else their browser's.
    pub fn language(&self, chosen: Option<&str>, headers: &HeaderMap) -> Language<'_> {
        self.site.wording.choose(chosen.into_iter().chain(wishes(headers)))
    }

    pub fn render(
        &self,
        status: StatusCode,
        language: &str,
        template: &str,
        mut context: serde_json::Value,
    ) -> Response {
        context["lang"] = language.into();
        let headers = [
            (header::CONTENT_SECURITY_POLICY, self.policy.as_str()),
            (header::CACHE_CONTROL, "no-store"),
            (header::REFERRER_POLICY, "same-origin"),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        ];
        match self.templates.get_template(template).and_then(|it| it.render(Serde(context))) {
            Ok(page) => (status, headers, Html(page)).into_response(),
            Err(error) => {
                tracing::error!(template, %error, "cannot render a page");
                StatusCode::INTERNAL_SERVER_ERROR.into_response()
            }
        }
    }

    /// A page that has only a heading and a sentence: `message`, and its attribute `why`.
    pub fn say(&self, status: StatusCode, language: &str, message: &str) -> Response {
        self.render(status, language, "message.html", json!({"message": message}))
    }

    /// Middleware that turns any refusal which is not a page already into one.
    pub async fn explain(State(pages): State<Arc<Self>>, request: Request, next: Next) -> Response {
        let reader = pages.reader_of(&request);
        pages.as_page(next.run(request).await, reader, false)
    }

    /// The same for the routes of programs, when it is a browser that has come to one. The page
    /// also has what the program would have been told.
    pub async fn explain_to_browsers(
        State(pages): State<Arc<Self>>,
        request: Request,
        next: Next,
    ) -> Response {
        let accept = request.headers().get(header::ACCEPT).map(|it| it.as_bytes());
        if !accept.is_some_and(|accept| accept.starts_with(b"text/html,application/xhtml")) {
            return next.run(request).await;
        }
        let reader = pages.reader_of(&request);
        pages.as_page(next.run(request).await, reader, true)
    }

    /// Their language, and the page from which they can go on.
    fn reader_of(&self, request: &Request) -> (&str, Option<&'static str>) {
        let home = self.homes.iter().find(|home| request.uri().path().starts_with(**home));
        (self.language(None, request.headers()).tag, home.copied())
    }

    fn as_page(
        &self,
        response: Response,
        (language, home): (&str, Option<&str>),
        with_detail: bool,
    ) -> Response {
        let is_page = response.headers().contains_key(header::CONTENT_SECURITY_POLICY);
        let message = match response.status().as_u16() {
            ..400 => return response,
            _ if is_page => return response,
            404 | 405 => "bad-link",
            429 | 500.. => "try-later",
            _ => "bad-request",
        };
        let detail =
            response.extensions().get::<Detail>().filter(|_| with_detail && message != "bad-link");
        let view =
            json!({"message": message, "home": home, "detail": detail.map(|Detail(text)| text)});
        let mut page = self.render(response.status(), language, "message.html", view);
        for name in [header::ALLOW, header::RETRY_AFTER, header::WWW_AUTHENTICATE] {
            if let Some(value) = response.headers().get(&name) {
                page.headers_mut().insert(name, value.clone());
            }
        }
        page
    }

    /// The stylesheet and the logo.
    pub fn assets<S: Clone + Send + Sync + 'static>(&self) -> Router<S> {
        let style = asset("text/css; charset=utf-8", include_str!("../../shell/style.css"));
        let Logo { media_type, bytes } = self.site.logo.clone().unwrap_or(Logo {
            media_type: "image/svg+xml",
            bytes: include_str!("../../shell/icon.svg").into(),
        });
        let logo = ([(header::CONTENT_SECURITY_POLICY, IMAGE_POLICY)], asset(media_type, bytes));
        Router::new().route("/style.css", get(style)).route("/logo", get(logo))
    }
}

pub fn asset<T>(media_type: &'static str, body: T) -> ([(header::HeaderName, &'static str); 3], T) {
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CACHE_CONTROL, "max-age=600"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (headers, body)
}

fn translate(
    wording: &Wording,
    state: &minijinja::State,
    id: &str,
    given: &Kwargs,
) -> Result<String, Error> {
    let mut variables = Variables::new();
    for name in given.args() {
        variables.set(name, given.get::<Value>(name)?.to_string());
    }
    let missing = || {
        Error::new(ErrorKind::InvalidOperation, format!("no message `{id}` for these variables"))
    };
    let language = state.lookup("lang").unwrap_or_default();
    wording.choose(language.as_str()).text(id, &variables).ok_or_else(missing)
}

/// A browser lists its languages with the favourite first.
pub fn wishes(headers: &HeaderMap) -> impl Iterator<Item = &str> {
    let header = headers.get(header::ACCEPT_LANGUAGE).and_then(|value| value.to_str().ok());
    header.unwrap_or_default().split(',').take(16).filter_map(|wish| wish.split(';').next())
}
