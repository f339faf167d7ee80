//! "Did this person get told, and if not, why?"

use std::collections::HashSet;

use jiff::Timestamp;
use lasthop_channels::email::EmailAddress;
use lasthop_db::{Result, sql};
use serde::Serialize;
use serde_json::json;

use super::{Listed, Reach, Selection, selections::containing};
use crate::{
    contacts::{self, Address, ContactState},
    deliveries::DeliveryState,
    letters::Content,
    notices::Kind,
    people::{self, Person},
    profiles::{Links, News},
    watcher::Watcher,
    watches::{self, Watch, WatchState},
};

const NO_CONTACT: &str = "They have given no contact.";
const MOST_PEOPLE: u32 = 20;
const MOST_NOTICES: u32 = 20;
const MOST_DELIVERIES: u32 = 500;

#[derive(Serialize)]
pub struct Story {
    pub person: String,
    /// Whether the latest news of each watch has reached them, and the latest direct notice.
    pub told: bool,
    pub answer: String,
    pub contacts: Vec<Reach>,
    /// Contacts that they no longer have, masked.
    pub removed: Vec<String>,
    pub watches: Vec<Watch>,
    /// The newest first.
    pub notices: Vec<Told>,
}

#[derive(Serialize)]
pub struct Told {
    pub id: i64,
    /// What the logs of both services call it.
    pub event_id: String,
    pub subject: String,
    pub created_at: Timestamp,
    pub told: bool,
    pub answer: String,
    pub deliveries: Vec<Listed>,
    /// Whether it is the latest news of its watch, or the latest direct notice.
    #[serde(skip)]
    stands: bool,
}

