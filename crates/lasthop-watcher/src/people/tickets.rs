//! Redeems a ticket: asks its source what it is good for, at the URL that our own config gives, and
//! adds the watch to its holder's person.

use std::sync::Arc;

use jiff::Timestamp;
use lasthop_db::{Clock, Database, Transaction};
use lasthop_net::read_capped;
use lasthop_serve::tokens::random_id;
use lasthop_wire::handoff::{Grant, Redemption};
use reqwest::StatusCode;

use super::preferences;
use crate::{
    model::{
        error::Error,
        link::{Authority, Pass},
        person::{HolderHash, Person, PersonId, Preferences, UNUSED_FOR},
        request::WatchRequest,
        subscription::Access,
        ticket::{RedeemError, TicketHash, watch_to_resume},
        topic::Topic,
    },
    store::{locking, locks::HOLDER, people, tickets, watches},
    watching::{NewWatch, Source, Sources, Watches},
};

const TRIES: usize = 2;
const LARGEST_GRANT: usize = 16 << 10;

#[derive(Clone)]
pub struct Tickets {
    pub database: Arc<Database>,
    pub clock: Clock,
    pub sources: Sources,
    pub watches: Watches,
}

impl Tickets {
    /// The same ticket twice gives the same pass, as a second tap must.
    pub async fn redeem(
        &self,
        source: &str,
        redemption: &Redemption,
        locale: &str,
    ) -> Result<Pass, RedeemError> {
        let issuer = self.sources.get(source).ok_or(RedeemError::Refused)?;
        let Grant { event, arguments, about, holder } = ask(issuer, redemption).await?;
        let (source, event, arguments) = (source.to_owned(), Some(event), Some(arguments));
        let (topic, terms) =
            WatchRequest { source, event, arguments, ..Default::default() }.read()?;
        let hash = TicketHash::of(&topic.source, &redemption.ticket);
        let holder = HolderHash::of(holder.as_deref(), &topic);

        let (transaction, now) = (self.database.write().await?, self.clock.now());
        HOLDER.take(&transaction, [&holder]).await?;
        if let Some(used) = tickets::find(&transaction, &hash).await? {
            return used.into_pass();
        }
        self.watches.lock_topic(&transaction, &topic).await?;
        let person = person_for(&transaction, &holder, &topic, locale, now).await?;
        tickets::insert(&transaction, &hash, &person, now).await?;
        people::set_review_at(&transaction, &person.id, now + UNUSED_FOR).await?;
        match watch_to_resume(&watches::of_person(&transaction, &person.id).await?, &topic) {
            Some(stopped) => {
                self.watches.resume_in(&transaction, stopped, Access::Configured).await?
            }
            None => {
                let new = NewWatch { about, ..NewWatch::on(person.id.clone(), topic, terms) };
                self.watches.add(&transaction, &new, Access::Configured).await?;
            }
        }
        transaction.commit().await?;
        Ok(Pass::new(&person, Authority::Ticket, now))
    }
}

/// Locks the person. Nobody erases or merges them before that, since the caller holds their holder.
async fn person_for(
    transaction: &Transaction,
    holder: &HolderHash,
    topic: &Topic,
    locale: &str,
    now: Timestamp,
) -> Result<Person, Error> {
    if holder.is_named()
        && let Some(person) = tickets::person_of(transaction, holder, topic).await?
    {
        return locking::person(transaction, &person.id).await?.ok_or(Error::NoSuchPerson);
    }
    let id = PersonId::try_from(random_id("person")).expect("a short line");
    people::create(transaction, &id, Some(holder)).await?;
    let language = Preferences { locale: Some(Some(locale.to_owned())), ..Default::default() };
    preferences::apply(transaction, &id, language, now).await?;
    people::require(transaction, &id).await
}

async fn ask(source: &Source, redemption: &Redemption) -> Result<Grant, RedeemError> {
    let mut grant = ask_once(source, redemption).await;
    for _ in 1..TRIES {
        if matches!(grant, Err(RedeemError::Unsure(_))) {
            grant = ask_once(source, redemption).await;
        }
    }
    grant
}

async fn ask_once(source: &Source, redemption: &Redemption) -> Result<Grant, RedeemError> {
    let url = source.tickets_url.as_ref().ok_or(RedeemError::Refused)?;
    let unreachable = |error: reqwest::Error| RedeemError::Unsure(error.without_url().to_string());
    let response = source.post(url, |request| request.json(redemption)).await;
    let response = response.map_err(|error| RedeemError::Unsure(error.to_string()))?;
    match response.status() {
        StatusCode::OK => {
            let body = read_capped(response, LARGEST_GRANT).await.map_err(unreachable)?;
            serde_json::from_slice(&body.unwrap_or_default())
                .map_err(|_| RedeemError::Unsure("the source's answer is no grant".into()))
        }
        StatusCode::CONFLICT => Err(RedeemError::Used),
        StatusCode::GONE | StatusCode::UNPROCESSABLE_ENTITY => Err(RedeemError::Refused),
        status => Err(RedeemError::Unsure(format!("the source answered {status}"))),
    }
}
