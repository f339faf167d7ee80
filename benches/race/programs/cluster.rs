//! A scratch PostgreSQL that counts its statements. It is stopped when it is dropped.

use std::{
    fs::{self, OpenOptions},
    io::Write,
    process::Command,
};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::{
    process::{output_of, spare_address},
    stage::{REPOSITORY, Stage},
    usage::Usage,
};

pub struct Cluster {
    folder: TempDir,
    port: String,
}

/// Since the server started.
pub struct Work {
    pub statements: f64,
    pub executing_ms: f64,
    pub cpu_ms: f64,
}

impl Cluster {
    pub fn is_installed() -> bool {
        let mut versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
        versions.any(|version| version.path().join("bin/initdb").exists())
    }

    pub fn start(stage: &Stage) -> Result<Self> {
        let cluster = Self { folder: stage.folder()?, port: spare_address()?.port().to_string() };
        output_of(cluster.script("start").arg(&cluster.port))?;
        // The library is loaded only at a start, and the script makes a cluster only by starting it.
        output_of(&mut cluster.script("stop"))?;
        let config = cluster.folder.path().join("postgresql.conf");
        let mut config = OpenOptions::new().append(true).open(config)?;
        writeln!(config, "shared_preload_libraries = 'pg_stat_statements'")?;
        output_of(cluster.script("start").arg(&cluster.port))?;
        cluster.query("CREATE EXTENSION pg_stat_statements")?;
        Ok(cluster)
    }

    pub fn version(&self) -> Result<String> {
        self.query("SELECT split_part(current_setting('server_version'), ' ', 1)")
    }

    /// Gives its URL.
    pub fn create_database(&self, name: &str) -> Result<String> {
        self.query(&format!("CREATE DATABASE {name}"))?;
        Ok(self.url(name))
    }

    pub fn work(&self) -> Result<Work> {
        // Waiting for the writer's lock is no work.
        let totals = self.query(
            "SELECT sum(calls), sum(total_exec_time) FILTER (WHERE query NOT LIKE '%advisory%')
             FROM pg_stat_statements JOIN pg_database ON oid = dbid WHERE datname <> 'postgres'",
        )?;
        let (statements, executing_ms) = totals.split_once('|').context("two sums")?;
        let pid_file = fs::read_to_string(self.folder.path().join("postmaster.pid"))?;
        let server = Usage { pid: pid_file.lines().next().unwrap_or_default().parse()? };
        Ok(Work {
            statements: statements.parse()?,
            executing_ms: executing_ms.parse()?,
            cpu_ms: crate::report::milliseconds(server.cpu_with_children()?),
        })
    }

    fn url(&self, database: &str) -> String {
        format!("postgres://lasthop@127.0.0.1:{}/{database}", self.port)
    }

    fn query(&self, sql: &str) -> Result<String> {
        let flags = ["--no-psqlrc", "--tuples-only", "--no-align", "--command", sql];
        output_of(Command::new("psql").args(flags).arg(self.url("postgres")))
    }

    fn script(&self, action: &str) -> Command {
        let mut script = Command::new(format!("{REPOSITORY}/tests/postgres"));
        script.arg(action).arg(self.folder.path());
        script
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if let Err(error) = output_of(&mut self.script("stop")) {
            eprintln!("PostgreSQL may still be running: {error}");
        }
    }
}
