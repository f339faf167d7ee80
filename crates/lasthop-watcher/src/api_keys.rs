//! The keys of hosts and operators, and those that open `/mcp` for one person.

use anyhow::ensure;
use jiff::Timestamp;
use lasthop_db::{Database, Reader, Transaction, sql};
use lasthop_serve::tokens::Token;
use serde::Serialize;

use crate::{
    Config,
    error::{Result, invalid},
    people::{self, PersonId},
    watcher::Watcher,
};

const ID_LENGTH: usize = 12;

#[derive(
    Clone, Copy, PartialEq, Eq, Serialize, clap::ValueEnum, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    /// Calls the API, and may read /metrics
    Host,
    /// Opens the page at /operator, and may read /metrics
    Operator,
    /// Only reads /metrics
    Metrics,
    /// Opens /mcp for one person
    #[value(skip)]
    Person,
}

pub struct Holder {
    pub role: Role,
    pub person: Option<PersonId>,
}

#[derive(Serialize)]
pub struct Issued {
    /// The start of its hash.
    pub id: String,
    pub name: String,
    pub role: Role,
    pub person: Option<String>,
    pub created_at: Timestamp,
}

/// For a host.
pub async fn create_key(config: &Config, name: &str) -> anyhow::Result<Token> {
    let database = config.open_database().await?;
    let key = create(&database, name, Role::Host).await;
    database.close().await;
    key
}

/// The key is shown once. Only its hash is kept.
pub async fn create(database: &Database, name: &str, role: Role) -> anyhow::Result<Token> {
    ensure!(
        !name.trim().is_empty(),
        "give the key a name, such as that of the host which will use it"
    );
    let transaction = database.write().await?;
    let key = add(&transaction, name, role, None).await?;
    Ok(transaction.commit().await.map(|()| key)?)
}

impl Watcher {
    /// A person has one, so making another is how to withdraw it.
    pub async fn replace_key_of(&self, person: &PersonId, name: &str) -> Result<Token> {
        let (transaction, person) = (self.database.write().await?, person.as_str());
        people::find(&transaction, person).await?;
        sql("DELETE FROM api_keys WHERE person_id = $1").bind(person).run(&transaction).await?;
        let key = add(&transaction, name, Role::Person, Some(person)).await?;
        Ok(transaction.commit().await.map(|()| key)?)
    }

    pub async fn keys(&self) -> lasthop_db::Result<Vec<Issued>> {
        sql("SELECT * FROM api_keys ORDER BY created_at, hash")
            .all(&self.database, |row| {
                Ok(Issued {
                    id: row.get::<String>("hash")?[..ID_LENGTH].to_owned(),
                    name: row.get("name")?,
                    role: row.parse("role")?,
                    person: row.optional("person_id")?,
                    created_at: row.get("created_at")?,
                })
            })
            .await
    }

    /// Gives its name.
    pub async fn revoke_key(&self, id: &str) -> Result<String> {
        let transaction = self.database.write().await?;
        let removal = sql("DELETE FROM api_keys WHERE SUBSTR(hash, 1, 12) = $1 RETURNING name");
        match removal.bind(id.trim()).optional(&transaction, |row| row.get("name")).await? {
            Some(name) => Ok(transaction.commit().await.map(|()| name)?),
            None => invalid("there is no key with that id: see `lasthop key list`"),
        }
    }
}

async fn add(
    transaction: &Transaction,
    name: &str,
    role: Role,
    person: Option<&str>,
) -> lasthop_db::Result<Token> {
    let key = Token::generate("lh");
    sql("INSERT INTO api_keys (hash, name, person_id, created_at, role) VALUES ($1, $2, $3, $4, $5)")
        .bind(key.hash())
        .bind(name.trim())
        .bind(person)
        .bind(Timestamp::now())
        .bind(role.to_string())
        .run(transaction)
        .await?;
    Ok(key)
}

pub async fn holder_of(reader: &Reader, key: &Token) -> Result<Option<Holder>> {
    let query =
        sql("SELECT role, person_id FROM api_keys WHERE hash = $1").keyed().bind(key.hash());
    let read = |row: &lasthop_db::Row| {
        Ok(Holder { role: row.parse("role")?, person: row.optional_parse("person_id")? })
    };
    Ok(query.optional(reader, read).await?)
}
