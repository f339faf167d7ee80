//! Making and using passkeys. A ceremony's state goes to the browser sealed, so nothing is stored
//! for a stranger.

use aws_lc_rs::digest::{SHA256, digest};
use lasthop_db::Transaction;
use lasthop_serve::tokens::sha256_hex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use webauthn_rs::{
    Webauthn,
    prelude::{
        DiscoverableAuthentication, Passkey, PasskeyRegistration, PublicKeyCredential, Uuid,
    },
};

use super::handle::{AccountError, Accounts, CEREMONY_LASTS};
use crate::store::{accounts, rations};

const MOST_PER_ACCOUNT: usize = 20;

/// What the page's script passes to the browser, and the state that it sends back.
#[derive(Serialize)]
pub struct Ceremony {
    options: Value,
    state: String,
}

/// The form's fields once the browser has answered. Both are empty if it used no passkey.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Signed {
    pub ceremony: String,
    pub credential: String,
}

/// A passkey that a browser has just made for this subject.
pub struct NewPasskey {
    pub subject: String,
    passkey: Passkey,
}

#[derive(Serialize, Deserialize)]
struct Making {
    subject: String,
    state: PasskeyRegistration,
}

#[derive(Serialize, Deserialize)]
struct Using {
    state: DiscoverableAuthentication,
}

impl Accounts {
    /// `name` is what the person's own list of passkeys shows.
    pub async fn begin_making(&self, subject: &str, name: &str) -> Result<Ceremony, AccountError> {
        let held = accounts::credentials_of(&self.database, subject).await?;
        let held = held.iter().map(|passkey| passkey.cred_id().clone()).collect();
        let begun =
            self.webauthn()?.start_passkey_registration(handle_of(subject), name, name, Some(held));
        let (challenge, state) = begun.map_err(|_| AccountError::BadPasskey)?;
        let mut options = json!(challenge.public_key);
        // Nobody types a name to sign in, so the device must be able to find the passkey itself.
        options["authenticatorSelection"]["residentKey"] = "required".into();
        options["authenticatorSelection"]["requireResidentKey"] = true.into();
        self.ceremony("making", options, Making { subject: subject.to_owned(), state }).await
    }

    /// `None` if the form has no passkey.
    pub async fn finish_making(&self, signed: &Signed) -> Result<Option<NewPasskey>, AccountError> {
        if signed.credential.is_empty() {
            return Ok(None);
        }
        let making = self.seals.open::<Making>("making", &signed.ceremony).await?;
        let begun = making.zip(serde_json::from_str(&signed.credential).ok());
        let (Making { subject, state }, credential) = begun.ok_or(AccountError::BadPasskey)?;
        let passkey = self.webauthn()?.finish_passkey_registration(&credential, &state);
        Ok(Some(NewPasskey { subject, passkey: passkey.map_err(|_| AccountError::BadPasskey)? }))
    }

    pub async fn add_passkey(
        &self,
        transaction: &Transaction,
        subject: &str,
        new: NewPasskey,
    ) -> Result<(), AccountError> {
        let is_added = new.subject == subject
            && accounts::passkeys_of(transaction, subject).await?.len() < MOST_PER_ACCOUNT
            && accounts::add_passkey(transaction, subject, &new.passkey, self.clock.now()).await?;
        is_added.then_some(()).ok_or(AccountError::BadPasskey)
    }

    pub async fn remove_passkey(
        &self,
        transaction: &Transaction,
        subject: &str,
        id: &str,
    ) -> lasthop_db::Result<()> {
        accounts::remove_passkey(transaction, subject, id).await
    }

    pub async fn begin_using(&self) -> Result<Ceremony, AccountError> {
        let begun = self.webauthn()?.start_discoverable_authentication();
        let (challenge, state) = begun.map_err(|_| AccountError::BadPasskey)?;
        self.ceremony("using", json!(challenge.public_key), Using { state }).await
    }

    /// Gives the subject. Each ceremony counts once, so an answer that was overheard is of no use.
    pub async fn finish_using(&self, signed: &Signed) -> Result<String, AccountError> {
        let using = self.seals.open::<Using>("using", &signed.ceremony).await?;
        let begun = using.zip(serde_json::from_str::<PublicKeyCredential>(&signed.credential).ok());
        let (Using { state }, credential) = begun.ok_or(AccountError::BadPasskey)?;
        let once = format!("ceremony {}", sha256_hex(json!(state).to_string()));
        let found = accounts::passkey(&self.database, credential.get_credential_id()).await?;
        let is_theirs = |(subject, _): &(String, _)| {
            credential.get_user_unique_id() == Some(handle_of(subject).as_bytes())
        };
        let (subject, mut passkey) = found.filter(is_theirs).ok_or(AccountError::BadPasskey)?;
        let outcome =
            self.webauthn()?.finish_discoverable_authentication_v2(&credential, state, &passkey);
        passkey.update_credential(&outcome.map_err(|_| AccountError::BadPasskey)?);

        let (transaction, now) = (self.database.write().await?, self.clock.now());
        if rations::count(&transaction, &once, now + CEREMONY_LASTS, now).await? > 1
            || !accounts::note_use(&transaction, &passkey, now).await?
        {
            return Err(AccountError::BadPasskey);
        }
        Ok(transaction.commit().await.map(|()| subject)?)
    }

    fn webauthn(&self) -> Result<&Webauthn, AccountError> {
        self.webauthn.as_deref().ok_or(AccountError::BadPasskey)
    }

    async fn ceremony(
        &self,
        kind: &str,
        options: Value,
        state: impl Serialize,
    ) -> Result<Ceremony, AccountError> {
        let state = self.seals.seal(kind, self.clock.now() + CEREMONY_LASTS, state).await?;
        Ok(Ceremony { options, state })
    }
}

/// WebAuthn's id of the account, which is to say nothing about the person.
fn handle_of(subject: &str) -> Uuid {
    Uuid::from_slice(&digest(&SHA256, subject.as_bytes()).as_ref()[..16])
        .expect("they are 16 bytes")
}
