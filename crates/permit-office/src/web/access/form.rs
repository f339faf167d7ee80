//! The sign-in form. Its hidden fields can carry another form, which was sent after the session had
//! ended.

use axum::{http::StatusCode, response::Response};
use lasthop_serve::public_url::escape;
use serde::Serialize;
use serde_json::json;

use crate::{
    model::principal::Role,
    web::{
        links::{is_at_the_desk, link, link_back},
        shared::{Shared, SignIn},
        visit::Visit,
    },
};

/// The prefix of each field that the sign-in form carries for an unsent form.
const CARRIED: &str = "unsent.";

#[derive(Serialize)]
pub struct Unsent {
    pub action: String,
    pub fields: Vec<(String, String)>,
    pub is_upload: bool,
    pub had_file: bool,
}

impl Unsent {
    /// Reads the unsent form back from the fields of a sign-in form.
    pub fn carried_by(shared: &Shared, form: &[(String, String)]) -> Option<Self> {
        let field = |name: &str| form.iter().find(|(key, _)| key == name).map(|(_, value)| value);
        let carried = |(name, value): &(String, String)| {
            Some((name.strip_prefix(CARRIED)?.to_owned(), value.clone()))
        };
        let path = field("action")?.strip_prefix(&link(shared, ""))?;
        Some(Self {
            action: link_back(shared, path),
            fields: form.iter().filter_map(carried).collect(),
            is_upload: field("is_upload").is_some(),
            had_file: field("had_file").is_some(),
        })
    }
}

pub fn role_for(path: &str) -> Role {
    if is_at_the_desk(path) { Role::Clerk } else { Role::Citizen }
}

/// `error` is an attribute of the message `sign-in`.
pub fn form(visit: &Visit, next: &str, error: Option<&str>, unsent: Option<&Unsent>) -> Response {
    let (role, SignIn { samples, issuers, members, .. }) = (role_for(next), &visit.shared.sign_in);
    let sample = samples.iter().find(|(sample, _)| *sample == role);
    let view = json!({
        "next": next,
        "error": error,
        "unsent": unsent,
        "role": role.to_string(),
        "why": match next {
            _ if role == Role::Clerk => "clerk",
            _ if next.starts_with("/connect/") => "connect",
            _ if next.starts_with("/apply") || next == "/claim" => "apply",
            _ => "citizen",
        },
        "provider_query": issuers.of(role).map(|_| escape(next)),
        "has_accounts": members.are_open_to(role),
        "passkey_origin": visit.shared.passkey_origin(),
        "sample_token": sample.map(|(_, token)| token),
    });
    let status = match error {
        Some("too-many") => StatusCode::TOO_MANY_REQUESTS,
        None if unsent.is_none() => StatusCode::OK,
        _ => StatusCode::FORBIDDEN,
    };
    visit.leading_to(next).page(status, "sign-in.html", view)
}
