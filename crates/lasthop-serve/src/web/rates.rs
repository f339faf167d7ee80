//! How many requests each caller may make. Each node counts for itself.

use std::{
    net::{IpAddr, SocketAddr},
    num::NonZeroU32,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
};

use axum::{
    extract::{ConnectInfo, Request, State},
    http::{StatusCode, request::Parts},
};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::web::problem::Problem;

const REQUESTS_BETWEEN_CLEANINGS: u32 = 1 << 14;

#[derive(Clone)]
pub struct Rates(Arc<Shared>);

struct Shared {
    limiter: DefaultKeyedRateLimiter<String>,
    per_second: NonZeroU32,
    requests: AtomicU32,
}

impl Rates {
    pub fn new(per_second: NonZeroU32) -> Self {
        let limiter = RateLimiter::keyed(Quota::per_second(per_second));
        Self(Arc::new(Shared { limiter, per_second, requests: AtomicU32::new(0) }))
    }

    /// Call it once the caller has proved who they are, so that nobody can spend another's share.
    pub fn admit(&self, caller: String) -> Result<(), Problem> {
        let Shared { limiter, per_second, requests } = &*self.0;
        if requests.fetch_add(1, Ordering::Relaxed).is_multiple_of(REQUESTS_BETWEEN_CLEANINGS) {
            limiter.retain_recent();
        }
        limiter.check_key(&caller).map_err(|_| {
            let detail = format!("each caller may make {per_second} requests a second: slow down");
            Problem::new(StatusCode::TOO_MANY_REQUESTS, detail)
        })
    }

    /// For a request whose token is missing or wrong: `refusal`, unless its address is too quick.
    pub fn refuse(&self, parts: &Parts, refusal: Problem) -> Problem {
        let peer = parts.extensions.get::<ConnectInfo<SocketAddr>>();
        peer.and_then(|peer| self.admit(network_of(peer.ip())).err()).unwrap_or(refusal)
    }

    /// Middleware for the routes that need no token.
    pub async fn by_address(
        State(rates): State<Self>,
        ConnectInfo(peer): ConnectInfo<SocketAddr>,
        request: Request,
    ) -> Result<Request, Problem> {
        rates.admit(network_of(peer.ip())).map(|()| request)
    }
}

/// One subscriber has a whole /64 of IPv6.
pub fn network_of(address: IpAddr) -> String {
    match address.to_canonical() {
        IpAddr::V4(address) => address.to_string(),
        IpAddr::V6(address) => format!("{:x}::/64", address.to_bits() >> 64),
    }
}
