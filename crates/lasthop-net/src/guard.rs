//! The rules for a caller's URL, as pure functions.

use std::net::IpAddr;

use ipnet::{IpNet, Ipv4Net, Ipv6Net};
use serde::Deserialize;
use url::{Host, Url};

use crate::addresses::is_public;

const LONGEST_URL: usize = 2048;

/// The `[network]` table of both services.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NetworkConfig {
    allow: Vec<Range>,
}

impl NetworkConfig {
    pub fn allows_any(&self) -> bool {
        !self.allow.is_empty()
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
struct Range(IpNet);

impl TryFrom<String> for Range {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
            .or_else(|_| text.parse::<IpAddr>().map(IpNet::from))
            .map(Self)
            .map_err(|_| format!("`{text}` is not an address range such as 127.0.0.0/8"))
    }
}

/// A host name, or `*.` and a domain for any host below it.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct HostPattern(String);

impl HostPattern {
    fn matches(&self, host: &str) -> bool {
        match self.0.strip_prefix('*') {
            Some(dotted_domain) => host.ends_with(dotted_domain),
            None => host == self.0,
        }
    }
}

impl TryFrom<String> for HostPattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (wildcard, name) =
            text.strip_prefix("*.").map_or(("", text.as_str()), |name| ("*.", name));
        match Host::parse(name) {
            Ok(host) if !name.contains('*') => Ok(Self(format!("{wildcard}{host}"))),
            _ => Err(format!(
                "`{text}` is not a host name such as push.example.org or *.example.org"
            )),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Destinations {
    AnyHost,
    PushServices(Vec<HostPattern>),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refused {
    #[error("it must be an absolute https URL of at most {LONGEST_URL} characters")]
    Malformed,
    #[error("it must not hold a user name or password")]
    Credentials,
    #[error("it must be https, unless the operator lists its address in network.allow")]
    NotHttps,
    #[error("its host must have a public address, unless the operator lists it in network.allow")]
    NotPublic,
    #[error("its host is not a known push service; the operator can add one to push.services")]
    NotAPushService,
    #[error("its host ends in .invalid, which is how a browser says that it has no push service")]
    InvalidHost,
}

/// The addresses at which one URL may be reached.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    PublicOrAllowed,
    /// The URL breaks this rule, which only `network.allow` lifts.
    AllowedOnly(Refused),
}

impl Reach {
    pub fn refusal(&self) -> Refused {
        match self {
            Self::PublicOrAllowed => Refused::NotPublic,
            Self::AllowedOnly(broken) => broken.clone(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Guard {
    allow: Vec<IpNet>,
    destinations: Destinations,
}

impl Guard {
    pub fn new(network: &NetworkConfig, destinations: Destinations) -> Self {
        Self { allow: network.allow.iter().map(|range| range.0).collect(), destinations }
    }

    /// For a URL that is known to lead to a service which the operator named.
    pub fn lifted() -> Self {
        let everywhere = [Ipv4Net::default().into(), Ipv6Net::default().into()];
        Self { allow: everywhere.into(), destinations: Destinations::AnyHost }
    }

    /// Judges all that the URL's text can tell. A name's addresses are left to [`Self::permits`].
    pub(crate) fn judge(&self, text: &str) -> Result<(Url, Reach), Refused> {
        let url = Url::parse(text).map_err(|_| Refused::Malformed)?;
        if text.len() > LONGEST_URL || !matches!(url.scheme(), "http" | "https") {
            return Err(Refused::Malformed);
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err(Refused::Credentials);
        }
        if url.domain().is_some_and(|name| name.ends_with(".invalid")) {
            return Err(Refused::InvalidHost);
        }
        let reach = if url.scheme() != "https" {
            Reach::AllowedOnly(Refused::NotHttps)
        } else if !self.lists(url.host_str().unwrap_or_default()) {
            Reach::AllowedOnly(Refused::NotAPushService)
        } else {
            Reach::PublicOrAllowed
        };
        let possible = match url.host() {
            Some(Host::Ipv4(address)) => self.permits(&reach, address.into()),
            Some(Host::Ipv6(address)) => self.permits(&reach, address.into()),
            _ => reach == Reach::PublicOrAllowed || !self.allow.is_empty(),
        };
        if possible { Ok((url, reach)) } else { Err(reach.refusal()) }
    }

    pub(crate) fn permits(&self, reach: &Reach, address: IpAddr) -> bool {
        self.allow.iter().any(|range| range.contains(&address))
            || (*reach == Reach::PublicOrAllowed && is_public(address))
    }

    fn lists(&self, host: &str) -> bool {
        match &self.destinations {
            Destinations::AnyHost => true,
            Destinations::PushServices(services) => {
                services.iter().any(|service| service.matches(host))
            }
        }
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub fn guard(allow: &[&str], destinations: Destinations) -> Guard {
        let allow = allow.iter().map(|range| range.to_string().try_into().unwrap()).collect();
        Guard::new(&NetworkConfig { allow }, destinations)
    }

    fn push_services() -> Destinations {
        let hosts = ["push.example.org", "*.notify.example.com"];
        Destinations::PushServices(hosts.map(|host| host.to_owned().try_into().unwrap()).into())
    }

    fn verdict(guard: &Guard, url: &str) -> Result<Reach, Refused> {
        guard.judge(url).map(|(_, reach)| reach)
    }

    #[test]
    fn loopback_is_refused_however_it_is_spelled() {
        let guard = guard(&[], Destinations::AnyHost);
        for host in
            ["127.0.0.1", "[::1]", "[::ffff:127.0.0.1]", "2130706433", "0x7f.1", "127.1", "0"]
        {
            assert_eq!(
                verdict(&guard, &format!("https://{host}/")),
                Err(Refused::NotPublic),
                "{host}"
            );
        }
    }

    #[test]
    fn a_push_host_counts_only_as_the_host() {
        let guard = guard(&[], push_services());
        for (url, refusal) in [
            ("https://other.example/push.example.org/x", Refused::NotAPushService),
            ("https://other.example/?push.example.org", Refused::NotAPushService),
            ("https://push.example.org@other.example/", Refused::Credentials),
            ("https://other.example\\@push.example.org/", Refused::NotAPushService),
            ("https://push.example.org.other.example/", Refused::NotAPushService),
            ("https://xnotify.example.com/", Refused::NotAPushService),
            ("http://push.example.org/", Refused::NotHttps),
            ("https://permanently-removed.invalid/fcm/send/x", Refused::InvalidHost),
            ("ftp://push.example.org/", Refused::Malformed),
        ] {
            assert_eq!(verdict(&guard, url), Err(refusal), "{url}");
        }
        for url in ["https://PUSH.example.org/x", "https://eu.notify.example.com/x"] {
            assert_eq!(verdict(&guard, url), Ok(Reach::PublicOrAllowed), "{url}");
        }
    }

    #[test]
    fn an_allowed_range_lifts_every_rule_inside_it_and_none_outside() {
        let guard = guard(&["127.0.0.0/8"], push_services());
        assert!(verdict(&guard, "http://127.0.0.1:9/x").is_ok());
        assert_eq!(verdict(&guard, "http://11.0.0.1/x"), Err(Refused::NotHttps));
        assert_eq!(verdict(&guard, "https://11.0.0.1/x"), Err(Refused::NotAPushService));

        let by_name = verdict(&guard, "http://other.example/").unwrap();
        assert!(guard.permits(&by_name, [127, 0, 0, 1].into()));
        assert!(!guard.permits(&by_name, [11, 0, 0, 1].into()));
    }
}
