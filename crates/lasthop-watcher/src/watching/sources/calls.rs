//! Calls a tool, reads a resource or asks for a task, and reads the answer.

use lasthop_mcp_client::{Error as ClientError, Peer, Request, Tasks};
use lasthop_wire::events::Object;
use serde_json::{Value, json};
use tokio::sync::{Semaphore, SemaphorePermit};

use super::{error::SourceError, source::Source};
use crate::model::{
    task::Task,
    tool_result::{Answer, Look, Past},
    topic::{Polled, Readable, Topic},
};

const TASKS_OF_A_SESSION: &str = "task: the source keeps its tasks for each session or process, so the \
    watcher cannot see one that an assistant has started. Watch a tool that shows the outcome";
/// A result above this is read on a thread of its own.
const LARGE_RESULT: usize = 128 << 10;
/// Reading a result takes a few times its size, so the large ones take turns.
static LARGE_RESULTS: Semaphore = Semaphore::const_new(2);

/// Where the work on one result is done.
pub struct Turn(Option<SemaphorePermit<'static>>);

impl Turn {
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> T {
        match self.0 {
            Some(_) => tokio::task::spawn_blocking(work).await.expect("reading does not panic"),
            None => work(),
        }
    }
}

impl Source {
    pub async fn look(
        &self,
        peer: &Peer,
        polled: &Polled,
        arguments: &Object,
        past: Past,
    ) -> Result<(Look, Turn), SourceError> {
        let (request, offer) = match &polled.read {
            Readable::Tool(tool) => {
                let offer = self.tool(peer, tool, arguments).await?;
                (offer.request("tools/call", arguments, json!({})), Some(offer))
            }
            Readable::Resource(uri) => {
                self.vet_resources(peer).await?;
                (Request::new("resources/read", json!({"uri": uri})).about(uri), None)
            }
        };
        // A resource has no other way to say that it is not there.
        let expects_errors =
            offer.is_none() || polled.when.as_ref().is_some_and(|when| when.succeeds.is_some());
        let answer = match peer.call(&request).await {
            Err(ClientError::Rpc { message, .. }) if expects_errors => Answer::Error(message),
            outcome => Answer::Result(outcome?),
        };
        let turn = Turn(match &answer {
            Answer::Result(json) if json.get().len() > LARGE_RESULT => {
                LARGE_RESULTS.acquire().await.ok()
            }
            _ => None,
        });
        let polled = polled.clone();
        let look = turn.run(move || {
            Look::at(
                answer,
                polled,
                offer.as_ref().map_or(&Value::Null, |it| &it.output_schema),
                past,
            )
        });
        Ok((look.await?, turn))
    }

    pub async fn task(&self, peer: &Peer, topic: &Topic) -> Result<Task, SourceError> {
        self.vet(peer, topic).await?;
        let id = topic.target.name();
        match peer.call(&Request::new("tasks/get", json!({"taskId": id})).about(id)).await {
            Err(ClientError::Rpc { .. }) if peer.tasks().await? == Tasks::InSessions => {
                Err(SourceError::Lacks(TASKS_OF_A_SESSION.into()))
            }
            outcome => Ok(outcome?),
        }
    }
}
