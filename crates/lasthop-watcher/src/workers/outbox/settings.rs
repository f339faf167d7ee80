use lasthop_db::Schedule;
use serde::Deserialize;

/// The `[deliveries]` table.
#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DeliverySettings {
    pub retry: Schedule,
}

impl Default for DeliverySettings {
    /// Close together for ten minutes, so that a short outage costs seconds. About three days in all.
    fn default() -> Self {
        let steps = [(2.0, 2), (15.0, 45), (60.0, 20), (300.0, 18), (1800.0, 160)];
        Self { retry: Schedule::of(&steps) }
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;

    #[test]
    fn the_usual_schedule_starts_within_seconds_and_lasts_three_days() {
        let retry = DeliverySettings::default().retry;
        let mut times = vec![Timestamp::UNIX_EPOCH];
        while let Some(next) = retry.retry_at(times.len() as u32 - 1, times[times.len() - 1]) {
            times.push(next);
        }
        assert!(times[1].as_second() <= 2);
        assert!((72..80).contains(&(times[times.len() - 1].as_second() / 3600)));
    }
}
