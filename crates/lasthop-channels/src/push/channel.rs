//! Web Push as a channel.

use std::sync::Arc;

use jiff::Timestamp;
use lasthop_net::NetworkConfig;

use super::{config::PushConfig, pusher::Pusher, subscription::PushSubscription, vapid::Subject};
use crate::channel::{
    Attempt, Brief, Channel, ConfigFault, Finding, KeyId, Keyring, Label, Limits, Outcome, Policy,
    Scope,
};

pub(crate) struct Push {
    config: PushConfig,
    contact: Subject,
    pusher: Arc<Pusher>,
}

impl Push {
    /// `usual_contact` is for a config that names none.
    pub fn new(
        config: &PushConfig,
        usual_contact: Option<String>,
        network: &NetworkConfig,
    ) -> reqwest::Result<Self> {
        let usual = || usual_contact.and_then(|it| it.try_into().ok()).unwrap_or_default();
        let contact = config.contact.clone().unwrap_or_else(usual);
        let pusher = Arc::new(Pusher::new(config, contact.clone(), network)?);
        Ok(Self { config: config.clone(), contact, pusher })
    }
}

impl Channel for Push {
    const NAME: &'static str = "push";
    const POLICY: Policy = Policy {
        disturbs: true,
        goes_first: true,
        // A subscription exists only if the person allowed notifications in their browser.
        needs_confirming: false,
        // Only the browser itself can make a new subscription.
        can_be_restored: false,
        // The push service sees each message's id.
        can_bounce: false,
        is_tied_to_key: true,
        lives_in_browser: true,
        is_private: true,
        is_short: false,
    };

    type Address = PushSubscription;
    type Text = Brief;
    type Sender = Arc<Pusher>;

    fn parse(_: &str) -> Option<PushSubscription> {
        None
    }

    fn as_typed(_: &PushSubscription) -> Option<String> {
        None
    }

    fn canonical(subscription: &PushSubscription) -> String {
        subscription.endpoint().to_owned()
    }

    fn recipient(subscription: &PushSubscription) -> String {
        Self::canonical(subscription)
    }

    fn masked(subscription: &PushSubscription) -> String {
        format!("a browser at {}", subscription.origin())
    }

    fn label(_: &PushSubscription) -> Label {
        Label::Message { inline: "contacts.some-browser", dated: "contacts.browser" }
    }

    fn service(subscription: &PushSubscription) -> Option<String> {
        Some(subscription.origin())
    }

    fn limits(&self) -> Limits {
        Limits::at_once(self.config.concurrency)
    }

    async fn vet(&self, subscription: &PushSubscription) -> Result<(), String> {
        self.pusher.vet(subscription).await.map_err(|refused| format!("push.endpoint: {refused}"))
    }

    fn open(&self) -> Result<Arc<Pusher>, ConfigFault> {
        Ok(self.pusher.clone())
    }

    /// A subscription does not say which key it was made with. A subscription that was posted after
    /// a rotation may belong to an older key, so if the key on record is refused, the other keys
    /// are tried.
    async fn send<K: Keyring>(
        pusher: &Arc<Pusher>,
        to: &PushSubscription,
        brief: Brief,
        key: Option<KeyId>,
        keyring: &K,
        now: Timestamp,
    ) -> Result<Attempt, K::Error> {
        let on_record = key.unwrap_or(KeyId(1));
        let outcome = pusher.send(to, &brief, on_record, keyring, now).await?;
        if refuses_the_key(&outcome) {
            let all = keyring.newest_first().await?;
            for id in all.into_iter().filter(|&id| id != on_record) {
                let outcome = pusher.send(to, &brief, id, keyring, now).await?;
                if !refuses_the_key(&outcome) {
                    let other_key = (outcome == Outcome::Sent).then_some(id);
                    return Ok(Attempt { outcome, other_key });
                }
            }
        }
        Ok(outcome.into())
    }

    /// A push service cannot be tried without sending to someone.
    async fn check(&self, _: &Arc<Pusher>, _: Timestamp) -> Vec<Finding> {
        Vec::new()
    }

    fn check_settings(&self) -> Vec<Finding> {
        let contact = &self.contact;
        let faults = [
            (contact.is_local(), "Apple refuses one at localhost"),
            (
                contact.is_a_sample(),
                "it is still the sample, so no push service can warn you of a fault",
            ),
        ];
        let warn =
            |detail| Finding::warning("push.contact", detail, "Give a mailto: address of yours.");
        faults.into_iter().filter(|(holds, _)| *holds).map(|(_, detail)| warn(detail)).collect()
    }

    fn warnings_at_start(&self) -> Vec<String> {
        let warning = "push.contact: Apple's push service refuses one at localhost";
        Vec::from_iter(self.contact.is_local().then(|| warning.to_owned()))
    }
}

/// Not every push service reports a wrong key with 401 or 403, so any unclear refusal counts.
fn refuses_the_key(outcome: &Outcome) -> bool {
    matches!(outcome, Outcome::Misconfigured { scope: Scope::Unclear, .. })
}
