//! A grant is one person's sign-in to one source. It serves all their watches there.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use lasthop_db::FromRow;

use super::{
    ids::{GrantId, PersonHandle},
    source::SourceName,
};

/// Longer than a request to an authorization server may take.
pub const LOCK_LASTS: SignedDuration = SignedDuration::from_secs(40);
const RENEWED_AHEAD: Duration = Duration::from_secs(60);
const LONGEST_LIFE: Duration = Duration::from_hours(365 * 24);

#[derive(Clone, FromRow)]
pub struct Grant {
    pub id: GrantId,
    /// `None` while it waits to be revoked.
    pub owner: Option<PersonHandle>,
    pub source: SourceName,
    pub origin: String,
    /// The hash of its cookie. That browser is known to be the person's.
    pub browser: Option<String>,
    /// `None` once it has ended.
    pub sealed: Option<Vec<u8>>,
    pub version: i64,
    pub renew_at: Option<Timestamp>,
    pub locked_until: Option<Timestamp>,
    /// Of the attempts to revoke it.
    pub failures: u32,
    pub created_at: Timestamp,
}

impl Grant {
    pub fn has_ended(&self) -> bool {
        self.sealed.is_none()
    }

    /// A lock that seems to last much longer was taken before the clock was set back.
    pub fn is_being_refreshed(&self, now: Timestamp) -> bool {
        self.locked_until.is_some_and(|until| now < until && until <= now + LOCK_LASTS * 2)
    }
}

/// For an access token that was asked for at `asked_at`.
pub fn renewal_time(life: Option<Duration>, asked_at: Timestamp) -> Option<Timestamp> {
    let life = life?.min(LONGEST_LIFE);
    Some(asked_at + (life - RENEWED_AHEAD.min(life / 2)))
}
