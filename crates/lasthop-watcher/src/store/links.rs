//! What decides whether a signed link still holds, and whom it stands for.

use lasthop_db::{Reader, Result, Transaction, sql};

use crate::model::person::PersonId;

/// Ends the person's sign-up links, and the links that tickets have led to.
pub async fn spend_all(transaction: &Transaction, person: &PersonId) -> Result<()> {
    let update = sql("UPDATE people SET link_round = link_round + 1 WHERE id = $1");
    update.bind(person).execute(transaction).await
}

/// A link may hold the handle, or a contact's id, of someone who has since been merged into another
/// person. Gives what `id` now stands for, which is usually itself.
pub async fn resolve_alias(reader: &Reader, id: &str) -> Result<String> {
    let alias = sql("SELECT stands_for FROM aliases WHERE id = $1").bind(id);
    Ok(alias.optional(reader).await?.unwrap_or_else(|| id.to_owned()))
}
