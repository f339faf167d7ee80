//! An HTTP client that applies the guard to the very addresses it connects to.

use std::{error::Error, io, iter, net::SocketAddr, sync::Arc, time::Duration};

use reqwest::{
    Certificate, Client, ClientBuilder, Method, RequestBuilder, Response,
    dns::{Addrs, Name, Resolve, Resolving},
    header::ACCEPT,
    redirect,
};
use url::Url;

use crate::{
    addresses::is_public,
    guard::{Guard, Reach, Refused},
    proxies, tls,
};

pub const USER_AGENT: &str = concat!("lasthop/", env!("CARGO_PKG_VERSION"));
const TIMEOUT: Duration = Duration::from_secs(10);
const LOOKUP_TIMEOUT: Duration = Duration::from_secs(3);

/// For a URL that the operator wrote, which needs no guard and may go through their proxy.
pub fn trusted_client() -> ClientBuilder {
    let builder = trusted_client_with([]);
    match tls::FOR_HTTP.clone() {
        Some(config) => builder.tls_backend_preconfigured(config),
        // `build` meets the same fault, and reports it.
        None => builder,
    }
}

/// Trusts `authorities` besides the system's.
pub fn trusted_client_with(authorities: impl IntoIterator<Item = Certificate>) -> ClientBuilder {
    proxies::from_environment()
        .fold(Client::builder().no_proxy(), ClientBuilder::proxy)
        .tls_certs_merge(authorities)
        .redirect(redirect::Policy::none())
        .timeout(TIMEOUT)
        .connect_timeout(TIMEOUT / 2)
        // Every request shares an HTTP/2 connection, so one that died in silence must be found out.
        .http2_keep_alive_interval(TIMEOUT / 4)
        .http2_keep_alive_timeout(TIMEOUT / 2)
        .user_agent(USER_AGENT)
}

pub struct GuardedClient {
    guard: Arc<Guard>,
    // Two clients, because a resolver sees only a name, and the rule depends on the whole URL.
    public: Client,
    allowed_only: Client,
}

/// Never holds the URL, which may be someone's address.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SendError {
    #[error("the URL is refused: {0}")]
    Refused(#[from] Refused),
    #[error("no answer in time")]
    Timeout,
    #[error("the TLS handshake failed")]
    Tls,
    #[error("cannot connect")]
    Connection,
    #[error("the connection broke off")]
    Broken,
}

impl GuardedClient {
    pub fn new(guard: Guard) -> reqwest::Result<Self> {
        let guard = Arc::new(guard);
        // A proxy would look the name up itself, where the guard cannot see.
        let client = |reach| {
            trusted_client()
                .no_proxy()
                .dns_resolver(Resolver { guard: guard.clone(), reach })
                .build()
        };
        Ok(Self {
            public: client(Reach::PublicOrAllowed)?,
            allowed_only: client(Reach::AllowedOnly(Refused::NotPublic))?,
            guard,
        })
    }

    /// Checks a URL when it is handed in, so that the caller hears of a refusal at once.
    pub async fn vet(&self, url: &str) -> Result<Url, Refused> {
        let (url, reach) = self.guard.judge(url)?;
        let Some(name) = url.domain() else { return Ok(url) };
        match tokio::time::timeout(LOOKUP_TIMEOUT, permitted(&self.guard, &reach, name)).await {
            Ok(Ok(addresses)) if addresses.is_empty() => Err(reach.refusal()),
            Ok(Ok(_)) => Ok(url),
            // DNS may be down for a moment, and every connection is checked anyway.
            _ if reach == Reach::PublicOrAllowed => Ok(url),
            _ => Err(reach.refusal()),
        }
    }

    pub async fn get(&self, url: &str) -> Result<Response, SendError> {
        Ok(self.request(Method::GET, url)?.header(ACCEPT, "application/json").send().await?)
    }

    pub async fn post(
        &self,
        url: &str,
        build: impl FnOnce(RequestBuilder) -> RequestBuilder,
    ) -> Result<Response, SendError> {
        Ok(build(self.request(Method::POST, url)?).send().await?)
    }

    fn request(&self, method: Method, url: &str) -> Result<RequestBuilder, Refused> {
        Ok(match self.guard.judge(url)? {
            (url, Reach::PublicOrAllowed) => self.public.request(method, url),
            (url, Reach::AllowedOnly(_)) => self.allowed_only.request(method, url),
        })
    }
}

