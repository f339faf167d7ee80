//! What the handlers work with, and links within the site.

use std::sync::Arc;

use axum::response::Redirect;
use lasthop_db::{Clock, Database};
use lasthop_serve::{pages::Pages, public_url::PublicUrl, rates::Rates};
use permit_rules::Catalogue;

use super::in_flight::FilesInFlight;
use crate::{
    cases::Cases,
    desk::{Calendar, Decisions, Letters, Permits, Queue},
    feed::{Receipts, Tickets},
    identity::{Authenticator, Issuers, Sessions, SignInConfig, Tokens},
    intake::{Applications, Documents, places::Places},
    model::principal::Role,
    operating::metrics::Metrics,
    payments::{Bookkeeping, Payments},
};

pub type Web = Arc<Handles>;

pub struct Handles {
    pub database: Arc<Database>,
    pub clock: Clock,
    pub catalogue: Arc<Catalogue>,
    pub public_url: PublicUrl,
    pub pages: Arc<Pages>,
    pub rates: Rates,
    pub files: FilesInFlight,

    pub sign_in: SignInConfig,
    /// Tokens that the sign-in page offers to anyone, in the demo.
    pub sample_sign_ins: Vec<(Role, String)>,
    pub authenticator: Authenticator,
    pub issuers: Issuers,
    pub sessions: Sessions,
    pub tokens: Tokens,

    pub cases: Cases,
    pub applications: Applications,
    pub documents: Documents,
    pub places: Places,
    pub payments: Payments,
    pub tickets: Tickets,
    pub receipts: Receipts,

    pub bookkeeping: Bookkeeping,
    pub calendar: Calendar,
    pub decisions: Decisions,
    pub letters: Letters,
    pub permits: Permits,
    pub queue: Queue,
    pub metrics: Metrics,
}

pub fn link(web: &Web, path: &str) -> String {
    format!("{}{path}", web.public_url.base_path())
}

pub fn back_to(web: &Web, path: &str) -> Redirect {
    Redirect::to(&link_back(web, path))
}

/// Only to a plain path, so that this cannot lead off the site.
pub fn link_back(web: &Web, path: &str) -> String {
    let is_word = |word: &str| {
        word.starts_with(|c| c != '.')
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
    };
    let is_plain = path.strip_prefix('/').is_some_and(|rest| rest.split('/').all(is_word));
    link(web, if is_plain { path } else { "/" })
}
