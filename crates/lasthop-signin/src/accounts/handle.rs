use std::sync::Arc;

use jiff::SignedDuration;
use lasthop_db::{Clock, Database};
use lasthop_serve::public_url::PublicUrl;
use webauthn_rs::{Webauthn, WebauthnBuilder};

use crate::{seals::Seals, store::accounts};

/// From asking the browser for a passkey until its answer.
pub const CEREMONY_LASTS: SignedDuration = SignedDuration::from_mins(10);

#[derive(Clone)]
pub struct Accounts {
    pub(super) database: Arc<Database>,
    pub(super) clock: Clock,
    pub(super) seals: Seals,
    pub(super) rations: AccountRations,
    /// `None` where browsers make no passkeys.
    pub(super) webauthn: Option<Arc<Webauthn>>,
}

/// How many accounts strangers may make in a day.
#[derive(Clone, Copy)]
pub struct AccountRations {
    pub per_network: u32,
    pub in_all: u32,
}

#[derive(Debug, thiserror::Error)]
pub enum AccountError {
    #[error("the passkey was not accepted")]
    BadPasskey,
    #[error("too many accounts have been made today")]
    TooMany,
    #[error("the account or the invitation is gone")]
    Gone,
    #[error(transparent)]
    Database(#[from] lasthop_db::Error),
}

impl Accounts {
    pub fn new(
        database: Arc<Database>,
        clock: Clock,
        public_url: &PublicUrl,
        site_name: &str,
        rations: AccountRations,
    ) -> Self {
        let url = public_url.url();
        // A passkey belongs to a host's name, and needs https or localhost.
        let name = url.domain().filter(|_| url.scheme() == "https" || public_url.is_loopback());
        let webauthn = name.and_then(|name| {
            let builder = WebauthnBuilder::new(name, url).ok()?.rp_name(site_name);
            builder.timeout(CEREMONY_LASTS.unsigned_abs()).build().ok().map(Arc::new)
        });
        Self {
            seals: Seals::new(database.clone(), clock.clone()),
            database,
            clock,
            rations,
            webauthn,
        }
    }

    pub fn has_passkeys(&self) -> bool {
        self.webauthn.is_some()
    }

    pub async fn forget_expired(&self) -> lasthop_db::Result<()> {
        accounts::EXPIRED_INVITATIONS.run(&self.database, self.clock.now()).await.map(drop)
    }
}
