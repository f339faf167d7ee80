//! The pages for citizens and clerks, and the HTTP routes for clerks and watchers.

mod application;
mod bearers;
mod clerks;
mod desk;
mod documents;
mod downloads;
mod handoff;
mod in_flight;
mod oidc;
mod papers;
mod payment;
mod sign_in;
mod unsent;
mod upload;
mod views;
mod withdrawal;

use std::{convert::Infallible, sync::Arc};

use axum::{
    Router,
    extract::{DefaultBodyLimit, FromRequestParts, State},
    http::{HeaderMap, Method, StatusCode, Uri, request::Parts},
    middleware,
    response::{Redirect, Response},
    routing::{get, post},
};
pub use bearers::Caller;
use in_flight::FilesInFlight;
use lasthop_serve::{
    pages::{Layout, Pages},
    problem::Problem,
    rates::Rates,
    wording::Language,
};
use serde_json::Value;
use tower_http::csrf::CsrfLayer;

use crate::{
    Office,
    documents::{LARGEST_FILE, LONGEST_TEXT},
    error::Error,
};

const TEMPLATES: &[(&str, &str)] = lasthop_serve::embed!["../../pages/":
    "application.html", "applications.html", "event.html", "happening.html", "statement.html",
    "not-found.html", "notify.html", "sign-in.html", "signed-in.html", "told.html",
    "bill.html", "documents.html", "filed.html", "history.html", "pay.html", "payments.html",
    "not-signed-in.html", "withdraw.html", "validity.html", "not-stored.html",
    "send-again.html", "unsent.html", "standing.html", "closed.html",
    "desk/case.html", "desk/decide.html", "desk/export.html", "desk/frame.html", "desk/letter.html",
    "desk/not-saved.html", "desk/other-actions.html", "desk/outline.html", "desk/paging.html",
    "desk/parcel.html", "desk/parcels.html", "desk/queue.html", "desk/unseen.html",
    "desk/who-and-what.html", "desk/clashes.html", "desk/cancel-bookings.html",
    "desk/money-question.html", "desk/discrepancies.html",
];

/// The longest text, in a script whose letters take nine bytes each in a form.
const LARGEST_FORM: usize = 10 * LONGEST_TEXT;

#[derive(Clone)]
struct Web {
    office: Arc<Office>,
    pages: Arc<Pages>,
    files: Arc<FilesInFlight>,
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
        homes: &["/desk", "/"],
        allows: &format!("form-action 'self' {elsewhere}"),
    };
    let pages = Arc::new(Pages::new(office.site.clone(), &layout)?);
    // Beyond a file's own limit, so that a larger one can be read to its end and be refused in words.
    let room_for_a_file = DefaultBodyLimit::max(10 * LARGEST_FILE);
    let files = Arc::new(FilesInFlight::new(settings.limits.uploads_at_once.get() as usize));
    let web = Web { office: office.clone(), pages: pages.clone(), files };
    let keep_unsent = middleware::from_fn_with_state(web.clone(), unsent::keep);
    let uploads = Router::new()
        .route("/applications/{id}/documents", get(documents::show).post(documents::upload))
        .route_layer(keep_unsent.clone())
        .layer(room_for_a_file);
    let for_browsers = Router::new()
        .route("/", get(application::list))
        .route("/applications", get(application::list))
        .route("/applications/{id}", get(application::show))
        .route("/applications/{id}/consent", post(application::consent))
        .route("/applications/{id}/documents/{revision}", get(downloads::own))
        .route("/applications/{id}/send", post(documents::send_on))
        .route("/applications/{id}/insist", post(documents::insist))
        .route("/applications/{id}/paid", get(payment::returned))
        .route("/applications/{id}/pay", get(payment::show).post(payment::check_out))
        .route("/applications/{id}/withdraw", get(withdrawal::ask).post(withdrawal::withdraw))
        .route("/applications/{id}/notify", get(application::notify))
        .merge(desk::routes())
        .route_layer(keep_unsent)
        .route("/sign-in/callback", get(oidc::finish))
        .route("/sign-in/start", get(oidc::start))
        .route("/sign-in", get(sign_in::show).post(sign_in::sign_in))
        .route("/sign-out", get(sign_in::show).post(sign_in::sign_out))
        .layer(DefaultBodyLimit::max(LARGEST_FORM))
        .merge(uploads)
        .method_not_allowed_fallback(back_to_the_page)
        .merge(papers::routes())
        .route_layer(CsrfLayer::new().add_trusted_origin(settings.public_url.origin())?)
        .route_layer(middleware::map_request_with_state(office.rates.clone(), Rates::by_address))
        .route_layer(middleware::from_fn_with_state(pages.clone(), Pages::explain))
        .merge(pages.assets())
        .with_state(web);
    let for_programs = Router::new()
        .route("/.well-known/oauth-protected-resource", get(bearers::metadata))
        .route("/metrics", get(bearers::metrics))
        .route(bearers::METADATA, get(bearers::metadata))
        .route("/v1/applications/{id}/decision", post(clerks::decide))
        .route("/v1/applications/{id}/fees", post(clerks::reassess))
        .route("/v1/applications/{id}/transfers", post(clerks::record_transfer))
        .route("/v1/applications/{id}/reversals", post(clerks::reverse))
        .route("/v1/applications/{id}/revocation", post(clerks::revoke))
        .route("/v1/applications/{id}/cancellation", post(clerks::cancel))
        .route("/v1/applications/{id}/reopening", post(clerks::reopen))
        .route("/v1/applications/{id}/deposit", post(clerks::return_deposit))
        .route("/v1/stripe/webhook", post(payment::hear_from_stripe))
        .route("/v1/receipts", post(handoff::receipt))
        .route("/v1/tickets/redeem", post(handoff::redeem))
        .with_state(office);
    Ok((for_browsers.merge(for_programs), pages))
}

/// For a form's address that is loaded as a page, as a restored tab does.
async fn back_to_the_page(
    State(web): State<Web>,
    method: Method,
    uri: Uri,
) -> Result<Redirect, StatusCode> {
    let page = Some(unsent::page_of(uri.path()))
        .filter(|page| method == Method::GET && *page != uri.path());
    page.map(|page| sign_in::back_to(&web, page)).ok_or(StatusCode::METHOD_NOT_ALLOWED)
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
