use std::{
    fmt::Display,
    num::{NonZeroU16, NonZeroU32},
    path::PathBuf,
};

use jiff::SignedDuration;
use lasthop_net::OAuthConfig;
use serde::Deserialize;

use super::{
    from::{ReturnPath, Sender},
    server::{ImapUrl, SmtpUrl},
};
use crate::channel::ConfigFault;

/// The `[email]` table.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EmailConfig {
    #[serde(default = "default_smtp_url")]
    pub(super) smtp_url: SmtpUrl,
    #[serde(default = "default_from")]
    pub from: Sender,
    pub(super) reply_to: Option<Sender>,
    pub(super) return_path: Option<ReturnPath>,
    pub(super) ca_file: Option<PathBuf>,
    #[serde(default = "default_connections")]
    pub(super) connections: NonZeroU16,
    max_per_minute: Option<NonZeroU32>,
    pub(super) oauth: Option<OAuthConfig>,
    pub(super) dkim: Option<DkimSettings>,
    pub(super) imap: Option<ImapSettings>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DkimSettings {
    pub selector: String,
    pub key_file: PathBuf,
    pub domain: Option<String>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ImapSettings {
    pub url: ImapUrl,
    #[serde(default = "default_every")]
    pub every: SignedDuration,
}

fn default_smtp_url() -> SmtpUrl {
    "smtp://127.0.0.1:25".to_owned().try_into().expect("it is a URL")
}

fn default_from() -> Sender {
    "Lasthop <lasthop@localhost.localdomain>".to_owned().try_into().expect("it is a mailbox")
}

fn default_connections() -> NonZeroU16 {
    const { NonZeroU16::new(8).unwrap() }
}

fn default_every() -> SignedDuration {
    SignedDuration::from_mins(1)
}

/// `key` is a path within `[email]`.
pub(super) fn fault(key: &'static str, message: impl Display) -> ConfigFault {
    ConfigFault { table: "email", key, message: message.to_string() }
}

impl EmailConfig {
    /// The time between two mails that keeps to `max_per_minute`.
    pub(super) fn spacing(&self) -> Option<SignedDuration> {
        let milliseconds = 60_000_u32.div_ceil(self.max_per_minute?.get());
        Some(SignedDuration::from_millis(milliseconds.into()))
    }

    pub(super) fn has_a_local_relay(&self) -> bool {
        super::server::is_local(&self.smtp_url.0.host)
    }

    /// Checks that the settings fit each other, which parsing one key cannot do.
    pub fn check(&self) -> Result<(), ConfigFault> {
        let imap = self.imap.as_ref();
        let servers =
            [("smtp_url", Some(&self.smtp_url.0)), ("imap.url", imap.map(|it| &it.url.0))];
        let by_oauth = servers.iter().find(|(_, server)| server.is_some_and(|it| it.needs_oauth()));
        let usual = SignedDuration::from_secs(1)..=SignedDuration::from_hours(24);
        match (by_oauth, &self.oauth) {
            (Some((key, _)), None) => {
                Err(fault(key, "give the user a password, or add [email.oauth]"))
            }
            (None, Some(_)) => {
                Err(fault("oauth", "to use it, give smtp_url or imap.url a user and no password"))
            }
            _ if imap.is_some_and(|imap| !usual.contains(&imap.every)) => {
                Err(fault("imap.every", "it must be from 1s to 24h"))
            }
            _ => Ok(()),
        }
    }
}
