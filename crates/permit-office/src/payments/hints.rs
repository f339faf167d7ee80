//! A provider's webhook only brings the next look forward.

use lasthop_db::Result;
use permit_providers::Hint;

use super::handle::Payments;
use crate::{
    model::settling::SettlingJob,
    store::{locks::APPLICATION, payments, settling},
};

impl Payments {
    pub async fn follow_hint(&self, hint: Hint) -> Result<()> {
        let (transaction, now) = (self.database.write().await?, self.cases.clock.now());
        let job = match hint {
            Hint::Ours { key, charge_id } => {
                if let Some(payment) = payments::find(&transaction, &key.as_str().into()).await? {
                    APPLICATION.take(&transaction, [&payment.application_id]).await?;
                    payments::fill_in_charge(&transaction, &payment.key, charge_id.as_deref())
                        .await?;
                }
                Some(SettlingJob::for_key(&key))
            }
            // The charge may not be ours.
            Hint::Charge(id) => {
                let payment = payments::with_charge(&transaction, &id).await?;
                payment.map(|it| SettlingJob::Outflows(it.key))
            }
        };
        // One statement, and the last, so it needs no lock.
        if let Some(job) = job {
            settling::schedule(&transaction, &job, now).await?;
        }
        transaction.commit().await
    }
}
