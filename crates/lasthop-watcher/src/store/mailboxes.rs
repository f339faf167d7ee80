//! How far each IMAP folder has been read.

use lasthop_channels::email::Position;
use lasthop_db::{Reader, Result, Transaction, sql};

pub async fn position(reader: &Reader, name: &str) -> Result<Option<Position>> {
    let query = sql("SELECT validity, next_uid FROM mailboxes WHERE name = $1").bind(name);
    let found: Option<(u32, u32)> = query.optional(reader).await?;
    Ok(found.map(|(validity, next_uid)| Position { validity, next_uid }))
}

pub async fn set_position(transaction: &Transaction, name: &str, position: Position) -> Result<()> {
    sql("INSERT INTO mailboxes (name, validity, next_uid) VALUES ($1, $2, $3)
             ON CONFLICT (name) DO UPDATE SET validity = $2, next_uid = $3")
    .bind(name)
    .bind(position.validity)
    .bind(position.next_uid)
    .execute(transaction)
    .await
}
