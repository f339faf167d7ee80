//! A reading is what a tool or a task says just now, and what that means for each watch of it.

use lasthop_readings::{Change, Changes};
use lasthop_wire::events::Object;
use serde::{Deserialize, Serialize};

use super::{former_reading, new_event::Urgency, question::Question, watch::Watch};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Reading {
    pub fingerprint: String,
    /// For watches whose last reading was taken by the first release.
    pub former_fingerprint: Option<String>,
    pub trigger: Trigger,
    /// It is told whatever the trigger, and its watches are over.
    pub is_final: bool,
    /// The watched value, if it is short enough for a subject.
    pub value: Option<String>,
    /// The watched value as JSON, shortened if it is long.
    pub brief: String,
    /// What to say where no difference is told.
    pub statement: Option<Change>,
    /// The fingerprint of the subscription's last reading, and what has changed since.
    pub difference: Option<(String, Changes)>,
    pub fields: Object,
    pub question: Option<Question>,
}

/// What makes a reading news.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Trigger {
    /// A watch's first reading is only its baseline.
    #[default]
    Change,
    Addition,
    /// It is news when it comes to hold.
    Condition {
        holds: bool,
    },
    /// A task asks something.
    Question,
    Nothing,
}

/// What a reading that differs from a watch's last does to it.
pub struct Effect {
    /// `None` if there is nothing to tell.
    pub news: Option<Changes>,
}

impl Reading {
    /// `None` for a watch with no conditions.
    pub fn holds(&self) -> Option<bool> {
        match self.trigger {
            Trigger::Condition { holds } => Some(holds),
            Trigger::Addition => Some(false),
            _ => None,
        }
    }

    pub fn urgency(&self) -> Urgency {
        match self.trigger {
            Trigger::Question => Urgency::NeedsAction,
            _ if self.is_final => Urgency::Ending,
            _ => Urgency::Ordinary,
        }
    }

    /// A paused watch collects differences. All else is judged afresh when it is resumed.
    pub fn effect_on(&self, watch: &Watch) -> Option<Effect> {
        let last = watch.reading.as_deref();
        let is_same = last == Some(&self.fingerprint) && watch.holds == self.holds();
        let only_differs = matches!(self.trigger, Trigger::Change | Trigger::Addition);
        if (is_same && !self.is_final) || (watch.is_paused() && (self.is_final || !only_differs)) {
            return None;
        }
        let stated = || {
            let statement = self.statement.clone().map(|it| it.since(watch.last_value.as_deref()));
            statement.map(Changes::from).unwrap_or_default()
        };
        let known = self.difference.as_ref().filter(|(since, _)| last == Some(since));
        let news = match (self.trigger, known, last) {
            (_, Some((_, changes)), _) => Some(changes.clone()).filter(|it| !it.is_empty()),
            (Trigger::Change, None, Some(last)) => {
                let former = self.former_fingerprint.as_deref();
                (!is_same && !former_reading::may_be_same(last, former)).then(stated)
            }
            (Trigger::Condition { holds: true }, ..) => (watch.holds != Some(true)).then(stated),
            (Trigger::Question, ..) => Some(stated()),
            _ => None,
        };
        Some(Effect { news: news.or_else(|| self.is_final.then(stated)) })
    }
}

#[cfg(test)]
mod tests {
    use lasthop_readings::What;

    use super::*;
    use crate::model::watch::WatchState;

    fn read(fingerprint: &str, trigger: Trigger) -> Reading {
        let statement = Some(Change::of_the_value(What::Differs(fingerprint.into())));
        Reading { fingerprint: fingerprint.into(), trigger, statement, ..Reading::default() }
    }

    fn after(last: &Reading) -> Watch {
        Watch { reading: Some(last.fingerprint.clone()), holds: last.holds(), ..Watch::sample() }
    }

    fn tells(reading: &Reading, watch: &Watch) -> Option<bool> {
        reading.effect_on(watch).map(|effect| effect.news.is_some())
    }

    #[test]
    fn a_first_reading_is_only_a_baseline_unless_it_is_final_or_its_condition_holds() {
        let (open, shut) = (read("open", Trigger::Change), read("shut", Trigger::Change));
        assert_eq!(tells(&open, &Watch::sample()), Some(false));
        assert_eq!(tells(&open, &after(&open)), None);
        assert_eq!(tells(&shut, &after(&open)), Some(true));
        assert_eq!(tells(&Reading { is_final: true, ..shut }, &Watch::sample()), Some(true));
        assert_eq!(
            tells(&read("1", Trigger::Condition { holds: true }), &Watch::sample()),
            Some(true)
        );
    }

    #[test]
    fn a_condition_is_told_again_only_after_it_has_stopped_holding() {
        let price = |value, holds| read(value, Trigger::Condition { holds });
        assert_eq!(tells(&price("45", true), &after(&price("49", true))), Some(false));
        assert_eq!(tells(&price("45", true), &after(&price("55", false))), Some(true));
        let paused = Watch { state: WatchState::Paused, ..after(&price("55", false)) };
        assert_eq!(tells(&price("45", true), &paused), None);
    }
}
