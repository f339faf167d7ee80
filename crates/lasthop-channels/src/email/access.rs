//! What SMTP and IMAP share: the trusted certificates, opening a socket, and the OAuth token.

use std::{
    io,
    net::SocketAddr,
    path::Path,
    pin::Pin,
    sync::{Arc, OnceLock},
    task::{Context, Poll},
};

use jiff::Timestamp;
use lasthop_net::{AccessTokens, TokenError, tls_config, trusted_client_with};
use lettre::transport::smtp::{
    self,
    client::{AsyncTokioStream, Certificate, TlsParameters},
};
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
};
use tokio_rustls::{
    TlsConnector,
    client::TlsStream,
    rustls::{
        RootCertStore,
        pki_types::{CertificateDer, pem::PemObject},
    },
};

use super::{
    config::{self, EmailConfig},
    server::{Security, Server},
};
use crate::channel::ConfigFault;

pub type Socket = Box<dyn AsyncTokioStream>;

pub struct Access {
    /// Certificate authorities that are trusted besides the system's.
    authorities: Vec<CertificateDer<'static>>,
    // Made on first use and then kept, because each holds all of the system's certificates.
    tls: OnceLock<TlsConnector>,
    starttls: OnceLock<TlsParameters>,
    tokens: Option<AccessTokens>,
}

impl Access {
    pub fn new(config: &EmailConfig, folder: &Path) -> Result<Self, ConfigFault> {
        let authorities = match &config.ca_file {
            Some(file) => read_authorities(&folder.join(file))?,
            None => Vec::new(),
        };
        let tokens = config.oauth.clone().map(|oauth| {
            let roots = authorities.iter().map(|der| reqwest::Certificate::from_der(der));
            let client = trusted_client_with(roots.collect::<Result<Vec<_>, _>>()?);
            Ok::<_, reqwest::Error>(AccessTokens::new(oauth, client.build()?))
        });
        let tokens = tokens.transpose().map_err(|error| config::fault("oauth", error))?;
        Ok(Self { authorities, tls: OnceLock::new(), starttls: OnceLock::new(), tokens })
    }

    /// The socket is encrypted already if the server has implicit TLS.
    pub async fn connect(&self, server: &Server) -> io::Result<Socket> {
        let socket = TcpStream::connect((server.host.as_str(), server.port)).await?;
        // Otherwise the end of a message can wait 40 ms for an acknowledgement.
        socket.set_nodelay(true)?;
        match server.security {
            Security::Tls => self.encrypt(server, Box::new(socket)).await,
            _ => Ok(Box::new(socket)),
        }
    }

    pub async fn encrypt(&self, server: &Server, socket: Socket) -> io::Result<Socket> {
        let make = || tls_config(self.authorities.clone()).map(|config| Arc::new(config).into());
        let connector = cached(&self.tls, make).map_err(io::Error::other)?;
        let name = server.host.clone().try_into().map_err(io::Error::other)?;
        Ok(Box::new(Encrypted(connector.connect(name, socket).await?)))
    }

    /// The TLS settings for SMTP's STARTTLS, where lettre upgrades the connection itself.
    pub fn starttls(&self, relay: &Server) -> Result<TlsParameters, smtp::Error> {
        cached(&self.starttls, || {
            let mut builder = TlsParameters::builder(relay.host.clone());
            for der in &self.authorities {
                builder = builder.add_root_certificate(Certificate::from_der(der.to_vec())?);
            }
            builder.build()
        })
    }

    pub fn tokens(&self) -> &AccessTokens {
        self.tokens.as_ref().expect("a config with a user and no password has [email.oauth]")
    }

    /// The token, and the XOAUTH2 message that holds it.
    pub async fn xoauth2(&self, user: &str, now: Timestamp) -> Result<[String; 2], TokenError> {
        let token = self.tokens().current(now).await?;
        let message = format!("user={user}\x01auth=Bearer {token}\x01\x01");
        Ok([token, message])
    }
}

fn cached<T: Clone, E>(place: &OnceLock<T>, make: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    match place.get() {
        Some(value) => Ok(value.clone()),
        None => make().map(|value| place.get_or_init(|| value).clone()),
    }
}

fn read_authorities(file: &Path) -> Result<Vec<CertificateDer<'static>>, ConfigFault> {
    let fault = |cause: &dyn std::fmt::Display| {
        config::fault("ca_file", format_args!("cannot read {}: {cause}", file.display()))
    };
    let authorities: Vec<_> = CertificateDer::pem_file_iter(file)
        .and_then(Iterator::collect)
        .map_err(|error| fault(&error))?;
    match RootCertStore::empty().add_parsable_certificates(authorities.clone()) {
        (1.., 0) => Ok(authorities),
        _ => Err(fault(&"expected certificates in PEM, each after -----BEGIN CERTIFICATE-----")),
    }
}

/// Lets lettre speak over a TLS stream that it did not open.
#[derive(Debug)]
struct Encrypted(TlsStream<Socket>);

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
