//! Cancelling the holds that clash with a closure, or with a hold that is to stay.

use aws_lc_rs::digest::{SHA256, digest};

use crate::model::{application::Application, booking::Booking, ids::ApplicationId};

/// What a clerk is shown before they cancel.
pub struct Offer {
    /// The closure, or the hold that stays.
    pub stays: Booking,
    /// Each would get back all that it has paid. Money that the office lacks does not count as paid.
    pub applications: Vec<Application>,
}

impl Offer {
    /// Changes with the applications and their refunds.
    pub fn fingerprint(&self) -> String {
        let lines = self.applications.iter().map(|it| format!("{} {}\n", it.id, it.case.paid().0));
        hex::encode(&digest(&SHA256, String::from_iter(lines).as_bytes()).as_ref()[..8])
    }

    /// Whether the choice was made from this very offer.
    pub fn allows(&self, choice: &Choice) -> bool {
        let is_offered = |id: &ApplicationId| self.applications.iter().any(|it| it.id == *id);
        self.fingerprint() == choice.shown && choice.application_ids.iter().all(is_offered)
    }
}

pub struct Choice<'a> {
    /// The fingerprint of the offer that the clerk saw.
    pub shown: &'a str,
    pub application_ids: Vec<ApplicationId>,
    /// For the citizens.
    pub reason: &'a str,
}

impl Choice<'_> {
    /// Whether the application has been cancelled already, for this choice's reason.
    pub fn has_cancelled(&self, Application { case, .. }: &Application) -> bool {
        case.is_cancelled() && case.detail() == Some(self.reason.trim())
    }
}
