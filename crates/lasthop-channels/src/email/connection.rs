//! One SMTP connection on a socket of our own, with a time limit on every step.

use std::{
    io,
    net::SocketAddr,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
    time::Duration,
};

use lettre::{
    Address,
    transport::smtp::{
        authentication::DEFAULT_MECHANISMS,
        client::{AsyncSmtpConnection, AsyncTokioStream, TlsParameters},
        commands::{Data, Mail, Rcpt},
        extension::ClientId,
    },
};
use rustls_platform_verifier::ConfigVerifierExt;
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
};
use tokio_rustls::{TlsConnector, client::TlsStream, rustls::ClientConfig};

use super::{
    relay::{Relay, Security},
    replies::{Cause, Failure, Stage},
};

const STEP_TIMEOUT: Duration = Duration::from_secs(15);
/// Longer, because a relay may scan the message first, and giving up here risks a repeat.
const MESSAGE_TIMEOUT: Duration = Duration::from_secs(60);

pub struct Connection(AsyncSmtpConnection);

impl Connection {
    pub async fn open(relay: &Relay, our_domain: &str) -> Result<Self, Failure> {
        let hello = ClientId::Domain(relay.hello_name.as_deref().unwrap_or(our_domain).to_owned());
        let socket = step(Stage::Connect, socket(relay)).await?;
        let mut smtp =
            step(Stage::Connect, AsyncSmtpConnection::connect_with_transport(socket, &hello))
                .await?;

        match (relay.security, smtp.can_starttls()) {
            (Security::StartTls, false) => {
                let cause = Cause::Setup("the relay does not offer STARTTLS".into());
                return Err(Failure { stage: Stage::Connect, cause });
            }
            (Security::StartTls | Security::StartTlsIfOffered, true) => {
                let upgrade =
                    async { smtp.starttls(TlsParameters::new(relay.host.clone())?, &hello).await };
                step(Stage::Connect, upgrade).await?;
            }
            _ => {}
        }
        if let Some(credentials) = &relay.credentials {
            step(Stage::Login, smtp.auth(DEFAULT_MECHANISMS, credentials)).await?;
        }
        Ok(Self(smtp))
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

async fn socket(relay: &Relay) -> io::Result<Box<dyn AsyncTokioStream>> {
    let socket = TcpStream::connect((relay.host.as_str(), relay.port)).await?;
    // lettre writes a message and its final dot separately, which otherwise costs 40 ms a mail.
    socket.set_nodelay(true)?;
    if relay.security != Security::Tls {
        return Ok(Box::new(socket));
    }
    let tls = ClientConfig::with_platform_verifier().map_err(io::Error::other)?;
    let name = relay.host.clone().try_into().map_err(io::Error::other)?;
    Ok(Box::new(Encrypted(TlsConnector::from(Arc::new(tls)).connect(name, socket).await?)))
}

/// Lets lettre speak over a TLS stream that it did not open.
#[derive(Debug)]
struct Encrypted(TlsStream<TcpStream>);

impl AsyncTokioStream for Encrypted {
    fn peer_addr(&self) -> io::Result<SocketAddr> {
        self.0.get_ref().0.peer_addr()
    }
}

impl AsyncRead for Encrypted {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_read(cx, buffer)
    }
}

impl AsyncWrite for Encrypted {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.0).poll_write(cx, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_shutdown(cx)
    }
}
