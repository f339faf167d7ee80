//! Stores the events of all webhooks that are waiting, in one transaction. Each is verified before
//! that begins, so a forged one neither writes nor locks.

use std::{
    collections::{BTreeSet, HashMap},
    sync::{Arc, OnceLock},
};

use lasthop_db::{Batch, IfHeld, Result};
use lasthop_wire::{events::Occurrence, signing::Signed};

use super::incoming::{Incoming, Intake, Rejection, concerned};
use crate::{
    model::{
        bulletin::{Audience, Bulletin},
        ids::SubscriptionId,
        new_event::NewEvent,
        source::SourceName,
        subscription::{RemoteId, Subscription},
    },
    store::audiences,
    watching::{
        reporting::{Bulletins, publish},
        subscriptions::collisions::have_same_token,
    },
};

/// A webhook whose body is an event, and which is not verified yet.
pub struct Posted {
    source: SourceName,
    remote_id: RemoteId,
    id: String,
    timestamp: String,
    body: Vec<u8>,
    signatures: String,
    occurrence: Arc<Occurrence>,
    /// Worked out only once the webhook is verified.
    event: OnceLock<NewEvent>,
}

/// A subscription with another token may be another user's, and may not read the event.
#[derive(Default)]
struct Addressees<'a> {
    readers: Vec<&'a SubscriptionId>,
    others: Vec<Subscription>,
}

impl Posted {
    pub fn new(incoming: &Incoming, occurrence: Occurrence) -> Self {
        Self {
            source: incoming.source.into(),
            remote_id: incoming.remote_id.clone(),
            id: incoming.message.id.to_owned(),
            timestamp: incoming.message.timestamp.to_owned(),
            body: incoming.message.body.to_vec(),
            signatures: incoming.signatures.to_owned(),
            occurrence: occurrence.into(),
            event: OnceLock::new(),
        }
    }

    fn event(&self, intake: &Intake) -> &NewEvent {
        self.event.get_or_init(|| {
            let source =
                intake.sources.get(self.source.as_str()).expect("it was posted to a source");
            let (rules, now) = (&source.profile.rules, intake.clock.now());
            NewEvent::new(&source.name, rules, self.occurrence.clone(), now)
        })
    }

    fn addressees<'a>(
        &self,
        intake: &Intake,
        candidates: &'a [Subscription],
    ) -> Result<Addressees<'a>, Rejection> {
        let message = Signed { id: &self.id, timestamp: &self.timestamp, body: &self.body };
        let addressee = intake.verify(candidates, &message, &self.signatures)?;
        if addressee.topic.target.event() != Some(&self.occurrence.name) {
            return Err(Rejection::OtherEvent);
        }
        let mut addressees = Addressees::default();
        for it in concerned(candidates, addressee) {
            if it.id == addressee.id || have_same_token(&intake.vault, it, addressee) {
                addressees.readers.push(&it.id);
            } else {
                addressees.others.push(it.clone());
            }
        }
        Ok(addressees)
    }
}

impl Batch for Intake {
    const MOST: usize = 128;

    type Item = Posted;
    /// The subscriptions that share the webhook, and have not been given its event.
    type Answer = Result<Vec<Subscription>, Rejection>;

    async fn run(&self, posts: &[Posted], if_held: IfHeld) -> Result<Vec<Option<Self::Answer>>> {
        let ids = BTreeSet::from_iter(posts.iter().map(|post| (&post.source, &post.remote_id)));
        let mut known = HashMap::<_, Vec<_>>::new();
        for found in audiences::known_as(&self.database, ids).await? {
            let key = (found.topic.source.clone(), found.remote_id.clone());
            known.entry(key).or_default().push(found);
        }

        let (mut verdicts, mut bulletins, at) = (Vec::new(), Bulletins::new(), self.clock.now());
        for post in posts {
            let candidates = known.get(&(post.source.clone(), Some(post.remote_id.clone())));
            let verdict =
                candidates.ok_or(Rejection::NotKnownYet).and_then(|it| post.addressees(self, it));
            for &id in verdict.iter().flat_map(|it| &it.readers) {
                let empty =
                    Bulletin { at, gap: None, events: vec![], audience: Audience::Everyone };
                bulletins.entry(id).or_insert(empty).events.push(post.event(self));
            }
            verdicts.push(verdict);
        }

        let mut skipped = BTreeSet::new();
        if !bulletins.is_empty() {
            let transaction = self.database.write().await?;
            if_held.limit_waits(&transaction).await?;
            skipped = publish(&self.reporter, &transaction, &bulletins, if_held).await?;
            transaction.commit().await?;
        }
        let answers = verdicts.into_iter().map(|verdict| match verdict {
            Ok(it) if it.readers.iter().any(|id| skipped.contains(id)) => None,
            verdict => Some(verdict.map(|it| it.others)),
        });
        Ok(answers.collect())
    }
}
