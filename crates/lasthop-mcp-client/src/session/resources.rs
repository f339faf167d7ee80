//! Subscribes to a resource: by `subscriptions/listen`, or in a legacy session by `resources/subscribe`.

use std::{
    future,
    sync::{Arc, Weak},
};

use futures_util::{
    StreamExt,
    stream::{self, BoxStream},
};
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use tokio::{sync::watch, time::timeout};
use tokio_util::task::AbortOnDropHandle;

use super::calls::{Connection, Era, Session};
use crate::{
    error::Error,
    http::messages_in,
    messages::{Request, TIMEOUT},
    updates::UPDATED,
};

/// An item for each change that the source announces. It ends with the subscription.
pub type Changes = BoxStream<'static, ()>;

struct Subscriber {
    session: Weak<Session>,
    uri: String,
    changes: watch::Receiver<()>,
}

impl Session {
    /// `None` if the source offers no subscription to it.
    pub async fn changes_of(self: Arc<Self>, uri: &str) -> Result<Option<Changes>, Error> {
        let subscribing = async {
            match self.era {
                _ if !self.has.subscriptions => Ok(None),
                Era::Stateless => self.listen(uri).await,
                Era::Legacy(_) => self.subscribe(uri).await.map(Some),
            }
        };
        timeout(TIMEOUT, subscribing).await.unwrap_or(Err(Error::Silent))
    }

    async fn listen(&self, uri: &str) -> Result<Option<Changes>, Error> {
        let params = json!({"notifications": {"resourceSubscriptions": [uri]}});
        let mut replies = self.open(&Request::new("subscriptions/listen", params)).await?;
        let Some(first) = replies.next().await.transpose()? else { return Ok(None) };
        let granted: Value = serde_json::from_str(first.params()).unwrap_or_default();
        if granted["notifications"]["resourceSubscriptions"][0].is_null() {
            return Ok(None);
        }
        let notes =
            replies.take_while(|it| future::ready(it.as_ref().is_ok_and(|it| !it.is_answer())));
        let changes = notes.filter_map(|note| {
            future::ready(note.is_ok_and(|it| it.method.as_deref() == Some(UPDATED)).then_some(()))
        });
        Ok(Some(changes.boxed()))
    }

    async fn subscribe(self: &Arc<Self>, uri: &str) -> Result<Changes, Error> {
        let changes = self.updates.listen(uri);
        let subscriber = Subscriber { session: Arc::downgrade(self), uri: uri.to_owned(), changes };
        self.hear_notifications().await?;
        self.call::<IgnoredAny>(&Request::new("resources/subscribe", json!({"uri": uri}))).await?;
        let changes = stream::unfold(subscriber, async |mut subscriber| {
            subscriber.changes.changed().await.ok().map(|()| ((), subscriber))
        });
        Ok(changes.boxed())
    }

    /// Over Streamable HTTP they come on a GET, of which a session may have only one.
    async fn hear_notifications(&self) -> Result<(), Error> {
        let Connection::Http { endpoint, .. } = &self.connection else { return Ok(()) };
        let mut hearing = self.hearing.lock().await;
        if hearing.as_ref().is_some_and(|task| !task.is_finished()) {
            return Ok(());
        }
        let mut messages = messages_in(endpoint.listen(&self.headers()).await?);
        let updates = self.updates.clone();
        *hearing = Some(AbortOnDropHandle::new(tokio::spawn(async move {
            while let Some(Ok(message)) = messages.next().await {
                updates.announce(&message);
            }
            updates.end();
        })));
        Ok(())
    }
}

impl Drop for Subscriber {
    fn drop(&mut self) {
        if let Some(session) = self.session.upgrade()
            && self.changes.has_changed().is_ok()
            && session.updates.leave(&self.uri)
            && let Ok(runtime) = tokio::runtime::Handle::try_current()
        {
            let request = Request::new("resources/unsubscribe", json!({"uri": self.uri}));
            runtime.spawn(async move { session.call::<IgnoredAny>(&request).await });
        }
    }
}
