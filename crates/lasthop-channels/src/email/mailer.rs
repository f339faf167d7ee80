//! Sends one mail, on a connection that is kept alive.

use std::{
    path::Path,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use jiff::Timestamp;
use lettre::Address;

use super::{
    access::Access,
    address::EmailAddress,
    config::EmailConfig,
    connection::{Connection, Payload},
    dkim::Signer,
    imap::Mailbox,
    message::Letterhead,
    replies::{Cause, Failure, Stage},
    server::Security,
};
use crate::channel::{ConfigFault, Full, Outcome};

/// Relays and firewalls drop idle connections, some without telling us.
const LONGEST_IDLE: Duration = Duration::from_secs(30);

/// Opens a connection whenever none is idle, so the caller's concurrency is the pool's size.
pub struct Mailer {
    config: EmailConfig,
    access: Arc<Access>,
    letterhead: Letterhead,
    dkim: Option<Signer>,
    idle: Mutex<Vec<(Connection, Instant)>>,
}

struct Envelope<'a> {
    from: Address,
    to: &'a Address,
    message: Payload,
}

impl Mailer {
    /// Reads the files that the config names, relative to `folder`.
    pub(super) fn new(config: EmailConfig, folder: &Path) -> Result<Self, ConfigFault> {
        let access = Arc::new(Access::new(&config, folder)?);
        let dkim = config.dkim.as_ref().map(|it| Signer::new(it, config.from.domain(), folder));
        let letterhead = Letterhead::new(&config);
        Ok(Self { dkim: dkim.transpose()?, letterhead, config, access, idle: Mutex::default() })
    }

    /// Where returned mail is to be fetched from, if anywhere.
    pub fn mailbox(&self) -> Option<Mailbox> {
        Some(Mailbox::new(self.config.imap.clone()?, self.access.clone()))
    }

    pub async fn send(&self, to: &EmailAddress, mail: Full, now: Timestamp) -> Outcome {
        let from = self.return_path_of(&mail.id);
        let mut message = self.letterhead.write(&mail, to);
        if let Some(dkim) = &self.dkim {
            message = dkim.sign(&message, now);
        }
        let envelope = Envelope { from, to: to.as_lettre(), message: Payload::of(message) };
        match self.transmit(&envelope, now).await {
            Ok(()) => Outcome::Sent,
            Err(failure) => failure.outcome(envelope.to.user()),
        }
    }

    /// Connects, logs in and names the sender, and sends nothing. Says whether the connection used
    /// TLS.
    pub(super) async fn probe(&self, now: Timestamp) -> Result<bool, String> {
        let EmailConfig { smtp_url, from, .. } = &self.config;
        let trial = async {
            let connection =
                Connection::open(&smtp_url.0, &self.access, from.domain(), now).await?;
            let is_encrypted = connection.probe(&self.return_path_of("check")).await?;
            Ok(is_encrypted || smtp_url.0.security == Security::Tls)
        };
        trial
            .await
            .map_err(|failure: Failure| failure.outcome("\0").reason().unwrap_or_default().into())
    }

    fn return_path_of(&self, mail_id: &str) -> Address {
        match &self.config.return_path {
            Some(return_path) => return_path.of(mail_id),
            None => self.config.from.address().clone(),
        }
    }

    async fn transmit(&self, envelope: &Envelope<'_>, now: Timestamp) -> Result<(), Failure> {
        if let Some(connection) = self.take_idle() {
            match self.transmit_on(connection, envelope).await {
                // The relay had hung up. Nothing was sent yet, so a new connection repeats nothing.
                Err(failure) if failure.stage == Stage::Sender => {}
                // Relays cap the mails on a connection, and say so at any stage and in any words.
                Err(failure)
                    if matches!(failure.cause, Cause::Reply { .. }) && !failure.is_final() => {}
                outcome => return outcome,
            }
        }
        let EmailConfig { smtp_url, from, .. } = &self.config;
        let open = || Connection::open(&smtp_url.0, &self.access, from.domain(), now);
        let connection = match open().await {
            // The token may have been revoked. The failed login has dropped it from the cache, so
            // this fetches a new token.
            Err(Failure { stage: Stage::Login, cause: Cause::Reply { .. } })
                if smtp_url.0.needs_oauth() =>
            {
                open().await?
            }
            opened => opened?,
        };
        self.transmit_on(connection, envelope).await
    }

    async fn transmit_on(
        &self,
        mut connection: Connection,
        Envelope { from, to, message }: &Envelope<'_>,
    ) -> Result<(), Failure> {
        let outcome = connection.send(from, to, message).await;
        let is_usable = match &outcome {
            Ok(()) => true,
            Err(failure) if failure.stage == Stage::Recipient && failure.is_final() => {
                connection.reset().await
            }
            Err(_) => false,
        };
        if is_usable {
            self.idle.lock().expect("never poisoned").push((connection, Instant::now()));
        }
        outcome
    }

    fn take_idle(&self) -> Option<Connection> {
        let mut idle = self.idle.lock().expect("never poisoned");
        let now = Instant::now();
        idle.retain(|&(_, since)| now < since + LONGEST_IDLE);
        idle.pop().map(|(connection, _)| connection)
    }
}
