//! Whether a service is running that will check a new watch.

use std::{
    net::{Ipv4Addr, SocketAddr},
    time::Duration,
};

use lasthop_serve::public_url::PublicUrl;
use serde_json::Value;

pub const NOT_SERVED: &str = "No `lasthop serve` is running with this config. Watches are stored, \
    but nothing is checked or sent until it is started.";
const ANSWER_TIMEOUT: Duration = Duration::from_secs(2);

/// Where `lasthop serve` runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Served {
    Here,
    Elsewhere,
    Nowhere,
}

/// For a process that does not serve. One that serves on our database has our push key.
pub async fn look_for_service(
    http: &reqwest::Client,
    listen: SocketAddr,
    public_url: &PublicUrl,
    our_push_key: &str,
) -> Served {
    let local = match listen {
        any if any.ip().is_unspecified() => SocketAddr::from((Ipv4Addr::LOCALHOST, any.port())),
        address => address,
    };
    let path = "/v1/push/key";
    for url in [format!("http://{local}{path}"), public_url.join(path)] {
        let request = http.get(url).timeout(ANSWER_TIMEOUT);
        let answer = async { request.send().await?.json::<Value>().await };
        if answer.await.is_ok_and(|answer| answer["public_key"] == our_push_key) {
            return Served::Elsewhere;
        }
    }
    Served::Nowhere
}
