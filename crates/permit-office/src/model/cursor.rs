//! A cursor is a position in the feed of events. Its holder has seen all up to and including it.

use lasthop_db::number_id;

number_id!(Position);

impl Position {
    pub fn from_cursor(cursor: &str) -> Option<Self> {
        cursor.parse().ok().filter(|&position: &i64| position >= 0).map(Self)
    }

    /// The cursor from which the event at this position is the next to be read.
    pub fn previous(self) -> Self {
        Self(self.0 - 1)
    }
}

/// The part of the feed that a reader has yet to see: after `after`, up to and including `head`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unseen {
    pub after: Position,
    pub head: Position,
    /// Whether `after` differs from the cursor that the reader gave.
    pub truncated: bool,
}

impl Unseen {
    /// For a reader with no cursor. `current` is the latest event, if the reader wants that too.
    pub fn from_now(head: Position, current: Option<Position>) -> Self {
        Self { after: current.map_or(head, Position::previous), head, truncated: false }
    }

    /// `too_old` is the latest event that is older than the reader wants.
    pub fn from_cursor(cursor: Position, head: Position, too_old: Option<Position>) -> Self {
        // A cursor past the head was handed out by a database that was rolled back unannounced.
        let after = cursor.min(head).max(too_old.unwrap_or(Position(0)));
        Self { after, head, truncated: after != cursor }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reader_is_told_whenever_it_does_not_resume_at_its_cursor() {
        let resume = |cursor, too_old: Option<i64>| {
            let unseen = Unseen::from_cursor(Position(cursor), Position(10), too_old.map(Position));
            (unseen.after.0, unseen.truncated)
        };
        assert_eq!(resume(4, None), (4, false));
        assert_eq!(resume(4, Some(3)), (4, false));
        assert_eq!(resume(4, Some(7)), (7, true));
        assert_eq!(resume(12, None), (10, true));
    }
}
