//! ntfy as a channel.

use jiff::Timestamp;

use super::{config::NtfyConfig, publishing::Publisher, topic::Topic};
use crate::channel::{
    Attempt, Channel, ConfigFault, Finding, KeyId, Keyring, Label, Limits, Policy, ServiceUrl,
    Shared, hint_of,
};

pub struct Ntfy {
    publisher: Publisher,
    public_url: ServiceUrl,
}

impl Ntfy {
    pub(crate) fn new(config: &NtfyConfig, public_url: &str) -> reqwest::Result<Self> {
        Ok(Self { publisher: Publisher::new(config)?, public_url: ServiceUrl::known(public_url) })
    }

    /// The topic in ntfy's web app.
    pub fn link_to(&self, topic: &Topic) -> String {
        self.publisher.config.url.join(topic.as_str())
    }

    /// The Android app opens this.
    pub fn app_link_to(&self, topic: &Topic) -> String {
        let link = self.link_to(topic);
        match link.strip_prefix("http://") {
            Some(rest) => format!("ntfy://{rest}?secure=false"),
            None => link.replacen("https://", "ntfy://", 1),
        }
    }

    pub fn server(&self) -> String {
        self.publisher.config.url.join("").trim_end_matches('/').to_owned()
    }
}

impl Channel for Ntfy {
    const NAME: &'static str = "ntfy";
    const POLICY: Policy = Policy { goes_first: true, ..Policy::SHARED };

    type Address = Topic;
    type Text = Shared;
    type Sender = Publisher;

    fn parse(_: &str) -> Option<Topic> {
        None
    }

    fn as_typed(_: &Topic) -> Option<String> {
        None
    }

    fn canonical(topic: &Topic) -> String {
        format!("ntfy {}", topic.as_str())
    }

    fn recipient(topic: &Topic) -> String {
        Self::canonical(topic)
    }

    fn masked(topic: &Topic) -> String {
        format!("an ntfy topic, {}", hint_of(topic.as_str()))
    }

    fn label(topic: &Topic) -> Label {
        Label::Text(format!("ntfy {}", hint_of(topic.as_str())))
    }

    fn service(_: &Topic) -> Option<String> {
        None
    }

    fn limits(&self) -> Limits {
        Limits::at_once(self.publisher.config.concurrency)
    }

    /// We connect only to the operator's server, whatever the topic.
    async fn vet(&self, _: &Topic) -> Result<(), String> {
        Ok(())
    }

    fn open(&self) -> Result<Publisher, ConfigFault> {
        Ok(self.publisher.clone())
    }

    async fn send<K: Keyring>(
        publisher: &Publisher,
        to: &Topic,
        text: Shared,
        _: Option<KeyId>,
        _: &K,
        now: Timestamp,
    ) -> Result<Attempt, K::Error> {
        Ok(publisher.publish(to, &text, now).await.into())
    }

    async fn check(&self, publisher: &Publisher, _: Timestamp) -> Vec<Finding> {
        vec![Finding::of("ntfy", publisher.probe().await, "See to ntfy.url and ntfy.token.")]
    }

    fn check_settings(&self) -> Vec<Finding> {
        let detail = "messages arrive, but a phone cannot use their links and buttons";
        let warning =
            || Finding::warning("ntfy", detail, "Give a public_url that the phone can reach.");
        let is_cut_off = self.public_url.is_loopback() && !self.publisher.config.url.is_loopback();
        Vec::from_iter(is_cut_off.then(warning))
    }

    fn warnings_at_start(&self) -> Vec<String> {
        Vec::new()
    }
}
