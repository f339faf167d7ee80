//! Whether the citizen knows of a decision, as a watcher reports or the status page shows. A receipt
//! is part of an application's history, but does not change the application or its revision.

use std::sync::Arc;

use lasthop_db::{Clock, Database, Result};
use lasthop_serve::tokens::sha256_hex;
use lasthop_wire::handoff::{NoticeState, Receipt, ReceiptAnswer};

use crate::{
    cases::{locking, queue},
    model::{
        application::Application,
        event::EventId,
        principal::{Principal, Role},
    },
    store::{
        events,
        receipts::{self, NewReceipt},
    },
};

#[derive(Clone)]
pub struct Receipts {
    database: Arc<Database>,
    clock: Clock,
}

impl Receipts {
    pub fn new(database: Arc<Database>, clock: Clock) -> Self {
        Self { database, clock }
    }

    /// Gives `None` unless the event is one of ours. A receipt that comes twice is stored once.
    pub async fn record(
        &self,
        reporter: &Principal,
        receipt: &Receipt,
    ) -> Result<Option<ReceiptAnswer>> {
        let transaction = self.database.write().await?;
        let event_id = EventId::from(receipt.event_id.as_str());
        let Some(event) = events::subject_of(&transaction, &event_id).await? else {
            return Ok(None);
        };
        let application = locking::existing(&transaction, &event.application_id).await?;
        // An erasure may have taken the event while we waited for the lock.
        if application.is_erased() && events::subject_of(&transaction, &event_id).await?.is_none() {
            return Ok(None);
        }
        let new = NewReceipt {
            event: &event,
            notice: sha256_hex(format!("{reporter} {}", receipt.notice)),
            sequence: receipt.sequence,
            state: receipt.state,
            at: receipt.at.min(self.clock.now()),
            reporter,
        };
        let is_new = receipts::insert(&transaction, new).await?;
        let seen = receipts::is_seen_on_page(&transaction, event.position).await?;
        if is_new {
            queue::track(&transaction, &application).await?;
        }
        transaction.commit().await.map(|()| Some(ReceiptAnswer { seen }))
    }

    /// The citizen has opened the application as it stood at its `revision`.
    pub async fn record_visit(&self, application: &Application) -> Result<()> {
        let latest = events::latest(&self.database, &application.id).await?;
        let Some(shown) = latest.filter(|event| event.data.revision <= application.revision) else {
            return Ok(());
        };
        let citizen = Principal::new(&application.citizen, Role::Citizen)
            .expect("it was checked when they applied");
        let receipt = Receipt {
            notice: "status page".into(),
            sequence: 1,
            state: NoticeState::Seen,
            at: self.clock.now(),
            event: None,
            arguments: None,
            event_id: shown.id.to_string(),
        };
        self.record(&citizen, &receipt).await.map(drop)
    }
}
