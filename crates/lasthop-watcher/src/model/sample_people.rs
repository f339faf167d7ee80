//! A person and contacts for the tests of the rules.

#![cfg(test)]

use jiff::Timestamp;
use lasthop_channels::Address;
use serde_json::json;

use super::{
    contact::{AddedBy, Contact, ContactState},
    person::Person,
};

pub fn ada() -> Person {
    Person {
        id: "ada".parse().unwrap(),
        handle: "p_ada".into(),
        link_round: 0,
        holder: None,
        locale: None,
        time_zone: None,
        quiet_hours: None,
    }
}

pub fn email(name: &str) -> Address {
    Address::parse(&format!("{name}@example.org")).unwrap()
}

pub fn browser() -> Address {
    let keys = json!({
        "p256dh": "BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4",
        "auth": "BTBZMqHH6r4Tts7J_aSIgg",
    });
    let push = json!({"endpoint": "https://push.example.org/1", "keys": keys});
    serde_json::from_value(json!({"push": push})).unwrap()
}

/// One of Ada's, which a guest added.
pub fn contact(id: &str, address: Address, state: ContactState) -> Contact {
    Contact {
        id: id.into(),
        person: ada().id,
        address,
        state,
        is_confirmed: state != ContactState::Unconfirmed,
        awaits_approval: false,
        added_by: AddedBy::Guest,
        created_at: Timestamp::UNIX_EPOCH,
        confirmed_at: None,
        turn: None,
    }
}
