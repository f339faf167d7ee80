//! Asks the source what it thinks of a watch, and stores nothing.

use jiff::Timestamp;
use lasthop_mcp_client::Peer;

use crate::{
    model::{
        arguments,
        reading::Reading,
        terms::Terms,
        tool_result::Past,
        topic::{Target, Topic},
    },
    watching::sources::{Source, SourceError},
};

/// It calls no tool.
pub async fn vet(
    source: &Source,
    peer: &Peer,
    topic: &Topic,
    terms: &Terms,
) -> Result<(), SourceError> {
    let Target::Event { event } = &topic.target else { return source.vet(peer, topic).await };
    let offer = source.event(peer, event, &topic.arguments).await?;
    arguments::filter_fault(&offer.payload_schema, terms)
        .map_or(Ok(()), |it| Err(SourceError::Lacks(it)))
}

/// What the watch's first reading would be. An event has none.
pub async fn first_reading(
    source: &Source,
    peer: &Peer,
    topic: &Topic,
    terms: &Terms,
    now: Timestamp,
) -> Result<Option<Reading>, SourceError> {
    Ok(match &topic.target {
        Target::Event { .. } => vet(source, peer, topic, terms).await.map(|()| None)?,
        Target::Task { .. } => Some(source.task(peer, topic).await?.into_reading()),
        Target::Polled(polled) => {
            let past = Past { is_first: true, memory: None };
            let (look, turn) = source.look(peer, polled, &topic.arguments, past).await?;
            Some(turn.run(move || look.compare(None, now).reading).await)
        }
    })
}
