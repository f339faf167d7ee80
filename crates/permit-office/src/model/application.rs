//! An application, and which steps its dates still allow.

use jiff::Timestamp;
use lasthop_db::FromRow;
use lasthop_serve::public_url::PublicUrl;
use lasthop_wording::Language;
use permit_rules::{
    Case, Catalogue, Decision, Plan, Refusal, Ruling, Statement, Status, Town, phrase, refusal,
};

use crate::model::{
    ids::{ApplicationId, BookingId, ParcelId, PermitCode},
    principal::Citizen,
};

#[derive(Clone, Debug, FromRow)]
pub struct Application {
    pub id: ApplicationId,
    pub number: i64,
    pub reference: String,
    pub code: PermitCode,
    /// Empty once the application is erased.
    pub citizen: String,
    #[row(json)]
    pub statement: Statement,
    pub permit_type: String,
    pub parcel_id: ParcelId,
    /// The permit type's title and the parcel's name, as they were when the citizen applied.
    pub permit: String,
    pub place: String,
    #[row(json)]
    pub plan: Plan,
    #[row(rename = "state", json)]
    pub case: Case,
    pub revision: i64,
    pub opened_at: Timestamp,
    /// A hash of the last form that a clerk sent, by which a second click is known.
    pub last_form: Option<String>,
}

impl Application {
    pub fn path(&self) -> String {
        format!("/applications/{}", self.id)
    }

    pub fn status_url(&self, public_url: &PublicUrl) -> String {
        public_url.join(&self.path())
    }

    /// The id of its hold in the calendar.
    pub fn booking_id(&self) -> BookingId {
        (&self.id).into()
    }

    pub fn is_erased(&self) -> bool {
        self.citizen.is_empty()
    }

    /// The permit type's title, in the reader's language unless the catalogue has reworded it since.
    pub fn title<'a>(&'a self, catalogue: &'a Catalogue, language: Language) -> &'a str {
        catalogue.permit_title(&self.permit_type, &self.permit, language)
    }

    /// It was opened at the counter, and its citizen has not taken it over.
    pub fn is_unclaimed(&self) -> bool {
        Citizen::at_the_counter(&self.citizen).is_some()
    }

    /// What a clerk added to an erased case would never be erased.
    pub fn refuse_if_erased(&self) -> Result<(), Refusal> {
        Refusal::if_any(self.is_erased().then(|| phrase!("refusal.erased")))
    }

    /// When the retention period starts, if the case is finished `now`: after the event, the time
    /// to appeal and the return of the deposit.
    pub fn closed_at(&self, now: Timestamp) -> Option<Timestamp> {
        let case = &self.case;
        let later = [
            (case.status() == Status::Approved).then_some(self.plan.ends_at),
            case.ruling().and_then(Ruling::appeal_by),
            case.lapses_at(),
        ];
        (case.status().is_finished() && !self.is_erased())
            .then(|| later.into_iter().flatten().fold(now, Timestamp::max))
    }

    /// Whether the event has begun. Setting up counts.
    pub fn has_begun(&self, town: &Town, now: Timestamp) -> bool {
        self.plan.held(town).starts_at <= now
    }

    /// The case as it would be if the citizen withdrew it now.
    pub fn as_withdrawn(&self, town: &Town, now: Timestamp) -> Result<Case, Refusal> {
        if self.case.status() == Status::Approved && self.has_begun(town, now) {
            return Err(refusal!("refusal.permit-has-begun"));
        }
        self.case.withdraw()
    }

    /// Checks the event's dates only. [`Case::decide`] checks the status.
    pub fn may_decide(&self, decision: Decision, now: Timestamp) -> Result<(), Refusal> {
        match decision {
            Decision::Approved if self.plan.ends_at <= now => Err(refusal!("refusal.only-deny")),
            Decision::MoreInfo if self.plan.starts_at <= now => {
                Err(refusal!("refusal.too-late-to-ask"))
            }
            _ => Ok(()),
        }
    }

    /// What a clerk can choose from while the case is unfinished.
    pub fn open_decisions(&self, now: Timestamp) -> Vec<Decision> {
        let is_under_review = self.case.status() == Status::UnderReview;
        let is_open = |&decision: &Decision| {
            (is_under_review || decision == Decision::Denied)
                && self.may_decide(decision, now).is_ok()
        };
        [Decision::Approved, Decision::Denied, Decision::MoreInfo]
            .into_iter()
            .filter(is_open)
            .collect()
    }

    pub fn may_revoke(&self, town: &Town, now: Timestamp) -> Result<(), Refusal> {
        self.case.may_revoke()?;
        let is_over = self.plan.held(town).ends_at <= now;
        Refusal::if_any(is_over.then(|| phrase!("refusal.nothing-to-revoke")))
    }

    /// A permit can be cancelled even after the event, if the place was closed for it.
    pub fn may_cancel(&self, is_closed: bool, town: &Town, now: Timestamp) -> Result<(), Refusal> {
        match self.case.status() {
            Status::Approved if !is_closed => self.may_revoke(town, now),
            _ => self.case.may_cancel(),
        }
    }

    pub fn may_reopen(&self, town: &Town, now: Timestamp) -> Result<(), Refusal> {
        self.case.may_reopen()?;
        let is_late = self.has_begun(town, now);
        Refusal::if_any(is_late.then(|| phrase!("refusal.too-late-to-reopen")))
    }

    pub fn may_return_deposit(&self, now: Timestamp) -> Result<(), Refusal> {
        self.case.may_return_deposit()?;
        let is_early = self.case.status() == Status::Approved && now < self.plan.ends_at;
        Refusal::if_any(is_early.then(|| phrase!("refusal.deposit-still-held")))
    }
}
