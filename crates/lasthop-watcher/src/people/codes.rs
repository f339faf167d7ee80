//! Sends a person a code, and checks what they type. A code counts only in the browser that asked
//! for it, or a stranger could take the first steps and leave the last to their victim.

use jiff::{SignedDuration, Timestamp};
use lasthop_db::Transaction;
use lasthop_serve::tokens::{Token, random_bytes, random_id, sha256_hex};

use crate::{
    model::{
        error::{Error, Result},
        ids::LoginId,
        login::{RATION_LASTS, STEP_LASTS},
        person::PersonId,
        source::SourceName,
    },
    store::{
        locking,
        logins::{self, LoginRow},
    },
};

const CODES_AN_HOUR: usize = 5;
const GUESSES_AT_A_CODE: u32 = 5;
/// A second tap within this time sends no second code.
const BETWEEN_CODES: SignedDuration = SignedDuration::from_secs(30);

/// Who is asked for a code, for what, and in which browser.
#[derive(Clone, Copy)]
pub struct Asking<'a> {
    pub person: &'a PersonId,
    /// A source, or [`Self::own_mcp`].
    pub purpose: &'a SourceName,
    pub browser: &'a Token,
}

impl Asking<'_> {
    /// No source can have this name.
    pub fn own_mcp() -> SourceName {
        "/mcp".into()
    }

    /// Locks the person, and gives the code to send. `None` if one has just been sent.
    pub async fn new_code(
        &self,
        transaction: &Transaction,
        now: Timestamp,
    ) -> Result<Option<String>> {
        let mut sent = self.lock_recent(transaction, now).await?;
        // Anyone who knows an address can ask for the one kind, and must not use up the other.
        sent.retain(|it| (it.source == Self::own_mcp()) == (*self.purpose == Self::own_mcp()));
        if sent.iter().any(|it| self.is_of(it) && now < it.created_at + BETWEEN_CODES) {
            return Ok(None);
        }
        if sent.len() >= CODES_AN_HOUR {
            return Err(Error::TooMany("there have been too many codes this hour"));
        }
        let random = u64::from_le_bytes(random_bytes(8).try_into().expect("they are eight"));
        let code = format!("{:04} {:04}", random % 10_000, (random >> 32) % 10_000);
        logins::insert(transaction, &LoginRow { code: Some(self.hash_of(&code)), ..self.row(now) })
            .await?;
        Ok(Some(code))
    }

    /// Locks the person. A wrong guess counts once the caller commits.
    pub async fn is_right(
        &self,
        transaction: &Transaction,
        typed: &str,
        now: Timestamp,
    ) -> Result<bool> {
        let mut open = self.lock_recent(transaction, now).await?;
        open.retain(|it| {
            self.is_of(it) && it.guesses < GUESSES_AT_A_CODE && now < it.created_at + STEP_LASTS
        });
        if open.iter().any(|it| it.code == Some(self.hash_of(typed))) {
            return Ok(true);
        }
        for row in &open {
            logins::count_guess(transaction, &row.id).await?;
        }
        Ok(false)
    }

    pub fn row(&self, now: Timestamp) -> LoginRow {
        LoginRow {
            id: LoginId::from(random_id("login")),
            person_id: self.person.clone(),
            source: self.purpose.clone(),
            browser: self.browser.hash(),
            code: None,
            state: None,
            guesses: 0,
            sealed: None,
            created_at: now,
        }
    }

    async fn lock_recent(
        &self,
        transaction: &Transaction,
        now: Timestamp,
    ) -> Result<Vec<LoginRow>> {
        locking::person(transaction, self.person).await?.ok_or(Error::NoSuchPerson)?;
        let recent = logins::of_person(transaction, self.person, now - RATION_LASTS).await?;
        Ok(recent.into_iter().filter(|it| it.code.is_some()).collect())
    }

    fn is_of(&self, row: &LoginRow) -> bool {
        row.source == *self.purpose && row.browser == self.browser.hash()
    }

    fn hash_of(&self, code: &str) -> String {
        let digits = String::from_iter(code.chars().filter(char::is_ascii_digit));
        sha256_hex(format!("{} {digits}", self.browser.reveal()))
    }
}
