//! What every part of the site needs.

use std::sync::Arc;

use jiff::{Timestamp, civil::DateTime};
use lasthop_db::Clock;
use lasthop_serve::{pages::Pages, public_url::PublicUrl, rates::Rates};
use permit_rules::{Catalogue, Town};

use crate::{
    identity::{Authenticator, Issuers, Members, Sessions},
    model::principal::Role,
};

pub struct Shared {
    pub pages: Arc<Pages>,
    pub public_url: PublicUrl,
    pub clock: TownClock,
    pub rates: Rates,
    pub sign_in: SignIn,
}

/// What it takes to recognise a caller, or to offer the sign-in form.
pub struct SignIn {
    pub authenticator: Authenticator,
    pub issuers: Issuers,
    pub members: Members,
    pub sessions: Sessions,
    /// Tokens that the sign-in page offers to anyone, in the demo.
    pub samples: Vec<(Role, String)>,
}

impl Shared {
    /// Where a browser can use our passkeys, if anywhere.
    pub fn passkey_origin(&self) -> Option<String> {
        self.sign_in.members.accounts.has_passkeys().then(|| self.public_url.origin())
    }
}

pub struct TownClock {
    clock: Clock,
    catalogue: Arc<Catalogue>,
}

impl TownClock {
    pub fn new(clock: Clock, catalogue: Arc<Catalogue>) -> Self {
        Self { clock, catalogue }
    }

    pub fn now(&self) -> Timestamp {
        self.clock.now()
    }

    /// The time on the town's clocks.
    pub fn local(&self, time: Timestamp) -> DateTime {
        self.town().local(time).datetime()
    }

    pub fn town(&self) -> &Town {
        &self.catalogue.town
    }
}
