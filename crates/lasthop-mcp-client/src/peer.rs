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

use crate::{
    error::Error,
    http::Endpoint,
    messages::{Replies, Request},
    offers::{List, Offer, OfferKind, SharedLists},
    session::{Session, Transport},
};

const BETWEEN_FAILED_STARTS: Duration = Duration::from_secs(1);
const MOST_PAGES: usize = 100;

pub struct Peer {
    pub(crate) transport: Transport,
    pub(crate) lists: Arc<SharedLists>,
    /// Locked during a handshake, so that many callers cause only one.
    link: Mutex<Link>,
}

enum Link {
    Closed,
    Open(Arc<Session>),
    /// Whoever asked before this time gets the same error.
    Failed(Error, Instant),
}

impl Peer {
    pub(crate) fn new(transport: Transport, lists: Arc<SharedLists>) -> Self {
        Self { transport, lists, link: Mutex::new(Link::Closed) }
    }

    /// `None` for a command.
    pub fn endpoint(&self) -> Option<&Endpoint> {
        match &self.transport {
            Transport::Http(endpoint) => Some(endpoint),
            Transport::Stdio(_) => None,
        }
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
        };
        let (mut list, mut params) = (Vec::new(), json!({}));
        for _ in (0..MOST_PAGES).filter(|_| has_any) {
            let page: Value = self.call(&Request::new(method, &params)).await?;
            let offers = page[key].as_array().into_iter().flatten();
            list.extend(offers.filter_map(|offer| Offer::deserialize(offer).ok().map(Arc::new)));
            let Some(cursor) = page["nextCursor"].as_str() else { break };
            params = json!({"cursor": cursor});
        }
        let list = self.lists.share(list);
        self.session().await?.offers.keep(kind, list.clone());
        Ok(list)
    }

    pub async fn has_tasks(&self) -> Result<bool, Error> {
        Ok(self.session().await?.has.tasks)
    }

    /// After a refusal, since the source may have changed what it offers.
    pub async fn forget_offers(&self) {
        if let Link::Open(session) = &*self.link.lock().await {
            session.offers.clear();
            session.expire_if_stateless();
        }
    }

    pub(crate) async fn disconnect(&self) {
        *self.link.lock().await = Link::Closed;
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
        let mut link = self.link.lock().await;
        match &*link {
            Link::Open(session) if !session.is_over() => return Ok(session.clone()),
            Link::Failed(error, until) if asked < *until => return Err(error.clone()),
            _ => *link = Link::Closed,
        }
        let opened = Session::start(&self.transport).await.map(Arc::new);
        *link = match (&opened, &self.transport) {
            (Ok(session), _) => Link::Open(session.clone()),
            (Err(error), Transport::Http(_)) => Link::Failed(error.clone(), Instant::now()),
            (Err(error), Transport::Stdio(_)) => {
                Link::Failed(error.clone(), Instant::now() + BETWEEN_FAILED_STARTS)
            }
        };
        opened
    }
}
