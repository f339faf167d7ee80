//! Fetches returned mail by IMAP. Nothing in the mailbox is changed, because people may use it too.

use std::{io, sync::Arc, time::Duration};

use async_imap::{Authenticator, Client, Session, error::Error as ImapError};
use futures_util::TryStreamExt;
use jiff::{SignedDuration, Timestamp};
use lasthop_net::TokenError;

use super::{
    access::{Access, Socket},
    config::ImapSettings,
    reports::Report,
    server::{Login, Security, Server},
};

const LOGIN_TIMEOUT: Duration = Duration::from_secs(30);
const READ_TIMEOUT: Duration = Duration::from_secs(120);
const MAILS_PER_BATCH: usize = 50;
/// How far back the first reading of a folder goes.
const FIRST_LOOK: SignedDuration = SignedDuration::from_hours(7 * 24);

pub struct Mailbox {
    server: Server,
    access: Arc<Access>,
    pub every: SignedDuration,
}

/// The first mail not read yet. `next_uid` is valid only while the folder's `UIDVALIDITY` equals
/// `validity`.
#[derive(Clone, Copy)]
pub struct Position {
    pub validity: u32,
    pub next_uid: u32,
}

pub struct Batch {
    pub reports: Vec<Report>,
    pub position: Position,
    pub has_more: bool,
}

/// Never holds the server's words, which may quote a login or a mail.
#[derive(Debug, thiserror::Error)]
pub enum MailboxError {
    #[error("cannot connect: {0}")]
    Connection(#[from] io::Error),
    #[error("no answer in time")]
    Timeout(#[from] tokio::time::error::Elapsed),
    #[error(transparent)]
    Token(#[from] TokenError),
    #[error("the server refused {0}")]
    Refused(&'static str),
    #[error("the connection broke off at {0}")]
    Broken(&'static str),
}

fn at(what: &'static str) -> impl Fn(ImapError) -> MailboxError {
    move |error| match error {
        ImapError::No(_) | ImapError::Bad(_) => MailboxError::Refused(what),
        _ => MailboxError::Broken(what),
    }
}

impl Mailbox {
    pub(super) fn new(settings: ImapSettings, access: Arc<Access>) -> Self {
        Self { server: settings.url.0, access, every: settings.every }
    }

    /// Identifies the folder, so that a stored position is never used in another folder.
    pub fn name(&self) -> String {
        format!("{}/{}/{}", self.server.host, self.login().user, self.folder())
    }

    pub async fn read(
        &self,
        from: Option<Position>,
        now: Timestamp,
    ) -> Result<Batch, MailboxError> {
        let mut session = tokio::time::timeout(LOGIN_TIMEOUT, self.log_in(now)).await??;
        let batch =
            tokio::time::timeout(READ_TIMEOUT, self.fetch(&mut session, from, now)).await??;
        let _ = tokio::time::timeout(LOGIN_TIMEOUT, session.logout()).await;
        Ok(batch)
    }

    fn login(&self) -> &Login {
        self.server.login.as_ref().expect("an IMAP URL has a user")
    }

    fn folder(&self) -> &str {
        self.server.path.as_deref().unwrap_or("INBOX")
    }

    async fn log_in(&self, now: Timestamp) -> Result<Session<Socket>, MailboxError> {
        let mut client = Client::new(self.access.connect(&self.server).await?);
        client.read_response().await.ok().flatten().ok_or(MailboxError::Broken("the greeting"))?;
        if matches!(self.server.security, Security::StartTls | Security::StartTlsIfOffered) {
            client.run_command_and_check_ok("STARTTLS", None).await.map_err(at("STARTTLS"))?;
            client = Client::new(self.access.encrypt(&self.server, client.into_inner()).await?);
        }
        let session = match self.login() {
            Login { user, password: Some(password) } => client.login(user, password).await,
            Login { user, password: None } => {
                let [token, message] = self.access.xoauth2(user, now).await?;
                let session = client.authenticate("XOAUTH2", Once(message)).await;
                if session.is_err() {
                    self.access.tokens().forget(&token).await;
                }
                session
            }
        };
        session.map_err(|(error, _)| at("the login")(error))
    }

    async fn fetch(
        &self,
        session: &mut Session<Socket>,
        from: Option<Position>,
        now: Timestamp,
    ) -> Result<Batch, MailboxError> {
        let folder = session.examine(self.folder()).await.map_err(at("the folder"))?;
        let validity = folder.uid_validity.ok_or(MailboxError::Broken("the folder"))?;
        let (first, query) = match from.filter(|from| from.validity == validity) {
            Some(from) => (from.next_uid, format!("UID {}:*", from.next_uid)),
            None => (1, format!("SINCE {}", (now - FIRST_LOOK).strftime("%d-%b-%Y"))),
        };
        let mut uids = Vec::from_iter(session.uid_search(query).await.map_err(at("the search"))?);
        // `*` matches the last mail, however old it is.
        uids.retain(|&uid| uid >= first);
        uids.sort_unstable();

        let (mut reports, mut next_uid) = (Vec::new(), first);
        if !uids.is_empty() {
            let set = Vec::from_iter(uids.iter().take(MAILS_PER_BATCH).map(u32::to_string));
            let items = format!("(UID BODY.PEEK[]<0.{}>)", Report::ENOUGH);
            let mut mails = session.uid_fetch(set.join(","), items).await.map_err(at("a mail"))?;
            while let Some(mail) = mails.try_next().await.map_err(at("a mail"))? {
                if let (Some(uid), Some(body)) = (mail.uid, mail.body()) {
                    reports.push(Report::read(body));
                    next_uid = next_uid.max(uid.saturating_add(1));
                }
            }
        } else if first == 1 {
            next_uid = folder.uid_next.unwrap_or(first);
        }
        let has_more = uids.len() > MAILS_PER_BATCH && !reports.is_empty();
        Ok(Batch { reports, position: Position { validity, next_uid }, has_more })
    }
}

/// Sends the XOAUTH2 message, and answers the challenge that announces a refusal with an empty
/// line.
struct Once(String);

impl Authenticator for Once {
    type Response = String;

    fn process(&mut self, _challenge: &[u8]) -> String {
        std::mem::take(&mut self.0)
    }
}
