//! A cap on how often a lane's attempts begin. It is a row, so all nodes keep to it together.

use jiff::{SignedDuration, Timestamp};

use crate::{
    error::Result,
    rows::sql,
    transactions::{Lock, Transaction},
};

/// How much unused time is made up for, since a worker wakes a little late.
const SLACK: SignedDuration = SignedDuration::from_millis(20);

/// Two nodes never spend the same time. Nobody waits for it, so it comes after all other locks.
const PACE: Lock = Lock::named(u8::MAX, "pace");

pub(crate) struct Pace {
    spacing: SignedDuration,
    pub free_at: Timestamp,
}

impl Pace {
    /// A lane has no room while another node is claiming in it.
    pub async fn read(
        transaction: &Transaction,
        lane: &str,
        spacing: SignedDuration,
        now: Timestamp,
    ) -> Result<Self> {
        PACE.take_free(transaction, [lane]).await?;
        if !PACE.is_held(transaction, lane) {
            return Ok(Self { spacing, free_at: now + spacing.min(SLACK) });
        }
        let stored = sql("SELECT free_at FROM paces WHERE lane = $1")
            .bind(lane)
            .optional::<Timestamp>(transaction)
            .await?;
        // The upper bound matters after the cap was raised, or the clock set back.
        Ok(Self { spacing, free_at: stored.unwrap_or(now).clamp(now - SLACK, now + spacing) })
    }

    pub fn room(&self, now: Timestamp) -> u32 {
        let waited = now.duration_since(self.free_at);
        if waited.is_negative() { 0 } else { 1 + waited.div_duration_f64(self.spacing) as u32 }
    }

    pub async fn spend(
        &mut self,
        transaction: &Transaction,
        lane: &str,
        jobs: usize,
    ) -> Result<()> {
        self.free_at += self.spacing * jobs as i32;
        sql("INSERT INTO paces (lane, free_at) VALUES ($1, $2)
             ON CONFLICT (lane) DO UPDATE SET free_at = $2")
        .bind(lane)
        .bind(self.free_at)
        .execute(transaction)
        .await
    }
}
