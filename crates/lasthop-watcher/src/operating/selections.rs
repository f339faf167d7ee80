//! Deliveries across all people: listing them, and retrying or cancelling one or many.

use std::{fmt, str::FromStr};

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Row, Transaction, Work, sql};
use serde::{Serialize, Serializer};

use crate::{
    contacts::{Address, Masked},
    deliveries::DeliveryState,
    notices::Kind,
    outbox::Outbox,
    watcher::Watcher,
};

/// In one transaction, so that sending goes on in between.
const AT_A_TIME: u32 = 200;

/// Written `NOTICE.CONTACT.REMINDER`.
#[derive(Clone)]
pub struct DeliveryId {
    pub notice: i64,
    pub contact: String,
    pub reminder: u32,
}

#[derive(Clone, Copy, Serialize, clap::ValueEnum, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Channel {
    Email,
    Push,
}

/// What is left out does not narrow it.
#[derive(Clone, Default, Serialize, clap::Args)]
pub struct Selection {
    #[arg(long)]
    pub state: Option<DeliveryState>,
    #[arg(long)]
    pub channel: Option<Channel>,
    #[arg(long, value_name = "ID")]
    pub person: Option<String>,
    /// Only those whose reason has these words
    #[arg(long, value_name = "TEXT")]
    pub reason: Option<String>,
    /// Only those that have fallen due since then, such as 2027-06-12T08:00Z
    #[arg(long, value_name = "TIME")]
    pub since: Option<Timestamp>,
    #[arg(skip)]
    #[serde(skip)]
    pub only: Option<DeliveryId>,
}

#[derive(Serialize)]
pub struct Listed {
    pub id: DeliveryId,
    pub notice: i64,
    pub person: String,
    pub channel: &'static str,
    /// With most of it hidden.
    pub to: String,
    pub state: DeliveryState,
    pub reminder: u32,
    pub attempts: u32,
    pub reason: Option<String>,
    pub due_at: Timestamp,
    pub sent_at: Option<Timestamp>,
    /// Why it must not be sent again.
    pub barred: Option<&'static str>,
    #[serde(skip)]
    thread: String,
    #[serde(skip)]
    lane: String,
}

#[derive(Clone, Copy, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Act {
    /// One that is queued goes now. One that failed or was cancelled starts anew.
    Retry,
    Cancel,
}

#[derive(Default, Serialize)]
pub struct Acted {
    pub changed: u32,
    /// How many were left alone, for each reason.
    pub left: std::collections::BTreeMap<&'static str, u32>,
}

impl Listed {
    fn read(row: &Row) -> Result<Self> {
        let (notice, reminder) = (row.get("notice_id")?, row.get("reminder")?);
        let (address, state) = (Masked::read(row)?, row.parse("state")?);
        let is_removed = row.optional::<String>("removal")?.is_some();
        let (revision, latest) = (row.optional::<i64>("revision")?, row.optional("latest")?);
        let was_stopped = row.optional::<String>("watch_state")?.is_some_and(|it| it == "done")
            && row.optional::<i64>("finished_at")?.is_none();
        let is_warning = row.parse::<Kind>("kind")? == Kind::Trouble;
        let bars = [
            (state == DeliveryState::Sent, "it has been sent"),
            (is_removed, "its contact has been removed"),
            (
                row.optional::<String>("suppressed")?.is_some(),
                "its contact is dead or unsubscribed",
            ),
            (revision.is_some() && revision < latest, "a later event has overtaken it"),
            (was_stopped, "its watch has ended"),
            (row.optional::<i64>("seen_at")?.is_some(), "the notice has been seen"),
            (
                is_warning && row.optional::<i64>("failing_since")?.is_none(),
                "its watch works again",
            ),
        ];
        Ok(Self {
            id: DeliveryId::read(row)?,
            notice,
            person: row.get("person_id")?,
            channel: address.kind(),
            to: address.into_text(),
            state,
            reminder,
            attempts: row.get("attempts")?,
            reason: row.optional("reason")?,
            due_at: row.get("due_at")?,
            sent_at: row.optional("sent_at")?,
            barred: bars.into_iter().find_map(|(holds, bar)| holds.then_some(bar)),
            thread: row.get("thread")?,
            lane: if is_removed { String::new() } else { row.json::<Address>("address")?.lane() },
        })
    }
}

