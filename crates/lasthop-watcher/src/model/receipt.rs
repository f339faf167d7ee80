//! Who is sent a receipt, and in what form.

use std::collections::BTreeSet;

use jiff::Timestamp;
use lasthop_db::text_id;
use lasthop_serve::tokens::sha256_hex;
use lasthop_wire::handoff::{NoticeState, Receipt};
use serde_json::{Value, json};

use super::{ids::NoticeId, progress::Progress, source::SourceName};

const HOST_LANE: &str = "host";
const SOURCE_LANE_PREFIX: &str = "source ";

text_id!(ReceiptId);

/// Those who take receipts, by the config.
pub struct Receivers {
    pub host: bool,
    pub sources: BTreeSet<SourceName>,
}

/// A receipt for one receiver.
pub struct NewReceipt {
    pub id: ReceiptId,
    /// Each receiver has a lane of its own.
    pub lane: String,
    pub body: Value,
    /// Given if the receiver's answer matters to that notice's reminders.
    pub notice: Option<NoticeId>,
    pub due_at: Timestamp,
}

/// The name of the source whose lane this is, or `None` for the host's lane.
pub fn source_of_lane(lane: &str) -> Option<&str> {
    lane.strip_prefix(SOURCE_LANE_PREFIX)
}

impl Receivers {
    pub fn exist(&self) -> bool {
        self.host || !self.sources.is_empty()
    }

    /// The notice's next receipt, for each who takes it.
    pub fn plan(&self, progress: &Progress, state: NoticeState, now: Timestamp) -> Vec<NewReceipt> {
        if !self.host && !progress.source.as_ref().is_some_and(|it| self.sources.contains(it)) {
            return Vec::new();
        }
        let receipt = &progress.next_receipt(state, now);
        let both = [self.for_source(progress, receipt), self.for_host(progress, receipt)];
        both.into_iter().flatten().collect()
    }

    /// A source hears only of its events, not of changes in a tool's result or a task.
    pub fn for_source(&self, progress: &Progress, receipt: &Receipt) -> Option<NewReceipt> {
        let takes_it = |name: &&SourceName| receipt.event.is_some() && self.sources.contains(*name);
        let lane = format!("{SOURCE_LANE_PREFIX}{}", progress.source.as_ref().filter(takes_it)?);
        Some(NewReceipt::new(lane, receipt, json!(receipt), Some(progress.notice.id)))
    }

    /// Only the host is told who the person is.
    fn for_host(&self, progress: &Progress, receipt: &Receipt) -> Option<NewReceipt> {
        let Progress { notice, source, .. } = progress;
        self.host.then(|| {
            let mut body = json!(receipt);
            body["type"] = json!("receipt");
            body["notice_id"] = json!(notice.id);
            body["person"] = json!(notice.person);
            body["watch"] = json!(notice.watch_id);
            body["source"] = json!(source);
            if let Some(answer) = &progress.answer {
                body["answer"] = json!(answer);
            }
            NewReceipt::new(HOST_LANE.to_owned(), receipt, body, None)
        })
    }
}

impl NewReceipt {
    fn new(lane: String, receipt: &Receipt, body: Value, notice: Option<NoticeId>) -> Self {
        let id = format!("rcpt_{}", &sha256_hex(json!([lane, receipt]).to_string())[..32]);
        Self { id: id.into(), lane, body, notice, due_at: receipt.at }
    }
}
