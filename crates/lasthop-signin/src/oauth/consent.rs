//! The person's part. A request that has passed its checks is sealed into the path
//! `/connect/{request}`. The service serves that page, once it knows who is there.

use axum::{
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
};
use jiff::SignedDuration;
use lasthop_db::{Result, Transaction};
use lasthop_serve::{
    pages::{Pages, let_forms_lead_anywhere},
    public_url::is_loopback,
};
use serde_json::{Value, json};
use url::Position;

use super::{
    authority::Authority,
    client_documents,
    errors::OAuthError,
    redirects,
    requests::{ConnectionRequest, Rejection},
    tokens::{self, Code},
};

const SEALED_AS: &str = "request";
/// Time enough to make an account, and to write down its recovery code.
const REQUEST_LASTS: SignedDuration = SignedDuration::from_hours(1);

pub async fn lead_to_the_page(
    authority: &Authority,
    request: ConnectionRequest,
) -> Result<Redirect> {
    let sealed =
        authority.seals.seal(SEALED_AS, authority.clock.now() + REQUEST_LASTS, request).await?;
    Ok(Redirect::to(&format!("{}/connect/{sealed}", authority.public_url.base_path())))
}

/// Anyone can register a redirect, so an error goes there by itself only on the person's own
/// machine. Otherwise our address would lend itself to any link (RFC 9700, section 4.11.2).
pub fn reject(
    authority: &Authority,
    pages: &Pages,
    language: &str,
    Rejection(error, way_back): Rejection,
) -> Response {
    let (code, detail) = match error {
        OAuthError::Refused(code, detail) => (code, detail),
        OAuthError::TooMany => {
            return pages.say(StatusCode::TOO_MANY_REQUESTS, language, "try-later");
        }
        error @ OAuthError::Database(_) => return error.into_response(),
    };
    let mut view = json!({"message": "not-connected", "detail": format!("{code}: {detail}")});
    if let Some(way_back) = way_back {
        let back = way_back.with(authority, &[("error", code), ("error_description", &detail)]);
        if is_loopback(&way_back.url()) {
            return Redirect::to(&back).into_response();
        }
        (view["back"], view["host"]) = (back.into(), json!(redirects::site_of(&way_back.url())));
    }
    pages.render(StatusCode::BAD_REQUEST, language, "not-connected.html", view)
}

impl Authority {
    /// `None` if it is not ours, or is too old.
    pub async fn request_at(&self, sealed: &str) -> Result<Option<ConnectionRequest>> {
        self.seals.open(SEALED_AS, sealed).await
    }

    /// Gives the way back to the client. The caller has made sure, in this transaction, that the
    /// subject still exists.
    pub async fn allow(
        &self,
        transaction: Transaction,
        request: &ConnectionRequest,
        subject: &str,
    ) -> Result<Redirect> {
        let name = request.name();
        let secret = tokens::connect(self, &transaction, subject, &request.client_id, name).await?;
        transaction.commit().await?;
        let (challenge, redirect_uri) = (request.challenge.clone(), request.way_back.uri.clone());
        let code = Code { secret, challenge, redirect_uri }.seal(self).await?;
        Ok(Redirect::to(&request.way_back.with(self, &[("code", &code)])))
    }

    pub fn deny(&self, request: &ConnectionRequest) -> Redirect {
        Redirect::to(&request.way_back.with(self, &[("error", "access_denied")]))
    }
}

impl ConnectionRequest {
    /// A client that gives no name goes by its address.
    pub fn name(&self) -> String {
        let url = self.way_back.url();
        match self.client_name.as_str() {
            "" => url.host_str().unwrap_or(url.scheme()).to_owned(),
            name => name.to_owned(),
        }
    }

    /// `render` fills a template that extends `connect.html`, with the view that it is given.
    pub fn page(&self, render: impl FnOnce(Value) -> Response) -> Response {
        let (url, document) = (self.way_back.url(), client_documents::url_of(&self.client_id));
        let view = json!({
            "client": self.name(),
            "publisher": document.as_ref().and_then(|document| document.host_str()),
            "host": redirects::site_of(&url),
            "address": &url[..Position::BeforePath],
        });
        let_forms_lead_anywhere(render(view), Some(url.scheme()))
    }
}
