//! What `check` has found, and what it looks at in both services.

use std::{fmt::Display, net::SocketAddr};

use anyhow::{Result, ensure};
use lasthop_db::{Database, DatabaseUrl};
use serde::Serialize;

use crate::{
    config::{public_url::PublicUrl, site::Site},
    process::{print, printable},
    web::proxies::Proxies,
};

#[derive(clap::Args)]
pub struct CheckFlags {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
pub struct Checkup {
    findings: Vec<Finding>,
}

#[derive(Serialize)]
struct Finding {
    subject: String,
    result: Grade,
    detail: String,
    /// What to do about it.
    advice: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Grade {
    Ok,
    Warning,
    Failed,
}

/// How a service is reached.
pub struct Exposure<'a> {
    pub listen: SocketAddr,
    pub public_url: &'a PublicUrl,
    pub proxies: &'a Proxies,
    pub lifts_the_guard: bool,
}

impl Exposure<'_> {
    pub fn is_public(&self) -> bool {
        !self.listen.ip().is_loopback() || !self.public_url.is_loopback()
    }
}

impl Checkup {
    pub fn ok(&mut self, subject: &str, detail: impl Display) {
        self.add(subject, Grade::Ok, detail, None);
    }

    pub fn warn(&mut self, subject: &str, detail: impl Display, advice: &str) {
        self.add(subject, Grade::Warning, detail, Some(advice));
    }

    pub fn fail(&mut self, subject: &str, detail: impl Display, advice: &str) {
        self.add(subject, Grade::Failed, detail, Some(advice));
    }

    pub fn note(
        &mut self,
        subject: &str,
        outcome: Result<impl Display, impl Display>,
        advice: &str,
    ) {
        match outcome {
            Ok(detail) => self.ok(subject, detail),
            Err(fault) => self.fail(subject, fault, advice),
        }
    }

    /// For what the later checks cannot do without.
    pub fn need<T>(&mut self, subject: &str, outcome: Result<T>, advice: &str) -> Option<T> {
        outcome.map_err(|fault| self.fail(subject, fault, advice)).ok()
    }

    fn add(&mut self, subject: &str, result: Grade, detail: impl Display, advice: Option<&str>) {
        let (subject, detail) = (subject.to_owned(), format!("{detail:#}"));
        self.findings.push(Finding { subject, result, detail, advice: advice.map(String::from) });
    }

    /// Opening it creates it, which would hide a mistyped path.
    pub fn warn_if_new(&mut self, url: &DatabaseUrl) {
        if matches!(url, DatabaseUrl::Sqlite(file) if !file.exists()) {
            self.warn(
                "database",
                format_args!("there was no {url}"),
                "That is right only for a new installation.",
            );
        }
    }

    pub async fn database(&mut self, database: &Database, url: impl Display) {
        let outcome =
            database.probe().await.map(|()| format!("{url} is up to date, and can be written to"));
        self.note("database", outcome, "Look for a full disk, or a program that keeps it locked.");
    }

    /// The law of most places asks a public site to say who runs it, and what it does with data.
    pub fn statements(&mut self, site: &Site, exposure: &Exposure) {
        let has = |key: &str| site.statements.iter().any(|(given, _)| *given == key);
        let mut lacking = Vec::from_iter(site.contact.is_none().then_some("contact"));
        lacking.extend(["privacy", "imprint", "accessibility"].into_iter().filter(|key| !has(key)));
        if exposure.is_public() && !lacking.is_empty() {
            let advice = "Add them to [site] before the public uses it.";
            self.warn("site", format_args!("it has no {}", lacking.join(", no ")), advice);
        }
    }

    pub fn exposure(
        &mut self,
        Exposure { listen, public_url, proxies, lifts_the_guard }: &Exposure,
    ) {
        let is_encrypted = public_url.url().scheme() == "https";
        if !is_encrypted {
            let advice =
                "Fit for one machine only. Put a proxy with TLS in front, and give its https URL.";
            self.warn(
                "public_url",
                "it is plain http, which MCP Events and Web Push do not allow",
                advice,
            );
        }
        if !listen.ip().is_loopback() {
            let advice = "Listen on 127.0.0.1, or see that only the proxy can reach this port.";
            self.warn(
                "listen",
                format_args!("{listen} takes plain HTTP from other machines"),
                advice,
            );
        }
        if is_encrypted && proxies.is_empty() {
            let detail = "all visitors seem to come from the proxy, and share one rate limit";
            self.warn("trusted_proxies", detail, "Name the proxy, as in [\"127.0.0.1\"].");
        }
        if *lifts_the_guard {
            let detail = "callers may have the service post to these addresses, even by plain http";
            self.warn(
                "network.allow",
                detail,
                "Empty it once all callbacks are public https URLs.",
            );
        }
    }

    /// Fails if a check has. Warnings do not count.
    pub fn report(self, CheckFlags { json }: CheckFlags) -> Result<()> {
        if json {
            print(serde_json::to_string_pretty(&self)?)?;
        } else {
            self.findings.iter().try_for_each(Finding::print)?;
        }
        let failed = self.findings.iter().filter(|it| it.result == Grade::Failed).count();
        ensure!(failed == 0, "{failed} of {} checks failed", self.findings.len());
        Ok(())
    }
}

impl Finding {
    fn print(&self) -> Result<()> {
        let grade = match self.result {
            Grade::Ok => "ok",
            Grade::Warning => "warning",
            Grade::Failed => "FAILED",
        };
        print(format_args!("{grade:8} {}: {}", self.subject, printable(&self.detail)))?;
        self.advice.iter().try_for_each(|advice| print(format_args!("         {advice}")))
    }
}
