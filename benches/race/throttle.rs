//! Holds a process that the harness has started to a share of one core, as on a small machine.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::mpsc::{self, RecvTimeoutError},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process};

use crate::{process::Process, usage::Usage};

const CGROUP_PERIOD: Duration = Duration::from_millis(10);
const LOOK_EVERY: Duration = Duration::from_millis(2);
/// How much unused CPU time a process may save up. /proc counts in steps of this size.
const MOST_CREDIT: Duration = Duration::from_millis(10);

/// Dropping it frees the process. It borrows that, so the process id cannot pass to another.
pub struct Throttle<'p> {
    process: &'p Process,
    means: Means,
}

enum Means {
    Cgroup(PathBuf),
    /// The thread ends when the sender is dropped.
    Signals(Option<(mpsc::Sender<()>, JoinHandle<Result<()>>)>),
}

impl<'p> Throttle<'p> {
    pub fn hold(process: &'p Process, share: f64) -> Self {
        let usage = process.usage();
        let means = put_in_cgroup(usage.pid, share).map(Means::Cgroup).unwrap_or_else(|_| {
            let (sender, until) = mpsc::channel();
            Means::Signals(Some((sender, thread::spawn(move || pause(usage, share, &until)))))
        });
        Self { process, means }
    }

    pub fn means(&self) -> String {
        match self.means {
            Means::Cgroup(_) => format!("a cgroup's quota for each {CGROUP_PERIOD:?}"),
            Means::Signals(_) => format!("SIGSTOP and SIGCONT, in turns of {MOST_CREDIT:?} of CPU"),
        }
    }
}

impl Drop for Throttle<'_> {
    fn drop(&mut self) {
        let freed = match &mut self.means {
            Means::Cgroup(group) => leave_cgroup(self.process.usage().pid, group),
            Means::Signals(pausing) => pausing.take().map_or(Ok(()), |(sender, thread)| {
                drop(sender);
                thread.join().expect("it does not panic")
            }),
        };
        if let Err(error) = freed {
            eprintln!("a throttle has failed: {error}");
        }
    }
}

/// A new group below the harness's own, in version 1 or 2. It changes no group that exists.
fn put_in_cgroup(pid: u32, share: f64) -> Result<PathBuf> {
    let own = fs::read_to_string("/proc/self/cgroup")?;
    let own_group = |wanted: &str| {
        own.lines().find_map(|line| {
            let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
            controllers.split(',').any(|it| it == wanted).then_some(path)
        })
    };
    let [quota, period] = [CGROUP_PERIOD.mul_f64(share), CGROUP_PERIOD].map(|it| it.as_micros());
    let (parent, mut settings) = match own_group("cpu") {
        Some(path) => (
            format!("/sys/fs/cgroup/cpu{path}"),
            vec![
                ("cpu.cfs_period_us", period.to_string()),
                ("cpu.cfs_quota_us", quota.to_string()),
            ],
        ),
        None => (
            format!("/sys/fs/cgroup{}", own_group("").context("no cgroup")?),
            vec![("cpu.max", format!("{quota} {period}"))],
        ),
    };
    settings.push(("cgroup.procs", pid.to_string()));

    let group = Path::new(&parent).join(format!("lasthop-race-{pid}"));
    fs::create_dir(&group)?;
    // The kernel makes these files. Where they are missing, this is no cgroup with a CPU limit.
    let set = |(file, value): &(&str, String)| {
        fs::metadata(group.join(file)).and_then(|_| fs::write(group.join(file), value))
    };
    settings.iter().try_for_each(set).inspect_err(|_| drop(fs::remove_dir(&group)))?;
    Ok(group)
}

fn leave_cgroup(pid: u32, group: &Path) -> Result<()> {
    let moved = fs::write(group.with_file_name("cgroup.procs"), pid.to_string());
    Ok(fs::remove_dir(group).and(moved)?)
}

/// Stops the process whenever it has used more than its share.
fn pause(usage: Usage, share: f64, until: &mpsc::Receiver<()>) -> Result<()> {
    let pid = Pid::from_raw(usage.pid.try_into()?).context("a process id is positive")?;
    let (mut allowed, mut looked_at, mut is_stopped) = (usage.cpu()?, Instant::now(), false);
    while until.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout) {
        let (used, now) = (usage.cpu()?, Instant::now());
        allowed = (allowed + (now - looked_at).mul_f64(share)).min(used + MOST_CREDIT);
        looked_at = now;
        if is_stopped != (used > allowed) {
            is_stopped = !is_stopped;
            kill_process(pid, if is_stopped { Signal::STOP } else { Signal::CONT })?;
        }
    }
    Ok(kill_process(pid, Signal::CONT)?)
}
