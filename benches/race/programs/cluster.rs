//! A scratch PostgreSQL that counts its statements. It is stopped when it is dropped.

use std::{fs, net::SocketAddr, process::Command};

use anyhow::{Result, bail};
use tempfile::TempDir;

use crate::{
    process::{output_of, spare_address},
    report::milliseconds,
    stage::{REPOSITORY, Stage},
    usage::Usage,
};

/// The second has BEGIN and COMMIT counted too.
const COUNTING: &str =
    "-c shared_preload_libraries=pg_stat_statements -c pg_stat_statements.track_utility=on";
/// The database that the harness's own statements go to.
const OWN: &str = "postgres";

pub struct Cluster {
    pub address: SocketAddr,
    folder: TempDir,
}

/// What one database has been asked so far, and the CPU time of the whole server.
pub struct Work {
    pub statements: f64,
    pub commits: f64,
    pub executing_ms: f64,
    pub cpu_ms: f64,
}

impl Cluster {
    /// If PostgreSQL is not installed, it says so.
    pub fn start(stage: &Stage) -> Result<Option<Self>> {
        let mut versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
        if !versions.any(|version| version.path().join("bin/initdb").exists()) {
            println!("\nPostgreSQL is left out. To install it: `apt-get install postgresql`");
            return Ok(None);
        }
        let cluster = Self { folder: stage.folder()?, address: spare_address()? };
        output_of(cluster.script("start").args([&cluster.address.port().to_string(), COUNTING]))?;
        cluster.query(OWN, "CREATE EXTENSION pg_stat_statements")?;
        Ok(Some(cluster))
    }

    pub fn version(&self) -> Result<String> {
        self.query(OWN, "SELECT split_part(current_setting('server_version'), ' ', 1)")
    }

    /// Gives its URL.
    pub fn create_database(&self, name: &str) -> Result<String> {
        self.copy_database("template1", name)?;
        Ok(url(self.address, name))
    }

    /// No program may have the original open.
    pub fn copy_database(&self, original: &str, name: &str) -> Result<()> {
        self.query(OWN, &format!("CREATE DATABASE {name} TEMPLATE {original}")).map(drop)
    }

    /// Does now what the server would otherwise do in the middle of a measurement.
    pub fn catch_up(&self, database: &str) -> Result<()> {
        self.query(database, "VACUUM ANALYZE")?;
        self.query(OWN, "CHECKPOINT").map(drop)
    }

    pub fn work(&self, database: &str) -> Result<Work> {
        let summing = format!(
            "SELECT sum(calls), sum(calls * (query = 'COMMIT')::int), sum(total_exec_time)
             FROM pg_stat_statements JOIN pg_database ON oid = dbid WHERE datname = '{database}'"
        );
        let sums = self.query(OWN, &summing)?;
        let [statements, commits, executing_ms] = Vec::from_iter(sums.split('|'))[..] else {
            bail!("these are not three sums: {sums}");
        };
        let pid_file = fs::read_to_string(self.folder.path().join("postmaster.pid"))?;
        let server = Usage { pid: pid_file.lines().next().unwrap_or_default().parse()? };
        Ok(Work {
            statements: statements.parse()?,
            commits: commits.parse()?,
            executing_ms: executing_ms.parse()?,
            cpu_ms: milliseconds(server.cpu_with_children()?),
        })
    }

    /// Since the server started.
    pub fn deadlocks(&self) -> Result<usize> {
        Ok(fs::read_to_string(self.folder.path().join("log"))?.matches("deadlock detected").count())
    }

    pub fn query(&self, database: &str, sql: &str) -> Result<String> {
        let flags = ["--no-psqlrc", "--tuples-only", "--no-align", "--command", sql];
        output_of(Command::new("psql").args(flags).arg(url(self.address, database)))
    }

    fn script(&self, action: &str) -> Command {
        let mut script = Command::new(format!("{REPOSITORY}/tests/postgres"));
        script.arg(action).arg(self.folder.path());
        script
    }
}

/// `address` is the server's, or that of a proxy before it.
pub fn url(address: SocketAddr, database: &str) -> String {
    format!("postgres://lasthop@{address}/{database}")
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if let Err(error) = output_of(&mut self.script("stop")) {
            eprintln!("PostgreSQL may still be running: {error}");
        }
    }
}
