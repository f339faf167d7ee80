//! The key that signs links and derives message ids.

use lasthop_db::{Database, Result};
use lasthop_serve::tokens::random_bytes;

use crate::model::signer::Signer;

/// Creates the key on first use.
pub async fn load(database: &Database) -> Result<Signer> {
    Ok(Signer::new(&database.key("signer", || random_bytes(32)).await?))
}
