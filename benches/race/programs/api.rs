//! Sets lasthop up through its API, as a host does.

use std::{cell::RefCell, net::SocketAddr, ops::Range, time::Duration};

use anyhow::{Context, Result, bail};
use futures_util::future::try_join_all;
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::{
    http::{self, Connection, Request},
    load::CONNECTIONS,
    sample,
    sinks::Sink,
    source::EVENT,
};

const MOST_TRIES: usize = 20;

pub struct Api {
    address: SocketAddr,
    bearer: String,
}

impl Api {
    pub fn new(address: SocketAddr, key: &str) -> Self {
        Self { address, bearer: format!("Bearer {key}") }
    }

    pub fn request(&self, route: &str, body: &Value) -> Request {
        http::json_request(self.address, route, &[("authorization", &self.bearer)], body)
    }

    /// Gives each number a person, a contact at `sink`, and an active watch of their application.
    pub async fn enrol(&self, numbers: Range<usize>, sink: &Sink) -> Result<()> {
        let wish = |number| json!({"event": EVENT, "arguments": {"application_id": sample::id("app", number)}});
        self.enrol_for(numbers, sink, "webhook", wish).await
    }

    /// The same, with the watch that `wish` gives, which must come to be watched in that `mode`.
    pub async fn enrol_for(
        &self,
        numbers: Range<usize>,
        sink: &Sink,
        mode: &str,
        wish: impl Fn(usize) -> Value,
    ) -> Result<()> {
        let numbers = RefCell::new(numbers);
        let next = || numbers.borrow_mut().next();
        let enrol_some = async |_| {
            let mut over = Connection::open(self.address).await?;
            while let Some(number) = next() {
                let (person, mut wish) = (sample::id("person", number), wish(number));
                self.call(&mut over, &format!("PUT /v1/people/{person}"), &json!({})).await?;
                let contacts = format!("POST /v1/people/{person}/contacts");
                self.call(&mut over, &contacts, &sink.contact(number)).await?;
                (wish["person"], wish["source"]) = (person.into(), "office".into());
                self.watch(&mut over, &wish, mode).await?;
            }
            Ok(())
        };
        try_join_all((0..CONNECTIONS).map(enrol_some)).await.map(drop)
    }

    async fn watch(&self, over: &mut Connection, wish: &Value, mode: &str) -> Result<()> {
        let mut watch = Value::Null;
        for _ in 0..MOST_TRIES {
            watch = self.call(over, "POST /v1/watches", wish).await?;
            if watch["state"] == "active" && watch["mode"] == mode {
                return Ok(());
            }
            sleep(Duration::from_millis(100)).await;
        }
        bail!("a watch is not active by {mode}: {watch}")
    }

    async fn call(&self, over: &mut Connection, route: &str, body: &Value) -> Result<Value> {
        over.exchange(&self.request(route, body)).await?.json().with_context(|| route.to_owned())
    }
}
