//! The proxies that the environment names. reqwest's own reading would send loopback there too, which
//! cuts off a source on the same machine.

use std::env;

use reqwest::{NoProxy, Proxy};

const LOOPBACK: &str = "localhost,127.0.0.0/8,::1";

pub fn from_environment() -> impl Iterator<Item = Proxy> {
    let exempt = format!("{LOOPBACK},{}", variable("NO_PROXY").unwrap_or_default());
    let all = [
        variable("HTTPS_PROXY").map(Proxy::https),
        variable("HTTP_PROXY").map(Proxy::http),
        variable("ALL_PROXY").map(Proxy::all),
    ];
    all.into_iter().flatten().flatten().map(move |it| it.no_proxy(NoProxy::from_string(&exempt)))
}

fn variable(name: &str) -> Option<String> {
    [name, &name.to_lowercase()].iter().find_map(|it| env::var(it).ok().filter(|it| !it.is_empty()))
}
