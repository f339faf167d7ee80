//! The link at which a person signs in to a source.
//!
//! A model can be talked into passing its link on, or into showing one from a stranger's assistant or
//! settings page. So those links prove nothing. A new browser must also give a code that went to the
//! person, which a thief does not get, and neither does the victim of a stranger's link.

use std::fmt;

use jiff::{SignedDuration, Timestamp};

use super::{grant::Grant, ids::PersonHandle, source::SourceName};

pub const TAKES_NO_SIGN_IN: &str = "source: it is a command, which gets its secrets by `env`";
/// For a link that needs no code, for a code, and for the visit to the authorization server.
pub const STEP_LASTS: SignedDuration = SignedDuration::from_mins(15);
/// Codes and sign-ins are rationed by the hour.
pub const RATION_LASTS: SignedDuration = SignedDuration::from_hours(1);
const UNPROVEN_LASTS: SignedDuration = SignedDuration::from_hours(7 * 24);

/// The signed part of the link.
pub struct LoginPass {
    pub handle: PersonHandle,
    pub made_at: Timestamp,
    /// The operator or a host has handed it straight to the person, so it needs no code.
    pub is_proven: bool,
    pub source: SourceName,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Standing {
    Open,
    /// The person has signed in since it was made.
    Done,
    Expired,
}

impl LoginPass {
    pub fn parse(signed: &str) -> Option<Self> {
        let [handle, made_at, proof, source] = *Vec::from_iter(signed.splitn(4, '-')) else {
            return None;
        };
        let made_at = Timestamp::from_millisecond(made_at.parse().ok()?).ok()?;
        Some(Self {
            handle: handle.into(),
            made_at,
            is_proven: proof == "p",
            source: source.into(),
        })
    }

    pub fn standing(&self, grant: Option<&Grant>, now: Timestamp) -> Standing {
        let lasts = if self.is_proven { STEP_LASTS } else { UNPROVEN_LASTS };
        match grant.filter(|grant| grant.created_at >= self.made_at) {
            Some(grant) if !grant.has_ended() => Standing::Done,
            Some(_) if self.is_proven => Standing::Expired,
            _ if now > self.made_at + lasts => Standing::Expired,
            _ => Standing::Open,
        }
    }
}

impl fmt::Display for LoginPass {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { handle, made_at, is_proven, source } = self;
        let proof = if *is_proven { "p" } else { "c" };
        write!(out, "{handle}-{}-{proof}-{source}", made_at.as_millisecond())
    }
}
