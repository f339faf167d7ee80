//! What both the sign-up page and the manage page show.

use axum::{http::StatusCode, response::Response};
use jiff::tz::TimeZone;
use lasthop_channels::{Kind, Label};
use lasthop_serve::{problem::Problem, tokens::random_id};
use lasthop_wire::events::Object;
use serde_json::{Value, json};

use super::visitor::Visitor;
use crate::{
    model::{
        contact::{Contact, ContactState},
        error::Result,
        ids::AddressHash,
        person::UNUSED_FOR,
        voice::Voice,
        watch::{Watch, WatchState},
    },
    store::contacts,
    watching::described_watches,
};

/// `more` adds to what every such page shows.
pub async fn page(
    visitor: &Visitor,
    status: StatusCode,
    template: &str,
    more: Value,
) -> Result<Response, Problem> {
    let mut view = common(visitor).await?;
    view.extend(more.as_object().cloned().unwrap_or_default());
    Ok(visitor.visit.page(status, Some(&visitor.person), template, view.into()))
}

async fn common(visitor: &Visitor) -> Result<Object> {
    let (reads, id) = (&visitor.reads, &visitor.person.id);
    let contacts = contacts::of(&reads.database, id).await?;
    let watches = described_watches(&reads.database, id, reads.clock.now() - UNUSED_FOR).await?;
    let dead = contacts
        .iter()
        .filter(|it| it.address.policy().lives_in_browser && it.state == ContactState::Dead);
    let dead = Vec::from_iter(dead.map(|it| AddressHash::of(&it.address).to_string()));
    let view = json!({
        "path": visitor.path,
        "done": visitor.done,
        "manage_path": visitor.manage_path(),
        "is_owner": visitor.authority.may_approve(),
        "may_start_afresh": visitor.authority.may_start_afresh(),
        "needs_approval": visitor.authority.needs_approval(&contacts),
        "is_signed_up": contacts.iter().any(|it| it.state == ContactState::Active),
        "contacts": Value::from_iter(contacts.iter().map(|it| contact(visitor, it))),
        "watches": Value::from_iter(watches.iter().map(|(it, subject)| watch(visitor, it, subject))),
        "channels": Value::from_iter(Kind::ALL.iter().filter(|&&it| reads.channels.is_on(it)).map(Kind::to_string)),
        "nonce": random_id("page"),
        "push_key": reads.push_keys.public_key().await?,
        "dead_browsers": dead.join(" "),
    });
    Ok(serde_json::from_value(view).expect("it is an object"))
}

pub fn contact(visitor: &Visitor, contact: &Contact) -> Value {
    let (address, may_read) = (&contact.address, visitor.authority.may_read_addresses());
    let (shown, label) = match (address.as_typed().filter(|_| may_read), address.label()) {
        (Some(text), _) | (None, Label::Text(text)) => (Some(text), None),
        (None, Label::Message { dated, .. }) => (None, Some(dated)),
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
        "id": contact.id, "address": shown, "label": label, "added": added, "state": state,
        "kind": address.kind(),
        "is_theirs": contact.is_theirs(),
        "removable": visitor.authority.may_remove(&visitor.person.id, contact),
    })
}

fn watch(visitor: &Visitor, watch: &Watch, subject: &Object) -> Value {
    let (reads, person) = (&visitor.reads, &visitor.person);
    let source = reads.sources.get(watch.topic.source.as_str());
    let link = source
        .and_then(|it| it.profile.link_in(subject))
        .filter(|_| visitor.authority.may_manage());
    let language = visitor.visit.language(Some(person)).tag;
    // A sign-up link can go astray, and a label may say what the person would keep to themselves.
    let mut voice = Voice::new(watch, reads.assistants.let_speak(watch.author));
    let label = voice.label().filter(|_| visitor.authority.may_manage());
    let name =
        label.unwrap_or_else(|| reads.profiles.name_watch(watch, subject, person, Some(language)));
    json!({
        "id": watch.id, "name": name, "link": link, "can_pause": watch.subscription_id.is_some(),
        "state": watch.state, "is_stopped": watch.state == WatchState::Done,
        "is_resumable": watch.is_resumable && source.is_some(),
    })
}