impl Selection {
    /// The newest first, after `last` if that is given.
    pub async fn page(
        &self,
        reader: &Reader,
        last: Option<&DeliveryId>,
        most: u32,
    ) -> Result<Vec<Listed>> {
        let only = self.only.as_ref();
        let newest = only.or(last).map_or(i64::MAX, |id| id.notice);
        sql("SELECT deliveries.*, address, removal, contacts.person_id, suppressions.state AS suppressed, notices.revision,
                 watches.revision AS latest, watches.state AS watch_state, finished_at, failing_since, kind, seen_at
             FROM deliveries
             JOIN contacts ON contacts.id = contact_id
             JOIN notices ON notices.id = notice_id
             LEFT JOIN watches ON watches.id = watch_id
             LEFT JOIN suppressions ON suppressions.identity = contacts.identity
             WHERE notice_id BETWEEN $1 AND $2 AND due_at >= $3
                 AND ($4 IS NULL OR (contact_id = $4 AND reminder = $5))
                 AND ($6 IS NULL OR (notice_id, contact_id, reminder) < ($2, $6, $7))
                 AND ($8 IS NULL OR deliveries.state = $8) AND ($9 IS NULL OR address LIKE $9)
                 AND ($10 IS NULL OR contacts.person_id = $10)
                 AND ($11 IS NULL OR LOWER(deliveries.reason) LIKE LOWER($11) ESCAPE '!')
             ORDER BY notice_id DESC, contact_id DESC, reminder DESC LIMIT $12")
            .bind(only.map_or(0, |id| id.notice))
            .bind(newest)
            .bind(self.since.unwrap_or(Timestamp::UNIX_EPOCH))
            .bind(only.map(|id| &id.contact))
            .bind(only.map(|id| id.reminder))
            .bind(last.map(|id| &id.contact))
            .bind(last.map(|id| id.reminder))
            .bind(self.state.map(|state| state.to_string()))
            .bind(self.channel.map(Channel::address_pattern))
            .bind(self.person.as_ref())
            .bind(self.reason.as_deref().map(containing))
            .bind(most)
            .all(reader, Listed::read)
            .await
    }
}

impl Channel {
    /// For LIKE, on an address as it is stored.
    pub(super) fn address_pattern(self) -> String {
        format!("{{\"{self}\"%")
    }
}

/// For LIKE with `ESCAPE '!'`.
pub(super) fn containing(text: &str) -> String {
    format!("%{}%", text.replace('!', "!!").replace('%', "!%").replace('_', "!_"))
}

impl Watcher {
    /// On those of `ids` that are in the selection, or with no ids on all of it.
    pub async fn act_on_deliveries(
        &self,
        selection: Selection,
        ids: Vec<DeliveryId>,
        act: Act,
    ) -> Result<Acted> {
        let mut acted = Acted::default();
        if ids.is_empty() {
            self.act_on_all(&selection, act, &mut acted).await?;
        }
        for id in ids {
            let one = Selection { only: Some(id), ..selection.clone() };
            if one.page(&self.database, None, 1).await?.is_empty() {
                *acted.left.entry("there is no such delivery").or_default() += 1;
            }
            self.act_on_all(&one, act, &mut acted).await?;
        }
        tracing::info!(%act, deliveries = acted.changed, "an operator has acted");
        Ok(acted)
    }

    async fn act_on_all(&self, selection: &Selection, act: Act, acted: &mut Acted) -> Result<()> {
        let mut last = None;
        loop {
            // Found outside the turn to write, since that may take a long scan.
            let found = selection.page(&self.database, last.as_ref(), AT_A_TIME).await?;
            let Some(oldest) = found.last() else { return Ok(()) };
            last = Some(oldest.id.clone());
            let transaction = self.database.write().await?;
            for Listed { id, .. } in found {
                let still = Selection { only: Some(id), ..selection.clone() };
                for delivery in still.page(&transaction, None, 1).await? {
                    match self.change(&transaction, &delivery, act).await? {
                        None => acted.changed += 1,
                        Some(bar) => *acted.left.entry(bar).or_default() += 1,
                    }
                }
            }
            transaction.commit().await?;
        }
    }

    /// Gives the reason if it is left alone.
    async fn change(
        &self,
        transaction: &Transaction,
        delivery: &Listed,
        act: Act,
    ) -> Result<Option<&'static str>> {
        let now = self.clock.now();
        let update = match act {
            Act::Retry if delivery.barred.is_some() => return Ok(delivery.barred),
            Act::Cancel if delivery.state != DeliveryState::Queued => {
                return Ok(Some("it is not queued"));
            }
            Act::Retry => {
                Outbox::QUEUE.add(transaction, &delivery.lane, &delivery.thread, now).await?;
                let is_waiting = delivery.state == DeliveryState::Queued;
                sql("UPDATE deliveries SET state = 'queued', attempts = 0, retry_at = NULL, held_until = NULL,
                         hold = NULL, misconfigured = 0, reason = $1, due_at = $2
                     WHERE notice_id = $3 AND contact_id = $4 AND reminder = $5")
                    .bind(None::<&str>)
                    .bind(if is_waiting { delivery.due_at.min(now) } else { now })
            }
            Act::Cancel => {
                sql("UPDATE deliveries SET state = 'cancelled', reason = $1, due_at = $2
                     WHERE notice_id = $3 AND contact_id = $4 AND reminder = $5")
                .bind("an operator cancelled it")
                .bind(delivery.due_at)
            }
        };
        let DeliveryId { notice, contact, reminder } = &delivery.id;
        update.bind(*notice).bind(contact).bind(*reminder).run(transaction).await?;
        self.settle(transaction, *notice).await.map(|()| None)
    }
}

impl DeliveryId {
    pub fn read(row: &Row) -> Result<Self> {
        let (notice, reminder) = (row.get("notice_id")?, row.get("reminder")?);
        Ok(Self { notice, contact: row.get("contact_id")?, reminder })
    }

    /// Whether it is still to be sent: neither overtaken, nor seen, nor stopped.
    pub async fn is_wanted(&self, reader: &Reader) -> Result<bool> {
        let one = Selection { only: Some(self.clone()), ..Selection::default() };
        Ok(one.page(reader, None, 1).await?.iter().any(|it| it.barred.is_none()))
    }
}

impl fmt::Display for DeliveryId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}.{}", self.notice, self.contact, self.reminder)
    }
}

impl Serialize for DeliveryId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl FromStr for DeliveryId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = || {
            let [notice, contact, reminder] = Vec::from_iter(text.trim().split('.'))[..] else {
                return None;
            };
            Some(Self {
                notice: notice.parse().ok()?,
                contact: contact.into(),
                reminder: reminder.parse().ok()?,
            })
        };
        read().ok_or("expected a delivery's id, as `lasthop deliveries list` gives it")
    }
}

impl fmt::Display for Acted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} changed", self.changed)?;
        self.left.iter().try_for_each(|(bar, count)| write!(f, "; {count} left alone, as {bar}"))
    }
}
