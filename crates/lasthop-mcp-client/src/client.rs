//! All that talks to one source: a peer for each credential.

use std::sync::{Arc, Mutex};

use hashlink::LruCache;

use crate::{
    error::Error,
    http::{Credential, Endpoint},
    peer::Peer,
    session::Transport,
    stdio::{Program, STOP_TIMEOUT},
};

const MOST_TOKENS_REMEMBERED: usize = 20_000;

pub struct Client {
    configured: Arc<Peer>,
    by_token: Mutex<LruCache<Arc<str>, Arc<Peer>>>,
}

impl Client {
    pub fn new(transport: Transport) -> Self {
        let configured = Arc::new(Peer::new(transport, Arc::default()));
        Self { configured, by_token: Mutex::new(LruCache::new(MOST_TOKENS_REMEMBERED)) }
    }

    /// With the credential that the client was made with.
    pub fn peer(&self) -> &Arc<Peer> {
        &self.configured
    }

    /// With the caller's own bearer token in place of that credential.
    pub fn peer_with(&self, token: &str) -> Result<Arc<Peer>, Error> {
        let endpoint = self.configured.endpoint().ok_or(Error::TakesNoToken)?;
        let mut peers = self.by_token.lock().expect("never poisoned");
        if let Some(peer) = peers.get(token) {
            return Ok(peer.clone());
        }
        let token = Arc::<str>::from(token);
        let credential = Credential::OfCaller(token.clone());
        let transport = Transport::Http(Endpoint { credential, ..endpoint.clone() });
        let peer = Arc::new(Peer::new(transport, self.configured.lists.clone()));
        peers.insert(token, peer.clone());
        Ok(peer)
    }

    /// Ends the source's process or session.
    pub async fn close(&self) {
        self.configured.disconnect().await;
        if let Transport::Stdio(Program { running, .. }) = &self.configured.transport {
            running.close();
            let _ = tokio::time::timeout(STOP_TIMEOUT * 2, running.wait()).await;
        }
    }
}
