//! The bearer tokens that the command line issues. They need no identity provider.

use jiff::Timestamp;
use lasthop_db::sql;
use lasthop_serve::tokens::Token;
use serde::Serialize;

use crate::{
    Office, Role,
    error::{Result, refuse},
    principals::Principal,
};

const ID_LENGTH: usize = 12;

#[derive(Serialize)]
pub struct Issued {
    /// The start of its hash.
    pub id: String,
    pub name: String,
    pub role: String,
    pub created_at: Timestamp,
}

impl Office {
    /// The token is shown once. Only its hash is kept.
    pub async fn create_token(&self, name: &str, role: Role) -> Result<Token> {
        let (principal, token) = (Principal::new(name, role)?, Token::generate("po"));
        let transaction = self.database.write().await?;
        sql("INSERT INTO tokens (hash, name, role, created_at) VALUES ($1, $2, $3, $4)")
            .bind(token.hash())
            .bind(principal.name())
            .bind(role.to_string())
            .bind(self.clock.now())
            .run(&transaction)
            .await?;
        transaction.commit().await?;
        Ok(token)
    }

    pub(crate) async fn holder_of(&self, token: &Token) -> lasthop_db::Result<Option<Principal>> {
        let query = sql("SELECT name, role FROM tokens WHERE hash = $1").keyed();
        query.bind(token.hash()).optional(&self.database, Principal::read).await
    }

    pub(crate) async fn tokens(&self) -> lasthop_db::Result<Vec<Issued>> {
        sql("SELECT * FROM tokens ORDER BY created_at, hash")
            .all(&self.database, |row| {
                let id = row.get::<String>("hash")?[..ID_LENGTH].to_owned();
                Ok(Issued {
                    id,
                    name: row.get("name")?,
                    role: row.get("role")?,
                    created_at: row.get("created_at")?,
                })
            })
            .await
    }

    /// Its sessions end with it, and with its holder's last token so do their webhooks.
    pub(crate) async fn revoke_token(&self, id: &str) -> Result<Principal> {
        let transaction = self.database.write().await?;
        let removal = sql("DELETE FROM tokens WHERE SUBSTR(hash, 1, 12) = $1 RETURNING name, role");
        let Some(holder) = removal.bind(id.trim()).optional(&transaction, Principal::read).await?
        else {
            return refuse("There is no token with that id: see `permit-office token list`.");
        };
        sql("DELETE FROM subscriptions WHERE principal = $1 AND NOT EXISTS (SELECT hash FROM tokens WHERE name = $2 AND role = $3)")
            .bind(holder.to_string())
            .bind(holder.name())
            .bind(holder.role.to_string())
            .run(&transaction)
            .await?;
        Ok(transaction.commit().await.map(|()| holder)?)
    }
}
