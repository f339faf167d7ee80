//! Who a request is from, behind a reverse proxy.

use std::{
    net::{IpAddr, SocketAddr},
    sync::Arc,
};

use axum::{
    Router,
    extract::{ConnectInfo, Request},
    http::HeaderMap,
    middleware,
};
use ipnet::IpNet;
use serde::Deserialize;

/// The `trusted_proxies` key.
#[derive(Clone, Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Proxies(Arc<[IpNet]>);

impl Proxies {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Lets `routes` see the client in place of the proxy.
    pub fn before(&self, routes: Router) -> Router {
        if self.is_empty() {
            return routes;
        }
        let proxies = self.clone();
        routes.layer(middleware::map_request(
            move |ConnectInfo(peer): ConnectInfo<SocketAddr>, mut request: Request| {
                let client =
                    SocketAddr::new(proxies.client(peer.ip(), request.headers()), peer.port());
                request.extensions_mut().insert(ConnectInfo(client));
                async { request }
            },
        ))
    }

    /// Each proxy appends its own caller. Whatever stands before the first stranger may be made up.
    fn client(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let lines = headers.get_all("x-forwarded-for").iter();
        let mut callers = lines.flat_map(|line| line.to_str().unwrap_or_default().split(',')).rev();
        let mut client = peer;
        while self.0.iter().any(|range| range.contains(&client.to_canonical()))
            && let Some(Ok(caller)) = callers.next().map(|caller| caller.trim().parse())
        {
            client = caller;
        }
        client
    }
}

impl TryFrom<Vec<String>> for Proxies {
    type Error = String;

    fn try_from(ranges: Vec<String>) -> Result<Self, String> {
        let read = |text: &String| {
            let range = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
            range.map_err(|_| format!("`{text}` is not an address or a range such as 10.0.0.0/8"))
        };
        ranges.iter().map(read).collect::<Result<_, _>>().map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_trusted_proxy_is_believed_and_only_about_its_own_caller() {
        let proxies = Proxies::try_from(vec!["127.0.0.1".into(), "10.0.0.0/8".into()]).unwrap();
        for (peer, forwarded, client) in [
            ("127.0.0.1", "192.0.2.1", "192.0.2.1"),
            ("::ffff:127.0.0.1", "198.51.100.9, 192.0.2.1, 10.1.1.1", "192.0.2.1"),
            ("127.0.0.1", "192.0.2.1, unknown", "127.0.0.1"),
            ("192.0.2.7", "192.0.2.1", "192.0.2.7"),
        ] {
            let mut headers = HeaderMap::new();
            headers.insert("x-forwarded-for", forwarded.parse().unwrap());
            assert_eq!(proxies.client(peer.parse().unwrap(), &headers).to_string(), client);
        }
    }
}
