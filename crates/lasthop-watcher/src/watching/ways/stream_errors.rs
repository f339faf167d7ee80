//! A stream may report that its source's upstream fails, and stay open. Nothing announces the end
//! of that, and heartbeats go on between the errors, so the end is inferred.

use std::time::Duration;

use serde_json::Value;
use tokio::time::Instant;

const LONGEST_QUIET: Duration = Duration::from_secs(600);

/// The errors of one stream.
pub struct Errors {
    opened: Instant,
    last: Option<Instant>,
    /// Between the last two errors.
    spacing: Duration,
}

impl Errors {
    pub fn since(opened: Instant) -> Self {
        Self { opened, last: None, spacing: Duration::ZERO }
    }

    pub fn note(&mut self, now: Instant) {
        self.spacing = self.last.replace(now).map_or(Duration::ZERO, |last| now - last);
    }

    pub fn is_empty(&self) -> bool {
        self.last.is_none()
    }

    /// Whether the next error is well overdue, also from a source that backs off.
    pub fn have_ceased(&self, now: Instant, shortest_quiet: Duration) -> bool {
        let quiet = now - self.last.unwrap_or(self.opened);
        quiet >= (self.spacing * 3).min(LONGEST_QUIET).max(shortest_quiet)
    }
}

/// From the params of the notification.
pub fn describe(params: &str) -> String {
    let params: Value = serde_json::from_str(params).unwrap_or_default();
    let error = &params["error"];
    let words = [&error["message"], &error["data"]["reason"]].map(Value::as_str);
    let words = Vec::from_iter(words.into_iter().flatten()).join(": ");
    let code = error["code"].as_i64().unwrap_or_default();
    format!("{:.500} ({code})", words.replace(char::is_control, " "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn heartbeats_between_slow_errors_are_no_recovery() {
        let (opened, shortest) = (Instant::now(), Duration::from_secs(45));
        let at = |seconds| opened + Duration::from_secs(seconds);
        let mut errors = Errors::since(opened);
        assert!(!errors.have_ceased(at(30), shortest) && errors.have_ceased(at(45), shortest));

        errors.note(at(60));
        errors.note(at(180));

        assert!(!errors.have_ceased(at(420), shortest) && errors.have_ceased(at(540), shortest));
    }
}
