//! The source as one credential sees it. A peer opens its session when it first needs one, and
//! again when the session is lost.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use lasthop_wire::events::LIST;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

use crate::{
    error::Error,
    http::Endpoint,
    messages::{Replies, Request},
    offers::{List, Offer, OfferKind, SharedLists},
    session::{Changes, Session, Transport},
};

const BETWEEN_FAILED_STARTS: Duration = Duration::from_secs(1);
const MOST_PAGES: usize = 100;
/// Of resources. A server may have one for each file, and any can be watched without being listed.
const MOST_RESOURCES: usize = 200;

pub struct Peer {
    pub(crate) transport: Arc<Transport>,
    pub(crate) lists: Arc<SharedLists>,
    /// Locked during a handshake, so that many callers cause only one.
    link: Arc<Mutex<Link>>,
    closed: CancellationToken,
}

/// Whether a task that another client has started can be seen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tasks {
    None,
    /// Only if the source shares its tasks between sessions, as most do not.
    InSessions,
    Shared,
}

enum Link {
    Closed,
    /// With when it was last used.
    Open(Arc<Session>, Instant),
    /// Whoever asked before this time gets the same error.
    Failed(Error, Instant),
}

impl Peer {
    pub(crate) fn new(transport: Transport, lists: Arc<SharedLists>) -> Self {
        let (link, closed) = (Arc::new(Mutex::new(Link::Closed)), CancellationToken::new());
        Self { transport: Arc::new(transport), lists, link, closed }
    }

    /// `None` for a command.
    pub fn endpoint(&self) -> Option<&Endpoint> {
        match &*self.transport {
            Transport::Http(endpoint) => Some(endpoint),
            Transport::Stdio(_) => None,
        }
    }

    /// `None` if the source offers no subscription to the resource.
    pub async fn changes_of(&self, uri: &str) -> Result<Option<Changes>, Error> {
        self.with_session(async |session| session.changes_of(uri).await).await
    }

    /// The request must be safe to repeat: it is sent again if its session turns out to be lost.
    pub async fn call<T: DeserializeOwned>(&self, request: &Request) -> Result<T, Error> {
        self.with_session(async |session| session.call(request).await).await
    }

    /// For a request whose answer is a long time coming. Dropping the replies cancels the request.
    pub async fn open(&self, request: &Request) -> Result<Replies, Error> {
        self.with_session(async |session| session.open(request).await).await
    }

    /// From the cached list, if that is recent and has the name. Otherwise from a new list.
    pub async fn find(&self, kind: OfferKind, name: &str) -> Result<Option<Arc<Offer>>, Error> {
        let named = |list: Arc<List>| list.iter().find(|offer| offer.name == name).cloned();
        let cached = self.session().await?.offers.recent(kind);
        match cached.and_then(named) {
            Some(offer) => Ok(Some(offer)),
            None => self.list(kind).await.map(named),
        }
    }

    pub async fn list(&self, kind: OfferKind) -> Result<Arc<List>, Error> {
        let has = self.session().await?.has;
        let (has_any, method, key) = match kind {
            OfferKind::Events => (has.events, LIST, "events"),
            OfferKind::Tools => (has.tools, "tools/list", "tools"),
            OfferKind::Resources => (has.resources, "resources/list", "resources"),
            OfferKind::ResourceTemplates => {
                (has.resources, "resources/templates/list", "resourceTemplates")
            }
        };
        let (mut list, mut params) = (Vec::new(), json!({}));
        for _ in (0..MOST_PAGES).filter(|_| has_any) {
            let are_resources = key.starts_with("resource");
            let page: Value = self.call(&Request::new(method, &params)).await?;
            let offers = page[key].as_array().into_iter().flatten();
            list.extend(offers.filter_map(|offer| Offer::deserialize(offer).ok().map(Arc::new)));
            if are_resources && list.len() >= MOST_RESOURCES {
                list.truncate(MOST_RESOURCES);
                break;
            }
            let Some(cursor) = page["nextCursor"].as_str() else { break };
            params = json!({"cursor": cursor});
        }
        let list = self.lists.share(list);
        self.session().await?.offers.keep(kind, list.clone());
        Ok(list)
    }

    pub async fn has_resources(&self) -> Result<bool, Error> {
        Ok(self.session().await?.has.resources)
    }

    pub async fn tasks(&self) -> Result<Tasks, Error> {
        let session = self.session().await?;
        Ok(match (session.has.tasks, session.is_our_own()) {
            (false, _) => Tasks::None,
            (true, true) => Tasks::InSessions,
            (true, false) => Tasks::Shared,
        })
    }

    /// After a refusal, since the source may have changed what it offers.
    pub async fn forget_offers(&self) {
        if let Link::Open(session, _) = &*self.link.lock().await {
            session.offers.clear();
            session.expire_if_stateless();
        }
    }

    pub(crate) async fn close(&self) {
        self.closed.cancel();
        *self.link.lock().await = Link::Closed;
    }

    pub(crate) fn disconnect_if_idle_for(&self, idle: Duration) {
        if let Ok(mut link) = self.link.try_lock()
            && matches!(&*link, Link::Open(_, used_at) if used_at.elapsed() >= idle)
        {
            *link = Link::Closed;
        }
    }

    async fn with_session<T, F: Future<Output = Result<T, Error>>>(
        &self,
        work: impl Fn(Arc<Session>) -> F,
    ) -> Result<T, Error> {
        match work(self.session().await?).await {
            Err(Error::SessionLost(_)) => work(self.session().await?).await,
            outcome => outcome,
        }
    }

    async fn session(&self) -> Result<Arc<Session>, Error> {
        let asked = Instant::now();
        let mut link = self.link.clone().lock_owned().await;
        match &mut *link {
            Link::Open(session, used_at) if !session.is_over() => {
                *used_at = asked;
                return Ok(session.clone());
            }
            Link::Failed(error, until) if asked < *until => return Err(error.clone()),
            _ => *link = Link::Closed,
        }
        let (transport, closed) = (self.transport.clone(), self.closed.clone());
        // In a task, so that a caller who gives up does not end a command that is slow to start.
        let opening = tokio::spawn(async move {
            let started = closed.run_until_cancelled(Session::start(&transport)).await;
            let opened = started.unwrap_or_else(|| Err(is_closed())).map(Arc::new);
            *link = match (&opened, &*transport) {
                (Ok(session), _) => Link::Open(session.clone(), Instant::now()),
                (Err(error), Transport::Http(_)) => Link::Failed(error.clone(), Instant::now()),
                (Err(error), Transport::Stdio(_)) => {
                    Link::Failed(error.clone(), Instant::now() + BETWEEN_FAILED_STARTS)
                }
            };
            opened
        });
        opening.await.unwrap_or_else(|_| Err(is_closed()))
    }
}

fn is_closed() -> Error {
    Error::Unreachable("the watcher has closed its connection".into())
}
