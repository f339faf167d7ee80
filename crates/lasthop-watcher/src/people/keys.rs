//! Makes and revokes API keys. A key is shown once, and only its hash is kept.

use anyhow::ensure;
use jiff::Timestamp;
use lasthop_db::{Database, Transaction};
use lasthop_serve::tokens::Token;

use crate::{
    model::{
        api_key::Role,
        error::{Error, Result, invalid},
        person::PersonId,
    },
    store::{
        api_keys::{self, NewKey},
        locking,
    },
};

pub async fn create(database: &Database, name: &str, role: Role) -> anyhow::Result<Token> {
    ensure!(
        !name.trim().is_empty(),
        "give the key a name, such as that of the host which will use it"
    );
    // One insert of a key that is nobody's, so it needs no lock.
    let transaction = database.write().await?;
    let key = add(&transaction, name, role, None).await?;
    Ok(transaction.commit().await.map(|()| key)?)
}

/// A person has only one key, so making another is how to withdraw it.
pub async fn replace_for_person(
    database: &Database,
    person: &PersonId,
    name: &str,
) -> Result<Token> {
    let transaction = database.write().await?;
    locking::person(&transaction, person).await?.ok_or(Error::NoSuchPerson)?;
    api_keys::delete_of(&transaction, person).await?;
    let key = add(&transaction, name, Role::Person, Some(person)).await?;
    Ok(transaction.commit().await.map(|()| key)?)
}

/// Gives the key's name.
pub async fn revoke(database: &Database, id: &str) -> Result<String> {
    // One statement, so it needs no lock.
    let transaction = database.write().await?;
    match api_keys::delete(&transaction, id.trim()).await? {
        Some(name) => Ok(transaction.commit().await.map(|()| name)?),
        None => invalid("there is no key with that id: see `lasthop key list`"),
    }
}

async fn add(
    transaction: &Transaction,
    name: &str,
    role: Role,
    person: Option<&PersonId>,
) -> lasthop_db::Result<Token> {
    let key = Token::generate("lh");
    let new = NewKey { key: &key, name: name.trim(), role, person };
    api_keys::insert(transaction, new, Timestamp::now()).await?;
    Ok(key)
}
