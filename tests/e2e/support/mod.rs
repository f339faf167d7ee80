mod browser;
mod host;
mod issuer;
mod listener;
mod oauth_client;
mod office;
mod page;
pub mod polling;
mod relay;
mod rows;
pub mod service;
mod source;
mod stripe;
mod tab;
mod town;
mod tracker;
mod trader;
mod twilio;
mod valve;
mod watcher;

use std::time::{Duration, Instant};

pub use browser::Browser;
pub use host::{Assistant, Host};
pub use issuer::Issuer;
pub use lasthop::conversation::Era;
pub use listener::Listener;
pub use oauth_client::OAuthClient;
pub use office::{Application, Office};
pub use page::Page;
pub use relay::{Mail, Relay};
use reqwest::{Method, RequestBuilder, header::HeaderMap};
pub use rows::{count, execute, until_count};
pub use serde_json::{Value, json};
pub use service::{Mode, Output, Service, run, spare_address};
pub use source::{Script, Source};
pub use stripe::{Fault, Stripe};
pub use tab::Tab;
pub use town::Town;
pub use tracker::Tracker;
pub use trader::{Trader, market_hours, merged, saturday, stand};
pub use twilio::Twilio;
pub use valve::Valve;
pub use watcher::Watcher;

pub const BOTH_ERAS: [Era; 2] = [Era::Legacy, Era::Stateless];
pub const ADDRESS: &str = "sample.citizen@example.org";

/// Waits for something that must happen. The limit only ends a test that would hang.
pub async fn eventually<T>(what: &str, mut look: impl AsyncFnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = look().await {
            return found;
        }
        assert!(started.elapsed() < Duration::from_secs(60), "still waiting for {what}");
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}

pub fn request(method: Method, url: impl AsRef<str>) -> RequestBuilder {
    static CLIENT: std::sync::LazyLock<reqwest::Client> = std::sync::LazyLock::new(|| {
        // Each test has a runtime of its own, and a kept connection would die with another's.
        let builder = reqwest::Client::builder().pool_max_idle_per_host(0).no_proxy();
        builder.redirect(reqwest::redirect::Policy::none()).build().unwrap()
    });
    CLIENT.request(method, url.as_ref())
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
    /// Null unless the body is JSON.
    pub json: Value,
}

pub async fn send(request: RequestBuilder) -> Answer {
    let response = request.send().await.unwrap();
    let (status, headers) = (response.status().as_u16(), response.headers().clone());
    let text = response.text().await.unwrap();
    Answer { status, headers, json: serde_json::from_str(&text).unwrap_or_default(), text }
}

impl Answer {
    #[track_caller]
    pub fn ok(self) -> Value {
        assert!((200..300).contains(&self.status), "{self:?}");
        self.json
    }

    #[track_caller]
    pub fn is_problem(&self, status: u16, detail: &str) {
        assert_eq!(self.status, status, "{self:?}");
        assert_eq!(self.headers["content-type"], "application/problem+json");
        assert_mentions(&self.json["detail"], detail);
    }
}

#[track_caller]
pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("not text: {value}")).to_owned()
}

#[track_caller]
pub fn assert_mentions(whole: impl ToString, part: &str) {
    let whole = whole.to_string();
    assert!(whole.contains(part), "{part:?} is not in: {whole}");
}

/// One field of each object in an array.
pub fn each(array: &Value, pointer: &str) -> Value {
    let items = array.as_array().unwrap_or_else(|| panic!("not an array: {array}"));
    items.iter().map(|item| item.pointer(pointer).cloned().unwrap_or_default()).collect()
}
