//! What a process uses, from /proc.

use std::{fs, time::Duration};

use anyhow::{Context, Result};
use tokio::time::sleep;

const LOOK_EVERY: Duration = Duration::from_millis(200);
const MOST_LOOKS: usize = 150;

#[derive(Clone, Copy)]
pub struct Usage {
    pub pid: u32,
}

impl Usage {
    pub fn of_harness() -> Self {
        Self { pid: std::process::id() }
    }

    /// User and system time of all its threads, and of the children that it has waited for.
    pub fn cpu(self) -> Result<Duration> {
        let stat = self.read("stat")?;
        let (_, after_name) = stat.rsplit_once(") ").context("a stat line has a name")?;
        let times = after_name.split(' ').skip(11).take(4);
        Ok(tick() * times.map(str::parse::<u32>).sum::<Result<u32, _>>()?)
    }

    pub fn cpu_with_children(self) -> Result<Duration> {
        let children = self.read(&format!("task/{}/children", self.pid))?;
        // One that has just ended is counted in its parent.
        let of_child = |pid: &str| Self { pid: pid.parse().ok()? }.cpu().ok();
        Ok(children.split_whitespace().filter_map(of_child).sum::<Duration>() + self.cpu()?)
    }

    pub fn resident_mib(self) -> Result<f64> {
        Ok(kib_in(&self.read("status")?, "VmRSS:")? / 1024.0)
    }

    /// Since the start, or since `forget_peak`.
    pub fn peak_mib(self) -> Result<f64> {
        Ok(kib_in(&self.read("status")?, "VmHWM:")? / 1024.0)
    }

    pub fn forget_peak(self) -> Result<()> {
        Ok(fs::write(format!("/proc/{}/clear_refs", self.pid), "5")?)
    }

    /// Waits until it has done what it had left to do.
    pub async fn settle(self) -> Result<()> {
        for _ in 0..MOST_LOOKS {
            let before = self.cpu()?;
            sleep(LOOK_EVERY).await;
            if self.cpu()? - before <= tick() {
                return Ok(());
            }
        }
        eprintln!("process {} does not come to rest", self.pid);
        Ok(())
    }

    fn read(self, file: &str) -> Result<String> {
        let path = format!("/proc/{}/{file}", self.pid);
        fs::read_to_string(&path).context(path)
    }
}

pub fn hardware() -> Result<String> {
    let processors = fs::read_to_string("/proc/cpuinfo")?;
    let model = processors.lines().find_map(|line| line.strip_prefix("model name\t: "));
    Ok(format!(
        "{} cores ({}), {:.0} GiB of memory, Linux {}",
        std::thread::available_parallelism()?,
        model.unwrap_or(std::env::consts::ARCH),
        kib_in(&fs::read_to_string("/proc/meminfo")?, "MemTotal:")? / 1024.0 / 1024.0,
        fs::read_to_string("/proc/sys/kernel/osrelease")?.trim(),
    ))
}

fn tick() -> Duration {
    Duration::from_secs(1) / rustix::param::clock_ticks_per_second() as u32
}

fn kib_in(text: &str, field: &str) -> Result<f64> {
    let value = text.lines().find_map(|line| line.strip_prefix(field)?.strip_suffix("kB"));
    Ok(value
        .with_context(|| format!("no {field} in /proc: has the process ended?"))?
        .trim()
        .parse()?)
}
