//! The VAPID keys. A subscription works only with the key that it was made with, so a rotation
//! adds a key and removes none.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use lasthop_channels::{KeyId, Keyring, SigningKey};
use lasthop_db::{Database, Error, Result};

use crate::store::{locks::PUSH_KEYS, push_keys};

/// The lock has one key.
const ALL: [&str; 1] = ["all"];

/// Caches each key that it has read. It always asks the database which is the newest, since a
/// command or another node may have added one.
#[derive(Clone)]
pub struct PushKeys {
    database: Arc<Database>,
    cache: Arc<Mutex<HashMap<KeyId, Arc<SigningKey>>>>,
}

impl PushKeys {
    /// Makes the first key, if there is none.
    pub async fn open(database: Arc<Database>) -> Result<Self> {
        let transaction = database.write().await?;
        PUSH_KEYS.take(&transaction, ALL).await?;
        if push_keys::newest_first(&transaction).await?.is_empty() {
            push_keys::add(&transaction, &SigningKey::generate()).await?;
        }
        transaction.commit().await?;
        Ok(Self { database, cache: Arc::default() })
    }

    /// The `applicationServerKey` that browsers are to subscribe with.
    pub async fn public_key(&self) -> Result<String> {
        let newest = push_keys::newest(&self.database).await?;
        Ok(self.get(newest).await?.public_key().to_owned())
    }

    /// Gives the new public key.
    pub async fn rotate(&self) -> Result<String> {
        let transaction = self.database.write().await?;
        PUSH_KEYS.take(&transaction, ALL).await?;
        push_keys::add(&transaction, &SigningKey::generate()).await?;
        transaction.commit().await?;
        self.public_key().await
    }
}

impl Keyring for PushKeys {
    type Error = Error;

    async fn get(&self, id: KeyId) -> Result<Arc<SigningKey>> {
        if let Some(key) = self.cache.lock().expect("never poisoned").get(&id) {
            return Ok(key.clone());
        }
        let key =
            SigningKey::new(&push_keys::secret(&self.database, id).await?).map_err(|error| {
                Error::Unreadable { column: "secret".into(), reason: error.to_string() }
            })?;
        Ok(self.cache.lock().expect("never poisoned").entry(id).or_insert(Arc::new(key)).clone())
    }

    async fn newest_first(&self) -> Result<Vec<KeyId>> {
        push_keys::newest_first(&self.database).await
    }
}
