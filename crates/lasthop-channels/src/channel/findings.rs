//! What a channel has to say about its own set-up.

use std::fmt::Display;

/// A setting that the channel cannot work with.
#[derive(Debug)]
pub struct ConfigFault {
    /// The channel's table in the config file.
    pub table: &'static str,
    /// A dotted path within the table.
    pub key: &'static str,
    pub message: String,
}

impl ConfigFault {
    /// From the top of the config file.
    pub fn path(&self) -> Vec<&'static str> {
        [self.table].into_iter().chain(self.key.split('.')).collect()
    }
}

/// One line of `lasthop check`.
pub struct Finding {
    pub subject: &'static str,
    pub detail: String,
    pub grade: Grade,
}

pub enum Grade {
    Ok,
    Warning { advice: &'static str },
    Failed { advice: &'static str },
}

impl Finding {
    pub(crate) fn warning(subject: &'static str, detail: &str, advice: &'static str) -> Self {
        Self { subject, detail: detail.to_owned(), grade: Grade::Warning { advice } }
    }

    /// `advice` is for a failure.
    pub(crate) fn of(
        subject: &'static str,
        result: Result<impl Display, impl Display>,
        advice: &'static str,
    ) -> Self {
        let (detail, grade) = match result {
            Ok(detail) => (detail.to_string(), Grade::Ok),
            Err(fault) => (format!("{fault:#}"), Grade::Failed { advice }),
        };
        Self { subject, detail, grade }
    }
}

/// Kept for documentation by RFC 2606, with all names under them.
const SAMPLE_DOMAINS: [&str; 4] = ["example", "example.com", "example.net", "example.org"];

/// Whether `domain` is one that only sample configs have.
pub(crate) fn is_sample_domain(domain: &str) -> bool {
    let domain = format!(".{}", domain.to_ascii_lowercase());
    SAMPLE_DOMAINS.iter().any(|sample| domain.ends_with(&format!(".{sample}")))
}
