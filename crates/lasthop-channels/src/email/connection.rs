//! One SMTP connection on a socket of our own, with a time limit on every step.

use std::time::Duration;

use base64::{Engine, prelude::BASE64_STANDARD};
use jiff::Timestamp;
use lettre::{
    Address,
    transport::smtp::{
        authentication::{Credentials, DEFAULT_MECHANISMS},
        client::AsyncSmtpConnection,
        commands::{Data, Ehlo, Mail, Rcpt, Rset},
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

/// A message as it follows `DATA`: with a leading dot doubled, and the final dot added.
pub struct Payload(String);

impl Payload {
    pub fn of(message: String) -> Self {
        // Hardly any line starts with a dot, and looking is far quicker than replacing.
        let stuffed =
            if message.contains("\n.") { message.replace("\n.", "\n..") } else { message };
        Self(stuffed + "\r\n.\r\n")
    }
}

pub struct Connection {
    smtp: AsyncSmtpConnection,
    /// Whether the relay takes several commands at once (RFC 2920).
    pipelines: bool,
    envelope_timeout: Duration,
}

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
        // lettre keeps only the extensions that it uses itself, so we ask again.
        let pipelines = match step(Stage::Connect, smtp.command(Ehlo::new(hello))).await {
            Ok(offer) => offer.message().any(|it| it.trim().eq_ignore_ascii_case("PIPELINING")),
            // Some relays take only one greeting.
            Err(Failure { cause: Cause::Reply { .. }, .. }) => false,
            Err(failure) => return Err(failure),
        };
        let mut connection = Self { smtp, pipelines, envelope_timeout: STEP_TIMEOUT };
        match &relay.login {
            Some(Login { user, password: Some(password) }) => {
                let credentials = Credentials::new(user.clone(), password.clone());
                step(Stage::Login, connection.smtp.auth(DEFAULT_MECHANISMS, &credentials)).await?;
            }
            Some(Login { user, password: None }) => connection.xoauth2(user, access, now).await?,
            None => {}
        }
        Ok(connection)
    }

    /// lettre's XOAUTH2 is not used, because it reports the challenge that announces a refusal as a
    /// client error.
    async fn xoauth2(
        &mut self,
        user: &str,
        access: &Access,
        now: Timestamp,
    ) -> Result<(), Failure> {
        let [token, message] = step(Stage::Login, access.xoauth2(user, now)).await?;
        let command = format!("AUTH XOAUTH2 {}\r\n", BASE64_STANDARD.encode(message));
        let exchange = async {
            match self.smtp.command(command).await? {
                challenge if challenge.has_code(334) => self.smtp.command("\r\n").await,
                accepted => Ok(accepted),
            }
        };
        let outcome = step(Stage::Login, exchange).await;
        if let Err(Failure { cause: Cause::Reply { .. }, .. }) = outcome {
            access.tokens().forget(&token).await;
        }
        outcome.map(drop)
    }

    /// Goes as far as `MAIL FROM`, and quits. Says whether the connection is encrypted.
    pub async fn probe(mut self, from: &Address) -> Result<bool, Failure> {
        step(Stage::Sender, self.smtp.command(Mail::new(Some(from.clone()), vec![]))).await?;
        let is_encrypted = self.smtp.is_encrypted();
        drop(step(Stage::Sender, self.smtp.quit()).await);
        Ok(is_encrypted)
    }

    /// Reads each reply separately, because one reply code means different things at different
    /// stages.
    pub async fn send(
        &mut self,
        from: &Address,
        to: &Address,
        Payload(text): &Payload,
    ) -> Result<(), Failure> {
        let (sender, recipient) =
            (Mail::new(Some(from.clone()), vec![]), Rcpt::new(to.clone(), vec![]));
        if self.pipelines {
            let envelope = self.smtp.command(format!("{sender}{recipient}{Data}"));
            // A relay may hold back all replies until it has checked the recipient, so silence here
            // does not show that the relay is down.
            let reply = within(self.envelope_timeout, Stage::Recipient, envelope).await?;
            reply.map_err(|error| Failure { stage: Stage::Sender, cause: error.into() })?;
            step(Stage::Recipient, self.smtp.read_response()).await?;
            step(Stage::Data, self.smtp.read_response()).await?;
        } else {
            step(Stage::Sender, self.smtp.command(sender)).await?;
            step(Stage::Recipient, self.smtp.command(recipient)).await?;
            step(Stage::Data, self.smtp.command(Data)).await?;
        }
        // Not lettre's `message`, which writes the final dot in a packet of its own.
        step(Stage::Message, self.smtp.command(text)).await.map(drop)
    }

    /// After a refused recipient. Says whether the connection can carry another mail.
    pub async fn reset(&mut self) -> bool {
        if self.pipelines {
            // `DATA` has gone out already. A relay that accepted `DATA` would read `RSET` as the
            // message.
            let answer = step(Stage::Data, self.smtp.read_response()).await;
            if !matches!(answer, Err(Failure { cause: Cause::Reply { .. }, .. })) {
                return false;
            }
        }
        step(Stage::Sender, self.smtp.command(Rset)).await.is_ok()
    }
}

