//! Finds a source's protocol era and its capabilities: by `server/discover`, or else by `initialize`.

use std::{sync::atomic::AtomicBool, time::Duration};

use lasthop_wire::events::REVISION;
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use super::{
    calls::{Connection, Era, Session, Transport, answer_in, our_name},
    capabilities::Capabilities,
};
use crate::{
    error::Error,
    messages::{Request, TIMEOUT},
};

const LEGACY_REVISION: &str = "2025-11-25";
const PING_DELAY: Duration = Duration::from_secs(1);

impl Session {
    pub async fn start(transport: &Transport) -> Result<Self, Error> {
        let mut session = Self::new(transport, Era::Stateless)?;
        let speaks_it = |found: &Value| {
            found["supportedVersions"].as_array().is_none_or(|all| all.contains(&REVISION.into()))
        };
        match (session.discover().await, transport) {
            (Ok(found), _) if speaks_it(&found) => {
                session.has = Capabilities::of(&found);
                return Ok(session);
            }
            (Ok(_), _)
            | (Err(_), Transport::Stdio(_))
            | (Err(Error::Rpc { .. } | Error::SessionLost(_)), _) => {}
            (Err(error), _) => return Err(error),
        }
        (session.era, session.is_over) = (Era::Legacy(None), AtomicBool::new(false));
        let mut greeted = timeout(TIMEOUT, session.initialize()).await;
        // A legacy command may end at a method that it does not know.
        if matches!(greeted, Ok(Err(Error::Ended))) {
            session = Self::new(transport, Era::Legacy(None))?;
            greeted = timeout(TIMEOUT, session.initialize()).await;
        }
        match greeted.unwrap_or(Err(Error::Silent)) {
            Err(ended @ Error::Ended) => Err(Error::SetUp(ended.to_string())),
            greeted => greeted.map(|()| session),
        }
    }

    /// A legacy command may ignore this request. An answer to a later ping tells that from a slow start.
    async fn discover(&self) -> Result<Value, Error> {
        let (discover, ping) =
            (Request::new("server/discover", json!({})), Request::new("ping", json!({})));
        let is_ignored = async {
            sleep(PING_DELAY).await;
            let _: Result<Value, _> = self.call(&ping).await;
            sleep(PING_DELAY).await;
        };
        tokio::select! {
            found = self.call(&discover) => found,
            () = is_ignored, if matches!(self.connection, Connection::Stdio(_)) => Err(Error::Silent),
        }
    }

    async fn initialize(&mut self) -> Result<(), Error> {
        let params = json!({"protocolVersion": LEGACY_REVISION, "capabilities": {}, "clientInfo": our_name()});
        let (replies, given_id) = self.send(&Request::new("initialize", params), Some(0)).await?;
        if let Connection::Http { session_id, .. } = &mut self.connection {
            *session_id = given_id;
        }
        let greeting: Value = answer_in(replies).await?;
        self.era = Era::Legacy(greeting["protocolVersion"].as_str().map(str::to_owned));
        self.has = Capabilities::of(&greeting);
        self.send(&Request::new("notifications/initialized", json!({})), None).await.map(drop)
    }
}