impl Watcher {
    /// `wanted` is a person's id or email address. Or else it is the id of a watch or an event, or
    /// a value in either, such as a reference, and only the notices that it names are told of.
    pub async fn stories(&self, wanted: &str) -> Result<Vec<Story>> {
        let (wanted, database) = (wanted.trim(), &self.database);
        let identity = wanted.parse::<EmailAddress>().ok().map(|it| Address::Email(it).identity());
        let mut found: Vec<String> = sql("SELECT id FROM people WHERE id = $1
             UNION SELECT person_id FROM contacts WHERE identity = $2
             UNION SELECT person_id FROM contacts WHERE former_identity = $2 ORDER BY 1 LIMIT $3")
        .bind(wanted)
        .bind(identity)
        .bind(MOST_PEOPLE)
        .all(database, |row| row.get("id"))
        .await?;
        let about = found.is_empty().then_some(wanted);
        if about.is_some() {
            found = sql("SELECT person_id FROM watches
                     WHERE id = $1 OR LOWER(arguments || about) LIKE LOWER($2) ESCAPE '!'
                 UNION SELECT person_id FROM notices WHERE event_id = $1 OR LOWER(data) LIKE LOWER($2) ESCAPE '!'
                 ORDER BY 1 LIMIT $3")
                .bind(wanted)
                .bind(as_a_value(wanted))
                .bind(MOST_PEOPLE)
                .all(database, |row| row.get("person_id"))
                .await?;
        }
        let mut stories = Vec::new();
        for id in found {
            if let Some(person) = people::known_as(database, &id).await? {
                stories.push(self.story(&person, about).await?);
            }
        }
        Ok(stories)
    }

    async fn story(&self, person: &Person, about: Option<&str>) -> Result<Story> {
        let (id, database) = (person.id.as_str(), &self.database);
        let mut contacts = Vec::new();
        for contact in contacts::of(database, id).await? {
            contacts.push(Reach::of(database, &contact).await?);
        }
        let removed = contacts::removed_of(database, id).await?;
        let watches = watches::of_person(database, id).await?;
        let named: Vec<String> = sql("SELECT id FROM watches WHERE person_id = $1
                 AND ($2 IS NULL OR id = $2 OR LOWER(arguments || about) LIKE LOWER($3) ESCAPE '!')")
            .bind(id)
            .bind(about)
            .bind(about.map(as_a_value))
            .all(database, |row| row.get("id"))
            .await?;
        let theirs = Selection { person: Some(id.into()), ..Selection::default() };
        let mut deliveries = theirs.page(database, None, MOST_DELIVERIES).await?;
        let stored = sql("SELECT notices.id, event_id, notices.created_at, seen_at, watch_id, kind, source, target, value, data
             FROM notices LEFT JOIN watches ON watches.id = watch_id
             WHERE notices.person_id = $1 AND ($2 IS NULL OR watch_id = $2 OR event_id = $2
                 OR LOWER(data || COALESCE(arguments, '')) LIKE LOWER($3) ESCAPE '!')
             ORDER BY notices.id DESC LIMIT $4")
            .bind(id)
            .bind(about)
            .bind(about.map(as_a_value))
            .bind(MOST_NOTICES)
            .all(database, |row| {
                let ids = (row.get::<i64>("id")?, row.get("event_id")?, row.optional::<String>("watch_id")?);
                Ok((ids, Content::read(row)?, row.get("created_at")?, row.optional("seen_at")?))
            })
            .await?;

        let is_asked_about = |watch: &&Watch| {
            named.contains(&watch.id)
                || stored.iter().any(|((.., of), ..)| of.as_ref() == Some(&watch.id))
        };
        let asked_about = watches.iter().filter(is_asked_about);
        let (replaced, asked_about): (Vec<_>, Vec<_>) =
            asked_about.partition(|watch| watch.is_replaced_among(&watches));
        let mut notices = Vec::new();
        let mut threads: HashSet<_> = replaced.iter().map(|it| Some(it.id.clone())).collect();
        for ((id, event_id, watch), content, created_at, seen_at) in stored {
            let deliveries = Vec::from_iter(deliveries.extract_if(.., |it| it.notice == id));
            let (told, answer) = judge(seen_at, &deliveries, &contacts);
            let stands =
                matches!(content.kind, Kind::Event | Kind::Direct) && threads.insert(watch);
            let subject = self.subject_of(&content, person);
            notices.push(Told {
                id,
                event_id,
                subject,
                created_at,
                told,
                answer,
                deliveries,
                stands,
            });
        }
        let (told, mut answer) = conclude(&notices, &asked_about, &contacts);
        if contacts.is_empty() && !removed.is_empty() {
            let gone = format!("Their contacts have been removed: {}.", removed.join(", "));
            answer = match answer.contains(NO_CONTACT) {
                true => answer.replace(NO_CONTACT, &gone),
                false => format!("{answer} {gone}"),
            };
        }
        Ok(Story { person: id.into(), told, answer, contacts, removed, watches, notices })
    }

    fn subject_of(&self, content: &Content, person: &Person) -> String {
        let news = News { locale: Some("en"), ..self.news_of(content, person) };
        let worded = self.profile_for(content).map(|it| it.word(&news, Links::default()).subject);
        worded.unwrap_or_else(|fault| fault.to_string())
    }
}

/// A whole JSON string, so that `RIV-1` does not find `RIV-12`.
fn as_a_value(text: &str) -> String {
    containing(&json!(text).to_string())
}

fn judge(seen_at: Option<Timestamp>, deliveries: &[Listed], contacts: &[Reach]) -> (bool, String) {
    let first_in =
        |state| deliveries.iter().filter(|it| it.state == state).min_by_key(|it| it.reminder);
    let because = |it: &Listed| {
        it.reason
            .clone()
            .unwrap_or("it waits for its turn, or `lasthop serve` is not running".into())
    };
    let answer = if let Some(at) = seen_at {
        return (true, format!("Yes. They saw it at {at:.0}."));
    } else if let Some(Listed { to, sent_at: Some(at), .. }) = first_in(DeliveryState::Sent) {
        return (
            true,
            format!("Yes. It was sent to {to} at {at:.0}, and is not known to have been seen."),
        );
    } else if let Some(queued) = first_in(DeliveryState::Queued) {
        format!("Not yet. It is queued for {}: {}.", queued.to, because(queued))
    } else if let Some(ended) = first_in(DeliveryState::Failed).or(deliveries.first()) {
        format!("No. The delivery to {} is {}: {}.", ended.to, ended.state, because(ended))
    } else {
        format!(
            "No. {}",
            unreachable(contacts).unwrap_or("They had no active contact at the time.".into())
        )
    };
    (false, answer)
}

/// The answer for all that was asked about.
fn conclude(notices: &[Told], watches: &[&Watch], contacts: &[Reach]) -> (bool, String) {
    let Some(Told { told, answer, subject, .. }) =
        notices.iter().filter(|it| it.stands).min_by_key(|it| it.told)
    else {
        return (false, without_news(watches, contacts));
    };
    let latest = format!("{answer} That is about “{subject}”.");
    match stopped_watch(watches) {
        Some(stopped) if watches.iter().all(|it| it.stopped_at.is_some()) => {
            (false, format!("Not any more. {stopped} Of the last news before that: {latest}"))
        }
        stopped => {
            let caveat = broken_watch(watches).or(stopped);
            (
                *told,
                caveat
                    .iter()
                    .fold(latest, |all, it| format!("{all} Later news may be missing. {it}")),
            )
        }
    }
}

fn stopped_watch(watches: &[&Watch]) -> Option<String> {
    let (watch, at) = watches.iter().find_map(|it| Some((it, it.stopped_at?)))?;
    let whose = if watch.is_resumable { ", which they can undo on their page" } else { "" };
    Some(format!("Watch {} was stopped at {at:.0}{whose}.", watch.id))
}

fn broken_watch(watches: &[&Watch]) -> Option<String> {
    let is_broken = |it: &&&Watch| {
        it.state != WatchState::Done && (it.state != WatchState::Active || it.reason.is_some())
    };
    let Watch { id, state, reason, .. } = watches.iter().find(is_broken)?;
    Some(format!(
        "Watch {id} is {state}: {}.",
        reason.as_deref().unwrap_or("its source has not been asked yet")
    ))
}

fn without_news(watches: &[&Watch], contacts: &[Reach]) -> String {
    let also = unreachable(contacts).map_or(String::new(), |why| format!(" {why}"));
    let is_waiting = watches.iter().any(|watch| watch.state != WatchState::Done);
    let cause = match (broken_watch(watches), stopped_watch(watches)) {
        (Some(broken), _) => broken,
        (_, Some(stopped)) if !is_waiting => return format!("No. {stopped}{also}"),
        _ if is_waiting => "They are waiting for news from the source.".into(),
        _ => "They have no watch that is running.".into(),
    };
    format!("There has been nothing to tell. {cause}{also}")
}

fn unreachable(contacts: &[Reach]) -> Option<String> {
    let states = Vec::from_iter(contacts.iter().map(Reach::in_words));
    match contacts {
        [] => Some(NO_CONTACT.into()),
        _ if contacts.iter().any(|contact| contact.state == ContactState::Active) => None,
        _ => Some(format!("They have no active contact: {}.", states.join(", "))),
    }
}