async fn step<T>(
    stage: Stage,
    work: impl Future<Output = Result<T, impl Into<Cause>>>,
) -> Result<T, Failure> {
    let limit = if stage == Stage::Message { MESSAGE_TIMEOUT } else { STEP_TIMEOUT };
    within(limit, stage, work).await?.map_err(|error| Failure { stage, cause: error.into() })
}

async fn within<T>(
    limit: Duration,
    stage: Stage,
    work: impl Future<Output = T>,
) -> Result<T, Failure> {
    let silence = || Cause::Network(format!("no answer within {} s", limit.as_secs()));
    tokio::time::timeout(limit, work).await.map_err(|_| Failure { stage, cause: silence() })
}

#[cfg(test)]
mod tests {
    use tokio::{
        io::{AsyncReadExt, AsyncWriteExt},
        net::TcpListener,
    };

    use super::*;
    use crate::email::config::EmailConfig;

    const ENVELOPE: &str = "MAIL FROM:<a@example.org>\r\nRCPT TO:<b@example.org>\r\nDATA\r\n";

    const OFFER: &str = "250-relay\r\n250 PIPELINING\r\n";

    /// Connects to a scripted relay, which answers each step only once it has read the whole step.
    async fn connect(second_offer: &'static str, script: &'static [(&str, &str)]) -> Connection {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("smtp://{}", listener.local_addr().unwrap());
        tokio::spawn(async move {
            let (mut socket, _) = listener.accept().await.unwrap();
            let hello = "EHLO example.org\r\n";
            let opening = [("", "220 relay\r\n"), (hello, OFFER), (hello, second_offer)];
            for (expected, reply) in opening.iter().chain(script) {
                let mut heard = vec![0; expected.len()];
                socket.read_exact(&mut heard).await.unwrap();
                assert_eq!(String::from_utf8_lossy(&heard), *expected);
                socket.write_all(reply.as_bytes()).await.unwrap();
            }
        });
        let config = serde_json::json!({"smtp_url": url, "from": "a@example.org"});
        let config: EmailConfig = serde_json::from_value(config).unwrap();
        let access = Access::new(&config, "".as_ref()).unwrap();
        let opened = Connection::open(&config.smtp_url.0, &access, "example.org", Timestamp::MIN);
        opened.await.ok().unwrap()
    }

    async fn failed_at(connection: &mut Connection, message: &str) -> Option<Stage> {
        let [from, to] = ["a@example.org", "b@example.org"].map(|it| it.parse().unwrap());
        connection
            .send(&from, &to, &Payload::of(message.into()))
            .await
            .err()
            .map(|failure| failure.stage)
    }

    #[tokio::test]
    async fn a_pipelined_mail_has_its_dots_doubled_and_follows_a_refused_one_in_step() {
        let mut connection = connect(
            OFFER,
            &[
                (ENVELOPE, "250 ok\r\n550 5.1.1 unknown\r\n554 no recipient\r\n"),
                ("RSET\r\n", "250 ok\r\n"),
                (ENVELOPE, "250 ok\r\n250 ok\r\n354 go on\r\n"),
                ("a\r\n..\r\n...b\r\n.\r\n", "250 ok\r\n"),
            ],
        )
        .await;

        assert_eq!(failed_at(&mut connection, "").await, Some(Stage::Recipient));
        assert!(connection.reset().await);
        assert_eq!(failed_at(&mut connection, "a\r\n.\r\n..b").await, None);
    }

    #[tokio::test]
    async fn a_relay_that_takes_data_for_a_refused_recipient_loses_the_connection() {
        let mut connection = connect(
            OFFER,
            &[(ENVELOPE, "250 ok\r\n550 no\r\n354 go on\r\n"), ("RSET\r\n", "250 ok\r\n")],
        )
        .await;

        assert_eq!(failed_at(&mut connection, "").await, Some(Stage::Recipient));
        assert!(!connection.reset().await);
    }

    #[tokio::test]
    async fn silence_after_a_pipelined_envelope_may_be_about_the_recipient_and_a_hang_up_is_not() {
        let mut stalling = connect(OFFER, &[(ENVELOPE, ""), ("QUIT\r\n", "")]).await;
        stalling.envelope_timeout = Duration::from_millis(10);
        assert_eq!(failed_at(&mut stalling, "").await, Some(Stage::Recipient));

        assert_eq!(failed_at(&mut connect(OFFER, &[]).await, "").await, Some(Stage::Sender));
    }

    #[tokio::test]
    async fn a_relay_that_refuses_a_second_greeting_gets_one_command_at_a_time() {
        let script = &[
            ("MAIL FROM:<a@example.org>\r\n", "250 ok\r\n"),
            ("RCPT TO:<b@example.org>\r\n", "250 ok\r\n"),
            ("DATA\r\n", "354 go on\r\n"),
            ("a\r\n.\r\n", "250 ok\r\n"),
        ];
        let mut connection = connect("503 Duplicate HELO/EHLO\r\n", script).await;

        assert_eq!(failed_at(&mut connection, "a").await, None);
    }
}
