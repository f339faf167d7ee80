use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use url::Host;

/// An address that any relay can carry: an unquoted ASCII local part, at a domain with a dot.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct EmailAddress(lettre::Address);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidAddress {
    #[error("an email address looks like name@example.org")]
    Shape,
    #[error(
        "before the @ there may be only unaccented letters, digits, single dots and signs such as + - _"
    )]
    LocalPart,
    #[error("after the @ there must be a domain name such as example.org")]
    Domain,
    #[error("an email address has at most 254 characters, 64 of them before the @")]
    TooLong,
}

impl EmailAddress {
    /// The same for two spellings that people would call the same address.
    pub(super) fn canonical(&self) -> String {
        self.0.to_string().to_ascii_lowercase()
    }

    /// The same for addresses that differ only in a `+tag`, which mostly share a mailbox.
    pub(super) fn mailbox(&self) -> String {
        let user = self.0.user().split('+').next().unwrap_or_default();
        format!("{user}@{}", self.0.domain()).to_ascii_lowercase()
    }

    /// Enough of the address for its owner to recognise.
    pub fn masked(&self) -> String {
        format!("{:.1}•••@{}", self.0.user(), self.0.domain())
    }

    pub(crate) fn as_lettre(&self) -> &lettre::Address {
        &self.0
    }
}

impl FromStr for EmailAddress {
    type Err = InvalidAddress;

    // Checked here because lettre takes quoted local parts, which can smuggle SMTP commands.
    fn from_str(text: &str) -> Result<Self, InvalidAddress> {
        let (local, domain) =
            text.trim_matches(' ').split_once('@').ok_or(InvalidAddress::Shape)?;
        let is_atom = |atom: &str| {
            !atom.is_empty()
                && atom
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || "!#$%&'*+-/=?^_`{|}~".contains(c))
        };
        if !local.split('.').all(is_atom) {
            return Err(InvalidAddress::LocalPart);
        }
        let domain = ascii_domain(domain).ok_or(InvalidAddress::Domain)?;
        if local.len() > 64 || local.len() + 1 + domain.len() > 254 {
            return Err(InvalidAddress::TooLong);
        }
        lettre::Address::new(local, domain).map(Self).map_err(|_| InvalidAddress::Shape)
    }
}

pub(super) fn ascii_domain(text: &str) -> Option<String> {
    let Ok(Host::Domain(domain)) = Host::parse(text) else { return None };
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && label.trim_matches('-') == label
            && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
    };
    (!text.contains('%') && domain.contains('.') && domain.split('.').all(is_label))
        .then_some(domain)
}

impl TryFrom<String> for EmailAddress {
    type Error = InvalidAddress;

    fn try_from(text: String) -> Result<Self, InvalidAddress> {
        text.parse()
    }
}

impl From<EmailAddress> for String {
    fn from(address: EmailAddress) -> Self {
        address.0.to_string()
    }
}

impl fmt::Debug for EmailAddress {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("EmailAddress(..)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_as_people_type_it_is_tidied() {
        for (typed, tidy) in [
            (" Sample.O'Name+permits@Example.ORG ", "Sample.O'Name+permits@example.org"),
            ("sample@bücher.example", "sample@xn--bcher-kva.example"),
        ] {
            assert_eq!(String::from(typed.parse::<EmailAddress>().unwrap()), tidy);
        }
    }

    #[test]
    fn what_is_not_one_plain_address_is_refused_with_the_cause() {
        for (text, cause) in [
            ("", InvalidAddress::Shape),
            ("sample.example.org", InvalidAddress::Shape),
            ("\"a\r\nRCPT TO:<b\"@example.org", InvalidAddress::LocalPart),
            ("a..b@example.org", InvalidAddress::LocalPart),
            ("Sample <a@example.org>", InvalidAddress::LocalPart),
            ("a@example.org\r\nBcc: b@example.org", InvalidAddress::Domain),
            ("a@example.org, b@example.org", InvalidAddress::Domain),
            ("a@localhost", InvalidAddress::Domain),
            ("a@[127.0.0.1]", InvalidAddress::Domain),
            ("a@-example.org", InvalidAddress::Domain),
            (&format!("{}@example.org", "a".repeat(65)), InvalidAddress::TooLong),
        ] {
            assert_eq!(text.parse::<EmailAddress>(), Err(cause), "{text}");
        }
    }
}
