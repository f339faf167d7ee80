//! HTTP+SSE, the transport from before Streamable HTTP. One GET stays open and brings all replies. Its
//! first event says where to post.

use std::sync::Arc;

use futures_util::StreamExt;

use crate::{
    error::Error,
    http::{ENDPOINT_EVENT, Endpoint, messages_in},
    line::Line,
    updates::Updates,
};

pub async fn connect(endpoint: &Endpoint, updates: Arc<Updates>) -> Result<Line, Error> {
    let mut events = endpoint.listen(&[]).await?;
    let first = events.next().await.transpose()?;
    let named = first.filter(|it| it.event.as_deref() == Some(ENDPOINT_EVENT));
    let url = named.and_then(|it| endpoint.url.join(it.data?.trim()).ok());
    let url = url.ok_or(Error::Unreadable("its stream does not say where to post".into()))?;
    // The credential goes with each post.
    if url.origin() != endpoint.url.origin() {
        return Err(Error::SetUp(
            "the source asks for posts at another origin than its url".into(),
        ));
    }

    let end = Error::SessionLost(Box::new(Error::Unreachable("its stream has ended".into())));
    let (line, board, mut outgoing) = Line::new(updates, end);
    let endpoint = endpoint.clone();
    tokio::spawn(async move {
        let writing = async {
            while let Some(message) = outgoing.recv().await {
                match endpoint.hand_in(&url, &message).await {
                    Ok(()) => {}
                    Err(Error::SessionLost(_)) => return,
                    Err(error) => board.fail(&message, error),
                }
            }
        };
        let reading = async {
            let mut messages = messages_in(events);
            while let Some(Ok(message)) = messages.next().await {
                board.deliver(message).await;
            }
        };
        board.run(writing, reading).await;
    });
    Ok(line)
}
