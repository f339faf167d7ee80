//! The handles of each part of the site. A handler extracts only its own part's handles.

use std::sync::Arc;

use axum::extract::FromRef;
use lasthop_db::Database;
use permit_rules::Catalogue;

use super::{in_flight::FilesInFlight, shared::Shared, views::CaseViews};
use crate::{
    cases::Cases,
    desk::{Calendar, Decisions, Letters, Permits, Queue},
    feed::{Receipts, Tickets},
    identity::{Clerks, Connections, SignInConfig, Tokens},
    intake::{Applications, Changes, Documents, Interviews, Languages, Slips, places::Places},
    operating::{citizens::Citizens, metrics::Metrics},
    payments::{Bookkeeping, Payments},
};

/// The router's state. No handler takes the whole.
#[derive(Clone)]
pub struct Web {
    pub shared: Arc<Shared>,
    pub sign_in: Arc<SignInHandles>,
    pub citizen: Arc<CitizenHandles>,
    pub desk: Arc<DeskHandles>,
    pub files: Arc<FileHandles>,
    pub api: Arc<ApiHandles>,
}

pub struct SignInHandles {
    pub tokens: Tokens,
    pub connections: Connections,
    pub languages: Languages,
}

pub struct CitizenHandles {
    pub database: Arc<Database>,
    pub catalogue: Arc<Catalogue>,
    pub views: CaseViews,
    pub applications: Applications,
    pub changes: Changes,
    pub documents: Documents,
    pub payments: Payments,
    pub tickets: Tickets,
    pub receipts: Receipts,
    pub interviews: Interviews,
    pub places: Places,
    pub slips: Slips,
    pub in_flight: Arc<FilesInFlight>,
}

pub struct DeskHandles {
    pub database: Arc<Database>,
    pub catalogue: Arc<Catalogue>,
    pub views: CaseViews,
    pub queue: Queue,
    pub decisions: Decisions,
    pub letters: Letters,
    pub bookkeeping: Bookkeeping,
    pub places: Places,
    pub calendar: Calendar,
    pub applications: Applications,
    pub slips: Slips,
    pub languages: Languages,
    pub clerks: Clerks,
    pub citizens: Citizens,
    pub takes_transfers: bool,
}

pub struct FileHandles {
    pub database: Arc<Database>,
    pub catalogue: Arc<Catalogue>,
    pub permits: Permits,
    pub citizens: Citizens,
    pub in_flight: Arc<FilesInFlight>,
}

pub struct ApiHandles {
    pub cases: Cases,
    pub changes: Changes,
    pub decisions: Decisions,
    pub bookkeeping: Bookkeeping,
    pub payments: Payments,
    pub tickets: Tickets,
    pub receipts: Receipts,
    pub metrics: Metrics,
    pub providers: SignInConfig,
}

macro_rules! substates {
    ($($field:ident: $handles:ty),+ $(,)?) => {$(
        impl FromRef<Web> for Arc<$handles> {
            fn from_ref(web: &Web) -> Self {
                web.$field.clone()
            }
        }
    )+};
}

substates! {
    shared: Shared,
    sign_in: SignInHandles,
    citizen: CitizenHandles,
    desk: DeskHandles,
    files: FileHandles,
    api: ApiHandles,
}
