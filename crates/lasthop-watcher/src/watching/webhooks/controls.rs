//! The webhooks that are no event: a challenge, a gap, a termination, or a body that cannot be read.
//! They are rare, so each has a transaction of its own.

use lasthop_db::IfHeld;
use lasthop_wire::events::{ChallengeEcho, Control, Termination};

use super::incoming::{Incoming, Intake, Rejection, concerned};
use crate::{
    model::{
        bulletin::{Audience, Bulletin, Gap},
        subscription::Subscription,
        watch::Way,
    },
    store::{self, locks::SUBSCRIPTION, queues::CHECKS},
    watching::{
        reporting::{Bulletins, publish},
        sources::Source,
        subscriptions::terminations,
    },
};

impl Intake {
    pub(super) async fn receive_control(
        &self,
        source: &Source,
        incoming: &Incoming<'_>,
        body: serde_json::Result<Control>,
    ) -> Result<Option<ChallengeEcho>, Rejection> {
        let Incoming { remote_id, message, signatures, .. } = incoming;
        if let Ok(Control::Verification { challenge }) = &body
            && let secret = self.signer.probe_secret(incoming.source)
            && secret.verify(message, signatures, self.clock.now()).is_ok()
        {
            return Ok(Some(ChallengeEcho { challenge: challenge.clone() }));
        }
        let mut candidates =
            store::subscriptions::known_as(&self.database, &source.name, remote_id).await?;
        if matches!(body, Ok(Control::Verification { .. })) {
            // A challenge comes while we subscribe, before we have been told the id.
            for id in CHECKS.in_flight(&self.database, source.name.as_str()).await? {
                candidates.extend(store::subscriptions::find(&self.database, &id.into()).await?);
            }
        } else if candidates.is_empty() {
            return Err(Rejection::NotKnownYet);
        }
        let addressee = self.verify(&candidates, message, signatures)?;

        // A poll from a cursor would come upon the same event, and warn of it then.
        if body.is_err() && !addressee.can_replay() {
            let transaction = self.database.write().await?;
            self.reporter.warn_of_gap(&transaction, &addressee.id, Way::Webhook).await?;
            transaction.commit().await?;
        }
        let concerned = concerned(&candidates, addressee);
        match body? {
            Control::Verification { challenge } => return Ok(Some(ChallengeEcho { challenge })),
            Control::Unknown => {}
            Control::Terminated(termination) => self.note_end(&concerned, &termination).await?,
            _ => self.note_gap(source, &concerned).await?,
        }
        Ok(None)
    }

    /// The subscriptions have missed an event, and learn only that they must check.
    pub(super) async fn note_gap(
        &self,
        source: &Source,
        subscriptions: &[&Subscription],
    ) -> lasthop_db::Result<()> {
        let (mut bulletins, at) = (Bulletins::new(), self.clock.now());
        for subscription in subscriptions {
            let gap = Some(Gap { way: Way::Webhook, opened_at: self.reporter.opened_at })
                .filter(|_| !subscription.recovers_by_polling(&source.profile.rules.arguments));
            let bulletin = Bulletin { at, gap, events: vec![], audience: Audience::Everyone };
            bulletins.insert(&subscription.id, bulletin);
        }
        let transaction = self.database.write().await?;
        publish(&self.reporter, &transaction, &bulletins, IfHeld::Wait).await?;
        for id in bulletins.keys() {
            if SUBSCRIPTION.is_held(&transaction, id) {
                store::checks::queue(&transaction, &source.name, id, at).await?;
            }
        }
        transaction.commit().await
    }

    async fn note_end(
        &self,
        subscriptions: &[&Subscription],
        termination: &Termination,
    ) -> lasthop_db::Result<()> {
        let ids = Vec::from_iter(subscriptions.iter().map(|it| &it.id));
        let transaction = self.database.write().await?;
        SUBSCRIPTION.take(&transaction, ids).await?;
        for subscription in subscriptions {
            if SUBSCRIPTION.is_held(&transaction, &subscription.id) {
                terminations::note(&transaction, subscription, termination, self.clock.now())
                    .await?;
            }
        }
        transaction.commit().await
    }
}
