//! What the foot of every page says of whoever runs the site.

use lasthop_wording::Language;
use serde_json::{Value, json};

use crate::config::{public_url::web_url, site::Site};

/// A statement that is a text has no URL here, since it is on a page of our own.
pub fn footer(site: &Site, language: Language) -> Value {
    let links = site.statements.iter().map(|(key, text)| json!([key, link_in(text.of(language))]));
    json!({
        "contact": site.contact.as_ref().map(|contact| contact.of(language)),
        "links": Value::from_iter(links),
    })
}

/// If the statement is nothing but a URL.
pub fn link_in(statement: &str) -> Option<String> {
    web_url(statement).filter(|_| !statement.contains(char::is_whitespace)).map(String::from)
}
