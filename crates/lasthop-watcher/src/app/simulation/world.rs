//! Everything around the watcher, on loopback: a source, a relay and a push service.

use std::{
    collections::BTreeMap,
    io,
    net::SocketAddr,
    sync::{Arc, Mutex, MutexGuard},
};

use axum::{
    Json, Router,
    extract::{Path, State},
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
    routing::post,
};
use jiff::{SignedDuration, Timestamp};
use lasthop_db::Clock;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
};

pub const EVENT: &str = "case.changed";
const SUBSCRIPTIONS_LAST: SignedDuration = SignedDuration::from_hours(1);
const EVENTS_PER_PAGE: usize = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mood {
    #[default]
    Well,
    Down,
    /// The service asks us to try later.
    Busy,
    /// The service refuses our credentials.
    Distrustful,
    /// The service does the work, but its reply is lost.
    Mute,
}

#[derive(Default)]
pub struct Facts {
    pub source: Mood,
    pub relay: Mood,
    pub push_service: Mood,
    pub cases: BTreeMap<String, Case>,
    /// Posted by the source, and yet to arrive.
    pub webhooks: Vec<Webhook>,
    /// The contact, and the `Message-ID` or `Topic`.
    pub arrivals: Vec<(String, String)>,
}

#[derive(Default)]
pub struct Case {
    pub events: Vec<Value>,
    /// The webhook secret, and when the subscription expires.
    pub subscription: Option<(String, Timestamp)>,
}

#[derive(Clone)]
pub struct Webhook {
    pub case: String,
    pub secret: String,
    pub event: Value,
}

#[derive(Clone)]
pub struct World {
    facts: Arc<Mutex<Facts>>,
    pub clock: Clock,
    pub http: SocketAddr,
    pub smtp: SocketAddr,
}

impl World {
    pub async fn start(clock: Clock) -> Self {
        let listen = async || TcpListener::bind("127.0.0.1:0").await.unwrap();
        let listeners = (listen().await, listen().await);
        let (http, smtp) = (listeners.0.local_addr().unwrap(), listeners.1.local_addr().unwrap());
        let world = Self { facts: Arc::default(), clock, http, smtp };

        let routes = Router::new().route("/mcp", post(mcp)).route("/push/{contact}", post(push));
        tokio::spawn(axum::serve(listeners.0, routes.with_state(world.clone())).into_future());
        let relay = world.clone();
        tokio::spawn(async move {
            while let Ok((socket, _)) = listeners.1.accept().await {
                tokio::spawn(relay.clone().take_mail(socket));
            }
        });
        world
    }

    pub fn facts(&self) -> MutexGuard<'_, Facts> {
        self.facts.lock().unwrap()
    }

    /// Gives the event's id.
    pub fn emit(&self, case: &str) -> String {
        let (mut facts, now) = (self.facts(), self.clock.now());
        let Facts { cases, webhooks, .. } = &mut *facts;
        let Case { events, subscription } = cases.entry(case.to_owned()).or_default();
        let id = format!("{case}-{}", events.len());
        let data = json!({"reference": id, "revision": events.len()});
        let event = json!({"eventId": id, "name": EVENT, "timestamp": now, "data": data});
        events.push(event.clone());
        if let Some((secret, _)) = subscription.clone().filter(|(_, end)| now < *end) {
            webhooks.push(Webhook { case: case.to_owned(), secret, event });
        }
        id
    }

    fn answer(&self, method: &str, params: &Value) -> Value {
        let (mut facts, name) = (self.facts(), params["arguments"]["case"].as_str());
        let Some(name) = name else {
            let event = json!({"name": EVENT, "delivery": ["webhook", "poll"], "inputSchema": {}});
            return json!({"capabilities": {"events": {}}, "events": [event]});
        };
        let Case { events, subscription } = facts.cases.entry(name.to_owned()).or_default();
        match method {
            "events/poll" => {
                let current = usize::from(params["arguments"]["include_current"] == true);
                let cursor = params["cursor"].as_str().map(|cursor| cursor.parse().unwrap());
                let start = cursor.unwrap_or(events.len().saturating_sub(current));
                let end = events.len().min(start + EVENTS_PER_PAGE);
                json!({"events": events[start..end], "cursor": end.to_string(), "hasMore": end < events.len()})
            }
            "events/subscribe" => {
                let secret = params["delivery"]["secret"].as_str().unwrap().to_owned();
                let end = self.clock.now() + SUBSCRIPTIONS_LAST;
                *subscription = Some((secret, end));
                json!({"id": name, "refreshBefore": end, "cursor": events.len().to_string()})
            }
            _ => {
                *subscription = None;
                json!({})
            }
        }
    }

    async fn take_mail(self, mut socket: TcpStream) -> io::Result<()> {
        let (reader, mut writer) = socket.split();
        let (mut lines, mut reply) = (BufReader::new(reader).lines(), "220 hello\r\n");
        let (mut to, mut id, mut in_message) = (String::new(), String::new(), false);
        let local_part = |line: &str| line.split(['<', '@']).nth(1).unwrap().to_owned();
        loop {
            writer.write_all(reply.as_bytes()).await?;
            let Some(line) = lines.next_line().await? else { return Ok(()) };
            let mood = self.facts().relay;
            reply = match (line.split([' ', ':']).next().unwrap(), mood) {
                (_, Mood::Down) => return Ok(()),
                (".", _) if in_message => {
                    in_message = false;
                    self.facts().arrivals.push((to.clone(), id.clone()));
                    if mood == Mood::Mute {
                        return Ok(());
                    }
                    "250 taken\r\n"
                }
                ("Message-ID", _) => {
                    id = local_part(&line);
                    ""
                }
                _ if in_message => "",
                ("RCPT", Mood::Busy) => "451 4.3.0 later\r\n",
                ("RCPT", Mood::Distrustful) => "554 5.7.1 who are you\r\n",
                ("RCPT", _) => {
                    to = local_part(&line);
                    "250 ok\r\n"
                }
                ("DATA", _) => {
                    in_message = true;
                    "354 go on\r\n"
                }
                _ => "250 ok\r\n",
            };
        }
    }
}

async fn mcp(State(world): State<World>, Json(call): Json<Value>) -> Response {
    let mood = world.facts().source;
    let work =
        || json!({"result": world.answer(call["method"].as_str().unwrap(), &call["params"])});
    reply(mood, work)
}

async fn push(
    State(world): State<World>,
    Path(contact): Path<String>,
    headers: HeaderMap,
) -> Response {
    let mood = world.facts().push_service;
    let topic = headers["topic"].to_str().unwrap().to_owned();
    reply(mood, || json!(world.facts().arrivals.push((contact, topic))))
}

fn reply(mood: Mood, work: impl FnOnce() -> Value) -> Response {
    match mood {
        Mood::Well => Json(work()).into_response(),
        Mood::Down => StatusCode::SERVICE_UNAVAILABLE.into_response(),
        Mood::Busy => (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "120")]).into_response(),
        Mood::Distrustful => StatusCode::FORBIDDEN.into_response(),
        Mood::Mute => {
            work();
            StatusCode::GATEWAY_TIMEOUT.into_response()
        }
    }
}
