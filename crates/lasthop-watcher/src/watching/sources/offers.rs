//! Whether a topic is among what a source offers.

use std::sync::Arc;

use lasthop_mcp_client::{Offer, OfferKind, Peer, Tasks};
use lasthop_wire::events::Object;

use super::{
    describing::{Description, Watchable},
    error::SourceError,
    source::Source,
};
use crate::model::{
    arguments,
    topic::{Readable, Target, Topic},
};

impl Source {
    pub async fn vet(&self, peer: &Peer, topic: &Topic) -> Result<(), SourceError> {
        match &topic.target {
            Target::Event { event } => self.event(peer, event, &topic.arguments).await.map(drop),
            Target::Polled(polled) => match &polled.read {
                Readable::Tool(tool) => self.tool(peer, tool, &topic.arguments).await.map(drop),
                Readable::Resource(_) => self.vet_resources(peer).await,
            },
            Target::Task { .. } if peer.tasks().await? != Tasks::None => Ok(()),
            Target::Task { .. } => Err(self.lacks(peer, "task: the source has no tasks").await),
        }
    }

    /// A source need not list every resource, so only reading one shows that it is there.
    pub async fn vet_resources(&self, peer: &Peer) -> Result<(), SourceError> {
        match peer.has_resources().await? {
            true => Ok(()),
            false => Err(self.lacks(peer, "resource: the source has no resources").await),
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
