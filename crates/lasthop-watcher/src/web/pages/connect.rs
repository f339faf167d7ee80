//! The pages on which a person connects a hosted assistant: an address, its code, and their yes.

use axum::{
    Form,
    extract::{FromRef, FromRequestParts, State},
    http::{StatusCode, request::Parts},
    response::{IntoResponse, Response},
};
use jiff::tz::TimeZone;
use lasthop_channels::{Address, Channels, email::EmailAddress, push::PushSubscription};
use lasthop_serve::{
    problem::{Problem, Segment},
    tokens::Token,
};
use lasthop_signin::{Connection, ConnectionRequest};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    browser::{browser_of, with_cookie},
    visit::Visit,
    visitor::{Reads, Visitor},
};
use crate::{
    model::{contact::Contact, error::Result},
    people::{Connections, connections_of},
    store::{people, watches},
    web::state::Web,
};

/// Someone whose assistant has made a request that is still open.
pub struct Connecting {
    visit: Visit,
    reads: Reads,
    connections: Connections,
    request: ConnectionRequest,
    path: String,
    browser: Token,
}

/// Each page carries the earlier answers.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Fields {
    address: String,
    subscription: String,
    code: Option<String>,
    contact: String,
    answer: String,
}

impl FromRequestParts<Web> for Connecting {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Response> {
        let (Ok(visit), connections) =
            (Visit::from_request_parts(parts, web).await, Connections::from_ref(web));
        let named = Segment::<String>::from_request_parts(parts, web).await;
        let Segment(sealed) = named.map_err(IntoResponse::into_response)?;
        let request = connections.authority.request_at(&sealed).await;
        let request = request.map_err(|cause| Problem::unavailable(cause).into_response())?;
        Ok(Self {
            request: request.ok_or_else(|| visit.say(StatusCode::GONE, None, "connect-expired"))?,
            path: visit.link(parts.uri.path()),
            browser: browser_of(&parts.headers, &visit.links.public_url),
            reads: Reads::from_ref(web),
            visit,
            connections,
        })
    }
}

impl Connecting {
    /// A step with an error is shown again.
    fn page(
        &self,
        step: &str,
        fields: &Fields,
        error: Option<&str>,
        people: Vec<Value>,
    ) -> Response {
        let status =
            if error.is_some() { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::OK };
        let page = self.request.page(|mut view| {
            (view["action"], view["step"], view["typed"]) =
                (json!(self.path), json!(step), json!(fields));
            (view["error"], view["people"]) = (json!(error), json!(people));
            view["takes_numbers"] = self.reads.channels.sms().is_ok().into();
            self.visit.page(status, None, "connect-assistant.html", view)
        });
        with_cookie(&self.browser, &self.visit.links.public_url, page)
    }

    /// One address can be that of several people, as when two hosts know its owner.
    async fn described(&self, contact: &Contact) -> Result<Value> {
        let Reads { database, .. } = &self.reads;
        let person = people::require(database, &contact.person).await?;
        let mut sources = Vec::from_iter(
            watches::of_person(database, &person.id).await?.into_iter().map(|it| it.topic.source),
        );
        sources.sort();
        sources.dedup();
        let sources = sources.iter().map(|it| self.reads.profiles.name_of(it));
        let added = TimeZone::UTC.to_datetime(contact.created_at);
        Ok(json!({
            "contact": contact.id,
            "name": person.holder.is_none().then_some(&person.id),
            "sources": Vec::from_iter(sources).join(", "),
            "added": self.visit.language(None).date(added),
        }))
    }
}

fn address_in(
    Fields { address, subscription, .. }: &Fields,
    channels: &Channels,
) -> Option<Address> {
    match address.trim() {
        "" => serde_json::from_str::<PushSubscription>(subscription).ok().map(Address::from),
        typed if typed.contains('@') => typed.parse::<EmailAddress>().ok().map(Address::from),
        typed => channels.sms().ok()?.number(typed).ok().map(Address::from),
    }
}

pub async fn show(visitor: Connecting) -> Response {
    visitor.page("address", &Fields::default(), None, Vec::new())
}

pub async fn go_on(visitor: Connecting, Form(fields): Form<Fields>) -> Result<Response, Problem> {
    let Connecting { connections, request, browser, reads, .. } = &visitor;
    if fields.answer == "deny" {
        return Ok(connections.authority.deny(request).into_response());
    }
    let Some(address) = address_in(&fields, &reads.channels) else {
        return Ok(visitor.page("address", &fields, Some("proof.no-address"), Vec::new()));
    };
    let Some(code) = &fields.code else {
        connections.send_code(&address, browser, request).await?;
        return Ok(visitor.page("code", &fields, None, Vec::new()));
    };
    let mut owners = connections.proven_by(&address, browser, request, code).await?;
    if let Some(chosen) = owners.iter().position(|it| it.id.as_str() == fields.contact) {
        owners = vec![owners.swap_remove(chosen)];
    }
    Ok(match &owners[..] {
        [] => visitor.page("code", &fields, Some("login.wrong-code"), Vec::new()),
        [only] => connections.allow(only, request).await?.into_response(),
        several => {
            let mut people = Vec::new();
            for contact in several {
                people.push(visitor.described(contact).await?);
            }
            visitor.page("person", &fields, None, people)
        }
    })
}

/// For the settings page. A ticket's source is not to learn which assistants a person has.
pub async fn listed(visitor: &Visitor) -> Result<Vec<Value>> {
    if !visitor.authority.may_read_addresses() {
        return Ok(Vec::new());
    }
    let (language, zone) = (
        visitor.visit.language(Some(&visitor.person)),
        visitor.person.zone().unwrap_or(TimeZone::UTC),
    );
    let all = connections_of(&visitor.reads.database, &visitor.person.id).await?;
    let row = |it: Connection| {
        let [made, used] =
            [it.created_at, it.renewed_at].map(|time| language.date(zone.to_datetime(time)));
        json!({"id": it.id, "name": it.client_name, "made": made, "used": used})
    };
    Ok(all.into_iter().map(row).collect())
}

#[derive(Deserialize)]
pub struct Chosen {
    connection: String,
}

pub async fn disconnect(
    State(connections): State<Connections>,
    visitor: Visitor,
    Form(chosen): Form<Chosen>,
) -> Result<Response, Problem> {
    connections.end(&visitor.person.id, &chosen.connection).await?;
    Ok(visitor.back("disconnected"))
}
