//! The stored waits, which move when the clock is set back. Dates, such as the end of a watch, stay.

use lasthop_db::{Waits, waits};

pub const WAITS: &[Waits] = &[
    waits!(
        "deliveries",
        "notice_id" as "BIGINT",
        "due_at = due_at - $2, retry_at = retry_at - $2, held_until = held_until - $2",
        "state = 'queued' AND (due_at > $1 OR retry_at > $1 OR held_until > $1)"
    ),
    waits!("contacts", "id" as "TEXT", "not_before = not_before - $2", "not_before > $1"),
    Waits::JOBS,
    waits!("watches", "id" as "TEXT", "brake_until = brake_until - $2", "brake_until > $1"),
    waits!("held_news", "watch_id" as "TEXT", "release_at = release_at - $2", "release_at > $1"),
    waits!("notices", "id" as "BIGINT", "remind_at = remind_at - $2", "remind_at > $1"),
    // Webhooks may have been refused for their time, so each source is asked.
    waits!(
        "subscriptions",
        "id" as "TEXT",
        "refresh_at = refresh_at - CASE WHEN refresh_at > $1 THEN $2 ELSE 0 END, checked_at = checked_at * 0",
        "refresh_at > $1 OR checked_at IS NOT NULL"
    ),
];
