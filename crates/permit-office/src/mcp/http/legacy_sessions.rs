//! rmcp serves a legacy session to whoever names its id: they can replay its results and answer its
//! elicitations. So the id that a client sees carries a seal, which fits only the same caller.

use std::sync::Arc;

use aws_lc_rs::hmac;
use axum::{
    Extension,
    extract::{Request, State},
    http::{HeaderValue, Method, StatusCode},
    middleware::Next,
    response::Response,
};
use lasthop_serve::{http::hold_until_sent, problem::Problem, tokens::random_bytes};
use lasthop_wire::headers::SESSION_ID;

use super::{admission::OpensSession, open_sessions::OpenSessions};
use crate::model::principal::Principal;

pub struct Sessions {
    seal: Seal,
    open: OpenSessions,
}

/// The key lasts as long as the process, like the sessions.
struct Seal(hmac::Key);

impl Seal {
    fn generate() -> Self {
        Self(hmac::Key::new(hmac::HMAC_SHA256, &random_bytes(32)))
    }

    fn sign(&self, id: &HeaderValue, caller: &Principal) -> Option<HeaderValue> {
        let id = id.to_str().ok()?;
        let tag = hmac::sign(&self.0, format!("{id} {caller}").as_bytes());
        format!("{id}.{}", hex::encode(tag)).try_into().ok()
    }

    fn verify(&self, sealed: &HeaderValue, caller: &Principal) -> Option<HeaderValue> {
        let (id, tag) = sealed.to_str().ok()?.rsplit_once('.')?;
        hmac::verify(&self.0, format!("{id} {caller}").as_bytes(), &hex::decode(tag).ok()?).ok()?;
        id.try_into().ok()
    }
}

impl Sessions {
    pub fn new(open: OpenSessions) -> Arc<Self> {
        Arc::new(Self { seal: Seal::generate(), open })
    }

    async fn open_session(
        self: Arc<Self>,
        caller: Principal,
        request: Request,
        next: Next,
    ) -> Response {
        let mut response = next.run(request).await;
        if let Some(id) = response.headers_mut().remove(SESSION_ID) {
            self.open.add(id.to_str().unwrap_or_default(), &caller).await;
            if let Some(sealed) = self.seal.sign(&id, &caller) {
                response.headers_mut().insert(SESSION_ID, sealed);
            }
        }
        response
    }
}

pub async fn keep_to_caller(
    State(sessions): State<Arc<Sessions>>,
    Extension(caller): Extension<Principal>,
    mut request: Request,
    next: Next,
) -> Result<Response, Problem> {
    if request.extensions().get::<OpensSession>().is_some() {
        // In a task, so that a session is counted even if its client hangs up.
        let opening = tokio::spawn(sessions.open_session(caller, request, next));
        return opening
            .await
            .map_err(|fault| Problem::new(StatusCode::INTERNAL_SERVER_ERROR, fault));
    }
    let Some(sealed) = request.headers().get(SESSION_ID) else {
        return Ok(next.run(request).await);
    };
    let unknown = || Problem::not_found("there is no such session: send initialize again");
    let id = sessions.seal.verify(sealed, &caller).ok_or_else(unknown)?;
    let in_use = sessions.open.mark_used(id.to_str().unwrap_or_default()).ok_or_else(unknown)?;
    request.headers_mut().insert(SESSION_ID, id);
    let ends_session = request.method() == Method::DELETE;

    let mut response = next.run(request).await;
    // rmcp says 202, which the official Python client reports as a failure.
    if ends_session && response.status().is_success() {
        *response.status_mut() = StatusCode::NO_CONTENT;
    }
    Ok(hold_until_sent(response, in_use))
}
