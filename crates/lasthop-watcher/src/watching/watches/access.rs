//! Which credential a watch gets: its own token, else its person's sign-in, else the config's.

use lasthop_db::{Reader, Transaction};
use lasthop_serve::tokens::Token;

use crate::{
    model::{
        error::{Result, invalid},
        grant::Grant,
        person::PersonId,
        subscription::Access,
        watch::Author,
    },
    store,
    watching::sources::Source,
};

pub async fn grant_of(
    reader: &Reader,
    person: &PersonId,
    source: &Source,
) -> Result<Option<Grant>> {
    let all = store::grants::of_person(reader, person).await?;
    Ok(all.into_iter().find(|grant| grant.source == source.name && source.url().is_some()))
}

pub async fn choose<'a>(
    reader: &Reader,
    source: &Source,
    (person, author): (&'a PersonId, Author),
    token: Option<&'a Token>,
) -> Result<Access<'a>> {
    if let Some(token) = token {
        return Ok(Access::Token(person, token));
    }
    let owner = grant_of(reader, person, source).await?.and_then(|grant| grant.owner);
    if author == Author::Assistant && !source.is_open_to_assistant(owner.is_some()) {
        return invalid("source: it is closed to assistants");
    }
    Ok(owner.map_or(Access::Configured, Access::SignedIn))
}

/// Once the person is locked. A sign-in since [`choose`] has not seen the watch, so all begins again.
pub async fn confirm(
    transaction: &Transaction,
    source: &Source,
    person: &PersonId,
    chosen: &Access<'_>,
) -> Result<()> {
    let may_have_raced = transaction.has_rivals() && matches!(chosen, Access::Configured);
    if may_have_raced && grant_of(transaction, person, source).await?.is_some() {
        return Err(lasthop_db::Error::Deadlock.into());
    }
    Ok(())
}
