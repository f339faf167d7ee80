//! The stored waits that are not jobs.

/// Moves those waits when the clock is set back to `$1`, by `$2`. Dates, such as the
/// end of a watch, stay. Webhooks may have been refused for their time, so each source is asked.
pub const MOVE_WAITS: &[&str] = &[
    "UPDATE subscriptions SET refresh_at = refresh_at - $2 WHERE refresh_at > $1",
    "UPDATE subscriptions SET checked_at = 0 WHERE checked_at IS NOT NULL",
    "UPDATE deliveries SET due_at = due_at - $2, retry_at = retry_at - $2, held_until = held_until - $2
     WHERE state = 'queued' AND (due_at > $1 OR retry_at > $1 OR held_until > $1)",
    "UPDATE contacts SET not_before = not_before - $2 WHERE not_before > $1",
    "UPDATE notices SET remind_at = remind_at - $2 WHERE remind_at > $1",
];
