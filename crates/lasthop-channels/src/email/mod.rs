//! Email: out through an SMTP relay, and back as bounces and complaints.

mod access;
mod address;
mod blame;
mod channel;
mod config;
mod connection;
mod dkim;
mod dkim_key;
mod from;
mod imap;
mod mailer;
mod message;
mod quoted_printable;
mod replies;
mod reports;
mod server;
mod status;

pub use address::{EmailAddress, InvalidAddress};
pub(crate) use channel::Email;
pub use config::EmailConfig;
pub use from::Sender;
pub use imap::{Batch, Mailbox, MailboxError, Position};
pub use mailer::Mailer;
pub use reports::{Report, ReportKind, Verdict};
