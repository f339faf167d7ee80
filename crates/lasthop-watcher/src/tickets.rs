//! A ticket is how a source lets a browser watch something. We ask the source what it is good for,
//! at the URL that our own config gives, and add the watch to its holder's person.

use jiff::SignedDuration;
use lasthop_db::{Reader, Transaction, sql};
use lasthop_net::read_capped;
use lasthop_serve::tokens::{random_id, sha256_hex};
use lasthop_wire::{
    events::canonical,
    handoff::{Grant, Redemption},
};
use reqwest::StatusCode;
use serde_json::json;

use crate::{
    error::Error,
    followups::endings,
    links::{Authority, Pass},
    people::{self, Person, PersonId, Preferences},
    sources::Source,
    watcher::Watcher,
    watches::{self, NewWatch, Topic, Wish},
};

const TRIES: usize = 2;
const LARGEST_GRANT: usize = 16 << 10;
/// A source's tickets must expire sooner than this.
pub const REMEMBERED_FOR: SignedDuration = SignedDuration::from_hours(24);

#[derive(Debug, thiserror::Error)]
pub enum Unredeemed {
    #[error("the source refused the ticket")]
    Refused,
    #[error("the ticket has been used")]
    Used,
    /// The ticket may still be good.
    #[error("{0}")]
    Unsure(String),
}

impl<E: Into<Error>> From<E> for Unredeemed {
    fn from(error: E) -> Self {
        Self::Unsure(error.into().to_string())
    }
}

impl Watcher {
    /// The same ticket twice gives the same pass, as a second tap must.
    pub async fn redeem(
        &self,
        source: &str,
        redemption: &Redemption,
        locale: &str,
    ) -> Result<Pass, Unredeemed> {
        let at = self.sources.get(source).ok_or(Unredeemed::Refused)?;
        let mut grant = ask(at, redemption).await;
        for _ in 1..TRIES {
            if matches!(grant, Err(Unredeemed::Unsure(_))) {
                grant = ask(at, redemption).await;
            }
        }
        let Grant { event, arguments, about, holder } = grant?;
        let (event, arguments) = (Some(event), Some(arguments));
        let topic =
            Wish { source: source.to_owned(), event, arguments, ..Wish::default() }.into_topic()?;
        let hash = sha256_hex(format!("{source} {}", redemption.ticket));

        let (transaction, now) = (self.database.write().await?, self.clock.now());
        if let Some(pass) = earlier_use(&transaction, &hash).await? {
            return pass.ok_or(Unredeemed::Used);
        }
        let person = self.person_for(&transaction, holder, &topic, locale).await?;
        sql("INSERT INTO tickets (hash, used_at, person_id, link_round) VALUES ($1, $2, $3, $4)")
            .bind(hash)
            .bind(now)
            .bind(person.id.as_str())
            .bind(person.link_round)
            .run(&transaction)
            .await?;
        endings::review_at(&transaction, person.id.as_str(), now + endings::UNUSED_FOR).await?;
        let all = watches::of_person(&transaction, person.id.as_str()).await?;
        match all
            .iter()
            .find(|it| it.topic == topic && it.is_resumable && !it.is_replaced_among(&all))
        {
            Some(stopped) => self.resume_in(&transaction, stopped).await?,
            None => {
                let new = NewWatch { about, ..NewWatch::of(person.id.clone(), topic) };
                self.add_watch(&transaction, new).await?;
            }
        }
        transaction.commit().await?;
        Ok(Pass::new(&person, Authority::Ticket, now))
    }

    /// A ticket that names no holder makes a new person, whose mails are rationed by its topic.
    async fn person_for(
        &self,
        transaction: &Transaction,
        holder: Option<String>,
        topic: &Topic,
        locale: &str,
    ) -> Result<Person, Error> {
        let holder = holder.filter(|holder| !holder.trim().is_empty());
        let hash = |name: &str| sha256_hex(json!([topic.source, name]).to_string());
        let key = match &holder {
            Some(holder) => hash(holder),
            None => format!("{}{}", people::NO_HOLDER, hash(&canonical(&topic.arguments))),
        };
        if holder.is_some()
            && let Some(person) = held_by(transaction, &key, topic).await?
        {
            return Ok(person);
        }
        let id = PersonId::try_from(random_id("person")).expect("a short line");
        people::create(transaction, &id, Some(key)).await?;
        let locale = Some(Some(locale.to_owned()));
        self.prefer(transaction, &id, Preferences { locale, ..Default::default() }).await?;
        people::find(transaction, id.as_str()).await
    }
}

/// A migrated database may have several, who had no contact in common. One who can be reached
/// comes first, then the one who watches this already, then the one with the newest contact.
async fn held_by(
    reader: &Reader,
    holder: &str,
    topic: &Topic,
) -> lasthop_db::Result<Option<Person>> {
    sql("SELECT id AS person_id, people.* FROM people WHERE holder = $1 ORDER BY
             EXISTS (SELECT id FROM contacts WHERE person_id = people.id AND confirmed = 1
                 AND awaits_approval = 0 AND removal IS NULL) DESC,
             EXISTS (SELECT id FROM watches WHERE person_id = people.id AND arguments = $2) DESC,
             (SELECT COALESCE(MAX(created_at), 0) FROM contacts WHERE person_id = people.id) DESC
         LIMIT 1")
    .bind(holder)
    .bind(canonical(&topic.arguments))
    .optional(reader, Person::read)
    .await
}

/// `Some(None)` if the ticket has been used, and its person is gone.
async fn earlier_use(reader: &Reader, hash: &str) -> lasthop_db::Result<Option<Option<Pass>>> {
    sql("SELECT person_id, people.*, used_at, tickets.link_round AS round_then
         FROM tickets LEFT JOIN people ON people.id = person_id WHERE hash = $1")
    .bind(hash)
    .optional(reader, |row| {
        if row.optional::<String>("person_id")?.is_none() {
            return Ok(None);
        }
        let mut person = Person::read(row)?;
        person.link_round = row.get("round_then")?;
        Ok(Some(Pass::new(&person, Authority::Ticket, row.get("used_at")?)))
    })
    .await
}

async fn ask(source: &Source, redemption: &Redemption) -> Result<Grant, Unredeemed> {
    let url = source.tickets_url.as_ref().ok_or(Unredeemed::Refused)?;
    let unreachable = |error: reqwest::Error| Unredeemed::Unsure(error.without_url().to_string());
    let response = source.post(url, |request| request.json(redemption)).await;
    let response = response.map_err(|error| Unredeemed::Unsure(error.to_string()))?;
    match response.status() {
        StatusCode::OK => {
            let body = read_capped(response, LARGEST_GRANT).await.map_err(unreachable)?;
            serde_json::from_slice(&body.unwrap_or_default())
                .map_err(|_| Unredeemed::Unsure("the source's answer is no grant".into()))
        }
        StatusCode::CONFLICT => Err(Unredeemed::Used),
        StatusCode::GONE | StatusCode::UNPROCESSABLE_ENTITY => Err(Unredeemed::Refused),
        status => Err(Unredeemed::Unsure(format!("the source answered {status}"))),
    }
}
