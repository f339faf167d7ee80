//! A stateless MCP Events source with the office's event, and a tool whose result never changes.
//! Its polls never have news, so that an event can reach a sink only by its webhook.

use std::{cell::RefCell, collections::HashMap, io, net::SocketAddr, rc::Rc, time::Instant};

use anyhow::{Context, Result};
use jiff::{SignedDuration, Timestamp};
use lasthop_wire::{
    headers::{SUBSCRIPTION_ID, WEBHOOK_ID, WEBHOOK_SIGNATURE, WEBHOOK_TIMESTAMP},
    signing::{Signed, WebhookSecret},
};
use serde_json::{Value, json};
use tokio::net::TcpStream;

use crate::{
    http::{self, Connection},
    load::Event,
    sample,
    server::Server,
};

pub const EVENT: &str = "permit.decision";
pub const TOOL: &str = "status";
/// That of an application's first approval.
pub const FIRST_REVISION: usize = 5;

pub struct Source {
    server: Server,
    pub heard: Rc<RefCell<Heard>>,
}

#[derive(Default)]
pub struct Heard {
    /// By application.
    secrets: HashMap<String, WebhookSecret>,
    pub subscribed_at: Vec<Instant>,
    pub receipts: usize,
    pub tool_calls: usize,
}

impl Source {
    pub fn start() -> Result<Self> {
        let heard = Rc::<RefCell<Heard>>::default();
        let shared = heard.clone();
        Ok(Self { server: Server::start(move |stream| converse(stream, shared.clone()))?, heard })
    }

    pub fn url(&self) -> String {
        format!("http://{}/mcp", self.server.address)
    }

    /// Signed webhooks, good for five minutes. A subscription that was copied in SQL has the secret
    /// of number 0.
    pub fn approvals(
        &self,
        to: SocketAddr,
        numbers: &[usize],
        revision: usize,
    ) -> Result<Vec<Event>> {
        let (secrets, now) = (&self.heard.borrow().secrets, Timestamp::now());
        let timestamp = now.as_second().to_string();
        let approval = |&number: &usize| {
            let application = sample::id("app", number);
            let secret = secrets.get(&application).or_else(|| secrets.get(&sample::id("app", 0)));
            let id = format!("evt_{}", sample::digits(&format!("event {revision}"), number, 24));
            let data = sample::approval(number, revision);
            let body =
                json!({"eventId": id, "name": EVENT, "timestamp": now, "data": data, "cursor": "1"})
                    .to_string();
            let signed = Signed { id: &id, timestamp: &timestamp, body: body.as_bytes() };
            let headers = [
                ("content-type", "application/json"),
                (SUBSCRIPTION_ID, &subscription_id(&application)),
                (WEBHOOK_ID, &id),
                (WEBHOOK_TIMESTAMP, &timestamp),
                (WEBHOOK_SIGNATURE, &secret.context("lasthop has not subscribed")?.sign(&signed)),
            ];
            Ok(Event { number, request: http::request(to, "POST /hooks/office", &headers, &body) })
        };
        numbers.iter().map(approval).collect()
    }
}

/// As long as the office's.
pub fn subscription_id(application: &str) -> String {
    let digits = application.trim_start_matches("app_").chars();
    "sub_".chars().chain(digits.cycle().take(32)).collect()
}

async fn converse(stream: TcpStream, heard: Rc<RefCell<Heard>>) -> io::Result<()> {
    let mut connection = Connection::over(stream);
    loop {
        let request = connection.read().await?;
        if request.path_or_status == "/v1/receipts" {
            heard.borrow_mut().receipts += 1;
            connection.write(b"HTTP/1.1 204 No Content\r\n\r\n").await?;
            continue;
        }
        let call: Value = serde_json::from_slice(&request.body)?;
        let result = heard.borrow_mut().answer(&call)?;
        let body = json!({"jsonrpc": "2.0", "id": call["id"], "result": result}).to_string();
        let head = "HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length";
        connection.write(format!("{head}: {}\r\n\r\n{body}", body.len()).as_bytes()).await?;
    }
}

impl Heard {
    fn answer(&mut self, call: &Value) -> serde_json::Result<Value> {
        Ok(match call["method"].as_str().unwrap_or_default() {
            "server/discover" => {
                let extensions = json!({"io.modelcontextprotocol/events": {}});
                json!({"capabilities": {"tools": {}, "extensions": extensions}})
            }
            "tools/list" => {
                json!({"tools": [{"name": TOOL, "annotations": {"readOnlyHint": true}}]})
            }
            "tools/call" => {
                self.tool_calls += 1;
                let order = &call["params"]["arguments"]["order"];
                json!({"structuredContent": {"order": order, "state": "packing"}})
            }
            "events/list" => json!({"events": [{
                "name": EVENT,
                "delivery": ["webhook", "poll"],
                "inputSchema": {"properties": {
                    "application_id": {"type": "string"},
                    "include_current": {"type": "boolean"},
                }},
            }]}),
            "events/poll" => json!({"events": [], "cursor": "0", "nextPollMs": 30_000}),
            "events/subscribe" => {
                let params = &call["params"];
                let application =
                    params["arguments"]["application_id"].as_str().unwrap_or_default();
                let secret = serde_json::from_value(params["delivery"]["secret"].clone())?;
                self.secrets.insert(application.to_owned(), secret);
                self.subscribed_at.push(Instant::now());
                let ends_at = Timestamp::now() + SignedDuration::from_hours(24);
                json!({"id": subscription_id(application), "refreshBefore": ends_at, "cursor": "0"})
            }
            _ => json!({}),
        })
    }
}
