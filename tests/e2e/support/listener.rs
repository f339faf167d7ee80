//! Takes JSON, as an ntfy server or a program behind a webhook does.

use wiremock::{Mock, MockServer, ResponseTemplate, matchers::any};

use super::*;

pub struct Listener(pub MockServer);

impl Listener {
    pub const SECRET: &str = "whsec_c2FtcGxlIHNhbXBsZSBzYW1wbGUgc2Ft";

    pub async fn answering(status: u16) -> Self {
        let listener = Self(MockServer::builder().start().await);
        listener.answer(status).await;
        listener
    }

    /// Also forgets what it has had.
    pub async fn answer(&self, status: u16) {
        self.0.reset().await;
        Mock::given(any()).respond_with(ResponseTemplate::new(status)).mount(&self.0).await;
    }

    pub fn as_webhook(&self) -> Value {
        json!({"webhook": {"url": format!("{}/sample-path", self.0.uri()), "secret": Self::SECRET}})
    }

    pub async fn count(&self) -> usize {
        self.0.received_requests().await.unwrap().len()
    }

    pub async fn nth(&self, index: usize) -> Value {
        let find = async || self.0.received_requests().await?.get(index)?.body_json().ok();
        eventually("a message", find).await
    }
}

impl Watcher {
    /// `tables` are in TOML's inline form.
    pub async fn add_tables(&mut self, tables: &str) {
        self.reconfigure("push.contact", &format!("{tables}\npush.contact")).await;
    }

    pub async fn turn_on_ntfy(&mut self) -> Listener {
        let ntfy = Listener::answering(200).await;
        self.add_tables(&format!("ntfy.url = '{}'", ntfy.0.uri())).await;
        ntfy
    }

    pub async fn add_webhook(&self, person: &str, status: u16) -> Listener {
        let listener = Listener::answering(status).await;
        self.add_contact(person, listener.as_webhook()).await.ok();
        listener
    }

    /// Creates the person too.
    pub async fn signup_page(&self, person: &str) -> Page {
        self.put_person(person, json!({})).await.ok();
        let link = self.post(&format!("/v1/people/{person}/signup-link"), json!({})).await.ok();
        Page::open(&text(&link["url"])).await
    }
}
