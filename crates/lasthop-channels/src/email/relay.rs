//! `smtp_url`, in lettre's form. lettre's own parser keeps the result to itself, and its transport
//! cannot set `TCP_NODELAY` or time out a reply.

use lettre::transport::smtp::authentication::Credentials;
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use url::{Host, Url};

const FORM: &str = "expected smtp://HOST:PORT, smtp://USER:PASSWORD@HOST?tls=required or smtps://USER:PASSWORD@HOST, \
                    with signs such as / # ? in the password percent-encoded";

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Relay {
    pub host: String,
    pub port: u16,
    pub security: Security,
    pub credentials: Option<Credentials>,
    pub hello_name: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Security {
    Plain,
    StartTlsIfOffered,
    StartTls,
    Tls,
}

impl TryFrom<String> for Relay {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let url = Url::parse(&text).map_err(|_| FORM)?;
        // A mistyped option is refused, or the password would travel in the clear.
        let (security, usual_port) = match (url.scheme(), url.query()) {
            ("smtp", None) => (Security::Plain, 25),
            ("smtp", Some("tls=opportunistic")) => (Security::StartTlsIfOffered, 587),
            ("smtp", Some("tls=required")) => (Security::StartTls, 587),
            ("smtps", _) => (Security::Tls, 465),
            _ => return Err(FORM),
        };
        let host = match url.host().ok_or(FORM)? {
            Host::Ipv6(address) => address.to_string(),
            host => host.to_string(),
        };
        let decode =
            |part| percent_decode_str(part).decode_utf8().map(String::from).map_err(|_| FORM);
        let credentials = match url.password() {
            Some(password) => Some(Credentials::new(decode(url.username())?, decode(password)?)),
            None if url.username().is_empty() => None,
            None => return Err(FORM),
        };
        let hello_name =
            Some(url.path().trim_matches('/')).filter(|name| !name.is_empty()).map(String::from);
        Ok(Self { host, port: url.port().unwrap_or(usual_port), security, credentials, hello_name })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_has_its_security_and_port() {
        for (url, security, port) in [
            ("smtp://relay.example", Security::Plain, 25),
            ("smtp://relay.example:2525", Security::Plain, 2525),
            ("smtp://relay.example?tls=required", Security::StartTls, 587),
            ("smtp://relay.example?tls=opportunistic", Security::StartTlsIfOffered, 587),
            ("smtps://relay.example", Security::Tls, 465),
        ] {
            let relay = Relay::try_from(url.to_owned()).unwrap();
            assert_eq!(
                (relay.host.as_str(), relay.security, relay.port),
                ("relay.example", security, port)
            );
        }
    }

    #[test]
    fn credentials_are_decoded_and_the_path_is_the_hello_name() {
        let relay = Relay::try_from("smtps://a%40b:p%2Fw@[::1]/town.example".to_owned()).unwrap();
        assert_eq!(relay.credentials, Some(Credentials::new("a@b".into(), "p/w".into())));
        assert_eq!(
            (relay.host.as_str(), relay.hello_name.as_deref()),
            ("::1", Some("town.example"))
        );
    }

    #[test]
    fn a_mistyped_url_is_refused() {
        for url in [
            "relay.example:25",
            "https://relay.example",
            "smtp://relay.example?tsl=required",
            "smtp://",
        ] {
            assert!(Relay::try_from(url.to_owned()).is_err(), "{url}");
        }
    }
}
