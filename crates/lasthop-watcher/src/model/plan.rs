//! Decides which deliveries a notice gets, and when each is due.
//!
//! The deliveries of one watch to one contact form a thread. The outbox works on threads, so they
//! go out one at a time and in order. A notice with no watch has a thread to itself.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};

use super::{
    contact::Contact,
    delivery::{Hold, Missed},
    ids::{AddressHash, ContactId, MessageId, NoticeId, ThreadId},
    notice::NoticeRef,
    order,
    signer::Signer,
};

/// Deliveries to write. They may be of any number of notices.
pub type Plan = Vec<NewDelivery>;

pub struct NewDelivery {
    pub notice: NoticeId,
    pub contact: ContactId,
    /// 0 for the notice itself.
    pub reminder: u32,
    pub thread: ThreadId,
    pub lane: String,
    pub message_id: MessageId,
    pub planned_at: Timestamp,
    /// Until then it waits behind the channels that go first.
    pub escalate_at: Option<Timestamp>,
    pub missed: Missed,
}

pub struct Planner<'a> {
    pub signer: &'a Signer,
    pub now: Timestamp,
}

impl Planner<'_> {
    /// A delivery for each contact. If some are on a channel that goes first, the others wait for
    /// `escalate`.
    pub fn first(
        &self,
        notice: &NoticeRef,
        contacts: &[Contact],
        escalate: Option<SignedDuration>,
    ) -> Plan {
        let goes_first = |contact: &Contact| contact.address.policy().goes_first;
        let later = escalate.filter(|_| contacts.iter().any(goes_first)).map(|it| self.now + it);
        let plan = |contact| NewDelivery {
            escalate_at: later.filter(|_| !goes_first(contact)),
            ..self.delivery(notice, contact, 0)
        };
        contacts.iter().map(plan).collect()
    }

    /// The person's own order of contacts comes before `escalate`.
    pub fn news(
        &self,
        notice: &NoticeRef,
        contacts: &[Contact],
        escalate: Option<SignedDuration>,
    ) -> Plan {
        let Some(waits) = order::waits_of(contacts) else {
            return self.first(notice, contacts, escalate);
        };
        let plan = |(contact, wait): (_, SignedDuration)| NewDelivery {
            escalate_at: wait.is_positive().then(|| self.now + wait),
            ..self.delivery(notice, contact, 0)
        };
        contacts.iter().zip(waits).map(plan).collect()
    }

    /// Skips the contacts that are still `waiting` for this notice, or reminders would pile up
    /// behind an outage.
    pub fn reminder(
        &self,
        notice: &NoticeRef,
        reminder: u32,
        contacts: &[Contact],
        waiting: &[ContactId],
    ) -> Plan {
        let reached = contacts.iter().filter(|contact| !waiting.contains(&contact.id));
        reached.map(|contact| self.delivery(notice, contact, reminder)).collect()
    }

    /// Each of the notices for one contact, at once.
    pub fn for_contact(&self, notices: &[NoticeRef], contact: &Contact, missed: Missed) -> Plan {
        let plan = |notice| NewDelivery { missed, ..self.delivery(notice, contact, 0) };
        notices.iter().map(plan).collect()
    }

    fn delivery(&self, notice: &NoticeRef, contact: &Contact, reminder: u32) -> NewDelivery {
        let thread = match &notice.watch_id {
            Some(watch_id) => format!("{watch_id}/{}", contact.id),
            None => format!("{}/{}", notice.id, contact.id),
        };
        let to = AddressHash::of(&contact.address);
        NewDelivery {
            notice: notice.id,
            contact: contact.id.clone(),
            reminder,
            thread: thread.into(),
            lane: contact.address.lane(),
            message_id: self.signer.message_id(&notice.digest, &to, reminder),
            planned_at: self.now,
            escalate_at: None,
            missed: Missed::Leave,
        }
    }
}

impl NewDelivery {
    pub fn hold(&self) -> Option<Hold> {
        self.escalate_at.map(|_| Hold::Escalation)
    }

    pub fn due_at(&self) -> Timestamp {
        self.escalate_at.unwrap_or(self.planned_at)
    }
}

/// The first delivery to fall due in each thread that needs waking: one that is empty or wholly held.
/// Waking a `ready` thread, which may be waiting to retry, would hurry the delivery at its head.
pub fn wakeups<'a>(plan: &'a [NewDelivery], ready: &[ThreadId]) -> Vec<&'a NewDelivery> {
    let mut first = BTreeMap::new();
    for new in plan {
        let earliest = first.entry(&new.thread).or_insert(new);
        if new.due_at() < earliest.due_at() {
            *earliest = new;
        }
    }
    for thread in ready {
        first.remove(thread);
    }
    first.into_values().collect()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::model::contact::{AddedBy, ContactState};

    const NOW: Timestamp = Timestamp::UNIX_EPOCH;
    const HOUR: SignedDuration = SignedDuration::from_hours(1);

    fn contact(id: &str, address: Value) -> Contact {
        Contact {
            id: id.into(),
            person: "ada".parse().unwrap(),
            address: serde_json::from_value(address).unwrap(),
            state: ContactState::Active,
            is_confirmed: true,
            awaits_approval: false,
            added_by: AddedBy::Host,
            created_at: NOW,
            confirmed_at: None,
            turn: None,
        }
    }

    fn mail_and_push() -> [Contact; 2] {
        let keys = json!({
            "p256dh": "BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4",
            "auth": "BTBZMqHH6r4Tts7J_aSIgg",
        });
        let push = json!({"push": {"endpoint": "https://push.example.org/1", "keys": keys}});
        [contact("con_mail", json!({"email": "ada@example.org"})), contact("con_push", push)]
    }

    fn notice() -> NoticeRef {
        let (person, watch_id) = ("ada".parse().unwrap(), Some("wat_1".into()));
        NoticeRef { id: NoticeId(1), person, watch_id, digest: "digest".into() }
    }

    #[test]
    fn a_mail_waits_only_if_there_is_a_push_to_wait_for() {
        let (planner, contacts) =
            (Planner { signer: &Signer::new(b"key"), now: NOW }, mail_and_push());
        let due = |contacts, escalate| {
            Vec::from_iter(
                planner.first(&notice(), contacts, escalate).iter().map(NewDelivery::due_at),
            )
        };
        assert_eq!(due(&contacts, Some(HOUR)), [NOW + HOUR, NOW]);
        assert_eq!(due(&contacts[..1], Some(HOUR)), [NOW]);
        assert_eq!(due(&contacts, None), [NOW, NOW]);
    }

    #[test]
    fn a_reminder_is_a_new_message_in_the_same_thread_and_skips_a_contact_that_still_waits() {
        let (planner, contacts) =
            (Planner { signer: &Signer::new(b"key"), now: NOW }, mail_and_push());
        let first = planner.first(&notice(), &contacts, None);
        let reminders = planner.reminder(&notice(), 1, &contacts, &["con_push".into()]);
        let [reminder] = &reminders[..] else { panic!("expected one reminder") };
        assert_eq!(reminder.thread, first[0].thread);
        assert_ne!(reminder.message_id, first[0].message_id);
    }
}
