//! An application, and which steps its dates still allow.

use jiff::Timestamp;
use lasthop_db::FromRow;
use lasthop_serve::public_url::PublicUrl;
use lasthop_wording::Language;
use permit_rules::{
    Bill, Case, Catalogue, Cents, Decision, Difference, Occupation, Plan, Refusal, Ruling,
    Statement, Status, Town, phrase, refusal,
};

use crate::model::{
    amendment::{Amendment, ChangeState, Wanted},
    history::Change,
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
    #[row(json)]
    pub amendment: Option<Amendment>,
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

    /// What the clerk and the bill are about: the change that is open, or else what stands.
    pub fn in_hand(&self) -> (&Plan, &ParcelId) {
        self.wanted().map_or((&self.plan, &self.parcel_id), |it| (&it.plan, &it.parcel_id))
    }

    /// All that it holds. An open change holds its place beside the permit's.
    pub fn holds(&self, town: &Town) -> Vec<(&ParcelId, Occupation)> {
        if !self.case.status().holds_the_place() {
            return Vec::new();
        }
        let own = self.plan.occupations(town).into_iter().map(|it| (&self.parcel_id, it));
        let mut holds = Vec::from_iter(own);
        if let Some(Wanted { plan, parcel_id, .. }) = self.wanted() {
            let wanted = plan.occupations(town).into_iter().map(|it| (parcel_id, it));
            holds.extend(Vec::from_iter(wanted.filter(|it| !holds.contains(it))));
        }
        holds
    }

    /// The application with the case that `step` has led to, and with what that means for its plan.
    pub fn after(mut self, case: Case, step: &Change) -> Self {
        let (before, made) = (self.case.status(), case.with_change_made());
        let (is_approved, amendment) = (made.is_some(), self.amendment.take());
        self.case = made.unwrap_or(case);
        self.amendment = match (step, amendment) {
            (Change::Erased, _) => None,
            _ if !self.case.status().holds_the_place() => None,
            (Change::DatesCancelled { occasions, reason }, open) => {
                self.plan = self.plan.without(occasions).expect("some are left");
                let ends_a_change = open.is_some_and(|it| it.wanted.is_some());
                let (difference, reason) = (
                    Difference::cancelling(occasions.clone(), ends_a_change),
                    Some(reason.clone()),
                );
                Some(Amendment {
                    difference,
                    wanted: None,
                    outcome: Some(ChangeState::DatesCancelled),
                    reason,
                })
            }
            (Change::ClaimStruck { claim, .. }, _) => {
                self.plan.claims.retain(|it| it != claim);
                None
            }
            (_, Some(open)) if open.wanted.is_some() && !self.case.is_changing() => {
                let (ended, made) = open.ended(step, is_approved);
                if let Some(Wanted { plan, parcel_id, place }) = made {
                    (self.plan, self.parcel_id, self.place) = (plan, parcel_id, place);
                }
                Some(ended)
            }
            (_, amendment) => {
                amendment.filter(|it| it.wanted.is_some() || before == Status::Approved)
            }
        };
        self
    }

    fn wanted(&self) -> Option<&Wanted> {
        self.amendment.as_ref()?.wanted.as_ref()
    }

    /// The bill that is paid, if there is one to give a receipt for.
    pub fn paid_bill(&self) -> Option<&Bill> {
        let case = self.case.as_paid();
        let is_paid = case.is_paid() || case.status() == Status::Approved;
        let is_due_a_receipt = is_paid && case.paid() > Cents::ZERO && !self.is_erased();
        is_due_a_receipt.then(|| case.quote())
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
            (case.status() == Status::Approved).then_some(self.plan.ends_at()),
            case.ruling().and_then(Ruling::appeal_by),
            case.lapses_at(),
        ];
        (case.status().is_finished() && !self.is_erased())
            .then(|| later.into_iter().flatten().fold(now, Timestamp::max))
    }

    /// Whether the event has begun. Setting up counts.
    pub fn has_begun(&self, town: &Town, now: Timestamp) -> bool {
        self.plan.span(town).starts_at <= now
    }

    /// The case as it would be if the citizen withdrew it now.
    pub fn as_withdrawn(&self, town: &Town, now: Timestamp) -> Result<Case, Refusal> {
        if self.case.permit().is_some() && self.has_begun(town, now) {
            return Err(refusal!("refusal.permit-has-begun"));
        }
        self.case.withdraw()
    }

    /// Checks the event's dates only. [`Case::decide`] checks the status.
    pub fn may_decide(&self, decision: Decision, now: Timestamp) -> Result<(), Refusal> {
        match decision {
            Decision::Approved if self.plan.ends_at() <= now => Err(refusal!("refusal.only-deny")),
            Decision::MoreInfo if self.needed_by() <= now => {
                Err(refusal!("refusal.too-late-to-ask"))
            }
            _ => Ok(()),
        }
    }

    /// When the event begins, or the change that is open takes effect.
    pub fn needed_by(&self) -> Timestamp {
        self.case.change_lapses_at().unwrap_or(self.plan.starts_at())
    }

    /// What a clerk can choose from while the case is unfinished.
    pub fn open_decisions(&self, now: Timestamp) -> Vec<Decision> {
        let is_under_review = self.case.status() == Status::UnderReview;
        let may_approve_early = self.case.has_an_undecided_change();
        let is_open = |&decision: &Decision| {
            (is_under_review
                || decision == Decision::Denied
                || (may_approve_early && decision == Decision::Approved))
                && self.may_decide(decision, now).is_ok()
        };
        [Decision::Approved, Decision::Denied, Decision::MoreInfo]
            .into_iter()
            .filter(is_open)
            .collect()
    }

    pub fn may_revoke(&self, town: &Town, now: Timestamp) -> Result<(), Refusal> {
        self.case.may_revoke()?;
        let is_over = self.plan.span(town).ends_at <= now;
        Refusal::if_any(is_over.then(|| phrase!("refusal.nothing-to-revoke")))
    }

    /// A permit can be cancelled even after the event, if the place was closed for it.
    pub fn may_cancel(&self, is_closed: bool, town: &Town, now: Timestamp) -> Result<(), Refusal> {
        match self.case.permit() {
            Some(_) if !is_closed => self.may_revoke(town, now),
            _ => self.case.may_cancel(),
        }
    }

    /// Whether anything of it is still to come, and so can be changed.
    pub fn is_changeable(&self, now: Timestamp) -> bool {
        self.case.may_change().is_ok() && now < self.plan.ends_at() && !self.is_erased()
    }

    pub fn may_reopen(&self, town: &Town, now: Timestamp) -> Result<(), Refusal> {
        self.case.may_reopen()?;
        let is_late = self.has_begun(town, now);
        Refusal::if_any(is_late.then(|| phrase!("refusal.too-late-to-reopen")))
    }

    pub fn may_return_deposit(&self, now: Timestamp) -> Result<(), Refusal> {
        self.case.may_return_deposit()?;
        let is_early = self.case.status() == Status::Approved && now < self.plan.ends_at();
        Refusal::if_any(is_early.then(|| phrase!("refusal.deposit-still-held")))
    }
}
