//! The pages' templates, routes and scripts.

use std::sync::Arc;

use axum::{
    Router,
    extract::FromRef,
    http::StatusCode,
    middleware,
    routing::{get, post},
};
use lasthop_serve::{
    embed,
    pages::{Layout, Pages, asset},
    public_url::PublicUrl,
    rates::Rates,
    site::Site,
};
use tower_http::csrf::CsrfLayer;

use super::{
    approvals, confirm, connect, contacts, history, login, manage, notice, order, phone,
    preferences, sign_ins, signup, topic, unsubscribe, visit::Visit,
};
use crate::web::state::Web;

const TEMPLATES: &[(&str, &str)] = embed!["../../../pages/":
    "add-contact.html", "check-email.html", "confirm.html", "contacts.html", "erase.html",
    "manage.html", "notice.html", "own.html", "signup.html", "ticket-unsure.html", "unsubscribe.html",
    "operator.html", "afresh.html", "approve.html", "link-ended.html", "remove-last.html", "names.html",
    "login.html", "check-phone.html", "topic.html", "history.html", "order.html", "connect-assistant.html",
];
const ALLOWS: &str = "script-src 'self'; worker-src 'self'; connect-src 'self'; manifest-src 'self'; form-action 'self'";
const JAVASCRIPT: &str = "text/javascript; charset=utf-8";

pub fn load(site: &Site, public_url: &PublicUrl) -> anyhow::Result<Pages> {
    let base_path = public_url.base_path();
    Pages::new(
        site.clone(),
        &Layout {
            base_path,
            templates: &[lasthop_signin::TEMPLATES, TEMPLATES],
            homes: &[],
            allows: ALLOWS,
            language_cookie: None,
        },
    )
}

pub fn routes(web: &Web) -> anyhow::Result<Router<Web>> {
    let front = async |visit: Visit| visit.say(StatusCode::OK, None, "front");
    let mut own = Router::new()
        .route("/", get(front))
        .route("/signup/{token}", get(signup::show))
        .route("/manage/{token}", get(manage::show))
        .route("/manage/{token}/preferences", get(manage::back).post(preferences::save))
        .route("/manage/{token}/stop", get(manage::back).post(manage::stop_watch))
        .route("/manage/{token}/resume", get(manage::back).post(manage::resume_watch))
        .route("/manage/{token}/pause", get(manage::back).post(manage::pause_watch))
        .route("/manage/{token}/unpause", get(manage::back).post(manage::unpause_watch))
        .route("/manage/{token}/order", get(manage::back).post(order::save))
        .route("/manage/{token}/notice", get(manage::back).post(history::act))
        .route("/manage/{token}/topic", get(topic::show))
        .route("/manage/{token}/test", get(manage::back).post(manage::send_test))
        .route("/manage/{token}/approve", get(approvals::ask_to_approve).post(approvals::approve))
        .route("/manage/{token}/data", get(manage::download))
        .route("/manage/{token}/erase", get(manage::ask_to_erase).post(manage::erase))
        .route("/manage/{token}/login", get(sign_ins::sign_in))
        .route("/manage/{token}/logout", get(manage::back).post(sign_ins::sign_out))
        .route("/manage/{token}/disconnect", get(manage::back).post(connect::disconnect))
        .route("/connect/{request}", get(connect::show).post(connect::go_on))
        .route("/login/{token}", get(login::show).post(login::go_on))
        .route("/login/callback", get(login::callback))
        .route("/login/client.json", get(login::client_document))
        .route("/confirm/{token}", get(confirm::show).post(confirm::confirm))
        .route("/notice/{token}", get(notice::show).post(notice::confirm))
        .route("/notice/{token}/approve", get(notice::back).post(notice::approve))
        .route("/n/{digits}", get(notice::follow_short_link))
        .route("/unsubscribe/{token}/undo", get(unsubscribe::show_undone).post(unsubscribe::undo));
    for page in ["/signup/{token}", "/manage/{token}"] {
        own = own
            .route(&format!("{page}/email"), get(contacts::show_email).post(contacts::add_email))
            .route(&format!("{page}/push"), get(manage::back).post(contacts::add_browser))
            .route(&format!("{page}/ntfy"), get(manage::back).post(topic::add))
            .route(&format!("{page}/sms"), get(phone::show).post(phone::add))
            .route(&format!("{page}/code"), get(phone::show).post(phone::confirm))
            .route(&format!("{page}/remove"), get(manage::back).post(contacts::remove))
            .route(
                &format!("{page}/afresh"),
                get(approvals::ask_to_start_afresh).post(approvals::start_afresh),
            )
            .route(
                &format!("{page}/language"),
                get(manage::back).post(preferences::choose_language),
            )
            .route(&format!("{page}/manifest"), get(manage::manifest));
    }
    // A source's page, a mail program, ntfy and a host's service worker post these from elsewhere.
    let from_elsewhere = Router::new()
        .route("/signup", get(front).post(signup::redeem))
        .route("/notice/{token}/opened", post(notice::opened))
        .route("/notice/{token}/answer/{choice}", get(notice::back).post(notice::answer))
        .route("/unsubscribe/{token}", get(unsubscribe::show).post(unsubscribe::stop));

    let pages = Arc::<Pages>::from_ref(web);
    let same_origin = CsrfLayer::new().add_trusted_origin(PublicUrl::from_ref(web).origin())?;
    Ok(own
        .route_layer(same_origin)
        .merge(from_elsewhere)
        .route_layer(middleware::map_request_with_state(Rates::from_ref(web), Rates::by_address))
        .route_layer(middleware::from_fn_with_state(pages.clone(), Pages::explain))
        .route("/page.js", get(asset(JAVASCRIPT, include_str!("../../../assets/page.js"))))
        .route("/return.js", get(asset(JAVASCRIPT, include_str!("../../../assets/return.js"))))
        .route("/worker.js", get(asset(JAVASCRIPT, include_str!("../../../assets/worker.js"))))
        .merge(pages.assets()))
}
