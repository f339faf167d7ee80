//! A ticket lets the browser of a signed-in citizen watch one application at the watcher. The
//! office learns nothing in return: neither an address, nor that one was given.

use std::sync::Arc;

use aws_lc_rs::hmac;
use jiff::Timestamp;
use lasthop_db::{Clock, Database};
use lasthop_serve::{
    public_url::PublicUrl,
    tokens::{Token, random_bytes},
};
use lasthop_wire::handoff::{Grant, Redemption};
use serde_json::json;

use super::settings::HandoffSettings;
use crate::{
    model::{
        application::Application,
        event,
        ids::ApplicationId,
        principal::Principal,
        ticket::{LIFETIME, RedeemError},
    },
    store::{applications, sweeps, tickets},
};

#[derive(Clone)]
pub struct Tickets {
    database: Arc<Database>,
    clock: Clock,
    public_url: PublicUrl,
    handoff: Option<HandoffSettings>,
}

impl Tickets {
    pub fn new(
        database: Arc<Database>,
        clock: Clock,
        public_url: PublicUrl,
        handoff: Option<HandoffSettings>,
    ) -> Self {
        Self { database, clock, public_url, handoff }
    }

    /// The watcher that takes our tickets, if there is one.
    pub fn handoff(&self) -> Option<&HandoffSettings> {
        self.handoff.as_ref()
    }

    /// The page that hands out tickets, if there is a watcher to take them.
    pub fn notify_url(&self, application: &Application) -> Option<String> {
        self.handoff().map(|_| application.status_url(&self.public_url) + "/notify")
    }

    pub async fn issue(&self, application: &Application) -> lasthop_db::Result<Token> {
        let (ticket, transaction) = (Token::generate("ticket"), self.database.write().await?);
        tickets::insert(&transaction, &ticket, &application.id, self.clock.now() + LIFETIME)
            .await?;
        transaction.commit().await.map(|()| ticket)
    }

    /// The same watcher may redeem a ticket again, as it must after a lost reply. So it is the
    /// watcher that makes sure that the ticket starts only one watch.
    pub async fn redeem(
        &self,
        watcher: &Principal,
        Redemption { ticket, subject }: Redemption,
    ) -> Result<Grant, RedeemError> {
        let (ticket, subject) = (Token::from(ticket), ApplicationId::from(subject));
        let key = self.database.key("ticket_holder", || random_bytes(32)).await?;
        let transaction = self.database.write().await?;
        // This takes the ticket's row, for which a rival or an erasure then waits.
        let redeemer = tickets::redeem(&transaction, &ticket, &subject, watcher, self.clock.now())
            .await?
            .ok_or(RedeemError::Unknown)?;
        if redeemer != watcher.to_string() {
            return Err(RedeemError::Taken);
        }
        let application = applications::find(&transaction, &(&subject).into()).await?;
        let application = application.ok_or(RedeemError::Unknown)?;
        transaction.commit().await?;
        Ok(self.grant(application, &key))
    }

    pub async fn forget_expired(&self, now: Timestamp) -> lasthop_db::Result<()> {
        sweeps::TICKETS.run(&self.database, now).await.map(drop)
    }

    /// The holder is a keyed hash, so the watcher can tell citizens apart and cannot name them.
    fn grant(&self, application: Application, holder_key: &[u8]) -> Grant {
        let key = hmac::Key::new(hmac::HMAC_SHA256, holder_key);
        let holder = Some(hex::encode(hmac::sign(&key, application.citizen.as_bytes())));
        let status_url = application.status_url(&self.public_url);
        let about = [("status_url", status_url), ("reference", application.reference)];
        Grant {
            holder,
            event: event::NAME.to_owned(),
            arguments: [("application_id".to_owned(), json!(application.id))].into_iter().collect(),
            about: about.into_iter().map(|(field, text)| (field.to_owned(), json!(text))).collect(),
        }
    }
}
