//! Cancelling the holds that clash with a closure, or with a hold that is to stay.

use aws_lc_rs::digest::{SHA256, digest};
use permit_rules::{Case, Catalogue, Cents, Period};

use crate::model::{
    application::Application, booking::Booking, ids::ApplicationId, parcel::Parcel,
};

/// What a clerk is shown before they cancel.
pub struct Offer {
    /// The closure, or the first part of the hold that stays.
    pub stays: Booking,
    pub losses: Vec<Loss>,
}

/// What one application would lose.
pub struct Loss {
    pub application: Application,
    /// Empty if only its open change is in the way.
    pub occasions: Vec<Period>,
    /// Money that the office lacks does not count.
    pub refund: Cents,
}

impl Loss {
    pub fn is_whole(&self) -> bool {
        self.application.plan.without(&self.occasions).is_none()
    }
}

impl Offer {
    /// Changes with the applications, their occasions and their refunds.
    pub fn fingerprint(&self) -> String {
        let line =
            |it: &Loss| format!("{} {:?} {}\n", it.application.id, it.occasions, it.refund.0);
        let lines = String::from_iter(self.losses.iter().map(line));
        hex::encode(&digest(&SHA256, lines.as_bytes()).as_ref()[..8])
    }

    /// Whether the choice was made from this very offer.
    pub fn allows(&self, choice: &Choice) -> bool {
        let is_offered = |id: &ApplicationId| self.losses.iter().any(|it| it.application.id == *id);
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
    pub fn has_cancelled(&self, application: &Application) -> bool {
        reason_given(application) == Some(self.reason.trim())
    }
}

/// The clerk's reason, if the application or a part of it has just been cancelled.
pub fn reason_given(Application { case, amendment, .. }: &Application) -> Option<&str> {
    let of_a_part = || amendment.as_ref()?.reason.as_deref();
    case.detail().filter(|_| case.is_cancelled()).or_else(of_a_part)
}

/// The case without these occasions and without any open change. `None` if no occasion is left.
pub fn what_is_left(
    Application { plan, case, permit_type, .. }: &Application,
    cancelled: &[Period],
    parcel: &Parcel,
    catalogue: &Catalogue,
) -> Option<Case> {
    let left = plan.without(cancelled)?;
    Some(catalogue.with_fewer_occasions(
        permit_type,
        &case.unchanged(),
        parcel.setting(plan),
        &left,
    ))
}
