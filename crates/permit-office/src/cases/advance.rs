//! The single path by which an application changes.

use std::sync::Arc;

use jiff::{Timestamp, civil::DateTime};
use lasthop_db::{Clock, Reader, Result, Transaction};
use lasthop_serve::public_url::PublicUrl;
use lasthop_wording::Language;
use permit_rules::{Case, Catalogue, Status, Terms};

use crate::{
    cases::{closures, events, holds, money, queue, repricing},
    model::{
        application::Application,
        history::Change,
        notice_status::NoticeStatus,
        principal::Principal,
        report::{self, Report},
    },
    store::{
        applications,
        counters::{CHANGES, LEAST_REVISION},
        desk_queue, history,
        locks::APPLICATION,
        queues::LAPSES,
    },
};

/// What it takes to advance a case and to report on it. It has no database, since it works in its
/// caller's transaction.
#[derive(Clone)]
pub struct Cases {
    pub catalogue: Arc<Catalogue>,
    pub public_url: PublicUrl,
    pub clock: Clock,
}

impl Cases {
    /// Stores a transition. Its deadline, its history entry, its event, its refund and its hold
    /// are part of the same transaction, so no caller can forget them.
    ///
    /// The caller has locked the application, and has read it since. If the transition takes more
    /// land, the caller has locked that too, and has found it free.
    pub async fn advance(
        &self,
        transaction: &Transaction,
        application: Application,
        case: Case,
        actor: &Principal,
        change: Change,
    ) -> Result<Application> {
        debug_assert!(APPLICATION.is_held(transaction, &application.id));
        let (before, now) = (application.case.clone(), self.clock.now());
        let (town, terms) = (&self.catalogue.town, self.catalogue.terms(&application.permit_type));
        let case = closures::waive_fees_if_closed(transaction, &application, case, town).await?;
        let case = money::offset(transaction, &application, case, &change, now).await?;
        let case =
            repricing::as_of_today(transaction, &application, case, &self.catalogue, now).await?;

        let read_revision = application.revision;
        let revision = next_revision(transaction, &application).await?;
        let mut after = Application { revision, ..application.after(case, &change) };
        let timed = if change.is_to_the_plan() { Terms::retimed } else { Terms::timed };
        after.case = timed(&terms, after.case.clone(), &before, after.in_hand().0, now);
        history::append(transaction, &after, actor, &change, now).await?;

        let holds_of = |case: &Case| (case.status().holds_the_place(), case.is_changing());
        if change.is_to_the_plan() || holds_of(&before) != holds_of(&after.case) {
            holds::renew(transaction, &after, town).await?;
        }
        if after.case.lapses_at() != before.lapses_at() {
            schedule_lapse(transaction, &after).await?;
        }
        if change.affects_money(&before, &after.case) {
            money::balance(transaction, &before, &after, now).await?;
        }
        if before.status() == Status::AwaitingPayment {
            money::recheck(transaction, &after.id, now).await?;
        }

        // What draws a number comes last, since other writers wait from then on.
        let closure_lifted =
            matches!(change, Change::ClosureLifted) && after.case.pay_by().is_some();
        let told = if after.case.is_news_since(&before) || change.is_to_the_plan() || closure_lifted
        {
            let translations = report::translations(&after, &self.catalogue);
            let report = Report { closure_lifted, translations, ..self.report(&after) };
            events::publish(transaction, &report, now).await?;
            // A new event has neither a receipt nor a letter.
            NoticeStatus::matters_to(&after).then_some(NoticeStatus::Nobody)
        } else {
            queue::notice_status(transaction, &after).await?
        };
        let changed = CHANGES.next(transaction).await?;
        applications::update(transaction, &after, read_revision, changed, now).await?;
        desk_queue::put(transaction, &after, told).await?;
        Ok(after)
    }

    /// In the town's language.
    pub fn report(&self, application: &Application) -> Report {
        self.report_in(application, self.catalogue.town.language())
    }

    pub fn report_in(&self, application: &Application, language: Language) -> Report {
        Report::of(application, &self.catalogue, &self.public_url, language)
    }

    pub fn status_url(&self, application: &Application) -> String {
        application.status_url(&self.public_url)
    }

    /// The time on the town's clocks.
    pub fn local(&self, time: Timestamp) -> DateTime {
        self.catalogue.town.local(time).datetime()
    }
}

/// The revision that [`Cases::advance`] will give, unless a restore is marked before then.
pub async fn next_revision(reader: &Reader, application: &Application) -> Result<i64> {
    Ok(LEAST_REVISION.latest(reader).await?.max(application.revision + 1))
}

/// A job that comes too early finds the new deadline in the application, so none is ever cancelled.
pub(super) async fn schedule_lapse(
    transaction: &Transaction,
    application: &Application,
) -> Result<()> {
    match application.case.lapses_at() {
        Some(at) => LAPSES.add(transaction, "all", application.id.as_str(), at).await,
        None => Ok(()),
    }
}
