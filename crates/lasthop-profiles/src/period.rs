use jiff::{SignedDuration, Span, SpanRelativeTo};
use serde::{Deserialize, Serialize};

const LONGEST_PERIOD: SignedDuration = SignedDuration::from_hours(3660 * 24);

/// A duration that may be written in days and weeks.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Period(pub SignedDuration);

impl TryFrom<String> for Period {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let in_days = |span: Span| span.to_duration(SpanRelativeTo::days_are_24_hours()).ok();
        let period = text.parse().ok().and_then(in_days);
        let usual = SignedDuration::from_secs(1)..=LONGEST_PERIOD;
        period
            .filter(|it| usual.contains(it))
            .map(Self)
            .ok_or("expected a time such as 15m, 2h or 30d, from 1s to 3660d")
    }
}

impl From<Period> for String {
    fn from(Period(duration): Period) -> Self {
        format!("{duration:#}")
    }
}
