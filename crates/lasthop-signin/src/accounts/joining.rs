//! Making an account, by oneself or by invitation, and its recovery code.

use std::net::IpAddr;

use jiff::SignedDuration;
use lasthop_db::Transaction;
use lasthop_serve::tokens::{PaperCode, Token};

use super::{
    handle::{AccountError, AccountRations, Accounts},
    passkeys::NewPasskey,
};
use crate::{
    rations::{Asker, Ration},
    store::accounts,
};

const DAY: SignedDuration = SignedDuration::from_hours(24);
const INVITATION_LASTS: SignedDuration = SignedDuration::from_hours(7 * 24);

impl Accounts {
    /// For anyone, within the rations. The code is shown once: only its hash is kept.
    pub async fn create(
        &self,
        subject: &str,
        passkey: Option<NewPasskey>,
        from: IpAddr,
    ) -> Result<PaperCode, AccountError> {
        let transaction = self.take_from_the_ration(from).await?;
        let code = self.insert(&transaction, subject, passkey).await?;
        Ok(transaction.commit().await.map(|()| code)?)
    }

    /// Ask before a passkey is made, since one with no account would stay on the phone.
    pub async fn expect_room(&self, from: IpAddr) -> Result<(), AccountError> {
        self.take_from_the_ration(from).await.map(drop)
    }

    async fn take_from_the_ration(&self, from: IpAddr) -> Result<Transaction, AccountError> {
        let AccountRations { per_network, in_all } = self.rations;
        let ration = Ration { what: "accounts", per_network, in_all, lasts: DAY };
        let asker = Asker::at(from, &self.seals).await?;
        let transaction = self.database.write().await?;
        let has_room = ration.take(&transaction, &asker, self.clock.now()).await?;
        has_room.then_some(transaction).ok_or(AccountError::TooMany)
    }

    pub async fn invite(&self, subject: &str) -> lasthop_db::Result<Token> {
        let (invitation, until) =
            (Token::generate("invitation"), self.clock.now() + INVITATION_LASTS);
        let transaction = self.database.write().await?;
        accounts::invite(&transaction, subject, &invitation, until).await?;
        transaction.commit().await.map(|()| invitation)
    }

    pub async fn invitee(&self, invitation: &Token) -> lasthop_db::Result<Option<String>> {
        accounts::invitee(&self.database, invitation, self.clock.now()).await
    }

    /// An account that the subject had is replaced, with its passkeys and its code.
    pub async fn accept(
        &self,
        transaction: &Transaction,
        invitation: &Token,
        passkey: Option<NewPasskey>,
    ) -> Result<PaperCode, AccountError> {
        let subject = accounts::spend_invitation(transaction, invitation, self.clock.now()).await?;
        let subject = subject.ok_or(AccountError::Gone)?;
        accounts::remove_account(transaction, &subject).await?;
        self.insert(transaction, &subject, passkey).await
    }

    /// The code is too random to guess, so tries need no ration.
    pub async fn holder_of(&self, code: &PaperCode) -> lasthop_db::Result<Option<String>> {
        accounts::with_code(&self.database, code).await
    }

    pub async fn replace_code(
        &self,
        transaction: &Transaction,
        subject: &str,
    ) -> Result<PaperCode, AccountError> {
        let code = PaperCode::generate();
        accounts::set_code(transaction, subject, &code)
            .await?
            .then_some(code)
            .ok_or(AccountError::Gone)
    }

    async fn insert(
        &self,
        transaction: &Transaction,
        subject: &str,
        passkey: Option<NewPasskey>,
    ) -> Result<PaperCode, AccountError> {
        let code = PaperCode::generate();
        if !accounts::insert(transaction, subject, &code, self.clock.now()).await? {
            return Err(AccountError::Gone);
        }
        if let Some(passkey) = passkey {
            self.add_passkey(transaction, subject, passkey).await?;
        }
        Ok(code)
    }
}
