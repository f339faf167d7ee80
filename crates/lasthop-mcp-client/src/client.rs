//! All that talks to one source: a peer for each credential.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use hashlink::LruCache;

use crate::{
    credentials::{Credential, PersonsTokens},
    error::Error,
    http::Endpoint,
    peer::Peer,
    session::Transport,
    stdio::{Program, STOP_TIMEOUT},
};

const MOST_CALLERS_REMEMBERED: usize = 20_000;

pub struct Client {
    configured: Arc<Peer>,
    by_caller: Mutex<LruCache<Caller, Arc<Peer>>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Caller {
    Token(Arc<str>),
    SignIn(String),
}

impl Client {
    pub fn new(transport: Transport) -> Self {
        let configured = Arc::new(Peer::new(transport, Arc::default()));
        Self { configured, by_caller: Mutex::new(LruCache::new(MOST_CALLERS_REMEMBERED)) }
    }

    /// With the credential that the client was made with.
    pub fn peer(&self) -> &Arc<Peer> {
        &self.configured
    }

    /// With the caller's own bearer token in place of that credential.
    pub fn peer_with(&self, token: &str) -> Result<Arc<Peer>, Error> {
        let token = Arc::<str>::from(token);
        self.peer_of(Caller::Token(token.clone()), Credential::OfCaller(token))
    }

    /// With a person's sign-in. Calls with the same `id` share a session, whatever its token is by then.
    pub fn peer_signed_in(
        &self,
        id: &str,
        tokens: Arc<dyn PersonsTokens>,
    ) -> Result<Arc<Peer>, Error> {
        self.peer_of(Caller::SignIn(id.to_owned()), Credential::OfPerson(tokens))
    }

    /// Ends a command that has had no request for this long. The next request starts it again.
    pub fn rest_if_idle_for(&self, idle: Duration) {
        if self.configured.endpoint().is_none() {
            self.configured.disconnect_if_idle_for(idle);
        }
    }

    /// Ends the source's process or session, for good.
    pub async fn close(&self) {
        self.configured.close().await;
        if let Transport::Stdio(Program { running, .. }) = &*self.configured.transport {
            running.close();
            let _ = tokio::time::timeout(STOP_TIMEOUT * 2, running.wait()).await;
        }
    }

    fn peer_of(&self, caller: Caller, credential: Credential) -> Result<Arc<Peer>, Error> {
        let endpoint = self.configured.endpoint().ok_or(Error::TakesNoToken)?;
        let mut peers = self.by_caller.lock().expect("never poisoned");
        if let Some(peer) = peers.get(&caller) {
            return Ok(peer.clone());
        }
        let transport = Transport::Http(Endpoint { credential, ..endpoint.clone() });
        let peer = Arc::new(Peer::new(transport, self.configured.lists.clone()));
        peers.insert(caller, peer.clone());
        Ok(peer)
    }
}
