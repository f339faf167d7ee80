//! A program that the harness has started, and ends when it is dropped.

use std::{
    fs::{self, File},
    net::{SocketAddr, TcpListener},
    ops::Range,
    path::Path,
    process::{Child, Command, Stdio},
    sync::atomic::{AtomicU32, Ordering},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;
use tokio::time::sleep;

use crate::{
    http::{self, Connection},
    server::ANY_PORT,
    usage::Usage,
};

const PROCESS_TIMEOUT: Duration = Duration::from_secs(90);
const LOOK_EVERY: Duration = Duration::from_millis(2);
const LOG: &str = "log";
/// Below those that the system hands out, so that one stays free while its program is down.
const PORTS: Range<u32> = 30_000..32_768;

pub struct Process {
    pub address: SocketAddr,
    command: Command,
    child: Child,
    /// It answers 2xx there once it can work.
    ready_path: &'static str,
    folder: TempDir,
}

impl Process {
    pub async fn start(
        mut command: Command,
        folder: TempDir,
        address: SocketAddr,
        ready_path: &'static str,
    ) -> Result<Self> {
        let log = File::create(folder.path().join(LOG))?;
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
        let child = command.spawn().with_context(|| format!("{:?}", command.get_program()))?;
        let mut process = Self { address, command, child, ready_path, folder };
        process.until_ready().await?;
        Ok(process)
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn usage(&self) -> Usage {
        Usage { pid: self.child.id() }
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).expect("our own child can be signalled");
    }

    pub async fn stop(&mut self) -> Result<()> {
        self.signal(Signal::TERM);
        self.until_ended().await
    }

    /// After it was stopped or killed. Gives the time that it took to be ready.
    pub async fn resume(&mut self) -> Result<Duration> {
        self.until_ended().await?;
        let began = Instant::now();
        self.child = self.command.spawn()?;
        self.until_ready().await?;
        Ok(began.elapsed())
    }

    async fn until_ended(&mut self) -> Result<()> {
        let began = Instant::now();
        while self.child.try_wait()?.is_none() {
            ensure!(
                began.elapsed() < PROCESS_TIMEOUT,
                "{:?} does not stop",
                self.command.get_program()
            );
            sleep(LOOK_EVERY).await;
        }
        Ok(())
    }

    async fn until_ready(&mut self) -> Result<()> {
        let (address, began) = (self.address, Instant::now());
        let request = http::request(address, &format!("GET {}", self.ready_path), &[], "");
        while self.child.try_wait()?.is_none() && began.elapsed() < PROCESS_TIMEOUT {
            let answer = async { Connection::open(address).await?.exchange(&request).await };
            if answer.await.is_ok_and(|answer| answer.is_success()) {
                return Ok(());
            }
            sleep(LOOK_EVERY).await;
        }
        let log = fs::read_to_string(self.folder().join(LOG))?;
        let ending = Vec::from_iter(log.lines().skip(log.lines().count().saturating_sub(20)));
        let why = self.child.try_wait()?.map_or("too slow".into(), |status| status.to_string());
        bail!("{:?} did not get ready ({why}):\n{}", self.command.get_program(), ending.join("\n"))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail only if it has ended already.
        drop(self.child.kill());
        drop(self.child.wait());
    }
}

pub fn spare_address() -> Result<SocketAddr> {
    static TRIED: AtomicU32 = AtomicU32::new(0);
    let next = |_| {
        let offset = std::process::id() * 97 + TRIED.fetch_add(1, Ordering::Relaxed);
        SocketAddr::new(ANY_PORT.ip(), (PORTS.start + offset % PORTS.len() as u32) as u16)
    };
    PORTS.map(next).find(|address| TcpListener::bind(address).is_ok()).context("no port is free")
}

/// Runs a command that must succeed, and gives what it printed.
pub fn output_of(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_owned();
    let output = command.output().with_context(|| format!("cannot run {program:?}"))?;
    ensure!(output.status.success(), "{program:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}
