//! What whoever makes a watch should know, or the person will not get what they expect.

use lasthop_db::{Reader, Result};

use crate::{
    ledger::Policy,
    model::{
        delivery::{Delivery, DeliveryState},
        digest::Digest,
        paging::Paging,
        person::PersonId,
        terms::Terms,
        watch::Author,
    },
    store::{contacts, listings, people},
};

const NOTICES_LOOKED_AT: u32 = 5;

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum Advice {
    #[strum(
        serialize = "The person cannot be reached: they have no contact that is confirmed and on."
    )]
    NoContact,
    #[strum(
        serialize = "The person cannot be reached just now: the last message to them did not go out."
    )]
    MessagesFail,
    #[strum(
        serialize = "The person has no time zone, so the digest's time is UTC. They can choose one on their settings page."
    )]
    NoTimeZone,
    #[strum(
        serialize = "Messages will not show the label: the operator has not set `own_words` in [assistants]."
    )]
    LabelIsWithheld,
    #[strum(serialize = "The watch waits until the person has signed in to its source.")]
    NeedsSignIn,
}

impl Advice {
    pub async fn on(
        reader: &Reader,
        person: &PersonId,
        terms: &Terms,
        author: Author,
        policy: &Policy,
    ) -> Result<Vec<Self>> {
        let needs_zone = matches!(terms.digest, Some(Digest::At(_)));
        let lacks_zone =
            needs_zone && people::find(reader, person).await?.is_none_or(|it| it.zone().is_none());
        let is_silenced = author != Author::Host && !policy.assistants.let_speak(author);
        let all = [
            (lacks_zone, Self::NoTimeZone),
            (is_silenced && terms.label.is_some(), Self::LabelIsWithheld),
        ];
        let others = all.into_iter().filter_map(|(holds, advice)| holds.then_some(advice));
        Ok(Self::on_reach(reader, person).await?.into_iter().chain(others).collect())
    }

    pub async fn on_reach(reader: &Reader, person: &PersonId) -> Result<Option<Self>> {
        if contacts::active_of(reader, person).await?.is_empty() {
            return Ok(Some(Self::NoContact));
        }
        Ok(last_message_failed(reader, person).await?.then_some(Self::MessagesFail))
    }

    pub fn in_words(all: &[Self]) -> Option<String> {
        (!all.is_empty()).then(|| Vec::from_iter(all.iter().map(Self::to_string)).join(" "))
    }
}

async fn last_message_failed(reader: &Reader, person: &PersonId) -> Result<bool> {
    let latest = listings::of_person(reader, person, Paging::new(None, NOTICES_LOOKED_AT)).await?;
    let was_tried = |it: &Delivery| it.attempts > 0 && it.state != DeliveryState::Cancelled;
    let tried = latest.notices.iter().rfind(|notice| notice.deliveries.iter().any(was_tried));
    Ok(tried
        .is_some_and(|notice| notice.deliveries.iter().all(|it| it.state != DeliveryState::Sent)))
}
