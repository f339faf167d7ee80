//! A watch is one person's interest in one topic. It is stored first and subscribed after, so it
//! can be made while the source is down.

mod echoes;
mod gaps;
mod making;
mod stopping;
mod tokens;
mod topics;
mod troubles;

use jiff::Timestamp;
use lasthop_db::{Reader, Row, Transaction, sql};
use lasthop_wire::events::Object;
pub use making::{NOT_SERVED, NewWatch, Served};
use serde::Serialize;
pub use stopping::StoppedBy;
pub use topics::{PolledTool, Target, Topic, Wish};
pub use troubles::Trouble;
use utoipa::ToSchema;

use crate::{
    error::{Error, Result},
    subscriptions,
    watcher::Watcher,
    ways::Way,
};

/// `pending`: stored, and the source is not reached yet. `failed`: the source refuses it or is gone,
/// and it may recover.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, strum::Display, strum::EnumString, ToSchema)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum WatchState {
    Pending,
    Active,
    Done,
    Failed,
}

#[derive(Serialize, ToSchema)]
pub struct Watch {
    pub id: String,
    pub person: String,
    #[serde(flatten)]
    pub topic: Topic,
    pub state: WatchState,
    #[serde(rename = "mode")]
    #[schema(required)]
    pub way: Option<Way>,
    /// What went wrong at the source when it was last checked.
    #[schema(required)]
    pub reason: Option<String>,
    pub created_at: Timestamp,
    /// When it ends by itself, if no further event comes.
    #[schema(required)]
    ends_at: Option<Timestamp>,
    #[serde(skip)]
    pub stopped_at: Option<Timestamp>,
    /// Whether its person can undo the stop.
    #[serde(skip)]
    pub is_resumable: bool,
    #[serde(skip)]
    pub subscription_id: Option<String>,
    #[serde(skip)]
    pub reading: Option<String>,
    #[serde(skip)]
    by_assistant: bool,
    #[serde(skip)]
    failing_since: Option<Timestamp>,
    #[serde(skip)]
    refused_since: Option<Timestamp>,
    #[serde(skip)]
    warned_at: Option<Timestamp>,
    #[serde(skip)]
    gap_told_at: Option<Timestamp>,
    #[serde(skip)]
    has_untold_gap: bool,
}

impl Watch {
    pub fn read(row: &Row) -> lasthop_db::Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            person: row.get("person_id")?,
            topic: Topic::read(row)?,
            state: row.parse("state")?,
            way: row.optional_parse("way")?,
            reason: row.optional("reason")?,
            created_at: row.get("created_at")?,
            ends_at: row.optional("ends_at")?,
            stopped_at: row.optional("stopped_at")?,
            is_resumable: row.get("is_resumable")?,
            subscription_id: row.optional("subscription_id")?,
            reading: row.optional("reading")?,
            by_assistant: row.get("by_assistant")?,
            failing_since: row.optional("failing_since")?,
            refused_since: row.optional("refused_since")?,
            warned_at: row.optional("warned_at")?,
            gap_told_at: row.optional("gap_told_at")?,
            has_untold_gap: row.get("has_untold_gap")?,
        })
    }

    pub async fn find(reader: &Reader, id: &str) -> Result<Self> {
        let query = sql("SELECT * FROM watches WHERE id = $1");
        query.bind(id).optional(reader, Self::read).await?.ok_or(Error::NoSuchWatch)
    }

    /// Whether its source has yet to accept it.
    pub fn is_newcomer(&self) -> bool {
        self.way.is_none()
    }

    /// Whether it has ended, and another of its person's watches has taken over its topic.
    pub fn is_replaced_among(&self, all: &[Self]) -> bool {
        let rank = |watch: &Self| (watch.state != WatchState::Done, watch.created_at);
        self.state == WatchState::Done
            && all.iter().any(|other| other.topic == self.topic && rank(other) > rank(self))
    }
}

pub async fn of_person(reader: &Reader, person: &str) -> lasthop_db::Result<Vec<Watch>> {
    sql("SELECT * FROM watches WHERE person_id = $1 ORDER BY created_at, id")
        .bind(person)
        .all(reader, Watch::read)
        .await
}

pub async fn sharing(reader: &Reader, subscription_id: &str) -> lasthop_db::Result<Vec<Watch>> {
    sql("SELECT * FROM watches WHERE subscription_id = $1")
        .bind(subscription_id)
        .all(reader, Watch::read)
        .await
}

/// What its ticket and its latest notice say of a watch's subject.
pub async fn subject_of(reader: &Reader, watch: &Watch) -> lasthop_db::Result<Object> {
    sql("SELECT about, COALESCE((
             SELECT data FROM notices WHERE watch_id = $1 AND kind = 'event' ORDER BY id DESC LIMIT 1
         ), '{}') AS latest FROM watches WHERE id = $1")
    .bind(&watch.id)
    .optional(reader, |row| {
        let (about, latest): (Object, Object) = (row.json("about")?, row.json("latest")?);
        Ok(about.into_iter().chain(latest).collect())
    })
    .await
    .map(Option::unwrap_or_default)
}

/// Those that have not ended or were stopped since then, each with its subject.
pub async fn described(
    reader: &Reader,
    person: &str,
    stopped_since: Timestamp,
) -> lasthop_db::Result<Vec<(Watch, Object)>> {
    let all = of_person(reader, person).await?;
    let is_shown = |watch: &Watch| {
        watch.state != WatchState::Done
            || (watch.stopped_at >= Some(stopped_since) && !watch.is_replaced_among(&all))
    };
    let (shown, mut described) = (Vec::from_iter(all.iter().map(is_shown)), Vec::new());
    for (watch, _) in all.into_iter().zip(shown).filter(|(_, is_shown)| *is_shown) {
        let subject = subject_of(reader, &watch).await?;
        described.push((watch, subject));
    }
    Ok(described)
}

impl Watcher {
    async fn check_now(&self, transaction: &Transaction, watch: &Watch) -> lasthop_db::Result<()> {
        let Some(id) = &watch.subscription_id else { return Ok(()) };
        subscriptions::queue_check(transaction, &watch.topic.source, id, self.clock.now()).await
    }
}
