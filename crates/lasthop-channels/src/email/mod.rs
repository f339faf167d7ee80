//! Email: out through an SMTP relay, and back as bounces and complaints.

mod access;
mod address;
mod blame;
mod config;
mod connection;
mod dkim;
mod dkim_key;
mod imap;
mod mailer;
mod message;
mod replies;
mod reports;
mod server;
mod status;

pub use address::{EmailAddress, InvalidAddress};
pub use config::{ConfigFault, EmailConfig};
pub use imap::{Batch, Mailbox, MailboxError, Position};
pub use mailer::Mailer;
pub use message::{Mail, Sender};
pub use reports::{Report, ReportKind, Verdict};
