//! What a clerk can do to an application, and what each action makes of its case.

use jiff::{Timestamp, civil::Date};
use permit_rules::{
    BillLine, Case, Catalogue, Cents, Decision, DocumentKind, Period, Ruling, refusal,
};
use serde::Serialize;

use crate::model::{
    application::Application,
    cancellation,
    error::{Error, Result},
    history::Change,
    ids::BookingId,
    parcel::Parcel,
};

/// Its JSON goes into the stored hash by which a repeated form is recognised.
#[derive(Serialize)]
pub enum Action {
    Decide {
        decision: Decision,
        detail: String,
        needs: Vec<DocumentKind>,
        respond_by: Option<Date>,
        despite: Despite,
    },
    /// Only the difference is then charged or refunded.
    Reassess {
        lines: Vec<BillLine>,
        reason: String,
    },
    Revoke {
        reason: String,
    },
    /// The town cannot give the place, so all that was paid goes back.
    Cancel {
        reason: String,
    },
    /// The same for some of its occasions. With none, only its open change is denied.
    CancelOccasions {
        occasions: Vec<Period>,
        reason: String,
    },
    /// The applicant has no right to what they claim, so the fees are worked out without it.
    Strike {
        claim: String,
        reason: String,
    },
    Reopen {
        reason: String,
    },
    ReturnDeposit {
        kept: Cents,
        reason: String,
    },
}

/// The closures and clashing holds in spite of which a clerk approves.
#[derive(Serialize)]
pub enum Despite {
    /// By their ids, as a page showed them.
    These(Vec<BookingId>),
    Any,
}

impl Despite {
    pub fn any_if(is_said: bool) -> Self {
        if is_said { Self::Any } else { Self::These(Vec::new()) }
    }

    pub fn covers(&self, obstacle: &BookingId) -> bool {
        match self {
            Self::These(ids) => ids.contains(obstacle),
            Self::Any => true,
        }
    }
}

impl Action {
    /// Whether the tariff is asked again, which goes by the parcel.
    pub fn reprices(&self) -> bool {
        matches!(self, Self::Revoke { .. } | Self::CancelOccasions { .. } | Self::Strike { .. })
    }

    /// The case after this action, and its history entry. What depends on the calendar is checked
    /// by the caller: the obstacles to an approval, and [`Application::may_cancel`]. `parcel` is
    /// the application's, if the action [`Self::reprices`].
    pub fn outcome(
        self,
        application: &Application,
        parcel: Option<&Parcel>,
        catalogue: &Catalogue,
        now: Timestamp,
    ) -> Result<(Case, Change)> {
        let (Application { case, plan, .. }, town) = (application, &catalogue.town);
        let rule = |decision, detail: &str, request| {
            Ruling::new(decision, detail, request, catalogue, now).map_err(Error::Invalid)
        };
        let parcel = || parcel.expect("the caller has read it");
        Ok(match self {
            Self::Decide { decision, detail, needs, respond_by, .. } => {
                let ruling = rule(decision, &detail, (&needs, respond_by))?
                    .due_before(application.needed_by());
                let decided = case.decide(ruling.clone())?;
                application.may_decide(decision, now)?;
                (decided, Change::Decided(ruling))
            }
            Self::Reassess { lines, reason } => {
                case.may_reassess()?;
                let case = case.reassess(lines, &reason).map_err(Error::Invalid)?;
                let bill = case.bill()?.clone();
                (case, Change::Reassessed { bill })
            }
            Self::Revoke { reason } => {
                let denial = rule(Decision::Denied, &reason, (&[], None))?;
                application.may_revoke(town, now)?;
                let to_come = plan.lost(|it| it.ends_at > now, town);
                let past = cancellation::what_is_left(application, &to_come, parcel(), catalogue);
                let used = past.map_or(Cents::ZERO, |it| it.paid() - it.deposit_paid());
                let case = case.revoke(denial, application.has_begun(town, now).then_some(used))?;
                (case, Change::Revoked { reason: reason.trim().into() })
            }
            Self::Cancel { reason } => {
                let denial = rule(Decision::Denied, &reason, (&[], None))?;
                (case.cancel(denial)?, Change::Cancelled { reason: reason.trim().into() })
            }
            Self::CancelOccasions { occasions, reason } => {
                let denial = rule(Decision::Denied, &reason, (&[], None))?;
                let reason = reason.trim().into();
                match cancellation::what_is_left(application, &occasions, parcel(), catalogue) {
                    None => (case.cancel(denial)?, Change::Cancelled { reason }),
                    Some(_) if occasions.is_empty() => {
                        (case.decide(denial.clone())?, Change::Decided(denial))
                    }
                    Some(left) => (left, Change::DatesCancelled { occasions, reason }),
                }
            }
            Self::Strike { claim, reason } => {
                case.may_strike()?;
                let claim = plan.claims.iter().find(|it| it.eq_ignore_ascii_case(claim.trim()));
                let claim = claim.ok_or_else(|| refusal!("refusal.not-claimed"))?.clone();
                let mut without = plan.clone();
                without.claims.retain(|it| *it != claim);
                let settings = [plan, plan, &without].map(|plan| parcel().setting(plan));
                let permit = catalogue.permit_type(&application.permit_type)?;
                // The claim was wrong from the start, so no part of the plan keeps its price.
                let offer = permit.offer_change(case, settings, catalogue, Timestamp::UNIX_EPOCH);
                let case = case.strike(offer, &reason).map_err(Error::Invalid)?;
                (case, Change::ClaimStruck { claim, reason: reason.trim().into() })
            }
            Self::Reopen { reason } => {
                application.may_reopen(town, now)?;
                let case = case.reopen(&reason).map_err(Error::Invalid)?;
                (case, Change::Reopened { reason: reason.trim().into() })
            }
            Self::ReturnDeposit { kept, reason } => {
                application.may_return_deposit(now)?;
                let after = case.return_deposit(kept, &reason).map_err(Error::Invalid)?;
                let change = Change::deposit_returned(case, &after, &reason);
                (after, change)
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use permit_rules::Status;

    use super::*;
    use crate::model::fixtures::{catalogue, under_review};

    fn decide(decision: Decision, now: Timestamp) -> Result<Status> {
        let (detail, despite) = ("As discussed.".into(), Despite::Any);
        let action = Action::Decide { decision, detail, needs: vec![], respond_by: None, despite };
        Ok(action.outcome(&under_review(), None, &catalogue(), now)?.0.status())
    }

    #[test]
    fn an_event_that_is_over_can_only_be_denied() {
        let plan = under_review().plan;
        assert_eq!(decide(Decision::Approved, plan.starts_at()).unwrap(), Status::Approved);
        assert!(matches!(decide(Decision::Approved, plan.ends_at()), Err(Error::Refused(_))));
        assert_eq!(decide(Decision::Denied, plan.ends_at()).unwrap(), Status::Denied);
    }
}
