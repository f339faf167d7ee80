//! Asks an address's owner to confirm it, and takes their answer.

use lasthop_channels::Address;
use lasthop_db::Transaction;
use serde_json::json;

use super::{announcing::announce, handle::Contacts, merging};
use crate::{
    model::{
        confirmation::{CODE_LASTS, GUESSES_AT_A_CODE, Limits},
        contact::Contact,
        delivery::Missed,
        error::{Error, Result},
        ids::AddressHash,
        notice::NoticeKind,
        person::HolderHash,
    },
    store::{
        confirmations, contact_changes, contacts,
        deadlocks::despite_deadlocks,
        links, locking,
        locks::{ADDRESS, HOLDER},
        paid_messages, suppressions,
    },
};

impl Contacts {
    /// `asker` is the key of the quota that the request counts against, or `None` for a host. The
    /// caller has locked the asker, the address and the person.
    pub async fn ask_to_confirm(
        &self,
        transaction: &Transaction,
        contact: &Contact,
        asker: Option<&HolderHash>,
    ) -> Result<()> {
        let (id, now) = (&contact.id, self.clock.now());
        let Some(limits) = Limits::of(contact, asker.is_some(), now) else { return Ok(()) };
        if confirmations::is_queued_or_sent_since(transaction, id, limits.awaited_since).await? {
            return Ok(());
        }
        let recipient = AddressHash::of_recipient(&contact.address);
        debug_assert!(ADDRESS.is_held(transaction, &recipient));
        debug_assert!(asker.is_none_or(|asker| HOLDER.is_held(transaction, asker)));
        if confirmations::is_over_quota(transaction, &recipient, asker, &limits).await? {
            return Err(Error::TooMany(
                "this address has had too many confirmation mails: try again tomorrow",
            ));
        }
        confirmations::count_request(transaction, &recipient, asker, now).await?;
        confirmations::withdraw(transaction, contact).await?;
        let (kind, person) = (NoticeKind::Confirmation, &contact.person);
        confirmations::reset_guesses(transaction, id).await?;
        // Where a host has given the number, the person is at no page that could take a code.
        let data = contact.address.policy().is_short.then(|| match asker {
            None => json!({"kind": kind, "by": "code", "has_link": true}),
            Some(_) => json!({"kind": kind, "by": "code"}),
        });
        let request = self.ledger.add_own(transaction, kind, person, id.as_str(), data).await?;
        Ok(self.ledger.queue(transaction, &request, contact, Missed::Leave).await?)
    }

    /// Sends the contact's confirmation mail again, if it has failed.
    pub async fn resend_confirmation(
        &self,
        transaction: &Transaction,
        contact: &Contact,
    ) -> lasthop_db::Result<()> {
        if let Some(request) = confirmations::request_to(transaction, contact).await? {
            self.ledger.queue(transaction, &request, contact, Missed::Resend).await?;
        }
        Ok(())
    }

    /// Whether the channel's ration has room for a code to this address.
    pub async fn can_send_a_code(&self, to: &Address) -> Result<bool> {
        let Some(ration) = self.channels.ration(to.kind()) else { return Ok(true) };
        let spent =
            paid_messages::spent(&self.database, to.kind(), Some(to), self.clock.now()).await?;
        Ok(spent.refusal(ration, true).is_none())
    }

    /// Says whether the code is right, and not too old.
    pub async fn confirm_by_code(&self, contact: &Contact, typed: &str) -> Result<bool> {
        let (transaction, since) = (self.database.write().await?, self.clock.now() - CODE_LASTS);
        locking::person(&transaction, &contact.person).await?.ok_or(Error::NoSuchPerson)?;
        let request =
            confirmations::guess_at(&transaction, contact, since, GUESSES_AT_A_CODE).await?;
        transaction.commit().await?;
        let digits = String::from_iter(typed.chars().filter(char::is_ascii_digit));
        if request.is_none_or(|it| self.ledger.signer.code(it) != digits) {
            return Ok(false);
        }
        self.confirm(contact).await.map(|()| true)
    }

    /// Also lifts the address's suppression. Does nothing unless a request awaits its answer.
    pub async fn confirm(&self, contact: &Contact) -> Result<()> {
        despite_deadlocks(|| self.try_to_confirm(contact)).await
    }

    async fn try_to_confirm(&self, contact: &Contact) -> Result<()> {
        let transaction = self.database.write().await?;
        let hashes = AddressHash::locks_of(&contact.address);
        let Some(person) = locking::around(&transaction, &contact.person, &hashes).await? else {
            return Ok(());
        };
        if !confirmations::withdraw(&transaction, contact).await? {
            return Ok(());
        }
        contact_changes::confirm(&transaction, &contact.id, self.clock.now()).await?;
        let [address, recipient] = hashes;
        confirmations::reset_quota(&transaction, &recipient).await?;

        let was_suppressed = suppressions::remove(&transaction, &address).await?;
        if let Some(confirmed) = contacts::find(&transaction, &contact.id).await? {
            if confirmed.awaits_approval {
                announce(&transaction, &self.ledger, &self.wording, &person, &confirmed).await?;
            } else {
                links::spend_all(&transaction, &contact.person).await?;
                merging::merge_by(&transaction, &self.ledger, &confirmed).await?;
            }
        }
        let missed = if was_suppressed { Missed::Resend } else { Missed::Leave };
        self.ledger.backfill_address(&transaction, &address, missed).await?;
        Ok(transaction.commit().await?)
    }
}
