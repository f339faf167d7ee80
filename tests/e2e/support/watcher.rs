use std::ops::{Deref, DerefMut};

use lasthop_db::Clock;
use lasthop_watcher::Config;
use reqwest::Method;
use wiremock::ResponseTemplate;

use super::{service::Program, *};

/// A watcher with one source, named `source`, and a relay of its own.
pub struct Watcher {
    service: Service,
    pub relay: Relay,
    pub key: String,
}

impl Deref for Watcher {
    type Target = Service;

    fn deref(&self) -> &Service {
        &self.service
    }
}

impl DerefMut for Watcher {
    fn deref_mut(&mut self) -> &mut Service {
        &mut self.service
    }
}

impl Watcher {
    pub async fn beside(office: &Office, mode: Mode) -> Self {
        let source = format!(
            "url = '{}'\ntoken = '{}'\nprofile = 'permit'",
            office.url("/mcp"),
            office.watcher
        );
        Self::start(mode, office.clock.clone(), &source).await
    }

    /// For direct notices. It knows the person `ada` by email.
    pub async fn alone(mode: Mode) -> Self {
        let unused = format!("url = 'http://{}'", spare_address());
        let watcher = Self::start(mode, Clock::default(), &unused).await;
        watcher.add_email("ada", ADDRESS).await;
        watcher
    }

    pub async fn start(mode: Mode, clock: Clock, source: &str) -> Self {
        let (service, relay) =
            (Service::new(Program::Watcher, mode, clock).await, Relay::start().await);
        service.configure(&format!(
            "email = {{ smtp_url = 'smtp://{}', from = 'Riverton Permits <permits@riverton.example>' }}
             push.contact = 'mailto:ops@riverton.example'
             network.allow = ['127.0.0.0/8']
             [sources.source]
             {source}",
            relay.address
        ));
        let key = lasthop_watcher::create_key(&Config::load(&service.config()).unwrap(), "test")
            .await
            .unwrap();
        let mut watcher = Self { service, relay, key: key.reveal().to_owned() };
        watcher.resume().await;
        watcher
    }

    /// Puts a valve between it and its relay.
    pub async fn valve(&mut self) -> Valve {
        let (relay, valve) = (self.relay.address, Valve::before([self.relay.address]).await);
        self.reconfigure(&relay.to_string(), &valve.address.to_string()).await;
        valve
    }

    pub async fn add_email_keys(&mut self, keys: &str) {
        self.reconfigure("email = {", &format!("email = {{ {keys},")).await;
    }

    pub fn request(&self, method: Method, path: &str) -> reqwest::RequestBuilder {
        request(method, self.url(path)).bearer_auth(&self.key)
    }

    pub async fn get(&self, path: &str) -> Answer {
        send(self.request(Method::GET, path)).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Answer {
        send(self.request(Method::POST, path).json(&body)).await
    }

    pub async fn put_person(&self, person: &str, body: Value) -> Answer {
        send(self.request(Method::PUT, &format!("/v1/people/{person}")).json(&body)).await
    }

    /// Creates the person too.
    pub async fn add_contact(&self, person: &str, contact: Value) -> Answer {
        self.put_person(person, json!({})).await.ok();
        self.post(&format!("/v1/people/{person}/contacts"), contact).await
    }

    pub async fn add_email(&self, person: &str, address: &str) {
        self.add_contact(person, json!({"email": address, "confirmed": true})).await.ok();
    }

    pub async fn add_browser(&self, person: &str, response: ResponseTemplate) -> Browser {
        let browser = Browser::new().await;
        browser.answer(response).await;
        self.add_contact(person, browser.contact()).await.ok();
        browser
    }

    pub async fn post_notice(&self, person: &str, key: &str, notice: Value) -> Answer {
        let request = self.request(Method::POST, &format!("/v1/people/{person}/notices"));
        send(request.header("idempotency-key", key).json(&notice)).await
    }

    /// Posts a direct notice, and gives its path.
    pub async fn tell(&self, person: &str, title: &str) -> String {
        let notice = self.post_notice(person, title, json!({"title": title})).await.ok();
        format!("/v1/notices/{}", notice["id"])
    }

    /// Waits until `field` of the notice's deliveries has these values, and gives the deliveries.
    pub async fn until_notice(&self, notice: &str, field: &str, values: Value) -> Value {
        eventually("a notice to change", async || {
            let deliveries = self.get(notice).await.ok()["deliveries"].take();
            Some(deliveries).filter(|deliveries| each(deliveries, &format!("/{field}")) == values)
        })
        .await
    }

    /// The people whom `lasthop why` finds.
    pub async fn why(&self, wanted: &str) -> Value {
        let output = self.cli(&["why", wanted, "--json"]).await;
        serde_json::from_str::<Value>(&output.stdout).expect(&output.stderr)["people"].take()
    }

    pub async fn mail_where(&self, fits: impl Fn(&Mail) -> bool) -> Mail {
        eventually("a mail", async || self.relay.taken(Mail::clone).into_iter().find(&fits)).await
    }

    pub async fn mail_about(&self, subject: &str) -> Mail {
        self.mail_where(|mail| mail.subject.contains(subject)).await
    }

    pub async fn contact_states(&self, person: &str) -> Value {
        each(&self.get(&format!("/v1/people/{person}")).await.ok()["contacts"], "/state")
    }

    /// For `ada` at `source`, unless `wish` says otherwise.
    pub async fn post_watch(&self, wish: Value) -> Answer {
        let mut body = json!({"person": "ada", "source": "source"});
        body.as_object_mut().unwrap().extend(wish.as_object().unwrap().clone());
        self.post("/v1/watches", body).await
    }

    /// Gives the watch's id, whatever its state.
    pub async fn ask_to_watch(&self, person: &str, event: &str, arguments: Value) -> String {
        let wish = json!({"person": person, "event": event, "arguments": arguments});
        text(&self.post_watch(wish).await.ok()["id"])
    }

    pub async fn watch_application(&self, person: &str, application: &Application) -> String {
        let watch = self
            .ask_to_watch(person, "permit.decision", json!({"application_id": application.id}))
            .await;
        self.until_state(&watch, "active").await;
        watch
    }

    pub async fn stop_watch(&self, watch: &str) {
        send(self.request(Method::DELETE, &format!("/v1/watches/{watch}"))).await.ok();
    }

    pub async fn show(&self, watch: &str) -> Value {
        self.get(&format!("/v1/watches/{watch}")).await.ok()
    }

    pub async fn until(&self, watch: &str, holds: impl Fn(&Value) -> bool) -> Value {
        eventually("a watch to change", async || Some(self.show(watch).await).filter(&holds)).await
    }

    pub async fn until_state(&self, watch: &str, state: &str) -> Value {
        self.until(watch, |watch| watch["state"] == state).await
    }

    /// Waits until each notice's deliveries are in these states, such as `[["cancelled"], ["sent"]]`.
    pub async fn until_deliveries(&self, watch: &str, states: Value) -> Value {
        let of_notice = |notice: &Value| each(&notice["deliveries"], "/state");
        self.until(watch, |watch| {
            Value::from_iter(watch["notices"].as_array().unwrap().iter().map(of_notice)) == states
        })
        .await
    }
}
