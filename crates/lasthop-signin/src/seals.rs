//! What we hand out and later take back, as signed JWTs. Each names its purpose as its audience, so
//! that none can pass for another.

use std::sync::Arc;

use aws_lc_rs::hmac;
use jiff::Timestamp;
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use lasthop_db::{Clock, Database, Result};
use lasthop_serve::tokens::random_bytes;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tokio::sync::OnceCell;

#[derive(Clone)]
pub struct Seals {
    database: Arc<Database>,
    clock: Clock,
    /// Read on first use, so that a command which seals nothing writes nothing.
    key: Arc<OnceCell<Vec<u8>>>,
}

#[derive(Serialize, Deserialize)]
struct Claims<T> {
    aud: String,
    exp: i64,
    #[serde(flatten)]
    content: T,
}

impl Seals {
    pub fn new(database: Arc<Database>, clock: Clock) -> Self {
        Self { database, clock, key: Arc::default() }
    }

    /// Anyone can read the content. The same arguments give the same text.
    pub async fn seal(
        &self,
        audience: &str,
        until: Timestamp,
        content: impl Serialize,
    ) -> Result<String> {
        let key = EncodingKey::from_secret(self.key().await?).expect("it is long enough");
        let claims = Claims { aud: audience.to_owned(), exp: until.as_second(), content };
        Ok(jsonwebtoken::encode(&Header::new(Algorithm::HS256), &claims, &key).expect("it is JSON"))
    }

    /// `None` unless we sealed it for this audience, and its time is not up.
    pub async fn open<T: DeserializeOwned>(
        &self,
        audience: &str,
        sealed: &str,
    ) -> Result<Option<T>> {
        let mut rules = Validation::new(Algorithm::HS256);
        rules.set_audience(&[audience]);
        // Checked below, by the service's clock.
        rules.validate_exp = false;
        let key = DecodingKey::from_secret(self.key().await?).expect("it is long enough");
        let claims = jsonwebtoken::decode::<Claims<T>>(sealed, &key, &rules).map(|it| it.claims);
        Ok(claims.ok().filter(|it| self.clock.now().as_second() < it.exp).map(|it| it.content))
    }

    /// Stands for a text that is not to be stored, such as a network address.
    pub async fn disguise(&self, text: &str) -> Result<String> {
        let key = hmac::Key::new(hmac::HMAC_SHA256, self.key().await?);
        Ok(hex::encode(&hmac::sign(&key, text.as_bytes()).as_ref()[..16]))
    }

    async fn key(&self) -> Result<&[u8]> {
        Ok(self.key.get_or_try_init(|| self.database.key("sign_in", || random_bytes(32))).await?)
    }
}
