//! The URL of a service that the operator has named.

use serde::Deserialize;
use url::{Host, Url};

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct ServiceUrl(Url);

impl TryFrom<String> for ServiceUrl {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_plain = |url: &Url| {
            matches!(url.scheme(), "http" | "https")
                && (url.username(), url.password(), url.query()) == ("", None, None)
        };
        let url = Url::parse(&text).ok().filter(is_plain);
        url.map(Self).ok_or("expected an http or https URL, with no login and no query")
    }
}

impl ServiceUrl {
    pub fn known(url: &str) -> Self {
        Self(url.parse().expect("it is a URL"))
    }

    pub fn join(&self, path: &str) -> String {
        format!("{}/{path}", self.0.as_str().trim_end_matches('/'))
    }

    pub fn is_loopback(&self) -> bool {
        match self.0.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            host => host == Some(Host::Domain("localhost")),
        }
    }
}
