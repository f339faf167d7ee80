//! The sign-in form. Its hidden fields can carry another form, which was sent after the session had
//! ended.

use axum::{http::StatusCode, response::Response};
use lasthop_serve::public_url::escape;
use serde::Serialize;
use serde_json::json;

use crate::{
    model::principal::Role,
    web::{
        links::{link, link_back},
        shared::Shared,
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
    if path.starts_with("/desk") { Role::Clerk } else { Role::Citizen }
}

pub fn form(visit: &Visit, next: &str, failed: bool, unsent: Option<&Unsent>) -> Response {
    let role = role_for(next);
    let sample = visit.shared.sign_in.samples.iter().find(|(sample, _)| *sample == role);
    let view = json!({
        "next": next,
        "error": failed,
        "unsent": unsent,
        "role": role.to_string(),
        "provider_query": visit.shared.sign_in.issuers.of(role).map(|_| escape(next)),
        "sample_token": sample.map(|(_, token)| token),
    });
    visit.page(
        if failed || unsent.is_some() { StatusCode::FORBIDDEN } else { StatusCode::OK },
        "sign-in.html",
        view,
    )
}
