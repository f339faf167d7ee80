//! Parses `smtp_url` and the IMAP URL, both in lettre's URL format. lettre's own parser does not
//! expose its result, and lettre's transport cannot set `TCP_NODELAY` or time out a reply.

use std::net::IpAddr;

use percent_encoding::percent_decode_str;
use serde::Deserialize;
use url::{Host, Url};

pub(super) fn is_local(host: &str) -> bool {
    host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

#[derive(Clone)]
pub struct Server {
    pub host: String,
    pub port: u16,
    pub security: Security,
    pub login: Option<Login>,
    /// For SMTP the name to greet with, and for IMAP the folder.
    pub path: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Security {
    Plain,
    StartTlsIfOffered,
    StartTls,
    Tls,
}

#[derive(Clone)]
pub struct Login {
    pub user: String,
    /// `None` means a login by XOAUTH2.
    pub password: Option<String>,
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct SmtpUrl(pub(super) Server);

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct ImapUrl(pub(super) Server);

impl TryFrom<String> for SmtpUrl {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let server = Server::parse(&text, "smtp", [25, 587, 465])?;
        let is_name =
            |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || ".-[]:".contains(c));
        if !server.path.as_deref().is_none_or(is_name) {
            return Err(
                "after the host there may be only /NAME, the host name to greet with".into()
            );
        }
        Ok(Self(server))
    }
}

impl TryFrom<String> for ImapUrl {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let server = Server::parse(&text, "imap", [143, 143, 993])?;
        if server.login.is_none() {
            return Err("expected a user, as in imaps://USER:PASSWORD@HOST".into());
        }
        Ok(Self(server))
    }
}

impl Server {
    fn parse(text: &str, scheme: &str, [plain, starttls, tls]: [u16; 3]) -> Result<Self, String> {
        let form = || {
            format!(
                "expected {scheme}://HOST:PORT, {scheme}://USER:PASSWORD@HOST?tls=required or \
                 {scheme}s://USER:PASSWORD@HOST, with signs such as / # ? in the password percent-encoded"
            )
        };
        let url = Url::parse(text).map_err(|_| form())?;
        // A mistyped option is refused, or the mail would travel in the clear.
        let (security, usual_port) = match (url.scheme().strip_prefix(scheme), url.query()) {
            _ if url.fragment().is_some() => return Err(form()),
            (Some(""), None) => (Security::Plain, plain),
            (Some(""), Some("tls=opportunistic")) => (Security::StartTlsIfOffered, starttls),
            (Some(""), Some("tls=required")) => (Security::StartTls, starttls),
            (Some("s"), _) => (Security::Tls, tls),
            _ => return Err(form()),
        };
        let host = match url.host().ok_or_else(form)? {
            Host::Ipv6(address) => address.to_string(),
            host => Host::parse(&host.to_string()).map_err(|_| form())?.to_string(),
        };
        let decode =
            |part| percent_decode_str(part).decode_utf8().map(String::from).map_err(|_| form());
        let (user, password) = (decode(url.username())?, url.password().map(decode).transpose()?);
        let login = (!user.is_empty() || password.is_some()).then_some(Login { user, password });

        let is_local = is_local(&host);
        let security = match security {
            // A login never crosses a network in the clear.
            Security::Plain | Security::StartTlsIfOffered if login.is_some() && !is_local => {
                Security::StartTls
            }
            security => security,
        };
        let path = Some(decode(url.path().trim_matches('/'))?).filter(|path| !path.is_empty());
        Ok(Self { host, port: url.port().unwrap_or(usual_port), security, login, path })
    }

    pub fn needs_oauth(&self) -> bool {
        self.login.as_ref().is_some_and(|login| login.password.is_none())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn relay(url: &str) -> Result<Server, String> {
        SmtpUrl::try_from(url.to_owned()).map(|url| url.0)
    }

    #[test]
    fn each_form_has_its_security_and_port() {
        for (url, security, port) in [
            ("smtp://relay.example", Security::Plain, 25),
            ("smtp://relay.example:2525", Security::Plain, 2525),
            ("smtp://relay.example?tls=required", Security::StartTls, 587),
            ("smtp://relay.example?tls=opportunistic", Security::StartTlsIfOffered, 587),
            ("smtps://relay.example", Security::Tls, 465),
        ] {
            let relay = relay(url).unwrap();
            assert_eq!(
                (relay.host.as_str(), relay.security, relay.port),
                ("relay.example", security, port)
            );
        }
    }

    #[test]
    fn a_login_needs_tls_unless_the_server_is_on_this_machine() {
        for (url, security) in [
            ("smtp://a:b@relay.example", Security::StartTls),
            ("smtp://a@relay.example?tls=opportunistic", Security::StartTls),
            ("smtp://a:b@localhost", Security::Plain),
            ("smtp://a:b@127.0.0.1", Security::Plain),
        ] {
            assert_eq!(relay(url).unwrap().security, security, "{url}");
        }
    }

    #[test]
    fn a_login_is_decoded_and_the_path_is_the_hello_name() {
        let relay = relay("smtps://a%40b:p%2Fw@[::1]/town.example").unwrap();
        let Login { user, password } = relay.login.unwrap();
        assert_eq!((user.as_str(), password.as_deref()), ("a@b", Some("p/w")));
        assert_eq!((relay.host.as_str(), relay.path.as_deref()), ("::1", Some("town.example")));
    }

    #[test]
    fn an_international_host_name_is_encoded() {
        assert_eq!(
            relay("smtps://mail.bücher.example").unwrap().host,
            "mail.xn--bcher-kva.example"
        );
    }

    #[test]
    fn a_mistyped_url_is_refused() {
        for url in [
            "relay.example:25",
            "https://relay.example",
            "imaps://relay.example",
            "smtp://relay.example?tsl=required",
            "smtp://relay.example/two%0D%0Alines",
            "smtp://user:12#34@relay.example",
            "smtp://",
        ] {
            assert!(relay(url).is_err(), "{url}");
        }
    }
}
