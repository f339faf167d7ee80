//! Email as a channel.

use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::{address::EmailAddress, config::EmailConfig, mailer::Mailer};
use crate::channel::{
    Attempt, Channel, ConfigFault, Finding, Full, KeyId, Keyring, Label, Limits, Policy,
    is_sample_domain,
};

pub(crate) struct Email {
    config: EmailConfig,
    folder: PathBuf,
}

impl Email {
    pub fn new(config: &EmailConfig, folder: &Path) -> Self {
        Self { config: config.clone(), folder: folder.to_owned() }
    }

    pub fn needs_piped_bounces(&self) -> bool {
        self.config.imap.is_none()
    }
}

impl Channel for Email {
    const NAME: &'static str = "email";
    const POLICY: Policy = Policy {
        disturbs: false,
        goes_first: false,
        needs_confirming: true,
        can_be_restored: true,
        can_bounce: true,
        is_tied_to_key: false,
        lives_in_browser: false,
        is_private: true,
        is_short: false,
    };

    type Address = EmailAddress;
    type Text = Full;
    type Sender = Mailer;

    fn parse(typed: &str) -> Option<EmailAddress> {
        typed.parse().ok()
    }

    fn as_typed(address: &EmailAddress) -> Option<String> {
        Some(address.clone().into())
    }

    fn canonical(address: &EmailAddress) -> String {
        address.canonical()
    }

    fn recipient(address: &EmailAddress) -> String {
        address.mailbox()
    }

    fn masked(address: &EmailAddress) -> String {
        address.masked()
    }

    fn label(address: &EmailAddress) -> Label {
        Label::Text(address.masked())
    }

    /// Every mail goes through the same relay.
    fn service(_: &EmailAddress) -> Option<String> {
        None
    }

    fn limits(&self) -> Limits {
        Limits {
            concurrency: self.config.connections,
            spacing: self.config.spacing(),
            ration: None,
        }
    }

    /// We connect only to the operator's relay, whatever the address.
    async fn vet(&self, _: &EmailAddress) -> Result<(), String> {
        Ok(())
    }

    fn open(&self) -> Result<Mailer, ConfigFault> {
        Mailer::new(self.config.clone(), &self.folder)
    }

    async fn send<K: Keyring>(
        mailer: &Mailer,
        to: &EmailAddress,
        mail: Full,
        _: Option<KeyId>,
        _: &K,
        now: Timestamp,
    ) -> Result<Attempt, K::Error> {
        Ok(mailer.send(to, mail, now).await.into())
    }

    async fn check(&self, mailer: &Mailer, now: Timestamp) -> Vec<Finding> {
        let (mut findings, is_encrypted) = (Vec::new(), mailer.probe(now).await);
        if is_encrypted == Ok(false) && !self.config.has_a_local_relay() {
            let detail = "mails and the login cross the network unencrypted";
            let advice = "Use smtps://, or add ?tls=required to email.smtp_url.";
            findings.push(Finding::warning("smtp", detail, advice));
        }
        let accepted = is_encrypted.map(|is_encrypted| {
            let how = if is_encrypted { "over TLS" } else { "without TLS" };
            format!("the relay takes us and our sender, {how}; only `lasthop send-test` shows that it relays")
        });
        let advice = "See to the host, port, TLS and login in email.smtp_url, and that the relay takes mail from email.from. \
            A private authority goes in email.ca_file.";
        findings.push(Finding::of("smtp", accepted, advice));

        if let Some(mailbox) = mailer.mailbox() {
            let read = mailbox.read(None, now).await.map(|_| "the mailbox can be read");
            let advice = "See to the host, login and folder in email.imap.url.";
            findings.push(Finding::of("bounces", read, advice));
        }
        findings
    }

    fn check_settings(&self) -> Vec<Finding> {
        let advice = "Give an address in a domain of yours.";
        let warning = || Finding::warning("email.from", "it is still the sample", advice);
        Vec::from_iter(is_sample_domain(self.config.from.domain()).then(warning))
    }

    fn warnings_at_start(&self) -> Vec<String> {
        Vec::new()
    }
}
