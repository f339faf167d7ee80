//! Finds a source's protocol era and its capabilities: by `server/discover`, or else by `initialize`,
//! over Streamable HTTP or else over HTTP+SSE.

use std::{
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use futures_util::FutureExt;
use lasthop_wire::events::REVISION;
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use super::{
    calls::{Connection, Era, Session, Transport, answer_in, our_name},
    capabilities::Capabilities,
};
use crate::{
    error::Error,
    http::Endpoint,
    messages::{Request, TIMEOUT},
    sse,
    stdio::Program,
    updates::Updates,
};

const LEGACY_REVISION: &str = "2025-11-25";
const PING_DELAY: Duration = Duration::from_secs(1);
/// A command such as `npx` may first have to install itself.
pub const START_TIMEOUT: Duration = Duration::from_secs(180);

impl Session {
    pub async fn start(transport: &Transport) -> Result<Self, Error> {
        match transport {
            Transport::Http(endpoint) => Self::connect(endpoint).await,
            Transport::Stdio(program) => match within(START_TIMEOUT, Self::run(program)).await {
                Err(ended @ Error::Ended) => Err(Error::SetUp(ended.to_string())),
                started => started,
            },
        }
    }

    async fn connect(endpoint: &Endpoint) -> Result<Self, Error> {
        let connection = Connection::Http { endpoint: endpoint.clone(), session_id: None };
        let mut session = Self::new(connection, Arc::default());
        match session.call(&discover()).await {
            Ok(found) if is_stateless(&found) => return Ok(session.stateless(&found)),
            Ok(_) | Err(Error::Rpc { .. } | Error::SessionLost(_)) => {}
            Err(error) if error.may_mean_an_unknown_method() => session.is_era_in_doubt = true,
            Err(error) => return Err(error),
        }
        match within(TIMEOUT, session.initialize()).await {
            Err(refusal @ Error::SessionLost(_)) => {
                match within(TIMEOUT, Self::connect_by_sse(endpoint)).await {
                    Err(Error::SessionLost(_) | Error::Unreadable(_) | Error::Silent) => {
                        Err(refusal)
                    }
                    outcome => outcome,
                }
            }
            greeted => greeted.map(|()| session),
        }
    }

    async fn connect_by_sse(endpoint: &Endpoint) -> Result<Self, Error> {
        let updates = Arc::<Updates>::default();
        let line = sse::connect(endpoint, updates.clone()).await?;
        let mut session = Self::new(Connection::Sse(line), updates);
        session.initialize().await.map(|()| session)
    }

    async fn run(program: &Program) -> Result<Self, Error> {
        let mut session = Self::on_process(program)?;
        let mut discovery = answer_in::<Value>(session.open(&discover()).await?).boxed().fuse();
        tokio::select! {
            found = &mut discovery => match found {
                Ok(found) if is_stateless(&found) => return Ok(session.stateless(&found)),
                _ => {}
            },
            () = session.until_discovery_seems_ignored() => {}
        }
        match (session.initialize().await, discovery.now_or_never()) {
            (Ok(()), _) => Ok(session),
            // It was only slow to start, and keeps to the era of its first request.
            (Err(Error::Rpc { .. }), Some(Ok(found))) if is_stateless(&found) => {
                Ok(session.stateless(&found))
            }
            // A legacy command may end at a method that it does not know.
            (Err(Error::Ended), _) => {
                let mut session = Self::on_process(program)?;
                session.initialize().await.map(|()| session)
            }
            (Err(error), _) => Err(error),
        }
    }

    fn on_process(program: &Program) -> Result<Self, Error> {
        let updates = Arc::<Updates>::default();
        Ok(Self::new(Connection::Stdio(program.start(updates.clone())?), updates))
    }

    /// A legacy command may ignore the request, and answer a later ping.
    async fn until_discovery_seems_ignored(&self) {
        sleep(PING_DELAY).await;
        let _: Result<Value, _> = self.call(&Request::new("ping", json!({}))).await;
        sleep(PING_DELAY).await;
    }

    fn stateless(mut self, found: &Value) -> Self {
        (self.era, self.has) = (Era::Stateless, Capabilities::of(found));
        self
    }

    async fn initialize(&mut self) -> Result<(), Error> {
        (self.era, self.is_over) = (Era::Legacy(None), AtomicBool::new(false));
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

fn discover() -> Request {
    Request::new("server/discover", json!({}))
}

fn is_stateless(found: &Value) -> bool {
    found["supportedVersions"].as_array().is_none_or(|all| all.contains(&REVISION.into()))
}

async fn within<T>(
    limit: Duration,
    work: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    timeout(limit, work).await.unwrap_or(Err(Error::Silent))
}
