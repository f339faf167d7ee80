//! Email through an SMTP relay, on connections that are kept alive.

mod address;
mod connection;
mod message;
mod relay;
mod replies;

use std::{
    num::NonZeroU16,
    sync::Mutex,
    time::{Duration, Instant},
};

pub use address::{EmailAddress, InvalidAddress};
use connection::Connection;
pub use message::{Mail, Sender};
use relay::Relay;
use replies::{Failure, Stage};
use serde::Deserialize;

use crate::Outcome;

/// Relays and firewalls drop quiet connections, some without a word.
const LONGEST_IDLE: Duration = Duration::from_secs(30);

/// The `[email]` table.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EmailConfig {
    smtp_url: Relay,
    pub from: Sender,
    #[serde(default = "default_connections")]
    pub connections: NonZeroU16,
}

fn default_connections() -> NonZeroU16 {
    const { NonZeroU16::new(8).unwrap() }
}

/// Opens a connection whenever none is idle, so the caller's concurrency is the pool's size.
pub struct Mailer {
    config: EmailConfig,
    idle: Mutex<Vec<(Connection, Instant)>>,
}

impl Mailer {
    pub fn new(config: EmailConfig) -> Self {
        Self { config, idle: Mutex::default() }
    }

    pub async fn send(&self, to: &EmailAddress, mail: Mail) -> Outcome {
        match mail.format(&self.config.from, to) {
            Ok(message) => match self.transmit(to, &message).await {
                Ok(()) => Outcome::Sent,
                Err(failure) => failure.outcome(),
            },
            Err(error) => Outcome::Refused(format!("cannot build the mail: {error}")),
        }
    }

    async fn transmit(&self, to: &EmailAddress, message: &[u8]) -> Result<(), Failure> {
        if let Some(connection) = self.take_idle() {
            match self.transmit_on(connection, to, message).await {
                // The relay had hung up. Nothing was sent yet, so a new connection repeats nothing.
                Err(failure) if failure.stage == Stage::Sender => {}
                outcome => return outcome,
            }
        }
        let connection = Connection::open(&self.config.smtp_url, self.config.from.domain()).await?;
        self.transmit_on(connection, to, message).await
    }

    async fn transmit_on(
        &self,
        mut connection: Connection,
        to: &EmailAddress,
        message: &[u8],
    ) -> Result<(), Failure> {
        connection.send(self.config.from.address(), to.as_lettre(), message).await?;
        self.idle.lock().expect("never poisoned").push((connection, Instant::now()));
        Ok(())
    }

    fn take_idle(&self) -> Option<Connection> {
        let mut idle = self.idle.lock().expect("never poisoned");
        idle.retain(|(_, since)| since.elapsed() < LONGEST_IDLE);
        idle.pop().map(|(connection, _)| connection)
    }
}
