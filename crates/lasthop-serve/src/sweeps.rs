use std::{fmt::Display, sync::Arc};

use anyhow::Result;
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
    let ticker = tick.clone();
    let mut scheduler = JobScheduler::new().await?;
    scheduler.add(Job::new(cron, move |_, _| ticker.notify_one())?).await?;
    scheduler.start().await?;

    let sweeping = async {
        loop {
            if let Err(error) = sweep().await {
                tracing::error!(sweep = name, %error, "a sweep failed, and will run again");
            }
            tick.notified().await;
        }
    };
    shutdown.run_until_cancelled(sweeping).await;
    Ok(scheduler.shutdown().await?)
}
