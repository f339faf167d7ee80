//! What the commands work with.

use std::sync::Arc;

use lasthop_db::{Clock, Database};
use permit_rules::Catalogue;

use crate::{
    cases::Cases,
    desk::{Calendar, Decisions, Permits},
    identity::{Clerks, Tokens},
    intake::Changes,
    operating::citizens::Citizens,
    payments::{Bookkeeping, Payments},
};

pub struct Handles {
    pub database: Arc<Database>,
    pub clock: Clock,
    pub catalogue: Arc<Catalogue>,
    pub cases: Cases,
    pub decisions: Decisions,
    pub calendar: Calendar,
    pub changes: Changes,
    pub permits: Permits,
    pub payments: Payments,
    pub bookkeeping: Bookkeeping,
    pub tokens: Tokens,
    pub clerks: Clerks,
    pub citizens: Citizens,
}
