//! How far a notice has got as a whole, and what follows from that.

use jiff::Timestamp;
use lasthop_db::FromRow;
use lasthop_serve::tokens::sha256_hex;
use lasthop_wire::{
    events::Object,
    handoff::{NoticeState, Receipt},
};
use serde_json::json;

use super::{
    notice::{NoticeKind, NoticeRef, UNREACHABLE_AFTER},
    source::SourceName,
    topic::Target,
};

/// A notice that is news, with the counts of its deliveries.
#[derive(FromRow)]
pub struct Progress {
    #[row(flatten)]
    pub notice: NoticeRef,
    pub kind: NoticeKind,
    pub event_id: String,
    pub created_at: Timestamp,
    pub source: Option<SourceName>,
    /// This and `arguments` are loaded only if somebody takes receipts.
    #[row(json)]
    pub target: Option<Target>,
    #[row(json)]
    pub arguments: Option<Object>,
    /// As its last receipt gave it.
    #[row(parse)]
    pub state: Option<NoticeState>,
    /// How many receipts it has had.
    pub receipts: u32,
    pub seen_at: Option<Timestamp>,
    pub answer: Option<String>,
    /// Or it has been cancelled, or has expired.
    #[row(rename = "overtaken")]
    pub is_overtaken: bool,
    pub sent: u32,
    pub queued: u32,
    /// The deliveries that are held behind another channel.
    pub escalating: u32,
}

#[derive(Debug, PartialEq)]
pub enum Step {
    Nothing,
    /// Deliveries are queued, and have until this time.
    WaitUntil(Timestamp),
    /// A contact that was added after the notice has not had it. If there is no such contact, the
    /// person is unreachable.
    TryNewContacts,
    Report(NoticeState),
}

impl Progress {
    pub fn next_step(&self, now: Timestamp) -> Step {
        let overdue_at = self.created_at + UNREACHABLE_AFTER;
        match self {
            Self { seen_at: Some(_), .. } => Step::Report(NoticeState::Seen),
            Self { sent: 1.., .. } => Step::Report(NoticeState::Sent),
            Self { is_overtaken: true, .. } => Step::Nothing,
            Self { queued: 1.., .. } if now < overdue_at => Step::WaitUntil(overdue_at),
            Self { kind: NoticeKind::Direct | NoticeKind::Digest, queued: 0, .. } => {
                Step::TryNewContacts
            }
            _ => Step::Report(NoticeState::Unreachable),
        }
    }

    pub fn next_receipt(&self, state: NoticeState, now: Timestamp) -> Receipt {
        self.receipt(self.receipts + 1, state, now)
    }

    /// The last receipt again, with a new time.
    pub fn last_receipt(&self, now: Timestamp) -> Option<Receipt> {
        self.reported().map(|state| self.receipt(self.receipts, state, now))
    }

    /// The state in the last receipt, if there has been a receipt.
    pub fn reported(&self) -> Option<NoticeState> {
        (self.receipts > 0).then(|| self.state.unwrap_or(NoticeState::Unreachable))
    }

    fn receipt(&self, sequence: u32, state: NoticeState, at: Timestamp) -> Receipt {
        // Not the row's id, which a restored database would use again.
        let hash = sha256_hex(json!([self.notice.digest, self.notice.watch_id]).to_string());
        Receipt {
            notice: hash[..32].to_owned(),
            sequence,
            state,
            at,
            event: self.target.as_ref().and_then(Target::event).map(str::to_owned),
            arguments: self.arguments.clone(),
            event_id: self.event_id.clone(),
        }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use NoticeState::{Seen, Sent, Unreachable};

    use super::*;
    use crate::model::ids::NoticeId;

    const START: Timestamp = Timestamp::UNIX_EPOCH;

    pub fn untold() -> Progress {
        let person = "ada".parse().unwrap();
        Progress {
            notice: NoticeRef { id: NoticeId(1), person, watch_id: None, digest: "digest".into() },
            kind: NoticeKind::Event,
            event_id: "evt_1".into(),
            created_at: START,
            source: None,
            target: None,
            arguments: None,
            state: None,
            receipts: 0,
            seen_at: None,
            answer: None,
            is_overtaken: false,
            sent: 0,
            queued: 0,
            escalating: 0,
        }
    }

    #[test]
    fn a_person_is_unreachable_only_once_nothing_is_left_to_wait_for() {
        let overdue = START + UNREACHABLE_AFTER;
        for (progress, now, step) in [
            (Progress { seen_at: Some(START), sent: 1, ..untold() }, START, Step::Report(Seen)),
            (Progress { sent: 1, is_overtaken: true, ..untold() }, START, Step::Report(Sent)),
            (Progress { is_overtaken: true, ..untold() }, overdue, Step::Nothing),
            (Progress { queued: 1, ..untold() }, START, Step::WaitUntil(overdue)),
            (Progress { queued: 1, ..untold() }, overdue, Step::Report(Unreachable)),
            (Progress { kind: NoticeKind::Direct, ..untold() }, START, Step::TryNewContacts),
            (untold(), START, Step::Report(Unreachable)),
        ] {
            assert_eq!(progress.next_step(now), step);
        }
    }

    #[test]
    fn receipts_are_numbered_and_a_repeat_keeps_its_number() {
        let sent = Progress { state: Some(Sent), receipts: 1, ..untold() };
        assert_eq!(sent.next_receipt(Seen, START).sequence, 2);
        assert_eq!(sent.last_receipt(START).unwrap().sequence, 1);
        assert!(untold().last_receipt(START).is_none());
    }
}