impl From<reqwest::Error> for SendError {
    fn from(error: reqwest::Error) -> Self {
        let causes = || iter::successors(error.source(), |&cause| cause.source());
        // rustls reports through nested `io::Error`s, whose `source` skips the inner error.
        let is_tls = |cause: &(dyn Error + 'static)| {
            iter::successors(cause.downcast_ref::<io::Error>(), |io| io.get_ref()?.downcast_ref())
                .any(|io| io.kind() == io::ErrorKind::InvalidData)
        };
        if let Some(refused) = causes().find_map(|cause| cause.downcast_ref::<Refused>()) {
            Self::Refused(refused.clone())
        } else if error.is_timeout() {
            Self::Timeout
        } else if causes().any(is_tls) {
            Self::Tls
        } else if error.is_connect() {
            Self::Connection
        } else {
            Self::Broken
        }
    }
}

/// Reads a body, or gives `None` as soon as it is longer than `limit`.
pub async fn read_capped(mut response: Response, limit: usize) -> reqwest::Result<Option<Vec<u8>>> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > limit {
            return Ok(None);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(Some(body))
}

/// Whether the URL's host is known to have an address that is not public.
pub async fn is_private_host(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    let found = tokio::time::timeout(LOOKUP_TIMEOUT, tokio::net::lookup_host((host, 0))).await;
    found.into_iter().flatten().flatten().any(|address| !is_public(address.ip()))
}

struct Resolver {
    guard: Arc<Guard>,
    reach: Reach,
}

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        let (guard, reach) = (self.guard.clone(), self.reach.clone());
        Box::pin(async move {
            let addresses = permitted(&guard, &reach, name.as_str()).await?;
            if addresses.is_empty() {
                return Err(reach.refusal().into());
            }
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}

async fn permitted(guard: &Guard, reach: &Reach, name: &str) -> io::Result<Vec<SocketAddr>> {
    let addresses = tokio::net::lookup_host((name, 0)).await?;
    Ok(addresses.filter(|address| guard.permits(reach, address.ip())).collect())
}

#[cfg(test)]
mod tests {
    use wiremock::{Mock, MockServer, ResponseTemplate, matchers::path};

    use super::*;
    use crate::guard::{Destinations, tests::guard};

    fn client(allow: &[&str]) -> GuardedClient {
        GuardedClient::new(guard(allow, Destinations::AnyHost)).unwrap()
    }

    #[tokio::test]
    async fn a_private_name_or_mapped_address_is_refused_when_handed_in_and_when_connecting() {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let port = listener.local_addr().unwrap().port();
        let client = client(&[]);

        for host in ["localhost", "[::ffff:127.0.0.1]"] {
            let url = format!("https://{host}:{port}/");
            assert_eq!(client.vet(&url).await, Err(Refused::NotPublic));
            let sent = client.post(&url, |request| request).await;
            assert_eq!(sent.unwrap_err(), SendError::Refused(Refused::NotPublic));
        }
        assert_eq!(listener.accept().unwrap_err().kind(), io::ErrorKind::WouldBlock);
    }

    #[tokio::test]
    async fn plain_http_by_name_reaches_an_allowed_range_and_no_other() {
        let server = MockServer::start().await;
        let url = format!("http://localhost:{}/", server.address().port());

        let elsewhere = client(&["127.9.0.0/16"]);
        assert_eq!(elsewhere.vet(&url).await, Err(Refused::NotHttps));
        assert!(matches!(
            elsewhere.post(&url, |request| request).await,
            Err(SendError::Refused(_))
        ));
        assert!(server.received_requests().await.unwrap().is_empty());

        client(&["127.0.0.0/8"]).post(&url, |request| request).await.unwrap();
        assert_eq!(server.received_requests().await.unwrap().len(), 1);
    }

    #[tokio::test]
    async fn a_redirect_is_not_followed() {
        let server = MockServer::start().await;
        let redirect = ResponseTemplate::new(307).insert_header("location", "/inside");
        Mock::given(path("/")).respond_with(redirect).mount(&server).await;

        let response =
            client(&["127.0.0.0/8"]).post(&server.uri(), |request| request).await.unwrap();

        assert_eq!(response.status(), 307);
        assert_eq!(server.received_requests().await.unwrap().len(), 1);
    }

    #[tokio::test]
    async fn a_server_that_does_not_speak_tls_is_a_tls_error() {
        let server = MockServer::start().await;
        let url = format!("https://{}/", server.address());
        let sent = client(&["127.0.0.0/8"]).post(&url, |request| request).await;
        assert_eq!(sent.unwrap_err(), SendError::Tls);
    }
}
