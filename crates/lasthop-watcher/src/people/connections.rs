//! A person connects a hosted assistant to `/mcp`, by a code that goes to an address of theirs.
//!
//! A connection belongs to the contact that got the code, and ends with it.

use std::sync::Arc;

use axum::response::Redirect;
use jiff::SignedDuration;
use lasthop_channels::Address;
use lasthop_db::{Clock, Database, Reader};
use lasthop_serve::tokens::{Token, random_id};
use lasthop_signin::{Connection, ConnectionRequest, take_one_of};
use serde_json::json;

use super::codes::Asking;
use crate::{
    ledger::Ledger,
    model::{
        api_key::Caller,
        contact::{Contact, ContactState},
        delivery::Missed,
        error::{Error, Result},
        ids::AddressHash,
        link::{Authority, Opened},
        notice::NoticeKind,
        person::PersonId,
    },
    store::{contacts, locking, people},
};

/// Anyone can ask for them, so they must leave room in a number's ration for its notices.
const CODES_TO_AN_ADDRESS: (u32, SignedDuration) = (8, SignedDuration::from_hours(24));

#[derive(Clone)]
pub struct Connections {
    pub database: Arc<Database>,
    pub clock: Clock,
    pub ledger: Ledger,
    pub authority: lasthop_signin::Authority,
}

impl Connections {
    /// It does not say whether anything was sent, or it would tell a stranger who has signed up.
    pub async fn send_code(
        &self,
        address: &Address,
        browser: &Token,
        request: &ConnectionRequest,
    ) -> Result<()> {
        let Some(contact) = owners_of(&self.database, address).await?.into_iter().next() else {
            return Ok(());
        };
        let (transaction, now, proof) =
            (self.database.write().await?, self.clock.now(), proof_for(address, browser, request));
        let asking =
            Asking { person: &contact.person, purpose: &Asking::own_mcp(), browser: &proof };
        let code = match asking.new_code(&transaction, now).await {
            Ok(Some(code)) => code,
            Ok(None) | Err(Error::TooMany(_) | Error::NoSuchPerson) => return Ok(()),
            Err(error) => return Err(error),
        };
        let ration = format!("codes {}", AddressHash::of(address));
        if !take_one_of(&transaction, &ration, CODES_TO_AN_ADDRESS, now).await? {
            return Ok(());
        }
        let data = json!({"kind": NoticeKind::Code, "code": code, "connects": true});
        let key = random_id("code");
        let notice = self
            .ledger
            .add_own(&transaction, NoticeKind::Code, &contact.person, &key, Some(data))
            .await?;
        self.ledger.queue(&transaction, &notice, &contact, Missed::Leave).await?;
        Ok(transaction.commit().await?)
    }

    /// One contact for each person who has the address, or none if the code is wrong.
    pub async fn proven_by(
        &self,
        address: &Address,
        browser: &Token,
        request: &ConnectionRequest,
        typed: &str,
    ) -> Result<Vec<Contact>> {
        let owners = owners_of(&self.database, address).await?;
        let Some(first) = owners.first() else { return Ok(owners) };
        let (transaction, proof) =
            (self.database.write().await?, proof_for(address, browser, request));
        let asking = Asking { person: &first.person, purpose: &Asking::own_mcp(), browser: &proof };
        let is_right = asking.is_right(&transaction, typed, self.clock.now()).await?;
        transaction.commit().await?;
        Ok(if is_right { owners } else { Vec::new() })
    }

    pub async fn allow(&self, contact: &Contact, request: &ConnectionRequest) -> Result<Redirect> {
        let transaction = self.database.write().await?;
        locking::person(&transaction, &contact.person).await?.ok_or(Error::NoSuchPerson)?;
        contacts::find(&transaction, &contact.id).await?.ok_or(Error::NoSuchPerson)?;
        Ok(self.authority.allow(transaction, request, contact.id.as_str()).await?)
    }

    /// Whose access token it is.
    pub async fn caller(&self, token: &Token) -> lasthop_db::Result<Option<Caller>> {
        let Some(connection) = self.authority.connection_of(token).await? else { return Ok(None) };
        let Some(contact) = contacts::find(&self.database, &connection.subject.into()).await?
        else {
            return Ok(None);
        };
        let person = people::find(&self.database, &contact.person).await?;
        Ok(person.map(|it| Caller { is_vouched_for: it.holder.is_none(), person: it.id }))
    }

    pub async fn end(&self, person: &PersonId, id: &str) -> Result<()> {
        let transaction = self.database.write().await?;
        locking::person(&transaction, person).await?.ok_or(Error::NoSuchPerson)?;
        for contact in contacts::of(&transaction, person).await? {
            lasthop_signin::end_connection(&transaction, contact.id.as_str(), id).await?;
        }
        Ok(transaction.commit().await?)
    }
}

pub async fn connections_of(
    reader: &Reader,
    person: &PersonId,
) -> lasthop_db::Result<Vec<Connection>> {
    let mut all = Vec::new();
    for contact in contacts::of(reader, person).await? {
        all.extend(lasthop_signin::connections_of(reader, contact.id.as_str()).await?);
    }
    Ok(all)
}

/// The contacts with this address whose messages prove their person, the oldest first.
async fn owners_of(reader: &Reader, address: &Address) -> Result<Vec<Contact>> {
    let mut owners = Vec::new();
    for contact in contacts::with_identity(reader, &AddressHash::of(address)).await? {
        let Some(person) = people::find(reader, &contact.person).await? else { continue };
        let opened = Opened::by_contact(
            person,
            &contacts::of(reader, &contact.person).await?,
            contact.id.clone(),
        );
        let is_owner = matches!(opened, Opened::Live { authority: Authority::Owner, .. });
        if is_owner && contact.state == ContactState::Active && contact.address.policy().is_private
        {
            owners.push(contact);
        }
    }
    owners.sort_by(|one, other| (one.created_at, &one.id).cmp(&(other.created_at, &other.id)));
    Ok(owners)
}

/// A code is for one request, and proves the address that it went to and no other of the person's.
fn proof_for(address: &Address, browser: &Token, request: &ConnectionRequest) -> Token {
    json!([browser.reveal(), AddressHash::of(address).as_str(), request]).to_string().into()
}
