//! An address that nothing is sent to. A suppression is stored under the address's hash, so it
//! holds for every person who has that address, now or later.

use lasthop_channels::Outcome;
use lasthop_db::{Column, FromRow};
use serde::Serialize;

use super::{contact::ContactState, delivery::DeliveryState};

#[derive(Clone, Copy, PartialEq, Eq, Column, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Suppression {
    Dead,
    Unsubscribed,
}

#[derive(FromRow, Serialize)]
pub struct Suppressed {
    pub state: ContactState,
    pub reason: Option<String>,
}

impl Suppression {
    /// With its reason, if the outcome calls for one.
    pub fn after(outcome: &Outcome) -> Option<(Self, &str)> {
        match outcome {
            Outcome::Dead(reason) => Some((Self::Dead, reason)),
            Outcome::Unsubscribed(reason) => Some((Self::Unsubscribed, reason)),
            _ => None,
        }
    }

    /// The state in which it leaves the deliveries that were queued for the address.
    pub fn end_state(self) -> DeliveryState {
        match self {
            Self::Dead => DeliveryState::Failed,
            Self::Unsubscribed => DeliveryState::Cancelled,
        }
    }
}
