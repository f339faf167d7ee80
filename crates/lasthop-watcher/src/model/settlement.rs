//! What to write for a batch of notices that may have got further.

use jiff::Timestamp;
use lasthop_wire::handoff::NoticeState;

use super::{
    ids::NoticeId,
    progress::Progress,
    receipt::{NewReceipt, Receivers},
};

#[derive(Default)]
pub struct Settlement {
    pub states: Vec<(NoticeId, NoticeState)>,
    pub receipts: Vec<NewReceipt>,
    pub overdue_times: Vec<(NoticeId, Timestamp)>,
}

impl Settlement {
    /// It does nothing if the last receipt already gave this state.
    pub fn report(
        &mut self,
        progress: &Progress,
        state: NoticeState,
        receivers: &Receivers,
        now: Timestamp,
    ) {
        if progress.reported() != Some(state) {
            self.report_anew(progress, state, receivers, now);
        }
    }

    pub fn report_anew(
        &mut self,
        progress: &Progress,
        state: NoticeState,
        receivers: &Receivers,
        now: Timestamp,
    ) {
        self.states.push((progress.notice.id, state));
        self.receipts.extend(receivers.plan(progress, state, now));
    }

    /// A receipt clears the time at which a notice is overdue. A notice that is queued again after
    /// a receipt needs that time back.
    pub fn wait_until(&mut self, progress: &Progress, time: Timestamp) {
        if progress.reported().is_some() {
            self.overdue_times.push((progress.notice.id, time));
        }
    }
}

#[cfg(test)]
mod tests {
    use NoticeState::{Seen, Sent};

    use super::*;
    use crate::model::progress::tests::untold;

    #[test]
    fn only_a_change_of_state_is_reported_and_only_a_receiver_gets_a_receipt() {
        let sent = Progress { state: Some(Sent), receipts: 1, ..untold() };
        for (state, host, counts) in
            [(Sent, true, (0, 0)), (Seen, true, (1, 1)), (Seen, false, (1, 0))]
        {
            let (mut settlement, receivers) =
                (Settlement::default(), Receivers { host, sources: [].into() });
            settlement.report(&sent, state, &receivers, Timestamp::UNIX_EPOCH);
            assert_eq!((settlement.states.len(), settlement.receipts.len()), counts);
        }
    }
}
