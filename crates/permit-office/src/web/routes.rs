//! Which handler serves each path, and the guards around them.

use std::sync::Arc;

use axum::{
    Router,
    extract::{DefaultBodyLimit, State},
    http::{Method, StatusCode, Uri},
    middleware,
    response::Redirect,
    routing::{get, post},
};
use lasthop_serve::{
    pages::{Layout, Pages, asset},
    public_url::PublicUrl,
    rates::Rates,
    site::Site,
};
use tower_http::csrf::CsrfLayer;

use super::{
    access::{oidc, sign_in, unsent},
    api::{bearers, clerks, handoff, stripe},
    citizen::{application, apply, change, claim, documents, front, payment, receipt, withdrawal},
    desk,
    files::{downloads, papers},
    links::back_to,
    shared::Shared,
    state::Web,
};
use crate::{
    feed::HandoffSettings,
    model::document::{LARGEST_FILE, LONGEST_TEXT},
    payments::PaymentsConfig,
    web::{
        access::{account, connect, joining, language},
        files::personal_data,
        links::page_of,
    },
};

const TEMPLATES: &[(&str, &str)] = lasthop_serve::embed!["../../pages/":
    "application.html", "applications.html", "event.html", "happening.html", "statement.html",
    "not-found.html", "notify.html", "sign-in.html", "signed-in.html", "told.html",
    "bill.html", "documents.html", "filed.html", "history.html", "pay.html", "payments.html",
    "not-signed-in.html", "withdraw.html", "validity.html", "not-stored.html",
    "send-again.html", "unsent.html", "standing.html", "closed.html", "front.html", "offer.html", "account.html", "join.html",
    "recovery-code.html", "passkey.html", "connect-assistant.html", "claim.html", "reasons.html", "apply/frame.html",
    "apply/question.html", "apply/place.html", "apply/check.html", "desk/counter.html", "desk/slip.html",
    "desk/clerks.html", "desk/contact.html", "desk/citizens.html",
    "desk/case.html", "desk/decide.html", "desk/export.html", "desk/frame.html", "desk/letter.html",
    "desk/not-saved.html", "desk/other-actions.html", "desk/outline.html", "desk/paging.html",
    "desk/parcel.html", "desk/parcels.html", "desk/queue.html", "desk/unseen.html",
    "desk/who-and-what.html", "desk/clashes.html", "desk/cancel-bookings.html",
    "desk/money-question.html", "desk/discrepancies.html", "amendment.html", "change/ask.html",
    "change/confirm.html", "receipt.html",
];

const PASSKEY_SCRIPT: &str = include_str!("../../pages/passkey.js");

/// The longest text, in a script whose letters take nine bytes each in a form.
const LARGEST_FORM: usize = 10 * LONGEST_TEXT;

/// Loads the templates. The pages' forms may also lead to the watcher and to the provider's
/// checkout.
pub fn pages(
    site: Site,
    public_url: &PublicUrl,
    handoff: Option<&HandoffSettings>,
    payments: &PaymentsConfig,
) -> anyhow::Result<Arc<Pages>> {
    let watcher = handoff.map(|handoff| handoff.watcher_url.origin());
    let checkout = payments.stripe.as_ref().map(|stripe| stripe.checkout_url.origin());
    let elsewhere = Vec::from_iter(watcher.into_iter().chain(checkout)).join(" ");
    let layout = Layout {
        base_path: public_url.base_path(),
        templates: &[lasthop_signin::TEMPLATES, TEMPLATES],
        homes: &["/desk", "/"],
        allows: &format!("script-src 'self'; connect-src 'self'; form-action 'self' {elsewhere}"),
        language_cookie: Some(language::COOKIE),
    };
    Ok(Arc::new(Pages::new(site, &layout)?))
}

