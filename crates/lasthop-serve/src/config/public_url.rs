use serde::Deserialize;
use url::{Host, Url};

/// Where others reach a service. It may have a path, if a proxy strips that before passing on.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct PublicUrl(Url);

impl PublicUrl {
    /// `path` starts with a slash.
    pub fn join(&self, path: &str) -> String {
        format!("{}{path}", self.0.as_str().trim_end_matches('/'))
    }

    /// What a link within the service starts with: empty, or a path with no final slash.
    pub fn base_path(&self) -> &str {
        self.0.path().trim_end_matches('/')
    }

    pub fn origin(&self) -> String {
        self.0.origin().ascii_serialization()
    }

    /// With its port even if that is the usual one, since to rmcp no port means any.
    pub fn exact_origin(&self) -> String {
        let (host, port) = (self.0.host_str().unwrap_or_default(), self.0.port_or_known_default());
        format!("{}://{host}:{}", self.0.scheme(), port.unwrap_or(80))
    }

    /// Whether `url` leads into this service: the same origin, and a path at or below its own.
    pub fn contains(&self, url: &str) -> bool {
        Url::parse(url).is_ok_and(|url| {
            let rest = url.path().strip_prefix(self.base_path());
            url.origin() == self.0.origin()
                && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        })
    }

    pub fn is_loopback(&self) -> bool {
        is_loopback(&self.0)
    }

    pub fn url(&self) -> &Url {
        &self.0
    }
}

impl TryFrom<String> for PublicUrl {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        web_url(&text)
            .filter(|url| url.query().is_none() && url.fragment().is_none())
            .map(Self)
            .ok_or_else(|| {
                format!("`{text}` is not an http or https URL such as https://town.example")
            })
    }
}

/// Only http and https: no other scheme is safe to link to or to call.
pub fn web_url(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        name => name == Some(Host::Domain("localhost")),
    }
}

/// Makes text safe as the value of a query parameter.
pub fn escape(text: &str) -> String {
    url::form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_service_contains_only_urls_below_its_own() {
        let service = PublicUrl::try_from("https://town.example/notify/".to_owned()).unwrap();
        assert!(service.contains("https://TOWN.example:443/notify/hooks/office?sub_1"));
        for elsewhere in [
            "http://town.example/notify/hooks/office",
            "https://town.example:8443/notify/hooks/office",
            "https://town.example.other.example/notify/hooks/office",
            "https://town.example@other.example/notify/hooks/office",
            "https://town.example/notify-admin",
            "https://town.example/notify/%2e%2e/admin",
        ] {
            assert!(!service.contains(elsewhere), "{elsewhere}");
        }
    }
}
