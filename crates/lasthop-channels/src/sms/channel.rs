//! SMS as a channel.

use jiff::Timestamp;

use super::{
    callbacks::Callback,
    config::SmsConfig,
    number::{NumberFault, PhoneNumber},
    twilio::Twilio,
};
use crate::channel::{
    Attempt, Channel, ConfigFault, Finding, KeyId, Keyring, Label, Limits, Policy, Ration, Short,
};

pub struct Sms(Twilio);

impl Sms {
    pub(crate) fn new(config: &SmsConfig, public_url: &str) -> reqwest::Result<Self> {
        Twilio::new(config, public_url).map(Self)
    }

    pub fn number(&self, typed: &str) -> Result<PhoneNumber, NumberFault> {
        PhoneNumber::read(typed, &self.0.config.countries.0)
    }

    /// `None` unless Twilio has signed it.
    pub fn read_callback(&self, path: &str, body: &[u8], signature: &str) -> Option<Callback> {
        self.0.read_callback(path, body, signature)
    }
}

impl Channel for Sms {
    const NAME: &'static str = "sms";
    const POLICY: Policy = Policy {
        disturbs: true,
        goes_first: false,
        needs_confirming: true,
        can_be_restored: true,
        can_bounce: false,
        is_tied_to_key: false,
        lives_in_browser: false,
        is_private: true,
        is_short: true,
    };

    type Address = PhoneNumber;
    type Text = Short;
    type Sender = Twilio;

    fn parse(typed: &str) -> Option<PhoneNumber> {
        typed.replace([' ', '-'], "").parse().ok()
    }

    fn as_typed(number: &PhoneNumber) -> Option<String> {
        Some(Self::canonical(number))
    }

    fn canonical(number: &PhoneNumber) -> String {
        number.as_str().to_owned()
    }

    fn recipient(number: &PhoneNumber) -> String {
        Self::canonical(number)
    }

    fn masked(number: &PhoneNumber) -> String {
        let text = number.as_str();
        format!("{}•••{}", &text[..3], &text[text.len() - 2..])
    }

    fn label(number: &PhoneNumber) -> Label {
        Label::Text(Self::masked(number))
    }

    fn service(_: &PhoneNumber) -> Option<String> {
        None
    }

    fn limits(&self) -> Limits {
        let &SmsConfig { concurrency, per_day, per_number_per_day, codes_per_day, .. } =
            &self.0.config;
        let ration = Ration {
            in_all: per_day,
            to_one_address: per_number_per_day,
            confirmations: codes_per_day,
        };
        Limits { concurrency, spacing: None, ration: Some(ration) }
    }

    async fn vet(&self, number: &PhoneNumber) -> Result<(), String> {
        self.number(number.as_str()).map(drop).map_err(|fault| format!("sms: {fault}"))
    }

    fn open(&self) -> Result<Twilio, ConfigFault> {
        Ok(self.0.clone())
    }

    async fn send<K: Keyring>(
        twilio: &Twilio,
        to: &PhoneNumber,
        text: Short,
        _: Option<KeyId>,
        _: &K,
        now: Timestamp,
    ) -> Result<Attempt, K::Error> {
        Ok(twilio.send(to, &text, now).await.into())
    }

    async fn check(&self, twilio: &Twilio, _: Timestamp) -> Vec<Finding> {
        vec![Finding::of("sms", twilio.probe().await, "See to sms.account and sms.token.")]
    }

    fn check_settings(&self) -> Vec<Finding> {
        let detail = "a phone cannot open the links, and Twilio cannot report on a text";
        let warning = || Finding::warning("sms", detail, "Give a public_url that both can reach.");
        Vec::from_iter((!self.0.can_call_back()).then(warning))
    }

    fn warnings_at_start(&self) -> Vec<String> {
        Vec::new()
    }
}