pub fn routes(web: &Web) -> anyhow::Result<Router> {
    let Shared { pages, public_url, rates, .. } = &*web.shared;
    // Above the limit for a file, so that an oversized file can be read to its end and be refused
    // with a page that says why.
    let room_for_a_file = DefaultBodyLimit::max(10 * LARGEST_FILE);
    let keep_unsent = middleware::from_fn_with_state(web.shared.clone(), unsent::keep);
    let uploads = Router::new()
        .route("/applications/{id}/documents", get(documents::show).post(documents::upload))
        .route("/desk/{id}/documents", get(documents::show).post(documents::upload))
        .route_layer(keep_unsent.clone())
        .layer(room_for_a_file);
    let for_browsers = Router::new()
        .route("/", get(front::show))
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
        .route("/applications/{id}/receipt", get(receipt::show))
        .route("/desk/{id}/receipt", get(receipt::show))
        .route("/desk/{id}/send", post(documents::send_on))
        .route("/desk/{id}/insist", post(documents::insist))
        .route("/desk/{id}/withdraw", get(withdrawal::ask).post(withdrawal::withdraw))
        .route("/claim", get(claim::show).post(claim::take_over))
        .route("/connect/{request}", get(connect::ask).post(connect::answer))
        .merge(account::routes())
        .merge(apply::routes())
        .merge(change::routes())
        .merge(desk::routes())
        .route_layer(keep_unsent)
        .route("/language", get(sign_in::show).post(language::switch))
        .route("/desk/join/{invitation}", get(joining::show_invitation).post(joining::join))
        .route("/desk/join/{invitation}/passkey", post(joining::begin_joining))
        .route("/sign-up", get(sign_in::show).post(joining::sign_up))
        .route("/sign-up/passkey", post(joining::begin_sign_up))
        .route("/sign-in/passkey", post(sign_in::begin_passkey))
        .route("/sign-in/callback", get(oidc::finish))
        .route("/sign-in/start", get(oidc::start))
        .route("/sign-in", get(sign_in::show).post(sign_in::sign_in))
        .route("/sign-out", get(sign_in::show).post(sign_in::sign_out))
        .layer(DefaultBodyLimit::max(LARGEST_FORM))
        .merge(uploads)
        .method_not_allowed_fallback(back_to_the_page)
        .merge(papers::routes())
        .merge(personal_data::routes())
        .route_layer(CsrfLayer::new().add_trusted_origin(public_url.origin())?)
        .route_layer(middleware::map_request_with_state(rates.clone(), Rates::by_address))
        .route_layer(middleware::from_fn_with_state(pages.clone(), Pages::explain))
        .route("/passkey.js", get(asset("text/javascript; charset=utf-8", PASSKEY_SCRIPT)))
        .merge(pages.assets());
    let for_programs = Router::new()
        .merge(bearers::discovery(web))
        .route("/metrics", get(bearers::metrics))
        .route("/v1/applications/{id}/decision", post(clerks::decide))
        .route("/v1/applications/{id}/fees", post(clerks::reassess))
        .route("/v1/applications/{id}/change", post(clerks::change))
        .route("/v1/applications/{id}/struck-claims", post(clerks::strike))
        .route("/v1/applications/{id}/transfers", post(clerks::record_transfer))
        .route("/v1/applications/{id}/reversals", post(clerks::reverse))
        .route("/v1/applications/{id}/revocation", post(clerks::revoke))
        .route("/v1/applications/{id}/cancellation", post(clerks::cancel))
        .route("/v1/applications/{id}/reopening", post(clerks::reopen))
        .route("/v1/applications/{id}/deposit", post(clerks::return_deposit))
        .route("/v1/stripe/webhook", post(stripe::webhook))
        .route("/v1/receipts", post(handoff::receipt))
        .route("/v1/tickets/redeem", post(handoff::redeem));
    Ok(for_browsers.merge(for_programs).with_state(web.clone()))
}

/// Redirects a GET of a form's target, as from a restored tab, to the page that has the form.
async fn back_to_the_page(
    State(shared): State<Arc<Shared>>,
    method: Method,
    uri: Uri,
) -> Result<Redirect, StatusCode> {
    let page =
        Some(page_of(uri.path())).filter(|page| method == Method::GET && *page != uri.path());
    page.map(|page| back_to(&shared, page)).ok_or(StatusCode::METHOD_NOT_ALLOWED)
}
