use std::{fmt::Display, sync::Arc, time::Duration};

use anyhow::Result;
use jiff::Timestamp;
use lasthop_db::{catch_panic, was_set_back};
use tokio::sync::Notify;
use tokio_cron_scheduler::{Job, JobScheduler};
use tokio_util::sync::CancellationToken;

/// Runs `sweep` at once and then on the `cron` schedule (in UTC, seconds first), never twice at a
/// time, until `shutdown`. A sweep reads its due times from the database, so a missed tick only delays.
pub async fn run<F, E>(
    name: &str,
    cron: &str,
    shutdown: CancellationToken,
    sweep: impl Fn() -> F,
) -> Result<()>
where
    F: Future<Output = Result<(), E>>,
    E: Display,
{
    // A service whose sweeps cannot run must not go on as if it were well.
    let _stop_the_service = shutdown.drop_guard_ref();
    let tick = Arc::new(Notify::new());
    let ticker = || {
        let tick = tick.clone();
        Job::new(cron, move |_, _| tick.notify_one())
    };
    let mut scheduler = JobScheduler::new().await?;
    let mut job = scheduler.add(ticker()?).await?;
    scheduler.start().await?;

    let sweeping = async {
        loop {
            let swept = async { sweep().await.map_err(|error| error.to_string()) };
            if let Err(error) = catch_panic(swept).await.unwrap_or_else(|it| Err(it.to_string())) {
                tracing::error!(sweep = name, %error, "a sweep failed, and will run again");
            }
            tick.notified().await;
        }
    };
    // The scheduler would wait for the clock to come round to the tick that it has planned.
    let rescheduling = async {
        loop {
            until_the_clock_is_set_back().await;
            scheduler.remove(&job).await?;
            job = scheduler.add(ticker()?).await?;
        }
    };
    let outcome: Result<()> = tokio::select! {
        biased;
        () = shutdown.cancelled() => Ok(()),
        () = sweeping => Ok(()),
        failed = rescheduling => failed,
    };
    scheduler.shutdown().await?;
    outcome
}

async fn until_the_clock_is_set_back() {
    let mut now = Timestamp::now();
    loop {
        tokio::time::sleep(Duration::from_secs(1)).await;
        let earlier = std::mem::replace(&mut now, Timestamp::now());
        if was_set_back(earlier, now) {
            return;
        }
    }
}
