//! A channel whose messages cost money sends only so many in a day.

use jiff::SignedDuration;
use lasthop_channels::{Outcome, Ration, Scope};
use lasthop_db::FromRow;

pub const LASTS: SignedDuration = SignedDuration::from_hours(24);

#[derive(FromRow)]
pub struct Spent {
    in_all: u32,
    to_the_address: u32,
    confirmations: u32,
}

impl Spent {
    /// What becomes of one more message, or `None` if it may go. One address must not build up a
    /// backlog that is paid for later, but the whole town's notices wait for the operator.
    pub fn refusal(&self, ration: Ration, is_confirmation: bool) -> Option<Outcome> {
        let Ration { in_all, to_one_address, confirmations } = ration;
        if self.to_the_address >= to_one_address {
            Some(Outcome::Refused(format!(
                "this address has had its {to_one_address} messages of the day"
            )))
        } else if is_confirmation && (self.confirmations >= confirmations || self.in_all >= in_all)
        {
            Some(Outcome::Refused("the day's ration of codes is used up".into()))
        } else {
            let reason = format!("the day's ration of {in_all} messages is used up: see per_day");
            (self.in_all >= in_all)
                .then_some(Outcome::Misconfigured { reason, scope: Scope::Message })
        }
    }
}
