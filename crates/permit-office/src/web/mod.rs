//! The pages for citizens and clerks, and the HTTP routes for clerks and watchers.

mod application;
mod bearers;
mod clerks;
mod desk;
mod documents;
mod handoff;
mod oidc;
mod papers;
mod payment;
mod sign_in;
mod views;

use std::{convert::Infallible, sync::Arc};

use axum::{
    Router,
    extract::{DefaultBodyLimit, FromRequestParts},
    http::{HeaderMap, StatusCode, request::Parts},
    middleware,
    response::Response,
    routing::{get, post},
};
pub use bearers::Caller;
use lasthop_serve::{
    pages::{Layout, Pages},
    problem::Problem,
    rates::Rates,
    wording::Language,
};
use serde_json::Value;
use tower_http::csrf::CsrfLayer;

use crate::{Office, documents::LARGEST_FILE, error::Error};

const TEMPLATES: &[(&str, &str)] = lasthop_serve::embed!["../../pages/":
    "application.html", "applications.html", "event.html", "happening.html", "statement.html",
    "not-found.html", "notify.html", "sign-in.html", "signed-in.html", "told.html",
    "bill.html", "documents.html", "filed.html", "history.html", "pay.html", "payments.html",
    "not-signed-in.html", "withdraw.html", "validity.html",
    "desk/case.html", "desk/decide.html", "desk/export.html", "desk/frame.html", "desk/letter.html",
    "desk/not-saved.html", "desk/other-actions.html", "desk/outline.html", "desk/paging.html",
    "desk/parcel.html", "desk/parcels.html", "desk/queue.html", "desk/unseen.html",
    "desk/who-and-what.html", "desk/clashes.html", "desk/cancel-bookings.html",
    "desk/money-question.html", "desk/discrepancies.html",
];

#[derive(Clone)]
struct Web {
    office: Arc<Office>,
    pages: Arc<Pages>,
}

impl Web {
    fn link(&self, path: &str) -> String {
        format!("{}{path}", self.office.settings.public_url.base_path())
    }
}

pub fn routes(office: Arc<Office>) -> anyhow::Result<(Router, Arc<Pages>)> {
    let settings = &office.settings;
    let watcher = settings.handoff.as_ref().map(|handoff| handoff.watcher_url.origin());
    let checkout = settings.payments.stripe.as_ref().map(|stripe| stripe.checkout_url.origin());
    let elsewhere = Vec::from_iter(watcher.into_iter().chain(checkout)).join(" ");
    let layout = Layout {
        base_path: settings.public_url.base_path(),
        templates: TEMPLATES,
        allows: &format!("form-action 'self' {elsewhere}"),
    };
    let pages = Arc::new(Pages::new(office.site.clone(), &layout)?);
    // Beyond a file's own limit, so that a larger one can be read to its end and be refused in words.
    let room_for_a_file = DefaultBodyLimit::max(10 * LARGEST_FILE);
    let for_browsers = Router::new()
        .route("/", get(application::list))
        .route("/applications/{id}", get(application::show))
        .route("/applications/{id}/consent", post(application::consent))
        .route(
            "/applications/{id}/documents",
            get(documents::show).post(documents::upload).layer(room_for_a_file),
        )
        .route("/applications/{id}/documents/{revision}", get(documents::download))
        .route("/applications/{id}/insist", post(documents::insist))
        .route("/applications/{id}/paid", get(payment::returned))
        .route("/applications/{id}/pay", get(payment::show).post(payment::check_out))
        .route(
            "/applications/{id}/withdraw",
            get(application::ask_to_withdraw).post(application::withdraw),
        )
        .route("/applications/{id}/notify", get(application::notify))
        .merge(desk::routes())
        .route("/sign-in/callback", get(oidc::finish))
        .route("/sign-in/start", get(oidc::start))
        .route("/sign-in", post(sign_in::sign_in))
        .route("/sign-out", post(sign_in::sign_out))
        .merge(papers::routes())
        .route_layer(CsrfLayer::new().add_trusted_origin(settings.public_url.origin())?)
        .route_layer(middleware::map_request_with_state(office.rates.clone(), Rates::by_address))
        .route_layer(middleware::from_fn_with_state(pages.clone(), Pages::explain))
        .merge(pages.assets())
        .with_state(Web { office: office.clone(), pages: pages.clone() });
    let for_programs = Router::new()
        .route("/.well-known/oauth-protected-resource", get(bearers::metadata))
        .route("/metrics", get(bearers::metrics))
        .route(bearers::METADATA, get(bearers::metadata))
        .route("/v1/applications/{id}/decision", post(clerks::decide))
        .route("/v1/applications/{id}/fees", post(clerks::reassess))
        .route("/v1/applications/{id}/transfers", post(clerks::record_transfer))
        .route("/v1/applications/{id}/reversals", post(clerks::reverse))
        .route("/v1/applications/{id}/revocation", post(clerks::revoke))
        .route("/v1/applications/{id}/reopening", post(clerks::reopen))
        .route("/v1/applications/{id}/deposit", post(clerks::return_deposit))
        .route("/v1/stripe/webhook", post(payment::hear_from_stripe))
        .route("/v1/receipts", post(handoff::receipt))
        .route("/v1/tickets/redeem", post(handoff::redeem))
        .with_state(office);
    Ok((for_browsers.merge(for_programs), pages))
}

/// A request for a page, in the browser's language.
struct Visit {
    web: Web,
    language: String,
}

impl Visit {
    fn new(web: &Web, headers: &HeaderMap) -> Self {
        Self { web: web.clone(), language: web.pages.language(None, headers).tag.to_owned() }
    }

    fn language(&self) -> Language<'_> {
        self.web.pages.site.wording.choose([&*self.language])
    }

    fn page(&self, status: StatusCode, template: &str, view: Value) -> Response {
        self.web.pages.render(status, &self.language, template, view)
    }
}

impl FromRequestParts<Web> for Visit {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Infallible> {
        Ok(Self::new(web, &parts.headers))
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        match error {
            Error::NotFound => Self::not_found(error),
            Error::Invalid(_) => Self::invalid(error),
            Error::Refused(_) | Error::Stale => Self::new(StatusCode::CONFLICT, error),
            Error::Database(_) => Self::unavailable(error),
        }
    }
}

/// For a form. After a second click or from a stale page, the fresh page is the best explanation.
fn unless_refused<T>(outcome: Result<T, Error>) -> Result<Option<T>, Problem> {
    outcome
        .map(Some)
        .or_else(|error| error.into_refusal().map(|_| None).map_err(Problem::unavailable))
}
