//! A scripted MCP server with an event, two tools and a task. It signs with the `standardwebhooks` library.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard},
};

use jiff::SignedDuration;
use lasthop_db::Clock;
use reqwest::{Method, RequestBuilder};
use wiremock::{
    Mock, MockServer, Request, ResponseTemplate,
    matchers::{any, path},
};

use super::*;

pub struct Source {
    server: MockServer,
    script: Arc<Mutex<Script>>,
    pub clock: Clock,
}

#[derive(Default)]
pub struct Script {
    pub modes: Vec<&'static str>,
    /// A cursor is a position in it, and one event makes a page.
    pub feed: Vec<Value>,
    /// What a poll with no cursor gives.
    pub current: Vec<Value>,
    /// A cursor before this position is `truncated`.
    pub oldest: usize,
    /// A method, and the JSON-RPC error code that it answers with.
    pub refusal: Option<(&'static str, i32)>,
    pub refresh_before: Option<jiff::Timestamp>,
    pub answers_by_stream: bool,
    /// What either tool gives.
    pub tool_result: Value,
    pub task: Value,
    /// Sent wherever an answer has the word `BROKEN`, since a `Value` holds only valid text.
    pub in_place_of_broken: &'static [u8],
    /// In place of any answer, to all but the bearer of `good_token`.
    pub http_refusal: Option<ResponseTemplate>,
    pub good_token: &'static str,
    pub delivery_status: Value,
    /// It was written before the extension, and has no cursor.
    pub is_early: bool,
    /// It cannot replay: every cursor that it gives is null.
    pub has_no_cursor: bool,
    /// Everyone is one principal to it, so a subscription's id depends only on the callback.
    pub has_one_principal: bool,
    /// The code of an error that each stream carries.
    pub stream_error: Option<i32>,
    /// The error code with which each stream is ended.
    pub termination: Option<i32>,
    /// In place of any page.
    pub page: Option<Value>,
}

impl Source {
    pub const EVENT: &str = "build.finished";
    pub const SUBSCRIPTION: &str = "sub-1";

    pub async fn start() -> Self {
        let script =
            Arc::new(Mutex::new(Script { modes: vec!["webhook", "poll"], ..Script::default() }));
        let (server, shared) = (MockServer::builder().start().await, script.clone());
        Mock::given(path("/v1/receipts"))
            .respond_with(ResponseTemplate::new(204))
            .mount(&server)
            .await;
        let respond = move |request: &Request| shared.lock().unwrap().respond(request);
        Mock::given(any()).respond_with(respond).mount(&server).await;
        Self { server, script, clock: Clock::default() }
    }

    pub fn script(&self) -> MutexGuard<'_, Script> {
        self.script.lock().unwrap()
    }

    /// A watcher of this source, which knows the person `ada` by email.
    pub async fn watcher(&self, profile: &str) -> Watcher {
        self.watcher_in(Mode::InProcess, profile).await
    }

    pub async fn watcher_in(&self, mode: Mode, profile: &str) -> Watcher {
        self.watcher_with(mode, &format!("token = 'sample-token'\nprofile = '{profile}'")).await
    }

    pub fn url(&self) -> String {
        format!("{}/mcp", self.server.uri())
    }

    pub async fn watcher_with(&self, mode: Mode, keys: &str) -> Watcher {
        let config = format!("url = '{}'\n{keys}", self.url());
        let watcher = Watcher::start(mode, self.clock.clone(), &config).await;
        watcher.add_email("ada", ADDRESS).await;
        watcher
    }

    pub async fn watch(&self, watcher: &Watcher, person: &str) -> String {
        let watch = watcher.ask_to_watch(person, Self::EVENT, json!({"project": "bridge"})).await;
        watcher.until_state(&watch, "active").await;
        watch
    }

    /// A source, its watcher, and `ada`'s active watch.
    pub async fn watched(profile: &str) -> (Self, Watcher, String) {
        let source = Self::start().await;
        let watcher = source.watcher(profile).await;
        let watch = source.watch(&watcher, "ada").await;
        (source, watcher, watch)
    }

    /// The same, where each event makes a notice of its own however many come.
    pub async fn watched_without_brake() -> (Self, Watcher, String) {
        let source = Self::start().await;
        let watcher = source.watcher_with(Mode::InProcess, "token = 'sample'\nbrake = false").await;
        let watch = source.watch(&watcher, "ada").await;
        (source, watcher, watch)
    }

