//! What a clerk can do to an application.

use jiff::civil::Date;
use lasthop_db::{Reader, Transaction, sql};
use lasthop_serve::tokens::sha256_hex;
use permit_rules::{BillLine, Case, Cents, Decision, DocumentKind, Refusal, Ruling, Status};
use serde::Serialize;
use serde_json::json;

use crate::{
    Office,
    applications::Application,
    closures,
    error::{Error, Result, refuse},
    history::Change,
    principals::Principal,
};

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
    These(Vec<String>),
    Any,
}

impl Despite {
    pub fn any_if(is_said: bool) -> Self {
        if is_said { Self::Any } else { Self::These(Vec::new()) }
    }

    fn covers(&self, closure: &str) -> bool {
        match self {
            Self::These(ids) => ids.iter().any(|id| id == closure),
            Self::Any => true,
        }
    }
}

impl Office {
    /// With `seen_revision`, it acts only on the application as the clerk has seen it, and a repeat
    /// of their last action is that action.
    pub(crate) async fn act(
        &self,
        clerk: &Principal,
        id: &str,
        seen_revision: Option<i64>,
        action: Action,
    ) -> Result<Application> {
        let transaction = self.database.write().await?;
        let application = self.act_in(&transaction, clerk, id, seen_revision, action).await?;
        Ok(transaction.commit().await.map(|()| application)?)
    }

    pub(crate) async fn act_in(
        &self,
        transaction: &Transaction,
        clerk: &Principal,
        id: &str,
        seen_revision: Option<i64>,
        action: Action,
    ) -> Result<Application> {
        let mut application = Application::named(transaction, id).await?;
        let form = sha256_hex(json!([clerk.to_string(), seen_revision, action]).to_string());
        if seen_revision.is_some_and(|seen| seen != application.revision) {
            let is_a_repeat = sql("SELECT id FROM applications WHERE id = $1 AND last_form = $2");
            let is_a_repeat =
                is_a_repeat.bind(&application.id).bind(form).exists(transaction).await?;
            return if is_a_repeat { Ok(application) } else { Err(Error::Stale) };
        }
        application.refuse_if_erased()?;
        if let Action::Decide { decision: Decision::Approved, despite, .. } = &action
            && application.case.status() == Status::UnderReview
        {
            closures::approve_despite(
                transaction,
                &application,
                |id| despite.covers(id),
                self.clock.now(),
            )
            .await?;
        }
        if let Action::Cancel { .. } = action {
            self.may_cancel(transaction, &application).await??;
        }
        let (case, change) = self.outcome_of(action, &application)?;
        let remember = sql("UPDATE applications SET last_form = $1 WHERE id = $2");
        remember.bind(form).bind(&application.id).run(transaction).await?;
        if matches!(change, Change::Reopened { .. }) {
            self.hold(transaction, &application).await?;
            // A paper from before must not read as valid if the case is approved anew.
            application.code = Application::new_code();
        }
        Ok(self.advance(transaction, application, case, clerk, change).await?)
    }

    fn outcome_of(&self, action: Action, application: &Application) -> Result<(Case, Change)> {
        let (Application { case, plan, .. }, now) = (application, self.clock.now());
        let rule = |decision, detail: &str, request| {
            Ruling::new(decision, detail, request, &self.catalogue, now).map_err(Error::Invalid)
        };
        Ok(match action {
            Action::Decide { decision, detail, needs, respond_by, .. } => {
                let ruling =
                    rule(decision, &detail, (&needs, respond_by))?.due_before(plan.starts_at);
                let decided = case.decide(ruling.clone())?;
                match decision {
                    Decision::Approved if plan.ends_at <= now => {
                        return refuse("The event is over, so it can only be denied.");
                    }
                    Decision::MoreInfo if plan.starts_at <= now => {
                        return refuse(
                            "The event has begun, so it is too late to ask for documents.",
                        );
                    }
                    _ => (decided, Change::Decided(ruling)),
                }
            }
            Action::Reassess { lines, reason } => {
                case.may_reassess()?;
                let case = case.reassess(lines, &reason).map_err(Error::Invalid)?;
                let bill = case.bill()?.clone();
                (case, Change::Reassessed { bill })
            }
            Action::Revoke { reason } => {
                let denial = rule(Decision::Denied, &reason, (&[], None))?;
                self.may_revoke(application)?;
                (
                    case.revoke(denial, self.has_begun(application))?,
                    Change::Revoked { reason: reason.trim().into() },
                )
            }
            Action::Cancel { reason } => {
                let denial = rule(Decision::Denied, &reason, (&[], None))?;
                (case.cancel(denial)?, Change::Cancelled { reason: reason.trim().into() })
            }
            Action::Reopen { reason } => {
                self.may_reopen(application)?;
                let case = case.reopen(&reason).map_err(Error::Invalid)?;
                (case, Change::Reopened { reason: reason.trim().into() })
            }
            Action::ReturnDeposit { kept, reason } => {
                self.may_return_deposit(application)?;
                let after = case.return_deposit(kept, &reason).map_err(Error::Invalid)?;
                let change = Change::deposit_returned(case, &after, &reason);
                (after, change)
            }
        })
    }

    /// Setting up counts.
    pub(crate) fn has_begun(&self, application: &Application) -> bool {
        application.plan.held(&self.catalogue.town).starts_at <= self.clock.now()
    }

    pub(crate) fn may_revoke(&self, application: &Application) -> Result<(), Refusal> {
        application.case.may_revoke()?;
        let is_over = application.plan.held(&self.catalogue.town).ends_at <= self.clock.now();
        Refusal::if_any(is_over.then(|| "The event is over, so there is nothing to revoke.".into()))
    }

    /// After the event too, if the place was closed for it.
    pub(crate) async fn may_cancel(
        &self,
        reader: &Reader,
        application: &Application,
    ) -> lasthop_db::Result<Result<(), Refusal>> {
        let is_closed = !closures::on(reader, application).await?.is_empty();
        Ok(match application.case.status() {
            Status::Approved if !is_closed => self.may_revoke(application),
            _ => application.case.may_cancel(),
        })
    }

    pub(crate) fn may_reopen(&self, application: &Application) -> Result<(), Refusal> {
        application.case.may_reopen()?;
        let is_late = self.has_begun(application);
        Refusal::if_any(is_late.then(|| "Its date has come, so it needs a new application.".into()))
    }

    pub(crate) fn may_return_deposit(&self, application: &Application) -> Result<(), Refusal> {
        let Application { case, plan, .. } = application;
        case.may_return_deposit()?;
        let is_early = case.status() == Status::Approved && self.clock.now() < plan.ends_at;
        Refusal::if_any(is_early.then(|| "The deposit is held until the event is over.".into()))
    }
}
