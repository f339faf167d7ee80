//! What can be watched at a source, and whether a topic is among that.

use std::{sync::Arc, time::Duration};

use futures_util::future::join_all;
use jiff::Timestamp;
use lasthop_mcp_client::{Error as ClientError, Offer, OfferKind, Peer};
use lasthop_wire::events::Object;
use serde::Serialize;
use serde_json::Value;
use tokio::time::timeout;

use super::{error::SourceError, source::Source};
use crate::model::{
    arguments,
    topic::{Target, Topic},
};

const DESCRIBE_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Default, Serialize)]
pub struct Description {
    pub name: String,
    pub description: Option<String>,
    pub events: Vec<Watchable>,
    pub tools: Vec<Watchable>,
    pub tasks: bool,
    /// Why the source could not be asked.
    pub problem: Option<String>,
}

#[derive(Serialize)]
pub struct Watchable {
    pub name: String,
    pub description: Option<String>,
    /// As JSON Schema, like `result`.
    pub arguments: Value,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub result: Value,
}

pub async fn describe(sources: Vec<&Source>, now: Timestamp) -> Vec<Description> {
    join_all(sources.into_iter().map(|source| source.describe(now))).await
}

impl Source {
    pub async fn vet(&self, peer: &Peer, topic: &Topic) -> Result<(), SourceError> {
        match &topic.target {
            Target::Event { event } => self.event(peer, event, &topic.arguments).await.map(drop),
            Target::Tool(polled) => self.tool(peer, &polled.tool, &topic.arguments).await.map(drop),
            Target::Task { .. } if peer.has_tasks().await? => Ok(()),
            Target::Task { .. } => Err(self.lacks(peer, "task: the source has no tasks").await),
        }
    }

    pub async fn event(
        &self,
        peer: &Peer,
        name: &str,
        arguments: &Object,
    ) -> Result<Arc<Offer>, SourceError> {
        match peer.find(OfferKind::Events, name).await? {
            Some(offer) => with_arguments_checked(offer, arguments, &self.profile.rules.arguments),
            None => Err(self.lacks(peer, "event: the source has no such event").await),
        }
    }

    /// Every call of a tool passes here first.
    pub async fn tool(
        &self,
        peer: &Peer,
        name: &str,
        arguments: &Object,
    ) -> Result<Arc<Offer>, SourceError> {
        let fault = match peer.find(OfferKind::Tools, name).await? {
            Some(offer) if self.may_call(&offer) => {
                return with_arguments_checked(offer, arguments, &Object::new());
            }
            Some(_) => &format!(
                "tool: {name} is not marked readOnlyHint, nor named in the config's sources.{}.tools",
                self.name
            ),
            None => "tool: the source has no such tool",
        };
        Err(self.lacks(peer, fault).await)
    }

    async fn describe(&self, now: Timestamp) -> Description {
        let asked = match self.retry_after.cause(now) {
            Some(cause) => Ok(Err(cause)),
            None => timeout(DESCRIBE_TIMEOUT, self.offers(self.client.peer())).await,
        };
        let found = asked.unwrap_or(Err(ClientError::Silent.into())).unwrap_or_else(|error| {
            Description { problem: Some(error.to_string()), ..Description::default() }
        });
        let (name, description) = (self.name.to_string(), self.config.description.clone());
        Description { name, description, ..found }
    }

    fn may_call(&self, tool: &Offer) -> bool {
        tool.is_read_only() || self.config.tools.contains(&tool.name)
    }

    async fn offers(&self, peer: &Peer) -> Result<Description, SourceError> {
        let watchable = |offer: &Arc<Offer>| Watchable {
            name: offer.name.clone(),
            description: offer.description.clone(),
            arguments: offer.input_schema.clone(),
            result: offer.output_schema.clone(),
        };
        let (events, tools) =
            (peer.list(OfferKind::Events).await?, peer.list(OfferKind::Tools).await?);
        Ok(Description {
            events: events.iter().map(watchable).collect(),
            tools: tools.iter().filter(|tool| self.may_call(tool)).map(watchable).collect(),
            tasks: peer.has_tasks().await?,
            ..Description::default()
        })
    }

    async fn lacks(&self, peer: &Peer, fault: &str) -> SourceError {
        let names = |all: &[Watchable]| Vec::from_iter(all.iter().map(|it| &*it.name)).join(", ");
        let offered =
            self.offers(peer).await.map(|Description { events, tools, tasks, .. }| {
                let tasks = if tasks { ", and tasks" } else { "" };
                format!(
                    "; it offers the events [{}] and the tools [{}]{tasks}",
                    names(&events),
                    names(&tools)
                )
            });
        SourceError::Lacks(format!("{fault}{}", offered.unwrap_or_default()))
    }
}

fn with_arguments_checked(
    offer: Arc<Offer>,
    given: &Object,
    adds: &Object,
) -> Result<Arc<Offer>, SourceError> {
    arguments::fault(&offer.input_schema, given, adds)
        .map_or(Ok(offer), |it| Err(SourceError::Lacks(it)))
}
