//! What both the sign-up page and the manage page show.

use jiff::tz::TimeZone;
use lasthop_wire::events::Object;
use serde_json::{Value, json};

use super::visitor::Visitor;
use crate::{
    contacts::{self, Address, Contact, ContactState},
    error::Result,
    followups::endings::UNUSED_FOR,
    links::Authority,
    watches::{self, Watch, WatchState},
};

pub async fn of(visitor: &Visitor) -> Result<Object> {
    let (watcher, id) = (visitor.visit.watcher(), visitor.person.id.as_str());
    let contacts = contacts::of(&watcher.database, id).await?;
    let watches =
        watches::described(&watcher.database, id, watcher.clock.now() - UNUSED_FOR).await?;
    let languages =
        watcher.site.wording.languages().map(|it| json!({"tag": it.tag, "name": it.name()}));
    let dead = contacts.iter().filter(|it| !it.is_email() && it.state == ContactState::Dead);
    let view = json!({
        "path": visitor.path,
        "done": visitor.done,
        "manage_path": visitor.manage_path(),
        "is_owner": visitor.authority == Authority::Owner,
        "may_start_afresh": visitor.authority == Authority::Ticket,
        "needs_approval": visitor.authority != Authority::Owner && contacts.iter().any(Contact::can_approve),
        "is_signed_up": contacts.iter().any(|it| it.state == ContactState::Active),
        "contacts": Value::from_iter(contacts.iter().map(|it| contact(visitor, it))),
        "watches": Value::from_iter(watches.iter().map(|(it, subject)| watch(visitor, it, subject))),
        "languages": Value::from_iter(languages),
        "push_key": watcher.push_keys.public_key(&watcher.database).await?,
        "dead_browsers": Vec::from_iter(dead.map(|it| it.address.identity())).join(" "),
    });
    Ok(serde_json::from_value(view).expect("it is an object"))
}

pub fn contact(visitor: &Visitor, contact: &Contact) -> Value {
    let email = match &contact.address {
        Address::Email(address) if visitor.authority == Authority::Owner => {
            Some(String::from(address.clone()))
        }
        Address::Email(address) => Some(address.masked()),
        Address::Push(_) => None,
    };
    // Whoever typed an address has no right to learn that it is suppressed.
    let state = match contact {
        Contact { awaits_approval: true, .. } => json!("waiting"),
        Contact { is_confirmed: false, .. } => json!(ContactState::Unconfirmed),
        Contact { state, .. } => json!(state),
    };
    let zone = visitor.person.zone().unwrap_or(TimeZone::UTC);
    let added =
        visitor.visit.language(Some(&visitor.person)).date(zone.to_datetime(contact.created_at));
    json!({
        "id": contact.id, "email": email, "added": added, "state": state,
        "is_theirs": contact.is_theirs(), "removable": visitor.may_remove(contact),
    })
}

fn watch(visitor: &Visitor, watch: &Watch, subject: &Object) -> Value {
    let (watcher, person) = (visitor.visit.watcher(), &visitor.person);
    let source = watcher.sources.get(watch.topic.source.as_str());
    let link = source.and_then(|it| it.profile.link_in(subject)).filter(|_| visitor.may_manage());
    let language = visitor.visit.language(Some(person)).tag;
    json!({
        "id": watch.id, "name": watcher.name_watch(watch, subject, person, Some(language)), "link": link,
        "state": watch.state, "is_stopped": watch.state == WatchState::Done,
        "is_resumable": watch.is_resumable && source.is_some(),
    })
}