    pub async fn requests(&self, method: &str) -> Vec<Request> {
        let mut requests = self.server.received_requests().await.unwrap();
        requests.retain(|request| request.headers.get("mcp-method").is_some_and(|it| it == method));
        requests
    }

    /// Waits for the `nth` call of a method, from 1, and gives its params.
    pub async fn call(&self, method: &str, nth: usize) -> Value {
        let request =
            eventually(method, async || self.requests(method).await.into_iter().nth(nth - 1)).await;
        request.body_json::<Value>().unwrap()["params"].take()
    }

    /// Moves the clock on until the watcher has called `method` that many more times. It has dealt
    /// with one answer by the time that it asks for the next.
    pub async fn let_calls_pass(&self, method: &str, more: usize, step: SignedDuration) {
        for _ in 0..more {
            let (before, mut looks) = (self.requests(method).await.len(), 0..);
            eventually(method, async || {
                // Again only now and then, so that a slow machine does not make days pass.
                if looks.next().is_some_and(|look| look % 100 == 0) {
                    self.clock.advance(step);
                }
                (self.requests(method).await.len() > before).then_some(())
            })
            .await;
        }
    }

    pub fn event(&self, id: &str, data: Value) -> Value {
        json!({"eventId": id, "name": Self::EVENT, "timestamp": self.clock.now(), "data": data})
    }

    /// Posts an event, and expects it to be acknowledged.
    pub async fn tell(&self, id: &str, data: Value) {
        self.post(self.event(id, data)).await.ok();
    }

    pub async fn post(&self, body: impl ToString) -> Answer {
        send(self.webhook(&body.to_string(), |_| ()).await).await
    }

    /// Posts an event to each callback with its latest secret, as a source with one principal does.
    pub async fn tell_each_callback(&self, id: &str) -> Vec<u16> {
        let mut secrets = BTreeMap::new();
        for request in self.requests("events/subscribe").await {
            let delivery = &request.body_json::<Value>().unwrap()["params"]["delivery"];
            secrets.insert(text(&delivery["url"]), text(&delivery["secret"]));
        }
        let (body, mut statuses) = (self.event(id, json!({})).to_string(), Vec::new());
        for (url, secret) in secrets {
            let change = |webhook: &mut Webhook| {
                (webhook.url, webhook.secret) = (url.clone(), secret);
                webhook.subscription = url.leak();
            };
            statuses.push(send(self.webhook(&body, change).await).await.status);
        }
        statuses
    }

    /// A webhook that is right, unless `change` alters it.
    pub async fn webhook(&self, body: &str, change: impl FnOnce(&mut Webhook)) -> RequestBuilder {
        let delivery = self.call("events/subscribe", 1).await["delivery"].take();
        let mut webhook = Webhook {
            secret: text(&delivery["secret"]),
            url: text(&delivery["url"]),
            subscription: Self::SUBSCRIPTION,
            sent_at: self.clock.now().as_second(),
            signatures: |right| right,
            other_body: None,
        };
        change(&mut webhook);
        let signer = standardwebhooks::Webhook::new(&webhook.secret).unwrap();
        request(Method::POST, webhook.url)
            .header("x-mcp-subscription-id", webhook.subscription)
            .header("webhook-id", "msg_1")
            .header("webhook-timestamp", webhook.sent_at)
            .header(
                "webhook-signature",
                (webhook.signatures)(
                    signer.sign("msg_1", webhook.sent_at, body.as_bytes()).unwrap(),
                ),
            )
            .body(webhook.other_body.unwrap_or_else(|| body.to_owned()))
    }
}

pub struct Webhook {
    pub secret: String,
    pub url: String,
    pub subscription: &'static str,
    pub sent_at: i64,
    pub signatures: fn(String) -> String,
    /// Sent in place of the one that was signed.
    pub other_body: Option<String>,
}

