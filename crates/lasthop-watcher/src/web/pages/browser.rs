//! The cookie by which a code, and a sign-in at a source, are tied to one browser.

use axum::{
    http::HeaderMap,
    response::{IntoResponse, Response},
};
use axum_extra::extract::{
    CookieJar,
    cookie::{Cookie, SameSite},
};
use lasthop_serve::{public_url::PublicUrl, tokens::Token};

/// A browser that has none gets a new one.
pub fn browser_of(headers: &HeaderMap, url: &PublicUrl) -> Token {
    let jar = CookieJar::from_headers(headers);
    let known = jar.get(cookie_name(url)).map(Cookie::value).filter(|it| !it.is_empty());
    known.map_or_else(|| Token::generate("browser"), |it| it.to_owned().into())
}

pub fn with_cookie(browser: &Token, url: &PublicUrl, response: impl IntoResponse) -> Response {
    let cookie = Cookie::build((cookie_name(url), browser.reveal().to_owned()))
        .path("/")
        .permanent()
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(url.url().scheme() == "https");
    (CookieJar::new().add(cookie), response).into_response()
}

/// With the prefix, no other host of the domain can set it.
fn cookie_name(url: &PublicUrl) -> &'static str {
    if url.url().scheme() == "https" { "__Host-lasthop_login" } else { "lasthop_login" }
}
