//! Whether the citizen knows of a decision, by a watcher's word or from the status page.
//! A receipt is part of an application's history,
//! but no change to it, so the revision stays.

use lasthop_db::{Reader, Result, sql};
use lasthop_serve::tokens::sha256_hex;
use lasthop_wire::handoff::{NoticeState, Receipt, ReceiptAnswer};

use crate::{Office, Role, applications::Application, desk::queue, principals::Principal};

impl Office {
    /// Gives `None` unless the event is one of ours. The same receipt twice is one.
    pub(crate) async fn record_receipt(
        &self,
        reporter: &Principal,
        receipt: &Receipt,
    ) -> Result<Option<ReceiptAnswer>> {
        let transaction = self.database.write().await?;
        let event = sql("SELECT position, application_id, data FROM events WHERE id = $1")
            .bind(&receipt.event_id)
            .optional(&transaction, |row| {
                let revision = row.json::<Revision>("data")?.revision;
                Ok((row.get::<i64>("position")?, row.get::<String>("application_id")?, revision))
            })
            .await?;
        let Some((position, application_id, revision)) = event else { return Ok(None) };
        sql("INSERT INTO receipts (position, notice, sequence, application_id, revision, state, at, actor)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING")
            .bind(position)
            .bind(sha256_hex(format!("{reporter} {}", receipt.notice)))
            .bind(receipt.sequence)
            .bind(&application_id)
            .bind(revision)
            .bind(receipt.state.to_string())
            .bind(receipt.at.min(self.clock.now()))
            .bind(reporter.to_string())
            .run(&transaction)
            .await?;
        queue::track(&transaction, &Application::existing(&transaction, &application_id).await?)
            .await?;
        let visit = sql("SELECT state FROM receipts WHERE position = $1 AND actor LIKE 'citizen%'");
        let seen = visit.bind(position).exists(&transaction).await?;
        transaction.commit().await.map(|()| Some(ReceiptAnswer { seen }))
    }

    /// The citizen has opened the application as it stood at its `revision`.
    pub(crate) async fn record_visit(&self, application: &Application) -> Result<()> {
        let latest = sql(
            "SELECT id, data FROM events WHERE application_id = $1 ORDER BY position DESC LIMIT 1",
        )
        .bind(&application.id)
        .optional(&self.database, |row| {
            Ok((row.get("id")?, row.json::<Revision>("data")?.revision))
        })
        .await?;
        let Some((event_id, _)) = latest.filter(|(_, revision)| *revision <= application.revision)
        else {
            return Ok(());
        };
        let citizen = Principal::new(&application.citizen, Role::Citizen)
            .expect("it was checked when they applied");
        let (notice, state, at) = ("status page".into(), NoticeState::Seen, self.clock.now());
        let receipt =
            Receipt { notice, sequence: 1, state, at, event: None, arguments: None, event_id };
        self.record_receipt(&citizen, &receipt).await.map(drop)
    }
}

/// Of an event's data.
#[derive(serde::Deserialize)]
struct Revision {
    revision: i64,
}

/// Of the application's latest event. A citizen may have signed up twice, so the best news counts.
pub async fn standing(reader: &Reader, application: &Application) -> Result<Option<NoticeState>> {
    let states = sql("SELECT state FROM receipts
         WHERE position = (SELECT MAX(position) FROM events WHERE application_id = $1)
             AND sequence = (SELECT MAX(sequence) FROM receipts AS later
                 WHERE later.position = receipts.position AND later.notice = receipts.notice)")
    .bind(&application.id)
    .all(reader, |row| row.parse("state"))
    .await?;
    Ok(states.into_iter().max())
}
