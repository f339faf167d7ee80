//! Reads a polled tool's result, in the light of its subscription's last.

use jiff::{SignedDuration, Timestamp};
use lasthop_readings::{Change, Content, Fault, Observation, Setting, Trace, What, Wish};
use serde::{Deserialize, Serialize};
use serde_json::{Value, value::RawValue};

use super::{
    former_reading,
    reading::{Reading, Trigger},
    topic::Polled,
};

/// What a subscription keeps of its last reading, besides the snapshot.
#[derive(Clone, Serialize, Deserialize)]
pub struct Memory {
    trace: Trace,
    changed_at: Timestamp,
    /// The latest result was one that is believed only if it comes again.
    pub is_in_doubt: bool,
}

#[derive(Clone)]
pub struct Past {
    /// The tool has never answered for the subscription.
    pub is_first: bool,
    pub memory: Option<Memory>,
}

pub enum Answer {
    Result(Box<RawValue>),
    /// An error of the protocol, for a watch that waits for errors to begin or to end.
    Error(String),
}

/// A result that has been understood, and not yet compared.
pub struct Look {
    polled: Polled,
    wish: Wish,
    observation: Observation,
    last: Option<Memory>,
    former_fingerprint: Option<String>,
}

/// What a subscription stores with a reading.
pub struct Kept {
    pub memory: Memory,
    /// `None` if the stored one stands, or none is needed.
    pub snapshot: Option<Snapshot>,
}

pub struct Snapshot {
    pub fingerprint: String,
    pub value: String,
}

pub struct Compared {
    pub reading: Reading,
    pub kept: Kept,
    /// When `unchanged_for` would come to hold.
    pub stale_in: Option<SignedDuration>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Envelope {
    result_type: Option<String>,
}

impl Look {
    pub fn at(
        answer: Answer,
        polled: Polled,
        output_schema: &Value,
        past: Past,
    ) -> Result<Self, Fault> {
        let (wish, Past { is_first, memory: last }) =
            (polled.wish().map_err(Fault::Refused)?, past);
        let setting = Setting {
            last: last.as_ref().map(|it| &it.trace),
            is_first,
            was_doubtful: last.as_ref().is_some_and(|it| it.is_in_doubt),
            output_schema,
        };
        let mut former_fingerprint = None;
        let observation = match answer {
            Answer::Error(words) => Observation::of_error(&words, &wish, setting)?,
            Answer::Result(result) => {
                if last.is_none() && !is_first {
                    former_fingerprint = former_reading::fingerprint(result.get(), &polled.pointer);
                }
                let content = content_of(result.get())?;
                // It may be large.
                drop(result);
                Observation::of(&content, &wish, setting)?
            }
        };
        Ok(Self { polled, wish, observation, last, former_fingerprint })
    }

    /// The fingerprint of the snapshot that [`Self::compare`] needs, if it needs one.
    pub fn differs_from(&self) -> Option<&str> {
        let last = &self.last.as_ref()?.trace.fingerprint;
        (self.tells_differences() && *last != self.observation.trace.fingerprint).then_some(last)
    }

    pub fn compare(self, snapshot: Option<String>, now: Timestamp) -> Compared {
        let (since, tells_differences) =
            (self.differs_from().map(str::to_owned), self.tells_differences());
        let Self { polled, wish, observation, last, former_fingerprint } = self;
        let fingerprint = observation.trace.fingerprint.clone();
        let unchanged_since =
            last.filter(|it| it.trace.fingerprint == fingerprint).map(|it| it.changed_at);
        let changed_at = unchanged_since.unwrap_or(now).min(now);
        let period = polled.unchanged_for();
        let stale_in = period.map(|it| it.0 - now.duration_since(changed_at));
        let stale_in = stale_in.filter(|left| left.is_positive());

        let trigger = match &polled.when {
            None => Trigger::Change,
            Some(when) if when.added => Trigger::Addition,
            Some(_) => Trigger::Condition { holds: observation.holds && stale_in.is_none() },
        };
        let difference = since.zip(snapshot.map(|it| observation.changes_since(&it, &wish)));
        let snapshot = (tells_differences && unchanged_since.is_none()).then(|| Snapshot {
            fingerprint: fingerprint.clone(),
            value: observation.snapshot(&wish),
        });
        let (value, brief) = (observation.short_value(), observation.brief());
        let Observation { trace, is_final, fields, statement, .. } = observation;
        let stale =
            period.filter(|_| !is_final).map(|it| Change::of_the_value(What::Unchanged(it.into())));
        let statement = Some(stale.unwrap_or(statement));
        Compared {
            reading: Reading {
                question: None,
                fingerprint,
                former_fingerprint,
                trigger,
                is_final,
                value,
                brief,
                statement,
                difference,
                fields,
            },
            kept: Kept { memory: Memory { trace, changed_at, is_in_doubt: false }, snapshot },
            stale_in,
        }
    }

    fn tells_differences(&self) -> bool {
        self.polled.when.as_ref().is_none_or(|when| when.added)
    }
}

fn content_of(result: &str) -> Result<Content, Fault> {
    let kind = serde_json::from_str(result).ok().and_then(|it: Envelope| it.result_type);
    if kind.is_some_and(|kind| kind != "complete") {
        return Err(Fault::Refused(
            "tool: it asks for input, and nobody is there to give it".into(),
        ));
    }
    Content::of(result).ok_or(Fault::Unreadable("the tool's result has no content".into()))
}
