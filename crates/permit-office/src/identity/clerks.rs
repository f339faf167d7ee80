//! Who may open the desk: inviting a clerk, and removing one.

use std::collections::BTreeMap;

use jiff::Timestamp;
use lasthop_db::Clock;
use lasthop_serve::public_url::PublicUrl;
use lasthop_signin::Member;
use permit_rules::phrase;
use serde::Serialize;

use super::members::Members;
use crate::{
    cases::locking,
    model::{
        error::{Result, refuse},
        principal::{Principal, Role},
    },
    store::{sessions, tokens},
};

#[derive(Clone)]
pub struct Clerks {
    pub members: Members,
    pub clock: Clock,
    pub public_url: PublicUrl,
}

/// Those of an identity provider are not listed, since it alone knows them.
#[derive(Default, Serialize)]
pub struct ListedClerk {
    pub name: String,
    pub joined_at: Option<Timestamp>,
    pub is_invited: bool,
    pub has_token: bool,
}

impl Clerks {
    /// Gives the link at which they join.
    pub async fn invite(&self, name: &str) -> Result<String> {
        let clerk = Principal::new_clerk(name)?;
        if !self.members.are_open_to(Role::Clerk) {
            return refuse(phrase!("refusal.clerks-have-a-provider"));
        }
        let invitation = self.members.accounts.invite(&clerk.to_string()).await?;
        Ok(self.public_url.join(&format!("/desk/join/{}", invitation.reveal())))
    }

    pub async fn list(&self) -> lasthop_db::Result<Vec<ListedClerk>> {
        let (database, mut by_name) = (&self.members.database, BTreeMap::<_, ListedClerk>::new());
        let prefix = format!("{}:", Role::Clerk);
        for Member { subject, joined_at } in
            lasthop_signin::members(database, &prefix, self.clock.now()).await?
        {
            let clerk = by_name.entry(subject[prefix.len()..].to_owned()).or_default();
            clerk.joined_at = clerk.joined_at.or(joined_at);
            clerk.is_invited |= joined_at.is_none();
        }
        for token in tokens::all(database).await? {
            if token.role == Role::Clerk.to_string() {
                by_name.entry(token.name).or_default().has_token = true;
            }
        }
        Ok(by_name.into_iter().map(|(name, clerk)| ListedClerk { name, ..clerk }).collect())
    }

    /// Ends their account, their invitation, their tokens and their sessions. The history keeps
    /// their name.
    pub async fn remove(&self, by: &Principal, name: &str) -> Result<()> {
        let clerk = Principal::new(name, Role::Clerk)?;
        if clerk.name() == by.name() {
            return refuse(phrase!("refusal.removing-oneself"));
        }
        let transaction = self.members.database.write().await?;
        locking::principal(&transaction, &clerk).await?;
        let had_account = lasthop_signin::remove_account(&transaction, &clerk.to_string()).await?;
        if !tokens::delete_of(&transaction, &clerk).await? && !had_account {
            return refuse(phrase!("refusal.no-such-clerk"));
        }
        sessions::delete_of(&transaction, &clerk, None).await?;
        Ok(transaction.commit().await?)
    }
}
