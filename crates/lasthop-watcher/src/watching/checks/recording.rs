//! Stores a batch of checks, which `locking` has locked. If none has found anything new, that is one
//! statement.

use std::collections::HashMap;

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Job, Next, Result, Transaction};

use super::report::{Checked, Report};
use crate::{
    model::{
        ids::{SubscriptionId, WatchId},
        round::{CheckResult, Round, Unfinished},
        source::Blame,
        trouble::{MOST_COUNTED, Trouble},
        watch::{Watch, Way},
    },
    store::{
        self,
        checks::Outcome,
        findings::{Failing, Working},
    },
    watching::{
        reporting::{Reporter, report_readings},
        subscriptions::secrets,
        watches::is_locked,
    },
};

const WAIT_FOR_RELOAD: SignedDuration = SignedDuration::from_millis(250);

/// The next check is a due time on the subscription, which the sweep queues.
pub async fn record(
    transaction: &Transaction,
    reporter: &Reporter,
    batch: &[(&Job, &Report)],
    now: Timestamp,
) -> Result<Vec<Next>> {
    let (mut checks, mut unused, mut nexts) = (Vec::new(), Vec::new(), Vec::new());
    for (_, report) in batch {
        nexts.push(match report {
            Report::Early(_) => Next::Wait(now + WAIT_FOR_RELOAD),
            Report::Unused(id) => {
                unused.push(id);
                Next::Done
            }
            Report::Checked(check) => {
                checks.push(&**check);
                let goes_on = check.needs_another || check.picked().has_more;
                if goes_on { Next::Continue } else { Next::Done }
            }
        });
    }
    // A watch that joined a moment ago keeps the subscription, and has queued a check of its own.
    store::subscriptions::delete_if_unused(transaction, &unused).await?;
    save_outcomes(transaction, &checks, now).await?;

    checks.retain(|check| check.is_round_open || !check.newcomers.is_empty());
    if !checks.is_empty() {
        let alarms = change_watches(transaction, reporter, &checks, now).await?;
        let rounds = Vec::from_iter(checks.iter().map(|it| (&it.id, round_after(it, &alarms))));
        store::rounds::save(transaction, &rounds).await?;
        let snapshots = checks.iter().filter_map(|it| Some((&it.id, it.snapshot.as_ref()?)));
        store::snapshots::save(transaction, &Vec::from_iter(snapshots)).await?;
    }
    Ok(nexts)
}

async fn save_outcomes(
    transaction: &Transaction,
    checks: &[&Checked],
    now: Timestamp,
) -> Result<()> {
    let mut outcomes = Vec::new();
    for Checked { outcome, result, .. } in checks {
        if let Some(Outcome { subscription, polled_at: Some(began), .. }) = outcome
            && matches!(result, CheckResult::Works { way: Way::Webhook, .. })
        {
            secrets::drop_old_if_due(transaction, subscription, *began).await?;
        }
        outcomes.extend(outcome);
    }
    store::checks::save_outcomes(transaction, &outcomes, now).await
}

/// For each subscription, when the next warning to one of those watches falls due.
type Alarms = HashMap<SubscriptionId, Timestamp>;

async fn change_watches(
    transaction: &Transaction,
    reporter: &Reporter,
    checks: &[&Checked],
    now: Timestamp,
) -> Result<Alarms> {
    let mut check_of = HashMap::<WatchId, &Checked>::new();
    for &check in checks {
        check_of.extend(check.picked().watches.iter().map(|id| (id.clone(), check)));
    }
    let watches = store::watches::find_all(transaction, &Vec::from_iter(check_of.keys())).await?;
    debug_assert!(watches.iter().all(|watch| is_locked(transaction, watch)));

    let (mut working, mut readings, mut failing) = (Vec::new(), Vec::new(), Vec::new());
    let (mut alarms, mut counts) = (Alarms::new(), HashMap::new());
    for watch in &watches {
        let check = check_of[&watch.id];
        let round = check.round.number;
        match &check.result {
            CheckResult::Works { way, remark, reading } => {
                working.push(Working { watch, round, way: *way, remark: remark.as_deref() });
                readings.extend(reading.as_deref().map(|reading| (watch, reading)));
            }
            &CheckResult::Fails { blame, failures, ref reason } => {
                let source = &watch.topic.source;
                if blame != Blame::Outage && !counts.contains_key(source) {
                    let counting =
                        store::subscriptions::count_up_to(transaction, source, MOST_COUNTED);
                    counts.insert(source, counting.await?);
                }
                let subscriptions = counts.get(source).copied().filter(|_| blame != Blame::Outage);
                let verdict = Trouble { blame, failures, subscriptions }.verdict_on(watch, now);
                if let Some(at) = verdict.alarm_at {
                    let first = alarms.entry(check.id.clone()).or_insert(at);
                    *first = at.min(*first);
                }
                failing.push(Failing { watch, round, verdict, reason });
            }
        }
    }
    reporter.note_health(transaction, &working).await?;
    report_readings(reporter, transaction, &readings).await?;
    reporter.note_trouble(transaction, &failing, now).await?;
    reporter.warn_of_untold_gaps(transaction, &Vec::<&Watch>::from_iter(&watches)).await?;
    Ok(alarms)
}

fn round_after(check: &Checked, alarms: &Alarms) -> Round {
    let unfinished = || Unfinished { result: check.result.clone(), answers: check.answers };
    Round {
        number: check.round.number,
        result_hash: check.round.result_hash.clone(),
        alarm_at: check.round.alarm_at.into_iter().chain(alarms.get(&check.id).copied()).min(),
        unfinished: check.picked().has_more.then(unfinished),
        memory: check.round.memory.clone(),
    }
}
