//! A round passes a check's result to the watches of a subscription. A result like the last starts no
//! round, so it costs the same however many watches there are.

use jiff::Timestamp;
use lasthop_db::FromRow;
use lasthop_serve::tokens::sha256_hex;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    reading::Reading, source::Blame, tool_result::Memory, trouble::is_lasting, watch::Way,
};

/// While checks fail, each watch is looked at again this often, in case it is to be given up.
const REVIEW_EVERY_SECONDS: i64 = 3600;

/// What a check means for a watch.
#[derive(Clone, Serialize, Deserialize)]
pub enum CheckResult {
    /// `remark` says why no better way is in use.
    Works { way: Way, remark: Option<String>, reading: Option<Box<Reading>> },
    /// `failures` in a row, with this one.
    Fails { blame: Blame, failures: u32, reason: String },
}

/// A subscription's latest round.
#[derive(Clone, Default, FromRow)]
pub struct Round {
    #[row(rename = "round")]
    pub number: i64,
    pub result_hash: Option<String>,
    /// When the first watch is to be warned, if the checks go on failing.
    pub alarm_at: Option<Timestamp>,
    #[row(json)]
    pub unfinished: Option<Unfinished>,
    /// Of a tool's last reading.
    #[row(json)]
    pub memory: Option<Memory>,
}

/// A round with more watches than one transaction takes. No check begins until it is finished.
#[derive(Clone, Serialize, Deserialize)]
pub struct Unfinished {
    pub result: CheckResult,
    /// How many of the subscription's requests for a check the result answers.
    pub answers: i64,
}

impl CheckResult {
    pub fn works(&self) -> bool {
        matches!(self, Self::Works { .. })
    }

    fn hash(&self, now: Timestamp) -> String {
        let what_matters = match self {
            Self::Works { way, remark, reading } => {
                json!([way, remark, reading.as_ref().map(|it| (&it.fingerprint, it.trigger))])
            }
            Self::Fails { blame, failures, reason } => {
                let period = now.as_second() / REVIEW_EVERY_SECONDS;
                json!([blame, is_lasting(*blame, *failures), reason, period])
            }
        };
        sha256_hex(what_matters.to_string())
    }
}

impl Round {
    /// The round that `result` starts, unless it would change no watch that has had this one.
    /// `owes_warning` if a watch is due to hear of an earlier gap.
    pub fn next(&self, result: &CheckResult, owes_warning: bool, now: Timestamp) -> Option<Self> {
        let result_hash = Some(result.hash(now));
        let is_due = owes_warning || self.alarm_at.is_some_and(|at| at <= now);
        (is_due || result_hash != self.result_hash).then(|| Self {
            number: self.number + 1,
            result_hash,
            ..Self::default()
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    const START: Timestamp = Timestamp::UNIX_EPOCH;

    fn read(value: &str, data: Value) -> CheckResult {
        let fields = data.as_object().unwrap().clone();
        let reading =
            Some(Box::new(Reading { fingerprint: value.into(), fields, ..Reading::default() }));
        CheckResult::Works { way: Way::Tool, remark: None, reading }
    }

    #[test]
    fn only_another_reading_or_a_warning_that_is_owed_starts_a_round() {
        let round = Round::default().next(&read("open", json!({})), false, START).unwrap();
        let starts = |result, owes| round.next(&result, owes, Timestamp::MAX).map(|it| it.number);
        assert_eq!(starts(read("open", json!({"at": 2})), false), None);
        assert_eq!(starts(read("open", json!({})), true), Some(2));
        assert_eq!(starts(read("shut", json!({})), false), Some(2));
    }

    #[test]
    fn the_same_failure_starts_a_round_once_it_lasts_at_an_alarm_and_each_hour() {
        let fails =
            |failures| CheckResult::Fails { blame: Blame::Watch, failures, reason: "no".into() };
        let at = |second| Timestamp::from_second(second).unwrap();
        let round = Round::default().next(&fails(1), false, START).unwrap();
        assert!(round.next(&fails(2), false, at(3599)).is_none());
        assert!(round.next(&fails(2), false, at(3600)).is_some());
        assert!(round.next(&fails(3), false, START).is_some());

        let alarmed = Round { alarm_at: Some(at(10)), ..round };
        assert!(alarmed.next(&fails(2), false, at(9)).is_none());
        assert!(alarmed.next(&fails(2), false, at(10)).is_some());
    }
}
