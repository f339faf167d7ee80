use lasthop_serve::tokens::Token;

use super::config::Config;
use crate::{model::api_key::Role, people::keys};

/// Makes a host's key from another program, as the demo and the tests do.
pub async fn create_key(config: &Config, name: &str) -> anyhow::Result<Token> {
    let database = config.open_database().await?;
    let key = keys::create(&database, name, Role::Host).await;
    database.close().await;
    key
}
