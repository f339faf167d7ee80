//! The shell that every page extends: `shell.html`, its stylesheet and its security headers.

use std::sync::Arc;

use anyhow::Result;
use axum::{
    Router,
    extract::{Request, State},
    http::{HeaderMap, StatusCode, header},
    middleware::Next,
    response::{Html, IntoResponse, Redirect, Response},
    routing::get,
};
use axum_extra::extract::CookieJar;
use lasthop_wording::{Language, Text, Variables, Wording};
use minijinja::{
    Environment, Error, ErrorKind, UndefinedBehavior, Value,
    value::{Kwargs, Serde},
};
use serde_json::json;

use super::legal;
use crate::{
    config::site::{Logo, Site},
    web::problem::Detail,
};

const POLICY: &str = "default-src 'none'; style-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'";
/// An SVG can hold a script, which would run if someone opened it as a page.
const IMAGE_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; sandbox";

const SHELL: &[(&str, &str)] = &[
    ("shell.html", include_str!("../../shell/shell.html")),
    ("languages.html", include_str!("../../shell/languages.html")),
    ("legal.html", include_str!("../../shell/legal.html")),
    ("message.html", include_str!("../../shell/message.html")),
];

pub struct Pages {
    templates: Environment<'static>,
    pub site: Site,
    policy: String,
    homes: &'static [&'static str],
    language_cookie: Option<&'static str>,
}

pub struct Layout<'a> {
    /// What links within the site start with.
    pub base_path: &'a str,
    /// They reach the site's messages as `t("id", variable=value)`.
    pub templates: &'a [&'static [(&'static str, &'static str)]],
    /// A refusal links to the first of these that its path begins with.
    pub homes: &'static [&'static str],
    /// What the content security policy allows besides styles and images.
    pub allows: &'a str,
    /// The cookie that holds a visitor's choice of language. With one, every page has a switch,
    /// which posts `locale` and `next` to `/language`.
    pub language_cookie: Option<&'static str>,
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
        let languages = site.wording.languages().map(|it| vec![it.tag.to_owned(), it.name()]);
        templates.add_global("site_languages", Value::from_iter(languages));
        let own = site.clone();
        templates.add_function("about_the_site", move |state: &minijinja::State| {
            let language = state.lookup("lang").unwrap_or_default();
            Value::from(Serde(legal::footer(&own, own.wording.choose(language.as_str()))))
        });
        for (name, source) in [SHELL, &layout.templates.concat()].concat() {
            templates.add_template(name, source)?;
        }
        Ok(Self {
            templates,
            site,
            homes: layout.homes,
            language_cookie: layout.language_cookie,
            policy: format!("{POLICY}; {}", layout.allows),
        })
    }

    /// The person's own choice, if they have made one, and else their browser's.
    pub fn language(&self, chosen: Option<&str>, headers: &HeaderMap) -> Language<'_> {
        let jar = self.language_cookie.map(|name| (name, CookieJar::from_headers(headers)));
        let switched = jar.as_ref().and_then(|(name, jar)| jar.get(name)).map(|it| it.value());
        self.site.wording.choose(chosen.into_iter().chain(switched).chain(wishes(headers)))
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

    /// The stylesheet, the logo, and a page for each of the site's statements.
    pub fn assets<S: Clone + Send + Sync + 'static>(self: &Arc<Self>) -> Router<S> {
        let style = asset("text/css; charset=utf-8", include_str!("../../shell/style.css"));
        let Logo { media_type, bytes } = self.site.logo.clone().unwrap_or(Logo {
            media_type: "image/svg+xml",
            bytes: include_str!("../../shell/icon.svg").into(),
        });
        let logo = ([(header::CONTENT_SECURITY_POLICY, IMAGE_POLICY)], asset(media_type, bytes));
        let mut routes = Router::new().route("/style.css", get(style)).route("/logo", get(logo));
        for (key, text) in self.site.statements.clone() {
            let pages = self.clone();
            let show = async move |headers: HeaderMap| pages.statement(key, &text, &headers);
            routes = routes.route(&format!("/{key}"), get(show));
        }
        routes
    }

    fn statement(&self, key: &str, text: &Text, headers: &HeaderMap) -> Response {
        let language = self.language(None, headers);
        let text = text.of(language);
        if let Some(url) = legal::link_in(text) {
            return Redirect::to(&url).into_response();
        }
        let mut view = json!({"key": key, "text": text});
        if self.language_cookie.is_some() {
            view["here"] = format!("/{key}").into();
        }
        self.render(StatusCode::OK, language.tag, "legal.html", view)
    }
}

/// For a page whose form ends in a redirect that may lead anywhere, since a browser applies
/// `form-action` to every redirect. `*` covers only the web, so an app's `scheme` is named too.
pub fn let_forms_lead_anywhere(mut page: Response, scheme: Option<&str>) -> Response {
    if let Some(policy) = page.headers_mut().get_mut(header::CONTENT_SECURITY_POLICY) {
        let scheme = scheme.map(|scheme| format!(" {scheme}:")).unwrap_or_default();
        let open = policy.to_str().unwrap_or_default();
        let open = open.replace("form-action 'self'", &format!("form-action *{scheme}"));
        *policy = open.try_into().expect("a scheme is fit for a header");
    }
    page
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