impl Script {
    fn respond(&self, request: &Request) -> ResponseTemplate {
        let good = format!("Bearer {}", self.good_token);
        let is_welcome = request.headers.get("authorization").is_some_and(|it| *it == *good);
        if let Some(refusal) = self.http_refusal.clone().filter(|_| !is_welcome) {
            return refusal;
        }
        let call: Value = request.body_json().unwrap();
        let mut answer = json!({"jsonrpc": "2.0", "id": call["id"]});
        match self.result(&text(&call["method"]), &call["params"]) {
            Ok(mut result) => {
                if self.has_no_cursor {
                    result["cursor"] = Value::Null;
                }
                if self.has_one_principal && call["method"] == "events/subscribe" {
                    result["id"] = call["params"]["delivery"]["url"].clone();
                }
                answer["result"] = result;
            }
            Err(code) => {
                answer["error"] =
                    json!({"code": code, "message": format!("as scripted for <{ADDRESS}>")})
            }
        }
        if call["method"] == "events/stream" && answer["error"].is_null() {
            return self.stream(&call["params"]);
        }
        let as_bytes = |text: String| {
            Vec::from_iter(text.split("BROKEN").map(str::as_bytes)).join(self.in_place_of_broken)
        };
        if !self.answers_by_stream {
            return ResponseTemplate::new(200)
                .set_body_raw(as_bytes(answer.to_string()), "application/json");
        }
        let notification =
            json!({"jsonrpc": "2.0", "method": "notifications/message", "params": {}});
        ResponseTemplate::new(200).set_body_raw(
            as_bytes(format!(": hello\n\ndata: {notification}\n\ndata: {answer}\n\n")),
            "text/event-stream",
        )
    }

    /// It gives what the feed has, and ends.
    fn stream(&self, params: &Value) -> ResponseTemplate {
        let given = params["cursor"].as_str().map_or(self.feed.len(), |it| it.parse().unwrap());
        let start = given.max(self.oldest);
        let frame = |name: &str, params: Value| {
            format!(
                "data: {}\n\n",
                json!({"method": format!("notifications/events/{name}"), "params": params})
            )
        };
        let cursor = (!self.has_no_cursor).then(|| start.to_string());
        let mut body = frame("active", json!({"cursor": cursor, "truncated": start > given}));
        for (position, mut event) in self.feed.iter().cloned().enumerate().skip(start) {
            event["cursor"] = (position + 1).to_string().into();
            body += &frame("event", event);
        }
        let error = |code| json!({"error": {"code": code, "message": "the upstream is down"}});
        body.extend(self.stream_error.map(|code| frame("error", error(code))));
        body.extend(
            self.termination.map(|code| frame("terminated", json!({"error": {"code": code}}))),
        );
        ResponseTemplate::new(200).set_body_raw(body, "text/event-stream")
    }

    fn result(&self, method: &str, params: &Value) -> Result<Value, i32> {
        if let Some((_, code)) = self.refusal.filter(|(refused, _)| *refused == method) {
            return Err(code);
        }
        let head = self.feed.len();
        Ok(
            match (method, params["cursor"].as_str().map(|cursor| cursor.parse::<usize>().unwrap()))
            {
                ("server/discover", _) if self.is_early => json!({"capabilities": {"events": {}}}),
                ("server/discover", _) => {
                    let extensions = json!({"io.modelcontextprotocol/events": {}, "io.modelcontextprotocol/tasks": {}});
                    json!({"capabilities": {"tools": {}, "extensions": extensions}})
                }
                ("tools/list", _) => json!({"tools": [
                    {
                        "name": "status", "annotations": {"readOnlyHint": true},
                        "inputSchema": {"properties": {"order": {"type": "integer"}, "note": {}}},
                        "outputSchema": {"properties": {"parcel": {"type": "string"}}},
                    },
                    {"name": "pay", "inputSchema": {}},
                ]}),
                ("tools/call", _) => self.tool_result.clone(),
                ("tasks/update", _) => json!({}),
                ("tasks/get", _) => self.task.clone(),
                ("events/subscribe", _) if self.is_early => json!({"id": Source::SUBSCRIPTION}),
                ("events/list", _) => {
                    let schema = json!({"properties": {"branch": {}, "project": {"type": "string", "x-mcp-header": "Project"}}});
                    json!({"events": [{"name": Source::EVENT, "delivery": self.modes, "inputSchema": schema}]})
                }
                ("events/poll", _) if self.page.is_some() => json!(self.page),
                ("events/poll", None) => {
                    json!({"events": self.current, "cursor": head.to_string(), "nextPollMs": 5000})
                }
                ("events/poll", Some(cursor)) if cursor > head => return Err(-32602),
                ("events/poll", Some(cursor)) => {
                    let (start, end) =
                        (cursor.max(self.oldest), head.min(cursor.max(self.oldest) + 1));
                    json!({
                        "events": self.feed[start..end], "cursor": end.to_string(), "nextPollMs": 5000,
                        "hasMore": end < head, "truncated": start > cursor,
                    })
                }
                ("events/subscribe", _) => {
                    json!({"id": Source::SUBSCRIPTION, "refreshBefore": self.refresh_before,
                        "cursor": head.to_string(), "deliveryStatus": self.delivery_status})
                }
                _ => json!({}),
            },
        )
    }
}
