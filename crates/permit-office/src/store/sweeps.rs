//! The tables whose rows last only for a time.

use lasthop_db::{Sweep, sweep};

pub const SESSIONS: Sweep = sweep!("sessions", "hash", "expires_at");
pub const REQUEST_STATES: Sweep = sweep!("answered", "question", "expires_at");
pub const TICKETS: Sweep = sweep!("tickets", "hash", "expires_at");
pub const DRAFTS: Sweep = sweep!("drafts", "citizen", "created_at");
pub const INTERVIEWS: Sweep = sweep!("interviews", "citizen", "answered_at");
