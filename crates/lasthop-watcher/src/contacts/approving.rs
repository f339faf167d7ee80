//! A source can make tickets, and a sign-up link can go astray. So a person's contacts hear of each
//! one that is added on the pages, and a guest's gets nothing until one of them approves it.

use lasthop_db::{Transaction, sql};
use lasthop_serve::wording::Variables;
use serde_json::json;

use super::{Address, Contact, Farewell, active_of, find, of};
use crate::{
    deliveries::{Missed, Terms},
    error::Result,
    links::Authority,
    notices::Kind,
    people::{self, Person, PersonId},
    watcher::Watcher,
};

impl Watcher {
    /// Tells the person's other contacts of a new one.
    pub(super) async fn announce(
        &self,
        transaction: &Transaction,
        person: &Person,
        new: &Contact,
    ) -> lasthop_db::Result<()> {
        let mut others = active_of(transaction, &new.person).await?;
        others.retain(|other| other.id != new.id);
        if others.is_empty() {
            return Ok(());
        }
        let name = match &new.address {
            Address::Email(address) => Some(address.masked()),
            Address::Push(_) => (self.site.wording.choose(person.locale.as_deref()))
                .text("contacts.some-browser", &Variables::new()),
        };
        let kind = if new.awaits_approval { Kind::Approval } else { Kind::Addition };
        let data = json!({"kind": kind, "contact": name});
        let notice = self.own_notice_with(transaction, kind, &new.person, &new.id, data).await?;
        for other in &others {
            self.queue(transaction, &notice, other, Terms::default()).await?;
        }
        Ok(())
    }

    /// On the word of one of the person's contacts. Gives `None` if it has been removed meanwhile.
    pub async fn approve(&self, person: &PersonId, id: &str) -> Result<Option<Contact>> {
        let transaction = self.database.write().await?;
        let person = people::find(&transaction, person.as_str()).await?;
        let contact = match find(&transaction, id).await? {
            Some(contact) if contact.person != person.id.as_str() => None,
            Some(contact) if contact.awaits_approval => {
                Some(self.let_in(&transaction, &person, &contact, Authority::Owner).await?)
            }
            other => other,
        };
        transaction.commit().await?;
        Ok(contact)
    }

    /// For someone who has lost their contacts. The `old` ones are told and dropped. If that
    /// leaves nobody to approve the `new` ones, they need it no more.
    pub async fn start_afresh(&self, person: &PersonId, old: &[&str], new: &[&str]) -> Result<()> {
        let transaction = self.database.write().await?;
        let person = people::find(&transaction, person.as_str()).await?;
        let (dropped, kept): (Vec<_>, Vec<_>) = (of(&transaction, person.id.as_str()).await?)
            .into_iter()
            .partition(|contact| old.contains(&&*contact.id));
        for contact in &dropped {
            self.remove(&transaction, contact, Farewell::Sent).await?;
        }
        if !kept.iter().any(Contact::is_theirs) {
            for contact in kept.iter().filter(|it| it.awaits_approval && new.contains(&&*it.id)) {
                self.let_in(&transaction, &person, contact, Authority::Ticket).await?;
            }
        }
        Ok(transaction.commit().await?)
    }

    pub(super) async fn let_in(
        &self,
        transaction: &Transaction,
        person: &Person,
        contact: &Contact,
        authority: Authority,
    ) -> Result<Contact> {
        sql("UPDATE contacts SET awaits_approval = 0, added_by = $1 WHERE id = $2")
            .bind(authority.adds_as().to_string())
            .bind(&contact.id)
            .run(transaction)
            .await?;
        let contact = find(transaction, &contact.id).await?.expect("it was just changed");
        self.ask_to_confirm(transaction, &contact, Some(&person.ration_key())).await?;
        self.catch_up(transaction, &contact, Missed::StaysSo).await?;
        Ok(contact)
    }
}
