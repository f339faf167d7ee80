//! "Did this person get told, and if not, why?", from what is on record.

use std::collections::HashSet;

use jiff::Timestamp;
use lasthop_db::FromRow;
use serde::Serialize;

use super::{
    answers,
    ids::{NoticeId, WatchId},
    notice::Content,
    person::PersonId,
    reach::Reach,
    selection::Listed,
    watch::Watch,
};

#[derive(Serialize)]
pub struct Story {
    pub person: PersonId,
    /// Whether the latest news of each watch has reached them, and the latest direct notice.
    pub told: bool,
    pub answer: String,
    pub contacts: Vec<Reach>,
    /// Contacts that they no longer have, masked.
    pub removed: Vec<String>,
    pub watches: Vec<Watch>,
    /// The newest first.
    pub notices: Vec<Told>,
    /// If there are older notices, the id to read before.
    pub older: Option<NoticeId>,
}

#[derive(Serialize)]
pub struct Told {
    pub id: NoticeId,
    /// What the logs of both services call it.
    pub event_id: String,
    pub subject: String,
    pub created_at: Timestamp,
    pub told: bool,
    pub answer: String,
    pub deliveries: Vec<Listed>,
    /// Whether it is the latest news of its watch, or the latest direct notice.
    #[serde(skip)]
    is_latest: bool,
}

#[derive(FromRow)]
pub struct StoredNotice {
    pub id: NoticeId,
    event_id: String,
    created_at: Timestamp,
    seen_at: Option<Timestamp>,
    watch_id: Option<WatchId>,
    #[row(flatten)]
    content: Content,
}

/// What is on record of one person.
pub struct Records {
    pub person: PersonId,
    pub contacts: Vec<Reach>,
    pub removed: Vec<String>,
    pub watches: Vec<Watch>,
    /// The watches that the question names.
    pub named: Vec<WatchId>,
    pub deliveries: Vec<Listed>,
    /// The notices that the question names, the newest first.
    pub notices: Vec<StoredNotice>,
    pub older: Option<NoticeId>,
}

impl Story {
    pub fn of(records: Records, subject_of: impl Fn(&Content) -> String) -> Self {
        let Records { person, contacts, removed, watches, named, mut deliveries, notices, older } =
            records;
        let is_asked_about = |watch: &&Watch| {
            named.contains(&watch.id)
                || notices.iter().any(|notice| notice.watch_id.as_ref() == Some(&watch.id))
        };
        let (replaced, asked_about): (Vec<_>, Vec<_>) =
            watches.iter().filter(is_asked_about).partition(|it| it.is_replaced_among(&watches));

        // No notice of a replaced watch counts as the latest. `None` stands for direct notices.
        let mut covered: HashSet<_> = replaced.iter().map(|it| Some(it.id.clone())).collect();
        let tell = |StoredNotice { id, event_id, created_at, seen_at, watch_id, content }| {
            let deliveries = Vec::from_iter(deliveries.extract_if(.., |it| it.notice == id));
            let (told, answer) = answers::for_notice(seen_at, &deliveries, &contacts);
            let is_news = content.kind.is_news();
            let (is_latest, subject) = (is_news && covered.insert(watch_id), subject_of(&content));
            Told { id, event_id, subject, created_at, told, answer, deliveries, is_latest }
        };
        let notices: Vec<_> = notices.into_iter().map(tell).collect();

        let worst = notices.iter().filter(|it| it.is_latest).min_by_key(|it| it.told);
        let (told, mut answer) = match worst {
            Some(Told { told, answer, subject, .. }) => {
                let latest = format!("{answer} That is about “{subject}”.");
                answers::with_news(*told, latest, &asked_about)
            }
            None => (false, answers::without_news(&asked_about, &contacts)),
        };
        if contacts.is_empty() && !removed.is_empty() {
            answer = answers::with_removed(&answer, &removed);
        }
        Self { person, told, answer, contacts, removed, watches, notices, older }
    }
}
