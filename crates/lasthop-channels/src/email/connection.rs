//! One SMTP connection on a socket of our own, with a time limit on every step.

use std::time::Duration;

use base64::{Engine, prelude::BASE64_STANDARD};
use jiff::Timestamp;
use lettre::{
    Address,
    transport::smtp::{
        authentication::{Credentials, DEFAULT_MECHANISMS},
        client::AsyncSmtpConnection,
        commands::{Data, Mail, Rcpt, Rset},
        extension::ClientId,
    },
};

use super::{
    access::Access,
    replies::{Cause, Failure, Stage},
    server::{Login, Security, Server},
};

const STEP_TIMEOUT: Duration = Duration::from_secs(15);
/// Longer, because a relay may scan the message first, and giving up here risks a repeat.
const MESSAGE_TIMEOUT: Duration = Duration::from_secs(60);

pub struct Connection(AsyncSmtpConnection);

impl Connection {
    pub async fn open(
        relay: &Server,
        access: &Access,
        our_domain: &str,
        now: Timestamp,
    ) -> Result<Self, Failure> {
        let hello = ClientId::Domain(relay.path.as_deref().unwrap_or(our_domain).to_owned());
        let socket = step(Stage::Connect, access.connect(relay)).await?;
        let mut smtp =
            step(Stage::Connect, AsyncSmtpConnection::connect_with_transport(socket, &hello))
                .await?;

        match (relay.security, smtp.can_starttls()) {
            (Security::StartTls, false) => {
                let cause = Cause::Setup("the relay does not offer STARTTLS".into());
                return Err(Failure { stage: Stage::Connect, cause });
            }
            (Security::StartTls | Security::StartTlsIfOffered, true) => {
                let upgrade = async { smtp.starttls(access.starttls(relay)?, &hello).await };
                step(Stage::Connect, upgrade).await?;
            }
            _ => {}
        }
        let mut connection = Self(smtp);
        match &relay.login {
            Some(Login { user, password: Some(password) }) => {
                let credentials = Credentials::new(user.clone(), password.clone());
                step(Stage::Login, connection.0.auth(DEFAULT_MECHANISMS, &credentials)).await?;
            }
            Some(Login { user, password: None }) => connection.xoauth2(user, access, now).await?,
            None => {}
        }
        Ok(connection)
    }

    /// Not lettre's, which takes the challenge that announces a refusal for a fault of its own.
    async fn xoauth2(
        &mut self,
        user: &str,
        access: &Access,
        now: Timestamp,
    ) -> Result<(), Failure> {
        let [token, message] = step(Stage::Login, access.xoauth2(user, now)).await?;
        let command = format!("AUTH XOAUTH2 {}\r\n", BASE64_STANDARD.encode(message));
        let exchange = async {
            match self.0.command(command).await? {
                challenge if challenge.has_code(334) => self.0.command("\r\n").await,
                accepted => Ok(accepted),
            }
        };
        let outcome = step(Stage::Login, exchange).await;
        if let Err(Failure { cause: Cause::Reply { .. }, .. }) = outcome {
            access.tokens().forget(&token).await;
        }
        outcome.map(drop)
    }

    /// As far as a mail can go without a recipient. Says whether the connection is encrypted.
    pub async fn rehearse(mut self, from: &Address) -> Result<bool, Failure> {
        step(Stage::Sender, self.0.command(Mail::new(Some(from.clone()), vec![]))).await?;
        let is_encrypted = self.0.is_encrypted();
        drop(step(Stage::Sender, self.0.quit()).await);
        Ok(is_encrypted)
    }

    /// Command by command, because the same reply means different things at different stages.
    pub async fn send(
        &mut self,
        from: &Address,
        to: &Address,
        message: &[u8],
    ) -> Result<(), Failure> {
        step(Stage::Sender, self.0.command(Mail::new(Some(from.clone()), vec![]))).await?;
        step(Stage::Recipient, self.0.command(Rcpt::new(to.clone(), vec![]))).await?;
        step(Stage::Data, self.0.command(Data)).await?;
        step(Stage::Message, self.0.message(message)).await.map(drop)
    }

    /// After a refusal. Says whether the connection can carry another mail.
    pub async fn reset(&mut self) -> bool {
        step(Stage::Sender, self.0.command(Rset)).await.is_ok()
    }
}

async fn step<T>(
    stage: Stage,
    work: impl Future<Output = Result<T, impl Into<Cause>>>,
) -> Result<T, Failure> {
    let limit = if stage == Stage::Message { MESSAGE_TIMEOUT } else { STEP_TIMEOUT };
    let cause = match tokio::time::timeout(limit, work).await {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error.into(),
        Err(_) => Cause::Network(format!("no answer within {} s", limit.as_secs())),
    };
    Err(Failure { stage, cause })
}
